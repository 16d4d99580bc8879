"""The derived dual with numbers in it. It shares no formula with the solvers, so each is a test of the other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmqp.core.given import Given
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, Number, is_exact, rationals
from svmqp.derivation.symbolic.rules import Dual, Extent, Unknown, derive


@dataclass(frozen=True)
class DualValue:
    """The multipliers are feasible if each of `equalities` is 0 and each of `inequalities` is at least 0.

    Each constraint is listed under the letter that it comes from: b for Σαᵢyᵢ = 0, ξ for αᵢ ≤ C, α for αᵢ ≥ 0.
    """

    objective: Number
    equalities: dict[str, Array]
    inequalities: dict[str, Array]

    @property
    def violation(self) -> Number:
        """By how much the worst constraint is broken; 0 if none is."""
        misses = [abs(values) for values in self.equalities.values()]
        misses += [-values for values in self.inequalities.values()]
        return max([0 * self.objective, *(miss.max() for miss in misses)])


def dual_at(problem: Problem, multipliers: Array) -> DualValue:
    """The dual at these multipliers, which have a row for each family. It is exact if they are."""
    exact, rows = is_exact(multipliers), problem.rows
    alpha = np.atleast_2d(rationals(multipliers) if exact else multipliers)[:, rows]
    K = problem.gram(exact)[np.ix_(rows, rows)]

    def value(given: Given) -> Number | Array:
        values = problem.value(given, exact)
        return values[rows] if isinstance(values, np.ndarray) else values

    weights = (problem.exact_weights if exact else problem.weights)[rows]
    return evaluate(derive(problem.program), alpha, rationals(K) if exact else K, value, weights)


def evaluate(dual: Dual, alpha: Array, K: Array, value: Callable[[Given], Number | Array], weights: Array) -> DualValue:
    """The same from a Gram matrix and the values of the letters. The entries of α may be polynomials."""

    def combined(factors: tuple[Given, ...]) -> Array:
        return np.sum([row * value(factor) for row, factor in zip(alpha, factors, strict=True)], axis=0)  # type: ignore[no-any-return]

    def excess(unknown: Unknown) -> Array:
        """pull − cost"""
        pull = combined(unknown.pull)
        if unknown.extent == Extent.SCALAR:
            return np.array([pull.sum() - value(unknown.cost)])
        return pull - weights * value(unknown.cost)

    objective = combined(dual.gain).sum()
    for unknown in dual.squared:
        over, remainder = excess(unknown), value(unknown.remainder)
        match unknown.extent:
            case Extent.VECTOR:
                objective -= over @ K @ over * remainder
            case Extent.SCALAR:
                objective -= over[0] ** 2 * remainder
            case Extent.SLACK:
                objective -= (over**2 * remainder / weights).sum()

    families = zip(dual.program.families, alpha, strict=True)
    inequalities = {family.multiplier: row for family, row in families if not family.equality}
    inequalities |= {unknown.letter: -excess(unknown) for unknown in dual.linear if unknown.multiplier}
    equalities = {unknown.letter: excess(unknown) for unknown in dual.linear if not unknown.multiplier}
    return DualValue(objective, equalities, inequalities)
