"""What a question says in words: "k1 and k2 are kernels", "A is positive semidefinite", "f 是任意函数"."""

import re
from dataclasses import dataclass, field

from svmqp import reading
from svmqp.closure.assumptions import MatrixSort
from svmqp.closure.terms import FunctionSort
from svmqp.reading import tree

_NAME = r"(?:\\[a-zA-Z]+|phi|psi|kappa|lambda|gamma|sigma|alpha|beta|[A-Za-zΑ-ω])(?:_?\{?[0-9₀-₉]+\}?|_\{?\w\}?|')?"
_LISTED = r"(?:\s*(?:,? and |,|、|和|与)\s*)"
_START = r"(?:^|(?<=[,;\n])|(?<=\. )|(?<= and ))\s*(?:let |where |其中|设)?"
_END = rf"(?=\s*(?:$|[;\n]|\.\s|\.$|,(?!\s*(?:symmetric|positive)|[^\[(]*[\])])| and (?={_NAME}(?![a-z]))))"
_SENTENCE = re.compile(
    rf"{_START}(?P<names>{_NAME}(?:{_LISTED}{_NAME})*)(?:\([^()]*\))?"
    rf"(?: +(?:is|are|be) +|\s*[都均]?[是为]\s*|\s*:\s*| +(?=[a-z]{{3}}|PSD)|\s*(?=[\u4e00-\u9fff]))"
    rf"(?P<description>[^;\n]+?){_END}"
)
_FILLER = re.compile(
    r"\b(?:an?|any|some|two|both|all|arbitrary|valid|fixed|given|real[ -]valued|real|square|and)\b|,|"
    r"\b[a-z0-9] ?(?:×|x|\\times) ?[a-z0-9]\b|一个|两个|任意的?|有效的?|合法的?|实值|给定的?"
)
_PSD = r"(?:positive[ -]?semi[ -]?definite|psd|p\.s\.d\.?|半正定)"
_PD = r"(?:positive[ -]?definite|pds?|p\.d\.?|spd|正定)"
_SYMMETRIC, _MATRIX = r"(?:symmetric ?|实?对称)?", r"(?: ?symmetric)?(?: ?matrix| ?matrices|矩阵|的)?"
_SPACE = r"(?:[rℝx]|\\math(?:bb|cal) ?\{?[rx]\}?)(?:\^\{?[a-z]\}?|[ⁿᵈᵐ])?"  # any points at all
_ON_SPACE = rf"(?: (?:on|over|in) {_SPACE}(?: ?(?:×|x|\\times) ?{_SPACE})?)?"
_ARROW = re.compile(r"(?P<domain>.*?)(?:->|→|↦|\\to|\\rightarrow|\\mapsto)\s*(?P<range>.+)")
_FUNCTIONS = {
    rf"{_SYMMETRIC}(?:{_PSD}|{_PD}|mercer)? ?(?:kernels?(?: functions?)?{_ON_SPACE}|核(?:函数)?)": FunctionSort.KERNEL,
    r"polynomials?(?: function)?(?: (?:over|in) \w)? with (?:positive|non-?negative) coefficients": (
        FunctionSort.POSITIVE_POLYNOMIAL
    ),
    r"(?:正|非负)系数的?多项式": FunctionSort.POSITIVE_POLYNOMIAL,
    r"(?:feature )?(?:maps?|mappings?)|vector(?:[ -]valued)? functions?|(?:特征)?映射": FunctionSort.VECTOR_FUNCTION,
    r"(?:scalar )?functions?|函数|polynomials?|多项式": FunctionSort.FUNCTION,
}
_MATRICES = {
    rf"{_SYMMETRIC}{_PSD}{_MATRIX}|covariance matrix": MatrixSort.SEMIDEFINITE,
    rf"{_SYMMETRIC}{_PD}{_MATRIX}": MatrixSort.DEFINITE,
    rf"(?:symmetric|实?对称){_MATRIX}": MatrixSort.SYMMETRIC,
    r"diagonal matrix with (?:positive|non-?negative|no negative) (?:diagonal )?entries": MatrixSort.POSITIVE_DIAGONAL,
    r"matrix|matrices|矩阵": MatrixSort.ANY,
}
_IN_SYMBOLS = {
    r"vectors?|向量": "∈ ℝ^∞",
    r"(?:finite )?(?:sub)?sets?(?: of \w+(?: set)?)?|(?:有限)?集合": "∈ {0, 1}^∞",
    r"正整数": "is a positive integer",
    r"非负整数|自然数": "∈ ℕ",
    r"整数": "∈ ℤ",
    r"正的?(?:实|常)?数|positive functions?": "> 0",
    r"非负的?(?:实|常)?数|non-?negative functions?": "≥ 0",
    r"实数|常数": "∈ ℝ",
}
_PUNCTUATION = str.maketrans({"，": ",", "；": ";", "。": ";", "且": ";", "：": ":", "$": ""})
_BOTH_LENGTHS = re.compile(r"((\|+|‖)[^|‖,]+\2) *, *((\|+|‖)[^|‖,]+\4) *((?:<=?|>=?|=|≤|≥|\\[lg]eq?) *[\d./]+)")
_DOMAIN = re.compile(r"(?:^|(?<=[,;]))\s*(?:(?:on|over|in) |(?:X|\\mathcal ?\{?X\}?) ?=)")


