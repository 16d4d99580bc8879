"""From the dual's solution back to w, b and the rest."""

from dataclasses import dataclass

from svmqp.core.given import ONE, ZERO, Given
from svmqp.core.program import Family, Scalar, Task
from svmqp.derivation.symbolic.formulas import DualFormulas, letter_of, quotient
from svmqp.models.typed.notation import kernel, minus, plus, plus_first, symbol, times, written
from svmqp.text.blocks import Block, displayed
from svmqp.text.formula import Formula, Symbol, equation, norm, relation, spaced
from svmqp.text.messages import Message, in_words, say
from svmqp.text.steps import Step

_X = Symbol("x")


@dataclass(frozen=True)
class _TightPoint:
    """A point whose multiplier shows that its constraint is an equation. A `label` of 0 is either."""

    formulas: DualFormulas
    family: Family
    index: str
    label: int = 0

    def _over_sign(self, given: Given) -> Given:
        ratio = given / self.family.sign
        return ratio.for_class(self.label) if self.label else ratio

    def factor(self, scalar: Scalar) -> Given:
        return self._over_sign(self.family.coefficients.get(scalar, ZERO))

    def slack(self) -> Formula:
        """Its ξ, from its multiplier."""
        slack = self.formulas.slack_of(self.family)
        if slack is None or not slack.square:
            return plus()
        return quotient(symbol(self.family.multiplier, self.index), slack.slope, self.index)

    def rest(self, wanted: list[Scalar], by_kernel: bool = False) -> Formula:
        """What the wanted scalars add up to in its equation, divided by the sign."""
        formulas = self.formulas
        score = formulas.score(symbol("x", self.index)) if by_kernel else formulas.w @ formulas.point(self.index)
        known = [scalar for scalar in self.family.coefficients if scalar not in wanted]
        return plus(
            written(self._over_sign(self.family.bound), self.index),
            minus(score),
            *(times(-self.factor(scalar), symbol(scalar.name), index=self.index) for scalar in known),
            times(-self._over_sign(ONE), self.slack(), index=self.index),
        )

    def description(self) -> Message:
        alpha, slack = symbol(self.family.multiplier, self.index), self.formulas.slack_of(self.family)
        conditions = [equation(symbol("y", self.index), self.label)] if self.label else []
        if slack and not slack.square:
            conditions.append(relation(0, "<", alpha, "<", written(slack.cost, self.index)))
        elif not self.family.equality:
            conditions.append(relation(alpha, ">", 0))
        point = symbol("x", self.index)
        if not conditions:
            return say("any point {point}", point=point)
        return say("a point {point} with {conditions}", point=point, conditions=in_words(conditions))


def _one_scalar(formulas: DualFormulas, scalar: Scalar) -> list[Block]:
    family = next(family for family in formulas.program.families if scalar in family.coefficients)
    point = _TightPoint(formulas, family, "s")
    if scalar.is_radius:
        values = [plus(norm(formulas.point("s") - formulas.w) ** 2, minus(point.slack()))]
    else:
        values = [
            _scaled(1 / point.factor(scalar), point.rest([scalar], by_kernel), "s") for by_kernel in (False, True)
        ]
    return [
        say("Take {point}. Its constraint is tight, which gives:", point=point.description()),
        displayed(equation(symbol(scalar.name), *values)),
    ]


def _scaled(factor: Given, formula: Formula, index: str) -> Formula:
    return times(-factor, minus(formula), index=index) if factor.is_negative else times(factor, formula, index=index)


