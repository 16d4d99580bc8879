"""A problem solved once, with the whole set of its optima."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from svmqp.core.inputs import Numbers, Value
from svmqp.core.problem import Problem
from svmqp.core.program import Hard, Penalty, Task
from svmqp.core.rational import Array, product, rational, rationals
from svmqp.homework import conditions, expansion
from svmqp.homework.measured import EXACT_NOISE, FLOAT_NOISE, Measured, has_computed_floats, noise_of
from svmqp.homework.ranges import Box, Region
from svmqp.homework.typed.amount import ZERO, Q
from svmqp.homework.typed.polynomial import Poly
from svmqp.kernels import Radial
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError
from svmqp.solving.solution import Exact, Solution

BoxTable = Sequence[Sequence[Box]]  # a box for each multiplier, with a row for each family


class Key(Measured):
    """Every optimum has the same w. The scalars range over `region`, and the multipliers over a set of their own."""

    @cached_property
    def _solution(self) -> Solution | None:
        try:
            return solve(self.problem)
        except NotSeparableError:
            return None

    @property
    def has_solution(self) -> bool:
        return self._solution is not None

    @property
    def solution(self) -> Solution:
        assert self._solution is not None
        return self._solution

    @property
    def _numbers(self) -> Solution | Exact:
        return self.solution.exact or self.solution

    @cached_property
    def noise(self) -> Q:
        return FLOAT_NOISE if self.has_solution and self.solution.exact is None else noise_of(self.problem)

    @cached_property
    def unit(self) -> Q:
        return rational(self.solution.unit)

    @cached_property
    def multipliers(self) -> Array:
        return rationals(self._numbers.multipliers)

    @cached_property
    def beta(self) -> Array:
        return self.instance.beta(self.multipliers)

    @cached_property
    def w(self) -> Array | None:
        return None if self._numbers.w is None else rationals(self._numbers.w)

    @cached_property
    def squared_norm(self) -> Q:
        return rational(self._numbers.squared_norm)

    @cached_property
    def objective(self) -> Q:
        return rational(self._numbers.objective)

    @cached_property
    def t(self) -> Array:
        return rationals(np.array(self._numbers.t))

    @cached_property
    def scores(self) -> Array:
        """Worked back from f, which floats know better than they know w·φ(x)."""
        shape = rationals(self._numbers.decision) - self.constant_of(self.t)
        if self.program.task == Task.ENCLOSE:
            return np.asarray((shape + self.instance.bound[0]) / self.instance.sign[0])
        return np.asarray(shape)

    @cached_property
    def region(self) -> Region:
        intervals = []
        for scalar in self.program.scalars:
            ends = self._numbers.scalar_intervals[scalar.name]
            interval = Box(*(None if abs(end) == math.inf else rational(end) for end in ends))
            intervals.append(interval.plus(-self.squared_norm) if scalar.is_radius else interval)
        intervals = [Box.around(t) if box.is_point else box for box, t in zip(intervals, self.t, strict=True)]
        region = Region.box(intervals)
        if sum(not interval.is_point for interval in intervals) < 2:
            return region
        # Not every b in its interval goes with every ρ in its own.
        return region.where(demand.limit(self.noise * self.unit) for demand in self.demands)

    @cached_property
    def demands(self) -> list[conditions.Demand]:
        """What the KKT conditions ask of the scalars, with the optimal multipliers."""
        return conditions.demands(self.instance, self.multipliers, self.scores, self.noise)

    @cached_property
    def polynomial(self) -> Poly | None:
        return expansion.shape(self, self.scores, self.w, self.beta)

    def shape_at(self, X: Numbers) -> Array:
        return np.asarray(rationals(self._numbers.decision_function(X)) - self.constant_of(self.t))

    # The set of optimal multipliers.

    @cached_property
    def _solutions(self) -> list[Solution]:
        """Ties between computed floats, such as a hexagon's corners, are broken in exact work and kept in floats."""
        if self.solution.exact is not None and has_computed_floats(self.problem):
            return [self.solution, solve(self.problem, "smo")]
        return [self.solution]

    def multipliers_within(self, boxes: BoxTable) -> Array | None:
        """Optimal multipliers that lie in these boxes, or None if there are none."""
        flat = [box for row in boxes for box in row]
        if all(map(Box.holds, flat, self.multipliers.flat)):
            return self.multipliers
        if self.noise == EXACT_NOISE and len(boxes) == 1 and self.solution.alpha_is_unique:
            return None
        low, high = (np.array(ends, object).reshape(self.multipliers.shape) for ends in zip(*flat, strict=True))
        for solution in self._solutions:
            if (found := solution.optimal_alpha_within(low, high)) is not None:
                return rationals(found)
        return None

    def boxes_for(self, beta: Sequence[Box]) -> list[list[Box]]:
        """Where the multipliers lie if β lies in these boxes, which must have both ends."""
        low, high = (self.instance.alpha(np.array(ends, object)) for ends in zip(*beta, strict=True))
        return [list(map(Box, *ends)) for ends in zip(np.minimum(low, high), np.maximum(low, high), strict=True)]

    def multipliers_for(self, beta: Sequence[Box]) -> Array | None:
        """Optimal multipliers whose β lies in these boxes."""
        if all(map(Box.holds, beta, self.beta)):
            return self.multipliers
        return self.multipliers_within(self.boxes_for(beta))

    @cached_property
    def margin_sets(self) -> list[frozenset[int]]:
        """The points on or inside the margin. A scalar at an end of its interval brings more points onto it."""
        choices = [self.t]
        for axis in map(self.region.axis, range(len(self.t))):
            if not (interval := self.span(axis)).is_point:
                choices += [self.region.where([(axis, Box.around(end))]).middle() for end in interval.ends]
        error, sets = self.noise * self.unit, []
        for t in choices:
            is_within = (self.instance.surplus(self.scores, t) <= error) | self.instance.equality
            is_within = is_within.any(axis=0) | (self.beta != 0)
            sets.append(frozenset(np.flatnonzero(is_within & self.instance.counts).tolist()))
        return sets

    @cached_property
    def is_separable(self) -> bool:
        """Whether the constraints can be met with no slack. A classifier's points may lie beyond the margin."""
        hard = self.with_penalty(Hard())
        if self.program.task == Task.CLASSIFY:
            families = tuple(replace(family, equality=False) for family in hard.program.families)
            hard = hard.with_program(replace(hard.program, families=families))
        if hard is self.problem:
            return self.has_solution
        return _copies_agree(hard) if isinstance(hard.kernel, Radial) else Key(hard).has_solution

    def with_penalty(self, penalty: Penalty, **parameters: Value) -> Problem:
        """The problem whose slack has this penalty."""
        families = tuple(replace(family, penalty=penalty) for family in self.program.families)
        return self.problem.with_program(replace(self.program, families=families), **parameters)

    # The same quantities for anyone's multipliers.

    def weights_of(self, beta: Array) -> Array:
        """w = Σ βᵢφ(xᵢ)"""
        return rationals(self.problem.kernel.weights(self.problem.points.exact, beta))

    def constants_to_meet(self, scores: Array) -> Array:
        """For each constraint, the constant of f at which these scores just meet it."""
        return np.asarray(self.constant_of(self.t) - self.instance.surplus(scores, self.t) / self.instance.sign)

    def scores_of(self, beta: Array, points: Numbers | None = None) -> Array:
        """Σⱼ βⱼk(xⱼ, x) at these points, or at the problem's."""
        problem, used = self.problem, np.flatnonzero(beta)
        if problem.is_linear:
            return product(self.features(points), self.weights_of(beta))
        points = points or problem.points
        if not len(used):
            return np.full(len(points.floats), ZERO)
        if self.solution.exact:
            return product(problem.kernel.gram(points.exact, problem.points.exact[used]), beta[used])
        return rationals(problem.kernel.gram(points.floats, problem.X[used]) @ beta[used].astype(float))


def _copies_agree(hard: Problem) -> bool:
    """A radial kernel can give f any values at distinct points, so only copies of one point can clash."""
    instance, X = hard.instance(exact=True), rationals(hard.points.exact)
    values: dict[tuple[Q, ...], Region] = {}
    for i in hard.rows:
        constraints = zip(instance.sign[:, i], instance.bound[:, i], instance.equality[:, i], strict=True)
        limits = [([sign], Box(bound, bound if is_equality else None)) for sign, bound, is_equality in constraints]
        values[tuple(X[i])] = values.get(tuple(X[i]), Region(1)).where(limits)
    return all(values.values())
