"""Functions ψ of negative type, which behave like squared distances: vᵀΨv ≤ 0 whenever Σvᵢ = 0.

By Schoenberg's theorem, those are exactly the ψ for which exp(−tψ) is a kernel for every t > 0. Such a ψ has
2ψ(x, z) ≥ ψ(x, x) + ψ(z, z), so it is nowhere negative if it is not negative where z = x.
"""

from collections.abc import Callable

from svmqp.closure.algebra import by_sides, constant_factor, expanded, mirrored, on_diagonal, one_of_difference
from svmqp.closure.assumptions import Assumptions
from svmqp.closure.building import const, divided, elementary, minus, negative, plus, power, times, transformed
from svmqp.closure.display import shown
from svmqp.closure.known import argument_of
from svmqp.closure.prover import Proof, Prover, each_of, is_kernel_because
from svmqp.closure.spans import Span
from svmqp.closure.terms import (
    BOTH,
    HALF,
    MINUS_ONE,
    ONE,
    ONLY_X,
    ONLY_Z,
    TWO,
    ZERO,
    Arbitrary,
    Big,
    Dot,
    Elementary,
    Plus,
    Power,
    Term,
    Variable,
    base_and_exponent,
    factors_of,
    is_whole_number,
    terms_of,
    walk,
)
from svmqp.text.messages import Message, say

NEGATIVE_TYPE = say(
    "A symmetric $ψ$ is of negative type if $vᵀΨv ≤ 0$ whenever the entries of $v$ add up to 0, as a squared distance "
    "is. By Schoenberg's theorem, $exp(−tψ)$ is then a kernel for every $t > 0$."
)


def _because(term: Term, reason: Message, *premises: Proof) -> Proof:
    return Proof(
        say("{psi} is of negative type. {reason}", psi=shown(term), reason=reason), [Proof(NEGATIVE_TYPE), *premises]
    )


def _like_a_distance(prover: Prover, term: Term) -> Proof | None:
    """A proof that the term is of negative type, if it is also never negative."""
    return prover.of_negative_type(term) if prover.given.span(on_diagonal(term)).is_nonnegative else None


