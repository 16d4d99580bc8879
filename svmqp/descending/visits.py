"""Which points each step looks at."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from svmqp.core.inputs import read_row_numbers
from svmqp.core.problem import Problem
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.text.messages import Quoted, say

METHODS = ("batch", "stochastic", "pegasos")
STEPS = 10
MAX_STEPS = 100_000
MAX_VISITS = 10_000_000


def visits(
    problem: Problem, method: str, steps: int | None, order: ArrayLike | None, seed: int | None, batch_size: int
) -> list[Array | None]:
    """The rows of each step, or None for all of them. Unless told, Pegasos draws them, and the other takes turns."""
    if method not in METHODS:
        raise InputError(say("The method must be batch, stochastic or pegasos, not {method}.", method=Quoted(method)))
    _require_whole("batch_size", batch_size, 1, len(problem.rows))
    given = None if order is None else read_row_numbers(order, problem.n).ravel()
    if steps is None:
        steps = STEPS if given is None else max(1, len(given) // batch_size)
    _require_whole("steps", steps, 0, min(MAX_STEPS, MAX_VISITS // batch_size))
    if method == "batch":
        if given is not None or seed is not None or batch_size != 1:
            raise InputError(say("A batch step uses every point. To choose points, use stochastic or pegasos."))
        return [None] * steps
    if given is not None:
        if seed is not None or not given.size or not np.isin(given, problem.rows).all():
            raise InputError(say("An order lists points whose weight is not 0, and then no seed is needed."))
        return list(np.resize(given, (steps, batch_size)))
    if method == "stochastic" and seed is None:
        return list(np.resize(problem.rows, (steps, batch_size)))
    _require_whole("seed", seed or 0, 0, 2**32 - 1)
    return list(np.random.default_rng(seed or 0).choice(problem.rows, (steps, batch_size)))


def _require_whole(name: str, value: object, least: int, most: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(
            say("{name} must be a whole number from {least} to {most:,}.", name=name, least=least, most=most)
        )
