"""Checking homework: any right answer is accepted, each wrong one is explained, and a whole class can be graded.

typed/ reads an answer ─ judges/ measure it against a Key ─ checker gives a Result
classroom/ reads an assignment and a table of answers, and writes grades and feedback
"""

import importlib
from typing import TYPE_CHECKING

from svmqp.core.conventions import PRESETS, Conventions
from svmqp.homework.checker import Checker, check
from svmqp.homework.mistakes import MISTAKES
from svmqp.homework.practice import mark
from svmqp.homework.result import Part, Result

if TYPE_CHECKING:  # so that an editor knows the names that load on first use
    from svmqp.homework.classroom.assignment import Assignment, read_assignment
    from svmqp.homework.classroom.grades import Grade, Grades
    from svmqp.homework.classroom.gradescope import gradescope
    from svmqp.homework.classroom.grading import grade
    from svmqp.homework.classroom.overrides import override
    from svmqp.homework.classroom.reports import save
    from svmqp.homework.exercises import exercise
    from svmqp.homework.solvers.one_step import check_smo_step
    from svmqp.homework.solvers.report import SolverReport
    from svmqp.homework.solvers.whole import check_solver

__all__ = [
    "MISTAKES",
    "PRESETS",
    "Assignment",
    "Checker",
    "Conventions",
    "Grade",
    "Grades",
    "Part",
    "Result",
    "SolverReport",
    "check",
    "check_smo_step",
    "check_solver",
    "exercise",
    "grade",
    "gradescope",
    "mark",
    "override",
    "read_assignment",
    "save",
]

# These load when first used, since checking an answer needs none of them.
_HOMES = {
    "Assignment": "classroom.assignment",
    "Grade": "classroom.grades",
    "Grades": "classroom.grades",
    "SolverReport": "solvers.report",
    "check_smo_step": "solvers.one_step",
    "check_solver": "solvers.whole",
    "exercise": "exercises",
    "grade": "classroom.grading",
    "gradescope": "classroom.gradescope",
    "override": "classroom.overrides",
    "read_assignment": "classroom.assignment",
    "save": "classroom.reports",
}


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
