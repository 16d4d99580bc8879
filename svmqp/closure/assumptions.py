"""What is given about the points, the letters and the functions, and what follows for the sign and size of a term."""

import math
import operator
from dataclasses import dataclass, field, replace
from enum import Enum
from fractions import Fraction
from functools import reduce

from svmqp.closure.algebra import mirrored, on_diagonal
from svmqp.closure.building import entry, negative, plus, times
from svmqp.closure.spans import ANY, NONNEGATIVE, POSITIVE, End, Span
from svmqp.closure.terms import (
    BOTH,
    DIMENSION,
    EVERY,
    HALF,
    ONLY_Z,
    PI,
    ZERO,
    Arbitrary,
    Big,
    Const,
    Dot,
    Elementary,
    Entry,
    FunctionSort,
    Param,
    Plus,
    Power,
    Term,
    Times,
    Variable,
    coefficient_and_rest,
    has_bare_point,
    is_vector,
    is_whole_number,
    terms_of,
)

RUNNING_INDICES = ("i", "j", "k", "l", "m", "n")  # "aᵢ > 0" speaks of every a
_MAX_EXPONENT = 100
_INF = math.inf
_ODD: dict[End, End] = {Fraction(0): Fraction(0)}
_INCREASING = {
    "exp": (math.exp, {-_INF: Fraction(0), Fraction(0): Fraction(1)}),
    "log": (math.log, {Fraction(1): Fraction(0)}),
    "sinh": (math.sinh, _ODD),
    "tanh": (math.tanh, _ODD | {-_INF: Fraction(-1), _INF: Fraction(1)}),
    "arctan": (math.atan, _ODD),
}
_RANGES = {
    "exp": POSITIVE,
    "cosh": Span.between(1, _INF),
    **dict.fromkeys(["sin", "cos", "sign"], Span.between(-1, 1)),
    **dict.fromkeys(["equal", "at least"], Span.between(0, 1)),
    **dict.fromkeys(["gcd", "arccos"], NONNEGATIVE),
}


class MatrixSort(Enum):
    ANY = 0
    SYMMETRIC = 1
    SEMIDEFINITE = 2
    DEFINITE = 3
    POSITIVE_DIAGONAL = 4  # the proofs allow zeros too


@dataclass
class Assumptions:
    """Each holds for every pair of points. `dimension` is None if x may have any number of coordinates."""

    spans: dict[Term, Span] = field(default_factory=dict)
    nonzero: set[Term] = field(default_factory=set)
    whole: set[Term] = field(default_factory=set)
    choices: dict[Term, tuple[Fraction, ...]] = field(default_factory=dict)
    matrices: dict[str, MatrixSort] = field(default_factory=dict)
    dimension: int | None = None

    @property
    def subjects(self) -> list[Term]:
        """The terms of which something is known."""
        return [*self.spans, *self.nonzero, *self.whole, *self.choices]

    def assume(self, term: Term, span: Span) -> None:
        """Record that the term lies in the span, with what follows at once. Raises ValueError if it cannot."""
        shift, scale, core = _normalised(term)
        span = (span + Span.at(-shift)) * Span.at(1 / scale)
        if (self.span(core) & span).is_empty:
            raise ValueError
        if isinstance(core, Const):
            return
        key = general(core)
        self.spans[key] = self.spans.get(key, ANY) & span
        match key:
            case Arbitrary((), sort=FunctionSort.KERNEL) if (span & NONNEGATIVE).is_empty:  # k(x, x) ≥ 0
                raise ValueError
            case Elementary((inner,), "abs"):
                self.assume(inner, Span(-span.high, span.high, span.high_is_open, span.high_is_open))
            case Power((inner, exponent)) if exponent == HALF:
                self.assume(inner, (span & NONNEGATIVE).to_the(2))
        if key.sides == BOTH:
            self.assume(on_diagonal(key), span)

    def is_whole(self, term: Term) -> bool:
        match term:
            case Plus() | Times():
                return all(map(self.is_whole, term.parts))
            case Power((base, exponent)):
                return self.is_whole(base) and self.is_whole(exponent) and self.span(exponent).is_nonnegative
        is_index = isinstance(term, Param) and term.letter.startswith("#")
        return is_whole_number(term) or is_index or term == DIMENSION or not self.whole.isdisjoint(self._known_as(term))

    def span(self, term: Term) -> Span:
        """An interval that holds the term's value wherever it has one."""
        if isinstance(term, Const):
            return Span.at(term.value)
        shift, scale, core = _normalised(term)
        span = self._from_parts(core)
        for name in self._known_as(core):
            if name in self.spans:
                span &= self.spans[name]
            if name in self.nonzero and span.is_nonnegative:
                span &= POSITIVE
        if span.is_positive and self.is_whole(core):
            span &= Span.between(1, _INF)
        return span if core is term else span * Span.at(scale) + Span.at(shift)

    def _known_as(self, term: Term) -> list[Term]:
        """f(x) > 0 for x > 0 says nothing of f(−x), as −x may lie outside the domain."""
        names = known_as(term)
        is_elsewhere = isinstance(term, Arbitrary) and not all(isinstance(each, Variable) for each in term.parts)
        if is_elsewhere and any(map(has_bare_point, self.subjects)):
            return [name for name in names if name.parts]
        return names

    def _from_parts(self, term: Term) -> Span:
        match term:
            case Param() if term == PI:
                return Span(Fraction("3.14159"), Fraction("3.1416"))
            case Param() if term == DIMENSION:
                return POSITIVE
            case Param(letter) if letter.startswith("#"):
                return NONNEGATIVE
            case Plus(terms):
                return reduce(operator.add, map(self.span, terms))
            case Times(factors):
                return reduce(operator.mul, map(self.span, factors))
            case Power((base, exponent)):
                return self._of_power(self.span(base), exponent)
            case Dot((left, right)) if left == right:
                return NONNEGATIVE
            case Dot((left, right)) if self.span(times(entry(left, EVERY), entry(right, EVERY))).is_nonnegative:
                return NONNEGATIVE
            case Arbitrary((first, second), sort=FunctionSort.KERNEL) if first == second:
                return NONNEGATIVE
            case Big((body, _)) if self.span(body).is_nonnegative:
                return NONNEGATIVE
            case Elementary(arguments, name):
                return _of_function(name, [self.span(each) for each in arguments if not is_vector(each)])
        return ANY

    def _of_power(self, base: Span, exponent: Term) -> Span:
        if isinstance(exponent, Const) and exponent.value < 0:
            return self._of_power(base, negative(exponent)).inverse()
        if isinstance(exponent, Const) and is_whole_number(exponent) and exponent.value <= _MAX_EXPONENT:
            return base.to_the(int(exponent.value))
        if exponent == HALF:
            fixed: dict[End, End] = {Fraction(0): Fraction(0), Fraction(1): Fraction(1)}
            return (base & NONNEGATIVE).through(math.sqrt, fixed) & (POSITIVE if base.is_positive else NONNEGATIVE)
        if base.is_positive:
            return POSITIVE
        return NONNEGATIVE if base.is_nonnegative else ANY


