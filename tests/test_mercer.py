from fractions import Fraction as F

import numpy as np
import pytest

from svmqp import RBF, Classification, Function, InputError, Polynomial, Precomputed, Sigmoid, mercer
from svmqp.core.definite import DOUBLE_ROUNDING, MAX_ALLOWANCE

X = np.random.default_rng(0).normal(size=(150, 3))
TINY = F(1, 10**40)


@pytest.mark.parametrize(
    "arguments",
    [
        ([[1, 2], [2, 1]],),
        (Sigmoid(1, -1), X),
        (lambda x, z: abs(x - z).sum(), X[:9]),
        (np.diag([1e7, 1 / 128, -1]),),
        ([[10**15, 0], [0, -1]],),
        ([[1e30, 0, 0], [0, 1e-9, 2e-9], [0, 2e-9, 1e-9]],),
        ([[0.0, 1e-9], [1e-9, 5]],),
    ],
)
def test_a_failure_has_a_witness(arguments):
    verdict = mercer.check(*arguments)
    assert verdict.value < 0
    assert verdict.c @ verdict.K @ verdict.c == pytest.approx(verdict.value)


@pytest.mark.parametrize(
    "K",
    [
        [[1, 1], [1, 1 - TINY]],
        [[10**17, 10**17], [10**17, 10**17 - 1]],
        [[1, 1, 1], [1, 1, 1 + TINY], [1, 1 + TINY, 1]],
    ],
)
def test_exact_input_has_no_allowance(K):
    verdict = mercer.check(K)
    assert verdict.c @ np.array(K, object) @ verdict.c == verdict.value < 0
    with pytest.raises(InputError, match="not convex"):
        Classification(K, [1, -1, 1][: len(K)], C=1, kernel=Precomputed()).require_convex()


def test_exact_input_on_the_edge_passes():
    assert mercer.check([[1, 1], [1, 1 + TINY]]).is_exact
    assert mercer.check([[F(1, i + j + 1) for i in range(30)] for j in range(30)]).ok
    assert not mercer.check(Polynomial(1, coef0=-TINY), [1, 2]).ok


@pytest.mark.parametrize("K", [X @ X.T, (X @ X.T).astype(np.float32), np.zeros((2, 2)), RBF(1e-6)(X)])
def test_floats_have_an_allowance(K):
    assert mercer.check(K).ok


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize(("share", "ok"), [(0.9, True), (1.1, False)])
def test_the_allowance_ends_where_it_says(scale, share, ok):
    off = 1 + share * 2 * DOUBLE_ROUNDING  # the lowest eigenvalue is 1 − off
    assert mercer.check([[scale**2, scale * off], [scale * off, 1.0]]).ok == ok


@pytest.mark.parametrize(("share", "ok"), [(0.9, True), (1.1, False)])
def test_the_allowance_has_a_cap(share, ok):
    K = np.eye(1000, dtype=np.float32)
    K[-1, -2] = K[-2, -1] = 1 + share * MAX_ALLOWANCE
    assert mercer.check(K).ok == ok


@pytest.mark.parametrize("K", [[[1, TINY], [0, 1]], [[1e20, 0, 0], [0, 1, 0.5], [0, 0.4, 1]]])
def test_a_kernel_is_symmetric(K):
    with pytest.raises(InputError, match="symmetric"):
        mercer.check(K)


def test_a_problem_knows_whether_convexity_was_only_sampled(monkeypatch):
    kernel, y = Function(lambda A, B: A @ B.T, vectorized=True), X[:, 0] > 0
    assert Classification(X, y, C=1, kernel=kernel).convexity == mercer.Convexity.PROVED
    monkeypatch.setattr(mercer, "MAX_ROWS", 149)
    assert Classification(X, y, C=1, kernel=kernel).convexity == mercer.Convexity.SAMPLED
    assert Classification(X, y, C=1, kernel=RBF(1)).convexity == mercer.Convexity.PROVED


@pytest.mark.parametrize("r", [2, 3, 5, 6, 7, 10, 11])
def test_a_root_is_not_rounded_into_a_failure(r):
    assert mercer.check([[1, f"sqrt({r})"], [f"sqrt({r})", r]]).ok
    assert mercer.check(Polynomial(1, coef0=-r), [f"sqrt({r})"]).ok
    assert not mercer.check(Polynomial(1, coef0=-r - TINY), [f"sqrt({r})"]).ok
