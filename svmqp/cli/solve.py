"""`svmqp solve`, `svmqp compare` and `svmqp examples`."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

import click

import svmqp
from svmqp import options, reading
from svmqp.cli import as_json
from svmqp.cli.app import complain, show
from svmqp.cli.options import JSON, PLOT, Text, flag, option
from svmqp.cli.stated import FORMAT_OPTIONS, Stated, takes_problem
from svmqp.core.program import Task
from svmqp.errors import InputError
from svmqp.models.model import Model
from svmqp.solving.overlap import NotSeparableError
from svmqp.text.document import Grid
from svmqp.text.messages import say

if TYPE_CHECKING:
    from svmqp.tables import Table

_MAY_BE_LISTS = (*options.PARAMETERS, "gamma", "sigma", "degree", "coef0")


def _show_json(stated: Stated, fields: as_json.Fields) -> None:
    show(as_json.dumps({"model": stated.problem.description, "reading": stated.reading, **fields}))


@takes_problem(
    option("--test", "FILE", say("Points with labels, on which to measure the error.")),
    option("--test-labels", "FILE", say("The test points' labels, if they are apart.")),
    option("--test-sheet", "NAME", say("The test file's sheet or arrays, such as Xval,yval.")),
    option("--predict", "POINTS_OR_FILE", say('New points, such as "(1,2) (3,0)".')),
    option("--method", "NAME", say("auto, primal, dual, smo or exact."), "auto"),
    flag("--polish/--no-polish", say("Finish at the optimum itself, or only near it."), True),
    option("--tol", "NUMBER", say("The method's tolerance.")),
    PLOT,
    JSON,
)
def solve(
    stated: Stated,
    test: Text,
    test_labels: Text,
    test_sheet: Text,
    predict: Text,
    method: str,
    polish: bool,
    tol: Text,
    plot: Text,
    json: bool,
) -> int:
    lists = _lists(stated)
    if test is None and (test_labels or test_sheet):
        raise InputError(say("--test-labels and --test-sheet go with --test FILE."))
    if not lists and test is None and predict is None:
        solution = _solved(stated, method, polish, tol, plot)
        if json:
            _show_json(stated, as_json.fields(solution))
        else:
            show(stated.reading, solution)
        _draw(solution, plot, stated)
        return 0

    if not polish or tol is not None or (lists and plot):
        raise InputError(
            say("An experiment uses the optimum itself. It takes no --no-polish or --tol, and a list takes no --plot.")
        )
    first_values = {name: next(filter(None, values), "inf") for name, values in lists.items()}
    stated = Stated({**stated.values, **first_values})
    problem = stated.problem
    unseen = None if test is None else _like_training(test, stated, True, labels=test_labels, sheet=test_sheet)
    new = None if predict is None else _new_points(predict, stated)
    experiment = svmqp.experiments.run(problem, test=unseen, predict=new, method=method, **lists)
    first = experiment.trials[0]
    if not lists and first.failure is not None:
        raise first.failure
    if json:
        trials = [as_json.trial_fields(trial) for trial in experiment.trials]
        _show_json(
            stated, {"trials": trials} if lists or not first.solution else as_json.fields(first.solution) | trials[0]
        )
    else:
        test_reading = unseen and say("Test set: {summary}", summary=unseen.summary)
        show(stated.reading, test_reading, None if lists else first.solution, experiment)
    _draw(first.solution, plot, stated)
    return 0 if any(trial.solution for trial in experiment.trials) else 1


def _lists(stated: Stated) -> dict[str, list[str | None]]:
    """The options that were given several values. None stands for C = ∞."""
    given = {
        name: re.split(r"\s*[,，]\s*", str(text).strip("[] ")) for name, text in stated.given(*_MAY_BE_LISTS).items()
    }
    return {
        name: [None if name == "C" and value in options.INFINITE else value for value in values]
        for name, values in given.items()
        if len(values) > 1
    }


def _solved(stated: Stated, method: str, polish: bool, tol: Text, plot: Text) -> svmqp.Solution:
    try:
        return svmqp.solve(stated.problem, method, polish=polish, tol=tol)
    except NotSeparableError as error:
        if stated.table and stated.table.advice:  # the cause may be a wrong column
            show(stated.reading, error=True)
        try:
            _draw(error.proof, plot, stated)
        except InputError as undrawn:
            complain(undrawn)
        raise


def _draw(result: "svmqp.Solution | svmqp.Overlap | None", path: Text, stated: Stated) -> None:
    if path is not None and result is not None:
        svmqp.plot.save(result, path, stated.feature_names)


def _like_training(path: str, stated: Stated, labelled: bool, **own: Text) -> "Table":
    """Another file, read as that of the training points was."""
    from svmqp.tables import read_table

    task = options.task(stated.options)
    given = stated.given(*FORMAT_OPTIONS) | {name: value for name, value in own.items() if value is not None}
    if stated.given("labels") and "labels" not in given:
        given.pop("label", None)
    labelled = labelled and task != Task.ENCLOSE
    table = read_table(path, regression=task == Task.REGRESS, labelled=labelled, **given)  # type: ignore[arg-type]
    return table if stated.table is None else table.in_order_of(stated.table)


def _new_points(text: str, stated: Stated) -> "Table | list[list[str]]":
    """Typed points, or a file that has either the training file's columns or only its features."""
    if text.lstrip()[:1] in ("(", "[", "（") or None not in map(reading.number, text.split()):
        return reading.points(text, "--predict")
    from svmqp.tables import read_table

    plain = stated.given("encoding", "delimiter", "decimal", "header")
    if (training := stated.table) is None:
        return read_table(text, labelled=False, **plain)  # type: ignore[arg-type]
    with suppress(InputError):  # such as a column of labels in words
        table = read_table(text, labelled=False, **plain)  # type: ignore[arg-type]
        if table.is_sparse or table.X.shape[1] == training.X.shape[1] or table.has_features_of(training):
            return table.in_order_of(training)
    return _like_training(text, stated, labelled=not stated.given("features", "labels"))


@takes_problem(JSON)
def compare(stated: Stated, json: bool) -> int:
    result = svmqp.compare(stated.problem)
    if json:
        verdict = {"agree": result.agree, "difference": result.difference, "failures": result.failures}
        _show_json(stated, verdict | {method: as_json.fields(each) for method, each in result.solutions.items()})
    else:
        show(stated.reading, result)
    return 0 if result.agree else 1


@click.command()
def examples() -> int:
    problems = [(name, example.about, example.credit) for name, example in svmqp.examples.CATALOGUE.items()]
    programs = {name: Model(name).program for name in Model.names()}
    models = [
        (name, program.title, ", ".join(letter.keyword for letter in program.parameters))
        for name, program in programs.items()
    ]
    tables = (
        Grid(problems, ("--example", say("about"), say("from"))),
        Grid(models, ("--model", say("about"), say("takes"))),
    )
    show(*(table.text() for table in tables))
    return 0
