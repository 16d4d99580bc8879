"""Sequential minimal optimization: solve the dual two multipliers at a time, with no QP library.

In signed multipliers β = yα, the soft margin's dual has no cases for y = ±1:

    maximise  pᵀβ − ½βᵀKβ   subject to   Σβ = 0,  lo ≤ β ≤ hi,   where p = y, and [lo, hi] is [0, C] or [−C, 0].

The gradient is g = p − Kβ, and the textbook's error is Eᵢ = f(xᵢ) − yᵢ = b − gᵢ. Raising one β and lowering another
by as much keeps Σβ = 0, and pays if the first has the larger gradient. So β is optimal when no such pair is left:

    max { gᵢ : βᵢ can rise }  ≤  min { gⱼ : βⱼ can fall },   and b is any number in between.

Every other model has the same shape, with its own p and bounds. Only the equality differs. The one-class SVM has
Σβ = 1. ν-SVC has two groups of multipliers, each with its own sum. With no b there is no equality at all.

It all runs on floats and on Fractions alike. `fit` puts it together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from svmqp.core.rational import Array, Num
from svmqp.errors import NotConvergedError
from svmqp.text.messages import say

if TYPE_CHECKING:
    from svmqp.core.inputs import Value, Values
    from svmqp.core.problem import Problem
    from svmqp.solving.solution import Solution
    from svmqp.solving.steps import Trace

TOL = 1e-6


class State(NamedTuple):
    K: Array
    beta: Array
    g: Array
    lo: Array
    hi: Array


class Group(NamedTuple):
    """One equality: the β of the `members`, a mask, add up to `total`."""

    members: Array
    total: Num


class Move(NamedTuple):
    """β[rows] become `values`. η, L, H and `unclipped` are the working for the last of the rows."""

    rows: tuple[int, ...]
    values: tuple[Num, ...]
    eta: Num
    L: Num
    H: Num
    unclipped: Num


# 1. Start


def start(K: Array, p: Array, lo: Array, hi: Array, groups: Sequence[Group]) -> State:
    """β = 0. Where a group must have another sum, its members are filled one by one until it has."""
    beta = 0 * p
    for members, total in groups:
        missing = total
        for k in np.flatnonzero(members):
            beta[k] = min(max(missing, lo[k]), hi[k])
            missing -= beta[k]
    return State(K, beta, p - K @ beta, lo, hi)


# 2. Choose a pair


def rising(s: State) -> Array:
    """g where β can rise, and −∞ elsewhere."""
    return np.where(s.beta < s.hi, s.g, -inf)


def falling(s: State) -> Array:
    """g where β can fall, and ∞ elsewhere."""
    return np.where(s.beta > s.lo, s.g, inf)


def worst_pair(s: State) -> tuple[int, int]:
    """The β that most wants to rise, and the one that most wants to fall."""
    return int(rising(s).argmax()), int(falling(s).argmin())


def gap(s: State) -> Num:
    """By how much the worst pair breaks the condition for an optimum."""
    difference: Num = rising(s).max() - falling(s).min()
    return difference


def within(s: State, group: Group) -> State:
    """The state as one group sees it: the others' β cannot move."""
    return s._replace(lo=np.where(group.members, s.lo, s.beta), hi=np.where(group.members, s.hi, s.beta))


# A rule is shown the worst pair (i, j), and answers with the pair to step on.
PairRule: TypeAlias = Callable[[State, int, int], tuple[int, int]]


def maximal_violating(s: State, i: int, j: int) -> tuple[int, int]:
    """The worst pair itself: the steepest line (Keerthi and others, 2001)."""
    return i, j


def second_order(s: State, i: int, j: int) -> tuple[int, int]:
    """Keep i, and give it the partner k whose unclipped step gains most, (gᵢ − gₖ)²/2η (Fan, Chen and Lin, 2005)."""
    partners = np.flatnonzero(falling(s) < s.g[i])
    eta = s.K[i, i] + s.K[partners, partners] - 2 * s.K[i, partners]
    if (eta <= 0).any():  # a line with no top: unclipped, its gain has no limit
        return i, int(partners[eta.argmin()])
    gain = (s.g[i] - s.g[partners]) ** 2 / eta
    return i, int(partners[gain.argmax()])


class Platt:
    """Platt's heuristics (1998). He sweeps over all points once, then over the free ones, with 0 < α < C, until they
    all meet the KKT conditions, and so on. Each violator he meets is paired with the free point that has the largest
    |E₁ − E₂| or, if no free point allows a step, with any other. The rule remembers how far its sweep has got.
    """

    def __init__(self) -> None:
        self.sweep: Iterator[int] = iter(())

    def __call__(self, s: State, i: int, j: int) -> tuple[int, int]:
        # Platt has a fixed tolerance here. We put b half way between the worst pair, and count as violators the points
        # whose g is at least half as far from it as theirs.
        b, threshold = (s.g[i] + s.g[j]) / 2, (s.g[i] - s.g[j]) / 4
        wants_to_rise, wants_to_fall = rising(s) >= b + threshold, falling(s) <= b - threshold
        free = (s.lo < s.beta) & (s.beta < s.hi)
        first = self.next_violator(wants_to_rise | wants_to_fall, free)

        difference = s.g[first] - falling(s) if wants_to_rise[first] else rising(s) - s.g[first]  # |E₁ − E₂|
        preferred = free & (difference >= threshold)  # a smaller difference would give hardly any step
        if preferred.any():
            difference = np.where(preferred, difference, -inf)
        return first, int(difference.argmax())

    def next_violator(self, violates: Array, free: Array) -> int:
        while True:
            for k in self.sweep:
                if violates[k]:
                    return k
            rows = np.flatnonzero(free) if (free & violates).any() else np.arange(len(free))
            self.sweep = iter(rows.tolist())


