"""Is it a kernel? By Mercer's condition, k is one if and only if, on any points x₁, …, xₙ, the Gram matrix
Kᵢⱼ = k(xᵢ, xⱼ) is symmetric and has cᵀKc ≥ 0 for every c.

One set of points that fails is enough for a no, and `check` tests the points that it is given. But no number of
points is enough for a yes. For that, `decide` builds k from simpler kernels by the closure rules:

    φ(x)·φ(z)                    an inner product of features is a kernel
    k₁ + k₂,   k₁k₂,   a·k₁      so are sums, products, and multiples with a ≥ 0
    g(x) k₁(x, z) g(z)           and any rescaling of the features
    k₁(g(x), g(z))               and any change of the points
    Σ aₘk₁ᵐ with aₘ ≥ 0          and so polynomials and power series, such as exp(k₁)
"""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from svmqp.core.definite import asymmetry, negative_direction
from svmqp.core.inputs import Numbers, Values, read_points
from svmqp.core.rational import Array, is_exact, surface
from svmqp.errors import InputError
from svmqp.kernels import Kernel, KernelLike, Precision, as_kernel
from svmqp.text.document import Block, Shown, in_language
from svmqp.text.messages import Message, joined, say, say_count
from svmqp.text.numbers import number, point, vector

if TYPE_CHECKING:
    from svmqp.closure.ruling import Ruling

MAX_ROWS = 5_000
MAX_EXACT_ROWS = 120


@in_language
def decide(formula: str, given: str | None = None, *, lang: str | None = None) -> "Ruling":
    """Whether a formula in x and z is a kernel, whatever its letters and functions are within what is `given`.

    `decide("min(x, z)", given="x, z > 0")` prints its proof. `is_kernel` is True, False or None.
    """
    from svmqp import closure  # every problem loads this file, and few need the prover

    proposal = closure.read_proposal(formula, given)
    if closure.is_never_defined(proposal):
        raise InputError(say("A kernel needs a value where $z = x$, but at every point tried this formula has none."))
    if proof := closure.proof_of(proposal.term, proposal.given):
        return closure.Ruling(proposal, True, proof)
    failure = closure.counterexample(proposal)
    if failure is None:
        return closure.Ruling(proposal, None)
    if missing := closure.missing_condition(proposal, formula, given):  # as with (x·z + c)², where c may be negative
        return closure.Ruling(proposal, None, None, failure, missing)
    return closure.Ruling(proposal, False, None, failure)


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Shown):
    """If the condition fails, `c` is a vector with cᵀKc = `value` < 0. `K` is in floats, even if judged exactly."""

    K: Array
    is_exact: bool
    c: Array | None = None
    value: float | Fraction | None = None

    @property
    def ok(self) -> bool:
        return self.c is None

    def __bool__(self) -> bool:
        return self.ok

    @property
    def sentence(self) -> Message:
        if self.c is not None and self.value is not None:
            c, value = vector(self.c, 6), number(self.value)
            return say("Mercer's condition fails: c = {c} gives cᵀKc = {value} < 0.", c=c, value=value)
        points = say_count("{n:,} point", "{n:,} points", len(self.K))
        if self.is_exact:
            return say("Mercer's condition holds on these {points}: cᵀKc ≥ 0 for every c.", points=points)
        return say("Mercer's condition holds on these {points}, up to rounding: cᵀKc ≥ 0 for every c.", points=points)

    def blocks(self) -> list[Block]:
        return [self.sentence]


def check(kernel: KernelLike | Values, X: Values | None = None) -> Verdict:
    """Test a kernel on the points X, or test a matrix: `check(K)`. Up to `MAX_EXACT_ROWS`, exact input is exact."""
    K = _matrix(kernel, X)
    if (pair := asymmetry(K)) is not None:
        raise InputError(_not_symmetric(K, *pair))
    return _verdict(K)


def _verdict(K: Array) -> Verdict:
    c = negative_direction(K)
    if c is None:
        return Verdict(K.astype(float, copy=False), is_exact(K))
    return Verdict(K.astype(float, copy=False), is_exact(K), surface(c), surface(c @ K @ c))


def _matrix(kernel: KernelLike | Values, X: Values | None) -> Array:
    table = read_points(kernel if X is None else X)
    n, columns = table.floats.shape
    if not 0 < n <= MAX_ROWS:
        raise InputError(say("Mercer's condition is checked on 1 to {most:,} points, not {n:,}.", most=MAX_ROWS, n=n))
    if X is None:
        if n != columns:
            raise InputError(say("A Gram matrix must be square, but this one's shape is {shape}.", shape=(n, columns)))
        return table.floats if n > MAX_EXACT_ROWS or table.came_as_floats or table.has_roots else table.exact
    k = as_kernel(kernel)
    exact = n <= MAX_EXACT_ROWS and k.precision(table) == Precision.RATIONAL and not k.has_rounding
    points = table.with_roots if exact else table.floats
    return k.gram(points, points)


def _not_symmetric(K: Array, i: int, j: int) -> Message:
    return say(
        "A kernel must be symmetric, but k({x}, {z}) = {there} and k({z}, {x}) = {back}.",
        x=point(i),
        z=point(j),
        there=number(surface(K[i, j])),
        back=number(surface(K[j, i])),
    )


class Convexity(Enum):
    """An SVM's dual is convex when its Gram matrix is positive semidefinite. How well is that known?"""

    PROVED = "proved"  # by the kernel's formula, or on all the points
    SAMPLED = "sampled"  # only on `MAX_ROWS` of the points
    NOT_CONVEX = "not convex"


def convexity(kernel: Kernel, X: Numbers) -> tuple[Convexity, Message]:
    """What Mercer's condition says of a problem on these points, and the same in words."""
    n = len(X.floats)
    rows = np.sort(np.random.default_rng(0).permutation(n)[:MAX_ROWS])
    K = _matrix(kernel, X.arranged(lambda table: table[rows]))
    if (pair := asymmetry(K)) is not None:
        return Convexity.NOT_CONVEX, _not_symmetric(K, *pair)
    verdict = _verdict(K)
    if verdict.ok:
        return Convexity.PROVED if n <= MAX_ROWS else Convexity.SAMPLED, verdict.sentence
    cause = say(
        "The {kernel} is not positive semidefinite on these points, so the problem is not convex.", kernel=kernel
    )
    cure = say("Change its parameters or use another kernel, such as RBF.")
    return Convexity.NOT_CONVEX, joined([cause, verdict.sentence, cure])
