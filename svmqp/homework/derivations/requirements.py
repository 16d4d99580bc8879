"""Two lists of conditions, the model's and the student's, and whether each follows from the other.

A point's condition must follow from the conditions of that same point, with those on the sums. The other points only
keep their multipliers' signs, as if there were any number of them. So no accident of a small sample can hide a bound.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import chain

from flint import fmpq

from svmqp.core.program import Family
from svmqp.derivation.symbolic.rules import Unknown
from svmqp.homework.derivations.linear import Assigned, Either, Restriction, Sign, counterexample
from svmqp.homework.derivations.naming import Naming, Stands
from svmqp.homework.derivations.ring import Equations, Poly, Ring, ratio
from svmqp.homework.derivations.written import Written, key_of
from svmqp.models.typed.algebra import Atom, Expanded, Sort, Summand, collected
from svmqp.models.typed.claims import Claim, Sense
from svmqp.reading.limits import excerpt

TESTED = (-1, 0, 1)  # the conditions on sums, and those of one point of each class


class Rubric(Enum):
    """The four kinds of KKT condition."""

    STATIONARITY = auto()
    PRIMAL = auto()
    DUAL = auto()
    SLACKNESS = auto()


@dataclass(frozen=True)
class Requirement:
    """`value` compared with 0, at a `point` or (−1) once for all; but only where the `cases` hold.

    The model's has a `rubric`, and is `about` a family or an unknown. The student's has the `claim` that it is from.
    `choices` says the same in linear terms, and is None if that cannot be done.
    """

    value: Poly
    sense: Sense
    point: int
    cases: tuple[tuple[Poly, Sense], ...] = ()
    rubric: Rubric | None = None
    about: Family | Unknown | None = None
    claim: Claim | None = None
    choices: tuple[Either, ...] | None = None

    @property
    def is_equation(self) -> bool:
        return self.sense == "=" and not self.cases and self.value.total_degree() == 1

    @property
    def text(self) -> str:
        """As the student typed it."""
        return excerpt(self.claim.source) if self.claim else ""

    @property
    def is_sign(self) -> bool:
        """αᵢ ≥ 0"""
        return self.rubric == Rubric.DUAL and isinstance(self.about, Family)


def of_model(ring: Ring, with_primal: bool) -> list[Requirement]:
    """The dual's constraints; or `with_primal`, all the KKT conditions."""
    found = []

    def add(rubric: Rubric, about: Family | Unknown, i: int, value: Poly, sense: Sense) -> None:
        if not value.is_zero():
            found.append(Requirement(value, sense, i, rubric=rubric, about=about))

    if with_primal:
        for k, entry in enumerate(ring.w):
            add(Rubric.STATIONARITY, ring.dual.vector, -1, ring.variables[Sort.W, "", k] - entry, "=")
    for unknown in ring.dual.unknowns[1:]:
        for i in ring.places(unknown):
            if with_primal or not unknown.square:
                add(Rubric.STATIONARITY, unknown, i, ring.slope(unknown, i), "=")
            add(Rubric.DUAL, unknown, i, ring.mu(unknown, i), "≥")
            if with_primal and unknown.multiplier:
                add(Rubric.PRIMAL, unknown, i, ring.unknown(unknown, i), "≥")
                add(Rubric.SLACKNESS, unknown, i, ring.mu(unknown, i) * ring.unknown(unknown, i), "=")
    for family in ring.program.families:
        for i in ring.points:
            if with_primal:
                add(Rubric.PRIMAL, family, i, ring.surplus(family, i), "=" if family.equality else "≥")
            if not family.equality:
                add(Rubric.DUAL, family, i, ring.alpha(family, i), "≥")
            if with_primal and not family.equality:
                add(Rubric.SLACKNESS, family, i, ring.alpha(family, i) * ring.surplus(family, i), "=")
    return in_linear_terms(found, ring)


def of_student(
    claims: Sequence[Claim], ring: Ring, derived: Sequence[Requirement], with_primal: bool
) -> list[Requirement]:
    """The claims at each point that they are about. In a list of KKT conditions, Σⱼαⱼyⱼk(xⱼ, xᵢ) is w·xᵢ."""

    def value(formula: Expanded, i: int, k: int = 0) -> Poly:
        return _with_scores(formula, ring, i) if with_primal and not formula.is_vector else ring.evaluate(formula, i, k)

    found = []
    for claim in (each for typed in claims for each in _asserted(typed, ring, derived)):
        is_per_point = claim.label or any(each.value.free for each in (claim, *claim.cases))
        if not is_per_point and not claim.value.has_sum and _is_about_parameters(claim, ring):
            continue
        points = [i for i in ring.points if claim.label in (0, ring.sample.signs[i])] if is_per_point else [-1]
        for i in points:
            cases = tuple((value(case.value, i), case.sense) for case in claim.cases)
            coordinates = ring.coordinates if claim.value.is_vector else [0]
            found += [Requirement(value(claim.value, i, k), claim.sense, i, cases, claim=claim) for k in coordinates]
    return found


