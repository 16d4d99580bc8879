"""A kernel that is known only by its Gram matrix."""

import numpy as np

from svmqp.core.inputs import Numbers, Values, read_points
from svmqp.core.rational import Array, is_exact
from svmqp.errors import InputError
from svmqp.kernels.base import Kernel, Precision
from svmqp.text.messages import Message, say


class Precomputed(Kernel):
    """A Gram matrix that you computed: `Classification(K, y, kernel=Precomputed())`. Its points are row numbers."""

    def __init__(self, K: Values | None = None) -> None:
        self.K = None if K is None else read_points(K, say("The Gram matrix"))
        if self.K is not None and len(set(shape := self.K.floats.shape)) > 1:
            raise InputError(say("A precomputed Gram matrix must be square, but its shape is {shape}.", shape=shape))

    @property
    def has_rounding(self) -> bool:
        return self.K is not None and (self.K.came_as_floats or self.K.has_roots)

    def gram(self, X: Array, Z: Array) -> Array:
        if self.K is None:
            raise InputError(say("Precomputed() has no matrix yet. Give it one: Precomputed(K)."))
        rows, columns = (A[:, 0].astype(float).astype(int) for A in (X, Z))
        return np.asarray((self.K.exact if is_exact(X) else self.K.floats)[np.ix_(rows, columns)])

    def precision(self, X: Numbers) -> Precision:
        return Precision.DIGITS if self.K is not None and self.K.has_roots else Precision.RATIONAL

    def __str__(self) -> Message:
        return say("precomputed kernel")
