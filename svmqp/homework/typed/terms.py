"""In a chain of working, the last term is the answer."""

from svmqp.homework.typed.amount import Amount
from svmqp.homework.typed.arithmetic import Calculator, flat
from svmqp.homework.typed.clauses import EQUALS, Clause
from svmqp.homework.typed.sides import Side
from svmqp.reading import Unreadable
from svmqp.text.messages import say, say_count


def has_value(clause: Clause) -> bool:
    return not all(side.names or side.is_filler for side in clause.sides)


def last_side(clause: Clause) -> Side:
    """The −1 of "b = y − w·x = 1 − 2 = −1", and the 1/4 of "0 < α₁ = 1/4 < C"."""
    runs = [clause.sides[:1]]
    for relation, side in zip(clause.relations, clause.sides[1:], strict=True):
        if relation in EQUALS:
            runs[-1].append(side)
        else:
            runs.append([side])
    chains = runs if len(runs) == 1 else [run for run in runs if len(run) > 1]
    if len(chains) != 1 or (len(runs) > 1 and not _is_named_value(chains[0])):
        raise Unreadable(say("It is an inequality, where a value is needed."))
    if not (values := [side for side in chains[0] if not (side.names or side.is_filler)]):
        raise Unreadable(say("“{text}” has no value.", text=clause.source))
    return values[-1]


def _is_named_value(sides: list[Side]) -> bool:
    return bool(sides[0].tokens) and any(side.node and not side.letters for side in sides[1:])


def last_term(clause: Clause, calculator: Calculator) -> list[Amount]:
    side = last_side(clause)
    value, k = flat(calculator.value(side.parsed())), clause.sides.index(side)
    if k and clause.relations[k - 1] == "≈":
        return _before_rounding(clause.sides[k - 1], value, calculator)
    return value


def _before_rounding(before: Side, value: list[Amount], calculator: Calculator) -> list[Amount]:
    """In 1/15 ≈ 0.07 the last term has too few digits to be judged, but says that it is a rounding."""
    try:
        exact = flat(calculator.value(before.parsed()))
    except Unreadable:
        return value
    if len(exact) != len(value):
        return value
    return [x if y.digits == 1 and y.agrees_with(x) else y for x, y in zip(exact, value, strict=True)]


def counted(entries: list[Amount], size: int) -> list[Amount]:
    if len(entries) != size:
        raise Unreadable(
            say_count(
                "It has {n:,} number, where {size:,} should be.",
                "It has {n:,} numbers, where {size:,} should be.",
                len(entries),
                size=size,
            )
        )
    return entries


def in_order(clauses: list[Clause], size: int, calculator: Calculator) -> list[Amount]:
    """The entries one after another, or all of them several times over: "2√2, or about 2.83"."""
    values = [last_term(clause, calculator) for clause in clauses]
    if len(values) > 1 and all(len(value) == size for value in values):
        for value in values[1:]:
            if not all(map(Amount.agrees_with, value, values[0])):
                raise Unreadable(say("It gives several different answers. Give one."))
        return min(values, key=lambda value: max(x.step for x in value))
    if any(clause.opener == "∨" for clause in clauses[1:]):
        raise Unreadable(say("It gives several different answers. Give one."))
    return counted([entry for value in values for entry in value], size)
