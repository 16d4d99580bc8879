"""Every figure, for every model."""

import numpy as np
import pytest
from drawn import curve, dots, drawn, legend, vertices, words
from matplotlib.figure import Figure

import svmqp
from svmqp import Model, options, plot, smo
from svmqp.certify.margins import sides
from svmqp.core.program import Task
from svmqp.examples import load
from svmqp.plot.dual_slice import DualSlice

X, Y = [[1, 2], [2, 3], [3, 3], [2, 1], [3, 2], [0, 1]], [1, 1, 1, -1, -1, -1]
VALUES = {"C": 2, "nu": "1/2", "epsilon": "1/4", "lam": "1/10", "r": [1, 2, 1, 2, 1, 2]}
TYPED = "min |w|^2 + sum_i r_i xi_i + 1/2 b^2 s.t. y_i (w.x_i + b) >= 2 - xi_i, xi_i >= 0"
MODELS = {name: Model(name) for name in Model.names()}
MODELS |= {
    "typed": Model(TYPED),
    "no offset": options.model({"model": "soft", "no-offset": True}),
    "tube, no offset": options.model({"model": "svr", "no-offset": True}),
}


def problem_of(model):
    data = {Task.CLASSIFY: (X, Y), Task.REGRESS: (range(6), [0, 2, 1, 3, 5, 4]), Task.ENCLOSE: (X,)}[model.program.task]
    return model.problem(*data, **{letter.keyword: VALUES[letter.keyword] for letter in model.program.parameters})


@pytest.fixture(params=MODELS)
def solution(request):
    return svmqp.solve(problem_of(MODELS[request.param]))


def test_points_with_no_surplus_lie_on_a_drawn_line(solution):
    problem = solution.problem
    tight = np.flatnonzero((abs(problem.instance().surplus(solution.scores, solution.t)) < 1e-9).any(axis=0))
    if problem.program.task == Task.REGRESS:
        ax = plot.tube(solution)
        heights = [
            np.interp(problem.X[tight, 0], *line.get_data()) for line in ax.lines if line.get_linestyle() == "--"
        ]
        assert len(heights) == 2
        assert abs(heights - problem.y[tight]).min(axis=0) == pytest.approx(0, abs=1e-9)
    else:
        ax = plot.boundary(solution)
        assert solution.decision_function(vertices(ax, "boundary f(x) = 0")) == pytest.approx(0, abs=1e-3)
        margins = [name for name in legend(ax) if name.startswith("margins")]
        assert len(margins) == (problem.program.task == Task.CLASSIFY)
        levels = {
            0.0,
            *(level for name in margins for level in solution.decision_function(vertices(ax, name)).round(6)),
        }
        assert set(solution.decision[tight].round(6)) <= levels
    assert sum(text.count("α") for text in words(ax)) == problem.n


def test_the_duals_contours_peak_at_the_optimum(solution):
    ax = plot.dual(solution)
    assert "feasible region" in legend(ax)

    plane = DualSlice(solution.problem, solution.beta, None)
    best = plane.place(solution.beta)
    assert plane.objective(best[None]) == pytest.approx(solution.objective)
    places = best + np.random.default_rng(0).normal(size=(300, len(best))) * abs(solution.beta).max() / 5
    values = np.column_stack([places, plane.follower(places)]) if plane.has_follower else places
    feasible = places[((plane.low <= values) & (values <= plane.high)).all(axis=1)]
    assert (plane.objective(feasible) <= solution.objective + 1e-9).all()


def test_smos_figures(solution):
    trace = smo.trace(solution.problem, steps=6)
    for k, step in enumerate(trace.steps[:2]):
        after = step.alpha[list(step.pair)] if len(step.pair) == 2 else [step.clipped, step.objective]
        assert dots(plot.smo_step(trace, k), "after")[0] == pytest.approx(np.array(after, float))
    ax = plot.convergence(trace)
    gaps = curve(ax, legend(ax)[0])[:, 1]
    left = [solution.objective - float(step.objective) for step in trace]
    assert (gaps[1:] >= np.array(left) - 1e-9).all()
    assert (legend(ax)[0] == "duality gap") == all(trace.state(k).report.feasible for k in range(len(trace) + 1))


def test_the_width_in_the_title_is_that_between_the_margins():
    ax = plot.boundary(Model("nu-svc").problem([[0, 0], [3, 0]], [-1, 1], nu=1))
    assert "width 3" in ax.get_title()


def test_a_ball_is_whole_and_has_its_centre():
    ax = plot.boundary(Model("ball").problem([[0, 0], [8, 0], [4, 1]]))
    assert dots(ax, "centre").tolist() == [[4, 0]]
    assert np.ptp(vertices(ax, "boundary f(x) = 0"), axis=0) == pytest.approx(8, abs=0.01)
    assert "R² = 16" in ax.get_title()