RULES: dict[str, Callable[[], PairRule]] = {
    "second-order": lambda: second_order,
    "maximal-violating": lambda: maximal_violating,
    "platt": Platt,
}


# 3. Step


def top(at: Num, slope: Num, eta: Num) -> Num:
    """The top of the parabola that has this slope `at` a point, and curvature −η."""
    if eta > 0:
        return at + slope / eta
    if slope == 0:
        return at
    return inf if slope > 0 else -inf  # as for two copies of one point, where η = 0: it only goes uphill


def step(s: State, i: int, j: int) -> Move:
    """The best βᵢ and βⱼ with the same sum.

    Along that line the objective is a parabola in βⱼ, with slope gⱼ − gᵢ and η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ. Its top is clipped
    to [L, H], where both multipliers are within their bounds. The textbook's L and H are for α, so for yⱼ = −1 they
    are these with their signs changed and swapped.
    """
    total = s.beta[i] + s.beta[j]
    eta = s.K[i, i] + s.K[j, j] - 2 * s.K[i, j]
    L, H = max(s.lo[j], total - s.hi[i]), min(s.hi[j], total - s.lo[i])
    unclipped = top(s.beta[j], s.g[j] - s.g[i], eta)
    new_j = min(max(unclipped, L), H)
    return Move((i, j), (total - new_j, new_j), eta, L, H, unclipped)


def step_alone(s: State, j: int) -> Move:
    """With no equality to keep, one multiplier can move by itself. Its parabola has slope gⱼ and η = Kⱼⱼ."""
    unclipped = top(s.beta[j], s.g[j], s.K[j, j])
    new_j = min(max(unclipped, s.lo[j]), s.hi[j])
    return Move((j,), (new_j,), s.K[j, j], s.lo[j], s.hi[j], unclipped)


def next_move(s: State, groups: Sequence[Group], rule: PairRule) -> Move:
    """A step on the rule's pair in the worst group; or with no groups, on the multiplier with the steepest slope."""
    if not groups:
        return step_alone(s, int(np.maximum(rising(s), -falling(s)).argmax()))
    worst = s if len(groups) == 1 else max((within(s, group) for group in groups), key=gap)
    i, j = rule(worst, *worst_pair(worst))
    return step(s, i, j)


# 4. Update the gradient


def update(s: State, move: Move) -> None:
    """g = p − Kβ, so a change in βₖ takes that multiple of K's row k from it."""
    for k, value in zip(move.rows, move.values, strict=True):
        s.g[:] -= (value - s.beta[k]) * s.K[k]
        s.beta[k] = value


# 5. Stop


def violation(s: State, groups: Sequence[Group]) -> Num:
    """At most 0 at the optimum. With no groups b is 0, and every g must be on the right side of that."""
    if not groups:
        steepest: Num = max(rising(s).max(), -falling(s).min())
        return steepest
    return gap(s) if len(groups) == 1 else max(gap(within(s, group)) for group in groups)


def optimise(s: State, groups: Sequence[Group], rule: PairRule, tol: float, max_steps: int) -> int:
    """Take steps until the violation is at most `tol`. Returns how many were taken."""
    for taken in range(max_steps):
        if violation(s, groups) <= tol:
            return taken
        move = next_move(s, groups, rule)
        if abs(move.values[-1]) == inf:  # the dual has no maximum: a hard margin that does not exist
            return taken
        update(s, move)
    return max_steps


# 6. Find b


def offset(s: State) -> Num:
    """The middle of  max { g : β can rise } ≤ b ≤ min { g : β can fall },  or its only end."""
    ends = [end for end in (rising(s).max(), falling(s).min()) if abs(end) < inf]
    return sum(ends) / len(ends)


def fit(K: Array, y: Array, C: Num, tol: float = TOL, max_steps: int = 100_000) -> tuple[Array, Num]:
    """The whole algorithm for the soft margin: α and b, from the Gram matrix, labels ±1 and a finite C > 0."""
    K = K if K.dtype == object else K.astype(float)
    groups = [Group(members=np.full(len(y), True), total=0)]
    p = y + 0 * K[0]  # the labels, as Fractions if K has them
    s = start(K, p, lo=np.minimum(C * p, 0 * p), hi=np.maximum(C * p, 0 * p), groups=groups)
    taken = optimise(s, groups, second_order, tol, max_steps)
    if not gap(s) <= tol:
        raise NotConvergedError(say("After {steps:,} steps SMO has not reached the optimum.", steps=taken))
    return y * s.beta, offset(s)


# The same for a problem of any model and size. These hand it to `solving/`, which comes back to the steps above.


def solve(
    problem: Problem, *, rule: str | PairRule = "second-order", tol: float = TOL, max_steps: int | None = None
) -> Solution:
    """SMO's own result, which meets the KKT conditions to `tol`; or `NotConvergedError`."""
    from svmqp.solving.by_smo import smo_alone

    return smo_alone(problem, rule, tol, max_steps)


def trace(
    problem: Problem,
    *,
    alpha: Values | None = None,
    alpha_star: Values | None = None,
    b: Value | None = None,
    pair: ArrayLike | None = None,
    rule: str | PairRule = "second-order",
    steps: int = 100,
    tol: float = TOL,
    exact: bool | None = None,
) -> Trace:
    """Up to `steps` steps as data, from `alpha` and `b` (by default 0), in fractions where the numbers allow.

    Rows count from 0, so `pair=(0, 1)` forces the first step onto α₁ and α₂. A list of pairs forces as many steps.
    """
    from svmqp.solving.recorder import Recorder

    return Recorder(problem, alpha, alpha_star, b, exact).run(pair, rule, steps, tol)