@dataclass
class Described:
    """`rest` is what remains, for the grammar of conditions."""

    functions: dict[tree.Name, FunctionSort] = field(default_factory=dict)
    matrices: dict[tree.Name, MatrixSort] = field(default_factory=dict)
    rest: str = ""


def described(given: str, point: str) -> Described:
    """Only a description that is understood in full is taken out. `point` is how the first point is written."""
    found = Described()

    def take(sentence: re.Match[str]) -> str:
        description = " ".join(_FILLER.sub(" ", sentence["description"].lower()).split())
        names = re.split(_LISTED, sentence["names"])
        arrow = _ARROW.fullmatch(sentence["description"])
        if arrow and _is_space(arrow["domain"]):
            values = arrow["range"]
            if _is_space(values):  # φ: X → ℝᵐ
                sort = FunctionSort.VECTOR_FUNCTION if re.search("[ⁿᵈᵐ^]", values) else FunctionSort.FUNCTION
                found.functions |= dict.fromkeys(map(_name, names), sort)
                return ""
            if not re.search(r"\^(?!\{?\+)", values):  # f: X → [0, 1]
                found.functions |= dict.fromkeys(map(_name, names), FunctionSort.FUNCTION)
                return "; ".join(f"{name}({point}) ∈ {values}" for name in names)
        for pattern, sort in _FUNCTIONS.items():
            if re.fullmatch(pattern, description):
                found.functions |= dict.fromkeys(map(_name, names), sort)
                return ""
        for pattern, matrix in _MATRICES.items():
            if re.fullmatch(pattern, description):
                found.matrices |= dict.fromkeys(map(_name, names), matrix)
                return ""
        for pattern, symbols in _IN_SYMBOLS.items():
            if re.fullmatch(pattern, description):
                return "; ".join(f"{name} {symbols}" for name in names)
        return sentence[0]

    text = _DOMAIN.sub(lambda _: f" {point} ∈ ", _BOTH_LENGTHS.sub(r"\1 \5; \3 \5", given.translate(_PUNCTUATION)))
    found.rest = re.sub(r"^(?:[\s,;.]|and\b)*", "", _SENTENCE.sub(take, text))
    return found


def _is_space(text: str) -> bool:
    return bool(re.fullmatch(_SPACE, text.strip().lower()))


def _name(text: str) -> tree.Name:
    node = reading.formula(text)
    return node if isinstance(node, tree.Name) else tree.Name(text)
