"""A typed Lagrangian is right if it is the objective, less a multiplier times the surplus of each constraint."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from svmqp.core.program import Program
from svmqp.derivation.symbolic.formulas import letter_of
from svmqp.homework.derivations import requirements as required
from svmqp.homework.derivations.faults import (
    DOUBT,
    OTHER_UNITS,
    Disagreement,
    Fault,
    Findings,
    best,
    distinct,
    doubtful,
    off_by,
)
from svmqp.homework.derivations.naming import Naming, Stands, namings, with_signed_squares
from svmqp.homework.derivations.ring import Poly, Ring, Slot, ratio
from svmqp.homework.derivations.sample import SmallSample
from svmqp.homework.derivations.written import Written
from svmqp.models.typed.algebra import Sort
from svmqp.models.typed.notation import symbol
from svmqp.text.formula import Formula, relation
from svmqp.text.messages import Message, say


class _Surplus(NamedTuple):
    """A constraint of the primal, as what must be 0 or more."""

    value: Poly
    name: object
    equality: bool = False


def judge(readings: Sequence[Written], program: Program) -> Findings:
    def against(model: Program) -> Findings:
        return best(namings(readings, model, has_multipliers=False), program, _compare)

    findings = against(program)
    others = [other for signed in (True, False) if (other := with_signed_squares(program, signed)) != program]
    if findings.faults and any(not against(other).faults for other in others):
        return doubtful(say("It differs only in whether the squared slack has a sign, which changes no optimum."))
    return findings


def _compare(written: Written, naming: Naming, samples: Iterable[SmallSample]) -> Findings | Disagreement:
    remarks: list[Message] = []
    for sample in samples:
        ring = Ring(naming, sample)
        conditions = required.of_student(written.claims, ring, [], with_primal=False)
        L = ring.evaluate(written.objective)
        multipliers = [slot for slot in ring.used(L) if slot[0] == Stands.SPARE]
        signs = {slot: _stated_sign(ring.variables[slot], conditions) for slot in multipliers}
        objective = L.subs({ring.slots.index(slot): 0 for slot in multipliers})
        faults = distinct([*_objective_faults(objective, ring), *_constraint_faults(L, signs, ring, remarks)])
        if faults:
            return Disagreement(len(faults), partial(Findings, faults))
    return Findings(remarks=remarks[:1])


def _stated_sign(multiplier: Poly, conditions: Sequence[required.Requirement]) -> int:
    """−1 if the answer says that it is at most 0, 1 if at least 0, and 0 if it does not say."""
    factors = (ratio(each.value, multiplier) for each in conditions if each.sense in "≥>")
    return next((1 if factor > 0 else -1 for factor in factors if factor), 0)


def _objective_faults(typed: Poly, ring: Ring) -> Iterator[Fault]:
    """Compare the terms with no multiplier, one unknown at a time."""
    derived = ring.primal_objective()
    if typed == derived:
        return
    names: dict[tuple[Stands | Sort, str], Formula] = {(Sort.NORM, ""): symbol(f"‖{ring.program.vector}‖²")}
    for unknown in ring.dual.unknowns[1:]:
        names[Stands.UNKNOWN, unknown.letter] = letter_of(unknown)
    faults = []
    for key, letter in names.items():
        without = {k: 0 for k, slot in enumerate(ring.slots) if slot[:2] == key}
        own, usual = (each - each.subs(without) for each in (typed, derived))
        term = say("the objective's term in {letter}", letter=letter)
        if own.is_zero() and not usual.is_zero():
            faults.append(Fault("missing-term", say("It lacks {term}.", term=term)))
        elif own != usual and not usual.is_zero():
            faults.append(off_by(ratio(own, usual), term))
    yield from faults or [Fault("extra-term", say("A term with no multiplier is not in the primal's objective."))]


def _surpluses(ring: Ring) -> list[_Surplus]:
    found = []
    for family in ring.program.families:
        name = say("a point's constraint")
        found += [_Surplus(ring.surplus(family, i), name, family.equality) for i in ring.points]
    for unknown in (each for each in ring.dual.unknowns if each.multiplier):
        letter = letter_of(unknown)
        found += [_Surplus(ring.unknown(unknown, i), relation(letter, "≥", 0)) for i in ring.places(unknown)]
    return found


def _constraint_faults(L: Poly, signs: dict[Slot, int], ring: Ring, remarks: list[Message]) -> Iterator[Fault]:
    """Each multiplier must multiply the surplus of a constraint of its own."""
    left, unmatched = _surpluses(ring), []
    for slot, sign in signs.items():
        term = -L.derivative(ring.slots.index(slot)) * (sign or 1) / ring.copies(slot[2])
        letter = symbol(slot[1], "i" if slot[2] >= 0 else "")
        surplus = next((each for each in left if ratio(term, each.value)), None)
        if surplus is None:
            unmatched.append((letter, term))
            continue
        left = [each for each in left if each is not surplus]
        factor = term.leading_coefficient() / surplus.value.leading_coefficient()
        if surplus.equality and sign:
            message = say("The multiplier {letter} belongs to an equality, so it has no sign.", letter=letter)
            yield Fault("extra-constraint", message)
        elif factor < 0 and not surplus.equality:
            message = say(
                "The term with {letter} has the wrong sign: it rewards breaking its constraint.", letter=letter
            )
            yield Fault("flipped-sign", message)
        elif abs(factor) != 1:
            remarks.append(OTHER_UNITS)
    for letter, term in unmatched:
        slots = set(ring.used(term))
        shared = [each for each in left if slots & set(ring.used(each.value))]
        if shared:
            meant = min(shared, key=lambda each: len(slots ^ set(ring.used(each.value))))
            left = [each for each in left if each is not meant]
            message = say(
                "What {letter} multiplies is not one side of {constraint} less the other.",
                letter=letter,
                constraint=meant.name,
            )
            yield Fault("wrong-term", message)
        elif ring.program.radius and slots == {(Stands.UNKNOWN, ring.program.radius.name, -1)}:
            yield Fault(
                DOUBT, say("A squared radius needs no multiplier for its sign. Leave {letter} out.", letter=letter)
            )
        else:
            yield Fault("extra-term", say("The primal has no constraint for the term with {letter}.", letter=letter))
    for each in left:
        yield Fault("missing-term", say("It lacks a term for {constraint}.", constraint=each.name))
