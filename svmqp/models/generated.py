"""The primal and the dual of a typed model in cvxpy, written from its program. See `core/program.py`."""

import cvxpy as cp
import numpy as np

from svmqp.core.given import keyword_of
from svmqp.core.problem import Problem
from svmqp.core.program import Hard, Hinge, Squared
from svmqp.models.qp import QP, features, left_out, squared_norm


def primal(problem: Problem) -> QP:
    """Variables are named by their letters. A constraint is named by its multiplier, and a sign by its variable."""
    program, p, rows, Phi = problem.program, problem.instance(), problem.rows, features(problem)
    w = cp.Variable(Phi.shape[1], name=keyword_of(program.vector))
    t = [cp.Variable(name=keyword_of(scalar.name)) for scalar in program.scalars]

    objective = p.norm / 2 * cp.sum_squares(w)
    objective += sum(p.linear_cost[k] * t[k] + p.squared_cost[k] * t[k] ** 2 for k in range(len(t)))
    constraints, signs = {}, {t[k].name(): t[k] >= 0 for k in np.flatnonzero(p.nonnegative)}
    for f, family in enumerate(program.families):
        left = cp.multiply(p.sign[f], Phi @ w) + sum(p.coefficients[k, f] * t[k] for k in range(len(t)))
        if not isinstance(family.penalty, Hard):
            xi = cp.Variable(problem.n, name=keyword_of(family.slack))
            left += xi
            objective += p.price[f] @ (xi**2 if isinstance(family.penalty, Squared) else xi)
            if isinstance(family.penalty, Hinge):
                signs[xi.name()] = xi >= 0
        bound = cp.Constant(p.bound[f, rows])
        constraints[keyword_of(family.multiplier)] = bound == left[rows] if family.equality else bound <= left[rows]
    return QP(cp.Minimize(objective), constraints | signs)


def dual(problem: Problem) -> QP:
    """Variables are the multipliers. A constraint is named by the unknown of the primal that it comes from."""
    program, p, rows = problem.program, problem.instance(), problem.rows
    alpha = [cp.Variable(problem.n, name=keyword_of(family.multiplier)) for family in program.families]

    pull_on_w = sum(cp.multiply(sign, multipliers) for sign, multipliers in zip(p.sign, alpha, strict=True))
    objective = sum(bound @ multipliers for bound, multipliers in zip(p.bound, alpha, strict=True))
    objective -= squared_norm(problem, pull_on_w) / (2 * p.norm)
    constraints = {}
    for k, scalar in enumerate(program.scalars):
        excess = (
            sum(a @ multipliers for a, multipliers in zip(p.coefficients[k], alpha, strict=True)) - p.linear_cost[k]
        )
        if p.squared_cost[k]:
            objective -= cp.square(cp.pos(excess) if scalar.nonnegative else excess) / (4 * p.squared_cost[k])
        else:
            constraints[keyword_of(scalar.name)] = excess <= 0 if scalar.nonnegative else excess == 0
    for f, family in enumerate(program.families):
        if not family.equality:
            constraints[alpha[f].name()] = alpha[f][rows] >= 0
        if isinstance(family.penalty, Hinge):
            constraints[keyword_of(family.slack)] = alpha[f] <= p.price[f]
        if isinstance(family.penalty, Squared):
            objective -= (1 / (4 * p.price[f, rows])) @ alpha[f][rows] ** 2
        constraints |= left_out(problem, alpha[f], f"{alpha[f].name()}_left_out")
    return QP(cp.Maximize(objective), constraints)
