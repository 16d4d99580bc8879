"""What is wrong with a dual that does not agree with the model's, said without giving the answer away."""

from collections.abc import Iterator, Sequence
from functools import partial

from flint import fmpq

from svmqp.core.program import Family, Task
from svmqp.derivation.symbolic.formulas import letter_of
from svmqp.derivation.symbolic.rules import Unknown
from svmqp.homework.derivations import counterexamples
from svmqp.homework.derivations import requirements as required
from svmqp.homework.derivations.faults import (
    DOUBT,
    Fault,
    Findings,
    distinct,
    off_by,
)
from svmqp.homework.derivations.naming import Stands
from svmqp.homework.derivations.requirements import Requirement, Rubric
from svmqp.homework.derivations.ring import Poly, Ring, part_of_degree, ratio
from svmqp.homework.derivations.sample import simple_samples
from svmqp.homework.derivations.two_duals import TwoDuals
from svmqp.models.typed.algebra import Sort
from svmqp.models.typed.notation import symbol
from svmqp.text.messages import Message, say

_MULTIPLE = say(
    "Its objective is a multiple of the dual function. So it has the dual's solution, up to a factor, but its optimal "
    "value is not the primal's."
)


def diagnosis(pair: TwoDuals) -> Findings:
    if _is_multiple(pair):
        return Findings([Fault("scaled-dual", _MULTIPLE)])
    return Findings(_faults(pair), example=partial(_example, pair))


def _faults(pair: TwoDuals) -> list[Fault]:
    strangers = [name for name, indexed in pair.ring.naming.typed(Stands.STRANGER) if indexed]
    if strangers and any(family.price.is_per_point for family in pair.ring.program.families):
        return [Fault(DOUBT, say("Say what {letter} is, in the model's letters.", letter=symbol(strangers[0], "i")))]
    if pair.written.has_vague_matrix and not pair.gap.is_zero():
        return [Fault(DOUBT, say("It may mean its matrix with the labels or without. Say what its entries are."))]
    faults, doubts = list(_objective_faults(pair)), list(_doubts(pair))
    if doubts:
        return faults or [Fault(DOUBT, doubts[0])]
    return distinct([*faults, *_constraint_faults(pair)])


def _is_multiple(pair: TwoDuals) -> bool:
    """Whether it is the dual with its objective times a factor; and its multipliers too, if its cap says so."""
    ring = pair.ring
    caps = [_cap(side, ring) for side in (pair.typed, pair.derived)]
    unit = caps[0] / caps[1] if caps[0] and caps[1] else fmpq(1)
    units = {family.multiplier: [unit] * len(ring.points) for family in ring.program.families}
    scaled = TwoDuals(pair.written, Ring(ring.naming, ring.sample, units=units))
    factor = ratio(scaled.objective, ring.dual_objective())
    return factor is not None and factor > 0 and factor != 1 and scaled.are_equivalent


def _cap(requirements: Sequence[Requirement], ring: Ring) -> fmpq | None:
    """The upper bound on the first multiplier."""
    bound = ((ring.slots.index((Stands.MULTIPLIER, ring.program.families[0].multiplier, 0)), -1),)
    return next((each.constant for each, *_ in required.all_choices(requirements) if each.factors == bound), None)


def _objective_faults(pair: TwoDuals) -> Iterator[Fault]:
    if pair.gap.is_zero():
        return
    ring, typed, derived = pair.ring, pair.objective, pair.ring.dual_objective()
    if letters := pair.foreign(pair.gap):
        yield Fault("not-eliminated", say("The objective still has {letter} in it.", letter=letters[0]))
    elif (factor := ratio(typed, derived)) is not None:
        if factor < 0:
            yield Fault(
                "wrong-direction", say("The objective is minimised where it should be maximised, or the reverse.")
            )
        if abs(factor) != 1:
            message = say("The objective is a multiple of the dual function, so its optimum is not the primal's value.")
            yield Fault("wrong-factor", message)
    else:
        bare = TwoDuals(pair.written, Ring(ring.naming, ring.sample.at_origin()))
        faults = list(_term_faults(pair, bare.objective, bare.ring.dual_objective()))
        yield from faults or [off_by(None, say("the objective"))]


def _term_faults(pair: TwoDuals, typed_without_x: Poly, derived_without_x: Poly) -> Iterator[Fault]:
    ring, typed, derived = pair.ring, pair.objective, pair.ring.dual_objective()
    squares = [part_of_degree(each, 2) for each in (typed_without_x, derived_without_x)]
    terms = {
        say("the double sum"): (part_of_degree(typed, 2) - squares[0], part_of_degree(derived, 2) - squares[1]),
        say("the part that is linear in the multipliers"): (part_of_degree(typed, 1), part_of_degree(derived, 1)),
        say("the squares that have no kernel in them"): squares,
    }
    for name, (own, usual) in terms.items():
        if own == usual:
            continue
        if own.is_zero():
            yield Fault("missing-term", say("The objective lacks {term}.", term=name))
        elif usual.is_zero():
            yield Fault("extra-term", say("This dual's objective does not have {term}.", term=name))
        elif _lacks_labels(own, usual, ring):
            yield Fault("labels-dropped", say("The labels are missing from {term}.", term=name))
        else:
            yield off_by(ratio(own, usual), name)


