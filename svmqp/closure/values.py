"""The value of a term in one example: a fraction while it is one, and then an interval that certainly holds it."""

import math
import operator
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Protocol, TypeAlias

from flint import arb, fmpq

from svmqp.closure.building import AT_ZERO
from svmqp.closure.terms import (
    Arbitrary,
    Big,
    Const,
    Dot,
    Elementary,
    Entry,
    Mapped,
    Param,
    Plus,
    Power,
    Term,
    Times,
    Variable,
)
from svmqp.core.evaluation import IN_FLINT
from svmqp.core.rational import rational

Enclosed: TypeAlias = fmpq | arb
Vector: TypeAlias = tuple[Enclosed, ...]

_MAX_BITS = 20_000
_MAX_TERMS = 100
MAX_SUMMED = 10_000  # in one example


class NoValue(ArithmeticError):
    """The term is undefined here, or the intervals are too wide to tell."""


class Undefined(NoValue):
    """The term certainly has no value here."""


class Meanings(Protocol):
    """What an example takes the letters and the unspecified functions to be."""

    d: int
    summed: int  # how many terms of sums have been worked out

    def letter(self, letter: Param) -> Enclosed | Vector: ...
    def function(self, function: Arbitrary, arguments: Sequence[Enclosed | Vector]) -> Enclosed | Vector: ...
    def matrix(self, mapped: Mapped) -> Sequence[Vector]: ...
    def free_index(self, index: str) -> int: ...


def sign(value: Enclosed) -> int:
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise NoValue


def inner(u: Vector, v: Vector) -> Enclosed:
    return sum(map(operator.mul, u, v), fmpq(0))


def value_of(term: Term, pair: Sequence[Enclosed | Vector], meanings: Meanings, indices: Mapping[str, int]) -> Enclosed:
    """At the pair of points x and z. For a vector it is a tuple."""
    match term:
        case Variable(side):
            return pair[side]
        case Const(value):
            return rational(value)
        case Param(letter) if letter in indices:
            return fmpq(indices[letter])
        case Param(letter, index, is_vector):
            return meanings.letter(Param(letter, str(indices[index]), is_vector) if index in indices else term)
        case Big((body, end), operation, index, start):
            last = value_of(end, pair, meanings, indices)
            if not (isinstance(last, fmpq) and last.q == 1 and start <= last <= _MAX_TERMS):
                raise NoValue
            meanings.summed += int(last.p)
            if meanings.summed > MAX_SUMMED:
                raise NoValue
            items = [value_of(body, pair, meanings, {**indices, index: j}) for j in range(start, int(last.p) + 1)]
            return reduce({"sum": _added, "product": operator.mul, "max": _larger}[operation], items)
    parts = [value_of(part, pair, meanings, indices) for part in term.parts]
    match term:
        case Plus():
            return reduce(_added, parts)
        case Times():
            return reduce(_multiplied, parts)
        case Power():
            return _power(*parts)
        case Dot():
            return inner(*parts)
        case Entry(_, index):
            j = indices[index] if index in indices else meanings.free_index(index)
            if not 1 <= j <= len(parts[0]):
                raise NoValue
            return parts[0][j - 1]
        case Mapped():
            return tuple(inner(row, parts[0]) for row in meanings.matrix(term))
        case Arbitrary(_, letter, index, sort):
            return meanings.function(Arbitrary((), letter, str(indices.get(index, index)), sort), parts)
    assert isinstance(term, Elementary)
    return _function(term.name, parts)


def _added(a: Enclosed, b: Enclosed) -> Enclosed:
    return tuple(map(operator.add, a, b)) if isinstance(a, tuple) else a + b


def _multiplied(a: Enclosed, b: Enclosed) -> Enclosed:
    """A vector is the last factor."""
    if isinstance(b, tuple):
        return tuple(_multiplied(a, each) for each in b)
    return fmpq(0) if a == 0 or b == 0 else a * b


def _larger(a: Enclosed, b: Enclosed) -> Enclosed:
    if a >= b:
        return a
    return b if b >= a else arb(a).max(arb(b))


def _finite(value: arb) -> arb:
    if not (value.is_finite() and abs(value) < 1e300):
        raise NoValue
    return value


def _power(base: Enclosed, exponent: Enclosed) -> Enclosed:
    is_fraction = isinstance(exponent, fmpq)
    if is_fraction and exponent.q == 1 and abs(exponent) <= _MAX_BITS:
        if isinstance(base, arb):
            return _finite(base**exponent.p)
        if base.height_bits() * abs(exponent) <= _MAX_BITS:
            return base**exponent.p
    if base == 0 and exponent > 0:
        return fmpq(0)
    if not base > 0:
        raise Undefined if base <= 0 and not (is_fraction and exponent.q == 1) else NoValue
    if is_fraction and exponent.q == 2 and isinstance(base, fmpq):
        root = fmpq(math.isqrt(int(base.p)), math.isqrt(int(base.q)))
        if root * root == base:
            return _power(root, 2 * exponent)
    return _finite(arb(base) ** arb(exponent))


def _function(name: str, arguments: Sequence[Enclosed]) -> Enclosed:
    t = arguments[0]
    match name:
        case "abs":
            return abs(t)
        case "sign":
            return fmpq(sign(t))
        case "max":
            return reduce(_larger, arguments)
        case "min":
            return -reduce(_larger, [-each for each in arguments])
        case "at least":
            return fmpq(int(sign(t - arguments[1]) >= 0))
        case "equal":
            pairs = zip(*arguments, strict=True) if isinstance(t, tuple) else [arguments]
            return fmpq(int(not any(sign(a - b) for a, b in pairs)))
        case "gcd":
            if not all(isinstance(each, fmpq) and each.q == 1 for each in arguments):
                raise NoValue
            return fmpq(math.gcd(*(int(each.p) for each in arguments)))
        case "log" if t <= 0:
            raise Undefined
        case "arcsin" | "arccos" if abs(t) > 1:
            raise Undefined
        case "log" if t == 1:
            return fmpq(0)
        case _ if t == 0 and name in AT_ZERO:
            return fmpq(AT_ZERO[name])
    return _finite(getattr(arb(t), IN_FLINT[name])())
