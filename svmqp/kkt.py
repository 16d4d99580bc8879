"""The Karush–Kuhn–Tucker conditions: the judge of every solver, and of anyone's numbers.

Take the soft margin, with f(x) = w·φ(x) + b and the surplus  mᵢ = yᵢf(xᵢ) − 1.  It is convex, so w, b, ξ and the
multipliers α are optimal if and only if

    stationarity              w = Σ αᵢyᵢφ(xᵢ),   Σ αᵢyᵢ = 0
    primal feasibility        mᵢ + ξᵢ ≥ 0,       ξᵢ ≥ 0
    dual feasibility          αᵢ ≥ 0,            μᵢ = C − αᵢ ≥ 0
    complementary slackness   αᵢ(mᵢ + ξᵢ) = 0,   μᵢξᵢ = 0

where μᵢ is the multiplier of ξᵢ ≥ 0. Every other model has the same conditions in its own terms, which each function
below reads from the `model`. The numbers to be judged are the candidate `c`.

    in the code    is                                                       for the soft margin
    c.scores       w·φ(xᵢ), without b
    c.t            the unknown scalars                                      b
    c.pull         for each scalar, Σ αᵢ times its factor in constraint i   Σ αᵢyᵢ
    model.slope    the objective's derivative in each scalar                0; but −ν for the ρ of ν-SVC
    model.price    the factor of ξᵢ, or of ξᵢ², in the objective            C

`where` picks the constraints, or the scalars, that a condition is about. For the soft margin every constraint is an
`inequality` with `hinge` slack, and b is not `nonnegative`. A `Rule` is only the name by which a report knows a line.

Nothing here comes from a solver.
"""

from collections.abc import Mapping

from svmqp.certify import candidate
from svmqp.certify.candidate import Candidate
from svmqp.certify.conditions import AtLeastZero, Condition, ProductIsZero, Rule, Zero
from svmqp.certify.report import Report
from svmqp.certify.verdict import judge
from svmqp.core.inputs import Value, Values
from svmqp.core.instance import Instance
from svmqp.core.problem import Problem
from svmqp.core.rational import Number
from svmqp.text.document import in_language


def stationarity(model: Instance, c: Candidate) -> list[Condition]:
    """The Lagrangian is flat in w, in each scalar, and in a slack that costs Cξ²."""
    return [
        Zero(Rule.W, c.w - c.w_from_alpha),
        Zero(Rule.SCALAR, c.pull - model.slope(c.t), where=~model.nonnegative),
        Zero(Rule.SQUARED_SLACK, c.alpha - 2 * model.price * c.xi, where=model.squared),
    ]


def primal_feasibility(model: Instance, c: Candidate) -> list[Condition]:
    """The primal's own constraints hold."""
    m = model.surplus(c.scores, c.t)  # yᵢf(xᵢ) − 1
    return [
        AtLeastZero(Rule.CONSTRAINT, m + c.xi, where=model.inequality),
        Zero(Rule.CONSTRAINT, m + c.xi, where=model.equality),
        AtLeastZero(Rule.SLACK, c.xi, where=model.hinge),
        AtLeastZero(Rule.SIGN, c.t, where=model.nonnegative),  # such as ρ ≥ 0
    ]


def dual_feasibility(model: Instance, c: Candidate) -> list[Condition]:
    """The multiplier of each inequality is at least 0. A point that does not count, of weight 0, has none."""
    return [
        AtLeastZero(Rule.MULTIPLIER, c.alpha, where=model.inequality),
        AtLeastZero(Rule.CAP, model.price - c.alpha, where=model.hinge),
        AtLeastZero(Rule.SCALAR, model.slope(c.t) - c.pull, where=model.nonnegative),
        Zero(Rule.LEFT_OUT, c.alpha, where=~model.counts),
    ]


def complementary_slackness(model: Instance, c: Candidate) -> list[Condition]:
    """Each inequality is tight, or its multiplier is 0."""
    m = model.surplus(c.scores, c.t)
    return [
        ProductIsZero(Rule.MULTIPLIER, c.alpha, Rule.CONSTRAINT, m + c.xi, where=model.inequality),
        ProductIsZero(Rule.CAP, model.price - c.alpha, Rule.SLACK, c.xi, where=model.hinge),
        ProductIsZero(Rule.SCALAR, model.slope(c.t) - c.pull, Rule.SIGN, c.t, where=model.nonnegative),
    ]


def duality_gap(model: Instance, c: Candidate) -> Number:
    """Primal objective − dual objective. Given the first three conditions, it is the sum of the fourth's products."""
    return model.objective(c.squared_norm, c.t, c.xi) - model.dual_objective(c.alpha, c.squared_norm_from_alpha)


@in_language
def check(
    problem: Problem,
    *,
    alpha: Values | None = None,
    alpha_star: Values | None = None,
    beta: Values | None = None,
    multipliers: Values | None = None,
    b: Value | None = None,
    scalars: Mapping[str, Value] | None = None,
    w: Values | None = None,
    slack: Values | None = None,
    tol: float | None = None,
    lang: str | None = None,
) -> Report:
    """Judge these numbers. Whichever of w, b and ξ is left out takes the best value that fits the rest.

    Give `alpha` (with `alpha_star` for regression), or `beta` = yα, or `multipliers`: a row for α, and one for α* if
    there is one. `scalars` has any others, such as {"rho": "1/2"}. Fractions are judged exactly, and floats to `tol`.
    The report is in the language `lang`, which `in_language` sees to.
    """
    given = candidate.read(problem, alpha, alpha_star, beta, multipliers, b, scalars or {}, w, slack)
    conditions = stationarity, primal_feasibility, dual_feasibility, complementary_slackness
    return judge(problem, given, conditions, duality_gap, tol)
