"""The working on the way to an answer, what is asked after it, and a model that the question supplies."""

import json
from fractions import Fraction

import pytest

import svmqp
from svmqp import Classification, Features
from svmqp.homework import Checker, check

THREE = svmqp.examples.load("three-points")
CAPPED = THREE.replace(C="1/10")
LINE = Classification([[0, 0], [2, 0], [1, 1]], [1, 1, -1], C=1)
SQUARE = Classification([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1])  # α₁ = α₃ and α₂ = α₄, with any share
MAPPED = Classification(
    [[1, 0], [0, 1], [0, -1], [-1, 0], [0, 2], [0, -2], [-2, 0]],
    [-1, -1, -1, 1, 1, 1, 1],
    kernel=Features("2*x2^2-4*x1+1", "x1^2-2*x2-3"),
)
TUBE = svmqp.Regression([1, 2], [1, 4], epsilon="1/2", C=9)
SVR_DUAL = "-1/2 (a1 - a1* + 2(a2 - a2*))^2 - 1/2 (a1 + a1* + a2 + a2*) + {}"
RIDGE = svmqp.Model("min 1/2 ||w||^2 + C sum xi_i^2 s.t. y_i - w.x_i - b = xi_i")
PAIR = {"pair": "α1, α3"}
CIRCLE = {"f": "(1+x1)^2+(2-x2)^2 > 4", "x": "(0,0) (-1,1) (2,2) (3,8)"}
DOUBLE_SUM = "1/2(18a1^2 + 25a2^2 + 2a3^2 + {}) - a1 - a2 - a3"

