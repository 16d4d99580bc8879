"""Slack and the two objectives; and whether the constraints can be met with no slack at all."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.homework.judges.base import About, Judge
from svmqp.homework.judges.simple import FLIPPED_SIGN, Quantities, YesOrNo
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box, Limit, Region
from svmqp.homework.rounding import MAX_DRIFT, Rounding
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ZERO, Q, show_all
from svmqp.homework.work import Work
from svmqp.text.messages import Message, say
from svmqp.text.numbers import point, subscript

NEEDS_LABELS = say("It needs points with their labels.")


class Separable(YesOrNo):
    asks = say("whether a hard margin exists (yes or no)")
    about = About.DATA
    mistake = "wrong-separability"

    def refusal(self) -> Message | None:
        program = self.key.program
        if program.task == Task.ENCLOSE or len(program.offsets) < len(program.scalars):
            return say("This model's constraints can always be met without slack.")
        return None

    def truth(self) -> bool:
        return self.key.is_separable

    def hint(self) -> Message:
        if self.key.program.task == Task.REGRESS:
            return say("Look again at whether a tube of width 2ε can hold every point.")
        if not self.key.program.offsets:
            return say("With no offset, the boundary must pass through the origin.")
        return say("The classes are separable exactly if their convex hulls do not meet.")


class Slack(Judge):
    """For a point with two constraints it is ξ + ξ*, of which at most one is not 0."""

    asks = say("the slack ξ of each point")
    about = About.FUNCTION

    def refusal(self) -> Message | None:
        return None if self.setting.problem or {"x", "y"} <= self.setting.given.keys() else NEEDS_LABELS

    def answer(self) -> str:
        model = self.model
        slack = model.slack_of(model.scores, model.t).sum(axis=0)
        return f"ξ = {show_all(np.where(abs(slack) <= model.noise * model.unit, ZERO, slack))}"

    def read(self, text: str) -> None:
        self.entries = values.per_point(text, self.model.problem.n, "ξ").entries
        self.echo = f"ξ = {show_all(self.entries)}"

    def limits(self, rounding: Rounding) -> list[Box]:
        model = self.model
        return self.boxes(rounding, model.slack_of(model.scores, model.t).flat, model.unit)

    def _limits_on_t(self, row: int, box: Box) -> Iterator[Limit]:
        """ξ = max(0, −m) is at most `high` if each m ≥ −high, and at least `low` > 0 if the least m ≤ −low."""
        model, instance = self.model, self.model.instance
        if not model.counts_slack or (box.high < 0 and not instance.equality.any()):
            yield [ZERO] * len(model.t), box
            return
        for family, m in enumerate(model.surplus[:, row]):
            a = instance.coefficients[:, family, row]
            is_least = m == model.surplus[:, row].min() and box.low > 0
            allowed = Box(-box.high, -box.low if is_least or instance.equality.any() else None)
            yield list(a), allowed.plus(sum(a * model.t, -m))

    def _region(self, boxes: list[Box]) -> Region:
        """The t whose slacks lie in these boxes."""
        return self.model.region.where(limit for row, box in enumerate(boxes) for limit in self._limits_on_t(row, box))

    def is_right(self, rounding: Rounding) -> bool:
        return bool(self._region(self.limits(rounding)))

    def drift(self, rounding: Rounding) -> Q:
        model = self.model
        near = [Box.around(xi, MAX_DRIFT * max(model.unit, abs(xi))) for xi in self.values]
        t = (self._region(near) or model.region).middle()
        return model.drift(self.beyond_digits(rounding, model.slack_of(model.scores, t).sum(axis=0)))

    def follows(self, work: Work, rounding: Rounding) -> bool:
        key, scores = self.key, work.scores()
        slacks = (key.slack_of(key.scores if scores is None else scores, t).sum(axis=0) for t in work.scalars())
        return any(self.equals(rounding, slack, key.unit) for slack in slacks)

    def diagnose(self, rounding: Rounding) -> Mistake:
        model, boxes = self.model, self.limits(rounding)
        entries = [f"ξ{subscript(row + 1)} = {entry}" for row, entry in enumerate(self.entries)]
        for row, box in enumerate(boxes):
            if box.high < 0 and not model.instance.equality.any():
                message = say("{entry}, but a point that meets its constraint has the slack 0.", entry=entries[row])
                return Mistake("negative-slack", message)
        for row, box in enumerate(boxes):
            if not model.region.where(self._limits_on_t(row, box)):
                message = say(
                    "{entry} is not the amount by which {point} misses its constraint.",
                    entry=entries[row],
                    point=point(row),
                )
                return Mistake("not-optimal", message)
        return Mistake("not-optimal", say("Each slack fits some optimum, but no one optimum has them all."))


class Objective(Quantities):
    asks = say("the value of the primal objective")
    about = About.FUNCTION
    mistake = "not-optimal"

    def refusal(self) -> Message | None:
        if self.setting.problem is None:
            return NEEDS_LABELS
        if self.model.has_solution and self.model.objective is None:
            return say("The given model has no objective: its w is unknown, or it breaks a hard constraint.")
        return None

    def read(self, text: str) -> None:
        self.entries = values.scalar(text).entries
        self.echo = str(self.entries[0])

    def expected(self) -> Sequence[Q]:
        return [self.model.objective]

    def hint(self) -> Message:
        return say("{typed} is not the objective's value. Check each of its terms.", typed=self.echo)

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        model, (objective,) = self.model, self.expected()
        yield [-objective], FLIPPED_SIGN
        assert model.squared_norm is not None
        without_slack = model.instance.objective(model.squared_norm, model.t, 0 * model.surplus)
        yield [without_slack], Mistake("slack-dropped", say("It leaves out the cost of the slack."))
        of_norm = model.instance.norm * model.squared_norm / 2
        halving = Mistake("wrong-scale", say("Check the factor in front of ‖w‖²."))
        for value in (2 * objective, objective / 2, objective + of_norm, objective - of_norm / 2):
            yield [value], halving

    def _own_slack(self) -> Array | None:
        slack = self.earlier.get("slack")
        return None if slack is None else np.vstack([slack.values, 0 * self.model.surplus[1:]])

    def sources_for_given(self, rounding: Rounding) -> set[str]:
        model, slack = self.model, self._own_slack()
        if slack is not None and self.equals(rounding, [model.instance.objective(model.squared_norm, model.t, slack)]):
            return {"slack"}
        return set()

    def follows(self, work: Work, rounding: Rounding) -> bool:
        model, slack = self.model, self._own_slack()
        work.used.add("slack")
        square, scores = work.squared_norm() or model.squared_norm, work.scores()
        for t in work.scalars():
            xi = model.slack_of(model.scores if scores is None else scores, t) if slack is None else slack
            if self.equals(rounding, [model.instance.objective(square, t, xi)]):
                return True
        return False


class DualObjective(Quantities):
    asks = say("the optimal value of the dual objective")
    mistake = "not-optimal"
    names: frozenset[str] = frozenset()

    def question(self) -> Message:
        return as_course_writes_it(self.asks, self.conventions.dual)

    def read(self, text: str) -> None:
        self.entries, self.names = values.scalar(text)
        self.echo = str(self.entries[0])

    @property
    def signs(self) -> list[int]:
        return signs_of_dual(self.conventions.dual, self.names)

    def expected(self) -> Sequence[Q]:
        return [-self.key.objective if self.conventions.dual == "min" else self.key.objective]

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        yield from ([sign * self.key.objective] for sign in self.signs)

    def remark(self, rounding: Rounding) -> Message | None:
        if self.conventions.dual != "either" or not self.key.objective:
            return None
        if self.equals(rounding, [self.key.objective]):
            return say("This is the dual written as a maximum.")
        return say("This is the dual written as a minimum.")

    def follows(self, work: Work, rounding: Rounding) -> bool:
        key, alpha = self.key, work.multipliers()
        if alpha is None:
            return False
        beta = key.instance.beta(alpha)
        value = key.instance.dual_objective(alpha, beta @ key.scores_of(beta))
        return self.equals_any(rounding, [sign * value for sign in self.signs])

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        yield from (([sign * self.key.objective], other_form(self.conventions.dual)) for sign in (1, -1))

    def hint(self) -> Message:
        return say("{typed} is not the dual's value at the optimal multipliers.", typed=self.echo)


def as_course_writes_it(question: Message, dual: str) -> Message:
    if dual == "max":
        return say("{question}, with the dual written as a maximum", question=question)
    if dual == "min":
        return say("{question}, with the dual written as a minimum", question=question)
    return question


def signs_of_dual(course: str, names: frozenset[str]) -> list[int]:
    """+1 for the dual as a maximum and −1 as a minimum, as far as the course and the answer itself allow each."""
    signs = {"max": 1, "min": -1}
    named = names & signs.keys() or signs.keys()
    return [sign for form, sign in signs.items() if course in ("either", form) and form in named]


def other_form(dual: str) -> Mistake:
    if dual == "either":
        return Mistake("flipped-sign", say("The sign is reversed: the dual is maximised, or its negative minimised."))
    if dual == "max":
        return Mistake("other-convention", say("Check the sign: this course writes the dual as a maximum."))
    return Mistake("other-convention", say("Check the sign: this course writes the dual as a minimum."))
