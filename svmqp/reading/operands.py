"""The operands of a formula:

    operand  =  atom { "_" index | "^" power | mark | transpose | "(" arguments ")" }
    atom     =  number | letter | accent atom | "(" items ")" | "⟨" items "⟩" | "‖" addition "‖" | "frac" atom atom
                | function operand | "Σ" range product | "∂" operand "/" "∂" operand | "∇" "_" atom operand

Any kind of bracket will do.
"""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from svmqp.reading import scripts, sums
from svmqp.reading.limits import Ambiguous, Unreadable, excerpt
from svmqp.reading.signs import STARTS, split
from svmqp.reading.tree import (
    Bars,
    Bracketed,
    Call,
    Derivative,
    Digits,
    Division,
    Exponentiation,
    InnerProduct,
    Name,
    Node,
    Transpose,
)
from svmqp.text.messages import say

if TYPE_CHECKING:
    from svmqp.reading.expressions import Parser

_PAIRS = ("()", "[]", "{}", "⟨⟩")
_HALF_OPEN = ("(]", "[)")
_SCRIPTS = frozenset(["_", "^", "mark", "'", "ᵀ", "(", "["])  # what may follow an atom within its operand
_VECTORS = "wωθxXzc"


def operand(parser: "Parser") -> Node:
    with parser.deeper():
        start = parser.place
        node = atom(parser)
        return _with_scripts(parser, node, start) if parser.peek().kind in _SCRIPTS else node


def atom(parser: "Parser") -> Node:
    start = parser.place
    node = _atom(parser)
    node.source = parser.since(start)
    return node


def _atom(parser: "Parser") -> Node:
    token = parser.expect(*STARTS)
    match token.kind:
        case "number":
            return Digits(token.text)
        case "letter":
            return Name(token.text)
        case "accent":
            if isinstance(name := _argument(parser), Name):
                return scripts.marked(name, token.text)
            raise Unreadable(say("Only a letter can have a hat or a bar, not “{text}”.", text=excerpt(name.source)))
        case "frac":
            return _fraction(parser)
        case "binom":
            return Bracketed((_argument(parser), _argument(parser)))
        case "function":
            return _function(parser, token.text)
        case "Σ":
            return sums.summation(parser)
        case "∂" if parser.peek().kind != "_":
            of = operand(parser)
            parser.expect("/")
            parser.expect("∂")
            return Derivative(of, operand(parser))
        case "∇" | "∂":
            parser.expect("_")
            by = _argument(parser)
            return Derivative(operand(parser), by)
        case "|" | "‖":
            return _bars(parser, token.kind)
        case _:
            return _brackets(parser, token.kind)


def _argument(parser: "Parser") -> Node:
    """What a LaTeX command takes: a group, in which spaces separate nothing, or one token."""
    with parser.deeper():
        spaced, parser.spaced = parser.spaced, False
        node = atom(parser)
        parser.spaced = spaced
        return node


def _fraction(parser: "Parser") -> Node:
    if parser.kinds(2) != ["{", "∂"]:
        return Division(_argument(parser), _argument(parser))
    top, bottom = parser.part(parser.group()), parser.part(parser.group())
    top.expect("∂")
    bottom.expect("∂")
    by = bottom.whole()
    return Derivative(operand(parser) if top.peek().kind == "end" else top.whole(), by)


def _brackets(parser: "Parser", opening: str) -> Node:
    open_bar, parser.open_bar = parser.open_bar, ""
    items = parser.items()
    parser.open_bar = open_bar
    brackets = opening + parser.peek().kind
    if brackets not in _PAIRS and not (brackets in _HALF_OPEN and len(items) == 2):
        raise parser.unexpected()
    parser.place += 1
    if brackets == "⟨⟩" and len(items) == 2:
        return InnerProduct(*items)
    return items[0] if len(items) == 1 else Bracketed(tuple(items), brackets)


