"""Lists of points, as an option or a field takes them."""

from svmqp.reading.expressions import SEPARATORS, Parser, is_constant
from svmqp.reading.limits import MAX_LENGTH, Unreadable, excerpt
from svmqp.reading.numbers import NUMBER, number, plain
from svmqp.reading.signs import depths, split, tokens_of
from svmqp.reading.tokens import Token
from svmqp.reading.tree import Bracketed, Chain, Node, walk
from svmqp.text.messages import say

_OPENING = ("(", "[", "{")


def points(text: str, option: str = "", letters: bool = False) -> list[list[str]]:
    """The coordinates in "(3,3) (4,3)", or in "1 2 6" on a line, each as text.

    One may be a formula such as sqrt(2), and with `letters` such as h + 1. `option` names the text in an error.
    """
    try:
        rows = _rows(Parser(text, _without_names(tokens_of(text)), spaced=True))
    except Unreadable as failure:
        if len(text) > MAX_LENGTH:
            raise Unreadable(say("{option} has too many points to type. Give them in a file.", option=option)) from None
        message = say(
            '{option} takes points such as "(3,3) (4,3)", or "1 2 6" on a line, not “{text}”. {reason}',
            option=option or say("This"),
            text=excerpt(text),
            reason=failure.message,
        )
        raise Unreadable(message) from None
    return [[_coordinate(node, option, letters) for node in row] for row in rows]


def _without_names(tokens: list[Token]) -> list[Token]:
    """x1 = (3,3) becomes (3,3)."""
    kept: list[Token] = []
    for token in tokens:
        if token.kind == "=":
            while kept and kept[-1].kind not in (*SEPARATORS, ")", "]", "ᵀ"):
                kept.pop()
        else:
            kept.append(token)
    return kept


def _rows(parser: Parser) -> list[list[Node]]:
    if parser.peek().kind not in _OPENING:
        if len(split(parser.tokens, {","})) > 1:
            raise Unreadable(say("Without brackets, 3,3 could be one point, two points or a decimal."))
        return [[node] for node in _coordinates(parser)]
    rows = []
    while parser.peek().kind != "end":
        if parser.take(*SEPARATORS):
            continue
        if parser.peek().kind not in _OPENING:
            raise parser.unexpected()
        with parser.deeper():
            inside = parser.part(parser.group())
        if parser.take("^") and [token.text for token in parser.group()] not in (["T"], ["ᵀ"]):
            raise Unreadable(say("A point cannot be raised to a power."))
        parser.take("ᵀ", "'")
        inside.spaced, inside.depth = True, parser.depth + 1
        rows += _rows(inside) if _holds_points(inside) else [_coordinates(inside)]
    return rows


def _holds_points(parser: Parser) -> bool:
    """Whether the tokens are only brackets, as inside [[3,3], [4,3]]."""
    outside = [token for token, depth in zip(parser.tokens, depths(parser.tokens), strict=True) if depth == 0]
    return bool(outside) and all(token.kind in (*SEPARATORS, *"()[]ᵀ^") or token.text == "T" for token in outside)


def _coordinates(parser: Parser) -> list[Node]:
    if len(split(parser.tokens, {","})) > 1 and len(split(parser.tokens, {";"})) > 1:
        raise Unreadable(say("Write a decimal with a point, as in (1.5, 2)."))
    if not (nodes := parser.all_items()):
        raise Unreadable(say("It is empty, or has an empty part."))
    return nodes


def _coordinate(node: Node, option: str, letters: bool) -> str:
    text = plain(node.source).strip()
    is_list = any(isinstance(part, Bracketed | Chain) for part in walk(node))
    divides_by_zero = number(text) is None and NUMBER.fullmatch(text)
    if is_list or divides_by_zero or not (letters or is_constant(node)):
        message = say(
            "{option} has “{text}” where a number such as 3, 0.5 or 1/4 is needed.",
            option=option or say("This"),
            text=excerpt(text),
        )
        raise Unreadable(message)
    return text
