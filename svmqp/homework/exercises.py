"""Fresh exercises: small whole-number points, whose answer is in tidy fractions.

A few random points are solved until their answer is tidy. More are then added beyond the margin, which changes
nothing; or on it, which makes α not unique.
"""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from svmqp import options
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.errors import InputError
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError
from svmqp.solving.solution import Solution
from svmqp.text.messages import Quoted, in_words, say

MAX_POINTS = 12
_ATTEMPTS = 20_000
_LARGEST_MULTIPLIER = 5
# Few answers have small denominators, so a large class needs larger ones for everyone's numbers to differ.
_DENOMINATORS = {5: 12, 30: 30, 200: 60}  # by the most students
_LARGEST_DENOMINATOR = 100
_PATIENCE = 1500  # attempts in a row that find no new multipliers, before some are used again

Sample: TypeAlias = tuple[tuple[int, ...], int]  # a point with its label or target
Answer: TypeAlias = tuple[Fraction, ...]


@dataclass(frozen=True)
class Kind:
    """`choices` has the values to draw from for each of `svmqp.options`.

    `core` has the numbers of points to solve first. Where every point changes the answer, it is empty.
    """

    parts: Mapping[str, int]  # what is asked, with its points
    choices: Mapping[str, Sequence[object]] = field(default_factory=dict)
    core: Sequence[int] = (3, 3, 4)
    most_points: int = MAX_POINTS
    needs_slack: bool = False
    leeway: int = 1  # times the usual largest denominator


_PRICES = (1, 2, Fraction(1, 2))
_SHARES = (Fraction(1, 2), Fraction(2, 5), Fraction(3, 5), Fraction(3, 4), Fraction(4, 5))
_CAPS = (*_SHARES, Fraction(1, 3), Fraction(2, 3), Fraction(3, 8), Fraction(5, 12), Fraction(3, 10))
_WITH_SLACK = {"alpha": 3, "w": 2, "b": 2, "slack": 2, "objective": 1}
_NO_OFFSET = {"alpha": 4, "support": 2, "w": 2, "objective": 2}
_TUBE = {"alpha": 2, "alpha_star": 2, "support": 2, "w": 2, "b": 2}
KINDS = {
    "hard": Kind({"alpha": 3, "support": 1, "w": 2, "b": 2, "margin": 2}),
    "soft": Kind(_WITH_SLACK, {"C": _PRICES}, core=[4], needs_slack=True),
    "kernel": Kind({"alpha": 4, "support": 1, "b": 2, "decision": 3}, {"kernel": ["poly"], "degree": [2]}, core=[4]),
    "svr": Kind(_TUBE, {"epsilon": [1], "C": _PRICES}),
    "no-offset": Kind(_NO_OFFSET, {"no-offset": [True], "C": _PRICES}, core=(2, 3, 4)),
    "squared-slack": Kind(_WITH_SLACK, {"model": ["squared-slack"], "C": _PRICES}, core=(2, 3, 3)),
    "pegasos": Kind(_NO_OFFSET, {"model": ["pegasos"], "lam": _PRICES}, core=(), most_points=6),
    "least-squares": Kind(_WITH_SLACK, {"model": ["least-squares"], "C": _PRICES}, core=(), most_points=4),
    "squared-svr": Kind(_TUBE, {"model": ["squared-svr"], "epsilon": [1], "C": _PRICES}, core=(2, 3, 3)),
    "nu-svc": Kind(
        {"alpha": 4, "w": 2, "b": 2, "rho": 2}, {"model": ["nu-svc"], "nu": _SHARES}, core=(), most_points=6, leeway=5
    ),
    "nu-svr": Kind(
        {"alpha": 2, "alpha_star": 2, "w": 2, "b": 2, "epsilon": 2},
        {"model": ["nu-svr"], "nu": _SHARES, "C": (2, 3, 4, 5)},
        core=(),
        most_points=6,
    ),
    "one-class": Kind(
        {"alpha": 4, "support": 2, "w": 2, "rho": 2}, {"model": ["one-class"], "nu": _SHARES}, core=(), most_points=6
    ),
    "ball": Kind(
        {"alpha": 4, "support": 2, "centre": 2, "squared_radius": 2},
        {"model": ["ball"], "C": _CAPS},
        core=(3, 4),
        leeway=3,
    ),
}
WITH_MANY_OPTIMA = ("hard", "soft", "kernel", "svr")  # the kinds that can be made so that α is not unique


def exercise(seed: int | str, kind: str = "hard", *, points: int | None = None, unique: bool = True) -> Problem:
    """The same arguments give the same problem. With `unique=False`, α has many optima."""
    return variants(seed, kind, 1, points=points, unique=unique)[0][1].problem


def variants(
    seed: int | str, kind: str, count: int, *, points: int | None = None, unique: bool = True
) -> list[tuple[options.Options, Solution]]:
    """So many solved problems, each with the options that state it. Their multipliers differ if they can."""
    if kind not in KINDS:
        raise InputError(say("The kind is one of {kinds}, not {kind}.", kinds=", ".join(KINDS), kind=Quoted(kind)))
    if not unique and kind not in WITH_MANY_OPTIMA:
        raise InputError(say("Only the kinds {kinds} can have many optimal α.", kinds=in_words(WITH_MANY_OPTIMA)))
    least, most = 3 if unique else 4, KINDS[kind].most_points
    points = min(5, most) if points is None else points
    if not least <= points <= most:
        raise InputError(
            say("This kind of exercise has from {least} to {most} points, not {n}.", least=least, most=most, n=points)
        )
    denominator = next((limit for size, limit in _DENOMINATORS.items() if count <= size), _LARGEST_DENOMINATOR)
    search = _Search(random.Random(f"{seed} {kind} {points} {unique}"), KINDS[kind], points, unique, denominator)
    return list(itertools.islice(search.problems(), count))


