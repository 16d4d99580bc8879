from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.metrics import pairwise

import svmqp
from svmqp import RBF, Classification, InputError, Laplacian, Linear, Polynomial, Sigmoid, kernels

X, Z = np.random.default_rng(0).normal(size=(2, 150, 3))
XOR = svmqp.examples.load("xor")


def test_the_quadratic_kernel_and_its_map_both_give_1024():
    kernel = Polynomial(2, coef0=0)
    assert kernel([1, 2, 3], [4, 5, 6], exact=True) == 1024
    assert kernel.features([1, 2, 3]) @ kernel.features([4, 5, 6]) == pytest.approx(1024)


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        (Linear(), X @ Z.T),
        (Polynomial(3, 0.5, 2), pairwise.polynomial_kernel(X, Z, 3, 0.5, 2)),
        (RBF(gamma=0.3), pairwise.rbf_kernel(X, Z, 0.3)),
        (RBF(sigma=2), pairwise.rbf_kernel(X, Z, 1 / 8)),
        (Laplacian(sigma=2), np.exp(-pairwise.euclidean_distances(X, Z) / 2)),
        (Sigmoid(0.1, -1), pairwise.sigmoid_kernel(X, Z, 0.1, -1)),
        (np.float64(2) * Linear() + RBF(1) * Linear() + 3, 2 * X @ Z.T + pairwise.rbf_kernel(X, Z, 1) * (X @ Z.T) + 3),
        (Linear().scaled_by(lambda x: 1 / np.linalg.norm(x)), pairwise.cosine_similarity(X, Z)),
    ],
    ids=str,
)
def test_kernel_values(kernel, expected):
    assert kernel(X, Z) == pytest.approx(expected)


@pytest.mark.parametrize(
    "kernel",
    [Polynomial(1), Polynomial(4, 0.5, 2), Polynomial(3, 2, 0), 2 * Linear() + Polynomial(2) * Linear().scaled_by(sum)],
    ids=str,
)
def test_features_have_the_kernel_as_inner_product(kernel):
    assert kernel.features(X).shape[1] == kernel.dimension(3)
    assert kernel.features(X) @ kernel.features(Z).T == pytest.approx(kernel(X, Z))


def test_distances_survive_far_apart_clusters():
    times = np.concatenate([np.arange(100.0), 1.7e9 + np.arange(100.0)])[:, None]
    assert RBF(0.5)(times) == pytest.approx(np.exp(-0.5 * (times - times.T) ** 2), rel=1e-12)


@pytest.mark.parametrize(
    "make", [RBF, lambda: RBF(1, sigma=1), lambda: RBF(0), lambda: Polynomial(2.5), lambda: -1 * Linear()]
)
def test_bad_parameters(make):
    with pytest.raises(InputError):
        make()


@pytest.mark.parametrize("method", ["auto", "primal", "dual", "smo"])
def test_function_and_precomputed_kernels_give_the_same_model(method):
    by_function = svmqp.solve(XOR.replace(kernel=lambda x, z: (x @ z + 1) ** 2), method)
    by_matrix = svmqp.solve(Classification(XOR.gram(), XOR.y, kernel=svmqp.Precomputed()), method)
    assert by_function.decision_function([2, 3]) == pytest.approx([6])
    assert by_matrix.decision_function(XOR.kernel([2, 3], XOR.X)) == pytest.approx([6])
    if method == "auto":
        assert list(by_function.exact.alpha) == list(by_matrix.exact.alpha) == [F(1, 8)] * 4


def test_kernels_known_only_in_floats_are_not_called_exact():
    y = np.sign(X[:20, 0])
    rounded = Classification(X[:20] @ X[:20].T, y, C=1, kernel=svmqp.Precomputed())
    gaussian = Classification(X[:20], y, C=1, kernel=lambda x, z: np.exp(-((x - z) @ (x - z))))
    for problem, twin in ((rounded, Linear()), (gaussian, RBF(1))):
        solution = svmqp.solve(problem)
        assert solution.exact is None
        assert solution.alpha == pytest.approx(svmqp.solve(Classification(X[:20], y, C=1, kernel=twin)).alpha)


@pytest.mark.parametrize("kernel", [RBF(0.5), Laplacian(1)], ids=str)
def test_radial_kernels_keep_their_digits_between_close_points(kernel):
    points = np.vstack([X, X + 1e-7, X + 1e6])
    squares = ((points[:, None] - points) ** 2).sum(axis=2)
    expected = np.exp(-squares / 2) if isinstance(kernel, RBF) else np.exp(-np.sqrt(squares))
    assert kernel(points) == pytest.approx(expected, rel=0, abs=1e-13)


@pytest.mark.parametrize(
    "kernel",
    [Linear(), Polynomial(2), RBF(1), Linear() + 2, lambda x, z: x @ z],
    ids=lambda kernel: type(kernel).__name__,
)
def test_the_diagonal_is_exact_on_exact_points(kernel):
    kernel, points = kernels.as_kernel(kernel), XOR.points.exact / 3
    assert list(kernel.diagonal(points)) == list(kernel.gram(points, points).diagonal())


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_function_may_overwrite_its_input(vectorized):
    def doubling(x, z):
        x *= 2
        return x @ z.T

    assert XOR.replace(kernel=svmqp.Function(doubling, vectorized)).gram() == pytest.approx(2 * XOR.X @ XOR.X.T)


@pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(3, "1/2", 0), RBF(2), Laplacian(sigma=3), Sigmoid(2, -1)], ids=str
)
def test_a_named_kernel_can_be_made_again(kernel):
    assert kernels.by_name(kernels.name_of(kernel), **kernels.parameters_of(kernel)) == kernel


def test_names_defaults_and_changes():
    assert kernels.by_name("Gaussian", 4) == RBF("1/4")
    assert kernels.by_name("polynomial", 4) == Polynomial(2)
    assert kernels.with_parameters(RBF(1), sigma=2) == RBF("1/8")
    with pytest.raises(InputError, match="has no degree"):
        kernels.by_name("rbf", degree=2)
    with pytest.raises(InputError, match="no kernel named"):
        kernels.by_name("cubic")


def test_a_scale_must_be_a_number():
    with pytest.raises(InputError, match="one number for each point"):
        Linear().scaled_by(lambda x: x)([1, 2], [3, 4])
