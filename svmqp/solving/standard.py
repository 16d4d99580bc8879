"""Any program's dual, in the standard form of `form.py`.

A constraint reads  sign·w·φ(x) + factor·level + ξ ≥ bound  (see `core/groups.py`). Divide it by its factor, and take
z = factor·α/a as its variable. Then p = bound/factor, a hinge's price caps z, and a squared slack gives it a ridge:

    soft margin   z = yα,  p = y             regression   z = α,  p = y − ε   and   z = −α*,  p = y + ε

Usually factor = sign, and w = Σ zφ(x). Otherwise each φ(x) is stretched by sign/factor; and a scalar of squared cost,
such as b in ½‖w‖² + ½b², is one more feature.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from svmqp.core.given import Meaning
from svmqp.core.groups import Groups, sign_cases
from svmqp.core.inputs import Real
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, Number, floats_of, rationals, surface, zeros_like
from svmqp.core.scale import margin_of
from svmqp.errors import InputError
from svmqp.solving.form import Form, middle
from svmqp.solving.geometry import Geometry
from svmqp.text.messages import joined, say
from svmqp.text.numbers import number

Result = TypeVar("Result")
_TOTAL_ROUNDING = 1e-12
_LEAST_UNIT = 1e-7  # of the largest that f could be


class NoStandardForm(InputError):
    """Only the QPs can take this model."""


class WrongSigns(Exception):
    """The optimum does not have this choice of scalars at 0."""


@dataclass(frozen=True, eq=False)
class StandardForm(Form):
    """Each variable is the multiplier of one constraint: z = scale·α[family, point]."""

    problem: Problem
    groups: Groups
    at_zero: Collection[int]
    family: Array
    point: Array
    scale: Array
    is_lifted: bool

    def multipliers(self, z: Array) -> Array:
        """α, with a row for each family. One at its cap is exactly the price."""
        instance = self.groups.instance
        at_cap = (z != 0) & ((z == self.lo) | (z == self.hi))
        return self.table(np.where(at_cap, instance.price[self.family, self.point], z / self.scale))

    def table(self, values: Array) -> Array:
        shape = self.groups.instance.sign.shape
        table = np.zeros(shape, bool) if values.dtype == bool else zeros_like(values, shape)
        table[self.family, self.point] = values
        return table

    def variables(self, alpha: Array) -> Array:
        """The z of these multipliers, which may be floats even if the form is exact. Those at their caps stay there."""
        instance = self.problem.instance(exact=alpha.dtype == object)
        at_cap = (instance.hinge & (alpha == instance.price))[self.family, self.point]
        alpha = alpha[self.family, self.point]
        z = self.scale * (rationals(alpha) if self.is_exact else floats_of(alpha))
        return np.where(at_cap, np.where(self.scale > 0, self.hi, self.lo), z)

    @cached_property
    def largest_factor(self) -> float:
        """A constraint's surplus is its factor times a difference in g."""
        return float(abs(floats_of(self.groups.factor[self.family, self.point])).max())

    def unit(self, z: Array, scores: Array) -> float:
        problem, size = self.problem, self.largest_factor
        if not problem.margin_is_unknown:
            return problem.unit / size
        t = np.zeros(len(problem.program.scalars))
        if self.has_groups:
            t[self.groups.scalars] = self.groups.inverse @ [
                middle(*ends) for ends in self.levels(z, self.gradient(z, scores))
            ]
        margin = margin_of(problem.instance(), t, scores[: problem.n], z, problem.squared_diameter)
        return max(margin / size, _LEAST_UNIT * abs(z).sum() * problem.unit) or 1.0


def box(groups: Groups) -> tuple[Array, Array, Array, Array]:
    """For each constraint: the scale in z = scale·α, and the variable's p, lo and hi."""
    instance = groups.instance
    scale, p = groups.factor / instance.norm, instance.bound / groups.factor
    is_up = scale > 0
    open_end = np.where(is_up, np.inf, -np.inf)
    far_end = np.where(instance.hinge, scale * instance.price, open_end)
    near_end = np.where(instance.equality, -open_end, zeros_like(p))
    return scale, p, np.where(is_up, near_end, far_end), np.where(is_up, far_end, near_end)


