"""Where SMO's blocks and gradient updates come from. A source serves some rows, which it numbers from 0."""

from abc import ABC, abstractmethod
from types import ModuleType

import numpy as np

from svmqp.core.rational import Array
from svmqp.kernels import Kernel
from svmqp.solving.fast import loading
from svmqp.solving.fast.threads import in_strips
from svmqp.solving.fast.tiles import WIDE, Tiles


class Cache:
    """One stretch of memory, lent to one source at a time. Fresh memory costs about as much as the values put in it."""

    def __init__(self, size: float) -> None:
        self.size = int(size)
        self.release()

    def release(self) -> None:
        self._bytes = np.empty(0, np.uint8)

    def matrix(self, rows: int, columns: int, dtype: type[np.floating]) -> Array:
        needed = rows * columns * np.dtype(dtype).itemsize
        if needed > len(self._bytes):  # the system gives memory only as it is written to
            self._bytes = np.empty(min(self.size, 8 * needed), np.uint8)
        return np.asarray(self._bytes[:needed].view(dtype).reshape(rows, columns))


class Source(ABC):
    shrinks = True  # whether it pays to set aside the rows that are far from violating
    one_block = 600  # up to this many variables, their whole Gram matrix costs less than choosing among them
    most_free = 0  # up to this many free variables, a block takes them all, as their kernel values are at hand
    roomy = 0  # this many rows would have their whole Gram matrix cached

    @abstractmethod
    def block(self, rows: Array) -> Array:
        """K[rows, rows]."""

    @abstractmethod
    def times(self, changed: Array, delta: Array, rows: Array | None) -> Array:
        """K[rows, changed] @ delta. `rows=None` is all of them."""

    @abstractmethod
    def subset(self, rows: Array) -> "Source": ...


class FromFeatures(Source):
    """With explicit features, the change in w updates every score."""

    def __init__(self, Phi: Array) -> None:
        self.Phi = Phi

    def block(self, rows: Array) -> Array:
        Phi = self.Phi[rows]
        return np.asarray(Phi @ (Phi.T if Phi.shape[1] > 100 else Phi.T.copy()))  # the symmetric product pays if wide

    def times(self, changed: Array, delta: Array, rows: Array | None) -> Array:
        scores: Array = self.Phi @ (delta @ self.Phi[changed])
        return scores if rows is None else scores[rows]

    def subset(self, rows: Array) -> Source:
        return type(self)(self.Phi[rows])


class WithSource(Kernel):
    """A kernel that knows a quicker source than its tiles."""

    @abstractmethod
    def source(self, X: Array) -> Source: ...


class Computed(Source):
    """Kernel values computed whenever they are needed."""

    def __init__(self, tiles: Tiles, A: Array, cache: Cache) -> None:
        self.tiles, self.A, self.cache = tiles, A, cache
        if tiles.dtype == np.float32 and A.shape[1] <= WIDE:
            self.one_block = 1_100
        if A.shape[1] > WIDE:
            self.roomy = int((cache.size / np.dtype(tiles.dtype).itemsize) ** 0.5)

    def block(self, rows: Array) -> Array:
        return self.tiles.matrix(self.A[rows])

    def times(self, changed: Array, delta: Array, rows: Array | None) -> Array:
        return self.tiles.sums(self.A, self.tiles.partners(self.A[changed]), delta, rows)

    def subset(self, rows: Array) -> Source:
        return kernel_source(self.tiles, self.A[rows], self.cache)


class Cached(Computed):
    """Keeps the row of K of each point whose multiplier has moved, until the cache is full."""

    most_free = 1_500

    def __init__(self, tiles: Tiles, A: Array, cache: Cache, capacity: int, compiled: ModuleType) -> None:
        super().__init__(tiles, A, cache)
        self.K = cache.matrix(capacity, len(A), tiles.dtype)
        self.slot, self.used, self.missed = np.full(len(A), -1), 0, 0
        self.compiled = compiled

    @property
    def shrinks(self) -> bool:  # type: ignore[override]
        """A smaller problem starts with an empty cache, which pays only once many rows have found no room."""
        return self.missed >= len(self.K) / 4

    def block(self, rows: Array) -> Array:
        slots = self.slot[rows]
        new = np.flatnonzero(slots < 0)
        if len(new) == len(rows):
            return super().block(rows)
        block = np.empty((len(rows), len(rows)), self.K.dtype)

        def gather(strip: slice) -> None:
            self.compiled.gather(self.K, slots[strip], rows, block[strip])

        in_strips(gather, len(rows), len(rows), 2 * block.size)
        if len(new):
            self.compiled.mirror(block, new, super().block(rows[new]))
        return block

    def times(self, changed: Array, delta: Array, rows: Array | None) -> Array:
        new = np.unique(changed[self.slot[changed] < 0])[: len(self.K) - self.used]
        if len(new):
            B, fresh = self.tiles.partners(self.A[new]), self.K[self.used : self.used + len(new)]

            def fill(strip: slice) -> None:
                fresh[:, strip] = self.tiles.tile(B, self.A[strip])

            in_strips(fill, len(self.A), max(1_024, 200_000 // len(new)), len(self.A) * self.tiles.cost(B))
            self.slot[new] = self.used + np.arange(len(new))
            self.used += len(new)
        slots, scores = self.slot[changed], np.zeros(len(self.A))
        kept = slots >= 0
        self.missed += int((~kept).sum())

        def add(strip: slice) -> None:
            self.compiled.add_rows(self.K, slots[kept], delta[kept], strip.start, scores[strip])

        in_strips(add, len(scores), 4096, len(scores) * len(slots) / 5)
        scores = scores if rows is None else scores[rows]
        return scores if kept.all() else scores + super().times(changed[~kept], delta[~kept], rows)

    def subset(self, rows: Array) -> Source:
        """The smaller problem gets the whole cache, and this one goes without."""
        self.K, self.slot[:], self.used = self.K[:0].copy(), -1, 0
        return super().subset(rows)


def kernel_source(tiles: Tiles, A: Array, cache: Cache) -> Source:
    capacity = min(len(A), int(cache.size / (len(A) * np.dtype(tiles.dtype).itemsize)))
    costly = A.shape[1] > WIDE or type(tiles) is Tiles
    if costly and len(A) > 512 and capacity >= len(A) / 8 and (compiled := loading.compiled(np.inf)):
        return Cached(tiles, A, cache, capacity, compiled)
    return Computed(tiles, A, cache)
