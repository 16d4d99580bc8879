"""J and a subgradient at one place, with each point's part in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmqp.core.inputs import read_row_numbers
from svmqp.core.rational import Array, surface
from svmqp.descending.subgradients import Iterate, multipliers
from svmqp.descending.symbols import Hinged
from svmqp.descending.unconstrained import is_mean
from svmqp.descending.unknowns import Direction, Variables
from svmqp.text.blocks import displayed
from svmqp.text.document import MAX_ROWS, Block, Grid, Shown
from svmqp.text.messages import say
from svmqp.text.numbers import number, point, points, value


@dataclass(frozen=True, repr=False, eq=False)
class Slope(Shown, Variables):
    """With `count_margin`, a point at the corner of its hinge counts as a violator."""

    count_margin: bool

    @property
    def gradient(self) -> Direction:
        J = self.function
        return Direction(J, J.slope(J.model, None, self.iterate, self.count_margin)[1])

    def of_point(self, row: int) -> Direction:
        """The subgradient of this point's term. The terms add up to J, or average to it if the model has a 1/n."""
        J, rows = self.function, read_row_numbers(row, self.function.problem.n)
        term = J.term(rows, is_mean(J.problem.program))
        return Direction(J, J.slope(term, rows, self.iterate, self.count_margin)[1])

    @cached_property
    def _surplus(self) -> Array:
        return self.function.surplus(self.iterate)

    @property
    def slack(self) -> Array:
        """ξᵢ; for regression ξᵢ + ξᵢ*."""
        return np.asarray(surface(self.function.model.slack(self._surplus).sum(axis=0)))

    @property
    def violators(self) -> Array:
        alpha = multipliers(self.function.model, self._surplus, self.count_margin)
        return np.flatnonzero((alpha != 0).any(axis=0))

    @property
    def kinks(self) -> Array:
        """The rows at the corner of their hinge. If there are any, other subgradients exist."""
        return np.flatnonzero((self.function.model.hinge & (self._surplus == 0)).any(axis=0))

    def freedom(self, row: int | None = None) -> list[Direction]:
        """What counting each kink would add to the subgradient that counts none: that of J, or of one point's term."""
        J = self.function
        rows = J.every_row if row is None else read_row_numbers(row, J.problem.n)
        term = J.model if row is None else J.term(rows, is_mean(J.problem.program))
        origin, none = Iterate(0 * self.iterate.w, 0 * self.iterate.t), 0 * term.price
        base, found = J.subgradient(term, rows, origin, none), []
        for family, k in np.argwhere(term.hinge & (self._surplus[:, rows] == 0)):
            alpha = none.copy()
            alpha[family, k] = term.price[family, k]
            g = J.subgradient(term, rows, origin, alpha)
            found.append(Direction(J, Iterate(g.w - base.w, g.t - base.t)))
        return found

    def blocks(self) -> list[Block]:
        problem = self.function.problem
        formulas, rows = Hinged.of(problem), problem.rows[:MAX_ROWS]
        f, slack = self.decision, self.slack
        table = [[point(i), number(f[i]), number(slack[i]), *self.of_point(i).cells()] for i in rows]
        header = [say("point"), "f(xᵢ)", say("slack"), *self.slope_names("Jᵢ")]
        slopes = [value(self.gradient.vector), *map(value, self.gradient.scalars.values())]
        facts = [("J", value(self.objective)), *zip(self.slope_names("J"), slopes, strict=True)]
        blocks: list[Block] = [
            say("A subgradient at {place}: {model}", place=self.inline(), model=problem.description),
            displayed(formulas.stated_objective(), formulas.stated_term(is_mean(problem.program)), *formulas.meanings),
            *self.legend(),
            Grid(table, header, len(problem.rows) - len(rows)),
            Grid([(f"{name} =", cell) for name, cell in facts]),
        ]
        if len(self.kinks):
            blocks.append(
                say("J has a kink here, from {points}, so other subgradients exist.", points=points(self.kinks))
            )
        return blocks
