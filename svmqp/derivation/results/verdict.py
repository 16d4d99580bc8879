"""The end of a worked solution: check every point, say whether there are other optima, and state the answer."""

from svmqp.core.instance import Instance
from svmqp.core.program import Hard, Squared, Task
from svmqp.core.rational import Array, Number, surface
from svmqp.derivation import checks, letters
from svmqp.derivation.multipliers import Vector, total
from svmqp.derivation.notation import F, X, chain, points, products, sum_of
from svmqp.derivation.results import function, unknowns
from svmqp.derivation.results.optimum import Reached
from svmqp.errors import NotConvergedError
from svmqp.text.blocks import Block, Displayed, Grid
from svmqp.text.formula import Formula, Symbol, added, equation, formula, implies, multiplied, relation, spaced, tagged
from svmqp.text.messages import Message, Phrase, say, say_count
from svmqp.text.steps import Step

SIGN = Symbol("sign")
_SMALLEST_CHANGE = 1e-5  # in floats, as a share of β: a smaller one is mixed up with rounding error


def _slacks(reached: Reached) -> list[tuple[str, Array]]:
    pairs = zip(reached.case.program.families, reached.slacks, strict=True)
    return [(family.slack, row) for family, row in pairs if not isinstance(family.penalty, Hard)]


def check(reached: Reached) -> Step:
    case, report, rows = reached.case, reached.report, reached.case.rows
    if not report.ok:
        raise NotConvergedError(say("The worked solution fails its own check. {failure}", failure=report.failures[0]))
    values, wanted = checks.demands(case, reached.z, reached.t, reached.solver_scores)
    columns: dict[Phrase, list[Phrase]] = {say("point"): [X.at(i) for i in rows]}
    for family, multipliers in zip(case.program.families, case.table(reached.z), strict=True):
        columns[Symbol(family.multiplier)["i"]] = list(map(formula, multipliers[rows]))
    columns[checks.tested(case)] = list(map(formula, values[rows]))
    columns[say("must be")] = [wanted[i].formula for i in rows]
    columns[say("role")] = [report.roles[i].words for i in rows]
    about = say(
        "Stationarity holds, and the multipliers are within their limits. What is left of the KKT conditions, "
        "feasibility and complementary slackness, asks one thing of {tested} at each point:",
        tested=checks.tested(case),
    )
    blocks: list[Block] = [
        about,
        Grid.of(columns),
        say("Every point passes, and the problem is convex, so this is the optimum."),
        *_least_slacks(reached),
        say("As they must, the two objectives agree:"),
        Displayed([tagged(say("primal"), _primal(reached)), tagged(say("dual"), _dual(reached))]),
    ]
    facts = {"report": report, "primal": reached.numbers.objective, "dual": surface(-case.dual.value(reached.z))}
    return Step("kkt", say("Check the KKT conditions"), blocks, facts)


def _least_slacks(reached: Reached) -> list[Block]:
    case = reached.case
    rows = [
        implies(letters.slack(case, f), chain(family.slack, value=reached.slacks[f]))
        for f, family in enumerate(case.program.families)
        if not isinstance(family.penalty, Hard)
    ]
    return [say("The table also gives the slacks:"), Displayed(rows)] if rows else []


def objective_terms(instance: Instance, squared_norm: Number, t: Vector, slacks: Array) -> Formula:
    """a/2 ‖w‖², the scalars' costs, and each family's price times its sum of slacks."""
    program, rows = instance.program, instance.counts
    costs = zip(instance.linear_cost, instance.squared_cost, t, strict=True)
    parts = [instance.norm * squared_norm / 2, *(cost * value + square * value**2 for cost, square, value in costs)]
    terms = [formula(parts[0]), *map(formula, filter(None, parts[1:]))]
    if program.radius:  # ‖c‖² + t is R²
        terms = [formula(sum(parts))]
    for family, prices, row in zip(program.families, instance.price[:, rows], slacks[:, rows], strict=True):
        charged = row**2 if isinstance(family.penalty, Squared) else row
        if len(set(prices)) > 1:
            terms += products(prices[charged != 0], charged[charged != 0])
        elif prices[0]:
            terms.append(multiplied([prices[0], charged.sum()], dotted=True))
    return added(terms)


def _primal(reached: Reached) -> Formula:
    worked = objective_terms(reached.case.instance, reached.squared_norm, reached.t, reached.slacks)
    return chain(letters.formulas(reached.case).objective(), worked, value=reached.numbers.objective)


