"""scikit-learn's kernel parameters as svmqp's kernels."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from svmqp.core.inputs import Value, read_number
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid
from svmqp.kernels.base import Constant
from svmqp.text.messages import say

Matrix: TypeAlias = "Array | sparse.csr_array"


def _gamma(gamma: Value, X: Matrix, weights: Array) -> Value:
    """ "scale" is 1/(d·Var X), where a row of weight 2 counts twice; "auto" is 1/d."""
    d = X.shape[1]
    if gamma != "scale":
        return 1 / d if gamma == "auto" else gamma
    share = weights / (d * weights.sum())
    mean = (share @ X).sum()
    square = share @ squared_lengths(X)
    variance = square - mean**2
    if variance < 1e-4 * square and not sparse.issparse(X):  # the difference has lost digits
        X = X - X[weights.argmax(), 0]
        variance = (share @ (X - (share @ X).sum()) ** 2).sum()
    return float(1 / (d * variance)) if variance > 0 else 1.0


def kernel_named(name: object, degree: int, gamma: Value, coef0: Value, X: Matrix, weights: Array) -> Kernel:
    match name:
        case Kernel():
            return name
        case "linear":
            return Linear()
        case "poly" | "rbf" | "sigmoid" if gamma == 0 or (name == "poly" and degree == 0):
            return Constant(read_number(1, "k"))  # as Σβ is fixed, every constant gives the same f
        case "poly":
            return Polynomial(degree, _gamma(gamma, X, weights), coef0)
        case "rbf":
            return RBF(_gamma(gamma, X, weights))
        case "sigmoid":
            return Sigmoid(_gamma(gamma, X, weights), coef0)
    raise InputError(
        say(
            "kernel must be linear, poly, rbf, sigmoid, precomputed, a function or a Kernel, not {name}.",
            name=repr(name),
        )
    )


def squared_lengths(X: Matrix) -> Array:
    if isinstance(X, np.ndarray):
        return np.asarray(np.vecdot(X, X))
    return np.asarray(X.power(2) @ np.ones(X.shape[1]))
