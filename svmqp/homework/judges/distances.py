"""A classifier's geometry: the margin and its width, the unit normal, and each point's distance from the boundary."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmqp.core.conventions import Conventions
from svmqp.core.program import Task
from svmqp.core.rational import Array, fraction
from svmqp.homework.judges.base import About, Judge
from svmqp.homework.judges.objectives import NEEDS_LABELS
from svmqp.homework.judges.simple import FLIPPED_SIGN, Quantities, imprecise, is_close
from svmqp.homework.measured import Measured, inverse_root
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box, Region
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, ZERO, Q, show, show_all
from svmqp.homework.typed.arithmetic import irrational
from svmqp.homework.work import Work
from svmqp.reading import Unreadable
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import root, surd


def _refusal(model: Measured, needs_direction: bool = True) -> Message | None:
    if model.program.task != Task.CLASSIFY:
        return say("Only a classifier has a margin.")
    if model.has_solution and model.squared_norm is None:
        return say("The given formula does not show ‖w‖. Give w and b.")
    if model.has_solution and needs_direction and not model.squared_norm:
        return say("Its w is 0, so it has no boundary.")
    return None


def _root(square: Q) -> str:
    """Decimals keep their zeros, since 0.0005 would be read as exact."""
    return root(fraction(square)) if surd(fraction(square)) else show(irrational("sqrt", square))


def margin_multiples(conventions: Conventions) -> list[int]:
    """Each k for which the course calls k/‖w‖ the margin."""
    return {"1/|w|": [1], "2/|w|": [2]}.get(conventions.margin, [1, 2])


class Margin(Judge):
    """k·level/‖w‖, for k = 1 or 2. The level is y·f(x) on the margin: 1, or ρ."""

    asks = say("the margin")
    about = About.FUNCTION

    def refusal(self) -> Message | None:
        return _refusal(self.model, needs_direction=False)

    @property
    def allowed(self) -> list[int]:
        return margin_multiples(self.conventions)

    def formula(self, k: int) -> str:
        program = self.model.program
        level = "".join(scalar.name for scalar in program.scalars if scalar not in program.offsets)
        if level:
            return f"{level}/‖w‖" if k == 1 else f"{k}{level}/‖w‖"
        return f"{show(k * self.model.levels.middle) if self.model.has_solution else k}/‖w‖"

    @property
    def definition(self) -> str:
        if len(self.allowed) == 1:
            return self.formula(self.allowed[0])
        return say("{first} or {second}", first=self.formula(1), second=self.formula(2))

    def question(self) -> Message:
        return self.asks if len(self.allowed) > 1 else joined([self.asks, self.definition])

    def answer(self) -> str:
        model = self.model
        if not model.squared_norm:
            return "∞"
        each = [
            f"{self.formula(k)} = {_root((k * model.levels.middle) ** 2 / model.squared_norm)}" for k in self.allowed
        ]
        return each[0] if len(each) == 1 else say("{first} or {second}", first=each[0], second=each[1])

    def read(self, text: str) -> None:
        self.entries, names = values.margin(text, wants_width=2 in self.allowed)
        self.echo = str(self.entries[0]) if self.entries else "∞"
        self.named = [k for k, name in ((1, "radius"), (2, "width")) if name in names][:1]
        if self.named:
            self.echo = f"{self.formula(self.named[0])} = {self.echo}"

    def which(self, rounding: Rounding, inverse_norm: Q | None, levels: Box, ks: list[int]) -> int | None:
        """The k for which the answer is the margin. With w = 0 there is no 1/‖w‖, and the margin is ∞."""
        if inverse_norm is None or not self.entries:
            return ks[0] if ks and inverse_norm is None and not self.entries else None
        (box,) = self.boxes(rounding, levels.ends)
        return next((k for k in ks if box.meets(levels.times(k * inverse_norm))), None)

    def _which_asked(self, rounding: Rounding, inverse_norm: Q | None, levels: Box) -> int | None:
        return self.which(rounding, inverse_norm, levels, [k for k in self.allowed if self.named in ([], [k])])

    def is_right(self, rounding: Rounding) -> bool:
        return self._which_asked(rounding, self.model.inverse_norm, self.model.levels) is not None

    def remark(self, rounding: Rounding) -> Message | None:
        if len(self.allowed) == 1 or not self.entries:
            return None
        if self._which_asked(rounding, self.model.inverse_norm, self.model.levels) == 1:
            return say("This is {formula}, the distance from the boundary to the margin.", formula=self.formula(1))
        return say("This is {formula}, the full width of the margin.", formula=self.formula(2))

    def follows(self, work: Work, rounding: Rounding) -> bool:
        rho = work.values("rho")
        levels = self.key.levels if rho is None else Box.around(rho[0])
        return (
            self._which_asked(rounding, inverse_root(work.squared_norm()) or self.key.inverse_norm, levels) is not None
        )

    def diagnose(self, rounding: Rounding) -> Mistake:
        square, levels, asked = self.model.squared_norm, self.model.levels, self.definition
        if k := self.which(rounding, self.model.inverse_norm, levels, [1, 2]):
            if self.named and self.named != [k]:
                asked = self.formula(self.named[0])
            message = say("It is {formula}, and not {asked}.", formula=self.formula(k), asked=asked)
            return Mistake("other-convention", message)
        if not (square and self.entries):
            message = say("The margin is {formula}, which is infinite exactly if w = 0.", formula=asked)
            return Mistake("not-optimal", message)
        norm, level = irrational("sqrt", square), levels.middle
        if self.equals(rounding, [norm]):
            return Mistake("norm-for-margin", say("It is ‖w‖ itself. The margin is {formula}.", formula=asked))
        if self.equals_any(rounding, [level / square, 2 * level / square]):
            return Mistake("root-dropped", say("You divided by ‖w‖². The norm is the square root of that."))
        if any(is_close(self.values[0], k * level / norm) for k in (1, 2)):
            return imprecise(self.echo)
        return Mistake("not-optimal", say("It is not {formula} for this model's w.", formula=asked))


class Width(Margin):
    asks = say("the full width of the margin")

    @property
    def allowed(self) -> list[int]:
        return [2]


class Normal(Quantities):
    asks = say("the unit normal w/‖w‖")
    about = About.FUNCTION

    def refusal(self) -> Message | None:
        if not self.model.problem.kernel.has_weights:
            return say("With this kernel, the boundary has no one normal.")
        return _refusal(self.model)

    def read(self, text: str) -> None:
        problem = self.model.problem
        self.entries = values.weights(text, int(problem.kernel.dimension(problem.d))).entries
        self.echo = show_all(self.entries)

    def expected(self) -> Sequence[Q]:
        return _unit(self.model.w)

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        normal = self.expected()
        yield [-x for x in normal], Mistake("flipped-sign", say("It must point towards the class +1, as w does."))
        length = sum(self.values * normal)
        if abs(length) != 1 and not is_close(abs(length), ONE):
            yield [length * x for x in normal], Mistake("wrong-scale", say("Its length is not 1. Divide by ‖w‖."))

    def follows(self, work: Work, rounding: Rounding) -> bool:
        return (w := work.w()) is not None and self.equals(rounding, _unit(w))

    def hint(self) -> Message:
        return say("It is not at right angles to the boundary.")


def _unit(w: Array | None) -> list[Q]:
    assert w is not None
    return list(w * inverse_root(w @ w))


class NormalOffset(Quantities):
    asks = say("the offset b/‖w‖ that goes with the unit normal")
    about = About.FUNCTION

    def refusal(self) -> Message | None:
        return _refusal(self.model)

    def _for(self, constant: Q) -> Q:
        return self.conventions.b_sign * constant * self.model.inverse_norm

    def expected(self) -> Sequence[Q]:
        return [self._for(self.model.constants.middle)]

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        yield [self._for(self.model.constants.nearest(self.values[0] / self._for(ONE)))]

    def unit(self) -> Q:
        return abs(self._for(self.model.unit))

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        yield [-self.expected()[0]], FLIPPED_SIGN

    def hint(self) -> Message:
        return say("Divide b by ‖w‖, as you divided w.")


class FunctionalMargin(Quantities):
    """The least over the points, or one for each point. Where b is an interval, any b in it will do."""

    asks = say("the functional margin y·f(x): the least, or that of each point")
    about = About.FUNCTION

    def refusal(self) -> Message | None:
        if self.setting.problem is None and "x" not in self.setting.given:
            return NEEDS_LABELS
        return None if self.model.program.task == Task.CLASSIFY else say("Only a classifier has a margin.")

    def each(self, constant: Q) -> Array:
        return np.asarray(self.model.y * (self.model.scores + constant))

    def expected(self) -> Sequence[Q]:
        return [self.each(self.model.constants.middle)[self.model.problem.rows].min()]

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        """The margin of point i is at_zero[i] + c·slope[i], where c is the constant of f."""
        constants, rows, at_zero = self.model.constants, self.model.problem.rows, self.each(ZERO)
        slope = self.each(ONE) - at_zero
        if len(self.entries) == 1:
            # The least margin is that of the nearest point of one class.
            for side in filter(len, (rows[slope[rows] > 0], rows[slope[rows] < 0])):
                i = side[at_zero[side].argmin()]
                yield [self.each(constants.nearest((self.values[0] - at_zero[i]) / slope[i]))[rows].min()]
        else:
            boxes = self.boxes(rounding, self.each(constants.middle), self.unit())
            limits = [([a], box.plus(-m)) for a, m, box in zip(slope, at_zero, boxes, strict=True)]
            fitting = Region.box([constants]).where(limits).span([ONE]) or constants
            yield list(self.each(fitting.middle))

    def unit(self) -> Q:
        return self.model.unit

    def read(self, text: str) -> None:
        try:
            super().read(text)
        except Unreadable:
            self.entries = values.several(text, self.model.problem.n).entries
            self.echo = show_all(self.entries)

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        each = self.each(self.model.constants.middle)
        yield list(self.model.y * each), Mistake("labels-dropped", say("Multiply each by its label y."))
        unsigned = Mistake("flipped-sign", say("A point on the wrong side has a margin below 0."))
        yield list(abs(each)), unsigned
        yield [min(abs(each))], unsigned

    def hint(self) -> Message:
        return say("The functional margin of a point is y·f(x).")


class GeometricMargin(FunctionalMargin):
    asks = say("the geometric margin y·f(x)/‖w‖: the least, or that of each point")

    def refusal(self) -> Message | None:
        return super().refusal() or _refusal(self.model)

    def each(self, constant: Q) -> Array:
        return np.asarray(super().each(constant) * self.model.inverse_norm)

    def unit(self) -> Q:
        return self.model.unit * self.model.inverse_norm

    def hint(self) -> Message:
        return say("The geometric margin of a point is y·f(x)/‖w‖, its distance from the boundary.")
