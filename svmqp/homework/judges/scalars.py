"""The scalar unknowns: b, ρ, ε and the radius. Any value in a scalar's interval is right, and so is the interval."""

from functools import cached_property

import numpy as np

from svmqp.core.given import keyword_of
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.homework import violations
from svmqp.homework.judges.base import Judge
from svmqp.homework.judges.simple import imprecise, is_close
from svmqp.homework.judges.weights import Weights
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box, Limit, Region
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, ZERO, Q
from svmqp.homework.typed.arithmetic import irrational
from svmqp.homework.work import Work
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import point, points


class ScalarUnknown(Judge):
    """The scalar whose letter is the part's name. As the student states it, it is a·t + shift."""

    asks = say("the value of this unknown")

    @cached_property
    def index(self) -> int | None:
        keywords = [keyword_of(scalar.name) for scalar in self.key.program.scalars]
        return keywords.index(self.name) if self.name in keywords else None

    @property
    def letter(self) -> str:
        return self.name if self.index is None else self.key.program.scalars[self.index].name

    @cached_property
    def a(self) -> Array:
        return np.array([ONE if k == self.index else ZERO for k in range(len(self.key.program.scalars))], object)

    def shift(self, work: Work | None = None) -> Q:
        """At the optimum, or by the student's own work."""
        return ZERO

    def refusal(self) -> Message | None:
        return say("This model has no unknown {name}.", name=self.name) if self.index is None else None

    def interval(self, region: Region | None = None) -> Box:
        span = (region or self.key.region).span(list(self.a)) or Box()
        return span.plus(self.shift())

    def stated(self, x: Q) -> Q:
        """The number that a student writes for a·t + shift = x."""
        return x

    def meant(self, typed: Q) -> Q:
        return typed

    def answer(self) -> str:
        interval = self.interval()
        if interval.is_point or len(interval.ends) < 2:
            return f"{self.letter} = {self.key.to_show(self.stated(interval.middle))}"
        low, high = (self.key.to_show(self.stated(end)) for end in interval)
        return f"{low} ≤ {self.letter} ≤ {high}"

    def read(self, text: str) -> None:
        self.entries = values.offset(text, self.letter).entries
        if len(self.entries) == 1:
            self.echo = f"{self.letter} = {self.entries[0]}"
        else:
            self.echo = f"{self.entries[0]} ≤ {self.letter} ≤ {self.entries[1]}"

    def limits(self, rounding: Rounding, interval: Box) -> list[Box]:
        nearest = [interval.nearest(self.meant(x)) for x in self.values]
        return [Box(*map(self.meant, box)) for box in self.boxes(rounding, nearest, self.key.unit)]

    def is_within(self, rounding: Rounding, interval: Box) -> bool:
        return all(box.meets(interval) for box in self.limits(rounding, interval))

    def region_left(self, rounding: Rounding) -> Region:
        """The optimal t that agree with the student's other scalars, as far as those are right."""
        region = self.key.region
        for other in self.earlier.values():
            if isinstance(other, ScalarUnknown) and len(other.entries) == 1 == len(self.entries):
                (box,) = other.limits(rounding, other.interval())
                region = region.where([(list(other.a), box.plus(-other.shift()))]) or region
        return region

    def is_right(self, rounding: Rounding) -> bool:
        return self.is_within(rounding, self.interval(self.region_left(rounding)))

    def errors(self) -> list[Q]:
        interval = self.interval()
        return [x - interval.nearest(x) for x in map(self.meant, self.values)]

    def drift(self, rounding: Rounding) -> Q:
        return max(map(abs, self.errors())) / self.key.unit

    def remark(self, rounding: Rounding) -> Message | None:
        if self.interval().is_point or len(self.entries) > 1:
            return None
        return say("A whole interval of {letter} is optimal here.", letter=self.letter)

    def says_of_scalars(self) -> Limit | None:
        return list(self.a), Box.around(self.meant(self.values.mean()) - self.shift(self.work()))

    def is_any(self, rounding: Rounding, candidates: list[Q]) -> bool:
        return len(self.entries) == 1 and any(self.is_within(rounding, Box.around(x)) for x in candidates)

    def follows(self, work: Work, rounding: Rounding) -> bool:
        return self.is_any(rounding, [sum(self.a * t, self.shift(work)) for t in work.scalars()])

    def diagnose(self, rounding: Rounding) -> Mistake:
        interval = self.interval()
        if self.is_within(rounding, interval):
            message = say("It is optimal, but not together with your other values. They must belong to one optimum.")
            return Mistake("not-optimal", message)
        if self.is_within(rounding, interval.times(-ONE)):
            return Mistake("flipped-sign", self.sign_rule())
        return self.slip(rounding) or Mistake("not-optimal", self._violation())

    def sign_rule(self) -> Message:
        return say("The sign is reversed.")

    def slip(self, rounding: Rounding) -> Mistake | None:
        interval = self.interval()
        is_near = all(is_close(x, interval.nearest(x)) for x in map(self.meant, self.values))
        return imprecise(self.echo) if is_near else None

    def _violation(self) -> Message:
        """The point at which the value farthest from the interval breaks the KKT conditions."""
        key, wrong = self.key, say("It is not the optimal {letter}.", letter=self.letter)
        if not self.a.any():
            return say("This model has no offset, so b = 0.")
        x = self.meant(self.values[abs(np.array(self.errors())).argmax()]) - self.shift()
        t = key.t + self.a * (x - self.a @ key.t) / (self.a @ self.a)
        demand = max(key.demands, key=lambda demand: abs(demand.shortfall(t)))
        if not demand.shortfall(t):
            return wrong
        return joined([wrong, violations.direction(key, demand, demand.shortfall(t))])


