"""A function f on a problem's points, and what can be measured of it. It is the optimum, or a model that is given."""

from abc import ABC, abstractmethod
from decimal import Context
from functools import cached_property

import numpy as np
from flint import fmpq

from svmqp import kernels
from svmqp.core.inputs import Numbers, Real
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, fraction, rational, rationals
from svmqp.homework.ranges import Box, Region
from svmqp.homework.typed.amount import ONE, ZERO, Amount, Q
from svmqp.homework.typed.arithmetic import irrational
from svmqp.homework.typed.polynomial import Poly
from svmqp.text.numbers import DIGITS, is_short

EXACT_NOISE = fmpq(1, 10**40)  # even exact work keeps a root to only 77 decimals
FLOAT_NOISE = fmpq(1, 10**9)
_SPARE_DIGITS = 3  # of those that are usually shown
_TYPED_DIGITS = 14  # a float that needs more was computed, as 2**0.5 is, and is itself a rounding


class Measured(ABC):
    """f(x) = shape(x) + constant. The shape is fixed, and the constant may range over an interval, as b may.

    All numbers are rationals, known to a share `noise` of their size.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.program = problem, problem.program
        self.instance = problem.instance(exact=True)

    @property
    @abstractmethod
    def noise(self) -> Q: ...

    @property
    @abstractmethod
    def unit(self) -> Q:
        """The size against which a change in f(x) is judged: the margin in f, or the spread of the targets."""

    @property
    @abstractmethod
    def w(self) -> Array | None: ...

    @property
    @abstractmethod
    def squared_norm(self) -> Q | None:
        """‖w‖², or None if f was given as a formula that does not show it."""

    @property
    @abstractmethod
    def scores(self) -> Array:
        """w·φ(xᵢ)"""

    @property
    @abstractmethod
    def t(self) -> Array:
        """The program's scalars."""

    @property
    @abstractmethod
    def region(self) -> Region:
        """All the t that are as good as this one."""

    @property
    @abstractmethod
    def objective(self) -> Q | None: ...

    @property
    @abstractmethod
    def polynomial(self) -> Poly | None:
        """shape(x), if that is a polynomial."""

    @abstractmethod
    def shape_at(self, X: Numbers) -> Array: ...

    @property
    def has_solution(self) -> bool:
        return True

    @property
    def counts_slack(self) -> bool:
        return self.program.has_slack

    @cached_property
    def X(self) -> Array:
        return rationals(self.problem.points.exact)

    @cached_property
    def _own_features(self) -> Array:
        return self.features(self.problem.points)

    def features(self, points: Numbers | None = None) -> Array:
        """φ(x) for these points, or for the problem's."""
        return self._own_features if points is None else rationals(self.problem.kernel.phi(points.exact))

    @cached_property
    def y(self) -> Array:
        return self.problem.data(exact=True).y

    @cached_property
    def inverse_norm(self) -> Q | None:
        """1/‖w‖"""
        return inverse_root(self.squared_norm)

    @cached_property
    def in_constant(self) -> Array:
        """The factor of each scalar in the constant of f."""
        if self.program.task == Task.ENCLOSE:
            return self.instance.coefficients[:, 0, 0]
        return self.instance.offset

    def constant_of(self, t: Array) -> Q:
        return sum(self.in_constant * t, ZERO)

    def shape_of(self, scores: Array) -> Array:
        """f(xᵢ) without its constant. Where there are no labels, f is the constraint's surplus."""
        if self.program.task == Task.ENCLOSE:
            return np.asarray(self.instance.surplus(scores, 0 * self.t)[0])
        return scores

    def span(self, a: Array | list[Q]) -> Box:
        """The values that a·t takes."""
        return self.region.span(list(a)) or Box()

    @cached_property
    def constants(self) -> Box:
        return self.span(self.in_constant)

    @cached_property
    def decision(self) -> Array:
        """f(xᵢ)"""
        return np.asarray(self.shape_of(self.scores) + self.constant_of(self.t))

    @cached_property
    def surplus(self) -> Array:
        return self.instance.surplus(self.scores, self.t)

    def slack_of(self, scores: Array, t: Array) -> Array:
        """A row of ξ for each family."""
        return self.instance.slack(self.instance.surplus(scores, t))

    @cached_property
    def levels(self) -> Box:
        """The value of y·f(x) on a classifier's margin: 1, or ρ. It is taken as 1 if each point has its own."""
        family = self.program.families[0]
        if family.bound.is_per_point:
            return Box.around(ONE)
        a = np.where(self.instance.offset == 0, -self.instance.coefficients[:, 0, 0], ZERO)
        return self.span(a).plus(self.instance.bound[0, 0]).times(1 / abs(self.instance.sign[0, 0]))

    def to_show(self, x: Q) -> Amount:
        """A coefficient of f. Far from the origin its terms cancel, so that it needs more digits than usual."""
        cancelling = len(str(int(abs(self.constant_of(self.t)) / self.unit))) - _SPARE_DIGITS
        if cancelling <= 0 or is_short(fraction(x)):
            return Amount.exactly(x)
        size = Amount.literal(f"{Context(prec=DIGITS + cancelling).divide(abs(int(x.p)), int(x.q)):g}")
        return size if x > 0 else -size

    def drift(self, change: Array) -> Q:
        """The largest of these changes in f(xᵢ), as a share of the margin, or of f(xᵢ) beyond the margin."""
        return max(abs(change[i]) / max(self.unit, abs(self.decision[i])) for i in self.problem.rows)

    def drift_of_scores(self, change: Array) -> Q:
        """The drift that is left when b has made up for the change at the point nearest to the boundary."""
        if self.program.offsets:
            change = change - change[min(self.problem.rows, key=lambda i: abs(self.decision[i]))]
        return self.drift(change)

    @cached_property
    def clear_rows(self) -> list[int]:
        """The points that a classifier puts on or beyond its margin."""
        if self.program.task != Task.CLASSIFY:
            return []
        error = self.noise * self.unit
        is_clear = (self.surplus[0] >= -error) & (self.y * self.decision > error)
        return [row for row in self.problem.rows.tolist() if is_clear[row]]

    def misclassified(self, f: Array) -> list[int]:
        """The clear points that these values of f do not put on their side."""
        return [row for row in self.clear_rows if self.y[row] * f[row] <= 0]


def inverse_root(square: Q | None) -> Q | None:
    return irrational("sqrt", 1 / square) if square and square > 0 else None


def has_computed_floats(problem: Problem) -> bool:
    """Whether some number of the problem stands for another that floats cannot hold."""
    X, y, _, _ = problem.data(exact=True)
    numbers = [*rationals(X).flat, *y]
    parameters = (*problem.parameters.values(), *kernels.parameters_of(problem.kernel).values())
    numbers += [rational(given.exact) for given in parameters if isinstance(given, Real)]
    return any(map(is_computed_float, numbers))


def is_computed_float(x: Q) -> bool:
    nearest = float(x)
    return bool(x.q != 1 and float(f"{nearest:.{_TYPED_DIGITS}g}") != nearest and rational(nearest) == x)


def noise_of(problem: Problem) -> Q:
    """How well anything that follows from the problem's numbers can be known."""
    is_rough = problem.precision == kernels.Precision.FLOAT or has_computed_floats(problem)
    return FLOAT_NOISE if is_rough else EXACT_NOISE
