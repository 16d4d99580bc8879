"""The optimum as formulas in the letter, and all that follows from it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmqp.core.rational import Array
from svmqp.parametric.line import Algebraic, Spot, Stretch
from svmqp.parametric.problem import LetteredProblem
from svmqp.parametric.quotients import NOUGHT, Quotient, cuts_of
from svmqp.parametric.system import System


@dataclass(frozen=True, eq=False)
class Optimal:
    """z solves the system. If the scalar `loose` is not unique, it may lie between the `ends`; None is no bound."""

    problem: LetteredProblem
    system: System
    z: Array
    loose: int | None = None
    ends: tuple[Quotient | None, Quotient | None] = (None, None)

    def _table(self, values: Array) -> Array:
        table = np.full(self.problem.instance.sign.shape, NOUGHT)
        table[self.system.family, self.system.point] = values
        return table

    @cached_property
    def alpha(self) -> Array:
        """A row for each family of constraints."""
        return self._table(self.system.split(self.z)[0])

    @property
    def t(self) -> Array:
        return self.system.split(self.z)[2]

    @cached_property
    def scores(self) -> Array:
        """w·φ(xᵢ). Two optima have the same w if and only if they have the same scores."""
        return np.asarray(self.problem.gram @ self.problem.instance.beta(self.alpha))

    @cached_property
    def squared_norm(self) -> Quotient:
        return Quotient.of(self.problem.instance.beta(self.alpha) @ self.scores)

    @cached_property
    def w(self) -> Array | None:
        Phi = self.problem.features
        return None if Phi is None else np.asarray(self.problem.instance.beta(self.alpha) @ Phi)

    @property
    def b(self) -> Quotient:
        return Quotient.of(self.problem.instance.b(self.t))

    @property
    def scalars(self) -> Array:
        """As people state them: R², for a ball."""
        return self.problem.instance.stated(self.t, self.squared_norm)

    @cached_property
    def surplus(self) -> Array:
        return self.problem.instance.surplus(self.scores, self.t)

    @cached_property
    def slack(self) -> Array:
        """A hinge's ξ is in z. A squared slack is α/(2·price)."""
        instance, xi = self.problem.instance, np.full(len(self.system.point), NOUGHT)
        xi[self.system.capped] = self.system.split(self.z)[1]
        slack = self._table(xi)
        slack[instance.squared] = self.alpha[instance.squared] / (2 * instance.price[instance.squared])
        return slack

    @cached_property
    def objective(self) -> Quotient:
        return Quotient.of(self.problem.instance.objective(self.squared_norm, self.t, self.slack))

    def squared_margin(self, stretch: Stretch) -> Quotient | None:
        """1/‖w‖², for a classifier whose margin is where f = ±1. None also if w = 0 on all of the stretch."""
        has_margin = self.problem.shape.program.has_unit_margin and self.squared_norm.sign(stretch.inside)
        return 1 / self.squared_norm if has_margin else None

    @property
    def knows_ranges(self) -> bool:
        """With two scalars of linear cost, such as b and ρ, it is not worked out whether they are unique."""
        return bool((self.problem.instance.squared_cost == 0).sum() <= 1)

    def has_model_of(self, other: "Optimal") -> bool:
        """Whether only the multipliers differ."""
        return list(self.scores) == list(other.scores) and list(self.t) == list(other.t) and self.ends == other.ends

    def reaches(self, other: "Optimal", spot: Spot) -> bool:
        """Whether these formulas, right beside a value, are right at it too, where `other` is right.

        The KKT conditions hold in the limit, if there is one. But a scalar may have more room at that one value.
        """
        if not all(each.is_defined(spot) for each in self.z):
            return False
        if (k := other.loose if self.loose is None else self.loose) is None:
            return True
        mine, theirs = ((each.t[k], each.t[k]) if each.loose is None else each.ends for each in (self, other))
        return all(_agree(a, b, spot) for a, b in zip(mine, theirs, strict=True))

    def centred(self, spot: Spot, forms: Array) -> tuple["Optimal", set[Algebraic]]:
        """With b in the middle of its range, as `solve` gives it; and the cuts at which that range may change.

        `forms` is Mz + q. Move b by δ. A constraint's surplus m + aδ must stay ≥ 0 if α is below its cap,
        and ≤ 0 if α is above 0.
        """
        system, instance = self.system, self.problem.instance
        linear = np.flatnonzero(instance.squared_cost == 0)
        if len(linear) != 1:
            return self, set()
        k, (alpha, xi, t) = int(linear[0]), system.split(self.z.copy())
        surplus, room, pull = system.split(forms.copy())
        surplus[system.capped] -= xi
        a, at_cap = instance.coefficients[k][system.family, system.point], np.zeros(len(alpha), bool)
        at_cap[system.capped] = [each.sign(spot) == 0 for each in room]

        limits: dict[int, list[Quotient]] = {1: [], -1: []}  # the least and the most that δ can be
        watched = [*map(Quotient.of, a), *room, *alpha, pull[k]]
        for c, slope in enumerate(map(Quotient.of, a)):
            if side := slope.sign(spot):
                if not at_cap[c]:
                    limits[side].append(-surplus[c] / slope)
                if alpha[c].sign(spot) or system.is_free[c]:
                    limits[-side].append(-surplus[c] / slope)
        if instance.nonnegative[k]:
            limits[1].append(-t[k])
            limits[-1] += [-t[k]] if pull[k].sign(spot) else []
        low, high = (_tightest(limits[side], side, spot) for side in (1, -1))
        watched += [each - end for end, side in ((low, 1), (high, -1)) if end is not None for each in limits[side]]
        if low is not None and high is not None:
            watched.append(high - low)
            if (high - low).sign(spot) == 0:
                return self, cuts_of(watched)

        finite = [end for end in (low, high) if end is not None]
        shift = sum(finite, NOUGHT) / max(1, len(finite))
        ends = tuple(None if end is None else t[k] + end for end in (low, high))
        t[k] += shift
        xi = np.array([-(surplus[c] + a[c] * shift) if at_cap[c] else NOUGHT for c in system.capped], object)
        return replace(self, z=np.concatenate([alpha, xi, t]), loose=k, ends=(ends[0], ends[1])), cuts_of(watched)


def _agree(a: Quotient | None, b: Quotient | None, spot: Spot) -> bool:
    return a is b if a is None or b is None else a.is_defined(spot) and (a - b).sign(spot) == 0


def _tightest(limits: Iterable[Quotient], side: int, spot: Spot) -> Quotient | None:
    """The largest for side 1, and the least for side −1."""
    best = None
    for limit in limits:
        if best is None or (limit - best).sign(spot) == side:
            best = limit
    return best