def test_margins_that_differ_from_point_to_point_are_not_drawn():
    model = Model("min 1/2 |w|^2 s.t. y_i (w.x_i + b) >= r_i")
    ax = plot.boundary(model.problem([[0, 0], [1, 0], [3, 3], [4, 3]], [-1, -1, 1, 1], r=[1, 2, 1, 2]))
    assert not any(name.startswith("margins") for name in legend(ax))


def test_features_in_both_spaces():
    left, right = plot.spaces(load("parabola", kernel=svmqp.Features("1", "x", "x^2"), C=None))
    assert (right.get_xlabel(), right.get_ylabel()) == ("x", "x²")
    roots = np.unique(vertices(left, "boundary f(x) = 0")[:, 0].round(3))
    (x0, z0), (x1, z1) = vertices(right, "boundary f(x) = 0")[[0, -1]]
    assert len(roots) == 2
    assert z0 + (roots - x0) * (z1 - z0) / (x1 - x0) == pytest.approx(roots**2, abs=0.02)
    assert plot.spaces(load("xor", kernel=svmqp.Features("x1", "x2", "x1*x2")))[1].name == "3d"


def test_alpha_labels_give_way_in_a_crowd_and_obey_the_switch():
    crowded, few = load("watermelon", kernel=svmqp.RBF(50), C=1), load("five-points")
    for problem, alphas, shown in [(crowded, None, 0), (crowded, True, 14), (few, None, 5), (few, False, 0)]:
        ax = plot.boundary(problem, alphas=alphas, ax=Figure(figsize=(4.5, 4.5)).add_subplot())
        assert sum(text.count("α") for text in words(ax)) == shown


def test_chosen_points_are_named():
    assert {"x₂", "x₄"} <= words(plot.boundary(load("five-points"), alphas=False, name=[1, 3]))
    assert "far: α₂ = 0" in words(plot.boundary(load("three-points"), name={1: "far"}))
    assert words(plot.points(load("five-points"), name=[0])) == {"x₁"}


def test_another_optimal_alpha_can_be_marked():
    solution = svmqp.solve(load("many-alphas"))
    ax = plot.boundary(solution, multipliers=[solution.exact.other_alpha])
    assert (dots(ax, "on the margin, α > 0") == solution.problem.X[solution.other_alpha > 0]).all()
    assert drawn(ax, "boundary f(x) = 0")


def test_a_given_formula_is_drawn_with_or_without_labels():
    circle = "(1 + x1)^2 + (2 - x2)^2 > 4"
    for ax in (plot.line(sides([[0, 0], [-1, 1], [3, 8]], f=circle)), plot.line(load("five-points"), f=circle)):
        assert np.hypot(*(vertices(ax, "boundary f(x) = 0") - [-1, 2]).T) == pytest.approx(2, abs=0.01)
    assert {"f = 1", "f = −3", "f = 48"} == words(plot.line(sides([[0, 0], [-1, 1], [3, 8]], f=circle)))


def test_a_given_model_has_its_slacks_and_objective():
    ax = plot.line(svmqp.Regression([0, 1, 2], [0, 2, 1], epsilon="1/2", C=1), [1], 0)
    assert vertices(ax, "slack ξ").tolist() == [[1, 2], [1, 1.5], [2, 1], [2, 1.5]]
    assert "objective 3/2" in ax.get_title()
    assert plot.image(svmqp.margins(load("outlier"), [1, 1], -4)).startswith(b"\x89PNG")


@pytest.mark.parametrize(("case", "y2"), [(0, -1), (1, 1)])
def test_the_two_cases_have_the_ends_that_smo_finds(case, y2):
    ax, y = plot.smo_cases()[case], np.array([1.0, y2])
    for name in legend(ax)[1:]:
        low, high = curve(ax, name)
        state = smo.State(np.eye(2), y * (low + high) / 2, y, np.minimum(y, 0), np.maximum(y, 0))
        move = smo.step(state, 0, 1)
        assert sorted([y2 * move.L, y2 * move.H]) == pytest.approx([low[1], high[1]])
        k = low[0] + y2 * low[1]
        written = {"0": 0, "C": 1, "k": k, "−k": -k, "C − k": 1 - k, "k − C": k - 1}
        for end, letter in ((low, "L"), (high, "H")):
            (text,) = [note.get_text() for note in ax.texts if note.xy == tuple(end)]
            assert written[text.removeprefix(f"{letter} = ")] == pytest.approx(end[1])


def test_a_chosen_line_shows_an_equalitys_slack_on_both_sides():
    ax = plot.line(Model("least-squares").problem([[3, 0], [0, 1], [-1, 0]], [1, 1, -1], C=1), [1, 0], 0)
    assert vertices(ax, "slack ξ/‖w‖").tolist() == [[3, 0], [1, 0], [0, 1], [1, 1]]
