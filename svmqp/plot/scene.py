"""A problem's points on the page: where each goes, and how its class, its role and its multiplier are marked."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from svmqp import kkt
from svmqp.certify.roles import Role
from svmqp.core.inputs import Values, read_row_numbers
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.captions import multiplier
from svmqp.drawing.edges import is_drawable
from svmqp.errors import InputError
from svmqp.plot import canvas
from svmqp.plot.canvas import ACCENT, GREY
from svmqp.plot.given import problem_of, require_drawable
from svmqp.plot.labels import label, room_for_labels
from svmqp.plot.markers import CROWD, RINGS, classes, dot_size, explain_darker, ring, scatter, spread
from svmqp.plot.text import axis_names, words
from svmqp.solving.solution import Solution
from svmqp.text.document import in_language
from svmqp.text.messages import Quoted, joined, say
from svmqp.text.numbers import point

FEW = 10  # up to here, even the multipliers that are 0 are shown
_MOST_LINES = 4  # in the label of a point's copies

Names: TypeAlias = Iterable[int] | Mapping[int, str]  # rows to name as x₁, x₂, …; or each with a name of your own


@dataclass(frozen=True, eq=False)
class Scene:
    """Row i is drawn at P[i]: its two coordinates if the scene is `planar`, else a position and the height yᵢ."""

    ax: Axes
    problem: Problem
    P: Array
    planar: bool
    names: Mapping[int, str]

    @staticmethod
    def of(
        problem: Problem, ax: Axes | None, feature_names: Iterable[object], name: Names = (), f: Array | None = None
    ) -> "Scene":
        """Points with too many coordinates to draw are placed by their values of f, if those are given."""
        if f is not None and not is_drawable(problem):
            titles, X = ["f(x)"], f[:, None]
        else:
            require_drawable(problem)
            titles, X = axis_names(feature_names, problem.d), problem.X
        rows = read_row_numbers(list(name), problem.n).tolist()
        names = {row: Quoted(name[row]).name if isinstance(name, Mapping) else point(row) for row in rows}
        ax = canvas.axes(ax)
        ax.set(xlabel=titles[0], ylabel=titles[1] if len(titles) == 2 else "y")
        if X.shape[1] == 2:
            canvas.frame(ax, X)
            return Scene(ax, problem, X, True, names)
        ax.set_xlim(canvas.extent(X))
        match problem.program.task:
            case Task.REGRESS:
                heights = problem.y
                ax.set_ylim(canvas.extent(heights, 0.2))
            case Task.CLASSIFY:
                heights = problem.y + spread(problem.n, 0.3)
                ax.set(ylim=(-2.5, 2.5), yticks=[-1, 0, 1], yticklabels=["−1", "0", "+1"])
            case Task.ENCLOSE:
                heights = spread(problem.n, 0.3) if f is not None and problem.d > 1 else np.zeros(problem.n)
                ax.set(ylim=(-1, 1), ylabel="", yticks=[])
        return Scene(ax, problem, np.column_stack([X, heights]), False, names)

    @property
    def size(self) -> float:
        return dot_size(self.problem.n)

    @property
    def caveat(self) -> str:
        if self.planar and not canvas.is_to_scale(self.ax):
            return say("The axes differ in scale, so angles are not true.")
        return ""

    def draw_points(self, pale: Array | None = None) -> None:
        kept = self.problem.weights > 0
        pale = np.zeros_like(kept) if pale is None else pale
        for k, name, members in classes(self.problem):
            size = self.size * (1 if k else 0.8)
            scatter(self.ax, self.P[members & kept & ~pale], k, name, size)
            if (faint := members & kept & pale).any():
                scatter(self.ax, self.P[faint], k, None, size, alpha=0.3, zorder=3)
            if (out := members & ~kept).any():
                is_first = words(Role.LEFT_OUT.words) not in self.ax.get_legend_handles_labels()[1]
                hollow = {"color": "white", "edgecolors": GREY, "linewidths": 0.8, "zorder": 3}
                scatter(self.ax, self.P[out], k, Role.LEFT_OUT.words if is_first else None, size, **hollow)
        sides = [set(map(tuple, self.P[members & kept].tolist())) for _, _, members in classes(self.problem)]
        if len(sides) == 2 and (shared := sides[0] & sides[1]):  # one class would hide the other
            scatter(self.ax, np.array(sorted(shared)), 1, None, self.size * 0.4)

    def write(self, texts: Mapping[int, str]) -> None:
        """Label these rows, after those that were to be named. Copies of a point share one label."""
        places = defaultdict(list)
        for row in {**self.names, **texts}:
            parts = dict.fromkeys(filter(None, [self.names.get(row), texts.get(row)]))
            places[tuple(self.P[row])].append(": ".join(parts))
        for place, lines in places.items():
            if len(lines) > _MOST_LINES:
                lines = [*lines[: _MOST_LINES - 1], say("and {n} more", n=len(lines) - _MOST_LINES + 1)]
            label(self.ax, place, joined(lines, "\n"))

    def draw_slacks(self, rows: Array, ends: Array) -> None:
        """A segment from each of these points to the place where it would need no slack."""
        if 0 < len(rows) <= CROWD:
            segments = list(np.stack([self.P[rows], ends], axis=1))
            name = words(say("slack ξ/‖w‖") if self.planar else say("slack ξ"))
            width = 1.8 if len(rows) <= FEW else 1
            lines = LineCollection(segments, colors=ACCENT, linewidths=width, zorder=2.5, label=name)
            self.ax.add_collection(lines, autolim=False)

    def draw_solution(self, solution: Solution, alphas: bool | None, other: Values | None = None) -> None:
        """The points, ringed by role, with their multipliers: the solution's own, or `other` optimal ones."""
        problem, report, support = self.problem, solution.kkt, solution.support
        if other is not None:
            report = kkt.check(problem, multipliers=other, scalars=(solution.exact or solution).scalars)
            if not report.ok:
                raise InputError(say("These multipliers are not optimal, so they do not belong to this solution."))
            support = np.flatnonzero((report.multipliers != 0).any(axis=0))
        roles = np.array(report.roles)
        self.draw_points(~np.isin(np.arange(problem.n), support) if problem.n > CROWD else None)
        for role in RINGS:
            if 0 < len(rows := np.flatnonzero(roles == role)) <= CROWD:
                ring(self.ax, self.P[rows], role.words, self.size, role)
        if problem.n > CROWD:
            explain_darker(self.ax, len(support))
        multipliers = np.where(np.isin(np.arange(problem.n), support), report.multipliers, 0)
        self.write({row: multiplier(problem, multipliers, row) for row in self._rows_to_label(support, alphas)})

    def _rows_to_label(self, support: Array, alphas: bool | None) -> list[int]:
        """Support vectors first, as the first labels get the best spots."""
        everyone = [*support.tolist(), *np.setdiff1d(self.problem.rows, support).tolist()]
        if alphas is False:
            return []
        room = CROWD if alphas else room_for_labels(self.ax, self.problem.n)
        if len(everyone) <= min(FEW, room):
            return everyone
        return everyone[: len(support)] if len(support) <= room else []


@in_language
def points(
    given: Problem | Solution,
    *,
    name: Names | None = None,
    ax: Axes | None = None,
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """The data alone. Unless you `name` some, all the points are named if there is room."""
    problem = problem_of(given)
    scene = Scene.of(problem, ax, feature_names, () if name is None else name)
    scene.draw_points()
    names_all = name is None and problem.n <= 2 * room_for_labels(scene.ax, problem.n)  # these labels are short
    scene.write({row: point(row) for row in range(problem.n)} if names_all else {})
    return canvas.finish(scene.ax, scene.caveat, legend=legend)
