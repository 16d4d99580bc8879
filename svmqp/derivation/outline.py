"""Which steps a problem's worked solution takes, and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias, get_args, overload

from svmqp.certify.margins import Sides
from svmqp.core import conventions as courses
from svmqp.core.conventions import Conventions, ConventionsLike
from svmqp.core.inputs import Numbers, Values, read_points
from svmqp.core.problem import Problem
from svmqp.core.rational import Array
from svmqp.derivation import data, given, statement
from svmqp.derivation.case import Case
from svmqp.derivation.explanation import Explanation
from svmqp.derivation.figure import with_figure
from svmqp.derivation.pencil import candidates, edges, rounds, smo_steps, symmetry
from svmqp.derivation.results import function, inseparable, new_points, unknowns, verdict
from svmqp.derivation.results.optimum import Reached
from svmqp.derivation.symbolic.outline import derivation
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.models.model import Model
from svmqp.solving.limits import HOMEWORK_CELLS
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError, Overlap
from svmqp.text.document import in_language
from svmqp.text.messages import say
from svmqp.text.numbers import in_decimals, noting_rounding
from svmqp.text.steps import Step, Steps, numbered

Working: TypeAlias = Literal["auto", "pencil", "kkt", "smo"]
METHODS = get_args(Working)
MAX_POINTS = 200
PENCIL_POINTS = 12  # up to here, "auto" finds the multipliers by pencil
MAX_PENCIL_POINTS = 30
_SMO_OPTIONS = ("alpha", "alpha_star", "b", "pair", "rule", "steps")


@overload
def explain(problem: Model | Sides, *, conventions: ConventionsLike = None, lang: str | None = None) -> Steps: ...


@overload
def explain(
    problem: Problem,
    method: Working = "auto",
    *,
    conventions: ConventionsLike = None,
    feature_names: Sequence[str] = (),
    predict: Values | None = None,
    lang: str | None = None,
    **options: object,
) -> Explanation: ...


@in_language
def explain(
    problem: Problem | Model | Sides,
    method: Working = "auto",
    *,
    conventions: ConventionsLike = None,
    feature_names: Sequence[str] = (),
    predict: Values | None = None,
    lang: str | None = None,
    **options: object,
) -> Steps:
    """A problem's worked solution, or the proof that there is none. For a `Model`, the derivation of its dual; and for
    a given model, from `margins` or `sides`, the working of its values.

    "pencil" is the active-set method, in which each step follows from those before. "kkt" verifies the solver's
    support vectors. "auto" picks by the size. "smo" works SMO's steps, and takes the options of `smo.trace`:
    alpha, alpha_star, b, pair, rule and steps. `predict` has new points at which to work out f.
    """
    course = courses.read(conventions)
    if isinstance(problem, Model | Sides) and (method != "auto" or options):
        raise InputError(say("There are no multipliers to find here. Leave out the method and its options."))
    if isinstance(problem, Model):
        if predict is not None:
            raise InputError(say("A model without data cannot predict. Give it points."))
        return derivation(course.stated(problem.program), minimise=course.dual == "min")
    if isinstance(problem, Sides):
        _require_size(problem.points.floats, feature_names)
        return given.working(problem, course, feature_names, _new_points(predict, problem.points.floats))
    _require(problem, method, options)
    _require_size(problem.X, feature_names)
    if predict is not None and isinstance(problem.kernel, Precomputed):
        raise InputError(say("A Gram matrix says nothing about new points. Give the points and a kernel."))
    return _worked(course.applied(problem), method, course, feature_names, _new_points(predict, problem.X), options)


def _worked(
    problem: Problem,
    method: Working,
    course: Conventions,
    names: Sequence[str],
    new: Numbers | None,
    options: Mapping[str, object],
) -> Explanation:
    case, solution = Case(problem, course), None
    with in_decimals(case.in_decimals), noting_rounding() as rounded:
        try:
            solution = solve(problem, _solver(case))
        except NotSeparableError as refusal:
            if refusal.proof is None:
                raise
            steps = _unsolvable(case, refusal.proof, method, names)
        else:  # the course may have its own b, or its own α and α*
            stated = solution if case.program == problem.program else solve(case.problem, _solver(case))
            steps = _solvable(Reached.by_solver(case, stated), method, names, new, options)
        steps.insert(0, data.data(case, names, is_rounded=bool(rounded)))
    return Explanation(say("Worked solution: {model}", model=problem.program.title), numbered(steps), problem, solution)


def _solver(case: Case) -> str:
    return "exact" if case.exact else "auto"


def _is_by_pencil(case: Case, method: Working) -> bool:
    return method == "pencil" or (method == "auto" and len(case.rows) <= PENCIL_POINTS)


def _unsolvable(case: Case, proof: Overlap, method: Working, names: Sequence[str]) -> list[Step]:
    searched, last = rounds.work(case) if _is_by_pencil(case, method) else ([], None)
    if last and last.move and last.is_endless:
        proof = inseparable.overlap(case, last.move.direction)
        steps = [*statement.steps(case, data.gram(case, in_full=True)), statement.ranges(case), *searched]
        steps += inseparable.steps(case, proof, was_found=True)
    else:
        steps = [statement.primal(case), *inseparable.steps(case, proof, was_found=False)]
    return [*steps[:-1], with_figure(steps[-1], proof, names)]


def _solvable(
    solved: Reached, method: Working, names: Sequence[str], new: Numbers | None, options: Mapping[str, object]
) -> list[Step]:
    case = solved.case
    solving, reached = _multipliers(solved, method, options)
    solves_equations = any(step.key == "candidates" for step in solving) and solving[0].key == "ranges"
    return [
        *statement.steps(case, data.gram(case, in_full=_is_by_pencil(case, method))),
        *solving,
        *unknowns.weights(reached),
        *unknowns.scalars(reached, are_known=solves_equations),
        function.function(reached),
        verdict.check(reached),
        *verdict.others(reached),
        *([] if new is None else [new_points.predictions(reached, new)]),
        with_figure(verdict.answer(reached), reached, names),
    ]


def _multipliers(solved: Reached, method: Working, options: Mapping[str, object]) -> tuple[list[Step], Reached]:
    """The steps that find them. What a multiplier says about its point comes where it is first needed."""
    case, ranges = solved.case, statement.ranges(solved.case)
    if method == "smo":
        steps, reached = smo_steps.work(solved, options)
        return [*steps, ranges], reached
    if _is_by_pencil(case, method) and not case.loses_digits(solved.z):
        for shortcut in (edges, symmetry):
            if method == "auto" and shortcut.applies(case):
                steps, z = shortcut.work(case)
                if (reached := replace(solved, z=z)).is_trusted:
                    return [*steps, ranges], reached
        steps, last = rounds.work(case)
        if last and last.is_optimal and (reached := replace(solved, z=last.z)).is_trusted:
            found = Step("multipliers", say("The multipliers"), case.state(last.z), case.facts(last.z))
            return [ranges, *steps, found], reached
    return [ranges, *candidates.work(case, solved.z, solved.t)], solved


def _new_points(predict: Values | None, X: Array) -> Numbers | None:
    if predict is None:
        return None
    new = read_points(predict, "predict", columns=X.shape[1])
    if not 0 < len(new.floats) <= MAX_POINTS:
        raise InputError(say("Give from 1 to {most} points to predict.", most=MAX_POINTS))
    return new


def _require(problem: Problem, method: str, options: Mapping[str, object]) -> None:
    if not isinstance(problem, Problem):
        raise InputError(
            say("There are worked solutions for a problem or a Model, not {kind}.", kind=type(problem).__name__)
        )
    if method not in METHODS:
        methods = ", ".join(METHODS)
        raise InputError(
            say(
                "A solution is worked by one of the methods {methods}, not {method}.",
                methods=methods,
                method=repr(method),
            )
        )
    for name in options:
        if name not in _SMO_OPTIONS:
            choices = ", ".join(_SMO_OPTIONS)
            raise InputError(
                say("There is no option {name}. The method smo takes {choices}.", name=repr(name), choices=choices)
            )
        if method != "smo":
            raise InputError(
                say("The option {name} is for the method smo. Choose that method, or leave {name} out.", name=name)
            )
    if method == "pencil" and len(problem.rows) > MAX_PENCIL_POINTS:
        raise InputError(
            say("The method pencil takes at most {most} points. Use the method kkt.", most=MAX_PENCIL_POINTS)
        )


def _require_size(X: Array, feature_names: Sequence[str]) -> None:
    n, d = X.shape
    if len(feature_names) not in (0, d):
        raise InputError(
            say("Give a feature name for each of the {d} coordinates, not {given}.", d=d, given=len(feature_names))
        )
    if n > MAX_POINTS or X.size > HOMEWORK_CELLS:
        raise InputError(
            say(
                "A worked solution takes at most {points} points and {cells:,} numbers in X, but X is {n:,} × {d:,}. "
                "Explain a smaller problem, or use solve.",
                points=MAX_POINTS,
                cells=HOMEWORK_CELLS,
                n=n,
                d=d,
            )
        )
