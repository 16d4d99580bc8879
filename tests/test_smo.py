from fractions import Fraction as F
from math import inf

import numpy as np
import pytest
import reference

import svmqp
from svmqp import Classification, smo

THREE = svmqp.examples.load("three-points")
NAMES = ["li-hang-exercise-7-2", "li-hang-exercise-7-3-squared", "quiz-outlier-c1", "law-1d-poly2"]
NAMES += ["watermelon-6-8-svr", "optimization-course-svr-hard-tube", "duplicates-opposite-soft", "zero-weights"]


@pytest.mark.parametrize("rule", smo.RULES)
@pytest.mark.parametrize("name", NAMES)
def test_every_rule_reaches_the_optimum(name, rule):
    solution = smo.solve(reference.problem(name), rule=rule)
    assert solution.decision == pytest.approx(reference.floats(reference.CASES[name]["expected"]["decision"]), abs=1e-4)
    assert solution.kkt.ok


def test_one_step_by_hand():
    (step,) = smo.trace(THREE, pair=(1, 2), steps=1)
    assert (step.pair, step.errors, step.eta, step.L, step.H) == ((1, 2), (-1, 1), 13, 0, inf)
    assert (step.unclipped, step.clipped, step.b, step.objective) == (F(2, 13), F(2, 13), F(-23, 13), F(2, 13))
    assert list(step.alpha) == [0, F(2, 13), F(2, 13)]


@pytest.mark.parametrize("rule", smo.RULES)
def test_each_step_follows_the_textbook_formulas(rule):
    problem = svmqp.examples.load("outlier")
    K, y, C = problem.gram(exact=True), problem.exact.y, 1
    trace = smo.trace(problem, alpha=["1/2", 0, 0, "1/2", 0, 0], b=1, pair=[(0, 1), (0, 5)], rule=rule, steps=30)
    alpha, b, objective = trace.start, 1, -inf
    assert [step.pair for step in trace][:2] == [(0, 1), (0, 5)]
    for step in trace:
        i, j = step.pair
        E = K @ (alpha * y) + b - y
        if y[i] == y[j]:
            L, H = max(0, alpha[j] + alpha[i] - C), min(C, alpha[j] + alpha[i])
        else:
            L, H = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
        assert (step.errors, step.L, step.H) == ((E[i], E[j]), L, H)
        assert step.unclipped == alpha[j] + y[j] * (E[i] - E[j]) / (K[i, i] + K[j, j] - 2 * K[i, j])
        assert step.alpha[j] == step.clipped == min(H, max(L, step.unclipped))
        assert step.b_candidates[0] == b - E[i] - K[i] @ ((step.alpha - alpha) * y)
        assert step.alpha @ y == 0
        assert objective <= step.objective == step.alpha.sum() - (step.alpha * y) @ K @ (step.alpha * y) / 2
        alpha, b, objective = step.alpha, step.b, step.objective


def test_zero_curvature_goes_to_the_end_of_the_line():
    (step,) = smo.trace(Classification([1, 1], [1, -1], C=3))
    assert (step.eta, list(step.alpha)) == (0, [3, 3])
    with pytest.raises(svmqp.NotSeparableError):
        smo.trace(Classification([1, 1], [1, -1]))


def test_a_regression_trace_counts_alpha_star_after_alpha():
    trace = smo.trace(svmqp.Regression([0, 2], [0, 4], epsilon=1))
    assert trace.converged
    assert list(trace.alpha) == [0, F(1, 2), F(1, 2), 0]
    assert "α₂, α₁*" in str(trace)


def test_a_float_trace_survives_an_offset():
    problem = Classification(["1700.000001", "1700.000002"], [0, 1])
    (exact,), (rounded,) = smo.trace(problem), smo.trace(problem, exact=False)
    assert (rounded.eta, rounded.b) == pytest.approx((exact.eta, exact.b), rel=1e-6)


def test_floats_give_a_trace_in_floats():
    assert smo.trace(THREE, alpha=[0.1, 0, 0.1]).alpha.dtype == float


@pytest.mark.parametrize(
    "arguments", [{"alpha": [1, 0, 0]}, {"alpha": [-1, 0, -1]}, {"pair": (0, 0)}, {"pair": (1, 3)}, {"rule": "best"}]
)
def test_a_bad_start(arguments):
    with pytest.raises(svmqp.InputError):
        smo.trace(THREE, **arguments)


def test_smo_says_when_it_has_not_converged():
    with pytest.raises(svmqp.NotConvergedError, match="after 5 steps"):
        smo.solve(svmqp.examples.load("watermelon"), max_steps=5)


def test_a_stall_is_handed_to_the_finish():
    solution = svmqp.solve(reference.problem("c-1e12-overlap"), "smo")
    assert solution.polished
    assert "SMO stopped after" in solution.notes[0]


def test_a_problem_too_large_to_finish_keeps_tol(monkeypatch):
    monkeypatch.setattr("svmqp.solving.active_set.finish.MAX_FREE", 10)
    monkeypatch.setattr("svmqp.solving.active_set.finish.MAX_EXACT_ROWS", 10)
    X = np.random.default_rng(0).normal(size=(200, 4))
    solution = svmqp.solve(Classification(X, X[:, 0] > X[:, 1] ** 2, C=10, kernel=svmqp.RBF(1)), tol=1e-4)
    assert not solution.polished
    assert 0 < solution.violation <= 1e-4
    assert solution.kkt.ok
    assert "too large" in str(solution)


def test_the_whole_algorithm_gives_the_optimum_or_says_that_it_did_not():
    X, y = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
    alpha, b = smo.fit(X @ X.T, y, C=10)
    assert (*alpha, b) == pytest.approx((0.25, 0, 0.25, -2))
    with pytest.raises(svmqp.NotConvergedError, match="After 0 steps"):
        smo.fit(X @ X.T, y, C=10, max_steps=0)
