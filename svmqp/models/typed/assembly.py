"""The parts of a `Program`, from an objective and constraints whose letters have their roles.

Where there are labels, each class gets its own constraints first, and the two are then joined. So yᵢf(xᵢ) ≥ 1 and
the pair "f(xᵢ) ≥ 1 if yᵢ = 1, f(xᵢ) ≤ −1 if yᵢ = −1" give one program.
"""

from collections import Counter
from dataclasses import dataclass, field, replace

from svmqp.core.given import ONE, SELF_KERNEL, ZERO, Given, Meaning
from svmqp.core.program import Cost, Family, Hard, Hinge, Penalty, Program, Scalar, Squared
from svmqp.models.typed import refusals
from svmqp.models.typed.algebra import Sort
from svmqp.models.typed.claims import Claim
from svmqp.models.typed.hinges import Charge
from svmqp.models.typed.roles import NORM, SCORE, LetterRoles, NotGiven, Power, Unknowns
from svmqp.reading import Unreadable
from svmqp.reading.limits import excerpt
from svmqp.text.formula import Symbol
from svmqp.text.messages import say

MAX_SCALARS = 4
MAX_PARAMETERS = 8
_MULTIPLIERS = "αλβauvpqrsth"


@dataclass
class _Objective:
    """The factor of each unknown and of its square, and the text that it came from."""

    factors: dict[Power, Given] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)

    def of(self, name: str, power: int = 1) -> Given:
        return self.factors.get((name, power), ZERO)


def assemble(charges: list[Charge], claims: list[Claim], roles: LetterRoles, vector: str) -> Program:
    objective = _objective(charges, roles)
    labels = (1, -1) if roles.label else (0,)
    by_class = [_families(claims, objective, roles, label) for label in labels]
    if not by_class[0] and not by_class[-1]:
        raise refusals.IllPosed(say("No constraint or loss has w·xᵢ in it, so the points play no part."))
    if len(by_class[0]) != len(by_class[-1]):
        raise Unreadable(say("The two classes need the same number of constraints."))
    stated = [_joined(*pair) for pair in zip(by_class[0], by_class[-1], strict=True)]
    families = _paired(stated)
    _require_used(objective, [family for each in by_class for family in each])
    costs = {scalar: _cost(scalar, objective) for family in families for scalar in family.coefficients}
    norm = 2 * objective.of(*NORM) + sum(2 * cost.linear for scalar, cost in costs.items() if scalar.is_radius)
    if not norm:
        raise Unreadable(say("The objective needs a multiple of ‖w‖², or the squared radius of a ball."))
    if norm.is_negative:
        raise refusals.not_convex(objective.sources.get(NORM[0]) or charges[0].source)
    return _lettered(Program(tuple(families), costs, norm, vector, shares_slack=families != stated))


def _objective(charges: list[Charge], roles: LetterRoles) -> _Objective:
    objective = _Objective()
    for charge in charges:
        try:
            factors = roles.split(charge.value)
        except NotGiven:
            raise refusals.outside_objective(charge.source) from None
        for unknowns, given in factors.items():
            if len(unknowns) == 2 and len(factors) == 1:
                raise refusals.not_convex(charge.source)
            if len(unknowns) != 1 or given.has(Meaning.SELF_KERNEL):
                raise refusals.outside_objective(charge.source)
            name, power = unknowns[0]
            if name == SCORE[0] or power not in ((1,) if name == NORM[0] else (1, 2)):
                raise refusals.outside_objective(charge.source)
            objective.factors[name, power] = objective.of(name, power) + given
            objective.sources[name] = charge.source
    return objective


def _families(claims: list[Claim], objective: _Objective, roles: LetterRoles, label: int) -> list[Family]:
    """The constraints of a point with this label, or of any point if it is 0."""
    rows, nonnegative = [], set()
    for claim in (claim for claim in claims if claim.label in (0, label)):
        try:
            factors = {u: for_class for u, g in roles.split(claim.value).items() if (for_class := _at(g, label))}
        except NotGiven:
            raise refusals.outside_constraint(claim.source) from None
        if set(factors) <= {()} and not claim.value.has(Sort.W, Sort.X):  # C > 0 is about the parameters
            _require_independent(claim, factors.get((), ZERO))
            continue
        if claim.sense == ">":
            message = say("“{term}” is strict, so no minimum would be reached. Use ≥ or ≤.", term=excerpt(claim.source))
            raise Unreadable(message)
        if claim.cases or claim.sense == "≠" or claim.value.has_sum:
            raise refusals.outside_constraint(claim.source)
        match list(factors.items()):
            case _ if (SCORE,) in factors:
                rows.append((claim, factors))
            case [(((name, 1),), given)] if claim.sense == "≥" and _is_positive(given):
                nonnegative.add(name)
            case [(((_, 2),), given)] if claim.sense == "≥" and _is_positive(given):  # R² ≥ 0 always holds
                pass
            case _ if claim.sense == "=" and (NORM,) in factors:
                raise refusals.not_convex(claim.source)
            case _:
                raise refusals.outside_constraint(claim.source)
    families = [_family(claim, factors, objective, roles, nonnegative, label) for claim, factors in rows]
    return [family for k, family in enumerate(families) if family not in families[:k]]


