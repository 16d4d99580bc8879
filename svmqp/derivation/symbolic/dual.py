"""The dual problem, and its kernel form."""

from svmqp.derivation.symbolic.formulas import DualFormulas, Inner
from svmqp.models.typed.notation import kernel, symbol
from svmqp.models.typed.statement import optimisation
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import Symbol, equation, listed, relation, tagged
from svmqp.text.messages import Message, joined, say
from svmqp.text.steps import Step


def stated(formulas: DualFormulas, inner: Inner | None = None, minimise: bool = False) -> Displayed:
    """The dual as a problem: W(α) to maximise, or D(α) = −W(α) to minimise."""
    letters = [symbol(family.multiplier) for family in formulas.program.families]
    if minimise:
        heading, name = say("minimise over {unknowns}", unknowns=listed(*letters)), Symbol("D")
    else:
        heading, name = say("maximise over {unknowns}", unknowns=listed(*letters)), Symbol("W")
    objective = equation(name(*letters), formulas.dual_objective(inner, minimise))
    return optimisation(tagged(heading, objective), formulas.dual_constraints())


def _eliminations(formulas: DualFormulas) -> list[Message]:
    """How each multiplier of a sign leaves the dual."""
    sentences = []
    for unknown in (each for each in formulas.dual.unknowns if each.multiplier):
        mu = formulas.mu(unknown)
        if unknown.square:
            sentences.append(
                say("A positive {mu} only lowers this value, so the best has {zero}.", mu=mu, zero=equation(mu, 0))
            )
        else:
            sentences.append(
                say(
                    "The multiplier {mu} is no longer in the objective, and {sign} says only that {limit}.",
                    mu=mu,
                    sign=relation(mu, "≥", 0),
                    limit=formulas.limit(unknown),
                )
            )
    return sentences


def dual_step(formulas: DualFormulas, minimise: bool = False) -> Step:
    sentences = [say("Maximise what is left, under the conditions on the multipliers."), *_eliminations(formulas)]
    for family, alpha in zip(formulas.program.families, formulas.multipliers(), strict=True):
        if family.equality:
            sentences.append(say("As {alpha} belongs to an equality, it may have either sign.", alpha=alpha))
    if minimise:
        sentences.append(say("That is the same as to minimise its negative."))
    facts = {"objective": formulas.dual_objective(minimise=minimise), "constraints": formulas.dual_constraints()}
    return Step("dual", say("The dual"), [joined(sentences), stated(formulas, minimise=minimise)], facts)


def kernel_step(formulas: DualFormulas, minimise: bool = False) -> Step:
    replacement = equation(kernel("i", "j"), formulas.inner("i", "j"))
    blocks: list[Block] = [
        say("The points enter the dual only through inner products. With a kernel, {kernel}:", kernel=replacement),
        stated(formulas, kernel, minimise),
    ]
    return Step("kernel", say("The kernel form"), blocks, {"objective": formulas.dual_objective(kernel, minimise)})
