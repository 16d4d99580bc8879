"""A program stated as its primal, the way that people write it. What is written here reads back as the same program."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from svmqp.core.given import ONE, TARGET, ZERO, Given, Meaning
from svmqp.core.program import Family, Hard, Hinge, Program, Scalar, Squared, Task
from svmqp.models.typed.notation import in_class, minus, plus, symbol, times, total, written
from svmqp.text.blocks import Displayed, displayed
from svmqp.text.formula import Formula, Symbol, listed, norm, relation, spaced, tagged
from svmqp.text.languages import language
from svmqp.text.messages import Message, joined, say


@dataclass(frozen=True)
class StatedConstraint:
    """A constraint as it is stated."""

    left: Formula
    sign: str
    right: Formula

    @property
    def stated(self) -> Formula:
        return relation(self.left, self.sign, self.right)

    @property
    def surplus(self) -> Formula:
        """What must be at least 0, or be 0: yᵢ(w·xᵢ + b) − 1 + ξᵢ."""
        return plus(self.right, minus(self.left)) if self.sign == "≤" else plus(self.left, minus(self.right))


@dataclass(frozen=True)
class Primal:
    """The formulas of a program. Points are written φ(xᵢ) if they are `mapped`, and xᵢ if not."""

    program: Program
    mapped: bool = True

    @property
    def w(self) -> Formula:
        return symbol(self.program.vector)

    @property
    def inner_offsets(self) -> dict[Scalar, Given]:
        """The scalars that are written beside w·φ(x), as b is. Without labels or targets, ρ is a threshold."""
        offsets, costs = self.program.offsets, self.program.costs
        has_threshold = self.program.task == Task.ENCLOSE
        return {t: factor for t, factor in offsets.items() if not (has_threshold and costs[t].linear)}

    def point(self, index: str = "i") -> Formula:
        return Symbol("φ")(symbol("x", index)) if self.mapped else symbol("x", index)

    def inner(self, i: str, j: str) -> Formula:
        return self.point(i) @ self.point(j)

    def decision(self, index: str = "i") -> Formula:
        """w·φ(xᵢ) + b"""
        offsets = [times(factor, symbol(scalar.name)) for scalar, factor in self.inner_offsets.items()]
        return plus(self.w @ self.point(index), *offsets)

    def unknowns(self) -> list[Formula]:
        scalars = [symbol(scalar.name.removesuffix("²")) for scalar in self.program.scalars]
        slacks = [symbol(family.slack) for family in self.program.families if not isinstance(family.penalty, Hard)]
        return [self.w, *scalars, *slacks]

    def objective(self) -> Formula:
        program = self.program
        in_radius = program.costs[program.radius].linear if program.radius else ZERO
        terms = [times(program.norm / 2 - in_radius, norm(self.w) ** 2)]
        for scalar, cost in program.costs.items():
            terms += [times(cost.squared, symbol(scalar.name) ** 2), times(cost.linear, symbol(scalar.name))]
        return plus(*terms, total((family.price, _charged(family)) for family in program.families))

    def sides(self, family: Family, with_slack: bool = True, short: bool = False) -> StatedConstraint:
        """If `short`, w·φ(xᵢ) + b is written f(xᵢ)."""
        slack = [symbol(family.slack, "i")] if with_slack and not isinstance(family.penalty, Hard) else []
        others = {t: given for t, given in family.coefficients.items() if t not in self.inner_offsets}
        room = plus(*(times(given, symbol(scalar.name)) for scalar, given in others.items()), *slack)
        f = Symbol("f")(symbol("x", "i")) if short else self.decision()
        at_most, at_least = ("=", "=") if family.equality else ("≤", "≥")
        if self.program.radius:
            return StatedConstraint(norm(self.point() - self.w) ** 2, "≤", room)
        width = family.sign * TARGET - family.bound
        if family.sign in (ONE, -ONE) and family.bound.has(Meaning.TARGET) and not width.has(Meaning.TARGET):
            y = symbol("y", "i")
            if family.equality and family.sign == ONE:
                return StatedConstraint(plus(f, room, written(width)), "=", y)
            error = plus(y, minus(f)) if family.sign == ONE else f - y
            return StatedConstraint(error, at_most, plus(written(width), room))
        return StatedConstraint(times(family.sign, f), at_least, plus(written(family.bound), minus(room)))

    def signs(self) -> list[Formula]:
        """ξᵢ ≥ 0 and ρ ≥ 0"""
        letters = [symbol(family.slack, "i") for family in self.program.families if _has_sign(family)]
        letters += [symbol(scalar.name) for scalar in self.program.scalars if scalar.nonnegative]
        return [relation(letter, "≥", 0) for letter in letters]

    def constraints(self) -> list[Formula]:
        """One line for each family, or for each class if they differ, and one for the signs."""
        lines = []
        for family in self.program.families:
            if any(map(differs_by_class, (family.sign, family.bound, *family.coefficients.values()))):
                stated = {label: self.sides(_for_class(family, label)).stated for label in (1, -1)}
                lines += [spaced(constraint, say("if"), in_class(label)) for label, constraint in stated.items()]
            else:
                lines.append(self.sides(family).stated)
        return [*lines, spaced(*self.signs(), mark=",")] if self.signs() else lines

    def stated(self) -> Displayed:
        heading = say("minimise over {unknowns}", unknowns=listed(*self.unknowns()))
        return optimisation(tagged(heading, self.objective()), self.constraints())

    def source(self) -> str:
        return as_typed(f"min over {listed(*self.unknowns())}: {self.objective()}", self.constraints())


def as_typed(objective: str, constraints: list[Formula]) -> str:
    """One line in the grammar of typed text, which is the same in every language."""
    return on_one_line([objective, on_one_line(constraints)] if constraints else [objective], " s.t. ")


def on_one_line(parts: Iterable[Formula | str], separator: str = ", ") -> str:
    with language("en"):
        return " ".join(separator.join(map(str, parts)).split())


def legend(program: Program) -> Message:
    """What the letters stand for."""
    sentences = [say("Sums run over all the points, and a constraint with $i$ in it holds for each.")]
    if program.task == Task.CLASSIFY:
        sentences.append(say("The labels are $yᵢ = ±1$."))
    for letter in program.letters:
        match letter.meaning:
            case Meaning.COUNT:
                sentences.append(say("There are {n} points.", n=symbol(letter.name)))
            case Meaning.POSITIVE_COUNT | Meaning.NEGATIVE_COUNT:
                label = in_class(1 if letter.meaning == Meaning.POSITIVE_COUNT else -1)
                sentences.append(say("There are {n} points with {label}.", n=symbol(letter.name), label=label))
    return joined(sentences)


def optimisation(objective: Formula, constraints: list[Formula]) -> Displayed:
    """The objective's line, then "subject to" and a constraint on each line."""
    words = [say("subject to"), *[say("and")] * len(constraints)]
    return displayed(objective, *map(spaced, words, constraints))


def differs_by_class(given: Given) -> bool:
    return given.has(Meaning.IS_POSITIVE) or given.has(Meaning.IS_NEGATIVE)


def _charged(family: Family) -> Formula:
    slack = symbol(family.slack, "i")
    return slack**2 if isinstance(family.penalty, Squared) else slack


def _has_sign(family: Family) -> bool:
    penalty = family.penalty
    return isinstance(penalty, Hinge) or (isinstance(penalty, Squared) and penalty.nonnegative)


def _for_class(family: Family, label: int) -> Family:
    coefficients = {scalar: given.for_class(label) for scalar, given in family.coefficients.items()}
    sign, bound = family.sign.for_class(label), family.bound.for_class(label)
    return replace(family, sign=sign, coefficients=coefficients, bound=bound)