def _bars(parser: "Parser", bar: str) -> Node:
    outer = parser.open_bar, parser.spaced
    parser.open_bar, parser.spaced = bar, False
    inside = parser.addition()
    if sign := parser.take("∩", "∪"):  # the size of a set
        inside = Call(Name("intersection" if sign.kind == "∩" else "union"), (inside, parser.addition()))
    parser.expect(bar)
    parser.open_bar, parser.spaced = outer
    return Bars(inside, double=bar == "‖")


def _function(parser: "Parser", name: str) -> Node:
    start = parser.place - 1
    if name == "product":
        return Call(Name(name), (sums.summation(parser),))
    exponent = _argument(parser) if parser.take("^") else None  # sin²x
    if name == "sqrt" and parser.peek().kind == "[":
        raise Unreadable(say("Only square roots can be read. Write any other as a power."))
    is_bare = parser.peek().kind not in ("(", "[", "{")
    is_root_sign = parser.text[parser.tokens[start].start] == "√" and parser.peek().kind == "("
    if is_bare and not (name == "sqrt" and parser.peek().kind == "number"):
        arguments: tuple[Node, ...] = (operand(parser),)
    else:
        arguments = _arguments(_argument(parser))
    if (is_bare and _may_go_on(parser, name, arguments[0])) or (is_root_sign and _at_power_in_sum(parser)):
        applied = excerpt(parser.text[parser.tokens[start].start : parser.end.end])
        raise Ambiguous(say("Put brackets around what {name} applies to in “{text}”.", name=name, text=applied))
    call = _known_call(name, arguments, parser.since(start))
    if exponent is None:
        return call
    if not isinstance(exponent, Digits | Name):  # sin^-1 is not 1/sin
        raise Ambiguous(say("Write the power in “{text}” after the brackets.", text=excerpt(call.source)))
    return Exponentiation(call, exponent)


def _may_go_on(parser: "Parser", name: str, argument: Node) -> bool:
    """Whether an argument without brackets may be meant to go on, as in exp 2x, ln 3/2, √4+4 and √x²+y².

    √2+1 and √2/2 have their usual meaning. But nobody leaves the root of a square, unless it is a sum's first term.
    """
    following = "" if parser.at_gap() else parser.peek().kind
    if name != "sqrt":
        is_log_of_sum = (name, argument) == ("log", Digits("1")) and following in ("+", "-")
        return is_log_of_sum or following in ("letter", "(") or (following == "/" and isinstance(argument, Digits))
    if isinstance(argument, Digits) and following in ("+", "-", "/"):
        return all(math.isqrt(k) ** 2 == k for k in argument.value.as_integer_ratio())
    return _at_power_in_sum(parser) or (isinstance(argument, Exponentiation) and following in ("+", "-"))


def _at_power_in_sum(parser: "Parser") -> bool:
    """Whether a power comes next and then a sign, as after the √(−1) of √(−1)²+2²."""
    start = parser.place
    found = bool(parser.take("^") and parser.group()) and parser.peek().kind in ("+", "-") and not parser.at_gap()
    parser.place = start
    return found


def _arguments(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Bracketed) and node.items else (node,)


def _known_call(name: str, arguments: tuple[Node, ...], source: str) -> Node:
    match name, arguments:
        case "abs" | "norm", (inside,):
            return Bars(inside, double=name == "norm", source=source)
        case "dot", (left, right):
            return InnerProduct(left, right, source=source)
        case "min" | "max" | "gcd" | "lcm", (_, _, *_):
            return Call(Name(name), arguments, source=source)
        case _, (_,) if name not in ("min", "max", "gcd", "lcm", "dot"):
            return Call(Name(name), arguments, source=source)
    raise Unreadable(say("“{text}” has the wrong number of arguments.", text=excerpt(source)))


