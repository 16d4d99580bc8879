"""One example of what a question leaves open: the dimension, the points, the letters and the unspecified functions.

Each is drawn when it is first needed. A function is a table of its values, and a kernel is ψ(u)·ψ(v) for a table ψ.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import TypeVar

from flint import arb, fmpq, fmpq_mat

from svmqp.closure.assumptions import Assumptions, MatrixSort, known_as
from svmqp.closure.spans import Span
from svmqp.closure.terms import (
    DIMENSION,
    EVERY,
    INFINITY,
    ONES,
    PI,
    Arbitrary,
    Entry,
    FunctionSort,
    Mapped,
    Param,
    Term,
    Variable,
    uses_index,
)
from svmqp.closure.values import Enclosed, NoValue, Vector, inner, sign, value_of
from svmqp.core.rational import rational

_SIMPLE = [
    Fraction(text)
    for text in ["1", "2", "0", "-1", "3", "1/2", "-2", "1/4", "-1/2", "3/4", "4", "-3", "5", "1/3", "3/2", "6"]
]
_SCALES = [Fraction(text) for text in ["1", "1", "1/2", "1/4", "1/10", "1/100", "3", "10", "100"]]
_SHARES = [Fraction(text) for text in ["1/2", "1/4", "3/4", "0", "1", "1/10", "9/10", "1/3", "2/3", "1/100", "99/100"]]
_RETRIES = 12

T = TypeVar("T")


class Draw:
    """`variety` runs from 0, for the simplest numbers, to 1."""

    def __init__(self, given: Assumptions, d: int, random: Random, variety: float) -> None:
        self.given, self.d, self.random, self.variety = given, d, random, variety
        self.summed = 0
        self.letters: dict[Param, Enclosed | Vector] = {}
        self.tables: dict[Arbitrary, dict[tuple[Enclosed | Vector, ...], Enclosed | Vector]] = {}
        self.matrices: dict[str, fmpq_mat] = {}
        self._indices: dict[str, int] = {}
        self._scale = self._pick(_SCALES)
        self._rank = self._pick([1, 2, 2, 2, 3])
        self._shape = random.choice(["any", "any", "positive", "small", "unit"])

    def _pick(self, items: Sequence[T]) -> T:
        return self.random.choice(items[: max(2, math.ceil(self.variety * len(items)))])

    def _number(self, term: Term, scale: Fraction = Fraction(1)) -> fmpq:
        """A value that the term may have."""
        for name in known_as(term):
            if name in self.given.choices:
                return rational(self.random.choice(self.given.choices[name]))
        allowed = _simple_values(self.given.span(term), self.given.is_whole(term), scale)
        if not allowed:
            raise NoValue
        return self._pick(allowed)

    def _vector(self, length: int, shape: str) -> Vector:
        values = [self._pick([1, 0, 2, -1, 3, -2]) for _ in range(length)]
        if shape == "unit":  # 2(u·e)u/(u·u) − e has length 1
            values[0] = values[0] or 1
            square = sum(value * value for value in values)
            return tuple(fmpq(2 * values[0] * value, square) - int(j == 0) for j, value in enumerate(values))
        if shape == "any":
            return tuple(map(fmpq, values))
        return tuple(fmpq(abs(value) + 1, 1 if shape == "positive" else 4 * length) for value in values)

    def point(self, x: Variable) -> Enclosed | Vector:
        """A point of the domain."""
        for attempt in range(_RETRIES):
            scale = self._scale / 2 ** (attempt // 3)
            if not x.is_vector:
                point = self._number(x, scale)
            elif attempt % 3 == 1:
                point = self._vector(self.d, "unit")
            else:
                point = tuple(self._number(Entry((x,), str(j + 1)), scale) for j in range(self.d))
                if attempt % 3 == 2 and (total := sum(point)):
                    point = tuple(each / total for each in point)
            if self.allows(point, point):
                return point
        raise NoValue

    def letter(self, letter: Param) -> Enclosed | Vector:
        if letter == DIMENSION:
            return fmpq(self.d)
        if letter == PI:
            return arb.pi()
        if letter == ONES:
            return (fmpq(1),) * self.d
        if letter == INFINITY:
            raise NoValue
        if letter not in self.letters and letter.is_vector:
            self.letters[letter] = tuple(self._number(Entry((letter,), str(j + 1))) for j in range(self.d))
        elif letter not in self.letters:
            self.letters[letter] = self._number(letter, self._pick(_SCALES))
        return self.letters[letter]

    def free_index(self, index: str) -> int:
        return int(index) if index.isdecimal() else self._indices.setdefault(index, len(self._indices) + 1)

    def function(self, function: Arbitrary, arguments: Sequence[Enclosed | Vector]) -> Enclosed | Vector:
        table = self.tables.setdefault(function, {})
        if function.sort == FunctionSort.POSITIVE_POLYNOMIAL:
            return 1 + arguments[0]  # type: ignore[operator]
        entries = [entry for each in arguments for entry in (each if isinstance(each, tuple) else [each])]
        if any(isinstance(entry, arb) for entry in entries):
            raise NoValue  # two such arguments might be equal without our knowing
        if function.sort == FunctionSort.KERNEL:
            for argument in arguments:
                if (argument,) not in table:
                    table[(argument,)] = self._vector(self._rank, self._shape)
            return inner(*(table[(argument,)] for argument in arguments))
        if tuple(arguments) not in table:
            is_vector = function.sort == FunctionSort.VECTOR_FUNCTION
            table[tuple(arguments)] = self._vector(self.d, self._shape) if is_vector else self._number(function)
        return table[tuple(arguments)]

    def matrix(self, mapped: Mapped) -> Sequence[Vector]:
        if mapped.matrix not in self.matrices:
            B = fmpq_mat([self._vector(self.d, "any") for _ in range(self.d)])
            sort = self.given.matrices.get(mapped.matrix, MatrixSort.ANY)
            if sort == MatrixSort.POSITIVE_DIAGONAL:
                B = fmpq_mat([[B[i, j] * int(i == j) for j in range(self.d)] for i in range(self.d)])
            if sort in (MatrixSort.DEFINITE, MatrixSort.POSITIVE_DIAGONAL) and B.det() == 0:
                raise NoValue
            simple = {MatrixSort.ANY: B, MatrixSort.SYMMETRIC: B + B.transpose()}
            self.matrices[mapped.matrix] = simple.get(sort, B * B.transpose())
        A = self.matrices[mapped.matrix]
        A = A.inv() if mapped.inverted else A
        return list(map(tuple, (A.transpose() if mapped.transposed else A).tolist()))

    def allows(self, x: Enclosed | Vector, z: Enclosed | Vector) -> bool:
        """Whether everything that is given holds at this pair of points."""
        given = self.given
        try:
            return (
                all(_lies_in(v, span) for term, span in given.spans.items() for v in self._values(term, x, z))
                and all(sign(v) != 0 for term in given.nonzero for v in self._values(term, x, z))
                and all(_is_whole(v) for term in given.whole for v in self._values(term, x, z))
                and all(v in map(rational, each) for t, each in given.choices.items() for v in self._values(t, x, z))
            )
        except ArithmeticError:
            return False

    def _values(self, term: Term, x: Enclosed | Vector, z: Enclosed | Vector) -> list[Enclosed]:
        """Every value in this example that a condition on the term speaks of."""
        if isinstance(term, Arbitrary) and not term.parts:
            return [
                value for function in self.tables if term in known_as(function) for value in self.values_of(function)
            ]
        if isinstance(term, Param) and term.index == EVERY:
            return [value for letter, value in self.letters.items() if term in known_as(letter)]
        indices = range(1, self.d + 1) if uses_index(term, EVERY) else [1]
        return [value_of(term, (x, z), self, {EVERY: j}) for j in indices]

    def values_of(self, function: Arbitrary) -> list[Enclosed]:
        """All of its table; for a kernel, its Gram matrix row by row."""
        table = list(self.tables[function].values())
        return [inner(u, v) for u in table for v in table] if function.sort == FunctionSort.KERNEL else table


@lru_cache(maxsize=256)
def _simple_values(span: Span, is_whole: bool, scale: Fraction) -> list[fmpq]:
    """Numbers in the span, the simplest first."""
    low, high = span.low, span.high
    values = [scale * value for value in _SIMPLE]
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        values = [low + share * (high - low) for share in _SHARES] + values
    elif isinstance(low, Fraction) and low:
        values = [*(values if low < 0 else []), *(low + value for value in values)]
    elif isinstance(high, Fraction) and high:
        values = [*(values if high > 0 else []), *(high - value for value in values)]
    if is_whole:
        values = [Fraction(round(value)) for value in values]
    return [rational(value) for value in dict.fromkeys(values) if Span.at(value) <= span]


def _is_whole(value: Enclosed) -> bool:
    return isinstance(value, fmpq) and value.q == 1


def _lies_in(value: Enclosed, span: Span) -> bool:
    for end, is_open, side in ((span.low, span.low_is_open, 1), (span.high, span.high_is_open, -1)):
        if isinstance(end, Fraction) and side * sign(value - rational(end)) < int(is_open):
            return False
    return True
