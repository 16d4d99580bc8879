"""The convex hulls of the two classes. Either they have two closest points, or they have a point in common."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.captions import coordinates, length, short
from svmqp.drawing.edges import edges_of
from svmqp.errors import InputError
from svmqp.models.classification import Classification
from svmqp.plot import canvas
from svmqp.plot.canvas import ACCENT, COLOURS, INK, Style
from svmqp.plot.given import problem_of, require_drawable
from svmqp.plot.labels import label
from svmqp.plot.markers import CROWD, classes, ring
from svmqp.plot.scene import Names, Scene
from svmqp.plot.text import words
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError, Overlap
from svmqp.solving.solution import Solution
from svmqp.text.document import in_language
from svmqp.text.messages import say
from svmqp.text.numbers import point

_STAR: Style = {"marker": "*", "s": 190, "color": ACCENT, "edgecolors": "white", "linewidths": 0.6, "zorder": 6}
_MOST_WEIGHTS = 20


@in_language
def hulls(
    given: Problem | Solution,
    *,
    name: Names = (),
    ax: Axes | None = None,
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """The hulls of the points themselves, whatever the model. The closest points are Σαᵢxᵢ/Σαᵢ over each class,
    with α from the hard margin, whose boundary bisects the segment between them.
    """
    data = problem_of(given, Task.CLASSIFY)
    require_drawable(data)
    problem = Classification(data.points, data.labels, weights=data.weights, positive=data.classes[1])
    try:
        solution = solve(problem)
    except NotSeparableError as error:
        return overlap(error.proof, name=name, ax=ax, feature_names=feature_names, legend=legend)
    scene, numbers = Scene.of(problem, ax, feature_names, name), solution.exact or solution
    ax, X = scene.ax, (problem.exact if solution.exact else problem).X
    closest = [numbers.alpha[rows] @ X[rows] / numbers.alpha[rows].sum() for _, _, rows in classes(problem)]
    ends = np.array(closest, float) if scene.planar else np.column_stack([np.array(closest, float), [1, -1]])
    _draw_hulls(scene)
    scene.draw_points()

    middle, w = ends.mean(axis=0), np.append(solution.w if solution.w is not None else [], 0)[:2]
    along = np.array([-w[1], w[0]])
    window = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
    along /= abs(along / window).max()
    ax.plot(*np.transpose([middle - along, middle + along]), color=INK, label=words(say("hard-margin boundary")))
    ax.plot(*(ends.T if scene.planar else (ends[:, 0], [0, 0])), color=ACCENT, linewidth=1.8, zorder=4.5)
    if not scene.planar:
        ax.vlines(ends[:, 0], 0, ends[:, 1], colors=ACCENT, linestyles=":", linewidths=1)
    ax.scatter(ends[:, 0], ends[:, 1], **_STAR, label=words(say("closest points")))
    for end, exact in zip(ends, closest, strict=True):
        label(ax, end, coordinates(exact), ACCENT)
    scene.write({})
    title = say(
        "The convex hulls are {length} apart, which is the width 2/‖w‖", length=length(4 / numbers.squared_norm)
    )
    return canvas.finish(ax, title, scene.caveat, legend=legend)


@in_language
def overlap(
    proof: Overlap,
    *,
    name: Names = (),
    ax: Axes | None = None,
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """Why there is no solution: `NotSeparableError.proof`, with the weight of each point that it uses."""
    if not isinstance(proof, Overlap):
        raise InputError(
            say("Expected the proof of a NotSeparableError, not a {kind}. Use plot.hulls.", kind=type(proof).__name__)
        )
    problem, used = proof.problem, np.flatnonzero(proof.weights)
    scene = Scene.of(problem, ax, feature_names, name)
    ax, program = scene.ax, problem.program
    common = proof.point if program.has_free_offset else None
    if program.task == Task.REGRESS:
        title, meeting = say("No tube of this width holds every point"), say("averages that no tube holds")
        _draw_reaches(scene, problem.rows if problem.n <= CROWD else used)
    elif common is not None:
        title, meeting = say("No hard margin: the convex hulls meet"), say("common point")
        _draw_hulls(scene)
    elif program.has_free_offset:
        title = say("No hard margin: the convex hulls meet in feature space")
    else:
        title = say("No solution: the constraints of the ringed points contradict each other")
    scene.draw_points((proof.weights == 0) if problem.n > CROWD else None)
    ring(ax, scene.P[used], say("in the proof, with its weight"), scene.size)

    if common is not None:
        sides = [side.astype(float) for side in (proof.positive, proof.negative)]
        means = np.array([side @ scene.P for side in sides])
        for side, mean in zip(sides, means, strict=True):
            for corner in scene.P[side > 0]:
                ax.plot(*np.transpose([corner, mean]), color=ACCENT, linestyle=":", linewidth=1.2)
        ax.plot(*means.T, color=ACCENT, linewidth=1.8)
        ax.scatter(means[:, 0], means[:, 1], **_STAR, label=words(meeting))
        label(ax, means.mean(axis=0), coordinates(common) if scene.planar else f"x = {short(common[0])}", ACCENT)
    weights = {row: short(proof.weights[row]) for row in used[:_MOST_WEIGHTS]}
    scene.write({row: text if row in scene.names else f"{point(row)}: {text}" for row, text in weights.items()})
    return canvas.finish(ax, title, problem.description, scene.caveat, legend=legend)


def _draw_reaches(scene: Scene, rows: Array) -> None:
    """A bar at each target, through which f would have to pass."""
    tight = edges_of(scene.problem, np.zeros(len(scene.problem.program.scalars))).tight
    scene.ax.set_ylim(canvas.extent(tight))
    low, high = tight.min(axis=0)[rows], tight.max(axis=0)[rows]
    scene.ax.vlines(scene.P[rows, 0], low, high, colors=COLOURS[4], linewidths=3, label=words(say("where f must pass")))


def _draw_hulls(scene: Scene) -> None:
    for k, _, members in classes(scene.problem):
        P = scene.P[members & (scene.problem.weights > 0)]
        if not scene.planar:
            P = np.array([[P[:, 0].min(), 2 * k - 1], [P[:, 0].max(), 2 * k - 1]])
        x, y = _corners(P).T
        scene.ax.fill(x, y, facecolor=to_rgba(COLOURS[k], 0.15), edgecolor="none", gid="hull")
        scene.ax.plot([*x, x[0]], [*y, y[0]], color=COLOURS[k], linewidth=1.2)


def _corners(P: Array) -> Array:
    """The corners of the convex hull, in order."""
    from scipy.spatial import ConvexHull

    P = np.unique(P, axis=0)
    if len(P) <= 3:
        return P
    spans = np.ptp(P, axis=0)
    # QJ joggles the points, without which Qhull refuses those on one line.
    return np.asarray(P[ConvexHull((P - P[0]) / np.where(spans, spans, 1), qhull_options="QJ").vertices])
