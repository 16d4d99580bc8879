"""A typed number, together with the true values that it may stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

from flint import fmpq

from svmqp.core.rational import Array, fraction, rational
from svmqp.reading import Unreadable as Unreadable
from svmqp.text.messages import say
from svmqp.text.numbers import listing, number, root, surd

Q: TypeAlias = Any  # a python-flint rational
ZERO, ONE = fmpq(0), fmpq(1)
_OPEN_END = 1 - fmpq(1, 10**20)  # 0.25 does not truncate to 0.24
_ROOT_ERROR = fmpq(1, 10**60)
_LARGEST, _MAX_BITS = fmpq(10**50), 3000
_ROUNDED_DECIMAL, _ROUNDED_WHOLE = 2, 3  # from so many significant digits on, a number may be a rounding
_ROOT_BITS = 200  # a denominator this long comes from a root
_NEAR_DENOMINATOR, _NEAR = 10**12, fmpq(1, 10**65)
_MOST_SHOWN = 40


@dataclass(frozen=True, slots=True)
class Amount:
    """Every number from `low` to `high` rounds or truncates to `value`.

    Only a number that stands alone may be a rounding. A calculation is taken at face value, and its result is exact.
    """

    value: Q
    low: Q
    high: Q
    text: str = ""  # as typed, if it stands alone
    digits: int = 0  # the significant digits of a decimal, or of a long whole number
    step: Q = ZERO  # one unit in their last place
    worked_to: int = 0  # of a result: the most significant digits of any rounded decimal in its calculation

    @staticmethod
    def exactly(value: Q) -> "Amount":
        return Amount(value, value, value)

    @staticmethod
    def literal(text: str) -> "Amount":
        """A decimal of two significant digits or more may be a rounding, and so may a whole number of three."""
        typed = Decimal(text)
        value, (_, digits, exponent) = fmpq(*typed.as_integer_ratio()), typed.as_tuple()
        text = text.removesuffix(".")
        if not value or (text.isdigit() and len(digits) < _ROUNDED_WHOLE):
            return Amount(value, value, value, text)
        step = fmpq(10) ** int(exponent)
        if len(digits) < _ROUNDED_DECIMAL:
            return Amount(value, value, value, text, 1, step)
        return Amount(value, value - step / 2, value + step * _OPEN_END, text, len(digits), step)

    @staticmethod
    def result(value: Q, *inputs: "Amount") -> "Amount":
        digits = [x.digits if x.is_rounded and x.value.q != 1 else x.worked_to for x in inputs]
        return Amount(value, value, value, worked_to=max(digits))

    @property
    def is_rounded(self) -> bool:
        return bool(self.low != self.high)

    def agrees_with(self, other: "Amount") -> bool:
        """Whether the two can be one number, as in 2√2 = √8 ≈ 2.83."""
        return bool(abs(self.value - other.value) < max(self.step, other.step, _ROOT_ERROR))

    def checked(self) -> "Amount":
        if abs(self.value) > _LARGEST or max(self.value.q, self.low.q).bit_length() > _MAX_BITS:
            raise Unreadable(say("It has a number that is too large or too long."))
        return self

    def __neg__(self) -> "Amount":
        text = self.text
        if text:
            text = text[1:] if text.startswith("-") else f"-{text}"
        return Amount(-self.value, -self.high, -self.low, text, self.digits, self.step, self.worked_to)

    def __add__(self, other: "Amount") -> "Amount":
        return Amount.result(self.value + other.value, self, other)

    def __mul__(self, other: "Amount") -> "Amount":
        return Amount.result(self.value * other.value, self, other)

    def __str__(self) -> str:
        return self.text.replace("-", "−") if self.digits and self.text else show(self.value)


def simplest(x: Q) -> Q:
    """Roots are kept to 77 decimals, so √2·√2 just misses 2. This puts it back."""
    if x.q.bit_length() <= _ROOT_BITS:
        return x
    near = rational(fraction(x).limit_denominator(_NEAR_DENOMINATOR))
    return near if near and abs(near - x) < _NEAR * abs(x) else x


def show(x: Q) -> str:
    """As 1/4, √2/2 or 0.1234568."""
    if x.q.bit_length() > _ROOT_BITS and surd(square := fraction(simplest(x * x))):
        return root(square) if x > 0 else "−" + root(square)
    return number(fraction(x))


def show_all(entries: Sequence[Amount | Q] | Array) -> str:
    """A vector of rationals or of amounts, cut short if it is long."""
    shown = [str(x) if isinstance(x, Amount) else show(x) for x in entries[: _MOST_SHOWN + 1]]
    return f"({listing(shown, _MOST_SHOWN)})"
