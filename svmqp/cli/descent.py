"""`svmqp descent`."""

import svmqp.descent
from svmqp import options
from svmqp.cli import as_json
from svmqp.cli.app import show
from svmqp.cli.options import JSON, Text, Texts, flag, option, repeated, whole_number
from svmqp.cli.stated import Stated, takes_problem
from svmqp.core.problem import Problem
from svmqp.descending.history import History
from svmqp.descending.slope import Slope
from svmqp.descending.unknowns import Direction
from svmqp.errors import InputError
from svmqp.text.messages import Quoted, say


@takes_problem(
    option("--method", "NAME", say("batch, stochastic or pegasos.")),
    whole_number("--steps", say("Default: 10. With 0, show the subgradient at the start.")),
    option("--rate", "FORMULA", say('The step length η, such as 0.1 or "1/(λt)".')),
    option("--w", "NUMBERS", say("The w to start from. Default: 0.")),
    option("--b", "NUMBER", say("The b to start from. Default: 0.")),
    option("--beta", "NUMBERS", say("Work on the β of w = Σ βᵢφ(xᵢ), starting from these or 0.")),
    repeated("--start", "NAME=VALUE", say("Another unknown to start from, such as rho=1.")),
    option("--order", "POINTS", say("The points to visit, such as 2,1,3.")),
    whole_number("--seed", say("Draw the points at random, in a way that can be repeated.")),
    whole_number("--batch-size", say("How many points a stochastic step looks at."), 1),
    flag("--count-margin", say("A point on the margin counts as a violator.")),
    flag("--project", say("Shorten w to the ball that holds the optimum.")),
    JSON,
)
def descent(
    stated: Stated,
    method: Text,
    steps: int | None,
    rate: Text,
    w: Text,
    b: Text,
    beta: Text,
    start: Texts,
    order: Text,
    seed: int | None,
    batch_size: int,
    count_margin: bool,
    project: bool,
    json: bool,
) -> int:
    subject = stated.subject or stated.problem
    if not isinstance(subject, Problem):
        if json or any(given is not None for given in (steps, rate, w, b, beta, order, seed)):
            raise InputError(say("Steps need points. Give a FILE, --pos with --neg, --points, or --example."))
        show(svmqp.descent.explain(subject))
        return 0
    scalars = stated.scalars(start, "--start")
    weights = None if w is None else options.numbers(w, "--w")
    coefficients = None if beta is None else options.numbers(beta, "--beta")
    result: Slope | History
    if steps == 0:
        result = svmqp.descent.at(subject, weights, b, beta=coefficients, count_margin=count_margin, **scalars)
    else:
        result = svmqp.descent.trace(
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
    return 1 if isinstance(result, History) and result.diverged else 0


def _usual_method(problem: Problem, chooses_points: bool) -> str:
    if problem.program.name == "pegasos":
        return "pegasos"
    return "stochastic" if chooses_points else "batch"


def _rows(text: str, n: int) -> list[int]:
    rows = options.rows(text, "--order", n)
    if rows is None:
        raise InputError(say("--order takes numbers from 1 to {n}, such as 2,1, not {given}.", n=n, given=Quoted(text)))
    return rows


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
