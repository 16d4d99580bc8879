"""`svmqp descent`."""

from typing import Annotated

import typer

from svmqp import descent, options
from svmqp.cli import as_json
from svmqp.cli.app import app, show
from svmqp.cli.options import Json, Stated, Text, Texts, flag, option, takes_problem
from svmqp.core.given import keyword_of
from svmqp.core.problem import Problem
from svmqp.descending.history import History
from svmqp.descending.slope import Slope
from svmqp.descending.unknowns import Direction
from svmqp.errors import InputError
from svmqp.text.messages import Quoted, say

Count = int | None


@app.command("descent", help=say("Take subgradient or Pegasos steps. With only a --model, derive the subgradient."))
@takes_problem
def descend(
    stated: Stated,
    *,
    method: Annotated[Text, option("NAME", say("batch, stochastic or pegasos."))] = None,
    steps: Annotated[Count, option("N", say("Default: 10. With 0, show the subgradient at the start."))] = None,
    rate: Annotated[Text, option("FORMULA", say('The step length η, such as 0.1 or "1/(λt)".'))] = None,
    w: Annotated[Text, option("NUMBERS", say("The w to start from. Default: 0."), "--w")] = None,
    b: Annotated[Text, option("NUMBER", say("The b to start from. Default: 0."), "--b")] = None,
    beta: Annotated[Text, option("NUMBERS", say("Work on the β of w = Σ βᵢφ(xᵢ), starting from these or 0."))] = None,
    start: Annotated[Texts, option("NAME=VALUE", say("Another unknown to start from, such as rho=1."))] = None,
    order: Annotated[Text, option("POINTS", say("The points to visit, such as 2,1,3."))] = None,
    seed: Annotated[Count, option("N", say("Draw the points at random, in a way that can be repeated."))] = None,
    batch_size: Annotated[int, option("N", say("How many points a stochastic step looks at."))] = 1,
    count_margin: Annotated[bool, flag("--count-margin", say("A point on the margin counts as a violator."))] = False,
    project: Annotated[bool, flag("--project", say("Shorten w to the ball that holds the optimum."))] = False,
    json: Json = False,
) -> None:
    subject = stated.subject or stated.problem
    if not isinstance(subject, Problem):
        if json or (steps, rate, w, b, beta, order, seed) != (None,) * 7:
            raise InputError(say("Steps need points. Give a FILE, --pos with --neg, --points, or --example."))
        show(descent.explain(subject))
        return
    scalars = {name: str(value) for name, value in options.assignments(start, "--start").items()}
    if taken := scalars.keys() - {keyword_of(scalar.name) for scalar in subject.program.scalars if scalar.name != "b"}:
        raise InputError(say("This model has no unknown {name} to start from.", name=Quoted(min(taken))))
    weights = None if w is None else options.numbers(w, "--w")
    coefficients = None if beta is None else options.numbers(beta, "--beta")
    result: Slope | History
    if steps == 0:
        result = descent.at(subject, weights, b, beta=coefficients, count_margin=count_margin, **scalars)
    else:
        result = descent.trace(
            subject,
            method or _usual_method(subject, order is not None or seed is not None or batch_size != 1),
            steps=steps,
            rate=rate,
            w=weights,
            b=b,
            beta=coefficients,
            order=None if order is None else _rows(order, subject.n),
            seed=seed,
            batch_size=batch_size,
            count_margin=count_margin,
            project=project,
            exact=None,
            **scalars,
        )
    if json:
        show(as_json.dumps({"model": subject.description, "reading": stated.reading, **_fields(result)}))
    else:
        show(stated.reading, result)
    raise typer.Exit(1 if isinstance(result, History) and result.diverged else 0)


def _usual_method(problem: Problem, chooses_points: bool) -> str:
    if problem.program.name == "pegasos":
        return "pegasos"
    return "stochastic" if chooses_points else "batch"


def _rows(text: str, n: int) -> list[int]:
    """People count points from 1."""
    given = options.numbers(text, "--order")
    if not all(each.isdecimal() and len(each) < 10 and 1 <= int(each) <= n for each in given):
        raise InputError(say("--order takes numbers from 1 to {n}, such as 2,1, not {given}.", n=n, given=Quoted(text)))
    return [int(each) - 1 for each in given]


def _entries(of: Direction) -> as_json.Fields:
    return {"w" if of.beta is None else "beta": of.vector, **of.scalars}


def _fields(result: Slope | History) -> as_json.Fields:
    if isinstance(result, Slope):
        facts = {name: getattr(result, name) for name in ("objective", "slack", "violators", "kinks")}
        return _entries(result) | facts | {"gradient": _entries(result.gradient)}
    steps = [
        {name: getattr(update, name) for name in ("t", "rows", "violators", "rate", "objective")}
        | {"gradient": _entries(update.gradient), **_entries(update)}
        for update in result
    ]
    return {
        "method": result.method,
        "start": _entries(result.start) | {"objective": result.start.objective},
        "steps": steps,
        "diverged": result.diverged,
        "optimum": result.optimum.objective,
        "gap": result.gap,
    }
