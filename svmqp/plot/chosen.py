"""A model that you chose, or that a question supplies, among the points."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from svmqp.certify.margins import Margins, Sides, margins
from svmqp.core.inputs import Value, Values
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.drawing.captions import coordinates, equals, length, short
from svmqp.drawing.edges import Edges, boundary_name, edges_of
from svmqp.kernels import Linear
from svmqp.models.model import Model
from svmqp.plot import canvas
from svmqp.plot.classifier import draw_sides, draw_w_and_slacks
from svmqp.plot.given import problem_of
from svmqp.plot.markers import scatter
from svmqp.plot.regression import draw_tube
from svmqp.plot.scene import FEW, Names, Scene
from svmqp.text.document import in_language
from svmqp.text.messages import Message, joined, say


@in_language
def line(
    problem: Problem | Sides,
    w: Values | None = None,
    b: Value | None = None,
    *,
    f: str | None = None,
    name: Names = (),
    ax: Axes | None = None,
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """f(x) = w·φ(x) + b, or a formula `f`, with its value at each point; or the result of `margins` or `sides`."""
    found = problem if isinstance(problem, Sides) else margins(problem_of(problem), w, b, f=f)
    model, decision = found.model, found.decision.astype(float)
    is_straight = isinstance(model.kernel, Linear)
    if isinstance(found, Margins):
        data, t = found.problem, found.t.astype(float)
        instance, edges = data.instance(), edges_of(data, t)
        surplus = instance.surplus(found.scores.astype(float), t)
        slacks = np.where(instance.equality, -surplus, np.maximum(-surplus, 0))
    else:
        data = Model("ball").problem(found.points)  # a scene needs a problem, and this one has no labels
        slacks = np.zeros((1, data.n))
        edges = Edges(slacks, [], boundary_name(data))

    scene = Scene.of(data, ax, feature_names, name)
    if data.program.task == Task.REGRESS:
        draw_tube(scene, model.decision_function, decision, edges, slacks)
    else:
        draw_sides(scene, model.decision_function, edges, is_straight)
        normal = model.w.astype(float) if is_straight and model.w.any() else None
        draw_w_and_slacks(scene, decision, normal, edges, slacks)
    if isinstance(found, Margins):
        scene.draw_points()
    else:
        scatter(scene.ax, scene.P, 1, say("data points"), scene.size, color=canvas.INK)
    if isinstance(found, Margins) and data.program.task == Task.CLASSIFY:
        letter, values = "y·f", found.functional
    else:
        letter, values = "f", found.decision
    scene.write({row: equals(letter, values[row]) for row in data.rows} if data.n <= FEW else {})
    stated = str(model.formula) if found.w is None else f"w = {coordinates(found.w)}, b = {short(found.b)}"
    return canvas.finish(scene.ax, stated, _measures(found), scene.caveat, legend=legend)


def _measures(found: Sides) -> Message:
    facts = []
    if isinstance(found, Margins):
        if found.problem.program.task == Task.CLASSIFY and found.squared_norm:
            facts.append(say("geometric margin {margin}", margin=short(found.geometric_margin)))
            if found.problem.program.has_unit_margin:
                facts.append(say("width {width}", width=length(4 / found.squared_norm)))
        if found.objective is not None:
            facts.append(say("objective {value}", value=short(found.objective)))
    return joined(facts, ", ")
