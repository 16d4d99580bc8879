"""SMO beyond one block: compiled, cached, in float32 at first, and on several threads."""

import io
import os
import signal
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest

import svmqp
from svmqp import RBF, Classification, Laplacian, Linear, Polynomial, Regression, kkt, smo
from svmqp.core.inputs import Numbers
from svmqp.solving import by_qp, progress
from svmqp.solving.completion import complete
from svmqp.solving.fast import compiled, threads
from svmqp.solving.fast.run import Run
from svmqp.solving.space import space_of
from svmqp.solving.standard import standard_form


def start(problem, cache_size):
    form = standard_form(problem)
    return Run(form, space_of(form.geometry), cache_size=cache_size)


def sample(n, d):
    rng = np.random.default_rng(n + d)
    X = rng.normal(size=(n, d))
    return X, X[:, 0] + X[:, 1] ** 2 - 1 + 0.5 * rng.normal(size=n)


@pytest.mark.parametrize("tol", [1e-3, 1e-7])
@pytest.mark.parametrize("kind", ["hinge", "squared_hinge", "regression"])
@pytest.mark.parametrize(
    ("d", "kernel", "cache_size"),
    [
        (5, Linear(), 200),
        (5, RBF(0.2), 200),
        (60, RBF(0.02), 200),
        (60, RBF(0.02), 3),
        (20, Polynomial(3, 0.05), 200),
        (5, Laplacian(0.3) + Linear(), 5),
    ],
    ids=str,
)
def test_tol_holds_in_float64(d, kernel, cache_size, kind, tol):
    X, target = sample(1_500, d)
    options = {"C": 0.5, "kernel": kernel, "weights": np.arange(1_500) % 4}
    if kind == "regression":
        problem = Regression(X, target, epsilon=0.5, **options)
    else:
        problem = Classification(X, target > 0, loss=kind, **options)
    run = start(problem, cache_size)
    assert run.advance(tol, run.most_steps)
    answer = complete(run.form, run.space, run.z, run.space.scores(run.beta), tolerance=tol)
    assert kkt.check(problem, beta=run.beta, b=answer.b, tol=tol).ok
    assert answer.violation <= tol * problem.unit


@pytest.mark.parametrize("seed", range(20))
def test_compiled_smo_takes_the_traced_step(seed):
    X, target = sample(40, 3)
    problem = Classification(X, target > 0, C=2, kernel=RBF(1))
    K, y = problem.gram(), problem.y
    form = standard_form(problem)
    beta = form.feasible(y * np.random.default_rng(seed).uniform(-1, 3, 40).clip(0, 2))
    traced = smo.trace(problem, alpha=y * beta, steps=1)
    state = smo.State(K, beta, y - K @ beta, form.lo, form.hi)
    assert compiled.optimise(state, None, K.diagonal().copy(), np.array([0, 40]), 1e-12, 0.0, 1)[0] == 1
    assert y * beta == pytest.approx(traced.alpha, abs=1e-12)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_compiled_powers_of_two(dtype):
    x = -np.geomspace(1e-30, 1e6, 5_000).astype(dtype)
    expected = np.expm1(x.astype(float) * np.log(2))
    compiled.exp2_in_place(x, less_one=True)
    assert x == pytest.approx(expected, rel=4 * float(np.finfo(dtype).eps), abs=0)


@pytest.mark.parametrize("kernel", [RBF(0.2), Polynomial(5, 0.1)], ids=str)
def test_quick_signs_are_right_even_on_the_boundary(kernel):
    X, target = sample(800, 8)
    model = svmqp.solve(Classification(X, target > 0, C=10, kernel=kernel)).predictor
    f = model(Numbers(X.copy()))
    inside, outside = X[f > 0][:200], X[f < 0][:200]
    for _ in range(30):
        middle = (inside + outside) / 2
        positive = model(Numbers(middle))[:, None] > 0
        inside, outside = np.where(positive, middle, inside), np.where(positive, outside, middle)
    near = Numbers(np.vstack([2 * inside - outside, 2 * outside - inside]))
    assert list(model.signs(near) > 0) == [True] * 200 + [False] * 200


