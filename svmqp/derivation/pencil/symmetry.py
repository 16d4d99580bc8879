"""Points that play the same part, as the four of XOR do, can have equal multipliers. That may leave one unknown."""

import numpy as np

from svmqp.core.rational import Array, Number, surface, zeros_like
from svmqp.derivation.case import Case
from svmqp.derivation.multipliers import Vector, total
from svmqp.derivation.notation import several, shortened, sum_of
from svmqp.derivation.pencil.edges import Edge, along
from svmqp.derivation.quadratic import Plain, dual_polynomial
from svmqp.text.formula import DOTS, equation
from svmqp.text.messages import joined, say
from svmqp.text.steps import Step

_DIGITS = 12  # floats that agree in so many digits count as equal


def groups(case: Case) -> list[list[int]]:
    """The coarsest groups in which each multiplier has the same limits, and the same coefficients with each group.

    Replacing each multiplier by its group's mean then keeps them feasible and, as D is convex, does not raise it.
    """
    dual, every = case.dual, range(len(case.dual))

    def rounded(x: Number) -> Number:
        return x if case.exact else float(f"{x:.{_DIGITS}g}")

    def grouped(marks: list[object]) -> list[list[int]]:
        return [[k for k in every if marks[k] == mark] for mark in dict.fromkeys(marks)]

    H = [[rounded(dual.curvature(k, j)) for j in every] for k in every]
    marks: list[object] = [(each.a, each.bound, each.high, H[k][k]) for k, each in enumerate(dual.multipliers)]
    while True:
        found = grouped(marks)
        marks = [(marks[k], *(tuple(sorted(H[k][j] for j in group)) for group in found)) for k in every]
        if len(grouped(marks)) == len(found):
            return found


def _direction(case: Case) -> Array | None:
    """If the groups and the equality leave one unknown: the multipliers, where the first is 1."""
    dual = case.dual
    if len(dual) != len(case.rows) or any(dual.costs) or any(each.low is None for each in dual.multipliers):
        return None
    found = groups(case)
    if len(found) != 1 + len(dual.linear_scalars) or len(found) == len(dual) or len(found) > 2:
        return None
    direction = np.full(len(dual), dual.zero + 1)
    if len(found) == 2:
        first, second = (total(dual[k].a[dual.linear_scalars[0]] for k in group) for group in found)
        if first * second >= 0:
            return None
        direction[found[1]] = -first / second
    return direction


def _curvature(case: Case, direction: Array) -> Plain:
    """dᵀHd, which is 0 if it is only rounding error."""
    return total((dual_polynomial(case)[0].for_users().H * surface(np.outer(direction, direction))).ravel())


def applies(case: Case) -> bool:
    """Whether one unknown is left, and D has a least value in it."""
    direction = _direction(case)
    if direction is None:
        return False
    is_capped = any(each.high is not None for each in case.dual.multipliers)
    return is_capped or _curvature(case, direction) > 0


def work(case: Case) -> tuple[list[Step], Vector]:
    dual, whole, found = case.dual, dual_polynomial(case)[0].for_users(), groups(case)
    direction, name = _direction(case), case.dual[0].name
    assert direction is not None
    zeros, one = surface(zeros_like(direction)), surface(direction[:1])
    D = whole.substitute([name], surface(direction)[:, None], zeros)
    D.H[0, 0] = _curvature(case, direction)
    highs = [surface(each.high / rate) for each, rate in zip(dual.multipliers, direction, strict=True) if each.high]
    blocks, (best,) = along(case, D, Edge(name, zeros[:1], one, zeros[0], min(highs, default=None)))

    equal = [equation(*shortened([dual[k].name for k in group], 6, DOTS)) for group in found if len(group) > 1]
    sentences = [
        say(
            "Some multipliers play the same part in {objective}: they have the same coefficients, only in another "
            "order. So try {equal}. The check of the KKT conditions will show that nothing is lost.",
            objective=case.objective,
            equal=several(equal),
        )
    ]
    for first, *_ in found[1:]:
        ratio = equation(dual[first].name, sum_of([(direction[first], name)]))
        sentences.append(say("The equality then gives {ratio}.", ratio=ratio))
    z = case.numbers(best * surface(direction))
    return [
        Step("candidates", say("Use the symmetry"), [joined(sentences), *blocks], case.sorted_rows(z)),
        Step("multipliers", say("The multipliers"), case.state(z), case.facts(z)),
    ], z
