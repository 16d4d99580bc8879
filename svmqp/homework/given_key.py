"""A model that the question supplies, to be measured as the optimum would be."""

from functools import cached_property

import numpy as np

from svmqp.certify.margins import Margins
from svmqp.core.inputs import Numbers
from svmqp.core.rational import Array, rational
from svmqp.homework import expansion
from svmqp.homework.measured import FLOAT_NOISE, Measured, is_computed_float, noise_of
from svmqp.homework.ranges import Box, Region
from svmqp.homework.typed.amount import ZERO, Q
from svmqp.homework.typed.polynomial import Poly


class GivenKey(Measured):
    def __init__(self, found: Margins) -> None:
        super().__init__(found.problem)
        self.found, self.given = found, found.model

    @cached_property
    def noise(self) -> Q:
        is_rough = any(map(is_computed_float, [*self.given.w, self.given.b]))
        return FLOAT_NOISE if is_rough else noise_of(self.problem)

    @cached_property
    def unit(self) -> Q:
        return rational(self.problem.unit)

    @property
    def w(self) -> Array | None:
        return None if self.found.w is None else self.given.w

    @property
    def squared_norm(self) -> Q | None:
        return None if self.w is None else self.w @ self.w

    @property
    def scores(self) -> Array:
        return self.found.scores

    @property
    def t(self) -> Array:
        return self.found.t

    @cached_property
    def region(self) -> Region:
        return Region.box([Box.around(value) for value in self.t])

    @property
    def objective(self) -> Q | None:
        return None if self.found.objective is None else rational(self.found.objective)

    @cached_property
    def polynomial(self) -> Poly | None:
        return expansion.of_weights(self.given.kernel, self.given.d, self.given.w)

    def shape_at(self, X: Numbers) -> Array:
        return self.given.scores(X)

    @property
    def counts_slack(self) -> bool:
        """Even a hard problem's points need slack under a model that is not its optimum."""
        return True

    def slack_of(self, scores: Array, t: Array) -> Array:
        if self.program.has_slack:
            return super().slack_of(scores, t)
        return np.asarray(np.maximum(-self.instance.surplus(scores, t), ZERO))
