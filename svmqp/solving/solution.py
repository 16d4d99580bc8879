"""What an answer is: the model, its multipliers, and the questions one can ask about them."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from svmqp.certify.report import Report
from svmqp.core.groups import Interval
from svmqp.core.inputs import Numbers, Values, read_only, read_points
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, Number, floats_of, fractions, product, surface
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.mercer import Convexity
from svmqp.solving import summary
from svmqp.solving.active_set.finish import Finisher
from svmqp.solving.active_set.optima import Optima
from svmqp.solving.answer import Answer, decision_at
from svmqp.solving.predictor import FeaturePredictor, Predictor
from svmqp.text.document import Block, Grid, Shown
from svmqp.text.messages import Message, say

N = TypeVar("N", float, Fraction)
_CANCELLED = 1e-6  # an f that is this small, beside its terms, has lost too many digits
_EDGE = 1e-10  # an f that is this small, beside its unit, is 0 but for rounding


@dataclass(frozen=True, repr=False, eq=False)
class Unknowns(Shown, Generic[N]):
    """The numbers of an answer, as floats or as Fractions. Tables have a row for each family of constraints."""

    answer: Answer

    def _array(self, A: Array) -> Array:
        raise NotImplementedError

    def _number(self, x: Number) -> N:
        raise NotImplementedError

    def _interval(self, ends: Interval, shift: Number) -> tuple[N, N]:
        low, high = (end if end in (math.inf, -math.inf) else self._number(end + shift) for end in ends)
        return low, high  # type: ignore[return-value]

    @property
    def problem(self) -> Problem:
        return self.answer.problem

    @cached_property
    def w(self) -> Array | None:
        """The weights, if the kernel is linear or is made of `Features`. For a ball, its centre."""
        answer, kernel = self.answer, self.problem.kernel
        if not kernel.has_weights:
            return None
        if isinstance(answer.predictor, FeaturePredictor):
            return self._array(answer.predictor.w)
        return self._array(kernel.weights(self.problem.points.exact, answer.beta))

    @property
    def b(self) -> N:
        """The constant in f(x) = w·φ(x) + b: the middle of `b_interval`."""
        return self._number(self.answer.b)

    @property
    def b_interval(self) -> tuple[N, N]:
        """The least and the greatest optimal b. They can differ only if no multiplier is strictly inside its box."""
        answer, offset = self.answer, self.answer.instance.offset
        if len(places := np.flatnonzero(offset != 0)) != 1:
            return self.b, self.b
        ends = [_scaled(end, offset[places[0]]) for end in answer.t_intervals[places[0]]]
        low, high = ends if offset[places[0]] > 0 else ends[::-1]
        return self._interval((low, high), 0)

    @property
    def t(self) -> Array:
        """The program's scalars, in its order."""
        return self._array(self.answer.t)

    @property
    def scalars(self) -> dict[str, N]:
        """b, ρ, ε or R², by name. Where one has a choice, this is the middle of its interval."""
        stated = self.answer.instance.stated(self.answer.t, self.answer.squared_norm)
        return self.problem.program.by_name(map(self._number, stated))

    @property
    def scalar_intervals(self) -> dict[str, tuple[N, N]]:
        """The least and the greatest optimal value of each. An open end is ±inf."""
        answer, program = self.answer, self.problem.program
        shifts = [answer.squared_norm if scalar.is_radius else 0 for scalar in program.scalars]
        return program.by_name(map(self._interval, answer.t_intervals, shifts))

    @cached_property
    def multipliers(self) -> Array:
        return self._array(self.answer.alpha)

    @property
    def alpha(self) -> Array:
        """One multiplier per row. For regression, that of  y − f(x) ≤ ε + ξ."""
        return np.asarray(self.multipliers[0])

    @property
    def alpha_star(self) -> Array | None:
        """For regression, the multipliers of  f(x) − y ≤ ε + ξ*."""
        return self.multipliers[1] if len(self.multipliers) == 2 else None

    @cached_property
    def beta(self) -> Array:
        """yα, or α − α*, so that w = Σ βᵢφ(xᵢ)."""
        return self._array(self.answer.beta)

    @cached_property
    def slacks(self) -> Array:
        return self._array(self.answer.slack)

    @cached_property
    def slack(self) -> Array:
        """ξ; for regression ξ + ξ*, of which at most one is not 0."""
        return self._array(self.answer.slack.sum(axis=0))

    @cached_property
    def scores(self) -> Array:
        """w·φ(xᵢ) for each row."""
        return self._array(self.answer.values - self.answer.b)

    @cached_property
    def decision(self) -> Array:
        """f(xᵢ) for each row."""
        return self._array(self.answer.decision)

    @property
    def objective(self) -> N:
        """The primal objective."""
        return self._number(self.answer.objective)

    @property
    def squared_norm(self) -> N:
        """‖w‖², in feature space."""
        return self._number(max(self.answer.squared_norm, 0 * self.answer.squared_norm))

    @property
    def squared_margin(self) -> N | float:
        """(1/‖w‖)², or (ρ/‖w‖)² where the constraints ask for ρ in place of 1. It is inf if w = 0."""
        instance, first = self.answer.instance, self.problem.rows[0]
        wanted = -instance.surplus(0 * self.answer.values, instance.without_offsets(self.answer.t))[0, first]
        edge = self._number(wanted / instance.sign[0, first]) if self.problem.program.task == Task.CLASSIFY else 1
        return edge**2 / self.squared_norm if self.squared_norm else math.inf

    @cached_property
    def _optima(self) -> Optima:
        answer = self.answer
        return Optima(Finisher(self.problem).finish(answer.settled) if answer.violation else answer)

    @cached_property
    def other_multipliers(self) -> Array | None:
        """Those of an optimum with another β, or None if there is only one."""
        return None if self._optima.other is None else self._array(self._optima.other)

    @property
    def other_alpha(self) -> Array | None:
        return None if self.other_multipliers is None else self.other_multipliers[0]

    @cached_property
    def other_beta(self) -> Array | None:
        other = self._optima.other
        return None if other is None else self._array(self._optima.instance.beta(other))


