"""Sets of points, by name (x1 or A), by number (1) or by coordinates ((3, 3))."""

import re
from typing import NamedTuple, TypeGuard

import numpy as np
from flint import fmpq

from svmqp.core.problem import Problem
from svmqp.core.rational import rationals
from svmqp.homework.typed import words
from svmqp.homework.typed.amount import Amount, show_all
from svmqp.homework.typed.arithmetic import Calculator, flat
from svmqp.homework.typed.clauses import Clause, first_reading, tidied
from svmqp.homework.typed.equations import with_both_signs
from svmqp.homework.typed.pasted import Rule, applied, as_text
from svmqp.homework.typed.prose import CHINESE_NUMBERS, ENGLISH_NUMBERS, Topic, phrase
from svmqp.homework.typed.sides import UNBRACKETED
from svmqp.homework.typed.topics import Asked, Bearing, bearings, not_understood
from svmqp.reading import Unreadable, tree
from svmqp.reading.expressions import is_constant
from svmqp.reading.limits import Ambiguous, excerpt
from svmqp.text.messages import joined, say
from svmqp.text.numbers import listing, point

_MOST_ROWS, _MOST_SHOWN = 10**6, 40
_POINT_LETTERS = "xXpP"
_SAME_PLACE = fmpq(1, 10**60)  # a root is known to 77 decimals
_POINTS = Asked(Topic.POINTS, tuple("xXpPSsIi"))
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_CLASS = r"(?:(?:from|in|for|of|on) )?(?:the )?(?:(?:positive|negative|red|blue|[-+]1) (?:class|side)|class [-+]?1)"
_ROW = r"-?[\d.]{1,20}(?: -?[\d.]{1,20}){1,20}"
_WORDING: list[Rule] = [
    (phrase(rf"(?:{_CLASS}|positive|negative|red|blue):?", "[正负反](?:[类例]|样本)点?:?"), " "),
    (re.compile(r"(?<=x\d) \([-+]1\)"), ""),  # its label
    (phrase(r"(?:which |that |they )?(?:lies?|are|is) on the margins?", "(?:位于|在)间隔边界上"), ""),
    (re.compile(r"(?<=support vectors)[,;.] (?:and |but )?x_?\d{1,6} is not(?: one)?\.?$"), ""),
    (phrase("|".join(_ORDINALS)), lambda match: f"x{_ORDINALS.index(match[0].lower()) + 1}"),
    (re.compile(r"(第\d{1,6}(?:(?:, |和)\d{1,6}){1,20})个"), r"\1"),
    (re.compile(r"(?<![A-Za-z])([xXpP]_?\d{1,6}) (?=\(-?[\d.]{1,20},)"), r"\1"),  # x1 (3, 3) is one point
    (re.compile(rf"(?m)^{_ROW}(?=\n-?\d)|(?<=\d\n){_ROW}$"), r"(\g<0>)"),  # a point on each line
]
_INDICES = re.compile(r"array\(\[[\d, ]{1,2000}\][,)]|support_(?!v)")
_COUNT_WORDS = {word: k for names in (ENGLISH_NUMBERS, CHINESE_NUMBERS) for k, word in enumerate(names)} | {"两": 2}
_COUNT = re.compile(  # "2 support vectors" is not x₂
    rf"(?i)(?<![\w第.#/-])(?<!\b\d, )(?<!\b\d and )(\d{{1,6}}|{'|'.join(ENGLISH_NUMBERS)})"
    r"(?:(?= (?:support|sv|points|samples|in total|in all))|: )"
    rf"|(?<![第\d_A-Za-z])(\d{{1,6}}|[两{CHINESE_NUMBERS}])个"
)
_CAPITALS = "ABCDEFGH"
_CAPITAL = rf"(?<![A-Za-z\\/])[{_CAPITALS}]"
_LETTER_AND_PLACE = re.compile(rf"{_CAPITAL}点?[ =:]{{0,3}}(?=\(-?[\d./]{{1,20}},)")
_LETTER = re.compile(  # but not the C of "for any C" or of "C = ∞", nor the A of "A support vector"
    rf"(?<!any )(?<!all )(?<!every )(?<!任意){_CAPITAL}(?![A-Za-z_]| ?[=<>→⇒]| support| point)"
)


class Mention(NamedTuple):
    """One point as it was typed, and the rows that it may mean: several if they coincide, none if it is no point."""

    text: str
    rows: frozenset[int]


def from_python(answer: object) -> str:
    """Python's whole numbers are rows, counted from 0 as in `solution.support`."""
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, list | tuple | set | frozenset | range) and all(map(_is_row, answer)):
        return ", ".join(f"x{row + 1}" for row in answer) or "none"
    return as_text(answer)


