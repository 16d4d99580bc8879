"""What a model takes as given: C/n, yᵢ − ε, 1/(νn). It is a formula in letters, with values once there is data."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from typing import TypeAlias, TypeVar

import numpy as np

from svmqp.core.rational import Array, Number, rational

Entry = TypeVar("Entry")

_KEYWORDS = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ζ": "zeta", "η": "eta", "θ": "theta",
    "κ": "kappa", "λ": "lam", "μ": "mu", "ν": "nu", "ξ": "xi", "ρ": "rho", "σ": "sigma", "τ": "tau",
    "₊": "_plus", "₋": "_minus", "*": "_star", "²": "2", "₀": "0", "₁": "1", "₂": "2", "₃": "3", "'": "_prime",
}  # fmt: skip


def keyword_of(letter: str) -> str:
    """How Python names a letter: `C`, `nu`, `lam`, `C_plus`, `alpha_star`."""
    return "".join(_KEYWORDS.get(symbol, symbol) for symbol in letter)


class ByLetter(dict[str, Entry]):
    """Its keys are letters such as ρ. Their keywords, such as "rho", find them too."""

    def __missing__(self, keyword: str) -> Entry:
        for letter, entry in self.items():
            if keyword_of(letter) == keyword:
                return entry
        raise KeyError(keyword)


class Meaning(IntEnum):
    """What a letter stands for. From `PER_POINT` on, each point has its own value."""

    PARAMETER = 0  # C, ν, ε, λ
    COUNT = 1  # n, the number of points
    POSITIVE_COUNT = 2  # n₊, the number of points with yᵢ = +1
    NEGATIVE_COUNT = 3
    SUM = 4  # a sum that is divided by, such as 1 − ν
    PER_POINT = 5  # rᵢ
    LABEL = 6  # yᵢ = ±1
    TARGET = 7  # yᵢ, any number
    SELF_KERNEL = 8  # k(xᵢ, xᵢ)
    IS_POSITIVE = 9  # 1 if yᵢ = +1, else 0
    IS_NEGATIVE = 10


@dataclass(frozen=True, order=True)
class Letter:
    meaning: Meaning
    name: str
    stands_for: "Given | None" = field(default=None, compare=False)  # only a `SUM` has it

    @property
    def keyword(self) -> str:
        return keyword_of(self.name)

    @property
    def is_parameter(self) -> bool:
        """Whether a problem must give its value."""
        return self.meaning in (Meaning.PARAMETER, Meaning.PER_POINT)

    @property
    def is_per_point(self) -> bool:
        return self.meaning >= Meaning.PER_POINT


Monomial: TypeAlias = tuple[tuple[Letter, int], ...]  # letters in order, each with its power
Operand: TypeAlias = "Given | Fraction | int"


@dataclass(frozen=True)
class Given:
    """A sum of terms, each a fraction times whole powers of letters. Equal formulas compare equal, with yᵢ² = 1."""

    terms: tuple[tuple[Monomial, Fraction], ...]

    @staticmethod
    def of(value: "Operand | Letter") -> "Given":
        if isinstance(value, Given):
            return value
        if isinstance(value, Letter):
            return Given(((((value, 1),), Fraction(1)),))
        return _collect([((), Fraction(value))])

    @staticmethod
    def by_class(positive: Operand, negative: Operand) -> "Given":
        """One value where yᵢ = +1 and another where yᵢ = −1."""
        positive, negative = Given.of(positive), Given.of(negative)
        if positive == negative:
            return positive
        if positive == -negative:
            return LABEL * positive
        return IS_POSITIVE * positive + IS_NEGATIVE * negative

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Operand) -> "Given":
        return _collect([*self.terms, *Given.of(other).terms])

    def __neg__(self) -> "Given":
        return Given(tuple((monomial, -factor) for monomial, factor in self.terms))

    def __sub__(self, other: Operand) -> "Given":
        return self + -other

    def __rsub__(self, other: Operand) -> "Given":
        return -self + other

    def __mul__(self, other: Operand) -> "Given":
        return _collect((m + n, a * b) for m, a in self.terms for n, b in Given.of(other).terms)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Operand) -> "Given":
        return self * Given.of(other).inverse()

    def __rtruediv__(self, other: Operand) -> "Given":
        return self.inverse() * other

    def __pow__(self, power: int) -> "Given":
        base = self if power >= 0 else self.inverse()
        return math.prod([base] * abs(power), start=ONE)

    def inverse(self) -> "Given":
        """1/self. A sum becomes a letter of its own, with the power −1."""
        if not self:
            raise ZeroDivisionError("division by zero")
        if self.depends_on_class:
            return Given.by_class(self.for_class(1).inverse(), self.for_class(-1).inverse())
        monomial, factor = self.terms[0]
        if len(self.terms) > 1:
            inside = self / abs(factor)
            return _collect([(((Letter(Meaning.SUM, repr(inside.terms), inside), -1),), 1 / abs(factor))])
        inverse = _collect(
            [(tuple((letter, -power) for letter, power in monomial if not letter.stands_for), 1 / factor)]
        )
        sums = [letter.stands_for**-power for letter, power in monomial if letter.stands_for]
        return math.prod(sums, start=inverse)

    @property
    def depends_on_class(self) -> bool:
        return any(map(self.has, (Meaning.LABEL, Meaning.IS_POSITIVE, Meaning.IS_NEGATIVE)))

    @property
    def is_negative(self) -> bool:
        """Whether every term has a minus sign."""
        return bool(self) and all(factor < 0 for _, factor in self.terms)

    def for_class(self, y: int) -> "Given":
        """What it is at a point with this label."""
        known = {Meaning.LABEL: y, Meaning.IS_POSITIVE: int(y > 0), Meaning.IS_NEGATIVE: int(y < 0)}
        terms = []
        for monomial, factor in self.terms:
            for letter, _ in monomial:
                factor *= known.get(letter.meaning, 1)
            terms.append((tuple(part for part in monomial if part[0].meaning not in known), factor))
        return _collect(terms)

    @property
    def letters(self) -> set[Letter]:
        found: set[Letter] = set()
        for monomial, _ in self.terms:
            for letter, _ in monomial:
                found |= letter.stands_for.letters if letter.stands_for else {letter}
        return found

    def has(self, meaning: Meaning) -> bool:
        return any(letter.meaning == meaning for letter in self.letters)

    @property
    def is_per_point(self) -> bool:
        return any(letter.is_per_point for letter in self.letters)

    def evaluate(self, value: Callable[[Letter], Number | Array], exact: bool) -> Number | Array:
        """Its value, or an array of each point's, in floats or exactly."""
        number = rational if exact else float
        total = number(0)
        for monomial, factor in self.terms:
            term = number(factor)
            for letter, power in monomial:
                base = letter.stands_for.evaluate(value, exact) if letter.stands_for else value(letter)
                term = np.multiply(term, base**power) if power > 0 else np.divide(term, base**-power)
            total = np.add(total, term)
        return total


