"""From the numbers that someone gave to a full set: whatever they left out takes the best value that fits."""

import numpy as np

from svmqp.certify.allowance import TOL, Allowance
from svmqp.certify.best_scalars import best_scalars
from svmqp.certify.candidate import Candidate, Submitted
from svmqp.certify.nearby import absorb
from svmqp.certify.scores import LAST_DIGIT, Error, scores_of
from svmqp.core.instance import Instance
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, floats_of, rational, rationals, zeros_like


def complete(problem: Problem, claim: Submitted, tol: float, is_rounded: bool) -> tuple[Candidate, Allowance]:
    """`is_rounded` says that the claim came as floats, even if it is now exact."""
    instance, alpha = problem.instance(claim.is_exact), claim.alpha
    scores = scores_of(problem, claim, instance.beta(alpha), is_rounded)
    number = rational if claim.is_exact else float

    # Measuring φ from the centre adds w·centre to the free offset.
    shift = rationals(zeros_like(instance.offset))
    if scores.at_centre != 0:
        shift[problem.program.free_offset] = scores.at_centre / rational(instance.offset[problem.program.free_offset])
    known = {place: number(value + shift[place]) for place, value in claim.scalars.items()}
    if claim.squared_radius is not None:
        place = problem.program.scalars.index(problem.program.radius)
        known[place] = number(claim.squared_radius) - scores.squared_norm
    t = best_scalars(instance, alpha, scores.values, known)

    if len(known) < len(t):  # a scalar that was filled in has the rounding of the point that it came from
        scores = scores._replace(error=Error(*(error + np.max(error) for error in scores.error)))
    allowance = Allowance(problem, alpha, scores, t, tol, in_floats=not claim.is_exact)
    allowance.has_filled_scalars = len(known) < len(t)
    w_from_alpha, pull = scores.w_from_alpha, instance.pull(alpha)
    if claim.w is None and is_rounded and _is_balanced_by_last_digit(instance, alpha):
        pull[problem.program.free_offset] *= 0
    if claim.w is not None and is_rounded:
        w_from_alpha, pull = absorb(problem, alpha, scores, pull - instance.slope(t), allowance)
        pull = pull + instance.slope(t)

    m = instance.surplus(scores.values, t)
    if claim.slack is None:
        xi = instance.slack(m) if allowance.is_strict else _least_slack(instance, alpha, m, allowance)
    else:  # a point's slack belongs to the side of the tube that it is nearer to
        nearer = np.arange(len(m))[:, None] == m.argmin(axis=0)
        xi = np.where(nearer, claim.slack, zeros_like(m))
        allowance.slack_error = LAST_DIGIT * abs(floats_of(xi)) if is_rounded else 0.0
    candidate = Candidate(
        alpha=alpha,
        t=t,
        xi=np.where(instance.counts, xi, zeros_like(m)),
        scores=scores.values,
        w=scores.w,
        squared_norm=scores.squared_norm,
        w_from_alpha=w_from_alpha,
        squared_norm_from_alpha=scores.squared_norm_from_alpha,
        pull=pull,
        t_at_origin=t - shift.astype(t.dtype),
    )
    return candidate, allowance


def _is_balanced_by_last_digit(instance: Instance, alpha: Array) -> bool:
    """In exact work `scores_of` lets the largest β take up Σβ. That is only rounding if it is tiny and β is free."""
    if not (instance.is_exact and instance.program.has_free_offset):
        return False
    beta = instance.beta(alpha)
    row = abs(beta).argmax()
    is_free = not (instance.hinge & (alpha == instance.price))[:, row].any()
    return is_free and float(abs(beta.sum())) <= 4 * LAST_DIGIT * float(abs(beta[row]))


def _least_slack(instance: Instance, alpha: Array, m: Array, allowance: Allowance) -> Array:
    """Below its cap a point should be on the margin. If it is, to within the allowance, C must not charge the rest."""
    error = allowance.surplus_error
    on_margin = abs(floats_of(m)) <= min(allowance.tol, TOL) * allowance.unit + error.arithmetic + error.input
    return np.where(instance.hinge & (alpha < instance.price) & on_margin, zeros_like(m), instance.slack(m))
