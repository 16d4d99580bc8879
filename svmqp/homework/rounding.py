"""How near a typed number must be. Rounding is allowed once, on the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from flint import fmpq

from svmqp.core.inputs import Value, parse
from svmqp.core.rational import rational
from svmqp.errors import InputError
from svmqp.homework.ranges import Box
from svmqp.homework.typed.amount import ZERO, Amount, Q
from svmqp.text.messages import say

PASTED_DIGITS = 5  # a decimal this long is taken to be a solver's output…
PASTED_ERROR = fmpq(1, 1000)  # …which may be off by this share of the largest entry…
MAX_DRIFT = fmpq(1, 100)  # …if that moves f(x) by no more than this share of the margin
SOLVER_ZERO = fmpq(1, 10**6)  # of the largest entry, as 2.7e-09 is…
LARGEST_SOLVER_ZERO = fmpq(1, 10**4)  # …however large that entry is
WORKED_DIGITS = 3  # the result of a calculation with decimals counts as having at least this many
_LAST_BIT = fmpq(1, 2**52)
_NOISE_FROM_OTHERS = fmpq(1, 1000)  # the share of the largest entry's noise that reaches the others


@dataclass(frozen=True)
class Rounding:
    """With no `tolerance`, a decimal stands for all that rounds or truncates to it. With one, every number may be off
    by that share of the largest entry.
    """

    tolerance: Q | None = None
    pasted: bool = True  # whether long decimals and tiny ones may be a solver's output
    noisy: bool = True  # whether the key's own rounding error is allowed for
    lenient: bool = False  # whether a one-digit decimal counts as rounded, to tell a student that this is the trouble
    spare: Q = ZERO  # a further share of the largest entry, for work that goes on from rounded numbers
    in_floats: bool = False  # whether the answer came as Python floats, which cannot be nearer than their last bit

    def boxes(self, entries: Sequence[Amount], noise: Q, least_size: Q = ZERO, unit: Q = ZERO) -> list[Box]:
        """The true values that each entry may stand for. Those are known to a share `noise` of themselves, or of
        `unit` if that is larger. `least_size` stands in for the largest entry where all should be 0.
        """
        size = max([least_size, *(abs(x.value) for x in entries)])
        noise = max(noise if self.noisy else ZERO, _LAST_BIT if self.in_floats else ZERO)
        share = max(self.spare, self.tolerance or ZERO)
        if self.tolerance is None and self.pasted and any(map(is_pasted, entries)):
            share = max(share, PASTED_ERROR)
        least_error, least_scale = share * size, max(least_size, unit, _NOISE_FROM_OTHERS * size)
        boxes = []
        for x in entries:
            unknown = noise * max(abs(x.value), least_scale)
            box = Box.around(x.value, max(least_error, unknown))
            if self.tolerance is None and (x.digits or x.worked_to):
                rounded = self._rounded(x, size, unknown)
                box = Box(min(box.low, rounded.low), max(box.high, rounded.high))
            boxes.append(box)
        return boxes

    def _rounded(self, x: Amount, size: Q, unknown: Q) -> Box:
        """What x stands for by its own digits."""
        if self.pasted and self.is_zero(x, size):
            return Box(min(x.low, ZERO), max(x.high, ZERO))
        if self.lenient and x.digits == 1:
            return Box.around(x.value, x.step / 2)
        if x.worked_to and x.value:
            x = _as_if_typed(x)
        if not x.is_rounded:
            return Box.around(x.value)
        # 0.24999999999999997 may be 0.25, and then does not truncate to 0.24.
        if x.value > 0:
            return Box(x.low - unknown, x.high - unknown)
        return Box(x.low + unknown, x.high + unknown)

    def is_zero(self, x: Amount, size: Q) -> bool:
        """Whether x is what a solver prints for 0, beside entries of this size."""
        share = max(SOLVER_ZERO, (self.tolerance or ZERO) / 100)
        return bool(x.digits and abs(x.value) <= min(share * size, LARGEST_SOLVER_ZERO))


def _as_if_typed(result: Amount) -> Amount:
    """The result of a calculation may be off in the last place, as a number with so many digits may."""
    size = abs(result.value)
    leading_place = (Decimal(int(size.p)) / int(size.q)).adjusted()
    step = fmpq(10) ** (leading_place + 1 - max(result.worked_to, WORKED_DIGITS))
    typed = Amount(size, size - step / 2, size + step)
    return typed if result.value > 0 else -typed


def is_short(x: Amount) -> bool:
    """Whether x was rounded by hand."""
    return 1 < max(x.digits, x.worked_to) < PASTED_DIGITS


def is_pasted(x: Amount) -> bool:
    """Whether x is a long decimal. A whole number is none, however long."""
    return x.digits >= PASTED_DIGITS and not x.text.lstrip("-").isdigit()


def read(tolerance: Value | None) -> Rounding:
    if tolerance is None:
        return Rounding()
    share = 0 if isinstance(tolerance, str) and tolerance == "exact" else parse(tolerance)
    if share is None or not 0 <= share < 1:
        raise InputError(
            say('The tolerance is "exact", or a share below 1 such as 0.01, not {given:.40}.', given=repr(tolerance))
        )
    return Rounding(rational(share))
