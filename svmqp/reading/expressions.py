"""The grammar of formulas, read by recursive descent. This half joins operands; `operands` reads each of them.

    items    =  chain { ("," | ";" | line break) chain }
    chain    =  addition { comparator addition }
    addition =  product { ("+" | "-" | "±") product }
    product  =  signed { ["*" | "·" | "/"] signed }
    signed   =  { "+" | "-" | "±" } operand

In a `spaced` reading a space separates items too, as in NumPy's [0.5 -0.5].
"""

from typing import cast

from svmqp.reading import operands
from svmqp.reading.cursor import Cursor
from svmqp.reading.limits import MAX_DEPTH, Ambiguous, excerpt, too_deep
from svmqp.reading.signs import CLOSING, COMPARATORS, STARTS
from svmqp.reading.tokens import Token
from svmqp.reading.tree import (
    Addition,
    Bracketed,
    Chain,
    Comparator,
    Digits,
    Division,
    Exponentiation,
    Multiplication,
    Name,
    Negation,
    Node,
    PlusMinus,
    Transpose,
    children,
    walk,
)
from svmqp.text.messages import say

FUNCTION_LETTERS = "fghkKκφΦψΨL"
SEPARATORS = (",", ";", "\n", "\t", "and")
_VARIABLES = "wωθxyzX"  # nobody divides by these, so 1/2x is x/2
_BOLD = ("bf{", "bm{", "boldsymbol{", "bf ")
_MAX_HEIGHT = 3 * MAX_DEPTH  # of the tree, so that its users can recurse


class Parser(Cursor):
    def __init__(self, text: str, tokens: list[Token], functions: str = FUNCTION_LETTERS, spaced: bool = False) -> None:
        super().__init__(text, tokens)
        self.functions, self.spaced = functions, spaced
        self.open_bar = ""  # the | or ‖ that the next one would close

    def part(self, tokens: list[Token]) -> "Parser":
        """A parser for some of the same text."""
        parser = Parser(self.text, tokens, self.functions)
        parser.depth = self.depth
        return parser

    def whole(self) -> Node:
        """All the tokens, as one formula or chain."""
        node = self.chain()
        self.expect("end")
        return self.not_too_high(node)

    def all_items(self) -> list[Node]:
        items = self.items()
        self.expect("end")
        return [self.not_too_high(item) for item in items]

    def not_too_high(self, node: Node) -> Node:
        if len(self.tokens) < MAX_DEPTH:
            return node
        level = [node]
        for _ in range(_MAX_HEIGHT):
            if not (level := [child for each in level for child in children(each)]):
                return node
        raise too_deep()

    def items(self) -> list[Node]:
        """The items up to a closing bracket or the end."""
        found: list[Node] = []
        while self.peek().kind not in CLOSING and self.peek().kind != "end":
            if self.take(*SEPARATORS):
                continue
            found.append(self.chain())
            if self.take("over"):  # {1 \over 2}
                found[-1] = Division(found[-1], self.addition())
            following = self.peek().kind
            if following not in (*SEPARATORS, *CLOSING, "end") and not (self.at_gap() or self.at_next_list(found[-1])):
                raise self.unexpected()
        return found

    def at_gap(self) -> bool:
        """Whether a space ends the item here: it does in "1 2" and "1 -2", but not in "1 - 2"."""
        token = self.peek()
        if not (self.spaced and token.after_space):
            return False
        return token.kind in STARTS or (token.kind in ("+", "-") and not self.peek(1).after_space)

    def at_next_list(self, node: Node) -> bool:
        """Whether one list follows another, as in (3,3)(1,1)."""
        last = node.sides[-1] if isinstance(node, Chain) else node
        last = last.operand if isinstance(last, Transpose) else last
        return self.spaced and isinstance(last, Bracketed) and self.peek().kind in STARTS

    def chain(self) -> Node:
        start, sides = self.place, [self.addition()]
        comparators: list[Comparator] = []
        while sign := self.take(*COMPARATORS):
            comparators.append(cast(Comparator, sign.kind))
            sides.append(self.addition())
        return Chain(tuple(sides), tuple(comparators), source=self.since(start)) if comparators else sides[0]

    def addition(self) -> Node:
        start, terms = self.place, [self.product()]
        while not self.at_gap() and (sign := self.take("+", "-", "±")):
            place = self.place - 1
            terms.append(_with_sign(sign.kind, self.product(), self.since(place)))
        return Addition(tuple(terms), source=self.since(start)) if len(terms) > 1 else terms[0]

    def product(self) -> Node:
        """A sign in front belongs to the whole product: −½x is −(½x)."""
        start, sign = self.place, self.signs()
        first, factors = self.place, [operands.operand(self)]
        divisor, divisions = None, 0
        while not self.at_gap():
            if self.peek().kind == "/":
                top = self.multiplied(factors, first)
                self.place += 1
                is_bare = self.peek().kind not in ("(", "[")
                bottom = self.signed()
                factors = [Division(top, bottom, source=self.since(first))]
                divisor, divisions = bottom if is_bare else None, divisions + 1
                if divisions > MAX_DEPTH:
                    raise too_deep()
            elif self.take("*", "·"):
                factors.append(self.signed())
                divisor = None
            elif self.at_factor(factors[-1]):
                opening = self.peek()
                factors.append(operands.operand(self))
                if _has_two_readings(factors[-2], divisor, opening, factors[-1]):
                    raise _two_ways(self.since(first))
                divisor = None
            else:
                break
        return _with_sign(sign, self.multiplied(factors, first), self.since(start))

    def multiplied(self, factors: list[Node], start: int) -> Node:
        return Multiplication(tuple(factors), source=self.since(start)) if len(factors) > 1 else factors[0]

    def at_factor(self, last: Node) -> bool:
        """Whether a factor follows with no sign before it."""
        token = self.peek()
        if token.kind == "number":  # C 1/2 is a product, but x 2 may be x₂
            is_ones = token.text == "1" and any(self.peek(k).text in ("ᵀ", "'", "T") for k in (1, 2, 3))  # C 1ᵀξ
            if token.text == "1" and (isinstance(last, Transpose) or self.text[: token.start].endswith(_BOLD)):
                return True  # aᵀ1 and C𝟏
            return isinstance(last, Name) and (self.peek(1).kind == "/" or is_ones)
        if token.kind == self.open_bar or (self.open_bar == "|" and token.kind == "‖" and self.peek(1).kind == "end"):
            return False
        return token.kind in STARTS and not self.at_next_list(last)

    def signs(self) -> str:
        """The one sign that those ahead amount to."""
        found = []
        while sign := self.take("+", "-", "±"):
            found.append(sign.kind)
        if "±" in found:
            return "±"
        return "-" if found.count("-") % 2 else "+"

    def signed(self) -> Node:
        start, sign = self.place, self.signs()
        return _with_sign(sign, operands.operand(self), self.since(start))


