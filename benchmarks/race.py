"""Race svmqp's estimators against scikit-learn (LIBSVM) and scikit-learn-intelex (oneDAL), all at their defaults.

    python benchmarks/race.py [small | large | new | linear | fresh] [words that a workload's name must hold]

Each contestant runs in a fresh process, after a warm-up on other data. A time is the best of as many runs as fit in
about a second, or of three if they fit in five. Peak memory is that of the whole process.
It exits with 1 if the models disagree.
"""

import importlib
import multiprocessing
import os
import resource
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import workloads
from scipy import sparse

CONTESTANTS = {"svmqp": "svmqp.estimators", "LIBSVM": "sklearn.svm", "oneDAL": "sklearnex.svm"}
SETS = {"small": workloads.SMALL, "large": workloads.LARGE, "new": workloads.NEW, "fresh": workloads.FRESH}
PREDICTED_ROWS = 10_000


class Result(NamedTuple):
    fit: float
    predict: float
    megabytes: float
    predictions: np.ndarray


def best_time(work, seconds=1.0, before=lambda: None):
    times = []
    while len(times) < 30 and sum(times) < seconds * (5 if len(times) < 3 else 1):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def estimator(module, name, **parameters):
    """oneDAL has no one-class SVM, and leaves that to LIBSVM."""
    kinds = importlib.import_module(module)
    return getattr(kinds if hasattr(kinds, name) else importlib.import_module("sklearn.svm"), name)(**parameters)


def warm_up(module):
    for n in (100, 3_000):
        other = np.random.default_rng(0).normal(size=(n, 60))
        estimator(module, "SVC").fit(other, other[:, 0] > 0).predict(other)


def compile_loops():
    """Numba compiles a loop for each kind of array, once after installing. That is no part of the race."""
    X, y = workloads.clusters(3_000, 60)
    words, topics = workloads.words(2_000, 10_000)
    for kernel in ("rbf", "poly", "linear"):
        for data in ((X[:200], np.arange(200) % 9), (X, y), (words, topics)):
            estimator("svmqp.estimators", "SVC", kernel=kernel, tol=1e-6).fit(*data).predict(data[0])


def new_points(X, parameters):
    new = X[:PREDICTED_ROWS]
    if sparse.issparse(X) or parameters.get("kernel") == "precomputed":
        return new
    return new + 0.05 * X.std(axis=0) * np.random.default_rng(1).normal(size=new.shape)


def forget(model, unfitted):
    """So that the peak memory is that of one model, however many times it is fitted."""
    model.__dict__ = dict(unfitted)


def run(module, tasks, seconds):
    warnings.simplefilter("ignore")
    warm_up(module)
    results = []
    for name, (X, y, parameters) in tasks.items():
        model = estimator(module, workloads.estimator_for(name), **parameters)
        fit = best_time(partial(model.fit, X, y), seconds, before=partial(forget, model, dict(vars(model))))
        new = new_points(X, parameters)
        predict = best_time(partial(model.predict, new), seconds / 2)
        results.append(Result(fit, predict, peak_megabytes(), model.predict(new)))
    return results


def grid_search(module):
    from sklearn.datasets import load_iris
    from sklearn.model_selection import GridSearchCV

    warm_up(module)
    search = GridSearchCV(estimator(module, "SVC"), {"C": [0.1, 1, 10, 100], "gamma": [0.01, 0.1, 1]})
    return best_time(partial(search.fit, *load_iris(return_X_y=True)))


def against_liblinear(X, y, parameters):
    """Each one's time, and its objective ½‖w‖² + C Σ hinge."""
    from sklearn.svm import LinearSVC

    warnings.simplefilter("ignore")
    warm_up("svmqp.estimators")
    C, results = parameters.get("C", 1), []
    for model in (estimator("svmqp.estimators", "SVC", **parameters), LinearSVC(loss="hinge", C=C)):
        seconds = best_time(partial(model.fit, X, y))
        hinge = np.maximum(0, 1 - np.where(y, 1, -1) * model.decision_function(X))
        results.append((seconds, (model.coef_**2).sum() / 2 + C * hinge.sum()))
    return results


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def agreement(name, ours, theirs, y):
    """The share of predictions that are the same: for regression, within 1% of the targets' spread."""
    return np.mean(abs(ours - theirs) <= 0.01 * y.std() if "SVR" in name else ours == theirs)


