"""One SMO step by hand. The given pair is (α₁, α₂) in the textbook's formulas, so α₂ is the one that is clipped."""

import math
import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence

from svmqp.core.rational import rational
from svmqp.homework import supplied
from svmqp.homework.judges.base import About
from svmqp.homework.judges.simple import FLIPPED_SIGN, Quantities
from svmqp.homework.measured import FLOAT_NOISE
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, Amount, Q, show_all
from svmqp.homework.typed.polynomial import NOTHING
from svmqp.reading import Unreadable
from svmqp.solving.steps import SmoStep
from svmqp.text.messages import Message, joined, say

_NO_UPPER_BOUND = re.compile(r"(?:[,;，]| and)\s*(?:H\s*=\s*)?\+?(?:∞|\\infty|inf(?:inity)?)[\])\s.]*$", re.IGNORECASE)
_L_OR_H = re.compile(r"(?<![A-Z])[LH](?![A-Z])")


class _OfStep(Quantities):
    about = About.DATA
    needs = ("pair",)
    may_use = ("alpha", "b")

    @property
    def step(self) -> SmoStep:
        return self.setting.once(supplied.step)[0]

    @property
    def noise(self) -> Q:
        return FLOAT_NOISE if isinstance(self.step.eta, float) else super().noise

    @property
    def bounds(self) -> list[Q]:
        """L and H, as far as they are finite."""
        return [bound for bound in (self.step.L, self.step.H) if math.isfinite(bound)]

    @abstractmethod
    def numbers(self) -> Sequence[Q]:
        """As the step has them. A bound that does not exist is infinite."""

    def refusal(self) -> Message | None:
        if len(self.key.program.families) > 1:
            return say(
                "A regression has two multipliers for each point, and courses state its SMO step in different ways."
            )
        if not self.numbers() or any(abs(x) == math.inf for x in self.numbers()):
            return say("In this step it is infinite.")
        return None

    def expected(self) -> Sequence[Q]:
        return [rational(x) for x in self.numbers()]

    def by_point(self, text: str) -> list[Amount] | None:
        """An entry for each point, if the text lists them all or names some. Those that it leaves out are NOTHING."""
        try:
            return values.per_point(text, self.key.problem.n).entries
        except Unreadable:
            return None

    def unit(self) -> Q:
        return max(map(abs, self.expected())) or ONE

    def own(self, part: str, right: Sequence[Q]) -> list[Q]:
        """The student's numbers for an earlier part of the step, or else the right ones."""
        judge = self.earlier.get(part)
        return list(judge.values) if judge and len(judge.entries) == len(right) else [rational(x) for x in right]


class StepErrors(_OfStep):
    asks = say("the errors E = f(x) − y of the pair, before the SMO step")

    def numbers(self) -> Sequence[Q]:
        return self.step.errors

    def read(self, text: str) -> None:
        super().read(text)
        named = self.by_point(text)
        if named and {row for row, x in enumerate(named) if x is not NOTHING} == set(self.step.pair):
            self.entries = [named[row] for row in self.step.pair]
            self.echo = show_all(self.entries)

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        yield [-x for x in self.expected()], Mistake("flipped-sign", say("E is f(x) − y, and not y − f(x)."))

    def hint(self) -> Message:
        return say("E is f(x) − y, where f has the α and the b from before the step.")


class StepEta(_OfStep):
    """Some texts define η with the other sign."""

    asks = say("the curvature η of the SMO step")

    def numbers(self) -> Sequence[Q]:
        return [self.step.eta]

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        yield self.expected()
        yield [-rational(self.step.eta)]

    def hint(self) -> Message:
        return say("η = K₁₁ + K₂₂ − 2K₁₂, where 1 and 2 stand for the pair.")


class StepBounds(_OfStep):
    """With no cap there may be no H, and then L alone is asked for."""

    asks = say("the bounds L and H on the pair's second multiplier")

    def numbers(self) -> Sequence[Q]:
        return self.bounds

    def read(self, text: str) -> None:
        """As two numbers, or as an interval. An H that is typed as ∞ is left out."""
        if endless := _NO_UPPER_BOUND.search(text):
            text = text[: endless.start()].lstrip("[( ")
        try:
            self.entries = values.several(text, 1 if endless else 2).entries
        except Unreadable:
            self.entries = values.offset(text, letter=None).entries
            if len(self.entries) < len(self.numbers()):
                raise
        if list(dict.fromkeys(_L_OR_H.findall(text.upper()))) == ["H", "L"]:
            self.entries = self.entries[::-1]
        self.echo = joined([f"{letter} = {x}" for letter, x in zip("LH", self.entries, strict=False)], ", ")

    def question(self) -> Message:
        return self.asks if len(self.numbers()) == 2 else say("the lower bound L on the pair's second multiplier")

    def hint(self) -> Message:
        return say("L and H keep both multipliers in their boxes while y₁α₁ + y₂α₂ stays as it is.")


