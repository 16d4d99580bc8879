"""`svmqp kernel` and `svmqp parametric`: the questions whose answers are formulas."""

from typing import TYPE_CHECKING

import click

import svmqp
from svmqp.cli import as_json
from svmqp.cli.app import saved, show
from svmqp.cli.options import JSON, OUTPUT, Text, Texts, flag, option, repeated
from svmqp.cli.stated import Stated, takes_problem
from svmqp.text.messages import say

if TYPE_CHECKING:
    from svmqp.parametric import ParametricSolution


@click.command(
    params=[
        click.Argument(["formula"], help=say('Such as "(x.z + 1)^2". One that begins with - goes after --.')),
        repeated("--given", "CONDITIONS", say('Such as "x, z > 0". May be repeated.')),
        OUTPUT,
        JSON,
    ]
)
def kernel(formula: str, given: Texts, output: Text, json: bool) -> int:
    ruling = svmqp.mercer.decide(formula, "; ".join(given))
    shown = ruling if output is None else saved(ruling, output)
    if json:
        names = ("is_kernel", "proof", "features", "points", "K", "c")
        show(as_json.dumps({name: getattr(ruling, name) for name in names}))
    else:
        show(shown)
    return 1 if ruling.is_kernel is None else 0


@takes_problem(
    option("--where", "RANGE", say('Only these values of the letter, such as "0 <= h <= 3".')),
    flag("--steps", say("Show the working.")),
    OUTPUT,
    JSON,
)
def parametric(stated: Stated, where: Text, steps: bool, output: Text, json: bool) -> int:
    stated.protect_file_from(output)
    solution = svmqp.parametric.solved(stated.with_letter(), where)
    result = solution.steps if steps else solution
    shown = result if output is None else saved(result, output)
    if json:
        show(as_json.dumps(_fields(solution)))
    else:
        show(stated.reading, shown)
    return 0 if solution.pieces else 1


def _fields(solution: "ParametricSolution") -> dict[str, object]:
    """Each formula is text, as SymPy prints it."""

    def text(value: object) -> object:
        if isinstance(value, tuple | list):
            return [str(each) for each in value]
        if isinstance(value, dict):
            return {name: str(each) for name, each in value.items()}
        return None if value is None else str(value)

    names = ("interval", "w", "b", "scalars", "alpha", "alpha_star", "objective", "margin")
    pieces = [{name: text(getattr(piece, name)) for name in names} for piece in solution.pieces]
    return {name: text(getattr(solution, name)) for name in ("letter", "solvable", "breakpoints")} | {"pieces": pieces}
