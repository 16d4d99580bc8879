import pickle

import numpy as np
import pandas as pd
import pytest
import reference
from scipy import sparse
from sklearn import datasets, svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import svmqp
from svmqp.estimators import SVC, SVR, NuSVC, NuSVR, OneClassSVM

KERNELS = [{"kernel": "linear"}, {}, {"kernel": "poly", "coef0": 1}, {"kernel": "poly", "degree": 2, "gamma": "auto"}]
IRIS = datasets.load_iris(return_X_y=True)


def clusters(n, classes=2, d=12):
    X, y = datasets.make_classification(n + 50, d, n_informative=6, n_classes=classes, random_state=n)
    return X[:n] / 2, y[:n], X[n:] / 2


def not_for_nu(estimator):
    """scikit-learn's own NuSVC fails this one too."""
    return {"check_class_weight_classifiers": "ν fixes each class's share"} if isinstance(estimator, NuSVC) else {}


# The checks' weighted classes are too uneven for ν = 0.5.
@parametrize_with_checks(
    [SVC(), SVR(), NuSVC(nu=0.3), NuSVR(), OneClassSVM(), SVC(kernel="linear", multi_class="ovr")],
    expected_failed_checks=not_for_nu,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("options", KERNELS, ids=str)
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("n", [150, 900])
def test_svc_matches_libsvm(n, classes, options):
    X, y, new = clusters(n, classes)
    options = {**options, "class_weight": "balanced", "tol": 1e-7}
    ours, theirs = (kind(**options).fit(X, y) for kind in (SVC, svm.SVC))
    assert list(ours.support_) == list(theirs.support_)
    assert list(ours.n_support_) == list(theirs.n_support_)
    assert ours.support_vectors_ == pytest.approx(theirs.support_vectors_)
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_, abs=1e-2)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-3)
    assert list(ours.predict(new)) == list(theirs.predict(new))
    for shape in ("ovr", "ovo"):
        f, g = (model.set_params(decision_function_shape=shape).decision_function(new) for model in (ours, theirs))
        assert f == pytest.approx(g, abs=1e-3)
    if options.get("kernel") == "linear":
        assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-3)
    assert all(solution.kkt.ok for solution in ours.solutions_)


@pytest.mark.parametrize("options", KERNELS, ids=str)
@pytest.mark.parametrize("n", [150, 900])
def test_svr_matches_libsvm(n, options):
    X, _, new = clusters(n)
    y = 3 * np.sin(X[:, 0]) + X[:, 1]
    ours, theirs = (kind(**options, tol=1e-7).fit(X, y) for kind in (SVR, svm.SVR))
    assert list(ours.support_) == list(theirs.support_)
    assert ours.dual_coef_.shape == theirs.dual_coef_.shape
    assert ours.predict(new) == pytest.approx(theirs.predict(new), abs=1e-3)
    assert ours.solutions_[0].kkt.ok


def test_very_many_classes():
    X, y = datasets.make_blobs(120, centers=22, random_state=0)
    ours, theirs = (kind(tol=1e-8, gamma=0.3).fit(X, y) for kind in (SVC, svm.SVC))
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_, abs=1e-3)
    assert list(ours.predict(X)) == list(theirs.predict(X))


def test_one_against_the_rest():
    ours, theirs = SVC(multi_class="ovr").fit(*IRIS), OneVsRestClassifier(svm.SVC(tol=1e-8)).fit(*IRIS)
    assert ours.decision_function(IRIS[0]) == pytest.approx(theirs.decision_function(IRIS[0]), abs=1e-4)


@pytest.mark.parametrize("method", ["primal", "dual", "smo", "exact"])
def test_methods(method):
    model = SVC(kernel="linear", method=method).fit(*IRIS)
    assert [solution.method for solution in model.solutions_] == [method] * 3
    assert model.coef_ == pytest.approx(svm.SVC(kernel="linear", tol=1e-9).fit(*IRIS).coef_, abs=1e-4)
    assert model.score(*IRIS) > 0.99


