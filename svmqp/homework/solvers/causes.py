"""Why a solver's result is wrong, where its numbers show it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from svmqp.core.problem import LINEAR, Problem
from svmqp.core.program import Cost
from svmqp.core.rational import Array, rationals
from svmqp.homework.checker import Checker
from svmqp.homework.mistakes import Mistake
from svmqp.homework.result import Result
from svmqp.homework.solvers.returned import Reading
from svmqp.homework.work import Work
from svmqp.text.messages import say
from svmqp.text.numbers import decimal, point

_SAME_B = 1e-4  # share of the margin within which a b is taken to come from a formula
_WITHIN_BOUNDS = ("feasible-not-optimal", "wrong-scale")


def find(checker: Checker, reading: Reading, result: Result) -> Mistake | None:
    problem = checker.key.problem
    solved = {part: numbers for part, numbers in reading.items() if part in ("alpha", "alpha_star", "beta", "w")}
    if all(result.parts[part].status == "correct" for part in solved):
        return _of_offset(checker, reading)
    for other, cause in _other_problems(problem):
        tolerance = checker.rounding.tolerance
        elsewhere = Checker(other, conventions=checker.setting.conventions, tolerance=tolerance)
        if elsewhere.check(solved).correct:
            return cause
    if any(part.mistake in _WITHIN_BOUNDS for part in result.parts.values()):
        return _of_progress(checker, reading)
    return None


def _other_problems(problem: Problem) -> Iterator[tuple[Problem, Mistake]]:
    """Problems that a solver may be solving by mistake."""
    program = problem.program
    if not problem.is_linear:
        yield (
            problem.replace(kernel=LINEAR),
            Mistake("kernel-ignored", say("It solves the problem without its kernel.")),
        )
    b = next((scalar for scalar in program.offsets if scalar.name == "b"), None)
    if b and program.has_free_offset:
        message = say("It solves the problem with no offset. A free b needs the constraint Σαᵢyᵢ = 0 in the dual.")
        yield problem.with_program(program.without_offset()), Mistake("no-offset", message)
        message = say("It treats b as one more weight, so that b² is minimised too. The SVM leaves b out of the norm.")
        penalised = replace(program, costs={**program.costs, b: Cost(squared=program.norm / 2)})
        yield problem.with_program(penalised), Mistake("offset-penalised", message)


def _multipliers(checker: Checker, reading: Reading) -> Array | None:
    answers = {part: rationals(numbers) for part, numbers in reading.items()}
    return Work(checker.key, checker.setting.conventions, answers, {}).multipliers()


def _of_offset(checker: Checker, reading: Reading) -> Mistake | None:
    """For right multipliers with a wrong b."""
    key, alpha = checker.key, _multipliers(checker, reading)
    if "b" not in reading or not key.program.offsets:
        return None
    b = reading["b"].item() * checker.setting.conventions.b_sign
    if b == 0:
        return Mistake("no-offset", say("It returns b = 0. Find b from a point on the margin."))
    if alpha is None:
        return None
    instance, scores = key.instance, key.scores_of(key.instance.beta(alpha))
    each = key.constants_to_meet(scores).astype(float)
    near_zero = _SAME_B * float(max(abs(alpha).flat))
    at_bound = (alpha.astype(float) <= near_zero) | (abs((alpha - instance.price).astype(float)) <= near_zero)
    for first, second in combinations(map(tuple, np.argwhere(at_bound)), 2):
        if abs((each[first] + each[second]) / 2 - b) <= _SAME_B * float(key.unit):
            message = say(
                "Its b is (b₁ + b₂)/2 for {first} and {second}, whose multipliers are both at a bound. That suits "
                "those two points but not the others. When the multipliers are final, find b from all the points.",
                first=point(first[1]),
                second=point(second[1]),
            )
            return Mistake("midpoint-b", message)
    return None


def _of_progress(checker: Checker, reading: Reading) -> Mistake | None:
    """For multipliers that meet the dual's constraints."""
    key, alpha = checker.key, _multipliers(checker, reading)
    if alpha is None:
        return None
    instance, beta = key.instance, key.instance.beta(alpha)
    imbalance = abs(instance.pull(alpha) - instance.linear_cost).max(initial=0)
    if float(imbalance) > _SAME_B * float(abs(alpha).sum()):
        return None
    reached = instance.dual_objective(alpha, beta @ key.scores_of(beta))
    if reached < 0 and not instance.linear_cost.any():
        message = say(
            "Its dual objective is {reached}, which is below that of α = 0, so some step goes the wrong way. "
            "check_smo_step can find the fault.",
            reached=decimal(reached, 4),
        )
        return Mistake("bad-step", message)
    message = say(
        "It stopped while the dual objective could still rise, at {reached} of {best}. Go on until no point violates "
        "KKT. If it does so already, a step may be at fault, which check_smo_step can show.",
        reached=decimal(reached, 6),
        best=decimal(key.objective, 6),
    )
    return Mistake("stopped-early", message)
