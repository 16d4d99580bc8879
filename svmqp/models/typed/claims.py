"""Conditions as plain comparisons with 0: 0 ≤ αᵢ ≤ C is αᵢ ≥ 0 and C − αᵢ ≥ 0."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal, TypeAlias, TypeVar

from svmqp.models.typed.algebra import Expanded
from svmqp.models.typed.meaning import class_of, expansion, with_whole_sums
from svmqp.models.typed.shapes import ShapeError
from svmqp.models.typed.vocabulary import Vocabulary, not_understood
from svmqp.reading import Unreadable
from svmqp.reading.limits import excerpt
from svmqp.reading.tree import (
    Bracketed,
    Chain,
    Derivative,
    Digits,
    Division,
    Exponentiation,
    Implication,
    Multiplication,
    Name,
    Negation,
    Node,
    Summation,
    walk,
)
from svmqp.text.messages import say

Sense: TypeAlias = Literal["=", "≠", "≥", ">"]
_INFINITY = Name("∞")
_MAX_READINGS = 4  # letters that are tried as w
Found = TypeVar("Found")


@dataclass(frozen=True)
class Claim:
    """`value` compared with 0, for each point i. With a `label` it is about that class alone, and with `cases`, only
    about the points where they hold.
    """

    value: Expanded
    sense: Sense
    source: str = field(compare=False)
    label: int = 0
    cases: tuple["Claim", ...] = ()


def claims(nodes: Iterable[Node], words: Vocabulary) -> list[Claim]:
    """In A ⇒ B ⇒ C, it is A that C follows from."""
    found: list[Claim] = []
    last: Node | None = None
    for node in nodes:
        if isinstance(node, Implication) and isinstance(last, Implication) and node.premise is last.conclusion:
            node = replace(node, premise=last.premise)
        found += _claims(node, words)
        last = node
    return found


def _claims(node: Node, words: Vocabulary) -> list[Claim]:
    match node:
        case Implication(premise, conclusion):
            found = _claims(conclusion, words)
            if guard := class_of(premise, words):
                return [replace(claim, label=guard[0]) for claim in found]
            cases = _claims(premise, words)
            if any(isinstance(part, Derivative) for part in walk(premise)):  # ∂L/∂b = … = 0 ⇒ …
                return cases + found
            return [replace(claim, cases=tuple(cases), source=node.source) for claim in found]
        case Chain((member, where), ("∈",)):
            return _membership(member, where, node, words)
        case Chain(sides, comparators):
            if set(comparators) == {"="}:
                sides = tuple(side for side in sides if not isinstance(side, Derivative))
            links = zip(pairwise(sides), comparators, strict=False)
            return [_link(*pair, sign, node, words) for pair, sign in links if not _is_unbounded(*pair, sign)]
    raise not_understood(node)


def _is_unbounded(left: Node, right: Node, sign: str) -> bool:
    low, high = (left, right) if sign in "≤<" else (right, left)
    return sign in "≤<≥>" and (high == _INFINITY or low == Negation(_INFINITY))


def _membership(member: Node, where: Node, node: Chain, words: Vocabulary) -> list[Claim]:
    match where:
        case Exponentiation(Bracketed() as each):  # [0, C]ⁿ
            return _membership(member, each, node, words)
        case Name("F" | "H") if isinstance(member, Name) and words.spelling(member) == words.vector:
            return []
        case Bracketed((low, high), "[]" | "[)" | "(]" | "()" as ends):
            chain = Chain((low, member, high), ("≤" if ends[0] == "[" else "<", "≤" if ends[1] == "]" else "<"))
            return _claims(replace(chain, source=node.source), words)
        case Bracketed() if isinstance(member, Name) and member.letter in ("y", words.label):
            return []
    spaces = [part for part in walk(where) if isinstance(part, Name) and part.letter == "ℝ"]
    if not spaces:
        raise not_understood(node)
    if "+" in (*spaces[0].index, spaces[0].marks):
        return [_link(member, Digits("0"), "≥", node, words)]
    return []


def _link(left: Node, right: Node, sign: str, node: Node, words: Vocabulary) -> Claim:
    if sign in "≤<":
        left, right = right, left
    left, right = with_whole_sums(left), with_whole_sums(right)
    if sign == "=":
        left, right = _cross_multiplied(left, right)
        right, left = _cross_multiplied(right, left)
    senses: dict[str, Sense] = {"=": "=", "≠": "≠", "≥": "≥", "≤": "≥", ">": ">", "<": ">"}
    if sign not in senses:
        raise not_understood(node)
    try:
        value = (expansion(left, words, node) + -expansion(right, words, node)).value
        if value.is_vector and sign != "=":
            raise ShapeError
    except ShapeError:
        raise Unreadable(say("The sides of “{term}” do not fit together.", term=excerpt(node.source))) from None
    if len(value.free) > 1:
        raise Unreadable(say("“{term}” has more than one index that no sum runs over.", term=excerpt(node.source)))
    return Claim(value.renamed(dict.fromkeys(value.free, "i")), senses[sign], node.source)


def _cross_multiplied(left: Node, right: Node) -> tuple[Node, Node]:
    """c = Σαᵢxᵢ / Σαᵢ is c Σαᵢ = Σαᵢxᵢ."""
    if isinstance(right, Division) and isinstance(right.bottom, Summation):
        return Multiplication((right.bottom, left), source=right.source), right.top
    return left, right


def number(node: Node, words: Vocabulary) -> Expanded:
    """The formula of an objective, in which every index is summed over."""
    shaped = expansion(with_whole_sums(node), words)
    if shaped.value.is_vector or shaped.is_array:
        raise Unreadable(say("“{term}” is a vector, where a number is needed.", term=excerpt(node.source)))
    if shaped.value.free:
        message = say(
            "“{term}” has an index that no sum runs over. Put brackets around all that a Σ adds up.",
            term=excerpt(node.source),
        )
        raise Unreadable(message)
    return shaped.value


def with_vector(candidates: Sequence[str], attempt: Callable[[str], Found]) -> Found:
    """Try each letter as w, until the vectors and numbers fit together. If none does, the first one's error stands."""
    errors = []
    for candidate in candidates[:_MAX_READINGS]:
        try:
            return attempt(candidate)
        except Unreadable as error:
            errors.append(error)
    raise errors[0]
