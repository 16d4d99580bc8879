"""Where the active-set search starts. Any feasible multipliers will do, but a good guess saves many rounds."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import median
from typing import NamedTuple

from svmqp.core.program import Task
from svmqp.core.rational import Number
from svmqp.derivation.case import Case
from svmqp.derivation.multipliers import NumericDual, Vector, total
from svmqp.derivation.notation import X, chain, entry, points
from svmqp.derivation.pencil.search import scalar_limits, scalar_rank, search
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import norm
from svmqp.text.messages import Message, joined, say


class StartingPoint(NamedTuple):
    z: Vector
    free: Sequence[int]
    reason: list[Block]


def usual(case: Case) -> StartingPoint:
    """At 0, with the closest opposite pair free if there are classes; or if 0 is not feasible, near a rough model."""
    dual = case.dual
    z, free = _feasible(dual, _hardest_first(case))
    if any(z):
        return _filled(case, z, free)
    if not free and dual.has_one_equality and case.program.task == Task.CLASSIFY and len(dual) == len(case.rows):
        least, most = scalar_limits(dual, z)
        if pairs := [sorted(pair) for pair in product(least, most) if least[pair[0]] > most[pair[1]]]:
            return _closest(case, z, pairs)
    return StartingPoint(z, free, [say("Start with every multiplier at 0.")])


def others(case: Case) -> Iterator[StartingPoint]:
    """Starts to try where the usual one takes many rounds."""
    dual = case.dual
    if not any(dual.costs):
        yield from _capped(case)
    elif any(each.bound for each in dual.multipliers):
        for tenths in (8, 6, 4, 2):  # caps keep w shorter than the rough model's
            yield _filled(case, *_feasible(dual, _hardest_first(case, tenths)))


def _filled(case: Case, z: Vector, free: Sequence[int]) -> StartingPoint:
    signs = [chain(each.name, value=z[k]) for k, each in enumerate(case.dual.multipliers) if z[k] and not each.place]
    about = say("Any multipliers that meet the dual's constraints will do as a start. We take")
    return StartingPoint(z, free, [about, Displayed([*case.state(z), *signs])])


def _closest(case: Case, z: Vector, pairs: list[list[int]]) -> StartingPoint:
    def distance(pair: Sequence[int]) -> Number:
        i, j = case.rows_of(pair)
        return total([case.K[i, i], case.K[j, j], -2 * case.K[i, j]])

    pair = min(pairs, key=distance)
    i, j = case.rows_of(pair)
    about = say(
        "Start with every multiplier at 0, and free those of the closest two points of opposite classes, {first} and "
        "{second}:",
        first=X.at(i),
        second=X.at(j),
    )
    squared = norm(case.phi(X.at(i)) - case.phi(X.at(j))) ** 2
    return StartingPoint(
        z, pair, [about, chain(squared, entry(i, i) + entry(j, j) - 2 * entry(i, j), value=distance(pair))]
    )


def _capped(case: Case) -> Iterator[StartingPoint]:
    """Where slack is cheap: with the cap at the hardest point of each side, then at the hardest two, and so on."""
    dual, order = case.dual, _hardest_first(case)
    if any(each.high is None for each in dual.multipliers) or (dual.linear_scalars and not dual.has_one_equality):
        return
    up, down = ([k for k in order if way * dual[k].sign > 0] for way in (1, -1))
    for size in range(1, max(len(up), len(down)) + 1):
        chosen = up[:size] + down[:size]
        z = [each.high if each.high and k in chosen else dual.zero for k, each in enumerate(dual.multipliers)]
        rows = case.rows_of(chosen)
        if up and down and len(rows) == len(chosen) and not any(dual.pull(s, z) for s in dual.linear_scalars):
            about = say("Start with these at the cap: {points}.", points=points(rows))
            yield StartingPoint(z, [], [joined([_rough_model(case), about]), Displayed(case.state(z))])


def _rough_model(case: Case) -> Message:
    about = say("Any multipliers that meet the dual's constraints will do as a start, and a good guess saves rounds.")
    if case.program.task == Task.CLASSIFY:
        hardest = say(
            "Slack is likely at the points that lie furthest towards the other class, along the line between the means "
            "of the two classes."
        )
    else:
        hardest = say(
            "Slack is likely at the points that lie furthest above and below a rough fit, through the mean of the "
            "points with low targets and the mean of those with high ones."
        )
    return joined([about, hardest])


def _hardest_first(case: Case, tenths: int = 10) -> list[int]:
    """The multipliers, by how far a rough model is from meeting their constraints.

    Its w joins two means: those of the classes, or those of the points with low and with high targets. Only
    so many `tenths` of that w are taken.
    """
    dual, middle = case.dual, median(case.y[case.rows])
    sides = [[k for k, each in enumerate(dual.multipliers) if way * each.sign > 0] for way in (1, -1)]
    if case.program.task == Task.REGRESS:
        sides = [[k for k in side if dual[k].sign * (case.y[dual[k].row] - middle) > 0] for side in sides]
    z = [dual.zero] * len(dual)
    for side in sides:
        for k in side:
            z[k] = (dual.zero + 1) / len(side)
    gain = total([dual.zero, *(each.bound * value for each, value in zip(dual.multipliers, z, strict=True))])
    loss = total([dual.value(z), gain])
    if all(sides) and gain > 0 and loss > 0:  # D(sz) = loss·s² − gain·s is least at this multiple
        z = [value * gain / (2 * loss) * tenths / 10 for value in z]
    return sorted(range(len(dual)), key=lambda k: (dual[k].place is None, dual.slope(k, z, ())))


def _feasible(dual: NumericDual, order: Sequence[int]) -> tuple[Vector, list[int]]:
    """Multipliers that meet the dual's constraints, filled in this order; and those of them to be free at first."""
    *_, last = search(dual.without_objective(), [dual.zero] * len(dual), [], order)
    z = last.z
    free = [k for k in order if dual[k].is_inside(z[k]) and (z[k] or dual[k].ridge)]
    if not dual.has_one_equality:
        for k in [*(k for k in reversed(order) if z[k]), *order]:
            if scalar_rank(dual, [*free, k]) > scalar_rank(dual, free):
                free.append(k)
    return z, sorted(free)
