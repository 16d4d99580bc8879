"""The training points, in the three forms that scikit-learn allows: dense, sparse, or known only by their kernel."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.validation import check_array

from svmqp.core.inputs import Numbers
from svmqp.core.rational import Array
from svmqp.core.scale import centre_of
from svmqp.errors import InputError
from svmqp.estimators.kernels import Matrix
from svmqp.estimators.sparse_kernels import GramColumns, LinearOnSparseRows, OnSparseRows
from svmqp.kernels import RBF, Function, Kernel, Linear, Precomputed
from svmqp.solving.fast.threads import in_strips
from svmqp.solving.fast.tiles import tiles_for
from svmqp.solving.predictor import FeaturePredictor, KernelPredictor
from svmqp.text.messages import say

KernelFunction: TypeAlias = Callable[[ArrayLike, ArrayLike], ArrayLike]
_CELLS_AT_ONCE = 4_000_000
_TILE = 500_000  # kernel values on sparse rows that are computed at once
_FITS_DENSE = 5e7  # cells
_BADLY_SCALED = 1e4  # the largest entry over the median one
_WORTH_COPYING = 1_000  # rows of a Gram matrix. A larger one stays the caller's


def _row_numbers(n: int) -> Numbers:
    return Numbers(np.arange(float(n))[:, None])


class TrainingSet(ABC):
    """A problem on these points has this `kernel` and these `points`.

    Where b is free, a linear kernel's points are measured from a `centre`, and so is every b that goes with them.
    """

    kernel: Kernel
    points: Numbers
    centre: Array | None = None
    has_coordinates = False  # whether new points come in the same form as `points`

    @property
    def kernel_for_solving(self) -> Kernel:
        """With `points_for_solving`, the same Gram matrix in the form that is quickest and keeps most digits."""
        return self.kernel

    def points_for_solving(self) -> Array:
        return self.points.floats

    @abstractmethod
    def sums(self, X: Matrix, rows: Array, beta: Array, b: Array, may_shift: bool, signs_only: bool) -> Array:
        """Σⱼ βⱼk(x, xⱼ) + b over these training rows, for each new x and each column of β."""

    @abstractmethod
    def against(self, rows: Array) -> Callable[[Matrix], Array]:
        """A function that gives kernel values, up to a constant: a row for each of these, a column for each new x."""

    def vectors(self, rows: Array) -> Matrix:
        return np.empty((0, 0))

    def centred(self, rows: Array) -> Matrix:
        raise AttributeError("coef_ is only available when using a linear kernel")


class DenseSample(TrainingSet):
    has_coordinates = True

    def __init__(self, kernel: Kernel, X: Array, may_shift: bool) -> None:
        self.kernel, self.points = kernel, Numbers(X)
        if isinstance(kernel, Linear):
            self.centre = centre_of(X, np.arange(len(X))) if may_shift else np.zeros(X.shape[1])

    def points_for_solving(self) -> Array:
        return self.points.floats if self.centre is None else self.points.floats - self.centre

    def vectors(self, rows: Array) -> Matrix:
        return self.points.floats[rows]

    def centred(self, rows: Array) -> Matrix:
        return super().centred(rows) if self.centre is None else self.points.floats[rows] - self.centre

    def sums(self, X: Matrix, rows: Array, beta: Array, b: Array, may_shift: bool, signs_only: bool) -> Array:
        predictor: FeaturePredictor | KernelPredictor
        if self.centre is None:
            predictor = KernelPredictor(self.kernel, self.points.floats[rows], beta, b, may_shift)
        else:
            predictor = FeaturePredictor(self.kernel, self.centre, self.centred(rows).T @ beta, b)
        return dense_pieces(predictor.signs if signs_only else predictor, X)

    def against(self, rows: Array) -> Callable[[Matrix], Array]:
        kernel, Z = self.kernel, self.points.floats[rows]
        tiles, centre = tiles_for(kernel, Z, may_shift=True)[0], 0 if self.centre is None else self.centre
        B = tiles.columns(Z - centre)
        return lambda X: tiles.tile(B, tiles.prepare(dense(X) - centre))


def dense(X: Matrix) -> Array:
    return X if isinstance(X, np.ndarray) else X.toarray()


def dense_pieces(function: Callable[[Numbers], Array], X: Matrix) -> Array:
    """A function of dense points, on X. If that is sparse, it is made dense a piece at a time."""
    if isinstance(X, np.ndarray):
        return function(Numbers(X.view()))
    step = 1 + _CELLS_AT_ONCE // X.shape[1]
    return np.concatenate([function(Numbers(X[i : i + step].toarray())) for i in range(0, X.shape[0], step)])


class SparseSample(TrainingSet):
    """A column with no zeros in it, such as a timestamp, can be centred at no cost, where the model allows that."""

    def __init__(self, kernel: Kernel, X: sparse.csr_array, may_shift: bool) -> None:
        self.X, self.formula, self._shift = X, kernel, np.zeros(X.shape[1])
        if isinstance(kernel, RBF) or (isinstance(kernel, Linear) and may_shift):
            full = np.flatnonzero(np.bincount(X.indices, minlength=X.shape[1]) == X.shape[0])
            self._shift[full] = centre_of(X[:, full].toarray(), np.arange(X.shape[0]))
        self.centre = self._shift if isinstance(kernel, Linear) else None
        self._centred = self._less_centre(X)
        on_rows = LinearOnSparseRows if isinstance(kernel, Linear) else OnSparseRows
        self.kernel, self.points = on_rows(kernel, self._centred), _row_numbers(X.shape[0])

    @staticmethod
    def is_worth_it(X: sparse.csr_array) -> bool:
        """Dense matrix products are so much quicker that only large, nearly empty data is better off sparse."""
        cells = X.shape[0] * X.shape[1]
        if cells <= _FITS_DENSE and X.nnz and abs(X.data).max() > _BADLY_SCALED * np.median(abs(X.data)):
            return False  # explicit features keep twice the digits of a Gram matrix
        return bool(
            (cells > 2e6 and X.shape[1] > 1_000 and X.nnz < 0.02 * cells)
            or (cells > _FITS_DENSE and X.nnz < 0.2 * cells)
        )

    def _less_centre(self, X: Matrix) -> sparse.csr_array:
        if not self._shift.any():
            return sparse.csr_array(X)
        return sparse.csr_array(X) - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(self._shift[None])

    def vectors(self, rows: Array) -> Matrix:
        return self.X[rows]

    def centred(self, rows: Array) -> Matrix:
        return super().centred(rows) if self.centre is None else self._centred[rows]

    def sums(self, X: Matrix, rows: Array, beta: Array, b: Array, may_shift: bool, signs_only: bool) -> Array:
        X, Z = self._less_centre(X), self._centred[rows]
        if self.centre is not None:
            return np.asarray(X @ (Z.T @ beta) + b)
        f, columns = np.empty((X.shape[0], beta.shape[1])), GramColumns(Z)

        def work(strip: slice) -> None:
            f[strip] = columns.gram(self.formula, X[strip]) @ beta + b

        in_strips(work, len(f), max(64, _TILE // (1 + len(rows))), 5 * len(f) * len(rows))
        return f

    def against(self, rows: Array) -> Callable[[Matrix], Array]:
        columns = GramColumns(self._centred[rows])
        return lambda X: columns.gram(self.formula, self._less_centre(X)).T


class GramSample(TrainingSet):
    """A new point is its row of kernel values."""

    def __init__(self, K: Array) -> None:
        if K.shape[0] != K.shape[1]:
            raise InputError(say("A precomputed Gram matrix must be square, but its shape is {shape}.", shape=K.shape))
        self.gram = Precomputed(Numbers(K.copy() if len(K) <= _WORTH_COPYING else K.view()))
        self.kernel, self.points = self.gram, _row_numbers(len(K))

    def sums(self, X: Matrix, rows: Array, beta: Array, b: Array, may_shift: bool, signs_only: bool) -> Array:
        if len(rows) * (beta.shape[1] + 20) < X.shape[1] * beta.shape[1]:  # so few that picking them out pays
            return np.asarray(X[:, rows] @ beta + b)
        everywhere = np.zeros((X.shape[1], beta.shape[1]))
        everywhere[rows] = beta
        return np.asarray(X @ everywhere + b)

    def against(self, rows: Array) -> Callable[[Matrix], Array]:
        return lambda X: dense(X[:, rows]).T


class FunctionSample(GramSample):
    """The user's function gets X as it was given, which may be a list of words."""

    def __init__(self, function: KernelFunction, X: ArrayLike) -> None:
        self.function, self.X = function, copy.copy(X)
        super().__init__(self.values(self.X))
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "fiu":  # so that a solution can predict
            self.kernel, self.points = Function(function, vectorized=True), Numbers(X.astype(float))

    @property
    def kernel_for_solving(self) -> Kernel:
        return self.gram

    def values(self, X: ArrayLike) -> Array:
        is_locked = isinstance(X, np.ndarray) and not X.flags.writeable
        K = self.function(np.array(X) if is_locked else X, self.X)
        K = check_array(K.toarray() if sparse.issparse(K) else K, dtype=np.float64, order="C", input_name="kernel")  # type: ignore[union-attr]
        if K.shape != (shape := (_length(X), _length(self.X))):
            raise InputError(
                say("The kernel function gave the shape {found}, not {shape}.", found=K.shape, shape=shape)
            )
        return np.asarray(K)


def _length(X: ArrayLike) -> int:
    return int(X.shape[0] if hasattr(X, "shape") else len(X))  # type: ignore[arg-type]
