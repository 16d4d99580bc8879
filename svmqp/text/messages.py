"""Everything that svmqp says is a whole sentence with named holes, so that it can be translated at output.

    say("The label of {point} is missing.", point=point(row))
    say("Since $αᵢ > 0$, we have {equation}.", equation=equation(f, y))

A template is one string literal, in which a few symbols between dollar signs are typeset as mathematics. A hole holds
another message, an error, a formula, a number, or text that is shown as it is.
"""

import errno
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import Formatter
from typing import Self, TypeAlias

from svmqp.text.languages import catalogue, current_language, language
from svmqp.text.terminal import is_wide, shortened, without_controls

_CHINESE_SEPARATORS = {", ": "，", "; ": "；", ": ": "："}


class Typeset:
    """What each format prints in a way of its own. As a string it is its terminal text."""


@dataclass(frozen=True)
class Maths(Typeset):
    """What stands between dollar signs in a template."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Quoted(Typeset):
    """A name that a user chose, such as that of a class: in quotes, on one line, and cut short if need be."""

    given: object

    @property
    def name(self) -> str:
        return shortened(str(self.given))

    def __str__(self) -> str:
        return f"“{self.name}”"


Phrase: TypeAlias = str | Typeset


class Message(str):
    """As a string it is the English sentence. It keeps its template and holes for other languages and formats."""

    template: str
    holes: Mapping[str, object]

    def __new__(cls, template: str, holes: Mapping[str, object]) -> Self:
        with language("en"):
            message = super().__new__(cls, "".join(map(str, _filled(template, holes, _in_english))))
        message.template, message.holes = template, holes
        return message

    def __reduce__(self) -> tuple[type[Self], tuple[str, Mapping[str, object]]]:
        return type(self), (self.template, self.holes)


class Joined(Message):
    """Its template is only separators, which each language writes in its own way."""


class Enumerated(Joined):
    """The items of a list within a sentence, for which Chinese has a comma of its own."""


def say(template: str, /, **holes: object) -> Message:
    return Message(template, holes)


def say_count(one: str, many: str, n: int, /, **holes: object) -> Message:
    """A sentence about n things, with the hole {n}: `say_count("{n:,} step", "{n:,} steps", 3)`."""
    return Message(one if n == 1 else many, {"n": n, **holes})


def joined(parts: Iterable[object], separator: str = " ") -> Message:
    """Sentences, or the items of a list, one after another."""
    holes = {f"part{k}": part for k, part in enumerate(parts)}
    return Joined(separator.join(f"{{{name}}}" for name in holes), holes)


def enumerated(items: Iterable[object]) -> Message:
    """a, b, c"""
    listed = joined(items, ", ")
    return Enumerated(listed.template, listed.holes)


def in_words(items: Sequence[object]) -> Message:
    """a, b and c"""
    if len(items) < 2:
        return joined(items)
    return say("{others} and {last}", others=enumerated(items[:-1]), last=items[-1])


def cause_of(error: OSError) -> str:
    """Why a file cannot be used. The system says so only in English."""
    causes = {
        errno.ENOENT: say("No such file or directory"),
        errno.EACCES: say("Permission denied"),
        errno.EISDIR: say("Is a directory"),
        errno.ENOTDIR: say("Not a directory"),
        errno.ENOSPC: say("No space left on device"),
    }
    return causes.get(error.errno or 0, error.strerror or str(error))


def translated(said: object, lang: str | None = None) -> str:
    """A message, an error, a formula or plain text as terminal text: in `lang`, or else in the current language."""
    with language(lang):
        return "".join(map(str, _in_english(said) if current_language() == "en" else phrases(said)))


def _in_english(said: object) -> Iterable[Phrase]:
    """A message is its own English text, so the messages within it need not be filled in again."""
    return [said] if isinstance(said, Message) else phrases(said)


def phrases(said: object) -> Iterator[Phrase]:
    """What a paragraph or a cell consists of, in the current language. No text in it has control characters."""
    if isinstance(said, BaseException) and len(said.args) == 1:
        said = said.args[0]
    if not isinstance(said, Phrase):
        said = str(said)  # which may be a message
    if isinstance(said, Typeset):
        yield said
    elif isinstance(said, Joined) and current_language() == "zh":
        yield from _joined_in_chinese(said)
    elif isinstance(said, Message):
        filled = _filled(catalogue(current_language()).get(said.template, said.template), said.holes, phrases)
        yield from _closed_up(filled) if current_language() == "zh" else filled
    else:
        yield without_controls(said)


def _filled(
    template: str, holes: Mapping[str, object], spell: Callable[[object], Iterable[Phrase]]
) -> Iterator[Phrase]:
    for fixed, name, layout, conversion in _parsed(template):
        yield from fixed
        if name is None:
            continue
        if layout or conversion:
            yield without_controls(format(Formatter().convert_field(holes[name], conversion), layout or ""))
        else:
            yield from spell(holes[name])


@lru_cache(maxsize=4096)
def _parsed(template: str) -> list[tuple[list[Phrase], str | None, str | None, str | None]]:
    """The text before each hole, then the hole's name, its format and its conversion."""
    parsed = []
    for text, name, layout, conversion in Formatter().parse(template):
        parts = re.split(r"\$([^$\s](?:[^$]*[^$\s])?)\$", text)
        fixed: list[Phrase] = [Maths(part) if k % 2 else part for k, part in enumerate(parts) if part]
        parsed.append((fixed, name, layout, conversion))
    return parsed


def _closed_up(parts: Iterable[Phrase]) -> list[Phrase]:
    """A Chinese template has spaces round its holes, as formulas need. They go if a hole is filled with Chinese."""
    closed: list[Phrase] = []
    for part in (part for part in parts if part != ""):
        before = closed[-1] if closed else ""
        if _is_set_close(str(before).removesuffix(" ")[-1:]) and _is_set_close(str(part).removeprefix(" ")[:1]):
            closed[-1] = before.removesuffix(" ") if isinstance(before, str) else before
            part = part.removeprefix(" ") if isinstance(part, str) else part
        closed.append(part)
    return closed


def _is_set_close(symbol: str) -> bool:
    return symbol != "" and (is_wide(symbol) or symbol in "“”")


def _joined_in_chinese(message: Joined) -> Iterator[Phrase]:
    """Chinese has full-width punctuation, with no space after it."""
    ends_wide = False
    for separator, name, _, _ in Formatter().parse(message.template):
        if separator and isinstance(message, Enumerated):
            yield "、"
        elif separator != " " or not ends_wide:
            yield _CHINESE_SEPARATORS.get(separator, separator)
        for phrase in phrases(message.holes[str(name)]):
            ends_wide = isinstance(phrase, str) and any(map(is_wide, phrase[-1:]))
            yield phrase