def _two_scalars(formulas: DualFormulas, scalars: list[Scalar]) -> list[Block]:
    """One point from each class, or from each edge of the tube, gives two equations."""
    families = formulas.program.families
    labels = (1, -1) if len(families) == 1 else (0, 0)
    s, t = _TightPoint(formulas, families[0], "s", labels[0]), _TightPoint(formulas, families[-1], "t", labels[1])
    lines = []
    for point in (s, t):
        left = plus(*(times(point.factor(scalar), symbol(scalar.name), index=point.index) for scalar in scalars))
        lines.append(equation(left, point.rest(scalars)))
    blocks: list[Block] = [
        say("Take {first}, and {second}. Their constraints are tight:", first=s.description(), second=t.description()),
        displayed(*lines),
    ]
    (a, b), (c, d) = ([point.factor(scalar) for scalar in scalars] for point in (s, t))
    if not (determinant := a * d - b * c) or any(given.letters for given in (a, b, c, d)):
        return blocks
    values = []
    for scalar, of_s, of_t in ((scalars[0], d, -b), (scalars[1], -c, a)):  # Cramer's rule
        sign = -1 if determinant.is_negative else 1
        top = plus(_scaled(sign * of_s, s.rest(scalars), "s"), _scaled(sign * of_t, t.rest(scalars), "t"))
        values.append(equation(symbol(scalar.name), times(sign / determinant, top)))
    return [*blocks, say("Solve the two:"), displayed(*values)]


def _scalars(formulas: DualFormulas) -> list[Block]:
    program = formulas.program
    wanted = [scalar for scalar, unknown in formulas.dual.scalars.items() if not unknown.square]
    letters = in_words([symbol(scalar.name) for scalar in wanted])
    if not wanted:
        return []
    if len(wanted) == 1:
        blocks = _one_scalar(formulas, wanted[0])
    elif len(wanted) == 2 and (program.task == Task.CLASSIFY or len(program.families) == 2):
        blocks = _two_scalars(formulas, wanted)
    else:
        blocks = [
            say("Each tight constraint is a linear equation for {unknowns}. Solve them together.", unknowns=letters)
        ]
    if any(slack and not slack.square for slack in formulas.dual.slacks):
        blocks.append(
            say(
                "If there is no such point, the KKT conditions may leave a range for {unknowns}. All of it is optimal.",
                unknowns=letters,
            )
        )
    return blocks


def _slacks(formulas: DualFormulas) -> list[Block]:
    values = []
    for family, slack in zip(formulas.program.families, formulas.dual.slacks, strict=True):
        if slack and slack.square:
            values.append(equation(letter_of(slack), formulas.solved(slack, with_mu=False)))
        elif slack:
            shortfall = plus_first(minus(formulas.sides(family, with_slack=False).surplus))
            values.append(equation(letter_of(slack), Symbol("max")(0, shortfall)))
    return [say("The slack follows:"), displayed(*values)] if values else []


def _prediction(formulas: DualFormulas) -> list[Block]:
    factor = formulas.dual.vector.slope * formulas.strength
    if formulas.program.radius:
        squared_norm = times(factor**2, formulas.double_sum(kernel))
        distance = plus(Symbol("k")(_X, _X), formulas.score(_X, -2 * ONE), squared_norm)
        inside = relation(distance, "≤", symbol(formulas.program.radius.name))
        return [
            say("A new point $x$ is inside if its squared distance from the centre is small enough:"),
            displayed(inside),
        ]
    offsets = [times(given, symbol(scalar.name)) for scalar, given in formulas.program.offsets.items()]
    f = displayed(equation(Symbol("f")(_X), plus(formulas.score(_X), *offsets)))
    match formulas.program.task:
        case Task.CLASSIFY:
            return [say("The class of a new point $x$ is the sign of $f(x)$, which needs only the kernel:"), f]
        case Task.REGRESS:
            return [say("The estimate at a new point $x$ needs only the kernel:"), f]
    family = formulas.program.families[0]
    room = [times(given, symbol(scalar.name)) for scalar, given in family.coefficients.items()]
    surplus = plus(formulas.score(_X, family.sign), *room, written(-family.bound))
    return [say("A new point $x$ is an outlier if $f(x) < 0$:"), displayed(equation(Symbol("f")(_X), surplus))]


def recovery_step(formulas: DualFormulas) -> Step:
    squared = [unknown for unknown in (formulas.dual.vector, *formulas.dual.scalars.values()) if unknown.square]
    values = [equation(letter_of(unknown), formulas.solved(unknown)) for unknown in squared]
    blocks: list[Block] = [say("Once the dual is solved, stationarity gives:"), displayed(spaced(*values, mark=","))]
    blocks += [*_scalars(formulas), *_slacks(formulas), *_prediction(formulas)]
    return Step("recovery", say("Back to the primal"), blocks)
