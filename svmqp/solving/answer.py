"""A method's result in the program's own terms, before it is dressed as a `Solution`."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmqp import kkt
from svmqp.certify.allowance import TOL
from svmqp.certify.report import Report
from svmqp.core.given import ZERO
from svmqp.core.groups import Interval
from svmqp.core.instance import Instance
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, Number, is_exact, rational, surface, zeros_like
from svmqp.solving.predictor import FeaturePredictor, KernelPredictor, Predictor


@dataclass(frozen=True, eq=False)
class Answer:
    """All in floats or all exact. Tables have a row for each family of constraints."""

    problem: Problem
    alpha: Array
    settled: Array  # α, with those that an interior-point method left just off a bound put on it
    t: Array
    t_intervals: list[Interval]
    values: Array  # w·φ(xᵢ) + b
    squared_norm: Number
    predictor: Predictor
    tied: Array  # the constraints that hold with equality, or would with their squared slack
    violation: float  # the largest violation of the KKT conditions, in units of f; 0 at the optimum itself
    tolerance: float  # the violation that its method was allowed, as a share of `unit`
    unit: float

    @property
    def is_exact(self) -> bool:
        return is_exact(self.alpha)

    @property
    def instance(self) -> Instance:
        return self.problem.instance(self.is_exact)

    @property
    def b(self) -> Number:
        return self.instance.b(self.t)

    def without_offset(self) -> "Answer":
        """With a b that is only rounding made 0."""
        assert isinstance(self.predictor, KernelPredictor)
        is_offset = self.instance.offset != 0
        intervals = [(0.0, 0.0) if zero else ends for zero, ends in zip(is_offset, self.t_intervals, strict=True)]
        t, predictor = self.instance.without_offsets(self.t), replace(self.predictor, b=0.0)
        return replace(self, t=t, t_intervals=intervals, predictor=predictor)

    @cached_property
    def beta(self) -> Array:
        return self.instance.beta(self.alpha)

    @cached_property
    def decision(self) -> Array:
        return self.instance.decision(self.values, self.t)

    @property
    def at_cap(self) -> Array:
        return np.asarray(self.instance.hinge & (self.settled == self.instance.price))

    @cached_property
    def surplus(self) -> Array:
        instance = self.instance
        m = instance.surplus(self.values, instance.without_offsets(self.t))
        if self.is_exact or self.violation:
            return m
        # At the optimum, C times the rounding in m must not pass for a cost.
        squared_slack = np.divide(self.alpha, 2 * instance.price, out=zeros_like(m), where=instance.squared)
        return np.where(self.tied, -squared_slack, m)

    @cached_property
    def slack(self) -> Array:
        """A row of weight 0 has no constraint, but it still has a loss."""
        return self.instance.slack(self.surplus)

    @cached_property
    def objective(self) -> Number:
        return self.instance.objective(self.squared_norm, self.t, self.slack)

    @cached_property
    def report(self) -> Report:
        program, stated = self.problem.program, list(surface(self.instance.stated(self.t, self.squared_norm)))
        w, tol = None, None
        if not self.is_exact:
            tol = max(TOL, min(2 * self.violation / self.unit, self.tolerance))
        if isinstance(self.predictor, FeaturePredictor):
            w = self.predictor.w
            if len(program.offsets) == 1 and (place := program.free_offset) is not None:
                # far from the origin, b needs more digits than a float's
                stated[place] = surface(self.predictor.exact_b / rational(self.instance.offset[place]))
        scalars = program.by_name(stated)
        report = kkt.check(self.problem, multipliers=surface(self.alpha), scalars=scalars, w=w, tol=tol)
        if not report.ok and tol is not None and tol < self.tolerance:  # a QP's α is only near its bounds
            return kkt.check(self.problem, multipliers=self.alpha, scalars=scalars, w=w, tol=self.tolerance)
        return report


def decision_at(problem: Problem, t: Array, X: Array, values: Array) -> Array:
    """f at new points, from the values w·φ(x) + b. Without labels or targets, f is their constraint's surplus."""
    if problem.program.task != Task.ENCLOSE:
        return values
    family, f = problem.program.families[0], 0 * values
    for scalar, value in zip(problem.program.scalars, problem.instance(is_exact(t)).without_offsets(t), strict=True):
        f = f + problem.value_at(family.coefficients.get(scalar, ZERO), X) * value
    return np.asarray(f + problem.value_at(family.sign, X) * values - problem.value_at(family.bound, X))


def least_multipliers(instance: Instance, alpha: Array, t: Array) -> Array:
    """In a tube of width 0, a point's α and α* can both be positive, though only their difference counts.

    Take the common part from both, unless a scalar's equality needs it.
    """
    if len(alpha) != 2 or not ((alpha[0] != 0) & (alpha[1] != 0)).any():
        return alpha
    binding = ~(instance.nonnegative & (t == 0))
    opposite = (instance.sign.sum(axis=0) == 0) & (instance.bound.sum(axis=0) == 0)
    opposite &= (instance.coefficients[binding].sum(axis=1) == 0).all(axis=0) & ~instance.equality.any(axis=0)
    return np.asarray(alpha - np.where(opposite, alpha.min(axis=0), zeros_like(alpha[0])))
