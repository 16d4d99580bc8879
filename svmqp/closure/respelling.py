"""Spellings that only questions about kernels have, turned into those of the one grammar."""

import re

from svmqp.errors import InputError
from svmqp.reading.signs import CLOSING, OPENING, tokens_of
from svmqp.text.messages import Quoted, say

_TEXT = re.compile(r"\\(?:text|textrm|mbox) ?\{([^{}]*)\}")
_CASES = re.compile(r"\\begin\{d?cases\}(.*?)\\end\{d?cases\}", re.DOTALL)
_CASE = re.compile(r"(.+?)[\s,]*(?:&\s*(?:if\b|for\b)?|\bif\b)(.+?)[\s,.;]*", re.DOTALL)
_OTHERWISE = r"(?:otherwise|else|o\.?w\.?|其他|其它|否则)"
_IN_ONE_LINE = re.compile(
    rf"((?:[^=]*=)?)([^=]+?),? if (.+?)(?:,? (?:else|otherwise),? (.+)|(?:[,;] *| and )([^,;]+?),? {_OTHERWISE})\.?"
)
_BOLD_ONE = r"(?:\\(?:mathbb|mathbbm|mathds|mathbf) ?(?:\{[1I]\}|[1I])|[𝟙𝕀])"
_IN_FORMULA = {
    # np.exp and relu
    r"\b(?:np|numpy|math)\.(?:linalg\.)?": "",
    r"(?i)\brelu ?\(": "max(0, ",
    # indicators: 1_{x = z}, 1{x = z}, 𝟙 and δ_{xz}
    rf"(?:{_BOLD_ONE}|\b[1I])_\{{([^{{}}]*(?:[=<>≤≥≠]|\\[lgn]e)[^{{}}]*)\}}": r" I(\1)",
    rf"(?:{_BOLD_ONE}|\b[1I]) ?\\?\{{([^{{}}]*?)\\?\}}": r" I(\1)",
    _BOLD_ONE: " I",
    r"(?:\\delta|δ)_\{([a-z]),? ?([a-z]'?)\}": r"δ(\1, \2)",
    # ⟨φ(x), φ(z)⟩_H
    r"(\\rangle|⟩)_(?:\{(?:\\mathcal ?\{?[HF]\}?|[HF])\}|[HF])": r"\1",
}
_MATRIX = re.compile(r"\\begin\{[pb]?matrix\}(.*?)\\end\{[pb]?matrix\}", re.DOTALL)
_COORDINATE = re.compile(r"(?<![A-Za-z\\])([xyz]'?)(?:\((\d)\)|\[(\d)\])")
_NOT_A_PRODUCT = re.compile(r"(?<![A-Za-z\\])(?:lg|tr|tg|sh|ch|th|Re|Im|Pr) ?\(")
_SIGMOID = re.compile(r"(?:^|=)\s*(?:σ|\\?sigma) ?(?:\\left)?\(")
_COVARIANCE = r"(?:Σ|\\Sigma\b)"
_CONDITIONS_FOLLOW = re.compile(
    r"\s+(?:for(?: all| any| every)?|where|with|given|if|when)\b|\s(?=on |over )|\\forall|∀|其中|[,;，；]|\\q?quad"
    r"|\s(?=\([^()]*[<>≤≥∈][^()]*\)\s*$)"
)
_LEADING_WORDS = re.compile(r"^(?:[\s,;，]|where\b|for\b(?: all| any| every)?|with\b|其中)*")

_R, _INTERVAL = r"(?:R|ℝ|\\mathbb ?\{?R\}?)", r"(?:[\[(][^\[\]()]*[\])])"
_PAIR, _IN = r"\((\w'?) ?, ?(\w'?)\)", r" ?(?:∈|\\in|in) ?"
_LETTER = r"(?:\\[a-z]+|[A-Za-zΑ-ω])(?:_?\d)?"
_KIND = r"(?:(?:positive|negative|non-?negative) )?(?:integer|real number|real|constant|scalar|number)"
_COUNTING = r"(?:∈|\\in|in|=) ?(?:\\?\{)? ?"
_AND_SO_ON = r"(?:2, )?(?:3, )?(?:\.\.\.|…|\\[lc]?dots)(?:, [A-Za-z])? ?(?:\\?\})?(?![,\d ]*\d)"
_IN_CONDITIONS = {
    # brackets round it all, and words that say nothing
    r"^\s*\(([^()]*[<>≤≥∈][^()]*)\)\s*$": r"\1",
    r"\\q?quad|\\forall|∀": " ",
    r", *": ", ",
    rf"(^|[,;] ?|\band )\s*(?:(?:for|where|with|let|any|all|every|some|fixed|an?(?= {_KIND})) +)+": r"\1",
    # "integer p", "integer p > 0", "c is arbitrary", and a bare letter
    rf"(^|[,;] ?|\band )({_KIND}) ({_LETTER})(?= *(?:$|[,;]|and\b))": r"\1\3 is a \2",
    rf"(^|[,;] ?|\band )({_KIND}) ({_LETTER})(?= *[<>≤≥\\])": r"\1\3 is a \2; \3",
    r" (?:is|are) arbitrary(?= *(?:$|[,;]))": " ∈ ℝ",
    rf"^({_LETTER})$": r"\1 ∈ ℝ",
    # ℝ₋, ℝ≥0, ℝ>0, ℝ+ and the French ]0, 1[
    rf"{_R}[_^]\{{?-\}}?(?![\w])": "(-∞, 0)",
    rf"{_R}(?:_\{{ ?(?:\\geq?|≥|>=) ?0 ?\}}|_?(?:≥|>=) ?0)": "[0, ∞)",
    rf"{_R}(?:_\{{ ?> ?0 ?\}}|_?> ?0)": "(0, ∞)",
    rf"({_R})\+": r"\1_+",
    r"(?<=[∈ ])\]([^\[\]]*)\[": r"(\1)",
    # (x, z) ∈ [0, 1]² and [0, 1] × [0, 1]
    rf"{_PAIR}{_IN}(\S+|{_INTERVAL})\^\{{?2\}}?": r"\1, \2 ∈ \3",
    rf"({_INTERVAL}|{_R}\S*) ?(?:×|\\times|x) ?\1": r"\1",
    rf"{_PAIR}{_IN}": r"\1, \2 ∈ ",
    # p = 0, 1, 2, … and p = 1, 2, …
    rf"{_COUNTING}0, (?:1, )?{_AND_SO_ON}": "∈ ℕ",
    rf"{_COUNTING}1, {_AND_SO_ON}": "∈ ℤ_+",
}
_FROM_TO = re.compile(r"\\?\{ ?(\d), ?(?:(\d), ?)?(?:\d, ?)?(?:\.\.\.|…|\\[lc]?dots),? ?(\d{1,3}) ?\\?\}")


