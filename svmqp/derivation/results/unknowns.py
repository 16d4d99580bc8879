"""From the multipliers back to the primal's unknowns: w, and the scalars such as b."""

import math
from collections.abc import Sequence

from svmqp.core.rational import Number, surface
from svmqp.derivation import checks, letters
from svmqp.derivation.multipliers import total
from svmqp.derivation.notation import MOST_TERMS, Term, X, chain, entry, products, several, squares, sum_of, vector
from svmqp.derivation.pencil.search import scalar_rank
from svmqp.derivation.results.optimum import Reached
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import Formula, added, brackets, equation, formula, implies, norm, relation, tagged
from svmqp.text.messages import Message, joined, say
from svmqp.text.steps import Step


def weights(reached: Reached) -> list[Step]:
    case, w, support = reached.case, reached.w, reached.support
    if w is None:
        return []
    features = list(case.problem.kernel.phi(case.points[support])) if support else []
    pairs = list(zip(reached.beta[support], features, strict=True))
    worked = sum_of((beta, vector(z, 6)) for beta, z in pairs)
    if len(w) == 1:
        worked = added(products(reached.beta[support], [z[0] for z in features], MOST_TERMS))
    about = say("Only the support vectors contribute:") if support else say("There are no support vectors, so")
    found = chain(case.w, letters.expansion(case, "i", case.phi(X["i"])), worked, value=w)
    return [Step("w", say("Recover {name}", name=case.w), [about, found], {"w": reached.numbers.w})]


def score(reached: Reached, i: int) -> Formula:
    """w·φ(xᵢ) with the numbers put in: from w if there is one, and else from the Gram matrix."""
    case = reached.case
    if reached.w is not None:
        worked = [added(products(reached.w, case.problem.kernel.phi(case.points[[i]])[0]))]
    else:
        worked = [letters.expansion(case, "j", entry(i, "j")), added(products(reached.beta, case.K[i]))]
    return chain(case.score(X.at(i)), *worked, value=reached.scores[i])


def squared_norm(reached: Reached) -> Formula:
    """‖w‖² from its entries, or else as Σ βᵢ w·φ(xᵢ)."""
    case = reached.case
    if reached.w is not None:
        worked = [squares(reached.w)]
    else:
        worked = [
            letters.expansion(case, "i", brackets(case.score(X["i"]))),
            added(products(reached.beta, reached.scores)),
        ]
    return chain(norm(case.w) ** 2, *worked, value=reached.squared_norm)


def scalars(reached: Reached, are_known: bool) -> list[Step]:
    """From as many free multipliers as there are scalars; as a check, if they `are_known` from the KKT equations."""
    case, dual, z = reached.case, reached.case.dual, reached.z
    if not case.scalars:
        return []
    chosen: list[int] = []
    for k, each in enumerate(dual.multipliers):
        if each.is_inside(z[k]) and scalar_rank(dual, [*chosen, k]) > len(chosen):
            chosen.append(k)
    names = several(case.scalars)
    if len(chosen) < len(dual.linear_scalars):
        title, blocks, row = say("Bound {names}", names=names), _bounded(reached), None
    else:
        title = say("Confirm {names}", names=names) if are_known else say("Recover {names}", names=names)
        blocks = _solved(reached, chosen)
        row = next((place[1] for k in chosen if (place := dual[k].place)), None)
    if case.is_ball:
        t, length = reached.t[0], reached.squared_norm
        radius = chain(case.radius, case.scalars[0] + norm(case.w) ** 2, formula(t) + length, value=t + length)
        blocks += [say("The radius follows from that:"), Displayed([squared_norm(reached), radius])]
    numbers = reached.numbers
    facts = {"b": numbers.b, "interval": numbers.b_interval, "scalars": numbers.scalars, "row": row}
    return [Step("b", title, blocks, facts)]


