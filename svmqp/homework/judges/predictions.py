"""What a model says at points: f(x), the class, and how many it gets wrong. The points are new, or the problem's."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from svmqp import whatif
from svmqp.core.program import Task
from svmqp.core.rational import Array, rational
from svmqp.homework import supplied
from svmqp.homework.judges.base import About, Judge
from svmqp.homework.judges.objectives import NEEDS_LABELS
from svmqp.homework.judges.simple import FLIPPED_SIGN, Quantities, imprecise, is_close, read_count
from svmqp.homework.measured import Measured
from svmqp.homework.mistakes import Mistake
from svmqp.homework.ranges import Box, Region
from svmqp.homework.rounding import MAX_DRIFT, Rounding
from svmqp.homework.setting import Setting
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, Amount, Q, show_all
from svmqp.homework.work import Work
from svmqp.text.messages import Message, say
from svmqp.text.numbers import datum, point, vector


def _shapes(setting: Setting) -> Array:
    model, points = setting.once(supplied.model) or setting.key, setting.once(supplied.new_points)
    return model.shape_of(model.scores) if points is None else model.shape_at(points)


def _on_boundary(model: Measured) -> Q:
    """How small an f(x) counts as 0. Far from its points an RBF model is tiny, and yet has a sign. So only the
    constant's rounding counts.
    """
    return min(model.noise * abs(model.constants.middle), MAX_DRIFT * model.unit)


class _AtPoints(Judge):
    about = About.FUNCTION
    may_use = ("x",)

    @property
    def shapes(self) -> Array:
        """f at each point, without its constant."""
        return self.setting.once(_shapes)

    @property
    def size(self) -> int:
        points = self.setting.once(supplied.new_points)
        return self.model.problem.n if points is None else len(points.floats)

    @property
    def f(self) -> Array:
        return np.asarray(self.shapes + self.model.constants.middle)

    def refusal(self) -> Message | None:
        if self.setting.problem is None and "x" not in self.setting.given:
            return say("It needs points: those of a problem, or a given x.")
        return None

    def place(self, k: int) -> str:
        points = self.setting.once(supplied.new_points)
        return point(k) if points is None else vector(points.with_roots[k], 6, write=datum)

    def fits(self, shapes: Array, constants: Box, boxes: Sequence[Box]) -> bool:
        """Whether one constant puts f in its box at every point."""
        limits = [([ONE], box.plus(-shape)) for box, shape in zip(boxes, shapes, strict=True)]
        return bool(Region.box([constants]).where(limits))

    def allowed(self, rounding: Rounding) -> list[Box]:
        """The values of f that the answer allows."""
        return self.boxes(rounding, self.f, self.model.unit)

    def is_right(self, rounding: Rounding) -> bool:
        return self.fits(self.shapes, self.model.constants, self.allowed(rounding))

    def follows(self, work: Work, rounding: Rounding) -> bool:
        key = self.key
        if key.program.task == Task.ENCLOSE:
            return False
        scores = work.scores(self.setting.once(supplied.new_points))
        constants = [Box.around(key.constant_of(t)) for t in work.scalars()]
        return any(self.fits(self.shapes if scores is None else scores, c, self.allowed(rounding)) for c in constants)

    def first_wrong(self, rounding: Rounding) -> str:
        boxes = self.allowed(rounding)
        return self.place(next(k for k, box in enumerate(boxes) if not box.holds(self.f[k])))


class FunctionValue(_AtPoints):
    asks = say("the value of f(x) at each point")

    def question(self) -> Message:
        return say("the value of f(x) at each given x") if "x" in self.setting.given else self.asks

    def answer(self) -> str:
        return f"f = {show_all(self.f)}"

    def read(self, text: str) -> None:
        self.entries = values.several(text, self.size).entries
        self.echo = f"f = {self.entries[0] if self.size == 1 else show_all(self.entries)}"

    def drift(self, rounding: Rounding) -> Q:
        constants = self.values - self.shapes
        errors = constants - self.model.constants.nearest(constants[abs(self.f).argmin()])
        return max(abs(errors) / np.maximum(abs(self.f), self.model.unit))

    def diagnose(self, rounding: Rounding) -> Mistake:
        if self.equals(rounding, -self.f):
            return FLIPPED_SIGN
        if self.equals(rounding, self.shapes):
            return Mistake("wrong-offset", say("It leaves out the constant of f."))
        if all(map(is_close, self.values, self.f)):
            return imprecise(self.echo)
        return Mistake("wrong-value", say("Work out f again at {point}.", point=self.first_wrong(rounding)))


class Prediction(_AtPoints):
    """A point on the boundary may be given either class."""

    asks = say("the class of each point, as +1 or −1")

    def question(self) -> Message:
        return say("the class of each given x, as +1 or −1") if "x" in self.setting.given else self.asks

    def refusal(self) -> Message | None:
        if self.model.program.task == Task.REGRESS:
            return say("Regression has no classes. Ask for value.")
        return super().refusal()

    def answer(self) -> str:
        return ", ".join("+1" if f >= 0 else "−1" for f in self.f)

    def read(self, text: str) -> None:
        self.signs = supplied.signs_of(self.model.problem, text, self.size)
        self.echo = ", ".join("+1" if sign > 0 else "−1" for sign in self.signs)

    def allowed(self, rounding: Rounding) -> list[Box]:
        return [Box(-_on_boundary(self.model), None).times(sign) for sign in self.signs]

    def sources(self, rounding: Rounding) -> set[str]:
        value = self.earlier.get("value")
        if value and all(sign * f >= 0 for sign, f in zip(self.signs, value.values, strict=True)):
            return {"value", *value.sources(rounding)}
        return super().sources(rounding)

    def diagnose(self, rounding: Rounding) -> Mistake:
        message = say("The class is the sign of f(x). Check it at {point}.", point=self.first_wrong(rounding))
        return Mistake("wrong-class", message)


def _error_counts(setting: Setting) -> tuple[list[int], int]:
    """Each number of errors that is right, and the number of points. A point on the boundary may have either class."""
    model, shapes, labels = setting.once(supplied.model) or setting.key, _shapes(setting), supplied.new_labels(setting)
    y = np.array(labels) if labels else model.y[model.problem.rows]
    shapes = shapes if labels else shapes[model.problem.rows]
    constants, zero = model.constants, _on_boundary(model)
    counts = [int(np.count_nonzero((shapes + constants.middle >= -zero) != (y > 0)))]  # with sign(0) = +1
    for c in {constants.middle, *constants.ends, *filter(constants.holds, -shapes)}:
        margins = y * (shapes + c)
        counts += range(np.count_nonzero(margins < -zero), np.count_nonzero(margins <= zero) + 1)
    return list(dict.fromkeys(counts)), len(y)


class _OfErrors(Quantities):
    about = About.FUNCTION
    may_use = ("x", "y")

    def refusal(self) -> Message | None:
        if self.setting.problem is None and "y" not in self.setting.given:
            return NEEDS_LABELS
        if ("x" in self.setting.given) != ("y" in self.setting.given):
            return say("To count errors on new points, give both x and y.")
        return None if self.model.program.task == Task.CLASSIFY else say("Only a classifier misclassifies points.")

    @abstractmethod
    def each(self) -> list[Q]:
        """Every right answer."""

    def expected(self) -> Sequence[Q]:
        return self.each()[:1]

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        yield from ([x] for x in self.each())

    def hint(self) -> Message:
        return say("A point is misclassified if y·f(x) < 0. One inside the margin need not be.")


class Errors(_OfErrors):
    asks = say("the number of misclassified points")

    def each(self) -> list[Q]:
        counts, _ = self.setting.once(_error_counts)
        return [rational(count) for count in counts]

    def read(self, text: str) -> None:
        self.entries = [Amount.exactly(rational(read_count(text)))]
        self.echo = str(self.entries[0])

    def is_right(self, rounding: Rounding) -> bool:
        return self.values[0] in self.each()


class ErrorRate(_OfErrors):
    asks = say("the share of the points that are misclassified")

    def each(self) -> list[Q]:
        counts, n = self.setting.once(_error_counts)
        return [rational(count) / n for count in counts]


class LeaveOneOutError(Quantities):
    asks = say("the leave-one-out error, as a share of the points")

    def refusal(self) -> Message | None:
        return NEEDS_LABELS if self.key.program.task == Task.ENCLOSE else None

    def expected(self) -> Sequence[Q]:
        return [rational(self.setting.once(_left_out).error)]

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        message = say("This is the share of support vectors, which is only a bound on the error.")
        if (bound := self.setting.once(_left_out).bound) is not None:
            yield [rational(bound)], Mistake("wrong-value", message)

    def hint(self) -> Message:
        return say("Leave out each support vector in turn, solve again, and see on which side it falls.")


def _left_out(setting: Setting) -> whatif.LeaveOneOut:
    return whatif.leave_one_out(setting.key.solution)
