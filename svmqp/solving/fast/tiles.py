"""Kernel values in bulk: in tiles that stay in the processor's cache, on all cores, never all n² at once.

The common kernels are a function of one inner product, so a tile is one matrix product and one pass over its result.
If `may_shift`, a radial kernel comes as K − 1, which Σβ = 0 makes no different.
"""

import math

import numpy as np

from svmqp.core.rational import Array
from svmqp.kernels import RBF, Kernel, Polynomial, Radial, Sigmoid
from svmqp.solving.fast import loading
from svmqp.solving.fast.threads import in_strips, share

SINGLE, DOUBLE = 6e-8, 1.1e-16  # the rounding of float32 and of float64
WIDE = 32  # with more columns than this, reading a kernel value back is quicker than computing it again
_SIDE = 256
_STRIP_CELLS = 100_000
_MAX_REACH = 1e4


class Tiles:
    """Any kernel, by its own `gram`. Points are `prepare`d once; those of a tile's columns become `partners` too."""

    dtype: type[np.floating] = np.float64
    magnification = 1.0  # of the rounding in a kernel value, by this way of computing it

    def __init__(self, kernel: Kernel, may_shift: bool) -> None:
        self.kernel, self.may_shift = kernel, may_shift

    def radius(self, X: Array) -> Array:
        """r with |Kᵢⱼ| ≤ rᵢrⱼ."""
        if not isinstance(self.kernel, Radial):
            return np.asarray(np.sqrt(abs(self.kernel.diagonal(X))))
        if not self.may_shift:
            return np.ones(len(X))
        corners = X.min(axis=0)[None], X.max(axis=0)[None]
        return np.full(len(X), np.sqrt(-self.kernel.gram_minus_one(*corners).item()))

    def prepare(self, X: Array) -> Array:
        return X

    def partners(self, A: Array) -> Array:
        """It may overwrite A, so give it a copy."""
        return A

    def columns(self, X: Array) -> Array:
        """Both steps at once."""
        return self.partners(self.prepare(X))

    def tile(self, A: Array, B: Array, out: Array | None = None) -> Array:
        kernel = self.kernel
        K = kernel.gram_minus_one(A, B) if self.may_shift and isinstance(kernel, Radial) else kernel.gram(A, B)
        if out is not None:
            out[:] = K
        return K

    def cost(self, B: Array) -> float:
        """Roughly the nanoseconds that one row against all of B takes."""
        return float(len(B) * (B.shape[1] + 20) * B.itemsize / 450)

    def matrix(self, A: Array) -> Array:
        """The Gram matrix of A."""
        B, K = self.partners(A.copy()), np.empty((len(A), len(A)), self.dtype)

        def whole_rows(strip: slice) -> None:
            self.tile(A[strip], B, K[strip])

        def by_symmetry(strip: slice) -> None:
            K[strip, strip.start :] = tile = self.tile(A[strip], B[strip.start :])
            K[strip.stop :, strip] = tile[:, len(tile) :].T

        work, height = (by_symmetry, _SIDE // 2) if A.shape[1] > 4 * WIDE else (whole_rows, 2 * _SIDE)
        in_strips(work, len(A), height, len(A) * self.cost(B))
        return K

    def sums(self, A: Array, B: Array, beta: Array, rows: Array | None = None, raw: bool = False) -> Array:
        """Σⱼ βⱼk(a, bⱼ) for each row a of A, or of A[rows]. With `raw`, A is prepared on the way."""
        sums = np.zeros((len(A if rows is None else rows), *beta.shape[1:]))
        if not len(B):
            return sums
        beta = beta.astype(self.dtype)
        width = min(len(B), 2 * _SIDE)
        height = 2 * _SIDE if B.shape[1] > 4 * WIDE else max(_SIDE, 8 * _SIDE**2 // (width * B.itemsize))

        def work(strip: slice) -> None:
            part = A[strip] if rows is None else A[rows[strip]]
            part = self.prepare(part) if raw else part
            for start in range(0, len(B), width):
                sums[strip] += self.tile(part, B[start : start + width]) @ beta[start : start + width]

        in_strips(work, len(sums), height, len(sums) * self.cost(B))
        return sums

    def own_sums(self, A: Array, beta: Array) -> Array:
        """The same among the rows of A themselves, where each value serves twice."""
        B, parts, beta = self.partners(A.copy()), [], beta.astype(self.dtype)
        side = _SIDE if len(A) < 16 * _SIDE else 2 * _SIDE

        def work(start: int) -> None:
            own, sums = slice(start, start + side), np.zeros(len(A))
            for first in range(start, len(A), side):
                other = slice(first, first + side)
                T = self.tile(A[own], B[other])
                sums[own] += T @ beta[other]
                if first > start:
                    sums[other] += beta[own] @ T
            parts.append((start, sums))

        share(work, range(0, len(A), side))
        return sum((sums for _, sums in sorted(parts, key=lambda part: part[0])), np.zeros(len(A)))


class _Gaussian(Tiles):
    """−½‖x − z‖² = (x, −½‖x‖², 1)·(z, 1, −½‖z‖²), about a centre. The points are scaled so that k is 2 to that power.

    `reach` is the largest γ‖x − centre‖².
    """

    def __init__(self, kernel: RBF, dtype: type[np.floating], centre: Array, reach: float, may_shift: bool) -> None:
        self.kernel, self.dtype, self.centre, self.may_shift = kernel, dtype, centre, may_shift
        self.scale, self.reach, self.magnification = math.sqrt(2 * kernel.gamma / math.log(2)), reach, max(1, reach / 2)

    def radius(self, X: Array) -> Array:
        return np.full(len(X), min(1.0, 2 * self.reach**0.5) if self.may_shift else 1.0)

    def prepare(self, X: Array) -> Array:
        A = np.empty((len(X), X.shape[1] + 2), self.dtype)

        def work(strip: slice) -> None:
            x = np.subtract(X[strip], self.centre, out=A[strip, :-2], casting="same_kind")
            x *= self.scale
            A[strip, -2], A[strip, -1] = -np.vecdot(x, x) / 2, 1

        in_strips(work, len(X), 1 + _STRIP_CELLS // X.shape[1], X.size)
        return A

    def partners(self, A: Array) -> Array:
        A[:, -2:] = A[:, [-1, -2]]
        return A

    def tile(self, A: Array, B: Array, out: Array | None = None) -> Array:
        T: Array = np.matmul(A, B.T, out=out)
        if compiled := loading.compiled(T.size * 1e-9):
            compiled.exp2_in_place(T.reshape(-1), self.may_shift)
            return T
        exponential: np.ufunc = np.expm1 if self.may_shift else np.exp
        T *= math.log(2)
        exponential(np.minimum(T, 0, out=T), out=T)
        return T


class _OfProduct(Tiles):
    """A power, or the tanh, of  γ x·z + coef0 = (√γ x, 1)·(√γ z, coef0).  A tanh is no larger than the power 1."""

    kernel: Polynomial | Sigmoid

    def __init__(self, kernel: Polynomial | Sigmoid, dtype: type[np.floating]) -> None:
        self.kernel, self.dtype = kernel, dtype
        self.degree = self.magnification = kernel.degree if isinstance(kernel, Polynomial) else 1

    def radius(self, X: Array) -> Array:
        return np.asarray((self.kernel.gamma * np.vecdot(X, X) + abs(self.kernel.coef0)) ** (self.degree / 2))

    def prepare(self, X: Array) -> Array:
        A = np.empty((len(X), X.shape[1] + 1), self.dtype)
        np.multiply(X, self.kernel.gamma**0.5, out=A[:, :-1], casting="same_kind")
        A[:, -1] = 1
        return A

    def partners(self, A: Array) -> Array:
        A[:, -1] = self.kernel.coef0
        return A

    def tile(self, A: Array, B: Array, out: Array | None = None) -> Array:
        T: Array = np.matmul(A, B.T, out=out)
        if isinstance(self.kernel, Sigmoid):
            return np.tanh(T, out=T)
        if self.degree == 1:
            return T
        if compiled := loading.compiled(T.size * 5e-9):
            compiled.power_in_place(T.reshape(-1), self.degree)
            return T
        return np.power(T, self.degree, out=T)


def tiles_for(kernel: Kernel, X: Array, may_shift: bool) -> tuple[Tiles, Tiles | None]:
    """The quickest accurate way to tile this kernel against the points X; and the same in float32, if there is one."""
    if len(X) <= 100 or not isinstance(kernel, RBF | Polynomial | Sigmoid):
        return Tiles(kernel, may_shift), None
    size = np.vecdot(X, X)
    fits_float32 = size.max() > 1e-20 and size.max() < 1e20
    if not isinstance(kernel, RBF):
        rough_product = _OfProduct(kernel, np.float32)
        fits_float32 &= 1e-10 < rough_product.radius(X[[size.argmax()]]).item() < 1e10
        return _OfProduct(kernel, np.float64), rough_product if fits_float32 else None
    centre = X[:: len(X) // 100].mean(axis=0)
    # The expanded square cancels when points lie many kernel widths from the centre.
    reach = kernel.gamma * ((size - X @ (2 * centre) + centre @ centre).max() + 1e-15 * size.max())
    if reach > _MAX_REACH:
        return Tiles(kernel, may_shift), None
    fits_float32 &= reach > 1e-10
    rough = _Gaussian(kernel, np.float32, centre, reach, may_shift) if fits_float32 else None
    return _Gaussian(kernel, np.float64, centre, reach, may_shift), rough
