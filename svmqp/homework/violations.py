"""Why multipliers or a scalar are not optimal, in the student's own numbers."""

from collections.abc import Sequence

from svmqp.core.conventions import Conventions
from svmqp.core.given import LABEL, ONE, ZERO
from svmqp.core.program import Program, Scalar, Task
from svmqp.core.rational import Array
from svmqp.homework import conditions
from svmqp.homework.conditions import Demand
from svmqp.homework.key import BoxTable, Key
from svmqp.homework.ranges import Box, Region
from svmqp.homework.typed.amount import Q, show, show_all
from svmqp.text.messages import Message, in_words, joined, say
from svmqp.text.numbers import point


def unmet_constraint(key: Key, boxes: BoxTable, alpha: Array) -> Message | None:
    """The first that no rounding meets. A scalar with a linear cost needs Σ aᵢαᵢ = cost, or ≤ if it has a sign."""
    instance, flat = key.instance, [box for row in boxes for box in row]
    for k, scalar in enumerate(key.program.scalars):
        if instance.squared_cost[k]:
            continue
        terms = list(map(Box.times, flat, instance.coefficients[k].flat))
        low, high, cost = sum(term.low for term in terms), sum(term.high for term in terms), instance.linear_cost[k]
        if low <= cost and (cost <= high or scalar.nonnegative):
            continue
        sign, total = _sum_for(key.program, scalar)
        relation = {1: "≤", -1: "≥"}[sign] if scalar.nonnegative else "="
        return say(
            "The dual needs {constraint}, but your sum is {yours}.",
            constraint=f"{total} {relation} {show(sign * cost)}",
            yours=show(sign * instance.pull(alpha)[k]),
        )
    return None


def _sum_for(program: Program, scalar: Scalar) -> tuple[int, str]:
    """±Σ aᵢαᵢ as it is usually written, with that sign."""
    factors = tuple(family.coefficients.get(scalar, ZERO) for family in program.families)
    usual = {(LABEL,): "Σαᵢyᵢ", (ONE,): "Σαᵢ", (ONE, -ONE): "Σ(αᵢ − αᵢ*)", (ONE, ONE): "Σ(αᵢ + αᵢ*)"}
    if (opposite := tuple(-factor for factor in factors)) in usual:
        return -1, usual[opposite]
    return 1, usual.get(factors, f"Σαᵢ·∂(constraint i)/∂{scalar.name}")


def worst(key: Key, alpha: Array, conventions: Conventions) -> Message | None:
    """The model that these multipliers give, and the point at which it violates the KKT conditions most."""
    beta = key.instance.beta(alpha)
    scores = key.scores_of(beta)
    demands = conditions.demands(key.instance, alpha, scores)
    t, used = conditions.meet(_stationary(key, alpha), demands)
    if (violation := _violated(key, demands, alpha, scores, t)) is None:
        return None
    model = [] if key.w is None else [f"{key.program.vector} = {show_all(key.weights_of(beta))}"]
    for scalar, stated in zip(key.program.scalars, key.instance.stated(t, beta @ scores), strict=True):
        model.append(f"{scalar.name} = {show(stated * conventions.b_sign if scalar.name == 'b' else stated)}")
    if not model:
        return violation
    if not used:
        return joined([say("Your multipliers give {model}.", model=in_words(model)), violation])
    sources = in_words([point(demand.row) for demand in used[-len(t) :]])
    given = say("Your multipliers give {model} (from {points}).", model=in_words(model), points=sources)
    return joined([given, violation])


def _stationary(key: Key, alpha: Array) -> Region:
    """A scalar with a squared cost is fixed by the multipliers alone."""
    fixed = zip(key.instance.squared_cost, key.instance.squared_scalars(alpha), strict=True)
    return Region.box([Box.around(t) if squared else Box() for squared, t in fixed])


def _violated(key: Key, demands: Sequence[Demand], alpha: Array, scores: Array, t: Array) -> Message | None:
    """The demand that t is farthest from meeting, in terms of f(x)."""
    demand = max(demands, key=lambda demand: abs(demand.shortfall(t)))
    if not (shortfall := demand.shortfall(t)):
        return None
    family, row = demand.family, demand.row
    quantity, value, rises = "f(x)", key.shape_of(scores)[row] + key.constant_of(t), 1
    if key.program.task == Task.CLASSIFY:
        quantity, value = "y·f(x)", key.y[row] * value
    elif key.instance.sign[family, row] < 0:
        rises = -1
    return say(
        "Then {point} violates KKT: {multiplier} needs {needed}, but {found}.",
        point=point(row),
        multiplier=f"{key.program.families[family].multiplier} = {show(alpha[family, row])}",
        needed=f"{quantity} {_relation(demand.allowed.times(rises))} {show(value + rises * shortfall)}",
        found=f"{quantity} = {show(value)}",
    )


def direction(key: Key, demand: Demand, shortfall: Q) -> Message:
    """On which side of where it belongs a point lies, without the optimum's numbers."""
    name = point(demand.row)
    if key.program.task != Task.CLASSIFY or key.instance.squared.any():
        return say("With the optimal w, {point} then breaks its KKT conditions.", point=name)
    if shortfall > 0:
        return say("With the optimal w it puts {point} short of the margin, which KKT forbids for its α.", point=name)
    return say("With the optimal w it puts {point} beyond the margin, which KKT forbids for its α.", point=name)


def _relation(allowed: Box) -> str:
    if allowed.is_point:
        return "="
    return "≤" if allowed.low is None else "≥"
