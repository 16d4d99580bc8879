"""A model that takes sides: its boundary f(x) = 0, its margins, w and the slacks."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import AutoLocator

from svmqp.core.inputs import Values
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.edges import Edges, boundary_name, edges_of, is_drawable, is_flat, is_on_a_line
from svmqp.drawing.levels import ROUNDING, Evaluator, LevelSets, sample, sample_along
from svmqp.plot import canvas
from svmqp.plot.canvas import COLOURS, GREY, INK
from svmqp.plot.given import problem_of, solved
from svmqp.plot.labels import label
from svmqp.plot.markers import CROWD
from svmqp.plot.scene import Names, Scene
from svmqp.plot.text import is_constant, summary, words
from svmqp.solving.solution import Solution
from svmqp.text.document import in_language
from svmqp.text.messages import say

_INSIDE, _BEYOND = 0.05, 0.13  # the strength of a side's colour inside its margin, and beyond it


@in_language
def boundary(
    given: Problem | Solution,
    *,
    alphas: bool | None = None,
    multipliers: Values | None = None,
    name: Names = (),
    ax: Axes | None = None,
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """The solution among its points. With more than two coordinates, each point is placed by its f(x).

    `alphas` says whether to label the multipliers; left out, they are labelled if there is room. Where α is not
    unique, `multipliers` may give another optimal table to mark.
    """
    problem = problem_of(given, Task.CLASSIFY, Task.ENCLOSE)
    solution = solved(given)
    scene, edges = Scene.of(problem, ax, feature_names, name, solution.decision), edges_of(problem, solution.t)
    f: Evaluator = solution.decision_function
    if not is_drawable(problem):
        f = np.ravel  # a point's place is then its f(x)
        scene.ax.set_xlim(canvas.extent([0, *edges.levels, *solution.decision]))
    elif problem.program.task == Task.ENCLOSE and problem.is_linear and not is_flat(problem):
        _draw_centre(scene, solution)
    levels = draw_sides(scene, f, edges, is_flat(problem))
    low, high = solution.b_interval
    if low < high and problem.program.task == Task.CLASSIFY:
        extremes = levels.lines(solution.b - high, solution.b - low)
        canvas.lines(scene.ax, extremes, say("boundary at extreme b"), ":", 0.9)
    w = solution.w if is_flat(problem) and not is_constant(solution) else None
    draw_w_and_slacks(scene, solution.decision, w, edges, solution.slacks)
    scene.draw_solution(solution, alphas, multipliers)
    return canvas.finish(scene.ax, problem.description, summary(solution), scene.caveat, legend=legend)


def _samples(scene: Scene, is_straight: bool) -> tuple[Array, Array]:
    """Where to evaluate f. A narrow kernel's peaks are at the points, and could fall between the lines of a grid."""
    problem, limits = scene.problem, (scene.ax.get_xlim(), scene.ax.get_ylim())
    if is_straight:
        return np.array(limits[0]), np.array(limits[1])
    count = 200 if problem.n <= 1_000 else 120
    if not problem.kernel.is_mercer:  # it may be a function, which is called once for each pair
        count = 70
    across, up = (np.linspace(*ends, count if scene.planar else 10 * count) for ends in limits)
    if problem.n > CROWD:
        return across, up
    return np.union1d(across, scene.P[:, 0]), np.union1d(up, scene.P[:, 1])


def draw_sides(scene: Scene, f: Evaluator, edges: Edges, is_straight: bool) -> LevelSets:
    """Shade each side, and draw the boundary and the margins. A straight boundary needs f only at the corners."""
    ax, problem, (across, up) = scene.ax, scene.problem, _samples(scene, is_straight)
    if scene.planar:
        F = sample(f, across, up)
    else:
        F = sample_along(f, across)
        if is_on_a_line(problem):
            _draw_graph(scene, across, F[0], edges)
        up = np.array(ax.get_ylim())
    levels = LevelSets(across, up, F, edges.unit)
    if levels.blank.any():
        canvas.key(ax, say("white: f(x) ≈ 0"), linestyle="none")
    low, high = edges.band
    canvas.shade(ax, levels.region(-np.inf, low), to_rgba(COLOURS[0], _BEYOND))
    canvas.shade(ax, levels.region(low, 0), to_rgba(COLOURS[0], _INSIDE))
    canvas.shade(ax, levels.region(0, high), to_rgba(COLOURS[1], _INSIDE))
    canvas.shade(ax, levels.region(high, np.inf), to_rgba(COLOURS[1], _BEYOND))
    canvas.lines(ax, levels.lines(0), boundary_name(problem), "-", 1.6)
    canvas.lines(ax, levels.lines(*edges.levels), edges.name, "--", 0.9)
    return levels


