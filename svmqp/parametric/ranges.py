"""Sets of values of the letter, from conditions such as 0 ≤ h < 1 or h > 4."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from svmqp import reading
from svmqp.core.evaluation import InRoots
from svmqp.errors import InputError
from svmqp.parametric.line import Algebraic, Spot, Stretch, united
from svmqp.parametric.quotients import InLetter, Quotient, cuts_of, letters_in
from svmqp.reading import tree
from svmqp.text.messages import Quoted, say

MAX_LENGTH = 500
_SIGNS = {"<": (-1,), "≤": (-1, 0), "=": (0,), "≥": (0, 1), ">": (1,), "≠": (-1, 1)}
_OR = re.compile(r"(?:, *)?(?:\bor\b|或者?|∪|\\cup|\\lor|∨|(?<=[\])]) *U *(?=[\[(]))")
_INFINITE = re.compile(r"\\infty|\binf(?:inity)?\b")
_TEXT = re.compile(r"\\text ?\{([^{}]*)\}")
_ENDLESS = (tree.Name("∞"), tree.Negation(tree.Name("∞")))


@dataclass(frozen=True)
class SignCondition:
    """The formula must have a value, with one of these signs. A number b stands for the formula t − b."""

    subject: Quotient | Algebraic
    signs: tuple[int, ...]

    @property
    def cuts(self) -> set[Algebraic]:
        return {self.subject} if isinstance(self.subject, Algebraic) else cuts_of([self.subject])

    def holds(self, spot: Spot) -> bool:
        if isinstance(self.subject, Algebraic):
            return spot.side_of(self.subject) in self.signs
        return self.subject.is_defined(spot) and self.subject.sign(spot) in self.signs


def restricted(formula: Quotient, sign: str) -> SignCondition:
    """`restricted(C, ">")` is C > 0."""
    return SignCondition(formula, _SIGNS[sign])


def where_all_hold(alternatives: Sequence[Sequence[SignCondition]], within: Sequence[Stretch]) -> list[Stretch]:
    """The values at which every restriction of some alternative holds."""
    cuts = {cut for restrictions in alternatives for each in restrictions for cut in each.cuts}
    parts = [part for stretch in within for part in stretch.parts(cuts)]
    return united(p for p in parts if any(all(each.holds(p.start) for each in all_of) for all_of in alternatives))


def exact_value(node: tree.Node) -> Algebraic:
    in_roots = InRoots()
    value = in_roots.value(node)
    if in_roots.is_rounded:
        raise ValueError
    return Algebraic.of(value)


def read_ranges(
    text: str, letter: tree.Name, within: Sequence[Stretch], value_of: Callable[[tree.Node], Algebraic] = exact_value
) -> list[Stretch]:
    """Inequalities or intervals. A comma or "and" means both, and "or" or ∪ either."""
    if len(text) > MAX_LENGTH:
        raise InputError(say("A range may have {most} characters.", most=MAX_LENGTH))
    name, alternatives = reading.written(letter), []
    try:
        for part in _OR.split(_INFINITE.sub("∞", _TEXT.sub(r" \1 ", text))):
            is_interval = not re.search(r"[<>=≤≥≠∈⩽⩾＜＞]|\\[lgn]e|\bin\b", part)
            chains = reading.conditions(f"{name} ∈ {part}" if is_interval else part)
            alternatives.append([each for chain in chains for each in _restrictions(chain, letter, value_of)])
    except InputError:
        raise
    except (ArithmeticError, ValueError):
        raise InputError(
            say("{text} is not a range such as 0 ≤ {name} < 1, with exact ends.", text=Quoted(text), name=name)
        ) from None
    return where_all_hold(alternatives, within)


def _restrictions(
    chain: tree.Node, letter: tree.Name, value_of: Callable[[tree.Node], Algebraic]
) -> Iterator[SignCondition]:
    if not isinstance(chain, tree.Chain):
        raise ValueError
    for (left, right), sign in zip(pairwise(chain.sides), chain.comparators, strict=True):
        match sign, right:
            case "∈", tree.Name("ℝ", (), "", "") if left == letter:
                continue
            case "∈", tree.Bracketed((low, high), "()" | "[]" | "(]" | "[)" as ends):
                between = tree.Chain(
                    (low, left, high), ("≤" if ends[0] == "[" else "<", "≤" if ends[1] == "]" else "<")
                )
                yield from _restrictions(between, letter, value_of)
            case (("∈" | "≈"), _):
                raise ValueError
            case _ if left in _ENDLESS or right in _ENDLESS:
                is_less = left == _ENDLESS[1] or right == _ENDLESS[0]
                yield SignCondition(Quotient.of(-1 if is_less else 1), _SIGNS[sign])
            case _ if not letters_in(left):
                yield _compared(right, tuple(-each for each in _SIGNS[sign]), left, letter, value_of)
            case _:
                yield _compared(left, _SIGNS[sign], right, letter, value_of)


def _compared(
    left: tree.Node,
    signs: tuple[int, ...],
    right: tree.Node,
    letter: tree.Name,
    value_of: Callable[[tree.Node], Algebraic],
) -> SignCondition:
    """That left − right has one of these signs."""
    if any(name.letter != letter.letter for name in letters_in(left) | letters_in(right)):
        raise ValueError
    if left == letter and not letters_in(right):
        return SignCondition(value_of(right), signs)
    if isinstance(left, tree.Bars) and not letters_in(right):  # |u| − c has the sign of u² − c·|c|
        u, c = InLetter(letter).value(left.operand), InLetter(letter).value(right)
        return SignCondition(u * u - c * c * c.sign(Stretch().start), signs)
    return SignCondition(InLetter(letter).value(left) - InLetter(letter).value(right), signs)
