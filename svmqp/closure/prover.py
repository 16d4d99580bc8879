"""The search for a proof: each rule is tried on a term, and may ask in turn for proofs about its parts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from svmqp.closure.assumptions import Assumptions
from svmqp.closure.display import shown
from svmqp.closure.terms import Term
from svmqp.text.messages import Message, say

MAX_WORK = 400_000  # the length of all the terms tried
MAX_DEPTH = 40  # of claims that rest on one another


@dataclass(frozen=True)
class Proof:
    """One sentence, and the proofs that it rests on."""

    sentence: Message
    premises: Sequence["Proof"] = ()

    def sentences(self) -> Iterator[Message]:
        for premise in self.premises:
            yield from premise.sentences()
        yield self.sentence


Rule: TypeAlias = Callable[["Prover", Term], Proof | None]


class Prover:
    def __init__(self, given: Assumptions, kernel_rules: Sequence[Rule], distance_rules: Sequence[Rule]) -> None:
        self.given, self.kernel_rules, self.distance_rules = given, kernel_rules, distance_rules
        self._tried: dict[tuple[bool, Term], Proof | None] = {}
        self._depth = self._work = 0

    def kernel(self, term: Term) -> Proof | None:
        """A proof that the term is a kernel."""
        return self._prove(term, is_kernel=True)

    def of_negative_type(self, term: Term) -> Proof | None:
        """A proof that it is symmetric, with vᵀΨv ≤ 0 whenever Σvᵢ = 0, as a squared distance is."""
        return self._prove(term, is_kernel=False)

    def _prove(self, term: Term, is_kernel: bool) -> Proof | None:
        claim = is_kernel, term
        if claim not in self._tried and self._work < MAX_WORK and self._depth < MAX_DEPTH:
            self._depth, self._work = self._depth + 1, self._work + len(term.key)
            self._tried[claim] = None  # so that no proof rests on itself
            for rule in self.kernel_rules if is_kernel else self.distance_rules:
                try:
                    self._tried[claim] = rule(self, term)
                except ArithmeticError:  # too long to multiply out, or undefined on the diagonal
                    continue
                if self._tried[claim]:
                    break
            self._depth -= 1
        return self._tried.get(claim)

    def kernel_as(self, term: Term, same: Term) -> Proof | None:
        """A proof that the term is a kernel, from one for the `same` written in another way."""
        proof = self.kernel(same)
        return proof and is_kernel_as(term, same, proof)

    def is_nonnegative_constant(self, term: Term) -> bool:
        return not term.sides and self.given.span(term).is_nonnegative


def each_of(prove: Callable[[Term], Proof | None], terms: Sequence[Term]) -> list[Proof] | None:
    """A proof for every term, or None."""
    proofs = []
    for term in terms:
        if (proof := prove(term)) is None:
            return None
        proofs.append(proof)
    return proofs


def is_kernel_because(term: Term, reason: Message, *premises: Proof) -> Proof:
    return Proof(say("{k} is a kernel. {reason}", k=shown(term), reason=reason), premises)


def is_kernel_as(term: Term, same: Term, *premises: Proof) -> Proof:
    return is_kernel_because(term, say("It equals {other}.", other=shown(same)), *premises)
