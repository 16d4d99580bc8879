"""Kernels with a proof of their own. In each, g is any function of one point."""

from svmqp.closure.algebra import by_sides, constant_factor, constant_term, mirrored, one_of_difference, one_of_pair
from svmqp.closure.building import divided, elementary, minus, plus, power, times
from svmqp.closure.display import shown
from svmqp.closure.prover import Proof, Prover, is_kernel_as, is_kernel_because
from svmqp.closure.terms import (
    BOTH,
    NEITHER,
    ONLY_X,
    ONLY_Z,
    TWO,
    ZERO,
    Const,
    Elementary,
    Plus,
    Term,
    base_and_exponent,
    coefficient_and_rest,
    terms_of,
)
from svmqp.text.formula import brackets
from svmqp.text.messages import say


def argument_of(term: Term, function: str) -> Term | None:
    """g(x), if the term is function(g(x), g(z))."""
    if isinstance(term, Elementary) and term.name == function and len(term.parts) == 2:
        return one_of_pair(*term.parts)
    return None


def cosine_of_difference(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Elementary((angle,), "cos") if g := one_of_difference(angle):
            features = brackets(shown(elementary("cos", g)), shown(elementary("sin", g)))
            reason = say(
                "Since $cos(a − b) = cos a cos b + sin a sin b$, it has the features {features}.", features=features
            )
            return is_kernel_because(term, reason)
    return None


def minimum(prover: Prover, term: Term) -> Proof | None:
    """min(g(x), g(z)) with g ≥ 0, and its powers."""
    base, exponent = base_and_exponent(term)
    if (
        (g := argument_of(base, "min"))
        and prover.given.span(g).is_nonnegative
        and prover.is_nonnegative_constant(exponent)
    ):
        reason = say(
            "Give each point the interval from 0 to {g}. This is the length that two such intervals share, which is "
            "the inner product of their indicator functions.",
            g=shown(power(g, exponent)),
        )
        return is_kernel_because(term, reason)
    return None


def shifted_minimum(prover: Prover, term: Term) -> Proof | None:
    """c + a·min(g(x), g(z)) or c − a·max(g(x), g(z)), either of which is one minimum."""
    groups = by_sides(terms_of(term))
    c, (a, extreme) = plus(*groups[NEITHER]), coefficient_and_rest(plus(*groups[BOTH]))
    if groups[ONLY_X] or groups[ONLY_Z] or not (g := argument_of(extreme, "min" if a > 0 else "max")):
        return None
    h = plus(c, times(Const(a), g))
    same = elementary("min", h, mirrored(h))
    proof = minimum(prover, same)
    return proof and is_kernel_as(term, same, proof)


def bridge(prover: Prover, term: Term) -> Proof | None:
    """min(a, b) − ab = min(a, b)·(1 − max(a, b))"""
    for part in terms_of(term):
        c, least = coefficient_and_rest(part)
        if g := argument_of(least, "min"):
            b, rest = coefficient_and_rest(minus(part, term))
            if rest == times(g, mirrored(g)):
                same = times(least, minus(Const(c), times(Const(b), elementary("max", g, mirrored(g)))))
                if proof := prover.kernel_as(term, same):
                    return proof
    return None


def _tent(prover: Prover, term: Term) -> tuple[Term, Term] | None:
    """c and g(x), if the term is c − |g(x) − g(z)| with c ≥ 0."""
    c = constant_term(term)
    slope = constant_factor(minus(c, term))
    match divided(minus(c, term), slope):
        case Elementary((difference,), "abs") if g := one_of_difference(difference):
            if prover.is_nonnegative_constant(c) and prover.is_nonnegative_constant(slope):
                return c, times(slope, g)
    return None


def triangle(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Elementary((zero, inner), "max") if zero == ZERO and (tent := _tent(prover, inner)):
            reason = say(
                "Give each point the interval of length {c} that starts at {g}. This is the length that two such "
                "intervals share, which is the inner product of their indicator functions.",
                c=shown(tent[0]),
                g=shown(tent[1]),
            )
            return is_kernel_because(term, reason)
        case Plus() if tent := _tent(prover, term):
            c, g = tent
            span = prover.given.span(g)
            if (span + -span).high <= 2 * prover.given.span(c).low:
                reason = say(
                    "All values of {g} lie in an interval of length {length}. Give each point the function that is −1 "
                    "below its value and +1 above. This is half the inner product of two such functions.",
                    g=shown(g),
                    length=shown(times(TWO, c)),
                )
                return is_kernel_because(term, reason)
    return None


def equality(prover: Prover, term: Term) -> Proof | None:
    if g := argument_of(term, "equal"):
        reason = say("Take one feature for each value of {g}: 1 at the points with that value, else 0.", g=shown(g))
        return is_kernel_because(term, reason)
    return None


def common_divisor(prover: Prover, term: Term) -> Proof | None:
    base, exponent = base_and_exponent(term)
    g = argument_of(base, "gcd")
    if g and prover.is_nonnegative_constant(exponent) and prover.given.is_whole(g) and prover.given.span(g).is_positive:
        reason = say(
            "For each prime, take the least power of it in the two numbers. Each such minimum is a kernel, and "
            "this is their product."
        )
        return is_kernel_because(term, reason)
    return None
