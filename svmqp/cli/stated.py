"""The options that say which problem is meant. Every command that takes a problem shares them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from svmqp import options
from svmqp.cli.options import Text, Texts, flag, option, repeated
from svmqp.core.given import keyword_of
from svmqp.core.problem import LINEAR, Problem
from svmqp.core.program import Task
from svmqp.errors import InputError
from svmqp.kernels import Features, Kernel, Precomputed
from svmqp.models.model import Model
from svmqp.text.messages import Message, Quoted, joined, say

if TYPE_CHECKING:
    from svmqp.parametric import LetteredProblem
    from svmqp.tables import Table

# Those that say how any file is read, and those that only the file of training points takes.
FORMAT_OPTIONS = ("label", "features", "drop_missing", "encoding", "sheet", "delimiter", "decimal", "header")
_FILE_OPTIONS = (*FORMAT_OPTIONS, "labels", "positive", "negative")

PROBLEM = [
    click.Argument(["file"], required=False, help=say("A file of points; - is standard input.")),
    option("--pos", "POINTS", say('The points of class +1: "(3,3) (4,3)".')),
    option("--neg", "POINTS", say("The points of class -1. They are numbered after those of +1.")),
    option("--points", "POINTS", say('Each x followed by its y, if there is one: "(0,1) (1,3)".')),
    option("--example", "NAME", say("A textbook problem; `svmqp examples` lists them.")),
    option("--model", "NAME_OR_TEXT", say("A model that `svmqp examples` lists, or a primal.")),
    option("-C --C C", "NUMBER", say("The price of slack. Left out, or inf: none.")),
    option("--loss", "NAME", say("hinge (the default) or squared_hinge.")),
    option("--epsilon", "NUMBER", say("Do regression, with a tube of this half-width.")),
    option("--nu", "NUMBER", say("The model's ν.")),
    option("--lam", "NUMBER", say("The model's λ.")),
    repeated("--set", "NAME=VALUE", say("Any other parameter, such as r=1,2,1. May be repeated.")),
    option("--weights", "NUMBERS", say("Each point's factor of C, such as 1,1/2,0.")),
    flag("--no-offset", say("Fix b = 0."), None),
    option("--kernel", "NAME", say("linear (the default), poly, rbf, laplacian or sigmoid.")),
    option("--gamma", "NUMBER", say("Such as 1/13. Default: 1 for poly, else 1/features.")),
    option("--sigma", "NUMBER", say("The width of rbf or laplacian, in place of gamma.")),
    option("--degree", "NUMBER", say("The degree of poly. Default: 2.")),
    option("--coef0", "NUMBER", say("Default: 1 for poly, 0 for sigmoid.")),
    option("--phi", "FORMULAS", say('A feature map, in place of a kernel: "1, sqrt(2)*x, x^2".')),
    option("--label", "COLUMN", say("The file's label column, by name or number.")),
    option("--labels", "FILE", say("A second file, with a label for each point.")),
    option("--features", "COLUMNS", say("The file's feature columns, such as age,height or 3-32.")),
    option("--positive", "CLASS", say("The class that is +1; of many, against the rest.")),
    option("--negative", "CLASS", say("The class that is -1. Other classes are left out.")),
    flag("--drop-missing", say("Leave out rows with a missing value."), None),
    option("--encoding", "NAME", say("The file's encoding, such as gbk.")),
    option("--sheet", "NAME", say("A workbook's sheet, or the arrays to read, such as X,y.")),
    option("--delimiter", "MARK", say("What separates the file's cells.")),
    option("--decimal", "MARK", say("The file's decimal mark: point or comma.")),
    flag("--header/--no-header", say("Whether the file has a header."), None),
]


def takes_problem(*own: click.Parameter) -> Callable[[Callable[..., int]], click.Command]:
    """A command with these options after those of `PROBLEM`, which reach it as one `Stated`."""

    def make(command: Callable[..., int]) -> click.Command:
        def run(**values: object) -> int:
            shared = {str(parameter.name): values.pop(str(parameter.name)) for parameter in PROBLEM}
            return command(Stated({name: value for name, value in shared.items() if value not in (None, ())}), **values)

        return click.Command(command.__name__, callback=run, params=[*PROBLEM, *own])

    return make


@dataclass(frozen=True)
class Stated:
    """`values` has those options of `PROBLEM` that were given, and `problem` is what they state."""

    values: Mapping[str, object]

    def __post_init__(self) -> None:
        if self.given("file") and self.given(*options.POINTS):
            raise InputError(say("Give the points in one way: a FILE, --pos with --neg, --points, or --example."))
        if not self.given("file") and (stray := self.given(*_FILE_OPTIONS)):
            name = next(iter(stray)).replace("_", "-")
            raise InputError(say("--{option} is for reading a file, and none was given.", option=name))

    def given(self, *names: str) -> dict[str, object]:
        return {name: self.values[name] for name in names if name in self.values}

    @property
    def options(self) -> dict[str, object]:
        """As `svmqp.options` takes them."""
        return {name.replace("_", "-"): value for name, value in self.values.items()}

    @property
    def has_points(self) -> bool:
        return bool(self.given("file", *options.POINTS))

    @cached_property
    def table(self) -> "Table | None":
        if not self.given("file"):
            return None
        from svmqp.tables import read_table

        task, how = options.task(self.options), self.given(*_FILE_OPTIONS)
        labelled = task != Task.ENCLOSE or "positive" in how
        return read_table(str(self.values["file"]), regression=task == Task.REGRESS, labelled=labelled, **how)  # type: ignore[arg-type]

    @property
    def reading(self) -> Message | None:
        """How the file was read."""
        return None if self.table is None else self.table.summary

    @property
    def feature_names(self) -> tuple[str, ...]:
        return () if self.table is None else self.table.feature_names

    @cached_property
    def problem(self) -> Problem:
        _ = self.table  # so that a file that cannot be read is tried only once
        try:
            return self._problem_of(self.options)
        except InputError as refusal:
            if not self._has_letter():
                raise
            raise InputError(
                joined([refusal, say("For a problem with a letter in it, use svmqp parametric.")])
            ) from None

    def with_letter(self) -> "Problem | LetteredProblem":
        """The problem, in which any number may be a formula in one letter."""
        from svmqp.parametric import from_options

        return from_options(self.options, self._problem_of)

    def _has_letter(self) -> bool:
        try:
            return not isinstance(self.with_letter(), Problem)
        except InputError:
            return False

    def _problem_of(self, given: Mapping[str, object]) -> Problem:
        if (table := self.table) is None:
            return options.problem(given)
        kernel, program = Precomputed() if table.is_gram else LINEAR, options.model(given).program
        if program.task == Task.ENCLOSE:  # --positive names the class to enclose
            X = table.X[table.y == table.positive] if self.given("positive") else table.X
            return options.on_data(given, X, kernel=kernel)
        table.require_classes(both=program.has_free_offset)
        return options.on_data(given, table.X, table.y, kernel, positive=table.positive)

    @property
    def subject(self) -> Problem | Model | None:
        """The problem; or without any points, its model; or without that too, None."""
        if self.has_points:
            return self.problem
        return options.model(self.options) if self.given("model", "no_offset", "C", "loss", "epsilon") else None

    @property
    def lone_phi(self) -> Text:
        """With no points, the features in which a given w is meant."""
        if self.has_points:
            return None
        is_other_kernel = self.values.get("kernel") not in (None, "linear", "features")
        if is_other_kernel or self.given("gamma", "sigma", "degree", "coef0"):
            raise InputError(say("A kernel needs points. For a w in feature space, give the features with --phi."))
        return str(self.values["phi"]) if self.given("phi") else None

    @property
    def kernel(self) -> Kernel:
        """The problem's; or with no points, that of --phi."""
        if self.has_points:
            return self.problem.kernel
        return Features(self.lone_phi) if self.lone_phi else LINEAR

    def scalars(self, assigned: Texts, option: str) -> dict[str, str]:
        """The model's unknowns other than w and b, by keyword, from texts such as rho=1 or ρ=1."""
        known = {keyword_of(scalar.name) for scalar in self.problem.program.scalars} - {"b"}
        given = options.assignments(assigned, option)
        if unknown := [name for name in given if keyword_of(name) not in known]:
            message = say(
                "{option} cannot set {name}. Besides w and b, this model takes: {names}.",
                option=option,
                name=Quoted(unknown[0]),
                names=", ".join(sorted(known)) or say("none"),
            )
            raise InputError(message)
        return {keyword_of(name): str(value) for name, value in given.items()}

    def protect_file_from(self, output: Text) -> None:
        file = Path(str(self.values.get("file", "")))
        if output and file.is_file() and Path(output).exists() and file.samefile(output):
            raise InputError(say("--output would overwrite the data in {path}. Choose another name.", path=output))