def results_of(tasks, together):
    """Each workload and its three results. Small ones share their processes, and so have no peak of their own."""
    for batch in [tasks] if together else ({name: make} for name, make in tasks.items()):
        data = {name: make() for name, make in batch.items()}
        results = [in_fresh_process(run, module, data, 0.2 if together else 1) for module in CONTESTANTS.values()]
        yield from zip(data.items(), *results, strict=True)


def summary(ratios):
    return f"least {min(ratios):.1f}×, geometric mean {np.exp(np.mean(np.log(ratios))):.1f}×"


def race(tasks, together):
    print("| Workload | Rows × columns | Fit, ms | LIBSVM | oneDAL | Predict, ms | LIBSVM | oneDAL | Peak MB | Agree |")
    print("| --- | --- |" + " ---: |" * 8)
    quick, slow, agreed = [], [], True
    for (name, (X, y, _)), ours, *peers in results_of(tasks, together):
        same = agreement(name, ours.predictions, peers[0].predictions, y)
        agreed &= same >= 0.99 or "sigmoid" in name  # which is not convex, and has many KKT points
        fastest = min(peer.fit for peer in peers)
        (slow if fastest >= 0.03 and not together else quick).append(fastest / ours.fit)
        cells = [name, f"{X.shape[0]:,} × {X.shape[1]:,}"]
        for task in ("fit", "predict"):
            seconds = getattr(ours, task)
            cells += [f"{1000 * seconds:,.1f}", *(f"{getattr(peer, task) / seconds:,.1f}×" for peer in peers)]
        cells += ["" if together else " / ".join(f"{result.megabytes:.0f}" for result in (ours, *peers)), f"{same:.2%}"]
        print(f"| {' | '.join(cells)} |", flush=True)
    if slow:
        print(f"\nFit against the faster peer, where it needs 30 ms: {summary(slow)}")
    if quick:
        print(f"\nFit against the faster peer{', in the rest' if slow else ''}: {summary(quick)}")
    return agreed


def race_linear(tasks):
    print("| Workload | Rows × columns | Fit, ms | LinearSVC | Its objective ÷ ours |\n| --- | --- |" + " ---: |" * 3)
    ratios = []
    for name, make in tasks.items():
        X, y, parameters = make()
        (ours, best), (theirs, reached) = in_fresh_process(against_liblinear, X, y, parameters)
        ratios.append(theirs / ours)
        print(
            f"| {name} | {len(X):,} × {X.shape[1]:,} | {1000 * ours:,.1f} | {ratios[-1]:.1f}× | {reached / best:.4f} |"
        )
    print(f"\nAgainst LinearSVC: {summary(ratios)}")


def main():
    for handicap in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(handicap, None)
    in_fresh_process(compile_loops)  # which also starts the server of processes, while this one is still small
    sets, agreed = SETS | {"linear": workloads.LINEAR}, True
    chosen, words = (sys.argv[1:2], sys.argv[2:]) if sets.keys() & sys.argv[1:2] else (list(sets), sys.argv[1:])
    for title in chosen:
        if not (tasks := {name: make for name, make in sets[title].items() if all(word in name for word in words)}):
            continue
        print(f"\n{title}\n")
        if title == "linear":
            race_linear(tasks)
        else:
            agreed &= race(tasks, together=title == "small")
        if title == "small" and not words:
            ours, *peers = (in_fresh_process(grid_search, module) for module in CONTESTANTS.values())
            print(f"A grid search on iris, 60 fits: {1000 * ours:.0f} ms, {min(peers) / ours:.1f}×")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
