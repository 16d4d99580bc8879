"""`svmqp margins`: a model that the question supplies, measured on points."""

import svmqp
from svmqp import options, reading
from svmqp.certify.margins import Margins, Sides
from svmqp.cli import as_json
from svmqp.cli.app import show
from svmqp.cli.options import JSON, PLOT, SCALAR, Text, Texts, option
from svmqp.cli.stated import Stated, takes_problem
from svmqp.core.program import Task
from svmqp.errors import InputError
from svmqp.text.messages import say


@takes_problem(
    option("--w", "VECTOR", say('The given w, such as "(1,-1)".')),
    option("--b", "NUMBER", say("The given b. Default: 0.")),
    option("--f", "FORMULA", say('In place of w and b: "x1^2 + x2^2 - 4".')),
    SCALAR,
    option("--x", "POINTS", say("Points without labels, whose sides are wanted.")),
    PLOT,
    JSON,
)
def margins(stated: Stated, w: Text, b: Text, f: Text, scalar: Texts, x: Text, plot: Text, json: bool) -> int:
    weights = None if w is None else options.numbers(w, "--w")
    found: list[Sides] = []
    if stated.has_points:
        found.append(svmqp.margins(stated.problem, weights, b, f=f, **stated.scalars(scalar, "--scalar")))
    if x is not None:
        found.append(svmqp.sides(reading.points(x, "--x"), weights, b, f=f, kernel=stated.kernel))
    if not found:
        raise InputError(say("Give points: those of a problem, as for svmqp solve, or with --x."))
    if json:
        new = {"x": _fields(found[1])} if len(found) > 1 else {}
        show(as_json.dumps(_fields(found[0]) | new))
    else:
        show(stated.reading, *found)
    if plot is not None:
        svmqp.plot.save(found[0], plot, stated.feature_names)
    return 0


def _fields(found: Sides) -> as_json.Fields:
    names = ["decision", "sides"] if found.w is None else ["w", "b", "decision", "sides"]
    if isinstance(found, Margins):
        names += ["slack", "objective"]
        if found.problem.program.task == Task.CLASSIFY:
            names += ["functional", "separates", *(["geometric", "width"] if found.squared_norm else [])]
    return {name: getattr(found, name) for name in names}
