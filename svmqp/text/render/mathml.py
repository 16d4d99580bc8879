"""A formula as MathML, which browsers typeset without a script."""

import re
from functools import lru_cache
from html import escape

from svmqp.text.formula import Formula, Symbol
from svmqp.text.messages import Typeset
from svmqp.text.render.boxes import Arrayed, Box, Boxes, Glyph, Ink, Rooted, Scripts, Stacked
from svmqp.text.render.breaks import pieces
from svmqp.text.render.layout import Typesetting, layout
from svmqp.text.terminal import without_controls

_UNBROKEN = 24  # characters. MathML has no line breaks, so a longer formula is several, between which a line may end


def mathml(phrase: Typeset, setting: Typesetting = Typesetting.INLINE) -> str:
    boxes = layout(phrase if isinstance(phrase, Formula) else Symbol(str(phrase)), setting)
    start = '<math displaystyle="true">' if setting == Typesetting.DISPLAY else "<math>"
    return "<wbr>".join(f"{start}{_row(piece)}</math>" for piece in pieces(boxes, _UNBROKEN))


def _row(boxes: Boxes) -> str:
    return f"<mrow>{''.join(map(_box, boxes))}</mrow>"


def _box(box: Box) -> str:
    match box:
        case Glyph():
            return _glyph(box)
        case Scripts(base, low, []):
            return f"<msub>{_box(base)}{_row(low)}</msub>"
        case Scripts(base, [], high):
            return f"<msup>{_box(base)}{_row(high)}</msup>"
        case Scripts(base, low, high):
            return f"<msubsup>{_box(base)}{_row(low)}{_row(high)}</msubsup>"
        case Stacked(top, bottom, small):
            start = '<mfrac displaystyle="false">' if small else "<mfrac>"
            return f"{start}{_row(top)}{_row(bottom)}</mfrac>"
        case Rooted(inner):
            return f"<msqrt>{_row(inner)}</msqrt>"
        case Arrayed(rows):
            lines = ("".join(f'<mtd style="text-align:right">{_row(entry)}</mtd>' for entry in row) for row in rows)
            table = "".join(f"<mtr>{line}</mtr>" for line in lines)
            # Borders, as a bracket stretches only where a mathematics font is installed.
            return f'<mtable style="border:solid;border-width:0 1px;border-radius:6px">{table}</mtable>'
    raise TypeError(box)


@lru_cache(maxsize=1024)
def _glyph(glyph: Glyph) -> str:
    text = escape(without_controls(glyph.text))
    match glyph.ink:
        case Ink.LETTER | Ink.NAME:
            return f"<mi>{text}</mi>"
        case Ink.DIGITS:
            return f"<mn>{text}</mn>"
        case Ink.WORDS:
            return f"<mtext>{re.sub('^ | $', '&#160;', text)}</mtext>"  # a plain space at an end would vanish
        case Ink.RELATION | Ink.SIGN | Ink.COMMA:
            return f'<mo form="infix">{text}</mo>'
        case Ink.GAP:
            return '<mspace width="1em"></mspace>'
        case Ink.SPACE:
            return '<mspace width="0.17em"></mspace>'
    if text == "Σ":
        return '<mo largeop="false" rspace="0">∑</mo>'
    room = "0.1em" if text == "·" else "0"
    return f'<mo stretchy="false" lspace="{room}" rspace="{room}">{text}</mo>'