def _is_about_parameters(claim: Claim, ring: Ring) -> bool:
    """As C > 0 is."""
    return not claim.cases and claim.value.has(Sort.LETTER, Sort.COUNT) and ring.evaluate(claim.value).is_constant()


def _asserted(claim: Claim, ring: Ring, derived: Sequence[Requirement]) -> list[Claim]:
    """In "C − αᵢ − μᵢ = 0 ⇒ αᵢ ≤ C" the arrow means "so", and in "αᵢ = C ⇒ μᵢ = 0" it means "if"."""
    if claim.cases and all(_is_no_case(case, claim, ring, derived) for case in claim.cases):
        return [*claim.cases, replace(claim, cases=())]
    return [claim]


def _is_no_case(case: Claim, claim: Claim, ring: Ring, derived: Sequence[Requirement]) -> bool:
    """It is one of the model's own conditions, or an attempt at stationarity."""
    value = ring.evaluate(case.value)
    if case.sense == "≥":
        is_typed = case.source != claim.source  # and not one side of a |…|
        factors = (ratio(value, each.value) for each in derived if each.sense == "≥" and each.point <= 0)
        return is_typed and any(factor and factor > 0 for factor in factors)
    kinds = [kind for kind, _, _ in ring.used(value)]
    ties_unknowns = set(kinds) != {Stands.MULTIPLIER} and (Sort.SCORE not in kinds or value.total_degree() > 1)
    return case.sense == "=" and len(kinds) > 1 and (ties_unknowns or not case.value.free)


def _with_scores(formula: Expanded, ring: Ring, i: int) -> Poly:
    """Its value, with w·xᵢ for a sum over the kernel that stationarity makes a multiple of it, and ‖w‖² likewise."""
    if not formula.has(Sort.KERNEL):
        return ring.evaluate(formula, i)
    by_sums: list[list[tuple[Summand, Fraction]]] = [[], [], []]
    for term, factor in formula.terms:
        summed = {index for atom in term.atoms if atom.sort == Sort.KERNEL for index in atom.indices} - {"i"}
        by_sums[min(len(summed), 2)].append((term, factor))
    plain, single, double = (ring.evaluate(collected(terms), i) for terms in by_sums)
    squared_norm = sum(entry**2 for entry in ring.w)
    for part, expanded, slot in (
        (single, ring.score(ring.w, i), (Sort.SCORE, "", max(i, 0))),
        (double, squared_norm, (Sort.NORM, "", -1)),
    ):
        multiple, rest = divmod(part, expanded) if expanded else (ring.zero, part)
        plain += multiple * ring.variables[slot] if rest.is_zero() else part
    return plain


def substituted(requirements: Sequence[Requirement], equations: Equations) -> list[Requirement]:
    """What is left of them once the equations are used. Those that become 0 = 0 go."""
    found = []
    for each in requirements:
        cases = tuple((equations.reduced(value), sense) for value, sense in each.cases)
        if not (value := equations.reduced(each.value)).is_zero() or each.sense in "≠>":
            found.append(replace(each, value=value, cases=cases))
    return found


def equations_of(requirements: Sequence[Requirement], most: int | None = None) -> Equations:
    return Equations([each.value for each in requirements if each.is_equation], most)


def in_linear_terms(requirements: Sequence[Requirement], ring: Ring) -> list[Requirement]:
    """With their `choices`. Σαᵢ(xᵢ − c) = 0 is linear once Σαᵢ = 1 is used, so a second try uses the equations."""
    found = [replace(each, choices=_choices(each, each.value, ring)) for each in requirements]
    if any(each.choices is None for each in found):
        known = [each.value for each in found if each.is_equation]
        known += [_factors(each.value, ring)[0] for each in found if not each.is_equation and _is_one_equation(each)]
        equations = Equations(known)
        retried = [each.choices or _choices(each, equations.reduced(each.value), ring) for each in found]
        found = [replace(each, choices=choices) for each, choices in zip(found, retried, strict=True)]
    return found


def _is_one_equation(each: Requirement) -> bool:
    return each.sense == "=" and not each.cases and [len(either) for either in each.choices or ()] == [1]


def _factors(value: Poly, ring: Ring) -> list[Poly]:
    """Those that can be 0. A radius is positive, as in 2R(1 − Σαᵢ) = 0."""
    if value.total_degree() <= 1:
        return [value]
    return [factor for factor, _ in value.factor()[1] if factor != ring.variables[Stands.RADIUS, "", -1]]


def _choices(each: Requirement, value: Poly, ring: Ring) -> tuple[Either, ...] | None:
    if any(case.total_degree() > 1 for case, _ in each.cases):
        return None
    otherwise: Either = ()
    for case, sense in each.cases:
        otherwise += (_restriction(case, "="),) if sense == "≠" else _restriction(case, sense).denials()
    if value.total_degree() <= 1:
        ways = _restriction(value, "=").denials() if each.sense == "≠" else (_restriction(value, each.sense),)
        return (ways + otherwise,)
    factors = _factors(value, ring)
    if any(factor.total_degree() > 1 for factor in factors):
        return None
    if each.sense == "=":
        return (tuple(sorted(_restriction(factor, "=") for factor in factors)) + otherwise,)
    if each.sense == "≥" and value.total_degree() == len(factors) == 2:  # uv ≥ 0: neither u < 0 < v nor v < 0 < u
        u, v = factors[0], value / factors[0]
        return tuple((_restriction(a, "≥"), _restriction(-b, "≥"), *otherwise) for a, b in ((u, v), (v, u)))
    return None


