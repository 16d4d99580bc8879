"""What a figure may be asked to draw."""

from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.drawing.edges import coordinates_shown, is_drawable
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.solving.methods import solve
from svmqp.solving.solution import Solution
from svmqp.text.messages import say


def problem_of(given: object, *tasks: Task) -> Problem:
    """The problem itself, or the one that a solution, a trace or a path belongs to. It must have one of the tasks."""
    problem = getattr(given, "problem", given)
    if not isinstance(problem, Problem):
        raise InputError(say("A {kind} cannot be drawn. Give a problem, or its solution.", kind=type(problem).__name__))
    if tasks and problem.program.task not in tasks:
        if problem.program.task == Task.REGRESS:
            raise InputError(say("This figure is not for regression. Use plot.tube."))
        raise InputError(say("This figure is not for this kind of model. Use plot.boundary."))
    return problem


def solved(given: object) -> Solution:
    return given if isinstance(given, Solution) else solve(problem_of(given))


def require_drawable(problem: Problem) -> None:
    if isinstance(problem.kernel, Precomputed):
        raise InputError(say("This figure needs coordinates, but these points are known only by their Gram matrix."))
    if not is_drawable(problem):
        raise InputError(
            say(
                "This figure has room for {most} of the coordinates, but these points have {d}. "
                "Choose columns to draw, or draw a solution, which is shown along f(x).",
                most=coordinates_shown(problem),
                d=problem.d,
            )
        )
