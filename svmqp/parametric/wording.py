"""What both the answer and its working say about a problem and its pieces."""

from collections.abc import Iterator

from svmqp.core.program import Task
from svmqp.kernels import Polynomial
from svmqp.parametric.line import Stretch
from svmqp.parametric.optimum import Optimal
from svmqp.parametric.problem import OF_KERNEL, LetteredProblem
from svmqp.parametric.writing import Writer, any_of
from svmqp.text.formula import Formula, Part, Symbol, brackets, equation, relation, spaced
from svmqp.text.messages import Message, joined, say


def description(problem: LetteredProblem) -> Message:
    """soft margin, C = 2h, linear kernel"""
    write, shape, settings = Writer(problem.name, Stretch()), problem.shape, []
    for letter in shape.program.parameters:
        value = problem.parameters[letter.keyword]
        if not letter.is_per_point and str(write(value.item())) != letter.name:
            settings.append(equation(letter.name, write(value.item())))
    kernel: object = shape.kernel
    if isinstance(kernel, Polynomial) and problem.formulas.keys() & OF_KERNEL:
        gamma, coef0 = problem.of_kernel
        inner = Symbol("x") @ "z" if gamma == 1 else write(gamma) * (Symbol("x") @ "z")
        base = inner + write(coef0) if coef0 else brackets(inner)
        kernel = say("polynomial kernel {formula}", formula=base**kernel.degree)
    return joined([shape.program.title, *settings, kernel], ", ")


def heading(problem: LetteredProblem) -> Message:
    values = any_of(problem.name, problem.domain)
    return say("Exact solution for {values}: {model}", values=values, model=description(problem))


def why_none(problem: LetteredProblem) -> Message:
    instance = problem.instance
    if not instance.hard.any():
        return say("The objective has no minimum.")
    if any(cost != 0 for cost in instance.linear_cost):
        return say("The constraints cannot all be met, or the objective has no minimum.")
    if problem.shape.program.task == Task.CLASSIFY and problem.shape.program.has_unit_margin:
        return say("The classes cannot be separated.")
    return say("The constraints cannot all be met.")


def multipliers(optimal: Optimal, stretch: Stretch) -> list[Formula]:
    write, families = Writer(optimal.problem.name, stretch), optimal.problem.shape.program.families
    return [equation(family.multiplier, write.vector(row)) for family, row in zip(families, optimal.alpha, strict=True)]


def facts(optimal: Optimal, stretch: Stretch) -> Iterator[Formula]:
    """w, the scalars, the objective and the margin."""
    write, program = Writer(optimal.problem.name, stretch), optimal.problem.shape.program
    if optimal.w is not None:
        yield equation(program.vector, write.vector(list(optimal.w)))
    for k, (scalar, value) in enumerate(zip(program.scalars, optimal.scalars, strict=True)):
        line = equation(scalar.name, write(value))
        if k == optimal.loose:
            low, high = (None if end is None else write(end + value - optimal.t[k]) for end in optimal.ends)
            sides: list[Part] = [scalar.name] if low is None else [low, "≤", scalar.name]
            if high is not None:
                sides += ["≤", high]
            line = spaced(line, say("or any value with"), relation(*sides))
        elif not optimal.knows_ranges and optimal.problem.instance.squared_cost[k] == 0:
            line = spaced(line, brackets(say("one optimal choice")))
        yield line
    yield equation(say("objective"), write(optimal.objective))
    if (square := optimal.squared_margin(stretch)) is not None:
        yield equation(spaced(say("margin"), "1/‖w‖"), write.root(square))
        yield equation(spaced(say("width"), "2/‖w‖"), write.root(4 * square))
