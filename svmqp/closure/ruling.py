"""The answer to "is it a kernel?", in words."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb

from svmqp import reading
from svmqp.closure.display import name, shown
from svmqp.closure.draws import Draw
from svmqp.closure.feature_maps import ProposedMap
from svmqp.closure.proposal import Proposal, for_every_index, is_defined, read_proposal
from svmqp.closure.prover import Proof
from svmqp.closure.proving import proof_of
from svmqp.closure.search import Counterexample
from svmqp.closure.spans import POSITIVE
from svmqp.closure.squares import feature_map
from svmqp.closure.terms import Arbitrary, FunctionSort, Param, Term, Variable, has_bare_point, walk
from svmqp.closure.values import Enclosed, Vector, inner
from svmqp.core.rational import Array, entrywise, fraction
from svmqp.errors import InputError
from svmqp.text.blocks import Block, displayed
from svmqp.text.document import Shown
from svmqp.text.formula import Formula, Symbol, brackets, equation, formula, matrix, relation
from svmqp.text.messages import Message, in_words, joined, say
from svmqp.text.numbers import point


def missing_condition(proposal: Proposal, formula: str, given: str | None) -> Message | None:
    """What the question may well have meant, and would make it a kernel. A no would then mislead."""
    positive = deepcopy(proposal.given)
    for letter in proposal.unstated:
        positive.assume(for_every_index(letter), POSITIVE)
    if proposal.unstated and proof_of(proposal.term, positive):
        signs = in_words([relation(shown(letter), ">", 0) for letter in proposal.unstated])
        return say("It is a kernel if {signs}: give that as a condition, for the proof.", signs=signs)
    if proposal.may_be_numbers:
        with suppress(InputError):
            on_a_line = read_proposal(formula, f"{given or ''}; {reading.written(proposal.notation.points[0])} ∈ ℝ")
            if not on_a_line.x.is_vector and proof_of(on_a_line.term, on_a_line.given):
                return say("It is a kernel if the points are numbers. Give $x ∈ ℝ$ for the proof, or else $x ∈ ℝᵈ$.")
    return None


@dataclass(frozen=True, repr=False, eq=False)
class Ruling(Shown):
    """`is_kernel` is True with a `proof`, False with `points` whose Gram matrix `K` fails, and otherwise None."""

    _proposal: Proposal
    is_kernel: bool | None
    _proof: Proof | None = None
    _failure: Counterexample | None = None
    _missing: Message | None = None

    def __bool__(self) -> bool:
        raise TypeError(say("The answer may be yes, no or undecided. Test is_kernel."))

    @property
    def proof(self) -> tuple[Message, ...]:
        """Sentences, each of which follows from those before it."""
        return () if self._proof is None else tuple(dict.fromkeys(self._proof.sentences()))

    @property
    def dimension(self) -> int:
        """The number of coordinates that `features` is written for."""
        proposal = self._proposal
        return (proposal.given.dimension or max(2, proposal.least_dimension)) if proposal.x.is_vector else 1

    @cached_property
    def _features(self) -> list[Term] | None:
        return feature_map(self._proposal.term, self._proposal.given, self.dimension) if self.is_kernel else None

    @property
    def features(self) -> tuple[str, ...] | None:
        """A feature map, if a short one was found. `svmqp.Features` reads it, unless it has other letters than x."""
        return None if self._features is None else tuple(str(shown(feature)) for feature in self._features)

    def proposed_map(self, text: str) -> ProposedMap:
        """Someone's own feature map, to be compared with k."""
        return ProposedMap(self._proposal, text, self.dimension)

    @property
    def points(self) -> Array | None:
        """A row of Fractions for each point."""
        if self._failure is None:
            return None
        return entrywise(fraction, np.array(self._failure.points, object).reshape(len(self._failure.points), -1))

    @property
    def K(self) -> Array | None:
        """Fractions if they all are, and else floats."""
        if self._failure is None:
            return None
        K = entrywise(_plain, self._failure.K)
        return K if self._failure.is_exact else K.astype(float)

    @property
    def c(self) -> Array | None:
        """A vector with cᵀKc < 0. There is none if K fails by not being symmetric."""
        return None if self._failure is None or self._failure.c is None else entrywise(fraction, self._failure.c)

    def blocks(self) -> list[Block]:
        question = [equation(Symbol("k")("x", "z"), shown(self._proposal.term)), *self._reading()]
        if self.is_kernel:
            steps = [joined([f"{number}.", sentence]) for number, sentence in enumerate(self.proof, 1)]
            return [say("Yes, it is a kernel."), *question, *steps, *self._feature_map()]
        if self._failure is None:
            why = say("No rule here proves it, and no Gram matrix that was tried fails. Neither settles the question.")
            return [say("It cannot be decided here whether this is a kernel."), *question, why]
        failing = _failing(self._proposal, self._failure)
        if self._missing:
            heading = say("It depends on what is not given.")
            return [heading, *question, self._missing, say("Otherwise it can fail."), *failing]
        draw = self._failure.draw
        if draw.letters or draw.matrices or draw.tables:
            return [say("No, it need not be a kernel."), *question, *failing]
        return [say("No, it is not a kernel."), *question, *failing]

    def _reading(self) -> list[Block]:
        sentences = list(_as_read(self._proposal))
        return [joined(sentences)] if sentences else []

    def _feature_map(self) -> list[Block]:
        if self._features is None:
            return []
        phi = equation(Symbol("φ")("x"), brackets(*map(shown, self._features)))
        if self._proposal.x.is_vector and has_bare_point(self._proposal.term):
            return [say("In dimension {d}, a feature map is", d=self.dimension), phi]
        return [say("A feature map is"), phi]


