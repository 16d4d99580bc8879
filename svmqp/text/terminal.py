"""Text as a console can show it."""

import re
import unicodedata
from functools import lru_cache

_SPELLED = {
    "−": "-", "·": "*", "×": "x", "√": "sqrt", "‖": "||", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "∞": "inf",
    "…": "...", "Σ": "sum ", "½": "1/2 ", "─": "-", "ᵀ": "^T", "→": "->", "±": "+-", "✓": "ok", "✗": "no", "∂": "d",
    "⇒": "=>", "←": "<-", "⋮": ":", "⋱": "...", "“": '"', "”": '"', "′": "'", "⁻": "^-",
    "∈": "in", "⟨": "<", "⟩": ">", "∇": "grad ",
    **{power: f"^{digit}" for digit, power in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}  # fmt: skip
# Control codes but for tab and newline, the marks that reorder or break a line, and halves of characters.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def without_controls(text: str) -> str:
    r"""The text, with each character that would steer a terminal shown by its code, such as \x1b."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def shortened(text: str, most: int = 40) -> str:
    """The start of a user's text, on one line and without control characters, for a message to quote."""
    start = text.strip()[: 5 * most]
    if not start.isprintable():
        start = "".join(symbol if symbol.isprintable() else " " for symbol in start)
    line = " ".join(start.split())
    return line if len(line) <= most else line[: most - 1] + "…"


def printable(text: str, encoding: str | None) -> str:
    """The text without controls, and with each symbol that the encoding lacks spelled out: α₁ becomes alpha1."""
    text = without_controls(text)
    if not "⁽".encode(encoding or "utf-8", "ignore"):
        text = re.sub("⁽(.+?)⁾", lambda index: "^" + unicodedata.normalize("NFKC", index[0]), text)

    def spelled(symbol: str) -> str:
        if symbol.encode(encoding or "utf-8", "ignore"):
            return symbol
        name = unicodedata.name(symbol, "").split()
        plain = _SPELLED.get(symbol) or (name[-1].lower() if "GREEK" in name else unicodedata.normalize("NFKC", symbol))
        return plain.encode("ascii", "backslashreplace").decode()

    return text.translate({ord(symbol): spelled(symbol) for symbol in set(text)})


def is_wide(symbol: str) -> bool:
    return unicodedata.east_asian_width(symbol) in "WF"


@lru_cache(maxsize=4096)
def width(text: str) -> int:
    """Columns that the text takes in a terminal, where a Chinese character takes two."""
    return len(text) + sum(map(is_wide, text)) - sum(bool(unicodedata.combining(symbol)) for symbol in text)
