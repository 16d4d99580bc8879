"""Solving with as little work as a fitted estimator needs: β and the scalars now, and each `Solution` on request."""

from dataclasses import dataclass, field

import numpy as np

from svmqp.core.groups import Groups
from svmqp.core.problem import Problem
from svmqp.core.rational import Array
from svmqp.errors import NotConvergedError
from svmqp.estimators.plan import FitPlan
from svmqp.mercer import Convexity
from svmqp.solving import by_smo, methods, newton
from svmqp.solving.active_set.finish import Finisher
from svmqp.solving.completion import complete
from svmqp.solving.fast import batch, loading
from svmqp.solving.fast.run import Run
from svmqp.solving.fast.threads import share, single_blas_thread
from svmqp.solving.predictor import FeaturePredictor, KernelPredictor, Predictor
from svmqp.solving.solution import Solution
from svmqp.solving.space import FeatureSpace, Space, space_of
from svmqp.solving.standard import StandardForm, require_bounded, standard_form

SMALL = 400  # up to this many rows a fit is the optimum, to rounding. Beyond, `tol` holds, as in scikit-learn
_TIGHT, _TIGHT_ENOUGH = 1e-11, 1e-8  # the violation that such a fit aims at, and the most that it may leave
_ROUGH = 1e-4  # from this tolerance up, a Gram matrix in float32 may do
_MOST_STAGES = 4


@dataclass(frozen=True)
class Effort:
    method: str
    tol: float
    cache_size: float  # MB
    max_steps: int | None