def multipliers(solution: Solution) -> Answer:
    """The sizes of the multipliers that are not 0. Students who share these could copy from each other."""
    assert solution.exact is not None
    return tuple(sorted(abs(beta) for beta in solution.exact.beta if beta))


@dataclass
class _Search:
    rng: random.Random
    kind: Kind
    points: int
    unique: bool
    denominator: int
    used: set[Answer] = field(default_factory=set)

    def problems(self) -> Iterator[tuple[options.Options, Solution]]:
        failures = 0
        while failures < _ATTEMPTS:
            if failures == _PATIENCE:
                self.used.clear()
            setting = self._setting()
            if solution := self._attempt(setting):
                self.used.add(multipliers(solution))
                yield setting, solution
            failures = 0 if solution else failures + 1
        raise InputError(say("No tidy exercise turned up. Try another seed, or fewer points."))

    def _setting(self) -> options.Options:
        setting = {
            name: values[0] if len(values) == 1 else self.rng.choice(values)
            for name, values in self.kind.choices.items()
        }
        if "kernel" in setting:  # (x·z)² sends x and −x to one place, which leaves room for many α
            setting["coef0"] = int(self.unique)
        return setting

    def _candidates(self, setting: options.Options) -> list[Sample]:
        task = options.task(setting)
        if task == Task.REGRESS:
            return [((x,), y) for x in range(max(7, self.points + 1)) for y in range(10)]
        is_centred = "kernel" in setting or (task == Task.CLASSIFY and not options.model(setting).program.scalars)
        places = itertools.product(range(-2, 3) if is_centred else range(6), repeat=2)
        return [(x, y) for x in places for y in ([1] if task == Task.ENCLOSE else [1, -1])]

    def _attempt(self, setting: options.Options) -> Solution | None:
        candidates = self._candidates(setting)
        self.rng.shuffle(candidates)
        size = self.rng.choice(self.kind.core) if self.kind.core else self.points
        chosen = candidates[: min(size, self.points if self.unique else self.points - 1)]
        core = _solved(chosen, setting)
        if core is None or not self._is_tidy(core) or multipliers(core) in self.used:
            return None
        if self.kind.needs_slack and not core.slack.any():
            return None
        if len(chosen) < self.points:
            self._fill_up(chosen, candidates, _room(core, candidates))
        # Class +1 comes first, so that --pos and --neg number the points in the same way.
        by_class = options.task(setting) == Task.CLASSIFY
        chosen.sort(key=lambda sample: (-sample[1] if by_class else 0, *sample[0]))
        whole = _solved(chosen, setting) if len(chosen) == self.points else None
        if whole is None or whole.alpha_is_unique != self.unique or not self._is_tidy(whole):
            return None
        if "kernel" in setting and _solved(chosen, {}):  # a line would do, so the kernel would teach nothing
            return None
        return whole

    def _fill_up(self, chosen: list[Sample], candidates: list[Sample], room: dict[Sample, Fraction]) -> None:
        """With points beyond the margin; and first with up to two on it, if α is to have many optima."""
        on_margin = [sample for sample in candidates if room[sample] == 0 and sample not in chosen]
        beyond = [sample for sample in candidates if room[sample] > 0]
        for x, y in beyond if self.unique else on_margin[:2] + beyond:
            if len(chosen) < self.points and all(x != place for place, _ in chosen):
                chosen.append((x, y))

    def _is_tidy(self, solution: Solution) -> bool:
        exact = solution.exact
        assert exact is not None
        numbers = [*exact.beta, exact.b, *exact.decision, *(() if exact.w is None else exact.w)]
        if any(x.denominator > self.denominator * self.kind.leeway for x in numbers):
            return False
        low, high = exact.b_interval
        return bool(exact.squared_norm > 0 and low == high and max(abs(exact.beta)) <= _LARGEST_MULTIPLIER)


def _solved(samples: list[Sample], setting: options.Options) -> Solution | None:
    X, y = zip(*samples, strict=True)
    has_y = options.task(setting) != Task.ENCLOSE
    if len(set(X)) < len(X) or (has_y and len(set(y)) < 2):
        return None
    try:
        return solve(options.on_data(setting, X, y if has_y else None))
    except (NotSeparableError, InputError):  # an InputError says that ν is too large for these classes
        return None


def _room(core: Solution, candidates: list[Sample]) -> dict[Sample, Fraction]:
    """How far each lies beyond the margin, inside the tube, or inside the region."""
    assert core.exact is not None
    f = dict(zip(candidates, core.exact.decision_function([x for x, _ in candidates]), strict=True))
    match core.problem.program.task:
        case Task.CLASSIFY:
            return {(x, y): y * f[x, y] - 1 for x, y in candidates}
        case Task.REGRESS:
            return {(x, y): core.problem.epsilon.exact - abs(y - f[x, y]) for x, y in candidates}
    return f