def _require_independent(claim: Claim, given: Given) -> None:
    """A program cannot remember that C = 1/n."""
    if claim.sense == "=" and len(given.letters) > 1 and any(letter.is_parameter for letter in given.letters):
        message = say("“{term}” defines a parameter. Put its value in its place.", term=excerpt(claim.source))
        raise Unreadable(message)


def _at(given: Given, label: int) -> Given:
    return given.for_class(label) if label else given


def _is_positive(given: Given) -> bool:
    return (-given).is_negative


def _family(
    claim: Claim,
    factors: dict[Unknowns, Given],
    objective: _Objective,
    roles: LetterRoles,
    nonnegative: set[str],
    label: int,
) -> Family:
    """sign·w·xᵢ + Σ aₖtₖ + ξᵢ ≥ bound"""
    if any(len(unknowns) > 1 for unknowns in factors):
        raise refusals.not_convex(claim.source)
    slacks = [unknowns[0] for unknowns in factors if unknowns and unknowns[0][0] in roles.slacks]
    if len(slacks) > 1 or any(power != 1 for _, power in slacks):
        raise refusals.outside_constraint(claim.source)
    equality, slack = claim.sense == "=", slacks[0][0] if slacks else ""
    unit = factors.pop((slacks[0],)) if slacks else ONE
    if unit.is_negative and not equality:
        raise refusals.backward_slack(claim.source)
    if equality and not slacks and factors[SCORE,].is_negative != (label < 0):
        unit = -ONE
    factors = {unknowns: ONE if given == unit else given / unit for unknowns, given in factors.items()}
    sign, bound = factors.pop((SCORE,)), -factors.pop((), ZERO)
    if (NORM,) in factors:
        coefficients = {_radius(claim, sign, bound, factors): ONE}
    elif all(power == 1 for ((_, power),) in factors) and not bound.has(Meaning.SELF_KERNEL) and len(sign.terms) == 1:
        coefficients = {Scalar(name, name in nonnegative): given for ((name, _),), given in factors.items()}
    else:
        raise refusals.outside_constraint(claim.source)
    penalty = _penalty(slack, slack in nonnegative, claim, objective, label) if slack else Hard()
    return Family(sign, coefficients, bound, penalty, equality, slack=slack)


def _radius(claim: Claim, sign: Given, bound: Given, others: dict[Unknowns, Given]) -> Scalar:
    """The R² of ‖xᵢ − c‖² ≤ R², which is 2c·xᵢ + (R² − ‖c‖²) ≥ xᵢ·xᵢ."""
    norm = others.pop((NORM,))
    if claim.sense == "=" or not norm.is_negative or claim.value.has(Sort.IS_POSITIVE) or claim.label:
        raise refusals.not_convex(claim.source)
    if (norm, sign, bound, list(others.values())) != (-ONE, 2 * ONE, SELF_KERNEL, [ONE]):
        raise refusals.outside_constraint(claim.source)
    (((name, power),),) = others
    if power not in (1, 2):
        raise refusals.outside_constraint(claim.source)
    return Scalar(name + "²" if power == 2 else name, is_radius=True)


def _penalty(slack: str, nonnegative: bool, claim: Claim, objective: _Objective, label: int) -> Penalty:
    linear, squared = (_at(objective.of(slack, power), label) for power in (1, 2))
    if not linear and not squared:
        raise refusals.unpriced_slack(Symbol(slack)["i"], claim.source)
    source = objective.sources[slack]
    if squared.is_negative:
        raise refusals.not_convex(source)
    if linear.is_negative:
        raise refusals.IllPosed(say("“{term}” rewards slack, so there is no minimum.", term=excerpt(source)))
    if linear and squared:
        raise refusals.outside_objective(source)
    if linear and not nonnegative:
        raise refusals.unsigned_slack(Symbol(slack)["i"])
    if claim.sense == "=" and nonnegative:
        raise Unreadable(
            say("The slack of the equality “{term}” must be squared, and free in sign.", term=excerpt(claim.source))
        )
    return Hinge(linear) if linear else Squared(squared, nonnegative)


