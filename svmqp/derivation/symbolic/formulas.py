"""The formulas that the steps of a derivation share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from svmqp.core.given import ONE, Given
from svmqp.core.program import Family
from svmqp.derivation.symbolic.rules import Dual, Extent, Unknown, derive
from svmqp.models.typed.notation import (
    apart,
    grouped,
    minus,
    plus,
    plus_first,
    product,
    symbol,
    terms_of,
    times,
    total,
    written,
)
from svmqp.models.typed.statement import Primal
from svmqp.text.formula import Formula, Negated, Summed, Symbol, brackets, norm, relation, summed

L = Symbol("L")
Inner: TypeAlias = Callable[[str, str], Formula]  # how to write the inner product of two points, from their indices


@dataclass(frozen=True)
class DualFormulas(Primal):
    """The formulas of a program and of its dual."""

    @cached_property
    def dual(self) -> Dual:
        return derive(self.program)

    def multipliers(self, index: str = "i") -> list[Formula]:
        return [symbol(family.multiplier, index) for family in self.program.families]

    def slack_of(self, family: Family) -> Unknown | None:
        return self.dual.slacks[self.program.families.index(family)]

    def mu(self, unknown: Unknown) -> Formula:
        """The multiplier of its sign, or 0 if it has none."""
        if not unknown.multiplier:
            return plus()
        return symbol(unknown.multiplier, "i" if unknown.extent == Extent.SLACK else "")

    def gain(self, inner: Inner | None = None) -> Formula:
        """Σ bound·α. The bound of a ball is an inner product."""
        if self.program.radius:
            return summed(self.multipliers()[0] * (inner or self.inner)("i", "i"))
        return total(zip(self.dual.gain, self.multipliers(), strict=True))

    def weight(self, index: str) -> tuple[Given, Given, Formula]:
        """A point's pull on w, in three factors: a constant, the point's own such as yᵢ, and αᵢ or αᵢ − αᵢ*."""
        ((given, multipliers),) = grouped(zip(self.dual.vector.pull, self.multipliers(index), strict=True))
        return *apart(given), multipliers

    @property
    def strength(self) -> Given:
        """The constant in the pull on w: 2 for a ball."""
        return self.weight("i")[0]

    def expansion(self, index: str, of: Formula | None = None) -> Formula:
        """Σᵢ αᵢyᵢφ(xᵢ), or the same with something else for φ(xᵢ)."""
        _, own, multipliers = self.weight(index)
        return summed(product(own, multipliers, of or self.point(index), index=index), index)

    def score(self, x: Formula, multiple: Given = ONE) -> Formula:
        """w·φ(x) as Σᵢ αᵢyᵢk(xᵢ, x), or a multiple of it."""
        kernels = self.expansion("i", Symbol("k")(symbol("x", "i"), x))
        return times(multiple * self.dual.vector.slope * self.strength, kernels)

    def double_sum(self, inner: Inner | None = None) -> Formula:
        """Σᵢ Σⱼ αᵢαⱼyᵢyⱼ φ(xᵢ)·φ(xⱼ)"""
        (_, own, first), (_, _, second) = self.weight("i"), self.weight("j")
        factors = [written(own, index) for index in "ij" if own != ONE]
        return summed(times(ONE, first, second, *factors, (inner or self.inner)("i", "j")), "i", "j")

    def pull(self, unknown: Unknown) -> Formula:
        match unknown.extent:
            case Extent.VECTOR:
                return times(self.strength, self.expansion("i"))
            case Extent.SCALAR:
                return total(zip(unknown.pull, self.multipliers(), strict=True))
        return self.multipliers()[unknown.pull.index(ONE)]

    def excess(self, unknown: Unknown, with_mu: bool = True) -> Formula:
        """pull + μ − cost"""
        return plus(self.pull(unknown), self.mu(unknown) if with_mu else plus(), minus(written(unknown.cost)))

    def shortfall(self, unknown: Unknown) -> Formula:
        """cost − pull − μ, which multiplies the unknown in the Lagrangian."""
        return plus_first(plus(written(unknown.cost), minus(self.pull(unknown)), minus(self.mu(unknown))))

    def solved(self, unknown: Unknown, index: str = "i", with_mu: bool = True) -> Formula:
        """The value of a squared unknown: slope·(pull + μ − cost)."""
        if unknown.extent == Extent.VECTOR:
            return times(unknown.slope * self.strength, self.expansion(index))
        return quotient(self.excess(unknown, with_mu), unknown.slope)

    def squares(self, multiple: int, with_mu: bool = False, inner: Inner | None = None) -> list[Formula]:
        """multiple·remainder·(pull − cost)² for w, for each squared scalar, and for all the squared slack together."""
        vector, *others = self.dual.squared
        terms = [times(multiple * vector.remainder * self.strength**2, self.double_sum(inner))]
        slacks = []
        for unknown in others:
            square = unsigned(self.excess(unknown, with_mu)) ** 2
            if unknown.extent == Extent.SCALAR:
                terms.append(times(multiple * unknown.remainder, square))
            else:
                slacks.append((multiple * unknown.remainder, square))
        return [*terms, total(slacks)]

    def dual_objective(self, inner: Inner | None = None, minimise: bool = False) -> Formula:
        if minimise:
            return plus(*self.squares(1, inner=inner), minus(self.gain(inner)))
        return plus(self.gain(inner), *self.squares(-1, inner=inner))

    def limit(self, unknown: Unknown) -> Formula:
        """pull = cost, or pull ≤ cost, turned round if that saves a minus sign."""
        pull, cost = self.pull(unknown), written(unknown.cost)
        if isinstance(pull, Negated):
            return relation(minus(pull), "≥" if unknown.multiplier else "=", minus(cost))
        return relation(pull, "≤" if unknown.multiplier else "=", cost)

    def dual_constraints(self) -> list[Formula]:
        lines = [self.limit(unknown) for unknown in self.dual.linear if unknown.extent == Extent.SCALAR]
        for family, alpha, slack in zip(self.program.families, self.multipliers(), self.dual.slacks, strict=True):
            if slack and not slack.square:
                lines.append(relation(0, "≤", alpha, "≤", written(slack.cost)))
            elif not family.equality:
                lines.append(relation(alpha, "≥", 0))
        return lines

    def vector_part(self, factor: Formula | None = None) -> Formula:
        """½‖w‖² − w·Σᵢ αᵢyᵢφ(xᵢ), or the same with another factor on ‖w‖²."""
        square = factor * norm(self.w) ** 2 if factor else times(self.dual.vector.square, norm(self.w) ** 2)
        return plus(square, times(-self.strength, self.w @ brackets(self.expansion("i"))))

    def ball_factor(self) -> Formula | None:
        """In the Lagrangian of a ball, ‖c‖² is multiplied by Σαᵢ, which only stationarity makes a constant."""
        if not self.program.radius:
            return None
        radius = self.dual.scalars[self.program.radius]
        return plus(written(self.dual.vector.square - radius.cost), self.pull(radius))


def letter_of(unknown: Unknown) -> Formula:
    """w, b or ξᵢ"""
    return symbol(unknown.letter, "i" if unknown.extent == Extent.SLACK else "")


def unsigned(formula: Formula) -> Formula:
    return formula.inner if isinstance(formula, Negated) else formula


def quotient(formula: Formula, factor: Given, index: str = "i") -> Formula:
    """factor·formula, as αᵢ/(2C) where the factor is 1 over something."""
    if isinstance(formula, Negated):
        formula, factor = formula.inner, -factor
    ((monomial, number), *others) = factor.terms
    is_reciprocal = not others and number.numerator == 1 and all(power < 0 for _, power in monomial)
    if is_reciprocal and factor != ONE and not any(isinstance(term, Summed) for term in terms_of(formula)):
        return formula / written(factor.inverse(), index)
    return times(factor, formula, index=index)
