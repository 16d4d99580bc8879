"""Subgradient descent: put the constraints into the objective, and walk downhill.

The best slack for a given w and b is ξᵢ = max(0, 1 − yᵢf(xᵢ)), so the soft margin needs no constraints at all:

    minimise  J(w, b) = ½‖w‖² + C Σ max(0, 1 − yᵢf(xᵢ)),     where f(x) = w·φ(x) + b.

J is convex, but has a kink wherever a point is on the margin. Any slope between those of the two sides serves there:
a subgradient. With αᵢ = C where yᵢf(xᵢ) < 1, and 0 elsewhere, one is

    ∂J/∂w = w − Σ αᵢyᵢφ(xᵢ),     ∂J/∂b = −Σ αᵢyᵢ.

These are the Lagrangian's derivatives, with α guessed from where the points now lie. A step moves against them.

`pegasos` and `kernel_pegasos` are whole algorithms, to read first. `descending/subgradients.py` has the same formulas
for any model with slack.
"""

from collections.abc import Iterable
from fractions import Fraction

from numpy.typing import ArrayLike

from svmqp.core.inputs import Value, Values
from svmqp.core.problem import Problem
from svmqp.core.rational import Array
from svmqp.descending.history import History
from svmqp.descending.rates import Rate
from svmqp.descending.runs import Plan, run
from svmqp.descending.slope import Slope
from svmqp.descending.symbols import derivation
from svmqp.descending.unconstrained import Start, Unconstrained
from svmqp.descending.visits import visits
from svmqp.models.model import Model
from svmqp.solving.limits import is_homework
from svmqp.text.steps import Steps

# 1. Pegasos (Shalev-Shwartz, Singer and Srebro, 2007) minimises  λ/2 ‖w‖² + (1/n) Σ max(0, 1 − yᵢ w·xᵢ)


def pegasos(X: Array, y: Array, lam: float | Fraction, order: Iterable[int]) -> Array:
    """Step t looks at one point:  w ← (1 − ηλ)w,  plus ηyᵢxᵢ if yᵢ w·xᵢ < 1,  with η = 1/(λt)."""
    w: Array = 0 * X[0]
    for t, i in enumerate(order, start=1):
        eta = 1 / (lam * t)
        violates = y[i] * (w @ X[i]) < 1
        w = (1 - eta * lam) * w
        if violates:
            w = w + eta * y[i] * X[i]
    return w


def kernel_pegasos(K: Array, y: Array, lam: float | Fraction, order: Iterable[int]) -> Array:
    """The same steps on the β of w = Σ βⱼφ(xⱼ):  w·φ(xᵢ) is (Kβ)ᵢ, and adding φ(xᵢ) to w adds 1 to βᵢ."""
    beta: Array = 0 * K[0]
    for t, i in enumerate(order, start=1):
        eta = 1 / (lam * t)
        violates = y[i] * (beta @ K[i]) < 1
        beta = (1 - eta * lam) * beta
        if violates:
            beta[i] += eta * y[i]
    return beta


# 2. Descent on a problem of any model, with every step recorded


def explain(subject: Model | Problem) -> Steps:
    """In symbols: the unconstrained form, its subgradient, one point's term, and the step with a kernel."""
    return derivation(subject)


def at(
    problem: Problem,
    w: Values | None = None,
    b: Value | None = None,
    *,
    beta: Values | None = None,
    count_margin: bool = False,
    **scalars: Value,
) -> Slope:
    """J and a subgradient at w (or β) and b, with each point's part in them. What is left out is 0."""
    start = Start(problem, w, beta, {"b": b, **scalars})
    exact = is_homework(problem) and start.is_rational()
    return Slope(Unconstrained(problem, start.in_beta, exact), start.iterate(exact), count_margin)


def trace(
    problem: Problem,
    method: str = "batch",
    *,
    steps: int | None = None,
    rate: Rate | None = None,
    w: Values | None = None,
    b: Value | None = None,
    beta: Values | None = None,
    order: ArrayLike | None = None,
    seed: int | None = None,
    batch_size: int = 1,
    count_margin: bool = False,
    project: bool = False,
    exact: bool | None = None,
    **scalars: Value,
) -> History:
    """Steps of "batch", "stochastic" or "pegasos" descent as data, in fractions where the numbers allow.

    `rate` is η: a number, a formula such as "1/t", or a function of t = 1, 2, …. `order` lists the rows to visit, and
    is repeated; `seed` draws them at random. To work on β with the linear kernel too, start from `beta=0`.
    """
    start = Start(problem, w, beta, {"b": b, **scalars})
    plan = Plan(method, visits(problem, method, steps, order, seed, batch_size), rate, count_margin, project)
    return run(start, plan, exact)
