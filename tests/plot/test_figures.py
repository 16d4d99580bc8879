"""What is drawn is read back from the axes and compared with the mathematics."""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import reference
from drawn import curve, dots, drawn, legend, vertices, words
from matplotlib.text import Text
from sklearn.datasets import load_iris
from sklearn.svm import SVC

import svmqp
from svmqp import RBF, Classification, InputError, Regression, plot, smo
from svmqp.examples import load

pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:(matplotlib|pyparsing)")
SOLVABLE = [name for name in reference.TEXTBOOK if "infeasible" not in name]


def test_three_points():
    ax = plot.boundary(load("three-points"))
    assert vertices(ax, "boundary f(x) = 0").sum(axis=1) == pytest.approx(4)
    assert set(vertices(ax, "margins f(x) = ±1").sum(axis=1).round(9)) == {2, 6}
    assert dots(ax, "on the margin, α > 0").tolist() == [[3, 3], [1, 1]]
    assert {"α₁ = 1/4", "α₂ = 0", "α₃ = 1/4"} <= words(ax)
    assert "w = (1/2, 1/2), b = −2, width 2√2" in ax.get_title()
    arrow = drawn(ax, "w")
    direction = np.subtract(arrow.xy, arrow.xyann)
    assert sum(arrow.xyann) == pytest.approx(4)
    assert direction[0] == pytest.approx(direction[1])
    assert direction[0] > 0
    assert ax.get_aspect() == 1
    positive, negative = (drawn(ax, name).get_paths()[0] for name in ("y = +1", "y = −1"))
    assert len(positive) != len(negative)


@pytest.mark.parametrize("name", SOLVABLE)
def test_textbook_figures_are_true_and_their_labels_do_not_collide(name):
    solution = svmqp.solve(problem := reference.problem(name))
    is_regression = isinstance(problem, Regression)
    ax = (plot.tube if is_regression else plot.boundary)(solution)
    if is_regression and problem.d == 1:
        x, top = curve(ax, "tube f(x) ± ε").T
        assert top == pytest.approx(solution.decision_function(x) + problem.epsilon)
    elif not is_regression and problem.d <= 2 and solution.squared_norm:
        on_boundary = vertices(ax, "boundary f(x) = 0")[:, : problem.d]
        assert solution.decision_function(on_boundary) == pytest.approx(0, abs=0.02)
    ax.figure.draw_without_rendering()
    labels = [text for text in ax.texts if text.get_text()]
    assert sum(text.get_text().count("α") for text in labels if text.get_visible()) >= len(solution.support)
    assert not any(a.overlaps(b) for a, b in combinations(map(Text.get_window_extent, labels), 2))
    whole = ax.get_tightbbox()
    assert ax.figure.bbox.padded(1).count_contains(whole.get_points()) == 2


def test_slacks_end_on_the_points_own_margin():
    solution = svmqp.solve(load("outlier"))
    starts, ends = np.transpose(drawn(plot.boundary(solution), "slack ξ/‖w‖").get_segments(), (1, 0, 2))
    assert starts.tolist() == [[2, 2], [2.5, 2.5]]
    assert solution.decision_function(ends) == pytest.approx([1, -1])
    assert np.linalg.norm(ends - starts, axis=1) == pytest.approx(solution.slack[[0, 5]] * solution.margin)


def test_an_interval_for_b():
    ax = plot.boundary(load("many-bs"))
    assert set(vertices(ax, "boundary at extreme b")[:, 0].round(9)) == {-1, 0}
    assert "any in [0, 1]" in ax.get_title()


@pytest.mark.parametrize("method", ["exact", "dual"])
def test_no_boundary_is_drawn_for_w_zero(method):
    ax = plot.boundary(svmqp.solve(load("xor", kernel=svmqp.Linear(), C=1), method))
    assert "w = 0" in ax.get_title()
    assert "boundary f(x) = 0" not in legend(ax)


@pytest.mark.parametrize("gamma", [5, 10, 50, 5000])
def test_a_narrow_kernel_draws_no_false_islands(gamma):
    ax = plot.boundary(load("xor", kernel=RBF(gamma)))
    on_boundary = abs(vertices(ax, "boundary f(x) = 0"))
    assert on_boundary.min(axis=1).max() < 0.02
    assert on_boundary.max() == pytest.approx(ax.get_xlim()[1])


def test_copies_share_a_label():
    assert "α₂ = C\nα₃ = C" in words(
        plot.boundary(Classification([[0, 0], [1, 1], [1, 1], [2, 2]], [-1, -1, 1, 1], C=1))
    )


def test_raw_scales_are_stretched_and_say_so():
    ax = plot.boundary(Classification([[20, 3e4], [30, 5e4], [50, 9e4]], [0, 0, 1]))
    assert ax.get_aspect() == "auto"
    assert "angles are not true" in ax.get_title()
    assert "w" not in words(ax)


