"""Formulas as trees, written with Python's operators:

    w, C, xi = symbols("w C ξ")
    HALF * norm(w) ** 2 + C * summed(xi["i"] ** 2)          ½‖w‖² + C Σᵢ ξᵢ²
    relation(0, "≤", alpha.at(0), "≤", Fraction(1, 4))      0 ≤ α₁ ≤ 1/4

`a * b` is ab, `a @ b` is a·b, and `k(x, z)` applies k. Brackets appear where they are needed. Nothing is simplified.
`str` gives terminal text; `render.tex.tex` and `render.mathml.mathml` give the other forms.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import SupportsFloat, TypeAlias

from svmqp.text.messages import Message, Typeset
from svmqp.text.numbers import number, root_terms, surd

Part: TypeAlias = "Formula | str | SupportsFloat"  # a message is words, and any other string a symbol


class Formula(Typeset):
    """Equality is written once here: dataclasses would compile it for each kind of formula at every start."""

    __array_ufunc__ = None  # so that a NumPy number leaves `2.0 * formula` to us
    __iter__ = None

    def __str__(self) -> str:
        from svmqp.text.render.plain_math import plain

        return plain(self)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((type(self).__name__, *vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __neg__(self) -> "Formula":
        return Negated(self)

    def __add__(self, other: Part) -> "Formula":
        return added([self, other])

    def __radd__(self, other: Part) -> "Formula":
        return added([other, self])

    def __sub__(self, other: Part) -> "Formula":
        return added([self, -formula(other)])

    def __rsub__(self, other: Part) -> "Formula":
        return added([other, -self])

    def __mul__(self, other: Part) -> "Formula":
        return multiplied([self, other])

    def __rmul__(self, other: Part) -> "Formula":
        return multiplied([other, self])

    def __matmul__(self, other: Part) -> "Formula":
        return multiplied([self, other], dotted=True)

    def __truediv__(self, other: Part) -> "Formula":
        return -(self.inner / other) if isinstance(self, Negated) else Ratio(self, formula(other))

    def __rtruediv__(self, other: Part) -> "Formula":
        return formula(other) / self

    def __pow__(self, exponent: Part) -> "Formula":
        return Raised(self, formula(exponent))

    def __getitem__(self, index: Part) -> "Formula":
        return Lowered(self, formula(index))

    def __call__(self, *arguments: Part) -> "Formula":
        return Applied(self, brackets(*arguments))

    def at(self, row: int) -> "Formula":
        """α₁ for row 0: Python counts from 0, and people from 1."""
        return Lowered(self, Numeral(str(row + 1)))


@dataclass(eq=False, repr=False)
class Symbol(Formula):
    """A letter with its marks, as it reads in a terminal: α, ξᵢ*, x⁽²⁾, C₊. Several Latin letters are a name: max."""

    text: str


@dataclass(eq=False, repr=False)
class Numeral(Formula):
    """Digits without a sign: 12, 0.697, 1.5e−07."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(eq=False, repr=False)
class Words(Formula):
    text: str


@dataclass(eq=False, repr=False)
class Negated(Formula):
    inner: Formula


@dataclass(eq=False, repr=False)
class Added(Formula):
    terms: tuple[Formula, ...]


@dataclass(eq=False, repr=False)
class Multiplied(Formula):
    factors: tuple[Formula, ...]
    dotted: bool = False


@dataclass(eq=False, repr=False)
class Ratio(Formula):
    top: Formula
    bottom: Formula


@dataclass(eq=False, repr=False)
class Raised(Formula):
    base: Formula
    exponent: Formula


@dataclass(eq=False, repr=False)
class Lowered(Formula):
    base: Formula
    index: Formula


@dataclass(eq=False, repr=False)
class Radical(Formula):
    inner: Formula


@dataclass(eq=False, repr=False)
class Fenced(Formula):
    left: str
    inner: Formula
    right: str


@dataclass(eq=False, repr=False)
class Applied(Formula):
    function: Formula
    arguments: Formula


@dataclass(eq=False, repr=False)
class Summed(Formula):
    index: Formula
    term: Formula


@dataclass(eq=False, repr=False)
class Related(Formula):
    """sides[0] signs[0] sides[1] signs[1] …"""

    sides: tuple[Formula, ...]
    signs: tuple[str, ...]


@dataclass(eq=False, repr=False)
class Listed(Formula):
    """Items with a mark between them, such as a comma, and if `apart`, a gap."""

    items: tuple[Formula, ...]
    mark: str = ","
    apart: bool = False


@dataclass(eq=False, repr=False)
class Matrix(Formula):
    rows: tuple[tuple[Formula, ...], ...]


HALF, DOTS, NOTHING = Numeral("½"), Symbol("…"), Symbol("")


