"""Which clauses give the answer. In "w = (1, 1), so b = 1 − 3 = −2 (using x₁)" that depends on what was asked."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from svmqp.homework.typed import prose
from svmqp.homework.typed.clauses import Clause
from svmqp.homework.typed.prose import Topic
from svmqp.homework.typed.sides import Side, place
from svmqp.reading import Unreadable, tree
from svmqp.reading.signs import ENDS
from svmqp.text.messages import say

_LETTERS = {
    Topic.WEIGHTS: "wWωθ",
    Topic.OFFSET: "b",
    Topic.SCALAR: "ρ",
    Topic.MULTIPLIERS: "αaλ",
    Topic.SLACKS: "ξζ",
    Topic.COORDINATE: "xXyYzZ",
    Topic.SETTING: "Cij",
}
_TOPIC_OF_LETTER = {letter: topic for topic, letters in _LETTERS.items() for letter in letters}
_FUNCTIONS = "fgh"


@dataclass(frozen=True)
class Asked:
    """What a part asks for, and the letters that it may go by. The `neutral` topics may stand for it too."""

    topic: Topic | None
    letters: tuple[str, ...] = ()
    neutral: tuple[Topic, ...] = ()
    marks: str = ""  # the star of α*

    def topic_of(self, name: tree.Name) -> Topic | None:
        if name.letter in "wωθβ" and place(name) == 0:  # w₀ is b
            return Topic.OFFSET
        return self.topic if name.letter in self.letters else _TOPIC_OF_LETTER.get(name.letter)

    def names_in(self, side: Side) -> list[tree.Name]:
        """The side's names, if they can be those of the answer."""
        return (
            side.names if all(self.topic_of(name) in (None, self.topic, *self.neutral) for name in side.names) else []
        )


class Bearing(Enum):
    """What a clause has to do with the question."""

    NAMED = auto()  # it says that it is what was asked
    UNNAMED = auto()  # it may be the answer
    OTHER = auto()  # it is about something else, or gives a reason
    WORKING = auto()  # 3 + b = 1
    UNCLEAR = auto()  # it has words that are not known


def _topics(side: Side, clause: Clause, asked: Asked) -> set[Topic | None]:
    """What a side says that its clause is about."""
    found = {prose.topic_of(side.words)} if side.words and side.is_plain else set()
    if side.names:
        is_point = isinstance(clause.sides[-1].node, tree.Bracketed | tree.Transpose)
        is_point = is_point or not (clause.relations or asked.topic == Topic.FORMULA)
        topics = map(asked.topic_of, side.names)
        found |= {Topic.POINTS if topic == Topic.COORDINATE and is_point else topic for topic in topics}
    elif asked.topic == Topic.OBJECTIVE and [token.kind for token in side.tokens[:2]] == ["letter", "("]:
        found.add(asked.topic)  # W(α)
    elif side is not clause.sides[-1]:
        match side.node:
            case tree.Bars(tree.Name()) | tree.Exponentiation(tree.Bars(tree.Name())):
                found.add(Topic.NORM)
            case tree.Division(tree.Digits("1" | "2"), tree.Bars(tree.Name())):
                found.add(Topic.MARGIN)
            case tree.Call(tree.Name(letter), arguments) if letter in _FUNCTIONS:
                is_general = all(isinstance(argument, tree.Name) for argument in arguments)
                found.add(Topic.FORMULA if is_general else Topic.SETTING)
    return found - {None}


def _is_harmless(side: Side, clause: Clause) -> bool:
    """The words of "b = label − score = 2" are working. Those of "b = 2 assuming C = 1" end the chain."""
    kinds = [token.kind for token in side.tokens]
    is_formula = bool({*"+-·*/("} & set(kinds)) and not any(a in ENDS and b == "word" for a, b in pairwise(kinds))
    return side.is_plain or (is_formula and side is not clause.sides[-1])