def _with_sign(sign: str, node: Node, source: str) -> Node:
    if sign == "+":
        return node
    return Negation(node, source=source) if sign == "-" else PlusMinus(node, source=source)


def is_constant(node: Node) -> bool:
    """Whether it is one number, written without letters."""
    return not any(
        isinstance(part, Bracketed) or (isinstance(part, Name) and len(part.letter) == 1) for part in walk(node)
    )


def _has_two_readings(before: Node, divisor: Node | None, opening: Token, factor: Node) -> bool:
    """Does 1/2C divide by C, or 1/2√2 by √2? And is 1½ a sum or a product?"""
    if divisor is None:
        return opening.kind == "frac" and isinstance(before, Digits) and _is_plain_fraction(factor)
    if is_constant(factor):
        return True
    if opening.after_space:  # 1/nu n
        return _is_parameter(divisor) and _is_parameter(factor)
    base = factor.base if isinstance(factor, Exponentiation) else factor
    if not isinstance(divisor, Digits):  # 1/νn and x·z/‖x‖‖z‖
        return type(base) is type(divisor) and not (isinstance(base, Name) and base.letter in "wω")
    return isinstance(base, Name) and base.letter not in _VARIABLES and not (base.index or base.raised)


def _is_parameter(node: Node) -> bool:
    return isinstance(node, Name) and node.letter in "Cνλγnml" and node == Name(node.letter)


def _is_plain_fraction(node: Node) -> bool:
    return isinstance(node, Division) and isinstance(node.top, Digits) and isinstance(node.bottom, Digits)


def _two_ways(source: str) -> Ambiguous:
    return Ambiguous(
        say("“{text}” can be read in two ways. Add brackets or a sign, as in 1/(2a) or (1/2)·a.", text=excerpt(source))
    )
