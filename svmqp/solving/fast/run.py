"""One run of SMO on a problem of any size: when it may use float32, and when it has converged.

Where float32 is accurate enough the early work uses it, but the KKT test that ends the run is always in float64.
"""

import numpy as np

from svmqp import smo
from svmqp.core.rational import Array
from svmqp.solving.fast.sources import Cache, Source
from svmqp.solving.fast.threads import single_blas_thread
from svmqp.solving.fast.tiles import DOUBLE, SINGLE
from svmqp.solving.fast.working_sets import WorkingSets, compact, masks, violation
from svmqp.solving.form import Form, middle
from svmqp.solving.progress import Progress
from svmqp.solving.space import FeatureSpace, Space
from svmqp.text.messages import Message, say_count
from svmqp.text.numbers import decimal

_ROUGH_TOL = 1e-3
_MOST_STAGES = 30


class Run:
    """It starts at α = 0, or as near as the form's sums allow, and `advance` carries it on. `cache_size` is in MB."""

    def __init__(
        self, form: Form, space: Space, rule: smo.PairRule = smo.second_order, cache_size: float = 200
    ) -> None:
        self.form, self.space, self.cache = form, space, Cache(cache_size * 2**20)
        self.z = form.feasible(np.zeros(len(form))) if form.sums.any() else np.zeros(len(form))
        self.sets, self.violation = WorkingSets(form, self.z, rule), np.inf
        self.scores = np.zeros(form.geometry.n)
        self.error = np.zeros(form.geometry.n)  # how far float32 may have moved each score
        self._is_fresh = True
        self._started: dict[bool, Source] = {}  # by whether it is rough. It has the starting multipliers' rows cached
        # Steps after which Newton's method and the finish are likely quicker. With d features they cost about n·d²,
        # and with many of those a step costs about d too.
        per_row = 50
        if isinstance(space, FeatureSpace):
            d = space.Phi.shape[1]
            per_row = 4 + min(d**2 // 1_000, d // 20)
        self.patience = min(5_000 + per_row * len(form), 1_000 + len(form) ** 2 // 20)
        self.most_steps = max(5_000_000, 1_000 * len(form)) if self.sets.may_compile else 100_000 + 200 * len(form)

    def start_at(self, z: Array) -> None:
        """Before any step, move to this feasible point."""
        self.z[:] = z

    @property
    def steps(self) -> int:
        return self.sets.steps

    @property
    def beta(self) -> Array:
        return self.form.by_row(self.z)

    def levels(self) -> Array:
        """Each group's: the mean gradient of its free variables, or else the middle of its interval."""
        form = self.form
        g, is_free = form.gradient(self.z, self.scores), (form.lo < self.z) & (self.z < form.hi)
        if all(is_free[members].any() for members in form.members):
            return np.array([g[members][is_free[members]].mean() for members in form.members])
        return np.array([middle(*ends) for ends in form.levels(self.z, g)])

    def complaint(self) -> Message:
        return say_count(
            "SMO stopped after {n:,} step with a KKT violation of {violation}.",
            "SMO stopped after {n:,} steps with a KKT violation of {violation}.",
            self.steps,
            violation=decimal(self.violation, 2),
        )

    def advance(self, tol: float, max_steps: int, unit: float | None = None) -> bool:
        """Go on until the KKT violation is at most `tol` times the unit. Returns whether it is.

        The form's own unit may be a margin that is still to be found. It is then measured again after each stage.
        """
        self.sets.max_steps = max_steps
        with single_blas_thread(), Progress() as self.sets.progress, np.errstate(all="ignore"):
            if self._is_fresh and self.z.any():
                self._start_scores(rough=unit is not None and self._float32_will_do(unit))
            size = unit or self.form.unit(self.z, self.scores)
            for _ in range(_MOST_STAGES):
                self._stage(tol, size)
                reached, size = size, unit or self.form.unit(self.z, self.scores)
                if self.violation <= tol * size or self.violation > tol * reached:
                    break
        return bool(self.violation <= tol * size and self._rounding(DOUBLE, self.beta).max() <= tol * size)

    def _start_scores(self, rough: bool) -> None:
        beta = self.beta
        support = np.flatnonzero(beta)
        source = self.space.source(None, rough, self.cache)
        self.scores, self._started[rough] = source.times(support, beta[support], None), source
        if rough:
            self.error += 4 * self._rounding(SINGLE, beta)

    def _stage(self, tol: float, unit: float) -> None:
        rough, self._is_fresh = self._is_fresh and self._float32_will_do(unit), False
        if rough:
            self._solve(np.arange(len(self.z)), 0.97 * max(tol, _ROUGH_TOL) * unit, rough)
            self.cache.release()  # the test in float64 needs memory too, and is usually all that is left
        elif not self.error.any():
            self._solve(np.arange(len(self.z)), tol * unit, rough)
        moved = True
        while self._measure() > tol * unit and moved:
            moved = self._solve(np.flatnonzero(self.error[self.form.row] == 0), tol * unit, rough=False)

    def _rounding(self, epsilon: float, beta: Array) -> Array:
        """A bound on the rounding in each entry of Kβ."""
        radius = self.space.radius
        return np.asarray(2 * epsilon * self.space.magnification * (radius @ abs(beta)) * radius)

    def _float32_will_do(self, unit: float) -> bool:
        form, space = self.form, self.space
        if not (space.has_float32 and form.is_bounded):
            return False
        # The errors of many terms partly cancel, so their likely size is far below the bound.
        radius = space.radius[form.row]
        likely = SINGLE * (space.magnification * form.cap**2 @ radius**2) ** 0.5 * radius.sum() / len(form)
        return bool(likely <= 3 * _ROUGH_TOL * unit)

    def _measure(self) -> float:
        """The KKT violation in float64. A score is computed afresh unless its error cannot make it an extreme."""
        form = self.form
        ceiling, floor = masks(self.z, form.lo, form.hi)
        while True:
            g, error = form.gradient(self.z, self.scores), self.error[form.row]
            up, down, in_question = g + ceiling, g + floor, error > 0
            for members in form.members if in_question.any() else ():
                ends = (up[members].max(), down[members].min()) if form.has_groups else (0,)
                in_question[members] &= ((up + error)[members] >= min(ends)) | ((down - error)[members] <= max(ends))
            if not in_question.any():
                self.violation = violation(up, down, self.sets.edges)[0]
                return self.violation
            rows = np.unique(form.row[in_question])
            self.scores[rows], self.error[rows] = self.space.scores(self.beta, rows), 0

    def _solve(self, variables: Array, tol: float, rough: bool) -> bool:
        """Solve for these variables, and update every score. Returns whether SMO got there."""
        form, before = self.form, self.z.copy()
        chosen, local = compact(form.row[variables], len(self.scores))
        scores = self.scores[chosen]
        rows = np.flatnonzero(chosen) if len(scores) < len(chosen) else None
        started, self._started = self._started.get(rough), {}
        source = started if started and rows is None else self.space.source(rows, rough, self.cache)
        arrived = self.sets.solve(variables, local, scores, source, tol)
        self.scores[chosen] = scores
        change = form.by_row(self.z - before)
        if len(variables) < len(form):
            others = np.unique(form.row[~chosen[form.row]])
            self.scores[others] += self.space.scores(change, others)
        if rough:
            self.error += 4 * self._rounding(SINGLE, change)
        return arrived and bool(change.any())
