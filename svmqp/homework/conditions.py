"""What anyone's multipliers demand of the scalars t, by the KKT conditions.

A multiplier at 0 needs its constraint's surplus m ≥ 0, one at its cap needs m ≤ 0, and one in between needs m = 0.
With squared slack, a multiplier that is not 0 needs m = −α/(2·price). Each m is linear in t.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from svmqp.core.instance import Instance
from svmqp.core.rational import Array
from svmqp.homework.ranges import Box, Limit, Region
from svmqp.homework.typed.amount import ZERO, Q

_MOST_ANCHORS = 50


class Demand(NamedTuple):
    """The surplus `at_zero` + a·t of one constraint must lie in `allowed`."""

    family: int
    row: int
    at_zero: Q
    a: list[Q]
    allowed: Box

    def limit(self, error: Q = ZERO) -> Limit:
        low, high = self.allowed.plus(-self.at_zero)
        return self.a, Box(None if low is None else low - error, None if high is None else high + error)

    def shortfall(self, t: Iterable[Q]) -> Q:
        """What must be added to the surplus at t for the demand to be met."""
        m = self.at_zero + sum(a * scalar for a, scalar in zip(self.a, t, strict=True))
        return self.allowed.nearest(m) - m

    @property
    def is_at_cap(self) -> bool:
        return self.allowed.low is None


def demands(instance: Instance, alpha: Array, scores: Array, noise: Q = ZERO) -> list[Demand]:
    """One for each constraint, the equations first."""
    at_zero = instance.surplus(scores, 0 * instance.linear_cost)
    found = []
    for family, row in np.argwhere(np.broadcast_to(instance.counts, alpha.shape)).tolist():
        multiplier, price = alpha[family, row], instance.price[family, row]
        if multiplier == 0 and not instance.equality[family, row]:
            allowed = Box(ZERO, None)
        elif instance.squared[family, row]:
            allowed = Box.around(-multiplier / (2 * price))
        elif instance.hinge[family, row] and multiplier >= price * (1 - noise):
            allowed = Box(None, ZERO)
        else:
            allowed = Box.around(ZERO)
        found.append(Demand(family, row, at_zero[family, row], list(instance.coefficients[:, family, row]), allowed))
    return sorted(found, key=lambda demand: not demand.allowed.is_point)


def meet(start: Region, demands: Iterable[Demand]) -> tuple[Array, list[Demand]]:
    """The t that a student would find: meet the demands in turn, and pass over any that the earlier ones rule out.

    Returns it with the demands that fix it.
    """
    region, used = start, []
    for demand in demands:
        if region.is_point:
            break
        narrower = region.where([demand.limit()])
        if narrower and narrower != region:
            region = narrower
            used.append(demand)
    return region.middle(), used


def each_choice(start: Region, demands: list[Demand]) -> list[Array]:
    """The t that comes from each equation in turn, and the average of those."""
    equations = [demand for demand in demands if demand.allowed.is_point]
    choices = [meet(start, [first, *demands])[0] for first in equations[:_MOST_ANCHORS]]
    return [*choices, np.sum(choices, axis=0) / len(choices)] if choices else [meet(start, demands)[0]]
