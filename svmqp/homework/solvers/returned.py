"""What a solver returned, as answers to parts. Where nothing is named, there may be several ways to take it."""

from collections.abc import Iterator, Mapping
from itertools import combinations, permutations, product

import numpy as np

from svmqp.core.given import keyword_of
from svmqp.core.problem import Problem
from svmqp.core.rational import Array
from svmqp.reading import Unreadable
from svmqp.text.messages import say

Reading = dict[str, Array]
_NAMES = {
    "alpha": ("alpha", "alphas", "a", "lambdas", "multipliers"),
    "alpha_star": ("alpha_star", "alphas_star", "alpha_hat"),
    "beta": ("beta", "betas"),
    "w": ("w", "W", "weights", "coef", "theta", "centre", "center"),
    "b": ("b", "bias", "intercept", "theta_0"),
    "rho": ("rho",),
    "radius": ("radius", "R"),
    "squared_radius": ("squared_radius", "R2"),
}
_SUPPORT = ("support", "support_indices", "sv_idx", "sv_indices")
_PER_POINT = ("alpha", "alpha_star", "beta")
_MOST_PIECES, _DEEPEST = 6, 10


def flat(value: object, depth: int = 0) -> Array:
    """All its numbers in a row, whether it is a number, a ragged list, or a matrix of NumPy's or cvxopt's."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    try:
        if isinstance(value, list | tuple) and depth < _DEEPEST:
            return np.concatenate([np.empty(0), *(flat(item, depth + 1) for item in value)])
        if value is not None and not np.iscomplexobj(np.asarray(value)):
            return np.array(value, float).ravel()
    except (TypeError, ValueError, OverflowError, RuntimeError):
        pass
    raise Unreadable(say("It holds {kind}, where numbers should be.", kind=type(value).__name__))


def readings(returned: object, problem: Problem) -> list[Reading]:
    """The likeliest comes first."""
    if hasattr(returned, "dual_coef_"):
        found = _of_estimator(returned, problem)
    elif isinstance(returned, Mapping) and "x" in returned:  # cvxopt's result
        found = list(_unnamed([returned["x"]], problem))
    elif isinstance(returned, tuple | list):
        pieces = [piece for piece in returned if piece is not None]
        is_vector = bool(pieces) and all(flat(piece).size == 1 for piece in pieces)
        found = list(_unnamed([pieces] if is_vector else pieces, problem))
    elif named := _named(returned, problem):
        found = list(_spread(named, _lookup(returned, _SUPPORT), problem))
    else:
        found = [] if returned is None or isinstance(returned, Mapping) else list(_unnamed([returned], problem))
    if not problem.kernel.has_weights:
        found = [{part: numbers for part, numbers in reading.items() if part != "w"} for reading in found]
    if found := [reading for reading in found if reading.keys() & {"w", *_PER_POINT}]:
        return found
    raise Unreadable(
        say("Return α with {n} entries or w with {d}, and b; or a dict with those names.", n=problem.n, d=problem.d)
    )


def _of_estimator(fitted: object, problem: Problem) -> list[Reading]:
    """scikit-learn scales its ν classifier so that ρ = 1, and its one-class model so that Σα = νn."""
    instance, beta = problem.instance(), np.zeros(problem.n)
    beta[flat(_lookup(fitted, ("support",))).astype(int)] = flat(_lookup(fitted, ("dual_coef",)))
    b = flat(_lookup(fitted, ("intercept",)))
    if hasattr(fitted, "nu") and len(problem.program.families) == 1 and instance.linear_cost.any():
        k = np.flatnonzero(instance.linear_cost)[0]
        scale = instance.linear_cost[k] / instance.pull(instance.alpha(beta))[k]
        beta, b = scale * beta, scale * b
    if len(problem.program.families) > 1:
        return [{"beta": beta, "b": b}]
    return [{"alpha": instance.alpha(beta)[0], "b": b}]


def _lookup(holder: object, names: tuple[str, ...]) -> object:
    spellings = [spelling for name in names for spelling in (name, f"{name}_", f"_{name}")]
    for name in spellings:
        value = holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
        if value is not None and not callable(value):
            return value
    return None


def _scalars(problem: Problem) -> list[list[str]]:
    """For each scalar, the parts that may state it."""
    scalars = problem.program.scalars
    return [["radius", "squared_radius"] if scalar.is_radius else [keyword_of(scalar.name)] for scalar in scalars]


def _named(holder: object, problem: Problem) -> Reading:
    parts = [*_PER_POINT[: len(problem.program.families)], "beta", "w"]
    parts += [part for choices in _scalars(problem) for part in choices]
    if problem.program.radius is None:
        parts.append("b")
    found = {part: _lookup(holder, _NAMES.get(part, (part,))) for part in parts}
    return {part: flat(value) for part, value in found.items() if value is not None}


def _spread(reading: Reading, support: object, problem: Problem) -> Iterator[Reading]:
    """Multipliers of the support vectors alone are put at the rows given, or else at any rows, in order."""
    short = [part for part in _PER_POINT if part in reading and reading[part].size < problem.n]
    if not short:
        yield reading
        return
    size = reading[short[0]].size
    for rows in _places(support, size, problem):
        whole = {part: np.zeros(problem.n) for part in short if reading[part].size == size}
        for part, numbers in whole.items():
            numbers[list(rows)] = reading[part]
        yield reading | whole


def _places(support: object, size: int, problem: Problem) -> list[tuple[int, ...]]:
    if support is not None:
        given = flat(support)
        rows = np.flatnonzero(given) if len(given) == problem.n and given.max() <= 1 else given
        if len(rows) == size and np.isin(rows, np.arange(problem.n)).all():
            return [tuple(rows.astype(int))]
    return list(combinations(range(problem.n), size))


def _is_points(piece: object, problem: Problem) -> bool:
    """Whether it is a table of the support vectors themselves, which comes with their labels and tells nothing new."""
    if not (isinstance(piece, np.ndarray) and piece.shape[1:] == (problem.d,) and len(piece) > 1):
        return False
    return all((row == problem.X).all(axis=1).any() for row in np.asarray(piece))


def _unnamed(pieces: list[object], problem: Problem) -> Iterator[Reading]:
    """Tell the pieces apart by their lengths."""
    if any(_is_points(piece, problem) for piece in pieces):
        pieces = [piece for piece in pieces if not _is_points(piece, problem)]
        pieces = [piece for piece in pieces if flat(piece).size == 1 or set(flat(piece)) != {-1, 1}]
    indices = [piece for piece in pieces if isinstance(piece, np.ndarray) and piece.dtype.kind in "bi" and piece.ndim]
    support = indices[0] if indices and len(pieces) > len(indices) else None
    numbers = [flat(piece) for piece in pieces if piece is not support]
    if len(numbers) > _MOST_PIECES:
        return
    for vectors in product(*(_meanings(vector, problem) for vector in numbers if vector.size != 1)):
        reading = {part: value for meaning in vectors for part, value in meaning.items()}
        is_half = len(problem.program.families) > 1 and len(reading.keys() & {"alpha", "alpha_star"}) == 1
        if len(reading) == sum(map(len, vectors)) and not is_half:
            for scalars in _assignments([number for number in numbers if number.size == 1], problem):
                yield from _spread(reading | scalars, support, problem)


def _meanings(vector: Array, problem: Problem) -> list[Reading]:
    n, d, has_sides = problem.n, problem.d, len(problem.program.families) > 1
    per_point = [{part: vector} for part in (("beta", "alpha", "alpha_star") if has_sides else ("alpha",))]
    if vector.size == n:
        meanings = per_point
    elif vector.size == 2 * n and has_sides:
        meanings = [{"alpha": vector[:n], "alpha_star": vector[n:]}, {"alpha": vector[n:], "alpha_star": vector[:n]}]
    else:
        meanings = [{"w": vector}] if vector.size == d else []
        if 0 < vector.size < n and (has_sides or (vector > 0).all()):
            meanings += per_point
    if vector.size == d + 1 and problem.program.offsets and problem.kernel.has_weights:  # the variables of a primal QP
        meanings += [{"w": vector[:-1], "b": vector[-1:]}, {"w": vector[1:], "b": vector[:1]}]
    return meanings


def _assignments(numbers: list[Array], problem: Problem) -> Iterator[Reading]:
    """Single numbers are the scalars, in any order. Any beyond those, such as a count of steps, are passed over."""
    scalars = _scalars(problem) or [["b"]]
    size = min(len(numbers), len(scalars))
    for chosen, ordered in product(combinations(scalars, size), permutations(numbers, size)):
        for parts in product(*chosen):
            yield dict(zip(parts, ordered, strict=True))
