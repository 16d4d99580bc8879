"""A setup as text: what its boxes show, and the command line's options that state it, for the page's address."""

from fractions import Fraction
from functools import lru_cache
from typing import SupportsFloat
from urllib.parse import parse_qsl, quote, urlencode

import numpy as np

from svmqp import kernels, options
from svmqp.core.inputs import Numbers, Real
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import fractions
from svmqp.errors import InputError
from svmqp.explorer.setup import SIDES, Setup
from svmqp.text.messages import say
from svmqp.text.numbers import datum, is_short

MAX_LENGTH = 20_000  # of an address, or of the text in a box


def require_short(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise InputError(say("That text is too long: {most:,} characters is the most.", most=MAX_LENGTH))
    return text


def typed(x: SupportsFloat | str) -> str:
    """A number as one would type it, with no digit lost."""
    exact = x.with_roots if isinstance(x, Real) else x
    if isinstance(exact, Fraction):
        if is_short(exact):
            return datum(exact).replace("−", "-")
        if Fraction(repr(float(exact))) == exact:
            return repr(float(exact))
    return str(exact).replace("−", "-")


def typed_list(values: Numbers) -> str:
    return ", ".join(map(typed, fractions(values.with_roots)))


@lru_cache(maxsize=1_000)
def _typed_point(*coordinates: SupportsFloat) -> str:
    """Remembered, since in a drag all points but one stay as they were."""
    return f"({','.join(map(typed, coordinates))})"


@lru_cache(maxsize=4)
def typed_points(problem: Problem, box: str) -> str:
    X, task = fractions(problem.points.with_roots), problem.program.task
    if task == Task.CLASSIFY and box != "points":
        X = X[problem.y == SIDES[box]]
    elif task != Task.ENCLOSE:
        X = np.column_stack([X, problem.exact.y])
    return " ".join(_typed_point(*row) for row in X.tolist())


def options_of(setup: Setup) -> dict[str, str]:
    """`pos` and `neg` would renumber the points unless the positive ones come first."""
    problem = setup.problem
    is_in_order = problem.program.task == Task.CLASSIFY and (problem.y[:-1] >= problem.y[1:]).all()
    boxes = ("pos", "neg") if is_in_order else ("points",)
    stated = {box: text for box in boxes if (text := typed_points(problem, box))}
    if (problem.weights != 1).any():
        stated["weights"] = ",".join(map(typed, fractions(problem.exact_weights)))
    stated |= setup.choice.stated
    values = {name: typed_list(v) if isinstance(v, Numbers) else typed(v) for name, v in problem.parameters.items()}
    stated |= {name: value for name, value in values.items() if name in options.PARAMETERS}
    if others := [f"{name}={value}" for name, value in values.items() if name not in options.PARAMETERS]:
        stated["set"] = ";".join(others)
    if (kernel := kernels.name_of(problem.kernel)) not in (None, "linear"):
        stated["kernel"] = str(kernel)
        stated |= {name: typed(value) for name, value in kernels.parameters_of(problem.kernel).items()}
    return stated


def write_address(stated: dict[str, str]) -> str:
    return urlencode(stated, safe="(),/", quote_via=quote)


def read_address(address: str) -> dict[str, str]:
    """A + stays a plus sign, as people write it in a formula."""
    return dict(parse_qsl(require_short(address).replace("+", "%2B")))
