"""A subgradient at a given w and b, and the unknowns after some steps of descent.

w, b or beta    the place, or where the steps start
point           for a subgradient: the point whose term is meant, in place of all of J
descent         batch, stochastic or pegasos; with it go rate, steps, order and count_margin
"""

from collections.abc import Iterator, Sequence

import numpy as np

from svmqp import descent
from svmqp.core.inputs import Numbers, Value, parse
from svmqp.core.rational import Array, rational, rationals
from svmqp.descending.history import History
from svmqp.descending.slope import Slope
from svmqp.descending.symbols import Hinged
from svmqp.descending.unconstrained import is_mean
from svmqp.descending.unknowns import Direction, Variables
from svmqp.errors import InputError
from svmqp.homework import supplied
from svmqp.homework.judges.base import About
from svmqp.homework.judges.simple import FLIPPED_SIGN, Quantities
from svmqp.homework.measured import FLOAT_NOISE
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box, Region
from svmqp.homework.rounding import Rounding
from svmqp.homework.setting import Setting
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, ZERO, Q, show_all
from svmqp.models.model import Model
from svmqp.text.blocks import Block, displayed
from svmqp.text.messages import Message, in_words, joined, say, say_count
from svmqp.text.numbers import datum, listing, point, vector

_OF_STEPS = ("rate", "steps", "order", "count_margin", "w", "b", "beta")
_MOST_KINKS = 4  # each is an unknown to eliminate, when a subgradient is checked


def _vector(setting: Setting, name: str) -> Numbers | None:
    return supplied.numbers(setting, name).arranged(np.ravel) if name in setting.given else None


def _b(setting: Setting) -> Value | None:
    """With the sign that it has in w·x + b."""
    b = _vector(setting, "b")
    return None if b is None else b.with_roots[0] * setting.conventions.b_sign


def _slope(setting: Setting) -> Slope:
    assert setting.problem is not None
    return descent.at(setting.problem, _vector(setting, "w"), _b(setting))


def _histories(setting: Setting) -> list[History]:
    """Unless the question says whether a point on the margin counts, the steps under both rules."""
    given, problem = setting.given, setting.problem
    assert problem is not None
    method, order = str(given["descent"]), None
    if "order" in given:
        order = supplied.rows(setting, "order")
    steps = parse(given.get("steps", len(order) if order else 1))
    if steps is None or steps.denominator != 1 or steps < 1:
        raise InputError(say("The given steps must be a whole number, 1 or more."))
    if order is None and method != "batch":
        order = problem.rows.tolist()  # a pencil cannot draw at random
    rules = [False, True]
    if "count_margin" in given:
        rules = [values.yes_or_no(str(given["count_margin"]))]
    rate = None if "rate" not in given else str(given["rate"])
    w, b, beta = _vector(setting, "w"), _b(setting), _vector(setting, "beta")
    histories = [
        descent.trace(problem, method, steps=int(steps), rate=rate, w=w, b=b, beta=beta, order=order, count_margin=rule)
        for rule in rules
    ]
    if histories[0].diverged:
        raise InputError(say("At this rate the steps diverge."))
    return histories


def _signs(setting: Setting, of: Direction) -> Array:
    """What turns our entries, those of w and then the scalars, into the course's."""
    return np.array([1] * len(of.vector) + [setting.conventions.b_sign if t == "b" else 1 for t in of.scalars], object)


def _entries(setting: Setting, of: Direction) -> Array:
    return np.asarray(rationals(np.concatenate(of.iterate)) * _signs(setting, of))


class Subgradient(Quantities):
    """A point on the margin may count for any share from 0 to 1, so there can be many right answers."""

    asks = say("a subgradient at the given model: ∂J/∂w, followed by ∂J/∂b if there is a b")
    about = About.DATA
    needs = ("w",)
    may_use = ("b", "point")

    @property
    def slope(self) -> Slope:
        return self.setting.once(_slope)

    @property
    def row(self) -> int | None:
        return supplied.rows(self.setting, "point")[0] if "point" in self.setting.given else None

    @property
    def noise(self) -> Q:
        return super().noise if self.slope.function.exact else FLOAT_NOISE

    def question(self) -> Message:
        if (row := self.row) is None:
            return self.asks
        return say("a subgradient of the term of {point}: in w, followed by b if there is one", point=point(row))

    def refusal(self) -> Message | None:
        try:
            kinks = len(self.slope.freedom(self.row))
        except InputError as error:
            return joined([error])
        if kinks > _MOST_KINKS or (kinks > 2 and len(self.expected()) > _MOST_KINKS):
            return say("Too many points lie exactly on the margin of the given model.")
        return None

    def expected(self) -> Sequence[Q]:
        row = self.row
        return list(_entries(self.setting, self.slope.gradient if row is None else self.slope.of_point(row)))

    def unit(self) -> Q:
        return max(map(abs, self.expected())) or ONE

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        """g, and any g + Σ sₖvₖ within what was typed, with a share s of each kink from 0 to 1."""
        g = np.array(self.expected(), object)
        yield list(g)
        if moves := [_entries(self.setting, each) for each in self.slope.freedom(self.row)]:
            V, boxes = np.array(moves, object), self.boxes(rounding, g, self.unit())
            limits = [(list(V[:, j]), box.plus(-g[j])) for j, box in enumerate(boxes)]
            if shares := Region.box([Box(ZERO, ONE)] * len(moves)).where(limits):
                yield list(g + shares.middle() @ V)

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        message = say("The sign is reversed. A subgradient points uphill, and a step goes against it.")
        yield [-x for x in self.expected()], Mistake("flipped-sign", message)

    def hint(self) -> Message:
        return say("Differentiate the term in ‖w‖², and the loss of each point that violates its constraint.")


