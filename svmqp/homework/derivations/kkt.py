"""Typed KKT conditions are right if they and the model's imply each other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from flint import fmpq

from svmqp.core.program import Family, Program, Task
from svmqp.derivation.symbolic.formulas import letter_of
from svmqp.derivation.symbolic.rules import Unknown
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
    unchecked,
)
from svmqp.homework.derivations.linear import satisfying
from svmqp.homework.derivations.naming import Naming, Stands, namings
from svmqp.homework.derivations.requirements import Requirement, Rubric, TwoSides
from svmqp.homework.derivations.ring import Poly, Ring, Units
from svmqp.homework.derivations.sample import SmallSample
from svmqp.homework.derivations.written import Written
from svmqp.models.typed.algebra import Sort
from svmqp.text.formula import relation
from svmqp.text.messages import Message, say

_NOT_WORKED_OUT = Fault(DOUBT, say("Work out each derivative, and set it to 0."))
_W_OR_UNITS = say("Its w is off by a factor, unless its multipliers are the usual ones times a factor.")


class TwoLists(TwoSides):
    """The student's conditions and the model's on one sample."""

    def __init__(self, written: Written, ring: Ring) -> None:
        self.written, self.ring = written, ring
        typed = required.of_student(written.claims, ring, self.derived, with_primal=True)
        definitions = required.equations_of(typed, ring.slots.index((Sort.W, "", 0)))
        self.stated = [each for each in required.substituted(typed, definitions) if not self._is_idle_sign(each)]

    def _is_idle_sign(self, each: Requirement) -> bool:
        """R ≥ 0, or a sign for a letter that is used nowhere else."""
        used, radius = self.ring.used(each.value), self.ring.program.radius
        is_radius = radius is not None and used == [(Stands.UNKNOWN, radius.name, -1)]
        is_idle = is_radius or {kind for kind, _, _ in used} in ({Stands.SPARE}, {Stands.RADIUS})
        return each.sense == "≥" and len(each.value) == 1 and is_idle

    @cached_property
    def derived(self) -> list[Requirement]:
        return required.of_model(self.ring, with_primal=True)

    @cached_property
    def typed(self) -> list[Requirement]:
        found = [part for each in required.in_linear_terms(self.stated, self.ring) for part in self._unsummed(each)]
        return found + required.in_linear_terms(list(self._implicit()), self.ring)

    def _unsummed(self, each: Requirement) -> list[Requirement]:
        """Σᵢ αᵢgᵢ = 0 says that each αᵢgᵢ = 0, since none can be negative."""
        if each.choices is not None or each.sense != "=" or each.cases:
            return [each]
        rest, products, signs = each.value, [], set()
        for product in (each for each in self.derived if each.rubric == Rubric.SLACKNESS):
            if product.point >= 0 and (factor := _share(rest, product)):
                rest -= factor * product.value
                products.append(replace(product, rubric=None, about=None, claim=each.claim))
                signs.add(factor > 0)
        return products if rest.is_zero() and len(signs) == 1 else [each]

    def _implicit(self) -> Iterator[Requirement]:
        """An unknown that the student has eliminated is what the model says it is: ξᵢ = max(0, …), or αᵢ/(2C)."""
        ring = self.ring
        if ring.face:
            yield from (each for each in self.derived if each.is_sign)
        for each in self.derived:
            if each.rubric == Rubric.STATIONARITY and isinstance(each.about, Unknown) and each.about.square:
                if each.about is ring.dual.vector:
                    is_named = self.written.has(Sort.W, Sort.SCORE, Sort.NORM) or not self.written.has(Sort.KERNEL)
                else:
                    is_named = ring.naming.names(Stands.UNKNOWN, each.about.letter)
                if not is_named:
                    yield each
        for family, slack in zip(ring.program.families, ring.dual.slacks, strict=True):
            if slack and not slack.square and not self._ties_to_f(slack):
                for i in ring.points:
                    xi, surplus = ring.unknown(slack, i), ring.surplus(family, i)
                    yield from (
                        Requirement(xi, "≥", i),
                        Requirement(surplus, "≥", i),
                        Requirement(xi * surplus, "=", i),
                    )

    def _ties_to_f(self, slack: Unknown) -> bool:
        """Whether some condition has both this slack and w·xᵢ. "αᵢ < C ⇒ ξᵢ = 0" alone does not say what ξᵢ is."""
        letters = ({(kind, name) for kind, name, _ in self.ring.used(each.value)} for each in self.stated)
        return any({(Stands.UNKNOWN, slack.letter), (Sort.SCORE, "")} <= each for each in letters)


def _share(total: Poly, product: Requirement) -> fmpq:
    """The factor with which a product seems to stand in a sum, going by its leading term."""
    return total[product.value.monomial(0)] / product.value.leading_coefficient()


def judge(readings: Sequence[Written], program: Program) -> Findings:
    return best(namings(readings, program), program, _compare)


def _compare(written: Written, naming: Naming, samples: Iterable[SmallSample]) -> Findings | Disagreement:
    remarks, untested = [], ""
    for sample in samples:
        pair = TwoLists(written, Ring(naming, sample))
        if not pair.are_equivalent:
            units = _units(pair)
            if not units or not (rescaled := TwoLists(written, Ring(naming, sample, units=units))).are_equivalent:
                return Disagreement(pair.distance, partial(_diagnosis, pair))
            is_resized = any(abs(unit) != 1 for row in units.values() for unit in row)
            if is_resized and not any(unknown.cost or unknown.square for unknown in naming.dual.unknowns[1:]):
                return doubtful(_W_OR_UNITS)
            pair, remarks = rescaled, [OTHER_UNITS]
        untested = untested or pair.untested
    return doubtful(unchecked(untested)) if untested else Findings(remarks=remarks)


def _units(pair: TwoLists) -> Units | None:
    """The student's multipliers may be −α, nα or yα. The equation for w shows which."""
    ring = pair.ring
    w = ring.variables[Sort.W, "", 0].monomial(0)
    equation = next((each.value for each in pair.stated if each.is_equation and each.value[w]), None)
    if equation is None or ring.face:
        return None
    units = {}
    for family in ring.program.families:
        places = [ring.alpha(family, i).monomial(0) for i in ring.points]
        if not all(equation[place] for place in places):
            return None
        units[family.multiplier] = [-ring.w[0][place] * equation[w] / equation[place] for place in places]
    signs = [[unit > 0 for unit in row] for row in units.values()]
    is_plain = ring.program.task == Task.CLASSIFY or all(len(set(row)) == 1 for row in signs)
    return units if is_plain and any(unit != 1 for row in units.values() for unit in row) else None


