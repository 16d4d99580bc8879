"""A typed primal as a `Program`."""

import re
from dataclasses import replace
from functools import partial

from svmqp import reading
from svmqp.core.program import Program
from svmqp.models.typed.algebra import Expanded
from svmqp.models.typed.assembly import assemble
from svmqp.models.typed.claims import Claim, claims, number, with_vector
from svmqp.models.typed.hinges import Charge, with_slack
from svmqp.models.typed.meaning import with_whole_sums
from svmqp.models.typed.roles import roles_of
from svmqp.models.typed.vocabulary import (
    COUNTS,
    KERNELS,
    MATRICES,
    Vocabulary,
    column_letters,
    count_letters,
    indices_of,
    is_definition,
    names_in,
    spelling,
    vector_candidates,
)
from svmqp.reading.tree import Addition, Chain, Name, Node, Optimisation
from svmqp.text.messages import say

_HEADING = re.compile(r"\A(?!\s*minimise).*?^(?=\s*minimise over )", re.DOTALL | re.MULTILINE)  # of a printed model


def read(text: str) -> Program:
    """Raises `Unreadable`, with the term at fault, for whatever is not a program of this kind."""
    tree = reading.optimisation(_HEADING.sub("", text, count=1))
    nodes = [tree.objective, *tree.constraints]
    candidates = vector_candidates(nodes)
    if not candidates:
        raise reading.Unreadable(say("The objective needs a multiple of ‖w‖², or the squared radius of a ball."))
    vector, charges, constraints = with_vector(candidates, partial(_formulas, tree))
    charges, constraints = with_slack(charges, constraints)
    listed = [spelling(name) for name in tree.unknowns]
    return assemble(charges, constraints, roles_of(charges, constraints, listed, _count(tree)), vector)


def _count(tree: Optimisation) -> str:
    """The objective's letter for the number of points. The one that sums run up to comes first."""
    used = [name.letter for name in names_in([tree.objective]) if name == Name(name.letter) and name.letter in COUNTS]
    end = count_letters([tree.objective, *tree.constraints])[0]
    return end if end in (*used, "n") else (*used, "n")[0]


def _formulas(tree: Optimisation, vector: str) -> tuple[str, list[Charge], list[Claim]]:
    """The terms to minimise and the constraints, with this letter as w."""
    words = _vocabulary(tree, vector)
    objective = with_whole_sums(tree.objective)
    terms = objective.terms if isinstance(objective, Addition) else (objective,)
    charges = [Charge(number(term, words), term.source) for term in terms]
    if tree.sense == "max":
        charges = [replace(charge, value=-charge.value) for charge in charges]
    return vector, charges, claims([node for node in tree.constraints if node not in words.definitions], words)


def _vocabulary(tree: Optimisation, vector: str) -> Vocabulary:
    nodes: list[Node] = [tree.objective, *tree.constraints]
    listed = [spelling(name) for name in tree.unknowns]
    counts = count_letters(nodes)
    numbers = (MATRICES | KERNELS | {"I"}) - set(counts)  # a primal has no matrices, so M or κ is a parameter
    indexed = {name.letter for name in names_in(nodes) if indices_of(name)}
    words = Vocabulary(
        vector=vector,
        per_point=column_letters(nodes, {"ξ", "ξ*", *({"e"} & set(listed))}, numbers),
        numbers=numbers,
        definitions=[node for node in tree.constraints if isinstance(node, Chain) and is_definition(node, numbers)],
        label=next((letter for letter in "ytd" if letter in indexed), "y"),
        keeps_squares=True,
    ).for_text(nodes)
    has_offset = not listed or "b" in listed or vector not in listed
    return words if has_offset else replace(words, offset=Expanded())
