"""The vector w, which for a ball is its centre."""

import numpy as np

from svmqp.core.program import Task
from svmqp.core.rational import Array, fraction, product
from svmqp.homework.judges.base import Judge
from svmqp.homework.measured import Measured
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box, Region
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ZERO, Q, show, show_all
from svmqp.homework.work import Work
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import point, root

_MOST_ROWS_TO_PRICE = 50


def must_separate(model: Measured) -> bool:
    """Whether the optimum is simply the widest separating boundary."""
    program = model.program
    is_plain = program.task == Task.CLASSIFY and program.has_free_offset and not program.families[0].bound.is_per_point
    return is_plain and len(model.clear_rows) == len(model.problem.rows)


class Weights(Judge):
    asks = say("the weights w")

    def refusal(self) -> Message | None:
        if self.key.problem.kernel.has_weights:
            return None
        return say("With this kernel, w depends on how φ is written. Give φ as Features, or ask for decision.")

    @property
    def best(self) -> Array:
        assert self.key.w is not None
        return self.key.w

    def answer(self) -> str:
        return f"{self.key.program.vector} = {show_all([self.key.to_show(x) for x in self.best])}"

    def read(self, text: str) -> None:
        problem = self.key.problem
        self.entries = values.weights(text, int(problem.kernel.dimension(problem.d))).entries
        self.echo = f"{problem.program.vector} = {show_all(self.entries)}"

    def is_right(self, rounding: Rounding) -> bool:
        return self.equals(rounding, self.best)

    def follows(self, work: Work, rounding: Rounding) -> bool:
        return (w := work.w()) is not None and self.equals(rounding, w)

    def scores(self, w: Array) -> Array:
        """w·φ(xᵢ)"""
        return product(self.key.features(), w)

    def drift(self, rounding: Rounding) -> Q:
        """A solver's errors in the entries may make up for each other, so the whole of them is tried too."""
        errors = (self.values - self.best, self.beyond_digits(rounding, self.best))
        return min(self.key.drift_of_scores(self.scores(error)) for error in errors)

    def misclassified(self, rounding: Rounding) -> list[int]:
        """With the student's own b if that is right, and otherwise with the b that suits this w best."""
        key = self.key
        if not key.clear_rows:
            return []
        scores = self.scores(self.values)
        if (constant := self._own_constant(rounding)) is not None:
            return key.misclassified(scores + constant)
        if not key.program.offsets:
            return key.misclassified(scores)
        ups, downs = ([scores[i] for i in key.clear_rows if key.y[i] == y] for y in (1, -1))
        return key.misclassified(scores - (min(ups) + max(downs)) / 2) if ups and downs else []

    def _own_constant(self, rounding: Rounding) -> Q | None:
        """What the student's b adds to f(x), if that is one number and is right."""
        b = self.later.get("b")
        if b is None or len(b.entries) > 1 or not b.is_right(rounding) or b.misclassified(rounding):
            return None
        region = Region(len(self.key.t)).where(filter(None, [b.says_of_scalars()]))
        return self.key.constant_of(region.middle())

    def _factor(self, rounding: Rounding) -> Q | None:
        """The multiple of the optimal w that this is, if it is one."""
        w, best = self.values, self.best
        if not best.any():
            return None
        k = abs(best).argmax()
        factors = (-1, w[k] / best[k], w @ best / (best @ best))
        return next((factor for factor in factors if self.equals(rounding, factor * best)), None)

    def diagnose(self, rounding: Rounding) -> Mistake:
        key, w, own = self.key, self.values, self.work().beta()
        labels = None
        unlabelled = key.weights_of(abs(key.beta if own is None else own))
        if key.program.task == Task.CLASSIFY and w.any() and self.equals(rounding, unlabelled):
            labels = say("It equals Σαᵢxᵢ, but the labels belong in the sum: w = Σαᵢyᵢxᵢ.")
        if key.program.radius is None and (factor := self._factor(rounding)):
            return self._multiple(factor, labels)
        if labels:
            return Mistake("labels-dropped", labels)
        if self.equals(rounding, self.best[::-1]):
            return Mistake("swapped-entries", say("The entries are in the wrong order."))
        return self._direction() if must_separate(key) else Mistake("not-optimal", self._cost())

    def _multiple(self, factor: Q, labels: Message | None) -> Mistake:
        if factor < 0:
            sentences = [say("It points the wrong way.")]
            if factor != -1:
                sentences.append(say("Its length is not right either."))
            return Mistake("flipped-sign", joined(sentences))
        sentences = [say("The direction is right, but w is too short.")]
        if factor > 1:
            sentences = [say("The direction is right, but w is too long.")]
        if labels:
            sentences.append(labels)
        elif must_separate(self.key) and self.key.levels == Box(1, 1):
            sentences.append(say("Its length is fixed by y·f(x) = 1 on the margin."))
        return Mistake("wrong-scale", joined(sentences))

    def _direction(self) -> Mistake:
        key, w = self.key, self.values
        scores, rows = self.scores(w), key.problem.rows
        i = min(rows[key.y[rows] > 0], key=scores.__getitem__)
        j = max(rows[key.y[rows] < 0], key=scores.__getitem__)
        if scores[i] <= scores[j]:
            message = say(
                "No b separates the classes with this w: w·x is {low} at {positive} of class +1, and {high} at "
                "{negative} of class −1.",
                low=show(scores[i]),
                positive=point(i),
                high=show(scores[j]),
                negative=point(j),
            )
            return Mistake("does-not-separate", message)
        message = say(
            "Along this w the classes are {gap} apart, from {negative} to {positive}. Another direction does better.",
            gap=root(fraction((scores[i] - scores[j]) ** 2 / (w @ w))),
            negative=point(j),
            positive=point(i),
        )
        return Mistake("separates-not-widest", message)

    def _cost(self) -> Message:
        """The least objective that this w allows, where that is cheap to find."""
        key, w = self.key, self.values
        instance, scores = key.instance, self.scores(w)
        is_piecewise_linear = not (instance.squared.any() or instance.squared_cost.any() or instance.nonnegative.any())
        if not is_piecewise_linear or len(key.t) > 1 or key.problem.n > _MOST_ROWS_TO_PRICE:
            return say("Another {vector} has a lower objective.", vector=key.program.vector)
        # Such a cost is least where some constraint is just met.
        choices = [key.t]
        if len(key.t):
            at_zero, slopes = instance.surplus(scores, 0 * key.t), instance.coefficients[0]
            choices = [np.array([-m / a]) for m, a in zip(at_zero.flat, slopes.flat, strict=True) if a]
        feasible = [t for t in choices if (instance.surplus(scores, t)[instance.hard] >= ZERO).all()]
        if not feasible:
            return say("With this {vector}, the constraints cannot all be met.", vector=key.program.vector)
        return say(
            "At best this {vector} has the objective {objective}, and a lower one is possible.",
            vector=key.program.vector,
            objective=show(min(instance.objective(w @ w, t, key.slack_of(scores, t)) for t in feasible)),
        )


class Centre(Weights):
    asks = say("the centre of the ball")

    def refusal(self) -> Message | None:
        return super().refusal() if self.key.program.radius else say("Only a ball has a centre.")
