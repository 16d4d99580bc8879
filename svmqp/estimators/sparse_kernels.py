"""Kernels on the rows of a sparse matrix."""

from functools import cached_property

import numpy as np
from scipy import sparse

from svmqp.core.rational import Array
from svmqp.estimators.kernels import squared_lengths
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Sigmoid
from svmqp.solving.fast import compiled
from svmqp.solving.fast.sources import FromFeatures, Source, WithSource

_CANCELLATION = 100  # the factor by which ‖x‖² + ‖z‖² − 2x·z may magnify rounding
_COMMON = 0.1  # a column that is this full, like that of the word "the", is quicker with its zeros
_PAIRS_AT_ONCE = 10_000


class GramColumns:
    """The points Z of a Gram matrix's columns, arranged once for any number of its rows."""

    def __init__(self, Z: sparse.csr_array) -> None:
        self.Z, by_columns = Z, Z.tocsc()
        self._compressed = by_columns.indptr, by_columns.indices, by_columns.data
        is_common = np.diff(by_columns.indptr) > _COMMON * Z.shape[0]
        self._place = np.where(is_common, is_common.cumsum() - 1, -1)
        self._common = by_columns[:, is_common].T.toarray()

    def products(self, X: sparse.csr_array) -> Array:
        """XZᵀ. SciPy would build it as a sparse matrix, though few of its entries are 0."""
        out = np.zeros((X.shape[0], self.Z.shape[0]))
        compiled.sparse_products((X.indptr, X.indices, X.data), self._compressed, self._place, self._common, out)
        return out

    def gram(self, kernel: Kernel, X: sparse.csr_array) -> Array:
        if isinstance(kernel, Linear | Polynomial | Sigmoid):
            return _of_products(kernel, self.products(X))
        if not isinstance(kernel, RBF):
            return kernel.gram(X.toarray(), self.Z.toarray())
        D = self._squared_distances(X, 1 / kernel.gamma)
        D *= -kernel.gamma
        return np.exp(D, out=D)

    @cached_property
    def _squared_lengths(self) -> Array:
        return squared_lengths(self.Z)

    def _squared_distances(self, X: sparse.csr_array, scale: float) -> Array:
        """Accurate relative to themselves or to `scale`, whichever is more. Where terms cancel, rows are subtracted."""
        x, z = squared_lengths(X)[:, None], self._squared_lengths
        D = self.products(-2 * X)
        D += x
        D += z
        if x.max(initial=0) + z.max(initial=0) > _CANCELLATION * scale:
            i, j = np.nonzero(x + z > _CANCELLATION * np.maximum(D, scale))
            for start in range(0, len(i), _PAIRS_AT_ONCE):
                some = slice(start, start + _PAIRS_AT_ONCE)
                D[i[some], j[some]] = squared_lengths(X[i[some]] - self.Z[j[some]])
        return D


def _of_products(kernel: Linear | Polynomial | Sigmoid, inner: Array) -> Array:
    """In place."""
    if isinstance(kernel, Linear):
        return inner
    inner *= kernel.gamma
    inner += kernel.coef0
    if isinstance(kernel, Sigmoid):
        return np.tanh(inner, out=inner)
    compiled.power_in_place(inner.reshape(-1), kernel.degree)
    return inner


class OnSparseRows(Kernel):
    """A kernel whose points are row numbers of a sparse matrix."""

    def __init__(self, kernel: Kernel, X: sparse.csr_array) -> None:
        self.kernel, self.X = kernel, X

    @property
    def is_mercer(self) -> bool:
        return self.kernel.is_mercer

    def rows(self, X: Array) -> sparse.csr_array:
        return self.X[X[:, 0].astype(int)]

    def gram(self, X: Array, Z: Array) -> Array:
        return GramColumns(self.rows(Z)).gram(self.kernel, self.rows(X))

    def diagonal(self, X: Array) -> Array:
        if isinstance(self.kernel, Linear | Polynomial | Sigmoid):
            return _of_products(self.kernel, squared_lengths(self.rows(X)))
        return np.ones(len(X)) if isinstance(self.kernel, RBF) else super().diagonal(X)

    def __str__(self) -> str:
        return str(self.kernel)


class LinearOnSparseRows(OnSparseRows, WithSource):
    """The rows are the features themselves, so SMO needs no rows of K."""

    def source(self, X: Array) -> Source:
        return _FromSparseFeatures(self.rows(X))


class _FromSparseFeatures(FromFeatures):
    def block(self, rows: Array) -> Array:
        Phi = self.Phi[rows]
        return GramColumns(Phi).products(Phi)
