"""A typed Lagrangian, dual or list of conditions, as formulas. Its letters have no meaning yet."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import TypeAlias

from svmqp import reading
from svmqp.core.given import ONE, Meaning
from svmqp.core.program import Program, Task
from svmqp.homework.derivations.cases import arrangements, runs_together
from svmqp.models.typed.algebra import Atom, Expanded, Sort, letter
from svmqp.models.typed.claims import Claim, claims, number, with_vector
from svmqp.models.typed.statement import Primal
from svmqp.models.typed.vocabulary import (
    MATRICES,
    Vocabulary,
    column_letters,
    indices_of,
    is_definition,
    names_in,
    spelling,
    vector_candidates,
)
from svmqp.reading import Unreadable
from svmqp.reading.tree import Chain, Derivative, Multiplication, Name, Node, Optimisation, Transpose, walk
from svmqp.text.messages import say

MAX_CONDITIONS = 40
MAX_SIZE = 4000  # terms, with the sums written out for five points; a tube's KKT conditions have about 400
_USUAL_MULTIPLIERS = "αλμβ"
_STAR_AFTER_INDEX = re.compile(r"(?:(?<=[^xyt][ᵢⱼₙ])|(?<=[^xyt]_[ijn]))\*(?!\*)")
_SADDLE = re.compile(r"\A[\s$]*(?:\\?(?:min|max)(?:\\limits)?_(?:\{[^{}]{0,40}\}|\\?\w+)\s*){1,2}")  # max min L = …
_ENTRIES = re.compile(  # α = (α₁, …, αₙ)ᵀ says only that α is a vector
    r"\\?\w{1,8} ?= ?\([^()=]{1,40}(?:\.\.\.|…|\\[lc]?dots)[^()=]{1,20}\)(?:\^\{?T\}?|ᵀ)?"
)
_BRANCHING_RELATION = re.compile(r"\\begin\{cases\}\s*(?:[<>=≤≥]|\\[lg]eq?(?:slant)?\b)")
_KINKS = (Sort.ABSOLUTE, Sort.POSITIVE_PART)


@dataclass(frozen=True)
class Written:
    """`objective` is a Lagrangian, or a dual's objective as one to maximise.

    `has_bare_derivative` says that some ∂L/∂u is not worked out, and `has_vague_matrix` that a matrix other than K
    and Q is not defined. Two conditions `may_run_together` where only a space parts them.
    """

    objective: Expanded
    claims: Sequence[Claim]
    has_bare_derivative: bool = False
    has_vague_matrix: bool = False
    may_run_together: bool = False
    echo: str = field(default="", compare=False)  # how it was read

    @cached_property
    def formulas(self) -> list[Expanded]:
        return [self.objective, *(each.value for claim in self.claims for each in (claim, *claim.cases))]

    @cached_property
    def letters(self) -> list[tuple[str, bool]]:
        """Each name, and whether it has an index."""
        atoms = (atom for formula in self.formulas for atom in formula.atoms())
        return list(dict.fromkeys(key_of(atom) for atom in atoms if atom.sort == Sort.LETTER))

    @property
    def size(self) -> int:
        return sum(5 ** (term.sums + bool(each.free)) for each in self.formulas for term, _ in each.terms)

    @property
    def largest(self) -> int:
        """The largest numerator or denominator in it."""
        inner = [atom.argument for formula in self.formulas for atom in formula.atoms()]
        factors = [factor for formula in (*self.formulas, *inner) for _, factor in formula.terms]
        return max((max(abs(factor.numerator), factor.denominator) for factor in factors), default=1)

    def has(self, *sorts: Sort) -> bool:
        return any(formula.has(*sorts) for formula in self.formulas)


def key_of(atom: Atom) -> tuple[str, bool]:
    return atom.name, bool(atom.indices)


Parsed: TypeAlias = tuple[Node | None, Sequence[Node]]  # an objective, if there is one, and conditions


def read_lagrangian(text: str, program: Program) -> list[Written]:
    """What it may mean. Conditions on the multipliers may follow the formula."""

    def parse(text: str) -> Parsed:
        try:
            tree = reading.optimisation("min " + text)
            formula, conditions = tree.objective, tree.constraints
        except Unreadable:
            formula, conditions = reading.formula(text), ()
        if isinstance(formula, Chain) and set(formula.comparators) != {"="}:
            raise Unreadable(say("A Lagrangian is one formula, as in: L = 1/2 |w|^2 - sum_i a_i (…)."))
        return formula.sides[-1] if isinstance(formula, Chain) else formula, conditions

    return _readings(_SADDLE.sub("", text, count=1), parse, program)


def read_dual(text: str, program: Program) -> list[Written]:
    def parse(text: str) -> Parsed:
        tree = reading.optimisation(text)
        return tree, tree.constraints

    return _readings(text, parse, program)


def read_conditions(text: str, program: Program) -> list[Written]:
    return _readings(text, lambda text: (None, reading.conditions(text)), program)


def _readings(text: str, parse: Callable[[str], Parsed], program: Program) -> list[Written]:
    """In a tube's αᵢ*(…) the star may belong to the letter, or mean "times"."""
    if _BRANCHING_RELATION.search(text):
        raise Unreadable(say("Write each case out in full, as in: a_i = 0 => y_i f(x_i) >= 1."))
    text = _ENTRIES.sub("", text)
    texts = [text, _STAR_AFTER_INDEX.sub("^{*} ", text)] if len(program.families) == 2 else [text]
    found, failures = [], []
    for each in dict.fromkeys(texts):
        try:
            found += _meanings(each, *parse(each), program)
        except Unreadable as failure:
            failures.append(failure)
    if not found:
        raise failures[0]
    if any(each.size > MAX_SIZE for each in found):
        raise Unreadable(say("Multiplied out, it has too many terms. Simplify it first."))
    return [each for k, each in enumerate(found) if each not in found[:k]]


