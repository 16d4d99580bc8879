"""Solve one problem at several settings, and try each solution on points that it has not seen.

run(problem, test=(X_test, y_test), C=[0.01, 1, 100], gamma=[0.1, 1])
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from svmqp import kernels, options
from svmqp.core.inputs import Numbers, Value, Values, read_points, read_vector
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, fractions
from svmqp.errors import InputError, NotConvergedError
from svmqp.models import catalogue
from svmqp.models.letters import means_hard
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError
from svmqp.solving.progress import Progress
from svmqp.solving.solution import Solution
from svmqp.tables import Table
from svmqp.tables.labels import meaning_of
from svmqp.tables.words import listed
from svmqp.text.document import MAX_ROWS, Block, Grid, Shown
from svmqp.text.messages import joined, say
from svmqp.text.numbers import datum, decimal, number, vector

Setting: TypeAlias = Mapping[str, Value | None]  # a value for each parameter that varies. None is C = ∞

MAX_RUNS = 1000
_DIGITS = 4
_SYMBOLS = {"gamma": "γ", "sigma": "σ", "nu": "ν", "epsilon": "ε", "lam": "λ"}
_ERROR_NAMES = {
    Task.CLASSIFY: (say("training error"), say("test error")),
    Task.REGRESS: (say("training RMS error"), say("test RMS error")),
    Task.ENCLOSE: (say("training points outside"), say("test points outside")),
}


class Trial(NamedTuple):
    """One setting. If it has no `solution`, `failure` says why. An error is a share of the points, or an RMS error."""

    settings: Setting
    solution: Solution | None = None
    training_error: float | None = None
    test_error: float | None = None
    decision: Array | None = None  # f(x) at the points to predict
    predictions: Array | None = None
    failure: Exception | None = None


class _TestSet(NamedTuple):
    X: Array
    y: Array  # signs or targets
    left_out: int = 0


def run(
    problem: Problem,
    *,
    test: Table | tuple[Values, Values | None] | None = None,
    predict: Table | Values | None = None,
    method: str = "auto",
    **settings: Sequence[Value | None] | Value,
) -> "Experiment":
    """Each of `settings` is a parameter of the model or of its kernel, with the values to try, in every combination."""
    lists = {name: np.array(values, dtype=object).ravel().tolist() for name, values in settings.items()}
    if not 1 <= (size := math.prod(map(len, lists.values()))) <= MAX_RUNS:
        raise InputError(say("An experiment has from 1 to {most:,} settings, not {n:,}.", most=MAX_RUNS, n=size))
    # A LIBSVM file leaves out zeros, so another file may have features that the training points never showed.
    widths = [table.X.shape[1] for table in (test, predict) if isinstance(table, Table) and table.is_sparse]
    d = max(widths, default=0)
    if d > problem.d and not isinstance(problem.kernel, kernels.Precomputed):
        problem = problem.replace(X=_widened(problem.points.given, d))
    unseen = None if test is None else _test_set(problem, test)
    new = None if predict is None else _points(problem, predict)
    combinations = [dict(zip(lists, values, strict=True)) for values in itertools.product(*lists.values())]
    for setting in combinations[1:]:  # so that a bad value is refused before any long work
        _changed(problem, setting)

    trials = []
    with Progress() as progress:
        for k, setting in enumerate(combinations, 1):
            progress.tick(say("Solving {k:,} of {n:,}", k=k, n=size))
            try:
                trials.append(_try_out(setting, solve(_changed(problem, setting), method), unseen, new))
            except (NotSeparableError, NotConvergedError) as failure:
                trials.append(Trial(setting, failure=failure))
    return Experiment(problem, tuple(trials), unseen, new)


def _changed(problem: Problem, setting: Setting) -> Problem:
    of_model = {name: value for name, value in setting.items() if name in problem.parameters or name == "C"}
    of_kernel = {name: value for name, value in setting.items() if name not in of_model and value is not None}
    if "C" in of_model and (named := options.name_of(problem.program)):
        name, offset = named
        if hard := catalogue.models()[name].hard:  # as with a ball, C = ∞ is another program
            C = of_model.pop("C")
            program = hard if means_hard(C) else catalogue.models()[name].program
            price = {} if C is None or means_hard(C) else {"C": C}
            problem = problem.with_program(program if offset else program.without_offset(), **price)
    if not (of_model or of_kernel):
        return problem
    return problem.replace(kernel=kernels.with_parameters(problem.kernel, **of_kernel), **of_model)


def _try_out(setting: Setting, solution: Solution, unseen: _TestSet | None, new: Numbers | None) -> Trial:
    problem = solution.problem
    task, rows = problem.program.task, problem.rows
    if task == Task.ENCLOSE:  # a point on the boundary has f(x) = 0 only up to rounding, but its slack is 0
        training_error = float(np.mean(solution.slack[rows] > 0))
    else:
        training_error = _error(task, solution.decision[rows], problem.y[rows])
    test_error = None if unseen is None else _error(task, solution.decision_function(unseen.X), unseen.y)
    if new is None:
        return Trial(setting, solution, training_error, test_error)
    return Trial(setting, solution, training_error, test_error, solution.decision_function(new), solution.predict(new))


def _error(task: Task, f: Array, y: Array) -> float:
    """√(mean (f − y)²) in a regression; else the share of points where sign f ≠ y, with f = 0 counted as +1."""
    if task == Task.REGRESS:
        return float(np.sqrt(np.mean((f - y) ** 2)))
    return float(np.mean((f >= 0) != (y > 0)))


def _widened(X: Array, d: int) -> Array:
    return np.hstack([X, np.zeros((len(X), max(0, d - X.shape[1])), X.dtype)])


def _points(problem: Problem, given: Table | Values) -> Numbers:
    d = problem.n if isinstance(problem.kernel, kernels.Precomputed) else problem.d
    if isinstance(given, Table):
        given = _widened(given.X, d) if given.is_sparse else given.X
    return read_points(given, say("the new points"), columns=d)


def _test_set(problem: Problem, test: Table | tuple[Values, Values | None]) -> _TestSet:
    """When one class is set against one other, test points of any third class are left out."""
    points, y = (test, test.y) if isinstance(test, Table) else test
    X = _points(problem, points).floats
    if problem.program.task == Task.ENCLOSE:
        return _TestSet(X, np.ones(len(X)))
    if y is None or np.size(y) != len(X):  # type: ignore[arg-type]
        raise InputError(say("The test set needs a y for each of its {n:,} points.", n=len(X)))
    if problem.program.task == Task.REGRESS:
        return _TestSet(X, read_vector(y, "y", len(X)).floats)

    training = dict(zip(problem.labels.tolist(), problem.y, strict=True))
    signs = {meaning_of(str(label)): sign for label, sign in training.items()}
    labels = np.ravel(np.asarray(y)).tolist()
    known = {label: signs.get(meaning_of(str(label)), 0) for label in set(labels)}
    if not any(known.values()):
        raise InputError(
            say(
                "The test set has the labels {test}, and the training set has {training}.",
                test=listed(sorted(known, key=str)),
                training=listed(list(signs)),
            )
        )
    sign = np.array([known[label] for label in labels])
    if len(signs) != 2:  # one class against the rest
        return _TestSet(X, np.where(sign > 0, 1, -1))
    return _TestSet(X[sign != 0], sign[sign != 0], int(np.sum(sign == 0)))


@dataclass(frozen=True, repr=False, eq=False)
class Experiment(Shown):
    """`trials` has one entry for each setting, and the last list varies fastest."""

    problem: Problem
    trials: tuple[Trial, ...]
    test: _TestSet | None
    new: Numbers | None

    def blocks(self) -> list[Block]:
        problem = self.problem
        solved = [trial.solution.problem for trial in self.trials if trial.solution]
        heading = say("Experiment on {n:,} training points", n=len(problem.rows))
        if self.test is not None:
            heading = say("Experiment on {n:,} training and {m:,} test points", n=len(problem.rows), m=len(self.test.y))
        blocks: list[Block] = [heading, self._errors()]
        if solved and self.trials[0].settings:
            blocks.append(say("The first model solved is: {model}.", model=solved[0].description))
        if self.test is not None and self.test.left_out:
            blocks.append(say("Test points of other classes were left out: {n:,}.", n=self.test.left_out))
        blocks += dict.fromkeys(joined([trial.failure]) for trial in self.trials if trial.failure)
        return blocks if self.new is None else [*blocks, self._predictions(self.new)]

    def _errors(self) -> Grid:
        task = self.problem.program.task
        training, test = _ERROR_NAMES[task]
        header = [*(_SYMBOLS.get(name, name) for name in self.trials[0].settings), training]
        if self.test is not None:
            header.append(test)
        header.append(say("support vectors"))
        if task == Task.CLASSIFY:
            header.append(say("margin"))
        rows = []
        for trial in self.trials:
            row = [_written(value) for value in trial.settings.values()]
            if trial.solution is None:
                row.append(say("no solution") if isinstance(trial.failure, NotSeparableError) else say("not solved"))
            else:
                row.append(self._share(trial.training_error, len(self.problem.rows)))
                if self.test is not None:
                    row.append(self._share(trial.test_error, len(self.test.y)))
                row.append(f"{len(trial.solution.support):,}")
                if task == Task.CLASSIFY:
                    row.append(decimal(trial.solution.margin, _DIGITS))
            rows.append(row + [""] * (len(header) - len(row)))
        return Grid(rows, header)

    def _share(self, error: float | None, n: int) -> str:
        if self.problem.program.task == Task.REGRESS:
            return decimal(error or 0, _DIGITS)
        return f"{error:.4f} ({round((error or 0) * n)}/{n})"

    def _predictions(self, new: Numbers) -> Grid:
        shown = new.arranged(lambda X: X[:MAX_ROWS])
        header: list[str] = ["x"]
        columns = [[vector(x, 6, datum) if len(x) > 1 else datum(x[0]) for x in fractions(shown.given[:, :7])]]
        for trial in self.trials:
            if trial.solution is None or trial.decision is None or trial.predictions is None:
                continue
            settings = ", ".join(
                f"{_SYMBOLS.get(name, name)} = {_written(value)}" for name, value in trial.settings.items()
            )
            f: Array = trial.decision[:MAX_ROWS]
            if trial.solution.exact and not isinstance(self.problem.kernel, kernels.Precomputed):
                f = trial.solution.exact.decision_function(shown)
            is_regression = self.problem.program.task == Task.REGRESS
            if is_regression or not settings:
                header.append(settings or "f(x)")
                columns.append(list(map(number, f)))
            if not is_regression:
                header.append(settings or say("class"))
                columns.append(list(map(str, trial.predictions[:MAX_ROWS])))
        return Grid(list(zip(*columns, strict=True)), header, len(new.floats) - len(shown.floats))


def _written(value: Value | None) -> str:
    """A setting as it was typed."""
    return "∞" if value is None else str(value)
