"""Where a batch gets its kernel values: from the points, from one table for all its problems, or from one for each."""

from typing import NamedTuple

import numpy as np

from svmqp.core.rational import Array
from svmqp.kernels import RBF, Kernel, Polynomial
from svmqp.solving.fast.kernel_rows import Recipe
from svmqp.solving.fast.threads import single_blas_thread
from svmqp.solving.fast.tiles import DOUBLE, SINGLE, Tiles


class KernelValues(NamedTuple):
    """|Kᵢⱼ| ≤ radiusᵢ·radiusⱼ, and a value is off by at most `epsilon` times that."""

    recipe: Recipe
    radius: Array
    epsilon: float


def _frozen(A: Array) -> Array:
    """Numba compiles anew for each kind of array, so it always gets the same kind."""
    view = np.ascontiguousarray(A).view()
    view.flags.writeable = False
    return view


_NO_K32, _NO_K64 = _frozen(np.empty((0, 0), np.float32)), _frozen(np.empty((0, 0)))


def from_points(kernel: Kernel, X: Array, may_shift: bool) -> KernelValues:
    """For a linear, polynomial or RBF kernel."""
    padded = np.zeros((len(X), -(-X.shape[1] // 4) * 4))
    padded[:, : X.shape[1]] = X
    if isinstance(kernel, RBF):
        gamma, coef0, degree = float(kernel.gamma), -float(may_shift), 0
        reach = min(1, 4 * gamma * ((X - X[0]) ** 2).sum(axis=1).max()) if may_shift else 1
        radius = np.full(len(X), reach**0.5)
    else:
        gamma, coef0, degree = 1.0, 0.0, 1
        if isinstance(kernel, Polynomial):
            gamma, coef0, degree = float(kernel.gamma), float(kernel.coef0), kernel.degree
        radius = (gamma * np.vecdot(X, X) + abs(coef0)) ** (degree / 2)
    recipe = Recipe(_NO_K32, _NO_K64, _frozen(padded), gamma, coef0, degree)
    return KernelValues(recipe, radius, DOUBLE * max(1, degree))


def from_table(K: Array, radius: Array, magnification: float = 1) -> KernelValues:
    if K.dtype == np.float32:
        return KernelValues(Recipe(_frozen(K), _NO_K64, _NO_K64, 0.0, 0.0, 0), radius, magnification * SINGLE)
    return KernelValues(Recipe(_NO_K32, _frozen(K), _NO_K64, 0.0, 0.0, 0), radius, magnification * DOUBLE)


def from_tiles(tiles: Tiles, X: Array) -> KernelValues:
    with single_blas_thread():
        return from_table(tiles.matrix(tiles.prepare(X)), tiles.radius(X), tiles.magnification)


class PairTables:
    """A table for each two classes, made when it is needed. The values within a class are computed only once."""

    def __init__(self, tiles: Tiles, X: Array) -> None:
        self.tiles, self.X, self.radius = tiles, X, tiles.radius(X)
        self._classes: dict[bytes, tuple[Array, Array]] = {}

    def _class(self, rows: Array) -> tuple[Array, Array]:
        """Its prepared points, and their Gram matrix."""
        if (key := rows.tobytes()) not in self._classes:
            A = self.tiles.prepare(self.X[rows])
            self._classes[key] = A, self.tiles.matrix(A)
        return self._classes[key]

    def between(self, first: Array, second: Array, memory: Array) -> KernelValues:
        """For the rows `first`, followed by the rows `second`. The table is written over `memory`."""
        (A, K_A), (B, K_B), m, n = self._class(first), self._class(second), len(first), len(first) + len(second)
        K = memory.view(A.dtype)[: n * n].reshape(n, n)
        K[:m, m:] = across = self.tiles.tile(A, self.tiles.partners(B.copy()))
        K[:m, :m], K[m:, :m], K[m:, m:] = K_A, across.T, K_B
        return from_table(K, self.radius[np.append(first, second)], self.tiles.magnification)