def _restriction(value: Poly, sign: Sign) -> Restriction:
    factors = {powers.index(1) if any(powers) else -1: factor for powers, factor in value.terms()}
    constant = factors.pop(-1, fmpq(0))
    return Restriction.of(factors, constant, sign)


def unmatched(requirements: Sequence[Requirement], others: Sequence[Requirement]) -> list[Requirement]:
    """Those that the others do not state in so many words."""
    choices = [other.choices for other in others if other.point in TESTED]
    return [each for each in requirements if each.point in TESTED and each.choices not in choices]


class TwoSides(ABC):
    """The student's requirements and the model's."""

    written: Written
    ring: Ring

    @property
    @abstractmethod
    def typed(self) -> list[Requirement]:
        """Those that have no claim go without saying."""

    @property
    @abstractmethod
    def derived(self) -> list[Requirement]: ...

    @cached_property
    def missing(self) -> list[Requirement]:
        return list(unproved(self.derived, self.typed))

    @cached_property
    def extra(self) -> list[Requirement]:
        return list(unproved([each for each in self.typed if each.claim], self.derived))

    @property
    def distance(self) -> int:
        return len(unmatched(self.derived, self.typed)) + len(unmatched(self.typed, self.derived))

    @property
    def are_equivalent(self) -> bool:
        if any(each.choices is None for each in self.typed):
            return False
        claimed = [each for each in self.typed if each.claim]
        return next(chain(unproved(self.derived, self.typed), unproved(claimed, self.derived)), None) is None

    @property
    def untested(self) -> str:
        """The text of a condition that may follow at the sample's values and fail at others, or "" if there is none."""
        own = [each for each in unmatched(self.typed, self.derived) if each.cases or each.sense != "="]
        uneven = (claim for claim in self.written.claims if _is_uneven(claim, self.ring.naming))
        return excerpt(claim.source) if own and (claim := next(uneven, None)) else ""


def _is_uneven(claim: Claim, naming: Naming) -> bool:
    """Whether it adds up parameters, or has a case about them.

    αᵢ ≤ 2C follows from αᵢ ≤ C if it does for a huge C and a tiny one. So does αᵢ ≤ C² + 1/10, but not for C = 1/2.
    """

    def is_parameter(atom: Atom) -> bool:
        if atom.sort == Sort.LETTER:
            return naming.is_parameter(key_of(atom))
        return atom.sort in (Sort.COUNT, Sort.RECIPROCAL)

    def others(formula: Expanded) -> Counter[tuple[tuple[Atom, int], ...]]:
        """What is left of each term without its parameters, and how many terms have that."""
        return Counter(tuple(part for part in term.powers if not is_parameter(part[0])) for term, _ in formula.terms)

    formulas = [each.value for each in (claim, *claim.cases)]
    if not any(part for formula in formulas for part in others(formula)):  # as 0 < ν ≤ 1 is
        return False
    has_sum = any(f.has(Sort.RECIPROCAL) or max(others(f).values(), default=0) > 1 for f in formulas)
    return has_sum or any(not any(others(case.value)) for case in claim.cases)


def premises_at(point: int, requirements: Sequence[Requirement]) -> list[Either]:
    """What may be used to prove a condition of this point; its own come first."""
    usable = [each for each in requirements if each.point in (point, -1) or each.is_equation or each.is_sign]
    return all_choices(sorted(usable, key=lambda each: each.point != point))


def all_choices(requirements: Sequence[Requirement]) -> list[Either]:
    return [either for each in requirements for either in each.choices or ()]


def escape(premises: Sequence[Either], conclusion: Requirement) -> Assigned | None:
    """Values that meet the premises and break the conclusion, if there are any."""
    found = (counterexample(premises, either) for either in conclusion.choices or ())
    return next((values for values in found if values is not None), None)


def may_rest_on_n(typed: Requirement, derived: Sequence[Requirement]) -> bool:
    """Whether a bound on a sum follows from those of all the sample's points, as Σαᵢ ≤ nC and Σαᵢ ≤ 5C both do."""
    is_bound_on_sum = typed.sense == "≥" and typed.claim is not None and typed.claim.value.has_sum
    plain = [each for each in derived if each.rubric != Rubric.SLACKNESS]
    return is_bound_on_sum and escape(all_choices(plain), typed) is None


def unproved(conclusions: Sequence[Requirement], premises: Sequence[Requirement]) -> Iterator[Requirement]:
    """The conclusions that do not follow, each at the first point where it does not."""
    usable = {point: premises_at(point, premises) for point in TESTED}
    failed = []
    for each in conclusions:
        origin = (each.rubric, each.about, each.text)
        if each.point in TESTED and origin not in failed and escape(usable[each.point], each) is not None:
            failed.append(origin)
            yield each
