"""Judges for the two commonest kinds of part. Each needs only to be told the right answer."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
from flint import fmpq

from svmqp.homework.judges.base import Judge
from svmqp.homework.mistakes import Mistake
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ZERO, Q, show, show_all
from svmqp.reading import Unreadable
from svmqp.text.messages import Message, say

CLOSE = fmpq(1, 100)  # a wrong number this near to the answer is told so
FLIPPED_SIGN = Mistake("flipped-sign", say("The sign is reversed."))


class YesOrNo(Judge):
    mistake: ClassVar[str] = "wrong-conclusion"

    @abstractmethod
    def truth(self) -> bool: ...

    @abstractmethod
    def hint(self) -> Message:
        """What to look at again. It should read the same whichever answer is right."""

    def answer(self) -> str:
        return say("yes") if self.truth() else say("no")

    def read(self, text: str) -> None:
        self.claim = values.yes_or_no(text)
        self.echo = say("yes") if self.claim else say("no")

    def is_right(self, rounding: Rounding) -> bool:
        return self.claim == self.truth()

    def diagnose(self, rounding: Rounding) -> Mistake:
        return Mistake(self.mistake, self.hint())


class Quantities(Judge):
    """One number, or several in a fixed order."""

    mistake: ClassVar[str] = "wrong-value"

    @abstractmethod
    def expected(self) -> Sequence[Q]: ...

    @abstractmethod
    def hint(self) -> Message:
        """How it is worked out."""

    def right_answers(self, rounding: Rounding) -> Iterator[Sequence[Q]]:
        """If there are many, those that are nearest to what was typed."""
        yield self.expected()

    def slips(self) -> Iterator[tuple[Sequence[Q], Mistake]]:
        """The answers that common mistakes lead to."""
        yield from ()

    def unit(self) -> Q:
        """The size of the numbers from which it is worked out, if they can cancel."""
        return ZERO

    def answer(self) -> str:
        expected = self.expected()
        return show(expected[0]) if len(expected) == 1 else show_all(expected)

    def read(self, text: str) -> None:
        self.entries = values.several(text, len(self.expected())).entries
        self.echo = str(self.entries[0]) if len(self.entries) == 1 else show_all(self.entries)

    def is_right(self, rounding: Rounding) -> bool:
        return any(self.equals(rounding, right, self.unit()) for right in self.right_answers(rounding))

    def drift(self, rounding: Rounding) -> Q:
        """A large entry excuses no error in a small one."""
        if not (unit := self.unit()):
            return ZERO
        fitting = [right for right in self.right_answers(rounding) if self.equals(rounding, right, unit)]
        errors = (abs(self.beyond_digits(rounding, right)) / np.maximum(abs(self.values), unit) for right in fitting)
        return min(map(max, errors), default=ZERO)

    def diagnose(self, rounding: Rounding) -> Mistake:
        for numbers, mistake in self.slips():
            if self.equals(rounding, numbers, self.unit()):
                return mistake
        for right in self.right_answers(rounding):
            if len(right) == len(self.entries) and all(map(is_close, self.values, right)):
                return imprecise(self.echo)
        return Mistake(self.mistake, self.hint())


def read_count(text: str) -> int:
    """A count is never a rounding."""
    (count,) = values.several(text, 1).entries
    if count.value.q != 1 or count.value < 0:
        raise Unreadable(say("A count is a whole number, such as 3."))
    return int(count.value)


def is_close(typed: Q, right: Q) -> bool:
    return bool(abs(typed - right) <= CLOSE * abs(right))


def imprecise(typed: str) -> Mistake:
    message = say("{typed} is close, but no rounding of the answer. Keep more digits on the way.", typed=typed)
    return Mistake("imprecise", message)