def standard_form(problem: Problem, exact: bool = False, at_zero: Collection[int] = ()) -> StandardForm:
    """With the scalars `at_zero` held there. It raises `WrongSigns` if the dual then has no feasible point."""
    instance = problem.instance(exact)
    if (groups := Groups.of(instance, at_zero)) is None:
        raise NoStandardForm(
            say(
                "SMO and the exact method cannot take this model: its equalities do not split the multipliers "
                "into groups. Use the method primal or dual."
            )
        )
    family, point = np.nonzero(np.broadcast_to(instance.counts, instance.sign.shape))
    if len(groups) > 1:
        order = np.argsort(groups.group[family, point], kind="stable")
        family, point = family[order], point[order]
    factor, price = groups.factor[family, point], instance.price[family, point]
    scale, p, lo, hi = (table[family, point] for table in box(groups))
    ridge = None
    if (squared := instance.squared[family, point]).any():
        ridge = zeros_like(p)
        ridge[squared] = instance.norm / (2 * price * factor**2)[squared]

    curved = [k for k, cost in enumerate(instance.squared_cost) if cost != 0 and k not in at_zero]
    is_lifted = bool(curved) or groups.factor is not instance.sign
    geometry, row = Geometry.of(problem), point
    if is_lifted:
        extra, weight = instance.coefficients[curved] / groups.factor, 1 / (2 * instance.squared_cost[curved])
        p = p + (instance.linear_cost[curved] * weight) @ extra[:, family, point] if curved else p
        rows, stretch = np.tile(np.arange(problem.n), len(instance.sign)), (instance.sign / groups.factor).ravel()
        geometry = geometry.lifted(rows, stretch, extra.reshape(len(curved), len(rows)).T, instance.norm * weight)
        row = family * problem.n + point

    sums = groups.totals / instance.norm
    group = groups.group[family, point]
    form = StandardForm(
        geometry, row, p, lo, hi, ridge, group, sums, problem, groups, at_zero, family, point, scale, is_lifted
    )
    if sums.any() and (overshoot := _overshoot(form)) is not None:
        raise WrongSigns(overshoot)
    return form


def _overshoot(form: Form) -> Number | None:
    """If some group's sum is beyond its bounds, by what factor; inf if it has the wrong sign."""
    ratios = []
    for members, total in zip(form.members, form.sums, strict=True):
        walls = (form.hi if total > 0 else form.lo)[members]
        if total != 0 and (abs(floats_of(walls)) < np.inf).all():
            if not walls.any():
                return np.inf
            ratios.append(total / walls.sum())
    largest = max(ratios, default=0)
    return largest if largest > (1 if form.is_exact else 1 + _TOTAL_ROUNDING) else None


def for_some_signs(problem: Problem, attempt: Callable[[Collection[int]], Result]) -> Result:
    """Try each choice of signed scalars at 0, until one is right. The first, none, is right for the named models."""
    for at_zero in sign_cases(problem.instance()):
        try:
            return attempt(at_zero)
        except WrongSigns:
            continue
    raise _unbounded(problem)


def has_standard_form(problem: Problem) -> bool:
    return all(Groups.of(problem.instance(), at_zero) is not None for at_zero in sign_cases(problem.instance()))


def require_bounded(problem: Problem) -> None:
    """Refuse a problem whose dual plainly has no feasible point, such as one with too large a ν."""
    if has_standard_form(problem):
        for_some_signs(problem, lambda at_zero: _require_sums(standard_form(problem, at_zero=at_zero)))


def _require_sums(form: StandardForm) -> None:
    """A scalar at 0 whose cost is negative needs a pull to hold it there, which the bounds may not allow."""
    if any(form.groups.instance.linear_cost[k] < 0 for k in form.at_zero):
        raise WrongSigns


def _unbounded(problem: Problem) -> InputError:
    """The dual has no feasible point, and so the primal no minimum. If one parameter is to blame, give its limit."""
    cause = say(
        "This problem has no minimum: within their bounds, the multipliers cannot have the sums that the dual needs."
    )
    overshoot = np.inf
    try:
        standard_form(problem, exact=True)
    except WrongSigns as wrong:
        (overshoot,) = wrong.args
    program = problem.program
    costs = [cost.linear for cost in program.costs.values() if cost.linear]
    if overshoot == np.inf or len(costs) != 1 or not program.families[0].price:
        return InputError(cause)
    (monomial, _), *other_terms = (costs[0] / program.families[0].price).terms
    for letter, power in () if other_terms else monomial:
        value = problem.parameters.get(letter.keyword)
        if letter.meaning == Meaning.PARAMETER and isinstance(value, Real) and abs(power) == 1:
            limit = value.exact / surface(overshoot) ** power
            holes = {"name": letter.name, "value": number(value), "limit": number(limit)}
            if power > 0:
                blame = say("{name} = {value} is infeasible: on these points it can be at most {limit}.", **holes)
            else:
                blame = say("{name} = {value} is infeasible: on these points it must be at least {limit}.", **holes)
            return InputError(joined([blame, cause]))
    return InputError(cause)
