"""Taking the steps of `descent.py` on a problem: in fractions while they stay short, and else in floats."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmqp.core.inputs import LARGEST
from svmqp.core.instance import Instance
from svmqp.core.rational import Array, Number, rational, zeros_like
from svmqp.descending.history import History, Update
from svmqp.descending.rates import Length, Rate, schedule
from svmqp.descending.subgradients import Iterate, step
from svmqp.descending.unconstrained import Start, Unconstrained, is_mean
from svmqp.descending.unknowns import Variables
from svmqp.errors import InputError
from svmqp.solving.limits import is_homework
from svmqp.text.messages import say

MAX_RECORDED = 50_000_000  # numbers in all the iterates
MAX_PRODUCTS = 20_000_000_000
EXACT_WORK = 100_000  # products of short fractions: under a second
_SHORT_BITS = 300


class Plan(NamedTuple):
    method: str
    visits: list[Array | None]
    rate: Rate | None
    count_margin: bool
    project: bool


class _NotInFractions(Exception):
    """A number is irrational, or the fractions have grown too long."""


def run(start: Start, plan: Plan, exact: bool | None) -> History:
    """In fractions if `exact`; or, if that is None, for a small problem as long as they stay short."""
    problem = start.problem
    size = len(start.w.floats)
    products = size * sum(problem.n if rows is None else len(rows) for rows in plan.visits)
    if len(plan.visits) * size > MAX_RECORDED or products > MAX_PRODUCTS:
        raise InputError(say("So many steps on so large a problem are too much to record. Take fewer steps."))
    allowed = 20 * EXACT_WORK if exact else EXACT_WORK
    if (is_homework(problem) if exact is None else exact) and products <= allowed and start.is_rational():
        with suppress(_NotInFractions):
            return _walk(Unconstrained(problem, start.in_beta, exact=True), start, plan, allowed)
    if exact:
        raise InputError(
            say("These steps cannot be taken in fractions: a number is irrational, or they grow too long.")
        )
    with np.errstate(all="ignore"):
        return _walk(Unconstrained(problem, start.in_beta, exact=False), start, plan, math.inf)


def _walk(J: Unconstrained, start: Start, plan: Plan, work: float) -> History:
    """`work` is how many products of short fractions it may take."""
    averages = plan.method == "pegasos" or is_mean(J.problem.program)
    radius = _squared_radius(J) if plan.project else None

    @lru_cache(maxsize=10_000)
    def term_of(rows: tuple[int, ...]) -> Instance:
        return J.term(np.array(rows), averages)

    rate = _usual_rate(J, plan, averages) if plan.rate is None else schedule(plan.rate, J.problem)
    at = first = start.iterate(J.exact)
    updates = []
    for t, rows in enumerate(plan.visits, start=1):
        term = J.model if rows is None else term_of(tuple(rows.tolist()))
        length = rate(t)
        if J.exact and isinstance(length, float):
            raise _NotInFractions
        eta = J.number(length)
        alpha, g = J.slope(term, rows, at, plan.count_margin)
        at = step(term, at, g, eta)
        if radius is not None:
            at = _projected(J, at, radius)
        if not all(abs(part).max(initial=0) < int(LARGEST) for part in at):
            break
        if J.exact:
            bits = max(x.height_bits() for x in (*at.w, *at.t))
            work -= (alpha.size * len(at.w) + 20) * (1 + bits / _SHORT_BITS)
            if work < 0:
                raise _NotInFractions
        updates.append(Update(J, at, t, rows, np.packbits((alpha != 0).any(axis=0)), eta, g))
    return History(plan.method, averages, Variables(J, first), tuple(updates), len(updates) < len(plan.visits))


def _usual_rate(J: Unconstrained, plan: Plan, averages: bool) -> Callable[[int], Length]:
    """η = 1/(at + L), where a step's term has a/2 ‖w‖², and L bounds the curvature of the squares beside it.

    For hinges L = 0, which is Pegasos' rate. A batch step on a J with no kinks can stay at 1/(a + L).
    """
    rows = plan.visits[0] if plan.visits else None
    term = J.term(rows, averages)
    L = 2 * term.squared_cost.max(initial=0)
    if rows is None:
        L += J.curvatures.sum()
    else:
        L += J.curvatures.max() * (len(J.problem.rows) if averages else len(rows))
    if rows is None and not term.hinge.any():
        return lambda t: 1 / (term.norm + L)
    return lambda t: 1 / (term.norm * t + L)


def _squared_radius(J: Unconstrained) -> Number:
    """J(0) ≥ J(w*) + a/2 ‖w*‖² ≥ a‖w*‖², so the optimum has ‖w‖² ≤ J(0)/a. For Pegasos that is 1/λ."""
    model = J.model
    if model.linear_cost.any():
        raise InputError(say("This model's objective can be negative, so no ball is known to hold w. Do not project."))
    return J.objective(Iterate(zeros_like(J.Phi[0]), zeros_like(model.offset))) / model.norm


def _projected(J: Unconstrained, at: Iterate, squared_radius: Number) -> Iterate:
    """w, shortened to the radius if it is longer."""
    if (squared_norm := J.squared_norm(at)) <= squared_radius:
        return at
    if not J.exact:
        return at._replace(w=at.w * math.sqrt(squared_radius / squared_norm))
    ratio = rational(squared_radius / squared_norm)
    if not (ratio.p * ratio.q).is_square():
        raise _NotInFractions
    return at._replace(w=at.w * (ratio.p * ratio.q).isqrt() / ratio.q)
