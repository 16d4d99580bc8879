"""What is on screen, and the edits that change it. An edit gives a new setup, so undoing is keeping the old one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from svmqp import examples, kernels, options, reading
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.drawing.edges import is_on_a_line
from svmqp.errors import InputError
from svmqp.explorer import samples
from svmqp.explorer.choice import ModelChoice
from svmqp.explorer.window import Window, round_up
from svmqp.kernels import RBF, Features, Kernel, Laplacian, Linear, Polynomial
from svmqp.models.model import Model
from svmqp.text.messages import Quoted, say

OWN_KERNEL, TYPED_MODEL = "own", "typed"
DIVISIONS = (1, 2, 10)
SIDES = {"pos": 1, "neg": -1, "points": 1}  # the boxes in which points are typed


def kernel_name(kernel: Kernel) -> str:
    return kernels.name_of(kernel) or OWN_KERNEL


def point_boxes(problem: Problem) -> tuple[str, ...]:
    return ("pos", "neg") if problem.program.task == Task.CLASSIFY else ("points",)


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    choice: ModelChoice
    window: Window
    menu: Mapping[str, Kernel]  # the kernels, each with the parameters that it had last
    divisions: int = 2  # points snap to this many places in a cell

    @staticmethod
    def of(problem: Problem, model: str | None = None) -> "Setup":
        """`model` is the text that a typed model came from, if that is known."""
        samples.require_size(problem.n, problem.d)
        window = Window.around(problem)
        reach = 4 * max(axis.cell for axis in window[: problem.d])
        features = Features("x", "x^2") if problem.d == 1 else Features("x1", "x2", "x1*x2")
        menu = Linear(), Polynomial(2), RBF(round_up(2 / reach**2)), Laplacian(round_up(1 / reach)), features
        return Setup(
            problem, ModelChoice.of(problem, model), window, {kernel_name(k): k for k in (*menu, problem.kernel)}
        )

    def _showing(self, problem: Problem) -> "Setup":
        """The window stays if the picture is of the same kind, and still holds every point."""
        is_same_kind = (problem.d, is_on_a_line(problem)) == (self.problem.d, is_on_a_line(self.problem))
        window = self.window if is_same_kind and self.window.holds(problem) else Window.around(problem)
        menu = self.menu if problem.d == self.problem.d else Setup.of(problem).menu
        return replace(self, problem=problem, window=window, menu={**menu, kernel_name(problem.kernel): problem.kernel})

    def _row(self, row: int) -> int:
        if row not in range(self.problem.n):
            raise InputError(say("That point is no longer there."))
        return row

    def move(self, row: int, to: Sequence[float | None]) -> "Setup":
        """Put a point on the grid place nearest to `to`. A coordinate given as None stays as it is."""
        pairs = zip(self.window, to, strict=True)
        position = [None if place is None else axis.value(place, self.divisions) for axis, place in pairs]
        return replace(self, problem=samples.moved(self.problem, self._row(row), position))

    def add(self, at: Sequence[float], positive: bool = True) -> "Setup":
        position = [axis.value(place, self.divisions) for axis, place in zip(self.window, at, strict=True)]
        return replace(self, problem=samples.added(self.problem, position, positive))

    def delete(self, row: int) -> "Setup":
        return replace(self, problem=samples.deleted(self.problem, self._row(row)))

    def flip(self, row: int) -> "Setup":
        return replace(self, problem=samples.flipped(self.problem, self._row(row)))

    def retype(self, texts: Mapping[str, str]) -> "Setup":
        """With the points that are typed in each box."""
        points = {SIDES[box]: reading.points(text) if text.strip() else [] for box, text in texts.items()}
        return self._showing(samples.retyped(self.problem, points))

    def zoom_out(self) -> "Setup":
        across, up = self.window
        up = up._replace(cell=round_up(2 * up.cell)) if is_on_a_line(self.problem) else up.wider()
        return replace(self, window=Window(across.wider(), up))

    def fit(self) -> "Setup":
        return replace(self, window=Window.around(self.problem))

    def set(self, name: str, value: str) -> "Setup":
        """Change a setting to what was chosen or typed. The name of a parameter says whose it is: `model.C`."""
        choice, kernel = self.choice, self.problem.kernel
        match name.split("."):
            case ["example"]:
                return Setup.of(examples.load(value))
            case ["divisions"] if value in map(str, DIVISIONS):
                return replace(self, divisions=int(value))
            case ["kernel"] if value in self.menu:
                return self._showing(self.problem.replace(kernel=self.menu[value]))
            case ["kernel", parameter]:
                return self._showing(self.problem.replace(kernel=kernels.with_parameters(kernel, **{parameter: value})))
            case ["model"] if value == TYPED_MODEL:
                return self._choosing(choice.with_model(Model.of(self.problem.program).source))
            case ["model"] | ["primal"]:
                return self._choosing(choice.with_model(value.strip()))
            case ["offset"]:
                return self._choosing(replace(choice, offset=value == "free"))
            case ["model", "C"] if choice.can_be_hard and value.strip().lower() in (*options.INFINITE, ""):
                return self._choosing(choice.with_value("C", None))
            case ["model", keyword]:
                return self._choosing(choice.with_value(keyword, value))
            case ["each", keyword]:
                return self._showing(self.problem.replace(**{keyword: options.numbers(value, keyword)}))
        raise InputError(say("There is no setting {name}.", name=Quoted(name)))

    def _choosing(self, choice: ModelChoice) -> "Setup":
        return replace(self._showing(choice.on(self.problem)), choice=choice)
