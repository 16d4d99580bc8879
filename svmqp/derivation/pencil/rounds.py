"""The active-set search, written so that each line follows from those before it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from svmqp.core.rational import surface
from svmqp.derivation import checks
from svmqp.derivation.case import Case
from svmqp.derivation.digits import look_equal
from svmqp.derivation.letters import equalities
from svmqp.derivation.multipliers import Vector, total
from svmqp.derivation.notation import F, X, chain, entry, several, sum_of, vector
from svmqp.derivation.pencil import starts, systems
from svmqp.derivation.pencil.search import LineSearch, Round, scalar_limits, search
from svmqp.derivation.pencil.starts import StartingPoint
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import Formula, Symbol, equation, formula, relation
from svmqp.text.messages import Message, joined, say, say_count
from svmqp.text.steps import Step

ROUNDS_PER_MULTIPLIER = 20  # in floats, rounding could keep the search going; it is given up after so many
FEW_ROUNDS = 6
_MOST_WEIGHTS = 6  # with more features than this, f is quicker to work out from the Gram matrix than from w
S = Symbol("s")


def work(case: Case) -> tuple[list[Step], Round | None]:
    """The steps and the last round, which is the optimum or is endless; or nothing, if floats have failed."""
    start, rounds = _shortest(case)
    if not (rounds[-1].is_optimal or rounds[-1].is_endless) or any(case.loses_digits(each.z) for each in rounds):
        return [], None
    following = [*rounds[1:], None]
    steps = [_step(case, k, now, then) for k, (now, then) in enumerate(zip(rounds, following, strict=True), 1)]
    if all(each.low is None for each in case.dual.multipliers):
        about = say("No multiplier has a limit, so all are free, and one system of linear equations gives them.")
        blocks = [about, Displayed(equalities(case)), *steps[0].blocks]
        steps[0] = replace(steps[0], title=say("Solve the KKT equations"), blocks=blocks)
    else:
        facts = {**case.facts(start.z), "free": case.rows_of(start.free)}
        steps.insert(0, Step("start", say("The plan, and where to start"), [*_plan(case), *start.reason], facts))
    if not rounds[-1].is_endless:
        steps[-1] = replace(steps[-1], key="candidates")
    return steps, rounds[-1]


def _plan(case: Case) -> list[Block]:
    return [
        say(
            "We guess which multipliers are free to move, and keep the others fixed at a limit. By complementary "
            "slackness, the constraint of a free multiplier holds with equality:"
        ),
        Displayed(equalities(case)),
        say(
            "These equations are linear in the multipliers. Each round solves them. If that takes a multiplier past a "
            "limit, it stops there and is fixed. If not, we check the other points, and free a multiplier whose point "
            "fails. This is the active-set method. It ends, since {objective} keeps improving and there are only so "
            "many guesses.",
            objective=case.objective,
        ),
    ]


def _shortest(case: Case) -> tuple[StartingPoint, list[Round]]:
    """The search from the usual start; or if that is long, from whichever start makes it shortest."""
    best = starts.usual(case)
    rounds = list(islice(search(case.dual, best.z, best.free), ROUNDS_PER_MULTIPLIER * len(case.dual)))
    for start in starts.others(case) if len(rounds) > FEW_ROUNDS else ():
        found = list(islice(search(case.dual, start.z, start.free), len(rounds) - 1))
        if found and found[-1].is_optimal:
            best, rounds = start, found
    return best, rounds


def _names(case: Case, chosen: Sequence[int]) -> Message:
    return several([case.dual[k].name for k in chosen])


def _step(case: Case, number: int, round_: Round, following: Round | None) -> Step:
    free, z = round_.free, round_.z
    blocks: list[Block] = []
    if round_.elimination and round_.elimination.equations:
        blocks += systems.stated(case, free, z, round_.elimination.equations)
        blocks += systems.solved(case, round_.elimination)
    if round_.move:
        blocks += _move(case, round_, round_.move)
    elif round_.t is None:
        blocks += _check_scalar(case, round_)
    else:
        blocks += _check_points(case, round_, round_.t)
    if following:
        blocks += _fixing(case, round_, following.free)
    title = say("Round {number}: no multiplier is free", number=number)
    if free:
        names = _names(case, free)
        title = say_count(
            "Round {number}: {names} is free", "Round {number}: {names} are free", len(free), number=number, names=names
        )
    facts = {
        **case.facts(z),
        **case.sorted_rows(z),
        "unknowns": [case.dual[k].name for k in free],
        "scalars": None if round_.t is None else tuple(map(surface, round_.t)),
        "value": surface(case.dual.value(z)),
    }
    return Step("round", title, blocks, facts)


def _fixing(case: Case, round_: Round, still_free: Sequence[int]) -> list[Block]:
    """What becomes of the free multipliers that are now at a limit."""
    at_limit = [k for k in round_.free if not case.dual[k].is_inside(round_.z[k]) and k not in round_.freed]
    sentences = []
    if fixed := [k for k in at_limit if k not in still_free]:
        names = _names(case, fixed)
        sentences.append(
            say_count("Fix {names} at its limit.", "Fix {names} at their limits.", len(fixed), names=names)
        )
    if kept := [k for k in at_limit if k in still_free]:
        sentences.append(say("Leave {names} free for now.", names=_names(case, kept)))
    return [joined(sentences)] if sentences else []


def _move(case: Case, round_: Round, move: LineSearch) -> list[Block]:
    dual, free = case.dual, round_.free
    if round_.elimination and round_.elimination.left_over:
        rate = -total(dual[k].bound * move.direction[k] for k in free)
        about = say(
            "These equations have no single solution. But the lines above, without their constants, give a "
            "direction that keeps {w} as it is, and the dual's equalities true. So a step $s ≥ 0$ that way changes "
            "only the linear terms of {objective}, by {change}:",
            w=case.w,
            objective=case.objective,
            change=sum_of([(case.sense * rate, S)]),
        )
    else:
        broken = [_breach(case, k, move) for k in free if not _is_allowed(case, k, move.start[k] + move.direction[k])]
        about = say(
            "That is not allowed, as {breaches}. So go only a share $s$ of the way there from where we were:",
            breaches=several(broken),
        )
    start, direction = (vector([values[k] for k in free], len(free)) for values in (move.start, move.direction))
    step = S * direction if len(free) > 1 else sum_of([(move.direction[free[0]], S)])
    path = equation(vector([dual[k].name for k in free], len(free)), start + step)
    if move.length is None:
        return [about, path, say("No multiplier ever reaches a limit, so the dual has no optimum.")]
    stop = say(
        "The first limit is reached at {length}, where {limits}. Now",
        length=chain(S, value=move.length),
        limits=several([chain(dual[k].name, value=round_.z[k]) for k in move.stopped]),
    )
    return [about, path, stop, Displayed(case.state(round_.z))]


def _is_allowed(case: Case, k: int, value: float) -> bool:
    each = case.dual[k]
    return (each.low is None or value >= each.low) and (each.high is None or total([value, -each.high]) <= 0)


def _breach(case: Case, k: int, move: LineSearch) -> Formula | Message:
    each, aim = case.dual[k], move.start[k] + move.direction[k]
    if move.direction[k] <= 0 or each.high is None:
        return relation(each.name, "<", 0)
    breach = relation(each.name, ">", each.high)
    if look_equal(aim, each.high):
        return say("{breach} by {gap}", breach=breach, gap=formula(aim - each.high))
    return breach


def _model(case: Case, z: Vector) -> tuple[list[Formula], Formula]:
    """The multipliers and w so far; and w·φ(xᵢ) in a form that is quick to work out."""
    beta = case.beta(z)
    support = [i for i in case.rows if beta[i]]
    kernel = case.problem.kernel
    if kernel.has_weights and kernel.dimension(case.problem.d) <= _MOST_WEIGHTS and support:
        w = kernel.weights(case.points if case.exact else case.problem.X, beta)
        terms = sum_of((beta[i], case.phi(X.at(i))) for i in support)
        return [*case.state(z), chain(case.w, terms, value=w)], case.score(X["i"])
    return case.state(z), sum_of((beta[j], entry("i", j)) for j in support)


def _check_points(case: Case, round_: Round, t: Vector) -> list[Block]:
    dual, z = case.dual, round_.z
    failures = [k for k in range(len(dual)) if k not in round_.free and dual[k].objects_to(z[k], dual.slope(k, z, t))]
    if len(round_.freed) == 1 and dual[round_.freed[0]].place is None:
        negative, name = relation(case.subject(round_.freed[0]), "<", 0), _names(case, round_.freed)
        about = say("The multipliers are allowed, but {negative} is not. So free {name}.", negative=negative, name=name)
        return [Displayed(case.state(z)), about]
    tables = checks.point_check(case, z, t, round_.free, failures)
    if not tables:
        is_limited = any(each.low is not None for each in dual.multipliers)
        return [say("That is allowed, and no point is left to check. So it is optimal.")] if is_limited else []
    known, score = _model(case, z)
    f = sum_of([(case.f_scale if any(case.beta(z)) else 0, score), (case.f_constant(t), None)])
    if case.is_ball:
        f -= entry("i", "i")
    return [
        say("That is allowed. It gives") if round_.free else say("We have"),
        Displayed([*known, equation(F(X["i"]), f)]),
        say("Check the other points:") if round_.free else say("Check each point:"),
        *tables,
        _next(case, round_, len(failures)),
    ]


def _next(case: Case, round_: Round, failures: int) -> Message:
    names = _names(case, round_.freed)
    if not round_.freed:
        return say("Nothing fails, so these multipliers are optimal.")
    point = case.subject(round_.freed[0])
    if failures == 1:
        return say("Only {point} fails, so free {names}.", point=point, names=names)
    if round_.by_order:
        return say(
            "The last rounds did not improve {objective}. So as not to go in circles, take the first failure, and "
            "free {names}.",
            objective=case.objective,
            names=names,
        )
    if len(round_.freed) > 1:
        return say("Free the multipliers of all that fail: {names}.", names=names)
    return say("No point fails by more than {point} does, so free {names}.", point=point, names=names)


def _check_scalar(case: Case, round_: Round) -> list[Block]:
    z, scalar = round_.z, case.scalars[0]
    known, score = _model(case, z)
    if score != case.score(X["i"]):
        known.append(equation(case.score(X["i"]), score))
    about = say(
        "Every multiplier is at a limit, so no equation gives {scalar}: each point only bounds it. We have",
        scalar=scalar,
    )
    end = say("Some {scalar} meets all of these, so the multipliers are optimal.", scalar=scalar)
    if round_.freed:
        (least, most), (above, below) = scalar_limits(case.dual, z), round_.freed
        end = say(
            "No {scalar} meets both {least}, from {first}, and {most}, from {second}. So free {names}.",
            scalar=scalar,
            least=relation(scalar, "≥", least[above]),
            most=relation(scalar, "≤", most[below]),
            first=case.subject(above),
            second=case.subject(below),
            names=_names(case, sorted(round_.freed)),
        )
        if look_equal(least[above], most[below]):
            gap = formula(least[above] - most[below])
            end = joined([end, say("The two bounds differ by {gap}, which is past the digits shown.", gap=gap)])
    return [about, Displayed(known), *checks.scalar_check(case, z, case.scores(z)), end]
