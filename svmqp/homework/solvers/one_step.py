"""A student's single SMO step, against ours. A solver can reach the optimum in spite of a faulty step."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from svmqp import smo
from svmqp.core import conventions as conventions_
from svmqp.core.conventions import ConventionsLike
from svmqp.core.inputs import read_positive
from svmqp.core.problem import LINEAR, Problem
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.homework.mistakes import Mistake
from svmqp.homework.solvers import running
from svmqp.homework.solvers.ladder import Rung
from svmqp.homework.solvers.report import SolverReport
from svmqp.homework.solvers.returned import flat
from svmqp.homework.solvers.running import StudentCode
from svmqp.kernels import Kernel, Polynomial
from svmqp.models.classification import Classification
from svmqp.reading import Unreadable
from svmqp.solving.steps import SmoStep
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import decimal, subscript, vector

_SAME = 1e-6
_OTHER_NAMES = {"alphas": "alpha", "a": "alpha", "i1": "i", "i2": "j", "c": "C", "errors": "E", "labels": "y"}
_X: list[list[float]] = [[1, 2], [2, 1.5], [1.5, 3], [0.5, 0.5], [1, 1], [2.5, 2]]
_Y = [1, 1, 1, -1, -1, -1]
_C, _B = 2, -0.7


class _Trial(NamedTuple):
    name: Message
    alpha: list[float]
    pair: tuple[int, int]
    kernel: Kernel = LINEAR


_CASES = (
    _Trial(say("y₁ ≠ y₂, no clipping"), [0.1, 1.6, 0.4, 0.1, 1.3, 0.7], (4, 2)),
    _Trial(say("y₁ = y₂ = −1, no clipping"), [0.7, 0.4, 1.3, 0, 1.1, 1.3], (4, 5)),
    _Trial(say("y₁ ≠ y₂, clipped at L = 0"), [0.7, 0, 1.6, 1.6, 0.3, 0.4], (2, 4)),
    _Trial(say("y₁ ≠ y₂, clipped at L > 0"), [1.8, 0.4, 1.8, 1.3, 1.6, 1.1], (3, 2)),
    _Trial(say("y₁ ≠ y₂, clipped at H = C"), [2, 1.6, 1.1, 1.6, 1.3, 1.8], (1, 5)),
    _Trial(say("y₁ ≠ y₂, clipped at H < C"), [1.3, 2, 0.1, 0.3, 2, 1.1], (0, 5)),
    _Trial(say("y₁ = y₂, clipped at L = 0"), [0.4, 0.1, 1.8, 1.6, 0.4, 0.3], (1, 0)),
    _Trial(say("y₁ = y₂, clipped at L > 0"), [1.3, 2, 0.1, 1.6, 0, 1.8], (5, 3)),
    _Trial(say("y₁ = y₂, clipped at H = C"), [0.7, 0.3, 1.6, 0.7, 1.6, 0.3], (3, 4)),
    _Trial(say("y₁ = y₂, clipped at H < C"), [1.3, 0.3, 1.6, 1.3, 0.3, 1.6], (3, 4)),
    _Trial(say("both end at a bound"), [1.8, 0.4, 1.6, 1.6, 1.8, 0.4], (2, 1)),
    _Trial(say("kernel"), [1.1, 0.3, 0.4, 0, 0.7, 1.1], (2, 4), Polynomial(2)),
)


def check_smo_step(step: StudentCode, *, conventions: ConventionsLike = None, time_limit: float = 10) -> SolverReport:
    """Call `step` with those of `i`, `j`, `alpha`, `b`, `X`, `y`, `C`, `K`, `kernel` and `E` that it takes.

    It must optimise α[i] and α[j]. It returns the new α, or the two new values, and b if it finds one; or it changes
    `alpha` in place. With `conventions="offset=-b"`, its b is that of f(x) = w·x − b, as in Platt's paper.
    """
    b_sign, seconds = conventions_.read(conventions).b_sign, float(read_positive(time_limit, "time_limit"))
    tally: dict[str, tuple[int, int]] = {}
    skipped = []
    for case in _CASES:
        problem = Classification(_X, _Y, C=_C, kernel=case.kernel)
        offered = _offered(problem, case, b_sign)
        names = running.arguments(step, 0, offered, _OTHER_NAMES)
        if not {"i", "j", "alpha"} <= set(names.values()):
            raise InputError(say("The step needs parameters named i, j and alpha."))
        if not (problem.is_linear or {"K", "kernel"} & set(names.values())):
            skipped.append(case.name)
            continue
        attempt = running.run(partial(step, **{parameter: offered[name] for parameter, name in names.items()}), seconds)
        failure = attempt.failure or _judge(problem, case, attempt.returned, flat(offered["alpha"]), b_sign)
        tally[case.name] = (0, 1) if failure else (1, 1)
        if failure:
            start = say(
                "the step on {first} and {second} from α = {alpha} and b = {b}",
                first=f"α{subscript(case.pair[0] + 1)}",
                second=f"α{subscript(case.pair[1] + 1)}",
                alpha=vector(case.alpha, write=decimal),
                b=decimal(_B * b_sign),
            )
            failed = Rung(case.name, start, problem)
            return SolverReport(tally, tuple(skipped), failed, *failure, runs_passed=0, printed=attempt.printed)
    return SolverReport(tally, tuple(skipped))


def _offered(problem: Problem, case: _Trial, b_sign: int) -> Mapping[str, object]:
    alpha, K, (i, j) = np.array(case.alpha, float), problem.gram(), case.pair
    E = K @ (alpha * problem.y) + _B - problem.y
    data = {"X": problem.X.copy(), "y": problem.y.copy(), "C": float(_C), "K": K, "kernel": problem.kernel}
    return {"i": i, "j": j, "alpha": alpha, "b": _B * b_sign, "E": E, **data}


def _read(returned: object, case: _Trial, in_place: Array) -> tuple[Array, float | None]:
    """The new α, and b if there is one. A flag that says whether anything changed is passed over."""
    if isinstance(returned, Mapping):
        returned = [returned[key] for key in ("alpha", "alphas", "b") if key in returned]
    pieces = list(returned) if isinstance(returned, tuple | list) else [returned]
    numbers = flat([piece for piece in pieces if not isinstance(piece, bool | np.bool_ | None)])
    vectors = [flat(piece) for piece in pieces if piece is not None and flat(piece).size == len(in_place)]
    if vectors:
        singles = [
            piece for piece in pieces if isinstance(piece, float | np.floating | np.ndarray) and np.size(piece) == 1
        ]
        return vectors[0], flat(singles[0]).item() if singles else None
    if len(numbers) == len(in_place):
        return numbers, None
    if not np.array_equal(in_place, case.alpha) and len(numbers) < 2:
        return in_place, None if isinstance(returned, int) or not len(numbers) else numbers[0]
    if len(numbers) in (2, 3):
        alpha = np.array(case.alpha, float)
        alpha[list(case.pair)] = numbers[:2]
        return alpha, numbers[2] if len(numbers) == 3 else None
    if len(numbers) < 2:
        return in_place, None
    raise Unreadable(say("Return the new α, or the new α[i] and α[j], and then b."))


def _judge(problem: Problem, case: _Trial, returned: object, in_place: Array, b_sign: int) -> Mistake | None:
    try:
        alpha, b = _read(returned, case, in_place)
    except Unreadable as failure:
        return Mistake("unreadable", say("Its result could not be read. {why}", why=failure))
    ours = smo.trace(problem, alpha=case.alpha, b=_B, pair=case.pair, steps=1, exact=False)[0]
    if not np.allclose(alpha, ours.alpha, rtol=0, atol=_SAME):
        code, why = next(_faults_in_alpha(problem, ours, np.array(case.alpha), alpha))
        told = say(
            "It gives α = {yours}, where the step gives {ours}. There E = {errors}, η = {eta} and [L, H] = [{L}, {H}].",
            yours=vector(alpha, write=decimal),
            ours=vector(ours.alpha, write=decimal),
            errors=vector(ours.errors, write=decimal),
            eta=decimal(ours.eta),
            L=decimal(ours.L),
            H=decimal(ours.H),
        )
        return Mistake(code, joined([why, told]))
    if b is None:
        return None
    is_free = any(_SAME < ours.alpha[row] < _C - _SAME for row in ours.pair)
    low, high = (ours.b, ours.b) if is_free else sorted(ours.b_candidates)
    if low - _SAME <= b * b_sign <= high + _SAME:
        return None
    # Rounding can leave their multiplier a hair inside its bound, and the textbook's rule then takes b from it.
    from_free = [b_k for row, b_k in zip(ours.pair, ours.b_candidates, strict=True) if 0 < alpha[row] < _C]
    if any(abs(b * b_sign - b_k) <= _SAME for b_k in from_free):
        return None
    told = say("It gives b = {yours}, where the step gives {ours}.", yours=decimal(b), ours=decimal(ours.b * b_sign))
    return Mistake("wrong-b", joined([_fault_in_b(ours, b * b_sign), told]))


def _faults_in_alpha(problem: Problem, ours: SmoStep, before: Array, alpha: Array) -> Iterator[Mistake]:
    """Each fault that would give these numbers, the most telling first. Either of the pair may be the clipped one."""
    (i, j), K, y = ours.pair, problem.gram(), problem.y
    unclipped = float(ours.unclipped)
    if not np.isfinite(alpha).all():
        yield Mistake("not-finite", say("Is something divided by 0?"))
    if np.allclose(alpha, before):
        yield Mistake("no-step", say("It leaves α as it was. Check the sign of η, and the tests that skip a step."))
    if not np.allclose(np.delete(alpha, [i, j]), np.delete(before, [i, j])):
        yield Mistake("wrong-pair", say("It changes a multiplier outside the pair."))
    if abs((alpha - before) @ y) > _SAME:
        yield Mistake("unbalanced", say("It changes Σαy. The other multiplier must move by y₁y₂ times as much, back."))
    if np.isclose(alpha[j], unclipped):
        yield Mistake("not-clipped", say("It does not clip the new multiplier to [L, H]."))
    if unclipped != ours.clipped or alpha.min() < -_SAME or alpha.max() > _C + _SAME:
        yield Mistake("wrong-bounds", say("Check L and H. They differ for y₁ = y₂ and for y₁ ≠ y₂."))
    ratio = (alpha[j] - before[j]) / (unclipped - before[j])
    if ratio < 0:
        yield Mistake("wrong-direction", say("It moves the wrong way. Check the signs of η, of E₁ − E₂ and of y₂."))
    slips = [K[i, i] + K[j, j] + c * K[i, j] for c in (-1, 0, 1, 2)]
    slips += [2 * (K[k, k] - K[i, j]) for k in (i, j)] + [ours.eta / 2, 2 * ours.eta]
    if np.isclose(np.abs(slips), ours.eta / ratio).any():
        message = say("It divides by {yours}. That should be η = K₁₁ + K₂₂ − 2K₁₂.", yours=decimal(ours.eta / ratio))
        yield Mistake("wrong-eta", message)
    yield Mistake("wrong-length", say("The step y₂(E₁ − E₂)/η has the wrong length. Check E, η, and the clipping."))


def _fault_in_b(ours: SmoStep, b: float) -> Message:
    first, second = map(float, ours.b_candidates)
    if np.isclose(b, _B):
        return say("It leaves b as it was.")
    if np.isclose(b, (first + second) / 2):
        return say("(b₁ + b₂)/2 is only for when both multipliers end at a bound.")
    if np.isclose(b, [first, second]).any():
        return say("It takes b from a multiplier that ends at a bound. Use the one that is strictly inside.")
    return say("Check b₁ = b − E₁ − y₁Δα₁K₁₁ − y₂Δα₂K₁₂, and b₂ likewise.")
