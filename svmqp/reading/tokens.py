"""Keyboard text, Unicode and LaTeX become the same tokens: αᵢ, alpha_i and \\alpha_i are all α, _, i.

Nothing is refused here. What is not known becomes a "word" or an "unknown", which no formula can hold.
"""

import re
from functools import cache
from typing import NamedTuple

from svmqp.reading import spellings
from svmqp.reading.letters import Piece, script_piece, split_letters
from svmqp.reading.limits import require_short
from svmqp.reading.numbers import DECIMAL, DIGITS


class Token(NamedTuple):
    """`kind` is "number", "letter", "function", "accent", "word" or "unknown", or else the sign or keyword itself.

    A line break is "\\n", and a wide gap such as \\quad is "\\t".
    """

    kind: str
    text: str
    start: int
    end: int
    after_space: bool


_SIGNS = frozenset("+-±*·/^_'ᵀ=≈≠<≤>≥∈()[]{}⟨⟩|‖,;:.…Σ∂∇∀⇒⇔∧∨∩∪∅#∴∵\n\t")
_PHRASES = {pattern: (sign, sign) for pattern, sign in spellings.PHRASES.items()}
_PHRASES |= {pattern: ("function", name) for pattern, name in spellings.FUNCTION_PHRASES.items()}
_ANY_PHRASE = "|".join(_PHRASES)
_COLUMNS = r"(?:(?<=array\})|(?<=at\})|(?<=at\*\})) ?\{(?:[^{}]|\{[^{}]{0,9}\}){0,40}\}"  # as in \begin{array}{cc}
_PATTERNS = {
    "space": r" +|~(?!=| ?-?[\d.])",
    "silent": r'[$"“”`\u200b\ufeff\u20d7①-⑳]|\\(?:tag\*?|label|color|hspace\*?) ?\{[^{}]{0,80}\}',
    "phrase": rf"(?i:{_ANY_PHRASE})",
    "number": rf"(?:{DIGITS}\{{,\}}{DIGITS}|{DECIMAL})(?![0-9])",
    "environment": rf"\\(?:begin|end) ?\{{[A-Za-z*]{{1,20}}\}}(?:{_COLUMNS})?",
    "invisible": r"\\(?:left|right) ?\.",
    "number_set": r"\\(?:mathbb|Bbb) ?(?:\{ ?[RZN] ?\}|[RZN])|\\R\b",
    "command": r"\\\\(?:\[[\d.]{1,5}[a-z]{2}\])?|\\operatorname\*|\\(?:[A-Za-z]+|.)",
    "letters": r"[A-Za-z]+",
    "chinese": rf"(?:(?!{_ANY_PHRASE})[\u4e00-\u9fff])+",
    "lowered": "[{0}]+(?:,[{0}]+)*".format("".join(spellings.LOWERED)),
    "raised": "[{}]+".format("".join(spellings.RAISED)),
    "character": r"[0-9]+|.",
}
_NEXT = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()), re.DOTALL)
_INDEX = re.compile(r"[0-9]{1,9}")
_BARE_INDEX = re.compile(r"(?<![A-Za-z\\])(?:[a-z][ij])*(?:y[ij]|xj)(?![a-z]{3})")  # yi, or aiyi
_OPEN_GROUP = re.compile(r" *\{")


@cache
def _each_phrase() -> list[tuple[re.Pattern[str], Piece]]:
    return [(re.compile(pattern, re.IGNORECASE), piece) for pattern, piece in _PHRASES.items()]


