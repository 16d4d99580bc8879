"""Plain numbers, which need no grammar."""

import re
from fractions import Fraction

from svmqp.reading import spellings
from svmqp.reading.limits import MAX_DIGITS

DIGITS = rf"[0-9]{{1,{MAX_DIGITS}}}"
DECIMAL = rf"(?:{DIGITS}(?:\.(?!\.)(?:{DIGITS})?)?|\.{DIGITS})(?:[eE][-+]?[0-9]{{1,3}})?"
NUMBER = re.compile(rf"([-+]?) ?({DECIMAL})(?: ?/ ?({DECIMAL}))?")
_FRACTIONS = {ord(c): f" {top}/{bottom}" for c, (top, bottom) in spellings.FRACTIONS.items()}
_INVISIBLE = dict.fromkeys([0x200B, 0xFEFF])
_PLAIN = spellings.CHARACTERS | _FRACTIONS | _INVISIBLE


def plain(text: str) -> str:
    """The text with ASCII in place of –, ３, ½ and the like."""
    return text if text.isascii() else text.translate(_PLAIN)


def number(text: str) -> Fraction | None:
    """The value of a decimal or a fraction, such as "–1", "2.5e-1" or "1/4". None for any other text."""
    match = NUMBER.fullmatch(plain(text).strip()) if len(text) <= 5 * MAX_DIGITS else None
    if not match:
        return None
    sign, top, bottom = match.groups()
    value = Fraction(sign + top)
    if bottom is None:
        return value
    return value / divisor if (divisor := Fraction(bottom)) else None
