"""A formula that is proposed as a kernel, read together with what is given about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from svmqp import reading
from svmqp.closure.algebra import at_points
from svmqp.closure.assumptions import Assumptions
from svmqp.closure.building import entry, transformed
from svmqp.closure.conditions import MAX_DIMENSION, assume, not_understood
from svmqp.closure.described import Described, described
from svmqp.closure.notation import (
    KERNEL_LETTERS,
    Notation,
    looks_like_vectors,
    names_in,
    notation_of,
    points_of,
    rows_of,
)
from svmqp.closure.respelling import respelt
from svmqp.closure.spans import POSITIVE, Span
from svmqp.closure.terms import (
    BOTH,
    DIMENSION,
    EVERY,
    HALF,
    INFINITY,
    ONES,
    PI,
    Arbitrary,
    Big,
    Const,
    Elementary,
    Entry,
    FunctionSort,
    Param,
    Power,
    Term,
    Variable,
    is_vector,
    walk,
)
from svmqp.closure.translation import Mismatch, Translator
from svmqp.errors import InputError
from svmqp.reading import tree
from svmqp.text.messages import say

MAX_LENGTH = 1_000
_FUNCTION_LETTERS = "fghkKκφΦψΨδI"
_USUALLY_POSITIVE, _USUALLY_DEGREES = "γσλτℓl", "dDpPqQnNmMk"
_USUAL_CONSTANTS = "abcCαβ"
_AT_A_POINT = re.compile(r"(?<![A-Za-z\\])([A-Za-wΑ-ω])(?:_?\d|_\w|[₀-₉])?\([xyz]'?\)")  # the p of p(x)
_ORDER_OF_MATRICES = re.compile(r"([^\s,;]+)\s*(?:[⪰≽≻⪯≼≺]|\\succ|\\prec)")


@dataclass(frozen=True)
class Proposal:
    """`needs` must have values wherever the formula does. `usual` are letters taken to be as they usually are."""

    typed: tree.Node
    term: Term
    needs: Sequence[Term]
    given: Assumptions
    notation: Notation
    conditions: str
    usual: Sequence[Param]
    unstated: Sequence[Param]  # the other letters of which nothing is said
    may_be_numbers: bool  # as with √(x·z) for x, z > 0: the dot suggests vectors, and the condition numbers

    @property
    def x(self) -> Variable:
        return Variable(0, self.notation.are_vectors)

    @property
    def least_dimension(self) -> int:
        """How many coordinates the formula speaks of."""
        parts = list(walk(self.term))
        places = {part.index for part in parts if isinstance(part, Entry) and not part.index.startswith("#")}
        ends = [
            part.parts[1] for part in parts if isinstance(part, Big) and any(isinstance(e, Entry) for e in walk(part))
        ]
        numbers = [int(place) for place in places if place.isdecimal()]
        return max(1, len(places), *numbers, *(int(end.value) for end in ends if isinstance(end, Const)))


def read_proposal(formula: str, given: str | None) -> Proposal:
    if not isinstance(formula, str) or not isinstance(given, str | None):
        raise InputError(say('Give the formula and the conditions as text, as in decide("min(x, z)", "x, z > 0").'))
    if len(formula) + len(given or "") > MAX_LENGTH:
        raise InputError(say("A formula with its conditions may have {most:,} characters.", most=MAX_LENGTH))
    formula, conditions = respelt(formula, given or "")
    declared = [name.letter for name in described(conditions, "x").functions]
    letters = _FUNCTION_LETTERS + "".join([*declared, *_AT_A_POINT.findall(formula)])
    title, typed = _title_and_formula(reading.formula(formula, letters))
    whole = tree.Addition((typed, *_defined_as(typed, _read(conditions, "x", letters)[1])))
    points = points_of(whole, title)
    words, chains = _read(conditions, reading.written(points[0]), letters)
    notation = notation_of(whole, points, words)
    notation.entries = {chain.sides[0]: chain.sides[1] for chain in chains if _gives_entries(chain)}
    chains = [chain for chain in chains if not _gives_entries(chain)]
    if any(name not in map(reading.written, notation.matrices) for name in _ORDER_OF_MATRICES.findall(conditions)):
        raise InputError(say("The sign ⪰ can be used only as in A ⪰ 0, for a matrix A."))
    readings = _readings(whole, notation, chains)
    while True:
        notation.are_vectors = readings.pop(0)
        try:
            return _with_both_points(_translated(typed, chains, notation, words, conditions))
        except ZeroDivisionError:
            raise InputError(say("The formula divides by 0.")) from None
        except Mismatch:
            if not readings:
                raise


def _read(conditions: str, point: str, letters: str) -> tuple[Described, list[tree.Chain]]:
    words = described(conditions, point)
    found = reading.conditions(words.rest, letters) if words.rest else ()
    if other := next((each for each in found if not isinstance(each, tree.Chain)), None):
        raise not_understood(other)
    return words, [each for each in found if isinstance(each, tree.Chain)]


def _defined_as(typed: tree.Node, conditions: Sequence[tree.Chain]) -> list[tree.Node]:
    """The ‖x − z‖ of r = ‖x − z‖, which is as much a part of the formula as r is."""
    return [each.sides[1] for each in conditions if each.comparators == ("=",) and each.sides[0] in names_in(typed)]


def _gives_entries(condition: tree.Chain) -> bool:
    return condition.comparators == ("=",) and rows_of(condition.sides[1]) is not None


def _with_both_points(proposal: Proposal) -> Proposal:
    """A formula that lacks a point may have it under another name, or hidden in a letter, as cos θ does."""
    sides = frozenset().union(*(each.sides for each in (proposal.term, *proposal.needs)))
    names = names_in(proposal.typed)
    if sides == BOTH or set(proposal.notation.points) <= set(names):
        return proposal
    letters = [part for part in walk(proposal.term) if isinstance(part, Param) and part not in (PI, DIMENSION, ONES)]
    is_plain = all(part.letter in _USUAL_CONSTANTS and not sides for part in letters if part.letter[0] != "#")
    if not is_plain or "'" in proposal.typed.source:
        raise InputError(
            say("The formula must show both points, as in k(x, z) = exp(−‖x − z‖²). Write x'z as x·z or xᵀz.")
        )
    return proposal


def _title_and_formula(node: tree.Node) -> tuple[tree.Node | None, tree.Node]:
    if not isinstance(node, tree.Chain):
        return None, node
    if node.comparators != ("=",) or not isinstance(node.sides[0], tree.Call | tree.Name):
        raise InputError(say("Give one formula, such as k(x, z) = (x·z + 1)^2. Conditions go apart from it."))
    return node.sides[0], node.sides[1]


def _readings(typed: tree.Node, notation: Notation, conditions: Sequence[tree.Node]) -> list[bool]:
    """Whether the points are vectors: the likelier answer first. This also notes the letters that are declared so."""
    may, must = looks_like_vectors(typed, notation)
    declared = None
    for condition in conditions:
        match condition:
            case tree.Chain((tree.Name() as name, where), ("∈",)):
                exponent = where.exponent if isinstance(where, tree.Exponentiation) else None
                if name in notation.points:
                    declared = exponent not in (None, tree.Digits("1"))
                    if isinstance(exponent, tree.Name) and exponent.letter != "∞":
                        notation.dimension = exponent
                elif isinstance(exponent, tree.Multiplication):
                    notation.matrices.add(name)
                elif exponent is not None:
                    notation.vectors.add(name)
                else:
                    notation.vectors.discard(name)
            case _:
                may = may or looks_like_vectors(condition, notation)[0]
    if declared is not None:
        return [True] if declared else [False, True]
    if must:
        return [True]
    return [True, False] if may else [False]


def _translated(
    typed: tree.Node, conditions: Sequence[tree.Node], notation: Notation, words: Described, text: str
) -> Proposal:
    translator, given = Translator(notation), Assumptions()
    given.matrices = {name.letter + "".join(name.index): sort for name, sort in words.matrices.items()}
    term, needs = translator.number(typed), list(translator.needs)
    term, *needs = _under(conditions, [term, *needs], translator, given)
    given.dimension = given.dimension or translator.dimension
    _refuse_near_misses([term, *needs], given, words)
    if notation.are_sets:
        given.assume(entry(translator.x, EVERY), Span.between(0, 1))
        given.whole.add(entry(translator.x, EVERY))

    usual, others = _assume_the_usual(term, needs, conditions, given)
    compared = [each.sides for each in conditions if isinstance(each, tree.Chain) and "∈" not in each.comparators]
    may_be_numbers = not looks_like_vectors(typed, notation)[1] and any(notation.points[0] in each for each in compared)
    proposal = Proposal(typed, term, needs, given, notation, text, usual, others, may_be_numbers)
    if proposal.least_dimension > (most := given.dimension or MAX_DIMENSION):
        raise InputError(say("The formula has a coordinate beyond the first {most}.", most=most))
    return proposal


def _assume_the_usual(
    term: Term, needs: Sequence[Term], conditions: Sequence[tree.Node], given: Assumptions
) -> tuple[list[Param], list[Param]]:
    """Of the letters in no condition: those like γ and a degree, which are now taken to be positive; and the others."""
    mentioned = {name.letter for name in names_in(*conditions)}
    letters = dict.fromkeys(part for each in (term, *needs) for part in walk(each) if _is_letter(part))
    unstated = [letter for letter in letters if isinstance(letter, Param) and letter.letter not in mentioned]
    exponents_and_ends = [part.parts[1] for part in walk(term) if isinstance(part, Power | Big)]
    degrees = [letter for letter in unstated if letter in exponents_and_ends and letter.letter in _USUALLY_DEGREES]
    usual = [letter for letter in unstated if letter.letter in _USUALLY_POSITIVE or letter in degrees]
    for letter in usual:
        given.assume(for_every_index(letter), POSITIVE)
    given.whole.update(map(for_every_index, degrees))
    return usual, [letter for letter in unstated if letter not in usual]


def _under(
    conditions: Sequence[tree.Node], terms: list[Term], translator: Translator, given: Assumptions
) -> list[Term]:
    """The terms with each definition put in, and with what those need. Every other condition is added to `given`."""
    replaced = set()
    for condition in conditions:
        known = len(translator.needs)
        if definition := _definition(condition, translator):
            name, value = definition
            terms = [_substituted(each, name, value) for each in terms]
            if isinstance(name, Param) and value.sides:
                terms += translator.needs[known:]
            if isinstance(name, Arbitrary) or value.sides:
                replaced.add((name.letter, name.index))
                continue
        assume(condition, translator, given)
    for part in (part for each in (*terms, *given.subjects) for part in walk(each)):
        if isinstance(part, Param | Arbitrary) and (part.letter, part.index) in replaced:
            raise InputError(
                say("{name} has a definition, so write that out in the other conditions.", name=part.letter)
            )
    return terms


def _refuse_near_misses(terms: Sequence[Term], given: Assumptions, words: Described) -> None:
    """A condition on k₁ would silently say nothing of K₁; and with h > 0, h(x·z) may be a product."""
    used, known = (
        [part for each in group for part in walk(each) if isinstance(part, Param | Arbitrary)]
        for group in (terms, given.subjects)
    )
    letters = {part.letter for part in used}
    for letter in {part.letter for part in known} - letters:
        if alike := letters & {letter.swapcase(), *(KERNEL_LETTERS if letter in KERNEL_LETTERS else ())}:
            raise InputError(
                say("The conditions have {theirs}, but the formula has {ours}.", theirs=letter, ours=min(alike))
            )
    undeclared = {part.letter for part in known} - {name.letter for name in words.functions}
    for part in used:
        is_function = isinstance(part, Arbitrary) and part.sort == FunctionSort.FUNCTION
        if is_function and part.letter in undeclared and part.sides == BOTH:
            raise InputError(say("Give “{f} is a function”, or else write {f}·(…) for a product.", f=part.letter))


def is_defined(need: Term, proposal: Proposal) -> bool:
    """Whether a root, a logarithm or a quotient certainly has a value at all points."""
    if not isinstance(need, Power) and not (isinstance(need, Elementary) and need.name == "log"):
        return not need.sides
    span = proposal.given.span(need.parts[0])
    return span.is_positive or (span.is_nonnegative and need.parts[1:] == (HALF,))


def for_every_index(letter: Param) -> Param:
    return Param(letter.letter, EVERY) if letter.index.startswith("#") else letter


def _is_letter(term: Term) -> bool:
    is_fixed = term in (PI, INFINITY, DIMENSION)
    return isinstance(term, Param) and not (is_fixed or term.is_vector or term.letter.startswith("#"))


def _definition(condition: tree.Node, translator: Translator) -> tuple[Param | Arbitrary, Term] | None:
    """What is defined and its formula, for a condition such as c = 1 or k₁(x, z) = x·z."""
    match condition:
        case tree.Chain((tree.Name() | tree.Call() as left, right), ("=",)) if left not in translator.notation.matrices:
            name, value = translator.term(left), translator.term(right)
            if not isinstance(name, Param | Arbitrary):
                return None
            is_function = isinstance(name, Arbitrary) and name.parts == (translator.x, translator.z)[: len(name.parts)]
            is_letter = _is_letter(name) and not name.index.isalpha()
            is_free = name not in walk(value) and is_vector(name) == is_vector(value)
            if is_free and (is_letter or (is_function and value.sides <= name.sides)):
                return name, value
    return None


def _substituted(term: Term, name: Term, value: Term) -> Term:
    def change(part: Term) -> Term:
        if not (isinstance(part, Arbitrary) and isinstance(name, Arbitrary)):
            return value if part == name else part
        if (part.letter, part.index) != (name.letter, name.index):
            return part
        if list(map(is_vector, part.parts)) != list(map(is_vector, name.parts)):
            raise InputError(say("{f} is defined for other arguments than the formula gives it.", f=name.letter))
        return at_points(value, *part.parts)

    return transformed(term, change)
