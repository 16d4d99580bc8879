"""A vector whose entries come in order, or by name: α₁ = α₃ = 1/4."""

from svmqp.homework.typed.amount import Amount
from svmqp.homework.typed.arithmetic import Calculator
from svmqp.homework.typed.clauses import Clause
from svmqp.homework.typed.polynomial import NOTHING
from svmqp.homework.typed.sides import Side, place
from svmqp.homework.typed.terms import counted, in_order, last_term
from svmqp.homework.typed.topics import Asked, Bearing, about, bearings, last_step
from svmqp.reading import Unreadable, tree
from svmqp.text.messages import say


def _from_name(clause: Clause, asked: Asked) -> list[Side]:
    """The sides from the one that names the answer. In "Q1: w = …" the Q1 is no entry."""
    naming = (k for k, side in enumerate(clause.sides) if any(name.letter in asked.letters for name in side.names))
    k = next(naming, 0)
    return clause.sides if any("x" in side.letters for side in clause.sides[:k]) else clause.sides[k:]


def _places(clause: Clause, asked: Asked, size: int) -> list[list[int]]:
    """The entries that each side names. α₁ = … = α₄ names all four."""
    found: list[list[int]] = []
    fills = False
    for side in _from_name(clause, asked):
        names = asked.names_in(side)
        places = [k for name in names if (k := place(name)) is not None]
        if places and len(places) == len(names):
            if fills and found:
                found += [[k] for k in range(found[-1][0] + 1, min(places[0], size))]
            found.append(places)
        fills = [token.kind for token in side.tokens] == ["…"]
    return found


def _by_name(clauses: list[Clause], asked: Asked, size: int) -> dict[int, Amount]:
    """The entries of "α₁, α₃ = 1/4; α₂ = 0". A step of working such as α₃ = α₁ + α₂ gives none."""
    named: dict[int, Amount] = {}
    waiting: list[list[int]] = []
    calculator = Calculator()
    for clause in clauses:
        if not (sides := _places(clause, asked, size)):
            raise Unreadable(say("Name every entry, or none."))
        if not clause.relations:
            waiting += sides
        elif not (clause.sides[-1].letters & set(asked.letters) and len(clause.sides) == 2):
            value = last_term(clause, calculator)
            for places in (*waiting, *sides):
                if len(places) != len(value):
                    raise Unreadable(say("It has a different number of names and values."))
                for k, entry in zip(places, value, strict=True):
                    if not 1 <= k <= size or not named.setdefault(k, entry).agrees_with(entry):
                        raise misnumbered(size)
            waiting = []
    return named


def misnumbered(size: int) -> Unreadable:
    return Unreadable(say("The entries are numbered from 1 to {n:,}, and each takes one value.", n=size))


def _own(clauses: list[Clause], asked: Asked) -> list[Clause]:
    """The clauses with the answer's own letter, if there are others beside them: β beside α, or α* beside α."""
    spellings = [{(name.letter, name.marks) for name in asked.names_in(_from_name(c, asked)[0])} for c in clauses]
    used = set().union(*spellings)
    if len(used) < 2:
        return clauses
    wanted = {(asked.letters[0], asked.marks)}
    if not wanted <= used:
        raise Unreadable(say("It mixes different names. Give only what this part asks for."))
    kept, is_wanted = [], False
    for clause, spelling in zip(clauses, spellings, strict=True):
        is_wanted = spelling == wanted if spelling else is_wanted
        if is_wanted:
            kept.append(clause)
    return kept


def vector_in(everything: list[Clause], asked: Asked, size: int, sparse: bool = False) -> list[Amount]:
    """The entries, given in order or by name. If `sparse`, those that are mentioned nowhere are 0."""
    clauses = _own(about(everything, asked), asked)
    last = last_step(clauses)
    if _is_respective(last, asked, size):
        return in_order(last[size - 1 :], size, Calculator())
    if not any(_places(clause, asked, size) for clause in last):
        _require_in_order(everything)
        return _unnumbered(last, size, is_alone=len(everything) == 1)
    named = _by_name(last, asked, size)
    if len(named) < size and len(last) < len(clauses):
        named = _by_name([clause for clause in clauses if _places(clause, asked, size)], asked, size)
    if not named or (len(named) < size and not sparse):
        return counted(list(named.values()), size)
    if len(named) < size:
        _require_rest_zero(everything, asked, set(named), last[-1].step)
    return [named.get(k + 1, NOTHING) for k in range(size)]


def _is_respective(clauses: list[Clause], asked: Asked, size: int) -> bool:
    """α₁, α₂, α₃ = 1, 0, 1"""
    places = [_places(clause, asked, size) for clause in clauses[:size]]
    are_lone = not any(clause.relations for clause in clauses[: size - 1])
    return len(clauses) == 2 * size - 1 and are_lone and places == [[[k + 1]] for k in range(size)]


def _require_rest_zero(clauses: list[Clause], asked: Asked, named: set[int], step: int) -> None:
    """An entry without a value is 0 only if nothing in the answer may be about it."""
    if missing := _mentioned(clauses, asked) - named:
        raise Unreadable(say("Entry {k} is mentioned, but has no value.", k=min(missing)))
    kinds = bearings(clauses, asked)
    for clause, kind in zip(clauses, kinds, strict=True):
        points = {place(name) for name in clause.sides[0].names if name.letter == "x" and not clause.relations}
        is_passed_over = kind == Bearing.WORKING or (kind == Bearing.UNNAMED and Bearing.NAMED in kinds)
        if points - named or (is_passed_over and clause.step >= step):
            raise Unreadable(
                say("It is not clear which entry “{text}” is about. Give every entry.", text=clause.source)
            )


def _require_in_order(clauses: list[Clause]) -> None:
    """Entries that go by their points, as in "0 for x₂" or "(4, 3): 0", may come in any order."""
    lone = [
        name for clause in clauses if not clause.relations and clause.opener != "∵" for name in clause.sides[0].names
    ]
    places = [k for name in lone if (k := place(name))]
    heads = [clause.sides[0] for clause in clauses if clause.heading]
    if places != sorted(places) or any(isinstance(head.node, tree.Bracketed) and not head.names for head in heads):
        raise Unreadable(say("Number the entries from 1, or list them in order without names."))


def _unnumbered(clauses: list[Clause], size: int, is_alone: bool) -> list[Amount]:
    indices = [name.index for clause in clauses for name in clause.sides[0].names]
    if is_alone and indices == [("i",)] and len(value := last_term(clauses[0], Calculator())) == 1:
        return value * size
    if len(set(indices)) > 1 and any(indices):  # which of α₊ and α₋ comes first?
        raise Unreadable(say("Number the entries from 1, or list them in order without names."))
    return in_order(clauses, size, Calculator())


def _mentioned(clauses: list[Clause], asked: Asked) -> set[int]:
    """The 2 of an α₂ anywhere, even in a side that cannot be parsed."""
    found = set()
    for tokens in (side.tokens for clause in clauses for side in clause.sides):
        bare = [token for token in tokens if token.kind not in ("{", "}", "mark", "^", "*")]
        for letter, sign, index in zip(bare, bare[1:], bare[2:], strict=False):
            if letter.text in asked.letters and sign.kind == "_" and index.text.isdigit():
                found.add(int(index.text))
    return found - {0}
