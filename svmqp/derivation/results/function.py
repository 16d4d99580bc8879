"""f(x), its boundary and its margin."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import fmpq, fmpq_poly

from svmqp.core.given import Meaning
from svmqp.core.program import Task
from svmqp.core.rational import Number, rational, surface
from svmqp.derivation import letters
from svmqp.derivation.case import Case
from svmqp.derivation.kernel_formulas import KERNEL, as_factor, feature_map, kernel_formula
from svmqp.derivation.multipliers import Vector, total
from svmqp.derivation.notation import F, Term, X, chain, coordinates, root_chain, several, shortened, sum_of
from svmqp.derivation.results import unknowns
from svmqp.derivation.results.optimum import Reached
from svmqp.kernels import Features
from svmqp.text.blocks import Block, Displayed
from svmqp.text.formula import (
    DOTS,
    Formula,
    added,
    equation,
    formula,
    multiplied,
    norm,
    relation,
    tagged,
)
from svmqp.text.messages import say
from svmqp.text.numbers import is_rounded
from svmqp.text.steps import Step

_MOST_MONOMIALS = 300
_MOST_TERMS = 30
_LARGEST_WHOLE = 100  # an equation is scaled to whole coefficients if they are below this
_ROUNDING_ERROR = 1e-13  # a coefficient in floats that is this small a share of the largest


def is_defined(reached: Reached) -> bool:
    """Without labels, f is the constraint at a new point, which has no value for a letter that each point has."""
    program = reached.case.program
    return program.task != Task.ENCLOSE or all(letter.meaning != Meaning.PER_POINT for letter in program.letters)


def expanded(reached: Reached) -> Mapping[tuple[int, ...], Number] | None:
    """The coefficients of a polynomial f, by their exponents, from the highest power down."""
    case, problem = reached.case, reached.case.problem
    if case.is_linear or case.is_ball:
        return None
    found = problem.kernel.expanded(case.points if case.exact else problem.X, case.f_scale * reached.beta)
    if found is None or len(found) > _MOST_MONOMIALS:
        return None
    coefficients, constant = dict(found), (0,) * problem.d
    noise = 0 if case.exact else _ROUNDING_ERROR * max((abs(float(c)) for c in coefficients.values()), default=0)
    coefficients[constant] = total([coefficients.get(constant, 0), reached.constant])
    order = sorted(coefficients, key=lambda exponents: (sum(exponents), exponents), reverse=True)
    return {exponents: coefficients[exponents] for exponents in order if abs(coefficients[exponents]) > noise}


def _monomials(reached: Reached, coefficients: Mapping[tuple[int, ...], Number]) -> list[Term]:
    def monomial(exponents: tuple[int, ...]) -> Formula | None:
        pairs = zip(reached.case.coordinates, exponents, strict=True)
        return multiplied(x if e == 1 else x**e for x, e in pairs if e) if any(exponents) else None

    return [(c, monomial(exponents)) for exponents, c in coefficients.items()]


def _unexpanded(reached: Reached) -> list[Term]:
    """f in the features, if the user chose them, and else in the kernel."""
    case, kernel, x = reached.case, reached.case.problem.kernel, reached.case.coordinates
    terms: list[Term] = []
    if reached.w is not None:
        features = list(map(as_factor, feature_map(kernel))) if isinstance(kernel, Features) else x
        terms += zip(case.f_scale * reached.w, features, strict=True)
    else:
        for i in reached.support:
            inner = list(zip(surface(case.points[i]), x, strict=True))
            written = kernel_formula(kernel, inner) if len(x) <= 3 else None
            terms.append((case.f_scale * reached.beta[i], written or KERNEL(X.at(i), X)))
    if case.is_ball:
        terms.append((-1, norm(X) ** 2 if case.is_linear else KERNEL(X, X)))
    return [*terms, (reached.constant, None)]


def simplest(reached: Reached) -> tuple[str, Formula]:
    """f(x) in its simplest form, and the sign that goes before it."""
    coefficients = expanded(reached)
    terms = _unexpanded(reached) if coefficients is None else _monomials(reached, coefficients)
    return _sign_before(terms), sum_of(terms, _MOST_TERMS)


def _sign_before(terms: Sequence[Term]) -> str:
    return "≈" if any(is_rounded(c) for c, _ in terms) else "="


def _tidied(terms: Sequence[Term], right: Number) -> Formula:
    """terms = right, scaled to whole numbers if they are small, and otherwise to a first coefficient of 1."""
    coefficients = [c for c, _ in terms if c]
    scale = 1 / coefficients[0]
    ratios = [surface(c * scale) for c in coefficients]
    if all(isinstance(ratio, Fraction) for ratio in ratios):
        whole = math.lcm(*(ratio.denominator for ratio in ratios))
        if max(map(abs, ratios)) * whole < _LARGEST_WHOLE:
            scale *= whole
    return chain(sum_of(((c * scale, x) for c, x in terms), _MOST_TERMS), value=right * scale)


def level(reached: Reached, height: Number = 0) -> Formula | None:
    """The equation of f(x) = height, if f is linear in the points or in features that the user chose."""
    case, w = reached.case, reached.w
    if w is None or case.is_ball or not any(w):
        return None
    names = coordinates("x" if case.is_linear else "z", len(w))
    return _tidied(list(zip(case.f_scale * w, names, strict=True)), height - reached.constant)


def boundary(reached: Reached) -> Formula | None:
    """f(x) = 0 as an equation in the coordinates, if there is a simpler one than that."""
    case = reached.case
    if case.is_linear and case.is_ball and reached.w is not None:
        squares = [sum_of([(1, x), (-c, None)]) ** 2 for x, c in zip(case.coordinates, reached.w, strict=True)]
        return chain(added(shortened(squares, 6, DOTS)), value=reached.t[0] + reached.squared_norm)
    if case.is_linear:
        return level(reached)
    terms = _monomials(reached, expanded(reached) or {})
    if not any(monomial for _, monomial in terms):
        return None
    return _tidied([term for term in terms if term[1]], -total([case.dual.zero, *(c for c, x in terms if not x)]))


def margin_level(case: Case, t: Vector) -> Number | None:
    """The value of y·f(x) on the margin, such as 1 or ρ; None unless it is positive and the same for every point."""
    if case.program.task != Task.CLASSIFY:
        return None
    levels, b = [], case.f_constant(t)
    for each in case.dual.multipliers:
        if each.place and each.place[0] == 0:
            asked = total([each.bound, *(-a * scalar for a, scalar in zip(each.a, t, strict=True))]) / each.sign
            levels.append(case.y[each.row] * total([asked, b]))
    return levels[0] if levels[0] > 0 and not any(total([level, -levels[0]]) for level in levels) else None


def margins(case: Case, t: Vector, squared_norm: Number) -> list[Formula]:
    """What the course calls the margin; or if it does not say, both of the distances that go by that name."""
    height = margin_level(case, t)
    if height is None or not squared_norm:
        return []
    words = {
        "either": [(say("margin"), 1), (say("width"), 2)],
        "1/|w|": [(say("margin"), 1)],
        "2/|w|": [(say("margin"), 2)],
    }[case.conventions.margin]
    return [
        root_chain(
            name, *letters.margin(case, k), formula(k * height) / norm(case.w), square=(k * height) ** 2 / squared_norm
        )
        for name, k in words
    ]


def _crossings(coefficients: Mapping[tuple[int, ...], Number]) -> list[Formula]:
    """The real roots of a polynomial in one variable, if its coefficients are fractions."""
    if not all(isinstance(c, fmpq) for c in coefficients.values()):
        return []
    f = fmpq_poly([rational(coefficients.get((e,), 0)) for e in range(max(coefficients)[0] + 1)])
    exact = [x for x, _ in f.roots()]
    found = sorted(float(x.real) for x, _ in f.complex_roots() if x.imag == 0)
    return [chain(X, value=next((root for root in exact if math.isclose(root, x)), x)) for x in found]


def _written_out(reached: Reached) -> list[Block]:
    case, (sign, simple) = reached.case, simplest(reached)
    general = equation(F(X), letters.function(case, in_kernel=reached.w is None))
    if reached.w is None:
        about = say("There is no need for {w} itself, since {general}:", w=case.w, general=general)
    else:
        about = say("Putting these together in {general},", general=general)
    blocks: list[Block] = [about]
    if expanded(reached) is not None and str(sum_of(terms := _unexpanded(reached))) != str(simple):
        blocks += [relation(F(X), _sign_before(terms), sum_of(terms)), say("Multiplied out, this is")]
    return [*blocks, relation(F(X), sign, simple)]


def _boundary(reached: Reached) -> list[Block]:
    case, coefficients = reached.case, expanded(reached)
    blocks: list[Block] = []
    if not reached.squared_norm and not case.is_ball:
        return [say("Here {w} is 0, so $f$ is constant and there is no boundary.", w=case.w)]
    if (in_features := level(reached)) and not case.is_linear:
        blocks += [say("In the space of the features $z = φ(x)$, the boundary $f = 0$ is flat:"), in_features]
    if found := boundary(reached):
        blocks += [say("Among the points themselves it is") if blocks else say("The boundary $f(x) = 0$ is"), found]
    elif blocks:
        blocks.append(say("Among the points themselves it is the curve $f(x) = 0$."))
    if found and coefficients and case.problem.d == 1 and (crossings := _crossings(coefficients)):
        blocks.append(say("So $f$ is 0 at {points}.", points=several(crossings)))
    if (height := margin_level(case, reached.t)) and in_features:
        edges = [tagged(chain(F, value=side), edge) for side in (height, -height) if (edge := level(reached, side))]
        blocks += [say("The margin lies between"), Displayed(edges)]
    return blocks


def function(reached: Reached) -> Step:
    case = reached.case
    blocks = _written_out(reached) if is_defined(reached) else []
    if blocks and case.program.task != Task.REGRESS:
        blocks += _boundary(reached)
    distances = margins(case, reached.t, reached.squared_norm)
    if not distances:
        about = say("For the objective we also need")
    elif case.is_linear:
        about = say("Distances follow from the length of {w}:", w=case.w)
    else:
        about = say("Distances are measured in feature space, and follow from the length of {w}:", w=case.w)
    if not case.is_ball:  # which needed ‖c‖² for its radius
        blocks += [about, Displayed([unknowns.squared_norm(reached), *distances])]
    coefficients = expanded(reached)
    facts = {
        "squared_norm": reached.numbers.squared_norm,
        "coefficients": coefficients and {exponents: surface(c) for exponents, c in coefficients.items()},
    }
    titles = {
        Task.CLASSIFY: say("The boundary and the margin"),
        Task.REGRESS: say("The fitted function"),
        Task.ENCLOSE: say("The region"),
    }
    return Step("model", titles[case.program.task], blocks, facts)
