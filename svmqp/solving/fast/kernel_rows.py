"""Kernel values in compiled loops: 2ˣ in a form that vectorises, and rows of K that are computed when first needed."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmqp.core.rational import Array
from svmqp.solving.fast.jit import inlined, lean

LOG2_E = math.log2(math.e)  # eˣ = 2^(x·LOG2_E)


def _two_to_the(real: type[np.floating], integer: type[np.integer], terms: int) -> Callable[[Array, bool], None]:
    """2ˣ or 2ˣ − 1 for x ≤ 0. With n the nearest whole number and x = n + r, that is 2ⁿ(2ʳ − 1) + (2ⁿ − 1)."""
    series = tuple(real(math.log(2) ** k / math.factorial(k)) for k in range(terms, 0, -1))
    digits, bias = np.finfo(real).nmant, np.finfo(real).maxexp - 1

    def in_place(values: Array, less_one: bool) -> None:
        one = real(less_one)
        for k in range(len(values)):
            x = min(max(values[k], real(-58)), real(0))
            n = np.rint(x)
            r = x - n
            small = series[0]
            for t in range(1, terms):
                small = small * r + series[t]
            power = integer((integer(n) + bias) << digits).view(real)
            values[k] = power * (small * r) + (power - one)

    return lean(in_place, fastmath={"contract", "nnan", "nsz"})


exp2_single, exp2_double = _two_to_the(np.float32, np.int32, 6), _two_to_the(np.float64, np.int64, 13)


@inlined
def raise_to(values: Array, degree: int, scratch: Array) -> None:
    for k in range(len(values)):
        scratch[k] = values[k]
    for _ in range(degree - 1):
        for k in range(len(values)):
            values[k] *= scratch[k]


@lean
def subtract_row(g: Array, factor: float, row: Array) -> None:
    for k in range(len(g)):
        g[k] -= factor * row[k]


class Recipe(NamedTuple):
    """Where kernel values come from: whichever of the three arrays is not empty.

    From the points X they are (γ x·z + coef0)^degree; or with degree 0, exp(−γ‖x − z‖²) + coef0, for coef0 0 or −1.
    """

    K32: Array
    K64: Array
    X: Array
    gamma: float
    coef0: float
    degree: int


class KernelRows(NamedTuple):
    """One problem's rows of K. Its variables run through the same points once for each family of constraints."""

    recipe: Recipe
    points: Array  # their rows in the recipe's arrays
    coordinates: Array  # X[points]ᵀ
    slot: Array  # where each point's row is kept, or −1; the last entry counts the rows kept
    scratch: Array


@inlined
def row_of(K: Array, rows: KernelRows | None, i: int) -> int:
    """Which row of K is variable i's. Without `rows`, K is the Gram matrix; with them, it is room for its rows."""
    if rows is None:
        return i
    point = i % len(rows.points)
    if rows.slot[point] < 0:
        rows.slot[point] = rows.slot[-1]
        rows.slot[-1] += 1
        _compute(K[rows.slot[point]], rows, point)
    return rows.slot[point]  # type: ignore[no-any-return]


@lean
def _compute(row: Array, rows: KernelRows, point: int) -> None:
    recipe, n = rows.recipe, len(rows.points)
    values = row[:n]
    if len(recipe.K32):
        _gather(values, recipe.K32[rows.points[point]], rows.points)
    elif len(recipe.K64):
        _gather(values, recipe.K64[rows.points[point]], rows.points)
    elif recipe.degree:
        _inner_products(values, rows.coordinates, point, recipe.gamma, recipe.coef0)
        raise_to(values, recipe.degree, rows.scratch)
    else:
        _squared_distances(values, rows.coordinates, point, -recipe.gamma * LOG2_E)
        exp2_double(values, recipe.coef0 != 0)
    for start in range(n, len(row), n):
        copy = row[start : start + n]
        for k in range(n):
            copy[k] = values[k]


@inlined
def own_value(recipe: Recipe, row: int) -> float:
    """k(x, x)"""
    if len(recipe.K32):
        return float(recipe.K32[row, row])
    if len(recipe.K64):
        return float(recipe.K64[row, row])
    if not recipe.degree:
        return 1 + recipe.coef0
    square = 0.0
    for x in recipe.X[row]:
        square += x * x
    return (recipe.gamma * square + recipe.coef0) ** recipe.degree


@inlined
def _gather(out: Array, row: Array, places: Array) -> None:
    for k in range(len(out)):
        out[k] = row[np.uint64(places[k])]


# These two take four coordinates at a time, which `batch.py` makes up with zeros, so that `out` is written less often.


@inlined
def _inner_products(out: Array, T: Array, point: int, factor: float, constant: float) -> None:
    for k in range(len(out)):
        out[k] = constant
    for j in range(0, len(T), 4):
        A, B, C, D = T[j], T[j + 1], T[j + 2], T[j + 3]
        a, b, c, d = factor * A[point], factor * B[point], factor * C[point], factor * D[point]
        for k in range(len(out)):
            out[k] += a * A[k] + b * B[k] + c * C[k] + d * D[k]


@inlined
def _squared_distances(out: Array, T: Array, point: int, factor: float) -> None:
    for k in range(len(out)):
        out[k] = 0
    for j in range(0, len(T), 4):
        A, B, C, D = T[j], T[j + 1], T[j + 2], T[j + 3]
        a, b, c, d = A[point], B[point], C[point], D[point]
        for k in range(len(out)):
            out[k] += factor * ((A[k] - a) ** 2 + (B[k] - b) ** 2 + (C[k] - c) ** 2 + (D[k] - d) ** 2)