def _solved(reached: Reached, chosen: Sequence[int]) -> list[Block]:
    case, dual, z = reached.case, reached.case.dual, reached.z
    sentences, rows = [], []
    if chosen:
        limits = several([_inside(reached, k) for k in chosen])
        sentences.append(
            say(
                "A constraint holds with equality where its multiplier is not at a limit, as with {limits}.",
                limits=limits,
            )
        )
    if chosen and any(not each.can_rise(value) for each, value in zip(dual.multipliers, z, strict=True)):
        sentences.append(say("A point whose multiplier is at the cap would not do, as it may have slack."))
    for k in chosen:
        each = dual[k]
        if each.place is None:
            rows.append(equation(case.subject(k), 0))
            continue
        (f, i), unknowns = each.place, [(a / each.sign, name) for a, name in zip(each.a, case.scalars, strict=True)]
        terms: list[Term] = [(reached.scores[i], None), *unknowns, (each.ridge * z[k] / each.sign, None)]
        in_numbers = chain(sum_of(terms), value=each.bound / each.sign)
        rows += [score(reached, i), implies(equation(*letters.sides(case, f, str(i + 1))), in_numbers)]
    for s, square in enumerate(dual.squares):
        if square:
            sentences.append(say("The derivative of $L$ in {name} gives it directly.", name=case.scalars[s]))
            rows.append(chain(sum_of([(2 * square, case.scalars[s])]), value=dual.pull(s, z)))
    return [joined(sentences), Displayed(rows), say("So {values}.", values=_values(reached))]


def _values(reached: Reached) -> Message:
    return several([chain(name, value=value) for name, value in zip(reached.case.scalars, reached.t, strict=True)])


def _inside(reached: Reached, k: int) -> Formula:
    each = reached.case.dual[k]
    if each.low is None:
        return chain(each.name, value=reached.z[k])
    return relation(each.name, ">", 0) if each.high is None else relation(0, "<", each.name, "<", each.high)


def interval(reached: Reached, s: int) -> Formula | None:
    """The range of a scalar's optimal values, in the name that the primal gives it; None if there is one value."""
    name = reached.case.program.scalars[s].name
    low, high = reached.numbers.scalar_intervals[name]
    if low == high:
        return None
    if high == math.inf:
        return relation(name, "≥", low)
    return relation(name, "≤", high) if low == -math.inf else relation(low, "≤", name, "≤", high)


def _bounded(reached: Reached) -> list[Block]:
    case, dual, z = reached.case, reached.case.dual, reached.z
    about = say(
        "Too few multipliers are strictly between their limits to give equations for {names}. But where a multiplier "
        "is 0 the constraint must hold without slack, and where it is at the cap there must be nothing to spare:",
        names=several(case.scalars),
    )
    blocks: list[Block] = [about]
    if dual.has_one_equality:
        blocks += checks.scalar_check(case, z, reached.scores)
    else:
        blocks.append(Displayed([_demand(reached, k) for k in range(len(dual))]))
    ranges = [found for s in range(len(case.scalars)) if (found := interval(reached, s))]
    if not ranges:
        end = say("Together these leave only {values}.", values=_values(reached))
    elif len(case.scalars) == 1:
        end = say("Every value with {range} is optimal. We take {values}.", range=ranges[0], values=_values(reached))
    else:
        end = say(
            "These allow {ranges}. We take {values}, which meet them all.",
            ranges=several(ranges),
            values=_values(reached),
        )
    return [*blocks, end]


def _demand(reached: Reached, k: int) -> Formula:
    case, each, z = reached.case, reached.case.dual[k], reached.z[k]
    score: Number = reached.scores[each.place[1]] if each.place else case.dual.zero
    sign = "≥" if each.can_rise(z) else "≤"
    right = surface(total([each.bound, -each.sign * score, -each.ridge * z]))
    left = sum_of(zip(each.a, case.scalars, strict=True))
    return tagged(each.name, relation(left, "=" if each.is_inside(z) else sign, right))
