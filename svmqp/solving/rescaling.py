"""A change of units that suits a QP solver, so that the pages can stay as the textbook has them.

Divide the features by R and f by s; where the model allows, centre the features and the targets too. With its
parameters changed to match, such as C′ = C·R²/s, this is the same problem, and its answer maps back by
w = w′·s/R  and  β = β′·s/R².
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from svmqp.core.inputs import LARGEST, Real, Values
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.kernels import Kernel, Linear, Precomputed
from svmqp.models.pages import Estimate
from svmqp.solving.geometry import Geometry
from svmqp.solving.space import FeatureSpace, space_of


class Restored(NamedTuple):
    """The original's α, its scores and scalars in the frame of `Rescaled.space`, and w if that has features."""

    alpha: Array
    scores: Array
    t: Array | None
    w: Array | None


class _CheckedGram(Precomputed):
    is_mercer = True  # the original problem has checked


class Rescaled:
    """`problem` is `original` in the new units, without the rows of weight 0.

    `rescaling` is as in `NamedModel`. Without it the units stay, and the data is only centred.
    """

    def __init__(self, original: Problem, rescaling: Mapping[str, tuple[int, int]] | None) -> None:
        self.original, program, rows = original, original.program, original.rows
        self.is_ball = program.radius is not None  # which moves with the data
        self.space = space_of(Geometry.of(original))
        X, kernel, size = self._points(may_centre=program.has_free_offset or self.is_ball)
        self.R, self.s = 1.0, 1.0
        if rescaling is not None:
            self.R = size or 1.0
            if program.task == Task.REGRESS:
                self.s = original.unit
            elif self.is_ball or original.margin_is_unknown:
                self.s = self.R**2

        y, self.shift = None if program.task == Task.ENCLOSE else original.y[rows], 0.0
        if y is not None and program.task == Task.REGRESS:
            self.shift = float(np.median(y)) if program.has_free_offset and rescaling is not None else 0.0
            y = (y - self.shift) / self.s
        parameters: dict[str, Values] = {}
        for keyword, value in original.parameters.items():
            p, q = (rescaling or {}).get(keyword, (0, 0))
            if not isinstance(value, Real):
                parameters[keyword] = value.floats[rows]
            else:
                parameters[keyword] = (
                    float(np.clip(value * self.R**p * self.s**q, 1 / LARGEST, LARGEST)) if value else 0
                )
        X = X / (self.R if isinstance(kernel, Linear) else self.R**2)
        if not isinstance(kernel, Linear):
            X, kernel = np.arange(len(rows)), _CheckedGram(X)
        self.problem = Problem(program, X, y, kernel=kernel, weights=original.weights[rows], positive=1, **parameters)

    def _points(self, may_centre: bool) -> tuple[Array, Kernel | None, float]:
        """The features and the linear kernel, or else the Gram matrix; and the features' typical length."""
        space, rows = self.space, self.original.rows
        if isinstance(space, FeatureSpace):
            X = space.Phi[rows] - (space.Phi[rows].mean(axis=0) if self.is_ball else 0)
            return X, Linear(), float(np.sqrt(np.einsum("ij,ij->i", X, X).mean()))
        K = space.block(rows)
        if may_centre:
            K = K - K.mean(axis=0)
            K -= K.mean(axis=1)[:, None]
        return (K + K.T) / 2, None, float(np.sqrt(abs(K.diagonal()).mean()))

    def restore(self, estimate: Estimate) -> Restored:
        original, space, instance = self.original, self.space, self.original.instance()
        alpha = np.zeros(instance.sign.shape)
        alpha[:, original.rows] = estimate.alpha
        alpha *= self.s / self.R**2 * instance.norm / self.problem.instance().norm
        t = None
        if estimate.scalars is not None:
            t = np.array(estimate.scalars, float) * self.s
        w = None
        if isinstance(space, FeatureSpace):
            w = instance.beta(alpha) @ space.Phi if estimate.w is None or self.is_ball else estimate.w * self.s / self.R
            scores, shift = space.Phi @ w, self.shift
        else:  # the rescaled scores were centred; and that w belongs to a factor of K, so use K itself
            scores = space.scores(instance.beta(alpha))
            shift = self.shift - scores[original.rows].mean()
        if t is not None and (place := original.program.free_offset) is not None:
            t[place] += shift / instance.offset[place]
        return Restored(alpha, scores, t, w)
