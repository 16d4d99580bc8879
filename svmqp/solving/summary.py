"""How a solution is printed."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from svmqp.core.program import Task
from svmqp.core.rational import Array, Num
from svmqp.kernels import Precision
from svmqp.mercer import Convexity
from svmqp.text.document import MAX_ROWS, Block, Grid
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import decimal, number, points, root, value, with_decimals

if TYPE_CHECKING:
    from svmqp.solving.solution import Solution, Unknowns

_METHODS = {
    "primal": say("the primal QP"),
    "dual": say("the dual QP"),
    "smo": "SMO",
    "warm start": say("a warm start"),
    "path": say("the path in C"),
}
_MOST_NAMED = 13


def facts(numbers: Unknowns[float] | Unknowns[Fraction]) -> list[tuple[str, str]]:
    """The multipliers, w, the scalars, the objective and the margin."""
    problem, program = numbers.problem, numbers.problem.program
    rows = []
    if problem.n <= MAX_ROWS:
        tables = zip(program.families, numbers.multipliers, strict=True)
        rows += [(f"{family.multiplier} =", value(multipliers)) for family, multipliers in tables]
    if numbers.w is not None:
        rows.append((f"{program.vector} =", value(numbers.w)))
    for name, x in numbers.scalars.items():
        rows.append((f"{name} =", _with_interval(name, x, *numbers.scalar_intervals[name])))
    rows.append((say("objective"), value(numbers.objective)))
    if program.radius and (square := numbers.scalars[program.radius.name]) >= 0:
        rows.append((say("radius R"), _root(square)))
    if program.task == Task.CLASSIFY:
        edge = next((scalar.name for scalar in program.scalars if scalar not in program.offsets), "")
        names = say("margin {formula}", formula=f"{edge or 1}/‖w‖"), say("width {formula}", formula=f"2{edge}/‖w‖")
        if not (edge or program.has_unit_margin):
            names = say("margin"), say("width")
        rows += [(names[0], _root(numbers.squared_margin)), (names[1], _root(4 * numbers.squared_margin))]
    return rows


def _root(square: Num) -> str:
    return with_decimals(root(square), decimal(math.sqrt(square)))


def _with_interval(name: str, x: Num, low: Num, high: Num) -> str:
    holes = {"name": name, "value": value(x), "low": number(low), "high": number(high)}
    if low == high:
        return value(x)
    if math.isinf(low) or math.isinf(high):
        return say("{value}, the end of [{low}, {high}]: every {name} there is optimal", **holes)
    return say("{value}, the middle of [{low}, {high}]: every {name} there is optimal", **holes)


def cautions(solution: Solution) -> list[Message]:
    """What a reader must know before trusting the numbers."""
    problem, said = solution.problem, []
    if problem.convexity == Convexity.SAMPLED:
        said.append(
            say(
                "Only a sample of the Gram matrix was checked, so the problem is not proved convex, "
                "nor this answer optimal."
            )
        )
    if problem.convexity == Convexity.NOT_CONVEX:
        said.append(
            say(
                "The Gram matrix is not positive semidefinite, so the problem is not convex. "
                "This is a KKT point, and is not proved optimal."
            )
        )
    if solution.squared_norm == 0 and not problem.program.radius:
        said.append(_why_w_is_zero(solution))
    return said


def _why_w_is_zero(solution: Solution) -> Message:
    problem = solution.problem
    if problem.program.task == Task.REGRESS:
        return say("Here w = 0: f is a constant.")
    if not problem.margin_is_unknown:
        return say("Here w = 0: f is a constant, so there is no boundary, and the margin is infinite.")
    if problem.program.task == Task.CLASSIFY:
        return say("Here w = 0 and there is no boundary: the classes overlap too much for this ν. Try a larger one.")
    return say(
        "Here w = 0 and there is no boundary: the origin lies among the points. Try an RBF kernel, or a larger ν."
    )


def _how(solution: Solution) -> Message:
    if solution.exact:
        return say("Solved in exact fractions.")
    method, left = _METHODS[solution.method], decimal(round(solution.violation, 100), 2)
    if solution.violation:
        how = say("Solved numerically by {method}, unpolished: KKT violation {left}.", method=method, left=left)
    else:
        how = say("Solved numerically by {method}, with the active-set finish.", method=method)
    if solution.problem.precision == Precision.DIGITS:
        return joined([how, say("This kernel's values are not fractions.")])
    return how


def _support(solution: Solution) -> list[tuple[str, str]]:
    def counted(rows: Array) -> str:
        return joined([f"{len(rows):,}", points(rows[:_MOST_NAMED])], ": ") if len(rows) else "0"

    rows: list[tuple[str, str]] = [(say("support vectors"), counted(solution.support))]
    if len(solution.at_cap):
        prices = {family.price for family in solution.problem.program.families}
        is_C = [[letter.name for letter in price.letters] for price in prices] == [["C"]]
        rows.append((say("of them at C") if is_C else say("of them at their upper bound"), counted(solution.at_cap)))
    return rows


def _another(solution: Solution, other: Array) -> tuple[str, str]:
    numbers, families = solution.exact or solution, solution.problem.program.families
    name, values = (families[0].multiplier, other[0]) if len(families) == 1 else ("β", numbers.other_beta)
    said = say("{name} is not unique", name=name)
    if solution.problem.n > MAX_ROWS or values is None:
        return said, say("another optimum may have another number of support vectors")
    return said, say("{name} = {values} is optimal too", name=name, values=value(values))


def blocks(solution: Solution, other: Array | None) -> list[Block]:
    """`other` is a second optimum's multipliers, if one is known."""
    problem = solution.problem
    rows = [*facts(solution.exact or solution), *_support(solution)]
    if other is not None:
        rows.append(_another(solution, other))
    heading, how = say("Solution: {model}", model=problem.description), joined([_how(solution), *solution.notes], "\n")
    return [heading, Grid(rows), *problem.legend, how, *solution.kkt.blocks()]
