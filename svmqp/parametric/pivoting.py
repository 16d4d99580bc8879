"""Solving the KKT conditions with the letter left in, by the criss-cross method of Klafszky and Terlaky.

A guess says which one of each pair, z or F, is 0. The others then follow by elimination, as quotients of polynomials.
While one of them is negative, the guess is changed there. This ends either with none negative, or with an equation that
cannot hold. Only signs are ever asked for, so it works at any `Spot`: even just after an irrational number.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import fmpq_poly

from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.parametric.line import Algebraic, Spot, real_roots
from svmqp.parametric.quotients import NOUGHT, Quotient, least_multiple
from svmqp.parametric.system import System
from svmqp.text.messages import say

MAX_WORK = 30_000_000  # entries worked out, each counted by the size of its polynomials


@dataclass(frozen=True)
class Tableau:
    """Row i says: the nonzero one of pair i = (Σⱼ T[i][j]·(the zero one of pair j) + T[i][−1]) / divisor."""

    T: list[list[fmpq_poly]]
    divisor: fmpq_poly
    solved_for: frozenset[int]  # the pairs in which F is 0, and z is solved for

    def pivoted(self, r: int, s: int) -> "Tableau":
        """Solve row r for the unknown of column s, and put that into the other rows. Every division is exact.

        The pivot is the new divisor. It is scaled to a leading coefficient of 1, so that it often equals the old one,
        as when the letter is only in C. Then an entry changes only if its row and its column are not 0 at the pivot.
        """
        D, leading = self.divisor, self.T[r][s].leading_coefficient()
        pivot_row = [entry / leading for entry in self.T[r]]
        pivot, T = pivot_row[s], []
        used = [(j, b) for j, b in enumerate(pivot_row) if b]
        for i, row in enumerate(self.T):
            if i == r:
                new = [-b for b in pivot_row]
            elif pivot != D:
                new = [(a * pivot - row[s] * b) // D for a, b in zip(row, pivot_row, strict=True)]
            else:
                new = list(row)
                if row[s]:
                    for j, b in used:
                        new[j] -= row[s] * b // D
            new[s] = (D if i == r else row[s]) / leading
            T.append(new)
        return Tableau(T, pivot, self.solved_for ^ {r})

    def exchanged(self, r: int, s: int) -> "Tableau":
        """Change the guess in two pairs at once, where neither can be changed alone."""
        both = self.pivoted(r, s).pivoted(s, r)
        order = [{r: s, s: r}.get(k, k) for k in range(len(self.T) + 1)]
        return Tableau([[both.T[i][j] for j in order] for i in order[:-1]], both.divisor, both.solved_for)


@dataclass(frozen=True, eq=False)
class Solved:
    """z and its forms F = Mz + q. They solve the system as far as the next of the `cuts`."""

    z: Array
    forms: Array
    cuts: set[Algebraic]


@dataclass(frozen=True, eq=False)
class Refuted:
    """`weights` for the forms F, whose sum is negative whatever z is, as far as the next of the `cuts`."""

    weights: Array
    cuts: set[Algebraic]


class CrissCross:
    """A variable of either sign is the difference of two that are not negative."""

    def __init__(self, system: System) -> None:
        free = np.flatnonzero(system.is_free)
        self.size, self.work = len(system.q), 0
        self.of = np.concatenate([np.arange(self.size), free])
        self.sign = [1] * self.size + [-1] * len(free)
        self.rows = [
            [*(system.M[i, j] * (u * v) for j, v in zip(self.of, self.sign, strict=True)), system.q[i] * u]
            for i, u in zip(self.of, self.sign, strict=True)
        ]
        self.denominators = [reduce(least_multiple, (entry.bottom for entry in row)) for row in self.rows]
        self._earlier: dict[tuple[int, ...], list[Tableau]] = defaultdict(list)

    def solve(self, spot: Spot) -> Solved | Refuted:
        """Starting from the last guess that can be solved here."""
        signs = tuple(map(spot.sign_of, self.denominators))
        scales = [p * sign for p, sign in zip(self.denominators, signs, strict=True)]  # positive, and clear fractions
        if not (earlier := self._earlier[signs]):
            T = [[each.top * (s // each.bottom) for each in row] for row, s in zip(self.rows, scales, strict=True)]
            earlier.append(Tableau(T, fmpq_poly([1]), frozenset()))
        start = next(tableau for tableau in reversed(earlier) if spot.sign_of(tableau.divisor))
        tableau, impossible = self._criss_cross(start, spot)
        if tableau is not start:
            earlier.append(tableau)

        T, D, pairs = tableau.T, tableau.divisor, range(len(self.rows))
        if impossible is None:
            z = [Quotient(T[i][-1], D) if i in tableau.solved_for else NOUGHT for i in pairs]
            F = [NOUGHT if i in tableau.solved_for else Quotient(T[i][-1], D * scales[i]) for i in range(self.size)]
            return Solved(self._joined(z), np.array(F, object), real_roots([D, *(row[-1] for row in T)]))
        weights = [Quotient(-T[impossible][j] * scales[j], D) if j in tableau.solved_for else NOUGHT for j in pairs]
        if impossible not in tableau.solved_for:
            weights[impossible] = Quotient(scales[impossible])
        return Refuted(self._joined(weights), real_roots([D, *T[impossible]]))

    def _criss_cross(self, tableau: Tableau, spot: Spot) -> tuple[Tableau, int | None]:
        """Taking the first row that is negative, and the first column that could raise it, can never go in circles."""
        while True:
            T, positive = tableau.T, spot.sign_of(tableau.divisor)
            r = next((i for i, row in enumerate(T) if spot.sign_of(row[-1]) == -positive), None)
            if r is None:
                return tableau, None
            s = next((j for j, entry in enumerate(T[r][:-1]) if spot.sign_of(entry) == positive), None)
            if s is None:
                return tableau, r
            last = max(r, s)
            tableau = tableau.pivoted(last, last) if spot.sign_of(T[last][last]) else tableau.exchanged(r, s)
            self._count(tableau)

    def _count(self, tableau: Tableau) -> None:
        size = (tableau.divisor.degree() + 1) * (1 + tableau.divisor.numer().height_bits() // 64)
        self.work += len(tableau.T) ** 2 * (8 + size)
        if self.work > MAX_WORK:
            raise InputError(say("The formulas grow too long. Use fewer points, or a narrower range of the letter."))

    def _joined(self, halves: list[Quotient]) -> Array:
        z = np.full(self.size, NOUGHT)
        for k, sign, half in zip(self.of, self.sign, halves, strict=True):
            z[k] += half * sign
        return z
