"""The picture's shapes are read back and compared with the mathematics."""

import json
import re
from fractions import Fraction as F

import numpy as np
import pytest
import reference
from matplotlib.path import Path

import svmqp
from svmqp.drawing.edges import is_drawable
from svmqp.examples import load, names
from svmqp.explorer.picture import picture_of
from svmqp.explorer.setup import Setup
from svmqp.explorer.views.optimum import AnswerView
from svmqp.explorer.views.stepping import SmoView
from svmqp.explorer.window import positions

ANSWER, LAST_STEP = AnswerView(), SmoView(step=200)


def picture(setup, view=ANSWER):
    return picture_of(setup, view.outcome(setup.problem))


def lines(problem, name, view=ANSWER):
    """A shape's lines, in the problem's coordinates."""
    setup = Setup.of(problem)
    for line in picture(setup, view)["shapes"][name].split("M")[1:]:
        places = np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", line), float)
        yield np.column_stack([axis.floats(column) for axis, column in zip(setup.window, places.T, strict=True)])


def vertices(*shape):
    return np.vstack(list(lines(*shape)))


PROBLEMS = {name: load(name) for name in names()} | {name: reference.problem(name) for name in reference.CASES}


@pytest.mark.parametrize(
    "name", [name for name, problem in PROBLEMS.items() if problem.n <= 40 and is_drawable(problem)]
)
def test_every_reference_case_is_drawn_with_its_points_in_view(name):
    setup = Setup.of(PROBLEMS[name])
    for shown in (picture(setup), picture(setup.zoom_out()), picture(setup, SmoView(step=1))):
        drawn = json.loads(json.dumps(shown, allow_nan=False))
        assert not re.search("nan|inf", "".join(drawn["shapes"].values()))
        for axis, places in zip(drawn["axes"], np.array([p["at"] for p in drawn["points"]]).T, strict=True):
            assert 0 < places.min() <= places.max() < axis["cells"]
            assert len(set(axis["labels"])) == axis["cells"] + 1


@pytest.mark.parametrize("view", [ANSWER, LAST_STEP])
@pytest.mark.parametrize("shift", [0, 1_700_000_000])
def test_the_lines_are_those_of_the_textbook(view, shift):
    problem = load("three-points", X=load("three-points").X + shift)
    assert (vertices(problem, "boundary", view) - shift).sum(axis=1) == pytest.approx(4, abs=2e-3)
    assert set((vertices(problem, "margin", view) - shift).sum(axis=1).round(2)) == {2, 6}
    assert (vertices(problem, "positive", view) - shift).sum(axis=1).min() == pytest.approx(4, abs=2e-3)


def test_curves_follow_a_kernel():
    assert abs(vertices(load("xor"), "margin").prod(axis=1)) == pytest.approx(1, abs=0.01)  # f = x₁x₂
    x, f = vertices(load("parabola"), "graph").T
    assert f == pytest.approx(2 / 3 * x**2 - 16 / 3 * x + 9, abs=0.01)


@pytest.mark.parametrize("view", [ANSWER, LAST_STEP])
@pytest.mark.parametrize("gamma", [1, 5, 10, 20])
@pytest.mark.parametrize("shift", [0, 0.3])
def test_xor_has_four_quadrants_and_no_islands(shift, gamma, view):
    problem = load("xor", X=load("xor").X + shift, kernel=svmqp.RBF(gamma))
    assert abs(vertices(problem, "boundary", view) - shift).min(axis=1).max() < 0.07
    places = np.random.default_rng(0).uniform(0.2, 1.2 if shift else 3, (40, 2))
    for signs in ([1, 1], [-1, 1], [-1, -1], [1, -1]):
        outlines = lines(problem, "positive" if np.prod(signs) > 0 else "negative", view)
        assert (sum(Path(outline).contains_points(places * signs + shift) for outline in outlines) == 1).all()


def test_the_tube_is_epsilon_from_the_fit():
    x, y = vertices(svmqp.Regression([0, 2, 4], [0, 2, 4], epsilon=1), "margin").T  # f = x/2 + 1
    assert set((y - x / 2).round(2)) == {0, 2}


def test_a_ball_is_round():
    rim = vertices(svmqp.Model("ball").problem([[0, 0], [4, 0], [2, 1]]), "boundary")
    assert np.hypot(*(rim - [2, 0]).T) == pytest.approx(2, abs=0.01)


def test_a_narrow_kernel_still_gets_an_island_round_each_point():
    problem = svmqp.Classification([[0.03, 0.07], [5.01, 5.02], [9, 1]], [1, -1, -1], kernel=svmqp.RBF(1e6))
    assert abs(vertices(problem, "boundary") - problem.X[0]).max() < 0.2


def test_a_constant_f_has_no_boundary():
    assert picture(Setup.of(load("xor", kernel=svmqp.Linear(), C=1)))["shapes"] == {}


def test_the_proof_is_drawn_where_the_hulls_meet():
    problem = svmqp.Classification([[0, 0], [4, 0], [0, 4], [1, 1]], [1, 1, 1, -1])
    assert (vertices(problem, "meeting") == 1).all()
    assert sorted(vertices(problem, "positive-hull").tolist()) == [[0, 0], [0, 4], [4, 0]]
    assert [p["label"] for p in picture(Setup.of(problem))["points"]] == ["1/2·x₁", "1/4·x₂", "1/4·x₃", "x₄"]


def test_edits_keep_everything_else_exact():
    setup = Setup.of(svmqp.Regression(["1/3", 1, 2], ["1/7", 2, 1], epsilon="1/9", C="2/3", weights=["1/3", 1, 0]))
    edited = setup.move(1, setup.window.place([F(3, 2), F(1, 2)])).delete(2).problem
    assert positions(edited).tolist() == [[F(1, 3), F(1, 7)], [F(3, 2), F(1, 2)]]
    assert (edited.exact.C.tolist(), edited.epsilon.exact) == ([F(2, 9), F(2, 3)], F(1, 9))
    assert positions(setup.move(0, [None, 0]).problem)[0, 0] == F(1, 3)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [(["是", "是", "否"], None), ([1, 1, 0], None), ([True, True, False], None), (["a", "a", "b"], "a")],
)
def test_edits_keep_the_users_labels(labels, positive):
    setup = Setup.of(load("three-points", y=labels, positive=positive)).set("model", "least-squares")
    problem = setup.flip(1).add([1, 1]).add([2, 2], False).delete(2).problem
    assert problem.labels.tolist() == [labels[0], labels[2]] * 2
    assert problem.y.tolist() == [1, -1, 1, -1]


def test_one_class_against_the_rest():
    setup = Setup.of(svmqp.Classification([0, 1, 2, 3], [5, 5, 6, 7], positive=5, C=1))
    assert setup.flip(0).flip(3).add([1, 0], False).problem.y.tolist() == [-1, 1, -1, 1, -1]
