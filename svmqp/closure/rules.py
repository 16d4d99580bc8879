"""The closure rules: sums, products, powers and power series of kernels are kernels."""

import math

from svmqp.closure.algebra import by_sides, constant_term, expanded, mirrored, on_diagonal, one_of_pair
from svmqp.closure.assumptions import Assumptions, MatrixSort
from svmqp.closure.building import elementary, minus, negative, plus, power, times
from svmqp.closure.display import name, shown
from svmqp.closure.prover import Proof, Prover, each_of, is_kernel_as, is_kernel_because
from svmqp.closure.terms import (
    BOTH,
    HALF,
    NEITHER,
    ONE,
    ONLY_X,
    ONLY_Z,
    TWO,
    Arbitrary,
    Big,
    Const,
    Dot,
    Elementary,
    FunctionSort,
    Mapped,
    Plus,
    Power,
    Term,
    Times,
    Variable,
    coefficient_and_rest,
    terms_of,
    walk,
)
from svmqp.text.formula import Symbol, equation, multiplied
from svmqp.text.messages import say

_SEMIDEFINITE = (MatrixSort.SEMIDEFINITE, MatrixSort.DEFINITE, MatrixSort.POSITIVE_DIAGONAL)
# Series with no negative coefficient, and a bound within which each converges. arcsin's does wherever it is defined.
_CONVERGES_WITHIN = {"exp": math.inf, "sinh": math.inf, "cosh": math.inf, "arcsin": math.inf, "tan": 1}


def constant(prover: Prover, term: Term) -> Proof | None:
    if prover.is_nonnegative_constant(term):
        return is_kernel_because(
            term, say("It is a constant that is not negative, and its square root is its one feature.")
        )
    return None


