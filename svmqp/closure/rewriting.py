"""Rules that write a formula in another way, and then ask again."""

from fractions import Fraction

import numpy as np
from flint import fmpq

from svmqp.closure.algebra import at_points, by_sides, expanded, mirrored, one_of_difference
from svmqp.closure.building import divided, elementary, minus, plus, power, rebuilt, times, transformed
from svmqp.closure.display import shown
from svmqp.closure.prover import Proof, Prover, is_kernel_because
from svmqp.closure.terms import (
    BOTH,
    HALF,
    MINUS_ONE,
    NEITHER,
    ONE,
    PI,
    TWO,
    Arbitrary,
    Const,
    Elementary,
    FunctionSort,
    Plus,
    Power,
    Term,
    Variable,
    base_and_exponent,
    factors_of,
    terms_of,
    walk,
)
from svmqp.core.definite import holds_exactly
from svmqp.core.rational import rational
from svmqp.text.messages import say

MAX_LISTED_POINTS = 12


def by_identities(prover: Prover, term: Term) -> Proof | None:
    """sin² = 1 − cos², arccos = π/2 − arcsin, |a − b| = a + b − 2 min(a, b), and min(a + c, b + c) = min(a, b) + c."""

    def identity(part: Term) -> Term:
        match part:
            case Power((Elementary((angle,), "sin"), two)) if two == TWO and angle.sides == BOTH:
                return minus(ONE, power(elementary("cos", angle), TWO))
            case Elementary((t,), "arccos"):
                return minus(times(HALF, PI), elementary("arcsin", t))
            case Elementary((difference,), "abs") if g := one_of_difference(difference):
                return minus(plus(g, mirrored(g)), times(TWO, elementary("min", g, mirrored(g))))
            case Elementary((a, b), "min" | "max"):
                a, b = expanded(a), expanded(b)
                shared = plus(*set(terms_of(a)) & set(terms_of(b)))
                return plus(shared, rebuilt(part, [minus(a, shared), minus(b, shared)]))
        return part

    same = transformed(term, identity)
    return None if same == term else prover.kernel_as(term, expanded(same))


def with_known_values(prover: Prover, term: Term) -> Proof | None:
    """As on a sphere, where ‖x‖² is 1."""

    def known(part: Term) -> Term:
        span = prover.given.span(part)
        return Const(span.low) if part.sides and isinstance(span.low, Fraction) and span.low == span.high else part

    same = transformed(expanded(term), known) if prover.given.spans else term
    if same not in (term, expanded(term)) and (proof := prover.kernel(same)):
        return is_kernel_because(term, say("By what is given, it equals {other}.", other=shown(same)), proof)
    return None


def over_one_denominator(prover: Prover, term: Term) -> Proof | None:
    """1 − ψ/(ψ + c) = c/(ψ + c)"""
    powers = [base_and_exponent(factor) for part in terms_of(term) for factor in factors_of(part)]
    below = {base for base, exponent in powers if exponent == MINUS_ONE and base.sides == BOTH}
    if not isinstance(term, Plus) or len(below) != 1:
        return None
    (bottom,) = below
    return prover.kernel_as(term, divided(expanded(plus(*(times(part, bottom) for part in term.parts))), bottom))


def about_a_fixed_point(prover: Prover, term: Term) -> Proof | None:
    """From a kernel k = φ·φ and a fixed point a: the features φ(x) − φ(a), or the part of φ(x) across φ(a)."""
    for part in walk(term) if isinstance(term, Plus) else ():
        if not (isinstance(part, Arbitrary) and part.sort == FunctionSort.KERNEL and part.sides == {0}):
            continue
        points = by_sides(part.parts)
        if not points[NEITHER]:
            continue
        (a,), (x,) = points[NEITHER], points[part.sides]
        z = mirrored(x)
        xz, xa, za, aa = (rebuilt(part, pair) for pair in [(x, z), (x, a), (z, a), (a, a)])
        if term == minus(plus(xz, aa), plus(xa, za)):
            reason = say(
                "If the kernel in it has the features $φ(x)$, it has $φ(x) − φ(a)$, with {a} for $a$.", a=shown(a)
            )
            return is_kernel_because(term, reason)
        if term in (minus(xz, divided(times(xa, za), aa)), minus(times(xz, aa), times(xa, za))):
            reason = say(
                "If the kernel in it has the features $φ(x)$, it has a multiple of the part of $φ(x)$ that is "
                "perpendicular to $φ(a)$, with {a} for $a$.",
                a=shown(a),
            )
            return is_kernel_because(term, reason)
    return None


def on_every_point(prover: Prover, term: Term) -> Proof | None:
    """Where there are only a few points, one Gram matrix settles it."""
    points = prover.given.choices.get(Variable(0, False))
    if not points or len(points) > MAX_LISTED_POINTS:
        return None
    K = np.full((len(points), len(points)), fmpq(0))
    for i, j in np.ndindex(K.shape):
        value = at_points(term, Const(points[i]), Const(points[j]))
        if not isinstance(value, Const):
            return None
        K[i, j] = rational(value.value)
    reason = say("Its Gram matrix on all the points that there are is positive semidefinite, in exact arithmetic.")
    return is_kernel_because(term, reason) if holds_exactly(K) else None
