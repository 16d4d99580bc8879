"""Whole texts: a formula, a list of conditions, or an optimisation problem.

optimisation =  ("min" | "max") [ unknowns ] objective [ "s.t." conditions ]
conditions   =  condition { ("," | ";" | "and" | line break) condition }
condition    =  chain [ "if" chain ] | chain { ("⇒" | "⇔") chain }
"""

import re
from dataclasses import replace
from itertools import pairwise

from svmqp.reading import layout
from svmqp.reading.expressions import FUNCTION_LETTERS, Parser, is_constant
from svmqp.reading.limits import Unreadable, excerpt, require_short
from svmqp.reading.signs import COMPARATORS, OPENING, at, depths, split, tokens_of
from svmqp.reading.spellings import NUMBER_SETS
from svmqp.reading.tokens import Token
from svmqp.reading.tree import Chain, Comparator, Exponentiation, Implication, Name, Node, Optimisation, walk
from svmqp.text.messages import say

_SIGN_WORDS = {"positive": "> 0", "negative": "< 0", "nonnegative": "≥ 0", "nonzero": "≠ 0"}
_SET_WORDS = {"integer": "∈ ℤ", "whole": "∈ ℤ", "natural": "∈ ℕ"}
_IF_THEN = re.compile(r"(?:\b[Ii]f|若|如果) ?([^;\n]{1,80}?)[,，]? ?(?:\bthen\b|则)")
_EQUATION_NUMBER = re.compile(r"(?<=[^-+*/=<>≤≥\s]) +\(\d\d?(?:\.\d{1,3})?\)[ $]*$", re.MULTILINE)
_OPPOSITE: dict[str, Comparator] = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}
_DESCRIPTION = re.compile(
    r" (?:is|are) (?:an? |any )?(?:(positive|negative|non-?negative|non-?zero) ?)?"
    r"(?:(integer|whole|natural|real|scalar|constant|number)s?(?: (?:number|constant)s?)?)?(?= ?(?:$|[,;.\n]|and\b))"
)


def _tokens(text: str) -> list[Token]:
    require_short(text)
    tokens = layout.without_braces_around_lines(tokens_of(layout.without_markdown(text)))
    return layout.joined_lines(layout.without_headings(layout.without_ranges(tokens)))


def formula(text: str, functions: str = FUNCTION_LETTERS) -> Node:
    """One expression, or one chain such as k(x, z) = (x·z)². Brackets after one of `functions` make a call."""
    tokens = [token for token in _tokens(text) if token.kind not in ("\n", "\t")]
    return Parser(text, _trimmed(tokens), functions).whole()


def _trimmed(tokens: list[Token]) -> list[Token]:
    """The tokens without punctuation at either end."""
    kept = [k for k, token in enumerate(tokens) if token.kind not in ("\n", "\t", ",", ";", ".", ":")]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def conditions(text: str, functions: str = FUNCTION_LETTERS) -> tuple[Node, ...]:
    """Chains and implications. A list such as ξ, ξ* ≥ 0 gives a chain for each name."""
    require_short(text)
    text = _IF_THEN.sub(r"\1 ⇒ ", _DESCRIPTION.sub(_in_symbols, text))
    found = _conditions(Parser(text, [], functions), _tokens(_EQUATION_NUMBER.sub(layout.blank, text)))
    if not found:
        raise Unreadable(say("It is empty, or has an empty part."))
    return found


def _in_symbols(description: re.Match[str]) -> str:
    """ " is a positive integer" becomes " ∈ ℤ > 0", which `_separate` takes apart."""
    sign, kind = description.groups()
    if not (sign or kind):
        return description[0]
    return " ".join(["", _SET_WORDS.get(kind, "∈ ℝ"), _SIGN_WORDS[sign.replace("-", "")] if sign else ""])


def _conditions(parser: Parser, tokens: list[Token]) -> tuple[Node, ...]:
    tokens = [token._replace(kind="\n") if token.kind == "s.t." else token for token in tokens]
    found: list[Node] = []
    for line in layout.lines(tokens):
        for version in _with_and_without_stars(line):
            found += [node for node in _line(parser, _trimmed(version)) if version is line or node not in found]
    return tuple(found)


def _with_and_without_stars(tokens: list[Token]) -> list[list[Token]]:
    """What is said of ξ^{(*)} holds for ξ and for ξ*."""
    starts = [k for k in range(len(tokens)) if [token.text for token in tokens[k : k + 6]] == [*"^{(*)}"]]
    if not starts:
        return [tokens]
    plain = {k + step for k in starts for step in range(6)}
    starred = {k + step for k in starts for step in (2, 4)}
    return [[token for k, token in enumerate(tokens) if k not in dropped] for dropped in (plain, starred)]