def _is_row(row: object) -> bool:
    return isinstance(row, int | np.integer) and not isinstance(row, bool) and bool(0 <= row < _MOST_ROWS)


def read(text: str, problem: Problem, repeats: bool = False) -> list[Mention]:
    """The points in the order typed. Only a sequence has `repeats`."""
    if _INDICES.search(text):
        raise Ambiguous(say("Python counts from 0, and points are numbered from 1. Name them, as in x4, x7."))
    if words.says_none(text):
        return []
    if words.says_all(text, len(problem.rows)):
        return [_numbered(row + 1, problem) for row in problem.rows]
    text = applied(_WORDING, tidied(with_both_signs(text)))
    counts = {(english or chinese).lower() for english, chinese in _COUNT.findall(text)}
    text = _with_numbers_for_letters(_COUNT.sub(" ", text), problem.n)
    if problem.d > 1 and ";" not in text:  # in (3,3) (1,1) the commas are no decimal marks
        text = re.sub(r"(?<=\d),(?=\d)", ", ", text)

    def interpret(clauses: list[Clause]) -> list[Mention]:
        mentions = _mentions(_listing(clauses), problem)
        if len(set(mentions)) < len(mentions) and not repeats and not re.search(r"[^\d\s,;\[\]]", text):
            raise Unreadable(say("Name the points, or give each one's coordinates in brackets."))
        if any(int(_COUNT_WORDS.get(count, count)) != len(set(mentions)) for count in counts):
            raise Unreadable(say("It gives a count that is not the number of points listed."))
        return mentions

    return first_reading(text, interpret, "x4, x7", (True,))


def _with_numbers_for_letters(text: str, n: int) -> str:
    """A(3, 3) is the point at (3, 3). Where nothing else says which is meant, A, B, C are x₁, x₂, x₃."""
    text = _LETTER_AND_PLACE.sub(" ", text)
    if re.search(r"\d", text):
        return text
    names = {letter: f" x_{{{k}}} " for k, letter in enumerate(_CAPITALS[:n], 1)}
    return _LETTER.sub(lambda letter: names.get(letter[0], letter[0]), text)


def _listing(clauses: list[Clause]) -> list[Clause]:
    """The clauses that list points. Any word may take a point off the list, so all must be known."""
    kept: list[Clause] = []
    for clause, bearing in zip(clauses, bearings(clauses, _POINTS), strict=True):
        is_clear = all(side.is_plain for side in clause.sides) and clause.opener != "∨"
        if kept and bearing == Bearing.OTHER and _may_change_list(clause, kept):
            raise not_understood(clause)
        if bearing == Bearing.OTHER or (clause.explains and not _may_list(clause)):
            continue
        if not is_clear:
            raise not_understood(clause)
        kept.append(clause)
    if not kept:
        raise Unreadable(say("It should be a list of points."))
    return kept


def _may_change_list(remark: Clause, listing: list[Clause]) -> bool:
    """ "x₂ (α₂ = 0)" may take a point off the list, and "by symmetry x₃" may add one."""
    if remark.opener == "∵":
        return bool(_indices(remark) - set().union(*map(_indices, listing)))
    return remark.relations[-1:] == ["="] and remark.sides[-1].node == tree.Digits("0")


def _indices(clause: Clause) -> set[str]:
    """The 3 of each x₃, and the first coordinate of each (3, 3)."""
    text = "".join(token.text for side in clause.sides for token in side.tokens if token.kind not in "{}")
    return {name + place for name, place in re.findall(r"x_(\d+)|(\(-?[\d.]+,)", text)}


def _may_list(clause: Clause) -> bool:
    return any(side.letters & set(_POINT_LETTERS) or not (side.is_prose or side.letters) for side in clause.sides)


def describe(mentions: list[Mention]) -> str:
    return listing([mention.text for mention in mentions], _MOST_SHOWN) or say("none")


def _numbered(k: int, problem: Problem) -> Mention:
    if k == 0:
        raise Unreadable(say("Points are numbered from 1 here: x1, x2, …"))
    return Mention(point(k - 1), frozenset([k - 1] if k <= problem.n else []))


def _located(x: list[Amount], problem: Problem) -> Mention:
    X = rationals(problem.points.exact)
    if len(x) != problem.d:
        raise Unreadable(say("A point has the wrong number of coordinates."))
    rows = [i for i, row in enumerate(X) if all(abs(c.value - v) < _SAME_PLACE for c, v in zip(x, row, strict=True))]
    if not rows and any(c.is_rounded for c in x):
        rows = [i for i, row in enumerate(X) if all(c.low <= v <= c.high for c, v in zip(x, row, strict=True))]
        if len({tuple(X[i]) for i in rows}) > 1:
            raise Unreadable(say("{place} is near several points. Give more digits, or its name.", place=show_all(x)))
    return Mention(joined(map(point, rows), " = ") if rows else show_all(x), frozenset(rows))