def _dual(reached: Reached) -> Formula:
    """Σ bound·α, less what w, squared slack and squared scalars each leave in the dual."""
    case, dual, z = reached.case, reached.case.dual, reached.z
    gain = total(each.bound * value for each, value in zip(dual.multipliers, z, strict=True))
    losses = [case.instance.norm * reached.squared_norm / 2]
    losses += [dual.pull(s, z) ** 2 / (4 * square) for s, square in enumerate(dual.squares) if square]
    losses.append(total(each.ridge * value**2 / 2 for each, value in zip(dual.multipliers, z, strict=True)))
    worked = sum_of([(gain, None), *((-loss, None) for loss in losses)])
    return chain(-case.objective if case.sense > 0 else case.objective, worked, value=reached.numbers.objective)


def others(reached: Reached) -> list[Step]:
    """A second optimum, if there is one."""
    case, other = reached.case, reached.other
    if other is None:
        return []
    change = [total([new, -old]) for new, old in zip(case.beta(other), reached.beta, strict=True)]
    size = max(map(abs, change))
    blocks: list[Block] = []
    if size and (case.exact or size > _SMALLEST_CHANGE * abs(reached.beta).max()):
        dependence = sum_of((change[i] / size, case.phi(X.at(i))) for i in case.rows)
        blocks += [
            say("Some of the points are dependent, in a way that the dual's equalities allow:"),
            equation(dependence, 0),
        ]
    blocks += [
        say(
            "So the multipliers can shift with no change to {w} or to {objective}:", w=case.w, objective=case.objective
        ),
        Displayed(case.state(other)),
        say(
            "These are optimal too, and so is every mixture of the two. They all give the same $f(x)$, but need not "
            "agree on which multipliers are 0."
        ),
    ]
    return [Step("other-optima", say("$α$ is not unique"), blocks, case.facts(other))]


def _support(reached: Reached) -> tuple[list[int], Message]:
    case = reached.case
    if case.conventions.support == "margin":
        rows = [int(row) for row in reached.solution.on_or_inside_margin]
        sentence = say_count(
            "The support vector, whose constraint is tight or has slack, is {points}.",
            "The support vectors, whose constraints are tight or have slack, are {points}.",
            len(rows),
            points=points(rows),
        )
    else:
        rows = reached.support
        sentence = say_count(
            "The support vector, whose multiplier is not 0, is {points}.",
            "The support vectors, whose multipliers are not 0, are {points}.",
            len(rows),
            points=points(rows),
        )
    return rows, sentence if rows else say("There are no support vectors.")


def answer(reached: Reached) -> Step:
    case, task = reached.case, reached.case.program.task
    formulas = case.state(reached.z)
    if reached.other is not None:
        formulas[-1] = spaced(formulas[-1], say("(one of many)"))
    if reached.w is not None:
        formulas.append(chain(case.w, value=reached.w))
    for s, (name, value) in enumerate(reached.numbers.scalars.items()):
        found, interval = chain(name, value=case.clean(value)), unknowns.interval(reached, s)
        formulas.append(spaced(found, say("(one of many)"), interval) if interval else found)
    formulas.append(chain(say("objective"), value=reached.numbers.objective))
    if case.conventions.dual != "either":
        formulas.append(chain(say("dual objective"), case.objective, value=-case.sense * reached.numbers.objective))
    if function.is_defined(reached):
        sign, f = function.simplest(reached)
        formulas += function.margins(case, reached.t, reached.squared_norm)
        formulas.append(relation(F(X), sign, f))
        if task != Task.REGRESS:
            if boundary := function.boundary(reached):
                formulas.append(tagged(say("boundary"), boundary))
            rule = say("classifier") if task == Task.CLASSIFY else say("+1 inside, −1 outside")
            formulas.append(tagged(rule, relation(SIGN(F(X)), sign, SIGN(f))))
    formulas += [chain(name, value=row) for name, row in _slacks(reached)]
    support, sentence = _support(reached)
    blocks: list[Block] = [sentence, Displayed(formulas)]
    if not case.program.has_slack:
        blocks.append(say("No point has slack."))
    facts = {"beta": surface(reached.beta), "scalars": tuple(map(surface, reached.t)), "support": support}
    return Step("answer", say("Answer"), blocks, case.facts(reached.z) | facts)