CASES = [
    (THREE, {}, "gram", {
        "[18 21 6; 21 25 7; 6 7 2]": "correct",
        "K11=18, K12=21, K13=6, K22=25, K23=7, K33=2": "correct",
        "[18 21 -6; 21 25 -7; -6 -7 2]": "labels-included",
        "[18 21 6; 21 25 7; 6 7 2.0101]": "imprecise",
        "[18 21 6; 21 25 7; 6 7 3]": "wrong-value",
        "[18 21; 21 25]": "unreadable",
    }),
    (Classification([0, 2], [1, -1], kernel=svmqp.RBF(1)), {}, "gram", {
        "1, e^-4; e^-4, 1": "correct", "1 0.02; 0.02 1": "correct", "1 0; 0 1": "wrong-value",
        "0 0; 0 4": "kernel-dropped",
    }),
    (THREE, {}, "dual_polynomial", {
        DOUBLE_SUM.format("42a1a2 - 12a1a3 - 14a2a3"): "correct",
        "max a1 + a2 + a3 - 9a1^2 - 12.5a2^2 - a3^2 - 21a1a2 + 6a1a3 + 7a2a3": "correct",
        DOUBLE_SUM.format("42a1a2 + 12a1a3 + 14a2a3"): "labels-dropped",
        DOUBLE_SUM.format("21a1a2 - 6a1a3 - 7a2a3"): "wrong-value",
        "max " + DOUBLE_SUM.format("42a1a2 - 12a1a3 - 14a2a3"): "flipped-sign",
    }),
    (THREE, {}, "reduced_dual", {
        "s(α1,α2) = 4α1^2 + 13/2 α2^2 + 10α1α2 - 2α1 - 2α2": "correct",
        "1/2 a2^2 + 2a2a3 + 4a3^2 - 2a3": "correct",
        "4α1^2 + 13/2 α2^2 + 11α1α2 - 2α1 - 2α2": "wrong-value",
        DOUBLE_SUM.format("42a1a2 - 12a1a3 - 14a2a3"): "not-eliminated",
    }),
    (TUBE, {}, "dual_polynomial", {
        SVR_DUAL.format("(a1 - a1*) + 4(a2 - a2*)"): "correct",
        SVR_DUAL.format("(a1* - a1) + 4(a2* - a2)"): "wrong-value",
        SVR_DUAL.format("(a1 - a1*) + 4(a2 - a2*) + a1*a2"): "unreadable",
    }),
    (TUBE, {}, "reduced_dual", {
        "-1/2 (a2 - a2*)^2 + 3(a2 - a2*) - a1* - a2*": "correct",
        "-1/2 (a2 - a2*)^2 + 3(a2 - a2*) - a1* - a2": "wrong-value",
        SVR_DUAL.format("(a1 - a1*) + 4(a2 - a2*)"): "not-eliminated",
    }),
    (THREE, PAIR, "step_errors", {"E1 = -1, E3 = 1": "correct", "E3 = 1, E1 = -1": "correct", "1, -1": "flipped-sign"}),
    (THREE, PAIR, "step_eta", {"8": "correct", "-8": "correct", "14": "wrong-value"}),
    (THREE, PAIR, "step_bounds", {"L = 0, H = ∞": "correct", "[0, inf)": "correct", "L = 0, H = 1": "wrong-value"}),
    (CAPPED, PAIR, "step_bounds", {
        "H = 0.1, L = 0": "correct", "0 <= a3 <= 1/10": "correct", "0, 1/5": "wrong-value", "L = 0": "unreadable",
        "0, ∞": "wrong-value", "Hence L = 0, H = 0.1": "correct", "h = 0, l = 0.1": "wrong-value",
    }),
    (CAPPED, PAIR, "step_unclipped", {"1/4": "correct", "1/10": "wrong-value"}),
    (CAPPED, PAIR, "step_alpha", {"0.1, 0, 0.1": "correct", "1/10, 1/10": "correct", "a1 = a3 = 1/4": "not-clipped"}),
    (CAPPED, PAIR, "step_b", {"-0.8": "correct", "-1/5": "correct", "-1/6": "wrong-value"}),
    (THREE, {"pair": (0, 2), "alpha": "0, 1/10, 1/10", "b": 1}, "step_errors", {"3/2, 5/2": "correct"}),
    (THREE, {}, "support_count", {"2": "correct", "3": "wrong-value", "2.4": "unreadable"}),
    (SQUARE, {}, "support_count", {"2": "correct", "4": "correct", "3": "wrong-value"}),
    (THREE, {"x": "(5/2, 1)"}, "value", {"-1/4": "correct", "1/4": "flipped-sign", "7/4": "wrong-offset"}),
    (THREE, {"x": [[2.5, 1], [5, 5]]}, "prediction", {"-1, +1": "correct", "positive, positive": "wrong-class"}),
    (THREE, {"x": "2, 2"}, "prediction", {"+1": "correct", "-1": "correct"}),
    (THREE, {"x": "(0,0) (5,5)", "y": "1, 1"}, "error_rate", {"1/2": "correct", "0": "wrong-value"}),
    (THREE, {}, "normal", {
        "(1, 1)/√2": "correct", "0.71, 0.71": "correct", "1/2, 1/2": "wrong-scale", "-(1, 1)/√2": "flipped-sign",
    }),
    (CAPPED, {}, "functional_margin", {  # w = (1/5, 1/5), and −2/5 ≤ b ≤ −1/5
        "17/20, 21/20, -1/20": "correct", "-1/20": "correct", "0.87, 1.07, -0.067": "correct",
        "17/20, 21/20, -1/10": "wrong-value", "-21/100": "wrong-value", "1/100": "wrong-value",
    }),
    (CAPPED, {}, "geometric_margin", {"-√2/8": "correct", "√2/8": "wrong-value"}),
    (RIDGE.problem([0, 1, 2], [0, 2, 1], C=1), {}, "separable", {"no": "correct"}),
    (RIDGE.problem([0, 1, 2], [0, 2, 4], C=1), {}, "separable", {"yes": "correct"}),
    (RIDGE.problem([0, 1, 1], [0, 2, 1], C=1, kernel=svmqp.RBF(1)), {}, "separable", {"no": "correct"}),
    (LINE, {"w": "1, -1"}, "errors", {"0": "correct", "1": "correct", "2": "correct", "3": "wrong-value"}),
    (THREE.replace(C=1000, weights=[1, 1, "1/2000"]), {}, "caps", {
        "1000.0, 1000.0, 0.50000": "correct", "1000.0, 1000.0, 1.2": "wrong-value",
    }),
    (THREE, {}, "normal_offset", {"-2√2": "correct", "-2": "wrong-value"}),
    (THREE, {}, "leave_one_out", {"1/3": "correct", "2/3": "wrong-value"}),
    (THREE, {"remove": "x2"}, "moves", {"no": "correct", "yes": "wrong-conclusion"}),
    (THREE, {"remove": [0]}, "moves", {"yes": "correct"}),
    (THREE, {"add": -1, "x": "(0, 0)"}, "moves", {"no": "correct"}),
    (THREE, {"add": -1, "x": "(3, 3)"}, "moves", {"yes": "correct"}),
    (THREE, {"move": "x2", "x": "(3, 2)"}, "moves", {"yes": "correct"}),
    (THREE, {"C": 5}, "moves", {"no": "correct"}),
    (svmqp.Model("hard").problem(THREE.X, THREE.y), {"C": "1/10"}, "moves", {"yes": "correct"}),
    (CAPPED, {"C": "inf"}, "moves", {"yes": "correct"}),
    (Classification([2, 1, 0], [1, 1, -1]), {"pair": "1, 3"}, "step_eta", {"4": "correct"}),
    (Classification([0, 1, 2], [1, -1, 1], C=2, weights=[1, "1/2", 0]), {}, "caps", {"2, 1, 0": "correct"}),
    (MAPPED, {}, "boundary", {"z1 = 4": "correct", "2x2^2 - 4x1 = 3": "correct", "z1 = 5": "does-not-separate"}),
    (LINE, {"w": "1, 0"}, "slack", {"1, 0, 2": "correct", "1, -1, 2": "negative-slack", "1, 0, 1": "not-optimal"}),
    (LINE, {"w": [1, 0], "b": 0}, "objective", {"7/2": "correct", "1/2": "slack-dropped"}),
    (LINE, {"f": "x1 - x2"}, "width", {"√2": "correct", "1/√2": "other-convention"}),
    (LINE, {"w": "1, 0"}, "geometric_margin", {"0, 2, -1": "correct", "-1": "correct", "0, 2, 1": "labels-dropped"}),
    (LINE, {"w": "1, 0", "w2": "1, -1"}, "better", {
        "the second": "correct", "first": "wrong-conclusion", "the second has the higher objective": "unreadable",
    }),
    (LINE.replace(C="1/2"), {"w": "1, 0", "w2": "1, -1"}, "better", {"neither": "correct"}),
    (LINE, {"w": [1 / 3, 0]}, "slack", {"1, 1/3, 4/3": "correct"}),
    (None, CIRCLE, "prediction", {"+ - + +": "correct", "+ + + +": "wrong-class"}),
    (None, CIRCLE, "value", {"1, -3, 5, 48": "correct"}),
    (None, {"w": "0, 0, 1", "b": -4, "phi": "x1, x2, x1^2 + x2^2"}, "boundary", {"x1^2 + x2^2 = 4": "correct"}),
    (None, {"w": "3, 4", "b": -10, "x": "(5, 5)"}, "geometric_margin", {"5": "correct", "25": "wrong-value"}),
    (None, {"w": "3, 4", "b": -10, "x": "(5, 5) (0, 0)", "y": "1, 1"}, "slack", {"0, 11": "correct"}),
    (None, {"w": "3, 4", "b": -10, "x": "(5, 5) (0, 0)", "y": [1, 1]}, "errors", {"1": "correct", "0": "wrong-value"}),
]  # fmt: skip


