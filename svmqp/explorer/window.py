"""The part of the plane that is on screen, and its grid.

The browser counts in cells from the lower left corner, so it never handles a coordinate. A point dropped on the grid
gets an exact value, and data far from the origin is drawn as finely as any other.
"""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, fractions, rationals
from svmqp.drawing.edges import coordinates_shown, is_drawable, is_on_a_line
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.text.messages import say

_FEWEST_CELLS = 8
_MOST_STRETCH = 5  # features whose spreads differ by more than this get a scale each


def round_up(x: Fraction) -> Fraction:
    """The first of …, 0.5, 1, 2, 5, 10, … that is at least x."""
    power = Fraction(10) ** math.floor(math.log10(x))
    return next(k * power for k in (1, 2, 5, 10, 20) if k * power >= x)


class Axis(NamedTuple):
    """Grid lines at (first + k)·cell, for k = 0, …, cells."""

    first: int
    cells: int
    cell: Fraction

    @classmethod
    def around(cls, values: Array, spread: Fraction, whole: bool) -> "Axis":
        """An axis centred on these values, with room for `spread` and a cell to spare at each end."""
        cell = max(round_up(spread / 10), Fraction(whole))
        cells = max(math.ceil(spread / cell) + 3, _FEWEST_CELLS)
        return cls(round((values.min() + values.max()) / (2 * cell) - Fraction(cells, 2)), cells, cell)

    def place(self, x: Fraction | int) -> float:
        return float(x / self.cell - self.first)

    def value(self, place: float, divisions: int) -> Fraction:
        """The coordinate nearest to a place, when each cell is cut into `divisions`."""
        inside = min(max(place, 0), self.cells)
        return (self.first + Fraction(round(inside * divisions), divisions)) * self.cell

    def floats(self, places: Array) -> Array:
        return np.asarray(float(self.first * self.cell) + places * float(self.cell))

    def wider(self) -> "Axis":
        cell = round_up(2 * self.cell)
        half = Fraction(self.cells, 2)
        return Axis(round((self.first + half) * self.cell / cell - half), self.cells, cell)

    def labels(self) -> list[str]:
        return [written((self.first + k) * self.cell) for k in range(self.cells + 1)]


def written(x: Fraction) -> str:
    """A round number with all its digits, since the grid lines of a timestamp differ only in the last."""
    exact = (Decimal(x.numerator) / x.denominator).normalize()
    return min(f"{exact:f}", f"{exact:e}", key=lambda text: len(text) + 4 * ("e" in text)).replace("-", "−")


@lru_cache(maxsize=2)
def positions(problem: Problem) -> Array:
    """Where each point is drawn, in Fractions: at its two features, at (x, y) for regression, or at (x, 0)."""
    X, y = fractions(rationals(problem.exact.X)), problem.exact.y  # a root is rounded
    if problem.program.task == Task.REGRESS:
        return np.column_stack([X, y])
    return np.column_stack([X, 0 * y]) if is_on_a_line(problem) else X


def require_drawable(problem: Problem) -> Problem:
    if not isinstance(problem, Problem):
        raise InputError(say("Expected a problem, such as a Classification, not {kind}.", kind=type(problem).__name__))
    if isinstance(problem.kernel, Precomputed):
        raise InputError(say("A precomputed Gram matrix has no points to drag. Give the points and a kernel."))
    if not is_drawable(problem):
        raise InputError(
            say(
                "The picture has room for {most} of the coordinates, but these points have {d}. "
                "Choose some: problem.replace(X=problem.X[:, :{most}]).",
                most=coordinates_shown(problem),
                d=problem.d,
            )
        )
    return problem


class Window(NamedTuple):
    across: Axis
    up: Axis

    @classmethod
    def around(cls, problem: Problem) -> "Window":
        """A window that holds every point. Two features share one scale if they can, which keeps right angles."""
        columns = positions(problem).T[:2]
        spreads = [column.max() - column.min() for column in columns]
        whole = [all(x.denominator == 1 for x in column) for column in columns]
        are_alike = max(spreads) <= _MOST_STRETCH * min(spreads) or not min(spreads)
        if problem.d == 2 and is_drawable(problem) and are_alike:
            spreads, whole = [max(spreads)] * 2, [all(whole)] * 2
        across, up = (
            Axis.around(column, spread or abs(columns).max() or Fraction(1), is_whole)
            for column, spread, is_whole in zip(columns, spreads, whole, strict=True)
        )
        return cls(across, Axis(-4, 8, Fraction(1)) if is_on_a_line(problem) else up)

    def holds(self, problem: Problem) -> bool:
        return all(
            0 <= axis.place(x) <= axis.cells
            for axis, column in zip(self, positions(problem).T, strict=False)
            for x in column
        )

    def place(self, position: Array) -> list[float]:
        return [axis.place(x) for axis, x in zip(self, position, strict=True)]