class StepUnclipped(_OfStep):
    asks = say("the pair's second multiplier before it is clipped")

    def numbers(self) -> Sequence[Q]:
        return [self.step.unclipped]

    def sources(self, rounding: Rounding) -> set[str]:
        step = self.step
        errors, (eta,) = self.own("step_errors", step.errors), self.own("step_eta", [step.eta])
        if len(errors) < 2 or not eta:
            return set()
        unclipped = rational(step.before[1]) + step.signs[1] * (errors[0] - errors[1]) / abs(eta)
        return {"step_errors", "step_eta"} if self.equals(rounding, [unclipped]) else set()

    def hint(self) -> Message:
        return say("Before clipping, α₂ becomes α₂ + y₂(E₁ − E₂)/η.")


class StepAlpha(_OfStep):
    asks = say("the multipliers after the SMO step: the pair's, or all of them")

    def numbers(self) -> Sequence[Q]:
        return list(self.step.alpha)

    def read(self, text: str) -> None:
        """Where entries are given by name, the others are as they were."""
        start = self.setting.once(supplied.step).start
        if whole := self.by_point(text):
            before = [Amount.exactly(rational(x)) for x in start]
            self.entries = [old if new is NOTHING else new for old, new in zip(before, whole, strict=True)]
        else:
            self.entries = values.several(text, len(self.step.pair)).entries
        self.echo = f"α = {show_all(self.entries)}"

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        yield self.expected()
        if len(self.step.pair) < len(self.step.alpha):
            yield [rational(self.step.alpha[row]) for row in self.step.pair]

    def with_second(self, second: Q) -> list[list[Q]]:
        """All the multipliers, and the pair's, if the second becomes this."""
        step, alpha = self.step, list(self.expected())
        (i, j), change = step.pair, second - rational(step.clipped)
        alpha[i], alpha[j] = alpha[i] - step.signs[0] * step.signs[1] * change, second
        return [alpha, [alpha[i], alpha[j]]]

    @property
    def is_pair_with_top(self) -> bool:
        return len(self.step.pair) == 2 and math.isfinite(self.step.unclipped)

    def sources(self, rounding: Rounding) -> set[str]:
        if not self.is_pair_with_top:
            return set()
        step = self.step
        (top,) = self.own("step_unclipped", [step.unclipped])
        bounds = Box(*self.own("step_bounds", self.bounds))
        follows = any(self.equals(rounding, alpha) for alpha in self.with_second(bounds.nearest(top)))
        return {"step_unclipped", "step_bounds"} if follows else set()

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        if self.is_pair_with_top:
            mistake = Mistake("not-clipped", say("Clip the second multiplier to [L, H] before you find the first."))
            yield from ((alpha, mistake) for alpha in self.with_second(rational(self.step.unclipped)))

    def hint(self) -> Message:
        return say("Clip α₂ + y₂(E₁ − E₂)/η to [L, H], and move α₁ so that y₁α₁ + y₂α₂ stays as it was.")


class StepOffset(_OfStep):
    """If both multipliers end at a bound, any b between b₁ and b₂ will do."""

    asks = say("the offset b after the SMO step")

    def numbers(self) -> Sequence[Q]:
        return [self.step.b * self.conventions.b_sign]

    def ends_at_bounds(self) -> bool:
        step, instance = self.step, self.key.instance
        caps = {row: instance.price[0, row] if instance.hinge[0, row] else None for row in step.pair}
        return all(rational(step.alpha[row]) in (0, cap) for row, cap in caps.items())

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        yield self.expected()
        if self.step.b_candidates and self.ends_at_bounds():
            between = Box(*sorted(rational(b) * self.conventions.b_sign for b in self.step.b_candidates))
            yield [between.nearest(self.values[0])]

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        yield [-self.expected()[0]], FLIPPED_SIGN
        for b in self.step.b_candidates:
            message = say("It comes from a multiplier that ends at a bound. Use the one that is strictly inside.")
            yield [rational(b) * self.conventions.b_sign], Mistake("b-from-bounded", message)

    def hint(self) -> Message:
        if self.ends_at_bounds():
            return say("Check b₁ = b − E₁ − y₁Δα₁K₁₁ − y₂Δα₂K₁₂, and b₂ likewise.")
        return say("The new b makes E zero at a point of the pair whose multiplier is strictly inside its box.")
