"""How good is a model that you chose? Each point's side, margin and slack, and the objective."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from svmqp.certify import given_model
from svmqp.certify.given_model import GivenModel
from svmqp.core.given import keyword_of
from svmqp.core.inputs import Numbers, Value, Values, read_number, read_points
from svmqp.core.instance import Instance
from svmqp.core.problem import LINEAR, Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, Num, is_exact, surface, zeros_like
from svmqp.errors import InputError
from svmqp.kernels import Kernel
from svmqp.text.document import MAX_ROWS, Block, Grid, Shown
from svmqp.text.messages import say
from svmqp.text.numbers import datum, decimal, number, point, points, root, value, vector, with_decimals

_LAST_BITS, _ROUNDING = 1e-15, 1e-9


@dataclass(frozen=True, repr=False, eq=False)
class Sides(Shown):
    """A given model on points without labels. Its numbers are Fractions, unless w or b was given in floats."""

    model: GivenModel
    points: Numbers

    @property
    def w(self) -> Array | None:
        """None for a formula that is not linear."""
        return surface(self.model.w) if self.model.formula is None else None

    @property
    def b(self) -> Num:
        b: Num = surface(self.model.b)
        return b

    @cached_property
    def scores(self) -> Array:
        return self.model.scores(self.points)

    @cached_property
    def decision(self) -> Array:
        """f(xᵢ)"""
        f = self.scores + self.model.b
        if is_exact(f):
            return np.asarray(surface(f))
        return np.where(abs(f) <= _LAST_BITS * abs(self.model.b), 0.0, f)  # 0.1 + 0.2 − 0.3 is on the boundary

    @property
    def sides(self) -> Array:
        """The sign of f(xᵢ): +1, −1, or 0 on the boundary."""
        return np.asarray((self.decision > 0).astype(int) - (self.decision < 0))

    def decision_function(self, X: Values) -> Array:
        return self.model.decision_function(X)

    def _columns(self) -> dict[str, list[str]]:
        rows, names = range(min(len(self.decision), MAX_ROWS)), {1: "+1", -1: "−1", 0: say("on the boundary")}
        return {
            say("point"): [point(i) for i in rows],
            "x": [vector(self.points.with_roots[i], 6, write=datum) for i in rows],
            "f(x)": [number(self.decision[i]) for i in rows],
            say("side"): [names[side] for side in self.sides[:MAX_ROWS]],
        }

    def _table(self) -> Grid:
        return Grid.of(self._columns(), max(0, len(self.decision) - MAX_ROWS))

    def blocks(self) -> list[Block]:
        return [say("The given model: {model}", model=self.model), self._table()]


@dataclass(frozen=True, repr=False, eq=False)
class Margins(Sides):
    """A given model on a problem's points. `t` has the program's scalars."""

    problem: Problem
    t: Array

    @property
    def _instance(self) -> Instance:
        return self.problem.instance(is_exact(self.t))

    @cached_property
    def _surplus(self) -> Array:
        return self._instance.surplus(self.scores, self.t)

    @property
    def functional(self) -> Array:
        """yᵢf(xᵢ)"""
        return np.asarray(surface(self.problem.data(is_exact(self.t)).y) * self.decision)

    @property
    def hinge(self) -> Array:
        """By how much each point misses its constraint: max(0, 1 − yᵢf(xᵢ)) for a classifier."""
        return np.asarray(surface(np.maximum(-self._surplus, zeros_like(self._surplus)).sum(axis=0)))

    @property
    def slack(self) -> Array:
        """The least ξ that each point needs. A hard problem allows none, so there it is the hinge loss."""
        if not self.problem.program.has_slack:
            return self.hinge
        return np.asarray(surface(self._instance.slack(self._surplus).sum(axis=0)))

    @property
    def squared_norm(self) -> Num | None:
        return None if self.w is None else cast(Num, self.w @ self.w)

    @property
    def objective(self) -> Num | None:
        """None if w is unknown, or if a hard constraint is broken."""
        instance, m = self._instance, self._surplus
        missed_by = np.where(instance.equality, abs(m), -m)[instance.hard]
        if self.w is None or (missed_by > (0 if is_exact(m) else _ROUNDING)).any():
            return None
        objective: Num = surface(instance.objective(self.model.w @ self.model.w, self.t, instance.slack(m)))
        return objective

    @property
    def _norm(self) -> float:
        if not self.squared_norm:
            raise InputError(say("Distances need a w that is not 0, and this model has none."))
        return math.sqrt(self.squared_norm)

    @property
    def width(self) -> float:
        """2/‖w‖, from f = −1 to f = +1."""
        return 2 / self._norm

    @property
    def geometric(self) -> Array:
        """yᵢf(xᵢ)/‖w‖: the distance from the boundary, negative on the wrong side."""
        return np.asarray(self.functional / self._norm, float)

    @property
    def functional_margin(self) -> Num:
        """The smallest functional margin."""
        least: Num = self.functional[self.problem.rows].min()
        return least

    @property
    def geometric_margin(self) -> float:
        return float(self.geometric[self.problem.rows].min())

    @property
    def separates(self) -> bool:
        return bool(self.functional_margin > 0)

    @property
    def canonical(self) -> tuple[Array, Num] | None:
        """The multiple of (w, b) whose functional margin is 1; None if the line does not separate."""
        if self.w is None or not self.separates:
            return None
        return self.w / self.functional_margin, self.b / self.functional_margin

    def _distance(self, functional: Num) -> str:
        distance = root(functional**2 / (self.squared_norm or 1))
        return f"−{distance}" if functional < 0 else distance

    def _columns(self) -> dict[str, list[str]]:
        columns = super()._columns()
        if self.problem.program.task == Task.CLASSIFY:
            functional = self.functional[:MAX_ROWS]
            columns[say("functional")] = list(map(number, functional))
            if self.squared_norm:
                columns[say("geometric")] = list(map(self._distance, functional))
        else:
            del columns[say("side")]
        columns[say("slack")] = list(map(number, self.slack[:MAX_ROWS]))
        return columns

    def _classifier_facts(self) -> list[tuple[str, str]]:
        rows = self.problem.rows
        facts: list[tuple[str, str]] = [
            (say("not on their side"), points(rows[self.functional[rows] <= 0])),
            (say("functional margin"), value(self.functional_margin)),
        ]
        if self.squared_norm:
            facts.append((say("geometric margin"), self._distance(self.functional_margin)))
            facts.append((say("width 2/‖w‖"), with_decimals(self._distance(2), decimal(self.width))))
        if self.canonical:
            w, b = self.canonical
            facts.append((say("canonical form"), say("w = {w}, b = {b}", w=vector(w), b=number(b))))
        return facts

    def blocks(self) -> list[Block]:
        problem = self.problem
        facts = self._classifier_facts() if problem.program.task == Task.CLASSIFY else []
        facts.append((say("sum of slacks"), value(self.slack[problem.rows].sum())))
        if self.objective is not None:
            facts.append((say("objective"), value(self.objective)))
        elif self.w is not None:
            facts.append((say("objective"), say("none, since it breaks a hard constraint")))
        heading = say("The given model {model}, for the {problem}", model=self.model, problem=problem.description)
        return [heading, self._table(), Grid(facts), *problem.legend]


def margins(
    problem: Problem, w: Values | None = None, b: Value | None = None, *, f: str | None = None, **scalars: Value
) -> Margins:
    """Measure f(x) = w·φ(x) + b, or a formula `f`, on a problem's points. Give any other scalar too, as in `rho=1`."""
    if not isinstance(problem, Problem) or problem.program.task == Task.ENCLOSE:
        raise InputError(say("Margins need a problem with labels or targets. For points alone, use sides."))
    model = given_model.read(problem.kernel, problem.d, w, b, f)
    if problem.program.task == Task.CLASSIFY and not model.w.any():
        raise InputError(say("w = 0 is no line. Give a w with an entry that is not 0."))
    return Margins(model, problem.points, problem, _scalars(problem, model, scalars))


def sides(
    X: Values, w: Values | None = None, b: Value | None = None, *, f: str | None = None, kernel: Kernel = LINEAR
) -> Sides:
    """The value of f at each of these points, and the side that it is on."""
    given = read_points(X)
    return Sides(given_model.read(kernel, given.floats.shape[1], w, b, f), given)


def _scalars(problem: Problem, model: GivenModel, given: Mapping[str, Value]) -> Array:
    program, instance = problem.program, problem.instance(is_exact(model.w))
    others = {keyword_of(scalar.name): k for k, scalar in enumerate(program.scalars) if scalar not in program.offsets}
    if given.keys() != others.keys():
        raise InputError(say("Besides w and b, this model takes: {names}.", names=", ".join(others) or say("none")))
    t = zeros_like(instance.offset)
    for keyword, k in others.items():
        t[k] = read_number(given[keyword], keyword).like(t)
    if program.offsets:
        k = np.flatnonzero(instance.offset)[0]
        t[k] = model.b / instance.offset[k]
    elif model.b:
        raise InputError(say("This model has no offset, so b must be 0."))
    return t