def _lacks_labels(typed: Poly, derived: Poly, ring: Ring) -> bool:
    """Whether the one has αᵢ where the other has αᵢyᵢ."""
    if ring.program.task != Task.CLASSIFY or ratio(typed, derived):
        return False
    signs = [ring.sample.signs[i] if kind == Stands.MULTIPLIER else 1 for kind, _, i in ring.slots]
    swapped = derived.compose(*(sign * each for sign, each in zip(signs, ring.variables.values(), strict=True)))
    return ratio(typed, swapped) is not None


def _constraint_faults(pair: TwoDuals) -> Iterator[Fault]:
    """A constraint that is too tight or too loose is wrong, and not extra or missing."""
    absent, strays = required.unmatched(pair.derived, pair.typed), required.unmatched(pair.typed, pair.derived)
    for each in pair.extra:
        meant = next((other for other in absent if _is_like(each, other, pair.ring)), None)
        if letters := pair.foreign(each.value):
            message = say("“{text}” has {letter} in it, which this dual does not.", text=each.text, letter=letters[0])
            yield Fault("extra-constraint", message)
        elif meant:
            yield _wrong_constraint(each, meant, pair.ring)
        else:
            yield Fault("extra-constraint", say("“{text}” asks for more than the dual does.", text=each.text))
    for each in pair.missing:
        attempt = next((other for other in strays if _is_like(other, each, pair.ring)), None)
        yield _wrong_constraint(attempt, each, pair.ring) if attempt else Fault("missing-constraint", _hint(each))


def _wrong_constraint(typed: Requirement, meant: Requirement, ring: Ring) -> Fault:
    if typed.sense == ">":
        return Fault("wrong-constraint", say("“{text}” is strict, and rules out its own boundary.", text=typed.text))
    if typed.point < 0 and _lacks_labels(typed.value, meant.value, ring):
        return Fault("labels-dropped", say("Check which terms of “{text}” need their labels.", text=typed.text))
    return Fault("wrong-constraint", say("The constraint “{text}” is not right.", text=typed.text))


def _is_like(typed: Requirement, derived: Requirement, ring: Ring) -> bool:
    """Whether the one is an attempt at the other: both bound a multiplier from one side, or both are about sums."""
    if typed.point != derived.point or typed.value.is_constant() or derived.value.is_constant():
        return False
    if typed.point < 0 or "=" in (typed.sense, derived.sense):
        return typed.point < 0 or typed.sense == derived.sense
    letters = [{name for _, name, _ in ring.used(each.value)} for each in (typed, derived)]
    return letters[0] == letters[1] and typed.value.leading_coefficient() * derived.value.leading_coefficient() > 0


def _doubts(pair: TwoDuals) -> Iterator[Message]:
    """Why constraints that differ from the model's may still be no mistake."""
    for each in pair.typed:
        if each.choices is None:
            yield say("“{text}” is not linear in the multipliers.", text=each.text)
    budgets = [each.value for each in pair.derived if each.rubric == Rubric.DUAL and each.point < 0]
    for each in pair.extra:
        foreign, is_alone = set(pair.foreign(each.value)), len(pair.extra) == 1 and not pair.missing
        if foreign and foreign <= pair.signed and each.sense != "=":
            yield say("“{text}” has a variable that no equation ties down. Eliminate it.", text=each.text)
        elif is_alone and each.sense == "=" and any(ratio(each.value, budget) for budget in budgets):
            yield say("The derivation gives an inequality for “{text}”, though an optimum may meet it.", text=each.text)
        elif is_alone and each.sense == "=" and each.claim and each.claim.value.has(Sort.SCORE, Sort.KERNEL):
            yield say("“{text}” is no part of a dual. Leave out how the primal's unknowns are found.", text=each.text)
        elif is_alone and required.may_rest_on_n(each, pair.derived):
            yield say("“{text}” is not needed, and whether it holds may depend on n.", text=each.text)


def _hint(missing: Requirement) -> Message:
    """Where the constraint comes from, and not what it is."""
    about = missing.about
    if isinstance(about, Family):
        return say("A constraint is missing. What sign must the multiplier of an inequality have?")
    assert isinstance(about, Unknown)
    letter = letter_of(about)
    if missing.rubric == Rubric.STATIONARITY:
        return say("A constraint is missing. See what the derivative with respect to {letter} says.", letter=letter)
    return say(
        "A constraint is missing. See what the derivative with respect to {letter} says, and that the multiplier of "
        "{letter} ≥ 0 has a sign.",
        letter=letter,
    )


def _example(pair: TwoDuals) -> Message | None:
    """On the simplest data that shows a difference."""
    ring = pair.ring
    for sample in simple_samples(ring.program):
        small = TwoDuals(pair.written, Ring(ring.naming, sample))
        if any(small.foreign(value) for value in (small.objective, *(each.value for each in small.typed))):
            return None
        if pair.gap.is_zero():
            found = counterexamples.of_constraints(small.ring, small.typed, small.derived)
        else:
            found = counterexamples.of_objective(small.ring, small.objective, small.derived)
        if found:
            return found
    return None
