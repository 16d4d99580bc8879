"""Points of the plane lifted into space, where a plane may separate what no line could."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmqp.core.inputs import read_points
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.drawing.captions import feature_name
from svmqp.errors import InputError
from svmqp.kernels import Linear
from svmqp.plot import canvas
from svmqp.plot.canvas import COLOURS, GREY
from svmqp.plot.given import problem_of, solved
from svmqp.plot.markers import CROWD, classes, dot_size, scatter
from svmqp.plot.text import axis_names, words
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError
from svmqp.solving.solution import Solution
from svmqp.text.document import in_language
from svmqp.text.messages import say

if TYPE_CHECKING:
    from mpl_toolkits.mplot3d import Axes3D

Plane: TypeAlias = tuple[Array, float]  # w and b

_FEATURES = [feature_name(column) for column in range(3)]


@in_language
def lift(
    given: Problem | Solution,
    phi: Callable[[Array], ArrayLike] | None = None,
    *,
    ax: Axes | None = None,
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """The points at `phi(x)`, which gives a height or all three coordinates, and the SVM's plane there.

    Without `phi`: the kernel's own features if it has three; else the height f(x); or ‖x‖² for the linear kernel.
    """
    problem = problem_of(given, Task.CLASSIFY)
    if problem.d != 2:
        raise InputError(say("The lift takes points with two coordinates into space, but these have {d}.", d=problem.d))
    if ax is not None and ax.name != "3d":
        raise InputError(say('The lift needs 3-D axes: figure.add_subplot(projection="3d").'))
    X, names, plane = problem.X, axis_names(feature_names, 2), None
    if phi is not None:
        Z, height = read_points([np.ravel(phi(x)) for x in X], "phi(x)").floats, "φ(x)"
    elif problem.is_linear:
        Z, height = (X**2).sum(axis=1, keepdims=True), "‖x‖²"
    elif problem.kernel.dimension(2) == 3:
        Z, height = problem.kernel.phi(X), ""
    else:
        Z, height, plane = solved(given).decision[:, None], "f(x)", (np.array([0, 0, 1.0]), 0.0)
    if Z.shape[1] not in (1, 3):
        raise InputError(
            say("phi must give one number, the height, or three coordinates, but it gave {n}.", n=Z.shape[1])
        )
    Z, names = (np.column_stack([X, Z]), [*names, height]) if Z.shape[1] == 1 else (Z, _FEATURES)
    plane = plane or _plane(problem, Z)
    space = draw_in_space(canvas.axes(ax, projection="3d"), problem, Z, names, plane)
    title = say("The lifted points, and the SVM's plane") if plane else say("No plane separates the lifted points")
    return canvas.finish(space, title, legend=legend)


def draw_in_space(ax: Axes, problem: Problem, Z: Array, names: Sequence[str], plane: Plane | None) -> Axes:
    space = cast("Axes3D", ax)
    low, high = np.transpose([canvas.extent(column) for column in Z.T])
    for axis, name, ends in zip("xyz", names, zip(low, high, strict=True), strict=True):
        space.set(**{f"{axis}lim": ends, f"{axis}label": name})
    space.locator_params(nbins=4)
    space.set_box_aspect((1, 1, 0.85), zoom=1.05)
    for k, name, members in classes(problem):
        P = Z[members & (problem.weights > 0)]
        scatter(space, P, k, name, dot_size(problem.n), depthshade=False)
        for x, y, z in P if problem.n <= CROWD else ():
            space.plot([x, x], [y, y], [low[2], z], color=COLOURS[k], linewidth=0.5, alpha=0.35)
    if plane:
        _draw_plane(space, *plane, low, high)
    return ax


def _plane(problem: Problem, Z: Array) -> Plane | None:
    try:
        solution = solve(problem.replace(X=Z, kernel=Linear()))
    except NotSeparableError:
        return None
    return (solution.w, solution.b) if solution.w is not None and solution.w.any() else None


def _draw_plane(ax: "Axes3D", w: Array, b: float, low: Array, high: Array) -> None:
    """The part of w·z + b = 0 inside the box, seen almost edge-on so that the two sides show."""
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    normal, offset = w * (high - low), w @ low + b  # in the unit cube
    k = abs(normal).argmax()
    corners = np.insert(np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]), k, 0, axis=1)
    corners[:, k] = -(corners @ normal + offset) / normal[k]
    corners = canvas.clip(corners, corners[:, k])
    corners = canvas.clip(corners, 1 - corners[:, k])
    if len(corners):
        look = {"facecolor": GREY, "edgecolor": canvas.INK, "linewidth": 0.6, "alpha": 0.25}
        ax.add_collection3d(Poly3DCollection([low + corners * (high - low)], **look, label=words(say("boundary"))))
    elevation, azimuths = np.radians(10), np.radians(np.r_[-70:-19:5, -160:-109:5])
    eyes = np.column_stack([np.cos(azimuths), np.sin(azimuths), np.full(len(azimuths), np.tan(elevation))])
    best = abs(abs(eyes @ normal) / np.linalg.norm(normal) - 0.12).argmin()
    ax.view_init(np.degrees(elevation), np.degrees(azimuths[best]))
