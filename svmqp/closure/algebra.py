"""Rearranging terms: exchanging x and z, multiplying out, and telling what depends on which point."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from svmqp.closure.building import (
    const,
    dot,
    elementary,
    entry,
    linear,
    negative,
    plus,
    rebuilt,
    times,
    transformed,
    with_index,
)
from svmqp.closure.terms import (
    BOTH,
    DIMENSION,
    MINUS_ONE,
    NEITHER,
    ONE,
    ONLY_X,
    ONLY_Z,
    Arbitrary,
    Big,
    Const,
    Dot,
    Elementary,
    Mapped,
    Param,
    Plus,
    Power,
    Term,
    Times,
    Variable,
    coefficient_and_rest,
    factors_of,
    is_vector,
    terms_of,
    walk,
)

MAX_TERMS = 400
MAX_POWER = 20


class TooLong(ArithmeticError):
    """Multiplied out, it would have over `MAX_TERMS` terms."""


def mirrored(term: Term) -> Term:
    """k(z, x)"""
    return transformed(term, lambda part: replace(part, side=1 - part.side) if isinstance(part, Variable) else part)


def on_diagonal(term: Term) -> Term:
    """k(x, x)"""
    return transformed(term, lambda part: replace(part, side=0) if isinstance(part, Variable) else part)


def at_points(term: Term, *points: Term) -> Term:
    """k(a, b): the term with these in place of x and z."""
    return transformed(term, lambda part: points[part.side] if isinstance(part, Variable) else part)


def by_sides(terms: Iterable[Term]) -> dict[frozenset[int], list[Term]]:
    """The terms that depend on neither point, only on x, only on z, and on both."""
    groups: dict[frozenset[int], list[Term]] = {NEITHER: [], ONLY_X: [], ONLY_Z: [], BOTH: []}
    for term in terms:
        groups[term.sides].append(term)
    return groups


def constant_term(term: Term) -> Term:
    """The part of a sum that depends on neither point."""
    return plus(*by_sides(terms_of(term))[NEITHER])


def constant_factor(term: Term) -> Term:
    return times(*by_sides(factors_of(term))[NEITHER])


def one_of_pair(first: Term, second: Term) -> Term | None:
    """g(x), if the two are g(x) and g(z) in either order."""
    if first.sides == ONLY_Z:
        first, second = second, first
    return first if first.sides in (ONLY_X, NEITHER) and mirrored(first) == second else None


def one_of_difference(term: Term) -> Term | None:
    """g(x), if the term is g(x) − g(z)."""
    groups = by_sides(terms_of(expanded(term)))
    if groups[NEITHER] or groups[BOTH]:
        return None
    return one_of_pair(plus(*groups[ONLY_X]), negative(plus(*groups[ONLY_Z])))


def expanded(term: Term) -> Term:
    """Products and inner products of sums multiplied out; and what depends on x and on z pulled apart, if it can be."""
    match term:
        case Plus(terms):
            return plus(*map(expanded, terms))
        case Times(factors):
            return _multiplied(map(expanded, factors))
        case Power((base, Const(n))) if n.denominator == 1 and n > 1 and isinstance(inner := expanded(base), Plus):
            if n > MAX_POWER:
                raise TooLong
            return _multiplied([inner] * int(n))
        case Dot((left, right)):
            return linear(lambda u: linear(lambda v: dot(u, v), expanded(right)), expanded(left))
        case Mapped((vector,)):
            return linear(lambda u: rebuilt(term, [u]), expanded(vector))
        case Big((body, _), "sum"):
            return plus(*(rebuilt(term, [part, term.parts[1]]) for part in terms_of(expanded(body))))
        case Elementary((angle,), "cos" | "sin" | "cosh" | "sinh") if angle.sides == BOTH:
            return _by_addition_formula(term, angle)
    return term


def _multiplied(factors: Iterable[Term]) -> Term:
    total: Term = ONE
    for count, factor in enumerate(factors):
        pairs = list(product(terms_of(total), terms_of(factor)))
        if len(pairs) > 5 * MAX_TERMS or count >= MAX_TERMS:
            raise TooLong
        total = plus(*(times(a, b) for a, b in pairs))
        if len(terms_of(total)) > MAX_TERMS:
            raise TooLong
    return total


def _by_addition_formula(term: Elementary, angle: Term) -> Term:
    """cos(a + b) = cos a cos b − sin a sin b, and its kin, where a depends only on x and b only on z."""
    groups = by_sides(terms_of(expanded(angle)))
    if groups[BOTH] or groups[NEITHER]:
        return term
    even, odd = ("cosh", "sinh") if term.name.endswith("h") else ("cos", "sin")

    def even_and_odd(angle: Term) -> tuple[Term, Term]:
        if coefficient_and_rest(terms_of(angle)[0])[0] < 0:
            return elementary(even, negative(angle)), negative(elementary(odd, negative(angle)))
        return elementary(even, angle), elementary(odd, angle)

    (cos_a, sin_a), (cos_b, sin_b) = even_and_odd(plus(*groups[ONLY_X])), even_and_odd(plus(*groups[ONLY_Z]))
    if term.name == odd:
        return plus(times(sin_a, cos_b), times(cos_a, sin_b))
    return plus(times(cos_a, cos_b), times(MINUS_ONE if even == "cos" else ONE, sin_a, sin_b))


def in_coordinates(term: Term, d: int) -> Term:
    """With x·z and sums over coordinates written out for d dimensions."""
    if d > MAX_TERMS:
        raise TooLong

    def written_out(part: Term) -> Term:
        match part:
            case Dot(vectors) if part.sides and all(map(_has_plain_coordinates, vectors)):
                return plus(*(times(*(entry(u, str(j + 1)) for u in vectors)) for j in range(d)))
            case Big((body, end), "sum" | "product") if end == DIMENSION or _is_small(end):
                last = int(end.value) if isinstance(end, Const) else d
                items = [_at_index(body, part.index, j) for j in range(part.start, last + 1)]
                return plus(*items) if part.operation == "sum" else times(*items)
        return part

    return transformed(term, written_out)


def _is_small(end: Term) -> bool:
    return isinstance(end, Const) and end.value <= MAX_TERMS


def _has_plain_coordinates(vector: Term) -> bool:
    return not any(isinstance(part, Mapped | Arbitrary) and is_vector(part) for part in walk(vector))


def _at_index(body: Term, index: str, j: int) -> Term:
    return transformed(with_index(body, index, str(j)), lambda part: const(j) if part == Param(str(j)) else part)
