import json
import subprocess
import sys
from fractions import Fraction as F

import pytest
import sympy
from sympy import Interval, Rational, oo, sqrt

import svmqp
from svmqp import InputError
from svmqp.parametric import solve

h, C = sympy.symbols("h C")
MOVING = [[0, 0], [2, 2], ["h", 1], [0, 3]], [1, 1, -1, -1]
THREE = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]


def same(found, expected):
    return all(sympy.simplify(a - b) == 0 for a, b in zip(found, expected, strict=True))


def test_a_moving_point():
    answer = solve(*MOVING)
    assert answer.breakpoints == [-2, -sqrt(2), -1, 1, 4]
    assert answer.solvable == Interval.open(-oo, 1) | Interval.open(4, oo)
    piece = answer.piece_at("1/2")
    assert same([*piece.w, piece.b, piece.margin], [2 / (1 - h), -2 / (1 - h), 1, (1 - h) / sqrt(8)])
    assert same(piece.alpha, [(3 - h) / (h - 1) ** 2, (h + 1) / (h - 1) ** 2, 4 / (h - 1) ** 2, 0])
    assert "For 1 ≤ h ≤ 4 there is no solution." in answer.text()


def test_ends_are_exact():
    answer, tiny = solve(*MOVING), F(1, 10**60)
    assert [answer.piece_at(t) is None for t in (1 - tiny, 1, 4, 4 + tiny)] == [False, True, True, False]
    assert answer.piece_at("-sqrt(2)") is answer.piece_at("-1.41421356237309505")
    assert answer.piece_at("-sqrt(2)") is not answer.piece_at("-1.41421356237309504")


def test_any_price():
    piece = solve([[1, 1], [-1, 1], [0, -1]], [1, -1, -1], C="C", loss="squared_hinge").piece_at(2)
    assert piece.interval == Interval.open(0, oo)
    assert same([*piece.w, piece.b], [4 * C / (4 * C + 1), 8 * C / (16 * C + 3), -(8 * C + 1) / (16 * C + 3)])


def test_b_is_the_middle_of_its_range():
    answer = solve(*THREE, C="C")
    assert answer.breakpoints == [Rational(1, 5), Rational(1, 4)]
    assert "1 − 14C ≤ b ≤ 1 − 12C" in answer.piece_at("1/10").text()
    assert same([answer.piece_at("1/10").b], [1 - 13 * C])


def test_a_change_in_alpha_alone_is_no_breakpoint():
    assert solve([[1, 1], [1, -1], [-1, 1], [-1, -1], [1, 0]], [1, 1, -1, -1, 1], C="C").breakpoints[-1] == Rational(
        1, 4
    )


def test_a_solution_at_one_irrational_value_only():
    answer = solve([0, 1, 2], [0, "h^3", 4], epsilon=0)
    (piece,) = answer.pieces
    assert float(answer.breakpoints[0]) == pytest.approx(2 ** (1 / 3))
    assert piece.interval.is_FiniteSet
    assert float(piece.w[0]) == pytest.approx(2)
    assert "is a root of h³ − 2 = 0" in answer.text()
    assert answer.steps.text()


def test_roots_features_and_kernels():
    assert solve([[-1, 0], [1, 0], [0, "sqrt(3)"]], [1, 1, -1], C="C").piece_at(1).w == (0, -2 * sqrt(3) / 3)
    mapped = solve([0, "h"], [-1, 1], kernel=svmqp.Features("sqrt(2) x", "x^2")).piece_at("sqrt(2)")
    assert [each.subs(h, sqrt(2)) for each in mapped.w] == [Rational(1, 2)] * 2
    answer = solve([-1, 0, 1], [1, -1, 1], kernel="poly", coef0="c")
    assert (answer.solvable, answer.pieces[0].alpha) == (Interval(0, oo), (1, 2, 1))
    assert solve([[2, 0], [0, 2]], [1, -1], kernel=svmqp.Precomputed(), C="C").steps.text()


def test_other_models():
    lam = sympy.Symbol("λ")
    assert solve([[1, 0]], [1], model="pegasos", lam="lambda").piece_at(2).w == (1 / lam, 0)
    assert solve(*THREE, model=svmqp.Model("nu-svc"), nu="nu").solvable == Interval.Lopen(0, Rational(2, 3))
    assert solve([["h", 0]], [1], offset=False).piece_at(0) is None
    typed = "min 1/2 |w|^2 + sum_i r_i xi_i s.t. y_i (w.x_i + b) >= 1 - xi_i, xi_i >= 0"
    assert solve([0, 2], [-1, 1], model=typed, r=["h", 1]).breakpoints == [Rational(1, 2)]
    assert solve([0, 2], [-1, 1], C=1, weights=["h", 1]).breakpoints == [Rational(1, 2)]


