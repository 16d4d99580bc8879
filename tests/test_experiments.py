"""Tables of training and test error, from Python and from the command line."""

import json

import numpy as np
import pytest
from sklearn import datasets, svm

import svmqp
from svmqp import experiments

X, Y = datasets.load_iris(return_X_y=True)
TRAIN, TEST = np.arange(150) % 2 == 0, np.arange(150) % 2 == 1


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reference(rows, y, **settings):
    """Training error, test error and support vectors, by LIBSVM."""
    train, test = TRAIN & rows, TEST & rows
    model = svm.SVC(tol=1e-9, **settings).fit(X[train], y[train])
    return pytest.approx([1 - model.score(X[train], y[train]), 1 - model.score(X[test], y[test]), len(model.support_)])


def test_every_combination_of_one_class_against_the_rest():
    problem = svmqp.Classification(X[TRAIN], Y[TRAIN], positive=1, C=1, kernel=svmqp.RBF(1))
    result = experiments.run(problem, test=(X[TEST], Y[TEST]), C=[1, 10], gamma=np.array([0.5, 2]))
    assert [tuple(trial.settings.values()) for trial in result.trials] == [(1, 0.5), (1, 2), (10, 0.5), (10, 2)]
    for trial in result.trials:
        found = [trial.training_error, trial.test_error, len(trial.solution.support)]
        assert found == reference(Y >= 0, Y == 1, **trial.settings)
    assert "test error" in str(result)


@pytest.mark.parametrize("write", ["text", "libsvm"])
def test_one_class_against_another_on_the_command_line(run, write):
    for name, rows in (("train", TRAIN), ("test", TEST)):
        if write == "text":
            np.savetxt(name, np.c_[Y, X][rows])
        else:
            datasets.dump_svmlight_file(X[rows], Y[rows], name, zero_based=False)
    options = ["--positive", 1, "--negative", 2, "--kernel", "rbf", "--gamma", "1/2", "-C", "1,10", "--test", "test"]
    trials = json.loads(run("solve", "train", *options, "--json", *["--label", 1] * (write == "text"))[1])["trials"]
    for trial, C in zip(trials, [1, 10], strict=True):
        assert [trial["training_error"], trial["test_error"], trial["support_count"]] == reference(
            Y > 0, Y, C=C, gamma=0.5
        )


@pytest.mark.parametrize(
    "new", ["a,b\n1,2\n5,0\n", "b,a,kind\n2,1,Yes\n0,5,no\n", "1 2\n5 0\n", "1,2,yes\n5,0,yes\n", "0 1:1 2:2\n0 1:5\n"]
)
def test_points_to_predict(run, tmp_path, new):
    (tmp_path / "train").write_text("a,b,kind\n3,3,yes\n4,3,yes\n1,1,no\n")
    (tmp_path / "new").write_text(new)
    for given in ("new", "(1,2) (5,0)"):
        found = json.loads(run("solve", "train", "--predict", given, "--json")[1])
        assert (found["decision"], found["predictions"], found["b"]) == ([-0.5, 0.5], ["no", "yes"], -2)


def test_a_feature_that_only_the_test_file_has_still_counts(tmp_path):
    (tmp_path / "train").write_text("1 1:1\n-1 1:-1\n")
    (tmp_path / "new").write_text("1 1:1 2:1\n1 1:1\n")
    problem = svmqp.read_table("train").classification(kernel=svmqp.RBF(1))
    assert experiments.run(problem, predict=svmqp.read_table("new")).trials[0].decision == pytest.approx([1 / np.e, 1])


def test_a_regression_has_an_rms_error():
    problem = svmqp.Regression([0, 2], [0, 4], epsilon=1)  # f(x) = x + 1
    (trial,) = experiments.run(problem, test=([4, 6], [8, 11])).trials
    assert (trial.training_error, trial.test_error) == (1, pytest.approx(12.5**0.5))


def test_a_setting_without_a_solution_keeps_its_row(run):
    code, out, _ = run("solve", "--example", "outlier", "-C", "inf,1")
    assert (code, "no solution" in out, "(1/6)" in out) == (0, True, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"test": ([[1, 1]], ["cat"])}, "has the labels cat"),
        ({"test": ([[1, 1]], [1, 1])}, "a y for each"),
        ({"predict": [[1, 1, 1]]}, "2 coordinates"),
        ({"C": [1, 0]}, "above 0"),
        ({"gamma": [1, 2]}, "no gamma"),
        ({"C": range(1, 1002)}, "1,000 settings"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(svmqp.InputError, match=cause):
        experiments.run(svmqp.examples.load("outlier"), **options)


@pytest.mark.parametrize("start", ["1", "inf"])
@pytest.mark.parametrize("model", [{"model": "ball"}, {"epsilon": "3", "no-offset": True}, {"epsilon": "1"}])
def test_a_list_of_prices_may_hold_infinity(model, start):
    given = {"points": "(0,0) (1,1) (3,0)", **model}
    trials = svmqp.experiments.run(svmqp.options.problem(given | {"C": start}), C=["1/2", None]).trials
    alone = [svmqp.solve(svmqp.options.problem(given | {"C": C})) for C in ("1/2", "inf")]
    assert [trial.solution.problem.program for trial in trials] == [each.problem.program for each in alone]
    assert [trial.solution.objective for trial in trials] == [each.objective for each in alone]
