"""The multipliers: α, α* and β."""

import numpy as np

from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.homework import violations
from svmqp.homework.judges.base import Judge
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, Q, show, show_all
from svmqp.homework.work import Work, families_by_part
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import point, subscript


class Alpha(Judge):
    asks = say("the multipliers α, one for each point")
    letter = "α"

    @property
    def family(self) -> int:
        return families_by_part(self.key, self.conventions)[self.name]

    @property
    def is_one_side(self) -> bool:
        return len(self.key.program.families) > 1

    def question(self) -> Message:
        if not self.is_one_side:
            return self.asks
        return say("{multipliers} ({side})", multipliers=self.asks, side=self.side())

    def side(self) -> Message:
        if self.key.instance.sign[self.family, 0] > 0:
            return say("{letter} is for the targets above the function", letter=self.letter)
        return say("{letter} is for the targets below the function", letter=self.letter)

    def answer(self) -> str:
        return f"{self.letter} = {show_all(self.key.multipliers[self.family])}"

    def read(self, text: str) -> None:
        self.entries = values.per_point(text, self.key.problem.n, self.letter).entries
        self.echo = f"{self.letter} = {show_all(self.entries)}"

    def entry(self, row: int) -> str:
        """α₃ = 1/4"""
        return f"{self.letter}{subscript(row + 1)} = {self.entries[row]}"

    def limits(self, rounding: Rounding) -> list[Box]:
        return self.boxes(rounding, self.key.multipliers.flat)

    def optimum_in(self, boxes: list[Box], family: int | None = None) -> Array | None:
        table = [[Box()] * len(boxes) for _ in self.key.program.families]
        table[self.family if family is None else family] = boxes
        return self.key.multipliers_within(table)

    def optimum(self, rounding: Rounding) -> Array | None:
        """Optimal multipliers that the answer may stand for."""
        return self.optimum_in(self.limits(rounding))

    def as_alpha(self) -> Array:
        """The answer as a table of multipliers, as far as it gives one."""
        return self.values[None]

    def negative_rows(self, rounding: Rounding) -> list[int]:
        """However little below 0 a multiplier is, only a solver's zero excuses it."""
        if self.key.program.families[0].equality:
            return []
        size = max(abs(self.values))
        rows = np.flatnonzero((self.as_alpha() < 0).any(axis=0)).tolist()
        return [row for row in rows if not rounding.is_zero(self.entries[row], size)]

    def is_right(self, rounding: Rounding) -> bool:
        return not self.negative_rows(rounding) and self.optimum(rounding) is not None

    def drift(self, rounding: Rounding) -> Q:
        key, optimum = self.key, self.optimum(rounding)
        assert optimum is not None
        return key.drift_of_scores(key.scores_of(self.error_in_beta(rounding, optimum)))

    def error_in_beta(self, rounding: Rounding, optimum: Array) -> Array:
        error = 0 * optimum
        error[self.family] = self.beyond_digits(rounding, optimum[self.family])
        return self.key.instance.beta(error)

    def remark(self, rounding: Rounding) -> Message | None:
        return None if self.key.solution.alpha_is_unique else say("It is one of many optima.")

    def diagnose(self, rounding: Rounding) -> Mistake:
        boxes = self.limits(rounding)
        if mistake := self._confusion(boxes, rounding):
            return mistake
        if rows := self.negative_rows(rounding):
            message = say("{entry}, but no multiplier can be negative.", entry=self.entry(rows[0]))
            return Mistake("negative-multiplier", message)
        if mistake := self.above_cap(boxes, self.family):
            return mistake
        return self.one_side(boxes, rounding) if self.is_one_side else self.whole([boxes], self.as_alpha())

    def _confusion(self, boxes: list[Box], rounding: Rounding) -> Mistake | None:
        """Whether it is right for some other multipliers than those asked for."""
        key = self.key
        if self.is_one_side:
            if self.negative_rows(rounding) and key.multipliers_for(boxes) is not None:
                message = say("These are the differences α − α*. The multipliers themselves are never negative.")
                return Mistake("signed-multipliers", message)
            if self.optimum_in(boxes, 1 - self.family) is not None:
                return Mistake("swapped-multipliers", say("In this course, {side}.", side=self.side()))
        elif key.program.task == Task.CLASSIFY:
            unsigned = [list(map(Box.times, boxes, y)) for y in (key.y, -key.y)]
            if any(self.optimum_in(each) is not None for each in unsigned):
                return Mistake("signed-multipliers", say("These are the products yᵢαᵢ, and not the αᵢ themselves."))
        return None

    def above_cap(self, boxes: list[Box], family: int) -> Mistake | None:
        instance = self.key.instance
        for row, box in enumerate(boxes):
            cap = instance.price[family, row]
            if (instance.hinge[family, row] or not instance.counts[row]) and abs(box.nearest(0)) > cap:
                message = say("{entry} is beyond its cap, which is {cap}.", entry=self.entry(row), cap=show(cap))
                return Mistake("above-cap", message)
        return None

    def one_side(self, boxes: list[Box], rounding: Rounding) -> Mistake:
        """Half of a regression's multipliers give no model, so only their pattern can be examined."""
        for row, box in enumerate(boxes):
            if box.low > 0 and row not in self.key.margin_sets[0]:
                message = say(
                    "{entry}, but {point} lies strictly inside the optimal tube.",
                    entry=self.entry(row),
                    point=point(row),
                )
                return Mistake("not-optimal", message)
        return Mistake("not-optimal", say("No optimum has this {letter}.", letter=self.letter))

    def whole(self, boxes: list[list[Box]], alpha: Array) -> Mistake:
        """For all the multipliers, when they are within their bounds."""
        key = self.key
        unmet = violations.unmet_constraint(key, boxes, alpha)
        evidence = unmet or violations.worst(key, alpha, self.conventions)
        if alpha.any() and key.multipliers.any():
            factor = abs(key.multipliers).sum() / abs(alpha).sum()
            if key.multipliers_within([[box.times(factor) for box in row] for row in boxes]) is not None:
                size = say("The proportions are right, but every value is too large.")
                if factor > 1:
                    size = say("The proportions are right, but every value is too small.")
                return Mistake("wrong-scale", joined(filter(None, [size, evidence])))
        if unmet:
            return Mistake("unbalanced", unmet)
        feasible = say("It meets the dual's constraints, but is not its optimum.")
        return Mistake("feasible-not-optimal", joined(filter(None, [feasible, evidence])))


