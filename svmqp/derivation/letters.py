"""The formulas in letters that a worked solution quotes. All come from the program, by way of `symbolic`."""

from dataclasses import replace

from svmqp.core.given import LABEL, ONE, ZERO, Given, Letter, Meaning
from svmqp.core.program import Hard, Program, Squared, Task
from svmqp.derivation.case import Case
from svmqp.derivation.notation import F, X, entry
from svmqp.derivation.symbolic.abbreviations import abbreviated
from svmqp.derivation.symbolic.formulas import DualFormulas, quotient
from svmqp.derivation.symbolic.outline import to_dual
from svmqp.derivation.symbolic.rules import letters_taken
from svmqp.models.typed.notation import combined, minus, plus, plus_first, product, symbol, times, written
from svmqp.text.formula import Formula, Symbol, equation, implies, norm, spaced
from svmqp.text.messages import say
from svmqp.text.steps import Step


def parameter(letter: Letter) -> Formula:
    return written(Given.of(letter))


def weight(case: Case) -> Letter | None:
    """The letter for the points' weights, if they make a difference."""
    if not case.program.has_slack or (case.problem.weights[case.rows] == 1).all():
        return None
    taken = letters_taken(case.program)
    return Letter(Meaning.PER_POINT, next(name for name in "vupqghmo" if name not in taken))


def _weighted(case: Case) -> Program:
    if (letter := weight(case)) is None:
        return case.program
    families = [
        family
        if isinstance(family.penalty, Hard)
        else replace(family, penalty=replace(family.penalty, price=family.price * Given.of(letter)))
        for family in case.program.families
    ]
    return replace(case.program, families=tuple(families))


def formulas(case: Case) -> DualFormulas:
    return DualFormulas(abbreviated(_weighted(case))[0], mapped=not case.is_linear)


def derivation(case: Case) -> list[Step]:
    return to_dual(_weighted(case), case.is_linear, minimise=case.conventions.dual == "min")


def expansion(case: Case, index: str, of: Formula, multiple: Given = ONE) -> Formula:
    """w = Σᵢ αᵢyᵢφ(xᵢ) with something else for φ(xᵢ), or a multiple of it."""
    general = formulas(case)
    return times(multiple * general.dual.vector.slope * general.strength, general.expansion(index, of))


def function(case: Case, in_kernel: bool) -> Formula:
    """f(x), with w or with the kernel."""
    program, k = case.program, Symbol("k")
    factors, scale, rest = dict(program.offsets), ONE, plus()
    if program.task == Task.ENCLOSE:
        first = program.families[0]
        factors, scale = dict(first.coefficients), first.sign
        rest = minus(k(X, X) if case.is_ball else written(first.bound))
        if case.is_ball and case.is_linear:
            rest = -(norm(X) ** 2)
    score = expansion(case, "i", k(X["i"], X), scale) if in_kernel else times(scale, case.score(X))
    scalars = zip(program.scalars, case.scalars, strict=True)
    return plus(score, *(times(factors.get(scalar, ZERO), name) for scalar, name in scalars), rest)


def sides(case: Case, f: int, index: str, with_scalars: bool = True) -> tuple[Formula, Formula]:
    """Those of a family's constraint, divided by its sign: w·xᵢ + b and yᵢ."""
    family = formulas(case).program.families[f]
    terms = [case.score(X[index])]
    if with_scalars:
        for scalar, name in zip(case.program.scalars, case.scalars, strict=True):
            terms.append(times(family.coefficients.get(scalar, ZERO) / family.sign, name, index=index))
    if isinstance(family.penalty, Squared):
        signed = product(1 / family.sign, symbol(family.multiplier, index), index=index)
        terms.append(quotient(signed, 1 / (2 * family.price), index))
    return plus(*terms), written(family.bound / family.sign, index)


def equalities(case: Case) -> list[Formula]:
    """What each kind of multiplier asks if it is free."""
    lines = [
        implies(say("{name} is free", name=Symbol(family.multiplier)["i"]), equation(*sides(case, f, "i")))
        for f, family in enumerate(case.program.families)
    ]
    for k, each in enumerate(case.dual.multipliers):
        if each.place is None:
            lines.append(implies(say("{name} is free", name=each.name), equation(case.subject(k), 0)))
    return [*lines, spaced(say("where"), equation(case.score(X["i"]), expansion(case, "j", entry("i", "j"))))]


def beta(case: Case) -> Formula:
    """αᵢ − αᵢ*"""
    families = formulas(case).program.families
    return combined((family.sign, symbol(family.multiplier, "i")) for family in families)


def margin(case: Case, multiple: int) -> list[Formula]:
    """ρ/‖w‖ or a multiple, where the margin's level is itself an unknown."""
    family, offsets = case.program.families[0], case.program.offsets
    unknowns = {scalar: -given for scalar, given in family.coefficients.items() if scalar not in offsets}
    if not unknowns or family.sign != LABEL or any(given.is_per_point for given in (family.bound, *unknowns.values())):
        return []
    terms = (times(multiple * given, symbol(scalar.name)) for scalar, given in unknowns.items())
    return [plus(written(multiple * family.bound), *terms) / norm(case.w)]


def slack(case: Case, f: int) -> Formula:
    """ξᵢ = max(0, 1 − yᵢf(xᵢ)), the least that a family's constraint allows."""
    general = formulas(case)
    family = general.program.families[f]
    has_whole_f = case.program.task != Task.ENCLOSE and general.inner_offsets == general.program.offsets
    shortfall = -F(X["i"])
    if case.program.task != Task.ENCLOSE or f:
        stated = general.sides(family, with_slack=False, short=has_whole_f)
        shortfall = plus_first(minus(stated.surplus))
    return equation(symbol(family.slack, "i"), shortfall if family.equality else Symbol("max")(0, shortfall))
