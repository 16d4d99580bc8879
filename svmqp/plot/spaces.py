"""A kernel's boundary in feature space, where it is flat, and beside it the same boundary among the points."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.captions import feature_name
from svmqp.drawing.edges import edges_of
from svmqp.drawing.levels import ROUNDING
from svmqp.errors import InputError
from svmqp.kernels import Features, Linear
from svmqp.plot import canvas
from svmqp.plot.classifier import boundary, draw_sides, draw_w_and_slacks
from svmqp.plot.given import problem_of, solved
from svmqp.plot.lifting import draw_in_space
from svmqp.plot.scene import Names, Scene
from svmqp.plot.text import summary
from svmqp.solving.solution import Solution
from svmqp.text.document import in_language
from svmqp.text.messages import say

_MOST_FEATURES = 1_000
_MOST_UNEVEN = 3  # x² spreads further than x, and to scale the points would crowd along one line


@in_language
def spaces(
    given: Problem | Solution,
    *,
    alphas: bool | None = None,
    name: Names = (),
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> tuple[Axes, Axes]:
    """A new figure with two axes: the boundary among the points x, and among their features φ(x).

    Constant features are left out. Of more than three, so are those that w does not use.
    """
    import matplotlib.pyplot as plt

    problem, solution = problem_of(given, Task.CLASSIFY), solved(given)
    Z, w, titles = _features(solution)
    b = solution.decision[0] - Z[0] @ w
    figure = plt.figure(figsize=(11.5, 5.4), layout="constrained")
    left = boundary(
        solution, alphas=alphas, name=name, ax=figure.add_subplot(121), feature_names=feature_names, legend=legend
    )
    title: list[str] = [say("In feature space the boundary is flat"), summary(solution)]
    if len(w) == 3:
        right = draw_in_space(figure.add_subplot(122, projection="3d"), problem, Z, titles, (w, b) if w.any() else None)
    else:
        scene = Scene.of(problem.replace(X=Z, kernel=Linear()), figure.add_subplot(122), titles, name)
        if scene.planar and 0 < _MOST_UNEVEN * np.ptp(Z, axis=0).min() < np.ptp(Z, axis=0).max():
            canvas.stretch(scene.ax, Z)
        edges = edges_of(problem, solution.t)
        draw_sides(scene, lambda features: features @ w + b, edges, is_straight=True)
        draw_w_and_slacks(scene, solution.decision, w if w.any() else None, edges, solution.slacks)
        scene.draw_solution(solution, alphas)
        right, title = scene.ax, [*title, scene.caveat]
    return left, canvas.finish(right, *title, legend=legend)


def _features(solution: Solution) -> tuple[Array, Array, list[str]]:
    """The features to draw, w in them, and their names."""
    problem, kernel = solution.problem, solution.problem.kernel
    if not 0 < (kernel.dimension(problem.d) or 0) <= _MOST_FEATURES:
        raise InputError(say("The {kernel} has too many features to draw. Try plot.lift.", kernel=kernel))
    Phi = kernel.phi(problem.X)
    w, spreads = Phi.T @ solution.beta, np.ptp(Phi, axis=0)
    w[abs(w) * spreads <= ROUNDING * solution.unit] = 0
    used, idle = np.flatnonzero(w), np.flatnonzero((w == 0) & (spreads > 0))
    if len(used) > 3:
        raise InputError(
            say("The boundary uses {n} features, and only three can be drawn. Try plot.lift.", n=len(used))
        )
    count = len(used) + len(idle) if len(used) + len(idle) <= 3 else max(len(used), 2)
    columns = sorted([*used, *idle][:count]) or [0]
    titles = [kernel.texts[j] if isinstance(kernel, Features) else feature_name(j) for j in columns]
    return Phi[:, columns], w[columns], titles
