"""The active-set method, as a pencil can follow it. Some multipliers are free, and the others stay where they are.

    1. Solve the KKT equations of the free ones. If that takes one past a limit, stop at the limit, fix it, and repeat.
    2. Check the others. If none objects, this is the optimum. Otherwise free the worst, and go back to 1.

D never rises, and falls between any two checks unless a free multiplier sits at a limit. While it does not fall, the
first objector is freed and not the worst (Bland's rule), so no set of free multipliers comes back, and the search ends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from svmqp.core.rational import Number
from svmqp.derivation.multipliers import NumericDual, Vector, total
from svmqp.derivation.pencil.elimination import Elimination, LinearEquation, eliminate, numbered

MANY_FREE = 4  # from this many on, solving is so much work that all objectors are freed at once


@dataclass(frozen=True)
class LineSearch:
    """z = start + length·direction, where the multipliers `stopped` reach a limit. With no `length`, none ever does."""

    start: Vector
    direction: Vector
    length: Number | None
    stopped: Sequence[int]


@dataclass(frozen=True)
class Round:
    """The unknowns of `elimination` are the multipliers, numbered as in the dual, and after them the scalars.

    A round ends with a `move` that stops short, or else with a check at z that finds whom to free next. Where no
    multiplier is free to give the one scalar a value, `t` is None, and the check asks whether any value will do.
    """

    free: Sequence[int]
    elimination: Elimination | None
    move: LineSearch | None
    z: Vector
    t: Vector | None = None
    freed: Sequence[int] = ()
    by_order: bool = False

    @property
    def is_optimal(self) -> bool:
        return self.move is None and not self.freed

    @property
    def is_endless(self) -> bool:
        return self.move is not None and self.move.length is None


def equations(dual: NumericDual, free: Sequence[int], z: Vector) -> list[LinearEquation]:
    """Each free multiplier's constraint as an equality, divided by its sign; then the equation of each scalar."""
    fixed, first = [dual.zero if k in free else value for k, value in enumerate(z)], len(dual)
    rows = []
    for k in free:
        sign = dual[k].sign or 1
        left = {j: dual.curvature(k, j) / sign for j in free} | {first + s: a / sign for s, a in enumerate(dual[k].a)}
        rows.append((left, -dual.slope(k, fixed, ()) / sign))
    for s, square in enumerate(dual.squares):
        way = dual.orientation(s)
        left = {j: way * dual[j].a[s] for j in free} | {first + s: -way * 2 * square}
        rows.append((left, -way * dual.pull(s, fixed)))
    return numbered(rows)


def scalar_rank(dual: NumericDual, chosen: Sequence[int]) -> int:
    """How many of b and the like these constraints determine, as equalities."""
    rows = [({s: dual[k].a[s] for s in dual.linear_scalars}, dual.zero) for k in chosen]
    return len(eliminate(numbered(rows)).substitutions)


def fixes_scalars(dual: NumericDual, free: Sequence[int]) -> bool:
    return scalar_rank(dual, free) == len(dual.linear_scalars)


def scalar_limits(dual: NumericDual, z: Vector) -> tuple[dict[int, Number], dict[int, Number]]:
    """What each constraint asks of the one scalar: the values that it must be at least, and at most."""
    least: dict[int, Number] = {}
    most: dict[int, Number] = {}
    for k, each in enumerate(dual.multipliers):
        edge = -dual.slope(k, z, ()) / each.a[0]
        if each.can_rise(z[k]):
            (least if each.a[0] > 0 else most)[k] = edge
        if each.can_fall(z[k]):
            (most if each.a[0] > 0 else least)[k] = edge
    return least, most


def search(dual: NumericDual, z: Vector, free: Sequence[int], order: Sequence[int] = ()) -> Iterator[Round]:
    """The rounds from a feasible z. With an `order`, the first objector in it is always the one to be freed."""
    last_value, by_order = None, False
    while True:
        elimination, t = None, None
        if free or not dual.has_one_equality:
            elimination = eliminate(equations(dual, free, z))
            move, z, t = _move(dual, free, z, elimination)
            if move:
                yield Round(free, elimination, move, z)
                if move.length is None:
                    return
                free = _after_stop(dual, free, z, move.stopped[:1] if by_order else move.stopped)
                continue
        value = dual.value(z)
        by_order, last_value = last_value is not None and total([value, -last_value]) >= 0, value
        staying = free if by_order else _needed(dual, free, z)
        if t is None or (dual.has_one_equality and not staying):
            t, staying, freed = None, [], _conflict(dual, z)
        else:
            freed = _objectors(dual, staying, z, t, order or (range(len(dual)) if by_order else ()))
        yield Round(free, elimination, None, z, t, freed, by_order)
        if not freed:
            return
        free = sorted([*staying, *freed])


