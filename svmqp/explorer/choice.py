"""Which model is on screen, as a choice that can be changed while the points stay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

from svmqp import options
from svmqp.core.inputs import Numbers, Real, Values
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.explorer.samples import label_of, samples_of
from svmqp.models import catalogue
from svmqp.models.letters import B
from svmqp.models.model import Model

_FIRST_VALUES = {"nu": Fraction(1, 2), "lam": Fraction(1, 10), "epsilon": Fraction(1, 2)}  # any other letter's is 1
_BY_PRICE = ("hard", "soft")  # C alone tells these apart, as on the command line


@dataclass(frozen=True)
class ModelChoice:
    """`model` is a name or a typed primal. `values` remembers each parameter, also while another model is chosen."""

    model: str
    offset: bool
    values: Mapping[str, object]

    @staticmethod
    def of(problem: Problem, text: str | None) -> "ModelChoice":
        program = problem.program
        values = {name: value for name, value in problem.parameters.items() if isinstance(value, Real)}
        if (named := options.name_of(program)) is None:
            if text is None or Model(text).program != program:  # as when its b has been dropped
                text = Model.of(program).source
            return ModelChoice(text, True, values)
        choice = ModelChoice(*named, values)
        return replace(choice, values={"C": None, **values}) if choice.can_be_hard else choice

    @property
    def is_typed(self) -> bool:
        return self.model not in catalogue.models()

    @property
    def can_be_hard(self) -> bool:
        """Whether C may be ∞."""
        return self.model in _BY_PRICE or (not self.is_typed and catalogue.models()[self.model].hard is not None)

    @property
    def can_drop_offset(self) -> bool:
        return not self.is_typed and B in catalogue.models()[self.model].program.scalars

    def with_model(self, model: str) -> "ModelChoice":
        values = {name: value for name, value in self.values.items() if value is not None}
        return replace(self, model=model, values={**values, "C": None} if model == "hard" else values)

    def with_value(self, keyword: str, value: object) -> "ModelChoice":
        chosen = replace(self, values={**self.values, keyword: value})
        if self.model in _BY_PRICE:
            return replace(chosen, model="hard" if value is None else "soft")
        return chosen

    @property
    def stated(self) -> dict[str, str]:
        """The options that name it, apart from its parameters."""
        stated = {} if self.model in _BY_PRICE else {"model": self.model}
        return {**stated, "no-offset": "1"} if self.can_drop_offset and not self.offset else stated

    def on(self, problem: Problem) -> Problem:
        """This model on that problem's points. Where their tasks differ, the points stay where they are drawn."""
        program = Model(self.model).program
        parameters: dict[str, object] = {}
        for letter in program.parameters:
            if letter.is_per_point:
                old = problem.parameters.get(letter.keyword)
                parameters[letter.keyword] = old if isinstance(old, Numbers) else [1] * problem.n
            else:
                parameters[letter.keyword] = self.values.get(letter.keyword, _FIRST_VALUES.get(letter.keyword, 1))
        X, y = _points_for(program.task, problem)
        more: dict[str, object] = {"weights": [s.weight for s in samples_of(problem)]}
        if program.task == Task.CLASSIFY and problem.legend:
            more["positive"] = label_of(problem, positive=True)
        given = {name: value for name, value in parameters.items() if value is not None}
        settings = {**self.stated, "set": given, "C": parameters.get("C")}
        return options.on_data(settings, cast(Values, X), cast(Values, y), problem.kernel, **more)


def _points_for(task: Task, problem: Problem) -> tuple[list[Sequence[object]], Sequence[object] | None]:
    """X and y for a model of this task. The upright axis is a target in a regression, and else a coordinate."""
    samples = samples_of(problem)
    if task == problem.program.task:
        return [s.x for s in samples], None if task == Task.ENCLOSE else [s.y for s in samples]
    X = [[*s.x, s.y] if problem.program.task == Task.REGRESS else s.x for s in samples]
    if task == Task.ENCLOSE:
        return X, None
    if task == Task.CLASSIFY:  # the first half becomes the class +1
        return X, [1 if 2 * row < problem.n else -1 for row in range(problem.n)]
    if problem.d == 1:
        return X, problem.y.tolist()
    return [x[:-1] for x in X], [x[-1] for x in X]