@pytest.mark.parametrize("name", reference.HARD)
def test_defaults_are_right_on_hard_cases(name):
    case, problem = reference.HARD[name], reference.problem(name)
    options = {
        key: reference.floats(value).item() for key, value in case["kernel"].items() if key in ("gamma", "coef0")
    }
    options |= {"kernel": case["kernel"]["name"], "degree": case["kernel"].get("degree", 3), "C": problem.C or np.inf}
    model = SVC(**options) if case["task"] == "classify" else SVR(epsilon=problem.epsilon, **options)
    if "error" in case["expected"]:
        with pytest.raises(svmqp.NotSeparableError):
            model.fit(problem.X, problem.y)
        return
    model.fit(problem.X, problem.y, problem.weights)
    f = getattr(model, "decision_function", model.predict)(problem.X)
    assert f == pytest.approx(reference.floats(case["expected"]["decision"]), rel=1e-6, abs=1e-6 * problem.unit)


def test_raw_data_on_which_smo_stalls():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    exact = svmqp.solve(svmqp.Classification(X, y, C=1), "exact")
    assert SVC(kernel="linear").fit(X, y).decision_function(X) == pytest.approx(exact.decision, abs=1e-2)


@pytest.mark.parametrize("options", [*KERNELS[:3], {"kernel": "sigmoid", "gamma": 0.01}], ids=str)
@pytest.mark.parametrize(("n", "columns"), [(700, 40), (700, 3_000), (2_400, 3_000)])
def test_sparse_input(n, columns, options):
    X = sparse.random(n, columns, density=15 / columns, format="csr", random_state=0)
    y = np.digitize(X @ np.random.default_rng(0).normal(size=columns), [-1, 1])
    ours, theirs = (kind(**options, tol=1e-6, decision_function_shape="ovo").fit(X, y) for kind in (SVC, svm.SVC))
    for new in (X[:30], X[:30].toarray()):
        assert ours.decision_function(new) == pytest.approx(theirs.decision_function(X[:30]), abs=1e-3)


def test_precomputed_and_function_kernels():
    X, y = IRIS
    expected = SVC(kernel="linear").fit(X, y).decision_function(X[::7])
    assert SVC(kernel="precomputed").fit(X @ X.T, y).decision_function(X[::7] @ X.T) == pytest.approx(expected)
    assert SVC(kernel=lambda A, B: A @ B.T).fit(X, y).decision_function(X[::7]) == pytest.approx(expected)


def test_a_weight_of_two_is_the_row_twice():
    X, y, new = clusters(60, 3)
    counts = np.arange(60) % 3
    weighted = SVC(class_weight="balanced").fit(X, y, counts)
    repeated = SVC(class_weight="balanced").fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert weighted.decision_function(new) == pytest.approx(repeated.decision_function(new))


def test_a_grid_search_over_a_data_frame():
    X, y = pd.DataFrame(IRIS[0], columns=list("abcd")), pd.Series(np.array(["x", "y", "z"])[IRIS[1]])
    grid = {"svc__C": [0.1, 10]}
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), model), grid, n_jobs=jobs).fit(X, y)
        for model, jobs in ((SVC(), 2), (svm.SVC(tol=1e-8), 1))
    )
    assert ours.cv_results_["mean_test_score"] == pytest.approx(theirs.cv_results_["mean_test_score"])
    assert list(pickle.loads(pickle.dumps(ours)).predict(X)) == list(theirs.predict(X))


def test_max_iter_warns():
    with pytest.warns(ConvergenceWarning):
        assert SVC(max_iter=3).fit(*IRIS).fit_status_ == 1


@pytest.mark.parametrize(
    "options", [{"probability": True}, {"C": 0}, {"kernel": "cubic"}, {"gamma": "big"}, {"method": "magic"}, {"tol": 0}]
)
def test_bad_parameters(options):
    with pytest.raises(svmqp.InputError):
        SVC(**options).fit(*IRIS)


