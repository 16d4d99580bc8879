"""Where a model's constraints are tight: a classifier's margins, the sides of a tube, the rim of a region."""

from typing import NamedTuple

import numpy as np

from svmqp.core.given import Meaning
from svmqp.core.inputs import Real
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.captions import short
from svmqp.kernels import Precomputed
from svmqp.text.messages import Message, say

_SAME = 1e-9  # levels that agree to this share are one line


class Edges(NamedTuple):
    """`tight` has the value of f(xᵢ) at which each constraint is tight, in a row for each family.

    `levels` are those that many points share, so that a line can be drawn: values of f(x), or of y − f(x) for a tube.
    """

    tight: Array
    levels: list[float]
    name: Message

    @property
    def unit(self) -> float | None:
        """The size of f at the margins, if there are any."""
        return max(map(abs, self.levels), default=0) or None

    @property
    def band(self) -> tuple[float, float]:
        """From the lowest level to the highest, with 0 between them: (−1, 1) for the usual margins."""
        return min([0, *self.levels]), max([0, *self.levels])


def edges_of(problem: Problem, t: Array) -> Edges:
    """The surplus is sign·(f − b) + Σ aₖtₖ − bound, which is 0 at f = b − (Σ aₖtₖ − bound)/sign."""
    instance, task, t = problem.instance(), problem.program.task, t.astype(float)
    if task == Task.ENCLOSE:  # there f is the surplus itself
        return Edges(np.zeros_like(instance.sign), [], boundary_name(problem))
    tight = instance.b(t) - instance.surplus(np.zeros(problem.n), t) / instance.sign
    if task == Task.REGRESS:
        groups = list((problem.y - tight)[:, problem.rows])
    else:
        groups = [row[instance.counts & (problem.y == y)] for row in tight for y in (-1, 1)]
    allowance = _SAME * max(problem.unit, abs(tight).max())
    shared = sorted(float(group[0]) for group in groups if len(group) and np.ptp(group) <= allowance)
    levels = [level for k, level in enumerate(shared) if k == 0 or level - shared[k - 1] > allowance]

    if len(levels) == 2 and abs(sum(levels)) <= allowance:
        half = _letter_for(levels[1], problem, t, allowance)
        tube, margins = say("tube f(x) ± {half}", half=half), say("margins f(x) = ±{half}", half=half)
    else:
        listed = ", ".join(map(short, levels))
        tube, margins = say("tube y − f(x) = {levels}", levels=listed), say("margins f(x) = {levels}", levels=listed)
    name = tube if task == Task.REGRESS else margins
    return Edges(tight, [level for level in levels if abs(level) > allowance or len(levels) > 1], name)


def _letter_for(level: float, problem: Problem, t: Array, allowance: float) -> str:
    """The letter in the constraints that has this value, such as ε or ρ; or else the value."""
    program = problem.program
    values = {s.name: value for s, value in zip(program.scalars, t, strict=True) if s not in program.offsets}
    for letter in program.families[0].bound.letters:
        if isinstance(given := problem.parameters.get(letter.keyword), Real):
            values[letter.name] = float(given)
    return next((name for name, value in values.items() if abs(value - level) <= allowance), short(level))


def boundary_name(problem: Problem) -> Message:
    return say("fit f(x)") if problem.program.task == Task.REGRESS else say("boundary f(x) = 0")


def is_flat(problem: Problem) -> bool:
    """Whether f(x) = w·x + b, whose level sets are straight. That of a ball has ‖x‖² in it as well."""
    return problem.is_linear and not any(letter.meaning == Meaning.SELF_KERNEL for letter in problem.program.letters)


def coordinates_shown(problem: Problem) -> int:
    """How many coordinates fit in a picture. A target takes one of the two axes."""
    return 1 if problem.program.task == Task.REGRESS else 2


def is_drawable(problem: Problem) -> bool:
    """Whether each point can be drawn at its coordinates. Those of a Gram matrix have none."""
    return problem.d <= coordinates_shown(problem) and not isinstance(problem.kernel, Precomputed)


def is_on_a_line(problem: Problem) -> bool:
    """Whether the points have only one way to move. The picture's height then shows f(x)."""
    return is_drawable(problem) and problem.d < coordinates_shown(problem)