def _with_scripts(parser: "Parser", node: Node, start: int) -> Node:
    """Scripts come in any order: ξ^2_i is ξ_i^2. So powers and transposes wait until the name is complete."""
    above: list[Node | None] = []  # exponents, and None for a transpose
    while len(above) <= 2:
        if parser.take("_"):
            node = _with_subscript(parser, node)
        elif parser.take("^"):
            node = _read_superscript(parser, node, above)
        elif isinstance(node, Name) and (parser.peek().kind == "mark" or _at_prime(parser, node)):
            node = scripts.marked(node, parser.expect("mark", "'").text)
        elif parser.take("ᵀ", "'"):
            above.append(None)
        elif isinstance(node, Name) and None not in above and _at_arguments(parser, node):
            function = replace(node, source=parser.since(start))
            node = Call(function, _arguments(_argument(parser)))
        else:
            break
        node.source = parser.since(start)
    if sum(exponent is not None for exponent in above) > 1:
        raise Ambiguous(say("Add brackets to the tower of powers in “{text}”.", text=excerpt(parser.since(start))))
    for exponent in above:
        source = parser.since(start)
        node = Transpose(node, source=source) if exponent is None else Exponentiation(node, exponent, source=source)
    return node


def _with_subscript(parser: "Parser", node: Node) -> Node:
    if isinstance(node, Name) and parser.kinds(3) in (["{", "*", "}"], ["{", "∧", "}"]):
        return scripts.marked(node, "*" if parser.group()[0].kind == "*" else "^")
    index = scripts.read_index(parser)
    if isinstance(node, Name) and not node.index:
        return scripts.with_index(node, index)
    if isinstance(node, Bars):
        return replace(node, order="" if index == ("2",) else "".join(index))
    if index == ("+",):
        return Call(Name("max"), (Digits("0"), node))
    raise Unreadable(say("“{text}” cannot take a subscript. Put it on a letter.", text=excerpt(node.source)))


def _read_superscript(parser: "Parser", node: Node, above: list[Node | None]) -> Node:
    """The node with any marks that stand above it. A power or a transpose is added to `above`."""
    is_plus = parser.kinds(3) == ["{", "+", "}"] or (parser.peek().kind == "+" and parser.peek(1).kind not in STARTS)
    if is_plus and not isinstance(node, Name):  # (t)⁺ is max(0, t)
        parser.group()
        return Call(Name("max"), (Digits("0"), node))
    in_braces = parser.peek().kind == "{"
    inner = parser.part(parser.group()) if in_braces else parser
    first = inner.place
    if isinstance(node, Name):
        node = scripts.read_raised(inner, node, in_braces)
        if inner.place > first and (not in_braces or inner.peek().kind == "end"):
            return node
        if inner.place > first:
            inner.take("^")
    token = inner.peek()
    is_vector = isinstance(node, Bracketed) or (isinstance(node, Name) and node.letter in _VECTORS)
    is_transpose = token.kind in ("ᵀ", "'") or token.text == "T" or (token.text == "t" and is_vector)
    if is_transpose and (not in_braces or inner.peek(1).kind == "end"):
        inner.place += 1
        above.append(None)
    elif in_braces:
        above.append(inner.whole())
    elif token.kind in ("+", "-", "function"):
        above.append(parser.signed())
    else:
        above.append(_argument(parser))
    return node


def _at_prime(parser: "Parser", name: Name) -> bool:
    """The prime of k(x, x') and of αᵢ' is a mark. That of w'x is a transpose."""
    if parser.peek().kind != "'":
        return False
    following = parser.peek(1).kind
    is_entry = bool(name.index) and name.letter not in _VECTORS
    return is_entry or name.letter in parser.functions or following not in STARTS or following == parser.open_bar


def _at_arguments(parser: "Parser", name: Name) -> bool:
    """k(x, z) and φ(x) are calls, but C(a + b) is a product."""
    if parser.peek().kind not in ("(", "[") or parser.at_gap():
        return False
    if name.letter in parser.functions:
        return True
    start = parser.place
    inside = parser.group()
    parser.place = start
    return parser.peek().kind == "(" and len(split(inside, {",", ";"})) > 1
