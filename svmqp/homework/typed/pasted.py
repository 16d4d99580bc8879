"""What programs add to the numbers that they print: NumPy, MATLAB, R, SymPy and spreadsheets."""

import re
from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from typing import TypeAlias

from svmqp.reading.limits import MAX_DEPTH, Ambiguous, Unreadable, excerpt
from svmqp.text.messages import joined, say

Replacement: TypeAlias = str | Callable[[re.Match[str]], str]
Rule: TypeAlias = tuple[re.Pattern[str], Replacement]

_DIGITS_KEPT = 50  # finer than any comparison that is made
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d|\d{4})"
    rf"|\d\d?[-. ]{{1,2}}{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d\d?(?:, \d{{4}})?|(?:\d{{2,4}}年)?\d\d?月\d\d?日)"
    r"(?:[ t][\d:.]{4,15}(?: ?[ap]m)?)?|\d\d?:\d\d(?::\d\d)?",
    re.IGNORECASE,
)
_DECIMAL_COMMA = re.compile(r"(?<![\d/_A-Za-zα-ω])(?<!\d,)(\d+),(\d+)(?![\d/]|,\d)")
_PAIR = re.compile(r"(?<![a-z√/*·^])[(\[]-?\d{1,400},\d{1,400}[)\]]")  # (1,5) is no decimal, but √(1,5) is
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,|\{,\})\d{3}(?![\d.,])")
_TWO_READINGS = [
    (re.compile(r"\d\.\d{0,20}\(\d+\)"), say("Write a recurring decimal as a fraction, and a product with *.")),
    (re.compile(r"(?:^|(?<==)) ?-?\d{1,9}·\d{1,9}$"), say("Write a decimal with a point, and a product with *.")),
    (re.compile(r"(?:\^|\*\*)1/\d|根号[^,;=]{1,3}分之"), say("Add brackets, as in 2^(1/2) or √(1/2).")),
    (
        re.compile(r"(?:^|(?<=[=:∈为是])) ?-?(?:[\d.]{1,20} ?~ ?-?[\d./]{1,20}|[\d/]{1,20} ?~ ?-?[\d/]{1,20})$"),
        say("Write an interval as [0, 1], and a rounding with ≈."),
    ),
    (
        re.compile(r"^(?:\(\d\)|\d\.) (?:[xyXY](?![^\n]{0,80}(?:\(\d\)|\d\.) )|-[\d.]{0,20}\d$)"),
        say("Leave out the question's number, or write a product with *."),
    ),
]


def _scaled(match: re.Match[str]) -> str:
    """MATLAB prints a common factor such as "1.0e-03 *" above a vector."""
    return re.sub(r"\d\.\d+", rf"\g<0>e{match[1]}", match[2])


def _counted_from_one(match: re.Match[str]) -> str:
    """Code counts from 0, and so does a text with x[0] in it."""
    return f"{match[1]}_{int(match[2]) + 1 if '[0]' in match.string else match[2]} "


def _from_table(match: re.Match[str]) -> str:
    """A Markdown table with a row of names over a row of values."""
    names, values = (row.split("|") for row in match.groups())
    return "; ".join(map(" = ".join, zip(names, values, strict=True))) if len(names) == len(values) else match[0]