class Rho(ScalarUnknown):
    asks = say("the level ρ")


class Epsilon(ScalarUnknown):
    asks = say("the half-width ε of the tube")


class SquaredRadius(ScalarUnknown):
    asks = say("the square R² of the ball's radius")

    @cached_property
    def index(self) -> int | None:
        return next((k for k, scalar in enumerate(self.key.program.scalars) if scalar.is_radius), None)

    def refusal(self) -> Message | None:
        return None if self.key.program.radius else say("Only a ball has a radius.")

    def shift(self, work: Work | None = None) -> Q:
        """R² = t + ‖c‖²"""
        return (work and work.squared_norm()) or self.key.squared_norm

    def slip(self, rounding: Rounding) -> Mistake | None:
        square = max(self.interval().middle, ZERO)
        if self.equals(rounding, [irrational("sqrt", square)]):
            return Mistake("wrong-power", say("This is R itself, and its square is asked for."))
        return super().slip(rounding)


class Radius(SquaredRadius):
    asks = say("the radius R of the ball")

    @property
    def letter(self) -> str:
        return "R"

    def interval(self, region: Region | None = None) -> Box:
        low, high = super().interval(region)
        return Box(ZERO if low is None else max(low, ZERO), high)

    def stated(self, x: Q) -> Q:
        return irrational("sqrt", max(x, ZERO))

    def meant(self, typed: Q) -> Q:
        return typed * abs(typed)

    def slip(self, rounding: Rounding) -> Mistake | None:
        if self.equals(rounding, [self.interval().middle]):
            return Mistake("wrong-power", say("This is R². The radius is its square root."))
        return super().slip(rounding)


class Offset(ScalarUnknown):
    """The scalar named b. A model without one has the b that its other scalars add to w·φ(x), which may be 0."""

    asks = say("the offset b")

    @cached_property
    def a(self) -> Array:
        a = self.key.instance.offset if self.index is None else super().a
        return a * self.conventions.b_sign

    def refusal(self) -> Message | None:
        return say("A ball has a centre and a radius, and no offset.") if self.key.program.radius else None

    @property
    def in_f(self) -> Q:
        """What the student's b adds to f(x), for each unit."""
        return self.key.instance.offset @ self.a / (self.a @ self.a) if self.a.any() else ONE

    def drift(self, rounding: Rounding) -> Q:
        """A solver's w and b go together, and far from the origin each makes up for the error of the other."""
        drift, weights = super().drift(rounding), self.earlier.get("w")
        if isinstance(weights, Weights) and len(self.entries) == 1 and weights.is_right(rounding):
            change = weights.scores(weights.values - weights.best) + self.in_f * self.errors()[0]
            return min(drift, self.key.drift(change))
        return drift

    def misclassified(self, rounding: Rounding) -> list[int]:
        return [row for b in self.values for row in self.key.misclassified(self.key.scores + self.in_f * b)]

    def sign_rule(self) -> Message:
        if self.in_f > 0:
            return say("The sign is reversed. Here f(x) = w·x + b.")
        return say("The sign is reversed. Here f(x) = w·x − b.")

    def slip(self, rounding: Rounding) -> Mistake | None:
        key = self.key
        if not self.a.any():
            return None
        on_margin = key.constants_to_meet(key.scores) / self.in_f
        own = self.work().multipliers()
        for alpha in [key.multipliers] if own is None else [key.multipliers, own]:
            capped = key.instance.hinge & (alpha >= key.instance.price * (1 - key.noise))
            means = [on_margin[chosen].mean() for chosen in (capped, alpha != 0) if chosen.any()]
            if capped.any() and self.is_any(rounding, [*on_margin[capped], *means]):
                message = say(
                    "This b comes from points whose multipliers are at their cap ({points}). They need not lie on "
                    "the margin: only a multiplier strictly between 0 and its cap fixes b.",
                    points=points(np.flatnonzero(capped.any(axis=0))),
                )
                return Mistake("b-from-bounded", message)
        if key.program.task == Task.REGRESS:
            used = (key.multipliers != 0) & (abs(key.surplus) <= key.noise * key.unit)
            on_target = np.broadcast_to((key.y - key.scores) / self.in_f, used.shape)[used]
            if self.is_any(rounding, [*on_target, *(2 * on_target - on_margin[used])]):
                message = say("Check ε: f(x) = y − ε at a target on the tube's upper edge, and y + ε on its lower.")
                return Mistake("epsilon-dropped", message)
        for row in set(key.problem.rows.tolist()) - key.margin_sets[0]:
            if self.is_any(rounding, list(on_margin[:, row])):
                message = say("This b puts {point} on the margin, but it is no support vector.", point=point(row))
                return Mistake("b-from-non-support", message)
        return None
