"""The lines on which a function has a given value, and the regions between them."""

from collections.abc import Callable
from typing import TypeAlias, cast

import numpy as np
from contourpy import contour_generator

from svmqp.core.rational import Array

Evaluator: TypeAlias = Callable[[Array], Array]  # f(x) for each row x

ROUNDING = 1e-11  # values of f that differ by less, as a share of its unit, may be the same value


def sample(f: Evaluator, across: Array, up: Array) -> Array:
    """F[j, i] = f(across[i], up[j])"""
    places = np.stack(np.meshgrid(across, up), axis=-1)
    return f(places.reshape(-1, 2)).reshape(len(up), len(across))


def sample_along(f: Evaluator, across: Array) -> Array:
    """The same for an f of one coordinate, on two lines of a grid: F[j, i] = f(across[i])."""
    return np.tile(f(across[:, None]), (2, 1))


class LevelSets:
    """Of the function that has the values F[j, i] at (across[i], up[j]).

    Far from the points, a narrow kernel's f is tiny but still has its sign, so no value is too small to be drawn. Only
    where it has underflowed to 0 does it say nothing, and those patches are `blank`. A constant f has no lines.
    `unit` is the size of the values that matter; left out, it is that of the largest.
    """

    def __init__(self, across: Array, up: Array, F: Array, unit: float | None = None) -> None:
        self._rounding = ROUNDING * (unit or abs(F).max())
        self._low, self._high = F.min(), F.max()
        self.blank = np.ones(F.shape, bool) if abs(F).max() <= self._rounding else _patches(F == 0)
        values = np.ma.masked_where(self.blank, F) if self.blank.any() else F
        self._contours = contour_generator(across, up, values, line_type="Separate", fill_type="OuterOffset")

    def lines(self, *levels: float) -> list[Array]:
        """Where f has one of these values. A line is an array with a row for each vertex."""
        crossed = [level for level in levels if self._low + self._rounding < level < self._high - self._rounding]
        return [line for level in crossed for line in cast(list[Array], self._contours.lines(level))]

    def region(self, low: float, high: float) -> list[Array]:
        """The closed outlines of where low < f ≤ high. Those of holes run the other way round."""
        if high - low <= self._rounding:
            return []
        polygons, starts = cast(tuple[list[Array], list[Array]], self._contours.filled(low, high))
        return [ring for P, offsets in zip(polygons, starts, strict=True) for ring in np.split(P, offsets[1:-1])]


def _patches(zero: Array) -> Array:
    """The corners of the cells whose four corners are all zero. A boundary that runs along a grid line is no patch."""
    cells = np.pad(zero[:-1, :-1] & zero[:-1, 1:] & zero[1:, :-1] & zero[1:, 1:], 1)
    return np.asarray(cells[:-1, :-1] | cells[:-1, 1:] | cells[1:, :-1] | cells[1:, 1:])