class _AfterSteps(Quantities):
    about = About.DATA
    needs = ("descent",)
    may_use = _OF_STEPS

    @property
    def ends(self) -> list[Variables]:
        return [history.end for history in self.setting.once(_histories)]

    @property
    def noise(self) -> Q:
        return super().noise if self.ends[0].function.exact else FLOAT_NOISE

    def numbers(self, end: Variables) -> Sequence[Q]:
        return list(rationals(end.iterate.w))

    def expected(self) -> Sequence[Q]:
        return self.numbers(self.ends[0])

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        yield from map(self.numbers, self.ends)

    def unit(self) -> Q:
        return max(map(abs, _entries(self.setting, self.ends[0]))) or ONE

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        yield [-x for x in self.expected()], FLIPPED_SIGN
        history = self.setting.once(_histories)[0]
        for update in history.steps[-2:-1]:
            yield self.numbers(update), Mistake("wrong-value", say("That is the value one step earlier."))

    def hint(self) -> Message:
        return say(
            "In each step, find the violators before anything changes, and then subtract η times the subgradient."
        )


class DescentWeights(_AfterSteps):
    asks = say("w after the steps of descent")

    def refusal(self) -> Message | None:
        return say("These steps work on β. Ask for descent_beta.") if self.ends[0].w is None else None

    def read(self, text: str) -> None:
        self.entries = values.weights(text, len(self.expected())).entries
        self.echo = f"w = {show_all(self.entries)}"


class DescentCoefficients(_AfterSteps):
    asks = say("the coefficients β of w = Σ βᵢφ(xᵢ) after the steps of descent")

    def refusal(self) -> Message | None:
        if self.ends[0].beta is None:
            return say("These steps work on w. Give a beta to start from, such as 0.")
        return None

    def read(self, text: str) -> None:
        self.entries = values.per_point(text, len(self.expected()), "β").entries
        self.echo = f"β = {show_all(self.entries)}"


class DescentOffset(_AfterSteps):
    asks = say("b after the steps of descent")

    def refusal(self) -> Message | None:
        return None if "b" in self.ends[0].scalars else say("This model has no b.")

    def numbers(self, end: Variables) -> Sequence[Q]:
        return [rational(end.b) * self.conventions.b_sign]


def supplies(setting: Setting, left: dict[str, object]) -> list[Block]:
    """For a problem sheet: the function to descend, and the steps to take. What it states is taken out of `left`."""
    problem, program = setting.problem, setting.program
    if left.pop("gradient_of", None) is not None and program and not left.keys() & {"descent", "point"}:
        formulas = Hinged.of(problem or Model.of(program))
        term = [formulas.stated_term(is_mean(program))] if setting.given["gradient_of"] == "term" else []
        return [displayed(formulas.stated_objective(), *term)]
    if problem is None or not left.keys() & {"descent", "point"}:
        return []
    formulas = Hinged.of(problem)
    if left.pop("descent", None) is None:
        del left["point"]
        return [displayed(formulas.stated_objective(), formulas.stated_term(is_mean(problem.program)))]
    history = setting.once(_histories)[0]
    start = history.start
    place = [f"{'w' if start.beta is None else 'β'} = {vector(start.vector, write=datum)}"]
    place += [f"b = {datum(start.b * setting.conventions.b_sign)}"] if "b" in start.scalars else []
    stated = [formulas.stated_objective()]
    sentences = [
        say_count(
            "Take a subgradient step from {place}, with η = {rate}.",
            "Take {n:,} subgradient steps from {place}. Step t = 1, 2, … has η = {rate}.",
            len(history),
            place=in_words(place),
            rate=str(left.get("rate") or listing([datum(update.rate) for update in history])),
        )
    ]
    if history.method != "batch":
        stated.append(formulas.stated_term(history.averages))
        order = listing([point(update.rows[0]) for update in history])
        sentences.append(say("Each step uses one point's term, in the order {points}.", points=order))
    if "count_margin" in left and values.yes_or_no(str(left["count_margin"])):
        sentences.append(say("A point exactly on the margin counts as a violator."))
    else:
        sentences.append(say("A point exactly on the margin does not count as a violator."))
    for name in (*_OF_STEPS, "point"):
        left.pop(name, None)
    return [displayed(*stated), joined(sentences)]
