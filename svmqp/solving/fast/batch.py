"""Many small problems on shared points, all in one compiled call.

For one small problem, Python's set-up costs more than SMO, and k classes make k(k − 1)/2 problems.
"""

import numpy as np

from svmqp.core.groups import Groups
from svmqp.core.rational import Array
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Precomputed
from svmqp.solving.fast import compiled
from svmqp.solving.fast.batch_loop import Tables
from svmqp.solving.fast.batch_values import KernelValues, PairTables, from_points, from_table, from_tiles
from svmqp.solving.fast.pair_loop import MAX_VARIABLES
from svmqp.solving.fast.threads import share, team_size
from svmqp.solving.fast.tiles import Tiles, tiles_for
from svmqp.solving.standard import box

_NARROW = 64  # up to this many coordinates, it is quicker to compute only the rows of K that SMO asks for
_MOST_VARIABLES = 1_500  # beyond this, working sets are quicker for a single problem with few columns
_SMALL_TABLE = 700  # rows of a Gram matrix that stays near the processor
_LARGE_TABLE = 2_500  # and of one whose memory is worth saving
_WORTH_A_TABLE = 300  # rows of a problem whose own table costs more than the Python that makes it
_WORTH_THREADS = 3e5  # entries of all the problems' Gram matrices


def suits(kernel: Kernel, X: Array, sizes: Array, cache: float) -> bool:
    """Whether problems with these numbers of variables are best solved as a batch, within `cache` bytes."""
    if isinstance(kernel, Precomputed):
        return bool(sizes.max() < MAX_VARIABLES)
    is_wide = isinstance(kernel, Linear) and 4 * X.shape[1] > len(X)  # K then costs little more than reading X
    has_room = 4 * len(X) ** 2 <= cache or _is_by_rows(kernel, X, sizes) or _is_by_pairs(X, sizes)
    most = _LARGE_TABLE if X.shape[1] > 2 * _NARROW or len(sizes) > 1 else _MOST_VARIABLES
    return bool((sizes.max() <= most or is_wide) and has_room)


def _is_by_pairs(X: Array, sizes: Array) -> bool:
    return bool(len(X) > max(_LARGE_TABLE, 1.5 * sizes.max()) and sizes.mean() >= _WORTH_A_TABLE)


def _is_by_rows(kernel: Kernel, X: Array, sizes: Array) -> bool:
    """With many classes the problems share most of their values, so the whole Gram matrix may cost less."""
    is_shared = (sizes**2).sum() > len(X) ** 2 * (1.5 if len(X) <= _SMALL_TABLE and len(sizes) > 3 else 4)
    return type(kernel) in (Linear, Polynomial, RBF) and X.shape[1] <= _NARROW and not is_shared


class Batch:
    """Problem k is the columns starts[k]:starts[k + 1] of the `groups`' instance, and column c is about X[points[c]].

    The program must have scalars of linear cost only, and no squared slack. With a linear kernel, centre X first.
    """

    values: KernelValues | PairTables
    _precise: Tiles | None = None

    def __init__(self, groups: Groups, starts: Array, points: Array, kernel: Kernel, X: Array, rough: bool) -> None:
        """`rough` allows a Gram matrix in float32."""
        self.groups, self.points, self.X, self.sizes = groups, points, X, np.diff(starts)
        count, (_, p, lo, hi) = len(self.sizes), box(groups)
        sums = groups.totals / groups.instance.norm
        results = np.zeros((count, len(sums))), np.zeros(count, np.int64), np.empty(count)
        self.tables = Tables(
            starts, points.copy(), p, lo, hi, groups.group, sums, np.zeros(p.shape), np.empty(count), *results
        )
        may_shift = groups.instance.program.has_free_offset
        if isinstance(kernel, Precomputed) and kernel.K is not None:
            self.values = from_table(kernel.K.floats, np.sqrt(abs(kernel.K.floats.diagonal())))
        elif _is_by_rows(kernel, X, self.sizes * len(p)):
            self.values = from_points(kernel, X, may_shift)
        else:
            kernel = Polynomial(1, coef0=0) if isinstance(kernel, Linear) else kernel
            tiles, rough_tiles = tiles_for(kernel, X, may_shift)
            if rough and rough_tiles:
                self._precise, tiles = tiles, rough_tiles
            self._use(tiles)

    def _use(self, tiles: Tiles) -> None:
        self.values = PairTables(tiles, self.X) if _is_by_pairs(self.X, self.sizes) else from_tiles(tiles, self.X)

    def refine(self, cache: float) -> bool:
        """Go over from float32 to float64, if there is room in `cache` bytes. Returns whether that was done."""
        if self._precise is None or not (8 * len(self.X) ** 2 <= cache or isinstance(self.values, PairTables)):
            return False
        self._use(self._precise)
        self._precise = None
        return True

    def _values_for(self, k: int, memory: Array) -> KernelValues:
        if isinstance(self.values, KernelValues):
            return self.values
        columns = slice(self.tables.starts[k], self.tables.starts[k + 1])
        rows, is_first = self.points[columns], self.groups.instance.sign[0, columns] > 0
        self.tables.points[columns] = np.where(is_first, is_first.cumsum(), is_first.sum() + (~is_first).cumsum()) - 1
        return self.values.between(rows[is_first], rows[~is_first], memory)

    @property
    def patience(self) -> int:
        """Steps after which the active-set method is likely quicker."""
        return int(30_000 + 100 * self.sizes.max() * len(self.tables.p))

    def solve(self, chosen: Array, tol: Array, max_steps: int) -> None:
        """Carry these problems on until each one's violation is at most its `tol`, or it has taken `max_steps`."""
        self.tables.tol[chosen] = tol
        cells = self.sizes[chosen] ** 2 * len(self.tables.p)
        threads = team_size() if len(chosen) > 1 and cells.sum() > _WORTH_THREADS else 1
        pieces = min(len(chosen), max(threads, int(cells.sum() / 1e7)) * (4 if threads > 1 else 1))
        pieces = len(chosen) if isinstance(self.values, PairTables) else pieces
        spare = [np.empty((2, cells.max())) for _ in range(threads)]  # the system gives memory only as it is written to

        def work(piece: int) -> None:
            problems, memory = chosen[piece::pieces].copy(), spare.pop()
            recipe, radius, epsilon = self._values_for(problems[0], memory[0])
            compiled.solve_batch(self.tables, recipe, problems, memory[1], radius, epsilon, max_steps)
            spare.append(memory)

        share(work, range(pieces), threaded=threads > 1)

    @property
    def beta(self) -> Array:
        """For each column."""
        return np.asarray(self.tables.z.sum(axis=0))

    @property
    def scalars(self) -> Array:
        """A row for each problem."""
        return np.asarray(self.tables.levels @ self.groups.inverse.T)