class AlphaStar(Alpha):
    asks = say("the multipliers α*, one for each point")
    letter = "α*"

    def refusal(self) -> Message | None:
        return None if self.is_one_side else say("Only a model with two constraints for each point has α*.")

    def _with(self, alpha: Alpha, rounding: Rounding) -> list[list[Box]]:
        both = {alpha.family: alpha.limits(rounding), self.family: self.limits(rounding)}
        return [both[0], both[1]]

    def optimum(self, rounding: Rounding) -> Array | None:
        """With a right α it must belong to the same optimum."""
        alpha = self.earlier.get("alpha")
        if isinstance(alpha, Alpha) and alpha.is_right(rounding):
            return self.key.multipliers_within(self._with(alpha, rounding))
        return super().optimum(rounding)

    def one_side(self, boxes: list[Box], rounding: Rounding) -> Mistake:
        if not isinstance(alpha := self.earlier.get("alpha"), Alpha):
            return super().one_side(boxes, rounding)
        has_width = self.key.surplus.sum(axis=0) > 0
        if len(rows := np.flatnonzero((alpha.values * self.values > 0) & has_width)):
            message = say("{point} has both α and α* above 0, but a tube has two sides.", point=point(rows[0]))
            return Mistake("not-optimal", message)
        both = {alpha.family: alpha.values, self.family: self.values}
        return self.whole(self._with(alpha, rounding), np.array([both[0], both[1]]))


class Beta(Alpha):
    asks = say("the coefficients β in w = Σ βᵢφ(xᵢ), one for each point")
    letter = "β"

    def question(self) -> Message:
        return self.asks

    def answer(self) -> str:
        return f"β = {show_all(self.key.beta)}"

    def limits(self, rounding: Rounding) -> list[Box]:
        return self.boxes(rounding, self.key.beta)

    def optimum(self, rounding: Rounding) -> Array | None:
        return self.key.multipliers_for(self.limits(rounding))

    def as_alpha(self) -> Array:
        return self.key.instance.alpha(self.values)

    def error_in_beta(self, rounding: Rounding, optimum: Array) -> Array:
        return self.beyond_digits(rounding, self.key.instance.beta(optimum))

    def follows(self, work: Work, rounding: Rounding) -> bool:
        return (beta := work.beta()) is not None and self.equals(rounding, beta)

    def diagnose(self, rounding: Rounding) -> Mistake:
        key, boxes = self.key, self.limits(rounding)
        if key.multipliers_for([box.times(-ONE) for box in boxes]) is not None:
            return Mistake("flipped-sign", say("Every sign is reversed. β is positive where a point pulls f(x) up."))
        if not self.is_one_side and key.multipliers_within([boxes]) is not None:
            return Mistake("unsigned-multipliers", say("These are the αᵢ. The βᵢ are the factors in w = Σ βᵢφ(xᵢ)."))
        if rows := self.negative_rows(rounding):
            return Mistake("negative-multiplier", say("{entry} makes its α negative.", entry=self.entry(rows[0])))
        table = key.boxes_for(boxes)
        caps = (self.above_cap(row, family) for family, row in enumerate(table))
        return next(filter(None, caps), None) or self.whole(table, self.as_alpha())
