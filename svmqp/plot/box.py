"""One SMO step, in the box of its multipliers."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from svmqp import smo
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, Num
from svmqp.drawing.captions import coordinates, short
from svmqp.errors import InputError
from svmqp.plot import canvas
from svmqp.plot.canvas import ACCENT, COLOURS, GREY, INK, Style
from svmqp.plot.dual_slice import limits
from svmqp.plot.given import problem_of
from svmqp.plot.labels import label
from svmqp.plot.text import words
from svmqp.solving.steps import SmoStep, Trace
from svmqp.text.document import in_language
from svmqp.text.messages import say, say_count

_ARROW: Style = {
    "arrowstyle": "-|>",
    "color": COLOURS[1],
    "shrinkA": 6,
    "shrinkB": 8,
    "connectionstyle": "arc3,rad=.25",
}


@in_language
def smo_step(
    given: Problem | Trace, step: int = 0, *, ax: Axes | None = None, legend: bool = True, lang: str | None = None
) -> Axes:
    """`trace[step]` in the box of its two multipliers: the line y₁α₁ + y₂α₂ = constant, its ends L and H, the clip.

    A step that moves one multiplier is drawn on the parabola that it climbs.
    """
    trace = given if isinstance(given, Trace) else smo.trace(problem_of(given))
    if not isinstance(step, int | np.integer) or not -len(trace) <= step < len(trace):
        raise InputError(
            say_count(
                "This trace has {n:,} step, counted from 0; {step} is not among them.",
                "This trace has {n:,} steps, counted from 0; {step} is not among them.",
                len(trace),
                step=repr(step),
            )
        )
    s, ax = trace[step], canvas.axes(ax)
    if len(s.pair) == 2:
        _draw_box(ax, trace, s)
    else:
        _draw_parabola(ax, trace, step % len(trace))
    move = {"name": trace.name(s.pair[-1]), "old": short(s.before[-1]), "new": short(s.unclipped)}
    if s.unclipped == s.clipped:
        told = say("{name} goes from {old} to {new}, with no clipping", **move)
    else:
        told = say("{name} goes from {old} to {new}, clipped to {clipped}", **move, clipped=short(s.clipped))
    numbers = f"η = {short(s.eta)}, L = {short(s.L)}, H = {short(s.H)}"
    return canvas.finish(
        ax, say("SMO step {k}: {numbers}", k=step % len(trace) + 1, numbers=numbers), told, legend=legend
    )


def _draw_box(ax: Axes, trace: Trace, s: SmoStep) -> None:
    instance, pair = trace.problem.instance(), list(s.pair)
    first, second = map(trace.name, pair)
    lows, caps = (table.ravel()[pair] for table in limits(instance))
    y1, y2 = instance.sign.ravel()[pair]
    slope = -y2 / y1  # of α₁ against α₂, along y₁α₁ + y₂α₂ = constant

    def on_line(height: Num) -> Array:
        return np.array([float(s.before[0]) + slope * (float(height) - float(s.before[1])), float(height)])

    before, after, peak = on_line(s.before[1]), on_line(s.clipped), on_line(s.unclipped)
    reach = abs(np.append(before, after)).max() or min(1.0, caps.max())
    reach = caps.max() if caps.max() <= 8 * reach else 1.5 * reach
    shows_peak = s.unclipped != s.clipped and abs(peak - reach / 2).max() <= 3.5 * reach
    low, high = canvas.extent([0, reach, *before, *after, *(peak if shows_peak else ())], 0.17)
    far = 3 * (high - low)
    ax.set(xlim=(low, high), ylim=(low, high), xlabel=first, ylabel=second, aspect="equal")

    left, bottom = np.maximum(lows, -far)
    wide, tall = np.minimum(caps, far) - (left, bottom)
    if np.isfinite(caps).all():
        bounds = f"0 ≤ α ≤ {short(caps[0])}" if caps[0] == caps[1] and not lows.any() else say("the box")
    else:
        bounds = say("α of either sign") if lows.any() else "α ≥ 0"
    ax.add_patch(
        Rectangle((left, bottom), wide, tall, facecolor=(0, 0.45, 0.7, 0.1), edgecolor=INK, label=words(bounds))
    )
    term = second if abs(slope) == 1 else f"{short(abs(slope))}·{second}"
    total = s.before[0] - (int(slope) if abs(slope) == 1 else slope) * s.before[1]
    equation = f"{first} {'−' if slope > 0 else '+'} {term} = {short(total)}"
    ax.plot(*np.transpose([on_line(-far), on_line(far)]), color=GREY, linestyle="--", linewidth=1, label=equation)
    _draw_allowed(ax, np.array([on_line(max(s.L, -far)), on_line(min(s.H, far))]))

    texts = coordinates(s.before), coordinates(s.alpha[pair])
    _draw_move(ax, s, before, after, texts)
    if shows_peak:
        _draw_peak(ax, peak, f"{second} = {short(s.unclipped)}")
    for name, end in (("L", s.L), ("H", s.H)):
        if end not in (s.before[1], s.clipped) and low < on_line(end).min() and on_line(end).max() < high:
            label(ax, on_line(end), f"{name} = {short(end)}", COLOURS[0])


def _draw_parabola(ax: Axes, trace: Trace, k: int) -> None:
    s = trace[k]
    name, before, after, top = trace.name(s.pair[0]), float(s.before[0]), float(s.clipped), float(s.unclipped)
    start = float(trace.state(k).report.dual_objective)

    def on_curve(alpha: Array | float) -> Array:
        """The parabola through both places with the curvature −η."""
        slope = (float(s.objective) - start) / (after - before) if after != before else 0
        W = start + (alpha - before) * (slope - float(s.eta) / 2 * (alpha - after))
        return np.stack([np.asarray(alpha), np.asarray(W)], axis=-1)

    shows_peak = top != after and abs(top - after) <= 4 * abs(after - before)
    low, high = canvas.extent([0, before, after, top if shows_peak else after], 0.4)
    ax.plot(*on_curve(np.linspace(low, high, 200)).T, color=GREY, linestyle="--", linewidth=1, label="W")
    ax.set(xlim=(low, high), xlabel=name, ylabel="W")
    ax.margins(y=0.2)
    _draw_allowed(ax, on_curve(np.linspace(max(float(s.L), low), min(float(s.H), high), 200)))
    _draw_move(ax, s, on_curve(before), on_curve(after), (short(s.before[0]), short(s.clipped)))
    if shows_peak:
        _draw_peak(ax, on_curve(top), f"{name} = {short(s.unclipped)}")


def _draw_allowed(ax: Axes, line: Array) -> None:
    ax.plot(*line.T, color=COLOURS[0], linewidth=3, solid_capstyle="butt", label=words(say("allowed, from L to H")))


def _draw_move(ax: Axes, s: SmoStep, before: Array, after: Array, texts: tuple[str, str]) -> None:
    def with_ends(text: str, value: object) -> str:
        return "\n".join([text, *(f"{name} = {short(end)}" for name, end in (("L", s.L), ("H", s.H)) if end == value)])

    ax.scatter(before[0], before[1], s=55, color=INK, zorder=5, label=words(say("before")))
    ax.scatter(after[0], after[1], s=200, marker="*", color=COLOURS[1], zorder=6, label=words(say("after")))
    if s.clipped != s.before[-1]:
        ax.annotate("", tuple(after), tuple(before), arrowprops=_ARROW, zorder=5)
        label(ax, before, with_ends(texts[0], s.before[-1]))
    label(ax, after, with_ends(texts[1], s.clipped), COLOURS[1])


def _draw_peak(ax: Axes, peak: Array, text: str) -> None:
    ax.scatter(peak[0], peak[1], s=55, color="white", edgecolors=ACCENT, zorder=5, label=words(say("unclipped")))
    label(ax, peak, text, ACCENT)
