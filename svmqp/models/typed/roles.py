"""Which letters of a primal are unknown and which are given, as a person would tell.

A slack has an index, and is in both the objective and a point's constraint. A number is unknown if it is listed under
the min, if it only shifts w·xᵢ, or if the objective would otherwise have a constant term, as with ρ in −νρ.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from svmqp.core.given import IS_NEGATIVE, IS_POSITIVE, LABEL, SELF_KERNEL, TARGET, ZERO, Given, Letter, Meaning
from svmqp.models.typed.algebra import Atom, Expanded, Sort, Summand, collected
from svmqp.models.typed.claims import Claim
from svmqp.models.typed.hinges import Charge
from svmqp.models.typed.vocabulary import class_size

_USUAL_SLACKS = "ξζeεηsuv"
_USUAL_OFFSETS = ("b", "b₀", "w₀", "θ₀", "β₀", "ω₀")
_USUAL_TARGETS = "ytdzY"

Power: TypeAlias = tuple[str, int]
Unknowns: TypeAlias = tuple[Power, ...]  # the unknown factors of a term
NORM: Power = ("‖w‖²", 1)
SCORE: Power = ("w·x", 1)


class NotGiven(Exception):
    """A term has a factor that is neither an unknown nor a formula in the parameters."""


@dataclass(frozen=True)
class LetterRoles:
    """The letters that have each role. There is a `label` or a `target` or neither."""

    slacks: Collection[str]
    scalars: Collection[str]
    label: str
    target: str
    count: str

    def split(self, value: Expanded) -> dict[Unknowns, Given]:
        """The factor of each product of unknowns. A slack must be under one Σ or none, and nothing else under any."""
        factors: dict[Unknowns, Given] = {}
        for term, factor in value.terms:
            unknowns, given = [], Given.of(factor)
            for atom, power in term.powers:
                if name := self._unknown(atom):
                    unknowns.append((name, power))
                else:
                    given *= self._given(atom) ** power
            if term.sums > 1 or (term.sums and not any(name in self.slacks for name, _ in unknowns)):
                raise NotGiven
            factors[tuple(unknowns)] = factors.get(tuple(unknowns), ZERO) + given
        return {unknowns: given for unknowns, given in factors.items() if given}

    def _unknown(self, atom: Atom) -> str:
        if atom.sort == Sort.LETTER and atom.name in (self.slacks if atom.indices else self.scalars):
            return atom.name
        return {Sort.NORM: NORM[0], Sort.SCORE: SCORE[0]}.get(atom.sort, "")

    def _given(self, atom: Atom) -> Given:
        match atom.sort:
            case Sort.LETTER if atom.indices:
                known = {self.label: LABEL, self.target: TARGET}
                return known.get(atom.name) or Given.of(Letter(Meaning.PER_POINT, atom.name))
            case Sort.LETTER:
                size = class_size(atom.name) if self.label else None
                return Given.of(size or Letter(Meaning.PARAMETER, atom.name))
            case Sort.COUNT:
                return Given.of(Letter(Meaning.COUNT, self.count))
            case Sort.IS_POSITIVE:
                return IS_POSITIVE
            case Sort.IS_NEGATIVE:
                return IS_NEGATIVE
            case Sort.KERNEL:
                return SELF_KERNEL
            case Sort.RECIPROCAL if set(inside := self.split(atom.argument)) == {()}:
                return inside[()].inverse()
        raise NotGiven


def roles_of(charges: list[Charge], claims: list[Claim], listed: Collection[str], count: str) -> LetterRoles:
    rows = [claim.value for claim in claims if claim.value.has(Sort.SCORE)]
    objective = [charge.value for charge in charges]
    in_rows = _letters(rows, indexed=True)
    beside_score = _letters((_factor_of(row, Atom(Sort.SCORE, indices=("i",))) for row in rows), indexed=True)
    has_classes = any(claim.label for claim in claims) or any(v.has(Sort.IS_POSITIVE) for v in objective)
    usual = [name for name in _USUAL_TARGETS if name in beside_score]
    label = next(iter(usual or (["y"] if has_classes else sorted(beside_score))), "")
    slacks = _slacks(in_rows - {label}, _letters(objective, indexed=True), listed)
    target = "" if label else next((name for name in _USUAL_TARGETS if name in in_rows - slacks), "")

    numbers = _letters(rows, indexed=False)
    scalars = {name for name in numbers | _letters(objective, indexed=False) if name in listed}
    if label or target:
        may_shift = numbers & set(_USUAL_OFFSETS) if listed else numbers
        scalars |= {name for name in may_shift if _only_shifts(name, rows)}
    for value in objective:
        for term, _ in value.terms:
            names = {atom.name for atom in term.atoms}
            if not names & (slacks | scalars) and Atom(Sort.NORM) not in term.atoms:
                scalars |= names & numbers
    return LetterRoles(slacks, scalars, label, target, count)


def _letters(values: Iterable[Expanded], indexed: bool) -> set[str]:
    atoms = [atom for value in values for atom in value.atoms() if atom.sort == Sort.LETTER]
    return {atom.name for atom in atoms if bool(atom.indices) == indexed}


def _slacks(in_rows: set[str], in_objective: set[str], listed: Collection[str]) -> set[str]:
    """A ξ under the min stands for ξ* too."""
    named = {name for name in in_rows | in_objective if name[0] in "ξζ" or name in listed or name[0] in listed}
    both = in_rows & in_objective
    return named or {name for name in both if name[0] in _USUAL_SLACKS} or both


def _factor_of(value: Expanded, atom: Atom) -> Expanded:
    return collected(
        (Summand(term.sums, tuple(entry for entry in term.powers if entry[0] != atom)), factor)
        for term, factor in value.terms
        if (atom, 1) in term.powers
    )


def _only_shifts(name: str, rows: list[Expanded]) -> bool:
    """Whether the letter is added to w·xᵢ in every constraint, or subtracted in every one."""
    pairs = [(_factor_of(row, Atom(Sort.LETTER, name)), _factor_of(row, Atom(Sort.SCORE, "", ("i",)))) for row in rows]
    return all(own == score for own, score in pairs) or all(own == -score for own, score in pairs)