def _as_read(proposal: Proposal) -> Iterator[Message]:
    """Whatever was assumed in reading the question."""
    notation, given = proposal.notation, proposal.given
    first, second = map(reading.written, notation.points)
    if (first, second) != ("x", "z"):
        yield say("Here $x$ and $z$ stand for {first} and {second}.", first=first, second=second)
    if notation.are_sets:
        yield say("A set is a vector of 0s and 1s, so that $x·z$ counts what two sets share.")
    elif has_bare_point(proposal.term) and not notation.are_vectors:
        yield say("The points are numbers.")
    elif has_bare_point(proposal.term) and given.dimension is None:
        yield say("The points are vectors, of any dimension.")
    calls = [part for part in walk(proposal.term) if isinstance(part, Arbitrary)]
    for letter, index, sort in dict.fromkeys((call.letter, call.index, call.sort) for call in calls):
        if sort == FunctionSort.KERNEL:
            yield say("{k} is any kernel.", k=name(letter, index))
        elif sort != FunctionSort.POSITIVE_POLYNOMIAL:
            yield say("{f} is any function.", f=name(letter, index))
    if proposal.conditions:
        yield say("It is given that {conditions}.", conditions=proposal.conditions.rstrip(".。"))
    for each in proposal.usual:
        if given.is_whole(each):
            yield say("As is usual, {letter} is a positive whole number.", letter=shown(each))
        else:
            yield say("As is usual, {sign}.", sign=relation(shown(each), ">", 0))
    if any(need.sides and not is_defined(need, proposal) for need in proposal.needs):
        yield say("Only points at which the formula has a value are considered.")


def _plain(value: Enclosed) -> Fraction | float:
    return float(value.mid()) if isinstance(value, arb) else fraction(value)


def _value(value: Enclosed | Vector) -> Formula:
    return brackets(*map(_plain, value)) if isinstance(value, tuple) else formula(_plain(value))


def _settings(draw: Draw) -> list[Formula]:
    """What the example takes the letters and the matrices to be."""
    lines = [equation(shown(letter), _value(value)) for letter, value in draw.letters.items()]
    return lines + [
        equation(Symbol(A), matrix(entrywise(fraction, np.array(M.tolist())))) for A, M in draw.matrices.items()
    ]


def _functions(proposal: Proposal, failure: Counterexample) -> Iterator[Block]:
    draw, points = failure.draw, failure.points
    calls = [part for part in walk(proposal.term) if isinstance(part, Arbitrary)]
    for function, table in draw.tables.items():
        f = shown(function)
        arguments = (part for call in calls if call.letter == function.letter for part in call.parts)
        is_at_points = all(isinstance(argument, Variable) for argument in arguments)
        kept = [at for at in table if not is_at_points or all(each in points for each in at)]
        if is_at_points:
            kept.sort(key=lambda at: [points.index(each) for each in at])

        def label(value: Enclosed | Vector, is_at_points: bool = is_at_points) -> Formula:
            return Symbol(point(points.index(value))) if is_at_points else _value(value)

        if function.sort == FunctionSort.POSITIVE_POLYNOMIAL:
            yield say("Take {polynomial}.", polynomial=equation(f("t"), Symbol("t") + 1))
        elif function.sort == FunctionSort.KERNEL:
            features = [equation(Symbol("φ")(label(at[0])), _value(table[at])) for at in kept]
            yield say(
                "Let {k} be the kernel with {features}. Its Gram matrix there is", k=f, features=in_words(features)
            )
            yield matrix([[_plain(inner(table[u], table[v])) for v in kept] for u in kept])
        else:
            values = [equation(f(*map(label, at)), _value(table[at])) for at in kept]
            yield say("Let {values}.", values=in_words(values))


def _failing(proposal: Proposal, failure: Counterexample) -> Iterator[Block]:
    K, points, draw = entrywise(_plain, failure.K), failure.points, failure.draw
    if settings := _settings(draw):
        yield say("Give the letters these values.")
        yield displayed(*settings)
    names = [Symbol(point(i)) for i in range(len(points))]
    calls = (part for part in walk(proposal.term) if isinstance(part, Arbitrary))
    if has_bare_point(proposal.term) or not any(calls):
        yield say(
            "Take {points}.", points=in_words([equation(x, _value(at)) for x, at in zip(names, points, strict=True)])
        )
    elif len(names) == 1:
        yield say("Take any point {point}.", point=names[0])
    else:
        yield say("Take any different points {points}.", points=in_words(names))
    yield from _functions(proposal, failure)
    equals = "=" if failure.is_exact else "≈"
    if len(points) == 1:
        value = relation(Symbol("k")(names[0], names[0]), equals, K[0, 0], "<", 0)
        yield say("Then {value}. But a kernel has $k(x, x) = ‖φ(x)‖² ≥ 0$.", value=value)
    else:
        yield say("Then the Gram matrix of $k$ is")
        yield relation("K", equals, matrix(K))
        if failure.c is None:
            yield say("It is not symmetric, as the Gram matrix of a kernel must be.")
        else:
            taken = {
                part.letter for part in (*walk(proposal.term), *draw.letters) if isinstance(part, Param | Arbitrary)
            }
            letter = next((each for each in "cvua" if each not in taken), "c")
            value = relation(f"{letter}ᵀK{letter}", equals, _plain(failure.value), "<", 0)
            c = equation(letter, _value(tuple(failure.c)))
            yield say("With {c}, we get {value}. So $K$ is not positive semidefinite.", c=c, value=value)
    if not failure.is_exact:
        yield say("That has been verified with interval arithmetic, so it is not an effect of rounding.")
