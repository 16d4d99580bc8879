"""Setting up the dual: the Gram matrix, and the caps."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from svmqp.core.program import Task
from svmqp.core.rational import Array, product, rationals
from svmqp.homework.judges.base import About
from svmqp.homework.judges.simple import Quantities
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box
from svmqp.homework.rounding import Rounding
from svmqp.homework.setting import Setting
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, ZERO, Q, show_all
from svmqp.kernels import Precision
from svmqp.text.messages import Message, say
from svmqp.text.numbers import point

MAX_POINTS = 30  # nobody types more by hand
TOO_MANY = say("It can be asked of at most {most} points.", most=MAX_POINTS)
_FIXED_PLACES = 2  # an entry with this many decimals is a rounding, even if it is 0.02 or 0.00


def gram(setting: Setting) -> Array:
    problem = setting.key.problem
    X = problem.X if problem.precision == Precision.FLOAT else problem.points.exact
    return rationals(problem.kernel.gram(X, X))


class Gram(Quantities):
    asks = say("the Gram matrix, with the entries k(xᵢ, xⱼ)")
    about = About.DATA

    def refusal(self) -> Message | None:
        return TOO_MANY if self.key.problem.n > MAX_POINTS else None

    def expected(self) -> Sequence[Q]:
        return list(self.setting.once(gram).flat)

    def _written(self, entries: Sequence[object]) -> str:
        n = self.key.problem.n
        return f"({', '.join(show_all(entries[i : i + n]) for i in range(0, n * n, n))})"

    def answer(self) -> str:
        return self._written(self.expected())

    def read(self, text: str) -> None:
        self.entries = values.matrix(text, self.key.problem.n).entries
        self.echo = self._written(self.entries)

    def boxes(self, rounding: Rounding, target: Iterable[Q], unit: Q = ZERO) -> list[Box]:
        """No entry excuses another, and a table is often written to a fixed number of places."""
        boxes = []
        for x in self.entries:
            (box,) = rounding.boxes([x], self.noise, ZERO, self.noise * max(abs(self.values)))
            places = len(x.text.partition(".")[2])
            if rounding.tolerance is None and x.digits < 2 and places >= _FIXED_PLACES and "e" not in x.text:
                box = Box.around(x.value, ONE / 10**places / 2)
            boxes.append(box)
        return boxes

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        key = self.key
        if key.program.task == Task.CLASSIFY:
            message = say("These are the yᵢyⱼk(xᵢ, xⱼ). The Gram matrix has no labels in it.")
            yield list((self.setting.once(gram) * np.outer(key.y, key.y)).flat), Mistake("labels-included", message)
        message = say("These are the plain inner products xᵢ·xⱼ. Apply the kernel.")
        yield list(product(key.X, key.X.T).flat), Mistake("kernel-dropped", message)

    def diagnose(self, rounding: Rounding) -> Mistake:
        pairs = zip(self.boxes(rounding, ()), self.expected(), strict=True)
        self.first_wrong = next(k for k, (box, x) in enumerate(pairs) if not box.holds(x))
        return super().diagnose(rounding)

    def hint(self) -> Message:
        i, j = divmod(self.first_wrong, self.key.problem.n)
        entry = self.entries[self.first_wrong]
        return say("k({first}, {second}) is not {entry}.", first=point(i), second=point(j), entry=entry)


class Caps(Quantities):
    asks = say("the upper bound of each point's multiplier")
    about = About.DATA

    def refusal(self) -> Message | None:
        return None if self.key.instance.hinge[0].any() else say("This model's multipliers have no upper bound.")

    def expected(self) -> Sequence[Q]:
        return list(self.key.instance.price[0])

    def boxes(self, rounding: Rounding, target: Iterable[Q], unit: Q = ZERO) -> list[Box]:
        """A large cap excuses no error in a small one."""
        return [rounding.boxes([x], self.noise)[0] for x in self.entries]

    def hint(self) -> Message:
        return say("The cap of a multiplier is the price of its point's slack.")