@dataclass(eq=False)
class Fitted:
    """`beta` has an entry for each of the plan's columns, the rest for each problem. b is at the sample's centre."""

    plan: FitPlan
    effort: Effort
    beta: Array = field(init=False)
    t: Array = field(init=False)
    steps: Array = field(init=False)
    violation: Array = field(init=False)
    is_cut_short: bool = False
    predictors: dict[int, Predictor] = field(default_factory=dict)  # where β, as floats, is not model enough
    _solutions: dict[int, Solution] = field(default_factory=dict)

    def __post_init__(self) -> None:
        plan, count = self.plan, len(self.plan)
        self.beta, self.t = np.zeros(len(plan.rows)), np.zeros((count, len(plan.program.scalars)))
        self.steps, self.violation = np.zeros(count, np.int64), np.zeros(count)
        self.offset = plan.offset
        self.is_small = len(plan.sample.points.floats) <= SMALL
        if self.effort.method not in ("auto", "smo"):
            for k in range(count):
                self._keep(k, methods.solve(plan.problem(k), self.effort.method))
            return
        if len(left := self._in_a_batch()):
            # A large problem uses all cores itself, and tiny ones would only wait for each other's Python.
            with single_blas_thread():
                share(
                    self._by_working_sets,
                    left.tolist(),
                    threaded=len(left) > 1 and 300 < np.diff(plan.starts).max() <= 4_000,
                )

    @property
    def b(self) -> Array:
        return np.asarray(self.t @ self.offset)

    def _unit(self, unit: Array, t: Array) -> Array:
        """Where the margin ρ is an unknown, the tolerance is a share of that too."""
        if not self.plan.has_unknown_margin:
            return unit
        return np.asarray(np.clip(abs(t[..., -1]), _TIGHT * unit, unit))

    def _in_a_batch(self) -> Array:
        """Solve those problems that a batch can. Returns the others."""
        plan, effort, left = self.plan, self.effort, np.arange(len(self.plan))
        sample, cache = plan.sample, effort.cache_size * 2**20
        kernel, sizes = sample.kernel_for_solving, len(plan.program.families) * np.diff(plan.starts)
        if not batch.suits(kernel, sample.points.floats, sizes, cache):
            return left
        live: Array | slice = slice(None)
        starts = plan.starts
        if not plan.weights.all():
            live = np.flatnonzero(plan.weights)
            starts = np.searchsorted(live, starts)
        groups = Groups.of(plan.instance(live))
        assert groups is not None
        loading.compiled(np.inf)
        aim = enough = effort.tol
        if self.is_small:
            aim, enough = min(effort.tol, _TIGHT), min(effort.tol, _TIGHT_ENOUGH)
        X = sample.points_for_solving()
        problems = batch.Batch(groups, starts, plan.rows[live], kernel, X, rough=aim >= _ROUGH)
        most = problems.patience if effort.max_steps is None else effort.max_steps

        unit, violation, chosen = plan.unit, problems.tables.violation, left
        for _ in range(_MOST_STAGES):
            problems.solve(chosen, aim * unit[chosen], most)
            aimed_at, unit = unit, self._unit(plan.unit, problems.scalars)
            is_open = (violation > enough * unit) & (problems.tables.steps < most)
            if not (is_open.any() and problems.refine(cache)):
                is_open &= violation <= enough * aimed_at  # the others are stuck
            if not len(chosen := np.flatnonzero(is_open)):
                break
        self.beta[live], self.t = problems.beta, problems.scalars
        self.steps, self.violation = problems.tables.steps, violation
        is_cut_short = (self.steps == effort.max_steps) & (violation > effort.tol * unit)
        self.is_cut_short = bool(is_cut_short.any())
        return np.flatnonzero(~(violation <= enough * unit) & (self.steps != effort.max_steps))

    def _by_working_sets(self, k: int) -> None:
        """Where SMO stalls, Newton's method gives it a start. If it stalls again, the finish takes over."""
        problem, effort, unit = self.plan.problem(k), self.effort, float(self.plan.unit[k])
        require_bounded(problem)
        form = standard_form(problem)
        space, may_jump = space_of(form.geometry), effort.method == "auto" and effort.max_steps is None
        has_stalled = self.steps[k] > 0 and not self.is_small  # in the batch
        jumps = may_jump and (has_stalled or newton.suits(form, space))
        run, converged, unit = self._run(k, form, space, newton.start(form, space, effort.tol, unit) if jumps else None)
        is_crawling = not (converged or jumps or self.is_small) and isinstance(space, FeatureSpace)
        if may_jump and is_crawling and (start := newton.start(form, space, effort.tol, unit)) is not None:
            run, converged, unit = self._run(k, form, space, start)
        if not converged and run.steps == effort.max_steps:
            self.is_cut_short = True
        elif (self.is_small or not converged) and problem.convexity != Convexity.NOT_CONVEX:
            return self._keep(k, by_smo.finish(form, run, effort.tol, converged, settle_ties=self.is_small))
        elif not (converged or run.advance(effort.tol, run.most_steps, unit)):
            raise NotConvergedError(run.complaint())
        self.t[k] = form.groups.inverse @ run.levels()
        self.beta[self.plan.columns(k)] = run.beta
        self.steps[k], self.violation[k] = run.steps or 1, max(run.violation, 0)
        self._keep_predictor(k, run.space.predictor(run.beta, float(self.t[k] @ self.offset)))

    def _run(self, k: int, form: StandardForm, space: Space, start: Array | None) -> tuple[Run, bool, float]:
        """SMO, for as long as it is worth waiting; whether it converged; and the unit that it found."""
        effort, unit = self.effort, float(self.plan.unit[k])
        run = Run(form, space, cache_size=effort.cache_size)
        if start is not None:
            run.start_at(start)
        most = run.patience if effort.max_steps is None else effort.max_steps
        for _ in range(_MOST_STAGES):
            converged, aimed_at = run.advance(effort.tol, most, unit), unit
            unit = float(self._unit(self.plan.unit[k], form.groups.inverse @ run.levels()))
            if not converged or unit == aimed_at or run.violation <= effort.tol * unit:
                break
        return run, converged, unit

    def _keep(self, k: int, solution: Solution) -> None:
        self._solutions[k] = solution
        self.beta[self.plan.columns(k)], self.t[k] = solution.beta, solution.t
        self.steps[k], self.violation[k] = solution.steps or 1, solution.violation
        self._keep_predictor(k, solution.predictor)

    def _keep_predictor(self, k: int, predictor: Predictor) -> None:
        if isinstance(predictor, FeaturePredictor) and (place := self.plan.program.free_offset) is not None:
            self.t[k, place] = predictor.b
        if not isinstance(predictor, KernelPredictor) and self.plan.sample.has_coordinates:
            self.predictors[k] = predictor

    def solution(self, k: int) -> Solution:
        """A small problem's is finished and proved now."""
        if k not in self._solutions:
            self._solutions[k] = self._completed(k, self.plan.problem(k))
        return self._solutions[k]

    def _completed(self, k: int, problem: Problem) -> Solution:
        beta, steps = self.beta[self.plan.columns(k)], int(self.steps[k])
        alpha = problem.instance().alpha(beta)
        if self.is_small and not self.is_cut_short and problem.convexity != Convexity.NOT_CONVEX:
            return Solution(Finisher(problem).finish(alpha), "smo", steps=steps)
        form = standard_form(problem)
        space = space_of(form.geometry)
        answer = complete(form, space, form.variables(alpha), space.scores(beta), tolerance=self.effort.tol)
        return Solution(answer, "smo", steps=steps)
