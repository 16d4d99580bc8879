"""The whole set of optimal multipliers.

Every optimum has the same w, and the same pull on each scalar. So any two differ by a change d, on constraints that
hold with equality, with  Σ dᵥψᵥ = 0  for  ψᵥ = (signᵥ·φ(xᵥ), the constraint's coefficients).  Whether such a change
exists within given bounds, or one with pᵀd > 0, is again a problem of the standard form:  max pᵀd − ½‖Σ dᵥψᵥ‖².
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from svmqp.core.inputs import Numbers
from svmqp.core.rational import Array, floats_of, rationals, to_flint, zeros_like
from svmqp.errors import NotConvergedError
from svmqp.kernels import Function, Linear, Precision, Radial
from svmqp.solving.active_set.climb import Algebra, OutOfSteps, SearchDirection, Summit, Unbounded, advance, climb
from svmqp.solving.active_set.exact_algebra import ExactAlgebra
from svmqp.solving.active_set.float_algebra import algebra_for
from svmqp.solving.answer import Answer, least_multipliers
from svmqp.solving.form import Form
from svmqp.solving.geometry import Geometry
from svmqp.solving.overlap import places
from svmqp.solving.space import FeatureSpace, space_of
from svmqp.text.messages import say

_ROUNDING = 1e-9  # in floats, a change this small beside the multipliers is none
_QUICK = 2e9  # operations that take about a second

# Like a radial kernel, this makes only copies of a point dependent.
_SAME_POINT = Function(lambda X, Z: (X == Z.T).astype(int), vectorized=True)


class Optima:
    """Questions about all optima, given one. Its variables are the multipliers that may change; after them, the
    multiplier of t ≥ 0 for each scalar that is 0.
    """

    def __init__(self, answer: Answer) -> None:
        self.answer, self.instance = answer, answer.instance
        self.movable = answer.tied & ~self.instance.squared
        self.at_zero = np.flatnonzero(self.instance.nonnegative & (answer.t == 0))

    @cached_property
    def _shared(self) -> Array:
        """The movable multipliers that could change β. With a radial kernel, only those of copies of a point can."""
        problem, rows = self.answer.problem, np.flatnonzero(self.movable.any(axis=0))
        if not isinstance(problem.kernel, Radial) or not len(rows):
            return self.movable
        place, has_copy = places(problem.X[rows]), np.zeros(problem.n, bool)
        has_copy[rows] = np.bincount(place)[place] > 1
        return np.asarray(self.movable & has_copy)

    @property
    def is_quick(self) -> bool:
        """Whether `other` takes about a second at most."""
        problem, m = self.answer.problem, int(self._shared.sum())
        rank = min(m, problem.kernel.dimension(problem.d) + 1)
        return bool(m * rank**2 * (1_000 if self.answer.is_exact else 1) <= _QUICK)

    def _base(self, rows: Array) -> tuple[Geometry, Array]:
        """These rows' points with the same dependences, arranged for accuracy; and a weight that suits their size."""
        problem, one = self.answer.problem, zeros_like(self.answer.alpha, 1) + 1
        whole = Geometry.of(problem)
        points, kernel = problem.points.arranged(lambda X: X[rows]), problem.kernel
        if isinstance(kernel, Radial):
            points, kernel = Numbers(places(points.floats)[:, None].astype(float)), _SAME_POINT
        base = Geometry(points, kernel, np.arange(len(rows)), whole.may_shift, whole.is_linear, lambda: Precision.FLOAT)
        if self.answer.is_exact:
            return base, one
        if isinstance(space := space_of(base), FeatureSpace):
            base = Geometry(Numbers(space.Phi), Linear(), base.rows, False, True, base.find_precision)
        return base, one * (space.radius.max() ** 2 or 1)

    def _algebra(self, chosen: Array, p: Array, lo: Array, hi: Array) -> Algebra:
        """For changes of the `chosen` multipliers, and of those of the scalars' signs, within these bounds."""
        instance, spare = self.instance, len(self.at_zero)
        rows, row = np.unique(np.nonzero(chosen)[1], return_inverse=True)
        base, weight = self._base(rows)
        signs = zeros_like(instance.sign, (spare, len(instance.offset)))
        signs[range(spare), self.at_zero] += 1
        geometry = base.lifted(
            np.append(row, np.zeros(spare, int)),
            np.append(instance.sign[chosen], zeros_like(instance.sign, spare)),
            np.vstack([instance.coefficients[:, chosen].T, signs]),
            np.repeat(weight, len(instance.offset)),
        )
        p = np.append(p, np.zeros(spare, int)) + zeros_like(instance.sign, geometry.n)
        form = Form(geometry, geometry.rows, p, lo, hi, None, np.zeros(geometry.n, int), p[:0])
        return ExactAlgebra(form) if form.is_exact else algebra_for(form, space_of(geometry))

    def _bounds(self, chosen: Array) -> tuple[Array, Array]:
        """How far each variable can fall and rise."""
        instance, alpha = self.instance, self.answer.alpha
        spare = (instance.linear_cost - instance.pull(alpha))[self.at_zero]
        if not self.answer.is_exact:
            spare[spare <= _ROUNDING * abs(instance.linear_cost[self.at_zero])] = 0
        lo = np.append(np.where(instance.equality, -np.inf, -alpha)[chosen], -spare)
        return lo, np.append(np.where(instance.hinge, instance.price - alpha, np.inf)[chosen], [np.inf] * len(spare))

    def _solve(self, algebra: Algebra, d: Array) -> Summit:
        try:
            return climb(algebra, d, 1_000 + 50 * len(d))
        except OutOfSteps:
            raise NotConvergedError(say("Floats cannot decide whether there are other optima.")) from None

    def _moved(self, chosen: Array, d: Array) -> Array:
        alpha = self.answer.alpha.copy()
        room = (self.instance.price - alpha)[chosen]
        d = d[: len(room)]
        alpha[chosen] = np.where(
            self.instance.hinge[chosen] & (d == room), self.instance.price[chosen], alpha[chosen] + d
        )
        return alpha

    def _others(self, rows: Array) -> Iterator[Array]:
        """Optima whose β differs in some of these rows, each as far as its direction allows.

        If β can change there at all, then so can a combination of its entries with arbitrary weights: up or down.
        """
        chosen, instance = self._shared, self.instance
        if not (chosen & rows).any() or self._are_independent:
            return
        weights = np.random.default_rng(0).integers(2**40, 2**41, len(rows)) * rows
        p = (instance.sign * weights)[chosen] / 2**40
        lo, hi = self._bounds(chosen)
        zero = zeros_like(p, len(lo))
        for way in (1, -1):
            cone = self._algebra(chosen, way * p, np.where(lo == 0, zero, -np.inf), np.where(hi == 0, zero, np.inf))
            try:
                self._solve(cone, zero.copy())
            except Unbounded as unbounded:
                yield self._moved(chosen, _farthest(cone.form, lo, hi, unbounded.ray))

    @cached_property
    def _are_independent(self) -> bool:
        """Whether the points with movable multipliers are independent, which settles most cases in one step."""
        rows = np.flatnonzero(self._shared.any(axis=0))
        base, weight = self._base(rows)
        ones = zeros_like(weight, len(rows)) + 1
        extra = ones[:, None][:, : int(self.answer.problem.program.has_free_offset)]
        geometry = base.lifted(base.rows, ones, extra, weight[: extra.shape[1]])
        form = Form(geometry, base.rows, 0 * ones, 0 * ones, ones, None, np.zeros(len(rows), int), ones[:0])
        algebra = ExactAlgebra(form) if form.is_exact else algebra_for(form, space_of(geometry))
        return not algebra.direction(0 * ones, base.rows).is_ray

    @cached_property
    def other(self) -> Array | None:
        """The multipliers of an optimum with another β; None if β is unique."""
        found = next(self._others(self.instance.counts), None)
        return None if found is None else least_multipliers(self.instance, found, self.answer.t)

    def _differs(self, alpha: Array) -> Array:
        """The rows whose β is not this optimum's."""
        change = abs(self.instance.beta(alpha) - self.answer.beta)
        return np.asarray(change > (0 if self.answer.is_exact else _ROUNDING * change.max()))

    @cached_property
    def in_some(self) -> Array:
        """The rows with β ≠ 0 in at least one optimum."""
        found = self.answer.beta != 0
        while self.other is not None:
            new = np.any([found, *(self._differs(alpha) for alpha in self._others(~found))], axis=0)
            if (new == found).all():
                break
            found = new
        return np.flatnonzero(found)

    @cached_property
    def in_every(self) -> Array:
        """The rows with β ≠ 0 in all optima."""
        needed = self.answer.beta != 0
        if self.other is not None:
            needed &= self.instance.beta(self.other) != 0
            for row in np.flatnonzero(self._shared.any(axis=0)):
                limit = np.full(self.movable.shape, np.inf, self.answer.alpha.dtype)
                limit[:, row] = 0 * self.answer.alpha[:, row]
                if needed[row] and (alpha := self.within(-limit, limit)) is not None:
                    needed &= self.instance.beta(alpha) != 0
        return np.flatnonzero(needed)

    def within(self, low: Array, high: Array) -> Array | None:
        """Optimal multipliers between these tables, whose entries may be ±inf; None if there are none."""
        alpha, chosen = self.answer.alpha, self.movable
        rounding = 0 if self.answer.is_exact else _ROUNDING * abs(alpha).max()
        least, most = self._changes(low, -np.inf), self._changes(high, np.inf)
        too_low = np.where(least == -np.inf, zeros_like(alpha), least) > rounding
        too_high = np.where(most == np.inf, zeros_like(alpha), most) < -rounding
        if not (too_low | too_high).any():
            return alpha
        if ((too_low | too_high) & ~chosen).any():
            return None

        lo, hi = map(np.copy, self._movable_bounds)
        for v, (fall, rise) in enumerate(zip(least[chosen], most[chosen], strict=True)):
            lo[v] = max((end for end in (lo[v], fall) if end != -np.inf), default=-np.inf)
            hi[v] = min((end for end in (hi[v], rise) if end != np.inf), default=np.inf)
            if lo[v] != -np.inf and hi[v] != np.inf and lo[v] > hi[v]:
                if lo[v] - hi[v] > rounding:
                    return None
                lo[v] = hi[v]
        if self._only_change is not None:
            d = _multiple_within(self._only_change, lo, hi)
            return None if d is None else self._moved(chosen, d)
        algebra = self._algebra(chosen, np.zeros(int(chosen.sum()), int), lo, hi)
        best = self._solve(algebra, algebra.form.clip(zeros_like(alpha, len(lo))))
        allowed = 0 if self.answer.is_exact else best.position.noise + rounding * _squared_radius(algebra.form)
        return self._moved(chosen, best.z) if (abs(best.position.scores) <= allowed).all() else None

    @cached_property
    def _movable_bounds(self) -> tuple[Array, Array]:
        return self._bounds(self.movable)

    @cached_property
    def _only_change(self) -> Array | None:
        """In exact work, a d of which every change is a multiple, if there is one: the optima then lie on a line.

        Σ dᵥψᵥ = 0 exactly if d is in the null space of the ψᵥ's Gram matrix.
        """
        if not self.answer.is_exact:
            return None
        psi = self._algebra(self.movable, np.zeros(self.movable.sum(), int), *self._movable_bounds).form.geometry
        if psi.n > psi.dimension + 1:
            return None
        whole_numbers, _ = to_flint(rationals(psi.kernel.gram(psi.points.exact, psi.points.exact))).numer_denom()
        basis, nullity = whole_numbers.nullspace()
        return rationals(np.array([row[0] for row in basis.tolist()], object)) if nullity <= 1 else None

    def _changes(self, limits: Array, no_limit: float) -> Array:
        """limits − α, in the answer's arithmetic."""
        alpha, is_open = self.answer.alpha, limits == no_limit
        finite = np.where(is_open, 0, limits)
        return np.where(is_open, no_limit, (rationals(finite) if self.answer.is_exact else floats_of(finite)) - alpha)


def _multiple_within(d: Array, lo: Array, hi: Array) -> Array | None:
    """A multiple s·d between lo and hi, if there is one. Each finite bound limits s on one side."""
    above = [(entry, end) for entry, end in zip(d, lo, strict=True) if end != -np.inf]  # s·entry ≥ end
    above += [(-entry, -end) for entry, end in zip(d, hi, strict=True) if end != np.inf]
    least = [end / entry for entry, end in above if entry > 0]
    most = [end / entry for entry, end in above if entry < 0]
    s = max(least) if least else min(most, default=0)
    return s * d if all(s * entry >= end for entry, end in above) else None


def _squared_radius(form: Form) -> float:
    return float(form.geometry.kernel.diagonal(form.geometry.X).max())


def _farthest(cone: Form, lo: Array, hi: Array, ray: Array) -> Array:
    """The change along a ray, up to the first bound."""
    d, box = zeros_like(ray), Form(cone.geometry, cone.row, cone.p, lo, hi, None, cone.group, cone.sums)
    try:
        advance(box, d, SearchDirection(cone.row, ray, True))
    except Unbounded:
        return ray
    return d
