"""The ways into compiled code."""

from typing import TypeAlias

import numpy as np

from svmqp.core.rational import Array
from svmqp.solving.fast.batch_loop import solve_each
from svmqp.solving.fast.jit import entry, jit
from svmqp.solving.fast.kernel_rows import exp2_double, exp2_single, raise_to, subtract_row
from svmqp.solving.fast.pair_loop import with_shrinking

Compressed: TypeAlias = tuple[Array, Array, Array]  # a sparse matrix's starts, places and values

optimise, solve_batch = entry(with_shrinking), entry(solve_each)


@jit
def _exp2_single(values: Array, less_one: bool) -> None:
    exp2_single(values, less_one)


@jit
def _exp2_double(values: Array, less_one: bool) -> None:
    exp2_double(values, less_one)


def exp2_in_place(values: Array, less_one: bool) -> None:
    (_exp2_single if values.itemsize == 4 else _exp2_double)(values, less_one)


@jit
def power_in_place(values: Array, degree: int) -> None:
    scratch = np.empty(1024, values.dtype)
    for start in range(0, len(values), len(scratch)):
        raise_to(values[start : start + len(scratch)], degree, scratch)


@jit
def add_rows(K: Array, slots: Array, weights: Array, start: int, out: Array) -> None:
    """out += weights @ K[slots, start:], without copying those rows. Memory delivers four at once sooner."""
    end, whole = start + len(out), len(slots) // 4 * 4
    for t in range(0, whole, 4):
        A, B = K[slots[t], start:end], K[slots[t + 1], start:end]
        C, D = K[slots[t + 2], start:end], K[slots[t + 3], start:end]
        a, b, c, d = weights[t], weights[t + 1], weights[t + 2], weights[t + 3]
        for k in range(len(out)):
            out[k] += a * A[k] + b * B[k] + c * C[k] + d * D[k]
    for t in range(whole, len(slots)):
        subtract_row(out, -weights[t], K[slots[t], start:end])


@jit
def gather(K: Array, slots: Array, columns: Array, out: Array) -> None:
    """out = K[slots][:, columns], but for the rows whose slot is −1."""
    for i in range(len(slots)):
        if slots[i] >= 0:
            row = K[slots[i]]
            for j in range(len(columns)):
                out[i, j] = row[np.uint64(columns[j])]


@jit
def mirror(block: Array, new: Array, corner: Array) -> None:
    """Fill in the rows that are `new` from their columns, and the `corner` where those cross."""
    for start in range(0, len(block), 16):  # a few rows at a time, which stay in the processor's cache
        for a in range(len(new)):
            for j in range(start, min(start + 16, len(block))):
                block[new[a], j] = block[j, new[a]]
    for a in range(len(new)):
        for c in range(len(new)):
            block[new[a], new[c]] = corner[a, c]


@jit
def sparse_products(X: Compressed, Z: Compressed, place: Array, common: Array, out: Array) -> None:
    """out += XZᵀ, for X stored by rows and Z by columns. Z's column j is also common[place[j]], unless that is −1."""
    (row_starts, columns, x), (column_starts, rows, z) = X, Z
    for i in range(len(out)):
        products = out[i]
        for a in range(row_starts[i], row_starts[i + 1]):
            j, value = columns[a], x[a]
            if place[j] >= 0:
                subtract_row(products, -value, common[place[j]])
            else:
                for b in range(np.uint64(column_starts[j]), np.uint64(column_starts[j + 1])):
                    products[np.uint64(rows[b])] += value * z[b]