def test_more_coordinates_are_drawn_along_f():
    X, y = load_iris(return_X_y=True)
    solution = svmqp.solve(Classification(X[50:], y[50:], C=1))
    assert dots(plot.boundary(solution), "2 (y = +1)")[:, 0] == pytest.approx(solution.decision[50:])
    solution = svmqp.solve(Regression(X[:30, :3], X[:30, 3], epsilon=0.1, C=1))
    assert dots(plot.tube(solution), "targets") == pytest.approx(np.c_[solution.decision, X[:30, 3]])


def test_a_crowd_gets_no_more_artists_than_a_handful():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    ax = plot.boundary(svmqp.solve(Classification(X, X[:, 0] + rng.normal(size=3000) > 0, C=1), "primal"))
    assert len(ax.get_children()) < 45
    assert any(name.startswith("darker") for name in legend(ax))


def test_a_chosen_line():
    ax = plot.line(load("three-points"), [1, 0], -2)
    assert vertices(ax, "boundary f(x) = 0")[:, 0] == pytest.approx(2)
    assert {"y·f = 1", "y·f = 2"} <= words(ax)


def test_regions_agree_with_predict():
    X, y = load_iris(return_X_y=True)
    X, y = pd.DataFrame(X[:, 2:], columns=["length", "width"]), np.array(["a", "b", "c"])[y]
    model = SVC().fit(X, y)
    ax = plot.regions(model, X, y)
    for k, name in enumerate(model.classes_):
        inside = drawn(ax, f"class {k}").get_path().contains_points(X.to_numpy())
        assert (inside == (model.predict(X) == name)).all()
    assert (dots(ax, "support vector") == model.support_vectors_).all()
    assert ax.get_xlabel() == "length"
    assert "support vector" not in legend(plot.regions(model, X[::-1], y[::-1]))


def test_hulls():
    ax = plot.hulls(load("five-points"))
    assert dots(ax, "closest points") == pytest.approx(np.array([[2.6, 2.8], [3, 2]]))
    assert "2√5/5 apart" in ax.get_title()
    assert dots(plot.hulls(load("xor")), "common point") == pytest.approx(0)
    on_a_line = plot.hulls(Classification([[k, k] for k in range(8)], [0] * 4 + [1] * 4))
    assert dots(on_a_line, "closest points").tolist() == [[4, 4], [3, 3]]


def test_the_duals_contours_and_smos_path():
    ax = plot.dual(smo.trace(load("three-points"), pair=(1, 2)))
    for path in drawn(ax, "contours of W (darker is higher)").get_paths():
        a, b = path.vertices.T
        assert np.ptp(2 * a + 2 * b - 4 * a * a - 6.5 * b * b - 10 * a * b) < 1e-4
    assert curve(ax, "SMO's path")[[0, 1, -1]] == pytest.approx(np.array([[0, 0], [0, 2 / 13], [1 / 4, 0]]))
    assert "α₃ = α₁ + α₂" in ax.get_title()


def test_the_third_multipliers_cap_cuts_the_feasible_region():
    corners = drawn(plot.dual(load("three-points", C=0.2)), "feasible region").get_xy()
    assert set(map(tuple, corners.round(9))) == {(0, 0), (0.2, 0), (0, 0.2)}


VARIED = [load("outlier"), load("outlier", loss="squared_hinge"), load("watermelon-svr"), load("five-points")]


@pytest.mark.parametrize("problem", VARIED)
def test_contours_through_a_larger_dual(problem):
    beta, K, signs = svmqp.solve(problem).beta.copy(), problem.gram(), problem.y[:3]
    contours = drawn(plot.dual(problem, rows=(0, 1, 2)), "contours of W (darker is higher)")
    W = []
    for place in max(contours.get_paths(), key=len).vertices * (1 if isinstance(problem, Regression) else signs[:2]):
        beta[:3] = *place, beta[:3].sum() - place.sum()
        ridge = beta @ beta / 4 if problem is VARIED[1] else 0
        W.append(problem.y @ beta - problem.epsilon * abs(beta).sum() - beta @ K @ beta / 2 - ridge)
    assert pytest.approx(W[0], rel=1e-3, abs=2e-3) == np.array(W)


def test_smo_ends_at_the_star_when_there_are_many_optima():
    ax = plot.dual(load("many-alphas"))
    assert curve(ax, "SMO's path")[-1] == pytest.approx(dots(ax, "one of many optima")[0])