def _of_function(name: str, arguments: list[Span]) -> Span:
    if name in _INCREASING:
        return arguments[0].through(*_INCREASING[name]) & _RANGES.get(name, ANY)  # type: ignore[arg-type]
    if name == "abs":
        return abs(arguments[0])
    if name == "min":
        return -_of_function("max", [-argument for argument in arguments])
    if name == "max":
        low, low_is_open = max((each.low, each.low_is_open) for each in arguments)
        high, high_is_closed = max((each.high, not each.high_is_open) for each in arguments)
        return Span(low, high, low_is_open, not high_is_closed)
    return _RANGES.get(name, ANY)


def _normalised(term: Term) -> tuple[Fraction, Fraction, Term]:
    """a, b and t with term = a + b·t, so that what is known of 2t − 1 is known of t."""
    first, *others = terms_of(term)
    if isinstance(first, Const) and not others:
        return first.value, Fraction(1), ZERO
    shift, rest = (first.value, others) if isinstance(first, Const) else (Fraction(0), [first, *others])
    scale = coefficient_and_rest(rest[0])[0]
    return shift, scale, term if shift == 0 and scale == 1 else times(Const(1 / scale), plus(*rest))


def general(term: Term) -> Term:
    """What a condition on this term speaks of: "f(z) > 0" of every value of f, and "xᵢ > 0" of every coordinate."""
    if term.sides == ONLY_Z:
        term = mirrored(term)
    if isinstance(term, Param | Entry | Arbitrary) and term.index in RUNNING_INDICES:
        term = replace(term, index=EVERY)
    if isinstance(term, Arbitrary):
        are_points = all(isinstance(argument, Variable) for argument in term.parts)
        if are_points and len(term.sides) == len(term.parts):
            return replace(term, arguments=())
    return term


def known_as(term: Term) -> list[Term]:
    """The terms under which conditions on this one are recorded."""
    names = [term, mirrored(term)] if 1 in term.sides else [term]
    if isinstance(term, Arbitrary):
        names.append(replace(term, arguments=()))
    indexed = [name for name in names if isinstance(name, Param | Entry | Arbitrary)]
    return names + [replace(name, index=EVERY) for name in indexed if _is_running(name.index)]


def _is_running(index: str) -> bool:
    return index in RUNNING_INDICES or index.isdecimal() or index.startswith("#")
