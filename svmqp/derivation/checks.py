"""What the KKT conditions ask of each point, as tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from svmqp.core.program import Task
from svmqp.core.rational import Array, Number
from svmqp.derivation.case import Case
from svmqp.derivation.digits import look_equal
from svmqp.derivation.multipliers import Multiplier, Vector, total
from svmqp.derivation.notation import F, X
from svmqp.text.blocks import Grid
from svmqp.text.formula import NOTHING, Formula, Symbol, brackets, formula, listed, relation
from svmqp.text.messages import Phrase, say
from svmqp.text.terminal import width

TABLE_WIDTH = 84
_MOST_SIDEWAYS = 24  # points. More are easier to read one a row


def tested(case: Case) -> Formula:
    """The number by which a point is judged."""
    y, f = Symbol("y")["i"], F(X["i"])
    return {Task.CLASSIFY: y * f, Task.REGRESS: y - f, Task.ENCLOSE: f}[case.program.task]


@dataclass
class FloorsAndCeilings:
    """A number must be at least each of `least`, and at most each of `most`."""

    least: list[Number] = field(default_factory=list)
    most: list[Number] = field(default_factory=list)

    def add(self, multiplier: Multiplier, z: Number, edge: Number, rate: Number) -> None:
        """What a multiplier asks, if its constraint is tight at the `edge` and its surplus grows at this `rate`."""
        if multiplier.can_rise(z):
            (self.least if rate > 0 else self.most).append(edge)
        if multiplier.can_fall(z):
            (self.most if rate > 0 else self.least).append(edge)

    @property
    def formula(self) -> Formula:
        """≥ 1, = 1, ≤ 1 or ∈ [−1, 1]"""
        if not self.most:
            return relation(NOTHING, "≥", max(self.least))
        if not self.least:
            return relation(NOTHING, "≤", min(self.most))
        low, high = max(self.least), min(self.most)
        if not total([high, -low]):
            return relation(NOTHING, "=", low)
        if low < high:
            return relation(NOTHING, "∈", brackets(low, high, pair="[]"))
        return listed(relation(NOTHING, "≥", low), relation(NOTHING, "≤", high))

    def cross(self, value: Number) -> Phrase:
        """The mark of a value that fails, with by how much if the digits do not show it."""
        missed = [edge for edge in self.least if value < edge] + [edge for edge in self.most if value > edge]
        if missed and all(look_equal(value, edge) for edge in missed):
            return say("✗ by {gap}", gap=formula(abs(value - missed[0])))
        return "✗"


def demands(case: Case, z: Vector, t: Vector, scores: Array) -> tuple[Array, dict[int, FloorsAndCeilings]]:
    """That number at each point, and what the point's multipliers ask of it."""
    instance, scalars = case.instance, np.array(t, scores.dtype)
    surplus, f = instance.surplus(scores, scalars), scores + instance.b(scalars)
    match case.program.task:  # `rate` is how fast the surplus grows with the number
        case Task.CLASSIFY:
            values, rate = case.y * f, instance.sign * case.y
        case Task.REGRESS:
            values, rate = case.y - f, -instance.sign
        case Task.ENCLOSE:
            values, rate = surplus[0], instance.sign / instance.sign[0]
    wanted = {i: FloorsAndCeilings() for i in case.rows}
    for each, value in zip(case.dual.multipliers, z, strict=True):
        if place := each.place:
            i = place[1]
            edge = total([values[i], -surplus[place] / rate[place], -each.ridge * value / rate[place]])
            wanted[i].add(each, value, case.clean(edge), rate[place])
    return np.array(list(map(case.clean, values))), wanted


def point_check(case: Case, z: Vector, t: Vector, free: Sequence[int], failures: Sequence[int]) -> list[Grid]:
    """The points whose equations were not among those solved, and any other that fails."""
    values, wanted = demands(case, z, t, case.scores(z))
    failing, solved = case.rows_of(failures), case.rows_of(free)
    rows = [i for i in case.rows if i in failing or i not in solved]
    return by_point(
        rows,
        {
            tested(case): [formula(values[i]) for i in rows],
            say("must be"): [wanted[i].formula for i in rows],
            say("holds"): [wanted[i].cross(values[i]) if i in failing else "✓" for i in rows],
        },
    )


def scalar_check(case: Case, z: Vector, scores: Array) -> list[Grid]:
    """What each point asks of the one scalar t. Its constraint is tight at t = (bound − sign·w·φ(xᵢ) − ξ)/a."""
    wanted = {i: FloorsAndCeilings() for i in case.rows}
    for each, value in zip(case.dual.multipliers, z, strict=True):
        if each.row is not None:
            edge = total([each.bound, -each.sign * scores[each.row], -each.ridge * value]) / each.a[0]
            wanted[each.row].add(each, value, case.clean(edge), each.a[0])
    columns: dict[Phrase, Sequence[Phrase]] = {
        case.score(X["i"]): [formula(scores[i]) for i in case.rows],
        case.scalars[0]: [wanted[i].formula for i in case.rows],
    }
    return by_point(case.rows, columns)


def by_point(rows: Sequence[int], columns: Mapping[Phrase, Sequence[Phrase]]) -> list[Grid]:
    """A table with a column for each point, which takes little paper."""
    names = [X.at(i) for i in rows]
    if len(rows) > _MOST_SIDEWAYS:
        return [Grid.of({say("point"): names, **columns})]
    return in_parts(["", *columns], zip(names, *columns.values(), strict=True))


def in_parts(headings: Sequence[Phrase], columns: Iterable[Sequence[Phrase]]) -> list[Grid]:
    """As many tables as it takes for each to fit the page. Each has the same first column."""

    def size(column: Sequence[Phrase]) -> int:
        return 2 + max(width(str(cell)) for cell in column)

    parts: list[list[Sequence[Phrase]]] = []
    for column in columns:
        if not parts or sum(map(size, [*parts[-1], column])) > TABLE_WIDTH:
            parts.append([headings])
        parts[-1].append(column)
    tables = [list(zip(*part, strict=True)) for part in parts]
    return [Grid(rows, header) for header, *rows in tables]
