"""A problem as its course states it, with its numbers and the names that they go by, for every step to draw on."""

from collections.abc import Iterable
from functools import cached_property
from typing import SupportsFloat

import numpy as np

from svmqp.core.conventions import Conventions
from svmqp.core.inputs import Numbers
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, Number, floats_of, product, rational, surface, zeros_like
from svmqp.derivation.multipliers import CANCELLATION, NumericDual, Vector, total
from svmqp.derivation.notation import X, chain, coordinates
from svmqp.kernels import Linear, Precision, Precomputed, Radial
from svmqp.models.typed.notation import symbol
from svmqp.text.formula import Formula, Symbol

_MOST_CANCELLATION = 1e6


class Case:
    """Numbers are rationals if `exact`, and else floats. The points are always exact."""

    def __init__(self, problem: Problem, conventions: Conventions, exact: bool = True) -> None:
        self.program = conventions.stated(problem.program)
        self.problem, self.conventions = problem.with_program(self.program), conventions
        self.exact = exact and problem.precision == Precision.RATIONAL
        self.instance = self.problem.instance(self.exact)
        self.points = problem.points.exact
        self.rows: list[int] = problem.rows.tolist()
        self.y = problem.data(self.exact).y
        self.K = problem.kernel.gram(self.points, self.points) if self.exact else self.float_gram(problem.points)
        self.dual = NumericDual.of(self.instance, self.K)
        self.w = Symbol(self.program.vector)
        self.scalars = [Symbol("t" if scalar.is_radius else scalar.name) for scalar in self.program.scalars]
        self.is_linear = isinstance(problem.kernel, Linear)
        self.has_coordinates = not isinstance(problem.kernel, Precomputed)
        self.is_ball = self.program.radius is not None
        self.radius = symbol(self.program.radius.name if self.program.radius else "R²")
        # The dual's objective is `sense` times D.
        self.objective, self.sense = (Symbol("W"), -1) if conventions.dual == "max" else (Symbol("D"), 1)

    def float_gram(self, new: Numbers) -> Array:
        """k(x, xᵢ) for each new x. Far from the origin floats would round distances, so the origin is moved to x₁."""
        kernel, origin = self.problem.kernel, self.points[0]
        if isinstance(kernel, Radial):
            return kernel.gram(floats_of(new.exact - origin), floats_of(self.points - origin))
        return kernel.gram(new.floats, self.problem.X)

    @cached_property
    def in_decimals(self) -> bool:
        """Whether the data are measurements such as 0.697, among which fractions would look out of place."""
        if not self.exact:
            return True
        denominators = [rational(x).q for x in (*self.points.ravel(), *self.y)]
        return any(q > 10 and q % 5 == 0 for q in denominators)

    def numbers(self, values: Iterable[SupportsFloat]) -> list[Number]:
        """In this case's arithmetic."""
        return [rational(value) if self.exact else float(value) for value in values]

    def clean(self, f: Number) -> Number:
        """A value of f, or 0 if it is only rounding error."""
        return 0.0 if isinstance(f, float) and abs(f) <= CANCELLATION * self.problem.unit else f

    def phi(self, x: Formula) -> Formula:
        return x if self.is_linear else Symbol("φ")(x)

    def score(self, x: Formula) -> Formula:
        return self.w @ self.phi(x)

    @property
    def coordinates(self) -> list[Formula]:
        return coordinates("x", self.problem.d)

    def subject(self, k: int) -> Formula:
        """The point that a multiplier belongs to, or the scalar."""
        each = self.dual[k]
        return X.at(each.place[1]) if each.place else self.scalars[each.a.index(1)]

    def table(self, z: Vector) -> Array:
        """The multipliers with a row for each family, as `Instance` takes them."""
        table = zeros_like(self.instance.sign)
        for each, value in zip(self.dual.multipliers, z, strict=True):
            if each.place:
                table[each.place] = value
        return table

    def flat(self, table: Array) -> list[Number]:
        """The other way round. Each δ is what its scalar's equation leaves for it."""
        z = self.numbers(table[each.place] if each.place else 0 for each in self.dual.multipliers)
        return [
            value if each.place else max(-self.dual.pull(each.a.index(1), z), self.dual.zero)
            for each, value in zip(self.dual.multipliers, z, strict=True)
        ]

    def beta(self, z: Vector) -> Array:
        return self.instance.beta(self.table(z))

    def scores(self, z: Vector) -> Array:
        """w·φ(xᵢ) = Σⱼ βⱼKᵢⱼ"""
        beta = self.beta(z)
        support = np.flatnonzero(beta)
        if not len(support):
            return zeros_like(beta)
        K, beta = self.K[:, support], beta[support]
        scores = product(K, beta)
        return scores if self.exact else np.where(abs(scores) <= CANCELLATION * (abs(K) @ abs(beta)), 0.0, scores)

    def loses_digits(self, z: Vector) -> bool:
        """Whether, in floats, the terms of w·φ(xᵢ) are so much larger than their sum, or than f, that the digits shown
        say nothing about it.
        """
        if self.exact:
            return False
        beta, unit = self.beta(z), self.problem.unit
        terms, sums = (abs(self.K) @ abs(beta)).max(), abs(self.K @ beta).max()
        is_zero = sums <= 4 * np.spacing(terms)  # as w is where a point is in both classes
        return bool(terms > _MOST_CANCELLATION * (unit if is_zero else min(sums, unit)))

    @property
    def f_scale(self) -> Number:
        """f(x) = f_scale·w·φ(x) + f_constant, less k(x, x) for a ball."""
        return self.dual[0].sign if self.program.task == Task.ENCLOSE else self.dual.zero + 1

    def f_constant(self, t: Vector) -> Number:
        if self.program.task != Task.ENCLOSE:
            return self.instance.b(np.array(t, self.K.dtype))
        first = self.dual[0]
        return total([*(a * scalar for a, scalar in zip(first.a, t, strict=True)), 0 if self.is_ball else -first.bound])

    def state(self, z: Vector) -> list[Formula]:
        """α = (…), and so on for each family."""
        rows = zip(self.program.families, self.table(z), strict=True)
        return [chain(family.multiplier, value=row) for family, row in rows]

    def rows_of(self, chosen: Iterable[int]) -> list[int]:
        """The points that these multipliers belong to."""
        return sorted({row for k in chosen if (row := self.dual[k].row) is not None})

    def sorted_rows(self, z: Vector) -> dict[str, object]:
        """The points with a multiplier strictly between its limits, and those with one at its cap."""
        each = list(enumerate(self.dual.multipliers))
        return {
            "free": self.rows_of(k for k, multiplier in each if z[k] and multiplier.is_inside(z[k])),
            "at_cap": self.rows_of(k for k, multiplier in each if not multiplier.can_rise(z[k])),
        }

    def facts(self, z: Vector) -> dict[str, object]:
        """The table of multipliers; and α, or β if each point has two."""
        table = surface(self.table(z))
        if len(table) > 1:
            return {"multipliers": table, "beta": surface(self.beta(z))}
        return {"multipliers": table, "alpha": table[0]}
