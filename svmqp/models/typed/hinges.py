"""Losses as slack. Σ max(0, tᵢ) is Σ ξᵢ with ξᵢ ≥ tᵢ and ξᵢ ≥ 0, and |u| ≤ v is u ≤ v and −u ≤ v."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from svmqp.models.typed import refusals
from svmqp.models.typed.algebra import Atom, Expanded, Sort, Summand, collected, letter
from svmqp.models.typed.claims import Claim

_LOSSES = (Sort.POSITIVE_PART, Sort.ABSOLUTE, Sort.SQUARE)
_SLACKS = ("ξ", "ξ*", "ζ", "ζ*", "η", "η*")


@dataclass(frozen=True)
class Charge:
    """One term of the objective, and its text."""

    value: Expanded
    source: str


def with_slack(charges: list[Charge], claims: list[Claim]) -> tuple[list[Charge], list[Claim]]:
    """The same problem with no max(0, …), |…| or squared error left in it."""
    values = [charge.value for charge in charges] + [claim.value for claim in claims]
    taken = {atom.name for value in values for atom in value.atoms()}
    unused = (name for name in _SLACKS if name not in taken)
    slacks: dict[Atom, str] = {}
    plain, added = [], []
    for charge in charges:
        terms = []
        for term, factor in _without_idle_bars(charge.value, claims).terms:
            powers = dict(term.powers)
            for loss in (atom for atom in term.atoms if atom.sort in _LOSSES):
                if loss not in slacks:
                    slacks[loss] = next(unused, "")
                if term.sums != 1 or not slacks[loss]:
                    raise refusals.outside_objective(charge.source)
                power = powers.pop(loss) * (2 if loss.sort == Sort.SQUARE else 1)
                powers[Atom(Sort.LETTER, slacks[loss], ("1",))] = power
                added += [replace(c, label=_label(term)) for c in _defining(loss, slacks[loss], power, charge.source)]
            terms.append((Summand(term.sums, tuple(sorted(powers.items()))), factor))
        plain.append(Charge(collected(terms), charge.source))
    priced = {atom.name for charge in plain for atom in charge.value.atoms() if atom.indices}
    return plain, [part for claim in [*claims, *added] for part in _linear(claim, priced)]


def _label(term: Summand) -> int:
    """The class that its sum runs over, or 0 for all the points."""
    labels = {Sort.IS_POSITIVE: 1, Sort.IS_NEGATIVE: -1}
    return sum(labels.get(atom.sort, 0) for atom in term.atoms)


def _without_idle_bars(value: Expanded, claims: list[Claim]) -> Expanded:
    """|ξᵢ| is ξᵢ if a constraint says that ξᵢ ≥ 0."""
    signed = [claim.value for claim in claims if claim.sense == "≥" and not claim.label and not claim.cases]
    for atom in list(value.atoms()):
        if atom.sort == Sort.ABSOLUTE and len(atom.inside) == 1 and atom.argument.renamed({"1": "i"}) in signed:
            value = value.replaced(atom, atom.argument)
    return value


def _defining(loss: Atom, name: str, power: int, source: str) -> Iterator[Claim]:
    slack, inside = letter(name, "i"), loss.argument.renamed({"1": "i"})
    if loss.sort == Sort.SQUARE:
        yield Claim(slack - inside, "=", source)
        return
    yield Claim(slack - (inside.under(Sort.ABSOLUTE) if loss.sort == Sort.ABSOLUTE else inside), "≥", source)
    if power == 1:
        yield Claim(slack, "≥", source)


def _linear(claim: Claim, priced: Collection[str]) -> list[Claim]:
    """v − |u| ≥ 0 and v − max(0, u) ≥ 0, each as two claims."""
    losses = [(term, factor) for term, factor in claim.value.terms if {a.sort for a in term.atoms} & set(_LOSSES)]
    if not losses:
        return [claim]
    term, factor = losses[0]
    loss, power = term.powers[0]
    if len(losses) > 1 or len(term.powers) > 1 or power != 1 or loss.sort == Sort.SQUARE:
        raise refusals.outside_constraint(claim.source)
    rest = claim.value - Expanded(((term, factor),))
    is_slack = len(rest.terms) == 1 and any(atom.indices and atom.name in priced for atom in rest.atoms())
    if claim.sense == "=" and is_slack:  # ξᵢ = max(0, …), which its price makes of ξᵢ ≥ max(0, …)
        if factor > 0:
            rest, factor = -rest, -factor
        claim = replace(claim, sense="≥")
    if factor > 0 or claim.sense == "=":
        raise refusals.not_convex(claim.source)
    inside = Expanded.of(factor) * loss.argument
    other = rest - inside if loss.sort == Sort.ABSOLUTE else rest
    return [part for value in (rest + inside, other) for part in _linear(replace(claim, value=value), priced)]