def _collect(terms: Iterable[tuple[Monomial, Fraction]]) -> Given:
    """Like terms added up, in one order."""
    total: dict[Monomial, Fraction] = {}
    for monomial, factor in terms:
        powers: dict[Letter, int] = {}
        for letter, power in monomial:
            powers[letter] = powers.get(letter, 0) + power
        if (simple := _simplified(powers)) is not None:
            total[simple] = total.get(simple, 0) + factor
    return Given(tuple(sorted(term for term in total.items() if term[1])))


def _simplified(powers: Mapping[Letter, int]) -> Monomial | None:
    """Use yᵢ² = 1, and that a point is in one class only. None if the term is 0."""
    if {Meaning.IS_POSITIVE, Meaning.IS_NEGATIVE} <= {letter.meaning for letter in powers}:
        return None
    simple = dict(powers)
    for letter in powers:
        if letter.meaning == Meaning.LABEL:
            simple[letter] %= 2
        elif letter.meaning in (Meaning.IS_POSITIVE, Meaning.IS_NEGATIVE):
            simple[letter] = 1
    return tuple(sorted(part for part in simple.items() if part[1]))


def from_y(letter: Letter, y: Array, total: Callable[[Array], Number | Array]) -> Number | Array:
    """The value of a letter that follows from the labels or targets. `total` is the weighted sum over the points."""
    match letter.meaning:
        case Meaning.IS_POSITIVE:
            return (1 + y) / 2
        case Meaning.IS_NEGATIVE:
            return (1 - y) / 2
        case Meaning.COUNT:
            return total(0 * y + 1)
        case Meaning.POSITIVE_COUNT:
            return total((1 + y) / 2)
        case Meaning.NEGATIVE_COUNT:
            return total((1 - y) / 2)
    return y


def parameter(name: str) -> Given:
    return Given.of(Letter(Meaning.PARAMETER, name))


ZERO, ONE = Given.of(0), Given.of(1)
COUNT = Given.of(Letter(Meaning.COUNT, "n"))
LABEL = Given.of(Letter(Meaning.LABEL, "y"))
TARGET = Given.of(Letter(Meaning.TARGET, "y"))
SELF_KERNEL = Given.of(Letter(Meaning.SELF_KERNEL, "k"))
IS_POSITIVE = Given.of(Letter(Meaning.IS_POSITIVE, "+"))
IS_NEGATIVE = Given.of(Letter(Meaning.IS_NEGATIVE, "−"))
