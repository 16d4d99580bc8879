"""A subgradient as a formula. It is compared with ours on random rational data, with points just beside each kink."""

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import ClassVar, NamedTuple

import numpy as np

from svmqp.core.given import ONE, ZERO, Given, Letter, Meaning
from svmqp.core.inputs import Real
from svmqp.core.problem import Problem
from svmqp.core.program import Hard, Program, Task
from svmqp.core.rational import Array, fractions, rational, rationals
from svmqp.descending import subgradients
from svmqp.descending.subgradients import Iterate
from svmqp.descending.symbols import Hinged, shares
from svmqp.descending.unconstrained import Unconstrained, is_mean, require_unconstrained
from svmqp.errors import InputError
from svmqp.homework.judges.base import About, Judge
from svmqp.homework.mistakes import Mistake
from svmqp.homework.rounding import Rounding
from svmqp.homework.setting import Setting
from svmqp.homework.typed import cases
from svmqp.models.typed.notation import symbol
from svmqp.models.typed.statement import on_one_line
from svmqp.text.messages import Message, joined, say

_FUNCTIONS = {
    "objective": say("the unconstrained objective J"),
    "term": say("one point's term Jᵢ"),
    "loss": say("one point's loss alone, without its price"),
}
_BESIDE = Fraction(1, 10**9)
_MOST_POINTS = 12
_SIZES = ((7, 2), (5, 3))  # n and d, which differ so that neither can pass for the other


def _function(setting: Setting) -> str:
    if (name := str(setting.given["gradient_of"])) not in _FUNCTIONS:
        raise InputError(say("The given gradient_of is objective, term or loss."))
    return name


def _program(setting: Setting) -> Program:
    """As the course writes it. A loss alone has the price 1."""
    program = setting.stated_program
    require_unconstrained(program)
    if _function(setting) != "loss":
        return program
    families = [
        each if isinstance(each.penalty, Hard) else replace(each, penalty=replace(each.penalty, price=ONE))
        for each in program.families
    ]
    return replace(program, families=tuple(families))


def _shares(setting: Setting) -> tuple[Given, Given] | None:
    """The factors of the part of J that belongs to no point, and of one point's loss; or None for all of J."""
    return {"objective": None, "term": shares(is_mean(setting.once(_program))), "loss": (ZERO, ONE)}[_function(setting)]


class _Case(NamedTuple):
    """The values of the letters, and the subgradients that count a point on the margin not at all and in full."""

    letters: cases.Letters
    least: Iterate
    most: Iterate


def _all_cases(setting: Setting) -> list[_Case]:
    program, rng = setting.once(_program), random.Random(0)
    found: list[_Case] = []
    for n, d in _SIZES:
        if setting.problem is not None and 2 <= setting.problem.n <= _MOST_POINTS:
            n = setting.problem.n  # so that an answer may have the letter or the number
        for family in range(len(program.families)):
            for row in (0, 1):  # one of each class
                for surplus in (_BESIDE, -_BESIDE, Fraction(0)):
                    problem, at = _random_place(setting, rng, n, d)
                    found += _cases_at(setting, _with_surplus(problem, at, family, row, surplus), at)
    return found


def _random_place(setting: Setting, rng: random.Random, n: int, d: int) -> tuple[Problem, Iterate]:
    """A parameter that the question gives keeps its value, so that an answer may have the letter or the number."""
    program = setting.once(_program)

    def draw(*shape: int, low: int = -199, high: int = 199) -> Array:
        values = [Fraction(rng.randrange(low, high, 2), 101) for _ in range(int(np.prod(shape)))]
        return np.array(values, object).reshape(shape)

    stated = setting.problem.parameters if setting.problem else {}
    parameters = {}
    for letter in program.parameters:
        drawn = draw(n, low=1, high=99)
        own = stated.get(letter.keyword)
        parameters[letter.keyword] = drawn if letter.is_per_point else own if isinstance(own, Real) else drawn[0]
    y = {Task.CLASSIFY: np.resize([1, -1], n), Task.REGRESS: draw(n), Task.ENCLOSE: None}[program.task]
    at = Iterate(rationals(draw(d)), rationals(draw(len(program.scalars), low=1, high=99)))
    return Problem(program, draw(n, d), y, **parameters), at  # type: ignore[arg-type]


