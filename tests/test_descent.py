import json
from fractions import Fraction as F

import numpy as np
import pytest

import svmqp
from svmqp import RBF, Classification, InputError, Model, Polynomial, descent
from svmqp.cli import main

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
SOFT = Classification(X, Y, C=1)
POINTS = [[0, 1], [2, -1], [1, 1], [-1, 0], [3, 2], [-2, -2]]
LABELS, TARGETS = [1, 1, -1, -1, 1, -1], [1, 0, 2, -1, 3, -2]
BY_CLASS = "min 1/2 |w|^2 + 2 sum_{i: y_i=1} xi_i + 3 sum_{i: y_i=-1} xi_i s.t. y_i(w.x_i+b) >= 1 - xi_i, xi_i >= 0"
MODELS = {
    "soft": (LABELS, {"C": 2}),
    "squared-slack": (LABELS, {"C": "1/2"}),
    "pegasos": (LABELS, {"lam": "1/2"}),
    "least-squares": (LABELS, {"C": 1}),
    "nu-svc": (LABELS, {"nu": "2/3"}),
    "svr": (TARGETS, {"C": 1, "epsilon": "1/2"}),
    "squared-svr": (TARGETS, {"C": 1, "epsilon": "1/2"}),
    "nu-svr": (TARGETS, {"C": 3, "nu": "1/2"}),
    "one-class": (None, {"nu": "1/2"}),
    BY_CLASS: (LABELS, {}),
}


def problem_of(name, **more):
    y, parameters = MODELS[name]
    return Model(name).problem(POINTS, y, **parameters, **more)


def flat(direction):
    return np.array([*direction.vector, *direction.scalars.values()])


def somewhere(problem, rng):
    """Small halves, so that points often lie on a kink."""
    scalars = {name: F(int(rng.integers(4)), 2) for name in descent.at(problem).scalars}
    return descent.at(problem, [F(int(k), 2) for k in rng.integers(-3, 4, 2)], **scalars)


def test_batch_steps_worked_by_hand():
    first, second = descent.trace(SOFT, rate="0.1", steps=2)
    assert (list(first.gradient.w), first.gradient.b, list(first.violators)) == ([-6, -5], -1, [0, 1, 2])
    assert (list(first.w), first.b, first.objective) == ([F(3, 5), F(1, 2)], F(1, 10), F(501, 200))
    assert (list(second.w), second.b, list(second.violators)) == ([F(11, 25), F(7, 20)], 0, [2])


@pytest.mark.parametrize("name", MODELS)
def test_it_is_a_subgradient_and_the_points_terms_make_it_up(name):
    problem, rng = problem_of(name, weights=[1, 2, 1, 0, 1, 1]), np.random.default_rng(0)
    places = [somewhere(problem, rng) for _ in range(10)]
    for here in places:
        g = flat(here.gradient)
        assert all(there.objective >= here.objective + g @ (flat(there) - flat(here)) for there in places)
        total = sum(flat(here.of_point(row)) for row in problem.rows)
        is_mean = name in ("pegasos", "nu-svc", "nu-svr", "one-class")
        assert list(total / (5 if is_mean else 1)) == list(g)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("method", ["batch", "pegasos"])
def test_the_usual_rate_leads_towards_the_optimum(name, method):
    history = descent.trace(problem_of(name, kernel=RBF("1/2")), method, steps=1000 if method == "batch" else 5000)
    assert -1e-9 < history.gap < 0.05 * (history.start.objective - history.optimum.objective)


@pytest.mark.parametrize("name", ["soft", "pegasos", "svr", "squared-svr", "least-squares"])
def test_the_unconstrained_form_has_the_optimum_of_the_qp(name):
    problem = problem_of(name)
    best = svmqp.solve(problem).exact
    assert descent.at(problem, best.w, best.b).objective == best.objective


def test_a_point_on_the_margin_counts_only_if_asked():
    at = descent.at(SOFT, ["1/2", "1/2"], -2)
    assert (list(at.kinks), list(at.violators), list(at.gradient.w)) == ([0, 2], [], [F(1, 2), F(1, 2)])
    assert list(descent.at(SOFT, ["1/2", "1/2"], -2, count_margin=True).gradient.w) == [F(-3, 2), F(-3, 2)]


def test_the_whole_algorithms_agree_with_the_trace():
    order, y = [0, 3, 2, 2, 5, 1, 4, 0, 3], np.array(LABELS, object)
    problem, curved = problem_of("pegasos"), problem_of("pegasos", kernel=Polynomial(2))
    w = descent.pegasos(np.array(POINTS, object), y, F(1, 2), order)
    assert list(w) == list(descent.trace(problem, "pegasos", order=order).end.w)
    assert list(w) == list(descent.trace(problem, "pegasos", order=order, beta=0).end.beta @ np.array(POINTS))
    beta = descent.kernel_pegasos(curved.gram(exact=True), y, F(1, 2), order)
    assert list(beta) == list(descent.trace(curved, "pegasos", order=order).end.beta)


