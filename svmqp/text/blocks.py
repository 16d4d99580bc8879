"""What a document is made of. A string or a message is a paragraph, and a formula is displayed on its own line.

Only formulas and a template's dollar signs are mathematics. Any other text stays text in every format.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, TypeAlias, TypeVar

from svmqp.text.formula import Formula
from svmqp.text.messages import Message, Phrase, say_count

ImageFormat: TypeAlias = Literal["png", "pdf"]
_Heading = TypeVar("_Heading", bound=Phrase)


class Rank(Enum):
    TITLE = 1
    SECTION = 2
    LEAD = 3  # the first line of a short result


@dataclass(frozen=True)
class Heading:
    text: Phrase
    rank: Rank = Rank.SECTION


@dataclass(frozen=True)
class Displayed:
    """Formulas under one another. One that is too long is broken over several lines."""

    lines: Sequence[Formula]


@dataclass(frozen=True)
class Grid:
    """A table. Without a header it is a list of names and their values. A page may highlight `marked` rows."""

    rows: Sequence[Sequence[Phrase]]
    header: Sequence[Phrase] = ()
    left_out: int = 0
    marked: Collection[int] = ()

    @staticmethod
    def of(columns: Mapping[_Heading, Sequence[Phrase]], left_out: int = 0) -> "Grid":
        return Grid(list(zip(*columns.values(), strict=True)), list(columns), left_out)

    @property
    def rest(self) -> Message:
        return say_count("… and {n:,} more row", "… and {n:,} more rows", self.left_out)

    def text(self) -> str:
        from svmqp.text.render import plain

        return plain.render([self])


@dataclass(frozen=True)
class Illustration:
    """A figure, drawn only when a format can show it. `image` gives the bytes of its file."""

    image: Callable[[ImageFormat], bytes]
    caption: Phrase


@dataclass(frozen=True)
class PageBreak:
    """What follows is printed on a new sheet."""


Block: TypeAlias = str | Formula | Heading | Displayed | Grid | Illustration | PageBreak


def displayed(*lines: Formula) -> Displayed:
    return Displayed(lines)
