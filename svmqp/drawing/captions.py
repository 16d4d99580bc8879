"""The short texts in a picture."""

from collections.abc import Sequence
from typing import SupportsFloat

import numpy as np

from svmqp.core.given import Given
from svmqp.core.problem import Problem
from svmqp.core.program import Hinge, Task
from svmqp.core.rational import Array
from svmqp.text import numbers
from svmqp.text.messages import Quoted

_LONGEST = 7  # characters of a fraction
_DIGITS = 3
_AT_CAP = 1e-12


def short(x: SupportsFloat) -> str:
    """1/4 as it is; anything longer to three digits, or to the nearest whole number."""
    if numbers.is_short(x) and len(written := numbers.number(x)) <= _LONGEST:
        return written
    size = abs(float(x))
    return numbers.decimal(x, len(f"{size:.0f}") if 100 <= size < 1e6 else _DIGITS)


def equals(name: str, x: SupportsFloat) -> str:
    """α₁ = 1/4, or α₁ ≈ 0.123."""
    written = short(x)
    is_whole_story = written == numbers.number(x) and not numbers.is_rounded(x)
    return f"{name} {'=' if is_whole_story else '≈'} {written}"


def coordinates(x: Sequence[SupportsFloat] | Array) -> str:
    return short(x[0]) if len(x) == 1 else numbers.vector(x, write=short)


def length(square: SupportsFloat) -> str:
    """√square, as 2√2 or in decimals."""
    written = numbers.root(square)
    return written if len(written) < _LONGEST else short(float(square) ** 0.5)


def indexed(letter: str, row: int) -> str:
    """α₃, or α₃* for the letter α*."""
    return letter[0] + numbers.subscript(row + 1) + letter[1:]


def multiplier(problem: Problem, multipliers: Array, row: int) -> str:
    """The largest of a point's multipliers. One at its cap says so, if the cap has a letter: α₃ = C."""
    k = int(abs(multipliers[:, row]).argmax())
    family, alpha = problem.program.families[k], multipliers[k, row]
    name = indexed(family.multiplier, row)
    if isinstance(family.penalty, Hinge) and problem.weights[row] == 1:
        is_at_cap = np.isclose(float(alpha), problem.instance().price[k, row], rtol=_AT_CAP, atol=0)
        cap = next((letter.name for letter in family.price.letters if Given.of(letter) == family.price), None)
        if is_at_cap and cap:
            return f"{name} = {cap}"
    return equals(name, alpha)


def class_names(problem: Problem) -> list[str]:
    """Those of the −1 and of the +1 class; none for a model without classes."""
    if problem.program.task != Task.CLASSIFY:
        return []
    return [Quoted(label).name for label in problem.classes] if problem.legend else ["−1", "+1"]


def coordinate_names(d: int) -> list[str]:
    """Coordinates are x⁽¹⁾ and x⁽²⁾, since x₁ and x₂ are points."""
    return ["x"] if d == 1 else [numbers.coordinate(j) for j in range(d)]


def feature_name(column: int) -> str:
    """φ⁽¹⁾(x) for column 0."""
    return f"{numbers.coordinate(column, 'φ')}(x)"
