"""Formulas in the letter: quotients of polynomials, and how a typed formula becomes one."""

import math
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq, fmpq_poly

from svmqp.core.evaluation import PI, E, Evaluator, not_a_number
from svmqp.core.rational import fraction, rational
from svmqp.core.roots import NotASurd, Surd
from svmqp.parametric.line import Algebraic, Spot, Stretch, real_roots
from svmqp.reading import tree

MAX_TYPED_DEGREE = 40
MAX_TYPED_BITS = 2_000

Quotientable: TypeAlias = "Quotient | Surd | Fraction | fmpq | int"
_ONE = fmpq_poly([1])


class NotRational(ArithmeticError):
    """It is not a quotient of short polynomials, times at most one square root of a number."""


class Quotient:
    """√root · top(t)/bottom(t), in lowest terms and with 1 as the bottom's leading coefficient."""

    __slots__ = ("bottom", "root", "top")

    def __init__(self, top: fmpq_poly, bottom: fmpq_poly = _ONE, root: int = 1) -> None:
        if not bottom:
            raise ZeroDivisionError
        if bottom != _ONE:
            common = top.gcd(bottom) * bottom[bottom.degree()]
            top, bottom = top // common, bottom // common
        self.top, self.bottom, self.root = top, bottom, root if top else 1

    @staticmethod
    def of(x: Quotientable) -> "Quotient":
        if isinstance(x, Quotient):
            return x
        if not isinstance(x, Surd):
            return Quotient(fmpq_poly([rational(x)]))
        if len(x.terms) > 1:
            raise NotRational
        r, c = next(iter(x.terms.items()), (1, Fraction(0)))
        return Quotient(fmpq_poly([rational(c)]), root=r)

    @property
    def degree(self) -> int:
        return int(max(self.top.degree(), self.bottom.degree()))

    def at(self, t: Fraction | Surd) -> Fraction | Surd:
        """Raises ZeroDivisionError at a pole."""
        top, bottom = (
            sum((fraction(c) * t**k for k, c in enumerate(p.coeffs())), Fraction(0)) for p in (self.top, self.bottom)
        )
        return top / bottom if self.root == 1 else Surd([(self.root, Fraction(1))]) * top / bottom

    def is_defined(self, spot: Spot) -> bool:
        return spot.sign_of(self.bottom) != 0

    def sign(self, spot: Spot) -> int:
        return spot.sign_of(self.top) * spot.sign_of(self.bottom)

    def signs(self, stretch: Stretch) -> set[int | None]:
        """All the signs that it takes there, and None if somewhere it has no value."""
        spots = [part.start for part in stretch.parts(cuts_of([self]))]
        return {self.sign(spot) if self.is_defined(spot) else None for spot in spots}

    def __add__(self, other: Quotientable) -> "Quotient":
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        other = Quotient.of(other)
        if not (self and other):
            return self or other
        if self.root != other.root:
            raise NotRational
        return Quotient(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom, self.root)

    def __mul__(self, other: Quotientable) -> "Quotient":
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        other = Quotient.of(other)
        g = math.gcd(self.root, other.root)
        return Quotient(self.top * other.top * g, self.bottom * other.bottom, self.root * other.root // g**2)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, n: int) -> "Quotient":
        if n < 0:
            return Quotient(self.bottom, self.top * self.root, self.root) ** -n
        return Quotient(self.top**n * self.root ** (n // 2), self.bottom**n, self.root ** (n % 2))

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom, self.root)

    def __sub__(self, other: Quotientable) -> "Quotient":
        return self + -other

    def __rsub__(self, other: Quotientable) -> "Quotient":
        return -self + other

    def __truediv__(self, other: Quotientable) -> "Quotient":
        return self * Quotient.of(other) ** -1 if isinstance(other, _OPERANDS) else NotImplemented

    def __rtruediv__(self, other: Quotientable) -> "Quotient":
        return self**-1 * other

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        other = Quotient.of(other)
        return (self.top, self.bottom, self.root) == (other.top, other.bottom, other.root)

    def __repr__(self) -> str:
        return f"Quotient({self.top}, {self.bottom}, {self.root})"


_OPERANDS = (Quotient, Surd, Fraction, fmpq, int)
LETTER, NOUGHT = Quotient(fmpq_poly([0, 1])), Quotient.of(0)


def inner(u: Iterable[Quotient], v: Iterable[Quotient]) -> Quotient:
    return sum(map(operator.mul, u, v), NOUGHT)


def least_multiple(p: fmpq_poly, q: fmpq_poly) -> fmpq_poly:
    return p * q // p.gcd(q)


def cuts_of(quotients: Iterable[Quotient]) -> set[Algebraic]:
    """Where any of them is 0 or has no value. Between those, each keeps its sign."""
    return real_roots(p for each in quotients for p in (each.top, each.bottom))


def letters_in(node: tree.Node) -> set[tree.Name]:
    names = {part for part in tree.walk(node) if isinstance(part, tree.Name)}
    return {name for name in names - {E, PI} if len(name.letter) == 1}


class InLetter(Evaluator[Quotient]):
    """`divisors` collects what is divided by, since h/h has no value at 0 though it simplifies to 1."""

    def __init__(self, letter: tree.Name) -> None:
        self.letter = letter
        self.divisors: list[Quotient] = []

    def value(self, node: tree.Node) -> Quotient:
        if isinstance(node, tree.Name) and node.raised.isdecimal() and not self.letter.raised:  # h^(2)
            base = tree.Name(node.letter, node.index, marks=node.marks, source=node.source)
            node = tree.Exponentiation(base, tree.Digits(node.raised))
        found = super().value(node)
        if found.degree > MAX_TYPED_DEGREE:
            raise NotRational
        return found

    def number(self, value: Fraction) -> Quotient:
        return Quotient.of(value)

    def name(self, node: tree.Name) -> Quotient:
        if node != self.letter:
            raise not_a_number(node)
        return LETTER

    def power(self, base: Quotient, exponent: Quotient) -> Quotient:
        p = fraction(exponent.at(Fraction(0))) if exponent.degree < 1 and exponent.root == 1 else None
        bits = max(c.height_bits() for c in (*base.top.coeffs(), *base.bottom.coeffs()))
        if p is None or p.denominator > 2 or abs(p) > MAX_TYPED_DEGREE or abs(p) * bits > MAX_TYPED_BITS:
            raise NotRational
        if p < 0:
            self.divisors.append(base)
        return (self.function("sqrt", [base]) if p.denominator == 2 else base) ** p.numerator

    def function(self, word: str, arguments: Sequence[Quotient]) -> Quotient:
        if word != "sqrt" or arguments[0].degree > 0:
            raise NotRational
        try:
            return Quotient.of(Surd.of(arguments[0].at(Fraction(0))).sqrt())
        except (NotASurd, ValueError):
            raise NotRational from None