@pytest.mark.parametrize(
    ("where", "solvable"),
    [
        ("0 <= h <= 3", Interval.Ropen(0, 1)),
        ("[0, 3]", Interval.Ropen(0, 1)),
        ("h ∈ (0, ∞)", Interval.open(0, 1) | Interval.open(4, oo)),
        (
            "1/4 < |h| < 1/2",
            Interval.open(-Rational(1, 2), -Rational(1, 4)) | Interval.open(Rational(1, 4), Rational(1, 2)),
        ),
        ("|h| < 1/2", Interval.open(-Rational(1, 2), Rational(1, 2))),
        ("h^2 <= 2 and h < 0 or h = 5", Interval.Ropen(-sqrt(2), 0) | sympy.FiniteSet(5)),
    ],
)
def test_ranges(where, solvable):
    assert solve(*MOVING, where=where).solvable == solvable


def test_values_outside_the_problem_are_refused():
    with pytest.raises(InputError, match="C > 0"):
        solve(*THREE, C="C").piece_at(0)
    with pytest.raises(InputError, match="cannot be 0"):
        solve(["h/h", 3], [1, -1]).piece_at(0)


@pytest.mark.parametrize(
    ("X", "settings", "cause"),
    [
        ([1, 2], {}, "no letter"),
        (["h", "k"], {}, "one letter"),
        (["h", 1], {"C": "C"}, "one letter"),
        (["cos(h)", 1], {}, "quotient of polynomials"),
        (["h^999999", 1], {}, "quotient of polynomials"),
        (["h^13", 1], {}, "degree at most 24"),
        (["1/(h - h)", 1], {}, "divides by 0"),
        (["h", "__import__('os')"], {}, "neither a number"),
        (["h", "sqrt(2)"], {}, "roots must cancel"),
        (["h", 1], {"kernel": "rbf"}, "linear kernel"),
        ([0, 1], {"kernel": "rbf", "sigma": "s"}, "linear kernel"),
        ([0, 1], {"kernel": "rbf", "C": "C"}, "svmqp.path"),
        ([0, 1], {"C": "-c^2"}, "No value"),
        (["h", 1], {"where": "k > 0"}, "k"),
        (["h", 1], {"cost": 1}, "no parameter"),
        (["h", *range(40)], {}, "40 points"),
    ],
)
def test_refusals(X, settings, cause):
    with pytest.raises(InputError, match=cause):
        solve(X, [1, *[-1] * (len(X) - 1)], **settings)


def test_the_steps_prove_that_there_is_no_solution():
    text = solve(*MOVING, where="h > 0").steps["no-solution"].text()
    assert all(weight in text for weight in ("4 − h", "3h", "2(h − 1)", "4(h + 2)"))


def test_sympy_is_loaded_only_when_asked_for():
    code = (
        "import sys, svmqp; svmqp.parametric.solve(['h', 1], [1, -1]).steps.text(); assert 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_command(run, tmp_path):
    moving = "parametric", "--pos", "(0,0) (2,2)", "--neg", "(h,1) (0,3)"
    assert "w = (2/(1 − h), −2/(1 − h))" in run(*moving)[1]
    assert "Gram matrix" in run(*moving, "--steps")[1]
    assert json.loads(run(*moving, "--json")[1])["breakpoints"] == ["-2", "-sqrt(2)", "-1", "1", "4"]
    assert run(*moving, "--where", "2 < h < 3")[0] == 1
    assert "For C > 1/4" in run("parametric", "--example", "three-points", "-C", "C")[1]
    assert "h − 2" in run("parametric", "--points", "(0,0) (1,h)", "--epsilon", "1")[1]
    (path := tmp_path / "three.csv").write_text("a,b,label\n3,3,yes\n4,3,yes\n1,1,no\n")
    assert "For C > 1/4" in run("parametric", path, "-C", "C")[1]
    assert run("parametric", "--points", "(0,h) (1,-1)")[0] == 2


def test_a_pole_may_lie_anywhere():
    assert solve(["1/(101h - 137)", 0], [1, -1]).solvable == sympy.Reals - sympy.FiniteSet(Rational(137, 101))


def test_a_range_in_another_letter_is_shown_the_right_one():
    with pytest.raises(InputError, match="0 ≤ h < 1"):
        solve(["h", 1], [1, -1], where="t > 0")


def test_a_kernel_with_no_constant_is_written_without_one():
    assert "(gx·z)²" in solve([1, 2], [1, -1], kernel="poly", gamma="g", coef0=0).text()
