"""The syntax tree: what a text says, whichever way it was spelt. What it means is for its users to decide.

Brackets around one thing leave no node: the shape of the tree keeps the grouping.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Literal, TypeAlias

Comparator: TypeAlias = Literal["=", "≈", "≠", "<", "≤", ">", "≥", "∈"]


@dataclass(eq=False, repr=False)
class Node:
    """Two nodes are equal if they say the same. `source` is the text as typed, to name the term at fault.

    Equality is written once here: dataclasses would compile it for each kind of node at every start.
    """

    source: str = field(default="", kw_only=True)

    def parts(self) -> list[object]:
        """The fields, without `source`."""
        names: tuple[str, ...] = self.__match_args__
        return [getattr(self, name) for name in names]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.parts() == other.parts()

    def __hash__(self) -> int:
        return hash((type(self).__name__, *self.parts()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.parts()))})"


@dataclass(eq=False, repr=False)
class Digits(Node):
    """A number without a sign, with the digits as typed: "2", "0.250" or "2.5e-1"."""

    digits: str

    @property
    def value(self) -> Fraction:
        return Fraction(Decimal(self.digits))


@dataclass(eq=False, repr=False)
class Name(Node):
    """One letter with what is attached to it. Greek is in Greek letters; ∞, ℝ, ℤ and ℕ are names too.

    x_i and xᵢ have the index ("i",), K_{ij} has ("i", "j"), x1 has ("1",), C_+ has ("+",) and C_{y_i} has ("y_i",).
    x^{(i)} has `raised` "i". So x^(2) has `raised` "2", which a user may take for a square.
    `marks` holds any of * ' + - and ^ (a hat), ~ (a tilde), _ (a bar), v (a check), sorted.
    """

    letter: str
    index: tuple[str, ...] = ()
    raised: str = ""
    marks: str = ""


@dataclass(eq=False, repr=False)
class Addition(Node):
    """a − b + c has the terms a, Negation(b) and c."""

    terms: tuple[Node, ...]


@dataclass(eq=False, repr=False)
class Negation(Node):
    operand: Node


@dataclass(eq=False, repr=False)
class PlusMinus(Node):
    operand: Node


@dataclass(eq=False, repr=False)
class Multiplication(Node):
    """Factors in the order typed, side by side or joined by any of · . * ×. Two vectors make an inner product."""

    factors: tuple[Node, ...]


@dataclass(eq=False, repr=False)
class Division(Node):
    top: Node
    bottom: Node


@dataclass(eq=False, repr=False)
class Exponentiation(Node):
    """e^x has the base Name("e"), since e is also a usual letter for an error."""

    base: Node
    exponent: Node


@dataclass(eq=False, repr=False)
class Transpose(Node):
    operand: Node


@dataclass(eq=False, repr=False)
class InnerProduct(Node):
    """⟨left, right⟩"""

    left: Node
    right: Node


@dataclass(eq=False, repr=False)
class Bars(Node):
    """‖operand‖ if `double`, else |operand|. `order` is the subscript, such as "1" or "∞"; a 2 is left out."""

    operand: Node
    double: bool
    order: str = ""


@dataclass(eq=False, repr=False)
class Call(Node):
    """k(x, z) and φ(x), or a known function, whose `letter` is a word: Name("sqrt"), Name("max"), Name("exp").

    √x is sqrt(x), ln is log, and [t]₊ is max(0, t). Π is "product" of the same range and body as a `Summation`.
    """

    function: Name
    arguments: tuple[Node, ...]


@dataclass(eq=False, repr=False)
class Summation(Node):
    """Σ over the `indices`, which are () if none were typed. The body is the product that follows the sign.

    Σ_{i=1}^n has a `start` and an `end`. Σ_{i: y_i = 1}, Σ_{i ∈ S} and Σ_{i < j} have `conditions`.
    """

    indices: tuple[str, ...]
    body: Node
    start: Node | None = None
    end: Node | None = None
    conditions: tuple[Node, ...] = ()


@dataclass(eq=False, repr=False)
class Derivative(Node):
    """∂of/∂by, or ∇_by of."""

    of: Node
    by: Node


@dataclass(eq=False, repr=False)
class Bracketed(Node):
    """No item or several in `brackets` such as "()", "[]", "{}" or "(]": a vector, an interval or a set."""

    items: tuple[Node, ...]
    brackets: str = "()"


@dataclass(eq=False, repr=False)
class Chain(Node):
    """0 ≤ α ≤ C has three sides and two comparators."""

    sides: tuple[Node, ...]
    comparators: tuple[Comparator, ...]


@dataclass(eq=False, repr=False)
class Implication(Node):
    """ "premise ⇒ conclusion" or "conclusion if premise"; with ⇔ it holds `both_ways`."""

    premise: Node
    conclusion: Node
    both_ways: bool = False


@dataclass(eq=False, repr=False)
class Optimisation(Node):
    """min or max of the objective over the unknowns, which are () if none were typed.

    The constraints are chains and implications. Those typed under the min are among them.
    """

    sense: Literal["min", "max"]
    unknowns: tuple[Name, ...]
    objective: Node
    constraints: tuple[Node, ...]


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for part in node.parts():
        if isinstance(part, Node):
            found.append(part)
        elif isinstance(part, tuple):
            found += [item for item in part if isinstance(item, Node)]
    return found


def walk(node: Node) -> Iterator[Node]:
    """The node and everything in it, from left to right."""
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting += reversed(children(current))
