"""Building terms. Each function simplifies only in ways that keep the value wherever the value is defined.

A division by 0 raises ZeroDivisionError.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from svmqp.closure.terms import (
    DIMENSION,
    HALF,
    MINUS_ONE,
    ONE,
    ONES,
    ZERO,
    Arbitrary,
    Big,
    Compound,
    Const,
    Dot,
    Elementary,
    Entry,
    FunctionSort,
    Mapped,
    Param,
    Plus,
    Power,
    Term,
    Times,
    Variable,
    base_and_exponent,
    coefficient_and_rest,
    factors_of,
    is_vector,
    is_whole_number,
    terms_of,
    uses_index,
    walk,
)
from svmqp.core.roots import NotASurd, Surd

MAX_BITS = 4_000  # of a power that is worked out
_ORDER = (Const, Param, Variable, Entry, Dot, Arbitrary, Mapped, Elementary, Big, Times, Plus)
AT_ZERO = {"exp": 1, "cos": 1, "cosh": 1, "sin": 0, "tan": 0, "sinh": 0, "tanh": 0, "arcsin": 0, "arctan": 0, "sign": 0}


def const(value: Fraction | int) -> Const:
    return Const(Fraction(value))


def _in_order(terms: Iterable[Term]) -> tuple[Term, ...]:
    def place(term: Term) -> tuple[bool, bool, int, str, str]:
        rest = coefficient_and_rest(term)[1]
        base = base_and_exponent(rest)[0]
        kind = _ORDER.index(type(base)) if type(base) in _ORDER else len(_ORDER)
        return not isinstance(term, Const), is_vector(term), kind, base.key, rest.key

    return tuple(sorted(terms, key=place))


def plus(*terms: Term) -> Term:
    total: dict[Term, Fraction] = {}
    for c, rest in (coefficient_and_rest(part) for term in terms for part in terms_of(term)):
        total[rest] = total.get(rest, 0) + c
    kept = [rest if c == 1 else times(Const(c), rest) for rest, c in total.items() if c]
    if len(kept) > 1:
        return Plus(_in_order(kept))
    return kept[0] if kept else ZERO


def minus(left: Term, right: Term) -> Term:
    return plus(left, negative(right))


def negative(term: Term) -> Term:
    return times(MINUS_ONE, term)


def times(*factors: Term) -> Term:
    if len(factors) == 1 and not isinstance(factors[0], Times):
        return factors[0]
    c = Fraction(1)
    exponents: dict[Term, list[Term]] = {}
    for part in (part for factor in factors for part in factors_of(factor)):
        if isinstance(part, Const):
            c *= part.value
        else:
            base, exponent = base_and_exponent(part)
            exponents.setdefault(base, []).append(exponent)
    powers = [power(base, plus(*each)) for base, each in exponents.items()]
    if any(isinstance(each, Const | Times) for each in powers):
        return times(Const(c), *powers)
    if not c or not powers:
        return Const(c)
    if len(powers) == 1 and c == 1:
        return powers[0]
    if len(powers) == 1 and isinstance(powers[0], Plus):
        return plus(*(times(Const(c), term) for term in powers[0].parts))
    return Times(_in_order(powers if c == 1 else [Const(c), *powers]))


def divided(top: Term, bottom: Term) -> Term:
    return times(top, power(bottom, MINUS_ONE))


def power(base: Term, exponent: Term) -> Term:
    if exponent == ONE:
        return base
    if exponent == ZERO or base == ONE:
        return ONE
    match base:
        case Const(value) if isinstance(exponent, Const):
            return _number_to_the(value, exponent.value)
        case Elementary((argument,), "exp"):
            return elementary("exp", times(exponent, argument))
        case Elementary((argument,), "abs") if _is_even(exponent):
            return power(argument, exponent)
        case Elementary((angle,), "sin" | "sinh" as name) if _is_even(exponent):
            return Power((Elementary((_up_to_sign(angle),), name), exponent))
        case Power((inner, first)) if is_whole_number(exponent) or _is_never_negative(inner):
            return power(inner, times(first, exponent))
        case Power((inner, first)) if _is_even(first):
            return power(elementary("abs", inner), times(first, exponent))
        case Times(factors) if is_whole_number(exponent) or all(map(_is_never_negative, factors)):
            return times(*(power(factor, exponent) for factor in factors))
    return Power((base, exponent))


def _number_to_the(value: Fraction, exponent: Fraction) -> Term:
    is_small = max(abs(value.numerator), value.denominator).bit_length() * abs(exponent) <= MAX_BITS
    if value == 0 and exponent < 0:
        raise ZeroDivisionError
    if value == 0:
        return ZERO
    if is_small and exponent.denominator == 1:
        return Const(value**exponent.numerator)
    if is_small and exponent.denominator == 2 and value > 0:
        with suppress(NotASurd):
            ((r, c),) = (Surd.of(value).sqrt() ** exponent.numerator).terms.items()
            root = Power((const(r), HALF))
            if r == 1:
                return Const(c)
            return root if c == 1 else Times((Const(c), root))
    return Power((Const(value), Const(exponent)))


def _is_even(term: Term) -> bool:
    return isinstance(term, Const) and term.value % 2 == 0


def _is_never_negative(term: Term) -> bool:
    match term:
        case Const(value):
            return value >= 0
        case Dot((left, right)):
            return left == right
        case Power((base, exponent)):
            return _is_even(exponent) or _is_never_negative(base)
    return isinstance(term, Elementary) and term.name in ("abs", "exp")


def elementary(name: str, *arguments: Term) -> Term:
    first = arguments[0]
    if name in ("min", "max", "gcd", "equal"):
        arguments = _in_order(set(arguments))
    match name, first:
        case "sqrt", _:
            return power(first, HALF)
        case (("min" | "max"), _) if len(arguments) == 1:
            return first
        case "equal", _ if len(arguments) == 1:
            return ONE
        case "gcd", _ if len(arguments) == 1:
            return elementary("abs", first)
        case "abs", _ if _is_never_negative(first):
            return first
        case "abs", _ if (c := coefficient_and_rest(first)[0]) != 1:
            return times(Const(abs(c)), elementary("abs", coefficient_and_rest(first)[1]))
        case "log", Elementary((argument,), "exp"):
            return argument
        case "log", Power((base, Const() as exponent)) if not _is_even(exponent):
            return times(exponent, elementary("log", base))
        case "log", _ if first == ONE:
            return ZERO
        case _ if first == ZERO and name in AT_ZERO:
            return const(AT_ZERO[name])
        case (("cos" | "cosh"), _):
            return Elementary((_up_to_sign(first),), name)
    return Elementary(arguments, name)


def _up_to_sign(term: Term) -> Term:
    """Without bars round any factor, for an even function, which does not need them."""
    return times(*(f.parts[0] if isinstance(f, Elementary) and f.name == "abs" else f for f in factors_of(term)))


def arbitrary(arguments: Iterable[Term], letter: str, index: str, sort: FunctionSort) -> Arbitrary:
    """A kernel is symmetric, so k(z, x) is k(x, z)."""
    return Arbitrary(_in_order(arguments) if sort == FunctionSort.KERNEL else tuple(arguments), letter, index, sort)


def _scalar_and_vector(vector: Term) -> tuple[Term, Term]:
    *scalars, last = factors_of(vector)
    return times(*scalars), last


def dot(left: Term, right: Term) -> Term:
    if ZERO in (left, right):
        return ZERO
    (a, u), (b, v) = _scalar_and_vector(left), _scalar_and_vector(right)
    return times(a, b, Dot(_in_order([u, v])))


def linear(apply: Callable[[Term], Term], vector: Term) -> Term:
    """A linear map of a·u + b·v + …, given what it does to each of u, v, …"""
    if vector == ZERO:
        return ZERO
    pairs = map(_scalar_and_vector, terms_of(vector))
    return plus(*(times(a, linear(apply, u) if isinstance(u, Plus) else apply(u)) for a, u in pairs))


def entry(vector: Term, index: str) -> Term:
    return linear(lambda u: ONE if u == ONES else Entry((u,), index), vector)


def big(operation: str, index: str, body: Term, end: Term = DIMENSION, start: int = 1) -> Term:
    """The index is named for how many sums lie inside, so that Σᵢ xᵢ and Σⱼ xⱼ are one term."""
    inside = [factor for factor in factors_of(body) if operation != "sum" or uses_index(factor, index)]
    outside = [factor for factor in factors_of(body) if factor not in inside]
    body = times(*inside)
    name = f"#{1 + max((int(part.index[1:]) for part in walk(body) if isinstance(part, Big)), default=0)}"
    return times(*outside, Big((with_index(body, index, name), end), operation, name, start))


def rebuilt(term: Term, parts: Iterable[Term]) -> Term:
    """The same operation on other parts."""
    parts = tuple(parts)
    match term:
        case _ if parts == term.parts:
            return term
        case Plus():
            return plus(*parts)
        case Times():
            return times(*parts)
        case Power():
            return power(*parts)
        case Dot():
            return dot(*parts)
        case Entry():
            return entry(parts[0], term.index)
        case Elementary():
            return elementary(term.name, *parts)
        case Big():
            return big(term.operation, term.index, parts[0], parts[1], term.start)
        case Arbitrary():
            return arbitrary(parts, term.letter, term.index, term.sort)
        case Mapped() if parts == (ZERO,):
            return ZERO
    assert isinstance(term, Compound)
    return replace(term, arguments=parts)


def transformed(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with `change` applied to each of its parts, from the inside out."""
    return change(rebuilt(term, (transformed(part, change) for part in term.parts)))


def with_index(term: Term, old: str, new: str) -> Term:
    def renamed(part: Term) -> Term:
        if isinstance(part, Param | Entry | Arbitrary) and part.index == old:
            return replace(part, index=new)
        return Param(new) if part == Param(old) else part

    return term if old == new else transformed(term, renamed)
