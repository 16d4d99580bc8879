r"""A formula as TeX, for both Markdown and LaTeX: \tfrac{13}{2}\alpha_{2}^{2}. And text that TeX prints as it is."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from svmqp.text.formula import Formula, Symbol
from svmqp.text.messages import Typeset
from svmqp.text.render.boxes import HIGH, LOW, Arrayed, Box, Boxes, Glyph, Ink, Rooted, Scripts, Stacked, ink_of
from svmqp.text.render.breaks import formula_lines
from svmqp.text.render.layout import Typesetting, layout
from svmqp.text.terminal import is_wide

_WIDTH = 68  # characters that fit across a page, with room for the wider symbols
_GREEK = "αβγδζηθικμνξπρστυχψωΓΔΘΞΠΦΨΩ"
SYMBOLS = {
    **{letter: "\\" + unicodedata.name(letter).split()[-1].lower() for letter in _GREEK if letter.islower()},
    **{letter: "\\" + unicodedata.name(letter).split()[-1].title() for letter in _GREEK if letter.isupper()},
    "λ": r"\lambda", "Λ": r"\Lambda", "ε": r"\varepsilon", "φ": r"\varphi", "ϕ": r"\phi", "Σ": r"\sum", "∑": r"\sum",
    "∂": r"\partial", "∇": r"\nabla", "∞": r"\infty", "½": r"\tfrac{1}{2}", "¼": r"\tfrac{1}{4}", "−": "-", "±": r"\pm",
    "·": r"\cdot", "×": r"\times", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∈": r"\in", "√": r"\surd",
    "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "←": r"\leftarrow", "→": r"\to", "↦": r"\mapsto", "…": r"\dots",
    "⋮": r"\vdots", "⋱": r"\ddots", "‖": r"\Vert", "⟨": r"\langle", "⟩": r"\rangle", "′": r"\prime", "∘": r"\circ",
    "⊗": r"\otimes", "∀": r"\forall", "✓": r"\checkmark", "✗": r"\times", "ℓ": r"\ell", "ℝ": r"\mathbb{R}",
}  # fmt: skip
_IN_MATHS = SYMBOLS | {"*": r"\ast", "|": r"\vert", "{": r"\lbrace", "}": r"\rbrace", ":": "{:}", "<": "<", ">": ">"}
_IN_TEXT = {
    **{symbol: f"\\{symbol}" for symbol in "#$%&_{}"},
    **{symbol: f"{{{symbol}}}" for symbol in "[*"},  # which a line break before them would take as its own
    **{symbol: f"${command}$" for symbol, command in SYMBOLS.items()},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}", '"': r"\textquotedbl{}", "°": r"\textdegree{}", "Σ": r"$\Sigma$", "′": "$'$",
    "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}",
    "“": "``", "”": "''", "‘": "`", "’": "'", "–": "--", "—": "---", "─": "--", "\n": " ", "\t": " ",
}  # fmt: skip
_LIGATURE = re.compile("([-,<>])(?=\\1)")
_SCRIPT = re.compile(f"([{LOW}{re.escape(HIGH.strip('*′'))}]+)")


def tex(phrase: Typeset, setting: Typesetting = Typesetting.INLINE) -> str:
    return _row(layout(phrase if isinstance(phrase, Formula) else Symbol(str(phrase)), setting))


def aligned(formulas: Sequence[Formula]) -> str:
    """The rows of an alignment, flush left."""
    rows = []
    for formula in formulas:
        first, *rest = formula_lines(layout(formula, Typesetting.DISPLAY), _WIDTH)
        goes_on = first and ink_of(first[0]) == Ink.RELATION
        rows.append(rf"\quad {{}}{_row(first)}" if goes_on else re.sub("^-", "{-}", _row(first)))
        rows += [rf"\qquad {{}}{_row(line)}" for line in rest]
    return " \\\\\n".join(f"& {row}" for row in rows)


def _row(boxes: Boxes) -> str:
    text = ""
    for part in map(_box, boxes):
        if part == "-" and text.endswith(r"\quad "):  # or TeX would space it as a subtraction
            part = "{-}"
        ends_in_command = part[:1].isalnum() and re.search(r"\\[a-zA-Z]+$", text[-20:])
        text += f" {part}" if ends_in_command else part
    return text.strip()


def _box(box: Box) -> str:
    match box:
        case Glyph():
            return _glyph(box)
        case Scripts(base, low, high):
            below = f"_{{{_row(low)}}}" if low else ""
            above = f"^{{{_row(high)}}}" if high else ""
            return (_box(base).strip() or "{}") + below + above
        case Stacked(top, bottom, small):
            return f"\\{'tfrac' if small else 'frac'}{{{_row(top)}}}{{{_row(bottom)}}}"
        case Rooted(inner):
            return f"\\sqrt{{{_row(inner)}}}"
        case Arrayed(rows):
            cells = " \\\\\n".join(" & ".join(map(_row, entries)) for entries in rows)
            return f"\\left[\\begin{{array}}{{{'r' * len(rows[0])}}}\n{cells}\n\\end{{array}}\\right]"


@lru_cache(maxsize=1024)
def _glyph(glyph: Glyph) -> str:
    text = "".join(map(_in_maths, glyph.text))
    match glyph.ink:
        case Ink.WORDS:
            return _words(glyph.text)
        case Ink.NAME:
            return f"\\operatorname{{{text}}}"
        case Ink.RELATION | Ink.SIGN:
            return f" {text} "
        case Ink.COMMA:
            return rf"{text}\, "
        case Ink.GAP:
            return r"\quad "
        case Ink.SPACE:
            return r"\,"
        case Ink.OPEN | Ink.CLOSE:
            side = "l" if glyph.ink == Ink.OPEN else "r"
            text = f"\\{side}{text[1:]}" if glyph.text in "‖|" else text
            return f"\\big{side}{text}" if glyph.tall else text
    return text


def _in_maths(symbol: str) -> str:
    if symbol in _IN_MATHS:
        return _IN_MATHS[symbol]
    if symbol.isascii() and (symbol.isalnum() or symbol in "+-=/.,;!()[] "):
        return symbol
    return _words(symbol)


def _words(text: str) -> str:
    """Text within mathematics. A symbol goes back outside it, since Markdown would stop at a dollar sign."""
    parts = re.split(r"(?<!\\)\$", escaped(text))
    return "".join(f"{{{part}}}" if k % 2 else f"\\text{{{part}}}" for k, part in enumerate(parts) if part)


def is_chinese(symbol: str) -> bool:
    return is_wide(symbol) and bool(symbol.encode("gbk", "ignore"))


def by_code(symbol: str) -> str:
    return f"{{[}}U+{ord(symbol):04X}]\\allowbreak{{}}"


def escaped(text: str) -> str:
    """A character that the fonts lack is shown by its code, so that it neither stops TeX nor vanishes."""
    parts = _SCRIPT.split(unicodedata.normalize("NFC", text))
    for k, part in enumerate(parts):
        if k % 2:
            parts[k] = f"${tex(Symbol(part))}$"
        else:
            parts[k] = "{}".join("".join(map(_in_text, run)) for run in _LIGATURE.sub("\\1\0", part).split("\0"))
    return "".join(parts)


def _in_text(symbol: str) -> str:
    is_latin = symbol < "ſ" and unicodedata.normalize("NFD", symbol)[0].isascii()
    return _IN_TEXT.get(symbol) or (symbol if is_latin or is_chinese(symbol) else by_code(symbol))
