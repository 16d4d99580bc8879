"""Finding the letter in what a user gives: arguments in Python, or the options of a command."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import cast

import numpy as np

from svmqp import options, reading
from svmqp.core.given import Letter
from svmqp.core.inputs import Values, as_array, parse_with_roots
from svmqp.core.problem import LINEAR, Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, entrywise, fraction, rational
from svmqp.errors import InputError
from svmqp.kernels import KernelLike, as_kernel
from svmqp.options import Options
from svmqp.parametric.problem import OF_KERNEL, LetteredProblem
from svmqp.parametric.quotients import InLetter, NotRational, Quotient, letters_in
from svmqp.reading import tree
from svmqp.text.messages import Quoted, in_words, say

_SOME_VALUE = Fraction(137, 101)  # of the letter, where no exercise has a pole
_SOME_PARAMETER = "1/2"  # which suits C, ν, ε and λ alike
_OF_KERNEL = {name: key for key, name in OF_KERNEL.items()} | {"sigma": "kernel gamma"}  # σ stands for γ


class _Finder:
    """Takes the formulas out, and leaves numbers in their places, so that the rest is checked as in any problem."""

    def __init__(self) -> None:
        self.formulas: dict[str, Array] = {}
        self.reader: InLetter | None = None

    def _node(self, value: object) -> tree.Node | None:
        """The formula, if the value is one with a letter."""
        if isinstance(value, str) and value not in options.INFINITE and parse_with_roots(value) is None:
            with suppress(reading.Unreadable):
                node = reading.formula(value, functions="")
                return node if letters_in(node) else None
        return None

    def _quotient(self, value: object) -> Quotient:
        if (node := self._node(value)) is None:
            if (number := parse_with_roots(value)) is None:
                raise InputError(say("{text} is neither a number nor a formula in one letter.", text=Quoted(value)))
            return Quotient.of(number)
        letters = letters_in(node) | ({self.reader.letter} if self.reader else set())
        letters = {tree.Name(name.letter, name.index, marks=name.marks) for name in letters}
        if len(letters) > 1:
            names = in_words(sorted(map(reading.written, letters)))
            raise InputError(say("A problem may have one letter, but this has {names}.", names=names))
        self.reader = self.reader or InLetter(letters.pop())
        return self.reader.value(node)

    def _checked(self, value: object) -> Quotient:
        try:
            return self._quotient(value)
        except ZeroDivisionError:
            raise InputError(say("{text} divides by 0.", text=Quoted(value))) from None
        except NotRational:
            message = say(
                "{text} is not a short quotient of polynomials, such as 2h + 1 or 1/h. Call a root or a cosine by "
                "a letter of its own.",
                text=Quoted(value),
            )
            raise InputError(message) from None

    def numbers(self, name: str, values: Values, is_data: bool = False) -> Values:
        given = as_array(values, name)
        if given.dtype.kind not in "UO" or not any(map(self._node, given.ravel().tolist())):
            return values
        given = np.array(values, object)
        self.formulas[name] = formulas = entrywise(self._checked, given)

        def stand_in(q: Quotient) -> str:
            if (is_data or q.degree < 1) and q.bottom(rational(_SOME_VALUE)):
                return str(fraction(q.at(_SOME_VALUE)))
            return _SOME_PARAMETER

        return entrywise(stand_in, formulas).tolist()  # type: ignore[no-any-return]

    def parameters(self, given: Options) -> dict[str, object]:
        """The options with numbers for letters."""
        letters = options.model(given).program.parameters
        own, keywords = {x.keyword: x for x in letters}, {x.name: x.keyword for x in letters}
        in_set = {keywords.get(name, name): x for name, x in options.assignments(given.get("set"), "--set").items()}
        plain = dict(given)
        for name, value in given.items():
            if name in _OF_KERNEL and (name not in own or given.get("kernel") is not None) and value is not None:
                plain[name] = self.numbers(_OF_KERNEL[name], cast(Values, value))
            elif name in own:
                plain[name] = self._parameter(own[name], value)
        plain["set"] = {name: self._parameter(own[name], x) if name in own else x for name, x in in_set.items()}
        return plain

    def _parameter(self, letter: Letter, value: object) -> Values | None:
        if letter.is_per_point and isinstance(value, str):
            value = [x for row in reading.points(f"({value.strip('()[]')})", letter.keyword, letters=True) for x in row]
        return None if value is None else self.numbers(letter.keyword, cast(Values, value))

    def problem(self, shape: Problem) -> Problem | LetteredProblem:
        if self.reader is None:
            return shape
        if "X" in self.formulas:
            self.formulas["X"] = self.formulas["X"].reshape(len(self.formulas["X"]), -1)
        flat = {name: each.ravel() for name, each in self.formulas.items() if name != "X" and each.ndim}
        return LetteredProblem(shape, self.reader.letter, self.formulas | flat, self.reader.divisors)


def on_data(
    given: Options, X: Values, y: Values | None = None, kernel: KernelLike = LINEAR, **more: Values
) -> Problem | LetteredProblem:
    """As `options.on_data`, but any number may be a formula."""
    finder = _Finder()
    X, given = finder.numbers("X", X, is_data=True), finder.parameters(given)
    if y is not None and options.task(given) == Task.REGRESS:
        y = finder.numbers("y", y, is_data=True)
    if more.get("weights") is not None:
        more["weights"] = finder.numbers("weights", more["weights"])
    return finder.problem(options.on_data(given, X, y, as_kernel(kernel), **more))


def from_options(given: Options, make: Callable[[Options], Problem] = options.problem) -> Problem | LetteredProblem:
    """As `options.problem`, but any number may be a formula."""
    finder = _Finder()
    plain = finder.parameters(given)
    rows = {
        name: reading.points(str(given[name]), f"--{name}", letters=True)
        for name in ("pos", "neg", "points")
        if given.get(name)
    }
    table = [row for each in rows.values() for row in each]
    numbers = iter(cast(list[list[str]], finder.numbers("X", table, is_data=True)))
    if "X" in finder.formulas:
        plain |= {name: " ".join(f"({', '.join(next(numbers))})" for _ in each) for name, each in rows.items()}
        if "points" in rows and options.task(given) != Task.ENCLOSE:
            finder.formulas["X"], y = finder.formulas["X"][:, :-1], finder.formulas["X"][:, -1]
            if options.task(given) == Task.REGRESS:
                finder.formulas["y"] = y
            elif any(label.degree > 0 for label in y):
                raise InputError(say("A class is 1 or -1, and cannot be a letter."))
    return finder.problem(make(given if finder.reader is None else plain))
