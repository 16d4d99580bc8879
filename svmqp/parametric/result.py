"""The answer to a problem with a letter: formulas, piece by piece."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from svmqp.core.inputs import Value
from svmqp.core.roots import NotASurd
from svmqp.errors import InputError
from svmqp.parametric.line import Algebraic, Spot, Stretch, united
from svmqp.parametric.optimum import Optimal
from svmqp.parametric.problem import LetteredProblem
from svmqp.parametric.quotients import Quotientable
from svmqp.parametric.sweep import Leg
from svmqp.parametric.system import System
from svmqp.parametric.wording import facts, heading, multipliers, why_none
from svmqp.parametric.working import working
from svmqp.parametric.writing import any_of, condition, unnamed_ends
from svmqp.text.blocks import Block, displayed
from svmqp.text.document import Shown
from svmqp.text.messages import say
from svmqp.text.steps import Steps

if TYPE_CHECKING:
    from sympy import Expr, Set, Symbol


@dataclass(frozen=True, eq=False, repr=False)
class ParametricPiece(Shown):
    """The optimum for the values in `interval`, as SymPy expressions."""

    stretch: Stretch
    optimal: Optimal

    def _expression(self, value: Quotientable) -> "Expr":
        from svmqp.parametric import in_sympy

        return in_sympy.on_stretch(value, self.optimal.problem.name, self.stretch)

    def _expressions(self, values: Iterable[Quotientable]) -> tuple["Expr", ...]:
        return tuple(map(self._expression, values))

    @property
    def interval(self) -> "Set":
        from svmqp.parametric import in_sympy

        return in_sympy.interval(self.stretch)

    @property
    def w(self) -> tuple["Expr", ...] | None:
        """None unless the kernel is linear, or a feature map by formulas."""
        return None if self.optimal.w is None else self._expressions(self.optimal.w)

    @property
    def b(self) -> "Expr":
        """The middle of its range, where it is not unique."""
        return self._expression(self.optimal.b)

    @property
    def scalars(self) -> dict[str, "Expr"]:
        """b, ρ, R² and the like, by name."""
        names = [scalar.name for scalar in self.optimal.problem.shape.program.scalars]
        return dict(zip(names, self._expressions(self.optimal.scalars), strict=True))

    @property
    def alpha(self) -> tuple["Expr", ...]:
        """One optimal choice, if there are several."""
        return self._expressions(self.optimal.alpha[0])

    @property
    def alpha_star(self) -> tuple["Expr", ...] | None:
        return self._expressions(self.optimal.alpha[1]) if len(self.optimal.alpha) > 1 else None

    @property
    def objective(self) -> "Expr":
        return self._expression(self.optimal.objective)

    @property
    def margin(self) -> "Expr | None":
        """1/‖w‖, for a classifier whose margin is where f = ±1. None also where w = 0."""
        from svmqp.parametric import in_sympy

        square = self.optimal.squared_margin(self.stretch)
        return None if square is None else in_sympy.square_root(square, self.optimal.problem.name, self.stretch)

    def blocks(self) -> list[Block]:
        lines = [*multipliers(self.optimal, self.stretch), *facts(self.optimal, self.stretch)]
        return [say("For {values}:", values=condition(self.optimal.problem.name, self.stretch)), displayed(*lines)]


@dataclass(frozen=True, eq=False, repr=False)
class ParametricSolution(Shown):
    """`legs` cover the letter's values from left to right, including those at which there is no solution."""

    problem: LetteredProblem
    system: System
    legs: list[Leg]

    @cached_property
    def pieces(self) -> list[ParametricPiece]:
        return [ParametricPiece(leg.stretch, leg.optimal) for leg in self.legs if leg.optimal]

    def piece_at(self, value: Value) -> ParametricPiece | None:
        """The piece that holds this value of the letter, or None if there is no solution there."""
        name, domain = self.problem.name, self.problem.domain
        try:
            spot = Spot(Algebraic.of(self.problem.read_value(value)), just_after=False)
        except NotASurd:
            raise InputError(say("Give {name} with at most one square root in it.", name=name)) from None
        if not any(spot in stretch for stretch in domain):
            raise InputError(
                say(
                    "This problem is for {values}, so {name} cannot be {value}.",
                    values=any_of(name, domain),
                    name=name,
                    value=value,
                )
            )
        return next((piece for piece in self.pieces if spot in piece.stretch), None)

    @cached_property
    def runs(self) -> list[list[Leg]]:
        """The legs, with neighbours together if they differ only in α, or in why there is no solution."""
        runs: list[list[Leg]] = []
        for leg in self.legs:
            if runs and runs[-1][-1].is_continued_by(leg):
                runs[-1].append(leg)
            else:
                runs.append([leg])
        return runs

    @property
    def changes(self) -> list[Algebraic]:
        """The `breakpoints`, in our own numbers."""
        touching = [(a[-1].stretch, b[0].stretch) for a, b in pairwise(self.runs)]
        return sorted({a.high for a, b in touching if a.high is not None and a.high == b.low})

    @property
    def with_solution(self) -> list[Stretch]:
        """The `solvable` values, in our own numbers."""
        return united(piece.stretch for piece in self.pieces)

    @property
    def letter(self) -> "Symbol":
        from svmqp.parametric import in_sympy

        return in_sympy.symbol(self.problem.name)

    @property
    def breakpoints(self) -> list["Expr"]:
        """Where the formulas for w and b change, or a solution begins or ends."""
        from svmqp.parametric import in_sympy

        return list(map(in_sympy.number, self.changes))

    @property
    def solvable(self) -> "Set":
        """The values at which there is a solution."""
        from svmqp.parametric import in_sympy

        return in_sympy.union(self.with_solution)

    @cached_property
    def steps(self) -> Steps:
        """The working for each piece, so that it can be checked by pencil."""
        return working(self.problem, self.system, self.legs, self.blocks()[1:])

    def blocks(self) -> list[Block]:
        ends = sorted({end for leg in self.legs for end in (leg.stretch.low, leg.stretch.high) if end is not None})
        pieces = [block for run in self.runs for block in self._run(run)]
        return [heading(self.problem), *pieces, *unnamed_ends(self.problem.name, ends), *self.problem.shape.legend]

    def _run(self, run: list[Leg]) -> Iterator[Block]:
        name, stretch, optimal = self.problem.name, run[0].stretch.until(run[-1].stretch), run[0].optimal
        values = condition(name, stretch)
        if optimal is None:
            yield say("For {values} there is no solution. {why}", values=values, why=why_none(self.problem))
        elif len(run) == 1:
            yield from ParametricPiece(stretch, optimal).blocks()
        else:
            yield say("For {values}:", values=values)
            yield displayed(*facts(optimal, stretch))
            for leg in run:
                assert leg.optimal is not None
                yield say("One choice of multipliers for {values}:", values=condition(name, leg.stretch))
                yield displayed(*multipliers(leg.optimal, leg.stretch))
