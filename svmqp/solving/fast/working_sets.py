"""Which variables SMO gets to see. The steps themselves are `smo.py`'s.

A part of the variables is solved with the rest held still, and only then is the gradient of the rest updated, in one
matrix product. A part is either a block of the worst violators, whose Gram matrix SMO gets whole, or a larger set,
which is treated in the same way in turn: all that are near to violating or, if those are too many, the worst of them.
"""

from itertools import pairwise
from types import ModuleType

import numpy as np

from svmqp import smo
from svmqp.core.rational import Array
from svmqp.solving.fast import loading
from svmqp.solving.fast.sources import Source
from svmqp.solving.form import Form
from svmqp.solving.progress import Progress
from svmqp.text.messages import say

BLOCK = 512  # its Gram matrix fits in a core's own cache
_SMALL = 400  # with no more variables, a problem waits for the compiler only once such problems have cost as much
_TINY = 120  # and with no more than these, only if it is itself that slow
_SHRUNK = 0.6  # the share of the variables below which it pays to set the others aside
_FURTHER = 0.04  # a part is solved until the violation is this share of what it was
_MUCH_FURTHER = 0.002
_FLAT = {4: 1e-6, 8: 1e-12}  # by the bytes of a float: a curvature so small, relatively, that it may be rounding
_SECONDS_A_STEP = 40e-6  # uncompiled
_COMPILED_BURST = 100_000  # steps between two looks at Ctrl-C


def masks(z: Array, lo: Array, hi: Array) -> tuple[Array, Array]:
    """What to add to g to get `smo.rising` and `smo.falling`. On long vectors that is much quicker than `where`."""
    return np.where(z < hi, 0, -np.inf), np.where(z > lo, 0, np.inf)


def violation(up: Array, down: Array, edges: Array) -> tuple[float, Array]:
    """As `smo.violation`, and which variables are within that of violating. Group k is edges[k]:edges[k + 1].

    With several groups, `up` and `down` are shifted in place to lie about 0, so that the groups can be compared.
    """
    if not len(edges):
        gap = max(up.max(), -down.min())
        return gap, (up > -gap) | (down < gap)
    gap, near = -np.inf, np.empty(len(up), bool)
    for a, b in pairwise(edges.tolist()):
        high, low = up[a:b].max(initial=-np.inf), down[a:b].min(initial=np.inf)
        gap, near[a:b] = np.maximum(gap, high - low), (up[a:b] > low) | (down[a:b] < high)
        if len(edges) > 2 and high > low:
            up[a:b] -= (high + low) / 2
            down[a:b] -= (high + low) / 2
        elif len(edges) > 2:
            up[a:b], down[a:b] = -np.inf, np.inf
    return gap, near


def compact(rows: Array, n: int) -> tuple[Array, Array]:
    """Which of n rows occur, and each entry's place among those."""
    occurs = np.zeros(n, bool)
    occurs[rows] = True
    return occurs, occurs.cumsum()[rows] - 1


