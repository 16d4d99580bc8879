"""Sums, vectors and chains of equalities as a worked solution writes them, cut short where they are long."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import SupportsFloat, TypeAlias, TypeVar

import numpy as np

from svmqp.core.rational import Array, Number
from svmqp.derivation.digits import is_lost_in_rounding
from svmqp.text.formula import (
    DOTS,
    Formula,
    Part,
    Symbol,
    added,
    brackets,
    combination,
    exact_root,
    formula,
    listed,
    multiplied,
    relation,
    sqrt,
)
from svmqp.text.messages import Message, in_words
from svmqp.text.numbers import coordinate, is_rounded, surd

Item = TypeVar("Item")
Term: TypeAlias = tuple[Number | Fraction, Formula | None]  # a coefficient, and what it multiplies

MOST_TERMS = 14
MOST_LINES = 14
X, F, K = Symbol("x"), Symbol("f"), Symbol("K")
MORE_LINES = Symbol("⋮")


def shortened(items: Sequence[Item], most: int, gap: Item) -> list[Item]:
    """The first few items and the last."""
    return list(items) if len(items) <= most else [*items[: max(most // 2, 2)], gap, items[-1]]


def lines(formulas: Sequence[Formula]) -> list[Formula]:
    return shortened(formulas, MOST_LINES, MORE_LINES)


def vector(values: "Iterable[Part]", most: int = MOST_TERMS) -> Formula:
    """(3, 3); or just 3, on a line."""
    entries = shortened(list(values), most, DOTS)
    return formula(entries[0]) if len(entries) == 1 else brackets(*entries)


def sum_of(terms: Iterable[Term], most: int = MOST_TERMS) -> Formula:
    """4α₁² + 13/2·α₂² − α₁ + 3, without the terms that are 0."""
    return combination(shortened([term for term in terms if term[0]], most, (1, DOTS)))


def products(first: Iterable[SupportsFloat], second: Iterable[SupportsFloat], most: int = 8) -> list[Formula]:
    """The terms of 3·4 − 1·(−2), without those whose first factor is 0."""
    pairs = [pair for pair in zip(first, second, strict=True) if pair[0]]
    return [multiplied(pair, dotted=True) if pair else DOTS for pair in shortened(pairs, most, None)]


def squares(values: Iterable[SupportsFloat]) -> Formula:
    """3² + (−1)²"""
    return added(DOTS if value is None else formula(value) ** 2 for value in shortened(list(values), 6, None))


def coordinates(letter: str, size: int) -> list[Formula]:
    """x⁽¹⁾, x⁽²⁾, …; or just x, on a line."""
    return [Symbol(coordinate(j, letter)) for j in range(size)] if size > 1 else [Symbol(letter)]


def polynomial(groups: Iterable[list[Term]], most: int = 48) -> Formula:
    """A sum of several kinds of term. If it is long, each kind is cut short."""
    kinds = [[term for term in group if term[0]] for group in groups]
    each = most if sum(map(len, kinds)) <= most else 4
    terms = [term for kind in kinds for term in shortened(kind, each, (1, DOTS))]
    return sum_of(terms, len(terms))


def chain(*sides: Part, value: SupportsFloat | Sequence[SupportsFloat] | Array) -> Formula:
    """a = b = value, with ≈ before a rounded value. The value is a number or a vector.

    No side is said twice, and none whose digits are too few to give the value.
    """
    entries = list(value) if isinstance(value, Sequence | np.ndarray) else [value]
    first, *others = map(formula, sides)
    last = vector(entries, 40)
    shown = [first, *(side for side in others if not is_lost_in_rounding(side, last))]
    return _ending(shown, "≈" if any(map(is_rounded, entries)) else "=", last)


def _ending(sides: Sequence[Part], sign: str, last: Formula) -> Formula:
    parts: list[Part] = [formula(sides[0])]
    for side in map(formula, sides[1:]):
        if str(side) not in (str(parts[-1]), str(last)):
            parts += ["=", side]
    return relation(*parts, sign, last)


def root_chain(*sides: Part, square: SupportsFloat) -> Formula:
    """… = 2√2 ≈ 2.828427"""
    decimals = float(square) ** 0.5
    if isinstance(square, float):
        return chain(*sides, value=decimals)
    if (found := surd(square)) and found[1] == 1:
        return chain(*sides, value=found[0])
    if exact := exact_root(square) or (None if is_rounded(square) else sqrt(square)):
        sides = (*sides, exact)
    return _ending(sides, "≈", formula(decimals))


def several(items: Sequence[Formula | Message]) -> Message:
    """a, b and c"""
    return in_words(shortened(items, 24, DOTS))


def points(rows: Iterable[int]) -> Message:
    return several([X.at(row) for row in rows])


def entry(i: int | str, j: int | str) -> Formula:
    """K₁₃ for the rows 0 and 2; with a comma if the numbers would run together."""
    first, second = (str(index + 1) if isinstance(index, int) else index for index in (i, j))
    return K[first + second] if len(first + second) == 2 else K[listed(first, second)]