def respelt(formula: str, given: str) -> tuple[str, str]:
    """The formula, and all of its conditions, including those that were typed after it."""
    formula, given = (_MATRIX.sub(_as_lists, _TEXT.sub(r" \1 ", text)).replace("$", "") for text in (formula, given))
    formula = _with_indicators(formula)
    for pattern, spelling in _IN_FORMULA.items():
        formula = re.sub(pattern, spelling, formula)
    formula, following = _split(formula)
    given = "; ".join(_conditions(text) for text in (following, given) if text.strip(" ,;."))
    _refuse_other_functions(formula, given)
    if re.search(rf"{_COVARIANCE}(?:\^\{{?-1|⁻¹)", formula) or re.search(rf"{_COVARIANCE} (?:is|⪰|\\succ)", given):
        formula, given = (re.sub(_COVARIANCE, " S", text) for text in (formula, given))  # or it would be a sum
    return with_subscripts(formula), given


def _as_lists(matrix: re.Match[str]) -> str:
    rows = [row.replace("&", ",") for row in matrix[1].split("\\\\") if row.strip()]
    return f" [{', '.join(f'[{row}]' for row in rows)}] "


def _split(text: str) -> tuple[str, str]:
    """At the first comma, "for" or "where" that is not inside brackets."""
    tokens = tokens_of(text)
    for found in _CONDITIONS_FOLLOW.finditer(text):
        before = text[: found.start()]
        kinds = [token.kind for token in tokens if token.start < found.start()]
        is_outside = sum(kind in OPENING for kind in kinds) <= sum(kind in CLOSING for kind in kinds)
        if is_outside and before.strip() and not before.endswith("\\"):
            return before, _LEADING_WORDS.sub("", text[found.end() :])
    return text, ""


def _conditions(text: str) -> str:
    text = text.strip()
    for pattern, spelling in _IN_CONDITIONS.items():
        text = re.sub(pattern, spelling, text)

    def listed(found: re.Match[str]) -> str:
        first, last = int(found[1]), int(found[3])
        step = max(1, int(found[2] or first + 1) - first)
        return "{" + ", ".join(map(str, range(first, last + 1, step))) + "}"

    return _FROM_TO.sub(listed, text).strip()


def _with_indicators(formula: str) -> str:
    """A formula by cases as one sum: "a if p, b otherwise" is a·I(p) + b·(1 − I(p))."""

    def summed(rows: list[str]) -> str:
        total = ""
        for row in reversed(rows):
            if not (case := _CASE.fullmatch(row.strip())):
                raise InputError(say("The case {text} needs a value and a condition.", text=Quoted(row)))
            value, condition = case[1], case[2].strip()
            if re.fullmatch(_OTHERWISE, condition):
                total = f"({value})"
            else:
                total = f"(({value}) I({condition}) + {total or 0}(1 - I({condition})))"
        return total

    if not _CASES.search(formula) and (line := _IN_ONE_LINE.fullmatch(formula.strip())):
        return line[1] + summed([f"{line[2]} if {line[3]}", f"{line[4] or line[5]} & otherwise"])
    return _CASES.sub(lambda found: summed([row for row in found[1].split("\\\\") if row.strip()]), formula)


def with_subscripts(formula: str) -> str:
    """MATLAB's x(1) and Python's x[0] are coordinates, not products."""
    first = 0 if re.search(r"[xyz]'?\[0\]", formula) else 1
    return _COORDINATE.sub(lambda found: f" {found[1]}_{{{int(found[2] or found[3]) + 1 - first}}}", formula)


def _refuse_other_functions(formula: str, given: str) -> None:
    """What the grammar would read as a product of letters, though it is more likely a function."""
    if found := _NOT_A_PRODUCT.search(formula):
        raise InputError(say("The function {name} is not known here.", name=Quoted(found[0].strip("( "))))
    if _SIGMOID.search(formula) and not re.search("σ|sigma", given):
        raise InputError(say("If σ is the logistic function, write 1/(1 + exp(−t)). If it is a number, give σ > 0."))