@pytest.mark.parametrize("options", KERNELS[:3], ids=str)
@pytest.mark.parametrize("n", [150, 500, 1_600])
@pytest.mark.parametrize("name", ["NuSVC", "NuSVR", "OneClassSVM"])
def test_the_nu_estimators_match_libsvm(name, n, options):
    X, y, new = clusters(n, 3 if n < 1_600 else 2)
    options = {**options, "nu": 0.7777, "gamma": 0.05}  # νn is not whole, so that b is not an interval
    if name == "NuSVR":
        y, options["C"] = X[:, 0] + y, 0.05  # with more, LIBSVM takes minutes
    elif name == "NuSVC":
        X, new = X + y[:, None] / 2, new + 0.5  # so that w is not 0
        options["decision_function_shape"] = "ovo"
    else:
        X, new = X + 1, new + 1
    ours, theirs = (getattr(kind, name)(**options, tol=1e-5) for kind in (svmqp.estimators, svm))
    f, g = (
        getattr(model.fit(X, y, 1 + np.arange(n) % 2), "decision_function", model.predict)(new)
        for model in (ours, theirs)
    )
    assert f == pytest.approx(g, rel=1e-3, abs=1e-3)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, rel=1e-4, abs=1e-3)
    assert ours.dual_coef_.shape[0] == theirs.dual_coef_.shape[0]
    assert all(solution.kkt.ok for solution in ours.solutions_)


def test_no_multiplier_overshoots_its_bound_by_rounding():
    X, y, _ = clusters(2_000)
    (solution,) = NuSVC(nu=0.8, gamma=0.1, tol=1e-7).fit(X, y, 1 + np.arange(2_000) % 2).solutions_
    assert (solution.alpha <= solution.problem.instance().price[0]).all()
    assert solution.kkt.ok


def test_at_most_a_share_nu_are_outliers():
    X = clusters(300)[0]
    assert 0.1 < np.mean(OneClassSVM(nu=0.2).fit_predict(X) == -1) <= 0.2


def test_a_nu_that_gives_no_boundary_is_refused():
    X, y, _ = clusters(100, d=8)
    with pytest.raises(svmqp.InputError, match="overlap too much"):
        NuSVC(kernel="linear", nu=0.02).fit(X[:, :2], y)
    with pytest.raises(svmqp.InputError, match="infeasible"):
        NuSVC(nu=0.9).fit(X, np.arange(100) < 10)


@pytest.mark.parametrize("tol", [1e-3, 1e-6])
@pytest.mark.parametrize(
    ("n", "d", "options"),
    [
        (3_000, 12, {"kernel": "linear", "C": 30}),
        (1_000, 130, {"kernel": "linear", "C": 30}),
        (2_600, 330, {"kernel": "linear", "C": 30}),
        (700, 300, {"kernel": "linear"}),
        (700, 300, {}),
        (900, 12, {"C": 99}),
    ],
    ids=[
        "Newton's start",
        "a stalled batch",
        "stalled working sets",
        "float32, then float64",
        "float32",
        "rows on demand",
    ],
)
def test_tol_holds_by_every_route(n, d, options, tol):
    X, y, _ = clusters(n, d=d)
    model = SVC(**options, tol=tol).fit(X + 1_000, y)
    (solution,) = model.solutions_
    assert solution.violation <= tol
    assert solution.kkt.ok
    assert model.decision_function(X + 1_000) == pytest.approx(solution.decision, abs=tol)


@pytest.mark.parametrize(
    ("kind", "options"), [("SVC", {}), ("SVC", {"kernel": "poly", "coef0": 1, "tol": 1e-6}), ("NuSVC", {"nu": 0.4})]
)
def test_a_table_for_each_pair_of_classes(kind, options):
    X, y, new = clusters(2_600, classes=6, d=70)
    weights = np.resize([1, 0, 2, 1] if kind == "SVC" else [1], len(y))
    ours, theirs = (
        getattr(module, kind)(**options, decision_function_shape="ovo").fit(X, y, weights)
        for module in (svmqp.estimators, svm)
    )
    assert ours.decision_function(new) == pytest.approx(theirs.decision_function(new), abs=5e-3)
    assert all(solution.violation <= ours.tol * solution.unit for solution in ours.solutions_)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "precomputed"])
