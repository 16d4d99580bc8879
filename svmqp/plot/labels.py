"""Labels that keep clear of each other, of points and of lines. They are placed anew each time the figure is drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from svmqp.core.rational import Array
from svmqp.plot.canvas import GREY, INK, size_in_inches
from svmqp.plot.text import words

_DIRECTIONS = np.array([(0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0)])
_GAPS = (10, 20, 34, 52, 75)  # from a point to its label, in typographic points
_AREA_OF_A_LABEL, _AREA_OF_A_POINT = 1.3, 0.08  # with the space around them that a reader needs, in square inches


def room_for_labels(ax: Axes, n: int) -> int:
    """How many labels these axes can hold beside n points, without burying the figure."""
    wide, high = size_in_inches(ax)
    return max(4, int((wide * high - n * _AREA_OF_A_POINT) / _AREA_OF_A_LABEL))


def label(ax: Axes, xy: Sequence[float] | Array, text: str, colour: str = INK, *, leader: bool = True) -> None:
    """Name the place xy. The first labels get the best spots, and one that has no room at all is hidden."""
    placer = next((artist for artist in ax.artists if isinstance(artist, _Placer)), None)
    if placer is None:
        ax.add_artist(placer := _Placer(ax))
    note = ax.annotate(
        words(text),
        (float(xy[0]), float(xy[1])),
        xytext=(0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        fontsize=9,
        color=colour,
        zorder=8,
        in_layout=False,
        bbox={"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none", "alpha": 0.7},
        arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3} if leader else None,
    )
    placer.notes.append(note)


class _Spot(NamedTuple):
    cost: float
    gap: int
    offset: Array
    box: Bbox


class _Placer(Artist):
    """Draws nothing. Its turn comes before the labels', when the sizes of things are at last known."""

    zorder = 0

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.notes: list[Annotation] = []
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        ax, unit = self.ax, float(np.asarray(renderer.points_to_pixels(1.0)))
        dots, lines = _obstacles(ax)
        legend = ax.get_legend()
        taken = [legend.get_window_extent(renderer)] if legend else []

        def best_spot(anchor: Array, half: Array) -> _Spot | None:
            """For a label of this half-size. Near is good; covering a point is worse than crossing a line."""
            spots = []
            for gap in _GAPS:
                for direction in _DIRECTIONS:
                    offset = direction * (half + gap * unit / np.hypot(*direction))
                    box = Bbox([anchor + offset - half, anchor + offset + half])
                    if ax.bbox.count_contains(box.get_points()) == 2 and not box.count_overlaps(taken):
                        covered = min(box.padded(6 * unit).count_contains(dots), 4)
                        crossed = min(sum(line.intersects_bbox(box, filled=False) for line in lines), 3)
                        neighbours = box.padded(8 * unit).count_overlaps(taken)
                        spots.append(_Spot(gap + 60 * covered + 14 * crossed + 5 * neighbours, gap, offset, box))
                if any(spot.cost <= gap for spot in spots):  # none farther out can be better
                    break
            return min(spots, key=lambda spot: spot.cost, default=None)

        for note in self.notes:
            if note.axes is None:  # the user removed it
                continue
            note.set_visible(True)  # or it has no size
            anchor = ax.transData.transform(note.xy)
            spot = best_spot(anchor, np.array(Text.get_window_extent(note, renderer).size) / 2 + 1.5 * unit)
            if spot is None:
                note.set_visible(False)
                continue
            note.set_position(tuple(spot.offset / unit))
            taken.append(spot.box)
            if note.arrow_patch:  # a leader line, unless the label is plainly that of a point
                at_anchor = (np.hypot(*(dots - anchor).T) < 1).sum()
                is_lone_point = at_anchor > 0 and at_anchor == spot.box.padded(24 * unit).count_contains(dots)
                note.arrow_patch.set_visible(spot.gap > _GAPS[0] or not is_lone_point)


def _obstacles(ax: Axes) -> tuple[Array, list[Path]]:
    """The points and the lines drawn so far, in pixels."""
    dots = [np.empty((0, 2))]
    outlines: list[Line2D | Patch] = [*ax.lines, *(patch for patch in ax.patches if patch.get_linewidth())]
    lines = [outline.get_transform().transform_path(outline.get_path()) for outline in outlines]
    for drawn in ax.collections:
        if isinstance(drawn, PathCollection):
            dots.append(ax.transData.transform(np.asarray(drawn.get_offsets())))
        elif isinstance(drawn, LineCollection):
            lines += [drawn.get_transform().transform_path(path) for path in drawn.get_paths()[:40]]
    return np.vstack(dots), [line for line in lines if len(line) > 1]
