"""The Lagrangian, its derivatives, and what is left when they are 0."""

from svmqp.core.given import ONE
from svmqp.derivation.symbolic.formulas import DualFormulas, L, letter_of, unsigned
from svmqp.derivation.symbolic.rules import Extent, Unknown
from svmqp.models.typed.notation import minus, plus, symbol, terms_of, times, total, written
from svmqp.text.blocks import Block, displayed
from svmqp.text.formula import (
    NOTHING,
    Formula,
    Negated,
    brackets,
    derivative,
    equation,
    implies,
    norm,
    relation,
    summed,
)
from svmqp.text.messages import in_words, joined, say
from svmqp.text.steps import Step


def lagrangian(formulas: DualFormulas) -> Formula:
    """The objective, less each constraint's surplus times its multiplier."""
    terms = [formulas.objective()]
    for family, alpha in zip(formulas.program.families, formulas.multipliers(), strict=True):
        terms.append(-summed(alpha * brackets(formulas.sides(family).surplus, pair="[]")))
    for unknown in _signed(formulas):
        term = formulas.mu(unknown) * letter_of(unknown)
        terms.append(-summed(term) if unknown.extent == Extent.SLACK else -term)
    return plus(*terms)


def _signed(formulas: DualFormulas) -> list[Unknown]:
    """The unknowns that must be at least 0, slack first."""
    unknowns = [*filter(None, formulas.dual.slacks), *formulas.dual.scalars.values()]
    return [unknown for unknown in unknowns if unknown.multiplier]


def lagrangian_step(formulas: DualFormulas) -> Step:
    families, constraints = formulas.program.families, []
    for family, alpha in zip(families, formulas.multipliers(), strict=True):
        multiplier = say("{alpha}, of either sign,", alpha=alpha) if family.equality else relation(alpha, "≥", 0)
        constraints.append((multiplier, formulas.sides(family).stated))
    constraints += [(relation(formulas.mu(u), "≥", 0), relation(letter_of(u), "≥", 0)) for u in _signed(formulas)]
    pairs = [say("{multiplier} for {constraint}", multiplier=mu, constraint=stated) for mu, stated in constraints]
    multipliers = [symbol(family.multiplier) for family in families]
    multipliers += [symbol(unknown.multiplier) for unknown in _signed(formulas)]
    blocks: list[Block] = [
        say(
            "Give each constraint a multiplier: {pairs}. Write each as $g ≥ 0$, or as $g = 0$, and subtract $g$ "
            "times its multiplier from the objective:",
            pairs=in_words(pairs),
        ),
        displayed(equation(L(*formulas.unknowns(), *multipliers), lagrangian(formulas))),
    ]
    return Step("lagrangian", say("The Lagrangian"), blocks, {"lagrangian": lagrangian(formulas)})


def in_order(formulas: DualFormulas) -> list[Unknown]:
    """A ball's radius comes before its centre, whose derivative is simpler once Σαᵢ is known."""
    radius = formulas.dual.scalars[formulas.program.radius] if formulas.program.radius else None
    return sorted(formulas.dual.unknowns, key=lambda unknown: unknown is not radius)


def _slope(formulas: DualFormulas, unknown: Unknown) -> Formula:
    """∂L/∂u = 2·square·u + cost − pull − μ"""
    u, factor = letter_of(unknown), formulas.ball_factor()
    if factor and unknown.extent == Extent.VECTOR:
        return plus(2 * (brackets(factor) * u), formulas.shortfall(unknown))
    return plus(times(2 * unknown.square, u), formulas.shortfall(unknown))


def stationarity(formulas: DualFormulas, unknown: Unknown) -> Formula:
    """What ∂L/∂u = 0 says."""
    if unknown.square:
        return equation(letter_of(unknown), formulas.solved(unknown))
    pull, mu, cost = formulas.pull(unknown), formulas.mu(unknown), written(unknown.cost)
    if isinstance(pull, Negated):
        return equation(minus(pull), plus(minus(cost), mu))
    return equation(plus(pull, mu), cost)


