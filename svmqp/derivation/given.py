"""The working for a model that a question supplies: f at each point, sides, slacks, objective and width."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmqp.certify.given_model import GivenModel
from svmqp.certify.margins import Margins, Sides
from svmqp.core.conventions import Conventions
from svmqp.core.inputs import Numbers
from svmqp.core.problem import Problem
from svmqp.core.program import Task
from svmqp.core.rational import Array, product, rational, rationals, surface
from svmqp.derivation import checks, data, letters
from svmqp.derivation.case import Case
from svmqp.derivation.figure import with_figure
from svmqp.derivation.kernel_formulas import as_factor, feature_map
from svmqp.derivation.notation import F, X, chain, coordinates, points, products, root_chain, squares, sum_of
from svmqp.derivation.results import new_points
from svmqp.derivation.results.function import margins
from svmqp.derivation.results.verdict import objective_terms
from svmqp.kernels import Features
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import Formula, Symbol, added, equation, formula, implies, norm, spaced
from svmqp.text.messages import say
from svmqp.text.numbers import in_decimals, noting_rounding
from svmqp.text.steps import Step, Steps, numbered


def working(given: Sides, course: Conventions, names: Sequence[str], new: Numbers | None) -> Steps:
    """It is exact: a float in w or b counts as the decimal that it shows."""
    model = replace(given.model, w=rationals(given.model.w), b=rational(given.model.b))
    problem = given.problem if isinstance(given, Margins) else None
    extra = [] if new is None else [_values(model, new, None, problem)]
    if not isinstance(given, Margins):
        steps = [_function(model, course), _values(model, given.points, range(len(given.decision)), None), *extra]
    else:
        case = Case(given.problem, course)
        with in_decimals(case.in_decimals), noting_rounding() as rounded:
            steps = [_function(model, course), _values(model, given.points, case.rows, problem)]
            *judged, answer = _judged(case, model, _scalars(case, given))
            steps += [*judged, *extra, answer]
            steps.insert(0, data.data(case, names, is_rounded=bool(rounded)))
    steps[-1] = with_figure(steps[-1], given, names)
    return Steps(say("Worked solution: a given model"), numbered(steps))


def _scalars(case: Case, given: Margins) -> Array:
    """With b's sign as the course has it."""
    usual, stated = given.problem.instance(exact=True).offset, case.problem.instance(exact=True).offset
    return np.where(usual == stated, rationals(given.t), -rationals(given.t))


def _function(model: GivenModel, course: Conventions) -> Step:
    features = coordinates("x", model.d)
    if isinstance(model.kernel, Features):
        features = feature_map(model.kernel)
    if model.formula is not None:
        first, *other = features if model.w[0] > 0 else features[::-1]
        blocks: list[Block] = [say("The question gives"), equation(F(X), first - other[0] if other else first)]
    else:
        w, b = chain("w", value=model.w), chain("b", value=course.b_sign * model.b)
        f = sum_of([*zip(model.w, map(as_factor, features), strict=True), (model.b, None)])
        blocks = [say("The question gives {w} and {b}, so", w=w, b=b), equation(F(X), f)]
    return Step("model", say("The model"), blocks)


def _values(model: GivenModel, at: Numbers, rows: Sequence[int] | None, problem: Problem | None) -> Step:
    """At some `rows` of the data, or else at new points."""
    Phi = model.kernel.phi(at.with_roots)
    values, lines = product(Phi, model.w) + model.b, []
    for i in range(len(Phi)) if rows is None else rows:
        terms = products(model.w, Phi[i])
        if model.formula is not None:
            terms = [sum_of((sign, formula(part)) for sign, part in zip(model.w, Phi[i], strict=True))]
        name = new_points.at(at.with_roots[i]) if rows is None else F(X.at(i))
        line = chain(name, added([*terms, *filter(None, [model.b])]), value=values[i])
        is_estimate = problem and problem.program.task == Task.REGRESS
        lines.append(line if is_estimate else spaced(line, new_points.side(values[i], problem)))
    blocks: list[Block] = [Displayed(lines)]
    if rows is None:
        return Step("new-points", say("New points"), blocks, {"decision": surface(values)})
    if problem is None:
        blocks[:0] = [say("The points are"), spaced(*(chain(X.at(i), value=at.with_roots[i]) for i in rows), mark=",")]
    return Step("values", say("Its value at each point"), blocks, {"decision": surface(values)})


def _judged(case: Case, model: GivenModel, t: Array) -> list[Step]:
    instance, rows, y = case.problem.instance(exact=True), case.rows, case.problem.data(exact=True).y
    scores = model.scores(case.problem.points)
    surplus, f = instance.surplus(scores, t), scores + model.b
    misses = instance.counts & (instance.equality | (surplus < 0))
    slacks = np.where(misses, -surplus, 0 * surplus)
    tested = y * f if case.program.task == Task.CLASSIFY else y - f
    results = [chain(family.slack, value=row) for family, row in zip(case.program.families, slacks, strict=True)]
    about = say("A point's slack is by how much it misses its constraint:")
    if not case.program.has_slack:
        about = say("This problem allows no slack. But here is by how much each point misses its constraint:")
    blocks: list[Block] = [
        *checks.by_point(rows, {checks.tested(case): [formula(tested[i]) for i in rows]}),
        about,
        Displayed([implies(letters.slack(case, k), found) for k, found in enumerate(results)]),
    ]
    steps = [Step("slacks", say("The slacks"), blocks, {"slacks": surface(slacks)})]

    ending: list[Block] = []
    if case.program.task == Task.CLASSIFY:
        wrong = [i for i in rows if tested[i] <= 0]
        ending.append(
            say("Not on the side of their class: {points}.", points=points(wrong))
            if wrong
            else say("Every point is on the side of its class.")
        )
    if model.formula is None:
        step, found = _objective(case, model, t, slacks, min(tested[rows]))
        steps, results = [*steps, step], found + results
    return [*steps, Step("answer", say("Answer"), [*ending, Displayed(results)])]


def _objective(case: Case, model: GivenModel, t: Array, slacks: Array, least: float) -> tuple[Step, list[Formula]]:
    """The step, and its results. `least` is the smallest yᵢf(xᵢ) of a classifier."""
    instance, length = case.problem.instance(exact=True), model.w @ model.w
    results = margins(case, case.numbers(t), case.numbers([length])[0])
    if case.program.task == Task.CLASSIFY and least > 0:
        nearest = Symbol("min")["i"](checks.tested(case)) / norm(case.w)
        results.append(root_chain(say("distance to the nearest point"), nearest, square=least**2 / length))
    blocks: list[Block] = [Displayed([chain(norm(case.w) ** 2, squares(model.w), value=length), *results])]
    value = None
    if slacks[instance.hard].any():
        blocks.append(say("A constraint that allows no slack is broken, so this model is not feasible."))
    else:
        value = instance.objective(length, t, slacks)
        worked = objective_terms(instance, length, list(t), slacks)
        blocks += [say("The objective is"), chain(letters.formulas(case).objective(), worked, value=value)]
        results = [*results, chain(say("objective"), value=value)]
    facts = {"squared_norm": surface(length), "objective": None if value is None else surface(value)}
    return Step("objective", say("The length of {w}, and the objective", w=case.w), blocks, facts), results