def _meanings(text: str, head: Node | None, conditions: Sequence[Node], program: Program) -> list[Written]:
    if len(conditions) > MAX_CONDITIONS:
        raise Unreadable(say("It has more than {most} conditions. Leave out the working.", most=MAX_CONDITIONS))
    is_dual = isinstance(head, Optimisation)
    objective = head.objective if isinstance(head, Optimisation) else head
    nodes = [*conditions, *filter(None, [objective])]
    found, failures = [], []
    for words in _vocabularies(nodes, conditions, program):
        for arranged in arrangements(text, [node for node in conditions if node not in words.definitions]):
            attempt = partial(_written, objective, arranged, words, program)
            try:
                written = with_vector(_vectors(nodes, program, is_dual, words), attempt)
            except Unreadable as failure:
                failures.append(failure)
                continue
            if isinstance(head, Optimisation) and head.sense == "min":
                written = replace(written, objective=-written.objective)
            shown = [head] if is_dual else [head, *arranged, *words.definitions]
            found.append(replace(written, echo="; ".join(map(reading.written, filter(None, shown)))))
    if not found:
        raise failures[0]
    return found


def _written(
    objective: Node | None, conditions: Sequence[Node], words: Vocabulary, program: Program, vector: str
) -> Written:
    words = replace(words, vector=vector)
    names = names_in([*conditions, *filter(None, [objective])])
    defined = {spelling(name) for name in names_in([definition.sides[0] for definition in words.definitions])}
    matrices = {spelling(name) for name in names if len(indices_of(name)) != 1} & MATRICES
    vague = matrices - {"Q"} if program.task == Task.CLASSIFY else set()
    vague |= {spelling(name) for name in _between_vectors([*filter(None, [objective])])} - set("KQYXI") - MATRICES
    return Written(
        number(objective, words) if objective else Expanded(),
        [part for claim in claims(conditions, words) for part in _by_cases(claim)],
        has_bare_derivative=any(map(_is_bare_derivative, conditions)),
        has_vague_matrix=bool(vague - defined - set(words.numbers)),
        may_run_together=any(map(runs_together, conditions)),
    )


def _between_vectors(nodes: Sequence[Node]) -> list[Name]:
    """The capitals that follow a transpose, as the S of αᵀSα does."""
    products = [part.factors for node in nodes for part in walk(node) if isinstance(part, Multiplication)]
    after = [second for factors in products for first, second in pairwise(factors) if isinstance(first, Transpose)]
    return [name for name in after if isinstance(name, Name) and name.letter.isascii() and name.letter.isupper()]


