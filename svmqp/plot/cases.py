"""Where SMO's L and H come from: the two ways in which a line α₁ ± α₂ = k can cross the box."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from svmqp.plot import canvas
from svmqp.plot.canvas import COLOURS, GREY, INK
from svmqp.plot.text import words
from svmqp.text.document import in_language

# Two lines for each case, in a box of side 1: the name, then at each end the place and what α₂ is there.
_OPPOSITE = [
    ("k > 0", [(0.4, 0, "L = 0"), (1, 0.6, "H = C − k")]),
    ("k < 0", [(0, 0.4, "L = −k"), (0.6, 1, "H = C")]),
]
_SAME = [
    ("k < C", [(0.6, 0, "L = 0"), (0, 0.6, "H = k")]),
    ("k > C", [(1, 0.4, "L = k − C"), (0.4, 1, "H = C")]),
]
# A label stands outside the box. By its end's coordinate: how it is shifted, and how it is aligned across and up.
_OUTWARDS = {0.0: (-8, "right", "top"), 1.0: (8, "left", "bottom")}
_CENTRED = (0, "center", "center")
_CASES = [
    (_OPPOSITE, "y₁ ≠ y₂:  α₁ − α₂ = k", "L = max(0, α₂ − α₁),  H = min(C, C + α₂ − α₁)"),
    (_SAME, "y₁ = y₂:  α₁ + α₂ = k", "L = max(0, α₁ + α₂ − C),  H = min(C, α₁ + α₂)"),
]


@in_language
def smo_cases(*, legend: bool = True, lang: str | None = None) -> tuple[Axes, Axes]:
    """A new figure with two axes, for y₁ ≠ y₂ and for y₁ = y₂. A step keeps y₁α₁ + y₂α₂, so α₂ stays in [L, H]."""
    import matplotlib.pyplot as plt

    left, right = plt.figure(figsize=(10, 5), layout="compressed").subplots(1, 2)
    for ax, (lines, *title) in zip((left, right), _CASES, strict=True):
        ax.set(xlim=(-0.4, 1.5), ylim=(-0.25, 1.25), xlabel="α₁", ylabel="α₂", aspect="equal")
        ax.set(xticks=[0, 1], yticks=[0, 1], xticklabels=["0", "C"], yticklabels=["0", "C"])
        ax.add_patch(Rectangle((0, 0), 1, 1, facecolor=(0, 0.45, 0.7, 0.08), edgecolor=INK, label="0 ≤ α ≤ C"))
        for colour, (name, ends) in zip(COLOURS, lines, strict=False):
            _draw_line(ax, name, ends, colour)
        canvas.finish(ax, *title, legend=legend)
    return left, right


def _draw_line(ax: Axes, name: str, ends: list[tuple[float, float, str]], colour: str) -> None:
    places = np.array([end[:2] for end in ends])
    ax.axline(tuple(places[0]), tuple(places[1]), color=GREY, linestyle=":", linewidth=0.8)
    ax.plot(*places.T, color=colour, linewidth=3, marker="o", label=name)
    for x, y, text in ends:
        (dx, across, _), (dy, _, up) = _OUTWARDS.get(x, _CENTRED), _OUTWARDS.get(y, _CENTRED)
        ground = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        ax.annotate(words(text), (x, y), (dx, dy), textcoords="offset points", ha=across, va=up, c=colour, bbox=ground)