def scan(text: str) -> list[Token]:
    require_short(text)
    return _Scanner(text.translate(spellings.CHARACTERS)).run()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.start, self.end = text, 0, 0
        self.tokens: list[Token] = []
        self.after_space = False
        self.braces: list[bool] = []  # for each open brace, whether it is a token: that of \mathbf{…} is not
        self.matrices = 0  # how many are open
        self.arguments = 0  # how many \frac still takes; without braces each is one character
        self.is_latex = "\\" in text
        self.bare_indices = bool(_BARE_INDEX.search(text))

    def run(self) -> list[Token]:
        while self.end < len(self.text):
            self.start = self.end
            if not self.read_attached():
                match = _NEXT.match(self.text, self.start)
                assert match  # any character matches
                self.end = match.end()
                self.read(match.lastgroup, match[0])
        return self.tokens

    def emit(self, *pieces: Piece | str) -> None:
        for piece in pieces:
            kind, text = (piece, piece) if isinstance(piece, str) else piece
            self.tokens.append(Token(kind, text, self.start, self.end, self.after_space))
            self.after_space = False
            self.arguments = 2 if kind == "frac" else 0

    def read_attached(self) -> bool:
        """Read what is cut short by the token before it: the 1 of x1 and of \\frac12, or the i of x_iy_i."""
        last, first = self.tokens[-1].kind if self.tokens else "", self.text[self.start]
        if self.arguments and first.isascii() and first.isalnum():
            remaining, self.end = self.arguments - 1, self.start + 1
            self.emit(("number" if first.isdigit() else "letter", first))
            self.arguments = remaining
        elif (last == "_" or self.touches_letter()) and (digits := _INDEX.match(self.text, self.start)):
            self.end = digits.end()
            if last != "_":
                self.emit("_")
            self.emit(("number", digits[0]))
        elif last in ("_", "^") and first.isascii() and first.isalpha():
            length, pieces = script_piece(self.text, self.start, self.is_latex)
            self.end = self.start + length
            self.emit(*pieces)
        else:
            return False
        return True

    def touches_letter(self) -> bool:
        if not self.tokens or self.tokens[-1].kind != "letter" or self.tokens[-1].end != self.start:
            return False
        return len(self.tokens) < 2 or self.tokens[-2].kind not in ("^", "_", "frac")

    def read(self, kind: str | None, text: str) -> None:
        match kind:
            case "space":
                self.after_space = True
            case "phrase" if text == "~" and self.is_latex:
                self.after_space = True
            case "phrase":
                self.emit(next(piece for pattern, piece in _each_phrase() if pattern.match(self.text, self.start)))
            case "number":
                self.emit(("number", text.replace("{,}", ".").lower()))
            case "environment":
                self.read_environment(text)
            case "invisible":
                self.emit("left." if "left" in text else "right.")
            case "number_set":
                self.emit(("letter", spellings.NUMBER_SETS[text.rstrip(" }")[-1]]))
            case "command":
                self.read_command("\\" if text.startswith("\\\\") else text[1:].replace("name*", "name"))
            case "letters":
                self.read_letters(text)
            case "chinese":
                self.emit(("word", text))
            case "lowered":
                self.read_script("_", "".join(spellings.LOWERED.get(c, c) for c in text))
            case "raised":
                self.read_script("^", "".join(spellings.RAISED[c] for c in text))
            case "character":
                self.read_character(text)

    def read_letters(self, run: str) -> None:
        if run == "T" and self.tokens and self.tokens[-1].kind in (")", "]") and not self.after_space:
            self.emit("ᵀ")
            return
        if run == "arg":  # before a min, however it is set
            return
        has_index = self.text[self.end : self.end + 1] == "_"
        for length, pieces in split_letters(run, self.bare_indices and not has_index):
            self.end = self.start + length
            self.emit(*pieces)
            self.start = self.end

    def read_script(self, sign: str, script: str) -> None:
        self.emit(sign, "{")
        for part in re.findall(r"[0-9]{1,9}|.", script):
            if part.isalnum():
                self.emit(("number" if part.isdigit() else "letter", part))
            else:
                self.emit(part)
        self.emit("}")

    def read_environment(self, text: str) -> None:
        begins = text.startswith("\\begin")
        if "matrix" in text:
            self.matrices = max(0, self.matrices + (1 if begins else -1))
            self.emit("[" if begins else "]")
        self.after_space = True

    def read_command(self, name: str) -> None:
        if name in spellings.STYLES:
            if group := _OPEN_GROUP.match(self.text, self.end):
                self.end = group.end()
                self.braces.append(False)
        elif name in spellings.SPACES:
            self.after_space = True
        elif name in spellings.COMMANDS:
            self.emit(spellings.COMMANDS[name])
        elif name in spellings.GREEK or name == "ell":
            remaining = max(0, self.arguments - 1)
            self.emit(("letter", spellings.GREEK.get(name, "l")))
            self.arguments = remaining
        elif name in spellings.ACCENTS:
            self.emit(("accent", spellings.ACCENTS[name]))
        elif name in spellings.FUNCTIONS and name != "dot":
            self.emit(("function", spellings.FUNCTIONS[name]))
        elif name not in spellings.SILENT:
            self.emit(("unknown", "\\" + name))

    def read_character(self, c: str) -> None:
        if c == "{":
            self.braces.append(True)
        elif c == "}" and self.braces and not self.braces.pop():
            return
        if c == "&":
            self.emit("," if self.matrices else "\t")
        elif c in _SIGNS:
            self.emit(c)
        elif c in spellings.FRACTIONS:
            top, bottom = spellings.FRACTIONS[c]
            self.emit("frac", ("number", top), ("number", bottom))
        elif c in spellings.COMBINING:
            self.emit(("mark", spellings.COMBINING[c]))
        elif c in "ŷŵâ":
            self.emit(("letter", "ywa"["ŷŵâ".index(c)]), ("mark", "^"))
        elif "Α" <= c <= "ω" or c in "∞ℝℤℕ":
            self.emit(("letter", c))
        else:
            self.emit(("unknown", c))
