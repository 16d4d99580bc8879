"""Solving by the primal or the dual page in cvxpy: alone, or followed by the active-set finish."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from svmqp import smo
from svmqp.certify.best_scalars import best_scalars
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, floats_of
from svmqp.errors import NotConvergedError
from svmqp.models import catalogue
from svmqp.models.pages import QPPage
from svmqp.solving.active_set.finish import Finisher
from svmqp.solving.answer import Answer
from svmqp.solving.by_smo import smo_and_finish
from svmqp.solving.chunking import in_chunks
from svmqp.solving.estimate import from_estimate
from svmqp.solving.limits import FROM_ZERO
from svmqp.solving.rescaling import Rescaled, Restored
from svmqp.solving.solution import Solution
from svmqp.solving.standard import has_standard_form, require_bounded
from svmqp.text.messages import joined, say

if TYPE_CHECKING:
    from svmqp.models.qp import QP

Side: TypeAlias = Literal["primal", "dual"]
_NAMES = {"primal": say("primal"), "dual": say("dual")}
_TOLERANCE = 1e-4  # of the KKT check, for a solver's own result
_ROUGH = 1e-3  # the tolerance for a chunk that only guesses the support vectors
_FAR = 1e-2  # a QP whose f was off by this share has not done its job


def _page(problem: Problem, side: Side) -> QPPage:
    """A named model's hand-written page, or a typed model's generated one."""
    from svmqp.models import generated

    if (model := catalogue.model_of(problem.program)) is None:
        return QPPage(generated.primal if side == "primal" else generated.dual)
    return model.primal if side == "primal" else model.dual


def formulate(problem: Problem, side: Side) -> "QP":
    return _page(problem, side).formulate(problem)


def _solved(problem: Problem, side: Side, tol: float) -> tuple[Rescaled, Restored]:
    model, page = catalogue.model_of(problem.program), _page(problem, side)
    rescaled = Rescaled(problem, None if model is None else model.rescaling)
    if page.solve is not None:
        return rescaled, rescaled.restore(page.solve(rescaled.problem, tol))
    qp = page.formulate(rescaled.problem)
    qp.optimise(tol)
    return rescaled, rescaled.restore(qp.estimate(rescaled.problem))


def _estimate(problem: Problem, side: Side, tol: float) -> Answer:
    instance = problem.instance()

    def solve(chunk: Problem, may_be_rough: bool) -> tuple[Rescaled, Restored]:
        return _solved(chunk, side, max(tol, _ROUGH) if may_be_rough else tol)

    def least_surplus(result: tuple[Rescaled, Restored]) -> Array:
        rescaled, (alpha, scores, t, _) = result
        t = best_scalars(rescaled.original.instance(), alpha, scores, {}) if t is None else t
        return np.asarray(instance.surplus(scores, t).min(axis=0) / problem.unit)

    rescaled, (alpha, scores, t, w) = in_chunks(problem, solve, least_surplus)
    typical = max(abs(alpha).max(), min(rescaled.s / rescaled.R**2, instance.price.max() or np.inf))
    return from_estimate(problem, rescaled.space, alpha, scores, t, w, typical, _TOLERANCE)


def qp_alone(problem: Problem, side: Side, tol: float) -> Solution:
    require_bounded(problem)
    answer = None
    try:
        answer = _estimate(problem, side, tol)
    finally:
        is_doubtful = answer is None or not answer.report.ok
        if is_doubtful and problem.instance().hard.any() and has_standard_form(problem):
            smo_and_finish(problem, smo.TOL)  # no status is trusted: this raises with a proof if there is no solution
    return Solution(answer, side)


def qp_and_finish(problem: Problem, side: Side, tol: float | None) -> Solution:
    if not has_standard_form(problem):
        return _without_finish(problem, side, tol or 1e-10)
    require_bounded(problem)
    finisher = Finisher(problem)
    try:
        estimate = _estimate(problem, side, tol or 1e-5)
        answer = finisher.finish(estimate.settled)
    except NotConvergedError as failure:
        note = joined([say("The {side} QP did not get there.", side=_NAMES[side]), failure])
        if problem.n > FROM_ZERO:
            rescued = smo_and_finish(problem, smo.TOL)
            notes = (joined([note, say("The finish started from SMO instead.")]), *rescued.remarks)
            return replace(rescued, method=side, remarks=notes, steps=None)
        finisher.notes = [joined([note, say("The finish started from zero.")])]
        answer = finisher.finish()
    else:
        if abs(floats_of(answer.decision) - estimate.decision).max() > _FAR * answer.unit:
            stopped = say(
                "The {side} QP stopped short of the optimum; the finish carried on from there.", side=_NAMES[side]
            )
            finisher.notes.insert(0, stopped)
    return Solution(answer, side, tuple(finisher.notes))


def _without_finish(problem: Problem, side: Side, tol: float) -> Solution:
    """For a typed model that only a QP can take. Its dual does not show the scalars, so the primal finds them."""
    answer = _estimate(problem, "primal", tol)
    if not answer.report.ok:
        raise NotConvergedError(
            joined([say("The solver's answer fails the KKT check."), answer.report.failures[0].message])
        )
    return Solution(answer, "primal", (say("Only the primal QP can solve this model, and no finish follows it."),))
