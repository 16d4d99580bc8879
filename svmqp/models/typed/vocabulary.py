"""What the letters of a text stand for, as far as their spelling and their company show it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from svmqp.core.given import Letter, Meaning
from svmqp.models.typed.algebra import Expanded, letter
from svmqp.reading import Unreadable
from svmqp.reading.limits import excerpt
from svmqp.reading.tree import (
    Addition,
    Bars,
    Call,
    Chain,
    InnerProduct,
    Multiplication,
    Name,
    Negation,
    Node,
    Summation,
    Transpose,
    children,
    walk,
)
from svmqp.text.messages import say

DATA = frozenset("xXφΦψΨ")
KERNELS = frozenset("kKκ")
DECISIONS = frozenset("fgh")
COUNTS = frozenset("nNmlℓ")
MATRICES = frozenset("QHPMGΩA")
_USUAL_VECTORS = "wωWθβvcaouμ"
_LOWERED = str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")
_ACCENTS = str.maketrans({"^": "\u0302", "~": "\u0303", "_": "\u0304", "v": "\u030c", "+": "⁺", "-": "⁻"})


@dataclass(frozen=True)
class Vocabulary:
    """How to take the letters of one text."""

    vector: str = ""  # the letter of w
    data: Collection[str] = DATA
    counts: Collection[str] = COUNTS
    per_point: Collection[str] = ()  # letters that mean a column of numbers when they have no index
    numbers: Collection[str] = ()  # letters that the model has, which keep its meaning
    definitions: Sequence[Chain] = ()  # Qᵢⱼ = …, f(x) = …
    offset: Expanded = field(default=letter("b"))  # f(x) − w·φ(x), unless the text defines f
    label: str = ""  # the letter of the labels, if the points have any
    has_coordinates: bool = True  # whether wⱼ is a coordinate of w, or another letter altogether
    has_outputs: bool = False  # whether y is free to be the function f
    has_classes: bool = False  # whether there is an i ∈ P, so that N is the other class
    ignores_stars: bool = False  # in w*, b* and α* they only say "optimal"
    keeps_squares: bool = False  # (yᵢ − f(xᵢ))² is a loss, not to be multiplied out

    def for_text(self, nodes: Sequence[Node]) -> "Vocabulary":
        """With what the text as a whole shows about its x, n, y and N."""
        names = names_in(nodes)
        return replace(
            self,
            data=data_letters(nodes),
            counts=count_letters(nodes),
            has_outputs=not any(name.letter == "y" and indices_of(name) for name in names),
            has_classes=Name("P") in names,
        )

    def spelling(self, name: Name) -> str:
        text = spelling(name)
        return text.replace("*", "") if self.ignores_stars else text


def _is_running(index: str) -> bool:
    return len(index) == 1 and index.isascii() and index.islower()


def indices_of(name: Name) -> tuple[str, ...]:
    """The indices that run over the points: the i of αᵢ and of y⁽ⁱ⁾, but not the 0 of w₀."""
    return tuple(index for index in (name.raised, *name.index) if _is_running(index))


def spelling(name: Name) -> str:
    """The name without those indices: α*, w₀, C₊."""
    fixed = "".join(index for index in name.index if not _is_running(index))
    fixed = {"+1": "+", "-1": "-"}.get(fixed, fixed)
    marks = name.marks
    if not name.index and (name.letter in "Cc" or name.letter in COUNTS) and marks in ("+", "-"):
        fixed, marks = marks, ""
    return name.letter + fixed.translate(_LOWERED) + marks.translate(_ACCENTS)


def names_in(nodes: Sequence[Node]) -> list[Name]:
    return [part for node in nodes for part in walk(node) if isinstance(part, Name)]


def indices_outside_sums(node: Node) -> set[str]:
    if isinstance(node, Name):
        return set(indices_of(node))
    if isinstance(node, Summation):
        return set()
    return {index for child in children(node) for index in indices_outside_sums(child)}


def count_letters(nodes: Sequence[Node]) -> list[str]:
    """The letters that sums run up to, then the usual ones."""
    sums = [part for node in nodes for part in walk(node) if isinstance(part, Summation)]
    ends = [spelling(each.end) for each in sums if isinstance(each.end, Name)]
    return list(dict.fromkeys([*(end for end in ends if len(end) == 1 and end not in "dDp"), *sorted(COUNTS)]))


def class_size(name: str) -> Letter | None:
    """n₊ or n₋, whichever letter n has."""
    meaning = {"₊": Meaning.POSITIVE_COUNT, "₋": Meaning.NEGATIVE_COUNT}.get(name[1:])
    return Letter(meaning, name) if meaning and name[0] in COUNTS else None


def data_letters(nodes: Sequence[Node]) -> frozenset[str]:
    """zᵢ is a point in feature space only where there is no xᵢ."""
    has_x = any(name.letter in DATA | KERNELS for name in names_in(nodes))
    return DATA if has_x else DATA | {"z"}


def vector_candidates(nodes: Sequence[Node]) -> list[str]:
    """The letters that may be w, the likeliest first: those in a norm or an inner product, then the usual ones."""
    in_products = {spelling(name) for node in nodes for part in walk(node) for name in _taken_as_vectors(part)}
    bare = [spelling(name) for name in names_in(nodes) if not name.index and not name.raised]
    usual = [spelling(name) for name in names_in(nodes) if name.letter in _USUAL_VECTORS and indices_of(name) == ("j",)]
    found = [text for text in dict.fromkeys(bare + usual) if text in in_products or text[0] in _USUAL_VECTORS]
    found = [text for text in found if text[0] not in DATA and text[0] not in "yY"]
    return sorted(found, key=lambda text: (text not in in_products, (_USUAL_VECTORS + text[0]).index(text[0])))


def _taken_as_vectors(node: Node) -> Iterator[Name]:
    match node:
        case Bars(operand) | Transpose(operand):
            yield from _added_names(operand)
        case InnerProduct(left, right):
            yield from (*_added_names(left), *_added_names(right))


def _added_names(node: Node) -> Iterator[Name]:
    """The names without a running index that are the node, or terms of it."""
    match node:
        case Name() if not indices_of(node):
            yield node
        case Negation(operand):
            yield from _added_names(operand)
        case Addition(terms):
            for term in terms:
                yield from _added_names(term)


def column_letters(nodes: Sequence[Node], known: Collection[str], numbers: Collection[str]) -> set[str]:
    """The letters that have an entry for each point: those with an index, and those that matrix notation treats so."""
    parts = [part for node in nodes for part in walk(node)]
    indexed = {spelling(name) for name in names_in(nodes) if len(indices_of(name)) == 1}
    found = {"y", *known, *indexed}
    for part in parts:
        match part:
            case Transpose(operand):
                found |= {spelling(name) for name in _added_names(operand)}
            case Bars(operand, double=True):
                found |= {spelling(name) for name in _added_names(operand)}
            case Multiplication(factors) if any(isinstance(factor, Transpose) for factor in factors[:-1]):
                found |= {spelling(name) for name in _added_names(factors[-1])}
            case Summation(body=Name() as name):
                found.add(spelling(name))
    for part in parts:
        if isinstance(part, Addition):
            beside = {spelling(name) for name in _added_names(part)} - set(numbers)
            if beside & found:
                found |= {text for text in beside if text[0] in "αβλμηξνr"}
    is_all_ones = {"e"} - indexed - set(known)
    return found - set(numbers) - is_all_ones


def is_definition(node: Node, numbers: Collection[str] = ()) -> bool:
    """Whether it gives a name to a matrix or a function: Qᵢⱼ = …, Q = …, f(x) = …."""
    match node:
        case Chain((Name() as name, *_), ("=", *_)):
            is_matrix = name.letter in MATRICES | set("KYD") and not indices_of(name) and spelling(name) not in numbers
            return is_matrix or len(indices_of(name)) == 2
        case Chain((Call(function, arguments), *_, last), ("=", *_)) if function.letter in DECISIONS | KERNELS:
            has_x = any(name.letter in DATA | KERNELS for name in names_in([last]))
            return has_x and all(isinstance(argument, Name) for argument in arguments)
    return False


def not_understood(node: Node) -> Unreadable:
    return Unreadable(say("“{term}” is not something that a support vector machine has.", term=excerpt(node.source)))
