"""Linear equations solved as at school: solve one for one unknown, put that into the others, and repeat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from svmqp.core.rational import Number
from svmqp.derivation.multipliers import total

_SMALLEST_PIVOT = 0.01  # in floats, as a share of the largest coefficient: a smaller one would magnify rounding


@dataclass(frozen=True)
class LinearEquation:
    """Σ left[u]·u = right, over the unknowns u. It keeps its `label` as unknowns are taken out of it."""

    label: int
    left: Mapping[int, Number]
    right: Number


@dataclass(frozen=True)
class Substitution:
    """The equation `label` gives  unknown = constant + Σ terms[u]·u,  and with that the others become `changed`."""

    label: int
    unknown: int
    constant: Number
    terms: Mapping[int, Number]
    changed: Sequence[LinearEquation]


@dataclass(frozen=True)
class Elimination:
    """`left_over` are the equations that ended as 0 = something. If there are none, the solution is unique."""

    equations: Sequence[LinearEquation]
    substitutions: Sequence[Substitution]
    left_over: Sequence[LinearEquation]

    def solution(self) -> dict[int, Number]:
        values: dict[int, Number] = {}
        for step in reversed(self.substitutions):
            values[step.unknown] = total([step.constant, *(c * values[u] for u, c in step.terms.items())])
        return values

    def direction(self, unknowns: Sequence[int], one: Number) -> dict[int, Number]:
        """A change of the unknowns that changes no left side. The first that was not solved for changes by 1."""
        solved = {step.unknown for step in self.substitutions}
        first, *others = (u for u in unknowns if u not in solved)
        values = {first: one} | dict.fromkeys(others, 0 * one)
        for step in reversed(self.substitutions):
            values[step.unknown] = total([0 * one, *(c * values[u] for u, c in step.terms.items())])
        return values


def numbered(rows: Sequence[tuple[Mapping[int, Number], Number]]) -> list[LinearEquation]:
    """Equations from their left and right sides."""
    return [LinearEquation(k, {u: c for u, c in left.items() if c}, right) for k, (left, right) in enumerate(rows, 1)]


def eliminate(equations: Sequence[LinearEquation]) -> Elimination:
    remaining, substitutions = list(equations), []
    while any(equation.left for equation in remaining):
        pivot, unknown = _easiest(remaining)
        factor = pivot.left[unknown]
        constant, terms = pivot.right / factor, {u: -c / factor for u, c in pivot.left.items() if u != unknown}
        others = [equation for equation in remaining if equation is not pivot]
        remaining = [_substituted(equation, unknown, constant, terms) for equation in others]
        changed = [new for new, old in zip(remaining, others, strict=True) if new is not old]
        substitutions.append(Substitution(pivot.label, unknown, constant, terms, changed))
    return Elimination(equations, substitutions, remaining)


def _easiest(equations: Sequence[LinearEquation]) -> tuple[LinearEquation, int]:
    """The shortest equation, and in it an unknown with the factor ±1 if there is one."""
    choices = [(equation, u) for equation in equations for u in equation.left]
    largest = max(abs(equation.left[u]) for equation, u in choices)
    if isinstance(largest, float):
        choices = [(equation, u) for equation, u in choices if abs(equation.left[u]) >= _SMALLEST_PIVOT * largest]

    def effort(choice: tuple[LinearEquation, int]) -> tuple[int, bool, bool, int]:
        equation, u = choice
        return len(equation.left), abs(equation.left[u]) != 1, bool(equation.right), -u

    return min(choices, key=effort)


def _substituted(
    equation: LinearEquation, unknown: int, constant: Number, terms: Mapping[int, Number]
) -> LinearEquation:
    if unknown not in equation.left:
        return equation
    factor, left = equation.left[unknown], {}
    for u in sorted({*equation.left, *terms} - {unknown}):
        if coefficient := total([equation.left.get(u, 0), factor * terms.get(u, 0)]):
            left[u] = coefficient
    return LinearEquation(equation.label, left, total([equation.right, -factor * constant]))