def _is_row_number(x: Amount) -> bool:
    return x.text.isdigit() and bool(x.value < _MOST_ROWS)


def _listed(clause: Clause) -> tree.Node:
    """What the clause lists, without its title: "the support vectors are" or "S =". x₁ = (3, 3) stays a chain."""
    if set(clause.relations) - {"=", "∈"}:
        raise Unreadable(say("It should be a list of points."))
    sides = [side for side in clause.sides if not side.is_filler]
    while len(sides) > 1 and (sides[0].is_prose or _is_title(sides[0].names)):
        sides.pop(0)
    if not sides:
        raise Unreadable(say("It should be a list of points."))
    nodes = tuple(side.parsed() for side in sides)
    if len(nodes) > 2:
        raise Unreadable(say("It should be a list of points."))
    return nodes[0] if len(nodes) == 1 else tree.Chain(nodes, ("=",))


def _is_title(names: list[tree.Name]) -> bool:
    """The S of S = {1, 3}. The s₁ of s₁ = (3, 3) counts support vectors, and not points."""
    return len(names) == 1 and names[0].letter in "SsIi"


def _mentions(clauses: list[Clause], problem: Problem) -> list[Mention]:
    items, calculator = [_listed(clause) for clause in clauses], Calculator()
    brackets = ""
    while len(items) == 1 and isinstance(whole := items[0], tree.Bracketed | tree.Transpose):
        if isinstance(whole, tree.Transpose):
            items = [whole.operand]
        else:
            items, brackets = list(whole.items), whole.brackets
    items = [part for item in items for part in (item.items if _is_run_together(item) else [item])]
    if items and all(is_constant(item) and not item.source.startswith("(") for item in items):
        return _bare_numbers([x for item in items for x in flat(calculator.value(item))], brackets, problem)
    if items and is_constant(items[0]) and any(isinstance(item, tree.Name) for item in items):
        raise Unreadable(say("Name every point, or none."))
    return [_mention(item, problem, calculator) for item in items]


def _is_run_together(node: tree.Node) -> TypeGuard[tree.Bracketed]:
    return isinstance(node, tree.Bracketed) and node.brackets == UNBRACKETED


def _bare_numbers(numbers: list[Amount], brackets: str, problem: Problem) -> list[Mention]:
    """Numbers alone are the points' numbers, unless they are coordinates. If they could be either, ask."""
    by_place = []
    if problem.d == 1:
        by_place = [_located([x], problem) for x in numbers]
    elif brackets == "()" and len(numbers) == problem.d:
        by_place = [_located(numbers, problem)]
    are_places = bool(by_place) and all(mention.rows for mention in by_place)
    if not all(_is_row_number(x) and 1 <= x.value <= problem.n for x in numbers) and (are_places or problem.d == 1):
        return by_place
    if not all(map(_is_row_number, numbers)):
        raise Unreadable(say("Name the points, or give each one's coordinates in brackets."))
    by_number = [_numbered(int(x.text), problem) for x in numbers]
    if are_places and {m.rows for m in by_place} != {m.rows for m in by_number}:
        raise Ambiguous(say("It can be read in two ways. Write x2 for the second point, and x = 2 or (2) for a place."))
    return by_number


def _mention(item: tree.Node, problem: Problem, calculator: Calculator) -> Mention:
    match item:
        case tree.Chain((tree.Name() as name, place)):
            coordinates = flat(calculator.value(place))
        case tree.Call(name, arguments):  # x1(3, 3)
            coordinates = flat(calculator.value(tree.Bracketed(arguments)))
        case tree.Transpose(operand):
            return _mention(operand, problem, calculator)
        case tree.Name():
            return _named(item, problem)
        case tree.Digits(digits) if problem.d > 1 and _is_row_number(Amount.literal(digits)):
            return _numbered(int(item.value), problem)
        case _:
            return _located(flat(calculator.value(item)), problem)
    located = _located(coordinates, problem)
    if name.letter in _POINT_LETTERS and not ("".join(name.index) or name.raised).isdigit():  # x = 2, or x₊ = (3, 3)
        return located
    named = _named(name, problem)
    if not named.rows & located.rows:
        message = say("{point} is not at the place given for it. Check how the points are numbered.", point=named.text)
        raise Unreadable(message)
    return named


def _named(name: tree.Name, problem: Problem) -> Mention:
    index = "".join(name.index) or name.raised
    if name.letter not in _POINT_LETTERS or not index.isdigit():
        raise Unreadable(say("“{text}” is not a point. Points are named x1, x2, …", text=excerpt(name.source)))
    return _numbered(int(index), problem)