def test_many_classes_by_each_kernel(kernel):
    X, y = datasets.make_blobs(250, centers=45, random_state=0)
    X = X @ X.T if kernel == "precomputed" else X
    ours, theirs = (kind(kernel=kernel, C=0.1, tol=1e-9).fit(X, y) for kind in (SVC, svm.SVC))
    assert ours.decision_function(X[:20]) == pytest.approx(theirs.decision_function(X[:20]), abs=1e-3)
    assert list(ours.predict(X)) == list(theirs.predict(X))


@pytest.mark.parametrize("n", [200, 1_700])
def test_a_kernel_that_is_not_convex_ends_at_a_kkt_point_and_says_so(n):
    X, y, _ = clusters(n)
    model = SVC(kernel="sigmoid", gamma=0.5).fit(X, y)
    for solution in (*model.solutions_, svmqp.smo.solve(model.solutions_[0].problem)):
        assert solution.kkt.ok
        assert not solution.polished
        assert "not proved optimal" in str(solution)


@pytest.mark.parametrize("options", [{"gamma": 0}, {"kernel": "poly", "degree": 0}, {"kernel": "sigmoid", "gamma": 0}])
@pytest.mark.parametrize("n", [61, 1_701])
def test_a_constant_kernel(n, options):
    X, y, new = clusters(n)
    for ours, theirs in ((SVC, svm.SVC), (SVR, svm.SVR)):
        assert ours(**options).fit(X, y).predict(new) == pytest.approx(theirs(**options).fit(X, y).predict(new))


def test_a_tie_between_two_classes_falls_as_in_scikit_learn():
    X, y = np.arange(6.0)[:, None], [0, 0, 1, 1, 2, 2]
    ours, theirs = (kind(gamma=1e6).fit(X, y) for kind in (SVC, svm.SVC))
    assert ours.predict([[9.0]]) == theirs.predict([[9.0]])
    assert ours.decision_function([[9.0]]) == pytest.approx(theirs.decision_function([[9.0]]))


def test_a_kernel_on_words():
    def shared(A, B):
        return np.array([[sum(a.count(c) * b.count(c) for c in "pqr") for b in B] for a in A])

    model = SVC(kernel=shared).fit(["ppq", "ppp", "qrr", "rrq"], [0, 0, 1, 1])
    assert list(model.predict(["pp", "rr"])) == [0, 1]
    assert model.solutions_[0].polished


def test_a_refused_refit_leaves_the_old_model():
    model = SVC().fit(*IRIS)
    before = model.decision_function(IRIS[0])
    with pytest.raises(svmqp.NotSeparableError):
        model.set_params(kernel="linear", C=None).fit(IRIS[0][:, :2], IRIS[1] == 1)
    assert (model.decision_function(IRIS[0]) == before).all()


@pytest.mark.parametrize(("kernel", "rows_with_time"), [("linear", 800), ("rbf", 800), ("rbf", 790)])
def test_sparse_and_dense_timestamps_give_one_model(kernel, rows_with_time, monkeypatch):
    monkeypatch.setattr("svmqp.estimators.samples._FITS_DENSE", 0)  # or it would simply be made dense
    rng = np.random.default_rng(0)
    time = (1.7e9 + rng.normal(size=(800, 1)).round()) * (np.arange(800) < rows_with_time)[:, None]
    X, y = sparse.hstack([sparse.random(800, 3_000, 0.003, random_state=0), time]).tocsr(), time[:, 0] > 1.7e9
    models = [SVC(kernel=kernel, gamma=0.5).fit(A, y) for A in (X, X.toarray())]
    assert sparse.issparse(models[0].dual_coef_)
    assert models[0].decision_function(X[:50]) == pytest.approx(models[1].decision_function(X[:50]), abs=1e-2)


@pytest.mark.parametrize("n", [20, 2_000])
def test_every_multiplier_at_its_bound(n):
    X, y = np.random.default_rng(0).normal(size=(n, 2)), np.arange(n) % 2
    for model in (NuSVC(nu=1), OneClassSVM(nu=1)):
        f = model.fit(X + y[:, None], y).decision_function(X + y[:, None])
        scale = 1 / model.solutions_[0].scalars["rho"] if isinstance(model, NuSVC) else n
        assert f == pytest.approx(scale * model.solutions_[0].decision, abs=1e-3)
        assert len(model.support_) == n