def _line(parser: Parser, tokens: list[Token]) -> list[Node]:
    """The conditions of one line. Each comma ends one, so in "A ⇒ B, C" only B follows from A."""
    tokens = [token for k, token in enumerate(tokens) if not (token.kind == "," and at(tokens, k + 1).kind == "if")]
    found: list[Node] = []
    plain: list[Node] = []
    for part in filter(None, map(_trimmed, split(tokens, {",", "and"}))):
        if implications := _implications(parser, part):
            found += [*_distributed(plain), *implications]
            plain = []
        else:
            plain.append(parser.part(part).whole())
    return found + _distributed(plain)


def _implications(parser: Parser, tokens: list[Token]) -> list[Implication]:
    """What "B if A", "A ⇒ B ⇒ C" or "A or B" says. A plain condition gives none."""
    if tokens[0].kind == "if":
        raise Unreadable(say("Write a condition with “if” as: α ≤ C if y = 1."))
    source = parser.text[tokens[0].start : tokens[-1].end]
    if len(halves := split(tokens, {"if"})) == 2:
        claim, premise = (parser.part(half).whole() for half in halves)
        return [Implication(_comparison(premise), _comparison(claim), source=source)]
    if len(steps := split(tokens, {"⇒", "⇔"})) > 1:
        claims = [_comparison(parser.part(step).whole()) for step in steps]
        arrows = [token.kind for token in tokens if token.kind in ("⇒", "⇔")]
        return [
            Implication(premise, claim, arrow == "⇔", source=source)
            for (premise, claim), arrow in zip(pairwise(claims), arrows, strict=False)
        ]
    return _either(parser, tokens, source)


def _either(parser: Parser, tokens: list[Token], source: str) -> list[Implication]:
    """ "A or B" says that B holds if A does not."""
    halves = split([token._replace(kind="or") if token.text in ("or", "或") else token for token in tokens], {"or"})
    if len(halves) != 2 or not all(len(split(half, set(_OPPOSITE))) == 2 for half in halves):
        return []
    first, second = (_comparison(parser.part(half).whole()) for half in halves)
    return [Implication(replace(first, comparators=(_OPPOSITE[first.comparators[0]],)), second, source=source)]


def _comparison(node: Node) -> Chain:
    if not isinstance(node, Chain):
        raise Unreadable(say("“{text}” is not a condition: it needs =, ≤ or ≥.", text=excerpt(node.source)))
    return node


def _distributed(items: list[Node]) -> list[Node]:
    """ξ, ξ* ≥ 0 is two conditions, and so is 0 ≤ α, α* ≤ C: both bounds hold for both names."""
    found: list[Chain] = []
    names: list[Node] = []
    for item in items:
        if isinstance(item, Name):
            names.append(item)
            continue
        chain = _comparison(item)
        if names and not isinstance(chain.sides[0], Name):
            break
        names.append(chain.sides[0])
        if found and _is_one_range(found[-1], chain):
            lower = found.pop()
            source = f"{lower.source}, {chain.source}"
            for name in (lower.sides[1], *names):
                sides = (lower.sides[0], name, chain.sides[1])
                found.append(Chain(sides, lower.comparators + chain.comparators, source=source))
        else:
            found += [replace(chain, sides=(name, *chain.sides[1:])) for name in names]
        names = []
    if names:
        _comparison(names[0])
    return [part for chain in found for part in _separate(chain)]


def _is_one_range(lower: Chain, upper: Chain) -> bool:
    match lower.sides, upper.sides:
        case (first, Name() as name), (Name() as other, last):
            signs = {*lower.comparators, *upper.comparators}
            is_monotone = signs <= {"<", "≤"} or signs <= {">", "≥"}
            is_alike = (name.index, name.raised) == (other.index, other.raised) and name != other
            bounds = [is_constant(first), is_constant(last)]
            return is_monotone and is_alike and (any(bounds) if name.index or name.raised else all(bounds))
    return False


def _separate(chain: Chain) -> list[Chain]:
    """p ∈ Z > 0 becomes p ∈ ℤ and p > 0."""
    if chain.comparators[0] != "∈":
        return [chain]
    name, where, *rest = chain.sides
    match where:
        case Name(letter) if letter in NUMBER_SETS:
            where = replace(where, letter=NUMBER_SETS[letter])
        case Exponentiation(Name(letter)) if letter in NUMBER_SETS:
            where = replace(where, base=Name(NUMBER_SETS[letter]))
    found = [Chain((name, where), ("∈",), source=chain.source)]
    return [*found, Chain((name, *rest), chain.comparators[1:], source=chain.source)] if rest else found


