"""Vapnik's chunking: a point whose α is 0 can be left out of the QP, so solve on a guess at the others, and check.

A QP with a kernel takes time n³. A few of them on the support vectors alone cost far less than one on all points.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from svmqp.core.problem import Problem
from svmqp.core.program import Hard, Task
from svmqp.core.rational import Array

Result = TypeVar("Result")
_WORTH_IT = 600  # rows
_FIRST = 250  # points in the first chunk
_SECOND = 0.4  # the most that the second has, as a share of all
_MOST = 0.75  # of all points, beyond which a chunk saves too little
_NEAR = (0.35, 0.08, 0.03)  # in each of the first rounds, points this near the margin are kept, and the others dropped


def _applies(problem: Problem) -> bool:
    """Every chunk must have a solution, and its statement must not depend on which points are there."""
    program = problem.program
    is_plain = not any(family.equality or isinstance(family.penalty, Hard) for family in program.families)
    is_dense = problem.kernel.dimension(problem.d) > _FIRST
    has_sums = problem.instance().linear_cost.any()
    return is_plain and is_dense and not (program.has_count or has_sums) and len(problem.rows) > _WORTH_IT


def _first_chunk(problem: Problem) -> Array:
    """An even sample, from each class if there are classes."""
    rows, chosen = problem.rows, np.zeros(problem.n, bool)
    classes = problem.y[rows] if problem.program.task == Task.CLASSIFY else np.zeros(len(rows))
    for label in np.unique(classes):
        chosen[rows[classes == label][:: len(rows) // _FIRST]] = True
    return chosen


def in_chunks(
    problem: Problem, solve: Callable[[Problem, bool], Result], least_surplus: Callable[[Result], Array]
) -> Result:
    """Call `solve` on parts of the problem, telling it whether it may be rough, until a result suits every point.

    `least_surplus` is that of each point's constraints, as a share of the margin.
    """
    counts = problem.weights > 0
    chosen = _first_chunk(problem) if _applies(problem) else counts
    first = chosen.copy()
    for round_ in range(problem.n):
        if chosen.sum() > _MOST * counts.sum():
            break
        is_guess = round_ < 2
        result = solve(problem.without(np.flatnonzero(~chosen)), is_guess)
        surplus = least_surplus(result)
        if not is_guess and not (counts & ~chosen & (surplus < 0)).any():
            return result
        near = counts & (surplus < _NEAR[min(round_, len(_NEAR) - 1)])
        if round_ == 0:  # a small sample has a wide margin, which would take in too many
            near &= surplus <= np.quantile(surplus[counts], _SECOND)
        chosen = near if round_ < len(_NEAR) else chosen | near
        if (problem.program.task == Task.CLASSIFY and len(np.unique(problem.y[chosen])) < 2) or not chosen.any():
            chosen |= first
    return solve(problem, False)