def _with_surplus(problem: Problem, at: Iterate, family: int, row: int, surplus: Fraction) -> Problem:
    """The point is moved along w until its constraint has this surplus."""
    J = Unconstrained(problem, in_beta=False, exact=True)
    missing = rational(surplus) - J.surplus(at)[family, row]
    return problem.with_move(row, fractions(J.Phi[row] + at.w * missing / (J.model.sign[family, row] * (at.w @ at.w))))


def _cases_at(setting: Setting, problem: Problem, at: Iterate) -> Iterator[_Case]:
    J, program, factors = Unconstrained(problem, in_beta=False, exact=True), problem.program, _shares(setting)
    n = Letter(Meaning.COUNT, "n")
    values = {letter.name: problem.value(Given.of(letter), exact=True) for letter in (n, *program.letters)}
    values |= {scalar.name: t for scalar, t in zip(program.scalars, at.t, strict=True)}
    values |= {"x": J.Phi, "y": rationals(problem.y) if program.task != Task.REGRESS else problem.data(True).y}
    f = J.Phi @ at.w + J.model.b(at.t)
    letters = cases.Letters(values, program.vector, at.w, f, row=None)
    if factors is None:
        yield _Case(letters, *(J.slope(J.model, None, at, rule)[1] for rule in (False, True)))
        return
    for row in range(problem.n):
        rows = np.array([row])
        term = subgradients.term(J.model, rows, *(problem.value(factor, exact=True) for factor in factors))
        yield _Case(replace(letters, row=row), *(J.slope(term, rows, at, rule)[1] for rule in (False, True)))


def _is_between(value: Array, least: Array, most: Array) -> bool:
    """Whether value = least + s(most − least) for some s from 0 to 1."""
    way = most - least
    share = (value - least) @ way / (way @ way) if way.any() else 0
    return bool(0 <= share <= 1 and (value == least + share * way).all())


class _TypedGradient(Judge):
    about = About.MODEL
    needs = ("gradient_of",)
    unknown: ClassVar[str]

    @property
    def program(self) -> Program:
        return self.setting.once(_program)

    def question(self) -> Message:
        function = _FUNCTIONS[_function(self.setting)]
        return say("a subgradient in {unknown} of {function}, as a formula", unknown=self.unknown, function=function)

    def refusal(self) -> Message | None:
        if self.setting.program is None:
            return say("It needs a model.")
        try:
            self.setting.once(_all_cases)
        except InputError as error:
            return joined([error])
        return None

    def entries_of(self, g: Iterate) -> Array:
        return g.w

    def answer(self) -> str:
        formulas = Hinged(self.program, mapped=False)
        unknown = formulas.w if self.unknown == "w" else symbol(self.unknown)
        return on_one_line([formulas.slopes(_shares(self.setting))[unknown]])

    def read(self, text: str) -> None:
        self.typed = cases.read(text)
        self.echo = cases.written(self.typed)
        self.found = [(case, cases.value(self.typed, case.letters)) for case in self.setting.once(_all_cases)]

    def fits(self, factor: int = 1) -> bool:
        """At a kink, an answer by cases may be silent."""
        for case, value in self.found:
            least, most = self.entries_of(case.least), self.entries_of(case.most)
            if value is None:
                if (least == most).all():
                    return False
                continue
            entries = np.ravel(factor * value) if np.any(value) else 0 * least  # a 0 may be the zero vector
            if entries.shape != least.shape or not _is_between(entries, least, most):
                return False
        return True

    def is_right(self, rounding: Rounding) -> bool:
        return self.fits()

    def diagnose(self, rounding: Rounding) -> Mistake:
        if self.fits(-1):
            return Mistake("flipped-sign", say("The sign is reversed. A subgradient points uphill."))
        message = say(
            "It is no subgradient of {function}. Check each factor, and for which points the loss has a slope.",
            function=_FUNCTIONS[_function(self.setting)],
        )
        return Mistake("wrong-value", message)


class GradientInW(_TypedGradient):
    asks = say("a subgradient in w, as a formula")
    unknown = "w"


class GradientInB(_TypedGradient):
    asks = say("a subgradient in b, as a formula")
    unknown = "b"

    def refusal(self) -> Message | None:
        if reason := super().refusal():
            return reason
        return None if any(t.name == "b" for t in self.program.scalars) else say("This model has no b.")

    def entries_of(self, g: Iterate) -> Array:
        return g.t[[scalar.name == "b" for scalar in self.program.scalars]]
