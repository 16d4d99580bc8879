"""Families of curves: the multipliers against C, and the losses against the margin."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import LogLocator, NullFormatter

import svmqp.losses
import svmqp.path
from svmqp.core.inputs import Value, read_number
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.captions import indexed, short
from svmqp.errors import InputError
from svmqp.plot import canvas
from svmqp.plot.canvas import COLOURS, DASHES, GREY, INK, Style
from svmqp.plot.given import problem_of
from svmqp.plot.labels import label
from svmqp.plot.markers import classes
from svmqp.plot.text import words
from svmqp.text.document import in_language
from svmqp.text.messages import joined, say, say_count
from svmqp.text.numbers import listing

_MOST_NAMED_CURVES = 20
_MARGIN_LOSSES = {  # the legend's entry, the colour and the dashes
    "zero_one": ("0/1", INK, "-"),
    "hinge": (say("hinge: max(0, 1 − z)"), COLOURS[1], "-"),
    "squared_hinge": (say("squared hinge: max(0, 1 − z)²"), COLOURS[4], "-."),
    "exponential": (say("exponential: exp(−z)"), COLOURS[0], "--"),
    "logistic": (say("logistic: log₂(1 + exp(−z))"), COLOURS[2], ":"),
}


@in_language
def path(
    given: Problem | svmqp.path.Path, *, ax: Axes | None = None, legend: bool = True, lang: str | None = None
) -> Axes:
    """Each αᵢ as C grows. Without a hard margin to settle at, some grow for ever, so αᵢ/C is drawn."""
    problem = problem_of(given, Task.CLASSIFY)
    found = given if isinstance(given, svmqp.path.Path) else svmqp.path.solve(problem)
    breaks, settles = [float(point.C) for point in found.breakpoints], found.hard_margin_from
    low, high = min(breaks or [min(1, found.end)]) / 5, min(5 * max(breaks or [1]), found.end)
    Cs = np.union1d(np.geomspace(low, high, 150), breaks if len(breaks) <= 150 else [])
    heights = np.array([found.alpha(C) for C in Cs], float) / (Cs[:, None] if settles is None else 1)

    ax = canvas.axes(ax)
    ax.set(xscale="log", xlim=(low, high), ylim=canvas.extent([0, heights.max()], 0.1))
    ax.set(xlabel="C", ylabel="α/C" if settles is None else "α")
    ax.xaxis.set_minor_formatter(NullFormatter())  # on a short axis these labels would run into each other
    if high < 1_000 * low:
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.xaxis.set_major_formatter("{x:g}")
    few = problem.n <= _MOST_NAMED_CURVES
    for k, name, members in classes(problem):
        curves = [np.column_stack([Cs, column]) for column in heights.T[members]]
        look: Style = {"linewidths": 1.6 if few else 0.7, "alpha": 1 if few else 0.6, "label": words(name)}
        ax.add_collection(LineCollection(curves, colors=COLOURS[k], linestyles=DASHES[1 - k], **look), autolim=False)
    if breaks:
        top = 1 if len(breaks) <= 12 else 0.025
        ax.vlines(
            breaks, 0, top, GREY, linewidths=0.6, transform=ax.get_xaxis_transform(), label=words(say("breakpoint"))
        )
    if few:
        _name_curves(ax, Cs, heights)
    facts = [say_count("{n:,} breakpoint", "{n:,} breakpoints", len(breaks))]
    if settles:
        facts.append(say("hard margin from C = {C} on", C=short(settles)))
    return canvas.finish(ax, say("The path in C, {kernel}", kernel=problem.kernel), joined(facts, "; "), legend=legend)


def _name_curves(ax: Axes, Cs: Array, heights: Array) -> None:
    """Label each curve where it is farthest from the others. Curves that coincide share a label."""
    curves, which = np.unique(np.round(heights.T / heights.max(), 9), axis=0, return_inverse=True)
    inner = abs(np.log(Cs / np.sqrt(Cs[0] * Cs[-1]))) < 0.44 * np.log(Cs[-1] / Cs[0])
    for k, curve in enumerate(curves):
        clearance = abs(np.delete(curves, k, axis=0) - curve).min(axis=0, initial=1)
        at, rows = np.where(inner, clearance, -1).argmax(), np.flatnonzero(which.ravel() == k)
        names = [indexed("α", row) for row in rows.tolist()]
        label(ax, (Cs[at], heights[at, rows[0]]), listing(names, 6))


@in_language
def losses(
    *names: str, epsilon: Value = 0.5, ax: Axes | None = None, legend: bool = True, lang: str | None = None
) -> Axes:
    """The named functions of `svmqp.losses`; by default all five for classification."""
    names = names or tuple(_MARGIN_LOSSES)
    is_regression = set(names) == {"epsilon_insensitive"}
    if not is_regression and not set(names) <= set(_MARGIN_LOSSES):
        raise InputError(
            say(
                "Name losses among {names}; or epsilon_insensitive, which has an axis of its own.",
                names=", ".join(_MARGIN_LOSSES),
            )
        )
    width = read_number(epsilon, "epsilon")
    reach = (4 * abs(width) or 1) if is_regression else 3.0
    z = np.union1d(np.linspace(-reach, reach, 601), [0, 1e-9 * reach])  # the 0/1 loss jumps just after 0
    curves: list[tuple[Array, str, str, str]]
    if is_regression:
        name = say("ε-insensitive: max(0, |r| − ε), ε = {epsilon}", epsilon=short(width))
        ax_name, curves = "r = y − f(x)", [(svmqp.losses.epsilon_insensitive(z, width), name, COLOURS[1], "-")]
    else:
        ax_name, curves = "z = y·f(x)", [(getattr(svmqp.losses, each)(z), *_MARGIN_LOSSES[each]) for each in names]

    ax = canvas.axes(ax)
    for values, text, colour, dashes in curves:
        ax.plot(z, values, color=colour, linestyle=dashes, linewidth=2, label=words(text))
    top = min(4 * reach / 3, 1.2 * max(values.max() for values, *_ in curves))
    ax.set(xlim=(-reach, reach), ylim=(-0.04 * top, top), xlabel=ax_name, ylabel=words(say("loss")))
    ax.grid(alpha=0.25)
    return canvas.finish(ax, legend=legend)
