"""The steps for a problem with a letter: on each piece, a guess, its equations, their solution, and where it holds."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.kernels import Linear, Precomputed
from svmqp.models.typed.statement import Primal
from svmqp.parametric.line import Stretch
from svmqp.parametric.optimum import Optimal
from svmqp.parametric.problem import LetteredProblem
from svmqp.parametric.quotients import NOUGHT, Quotient, inner
from svmqp.parametric.sweep import Leg
from svmqp.parametric.system import System
from svmqp.parametric.wording import heading
from svmqp.parametric.writing import Writer, condition
from svmqp.text.blocks import Block, Grid, displayed
from svmqp.text.formula import Formula, Part, Symbol, added, equation, matrix, relation, tagged
from svmqp.text.messages import Phrase, say
from svmqp.text.numbers import point
from svmqp.text.steps import Step, Steps, numbered

MAX_GRAM_ROWS = 8


def working(problem: LetteredProblem, system: System, legs: Sequence[Leg], answer: Sequence[Block]) -> Steps:
    steps = [Step("problem", say("The problem"), list(_problem(problem)))]
    for leg in legs:
        sheet = _Sheet(problem, system, leg.stretch)
        title = say("For {values}", values=condition(problem.name, leg.stretch))
        if leg.optimal is not None:
            steps.append(Step("piece", title, list(sheet.solved(leg.optimal))))
        elif leg.weights is not None:
            steps.append(Step("no-solution", title, list(sheet.refuted(leg.weights))))
    return Steps(heading(problem), numbered([*steps, Step("answer", say("The answer"), answer)]))


def statement(problem: LetteredProblem) -> list[Block]:
    """The primal, and the points."""
    write, shape = Writer(problem.name, Stretch()), problem.shape
    columns: dict[Phrase, list[Formula]] = {say("point"): [Symbol(point(i)) for i in range(shape.n)]}
    if not isinstance(shape.kernel, Precomputed):
        columns["x"] = [write.vector(x) for x in problem.X]
    per_point = {} if shape.program.task == Task.ENCLOSE else {"y": problem.y}
    per_point |= {name: values for name, values in problem.parameters.items() if values.ndim}
    per_point |= {say("weight"): problem.weights} if (problem.weights != 1).any() else {}
    for name, values in per_point.items():
        columns[name] = list(map(write, values))
    return [Primal(shape.program, not isinstance(shape.kernel, Linear)).stated(), Grid.of(columns)]


def _problem(problem: LetteredProblem) -> Iterator[Block]:
    write = Writer(problem.name, Stretch())
    yield from statement(problem)
    if problem.shape.n <= MAX_GRAM_ROWS:
        yield say("The Gram matrix, with $Kᵢⱼ = k(xᵢ, xⱼ)$, is")
        yield equation("K", matrix([list(map(write, row)) for row in problem.gram]))
    yield say(
        "We guess which multipliers are 0 or at their caps, solve the KKT equations with the letter left in, and see "
        "where the KKT inequalities hold. Where one of them fails, the next guess begins."
    )


class _Sheet:
    """The working for one stretch. c counts the constraints, and k the scalars."""

    def __init__(self, problem: LetteredProblem, system: System, stretch: Stretch) -> None:
        self.problem, self.system, self.stretch, self.write = problem, system, stretch, Writer(problem.name, stretch)
        program = problem.shape.program
        places = list(zip(system.family, system.point, strict=True))
        self.points = [Symbol(point(i)) for _, i in places]
        self.alpha = [_indexed(program.families[f].multiplier, i) for f, i in places]
        squared_norm = Symbol(f"‖{program.vector}‖²")
        self.scalars = [Symbol(t.name) - squared_norm if t.is_radius else Symbol(t.name) for t in program.scalars]
        self.price = problem.instance.price[system.family, system.point]

    def _is_0(self, q: Quotient) -> bool:
        return q.sign(self.stretch.inside) == 0

    def _sum(self, factors: Iterable[Quotient], unknowns: Sequence[Formula]) -> Formula:
        terms = [(q, x) for q, x in zip(factors, unknowns, strict=True) if not self._is_0(q)]
        return added(x if q == 1 else -x if q == -1 else self.write(q) * x for q, x in terms)

    def solved(self, optimal: Optimal) -> Iterator[Block]:
        system, write = self.system, self.write
        (alpha, _, t), (_, room, pull) = system.split(optimal.z), system.split(system.forms(optimal.z))
        at_cap = [c for c, left in zip(system.capped, room, strict=True) if self._is_0(left)]
        at_0 = [c for c, each in enumerate(alpha) if self._is_0(each) and not system.is_free[c]]
        free = [c for c in range(len(alpha)) if c not in (*at_cap, *at_0)]
        nonnegative = self.problem.instance.nonnegative
        moving = [k for k in range(len(t)) if not nonnegative[k] or self._is_0(pull[k])]
        guess = [equation(self.alpha[c], write(alpha[c])) for c in sorted([*at_0, *at_cap])]
        guess += [equation(self.scalars[k], 0) for k in range(len(t)) if k not in moving]
        if guess:
            yield say("Guess that these are at their bounds.")
            yield displayed(*guess)
        else:
            yield say("Guess that no multiplier is at a bound.")

        yield from self._equations(optimal, at_cap, free, moving)

        needs = list(self._inequalities(optimal, at_cap, free))
        needs += [relation(self.scalars[k], "=", write(t[k]), "≥", 0) for k in moving if nonnegative[k]]
        needs += [
            relation(Symbol("∂L/∂") * self.scalars[k], "=", write(pull[k]), "≥", 0)
            for k in range(len(t))
            if k not in moving
        ]
        if needs:
            yield say(
                "The guess is right where the inequalities hold too. In them, $mᵢ$ is by how much a constraint is met "
                "without its slack."
            )
            yield displayed(*needs)
        yield say("All the KKT conditions hold for {values}.", values=condition(self.problem.name, self.stretch))

    def _equations(self, optimal: Optimal, at_cap: list[int], free: list[int], moving: list[int]) -> Iterator[Block]:
        """F = 0 for each `free` multiplier and each `moving` scalar, and the solution."""
        system, write = self.system, self.write
        places = [*free, *(len(optimal.z) - len(optimal.t) + k for k in moving)]
        unknowns = [*(self.alpha[c] for c in free), *(self.scalars[k] for k in moving)]
        labels = [*(self.points[c] for c in free), *(self.scalars[k] for k in moving)]
        known = np.array([each if k in at_cap else NOUGHT for k, each in enumerate(optimal.z)], object)
        right = -system.forms(known)
        rows = [(label, system.M[k, places], right[k]) for label, k in zip(labels, places, strict=True)]
        if lines := [tagged(label, equation(self._sum(row, unknowns), write(r))) for label, row, r in rows if any(row)]:
            yield say(
                "Each other multiplier makes its constraint tight, and the Lagrangian is stationary in each scalar. "
                "With $w = Σ βᵢφ(xᵢ)$ written out in the multipliers, that is"
            )
            yield displayed(*lines)
        if places:
            yield say("These are solved by") if optimal.loose is None else say("They leave a choice. Take")
            yield displayed(*(equation(x, write(optimal.z[k])) for x, k in zip(unknowns, places, strict=True)))

    def _inequalities(self, optimal: Optimal, at_cap: list[int], free: list[int]) -> Iterator[Formula]:
        system, write = self.system, self.write
        for c, (f, i) in enumerate(zip(system.family, system.point, strict=True)):
            if c in free and not system.is_free[c]:
                cap: list[Part] = ["≤", write(self.price[c])] if c in system.capped else []
                yield relation(0, "≤", self.alpha[c], "=", write(optimal.z[c]), *cap)
            elif c not in free:
                m = _indexed("m" + "*" * f, i)
                yield relation(m, "=", write(optimal.surplus[f, i]), "≤" if c in at_cap else "≥", 0)

    def refuted(self, weights: Array) -> Iterator[Block]:
        """Σ weight·F is negative, with no positive coefficient of any variable, though each F should be at least 0."""
        system, write = self.system, self.write
        on_constraints, on_caps, direction = system.split(weights)
        gain = -inner(on_constraints, system.split(system.q)[0])
        if gain.signs(self.stretch) == {1}:
            used = [c for c, weight in enumerate(on_constraints) if weight]
            yield say("Multiply the constraints of these points by these weights, and add them up.")
            yield displayed(*(tagged(self.points[c], write(on_constraints[c])) for c in used))
            yield say(
                "No weight of an inequality is negative here. On the left, $w$ cancels, and what remains is at most 0. "
                "On the right we get {total}, which is above 0. So the constraints cannot all be met.",
                total=write(gain),
            )
            return
        slacks = [
            _indexed(self.problem.shape.program.families[system.family[c]].slack, system.point[c])
            for c in system.capped
        ]
        moves = [*zip(self.scalars, direction, strict=True), *zip(slacks, on_caps, strict=True)]
        yield say("Raise these unknowns by these amounts.")
        yield displayed(*(tagged(x, write(step)) for x, step in moves if step))
        yield say(
            "Every constraint that was met still is, and the objective changes by {total}, which is below 0 here. "
            "That can be done again and again, so there is no minimum.",
            total=write(inner(weights, system.q) + gain),
        )


def _indexed(letter: str, row: int) -> Formula:
    """α₁, or α₁*."""
    return Symbol(letter[0] + point(row)[1:] + letter[1:])
