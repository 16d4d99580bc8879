"""The multipliers that the steps arrived at. Every optimal α goes with the same w, scalars and f."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmqp import kkt
from svmqp.certify.report import Report
from svmqp.core.rational import Array, Number, rationals_and_roots, surface
from svmqp.derivation.case import Case
from svmqp.derivation.multipliers import Vector
from svmqp.solving.solution import Exact, Solution

_AGREEMENT = 1e-7  # the digits shown


@dataclass(frozen=True, eq=False)
class Reached:
    case: Case
    solution: Solution
    z: Vector

    @staticmethod
    def by_solver(case: Case, solution: Solution) -> "Reached":
        return Reached(case, solution, case.flat((solution.exact or solution).multipliers))

    @property
    def numbers(self) -> Solution | Exact:
        return self.solution.exact or self.solution

    @cached_property
    def t(self) -> list[Number]:
        return [self.case.clean(value) for value in self.case.numbers(self.numbers.t)]

    @cached_property
    def scores(self) -> Array:
        """w·φ(xᵢ), as a pencil would add it up; or where floats would fail at that, the solver's."""
        scores = self.case.scores(self.z)
        is_lost = self.case.loses_digits(self.z) or (self.squared_norm and not scores.any())
        return self.solver_scores if is_lost else scores

    @property
    def solver_scores(self) -> Array:
        return np.array(self.case.numbers(self.numbers.scores))

    @property
    def squared_norm(self) -> Number:
        return self.case.numbers([self.numbers.squared_norm])[0]

    @cached_property
    def beta(self) -> Array:
        return self.case.beta(self.z)

    @cached_property
    def w(self) -> Array | None:
        w = self.numbers.w
        return rationals_and_roots(w) if w is not None and self.case.exact else w

    @cached_property
    def slacks(self) -> Array:
        """A row for each family. A point of weight 0 has no constraint, and so no slack."""
        case = self.case
        slacks = np.array([list(map(case.clean, case.numbers(row))) for row in self.numbers.slacks])
        return np.where(case.instance.counts, slacks, case.dual.zero)

    @property
    def support(self) -> list[int]:
        return [int(row) for row in np.flatnonzero(self.beta)]

    @property
    def constant(self) -> Number:
        return self.case.clean(self.case.f_constant(self.t))

    @cached_property
    def report(self) -> Report:
        if not self.case.exact and self.z == self._solver_z:  # which the solver checked with more digits
            return self.solution.kkt
        table = surface(self.case.table(self.z))
        return kkt.check(self.case.problem, multipliers=table, scalars=self.numbers.scalars)

    @property
    def _solver_z(self) -> Vector:
        return self.case.flat(self.numbers.multipliers)

    @property
    def is_trusted(self) -> bool:
        """Floats may fail where the solver does not. So they must pass the check, and give the solver's w·φ(xᵢ)."""
        if self.case.exact:
            return True
        own, solvers = self.case.scores(self.z), self.case.scores(self._solver_z)
        return self.report.ok and abs(own - solvers).max() <= _AGREEMENT * abs(solvers).max()

    @cached_property
    def other(self) -> Vector | None:
        """Different multipliers that are optimal too."""
        if (second := self.numbers.other_multipliers) is None:
            return None
        choices = [self.case.flat(table) for table in (self.numbers.multipliers, second)]
        return max(choices, key=lambda z: abs(self.case.beta(z) - self.beta).sum())
