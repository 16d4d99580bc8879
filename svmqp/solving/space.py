"""Points in feature space, in floats, arranged so that little is lost to rounding.

Where Σβ = 0, moving the origin of feature space changes only b. There, explicit features are centred, and a radial
kernel is replaced by K − 1.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from svmqp.core.rational import Array
from svmqp.core.scale import centre_of
from svmqp.solving.fast.sources import Cache, FromFeatures, Source, WithSource, kernel_source
from svmqp.solving.fast.tiles import tiles_for
from svmqp.solving.geometry import Geometry, Lifted
from svmqp.solving.predictor import FeaturePredictor, KernelPredictor

_MAX_FEATURES = 200
_MAX_FEATURE_CELLS = 20_000_000
_MAX_DENSE_ROWS = 400
_WORTH_SYMMETRY, _MOST_BY_SYMMETRY = 700, 20_000  # rows; beyond that, their copy takes too much memory
_NO_CACHE = Cache(0)


class Space(ABC):
    magnification = 1.0  # of the rounding in a kernel value
    has_float32 = False

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry

    @cached_property
    @abstractmethod
    def radius(self) -> Array:
        """r with |Kᵢⱼ| ≤ rᵢrⱼ."""

    @abstractmethod
    def source(self, rows: Array | None, rough: bool = False, cache: Cache = _NO_CACHE) -> Source:
        """Kernel values among these rows, or all; in float32 if `rough`."""

    def block(self, rows: Array) -> Array:
        """The Gram matrix of these rows."""
        return self.source(rows).block(np.arange(len(rows)))

    @abstractmethod
    def scores(self, beta: Array, rows: Array | None = None) -> Array:
        """Kβ, on these rows or all."""

    @abstractmethod
    def predictor(self, beta: Array, b: float, w: Array | None = None) -> FeaturePredictor | KernelPredictor:
        """The function that is score + b on each row."""


class FeatureSpace(Space):
    def __init__(self, geometry: Geometry) -> None:
        super().__init__(geometry)
        Phi = geometry.kernel.phi(geometry.X)
        self.centre = centre_of(Phi, geometry.rows) if geometry.may_shift else np.zeros(Phi.shape[1])
        self.Phi: Array = np.subtract(Phi, self.centre, order="C")
        if geometry.may_shift and not geometry.is_linear:  # φ was rounded before it was centred
            self.magnification = max(1.0, float(np.linalg.norm(self.centre) / (self.radius.max() or np.inf)))

    @cached_property
    def radius(self) -> Array:
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", self.Phi, self.Phi)))

    def source(self, rows: Array | None, rough: bool = False, cache: Cache = _NO_CACHE) -> Source:
        return FromFeatures(self.Phi if rows is None else self.Phi[rows])

    def scores(self, beta: Array, rows: Array | None = None) -> Array:
        return np.asarray((self.Phi if rows is None else self.Phi[rows]) @ self._w(beta))

    def _w(self, beta: Array) -> Array:
        support = np.flatnonzero(beta != 0)
        return np.asarray(beta[support] @ self.Phi[support] if 4 * len(support) < len(beta) else beta @ self.Phi)

    def predictor(self, beta: Array, b: float, w: Array | None = None) -> FeaturePredictor:
        return FeaturePredictor(self.geometry.kernel, self.centre, self._w(beta) if w is None else w, b)


class KernelSpace(Space):
    def __init__(self, geometry: Geometry) -> None:
        super().__init__(geometry)
        self.tiles, self.rough_tiles = tiles_for(geometry.kernel, geometry.X, geometry.may_shift)
        self.magnification, self.has_float32 = self.tiles.magnification, self.rough_tiles is not None
        self._dense: Array | None = None

    @cached_property
    def radius(self) -> Array:
        return self.tiles.radius(self.geometry.X)

    def keep_gram_if_small(self) -> None:
        """For the active-set method, which asks for Kβ many times."""
        if self._dense is None and self.geometry.n <= _MAX_DENSE_ROWS:
            self._dense = self.block(np.arange(self.geometry.n))

    def source(self, rows: Array | None, rough: bool = False, cache: Cache = _NO_CACHE) -> Source:
        if isinstance(kernel := self.geometry.kernel, WithSource):
            return kernel.source(self.geometry.X if rows is None else self.geometry.X[rows])
        if rough and self.rough_tiles:
            tiles, A = self.rough_tiles, self._rough_points if rows is None else self._rough_points[rows]
        else:
            tiles, A = self.tiles, self.tiles.prepare(self.geometry.X if rows is None else self.geometry.X[rows])
        return kernel_source(tiles, A, cache)

    @cached_property
    def _rough_points(self) -> Array:
        return (self.rough_tiles or self.tiles).prepare(self.geometry.X)

    def block(self, rows: Array) -> Array:
        return super().block(rows) if self._dense is None else self._dense[rows].take(rows, 1)

    def scores(self, beta: Array, rows: Array | None = None) -> Array:
        if self._dense is not None:
            return np.asarray(self._dense @ beta)[slice(None) if rows is None else rows]
        X, tiles, support = self.geometry.X, self.tiles, np.flatnonzero(beta != 0)
        if rows is None or not _WORTH_SYMMETRY <= len(rows) <= _MOST_BY_SYMMETRY:
            return tiles.sums(X, tiles.columns(X[support]), beta[support], rows, raw=True)
        A, others = tiles.prepare(X[rows]), np.setdiff1d(support, rows)
        if len(others) + len(rows) / 2 > len(support):
            return tiles.sums(A, tiles.columns(X[support]), beta[support])
        return tiles.own_sums(A, beta[rows]) + tiles.sums(A, tiles.columns(X[others]), beta[others])

    def predictor(self, beta: Array, b: float, w: Array | None = None) -> KernelPredictor:
        support = np.flatnonzero(beta != 0)
        return KernelPredictor(
            self.geometry.kernel, self.geometry.X[support], beta[support], b, self.geometry.may_shift
        )


def space_of(geometry: Geometry) -> Space:
    """Explicit features where they are few: they are quicker than the Gram matrix, and keep twice the digits."""
    few = geometry.dimension <= _MAX_FEATURES and geometry.dimension * geometry.n <= _MAX_FEATURE_CELLS
    base = geometry.kernel.base if isinstance(geometry.kernel, Lifted) else geometry
    return FeatureSpace(geometry) if base.kernel.has_weights or few else KernelSpace(geometry)