def squared_distance(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Dot((difference, same)) if difference == same and one_of_difference(difference):
            return _because(term, say("It is a squared distance."))
        case Power((difference, two)) if two == TWO and one_of_difference(difference):
            return _because(term, say("It is a squared distance."))
        case Power((Elementary((difference,), "sin"), two)) if two == TWO and one_of_difference(difference):
            return _because(term, say("It is the squared distance between two points of a circle of diameter 1."))
    return None


def combination(prover: Prover, term: Term) -> Proof | None:
    """c + g(x) + g(z) + a₁ψ₁ + a₂ψ₂ + …, with no negative a."""
    groups = by_sides(terms_of(term))
    if mirrored(plus(*groups[ONLY_X])) != plus(*groups[ONLY_Z]):
        return None
    if not groups[BOTH]:
        return _because(term, say("It has the form $g(x) + g(z)$, for which $vᵀΨv = 0$."))
    if isinstance(term, Plus) and (proofs := each_of(prover.of_negative_type, groups[BOTH])):
        return _because(term, say("Sums keep that property, and a part $g(x) + g(z)$ adds nothing to $vᵀΨv$."), *proofs)
    if isinstance(term, Big) and term.operation == "sum" and (proof := prover.of_negative_type(term.parts[0])):
        return _because(term, say("Sums keep that property."), proof)
    a = constant_factor(term)
    rest = times(*(factor for factor in factors_of(term) if factor.sides))
    if a != ONE and prover.is_nonnegative_constant(a) and (proof := prover.of_negative_type(rest)):
        return _because(term, say("The factor {a} is not negative.", a=shown(a)), proof)
    return None


def minus_kernel(prover: Prover, term: Term) -> Proof | None:
    if proof := prover.kernel(negative(term)):
        return _because(term, say("It is minus a kernel."), proof)
    return None


def concave_function(prover: Prover, term: Term) -> Proof | None:
    """ψᵃ for 0 ≤ a ≤ 1, and log ψ."""
    base, a = base_and_exponent(term)
    if isinstance(base, Elementary) and base.name == "abs":
        base, a = power(base, TWO), times(HALF, a)
    if (
        a != ONE
        and not a.sides
        and prover.given.span(a) <= Span.between(0, 1)
        and (proof := _like_a_distance(prover, base))
    ):
        reason = say("A power $ψ^a$ with $0 ≤ a ≤ 1$ is an average of positive multiples of $1 − exp(−tψ)$.")
        return _because(term, reason, proof)
    if isinstance(term, Elementary) and term.name == "log" and (proof := _like_a_distance(prover, term.parts[0])):
        return _because(term, say("$log ψ$ is an integral of positive multiples of $exp(−t) − exp(−tψ)$."), proof)
    return None


def maximum(prover: Prover, term: Term) -> Proof | None:
    """max(a, b) and −min(a, b) are ½|a − b| ± ½(a + b)."""
    factor = constant_factor(term)
    extreme = divided(term, factor)
    for function, sign in (("max", ONE), ("min", MINUS_ONE)):
        if (g := argument_of(extreme, function)) and prover.is_nonnegative_constant(times(sign, factor)):
            z = mirrored(g)
            same = plus(times(HALF, factor, plus(g, z)), times(HALF, sign, factor, elementary("abs", minus(g, z))))
            return _rewritten(prover, term, same)
    return None


def chi_squared(prover: Prover, term: Term) -> Proof | None:
    """(a − b)²/(a + b) = a + b − 4ab/(a + b)"""
    for base, exponent in map(base_and_exponent, factors_of(term)):
        if exponent == TWO and (a := one_of_difference(base)):
            for g in (a, negative(a)):
                total = plus(g, mirrored(g))
                if term == divided(power(base, TWO), total):
                    return _rewritten(prover, term, minus(total, divided(times(const(4), g, mirrored(g)), total)))
    return None


def multiplied_out(prover: Prover, term: Term) -> Proof | None:
    return _rewritten(prover, term, expanded(term))


def _rewritten(prover: Prover, term: Term, same: Term) -> Proof | None:
    proof = prover.of_negative_type(same)
    return proof and _because(term, say("It equals {other}.", other=shown(same)), proof)


def exponential_of_distance(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Elementary((exponent,), "exp") if proof := prover.of_negative_type(negative(exponent)):
            return is_kernel_because(term, say("It is $exp(−ψ)$ for a $ψ$ of negative type."), proof)
    return None


def inverse_of_distance(prover: Prover, term: Term) -> Proof | None:
    match term:
        case Power((base, s)) if prover.is_nonnegative_constant(negative(s)) and (
            proof := _like_a_distance(prover, base)
        ):
            reason = say(
                "For $ψ > 0$, a negative power of $ψ$ is an integral of positive multiples of the kernels $exp(−tψ)$."
            )
            return is_kernel_because(term, reason, proof)
    return None


def centred_distance(prover: Prover, term: Term) -> Proof | None:
    """Such as ‖x‖ + ‖z‖ − ‖x − z‖. The origin joins the points, so nothing that is given about them may be used."""
    if not isinstance(term, Plus) or any(isinstance(part, Arbitrary) for part in walk(term)):
        return None
    about_letters = {known: span for known, span in prover.given.spans.items() if not known.sides}
    anywhere = Prover(Assumptions(about_letters), [], prover.distance_rules)
    span = anywhere.given.span
    at_origin = transformed(term, lambda part: ZERO if isinstance(part, Variable) and part.side == 1 else part)
    at_origin = transformed(at_origin, lambda part: ZERO if _is_power_of_0(part, span) else part)
    if at_origin != ZERO or not all(_is_defined_everywhere(part, span) for part in walk(term)):
        return None
    if proof := anywhere.of_negative_type(negative(term)):
        reason = say(
            "It is 0 when a point is the origin. So add the origin to the points, with a weight that makes $Σvᵢ = 0$."
        )
        return is_kernel_because(term, reason, proof)
    return None


def _is_power_of_0(part: Term, span: Callable[[Term], Span]) -> bool:
    return isinstance(part, Power) and part.parts[0] == ZERO and span(part.parts[1]).is_positive


def _is_defined_everywhere(part: Term, span: Callable[[Term], Span]) -> bool:
    match part:
        case Power((base, exponent)) if part.sides:
            return span(exponent).is_positive and (span(base).is_nonnegative or is_whole_number(exponent))
        case Elementary(_, function) if part.sides:
            return function in ("abs", "min", "max")
    return True