def given_kernel(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Arbitrary((first, second), letter, index, FunctionSort.KERNEL) if g := one_of_pair(first, second):
            if isinstance(g, Variable):
                return is_kernel_because(term, say("That is given."))
            reason = say(
                "Its Gram matrix is that of the kernel {k} at the points {g}.", k=name(letter, index), g=shown(g)
            )
            return is_kernel_because(term, reason)
    return None


def inner_product(prover: Prover, term: Term) -> Proof | None:
    if not isinstance(term, Dot):
        return None
    if phi := one_of_pair(*term.parts):
        return is_kernel_because(term, say("It is an inner product, with {map}.", map=_phi(phi)))
    for left, right in (term.parts, term.parts[::-1]):
        if not isinstance(right, Mapped) or prover.given.matrices.get(right.matrix) not in _SEMIDEFINITE:
            continue
        if u := one_of_pair(left, right.parts[0]):
            reason = say(
                "Its matrix is positive semidefinite, and so is $RᵀR$ for some $R$. Take {map}.",
                map=equation(Symbol("φ")("x"), Symbol("R") * shown(u)),
            )
            return is_kernel_because(term, reason)
    return None


def _phi(feature: Term) -> object:
    is_taken = any(isinstance(part, Arbitrary) and part.letter == "φ" for part in walk(feature))
    return equation(Symbol("ψ" if is_taken else "φ")("x"), shown(feature))


def sum_of_kernels(prover: Prover, term: Term) -> Proof | None:
    if isinstance(term, Plus) and (proofs := each_of(prover.kernel, term.parts)):
        return is_kernel_because(term, say("It is a sum of kernels, whose features are theirs side by side."), *proofs)
    if isinstance(term, Big) and term.operation != "max" and (proof := prover.kernel(term.parts[0])):
        if term.operation == "sum":
            return is_kernel_because(term, say("It is a sum of kernels, one for each value of the index."), proof)
        return is_kernel_because(term, say("It is a product of kernels, one for each value of the index."), proof)
    return None


def product_of_kernels(prover: Prover, term: Term) -> Proof | None:
    """c·g(x)·k₁·k₂⋯g(z)"""
    factors = separated(term, prover.given)
    groups = by_sides(factors)
    c, g, kernels = times(*groups[NEITHER]), times(*groups[ONLY_X]), groups[BOTH]
    if factors == [term] or mirrored(g) != times(*groups[ONLY_Z]) or not prover.is_nonnegative_constant(c):
        return None
    if (premises := each_of(prover.kernel, kernels)) is None:
        return None
    inner = times(*kernels)
    if len(kernels) > 1:
        reason = say("It is a product of kernels, whose features are the products of theirs.")
        premises = [is_kernel_because(inner, reason, *premises)]
    if g == ONE:
        if c == ONE and inner == term:
            return premises[0]
        if c == ONE:
            return is_kernel_as(term, inner, *premises)
        reason = say("It is the kernel {k} times {c}, which is not negative.", k=shown(inner), c=shown(c))
    elif not kernels:
        reason = say("It has the single feature {map}.", map=_phi(times(power(c, HALF), g)))
    else:
        reason = say(
            "It is {form} with {g}, which only multiplies each feature by $g(x)$.",
            form=multiplied([Symbol("g")("x"), shown(inner), Symbol("g")("z")], dotted=False),
            g=equation(Symbol("g")("x"), shown(times(power(c, HALF), g))),
        )
    return is_kernel_because(term, reason, *premises)


def separated(term: Term, given: Assumptions) -> list[Term]:
    """The term's factors, with what depends on one point alone taken out of exponentials, roots and the like."""
    if term.sides != BOTH:
        return [term]
    match term:
        case Times(factors):
            return [part for factor in factors for part in separated(factor, given)]
        case Elementary((exponent,), "exp"):
            groups = by_sides(terms_of(expanded(exponent)))
            if groups[ONLY_X] or groups[NEITHER]:
                return [elementary("exp", plus(*terms)) for terms in groups.values() if terms]
        case Power((base, exponent)) if exponent.sides and given.span(base).is_positive:
            return separated(elementary("exp", times(exponent, elementary("log", base))), given)
        case Power((base, exponent)) if not exponent.sides:
            parts = [times(*factors) for factors in by_sides(separated(base, given)).values() if factors]
            can_split = given.is_whole(exponent) or all(given.span(part).is_nonnegative for part in parts)
            if can_split and len(parts) > 1:
                return [power(part, exponent) for part in parts]
        case Elementary((argument,), "abs" | "sign" as function) if len(parts := separated(argument, given)) > 1:
            return [elementary(function, part) for part in parts]
    return [term]


def power_of_kernel(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Power((base, n)) if prover.is_nonnegative_constant(n) and prover.given.is_whole(n):
            if proof := prover.kernel(base):
                return is_kernel_because(term, say("A whole power of a kernel is a product of kernels."), proof)
        case Arbitrary((argument,), sort=FunctionSort.POSITIVE_POLYNOMIAL) if proof := prover.kernel(argument):
            return is_kernel_because(
                term, say("It is a sum of powers of a kernel, with no negative coefficient."), proof
            )
    return None


def series_of_kernel(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Elementary((k,), function) if function in _CONVERGES_WITHIN and (proof := prover.kernel(k)):
            radius = _CONVERGES_WITHIN[function]
            if radius == math.inf or prover.given.span(on_diagonal(k)).high <= radius:  # as k(x, z)² ≤ k(x, x)k(z, z)
                reason = say(
                    "The power series of {function} has no negative coefficient, so this is a limit of sums of powers "
                    "of a kernel.",
                    function=Symbol(function),
                )
                return is_kernel_because(term, reason, proof)
    return None


def geometric_series(prover: Prover, term: Term) -> Proof | None:
    """(c − k)^(−s) and −log(c − k), where k < c."""
    match term:
        case Power((base, exponent)) if prover.is_nonnegative_constant(negative(exponent)):
            largest = math.inf
        case Times((Const(a), Elementary((base,), "log"))) if a < 0:
            largest = 1  # the series begins with −log c
        case _:
            return None
    c = constant_term(base)
    k, span = minus(c, base), prover.given.span
    if not span(on_diagonal(base)).is_nonnegative or span(c).high > largest:
        return None
    if proof := prover.kernel(k):
        reason = say(
            "It is a power series in the kernel {k} with no negative coefficient. The series converges, since the "
            "kernel is below {c} where $z = x$, and so in size everywhere.",
            k=shown(k),
            c=shown(c),
        )
        return is_kernel_because(term, reason, proof)
    return None


def rest_of_series(prover: Prover, term: Term) -> Proof | None:
    """exp(k) − 1, and the like."""
    for part in terms_of(term) if isinstance(term, Plus) else ():
        c, function = coefficient_and_rest(part)
        if c > 0 and isinstance(function, Elementary) and function.name in ("exp", "cosh", "sinh"):
            k = function.parts[0]
            even, odd = plus(ONE, times(HALF, power(k, TWO))), k
            start = {"exp": plus(even, odd), "cosh": even, "sinh": odd}[function.name]
            left = plus(minus(term, part), times(Const(c), start))
            if proofs := each_of(prover.kernel, [k, left]):
                reason = say(
                    "The series of {function} begins with {start}, and all its later terms are kernels. Without those, "
                    "the kernel {left} remains.",
                    function=shown(function),
                    start=shown(start),
                    left=shown(left),
                )
                return is_kernel_because(term, reason, *proofs)
    return None
