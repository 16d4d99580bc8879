"""All that a question states: a problem or a model, the course's conventions, and what else it supplies."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar, cast

from svmqp.core.conventions import Conventions
from svmqp.core.problem import Problem
from svmqp.core.program import Program
from svmqp.errors import InputError
from svmqp.homework.key import Key
from svmqp.models.model import Model
from svmqp.parametric import LetteredProblem, ParametricSolution
from svmqp.text.messages import say

T = TypeVar("T")
Subject = Problem | Model | LetteredProblem | ParametricSolution | None


class Setting:
    """`given` has what the question supplies, by name: a new point, a pair for SMO, a line to measure."""

    def __init__(self, subject: Subject, conventions: Conventions, given: Mapping[str, object]) -> None:
        if not isinstance(subject, Subject):
            raise InputError(say("Expected a problem or a model, not {kind}.", kind=type(subject).__name__))
        self.conventions, self.given = conventions, given
        self.model = subject if isinstance(subject, Model) else None
        self.problem = conventions.applied(subject) if isinstance(subject, Problem) else None
        lettered = subject.problem if isinstance(subject, ParametricSolution) else subject
        self.lettered = lettered.in_conventions(conventions) if isinstance(lettered, LetteredProblem) else None
        self._found: dict[object, object] = {}

    @property
    def program(self) -> Program | None:
        statement = self.problem or self.model or (self.lettered and self.lettered.shape)
        return statement.program if statement else None

    @cached_property
    def stated_program(self) -> Program:
        """As the course writes it."""
        assert self.program is not None
        return self.conventions.stated(self.program)

    @cached_property
    def key(self) -> Key:
        if self.problem is None:
            raise InputError(say("This question has no points, so there is nothing to solve."))
        return Key(self.problem)

    def once(self, find: Callable[["Setting"], T]) -> T:
        """find(setting), worked out once for any number of students."""
        if find not in self._found:
            self._found[find] = find(self)
        return cast(T, self._found[find])