def test_memory_is_bounded_by_the_cache():
    X, target = sample(6_000, 40)
    problem = Classification(X, target > 0, C=1, kernel=RBF(0.02))
    smo.solve(problem.replace(X=X[:900], y=target[:900] > 0, weights=None))  # compile first
    tracemalloc.start()
    assert start(problem, 20).advance(1e-3, 10**6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # the Gram matrix has 288e6 bytes


@pytest.mark.parametrize("watched", [True, False])
def test_progress_shows_only_on_a_screen(watched, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: watched
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    smo.solve(svmqp.examples.load("watermelon", C=10_000))
    assert ("KKT violation" in stream.getvalue()) == watched


def test_an_error_on_one_thread_stops_the_others(monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 2)
    started, stopped = threading.Event(), threading.Event()

    def work(_):
        if threading.current_thread() is threading.main_thread():
            started.wait(30)
            raise KeyboardInterrupt
        started.set()
        try:
            while not stopped.wait(0.001):
                threads.stop_if_asked()
        finally:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        threads.share(work, range(2))
    assert stopped.wait(30)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_an_endless_fit():
    script = """
import signal, sys, numpy as np, svmqp
signal.signal(signal.SIGINT, signal.default_int_handler)
svmqp.solving.progress.QUIET_SECONDS = 0.3
svmqp.solving.progress._is_watched = lambda: True
X = np.random.default_rng(0).normal(size=(3_000, 3))
svmqp.smo.solve(svmqp.Classification(X[:, 1:], X[:, 0] > 0, C=1e9), max_steps=10**12)"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as fit:
        try:
            assert fit.stderr.read(4) == b"\rSMO"
            fit.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in fit.communicate(timeout=60)[1]
        finally:
            fit.kill()


@pytest.mark.parametrize("side", ["primal", "dual"])
@pytest.mark.parametrize("kind", ["hinge", "squared_hinge", "regression"])
def test_a_qp_in_chunks_is_the_whole_qp(kind, side, monkeypatch):
    X, target = sample(900, 3)
    X[:, 0] += 2 * np.sign(target)
    if kind == "regression":
        problem = Regression(X, target, epsilon=1, C=3, kernel=RBF(0.3))
    else:
        problem = Classification(X, target > 0, C=3, loss=kind, kernel=RBF(0.3))
    sizes, solved = [], by_qp._solved
    monkeypatch.setattr(by_qp, "_solved", lambda chunk, *rest: sizes.append(len(chunk.rows)) or solved(chunk, *rest))
    alone = svmqp.solve(problem, side, polish=False)
    assert max(sizes) < 600
    assert alone.kkt.ok
    assert alone.decision == pytest.approx(svmqp.solve(problem).decision, abs=1e-3)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_a_qp_and_its_solver():
    script = """
import os, signal, threading, clarabel, numpy as np, svmqp
signal.signal(signal.SIGINT, signal.default_int_handler)
real, told = clarabel.DefaultSolver, threading.Event()

class Watched:
    def __init__(self, *data):
        self.solver = real(*data)
    def set_termination_callback(self, stop):
        def at_first_iteration(info):
            if not told.is_set():
                os.kill(os.getpid(), signal.SIGINT)
                told.wait(30)
            return stop(info)
        self.solver.set_termination_callback(at_first_iteration)
    def solve(self):
        print(self.solver.solve().status)

clarabel.DefaultSolver = Watched
X = np.random.default_rng(0).normal(size=(600, 3))
try:
    svmqp.formulate(svmqp.Classification(X[:, 1:], X[:, 0] > 0, C=1)).solve()
except KeyboardInterrupt:
    told.set()
    [thread.join() for thread in threading.enumerate() if thread.daemon]
"""
    assert "CallbackTerminated" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_a_blas_that_is_loaded_late_is_limited_too():
    script = """
import sys, threadpoolctl
from svmqp.solving.active_set import factors
from svmqp.solving.fast.threads import single_blas_thread
import numpy as np
assert "scipy.linalg" not in sys.modules
counts = lambda: [each["num_threads"] for each in threadpoolctl.threadpool_info() if each["user_api"] == "blas"]
before = counts()
with single_blas_thread():
    factors.cholesky(np.eye(100), 1e-9)
    assert "scipy.linalg" in sys.modules and set(counts()) == {1}
assert set(counts()) == set(before)
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "2"})