def _scaled(end: Number, factor: Number) -> Number:
    return end * float(factor) if end in (math.inf, -math.inf) else end * factor


class Exact(Unknowns[Fraction]):
    """A solution's numbers as Fractions."""

    def _array(self, A: Array) -> Array:
        return read_only(fractions(A))

    def _number(self, x: Number) -> Fraction:
        return surface(x)  # type: ignore[no-any-return]

    def decision_function(self, X: Values) -> Array:
        """f(x) for each row x, as Fractions."""
        problem, beta, points = self.problem, self.answer.beta, read_points(X, columns=self.problem.d).with_roots
        values = np.full(len(points), self.answer.b)
        if beta.any():
            K = problem.kernel.gram_with_roots(points, problem.points.exact[beta != 0])
            values = product(K, beta[beta != 0]) + values
        return fractions(decision_at(problem, self.answer.t, points, values))

    def blocks(self) -> list[Block]:
        return [say("Exact values"), Grid(summary.facts(self))]


@dataclass(frozen=True, repr=False, eq=False)
class Solution(Unknowns[float]):
    """A solved problem, in floats. `steps` are SMO's."""

    method: str
    remarks: tuple[Message, ...] = ()
    steps: int | None = None

    def _array(self, A: Array) -> Array:
        return read_only(floats_of(A) + 0.0)

    def _number(self, x: Number) -> float:
        return float(x) + 0.0

    @cached_property
    def exact(self) -> Exact | None:
        return Exact(self.answer) if self.method == "exact" else None

    @property
    def notes(self) -> tuple[Message, ...]:
        """What was out of the ordinary, on the way or in the answer."""
        return (*self.remarks, *summary.cautions(self))

    @property
    def polished(self) -> bool:
        """Whether this is proved to be the optimum itself, and not just within a tolerance of it."""
        return not self.answer.violation and self.problem.convexity == Convexity.PROVED

    @property
    def violation(self) -> float:
        """The largest KKT violation left, in units of f(x): what SMO compares with `tol`. 0 if polished."""
        return self.answer.violation

    @property
    def unit(self) -> float:
        """The size against which an error in f(x) is judged: the margin in f, or the spread of the targets."""
        return self.answer.unit

    @property
    def predictor(self) -> Predictor:
        """w·φ(x) + b, in the shape that evaluates it accurately."""
        return self.answer.predictor

    @property
    def kkt(self) -> Report:
        return self.answer.report

    @property
    def margin(self) -> float:
        """1/‖w‖; for ν-SVC, ρ/‖w‖."""
        return math.sqrt(self.squared_margin)

    @property
    def width(self) -> float:
        """Twice the margin."""
        return 2 * self.margin

    def _rows(self, chosen: Array) -> Array:
        return read_only(np.flatnonzero(chosen.any(axis=0)))

    @cached_property
    def support(self) -> Array:
        """The rows with β ≠ 0. An unpolished QP has no exact zeros, so there α is compared with its slack."""
        return read_only(np.flatnonzero(self.answer.instance.beta(self.answer.settled) != 0))

    @cached_property
    def at_cap(self) -> Array:
        """The rows whose multiplier is at its upper bound, such as C."""
        return self._rows(self.answer.at_cap)

    @cached_property
    def on_margin(self) -> Array:
        """The rows with y·f(x) = 1, or on the edge of the tube, whatever their multipliers."""
        answer = self.answer
        return self._rows(answer.tied & ~(answer.instance.squared & (answer.settled != 0)))

    @cached_property
    def on_or_inside_margin(self) -> Array:
        """The rows with y·f(x) ≤ 1, or on or outside the tube."""
        answer = self.answer
        is_beyond = answer.instance.equality & (answer.settled < 0) & (self.problem.program.task != Task.REGRESS)
        return self._rows((answer.tied | (answer.settled != 0)) & ~is_beyond)

    @property
    def alpha_is_unique(self) -> bool:
        """For regression, whether β is."""
        return self._optima.other is None

    @property
    def support_in_some_optimum(self) -> Array:
        return read_only(self._optima.in_some)

    @property
    def support_in_every_optimum(self) -> Array:
        return read_only(self._optima.in_every)

    def optimal_alpha_within(self, low: Array, high: Array) -> Array | None:
        """Optimal multipliers between these two tables, whose entries may be ±inf or None; None if there are none."""
        low, high = (np.where(np.equal(A, None), end, A) for A, end in ((low, -np.inf), (high, np.inf)))  # type: ignore[call-overload]
        found = self._optima.within(low, high)
        return None if found is None else surface(found)

    def decision_function(self, X: Values) -> Array:
        """f(x) for each row x. With a precomputed kernel, x holds k(x, xⱼ) for each training point xⱼ."""
        problem = self.problem
        if isinstance(problem.kernel, Precomputed) and not np.array_equal(X, problem.X):  # type: ignore[arg-type]
            points = read_points(X, columns=problem.n)
            values = points.floats @ self.beta + self.b
        else:
            points = read_points(X, columns=problem.d)
            with np.errstate(over="ignore", invalid="ignore"):
                values = self.predictor(points)
        f = decision_at(problem, self.t, points.floats, values)
        if problem.program.task == Task.ENCLOSE:
            self._settle_edge(points, values, f)
        if not np.isfinite(f).all():
            raise InputError(
                say("The values of the {kernel} on these points do not fit in floats.", kernel=problem.kernel)
            )
        return f

    def _settle_edge(self, points: Numbers, values: Array, f: Array) -> None:
        """Without labels, the support vectors lie on the boundary itself, and rounding must not put them outside."""
        if self.answer.is_exact and points.floats.shape[1] == self.problem.d:
            rows = np.flatnonzero(abs(f) <= _EDGE * self.unit + _CANCELLED * abs(values))
            if len(rows):
                f[rows] = floats_of(Exact(self.answer).decision_function(points.arranged(lambda X: X[rows])))
        if self.exact is None:
            f[abs(f) <= _EDGE * self.unit] = 0

    def predict(self, X: Values) -> Array:
        """The class that the sign of f(x) gives, with 0 counted as +1; without labels, −1 for an outlier and +1 for the
        rest; for regression, f(x).
        """
        f = self.decision_function(X)
        return f if self.problem.program.task == Task.REGRESS else self.problem.classes[(f >= 0).astype(int)]

    def blocks(self) -> list[Block]:
        other = None
        if self.polished and self._optima.is_quick:
            other = (self.exact or self).other_multipliers
        return summary.blocks(self, other)
