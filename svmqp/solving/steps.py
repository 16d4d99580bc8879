"""SMO's steps as data, in the textbook's terms: α and E where `smo.py` has β and g."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmqp import kkt
from svmqp.certify.report import Report
from svmqp.core.inputs import Values, read_points
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, Num, floats_of, is_exact, surface
from svmqp.solving.answer import decision_at
from svmqp.solving.geometry import Geometry
from svmqp.solving.space import space_of
from svmqp.text.document import MAX_ROWS, Block, Grid, Shown
from svmqp.text.messages import Phrase, say, say_count
from svmqp.text.numbers import number, subscript, vector

MAX_TRACE_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class SmoStep:
    """One step on the pair (α₁, α₂) = (α[i], α[j]). For regression, α[n + i] stands for αᵢ*.

    unclipped = α₂ + y₂(E₁ − E₂)/η;  α₂ becomes `clipped`, that value within [L, H];  α₁ keeps y₁α₁ + y₂α₂ as it was.
    Where the dual has no equality, the "pair" is one multiplier, and  unclipped = α − yE/η.
    """

    pair: tuple[int, ...]
    signs: tuple[int, ...]  # y₁ and y₂; for regression +1 for an α and −1 for an α*
    before: tuple[Num, ...]
    errors: tuple[Num, ...]  # Eᵢ = f(xᵢ) − yᵢ before the step; regression aims at yᵢ ∓ ε, squared slack adds yᵢαᵢ/(2C)
    eta: Num
    L: Num
    H: Num
    unclipped: Num
    clipped: Num
    alpha: Array  # every multiplier after the step
    b_candidates: tuple[Num, ...]  # b₁ and b₂, which make E₁ and E₂ zero
    b: Num  # b₁ if α₁ is free, else b₂ if α₂ is, else their mean
    t: Array  # all of the program's scalars
    objective: Num  # of the dual, which is maximised
    violation: Num  # of the KKT conditions, after the step


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The model as SMO has it between two steps. `multipliers` has a row for each family of constraints."""

    problem: Problem
    multipliers: Array
    t: Array
    b: Num

    @property
    def _beta(self) -> Array:
        return self.problem.instance().beta(floats_of(self.multipliers))

    @cached_property
    def scalars(self) -> dict[str, Num]:
        """b, ρ, ε or R², by name."""
        problem, stated = self.problem, self.t
        if problem.program.radius:
            instance, K = problem.instance(is_exact(self.t)), problem.gram(is_exact(self.t))
            beta = (surface(instance.sign) * self.multipliers).sum(axis=0) / surface(instance.norm)
            stated = instance.stated(self.t, beta @ K @ beta)
        return problem.program.by_name(stated.tolist())

    @cached_property
    def report(self) -> Report:
        return kkt.check(self.problem, multipliers=self.multipliers, scalars=self.scalars)

    def decision_function(self, X: Values) -> Array:
        """f(x) for each row x, in floats."""
        points, space = read_points(X, columns=self.problem.d), space_of(Geometry.of(self.problem, may_shift=False))
        values = space.predictor(self._beta, float(self.b))(points)
        return decision_at(self.problem, floats_of(self.t), points.floats, values)


@dataclass(frozen=True, repr=False, eq=False)
class Trace(Shown):
    """A sequence of steps. `converged` says whether the last one meets the KKT conditions to the tolerance."""

    problem: Problem
    start: Array
    start_b: Num
    start_t: Array
    steps: tuple[SmoStep, ...]
    converged: bool

    def __len__(self) -> int:
        return len(self.steps)

    def __iter__(self) -> Iterator[SmoStep]:
        return iter(self.steps)

    def __getitem__(self, k: int) -> SmoStep:
        return self.steps[k]

    @property
    def alpha(self) -> Array:
        return self.steps[-1].alpha if self.steps else self.start

    def state(self, k: int) -> Snapshot:
        """The model after k steps."""
        alpha, t, b = (
            (self[k - 1].alpha, self[k - 1].t, self[k - 1].b) if k else (self.start, self.start_t, self.start_b)
        )
        return Snapshot(self.problem, np.reshape(alpha, (-1, self.problem.n)), t, b)

    def name(self, index: int) -> str:
        """α₃, or α₃*."""
        family, row = divmod(index, self.problem.n)
        letter = self.problem.program.families[family].multiplier
        return f"{letter[0]}{subscript(row + 1)}{letter[1:]}"

    def blocks(self) -> list[Block]:
        shown, program = self.steps[:MAX_ROWS], self.problem.program
        has_pairs = any(len(step.pair) == 2 for step in shown) or not shown
        columns: dict[Phrase, list[str]] = {say("step"): [str(k) for k in range(1, len(shown) + 1)]}
        columns[say("first, second") if has_pairs else say("multiplier")] = [
            ", ".join(map(self.name, s.pair)) for s in shown
        ]
        numbers: dict[Phrase, list[Num]] = {}
        for k, heading in enumerate([say("E of first"), say("E of second")] if has_pairs else ["E"]):
            numbers[heading] = [step.errors[k] for step in shown]
        numbers |= {"η": [s.eta for s in shown], "L": [s.L for s in shown], "H": [s.H for s in shown]}
        numbers |= {say("unclipped"): [s.unclipped for s in shown], say("clipped"): [s.clipped for s in shown]}
        for scalar in program.scalars:
            numbers[scalar.name] = [self.state(k + 1).scalars[scalar.name] for k in range(len(shown))]
        numbers[say("dual objective")] = [step.objective for step in shown]
        columns |= {heading: list(map(number, values)) for heading, values in numbers.items()}

        letters = [family.multiplier for family in program.families]
        holes = {
            "steps": say_count("{n:,} step", "{n:,} steps", len(self)),
            "name": letters[0] if len(letters) == 1 else f"({', '.join(letters)})",
            "values": vector(self.alpha),
        }
        if self.converged:
            end = say("After {steps}, {name} = {values} meets the KKT conditions.", **holes)
        else:
            end = say("After {steps}, {name} = {values} is not yet optimal.", **holes)
        return [say("SMO: {model}", model=self.problem.description), Grid.of(columns, len(self) - len(shown)), end]