def _joined(positive: Family, negative: Family) -> Family:
    """One family with the first's values where yᵢ = +1, and the second's where yᵢ = −1."""
    if positive is negative:
        return positive
    if type(positive.penalty) is not type(negative.penalty) or positive.equality != negative.equality:
        raise Unreadable(say("The two classes need the same kind of constraint and of slack."))
    penalty = positive.penalty
    if not isinstance(penalty, Hard):
        penalty = replace(penalty, price=Given.by_class(positive.price, negative.price))
    coefficients = {
        scalar: Given.by_class(positive.coefficients.get(scalar, ZERO), negative.coefficients.get(scalar, ZERO))
        for scalar in {**positive.coefficients, **negative.coefficients}
    }
    sign, bound = Given.by_class(positive.sign, negative.sign), Given.by_class(positive.bound, negative.bound)
    if not sign.has(Meaning.LABEL):
        raise refusals.IllPosed(
            say("The constraints must put the two classes on opposite sides, as yᵢ(w·xᵢ + b) does.")
        )
    return replace(positive, sign=sign, coefficients=coefficients, bound=bound, penalty=penalty)


def _paired(families: list[Family]) -> list[Family]:
    """One family, or the two sides of a tube. If they share a slack, each gets its own: a point needs only one."""
    if len(families) == 1:
        return families
    first, second, *others = families
    if others or first.sign != -second.sign or first.equality or second.equality:
        raise Unreadable(say("A point can have one constraint, or two that bound w·xᵢ from above and from below."))
    if first.slack and first.slack == second.slack:
        widths = {t: first.coefficients.get(t, ZERO) + second.coefficients.get(t, ZERO) for t in first.coefficients}
        is_open = all(not width or (t.nonnegative and _is_positive(width)) for t, width in widths.items())
        overlap = first.bound + second.bound
        if (
            not is_open
            or (overlap and not overlap.is_negative)
            or first.coefficients.keys() != second.coefficients.keys()
        ):
            raise Unreadable(say("Two constraints can share a slack only if the tube's width cannot be negative."))
        second = replace(second, slack=second.slack + "*")
    return [first, second]


def _require_used(objective: _Objective, families: list[Family]) -> None:
    used = {NORM[0], *(family.slack for family in families)}
    used |= {scalar.name.removesuffix("²") for family in families for scalar in family.coefficients}
    for name, source in objective.sources.items():
        if name not in used:
            message = say(
                "“{term}” has the unknown {name}, which is in no point's constraint.", term=excerpt(source), name=name
            )
            raise refusals.IllPosed(message)


def _cost(scalar: Scalar, objective: _Objective) -> Cost:
    name = scalar.name.removesuffix("²")
    linear, squared = objective.of(name), objective.of(name, 2)
    if name != scalar.name:
        linear, squared = squared, linear
    if squared and (scalar.is_radius or scalar.nonnegative):
        raise refusals.outside_objective(objective.sources[name])
    if squared.is_negative:
        raise refusals.not_convex(objective.sources[name])
    return Cost(linear, squared)


def _lettered(program: Program) -> Program:
    """The program with a letter for its multipliers that the text has not taken."""
    if len(program.scalars) > MAX_SCALARS or len(program.parameters) > MAX_PARAMETERS:
        raise Unreadable(
            say(
                "A model can have at most {scalars} unknown numbers and {parameters} parameters.",
                scalars=MAX_SCALARS,
                parameters=MAX_PARAMETERS,
            )
        )
    names = [letter.name for letter in program.parameters] + [scalar.name for scalar in program.scalars]
    names += [program.vector, *filter(None, (family.slack for family in program.families))]
    for name, uses in Counter(names).items():
        if uses > 1 or name == "y":
            raise Unreadable(
                say("The letter {name} has two meanings. Give it an index everywhere or nowhere.", name=name)
            )
    alpha = next(letter for letter in _MULTIPLIERS + "ABDEFGHJ" if letter not in {name[0] for name in names})
    families = [
        replace(family, multiplier=alpha + star, slack=family.slack or "ξ" + star)
        for family, star in zip(program.families, ("", "*"), strict=False)
    ]
    return replace(program, families=tuple(families))