def _draw_graph(scene: Scene, x: Array, f: Array, edges: Edges) -> None:
    ax = scene.ax
    ax.hlines([0, *edges.levels], x[0], x[-1], colors=GREY, linewidths=0.4, zorder=1)
    ax.plot(x, f, color=COLOURS[2], label="f(x)", zorder=2)
    if scene.problem.program.task == Task.CLASSIFY:
        ax.set_ylabel(words(say("y and f(x)")))
    else:
        reach = 1.5 * abs(f.max()) or 1
        ax.set(ylabel="f(x)", ylim=(-reach, reach))
        ax.yaxis.set_major_locator(AutoLocator())


def _draw_centre(scene: Scene, solution: Solution) -> None:
    """Mark a ball's centre, and make room for the whole ball."""
    assert solution.w is not None
    radius = np.sqrt(max(solution.decision_function(solution.w[None])[0], 0))  # f = R² − ‖x − c‖²
    if scene.planar and canvas.is_to_scale(scene.ax):
        canvas.frame(scene.ax, np.vstack([scene.P, solution.w - radius, solution.w + radius]), padding=0.08)
    x, y = np.append(solution.w, 0)[:2]
    scene.ax.scatter(x, y, marker="+", s=90, color=INK, zorder=6, label=words(say("centre")))


def draw_w_and_slacks(scene: Scene, f: Array, w: Array | None, edges: Edges, slacks: Array) -> None:
    """A point reaches its margin f = m at x + (m − f(x))·w/‖w‖². In one dimension, ξ is the gap from f(x) to m."""
    family, rows = np.nonzero((abs(slacks) > ROUNDING) & (scene.problem.weights > 0))
    P, tight = scene.P[rows], edges.tight[family, rows]
    if scene.planar:
        if w is not None and canvas.is_to_scale(scene.ax):
            scene.draw_slacks(rows, P + np.outer(tight - f[rows], w / (w @ w)))
            _draw_w(scene, w, f[0] - w @ scene.P[0])
    elif not is_drawable(scene.problem):
        scene.draw_slacks(rows, np.column_stack([tight, P[:, 1]]))
    elif np.allclose(P[:, 1], tight):  # else a point's height is not its margin, and measures nothing
        scene.draw_slacks(rows, np.column_stack([P[:, 0], f[rows]]))


def _draw_w(scene: Scene, w: Array, b: float) -> None:
    """An arrow from the boundary in the direction of w, on a stretch that is clear of points."""
    ax, normal = scene.ax, w / np.linalg.norm(w)
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim()])
    centre, size = (low + high) / 2, (high - low).min()
    along = np.linspace(-0.6, 0.6, 25)
    feet = centre - (w @ centre + b) * w / (w @ w) + np.outer(along * size, [-normal[1], normal[0]])
    tips = feet + 0.13 * size * normal
    fits = np.all([(low + size / 20 < ends) & (ends < high - size / 20) for ends in (feet, tips)], axis=(0, 2))
    if fits.any():
        clearance = np.array([np.linalg.norm(scene.P - middle, axis=1).min() for middle in (feet + tips) / 2]) / size
        k = np.where(fits, np.minimum(clearance, 0.2) - 0.05 * abs(along), -1).argmax()
        arrow = {"arrowstyle": "-|>", "color": INK, "linewidth": 1.4, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(tips[k]), tuple(feet[k]), arrowprops=arrow, zorder=6, gid="w")
        ax.plot(*np.transpose([feet[k], tips[k]]), linewidth=0)  # for labels to avoid
        label(ax, tips[k], "w", leader=False)
