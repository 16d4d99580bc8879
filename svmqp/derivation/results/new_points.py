"""f at points that the problem does not have, and what it predicts there."""

import numpy as np

from svmqp.core.inputs import Numbers
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, Number, surface
from svmqp.derivation.notation import F, chain, products, vector
from svmqp.derivation.results.optimum import Reached
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import Formula, added, formula, spaced
from svmqp.text.messages import Message, Quoted, say
from svmqp.text.steps import Step


def side(f: Number, problem: Problem | None) -> Message:
    """What the sign of f says about a point."""
    if not f:
        return say("on the boundary")
    if problem and problem.program.task == Task.ENCLOSE:
        return say("inside") if f > 0 else say("outside")
    sign = "+1" if f > 0 else "−1"
    if problem and problem.legend:
        return say("class {sign}, {name}", sign=sign, name=Quoted(problem.classes[int(f > 0)]))
    return say("class {sign}", sign=sign)


def at(x: Array) -> Formula:
    """f(2, 1)"""
    return F(vector(x, 6)) if len(x) == 1 or len(x) > 6 else F(*x)


def predictions(reached: Reached, new: Numbers) -> Step:
    case, kernel, support = reached.case, reached.case.problem.kernel, reached.support
    X = new.with_roots if case.exact else new.floats
    if reached.w is not None:
        weights, table = case.f_scale * reached.w, kernel.phi(X)
        about = say("Put each new point into $f$:")
    else:
        K = kernel.gram_with_roots(X, case.points) if case.exact else case.float_gram(new)
        weights, table = case.f_scale * reached.beta[support], K[:, support]
        about = say("Work out the kernel between each new point and the support vectors, and put that into $f$:")
    values = list(table @ weights + reached.constant) if case.exact else reached.solution.decision_function(new)
    rows = []
    for k, x in enumerate(new.with_roots):
        terms = [*products(weights, table[k]), *map(formula, filter(None, [reached.constant]))]
        if case.is_ball:
            own = kernel.gram_with_roots(X[[k]], X[[k]])[0, 0]
            terms.append(-formula(own))
            if case.exact:  # the solver's f has it already
                values[k] -= own
        worked = chain(at(x), added(terms), value=values[k])
        rows.append(worked if case.program.task == Task.REGRESS else spaced(worked, side(values[k], case.problem)))
    blocks: list[Block] = [about, Displayed(rows)]
    return Step("new-points", say("New points"), blocks, {"decision": surface(np.array(values))})
