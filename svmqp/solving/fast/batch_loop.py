"""The compiled loop of `batch.py`: set up one small problem, solve it, note the result, and go on to the next."""

import math
from typing import NamedTuple

import numpy as np

from svmqp.core.rational import Array
from svmqp.smo import State
from svmqp.solving.fast.jit import callable_from_loops, lean
from svmqp.solving.fast.kernel_rows import KernelRows, Recipe, own_value, row_of, subtract_row
from svmqp.solving.fast.pair_loop import extremes, with_shrinking

_SUM_ROUNDING = 1e-13


class Tables(NamedTuple):
    """Standard forms side by side. Problem k has the columns starts[k]:starts[k + 1], with a row for each family."""

    starts: Array
    points: Array  # each column's row in the recipe
    p: Array
    lo: Array
    hi: Array
    group: Array
    sums: Array
    z: Array
    # One entry for each problem:
    tol: Array
    levels: Array
    steps: Array
    violation: Array  # with what rounding could add to it


@lean
def _sort_by_group(tables: Tables, k: int, family: Array, column: Array, edges: Array) -> None:
    count = 0
    for group in range(len(tables.sums)):
        for f in range(len(tables.p)):
            for c in range(tables.starts[k], tables.starts[k + 1]):
                if tables.group[f, c] == group:
                    family[count], column[count] = f, c
                    count += 1
        edges[0], edges[group + 1] = 0, count


@lean
def _start(s: State, rows: KernelRows, edges: Array, sums: Array) -> bool:
    """As `smo.start`, but it keeps what β already has. Returns whether the sums can be had."""
    for group in range(len(sums)):
        missing, size = sums[group], abs(sums[group])
        for v in range(edges[group], edges[group + 1]):
            missing, size = missing - s.beta[v], size + abs(s.beta[v])
        for v in range(edges[group], edges[group + 1]):
            if abs(missing) > _SUM_ROUNDING * size:
                new = min(max(s.beta[v] + missing, s.lo[v]), s.hi[v])
                missing, s.beta[v] = missing - (new - s.beta[v]), new
        if abs(missing) > _SUM_ROUNDING * size:
            return False
    for v in range(len(s.g)):
        if s.beta[v] != 0:
            subtract_row(s.g, s.beta[v], s.K[row_of(s.K, rows, v)])
    return True


@lean
def _level(s: State, start: int, end: int, negligible: float) -> float:
    """The mean gradient of the free variables, or else the middle of the interval. A bound nearly met is met."""
    total, free = 0.0, 0
    for v in range(start, end):
        if min(s.beta[v] - s.lo[v], s.hi[v] - s.beta[v]) > negligible:
            total, free = total + s.g[v], free + 1
        else:
            s.beta[v] = s.lo[v] if s.beta[v] - s.lo[v] < s.hi[v] - s.beta[v] else s.hi[v]
    if free:
        return total / free
    high, low = extremes(s, start, end)
    return low if high == -math.inf else high if low == math.inf else (high + low) / 2


@callable_from_loops
def solve_each(
    tables: Tables, recipe: Recipe, chosen: Array, memory: Array, radius: Array, epsilon: float, max_steps: int
) -> None:
    """|Kᵢⱼ| ≤ radiusᵢ·radiusⱼ, and a kernel value is off by at most `epsilon` times that."""
    edges = np.empty(len(tables.sums) + 1, np.int64)
    for k in chosen:
        n = tables.starts[k + 1] - tables.starts[k]
        m = n * len(tables.p)
        places, vectors = np.empty((4, m + 1), np.int64), np.empty((6, m))
        family, column, points, slot = places[0], places[1], places[2][:n], places[3][: n + 1]
        _sort_by_group(tables, k, family, column, edges)

        s, diagonal = State(memory[: n * m].reshape(n, m), vectors[0], vectors[1], vectors[2], vectors[3]), vectors[4]
        rows = KernelRows(recipe, points, np.empty((recipe.X.shape[1], n)), slot, vectors[5])
        largest, slot[n] = 0.0, 0
        for v in range(m):
            f, c = family[v], column[v]
            s.beta[v], s.g[v], s.lo[v], s.hi[v] = tables.z[f, c], tables.p[f, c], tables.lo[f, c], tables.hi[f, c]
            diagonal[v], largest = own_value(recipe, tables.points[c]), max(largest, radius[tables.points[c]])
        for v in range(n):
            points[v], slot[v] = tables.points[column[v]], -1
            for j in range(len(rows.coordinates)):
                rows.coordinates[j, v] = recipe.X[points[v], j]

        tables.violation[k] = math.inf
        if not _start(s, rows, edges, tables.sums):
            continue
        flat = 16 * epsilon * largest**2 + 1e-300
        tol, aim = tables.tol[k], 0.9 * tables.tol[k]
        for _ in range(2):  # once the rounding is known, it may be worth a few more steps to leave room for it
            steps, gap = with_shrinking(s, rows, diagonal, edges, flat, aim, max_steps - tables.steps[k])
            tables.steps[k] += steps
            weight, total, steepest = 0.0, 0.0, 0.0
            for v in range(m):
                weight, total = weight + abs(s.beta[v]) * radius[points[v % n]], total + abs(s.beta[v])
                steepest = max(steepest, abs(tables.p[family[v], column[v]]))
            rounding = 4 * epsilon * weight * largest + 2.2e-16 * steepest * math.sqrt(tables.steps[k] + 1)
            if gap + rounding <= tol or rounding > 0.9 * tol:
                break
            aim = 0.9 * (tol - rounding)
        for group in range(len(tables.sums)):
            tables.levels[k, group] = _level(s, edges[group], edges[group + 1], _SUM_ROUNDING * total)
        for v in range(m):
            tables.z[family[v], column[v]] = s.beta[v]
        tables.violation[k] = max(gap, 0) + rounding