def derivatives_step(formulas: DualFormulas) -> Step:
    lines = []
    for unknown in in_order(formulas):
        slope = equation(derivative(L, letter_of(unknown)), _slope(formulas, unknown), 0)
        lines.append(implies(slope, stationarity(formulas, unknown)))
    sentences = [say("The dual function is the least value of $L$ over the primal unknowns. Set each derivative to 0.")]
    if formulas.dual.linear:
        linear = in_words([letter_of(unknown) for unknown in formulas.dual.linear])
        sentences.append(say("Since $L$ is linear in {unknowns}, it has no least value otherwise.", unknowns=linear))
    facts = {unknown.letter: stationarity(formulas, unknown) for unknown in formulas.dual.unknowns}
    return Step("derivatives", say("Set the derivatives to zero"), [joined(sentences), displayed(*lines)], facts)


def _part(formulas: DualFormulas, unknown: Unknown, value: Formula | None = None) -> Formula:
    """A scalar's or a slack's terms in L: square·u² + (cost − pull − μ)·u. A `value` takes the place of u."""
    u, factor = value or letter_of(unknown), formulas.shortfall(unknown)
    sign = ONE
    if all(isinstance(term, Negated) for term in terms_of(factor)):
        sign, factor = -ONE, minus(factor)
    if unknown.extent == Extent.SLACK:
        return plus(total([(unknown.square, u**2)]), times(sign, summed(factor * u)))
    return plus(times(unknown.square, unsigned(u) ** 2), times(sign, (brackets(u) if value else u) * factor))


def substitution_step(formulas: DualFormulas) -> Step:
    dual, gain = formulas.dual, formulas.gain()
    vector, *others = dual.squared
    gathered = [_part(formulas, unknown) for unknown in dual.unknowns[1:]]
    blocks: list[Block] = []
    if formulas.program.radius:
        x, c = formulas.point(), formulas.w
        square = equation(norm(x - c) ** 2, x @ x - 2 * (c @ x) + norm(c) ** 2)
        blocks.append(say("A squared distance is {square}.", square=square))
    blocks += [
        say("Multiply out the brackets, and gather the terms by unknown:"),
        displayed(equation(L, plus(formulas.vector_part(formulas.ball_factor()), *gathered, gain))),
    ]
    if dual.linear:
        zeros = [equation(unsigned(formulas.shortfall(unknown)), 0) for unknown in dual.linear]
        letters = in_words([letter_of(unknown) for unknown in dual.linear])
        blocks += [
            say("Since {zeros}, the terms in {unknowns} vanish:", zeros=in_words(zeros), unknowns=letters),
            displayed(equation(L, plus(formulas.vector_part(), *(_part(formulas, u) for u in others), gain))),
        ]
    w = formulas.solved(vector, "j")
    put_in = [
        times(vector.square, norm(formulas.solved(vector)) ** 2),
        times(-formulas.strength, brackets(w) @ brackets(formulas.expansion("i"))),
        *(_part(formulas, unknown, formulas.solved(unknown)) for unknown in others),
    ]
    pairs = zip(formulas.squares(1, with_mu=True), formulas.squares(-2, with_mu=True), strict=True)
    result = plus(gain, *formulas.squares(-1, with_mu=True))
    blocks += [
        say(
            "Put in {values}. A product of two sums needs two indices, and becomes a double sum:",
            values=in_words([stationarity(formulas, unknown) for unknown in dual.squared]),
        ),
        displayed(
            equation(L, plus(*put_in, gain)),
            equation(NOTHING, plus(*(term for pair in pairs for term in pair), gain)),
            equation(NOTHING, result),
        ),
    ]
    return Step("substitution", say("Substitute them into the Lagrangian"), blocks, {"result": result})
