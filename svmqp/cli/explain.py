"""`svmqp explain`."""

import svmqp
from svmqp import options, reading
from svmqp.certify.margins import Sides, margins, sides
from svmqp.cli.app import saved, show
from svmqp.cli.options import CONVENTIONS, OUTPUT, SCALAR, Text, Texts, option, whole_number
from svmqp.cli.stated import Stated, takes_problem
from svmqp.core import conventions as courses
from svmqp.core.inputs import read_number
from svmqp.core.problem import Problem
from svmqp.errors import InputError
from svmqp.models.model import Model
from svmqp.text.messages import Quoted, say


@takes_problem(
    option("--method", "NAME", say("auto, pencil, kkt (verify the solver's answer) or smo."), "auto"),
    OUTPUT,
    whole_number("--step", say("Show only this numbered step.")),
    CONVENTIONS,
    option("--predict", "POINTS", say('Work out f at new points, such as "(1,2) (3,0)".')),
    option("--w", "NUMBERS", say("Do not solve, but work with this w, and with --b.")),
    option("--f", "FORMULA", say("Do not solve, but work with this f(x).")),
    SCALAR,
    option("--alpha", "NUMBERS", say("For smo: the multipliers to start from, such as 1,0,1.")),
    option("--alpha-star", "NUMBERS", say("For smo in regression: the starred multipliers.")),
    option("--b", "NUMBER", say("The b that goes with --w, or that smo starts from.")),
    option("--pair", "PAIRS", say('For smo: the first pair, as 1,3, or pairs, as "(1,3) (2,3)".')),
    option("--rule", "NAME", say("For smo: second-order, maximal-violating or platt.")),
    whole_number("--smo-steps", say("For smo: stop after so many steps, and work each in full.")),
)
def explain(
    stated: Stated,
    method: str,
    output: Text,
    step: int | None,
    conventions: Text,
    predict: Text,
    w: Text,
    f: Text,
    scalar: Texts,
    alpha: Text,
    alpha_star: Text,
    b: Text,
    pair: Text,
    rule: Text,
    smo_steps: int | None,
) -> int:
    stated.protect_file_from(output)
    new = None if predict is None else reading.points(predict, "--predict")
    subject: Problem | Model | Sides
    if w is None and f is None:
        if scalar:
            raise InputError(say("--scalar goes with a given model. Give --w or --f too."))
        subject = stated.subject or stated.problem
    else:
        offset = None if b is None else courses.read(conventions).b_sign * read_number(b, "--b").with_roots
        weights = None if w is None else options.numbers(w, "--w")
        b = None  # it is the given model's, and not SMO's start
        if new is not None and stated.subject is None:
            subject, new = sides(new, weights, offset, f=f, kernel=stated.kernel), None
        else:
            subject = margins(stated.problem, weights, offset, f=f, **stated.scalars(scalar, "--scalar"))
    asked = {
        "feature_names": stated.feature_names or None,
        "conventions": conventions,
        "predict": new,
        "alpha": alpha and options.numbers(alpha, "--alpha"),
        "alpha_star": alpha_star and options.numbers(alpha_star, "--alpha-star"),
        "b": b,
        "pair": pair and _pairs(pair, stated.problem),
        "rule": rule,
        "steps": smo_steps,
    }
    explanation = svmqp.explain(  # type: ignore[call-overload]
        subject, method, **{name: value for name, value in asked.items() if value is not None}
    )
    if step is not None and not 1 <= step <= len(explanation):
        raise InputError(
            say("This solution has steps 1 to {n}, so there is no step {step}.", n=len(explanation), step=step)
        )
    shown = explanation if step is None else explanation[step - 1]
    show(stated.reading, shown if output is None else saved(shown, output))
    return 1 if isinstance(subject, Problem) and explanation.solution is None else 0


def _pairs(text: str, problem: Problem) -> list[tuple[int, ...]]:
    size = problem.n * len(problem.program.families)
    if (rows := options.rows(text, "--pair", size)) is not None:
        if not problem.program.scalars:  # with no equality to keep, a step moves one multiplier
            return [(row,) for row in rows]
        pairs: list[tuple[int, ...]] = list(zip(rows[::2], rows[1::2], strict=False))
        if len(rows) % 2 == 0 and all(i != j for i, j in pairs):
            return pairs
    raise InputError(
        say("--pair takes two different numbers from 1 to {n}, such as 1,2, not {given}.", n=size, given=Quoted(text))
    )