def test_a_batch_of_all_the_points_is_a_batch_step():
    whole = descent.trace(SOFT, rate="1/t", steps=3)
    for method in ("stochastic", "pegasos"):
        same = descent.trace(SOFT, method, rate="1/t", steps=3, order=[0, 1, 2], batch_size=3)
        assert list(same.objectives) == list(whole.objectives)


def test_projection_keeps_w_in_the_ball():
    history = descent.trace(problem_of("pegasos"), "pegasos", steps=30, project=True)
    assert max(step.w @ step.w for step in history) == pytest.approx(2)


def test_it_is_exact_only_when_the_numbers_are():
    assert descent.trace(SOFT, rate="1/(C n t^2)", steps=2)[1].rate == F(1, 12)
    assert descent.trace(SOFT, rate=lambda t: F(1, t)).exact
    assert descent.trace(SOFT, rate="1/sqrt(t)")[1].rate == pytest.approx(0.5**0.5)
    assert not descent.trace(SOFT.replace(kernel=RBF(1))).exact
    with pytest.raises(InputError, match="in fractions"):
        descent.trace(SOFT, rate="1/sqrt(t)", exact=True)


@pytest.mark.parametrize("exact", [True, False])
def test_a_rate_that_is_too_large_diverges(exact):
    history = descent.trace(SOFT, rate=100, steps=200, exact=exact)
    assert history.diverged
    assert "Take a smaller rate" in history.text()


@pytest.mark.parametrize(
    ("problem", "options", "words"),
    [
        (Classification(X, Y), {}, "Give a C"),
        (Model("ball").problem(X, C=1), {}, "ball"),
        (SOFT, {"method": "newton"}, "batch, stochastic or pegasos"),
        (SOFT, {"steps": 100_001}, "100,000"),
        (SOFT, {"rate": 0}, "above 0"),
        (SOFT, {"rate": "1/(t-1)"}, "t = 1"),
        (SOFT, {"rate": "1/k"}, "may use t"),
        (SOFT, {"order": [0]}, "every point"),
        (SOFT, {"method": "stochastic", "order": [3]}, "from 0 to 2"),
        (SOFT, {"w": [1, 2, 3]}, "one entry per feature"),
        (SOFT, {"rho": 1}, "no unknown"),
        (SOFT.replace(kernel=RBF(1)), {"w": [1, 2]}, "beta"),
    ],
)
def test_refusals(problem, options, words):
    with pytest.raises(InputError, match=words):
        descent.trace(problem, **options)


def test_the_formulas_that_courses_ask_for():
    soft, pegasos = descent.explain(SOFT), descent.explain(Model("pegasos"))
    assert str(soft["subgradient"].facts["w"]) == "w − C Σᵢ [yᵢf(xᵢ) < 1]yᵢxᵢ"
    assert str(soft["stochastic"].facts["b"]) == "−C[yᵢf(xᵢ) < 1]yᵢ"
    assert str(pegasos["kernel"].facts["update"]) == "β ← (1 − ηλ)β + η[yᵢf(xᵢ) < 1]yᵢeᵢ"
    tube = descent.explain(Model("squared-svr"))["unconstrained"].facts["objective"]
    assert str(tube) == "J = ½‖w‖² + C Σᵢ max(0, |yᵢ − f(xᵢ)| − ε)²"


@pytest.mark.parametrize("name", MODELS)
def test_every_result_has_every_format(name):
    problem = problem_of(name)
    for result in (descent.explain(Model(name)), descent.at(problem), descent.trace(problem, "stochastic", steps=2)):
        assert "J" in result.text()
        assert "<math" in result.html()
        assert result.latex().isascii()


def test_the_command(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(
            [
                "descent",
                "--pos",
                "(3,3) (4,3)",
                "--neg",
                "(1,1)",
                "-C",
                "1",
                "--order",
                "3,1",
                "--rate",
                "1/2",
                "--json",
            ]
        )
    steps = json.loads(capsys.readouterr().out)["steps"]
    assert [(step["rows"], step["w"], step["b"]) for step in steps] == [
        ([2], ["-1/2", "-1/2"], "-1/2"),
        ([0], ["13/12", "13/12"], "0"),
    ]


def test_b_may_have_another_letter():
    model = Model("min 1/2 |θ|^2 + C sum_i ξ_i s.t. y_i (θ.x_i + θ_0) >= 1 - ξ_i, ξ_i >= 0")
    ours, usual = (descent.trace(problem, b=-2, steps=3) for problem in (SOFT.with_program(model.program), SOFT))
    assert (ours.end.b, ours[0].gradient.b) == (usual.end.b, usual[0].gradient.b) != (0, 0)
