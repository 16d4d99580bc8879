"""SMO over many steps: the gap closing."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from svmqp import smo
from svmqp.core.problem import Problem
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.plot import canvas
from svmqp.plot.canvas import DASHES, GREY, Style
from svmqp.plot.given import problem_of
from svmqp.plot.text import words
from svmqp.solving.methods import solve
from svmqp.solving.steps import Trace
from svmqp.text.document import in_language
from svmqp.text.messages import Message, Quoted, joined, say, say_count

_MOST_STEPS = 2_000
_MOST_MARKERS = 40
_ROUNDING = 1e-13  # as a share of a curve's largest value


class Curve(NamedTuple):
    name: str
    first_step: int
    values: Array


def betas(trace: Trace) -> Array:
    """β at the start and after each step."""
    instance = trace.problem.instance()
    return np.array([instance.beta(trace.state(k).multipliers.astype(float)) for k in range(len(trace) + 1)])


@in_language
def convergence(
    given: Problem | Trace | Mapping[str, Trace],
    *,
    ax: Axes | None = None,
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """How far SMO is from the optimum after each step. One trace is drawn with its KKT violation; a dict of traces,
    side by side.
    """
    if isinstance(given, Mapping):
        if not given or not all(isinstance(trace, Trace) for trace in given.values()):
            example = '{"platt": smo.trace(problem, rule="platt")}'
            raise InputError(say("Give a trace for each name, such as {example}.", example=example))
        gaps = [_gaps(trace) for trace in given.values()]
        curves = [Curve(Quoted(name).name, 0, gap.values) for name, gap in zip(given, gaps, strict=True)]
        title = say("SMO's convergence")
    else:
        trace = given if isinstance(given, Trace) else smo.trace(problem_of(given), steps=_MOST_STEPS, exact=False)
        gaps = [_gaps(trace)]
        curves = [*gaps, Curve(say("KKT violation"), 1, np.array([step.violation for step in trace], float))]
        title = _outcome(trace)
    ax = canvas.axes(ax)
    _draw_curves(ax, curves)
    ax.set_ylabel(words(joined(dict.fromkeys(gap.name for gap in gaps), "; ")))
    return canvas.finish(ax, title, legend=legend)


def _outcome(trace: Trace) -> Message:
    if trace.converged:
        return say_count("SMO converges in {n:,} step", "SMO converges in {n:,} steps", len(trace))
    return say_count("SMO has not converged after {n:,} step", "SMO has not converged after {n:,} steps", len(trace))


def _draw_curves(ax: Axes, curves: list[Curve]) -> None:
    """On a logarithmic axis. That has no 0, so values that are 0 but for rounding go on a line below the rest."""
    is_zero = [curve.values <= _ROUNDING * curve.values.max(initial=0) for curve in curves]
    others = np.concatenate([curve.values[~zero] for curve, zero in zip(curves, is_zero, strict=True)])
    floor = (others.min() if len(others) else 1) / 30
    for k, ((name, first_step, values), zero) in enumerate(zip(curves, is_zero, strict=True)):
        marker = canvas.MARKERS[k % len(canvas.MARKERS)] if len(values) <= _MOST_MARKERS else ""
        look: Style = {"color": canvas.colour(k), "linestyle": DASHES[k % len(DASHES)], "marker": marker}
        steps = first_step + np.arange(len(values))
        ax.plot(steps, np.where(zero, floor, values), **look, markersize=5, label=words(name))
    if any(zero.any() for zero in is_zero):
        ax.axhline(floor, color=GREY, linewidth=0.8, linestyle=":", label=words(say("0, to within rounding")))
    ax.set(yscale="log", xlabel=words(say("step")))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.grid(alpha=0.25)


def _gaps(trace: Trace) -> Curve:
    """Primal − dual, with SMO's own scalars and the least slack that they need.

    That is a duality gap only if the primal is feasible. Where no slack makes it so, the optimum stands in for it.
    """
    problem, instance, beta = trace.problem, trace.problem.instance(), betas(trace)
    states = [trace.state(k) for k in range(len(trace) + 1)]
    scores = beta @ problem.gram()
    squared_norms, t = (beta * scores).sum(axis=1), np.array([state.t for state in states], float)
    start = instance.dual_objective(states[0].multipliers.astype(float), squared_norms[0])
    dual = np.array([start, *(step.objective for step in trace)], float)
    if instance.hard.any() or (t[:, instance.nonnegative] < 0).any():
        return Curve(say("optimum − dual"), 0, solve(problem).objective - dual)
    primal = [
        instance.objective(squared_norms[k], t[k], instance.slack(instance.surplus(scores[k], t[k])))
        for k in range(len(states))
    ]
    return Curve(say("duality gap"), 0, np.array(primal) - dual)
