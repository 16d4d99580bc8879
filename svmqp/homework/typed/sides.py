"""One side of an equals sign in an answer: a name, some words, working, or the answer itself."""

from dataclasses import dataclass

from svmqp.homework.typed import prose
from svmqp.reading import Unreadable, tree
from svmqp.reading.expressions import Parser, is_constant
from svmqp.reading.limits import Ambiguous
from svmqp.reading.signs import at, split
from svmqp.reading.tokens import Token
from svmqp.text.messages import say

UNBRACKETED = "  "  # the "brackets" of items that only spaces separate
_WORD_KINDS = ("word", "∀", "if", "over")


@dataclass(frozen=True, eq=False)
class Side:
    """`node` is None if the side cannot be parsed, and `failure` then says why."""

    tokens: list[Token]
    node: tree.Node | None
    failure: Unreadable | None
    names: list[tree.Name]  # if it is only a name or a list of names, with any words before it

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens if token.kind == "word"]

    @property
    def letters(self) -> set[str]:
        return {token.text for token in self.tokens if token.kind == "letter"}

    @property
    def is_prose(self) -> bool:
        return all(_is_word(token) for token in self.tokens)

    @property
    def is_filler(self) -> bool:
        """Whether it has only words that change nothing, as after the "are" of "x1, x3 are support vectors"."""
        return all(map(prose.is_filler, self.tokens))

    @property
    def is_plain(self) -> bool:
        """Whether its words, if it has any, are known to change nothing. Those of "margin/2" and "b at least" may."""
        if not self.words:
            return True
        are_known = all(prose.is_filler(token) for token in self.tokens if token.kind == "word")
        return are_known and (self.node is not None or self.is_prose or bool(self.names))

    def parsed(self) -> tree.Node:
        if self.node is None:
            assert self.failure
            raise self.failure
        return self.node


def _is_word(token: Token) -> bool:
    return token.kind in _WORD_KINDS or (token.kind == "function" and token.text in ("min", "max"))


def leaves(node: tree.Node) -> list[tree.Node]:
    """What a list holds, whatever its brackets."""
    if isinstance(node, tree.Transpose):
        return leaves(node.operand)
    return [leaf for item in node.items for leaf in leaves(item)] if isinstance(node, tree.Bracketed) else [node]


def place(name: tree.Name) -> int | None:
    """The 2 of α₂, of w⁽²⁾ or of w_y."""
    text = "".join(name.index) or name.raised
    if text in ("x", "y", "z"):
        return "xyz".index(text) + 1
    return int(text) if text.isdigit() and len(text) < 10 else None


def read_side(text: str, tokens: list[Token], spaced: bool) -> Side:
    """If `spaced`, spaces separate items, which become a list without brackets."""
    start, end = 0, len(tokens)
    while start < end and prose.is_filler(tokens[start]):
        start += 1
    while start < end and prose.is_filler(tokens[end - 1]):
        end -= 1
    if start and at(tokens, start).kind == "-" and at(tokens, start + 1).after_space:  # Answer - 2
        return Side(tokens, None, Ambiguous(say("Is the dash a minus? Put a colon after the words.")), [])
    parser = Parser(text, tokens[start:end], spaced=spaced)
    try:
        items = parser.all_items() if start < end else [parser.whole()]
    except Unreadable as failure:
        return Side(tokens, None, failure, _names_after_words(text, tokens))
    if len(items) == 1 and isinstance(items[0], tree.Multiplication) and _are_points(items[0].factors, tokens):
        items = list(items[0].factors)
    node = items[0] if len(items) == 1 else tree.Bracketed(tuple(items), UNBRACKETED, source=parser.since(0))
    return Side(tokens, node, None, _names(node))


def _are_points(factors: tuple[tree.Node, ...], tokens: list[Token]) -> bool:
    """(1, 2) (3, 4) is two points. It takes a dot, or a row and a column, to make their inner product."""
    transposed = [isinstance(factor, tree.Transpose) for factor in factors]
    are_lists = all(len(leaves(factor)) > 1 and all(map(is_constant, leaves(factor))) for factor in factors)
    return are_lists and len(set(transposed)) == 1 and len(split(tokens, {"·", "*"})) == 1


def _names(node: tree.Node) -> list[tree.Name]:
    match node:
        case tree.Exponentiation(tree.Name("R" | "r"), tree.Digits("2")):
            return [tree.Name("R²")]
    found = leaves(node)
    names = [leaf for leaf in found if isinstance(leaf, tree.Name) and leaf != tree.Name("e")]
    return names if len(names) == len(found) else []


def _names_after_words(text: str, tokens: list[Token]) -> list[tree.Name]:
    """The b of "solving yields b", but not the w of "the length of w"."""
    last = max((k for k, token in enumerate(tokens) if token.kind == "word"), default=-1)
    before = tokens[: last + 1]
    if not before or not all(map(_is_word, before)):
        return []
    if at(tokens, last).text.endswith(("of", "的")) and not all(map(prose.is_filler, before)):
        return []
    try:
        return _names(Parser(text, tokens[last + 1 :]).whole())
    except Unreadable:
        return []
