"""The KKT conditions of a program, and what they say about a point from its multiplier."""

from dataclasses import replace

from svmqp.core.program import Family, Task
from svmqp.derivation.symbolic.formulas import DualFormulas, letter_of
from svmqp.derivation.symbolic.lagrangian import in_order, stationarity
from svmqp.derivation.symbolic.rules import Extent
from svmqp.models.typed.notation import symbol, written
from svmqp.text.blocks import Block, Grid, displayed
from svmqp.text.formula import Formula, Symbol, brackets, equation, relation
from svmqp.text.messages import Message, say
from svmqp.text.steps import Step

_BROKEN = {"≥": "≤", "≤": "≥"}
_STRICTLY_BROKEN = {"≥": "<", "≤": ">"}


def conditions(formulas: DualFormulas) -> dict[str, list[Formula]]:
    """The four groups of KKT conditions. Equalities have no sign and no complementary slackness."""
    pairs = zip(formulas.program.families, formulas.multipliers(), strict=True)
    products = [(alpha, formulas.sides(family).surplus) for family, alpha in pairs if not family.equality]
    products = [(alpha, brackets(surplus, pair="[]")) for alpha, surplus in products]
    products += [(formulas.mu(u), letter_of(u)) for u in formulas.dual.unknowns if u.multiplier]
    return {
        "stationarity": [stationarity(formulas, unknown) for unknown in in_order(formulas)],
        "primal": [*(formulas.sides(family).stated for family in formulas.program.families), *formulas.signs()],
        "dual": [relation(multiplier, "≥", 0) for multiplier, _ in products],
        "slackness": [equation(multiplier * surplus, 0) for multiplier, surplus in products],
    }


def kkt_step(formulas: DualFormulas) -> Step:
    headings = {
        "stationarity": say("Stationarity:"),
        "primal": say("Primal feasibility:"),
        "dual": say("Dual feasibility:"),
        "slackness": say("Complementary slackness:"),
    }
    groups = conditions(formulas)
    blocks: list[Block] = [
        say("The problem is convex. So values are optimal exactly when they meet these conditions, at every point.")
    ]
    for key, lines in groups.items():
        blocks += [headings[key], displayed(*lines)] if lines else []
    if not groups["dual"]:
        blocks.append(say("There are no inequalities, so these are all, and they are one system of linear equations."))
    return Step("kkt", say("The KKT conditions"), blocks, groups)


def _places(task: Task, family: Family) -> tuple[Message, Message, Message, Message]:
    """Where a point lies if its constraint holds with no slack, is tight, may need slack, or does need it."""
    match task:
        case Task.CLASSIFY:
            return (
                say("on or beyond its margin"),
                say("on its margin"),
                say("on or short of its margin"),
                say("short of its margin"),
            )
        case Task.REGRESS if family.sign.is_negative:
            return say("not below the tube"), say("on its lower edge"), say("on or below that edge"), say("below it")
        case Task.REGRESS:
            return say("not above the tube"), say("on its upper edge"), say("on or above that edge"), say("above it")
    return say("inside or on the boundary"), say("on the boundary"), say("on the boundary or outside"), say("outside")


def _ranges(formulas: DualFormulas, family: Family) -> Grid:
    alpha, slack, task = symbol(family.multiplier, "i"), formulas.slack_of(family), formulas.program.task
    sides = formulas.sides(family, with_slack=False, short=task != Task.ENCLOSE)
    met, tight, at_cap, broken = _places(task, family)
    tightly = replace(sides, sign="=").stated
    rows: list[list[Formula | Message]]
    if slack is None:
        rows = [[equation(alpha, 0), sides.stated, met], [relation(alpha, ">", 0), tightly, tight]]
        return Grid(rows, [say("multiplier"), say("constraint"), say("the point is")])
    xi = letter_of(slack)
    rows = [[equation(alpha, 0), equation(xi, 0), sides.stated, met]]
    if slack.square:
        value = equation(xi, formulas.solved(slack, with_mu=False))
        rows.append([relation(alpha, ">", 0), value, replace(sides, sign=_STRICTLY_BROKEN[sides.sign]).stated, broken])
    else:
        cap = written(slack.cost)
        rows.append([relation(0, "<", alpha, "<", cap), equation(xi, 0), tightly, tight])
        rows.append(
            [equation(alpha, cap), relation(xi, "≥", 0), replace(sides, sign=_BROKEN[sides.sign]).stated, at_cap]
        )
    return Grid(rows, [say("multiplier"), say("slack"), say("constraint"), say("the point is")])


def _counts(formulas: DualFormulas) -> list[Block]:
    """If Σα is fixed and each α has one cap, their ratio bounds two counts of points. This is what ν means."""
    caps = {slack.cost if slack else None for slack in formulas.dual.slacks}
    cap, blocks = caps.pop(), list[Block]()
    if caps or not cap or cap.is_per_point:
        return []
    for unknown in formulas.dual.linear:
        factor, *others = set(unknown.pull)
        if unknown.extent == Extent.SCALAR and unknown.cost and not others and not factor.is_per_point:
            holes = {"total": written(unknown.cost / factor), "count": written(unknown.cost / factor / cap)}
            if unknown.multiplier:
                is_positive = relation(letter_of(unknown), ">", 0)
                blocks.append(
                    say(
                        "If {positive}, the multipliers add up to {total}. Then at most {count} points have slack, "
                        "and at least {count} are support vectors.",
                        positive=is_positive,
                        **holes,
                    )
                )
            else:
                blocks.append(
                    say(
                        "The multipliers add up to {total}. So at most {count} points have slack, and at least "
                        "{count} are support vectors.",
                        **holes,
                    )
                )
    return blocks


def ranges_step(formulas: DualFormulas) -> Step:
    families, blocks = formulas.program.families, list[Block]()
    if families[0].equality:
        blocks.append(
            say(
                "Every constraint is an equality, so a multiplier is 0 only by chance: as a rule, every point is a "
                "support vector."
            )
        )
        if slack := formulas.dual.slacks[0]:
            blocks.append(say("A multiplier measures its point's error: {value}.", value=stationarity(formulas, slack)))
    else:
        blocks.append(
            say(
                "By complementary slackness, a positive multiplier makes its constraint tight. Those points are the "
                "support vectors."
            )
        )
        if formulas.program.task != Task.ENCLOSE:
            f = equation(Symbol("f")(symbol("x", "i")), formulas.decision())
            blocks.append(say("Write {f}.", f=f))
        blocks += [_ranges(formulas, family) for family in families]
    return Step("ranges", say("What a multiplier says about its point"), blocks + _counts(formulas))
