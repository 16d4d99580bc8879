"""How much can be typed, and the error for what cannot be read."""

from svmqp.errors import InputError
from svmqp.text.messages import say
from svmqp.text.terminal import shortened

MAX_LENGTH = 20_000  # characters
MAX_DEPTH = 30  # brackets, sums, powers and fractions inside one another
MAX_DIGITS = 400
_EXCERPT = 30  # characters that a message quotes


class Unreadable(InputError):
    """The text has no single meaning. The message says where, and what to type instead."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Ambiguous(Unreadable):
    """The text has two meanings."""


def require_short(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise Unreadable(say("It is longer than {most:,} characters. Leave out the working.", most=MAX_LENGTH))


def too_deep() -> Unreadable:
    return Unreadable(say("It is nested more than {most} deep. Simplify it first.", most=MAX_DEPTH))


def excerpt(text: str) -> str:
    return shortened(text, _EXCERPT)
