"""Support vector regression: f(x) and its tube."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from svmqp.core.inputs import Values
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.edges import Edges, boundary_name, edges_of, is_drawable
from svmqp.drawing.levels import ROUNDING, Evaluator
from svmqp.plot import canvas
from svmqp.plot.canvas import COLOURS, INK
from svmqp.plot.given import problem_of, solved
from svmqp.plot.scene import Names, Scene
from svmqp.plot.text import summary, words
from svmqp.solving.solution import Solution
from svmqp.text.document import in_language

_SAMPLES = 500


@in_language
def tube(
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
    """The fit and its tube among the targets. With more than one coordinate, y is drawn against f(x)."""
    problem = problem_of(given, Task.REGRESS)
    solution = solved(given)
    scene = Scene.of(problem, ax, feature_names, name, solution.decision)
    draw_tube(scene, solution.decision_function, solution.decision, edges_of(problem, solution.t), solution.slacks)
    scene.draw_solution(solution, alphas, multipliers)
    return canvas.finish(scene.ax, problem.description, summary(solution), legend=legend)


def draw_tube(scene: Scene, evaluate: Evaluator, fitted: Array, edges: Edges, slacks: Array) -> None:
    """The curve, its tube, and the way to the tube from each target outside it. `fitted` has each f(xᵢ)."""
    ax, problem = scene.ax, scene.problem
    x = np.union1d(np.linspace(*ax.get_xlim(), _SAMPLES), scene.P[:_SAMPLES, 0])
    f = evaluate(x[:, None]) if is_drawable(problem) else x
    ax.set_ylim(canvas.extent([problem.y, fitted, *(fitted + level for level in edges.levels)], 0.15))

    ax.plot(x, f, color=INK, linewidth=1.6, zorder=4.5, label=words(boundary_name(problem)))
    if edges.levels:
        ax.fill_between(x, f + edges.levels[0], f + edges.levels[-1], color=COLOURS[4], alpha=0.15, linewidth=0)
    for k, level in enumerate(reversed(edges.levels)):
        ax.plot(
            x, f + level, color=INK, linestyle="--", linewidth=0.9, zorder=4.5, label=None if k else words(edges.name)
        )
    family, rows = np.nonzero((abs(slacks) > ROUNDING * problem.unit) & (problem.weights > 0))
    on_tube = (fitted + problem.y - edges.tight)[family, rows]
    scene.draw_slacks(rows, np.column_stack([scene.P[rows, 0], on_tube]))
