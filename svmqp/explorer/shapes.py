"""The boundary, the margins, the tube and the proof of overlap, as SVG paths measured in grid cells."""

import math
from collections.abc import Iterable

import numpy as np

from svmqp import kernels
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.edges import Edges, is_flat, is_on_a_line
from svmqp.drawing.levels import Evaluator, LevelSets, sample, sample_along
from svmqp.explorer.window import Axis, Window, positions
from svmqp.solving.overlap import Overlap

_BESIDE = 0.01  # of a cell
_ALONG_A_LINE = 300
_EACH_WAY = 56
_EACH_WAY_IF_SLOW = 36  # a user's kernel may be a Python call per pair of points


def _path(lines: Iterable[Array], end: str = "") -> str:
    """M0,1 2,3 … for each line. One format for all its vertices is several times quicker than one for each."""
    return "".join("M" + "%.3f,%.3f " * len(line) % tuple(line.ravel().tolist()) + end for line in lines)


def _samples(problem: Problem, axis: Axis, column: int) -> Array:
    """Where to evaluate f. The points' own places are included, so that no narrow peak of a kernel is missed."""
    if is_flat(problem):
        return np.array([0.0, axis.cells])
    each_way = _EACH_WAY if kernels.name_of(problem.kernel) else _EACH_WAY_IF_SLOW
    per_cell = round((_ALONG_A_LINE if problem.d == 1 else each_way) / axis.cells)
    lines = np.arange(1, axis.cells)  # XOR's boundaries cross on these, and a coarse sample would cut the corners
    even = np.setdiff1d(np.arange(per_cell * axis.cells + 1) / per_cell, lines)
    even = np.union1d(even, [lines - _BESIDE, lines + _BESIDE])
    if not isinstance(problem.kernel, kernels.Radial):
        return even
    return np.union1d(even, [axis.place(x) for x in positions(problem)[:, column]])


def of_model(problem: Problem, window: Window, f: Evaluator, edges: Edges) -> dict[str, str]:
    """The level sets of f, and the regions between them; for a tube, those of y − f(x). Later ones lie on top."""
    across, up = window
    u = _samples(problem, across, 0)
    if problem.d == 2:
        v = _samples(problem, up, 1)
        F = sample(f, across.floats(u), up.floats(v))
    else:
        v = np.array([0.0, up.cells])
        F = sample_along(f, across.floats(u))
    above_graph = up.floats(v)[:, None] - F

    if problem.program.task == Task.REGRESS:
        levels = LevelSets(u, v, above_graph, problem.unit)
        shapes = {"tube": _path(levels.region(*edges.band), "Z")}
    else:
        levels = LevelSets(u, v, F, edges.unit)
        shapes = {
            "negative": _path(levels.region(-math.inf, 0), "Z"),
            "positive": _path(levels.region(0, math.inf), "Z"),
            "between": _path(levels.region(*edges.band), "Z"),
        }
    shapes |= {"margin": _path(levels.lines(*edges.levels)), "boundary": _path(levels.lines(0))}
    if is_on_a_line(problem):
        shapes["graph"] = _path(LevelSets(u, v, above_graph).lines(0))
    return {name: path for name, path in shapes.items() if path}


def of_proof(proof: Overlap, window: Window) -> dict[str, str]:
    """The two hulls, and where they meet. With a kernel they meet in feature space, which cannot be drawn."""
    if not (proof.problem.is_linear and proof.problem.program.has_free_offset):
        return {}
    places = np.array([window.place(position) for position in positions(proof.problem)])
    shapes, centres = {}, []
    for name, weights in (("positive-hull", proof.positive), ("negative-hull", proof.negative)):
        centres.append(weights.astype(float) @ places)
        corners = places[weights != 0]
        shapes[name] = _path([corners[np.argsort(np.arctan2(*(corners - centres[-1]).T))]], "Z")
    return {**shapes, "gap": _path([np.array(centres)]), "meeting": _path(np.array([at, at]) for at in centres)}