def _move(
    dual: NumericDual, free: Sequence[int], z: Vector, elimination: Elimination
) -> tuple[LineSearch | None, Vector, Vector | None]:
    """The move, if it stops short of a solution; the new z; and if it is a solution, its scalars."""
    size, zero = len(dual), dual.zero
    if elimination.left_over:  # then D is a straight line in some direction
        found = elimination.direction([*free, *range(size, size + len(dual.costs))], zero + 1)
        direction = [found.get(k, zero) for k in range(size)]
        slope = total(-dual[k].bound * direction[k] for k in free)
        if slope > 0 or (slope == 0 and not _lengths(dual, z, direction)):
            direction = [-entry for entry in direction]
        return *_to_a_limit(dual, z, direction), None
    values = elimination.solution()
    aim = [_snapped(dual, k, values.get(k, z[k])) for k in range(size)]
    direction = [total([new, -old]) for new, old in zip(aim, z, strict=True)]
    if any(length < 1 for length in _lengths(dual, z, direction).values()):
        return *_to_a_limit(dual, z, direction), None
    return None, aim, [values[size + s] for s in range(len(dual.costs))]


def _lengths(dual: NumericDual, z: Vector, direction: Vector) -> dict[int, Number]:
    """How far each multiplier can go before it reaches a limit."""
    limits = {k: dual[k].high if entry > 0 else dual[k].low for k, entry in enumerate(direction) if entry}
    return {k: (limit - z[k]) / direction[k] for k, limit in limits.items() if limit is not None}


def _to_a_limit(dual: NumericDual, z: Vector, direction: Vector) -> tuple[LineSearch, Vector]:
    lengths = _lengths(dual, z, direction)
    if not lengths:
        return LineSearch(z, direction, None, []), z
    length = min(lengths.values())
    stopped = [k for k, own in lengths.items() if not total([own, -length])]
    moved = [_snapped(dual, k, total([z[k], length * direction[k]])) for k in range(len(dual))]
    return LineSearch(z, direction, length, stopped), moved


def _snapped(dual: NumericDual, k: int, value: Number) -> Number:
    """The cap itself, if a float misses it only by rounding."""
    high = dual[k].high
    return high if high is not None and not total([value, -high]) else value


def _after_stop(dual: NumericDual, free: Sequence[int], z: Vector, stopped: Sequence[int]) -> list[int]:
    rest = [k for k in free if k not in stopped]
    if dual.has_one_equality and not any(dual[k].is_inside(z[k]) for k in rest) and len(rest) < 2:
        return []
    return rest if fixes_scalars(dual, rest) else [k for k in free if k != stopped[0]]


def _needed(dual: NumericDual, free: Sequence[int], z: Vector) -> list[int]:
    """The free multipliers without those at a limit, unless the scalars would then lack equations."""
    inside = [k for k in free if dual[k].is_inside(z[k])]
    return inside if dual.has_one_equality or fixes_scalars(dual, inside) else list(free)


def _conflict(dual: NumericDual, z: Vector) -> list[int]:
    """The two constraints whose demands on the scalar are furthest apart, if no value meets both."""
    least, most = scalar_limits(dual, z)
    if not least or not most:
        return []
    pair = [max(least, key=least.__getitem__), min(most, key=most.__getitem__)]
    return pair if total([least[pair[0]], -most[pair[1]]]) > 0 else []


def _objectors(dual: NumericDual, free: Sequence[int], z: Vector, t: Vector, order: Sequence[int]) -> list[int]:
    slopes = {k: dual.slope(k, z, t) for k in order or range(len(dual)) if k not in free}
    objectors = [k for k, slope in slopes.items() if dual[k].objects_to(z[k], slope)]
    if order or len(objectors) < 2:
        return objectors[:1]
    is_worth_it = len(free) >= MANY_FREE or (free and all(dual[k].ridge for k in objectors))
    if is_worth_it and not eliminate(equations(dual, [*free, *objectors], z)).left_over:
        return objectors
    return [max(objectors, key=lambda k: (abs(slopes[k] / (dual[k].sign or 1)), -dual.curvature(k, k)))]
