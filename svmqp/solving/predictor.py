"""The fitted function w·φ(x) + b, in whichever shape evaluates it accurately."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

from svmqp.core.inputs import Numbers
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, Number, binary_product, product, rationals
from svmqp.core.scale import decimal_error
from svmqp.kernels import Kernel, Radial
from svmqp.solving.fast.threads import in_strips
from svmqp.solving.fast.tiles import Tiles, tiles_for

_TILE = 65_536  # kernel values computed at once: few enough to stay in the processor's cache
_SINGLE, _DOUBLE = 2.4e-7, 1e-14  # how far a sum of kernel values may be off, relative to its terms
_LARGEST_SINGLE = 1e10  # beyond this, float32 could overflow


class Predictor(ABC):
    @abstractmethod
    def __call__(self, points: Numbers) -> Array: ...

    def signs(self, points: Numbers) -> Array:
        """Values that have the signs of f, and may be quicker to find."""
        return self(points)


@dataclass(frozen=True, eq=False)
class FeaturePredictor(Predictor):
    """f(x) = w·(φ(x) − centre) + f(centre). It keeps w, which rounded multipliers cannot always rebuild."""

    kernel: Kernel
    centre: Array
    w: Array
    at_centre: float | Array

    @property
    def b(self) -> float | Array:
        return self.at_centre - self.centre @ self.w  # type: ignore[no-any-return]

    @property
    def exact_b(self) -> Number:
        return binary_product(np.append(self.centre, -1), -np.append(self.w, self.at_centre))

    def __call__(self, points: Numbers) -> Array:
        X = points.floats
        f = np.empty((len(X), *self.w.shape[1:]))

        def work(strip: slice) -> None:
            f[strip] = (self.kernel.phi(X[strip]) - self.centre) @ self.w + self.at_centre

        in_strips(work, len(X), max(64, _TILE // len(self.w)), len(X) * self.w.size)
        return f


@dataclass(frozen=True, eq=False)
class KernelPredictor(Predictor):
    """f(x) = Σ βⱼk(x, zⱼ) + b over the support vectors zⱼ. `may_shift` says that Σβ = 0."""

    kernel: Kernel
    Z: Array
    beta: Array  # a column for each of several models, if they share the points
    b: float | Array
    may_shift: bool

    @cached_property
    def _tiles(self) -> tuple[Tiles, Tiles | None]:
        return tiles_for(self.kernel, self.Z, self.may_shift)

    def _sums(self, tiles: Tiles, X: Array, rows: Array | None = None) -> Array:
        return np.asarray(tiles.sums(X, tiles.columns(self.Z), self.beta, rows, raw=True) + self.b)

    def _accurately(self, X: Array, rows: Array | None = None) -> Array:
        f = self._sums(self._tiles[0], X, rows)
        if isinstance(self.kernel, Radial) and self.beta.ndim == 1 and self.b == 0:
            small = np.flatnonzero(abs(f) <= _DOUBLE**0.5 * abs(self.beta).sum())
            f[small] = far_from_the_points(self.kernel, X[small if rows is None else rows[small]], self.Z, self.beta)
        return f

    def __call__(self, points: Numbers) -> Array:
        return self._accurately(points.floats)

    def signs(self, points: Numbers) -> Array:
        """In float32 first, and again in float64 where the rounding of float32 could reach the sign."""
        X, rough = points.floats, self._tiles[1]
        if rough is None or max(X.max(initial=0), -X.min(initial=0)) > _LARGEST_SINGLE:
            return self(points)
        f = self._sums(rough, X)
        if isinstance(self.kernel, Radial):
            terms = abs(self.beta).sum(axis=0)
        else:
            terms = np.multiply.outer(rough.radius(X), rough.radius(self.Z) @ abs(self.beta))
        sure = abs(f) > _SINGLE * rough.magnification * terms
        if len(rows := np.flatnonzero(~(sure & np.isfinite(f)).reshape(len(X), -1).all(axis=1))):
            f[rows] = self._accurately(X, rows)
        return f


def far_from_the_points(kernel: Radial, X: Array, Z: Array, beta: Array) -> Array:
    """Σ βⱼk(x, zⱼ) where every term is tiny. The largest is factored out, so that the sum keeps its sign."""
    f, step = np.zeros(len(X)), max(1, _TILE // max(1, len(Z)))
    for start in range(0, len(X) if len(Z) else 0, step):
        exponents = -kernel.gamma * kernel.distance(X[start : start + step], Z)
        largest = exponents.max(axis=1)
        K = np.exp(exponents - largest[:, None])
        total = K @ beta
        total[abs(total) <= _DOUBLE * (K @ abs(beta))] = 0  # on the boundary, as by symmetry
        size = np.maximum(abs(total) * np.exp(largest), np.finfo(float).tiny)
        f[start : start + step] = np.sign(total) * size
    return f


@dataclass(frozen=True, eq=False)
class ExactPredictor(Predictor):
    """f(x) = Σ βⱼk(x, zⱼ) + b with exact β and b: in floats, and again exactly wherever the terms cancel."""

    problem: Problem
    Z: Array
    beta: Array
    b: Number
    unit: float  # the size against which an error in f is judged

    @staticmethod
    def of(problem: Problem, beta: Array, b: Number, unit: float) -> "ExactPredictor":
        Z, beta = problem.points.exact[beta != 0], beta[beta != 0]
        if problem.is_linear:  # f(x) = 1·k(x, w) + b
            Z, beta = product(Z.T, beta)[None], rationals(np.ones(1))
        return ExactPredictor(problem, Z, beta, b, unit)

    def __call__(self, points: Numbers) -> Array:
        f = np.full(len(points.floats), float(self.b))
        if not len(self.Z):
            return f
        Z, beta = self.Z.astype(float), self.beta.astype(float)
        kernel, step = self.problem.kernel, max(1, _TILE // len(Z))
        magnified = decimal_error(self.problem.X) if isinstance(kernel, Radial) else 1  # products show it in their size
        for start in range(0, len(f), step):
            X = points.floats[start : start + step]
            K = kernel.gram(X, Z)
            f[start : start + step] += K @ beta
            size = abs(f[start : start + step])
            terms = magnified * (abs(X) @ abs(Z.T) if self.problem.is_linear else abs(K)) @ abs(beta) + abs(
                float(self.b)
            )
            # Near 0 the sign decides the class, so rounding must not reach it.
            cancels = (terms > 1e8 * np.maximum(size, self.unit)) | (terms > 1e13 * size)
            if isinstance(kernel, Radial) and self.b == 0:
                is_far = K.max(axis=1) < 1e-30  # exact values keep only so many decimals
                f[start + np.flatnonzero(is_far)] = far_from_the_points(kernel, X[is_far], Z, beta)
                cancels &= ~is_far
            if len(rows := start + np.flatnonzero(cancels)):
                f[rows] = product(kernel.gram(points.arranged(itemgetter(rows)).exact, self.Z), self.beta) + self.b
        return f
