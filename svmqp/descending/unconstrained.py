"""A problem's objective J as a function to walk on, in one arithmetic, and in w or in the β of w = Σ βᵢφ(xᵢ)."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from svmqp.core.given import Meaning, keyword_of
from svmqp.core.inputs import Numbers, Value, Values, read_number, read_numbers, read_vector
from svmqp.core.instance import Instance
from svmqp.core.problem import Problem
from svmqp.core.program import Family, Hard, Program, Squared
from svmqp.core.rational import Array, Number, has_roots, product, rational, rationals_and_roots
from svmqp.descending import subgradients
from svmqp.descending.subgradients import Iterate
from svmqp.errors import InputError
from svmqp.kernels import Precision
from svmqp.text.messages import Quoted, say

MAX_KERNEL_ROWS = 5_000


def require_unconstrained(program: Program) -> None:
    """Every constraint must be one that a slack can always meet."""
    if any(isinstance(family.penalty, Hard) or _has_signed_error(family) for family in program.families):
        raise InputError(
            say(
                "Descent needs a loss in place of each constraint, and this model has a hard one. "
                "Give a C, or use the model pegasos."
            )
        )
    if program.radius:
        raise InputError(say("Descent takes models whose constraints are linear in w. For a ball, try one-class."))


def _has_signed_error(family: Family) -> bool:
    """yf(x) = 1 − ξ with ξ ≥ 0 still says yf(x) ≤ 1."""
    return family.equality and (not isinstance(family.penalty, Squared) or family.penalty.nonnegative)


def is_mean(program: Program) -> bool:
    """Whether the model averages its losses, as (1/n) Σ ξᵢ does."""
    return all(family.price.has(Meaning.COUNT) for family in program.families)


def keyword_of_b(program: Program) -> str:
    """A typed model may call its b by another letter, such as θ₀."""
    keywords = [keyword_of(scalar.name) for scalar in program.offsets if not program.costs[scalar].linear]
    has_b = any(scalar.name == "b" for scalar in program.scalars)
    return keywords[0] if keywords and not has_b else "b"


class Start:
    """Where a user begins: w or β, and the scalars by keyword. What is left out is 0."""

    def __init__(
        self, problem: Problem, w: Values | None, beta: Values | None, scalars: Mapping[str, Value | None]
    ) -> None:
        if not isinstance(problem, Problem):
            raise InputError(say("Expected a problem, not {kind}.", kind=type(problem).__name__))
        require_unconstrained(problem.program)
        problem.require_convex()
        has_w = problem.is_linear or problem.kernel.has_weights or problem.points.keeps_roots
        has_w = has_w and np.isfinite(problem.kernel.dimension(problem.d))
        if w is not None and (beta is not None or not has_w):
            raise InputError(say("Start from w or from beta. With a kernel it is beta, where w = Σ βᵢφ(xᵢ)."))
        self.problem, self.in_beta = problem, beta is not None or not has_w
        if self.in_beta:
            self.w = _entries(beta, "beta", problem.n, say("point"))
        else:
            self.w = _entries(w, "w", int(problem.kernel.dimension(problem.d)), say("feature"))
        self.t = _scalars(problem.program, scalars)

    def iterate(self, exact: bool) -> Iterate:
        return Iterate(self.w.exact, self.t.exact) if exact else Iterate(self.w.floats, self.t.floats)

    def is_rational(self) -> bool:
        """Whether J and its subgradient are fractions here."""
        if self.problem.precision < Precision.RATIONAL or self.w.has_roots or self.t.has_roots:
            return False
        return self.in_beta or not has_roots(_features(self.problem, exact=True))


def _entries(given: Values | None, name: str, size: int, each: str) -> Numbers:
    """A lone 0 is the zero vector."""
    numbers = read_numbers(0 if given is None else given, name)
    if numbers.floats.size == 1 and not numbers.floats.any():
        return Numbers(np.zeros(size))
    return read_vector(numbers, name, size, each)


def _scalars(program: Program, given: Mapping[str, Value | None]) -> Numbers:
    known = {keyword_of(scalar.name): scalar for scalar in program.scalars}
    values: dict[str, Value] = dict.fromkeys(known, 0)
    for typed, value in given.items():
        if value is None:
            continue
        name, number = keyword_of_b(program) if typed == "b" else typed, read_number(value, typed)
        if name in known:
            if number < 0 and known[name].nonnegative:
                raise InputError(say("{name} must be at least 0 in this model.", name=name))
            values[name] = value
        elif name != "b" or number:  # a model with no b has b = 0
            raise InputError(say("This model has no unknown {name} to start from.", name=Quoted(name)))
    return read_numbers(np.array(list(values.values()), object), "b")


def _features(problem: Problem, exact: bool) -> Array:
    if problem.is_linear:
        return problem.points.exact if exact else problem.X
    return rationals_and_roots(problem.kernel.phi(problem.points.exact)) if exact else problem.kernel.phi(problem.X)


class Unconstrained:
    """A row of `Phi` times an iterate's `w` is w·φ(xᵢ). So `in_beta`, it is the Gram matrix."""

    def __init__(self, problem: Problem, in_beta: bool, exact: bool) -> None:
        if in_beta and problem.n > MAX_KERNEL_ROWS:
            raise InputError(say("Descent with a kernel takes at most {most:,} points.", most=MAX_KERNEL_ROWS))
        self.problem, self.in_beta, self.exact, self.model = problem, in_beta, exact, problem.instance(exact)
        X = problem.points.exact if exact else problem.X
        self.Phi = problem.kernel.gram(X, X) if in_beta else _features(problem, exact)
        self.every_row = np.arange(problem.n)

    def number(self, x: Number) -> Number:
        return rational(x) if self.exact else float(x)

    def squared_norm(self, at: Iterate) -> Number:
        return at.w @ (product(self.Phi, at.w) if self.in_beta else at.w)

    def surplus(self, at: Iterate) -> Array:
        return self.model.surplus(product(self.Phi, at.w), at.t)

    def objective(self, at: Iterate) -> Number:
        return subgradients.objective(self.model, self.surplus(at), self.squared_norm(at), at.t)

    def term(self, rows: Array | None, averages: bool) -> Instance:
        """J itself; or these rows' term, among terms that add up to J, or else average to it."""
        if rows is None:
            return self.model
        share = self.number(len(rows)) / len(self.problem.rows)
        if averages:
            return subgradients.term(self.model, rows, shared=1, own=1 / share)
        return subgradients.term(self.model, rows, shared=share, own=1)

    def slope(self, term: Instance, rows: Array | None, at: Iterate, count_margin: bool) -> tuple[Array, Iterate]:
        """The α of the term's points, and the subgradient that it gives."""
        Phi = self.Phi if rows is None else self.Phi[rows]
        alpha = subgradients.multipliers(term, term.surplus(product(Phi, at.w), at.t), count_margin)
        return alpha, self.subgradient(term, rows, at, alpha)

    def subgradient(self, term: Instance, rows: Array | None, at: Iterate, alpha: Array) -> Iterate:
        if self.in_beta:
            return subgradients.kernel_subgradient(term, self.every_row if rows is None else rows, at, alpha)
        return subgradients.subgradient(term, self.Phi if rows is None else self.Phi[rows], at, alpha)

    @cached_property
    def curvatures(self) -> Array:
        """The most that each point's squared loss can curve J: 2Cᵢ(‖φ(xᵢ)‖² + 1). A hinge is straight."""
        model = self.model
        lengths = self.Phi.diagonal() if self.in_beta else (self.Phi**2).sum(axis=1)
        each = 2 * model.price * (model.sign**2 * lengths + (model.coefficients**2).sum(axis=0))
        return np.asarray(np.where(model.squared, each, 0 * each).sum(axis=0))