def _diagnosis(pair: TwoLists) -> Findings:
    faults = distinct(_faults(pair))
    return Findings([fault for fault in faults if fault != _NOT_WORKED_OUT] or faults)


def _faults(pair: TwoLists) -> Iterator[Fault]:
    false = [*pair.extra]
    for each in pair.typed:
        if each.choices is None and each.point in required.TESTED:
            if _is_refuted(each, pair):
                false.append(each)
            else:
                yield Fault(DOUBT, say("“{text}” is neither linear nor a product of linear factors.", text=each.text))
    untied = []
    for each in false:
        slots = pair.ring.used(each.value)
        if spare := [name for kind, name, _ in slots if kind == Stands.SPARE]:
            untied.append(Fault("false-condition", say("No equation says what {letter} is.", letter=spare[0])))
        elif each.point < 0 and _is_beyond_reach(each, pair):
            yield Fault(DOUBT, unchecked(each.text))
        else:
            yield Fault("false-condition", say("“{text}” need not hold at the optimum.", text=each.text))
    for each in _independent(pair):
        if each.rubric == Rubric.STATIONARITY and pair.written.has_bare_derivative:
            yield _NOT_WORKED_OUT
        else:
            yield Fault("missing-condition", _hint(each, is_alone=not false))
    yield from untied


def _independent(pair: TwoLists) -> list[Requirement]:
    """The missing conditions, less those that would follow if the first kinds were there."""
    supplied, found = list(pair.typed), list[Requirement]()
    for each in sorted(pair.missing, key=lambda each: each.rubric.value if each.rubric else 0):
        same = [other for other in pair.derived if (other.rubric, other.about) == (each.rubric, each.about)]
        if not found or next(required.unproved(same, supplied), None):
            found.append(each)
            supplied += same
    return found


def _is_beyond_reach(each: Requirement, pair: TwoLists) -> bool:
    """An identity such as ‖w‖² = Σαᵢ needs more than linear reasoning, and so does a bound that rests on n."""
    has_norm = (Sort.NORM, "", -1) in pair.ring.used(each.value)
    return has_norm or (not pair.missing and required.may_rest_on_n(each, pair.derived))


def _is_refuted(each: Requirement, pair: TwoLists) -> bool:
    """Whether a point's condition fails at values that meet the model's: with one inequality strict, or none."""
    if each.point < 0 or each.cases or (each.claim and each.claim.value.has_sum):
        return False
    premises = required.premises_at(each.point, pair.derived)
    strict = [(either[0]._replace(sign=">"),) for either in premises if len(either) == 1 and either[0].sign == "≥"]
    for extra in strict:
        if (values := satisfying([extra, *premises])) is not None:
            value = pair.ring.at(each.value, values)
            if not {"=": value == 0, "≠": value != 0, "≥": value >= 0, ">": value > 0}[each.sense]:
                return True
    return False


def _hint(missing: Requirement, is_alone: bool) -> Message:
    """Which condition it is, and not what it says."""
    about = missing.about
    if isinstance(about, Family):
        constraint: object = say("a point's constraint")
    else:
        assert isinstance(about, Unknown)
        letter = letter_of(about)
        constraint = relation(letter, "≥", 0)
    match missing.rubric:
        case Rubric.STATIONARITY:
            name = say("stationarity with respect to {letter}", letter=letter)
        case Rubric.PRIMAL:
            name = say("primal feasibility for {constraint}", constraint=constraint)
        case Rubric.DUAL:
            name = say("dual feasibility for the multiplier of {constraint}", constraint=constraint)
        case _:
            name = say("complementary slackness for {constraint}", constraint=constraint)
    if is_alone:
        return say("It lacks {condition}.", condition=name)
    return say("It does not give {condition}.", condition=name)
