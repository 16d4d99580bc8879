"""What an estimator has to solve: one model, on one or more subsets of the same points."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmqp.core.given import ZERO, Letter, from_y
from svmqp.core.instance import Instance
from svmqp.core.problem import Problem
from svmqp.core.program import Program, Task
from svmqp.core.rational import Array, Number
from svmqp.estimators.samples import TrainingSet
from svmqp.models.model import Model


@dataclass(frozen=True, eq=False)
class FitPlan:
    """Problem k has the columns starts[k]:starts[k + 1]. A column is a row of the sample, with its y and its weight.

    `unit` is the size of f that scikit-learn's `tol` is a share of, in each problem.
    """

    program: Program
    parameters: Mapping[str, float]
    sample: TrainingSet
    starts: Array
    rows: Array
    y: Array
    weights: Array
    unit: Array

    def __len__(self) -> int:
        return len(self.starts) - 1

    def columns(self, k: int) -> slice:
        return slice(self.starts[k], self.starts[k + 1])

    @cached_property
    def owner(self) -> Array:
        """The problem of each column."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @property
    def has_unknown_margin(self) -> bool:
        """Whether the constraints leave the size of f to the last scalar, ρ."""
        return not any(family.bound for family in self.program.families)

    @property
    def offset(self) -> Array:
        """b = offset·t. In these models each factor is a plain number."""
        factors = [self.program.offsets.get(scalar, ZERO) for scalar in self.program.scalars]
        return np.array([float(sum(size for _, size in factor.terms)) for factor in factors])

    def problem(self, k: int) -> Problem:
        columns, points = self.columns(k), self.sample.points
        if len(rows := self.rows[columns]) < len(points.floats):
            points = points.arranged(lambda X: X[rows])
        y = None if self.program.task == Task.ENCLOSE else self.y[columns]
        model = Model.of(self.program)
        return model.problem(points, y, kernel=self.sample.kernel, weights=self.weights[columns], **self.parameters)

    def instance(self, columns: Array | slice) -> Instance:
        """Of all the problems at once, on these columns."""

        def total(values: Array) -> Array:
            owner = self.owner[columns]
            return np.bincount(owner, self.weights[columns] * values)[owner]

        def value(letter: Letter) -> Number | Array:
            return self.parameters[letter.keyword] if letter.is_parameter else from_y(letter, self.y[columns], total)

        return Instance.of(self.program, lambda given: given.evaluate(value, exact=False), self.weights[columns])
