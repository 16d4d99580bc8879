"""How a point shows its class and its role."""

import numpy as np
from matplotlib.axes import Axes

from svmqp.certify.roles import Role
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.captions import class_names
from svmqp.plot import canvas
from svmqp.plot.canvas import INK, Style
from svmqp.plot.text import words
from svmqp.text.messages import say, say_count

CROWD = 100  # beyond this, marks give way to a general impression
_MOST_ON_A_LINE = 40
_RING, _DOTTED_RING, _FRAME = ("o", INK, "-"), ("o", INK, ":"), ("s", INK, "-")
RINGS = {  # marker, colour, dashes
    Role.ON_MARGIN: _RING,
    Role.ON_MARGIN_IDLE: _DOTTED_RING,
    Role.INSIDE: _FRAME,
    Role.MISCLASSIFIED: ("D", "#B2182B", "-"),
    Role.ON_TUBE: _RING,
    Role.ON_TUBE_IDLE: _DOTTED_RING,
    Role.OFF_TUBE: _FRAME,
    Role.ON_REGION: _RING,
    Role.ON_REGION_IDLE: _DOTTED_RING,
    Role.OFF_REGION: _FRAME,
}


def dot_size(n: int) -> float:
    return float(np.clip(260 / np.sqrt(n), 5, 45))


def scatter(ax: Axes, P: Array, k: int, name: str | None, size: float, **style: object) -> None:
    """Points in the colour and the marker of class k."""
    look: Style = {"color": canvas.colour(k), "marker": canvas.MARKERS[k % len(canvas.MARKERS)], "linewidths": 0}
    look |= {"s": size, "zorder": 4, "label": name and words(name), "rasterized": len(P) > 5_000, **style}
    ax.scatter(*P.T, **look)


def ring(ax: Axes, P: Array, name: str, size: float, role: Role = Role.ON_MARGIN) -> None:
    marker, colour, dashes = RINGS[role]
    look: Style = {"marker": marker, "facecolors": "none", "edgecolors": colour, "linestyles": dashes}
    area = (4.4 if marker == "o" else 3.3) * max(size, 12)
    ax.scatter(P[:, 0], P[:, 1], s=area, linewidths=1.1 if size > 25 else 0.7, zorder=5, label=words(name), **look)


def explain_darker(ax: Axes, count: int) -> None:
    """In a crowd, the support vectors have no rings, and the other points are pale."""
    canvas.key(ax, say_count("darker: {n:,} support vector", "darker: {n:,} support vectors", count), linestyle="none")


def spread(n: int, width: float) -> Array:
    """Offsets that pull a crowd on one line apart, the same every time."""
    return np.random.default_rng(0).uniform(-width, width, n) if n > _MOST_ON_A_LINE else np.zeros(n)


def classes(problem: Problem) -> list[tuple[int, str, Array]]:
    """Each class's style, name and members."""
    everyone = np.ones(problem.n, bool)
    if problem.program.task == Task.REGRESS:
        return [(0, say("targets"), everyone)]
    if problem.program.task == Task.ENCLOSE:
        return [(1, say("data points"), everyone)]
    found = []
    for k, y, sign in ((1, 1, "+1"), (0, -1, "−1")):
        name = f"{class_names(problem)[k]} (y = {sign})" if problem.legend else f"y = {sign}"
        if (members := problem.y == y).any():
            found.append((k, name, members))
    return found
