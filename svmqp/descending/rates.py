"""The length η of each step, as a user gives it."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from svmqp import reading
from svmqp.core.evaluation import PI, E, InRoots
from svmqp.core.given import COUNT
from svmqp.core.inputs import Real, Value, read_positive
from svmqp.core.problem import Problem
from svmqp.core.rational import fraction
from svmqp.core.roots import Surd
from svmqp.errors import InputError
from svmqp.reading import tree
from svmqp.text.messages import Quoted, say

Rate: TypeAlias = Value | Callable[[int], Value]
Length: TypeAlias = Fraction | float  # a float is one that no fraction equals


def schedule(rate: Rate, problem: Problem) -> Callable[[int], Length]:
    """η as a function of t. A formula may use t, n and the model's letters."""
    if callable(rate):
        return lambda t: _length(rate(t))
    if not isinstance(rate, str) or reading.number(rate) is not None:
        constant = _length(rate)
        return lambda t: constant
    formula = reading.formula(rate)
    values = {letter.name: problem.parameters[letter.keyword] for letter in problem.program.parameters}
    letters = {name: value.with_roots for name, value in values.items() if isinstance(value, Real)}
    letters["n"] = fraction(problem.value(COUNT, exact=True))
    known = {reading.formula(name): value for name, value in letters.items()}
    return lambda t: _AtStep(known | {tree.Name("t"): Fraction(t)}).length(formula, t)


def _length(value: Value) -> Length:
    number = read_positive(value, "rate")
    return float(number) if number.has_roots else number.exact


class _AtStep(InRoots):
    def __init__(self, letters: dict[tree.Node, Fraction | Surd]) -> None:
        self.letters = letters

    def name(self, node: tree.Name) -> Surd:
        if node in self.letters:
            return Surd.of(self.letters[node])
        if node in (E, PI):
            return super().name(node)
        message = say("The rate has {name} in it. It may use t, n and the model's letters.", name=Quoted(node.source))
        raise InputError(message)

    def length(self, formula: tree.Node, t: int) -> Length:
        try:
            value = self.value(formula)
        except InputError:
            raise
        except (ArithmeticError, ValueError):
            raise InputError(say("The rate has no value at t = {t}. Steps are counted from 1.", t=t)) from None
        if not 0 < value < 10**100:
            raise InputError(say("The rate must be above 0 and below 1e100, but at t = {t} it is not.", t=t))
        return fraction(value) if value.is_rational and not self.is_rounded else float(value)
