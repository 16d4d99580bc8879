"""A formula once its brackets and dots are decided: a row of boxes, from left to right."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

SUBSCRIPTS = dict(zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
SUPERSCRIPTS = dict(zip("0123456789+−()dijkmnptT*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵈⁱʲᵏᵐⁿᵖᵗᵀ*′", strict=True))
LOW, HIGH = "".join(SUBSCRIPTS.values()), "".join(SUPERSCRIPTS.values())
UNSCRIPTED = str.maketrans(LOW + HIGH, "".join([*SUBSCRIPTS, *SUPERSCRIPTS]))


class Ink(IntEnum):
    LETTER = auto()
    DIGITS = auto()
    NAME = auto()  # max, exp
    WORDS = auto()
    RELATION = auto()
    SIGN = auto()  # + or − between terms
    OPEN = auto()
    CLOSE = auto()
    COMMA = auto()
    GAP = auto()
    SPACE = auto()
    OTHER = auto()


class Glyph(NamedTuple):
    ink: Ink
    text: str
    tall: bool = False  # a bracket around a sum or a fraction


class Scripts(NamedTuple):
    base: "Box"
    low: "Boxes"
    high: "Boxes"


class Stacked(NamedTuple):
    top: "Boxes"
    bottom: "Boxes"
    small: bool


class Rooted(NamedTuple):
    inner: "Boxes"


class Arrayed(NamedTuple):
    rows: "list[list[Boxes]]"


Box: TypeAlias = Glyph | Scripts | Stacked | Rooted | Arrayed
Boxes: TypeAlias = list[Box]

GAP, SPACE, DOT = Glyph(Ink.GAP, "   "), Glyph(Ink.SPACE, " "), Glyph(Ink.OTHER, "·")
_ROOT = Glyph(Ink.OTHER, "√")
_GLYPHS = re.compile(
    rf"(?P<low>[{LOW}]+(?:,[{LOW}]+)*)|(?P<high>[{re.escape(HIGH)}]+)"
    r"|(?P<DIGITS>[0-9]+(?:\.[0-9]+)?)|(?P<NAME>[a-z]{3,}|ln)| ?(?P<RELATION>[=≈≠<>≤≥∈⇒←→]) ?| (?P<SIGN>[+−±]) "
    r"|(?P<OPEN>[(\[{⟨])|(?P<CLOSE>[)\]}⟩])|(?P<COMMA>,) ?|(?P<SPACE> )|(?P<LETTER>[A-Za-zα-ωΑ-ΡΤ-Ω])|(?P<OTHER>.)"
)


def spelled(text: str) -> Boxes:
    """The boxes of symbols as they read in a terminal: 0 < αᵢ* < C."""
    return list(_spelled(text))


@lru_cache(maxsize=1024)
def _spelled(text: str) -> Boxes:
    boxes: Boxes = []
    for match in _GLYPHS.finditer(text):
        kind = str(match.lastgroup)
        if kind in ("low", "high"):
            script: Boxes = [Glyph(_ink(part), part) for part in re.findall("[0-9]+|.", match[0].translate(UNSCRIPTED))]
            boxes = with_scripts(boxes, low=script) if kind == "low" else with_scripts(boxes, high=script)
        elif kind in ("LETTER", "DIGITS") and boxes[-1:] == [_ROOT]:
            boxes[-1] = Rooted([Glyph(Ink[kind], match[kind])])
        else:
            boxes.append(Glyph(Ink[kind], match[kind]))
    return boxes


def _ink(part: str) -> Ink:
    if part.isdigit():
        return Ink.DIGITS
    return Ink.LETTER if part.isalpha() else Ink.OTHER


def with_scripts(boxes: Boxes, low: Boxes | None = None, high: Boxes | None = None) -> Boxes:
    """Scripts go on the last box, after any that it has."""
    *before, last = boxes or [Glyph(Ink.OTHER, "")]
    scripts = last if isinstance(last, Scripts) else Scripts(last, [], [])
    return [*before, Scripts(scripts.base, scripts.low + (low or []), scripts.high + (high or []))]


def glyph_of(box: Box) -> Glyph | None:
    """The glyph under any scripts."""
    if isinstance(box, Scripts):
        return glyph_of(box.base)
    return box if isinstance(box, Glyph) else None


def ink_of(box: Box) -> Ink | None:
    glyph = glyph_of(box)
    return glyph.ink if glyph else None