def test_a_clipped_step():
    ax = plot.smo_step(smo.trace(load("three-points", C="1/8"), pair=(0, 2)))
    assert [dots(ax, name).tolist() for name in ("before", "unclipped", "after")] == [
        [[0, 0]],
        [[0.25, 0.25]],
        [[0.125, 0.125]],
    ]
    assert {"(0, 0)\nL = 0", "(1/8, 1/8)\nH = 1/8"} <= words(ax)


@pytest.mark.parametrize("problem", VARIED[:3])
def test_the_gap_is_the_kkt_checks(problem):
    trace = smo.trace(problem, steps=2)
    gaps = curve(plot.convergence(trace), "duality gap")[:, 1]
    for gap, (alpha, b) in zip(gaps, [(trace.start, 0), *((s.alpha, s.b) for s in trace)], strict=True):
        given = dict(zip(("alpha", "alpha_star"), alpha.reshape(-1, problem.n), strict=False))
        assert gap == pytest.approx(float(svmqp.kkt.check(problem, **given, b=b).gap))


def test_a_hard_margins_gap_and_several_traces():
    traces = {rule: smo.trace(load("five-points"), rule=rule) for rule in smo.RULES}
    ax = plot.convergence(traces)
    assert ax.get_ylabel() == "optimum − dual"
    for rule, trace in traces.items():
        assert curve(ax, rule)[:2, 1] == pytest.approx([2.5, 2.5 - trace[0].objective])


def test_the_path_in_c():
    ax = plot.path(load("three-points"))
    C, alpha = drawn(ax, "y = −1").get_segments()[0].T
    assert alpha == pytest.approx(np.minimum(C, 0.25))
    assert "hard margin from C = 1/4 on" in ax.get_title()
    assert plot.path(load("outlier")).get_ylabel() == "α/C"


def test_the_ticks_of_a_short_path_do_not_collide():
    ax = plot.path(load("three-points", X=[[1, 1], [4, 3], [0, 0]]))
    ax.figure.draw_without_rendering()
    boxes = [tick.get_window_extent() for tick in ax.get_xticklabels(which="both") if tick.get_text()]
    assert len(boxes) > 2
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_lift():
    xor = load("xor", kernel=svmqp.Linear())
    assert "No plane" in plot.lift(xor).get_title()
    for ax in (plot.lift(xor, lambda x: x[0] * x[1]), plot.lift(load("xor"))):
        assert list(drawn(ax, "y = +1")._offsets3d[2]) == [1, 1]
        assert list(drawn(ax, "y = −1")._offsets3d[2]) == [-1, -1]
        assert "boundary" in legend(ax)


@pytest.mark.parametrize(
    "draw", [plot.points, plot.boundary, plot.hulls, plot.dual, plot.smo_step, plot.convergence, plot.path]
)
def test_the_given_axes_are_used_and_returned(draw):
    figure, (other, ax) = plt.subplots(1, 2)
    assert draw(load("five-points"), ax=ax) is ax
    figure.draw_without_rendering()
    assert legend(ax)
    assert not other.has_data()
    assert plt.get_fignums() == [figure.number]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.boundary(load("watermelon-svr")), "plot.tube"),
        (lambda: plot.tube(load("xor")), "plot.boundary"),
        (lambda: plot.boundary([[1, 2]]), "Give a problem"),
        (lambda: plot.boundary(load("xor"), feature_names=["a"]), "2 names"),
        (lambda: plot.hulls(Classification(np.eye(3), [0, 0, 1])), "have 3"),
        (lambda: plot.smo_step(load("three-points"), 5), "1 step"),
        (lambda: plot.dual(load("xor"), rows=(0, 0, 1)), "three different"),
        (lambda: plot.lift(load("parabola")), "two coordinates"),
        (lambda: plot.lift(load("xor"), lambda x: x), "gave 2"),
        (lambda: plot.regions(SVC(), np.eye(3), [0, 1, 2]), "two columns"),
    ],
)
def test_refusals_leave_no_empty_figure(call, message):
    with pytest.raises(InputError, match=message):
        call()
    assert not plt.get_fignums()


def test_panels_share_one_legend():
    figure, (left, right) = plt.subplots(1, 2, layout="constrained")
    plot.points(load("three-points"), ax=left, legend=False)
    plot.boundary(load("three-points"), ax=right, legend=False)
    box = plot.legend(figure)
    assert sorted(text.get_text() for text in box.get_texts()) == sorted(legend(plot.boundary(load("three-points"))))
    figure.draw_without_rendering()
    assert box.get_window_extent().y1 <= right.get_tightbbox().y0


def test_a_point_of_a_proof_is_named_once():
    ax = plot.hulls(load("xor", kernel=svmqp.Linear()), name={0: "mine", 1: "x₂"})
    assert {"mine: 1/2", "x₂: 1/2", "x₃: 1/2"} <= words(ax)
