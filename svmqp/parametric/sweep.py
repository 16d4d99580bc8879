"""From left to right along the letter's values: solve at one spot, see how far that holds, and go on from there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import fmpq_poly

from svmqp.core.rational import Array, entrywise
from svmqp.parametric.line import Spot, Stretch
from svmqp.parametric.optimum import Optimal
from svmqp.parametric.pivoting import CrissCross, Solved
from svmqp.parametric.problem import LetteredProblem
from svmqp.parametric.quotients import Quotient, inner, least_multiple
from svmqp.parametric.system import System


@dataclass(frozen=True, eq=False)
class Leg:
    """A stretch with its optimum, or else with the `weights` that show that there is none."""

    stretch: Stretch
    optimal: Optimal | None
    weights: Array | None

    def is_continued_by(self, other: "Leg") -> bool:
        """Whether the other comes next, with the same w and b, or again with no solution."""
        if self.stretch.following != other.stretch.start:
            return False
        if self.optimal is None or other.optimal is None:
            return self.optimal is other.optimal
        return self.optimal.has_model_of(other.optimal)


def sweep(problem: LetteredProblem, system: System) -> list[Leg]:
    """Legs that cover the domain, each as long as its formulas allow."""
    legs: list[Leg] = []
    for leg in _shortest_legs(problem, system):
        while legs and legs[-1].stretch.following == leg.stretch.start and (both := _as_one(legs[-1], leg, system)):
            leg = both
            legs.pop()
        legs.append(leg)
    return legs


def _shortest_legs(problem: LetteredProblem, system: System) -> Iterator[Leg]:
    method = CrissCross(system)
    for stretch in problem.domain:
        spot: Spot | None = stretch.start
        while spot is not None and spot in stretch:
            found = method.solve(spot)
            cuts = found.cuts if stretch.high is None else found.cuts | {stretch.high}
            if isinstance(found, Solved):
                optimal, more_cuts = Optimal(problem, system, found.z).centred(spot, found.forms)
                leg = Leg(spot.stretch(cuts | more_cuts), optimal, None)
            else:
                leg = Leg(spot.stretch(cuts), None, _without_common_factor(found.weights, spot))
            yield leg
            spot = leg.stretch.following


def _without_common_factor(weights: Array, spot: Spot) -> Array:
    """Polynomials with whole coefficients, and the same signs."""
    if not spot.just_after and spot.at is not None and isinstance(t := spot.at.exact, Fraction):
        weights = entrywise(lambda each: Quotient.of(each.at(t)), weights)
    below = reduce(least_multiple, (each.bottom for each in weights))
    tops = [each.top * (below // each.bottom) for each in weights]
    common = Quotient(reduce(fmpq_poly.gcd, tops), below)
    size = reduce(lambda a, b: a.gcd(b), (c for each in weights for c in (each / common).top.coeffs() if c))
    return np.asarray(weights / (common * abs(size) * common.sign(spot)))


def _as_one(left: Leg, right: Leg, system: System) -> Leg | None:
    """Two neighbours as one leg, if the formulas of one serve for both."""
    both = left.stretch.until(right.stretch)
    if left.weights is not None and right.weights is not None:
        for leg, weights, other in ((left, left.weights, right), (right, right.weights, left)):
            if other.stretch.is_one_value and inner(weights, system.q).sign(other.stretch.start) < 0:
                return replace(leg, stretch=both)
        return replace(left, stretch=both) if list(left.weights) == list(right.weights) else None
    if left.optimal is None or right.optimal is None:
        return None
    if right.stretch.is_one_value and left.optimal.reaches(right.optimal, right.stretch.start):
        return replace(left, stretch=both)
    if left.stretch.is_one_value and right.optimal.reaches(left.optimal, left.stretch.start):
        return replace(right, stretch=both)
    if list(left.optimal.z) == list(right.optimal.z) and left.optimal.ends == right.optimal.ends:
        return replace(left, stretch=both)
    return None
