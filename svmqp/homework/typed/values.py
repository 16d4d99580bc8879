"""Answers that are numbers, intervals, vectors or matrices."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from svmqp.homework.typed import words
from svmqp.homework.typed.amount import Amount
from svmqp.homework.typed.arithmetic import Calculator, Worth, flat
from svmqp.homework.typed.clauses import EQUALS, Clause, first_reading
from svmqp.homework.typed.pasted import as_text as as_text
from svmqp.homework.typed.prose import Topic
from svmqp.homework.typed.sides import Side, leaves, place
from svmqp.homework.typed.terms import counted, has_value, in_order, last_side, last_term
from svmqp.homework.typed.topics import Asked, about, last_step
from svmqp.homework.typed.vectors import misnumbered, vector_in
from svmqp.homework.typed.words import says_no_solution as says_no_solution
from svmqp.homework.typed.words import signs as signs
from svmqp.homework.typed.words import yes_or_no as yes_or_no
from svmqp.reading import Unreadable, tree
from svmqp.text.messages import say

WEIGHTS = Asked(Topic.WEIGHTS, tuple("wWωθβ"))
OFFSET = Asked(Topic.OFFSET, ("b",))
_MARGIN = Asked(Topic.MARGIN, tuple("γρMmd"))
_OBJECTIVE = Asked(Topic.OBJECTIVE, tuple("JLW"), (Topic.FORMULA, Topic.SETTING))
_ANYTHING = Asked(None, (), tuple(Topic))
_MODEL = {Topic.WEIGHTS, Topic.OFFSET, Topic.MULTIPLIERS, Topic.SETTING}
_EITHER_SPACING = (False, True)
_WORD_NAMES = {"min", "max", "width", "radius"}


class Entries(NamedTuple):
    """The numbers of an answer, and the names that it went by."""

    entries: list[Amount]
    names: frozenset[str] = frozenset()


def _example(size: int) -> str:
    entries = ["7/9", "0", "1.25", "3"][:size] if size != 2 else ["7/9", "1.25"]
    return entries[0] if size == 1 else f"({', '.join(entries)}{', …' if size > len(entries) else ''})"


def _read(text: str, size: int, interpret: Callable[[list[Clause]], Entries]) -> Entries:
    return first_reading(text, interpret, _example(size), _EITHER_SPACING if size > 1 else (False,))


def per_point(text: str, n: int, letter: str = "α") -> Entries:
    """A number for each point: its α, α*, β or ξ."""
    topic, letters = (Topic.SLACKS, "ξζ") if letter[0] == "ξ" else (Topic.MULTIPLIERS, "αaλβ")
    asked = Asked(topic, (letter[0], *letters), (Topic.COORDINATE,), marks=letter[1:])
    return _read(text, n, lambda clauses: Entries(vector_in(clauses, asked, n, sparse=True)))


def weights(text: str, d: int) -> Entries:
    return _read(text, d, lambda clauses: Entries(vector_in(clauses, WEIGHTS, d)))


def _head(clause: Clause) -> tree.Name | None:
    """The E₁ of E₁ = 2, or the x₁ of f(x₁) = 2."""
    match clause.sides[0].node:
        case tree.Call(_, (tree.Name() as name,)) | (tree.Name() as name) if clause.relations:
            return name
    return None


def _results(clauses: list[Clause]) -> list[Clause]:
    """The clauses with values, but for any w, b, α or C beside them."""
    kept = [clause for clause in about(clauses, _ANYTHING) if has_value(clause)]
    results, is_model = [], False
    for clause in kept:
        if not clause.is_bare or clause.opener == "⇒":
            is_model = any(_ANYTHING.topic_of(name) in _MODEL for name in clause.sides[0].names)
        if not is_model:
            results.append(clause)
    return results or kept or clauses


def several(text: str, size: int) -> Entries:
    """Numbers in the order typed, or of their indices. They may go by any names."""

    def interpret(clauses: list[Clause]) -> Entries:
        steps = [list(step) for _, step in groupby(_results(clauses), lambda clause: clause.step)]
        heads = [{clause.sides[0].node for clause in step if _head(clause) or _is_call(clause)} for step in steps]
        if any(each - heads[-1] for each in heads):  # in "f(x) = 0.5, so y = 1", which is the answer?
            steps = [[clause for step in steps for clause in step]]
        clauses = steps[-1]
        places = [place(name) if (name := _head(clause)) else None for clause in clauses]
        if None not in places:
            clauses = [clauses[k] for k in sorted(range(len(clauses)), key=lambda k: places[k] or 0)]
        return Entries(in_order(clauses, size, Calculator()), frozenset().union(*map(_names, clauses)))

    return _read(text, size, interpret)


def _is_call(clause: Clause) -> bool:
    return isinstance(clause.sides[0].node, tree.Call) and bool(clause.relations)


def shaped(text: str) -> Worth:
    """One number, or lists of any shape."""

    def interpret(clauses: list[Clause]) -> Worth:
        calculator = Calculator()
        items = [calculator.value(last_side(clause).parsed()) for clause in last_step(_results(clauses))]
        return items[0] if len(items) == 1 else items

    return first_reading(text, interpret, _example(2), _EITHER_SPACING)


def matrix(text: str, n: int) -> Entries:
    """The n·n entries by rows. If they are given by name, K₂₁ is K₁₂ unless it is given too."""

    def interpret(clauses: list[Clause]) -> Entries:
        clauses, calculator = last_step(about(clauses, _ANYTHING)), Calculator()
        cells = [[cell for side in clause.sides if (cell := _cell(side))] for clause in clauses]
        if not any(cells):
            return Entries(in_order(clauses, n * n, calculator))
        if not all(cells):
            raise Unreadable(say("Name every entry, or none."))
        named: dict[tuple[int, ...], Amount] = {}
        for clause, each in zip(clauses, cells, strict=True):
            (value,) = counted(last_term(clause, calculator), 1)
            if any(max(cell) > n or not named.setdefault(cell, value).agrees_with(value) for cell in each):
                raise misnumbered(n)
        found = [named.get((i, j), named.get((j, i))) for i in range(1, n + 1) for j in range(1, n + 1)]
        return Entries(counted([entry for entry in found if entry], n * n))

    return first_reading(text, interpret, "[[7, 3], [3, 5]]", _EITHER_SPACING)


def _cell(side: Side) -> tuple[int, ...]:
    """The row and column of K12, K_{1,2}, k(x1, x2) or x1·x2."""
    match side.node:
        case tree.Call(_, (tree.Name(_, (row,)), tree.Name(_, (column,)))) | tree.Name(_, (row, column)):
            digits = [row, column]
        case tree.Multiplication((tree.Name("x", (row,)), tree.Name("x", (column,)))):
            digits = [row, column]
        case tree.Name(_, (both,)) if len(both) == 2:
            digits = list(both)
        case _:
            return ()
    return tuple(map(int, digits)) if all(text.isdigit() and int(text) for text in digits) else ()


def _names(clause: Clause) -> frozenset[str]:
    """Its letters, such as "ρ" or "R²"; min or max; and "radius" for 1/‖w‖ or "width" for 2/‖w‖."""
    found = {name.letter + "".join(name.index) for side in clause.sides for name in side.names}
    first = clause.sides[0]
    if clause.relations and first.tokens:
        found |= {token.text for token in (first.tokens if first.is_prose else first.tokens[:1])} & _WORD_NAMES
    for side in clause.sides[:-1]:
        match side.node:
            case tree.Division(tree.Digits("1" | "2" as top), tree.Bars(tree.Name())):
                found = found - {"radius", "width"} | {"radius" if top == "1" else "width"}
    return frozenset(found)


def number_in(clauses: list[Clause], asked: Asked) -> Entries:
    clauses = last_step(about(clauses, asked))
    with_values = list(filter(has_value, clauses)) or clauses
    return Entries(in_order(with_values, 1, Calculator()), frozenset().union(*map(_names, with_values)))


def scalar(text: str) -> Entries:
    """The value of an objective."""
    return _read(text, 1, lambda clauses: number_in(clauses, _OBJECTIVE))


def margin(text: str, wants_width: bool = True) -> Entries:
    """One number, or no entry at all for ∞. Of "1/‖w‖ = 3, so the width is 6", the one that is wanted."""

    def interpret(clauses: list[Clause]) -> Entries:
        both = list(filter(has_value, about(clauses, _MARGIN)))
        if len(both) == 2 and sum("width" in _names(clause) for clause in both) == 1:
            both.sort(key=lambda clause: "width" in _names(clause))
            radius, width = (Entries(in_order([clause], 1, Calculator()), _names(clause)) for clause in both)
            (half,), (whole,) = radius.entries, width.entries
            if whole.agrees_with(replace(half, value=2 * half.value, step=2 * half.step)):
                return width if wants_width else radius
        return number_in(clauses, _MARGIN)

    return Entries([]) if words.says_infinite(text) else _read(text, 1, interpret)


def offset(text: str, letter: str | None = "b") -> Entries:
    """One b, ρ or the like, or the two ends of an interval: [0, 1] or 0 ≤ b ≤ 1. With no `letter`, any will do."""
    asked = {"b": OFFSET, None: _ANYTHING}.get(letter) or Asked(Topic.SCALAR, (str(letter),))

    def interpret(clauses: list[Clause]) -> Entries:
        last = [clause for clause in last_step(about(clauses, asked)) if has_value(clause)]
        if not (ends := _ends(last)):
            return number_in(clauses, asked)
        low, high = counted([x for end in ends for x in flat(Calculator().value(end))], 2)
        if low.value > high.value:
            raise Unreadable(say("The interval's ends are in the wrong order."))
        return Entries([low, high], _names(last[0]))

    return _read(text, 1, interpret)


def _ends(clauses: list[Clause]) -> list[tree.Node]:
    """The ends of [0, 1], of 1 ≥ b ≥ 0, or of "b ≥ 0 and b ≤ 1"."""
    if len(clauses) == 1 and set(clauses[0].relations) <= EQUALS:
        node = clauses[0].sides[-1].node
        is_pair = isinstance(node, tree.Bracketed) and len(node.items) == 2
        return leaves(node) if node and is_pair and len(clauses[0].sides[0].names) < 2 else []
    lower: list[tree.Node] = []
    upper: list[tree.Node] = []
    for clause in clauses:
        for left, relation, right in zip(clause.sides, clause.relations, clause.sides[1:], strict=False):
            if relation not in "<≤>≥" or bool(left.names) == bool(right.names) or clause.opener == "∨":
                return []
            is_lower = (relation in "<≤") == bool(right.names)
            (lower if is_lower else upper).append((left if right.names else right).parsed())
    return [*lower, *upper] if len(lower) == len(upper) == 1 else []