def _worst(up: Array, down: Array, were_free: Array, size: int) -> Array:
    """Variables that the last part left free, since they will move again, and the worst violators on each side."""
    kept = were_free[:: 1 + len(were_free) * 4 // (3 * size)]
    side = (size - len(kept)) // 2
    chosen = np.zeros(len(up), bool)
    chosen[kept] = chosen[np.argpartition(-up, side)[:side]] = chosen[np.argpartition(down, side)[:side]] = True
    return np.flatnonzero(chosen)


def _large_block(up: Array, down: Array, were_free: Array, is_free: Array, most_free: int) -> Array:
    """For kernel values that are at hand: the worst violators and all free variables, unless those are too many."""
    if is_free.sum() > most_free:
        return _worst(up, down, were_free, min(2 * BLOCK, len(up) - 1))
    is_free[_worst(up, down, were_free[:0], BLOCK)] = True
    return np.flatnonzero(is_free)


class WorkingSets:
    progress: Progress

    def __init__(self, form: Form, z: Array, rule: smo.PairRule) -> None:
        self.form, self.z, self.rule = form, z, rule
        self.steps, self.max_steps = 0, 0
        self.edges = np.searchsorted(form.group, np.arange(len(form.sums) + 1))[: len(form.sums) + form.has_groups]

    @property
    def may_compile(self) -> bool:
        return self.rule is smo.second_order

    def _tick(self, gap: float) -> None:
        self.progress.tick(say("SMO: {steps:,} steps, KKT violation {gap:.2g}", steps=self.steps, gap=gap))

    def solve(self, variables: Array, local: Array, scores: Array, source: Source, tol: float) -> bool:
        """Bring these variables to within `tol`, if SMO can. Their scores, `scores[local]`, are updated in place."""
        form, were_free, edges = self.form, np.empty(0, int), np.searchsorted(variables, self.edges)
        z, p, lo, hi = self.z[variables], form.p[variables], form.lo[variables], form.hi[variables]
        ridge = None if form.ridge is None else form.ridge[variables]
        if len(z) <= source.one_block:
            K, new, g = source.block(local), z.copy(), p - scores[local]
            arrived = self._block(smo.State(K, new, g if ridge is None else g - ridge * z, lo, hi), ridge, edges, tol)
            self.z[variables] = new
            scores[local] += (new - z).astype(K.dtype) @ K
            return arrived

        ceiling, floor = masks(z, lo, hi)
        most_free = 0
        while True:
            g = p - scores[local] if ridge is None else p - scores[local] - ridge * z
            up, down = g + ceiling, g + floor
            gap, near = violation(up, down, edges)
            if not gap > tol:
                return True
            self._tick(gap)
            if _FURTHER * gap > tol:  # a large block pays only where there is far to go
                most_free = source.most_free

            part = np.flatnonzero(near)
            crowded = len(part) >= _SHRUNK * len(z)
            # Where kernel values are dear, a part's steps cost little beside the update of the rest that follows.
            target = max(tol, (_MUCH_FURTHER if source.roomy and not crowded else _FURTHER) * gap)
            if not source.shrinks or (crowded and len(part) < 8 * BLOCK):
                others = None
                if most_free:
                    part = _large_block(up, down, were_free, ceiling == floor, most_free)
                else:
                    part = _worst(up, down, were_free, BLOCK)
                state = smo.State(source.block(local[part]), z[part], g[part], lo[part], hi[part])
                arrived = self._block(
                    state, None if ridge is None else ridge[part], np.searchsorted(part, edges), target
                )
                self.z[variables[part]] = new = state.beta
                del state  # or its Gram matrix would still be there beside the next
            else:
                if crowded:
                    size = max(len(z) // 4, min(len(z) // 2, source.roomy))
                    part, target = _worst(up, down, were_free, size), max(tol, gap / (3 if source.roomy else 10))
                chosen, inner = compact(local[part], len(scores))
                inside, others = scores[chosen], np.flatnonzero(~chosen)
                arrived = self.solve(variables[part], inner, inside, source.subset(chosen), target)
                new, scores[chosen] = self.z[variables[part]], inside

            moved = part[new != z[part]]
            change = source.times(local[moved], self.z[variables[moved]] - z[moved], others)
            scores[slice(None) if others is None else others] += change
            if not (arrived and len(moved)):
                return False
            z[part], were_free = new, part[(lo[part] < new) & (new < hi[part])]
            ceiling[part], floor[part] = masks(new, lo[part], hi[part])

    def _block(self, s: smo.State, ridge: Array | None, edges: Array, tol: float) -> bool:
        """SMO proper, on `s.beta` in place."""
        K = s.K if ridge is None else s.K + np.diag(ridge.astype(s.K.dtype))
        s = s._replace(K=K, g=s.g.copy())
        while self.steps < self.max_steps:
            compiled = self._compiled()
            burst = min(_COMPILED_BURST if compiled else len(K) + 300, self.max_steps - self.steps)
            if compiled:
                flat = _FLAT[K.itemsize] * float(max(K.diagonal().max(), -K[0].min())) or 1.0
                taken, gap = compiled.optimise(s, None, K.diagonal().astype(float), edges, flat, 0.999 * tol, burst)
            else:
                taken, gap = self._by_the_lesson(s, edges, 0.999 * tol, burst)
            self.steps += taken
            if gap <= tol or taken < burst:
                return bool(gap <= tol)
            self._tick(gap)
        return False

    @property
    def _is_tiny(self) -> bool:
        return len(self.z) <= _TINY and self.steps <= 10_000

    def _compiled(self) -> ModuleType | None:
        if not self.may_compile:
            return None
        return loading.loaded() if self._is_tiny else loading.compiled(np.inf if len(self.z) > _SMALL else 0)

    def _by_the_lesson(self, s: smo.State, edges: Array, tol: float, max_steps: int) -> tuple[int, float]:
        before, places = s.beta.copy(), np.arange(len(s.g))
        groups = [smo.Group((a <= places) & (places < b), 0) for a, b in pairwise(edges.tolist())]
        taken = smo.optimise(s, groups, self.rule, tol, max_steps)
        meet_bounds(s)
        if self.may_compile and not self._is_tiny:
            loading.charge(taken * _SECONDS_A_STEP)
        is_lost = (s.beta == before).all()  # in rounding: such steps would go on for ever
        return 0 if is_lost else taken, float(smo.violation(s, groups))


def meet_bounds(s: smo.State) -> None:
    """A multiplier that a step sent to its bound can miss it by rounding."""
    np.clip(s.beta, s.lo, s.hi, out=s.beta)
    for bound in (s.lo, s.hi):
        missed = abs(s.beta - bound) <= 1e-15 * abs(s.beta)
        s.beta[missed] = bound[missed]
