"""The student's formulas and the model's, as polynomials on one sample.

The variables are the unknowns and the multipliers. Each w·xᵢ is a variable of its own, and so is ‖w‖²: then all the
KKT conditions are linear, or products of linear factors.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from svmqp.core.given import Letter
from svmqp.core.program import Family
from svmqp.derivation.symbolic.rules import Extent, Unknown
from svmqp.homework.derivations.naming import Naming, Stands
from svmqp.homework.derivations.sample import SmallSample
from svmqp.homework.derivations.written import key_of
from svmqp.models.typed.algebra import Atom, Expanded, Sort, Summand

Poly: TypeAlias = fmpq_mpoly
Slot: TypeAlias = tuple[Stands | Sort, str, int]  # a variable: its kind, its letter, and its point or coordinate
Units: TypeAlias = Mapping[str, Sequence[fmpq]]  # the student's multiplier is this many times the model's, by point


class NotPolynomial(Exception):
    """A formula divides by a variable, takes an absolute value, or has a letter with no value here."""


class Ring:
    """On a `face`, each point of a tube has only the multiplier of its own side, and the other is 0."""

    def __init__(self, naming: Naming, sample: SmallSample, face: bool = False, units: Units | None = None) -> None:
        self.dual, self.program, self.sample, self.naming = naming.dual, naming.dual.program, sample, naming
        self.face, self.units = face or bool(naming.typed(Stands.DIFFERENCE)), units or {}
        self.points, self.coordinates = sample.points, range(len(sample.X[0]))
        self.slots = self._slots()
        self.context = fmpq_mpoly_ctx.get(("v", len(self.slots)), "lex")
        self.variables: dict[Slot, Poly] = dict(zip(self.slots, self.context.gens(), strict=True))
        self.zero: Poly = self.context.constant(0)

    def _slots(self) -> list[Slot]:
        """In the order in which equations eliminate them: the student's own first, and the multipliers last."""
        slots: list[Slot] = []
        for name, indexed in self.naming.typed(Stands.SPARE):
            slots += [(Stands.SPARE, name, i) for i in (self.points if indexed else [-1])]
        slots += [(Sort.W, "", k) for k in self.coordinates]
        slots += [(Sort.NORM, "", -1), *((Sort.SCORE, "", i) for i in self.points), (Stands.RADIUS, "", -1)]
        for kind in (Stands.UNKNOWN, Stands.SIGN_MULTIPLIER):
            slots += [(kind, each.letter, i) for each in self.dual.unknowns[1:] for i in self.places(each)]
        return slots + [(Stands.MULTIPLIER, f.multiplier, i) for f in self.program.families for i in self.points]

    def places(self, unknown: Unknown) -> Sequence[int]:
        """The points of a slack; a scalar has the one place −1."""
        return self.points if unknown.extent == Extent.SLACK else [-1]

    def at(self, polynomial: Poly, values: Mapping[int, fmpq]) -> fmpq:
        return polynomial(*(values.get(k, fmpq(0)) for k in range(len(self.slots))))

    def summed(self, terms: Iterable[Poly]) -> Poly:
        """Σᵢ of a term for each point, with its copies."""
        return sum((copies * term for copies, term in zip(self.sample.copies, terms, strict=True)), self.zero)

    def copies(self, i: int) -> int:
        """How often a variable in this place is there."""
        return self.sample.copies[i] if i >= 0 else 1

    def used(self, polynomial: Poly) -> list[Slot]:
        return [slot for slot, degree in zip(self.slots, polynomial.degrees(), strict=True) if degree > 0]

    # The model's formulas.

    def alpha(self, family: Family, i: int) -> Poly:
        is_first = family is self.program.families[0]
        if self.face and is_first != (self.sample.signs[i] > 0):
            return self.zero
        return self.variables[Stands.MULTIPLIER, family.multiplier, i]

    def pull(self, unknown: Unknown, i: int) -> Poly:
        """What point i's multipliers multiply the unknown by."""
        pairs = zip(self.program.families, unknown.pull, strict=True)
        return sum((self.sample.value(factor, i) * self.alpha(family, i) for family, factor in pairs), self.zero)

    def excess(self, unknown: Unknown, i: int) -> Poly:
        """pull − cost, of a scalar or of point i's slack."""
        pull = self.pull(unknown, i) if i >= 0 else self.summed(self.pull(unknown, j) for j in self.points)
        return pull - self.sample.value(unknown.cost, i)

    def mu(self, unknown: Unknown, i: int) -> Poly:
        """The multiplier of its sign; or, if the student has no letter for that, what stationarity makes it."""
        if self.naming.names(Stands.SIGN_MULTIPLIER, unknown.letter):
            return self.variables[Stands.SIGN_MULTIPLIER, unknown.letter, i]
        return -self.excess(unknown, i) if unknown.multiplier and not unknown.square else self.zero

    def unknown(self, unknown: Unknown, i: int) -> Poly:
        return self.variables[Stands.UNKNOWN, unknown.letter, i]

    def slope(self, unknown: Unknown, i: int) -> Poly:
        """∂L/∂u = 2·square·u − (pull − cost) − μ"""
        square = self.sample.value(unknown.square, i)
        return 2 * square * self.unknown(unknown, i) - self.excess(unknown, i) - self.mu(unknown, i)

    @cached_property
    def w(self) -> list[Poly]:
        """Its coordinates, as stationarity gives them."""
        vector, X = self.dual.vector, self.sample.X
        pulls = [self.sample.value(vector.slope) * self.pull(vector, i) for i in self.points]
        return [self.summed(pull * x[k] for pull, x in zip(pulls, X, strict=True)) for k in self.coordinates]

    def score(self, w: Sequence[Poly], i: int) -> Poly:
        return sum((entry * x for entry, x in zip(w, self.sample.X[i], strict=True)), self.zero)

    def _scalars(self) -> list[Poly]:
        """The program's scalars. That of a ball is R² − ‖c‖², and its variable is R²."""
        norm = self.variables[Sort.NORM, "", -1]
        return [self.unknown(u, -1) - (norm if t.is_radius else 0) for t, u in self.dual.scalars.items()]

    def surplus(self, family: Family, i: int) -> Poly:
        value = self.sample.value
        total = value(family.sign, i) * self.variables[Sort.SCORE, "", i] - value(family.bound, i)
        for scalar, t in zip(self.program.scalars, self._scalars(), strict=True):
            total += value(family.coefficients[scalar], i) * t if scalar in family.coefficients else 0
        slack = self.dual.slacks[self.program.families.index(family)]
        return total + self.unknown(slack, i) if slack else total

    def primal_objective(self) -> Poly:
        value = self.sample.value
        total = value(self.dual.vector.square) * self.variables[Sort.NORM, "", -1]
        unknowns = [(unknown, -1, t) for unknown, t in zip(self.dual.scalars.values(), self._scalars(), strict=True)]
        slacks = [each for each in self.dual.unknowns if each.extent == Extent.SLACK]
        unknowns += [(slack, i, self.unknown(slack, i)) for slack in slacks for i in self.points]
        for unknown, i, u in unknowns:
            total += self.copies(i) * (value(unknown.square, i) * u**2 + value(unknown.cost, i) * u)
        return total

    def dual_objective(self) -> Poly:
        value, (vector, *others) = self.sample.value, self.dual.squared
        total = -value(vector.square) * sum(entry**2 for entry in self.w)
        for family in self.program.families:
            total += self.summed(value(family.bound, i) * self.alpha(family, i) for i in self.points)
        for unknown in others:
            for i in self.places(unknown):
                square = (self.excess(unknown, i) + self.mu(unknown, i)) ** 2
                total -= self.copies(i) * value(unknown.remainder, i) * square
        return total

    # The student's formulas.

    def evaluate(self, formula: Expanded, i: int = 0, k: int = 0) -> Poly:
        """Its value for point i; and if it is a vector, coordinate k of that."""
        return self._total(formula, {"i": i}, k)

    def _total(self, formula: Expanded, outer: Mapping[str, int], k: int) -> Poly:
        total = self.zero
        for term, factor in formula.terms:
            names = [str(place + 1) for place in range(term.sums)]
            for at in product(self.points, repeat=term.sums):
                value = self._product(term, {**outer, **dict(zip(names, at, strict=True))}, k)
                total += fmpq(factor.numerator, factor.denominator) * math.prod(map(self.copies, at)) * value
        return total

    def _product(self, term: Summand, at: Mapping[str, int], k: int) -> Poly | fmpq:
        result = fmpq(1)
        for atom, power in term.powers:
            use = self.naming.uses.get(key_of(atom))
            if use and use.stands == Stands.RADIUS and power > 0:
                squared = self.variables[Stands.UNKNOWN, str(use.of), -1]
                result *= squared ** (power // 2) * self.variables[Stands.RADIUS, "", -1] ** (power % 2)
            else:
                base = self._atom(atom, at, k)
                result *= base**power if power > 0 else _inverse(base) ** -power
        return result

    def _atom(self, atom: Atom, at: Mapping[str, int], k: int) -> Poly | fmpq:
        i, *others = [at[index] for index in atom.indices] or [-1]
        match atom.sort:
            case Sort.LETTER:
                return self._letter(atom, i)
            case Sort.COUNT:
                return fmpq(sum(self.sample.copies))
            case Sort.IS_POSITIVE | Sort.IS_NEGATIVE:
                return fmpq(int((self.sample.signs[i] > 0) == (atom.sort == Sort.IS_POSITIVE)))
            case Sort.SAME:
                return fmpq(int(i == others[0]))
            case Sort.KERNEL:
                return self.sample.kernel(i, others[0])
            case Sort.X:
                return self.sample.X[i][k]
            case Sort.W:
                return self.variables[Sort.W, "", k]
            case Sort.NORM | Sort.SCORE:
                return self.variables[atom.sort, "", i]
            case Sort.RECIPROCAL:
                return _inverse(self._total(atom.argument, at, k))
        inside = self._total(atom.argument, at, k)
        sign = self._sign(inside)
        return sign * inside if atom.sort == Sort.ABSOLUTE or sign > 0 else self.zero

    def _letter(self, atom: Atom, i: int) -> Poly | fmpq:
        stands, of, sign = self.naming.uses[key_of(atom)]
        if isinstance(of, Letter):
            return self.sample.letter(of, i)
        families = self.program.families
        match stands:
            case Stands.DEFINED if (key_of(atom), self.sample.signs[i]) in self.naming.definitions:
                return self.evaluate(self.naming.definitions[key_of(atom), self.sample.signs[i]], i)
            case Stands.STRANGER:
                return self.sample.draw(atom.name + "?", None if i < 0 else i)
            case Stands.SPARE:
                return self.variables[stands, atom.name, i]
            case Stands.MULTIPLIER:
                return self._in_units(next(family for family in families if family.multiplier == of), i)
            case Stands.DIFFERENCE:
                return sign * (self._in_units(families[0], i) - self._in_units(families[1], i))
            case Stands.RADIUS | Stands.DEFINED:
                raise NotPolynomial
        return sign * self.variables[stands, of, i]

    def _in_units(self, family: Family, i: int) -> Poly:
        return self.alpha(family, i) * (self.units[family.multiplier][i] if self.units else 1)

    def _sign(self, inside: Poly) -> int:
        """It is known on a face for a multiple of one multiplier, as βᵢ is. That of C − 5 depends on the sample."""
        kinds = [kind for kind, _, _ in self.used(inside)]
        if not inside.is_zero() and not (self.face and len(inside) == 1 and kinds == [Stands.MULTIPLIER]):
            raise NotPolynomial
        return 1 if inside.is_zero() or inside.leading_coefficient() > 0 else -1


def _inverse(value: Poly | fmpq) -> fmpq:
    if not isinstance(value, fmpq):
        value = value.leading_coefficient() if value.is_constant() and not value.is_zero() else fmpq(0)
    if not value:
        raise NotPolynomial
    return 1 / value


def ratio(first: Poly, second: Poly) -> fmpq | None:
    """The number, other than 0, by which the second is multiplied to give the first, if there is one."""
    if first.is_zero() or second.is_zero():
        return None
    factor = first.leading_coefficient() / second.leading_coefficient()
    return factor if first == factor * second else None


def part_of_degree(polynomial: Poly, degree: int) -> Poly:
    return polynomial.context().from_dict({powers: c for powers, c in polynomial.terms() if sum(powers) == degree})


class Equations:
    """Linear equations, each solved for its first variable, to substitute in polynomials."""

    def __init__(self, polynomials: Sequence[Poly], most: int | None = None) -> None:
        """With `most`, they are solved only for that many of the ring's first variables."""
        self.solved: dict[int, Poly] = {}
        for polynomial in polynomials:
            if (reduced := self.reduced(polynomial)).total_degree() == 1:
                first = reduced.monomial(0).index(1)
                if most is None or first < most:
                    self.solved[first] = reduced

    def reduced(self, polynomial: Poly) -> Poly:
        for first in sorted(self.solved):
            polynomial %= self.solved[first]
        return polynomial
