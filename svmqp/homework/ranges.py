"""Intervals, and the set of values that linear inequalities leave to a few unknowns, such as b and ρ."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from svmqp.core.rational import Array
from svmqp.homework.typed.amount import ONE, ZERO, Q


class Box(NamedTuple):
    """The numbers from `low` to `high`. None is no bound."""

    low: Q = None
    high: Q = None

    @staticmethod
    def around(x: Q, error: Q = ZERO) -> "Box":
        return Box(x - error, x + error)

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high

    @property
    def ends(self) -> list[Q]:
        return [end for end in self if end is not None]

    @property
    def middle(self) -> Q:
        return sum(self.ends, ZERO) / max(len(self.ends), 1)

    def nearest(self, x: Q) -> Q:
        if self.low is not None and x < self.low:
            return self.low
        if self.high is not None and x > self.high:
            return self.high
        return x

    def holds(self, x: Q) -> bool:
        return (self.low is None or self.low <= x) and (self.high is None or x <= self.high)

    def meets(self, other: "Box") -> bool:
        return self.holds(other.nearest(self.middle))

    def times(self, factor: Q) -> "Box":
        low, high = (None if end is None else end * factor for end in self)
        return Box(low, high) if factor >= 0 else Box(high, low)

    def plus(self, shift: Q) -> "Box":
        return Box(*(None if end is None else end + shift for end in self))


Limit: TypeAlias = tuple[Sequence[Q], Box]  # (a, box) says that a·v lies in the box
Bounds: TypeAlias = Mapping[tuple[Q, ...], Q]  # {a: c} says that a·v ≤ c


@dataclass(frozen=True)
class Region:
    """The vectors v of `size` entries that meet some limits."""

    size: int
    bounds: Bounds = field(default_factory=dict)

    @staticmethod
    def box(sides: Sequence[Box]) -> "Region":
        """Each entry lies in an interval of its own."""
        whole = Region(len(sides))
        return whole.where((whole.axis(k), side) for k, side in enumerate(sides))

    def axis(self, k: int) -> list[Q]:
        """The a for which a·v = vₖ."""
        return [ONE if j == k else ZERO for j in range(self.size)]

    def where(self, limits: Iterable[Limit]) -> "Region":
        """The part of it that meets these limits too."""
        inequalities = list(self.bounds.items())
        for a, box in limits:
            if box.high is not None:
                inequalities.append((tuple(a), box.high))
            if box.low is not None:
                inequalities.append((tuple(-x for x in a), -box.low))
        return Region(self.size, _tightest(inequalities))

    def span(self, a: Sequence[Q]) -> Box | None:
        """The values of u = a·v, or None if the region is empty. Eliminating all of v leaves the bounds on u."""
        if self.size == 1:
            interval = _interval(self.bounds)
            return interval and (interval.times(a[0]) if a[0] else Box(ZERO, ZERO))
        with_u = Region(self.size + 1, {(*row, ZERO): c for row, c in self.bounds.items()})
        bounds = with_u.where([([*a, -ONE], Box(ZERO, ZERO))]).bounds
        for _ in range(self.size):
            bounds = _without_first(bounds)
        return _interval(bounds)

    def __bool__(self) -> bool:
        return self.span([ZERO] * self.size) is not None

    @property
    def is_point(self) -> bool:
        return all((self.span(self.axis(k)) or Box()).is_point for k in range(self.size))

    def middle(self) -> Array:
        """A point of a region that is not empty. Each entry is in the middle of what the earlier ones leave it."""
        region, v = self, []
        for axis in map(self.axis, range(self.size)):
            v.append((region.span(axis) or Box()).middle)
            region = region.where([(axis, Box.around(v[-1]))])
        return np.array(v, object)


def _interval(bounds: Bounds) -> Box | None:
    """The values that bounds on a single unknown leave it."""
    low, high = -bounds[(-1,)] if (-1,) in bounds else None, bounds.get((1,))
    if bounds.get((0,), ZERO) < 0 or (low is not None and high is not None and low > high):
        return None
    return Box(low, high)


def _tightest(inequalities: Iterable[tuple[tuple[Q, ...], Q]]) -> Bounds:
    """Of parallel inequalities, only the tightest matters."""
    bounds: dict[tuple[Q, ...], Q] = {}
    for a, c in inequalities:
        length = max(map(abs, a), default=ZERO) or ONE
        direction = (int(a[0] / length),) if len(a) == 1 else tuple(x / length for x in a)  # an int hashes faster
        bound = c / length
        if bound < bounds.setdefault(direction, bound):
            bounds[direction] = bound
    return bounds


def _without_first(bounds: Bounds) -> Bounds:
    """Fourier–Motzkin elimination: v₁ exists exactly if each of its lower bounds is below each of its upper bounds."""
    inequalities = [(a[1:], c) for a, c in bounds.items() if a[0] == 0]
    for upper in (a for a in bounds if a[0] > 0):
        for lower in (a for a in bounds if a[0] < 0):
            p, q = -lower[0], upper[0]
            a = tuple(p * x + q * y for x, y in zip(upper[1:], lower[1:], strict=True))
            inequalities.append((a, p * bounds[upper] + q * bounds[lower]))
    return _tightest(inequalities)
