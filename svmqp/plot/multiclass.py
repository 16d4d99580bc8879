"""The regions that any fitted classifier gives to its classes."""

from collections.abc import Callable, Iterable
from typing import Protocol, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike

from svmqp.core.inputs import Values, read_points
from svmqp.core.rational import Array
from svmqp.drawing.levels import LevelSets, sample_along
from svmqp.errors import InputError
from svmqp.plot import canvas
from svmqp.plot.markers import CROWD, dot_size, explain_darker, ring, scatter, spread
from svmqp.plot.text import axis_names
from svmqp.text.document import in_language
from svmqp.text.messages import Quoted, say

MAX_CLASSES = 30


class Predicting(Protocol):
    def predict(self, X: Array, /) -> ArrayLike: ...


@in_language
def regions(
    classifier: Predicting,
    X: Values,
    y: ArrayLike,
    *,
    ax: Axes | None = None,
    feature_names: Iterable[object] = (),
    legend: bool = True,
    lang: str | None = None,
) -> Axes:
    """Colour each place by `classifier.predict`, and draw the points X with their labels y on top."""
    if not hasattr(classifier, "predict"):
        raise InputError(
            say("A {kind} has no predict method. Give a fitted classifier.", kind=type(classifier).__name__)
        )
    P, labels, columns = read_points(X).floats, np.ravel(y), getattr(X, "columns", None)
    n, d = P.shape
    if d not in (1, 2) or not n:
        raise InputError(
            say("Regions need points with one or two coordinates, but X is {n} × {d}. Fit on two columns.", n=n, d=d)
        )
    if len(labels) != n:
        raise InputError(
            say("y must have one entry per point, which is {n}, but it has {count}.", n=n, count=len(labels))
        )
    names = axis_names(list(feature_names) or (() if columns is None else columns), d)
    index: dict[object, int] = {}

    def numbered(found: ArrayLike) -> Array:
        numbers = np.array([index.setdefault(name, len(index)) for name in np.ravel(found).tolist()], int)
        if len(index) > MAX_CLASSES:
            raise InputError(
                say("At most {n} classes can be told apart. For a regression, use plot.tube.", n=MAX_CLASSES)
            )
        return numbers

    table = cast(Callable[..., Array], type(X))

    def predict(places: Array) -> Array:
        # A model that was fitted on a data frame asks for the same column names.
        return numbered(classifier.predict(places if columns is None else table(places, columns=columns)))

    numbered(getattr(classifier, "classes_", sorted(set(labels.tolist()), key=str)))
    members, support = numbered(labels), _support(classifier, P)
    ax = canvas.axes(ax)
    if d == 2:
        canvas.frame(ax, P)
        ax.set(xlabel=names[0], ylabel=names[1])
        u, v, winner = _survey(predict, ax)
    else:
        ax.set(xlim=canvas.extent(P), ylim=(-1, len(index)), xlabel=names[0], yticks=[])
        u, v = np.linspace(*ax.get_xlim(), 2_000), np.array(ax.get_ylim())
        P, winner = np.column_stack([P, members + spread(n, 0.25)]), sample_along(predict, u)

    size, pale = dot_size(n), ~np.isin(np.arange(n), support) & (len(support) > CROWD)
    for name, k in index.items():
        won = LevelSets(u, v, np.where(winner == k, 1.0, -1.0))
        canvas.shade(ax, won.region(0, np.inf), to_rgba(canvas.colour(k), 0.14), gid=f"class {k}")
        canvas.lines(ax, won.lines(0), "", "-", 0.7)
        scatter(ax, P[(members == k) & ~pale], k, Quoted(name).name, size)
        scatter(ax, P[(members == k) & pale], k, None, size, alpha=0.3, zorder=3)
    if len(support) > CROWD:
        explain_darker(ax, len(support))
    elif len(support):
        ring(ax, P[support], say("support vector"), size)
    return canvas.finish(ax, legend=legend)


def _support(classifier: Predicting, X: Array) -> Array:
    """The support vectors' rows; none if X is not the data that the classifier was fitted on."""
    rows = np.asarray(getattr(classifier, "support_", ()), int)
    if not len(rows) or rows.max() >= len(X):
        return rows[:0]
    vectors = read_points(getattr(classifier, "support_vectors_", X[rows])).floats
    return rows if np.array_equal(vectors, X[rows]) else rows[:0]


def _survey(predict: Callable[[Array], Array], ax: Axes) -> tuple[Array, Array, Array]:
    """The class at each node of a fine grid. It is halved three times, asking only where neighbours disagree."""
    winner = np.zeros((101, 101), int)
    disputed = np.ones_like(winner, bool)
    while True:
        u, v = (np.linspace(*limits, len(winner)) for limits in (ax.get_xlim(), ax.get_ylim()))
        rows, columns = np.nonzero(disputed)
        if len(rows):
            winner[rows, columns] = predict(np.column_stack([u[columns], v[rows]]))
        if len(winner) > 800:
            return u, v, winner
        nodes = np.arange(2 * len(winner) - 1)
        corners = [winner[np.ix_((nodes + i) // 2, (nodes + j) // 2)] for i in (0, 1) for j in (0, 1)]
        winner, disputed = corners[0], np.ptp(corners, axis=0) > 0
