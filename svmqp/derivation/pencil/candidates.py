"""Too many points to search by hand: take the solver's support vectors as candidates, and verify them."""

from collections.abc import Sequence

from svmqp.derivation.case import Case
from svmqp.derivation.letters import equalities
from svmqp.derivation.multipliers import Vector, total
from svmqp.derivation.notation import chain, several, shortened
from svmqp.derivation.pencil import systems
from svmqp.derivation.pencil.elimination import LinearEquation, eliminate
from svmqp.derivation.pencil.search import equations
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import DOTS, spaced
from svmqp.text.messages import joined, say
from svmqp.text.steps import Step


def work(case: Case, z: Vector, t: Vector) -> list[Step]:
    dual = case.dual
    free = [k for k, each in enumerate(dual.multipliers) if z[k] and each.is_inside(z[k])]
    capped = [k for k, each in enumerate(dual.multipliers) if not each.can_rise(z[k])]
    return [_guess(case, z, free, capped), _system(case, free, z, t)]


def _guess(case: Case, z: Vector, free: Sequence[int], capped: Sequence[int]) -> Step:
    dual = case.dual
    why = say(
        "This solution does not search for the support vectors. It takes a candidate from svmqp's solver, and "
        "verifies it by checking every point. The check is a proof, wherever the candidate came from."
    )
    sentences = []
    if free:
        sentences.append(say("Strictly between their limits: {names}.", names=several([dual[k].name for k in free])))
    if capped:
        sentences.append(say("At the cap: {names}.", names=several([dual[k].name for k in capped])))
    if not sentences:
        sentences.append(say("Every multiplier is 0."))
    elif len(free) + len(capped) < len(dual):
        sentences.append(say("The other multipliers are 0."))
    return Step("candidates", say("A candidate to verify"), [why, joined(sentences)], case.sorted_rows(z))


def _system(case: Case, free: Sequence[int], z: Vector, t: Vector) -> Step:
    state = Displayed(case.state(z))
    if case.loses_digits(z):
        about = say(
            "The terms of $f$ nearly cancel here, so seven digits are too few to redo its sums by hand. The solver, "
            "which keeps more, gives"
        )
        return Step("multipliers", say("The multipliers"), [about, state], case.facts(z))
    if not free:
        about = say("The candidate fixes every multiplier, so there is nothing to solve:")
        return Step("multipliers", say("The multipliers"), [about, state], case.facts(z))
    system = equations(case.dual, free, z)
    blocks: list[Block] = [
        say("Call a multiplier free if it is strictly between its limits. Its constraint holds with equality:"),
        Displayed(equalities(case)),
        *systems.stated(case, free, z, system),
        *_solution(case, system, free, z, t),
        say("Each of these multipliers is within its limits, as it must be. So"),
        state,
    ]
    facts = {**case.facts(z), "unknowns": [case.dual[k].name for k in free]}
    return Step("multipliers", say("Solve the KKT equations"), blocks, facts)


def _solution(case: Case, system: list[LinearEquation], free: Sequence[int], z: Vector, t: Vector) -> list[Block]:
    """With the elimination, if that is short and leads to the candidate."""
    values = {k: z[k] for k in free} | {len(z) + s: value for s, value in enumerate(t)}
    if len(system) <= systems.MOST_IN_FULL:
        elimination = eliminate(system)
        if not elimination.left_over and not any(total([x, -values[u]]) for u, x in elimination.solution().items()):
            return systems.solved(case, elimination)
    names = systems.unknowns(case)
    found = [chain(names[u], value=value) for u, value in values.items()]
    return [say("They are solved by"), spaced(*shortened(found, 40, DOTS), mark=",")]