def formula(part: Part) -> Formula:
    """Any part as a formula. A number is written as `numbers.number` writes it."""
    if isinstance(part, Formula):
        return part
    if isinstance(part, str):
        return Words(part) if isinstance(part, Message) else Symbol(part)
    if terms := root_terms(part):
        return added(_times_root(factor, inside) for inside, factor in terms.items())
    return numeral(number(part))


def numeral(written: str) -> Formula:
    """A number that `numbers` has written: `numeral(datum(x))`."""
    if written.startswith("−"):
        return -numeral(written[1:])
    top, _, bottom = written.partition("/")
    return Ratio(Numeral(top), Numeral(bottom)) if bottom else Numeral(top)


def symbols(letters: str) -> list[Symbol]:
    return [Symbol(letter) for letter in letters.split()]


def added(terms: Iterable[Part]) -> Formula:
    """a + b − c, or 0 if there are no terms."""
    flat: list[Formula] = []
    for term in map(formula, terms):
        flat += term.terms if isinstance(term, Added) else [term]
    if not flat:
        return Numeral("0")
    return flat[0] if len(flat) == 1 else Added(tuple(flat))


def multiplied(factors: Iterable[Part], dotted: bool = False) -> Formula:
    """abc, or a·b·c; 1 if there are no factors. The first one's minus sign becomes that of the product."""
    first, *rest = list(map(formula, factors)) or [Numeral("1")]
    if isinstance(first, Negated) and rest:
        return -multiplied([first.inner, *rest], dotted)
    flat: list[Formula] = []
    for factor in (first, *rest):
        flat += factor.factors if isinstance(factor, Multiplied) and factor.dotted == dotted else [factor]
    return Multiplied(tuple(flat), dotted) if rest else first


def scaled(coefficient: SupportsFloat, term: "Part | None") -> Formula:
    """3x, −x, or the coefficient alone if there is no term."""
    if term is None:
        return formula(coefficient)
    factor = formula(coefficient)
    if factor == Numeral("1"):
        return formula(term)
    return -formula(term) if factor == -Numeral("1") else factor * term


def combination(terms: Iterable[tuple[SupportsFloat, "Part | None"]]) -> Formula:
    """4α₁² − α₂ + 3, without the terms whose coefficient is 0."""
    return added(scaled(coefficient, term) for coefficient, term in terms if coefficient)


def summed(term: Part, *indices: Part) -> Formula:
    """Σᵢ term; or with the indices "i", "j", Σᵢ Σⱼ term."""
    total = formula(term)
    for index in reversed(indices or ("i",)):
        total = Summed(formula(index), total)
    return total


def listed(*items: Part) -> Formula:
    """a, b, c"""
    return formula(items[0]) if len(items) == 1 else Listed(tuple(map(formula, items)))


def spaced(*items: Part, mark: str = "") -> Formula:
    """Formulas and words on one line, with gaps between them, and perhaps a comma as a `mark`."""
    return Listed(tuple(map(formula, items)), mark, apart=True)


def tagged(tag: Part, statement: Part) -> Formula:
    """x₁:   statement"""
    return spaced(tag, statement, mark=":")


def brackets(*items: Part, pair: str = "()") -> Formula:
    """(a), the vector (a, b), or with another pair, [a, b]."""
    return Fenced(pair[0], listed(*items), pair[1])


def norm(inner: Part) -> Formula:
    return brackets(inner, pair="‖‖")


def absolute(inner: Part) -> Formula:
    return brackets(inner, pair="||")


def sqrt(inner: Part) -> Formula:
    return Radical(formula(inner))


def exact_root(square: SupportsFloat) -> Formula | None:
    """√square in lowest terms, such as 3√5/5, if that is short."""
    found = surd(square)
    return _times_root(*found) if found else None


def _times_root(factor: Fraction, inside: int) -> Formula:
    if inside == 1:
        return formula(factor)
    top = scaled(factor.numerator, sqrt(inside))
    return top if factor.denominator == 1 else top / factor.denominator


def derivative(function: Part, variable: Part) -> Formula:
    """∂L/∂w"""
    return Applied(Symbol("∂"), formula(function)) / Applied(Symbol("∂"), formula(variable))


def relation(*parts: Part) -> Formula:
    """Sides and signs in turn: `relation(0, "≤", alpha, "≤", C)`. Start with `NOTHING` to go on from the last line."""
    return Related(tuple(map(formula, parts[::2])), tuple(map(str, parts[1::2])))


def equation(*sides: Part) -> Formula:
    """a = b = c"""
    return Related(tuple(map(formula, sides)), ("=",) * (len(sides) - 1))


def implies(*statements: Part) -> Formula:
    return Related(tuple(map(formula, statements)), ("⇒",) * (len(statements) - 1))


def matrix(rows: Iterable[Sequence[Part]]) -> Formula:
    return Matrix(tuple(tuple(map(formula, row)) for row in rows))
