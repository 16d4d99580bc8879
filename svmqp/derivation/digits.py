"""What seven digits cannot show: a small difference of large terms, or which of two close numbers is the larger."""

import math

import numpy as np

from svmqp.core.rational import Array, Number
from svmqp.text.formula import Added, Fenced, Formula, Listed, Multiplied, Negated, Numeral, Raised, Ratio
from svmqp.text.numbers import decimal

_ROUNDING = 1e-5  # at most this share of a sum's terms comes from rounding them
_AGREEMENT = 1e-3  # a sum that is redone by hand must give its value to this share


def look_equal(first: Number, second: Number) -> bool:
    return decimal(first) == decimal(second)


def is_lost_in_rounding(worked: Formula, result: Formula) -> bool:
    """Whether the numbers as they are written miss the result, as in 1.000000 − 1 ≈ 3e−09."""
    with np.errstate(all="ignore"):
        if np.isnan(by_hand := _value(worked)).any():
            return False
        value = _value(result)
        error, size = np.abs(by_hand - value).max(), np.abs(value).max()
        return bool(0 < _AGREEMENT * size < error <= _ROUNDING * np.max(_value(worked, minus=1)))


def _value(formula: Formula, minus: int = -1) -> Array | np.float64:
    """What a calculator gives, or NaN if there is a letter. With 1 for `minus`, it is the size of the terms."""
    match formula:
        case Numeral(digits) if digits[0].isdecimal():
            return np.float64(digits.replace("−", "-"))
        case Negated(inner):
            return minus * _value(inner, minus)
        case Added(terms):
            return sum((_value(term, minus) for term in terms), np.float64(0))
        case Multiplied(factors):
            return math.prod((_value(factor, minus) for factor in factors), start=np.float64(1))
        case Ratio(top, bottom):
            return _value(top, minus) / _value(bottom, minus)
        case Raised(base, exponent):
            return _value(base, minus) ** _value(exponent)
        case Fenced("(", Listed(items)):
            entries = np.array([_value(item, minus) for item in items])
            return np.float64("nan") if np.isnan(entries).any() else entries
        case Fenced("(", inner):
            return _value(inner, minus)
    return np.float64("nan")