def optimisation(text: str, functions: str = FUNCTION_LETTERS) -> Optimisation:
    """min or max, the unknowns if they are given, the objective and the constraints."""
    require_short(text)
    tokens = _from_sense(_trimmed(_tokens(_EQUATION_NUMBER.sub(layout.blank, text))))
    parser = Parser(text, tokens, functions)
    below = parser.group() if parser.take("under") else []
    sense = parser.take("function")
    if sense is None or sense.text not in ("min", "max"):
        raise Unreadable(say("It should begin with min or max, as in: min 1/2 |w|^2 s.t. y_i (w.x_i + b) >= 1."))
    below = below or _below(parser)
    objective, rest = _objective(_trimmed(tokens[parser.place :]))
    last = _trimmed(split(objective, {"="})[-1])
    if len(last) < len(objective) and at(last, 0).text == sense.text and at(last, 1).kind == "_":  # max W(α) = max …
        parser = Parser(text, last[1:], functions)
        below, objective = _below(parser), _trimmed(last[1 + parser.place :])
    if len(halves := split(objective, {"over"})) == 2:  # minimise … over w, b
        objective, below = _trimmed(halves[0]), halves[1]
    unknowns, bounds = _unknowns(parser, [token for token in _with_and_without_stars(below)[0] if token.text != "all"])
    value = parser.part(objective).whole()
    if isinstance(value, Chain):
        if set(value.comparators) != {"="}:
            raise Unreadable(say("Write “s.t.” between the objective and the constraints."))
        value = value.sides[-1]
    constraints = bounds + _conditions(parser, rest)
    return Optimisation("min" if sense.text == "min" else "max", unknowns, value, constraints, source=text)


def _from_sense(tokens: list[Token]) -> list[Token]:
    """The tokens without a name for the optimum before them, as in (w*, b*) = argmin … and (D): max …"""
    name = split(tokens, {"=", "∈", ":"})[0]
    rest = _trimmed(tokens[len(name) + 1 :])
    following = at(rest, 0)
    is_name = all(token.kind in ("letter", "mark", "accent", *"(){},_^*") for token in name)
    return rest if is_name and (following.text in ("min", "max") or following.kind == "under") else tokens


def _below(parser: Parser) -> list[Token]:
    """The tokens of the unknowns in min_{w, b}, min_w, "min over w, b:" or "min w, b:"."""
    if parser.take("_"):
        if parser.peek().kind in OPENING:
            return parser.group()
    elif not parser.take("over"):
        first = split(parser.tokens[parser.place :], {":"})[0]
        is_list = all(token.kind in ("letter", "mark", ",", "_", "^", "*") for token in first)
        if not (first and is_list) or len(first) == len(parser.tokens) - parser.place:
            return []
    start = parser.place
    while True:
        parser.take("accent")
        parser.expect("letter")
        while parser.take("mark", "'") or (parser.take("_", "^") and parser.group()):
            pass
        if parser.peek().kind in COMPARATORS and parser.peek(1).text == "0":
            parser.place += 2
        if not (parser.peek().kind in (",", "and") and parser.peek(1).kind in ("letter", "accent")):
            return parser.tokens[start : parser.place]
        parser.place += 1


def _objective(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """The objective's tokens and those after it. It ends at "s.t.", or before the first line with a condition."""
    depth = depths(tokens)
    ends = [k for k, token in enumerate(tokens) if depth[k] == 0 and token.kind in ("s.t.", ";", ",", "\n")]
    end = len(tokens)
    for here, following in pairwise([*ends, len(tokens)]):
        has_over = any(token.kind == "over" for token in tokens[:here]) if tokens[here].kind == "," else False
        goes_on = at(tokens, here + 1).kind in ("+", "-") and len(split(tokens[here:following], COMPARATORS)) == 1
        if not (has_over or (tokens[here].kind == "\n" and (goes_on or at(tokens, here + 1).kind == "over"))):
            end = here
            break
    return _trimmed([token for token in tokens[:end] if token.kind not in ("\n", "\t")]), tokens[end:]


def _unknowns(parser: Parser, tokens: list[Token]) -> tuple[tuple[Name, ...], tuple[Node, ...]]:
    """The names under a min, and the conditions among them. That a name is real says nothing."""
    names: list[Name] = []
    bounds: list[Node] = []
    for part in filter(None, split(tokens, {",", ";", ":", "\n", "and"})):
        node = parser.part(part).whole()
        if isinstance(node, Name):
            names.append(node)
            continue
        for chain in _separate(_comparison(node)):
            middle = chain.sides[1] if len(chain.sides) > 2 or is_constant(chain.sides[0]) else chain.sides[0]
            if isinstance(middle, Name):
                names.append(middle)
            if not _is_real_space(chain.sides[-1]):
                bounds.append(chain)
    return tuple(dict.fromkeys(names)), tuple(bounds)


def _is_real_space(node: Node) -> bool:
    return any(part == Name("ℝ") for part in walk(node))
