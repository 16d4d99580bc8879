"""A student's whole solver climbs a ladder of small problems."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from svmqp.core.conventions import ConventionsLike
from svmqp.core.inputs import Real, read_positive
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.homework.checker import Checker
from svmqp.homework.mistakes import Mistake
from svmqp.homework.solvers import causes, returned, running
from svmqp.homework.solvers.ladder import HARD_C, Rung, ladder
from svmqp.homework.solvers.report import SolverReport
from svmqp.homework.solvers.returned import Reading
from svmqp.homework.solvers.running import StudentCode
from svmqp.models.model import Model
from svmqp.reading import Unreadable
from svmqp.text.messages import joined, say
from svmqp.text.numbers import decimal, vector

_TRIALS = 3  # runs that must agree, before code that leaves the global random numbers alone is taken not to be random
_OTHER_NAMES = {"c": "C", "eps": "epsilon", "lambda_": "lam", "lmbda": "lam", "lambd": "lam", "gram": "K"}


class _Climb(NamedTuple):
    """One run, up to its first failure. `results` has the numbers that it returned."""

    results: list[bytes]
    drew: bool
    passed: int
    failure: Mistake | None = None
    cause: Mistake | None = None
    printed: str = ""


def check_solver(
    fit: StudentCode,
    model: Model | str = "soft",
    *,
    offset: bool = True,
    conventions: ConventionsLike = None,
    tolerance: float = 0.01,
    repeats: int = 20,
    time_limit: float = 10,
) -> SolverReport:
    """Call `fit(X, y)` on each problem, with the model's parameters and `kernel` or `K`, as far as it has such names.

    It may return the multipliers, w and the scalars, or some of them, in any order; a dict or an object with those
    names; or a fitted scikit-learn estimator. Each number may be off by `tolerance` times the largest entry.
    A random solver is run `repeats` times, and each call is ended after `time_limit` seconds.
    """
    program = (model if isinstance(model, Model) else Model(model)).program
    if not offset:
        program = program.without_offset()
    if not (isinstance(repeats, int) and repeats > 0):
        raise InputError(say("repeats must be a whole number above 0."))
    rungs = ladder(program)
    taken = [rung for rung in rungs if _arguments(fit, rung.problem) is not None]
    if not taken:
        names = ", ".join(letter.keyword for letter in program.parameters)
        raise InputError(say("The function must have parameters with these names: {names}.", names=names))
    checkers = [Checker(rung.problem, conventions=conventions, tolerance=tolerance) for rung in taken]
    seconds = float(read_positive(time_limit, "time_limit"))

    climbs: list[_Climb] = []
    for seed in range(repeats):
        climbs.append(_climb(fit, taken, checkers, seconds, seed))
        is_random = any((climb.results, climb.passed) != (climbs[0].results, climbs[0].passed) for climb in climbs)
        is_settled = len(climbs) >= _TRIALS and not (is_random or climbs[0].drew)
        if is_settled or (climbs[-1].failure and climbs[-1].failure.code == "timed-out"):
            break
    skipped = tuple(rung.name for rung in rungs if rung not in taken)
    return _report(climbs if is_random else climbs[:1], taken, skipped)


def _arguments(fit: StudentCode, problem: Problem) -> Mapping[str, object] | None:
    """The keyword arguments for this problem, or None if the function cannot be told about it."""
    offered: dict[str, object] = {"kernel": problem.kernel, "K": problem.gram()}
    for keyword, given in problem.parameters.items():
        offered[keyword] = float(given) if isinstance(given, Real) else given.floats.copy()
    names = running.arguments(fit, len(_data(problem)), offered, _OTHER_NAMES)
    needed = set() if problem.C is not None and problem.C >= HARD_C else set(problem.parameters)
    if not needed <= set(names.values()) or not (problem.is_linear or {"kernel", "K"} & set(names.values())):
        return None
    return {parameter: offered[name] for parameter, name in names.items()}


def _data(problem: Problem) -> list[object]:
    return [problem.X.copy()] if problem.program.task == Task.ENCLOSE else [problem.X.copy(), problem.y.copy()]


def _climb(fit: StudentCode, rungs: list[Rung], checkers: list[Checker], seconds: float, seed: int) -> _Climb:
    results, drew = [], False
    for passed, (rung, checker) in enumerate(zip(rungs, checkers, strict=True)):
        attempt = running.run(partial(fit, *_data(rung.problem), **_arguments(fit, rung.problem) or {}), seconds, seed)
        failure, cause, drew = attempt.failure, None, drew or attempt.drew
        if failure is None:
            try:
                readings = returned.readings(attempt.returned, rung.problem)
                results.append(np.concatenate(list(readings[0].values())).tobytes())
                failure, cause = _judge(checker, readings)
            except Unreadable as why:
                failure = Mistake("unreadable", say("Its result could not be read. {why}", why=why))
        if failure:
            return _Climb(results, drew, passed, failure, cause, attempt.printed)
    return _Climb(results, drew, len(rungs))


def _judge(checker: Checker, readings: list[Reading]) -> tuple[Mistake | None, Mistake | None]:
    """What is wrong with the reading that gets farthest, and why; or nothing, if one is right."""
    for name, numbers in readings[0].items():
        if not np.isfinite(numbers).all():
            message = say(
                "Its {part} is not finite: {numbers}. Is something divided by 0, or averaged over no points?",
                part=name,
                numbers=_shown(numbers),
            )
            return Mistake("not-finite", message), None
    judged = []
    for reading in readings:
        if (result := checker.check(reading)).correct:
            return None, None
        judged.append((reading, result))
    reading, result = max(judged, key=lambda each: sum(part.status == "correct" for part in each[1].parts.values()))
    name, part = next((name, part) for name, part in result.parts.items() if part.status != "correct")
    told = say("It returned {part} = {numbers}.", part=name, numbers=_shown(reading[name]))
    message = joined([told, part.message, say("A right answer: {answer}.", answer=checker.answer(name))])
    is_read = all(part.status != "unreadable" for part in result.parts.values())
    return Mistake(part.mistake or "unreadable", message), causes.find(checker, reading, result) if is_read else None


def _shown(numbers: Array) -> str:
    return decimal(numbers.item()) if numbers.size == 1 else vector(numbers, write=decimal)


def _report(climbs: list[_Climb], rungs: list[Rung], skipped: tuple[str, ...]) -> SolverReport:
    tally: dict[str, tuple[int, int]] = {}
    for k, rung in enumerate(rungs):
        if reached := sum(climb.passed >= k for climb in climbs):
            tally[rung.name] = sum(climb.passed > k for climb in climbs), reached
    worst = min(climbs, key=lambda climb: climb.passed)
    if worst.failure is None:
        return SolverReport(tally, skipped, runs=len(climbs), runs_passed=len(climbs))
    return SolverReport(
        tally,
        skipped,
        failed=rungs[worst.passed],
        mistake=worst.failure.code,
        message=joined([worst.failure.message, worst.cause.message], "\n") if worst.cause else worst.failure.message,
        cause=worst.cause.code if worst.cause else None,
        runs=len(climbs),
        runs_passed=sum(climb.failure is None for climb in climbs),
        printed=worst.printed,
    )