@pytest.mark.parametrize(("problem", "given", "part", "verdicts"), CASES, ids=[case[2] for case in CASES])
def test_verdicts(problem, given, part, verdicts):
    checker = Checker(problem, given=given)
    found = {text: checker.check({part: text}).parts[part] for text in verdicts}
    assert {text: each.mistake or each.status for text, each in found.items()} == verdicts
    assert checker.check({part: checker.answer(part)}).correct


def test_working_follows_from_earlier_working():
    def sources(problem, given, **answers):
        return [part.follows_from for part in check(problem, given=given, **answers).parts.values()][1:]

    assert sources(LINE, {"w": "1, 0"}, slack="1, 0, 1", objective="5/2") == [("slack",)]
    assert sources(THREE, {"x": "(2, 1)"}, b=-1, value="1/2", prediction="+1") == [("b",), ("b", "value")]
    assert sources(THREE, PAIR, step_eta=4, step_unclipped="1/2", step_alpha="1/2, 1/2") == [
        ("step_eta",),
        ("step_unclipped",),
    ]
    assert sources(CAPPED, PAIR, step_bounds="0, 1/5", step_alpha="1/5, 0, 1/5") == [("step_bounds",)]
    assert sources(THREE, PAIR, step_eta=4, step_unclipped="1/3") == [()]


