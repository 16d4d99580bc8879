"""What the KKT check found, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from svmqp.certify.allowance import CAP, Allowance, Status
from svmqp.certify.candidate import Candidate
from svmqp.certify.conditions import AtLeastZero, Condition, ProductIsZero, Rule
from svmqp.certify.roles import Role, roles_of
from svmqp.core.instance import Instance
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, Num, Number, floats_of, is_exact, surface
from svmqp.mercer import Convexity
from svmqp.text.document import MAX_ROWS, Block, Grid, Shown
from svmqp.text.messages import Message, Phrase, joined, say
from svmqp.text.numbers import datum, decimal, number, point

_MOST_FAILURES = 10


class KKTCondition(StrEnum):
    STATIONARITY = "stationarity"
    PRIMAL = "primal feasibility"
    DUAL = "dual feasibility"
    SLACKNESS = "complementary slackness"


_NAMES = {  # within a sentence, and at its start
    KKTCondition.STATIONARITY: (say("stationarity"), say("Stationarity")),
    KKTCondition.PRIMAL: (say("primal feasibility"), say("Primal feasibility")),
    KKTCondition.DUAL: (say("dual feasibility"), say("Dual feasibility")),
    KKTCondition.SLACKNESS: (say("complementary slackness"), say("Complementary slackness")),
}
_MARKS = {Status.CLEAR: say("ok"), Status.HOLDS: say("ok"), Status.UNDECIDED: say("unsure"), Status.FAILS: say("FAILS")}


class Finding(NamedTuple):
    """A condition, with a `Status` for each of its entries."""

    kind: KKTCondition
    condition: Condition
    status: Array

    @property
    def excess(self) -> Array:
        """By how much each entry is off."""
        condition = self.condition
        value = condition.value * condition.other if isinstance(condition, ProductIsZero) else condition.value
        excess = np.maximum(-value, 0 * value) if isinstance(condition, AtLeastZero) else abs(value)
        return np.where(condition.where, excess, 0 * value)


class Failure(NamedTuple):
    """`row` counts from 0, and is None for a condition on all points together."""

    condition: KKTCondition
    row: int | None
    size: Num
    message: Message

    def __str__(self) -> Message:
        return self.message


@dataclass(frozen=True, repr=False, eq=False)
class Report(Shown):
    """Its numbers are Fractions if the check was `exact`. Tables have a row for each family of constraints."""

    problem: Problem
    candidate: Candidate
    findings: list[Finding]
    allowance: Allowance
    _gap: Number
    exact: bool

    def _number(self, x: Number) -> Num:
        return surface(x) if self.exact else float(x) + 0.0

    def _array(self, A: Array) -> Array:
        return surface(A) if self.exact else floats_of(A) + 0.0

    @property
    def _instance(self) -> Instance:
        return self.problem.instance(is_exact(self.candidate.alpha))

    def _worst(self, *kinds: KKTCondition) -> Status:
        return Status(max((found.status.max() for found in self.findings if found.kind in kinds), default=0))

    @cached_property
    def status(self) -> Status:
        return self._worst(*KKTCondition)

    @property
    def ok(self) -> bool:
        """Whether the conditions hold. If rounding leaves that open, it is False, and `undecided` is True."""
        return self.status <= Status.HOLDS

    @property
    def undecided(self) -> bool:
        return self.status == Status.UNDECIDED

    def __bool__(self) -> bool:
        return self.ok

    @property
    def tol(self) -> float:
        return self.allowance.tol

    @property
    def feasible(self) -> bool:
        """Whether w, b and ξ meet the primal's constraints. Only then does the duality gap bound anything."""
        return self._worst(KKTCondition.PRIMAL) <= Status.HOLDS

    @property
    def multipliers(self) -> Array:
        return self._array(self.candidate.alpha)

    @property
    def t(self) -> Array:
        """The program's scalars, in its order."""
        return self._array(self.candidate.t_at_origin)

    @property
    def scalars(self) -> dict[str, Num]:
        """b, ρ, ε or R², by name."""
        stated = self._instance.stated(self.candidate.t_at_origin, self.candidate.squared_norm)
        return self.problem.program.by_name(map(self._number, stated))

    @property
    def b(self) -> Num:
        return self._number(self._instance.b(self.candidate.t_at_origin))

    @cached_property
    def decision(self) -> Array:
        """f(xᵢ) for each row."""
        instance, c = self._instance, self.candidate
        return self._array(instance.decision(c.scores + instance.b(c.t), c.t))

    @cached_property
    def slack(self) -> Array:
        return self._array(self.candidate.xi.sum(axis=0))

    @property
    def _dual(self) -> Number:
        return self._instance.dual_objective(self.candidate.alpha, self.candidate.squared_norm_from_alpha)

    @property
    def primal_objective(self) -> Num:
        c = self.candidate
        return self._number(self._instance.objective(c.squared_norm, c.t, c.xi))

    @property
    def dual_objective(self) -> Num:
        return self._number(self._dual)

    @property
    def gap(self) -> Num:
        """The duality gap: primal objective − dual objective."""
        return self._number(self._gap)

    @cached_property
    def roles(self) -> list[Role]:
        return roles_of(self._instance, self.candidate, self.allowance)

    @cached_property
    def residuals(self) -> dict[KKTCondition, Num]:
        """The largest violation of each of the four conditions."""
        zero = 0 * self._instance.norm
        largest = {kind: [found.excess.max() for found in self.findings if found.kind == kind] for kind in KKTCondition}
        return {kind: self._number(max(sizes, default=zero)) for kind, sizes in largest.items()}

    @cached_property
    def _row_status(self) -> Array:
        tables = [found.status for found in self.findings if found.status.ndim == 2]
        return np.asarray(np.vstack(tables).max(axis=0))

    @property
    def failing(self) -> Array:
        """Whether each row has a condition that does not hold."""
        return np.asarray(self._row_status > Status.HOLDS)

    @cached_property
    def failures(self) -> list[Failure]:
        """The conditions that fail; or if none does, those that rounding leaves open."""
        return list(self._failures())

    def _failures(self) -> Iterator[Failure]:
        from svmqp.certify.wording import stated

        for found in () if self.ok else self.findings:
            excess, is_bad = found.excess, found.status == self.status
            places = np.argwhere(is_bad).tolist()
            if found.condition.rule == Rule.W and is_bad.any():  # w is judged as a whole
                places = [[int(excess.argmax())]]
            for place in map(tuple, places):
                row, size = place[1] if len(place) == 2 else None, self._number(excess[place])
                formula = stated(self.problem, found.condition, place)
                yield Failure(found.kind, row, size, self._complaint(found.kind, row, formula, size))

    def _complaint(self, kind: KKTCondition, row: int | None, formula: Phrase, size: Num) -> Message:
        holes = {"condition": _NAMES[kind][1], "formula": formula, "size": number(size), "point": point(row or 0)}
        if self.undecided:
            return say("{condition} is in doubt: rounding hides whether {formula}.", **holes)
        if row is None:
            return say("{condition} fails: {formula} is off by {size}.", **holes)
        return say("{condition} fails at {point}: {formula} is off by {size}.", **holes)

    def _cells(self, values: Array) -> list[str]:
        """Floats are shown without the digits that are only rounding."""
        if self.exact:
            return [number(x) for x in values]
        error = self.allowance.surplus_error
        rounding = min(np.max(error.arithmetic + error.input), CAP * self.allowance.unit) + 1e-14 * self.allowance.unit
        return [decimal(x if abs(x) > rounding else 0) for x in values]

    def _points(self) -> Grid:
        problem, program, alpha = self.problem, self.problem.program, self.multipliers
        rows = np.arange(problem.n)
        if problem.n > MAX_ROWS:  # failures first, then support vectors
            rank = np.where(self.failing, 0, np.where((alpha != 0).any(axis=0), 1, 2))
            rows = np.sort(np.argsort(rank, kind="stable")[: MAX_ROWS // 2])
        y, f = (problem.exact.y if self.exact else problem.y)[rows], self.decision[rows]
        columns: dict[Phrase, list[str]] = {say("point"): [point(row) for row in rows]}
        if program.task != Task.ENCLOSE:
            columns["y"] = [datum(value) for value in y]
        for family, multipliers in zip(program.families, alpha, strict=True):
            columns[family.multiplier] = [number(a) for a in multipliers[rows]]
        shown = {Task.CLASSIFY: ("y·f(x)", y * f), Task.REGRESS: ("y − f(x)", y - f), Task.ENCLOSE: ("f(x)", f)}
        heading, values = shown[program.task]
        columns[heading] = self._cells(values)
        if program.has_slack:
            columns[program.families[0].slack] = self._cells(self.slack[rows])
        columns[say("role")] = [self.roles[row].words for row in rows]
        columns["KKT"] = [_MARKS[Status(status)] for status in self._row_status[rows]]
        cells = list(zip(*columns.values(), strict=True))
        return Grid(cells, list(columns), problem.n - len(rows), np.flatnonzero(self.failing[rows]).tolist())

    def _summary(self) -> Grid:
        def size(x: Num) -> str:
            return number(x) if self.exact else decimal(x, 2)

        rows = [(_NAMES[kind][0], _MARKS[self._worst(kind)], size(x)) for kind, x in self.residuals.items()]
        gap = [(say("duality gap"), "", size(self.gap))] if self.feasible else []
        return Grid([*rows, *gap], (say("condition"), "", say("residual")))

    def _verdict(self) -> Message:
        if self.undecided:
            return say("Rounding is too large to decide whether the KKT conditions hold.")
        if not self.ok:
            return say("The KKT conditions do not hold.")
        if self.exact and not self.tol:
            return say("The KKT conditions hold exactly.")
        return say("The KKT conditions hold to a relative tolerance of {tol}.", tol=decimal(self.tol, 2))

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [self._verdict(), self._points(), self._summary()]
        if messages := [failure.message for failure in islice(self._failures(), _MOST_FAILURES + 1)]:
            more = ["…"] if len(messages) > _MOST_FAILURES else []
            blocks.append(joined([*messages[:_MOST_FAILURES], *more], "\n"))
        if self.undecided:
            blocks.append(say("Give fractions to have them judged exactly, or standardise the features."))
        if self.ok and self.problem.convexity != Convexity.PROVED:
            blocks.append(say("The problem is not proved convex, so that does not show these numbers to be optimal."))
        return blocks
