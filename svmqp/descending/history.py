"""The steps that descent took, as data and as a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmqp.core.problem import Problem
from svmqp.core.rational import Array, Num, Number, surface
from svmqp.descending.subgradients import Iterate
from svmqp.descending.symbols import Hinged
from svmqp.descending.unknowns import MOST_ENTRIES, MOST_NAMED, Direction, Variables
from svmqp.errors import NotConvergedError
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError
from svmqp.solving.solution import Solution
from svmqp.text.blocks import displayed
from svmqp.text.document import Block, Grid, Shown
from svmqp.text.formula import Symbol, equation
from svmqp.text.messages import Message, joined, say, say_count
from svmqp.text.numbers import decimal, listing, number, point, points, vector

_MOST_VIOLATORS = 6
_EVERY_STEP = 20
_ROUNDING = 1e-12
_TITLES = {
    "batch": say("Batch subgradient descent"),
    "stochastic": say("Stochastic subgradient descent"),
    "pegasos": say("Pegasos steps"),
}


@dataclass(frozen=True, repr=False, eq=False)
class Update(Variables):
    """Step t:  unknowns ← unknowns − rate × gradient. `w`, `b` and `objective` are those after it."""

    t: int
    _rows: Array | None
    _violates: Array  # packed, a bit for each of the rows
    _rate: Number
    _gradient: Iterate

    @property
    def rows(self) -> Array:
        """The points that it looked at."""
        return self.function.every_row if self._rows is None else self._rows

    @property
    def violators(self) -> Array:
        """Those of them whose loss had a slope."""
        return self.rows[np.flatnonzero(np.unpackbits(self._violates))]

    @property
    def rate(self) -> Num:
        eta: Num = surface(self._rate)
        return eta

    @property
    def gradient(self) -> Direction:
        return Direction(self.function, self._gradient)


@dataclass(frozen=True, repr=False, eq=False)
class History(Shown):
    """A sequence of steps. It `diverged`, and ends early, if the unknowns grew past 1e100."""

    method: str
    averages: bool  # whether the points' terms average to J, or add up to it
    start: Variables
    steps: tuple[Update, ...]
    diverged: bool

    def __len__(self) -> int:
        return len(self.steps)

    def __iter__(self) -> Iterator[Update]:
        return iter(self.steps)

    def __getitem__(self, k: int) -> Update:
        return self.steps[k]

    @property
    def problem(self) -> Problem:
        return self.start.function.problem

    @property
    def exact(self) -> bool:
        return self.start.function.exact

    @property
    def end(self) -> Variables:
        return self.steps[-1] if self.steps else self.start

    @property
    def objectives(self) -> Array:
        """J at the start and after each step."""
        return np.array([each.objective for each in (self.start, *self.steps)])

    @cached_property
    def optimum(self) -> Solution:
        """The QP's."""
        return solve(self.problem)

    @property
    def gap(self) -> Num:
        """How far J is above its least value at the end."""
        best = self.optimum.exact if self.exact and self.optimum.exact else self.optimum
        gap: Num = self.end.objective - best.objective
        return gap

    def blocks(self) -> list[Block]:
        formulas = Hinged.of(self.problem)
        stated = [formulas.stated_objective()]
        if self.method != "batch":
            stated.append(formulas.stated_term(self.averages))
        title = joined([_TITLES[self.method], self.problem.description], ": ")
        return [title, displayed(*stated, *formulas.meanings), *self.start.legend(), _table(self), *_ending(self)]


def _table(history: History) -> Grid:
    """A row for the start, and one for each step shown. Long vectors are left out."""
    start, updates = history.start, _shown(history)
    is_batch = history.method == "batch"
    columns = [["t", "0", *(str(update.t) for update in updates)]]
    if not is_batch:
        columns.append([say("point"), "", *(listing([point(i) for i in update.rows[:5]], 4) for update in updates)])
    columns.append([say("violators"), "", *map(_violators, updates)])
    columns.append(["η", "", *(number(update.rate) for update in updates)])
    if len(start.vector) <= MOST_ENTRIES:
        for k, name in enumerate(start.slope_names("J" if is_batch else "Jᵢ")):
            columns.append([name, "", *(update.gradient.cells()[k] for update in updates)])
        for k, name in enumerate(start.names()):
            columns.append([name, *(each.cells()[k] for each in (start, *updates))])
    columns.append(["J", *(number(each.objective) for each in (start, *updates))])
    header, *rows = zip(*columns, strict=True)
    return Grid(rows, header)


def _shown(history: History) -> list[Update]:
    """Of many steps: the first five, then 10, 20, 50, 100, …, and the last."""
    if len(history) <= _EVERY_STEP:
        return list(history)
    wanted = {3, 4, len(history), *(k * 10**power for k in (1, 2, 5) for power in range(6))}
    return [history[t - 1] for t in sorted(wanted) if t <= len(history)]


def _violators(update: Update) -> str:
    rows = update.violators
    if len(rows) <= _MOST_VIOLATORS:
        return points(rows)
    return say("{n:,} points", n=len(rows))


def _ending(history: History) -> list[Block]:
    if history.diverged:
        return [say("The steps diverge: step {t:,} passes 1e100. Take a smaller rate.", t=len(history) + 1)]
    reached = say_count(
        "After {n:,} step, {place}.", "After {n:,} steps, {place}.", len(history), place=history.end.inline()
    )
    try:
        return [reached, joined(_against_optimum(history))]
    except (NotSeparableError, NotConvergedError) as failure:
        return [reached, joined([say("There is no optimum to compare with."), failure])]


def _against_optimum(history: History) -> list[Message]:
    best, program = history.optimum.exact or history.optimum, history.problem.program
    weights = best.beta if history.end.function.in_beta else best.w
    name = history.end.names()[0]
    if weights is None:
        name, weights = "β", best.beta
    place = [f"{name} = {vector(weights, MOST_NAMED)}"]
    place += [f"{scalar.name} = {number(t)}" for scalar, t in zip(program.scalars, best.t, strict=True)]
    least = equation(Symbol("J"), best.objective)
    optimum = say("The QP's optimum has {least}, at {place}.", least=least, place=", ".join(place))
    gap = history.gap
    if isinstance(gap, float) and abs(gap) <= _ROUNDING * abs(float(history.end.objective)):
        return [optimum, say("Descent has reached that value, to 12 digits.")]
    if gap == 0:
        return [optimum, say("Descent has reached that value.")]
    return [
        optimum,
        say("Descent ends {gap} above it.", gap=decimal(gap, 4) if isinstance(gap, float) else number(gap)),
    ]
