"""Every model, by every route. The cvxpy pages, the solvers and the derived dual share nothing but the data."""

from fractions import Fraction as F

import numpy as np
import pytest
from derived_dual import dual_at
from generator import MODELS
from sklearn import svm

import svmqp
from svmqp import RBF, InputError, Linear, Model, Polynomial, kkt, smo
from svmqp.models import generated

KERNELS = [Linear(), Polynomial(2, "1/2", 1), RBF("1/2")]
PARAMETERS = {"C": F(3, 2), "lam": F(1, 5), "epsilon": F(1, 4), "nu": F(3, 5), "r": np.arange(14) % 3 + 1}


def posed(name, kernel, weights=None, seed=0):
    rng, model = np.random.default_rng(seed), MODELS[name]
    X = (rng.normal(size=(14, 2)) + 2 * (model.program.task == "enclose")).round(2)
    target = (X[:, 0] + X[:, 1] / 2 + 0.6 * model.program.has_slack * rng.normal(size=14)).round(2)
    y = {"classify": np.where(target > 0, 1, -1), "regress": target, "enclose": None}[model.program.task]
    parameters = {letter.keyword: PARAMETERS[letter.keyword] for letter in model.program.parameters}
    return model.problem(X, y, kernel=kernel, weights=weights, **parameters)


@pytest.mark.parametrize("weights", [None, [2, 0, 1, 1, 3, 1, 1] * 2], ids=["plain", "weighted"])
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("name", MODELS)
def test_every_route_gives_one_answer(name, kernel, weights):
    problem = posed(name, kernel, weights)
    best = svmqp.solve(problem)
    assert best.polished
    assert (best.exact is None) == isinstance(kernel, RBF)
    for method in ("primal", "dual", "smo"):
        alone = svmqp.solve(problem, method, polish=False)
        assert not alone.polished
        assert alone.kkt.ok
        assert alone.decision == pytest.approx(best.decision, abs=1e-3 * best.unit)
        assert alone.decision_function(problem.X) == pytest.approx(alone.decision, abs=1e-9)
        assert svmqp.solve(problem, method).decision == pytest.approx(best.decision, abs=1e-8)
    for page in (*(svmqp.formulate(problem, side) for side in ("primal", "dual")), generated.dual(problem)):
        assert page.solve() == pytest.approx(best.objective, rel=1e-6, abs=1e-7)

    numbers = best.exact or best
    derived = dual_at(problem, numbers.multipliers)
    assert float(derived.objective) == pytest.approx(best.objective, rel=1e-9)
    assert float(derived.violation) <= (0 if best.exact else 1e-12)
    assert kkt.check(problem, multipliers=numbers.multipliers).ok
    assert not kkt.check(problem, multipliers=numbers.multipliers * 99 / 100).ok
    assert all(text in str(best) for text in ("The KKT conditions hold", *best.scalars))


@pytest.mark.parametrize("name", MODELS)
def test_traced_steps_climb_the_derived_dual(name):
    problem = posed(name, Linear())
    trace = smo.trace(problem, steps=6)
    objectives = [step.objective for step in trace]
    assert objectives == sorted(set(objectives))
    for k, step in enumerate(trace, 1):
        derived = dual_at(problem, trace.state(k).multipliers)
        assert (F(str(derived.objective)), derived.violation) == (step.objective, 0)
        assert step.alpha[step.pair[-1]] == step.clipped == min(max(step.unclipped, step.L), step.H)
        difference = step.errors[0] - step.errors[1] if len(step.pair) == 2 else -step.errors[0]
        assert step.unclipped == step.before[-1] + step.signs[-1] * difference / step.eta
        assert trace.state(k).decision_function(problem.X) == pytest.approx(
            trace.state(k).report.decision.astype(float)
        )
    assert "SMO" in str(trace)
    long = smo.trace(problem, steps=20_000, exact=False, tol=1e-9)
    assert long.converged
    assert long[-1].objective == pytest.approx(svmqp.solve(problem).objective, rel=1e-7)


@pytest.mark.parametrize("method", ["primal", "dual", "smo"])
@pytest.mark.parametrize(
    ("name", "peer", "scale"),
    [
        ("soft", svm.SVC(C=1.5), lambda s: 1),
        ("svr", svm.SVR(C=1.5, epsilon=0.25), lambda s: 1),
        ("nu-svc", svm.NuSVC(nu=0.6), lambda s: 1 / s.scalars["rho"]),
        ("nu-svr", svm.NuSVR(C=1.5 / 14, nu=0.6), lambda s: 1),
        ("one-class", svm.OneClassSVM(nu=0.6), lambda s: 0.6 * 14),
    ],
)
def test_against_scikit_learn(name, peer, scale, method):
    problem, new = posed(name, RBF("1/2")), np.random.default_rng(1).normal(size=(20, 2))
    peer.set_params(gamma=0.5, tol=1e-9).fit(problem.X, problem.y)
    ours = svmqp.solve(problem, method, polish=False)
    theirs = getattr(peer, "decision_function", peer.predict)(new)
    assert scale(ours) * ours.decision_function(new) == pytest.approx(theirs, abs=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_a_printed_model_reads_back(name):
    assert Model(MODELS[name].source) == MODELS[name]


def test_the_ball_of_a_right_triangle_is_on_its_hypotenuse():
    ball = svmqp.solve(Model("ball").problem([[0, 0], [6, 0], [0, 8], [1, 1]]))
    assert (list(ball.exact.w), ball.exact.scalars) == ([3, 4], {"R²": 25})
    assert list(ball.predict([[0, 0], [6, 8], [3, 9], [3, 9.001]])) == [1, 1, 1, -1]


@pytest.mark.parametrize("method", ["auto", "primal", "dual", "smo"])
def test_an_infeasible_nu_is_told_its_limit(method):
    with pytest.raises(InputError, match="at most 1/2"):
        svmqp.solve(Model("nu-svc").problem([0, 1, 2, 3], [1, -1, -1, -1], nu="3/4"), method)


@pytest.mark.parametrize("options", [{}, {"method": "smo"}, {"method": "smo", "polish": False}], ids=str)
def test_w_zero_is_explained(options):
    solution = svmqp.solve(Model("nu-svc").problem([0, 1, 2, 3], [1, -1, 1, -1], nu="1/4"), **options)
    assert solution.margin == np.inf
    assert "overlap too much" in str(solution)