_RULES: list[Rule] = [
    (re.compile(r"^\|(.*)\|\n\|[-:| ]+\|\n\|(.*)\|$"), _from_table),
    (re.compile(r"(?m)^ ?(?:>>.*|```[a-z]{0,10}$|(?:Out|In) ?\[\d+\]:|Columns? \d+(?: through \d+)?)"), ""),
    (re.compile(r"(?m)^ ?(?:\[\d+,?\](?= +[-\d])|(?:\[,\d+\] ?)+$)"), ""),  # R's rows and columns
    (re.compile(r"(?<== )\d+·\d+(?: double)?(?= ?\n ?-?\d)"), ""),  # MATLAB's size, 3×1
    (re.compile(r"1\.0e([-+]\d{1,3}) \* ?\n([-\d.\s]+)"), _scaled),
    (re.compile(r",? ?(?:dtype|device|requires_grad|grad_fn)=[\w.':<>]{1,30}"), ""),
    (re.compile(r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)"), r"(\1/\2)"),
    (re.compile(r"\b(?:np|numpy|math|torch|sympy|sp|linalg|clf|svc|model)\."), ""),
    (re.compile(r"\b(coef|intercept)_(?![\w{])|\.value\b"), r"\1"),
    (re.compile(r"\bsupport_vectors_"), "support vectors"),
    (re.compile(r"\b(?:res|result|sol)\.x ?[=:]"), ""),
    (re.compile(r" <- "), " = "),
    (re.compile(r"(?<=\d)\.(?=[a-df-zα-ω]_?\d{0,6} ?=)(?<![a-zα-ω]\d\.)"), "; "),  # a full stop with no space after it
    (re.compile(r"(?<![A-Za-z\\])(alpha|α) (\d{1,6})(?= ?=)"), r"\1_\2"),
    (re.compile(r"(?<=[{, ])'(\w{1,12})'(?=:)"), r"\1"),  # a dict's keys
    (re.compile(r"(?<=\w) ?-> ?(?=-?[\d./]{1,40}[,}])"), " = "),  # Mathematica's rules
    (re.compile(r"\bSqrt\[([^\]]{1,40})\]"), r"sqrt(\1)"),
    (re.compile(r"\^\(\((\d{1,6})\)\)"), r"^{(\1)}"),  # Typst
    (re.compile(r"(?i)\b(?:array|matrix|tensor|float(?:32|64)?|int(?:32|64)|(?<!\\)c)(?=\()"), ""),
    (re.compile(r"(?<!sqr)([A-Za-zα-ω])\[(\d{1,6})\]"), _counted_from_one),
    (re.compile(r"(?<![A-Za-z])([awxzα]|alpha)\((\d{1,6})\)"), r"\1_\2 "),
    (re.compile(r"^['=]"), ""),  # a spreadsheet's
    (re.compile(r"(?<=\d)(?:\.{3,}|…|\\[lc]?dots)(?! ?\d)"), ""),  # 1.414...
    (re.compile(r"(?<=\d) ?x ?(?=10\^)"), "·"),
    (re.compile(r"(?<![\d.])([\d.]{1,20}) ?\\?%"), r"\1e-2"),
    (re.compile(r"(?<![!✓✔∎□ ])[!✓✔∎□ ]+$"), ""),
]


def applied(rules: list[Rule], text: str) -> str:
    for pattern, replacement in rules:
        if pattern.search(text):
            text = pattern.sub(replacement, text)
    return text


def as_text(answer: object, depth: int = 0) -> str:
    """Python's numbers and arrays as text, so that there is one way to read them. A float is its shortest decimal."""
    if hasattr(answer, "tolist"):  # an array, a pandas Series or a tensor
        answer = answer.tolist()
    if isinstance(answer, list | tuple | set | frozenset) and depth < MAX_DEPTH:
        return f"[{', '.join(as_text(item, depth + 1) for item in answer)}]"
    if isinstance(answer, int | Fraction) and max(abs(answer.numerator), answer.denominator) > 10**_DIGITS_KEPT:
        return str(Context(prec=_DIGITS_KEPT).divide(answer.numerator, answer.denominator))
    if isinstance(answer, float):
        return repr(float(answer)).removesuffix(".0")
    return str(answer)


def is_date(text: str) -> bool:
    """Spreadsheets make dates of 1/4, 1-3 and 1:2. Read as arithmetic, 2027-01-04 would be 2022."""
    return bool(_DATE.fullmatch(text))


def without_program_marks(text: str) -> str:
    if is_date(text.rpartition("=")[2].strip()):
        message = say("It looks like a date: a spreadsheet may have changed a fraction. Format the column as text.")
        raise Unreadable(message)
    for pattern, cure in _TWO_READINGS:
        if match := pattern.search(text):
            raise Ambiguous(joined([say("“{text}” can be read in two ways.", text=excerpt(match[0])), cure]))
    return applied(_RULES, text)


def may_have_thousands(text: str) -> bool:
    """Whether a comma that is read as a decimal mark may have been meant otherwise, as in 1,250."""
    return bool(_THOUSANDS.search(text))


def comma_readings(text: str) -> list[str]:
    """The text with its commas as separators, and as decimal marks if they can be. The likelier comes first."""
    if "," not in text or re.search(r"\d\.\d|[1-9],000(?!\d)", text) or _PAIR.search(text):
        return [text]
    decimal = _DECIMAL_COMMA.sub(r"\1.\2", text)
    if decimal == text or re.search(r",\S", decimal):  # in (-1,2,-2) all commas do the same job
        return [text]
    # In "0,25; 0" and "0,25 0" something else is already separating the entries.
    return [decimal, text] if re.search(r"\d(?: ?; ?| +)-?\d", text) else [text, decimal]