def _by_cases(claim: Claim) -> list[Claim]:
    """A point's |u| or max(0, u) is u where u ≥ 0, and −u or 0 where u < 0."""
    kinks = [atom for term, _ in claim.value.terms for atom, power in term.powers if atom.sort in _KINKS and power > 0]
    if not kinks or claim.value.has_sum or len(claim.cases) > 2:
        return [claim]
    kink, u = kinks[0], kinks[0].argument
    sides = {Claim(u, "≥", claim.source): u, Claim(-u, ">", claim.source): -u if kink.sort == Sort.ABSOLUTE else u - u}
    parts = [
        replace(claim, value=claim.value.replaced(kink, value), cases=(*claim.cases, case))
        for case, value in sides.items()
    ]
    return [each for part in parts for each in _by_cases(part)]


def _is_bare_derivative(node: Node) -> bool:
    """∂L/∂w = 0, or ∂L/∂w = w − Σαyx with no "= 0"."""
    return isinstance(node, Chain) and len(node.sides) == 2 and any(isinstance(s, Derivative) for s in node.sides)


def _vectors(nodes: Sequence[Node], program: Program, is_dual: bool, words: Vocabulary) -> list[str]:
    """The letters that may be w. In a dual, a letter in a product such as aᵀQa is a multiplier."""
    names = names_in(nodes)
    bare = {spelling(name).replace("*", "") for name in names if not indices_of(name)}
    indexed = {spelling(name).replace("*", "") for name in names if indices_of(name)}
    taken = {each.name for each in program.parameters} | {each.name for each in program.scalars}
    taken |= indexed if words.has_coordinates else indexed - {program.vector}
    others = ["w"] if is_dual else [text.replace("*", "") for text in vector_candidates(nodes)]
    found = [text for text in (program.vector, *others) if text in bare - taken or (text == "w" and text in bare)]
    starred = {spelling(name) for name in names}
    found = [text + "*" if text not in starred and len(program.families) > 1 else text for text in found]
    return list(dict.fromkeys(found or ["w" if words.has_coordinates else ""]))


def _vocabularies(nodes: Sequence[Node], conditions: Sequence[Node], program: Program) -> Iterator[Vocabulary]:
    """A star says "optimal", as in α*; unless the model has two multipliers, or the text has both α and α*."""
    names = names_in(nodes)
    indexed = {spelling(name) for name in names if indices_of(name)}
    numbers = {each.name for each in program.parameters if each.meaning == Meaning.PARAMETER}
    numbers |= {scalar.name for scalar in program.scalars}
    own, numbers = numbers, numbers - indexed
    known = {family.slack for family in program.families if program.has_slack}
    with_indices = [node for node in nodes if any(map(indices_of, names_in([node])))]
    single = {spelling(name) for name in names_in(with_indices)}  # the C of αᵢ ≤ C is one number, even if Cᵢ is meant
    known |= {each.name for each in program.parameters if each.is_per_point} - single
    known |= set() if indexed else {each + star for each in _USUAL_MULTIPLIERS for star in ("", "*")}
    per_point = column_letters(nodes, known, numbers)
    offset = Expanded()
    for scalar, factor in Primal(program).inner_offsets.items():
        offset += letter(scalar.name) if factor == ONE else -letter(scalar.name)
    label = next((each for each in "yt" if each in indexed), "y")
    words = Vocabulary(
        per_point=per_point,
        numbers=numbers,
        definitions=[node for node in conditions if isinstance(node, Chain) and is_definition(node, numbers)],
        offset=offset,
        label=label if program.task == Task.CLASSIFY else "",
    ).for_text(nodes)
    choices = [words]
    if indexed & {*own, program.vector, "w"}:  # λ may be a parameter and λᵢ a multiplier, or a the centre and aᵢ one
        choices.append(replace(words, numbers=own, per_point=per_point - own, has_coordinates=False))
    if thresholds := [t.name for t in program.offsets if t not in Primal(program).inner_offsets and not t.is_radius]:
        choices.append(replace(words, offset=offset - letter(thresholds[0])))  # f(x) may be w·x or w·x − ρ
    for each in choices:
        if len(program.families) == 1:
            yield replace(each, ignores_stars=True, per_point={name.replace("*", "") for name in each.per_point})
        if len(program.families) > 1 or any(name + "*" in indexed for name in indexed):
            yield each
