"""A part of the dual that is small enough to draw: two or three multipliers move, and the others stay.

In signed multipliers β, each equality of the dual reads Σ cᵢβᵢ = constant. Points that have the same cᵢ in all of them
can trade β freely, so two such points give the axes and a third follows. With no equality, none has to follow.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from svmqp.core.inputs import read_row_numbers
from svmqp.core.instance import Instance
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, is_exact, surface
from svmqp.drawing.captions import indexed, short
from svmqp.errors import InputError
from svmqp.text.messages import say

_ROUNDING = 1e-9


def limits(instance: Instance) -> tuple[Array, Array]:
    """The least and the greatest value of each multiplier. An equality leaves the sign free, and a hinge sets a cap."""
    return np.where(instance.equality, -np.inf, 0), np.where(instance.hinge, instance.price, np.inf)


class DualSlice:
    """Through `beta`. The values on the axes are α, or β where a point has two multipliers."""

    def __init__(self, problem: Problem, beta: Array, rows: ArrayLike | None) -> None:
        instance, families = problem.instance(), problem.program.families
        self.problem, self.beta = problem, beta
        c = (instance.coefficients / instance.sign)[instance.squared_cost == 0]
        self.has_follower = len(c) > 0

        # A point's β may change sign only if its two constraints have the same c.
        points, active = np.arange(problem.n), (instance.sign * beta).argmax(axis=0)
        usable = (c == c[:, active, points][:, None]).all(axis=0)
        ends = np.array([end * instance.sign / instance.norm for end in limits(instance)])
        low, high = np.where(usable, ends, 0).min(axis=(0, 1)), np.where(usable, ends, 0).max(axis=(0, 1))
        columns = np.vstack([np.zeros(problem.n), c[:, active, points]])  # with a row even if there is no equality
        kinds = np.unique(columns, axis=1, return_inverse=True)[1].ravel()  # equal for points that have the same c
        room, sides = np.minimum(beta - low, high - beta), np.sign(instance.sign[active, points])
        self.rows = self._chosen(room, sides, kinds) if rows is None else self._checked(rows, kinds)

        self.low, self.high = np.sort([low[self.rows], high[self.rows]] * self._scale(exact=False), axis=0)
        letter = families[0].multiplier if len(families) == 1 else "β"
        self.names = [indexed(letter, row) for row in self.rows]

    def _chosen(self, room: Array, sides: Array, kinds: Array) -> Array:
        """The rows with the most room to move, from both sides; one that is alone on its side goes last."""
        ranked = sorted(self.problem.rows, key=lambda row: (-room[row], -abs(self.beta[row])))
        if not self.has_follower:
            return np.sort(ranked[:2])
        alike = ([row for row in ranked if kinds[row] == kinds[first]] for first in ranked)
        group = next((group for group in alike if len(group) > 1), None)
        if group is None:
            raise InputError(say("The dual's equalities leave no multiplier free to move here. Add a point."))
        partner = next((row for row in group if sides[row] != sides[group[0]]), group[1])
        picked = sorted(list(dict.fromkeys([group[0], partner, *group[:3]]))[:3])
        return np.array(sorted(picked, key=lambda row: (sides[picked] == sides[row]).sum() == 1))

    def _checked(self, rows: ArrayLike, kinds: Array) -> Array:
        chosen = read_row_numbers(rows, self.problem.n)
        count = len(np.intersect1d(chosen, self.problem.rows))
        if not self.has_follower and (chosen.shape != (2,) or count != 2):
            raise InputError(say("rows must be two different rows of non-zero weight, such as rows=(0, 1)."))
        if self.has_follower and (chosen.shape != (3,) or count != 3):
            raise InputError(say("rows must be three different rows of non-zero weight, such as rows=(0, 1, 2)."))
        if np.ptp(kinds[chosen]):
            raise InputError(say("These rows cannot move together and keep every equality. Choose them from one side."))
        return chosen

    def _scale(self, exact: bool) -> Array:
        """What turns β into the values on the axes."""
        instance = self.problem.instance(exact)
        if len(instance.sign) > 1:
            return np.ones(len(self.rows), int)
        return np.asarray(surface(instance.norm / instance.sign[0, self.rows]))

    def values(self, beta: Array) -> Array:
        return np.asarray(beta[..., self.rows] * self._scale(is_exact(beta)))

    def place(self, beta: Array) -> Array:
        return self.values(beta)[..., :-1] if self.has_follower else self.values(beta)

    def follower(self, places: Array) -> Array:
        """The value of the last row, which keeps Σβ as it was."""
        scale = self._scale(exact=False)
        return np.asarray(scale[-1] * (self.beta[self.rows].sum() - places @ (1 / scale[:-1])))

    @property
    def equality(self) -> str:
        """α₃ = α₁ + α₂"""
        if not self.has_follower:
            return ""
        axes = len(self.rows) - 1
        constant = float(self.follower(np.zeros(axes)))
        text = short(constant) if abs(constant) > _ROUNDING * abs(self.values(self.beta)).max() else ""
        for factor, name in zip(self.follower(np.eye(axes)) - constant, self.names, strict=False):
            term = name if np.isclose(abs(factor), 1) else f"{short(abs(factor))}·{name}"
            plus, minus = (" + ", " − ") if text else ("", "−")
            text += (minus if factor < 0 else plus) + term
        return f"{self.names[-1]} = {text}"

    def objective(self, places: Array) -> Array:
        """W at each place. The points that stay are summed up once, so that their number costs nothing."""
        problem, instance, rows = self.problem, self.problem.instance(), self.rows
        values = np.column_stack([places, self.follower(places)]) if self.has_follower else places
        moves = values / self._scale(exact=False) - self.beta[rows]

        support = np.flatnonzero(self.beta)

        def score(row: int) -> float:
            """w·φ(x), a row at a time, as the support vectors' Gram matrix may be too large to hold."""
            return float(problem.kernel.gram(problem.X[[row]], problem.X[support])[0] @ self.beta[support])

        # ‖w + Σ moveᵢφ(xᵢ)‖² = ‖w‖² + 2 Σ moveᵢ w·φ(xᵢ) + Σ moveᵢmoveⱼKᵢⱼ
        squared_norm = sum(self.beta[row] * score(row) for row in support.tolist())
        scores = np.array([score(row) for row in rows])
        K = problem.kernel.gram(problem.X[rows], problem.X[rows])
        squared_norms = squared_norm + (moves * (2 * scores + moves @ K)).sum(axis=1)

        # W is that of a problem with only these rows, plus a constant.
        columns = {
            name: getattr(instance, name)[..., rows] for name in ("sign", "coefficients", "bound", "price", "counts")
        }
        alpha = instance.alpha(self.beta)
        part = replace(instance, **columns)
        part = replace(part, linear_cost=instance.linear_cost - instance.pull(alpha) + part.pull(alpha[:, rows]))
        rest = instance.dual_objective(alpha, 0) - part.dual_objective(alpha[:, rows], 0)
        pairs = zip(self.beta[rows] + moves, squared_norms, strict=True)
        return np.array([rest + part.dual_objective(part.alpha(beta), square) for beta, square in pairs])