def test_a_regressions_dual_has_the_courses_alpha():
    below = SVR_DUAL.format("(a1* - a1) + 4(a2* - a2)")
    assert check(TUBE, conventions="svr_alpha=below", dual_polynomial=below).correct


def test_a_regression_has_no_smo_step():
    checker = Checker(TUBE, given={"pair": "1, 2"})
    assert "step_eta" not in checker.parts()
    with pytest.raises(svmqp.InputError, match="two multipliers for each point"):
        checker.check({"step_eta": 1})


def test_a_constant_f_has_no_boundary_even_if_its_w_is_not_zero():
    problem = svmqp.Model("one-class").problem([2, 1, 0, 0], nu="2/5", kernel=svmqp.Polynomial(2))
    assert "boundary" not in Checker(problem).parts()


def test_a_revealed_slack_has_no_rounding_errors_in_it():
    problem = svmqp.Model("nu-svc").problem([2, -1, 1, -1, 0, 2], [1, -1, -1, -1, 1, -1], nu="2/5", kernel=svmqp.RBF(1))
    assert Checker(problem, conventions="norm=full").answer("slack").endswith(", 0, 0, 0, 0, 0)")


def test_a_given_b_has_the_courses_sign():
    assert check(THREE, conventions="offset=-b", given={"w": "1, 1", "b": 4, "x": "(0, 0)"}, value=-4).correct


@pytest.mark.parametrize(
    ("given", "part", "cause"),
    [
        ({}, "step_eta", "needs a given pair"),
        ({"pear": "1, 3"}, "step_eta", "No part uses"),
        ({"pair": "1, 9"}, "step_eta", "must name points"),
        ({"pair": "1, 3", "alpha": "1, 0, 0"}, "step_eta", "must start from"),
        ({"x": "(1, 2, 3)"}, "value", "coordinates"),
        ({"b": 1}, "slack", "needs its w"),
        ({"w": "1, 2, 3"}, "slack", "one entry per"),
        ({"f": "x1^2 - x2"}, "width", "does not show"),
        ({"add": 1}, "moves", "one point x"),
    ],
)
def test_a_fault_in_the_question_is_not_the_students(given, part, cause):
    with pytest.raises(svmqp.InputError, match=cause):
        check(THREE, given=given, **{part: "1"})


def test_the_command_takes_what_is_given(run):
    problem = ("check", "--example", "three-points", "--given", "x=(5/2,1)")
    assert run(*problem, "--value", "-1/4", "--answer", "prediction=-1")[0] == 0
    assert run(*problem, "--prediction", "+1")[0] == 1
    assert run(*problem)[0] == 2
    assert Fraction(json.loads(run(*problem, "--reveal", "--json")[1])["answers"]["objective"]) == Fraction(1, 4)


def test_an_assignment_takes_what_is_given(tmp_path):
    (tmp_path / "a.toml").write_text(
        """
        format = 1
        [[problem]]
        X = [[0, 0], [2, 0], [1, 1]]
        y = [1, 1, -1]
        C = 1
        given = { w = [1, 0], b = 0.5, pair = [1, 3] }
        parts = { slack = 2, objective = 1, step_eta = 4 }
        """
    )
    (tmp_path / "a.csv").write_text('id,slack,objective,step_eta\nA,"1/2, 0, 5/2",7/2,2\nB,"1, 0, 2",3.5,4\n')
    grades = svmqp.homework.grade(tmp_path / "a.toml", tmp_path / "a.csv")
    assert [grades[student].points for student in "AB"] == [7, 1]


def test_a_step_that_ends_at_bounds_is_not_told_to_use_a_free_multiplier():
    assert "Check b₁" in svmqp.homework.check(CAPPED, given=PAIR, step_b=5).parts["step_b"].message