def bearing(clause: Clause, asked: Asked) -> Bearing:
    sides = clause.sides
    if clause.opener == "∵" or all(side.is_filler for side in sides):
        return Bearing.OTHER
    if 0 < clause.heading < len(sides) - 1 and asked.topic != Topic.POINTS:  # offset: 3 + b = 1
        rest = bearing(replace(clause, sides=sides[clause.heading :], heading=0), asked)
        if rest in (Bearing.OTHER, Bearing.WORKING):
            return rest
    topics = [_topics(side, clause, asked) for side in sides]
    naming = next((k for k, each in enumerate(topics) if asked.topic in each), None)
    if naming is not None:  # almost any words may lead up to the name
        leading = " ".join(word for side in sides[: naming + 1] for word in side.words)
        is_clear = all(_is_harmless(side, clause) for side in sides[naming + 1 :])
        is_clear = is_clear and not prose.CHANGES_MEANING.search(leading)
        return Bearing.NAMED if is_clear else Bearing.UNCLEAR
    if not all(side.is_plain for side in sides) or (len(sides) == 1 and sides[0].node is None):
        return Bearing.UNCLEAR
    if set().union(*topics) - set(asked.neutral):
        return Bearing.OTHER
    has_unknown = any(side.letters & set(asked.letters) for side in sides[:-1])
    is_solved = any(side.names for side in sides) or any(t.text in ("‖", "min", "max") for t in sides[0].tokens)
    return Bearing.WORKING if has_unknown and not is_solved else Bearing.UNNAMED


def bearings(clauses: list[Clause], asked: Asked) -> list[Bearing]:
    """In "w = 1, −1" the second clause goes on with the first."""
    found: list[Bearing] = []
    leader: tuple[Clause, Bearing] | None = None
    for clause in clauses:
        own = bearing(clause, asked)
        if own == Bearing.UNNAMED and leader and _goes_on(leader[0], clause):
            is_restated = leader[1] == Bearing.NAMED or clause.step == leader[0].step
            own = leader[1] if is_restated and leader[1] in (Bearing.NAMED, Bearing.OTHER) else own
        elif clause.opener not in ("(", "∵") and not all(side.is_filler for side in clause.sides):
            leader = clause, own
        if clause.explains and own != Bearing.NAMED and not clause.is_bare and asked.topic != Topic.POINTS:
            own = Bearing.OTHER
        found.append(own)
    return found


def _goes_on(leader: Clause, clause: Clause) -> bool:
    if clause.is_bare or clause.sides[0].tokens == []:
        return clause.opener in ("∨", "⇒", "(") or not isinstance(leader.sides[-1].node, tree.Bracketed)
    has_title = leader.sides[0].is_prose and "x" in leader.sides[-1].letters  # the margins are x = 1 and x = 3
    return has_title and clause.step == leader.step


def about(clauses: list[Clause], asked: Asked, named_only: bool = True) -> list[Clause]:
    """The clauses that may give the answer. If some say that they do, then only those, and any bare values."""
    found = list(zip(clauses, bearings(clauses, asked), strict=True))
    named = [clause for clause, kind in found if kind == Bearing.NAMED]
    kept = [
        clause
        for clause, kind in found
        if kind == Bearing.NAMED
        or (
            kind == Bearing.UNNAMED
            and (not (named and named_only) or (clause.is_bare and clause.step >= named[-1].step))
        )
    ]
    for clause, kind in found:
        if kind == Bearing.UNCLEAR and not (kept and _leads_up(clause, kept, bool(named), clauses)):
            raise not_understood(clause)
    if kept:
        return kept
    if any(kind == Bearing.WORKING for _, kind in found):
        raise Unreadable(say("It is an equation that is still to be solved. Give the value itself."))
    raise Unreadable(say("“{text}” does not give what this part asks for.", text=clauses[-1].source))


def _leads_up(clause: Clause, answer: list[Clause], is_named: bool, clauses: list[Clause]) -> bool:
    """Whether a clause with unknown words is only an introduction, which cannot change the answer after it."""
    if clause.step < answer[0].step:
        return True
    is_before = clause.step < answer[-1].step or clauses.index(clause) < clauses.index(answer[0])
    words = " ".join(word for side in clause.sides for word in side.words)
    is_harmless = clause.step < answer[-1].step or not prose.CHANGES_MEANING.search(words)
    return is_before and is_harmless and (is_named or all(side.is_prose for side in clause.sides))


def not_understood(clause: Clause) -> Unreadable:
    if not any(side.words for side in clause.sides) and (failure := clause.sides[-1].failure):
        return failure
    unknown = [t.text for side in clause.sides for t in side.tokens if t.kind == "word" and not prose.is_filler(t)]
    text = unknown[0][:30] if unknown else clause.source
    return Unreadable(say("“{text}” is not understood, and may change its meaning. Give the answer alone.", text=text))


def last_step(clauses: list[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.step == clauses[-1].step]
