"""What a model is. Every model here is one program, with some of its parts left out:

    minimise     a/2 ‖w‖²  +  Σₖ cost(tₖ)  +  Σᵢ penalty(ξᵢ)
    subject to   signᵢ w·φ(xᵢ)  +  Σₖ aᵢₖtₖ  +  ξᵢ   ≥ (or =)   boundᵢ

The tₖ are the scalar unknowns, such as b and ρ. The soft margin has a = 1, the one scalar b at no cost, and
signᵢ = aᵢ = yᵢ, boundᵢ = 1, penalty(ξ) = Cξ. Regression has two such families of constraints, one for each side.

A `Program` is in letters. `Instance` is the same with a problem's numbers filled in.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import TypeAlias

from svmqp.core.given import LABEL, ONE, ZERO, ByLetter, Entry, Given, Letter, Meaning
from svmqp.errors import InputError
from svmqp.text.messages import Message, say


@dataclass(frozen=True)
class Hard:
    """No slack: ξ = 0."""


@dataclass(frozen=True)
class Hinge:
    """price·ξ, with ξ ≥ 0."""

    price: Given


@dataclass(frozen=True)
class Squared:
    """price·ξ². Some courses also state ξ ≥ 0, which changes nothing."""

    price: Given
    nonnegative: bool = False


Penalty: TypeAlias = Hard | Hinge | Squared


@dataclass(frozen=True)
class Scalar:
    """An unknown number. That of a ball is R² − ‖w‖², where w is the centre: it makes the constraints linear."""

    name: str
    nonnegative: bool = False
    is_radius: bool = False


@dataclass(frozen=True)
class Cost:
    """linear·t + squared·t²"""

    linear: Given = ZERO
    squared: Given = ZERO


@dataclass(frozen=True)
class Family:
    """One constraint for each point. `multiplier` and `slack` are the letters of its α and its ξ."""

    sign: Given
    coefficients: Mapping[Scalar, Given]
    bound: Given
    penalty: Penalty
    equality: bool = False
    multiplier: str = "α"
    slack: str = "ξ"

    @property
    def price(self) -> Given:
        return ZERO if isinstance(self.penalty, Hard) else self.penalty.price


class Task(StrEnum):
    """What comes with each point, and so what f(x) means."""

    CLASSIFY = "classify"  # a label: the sign of f(x) = w·φ(x) + b is the class
    REGRESS = "regress"  # a target: f(x) = w·φ(x) + b estimates it
    ENCLOSE = "enclose"  # nothing: f(x) is the surplus of the constraint at x, and is negative for an outlier


@dataclass(frozen=True)
class Program:
    """`norm` is a. `name` is that of a named model, `title` is what people call it, and `vector` is w's letter."""

    families: tuple[Family, ...]
    costs: Mapping[Scalar, Cost]
    norm: Given = ONE
    vector: str = "w"
    shares_slack: bool = field(default=False, compare=False)  # a tube typed with one slack for both sides
    name: str | None = field(default=None, compare=False)
    title: Message = field(default=say("typed model"), compare=False)

    @property
    def scalars(self) -> tuple[Scalar, ...]:
        return tuple(self.costs)

    def by_name(self, values: Iterable[Entry]) -> ByLetter[Entry]:
        """One value for each scalar, under its name."""
        return ByLetter(zip((scalar.name for scalar in self.costs), values, strict=True))

    @property
    def radius(self) -> Scalar | None:
        """The scalar that stands for R², if the model is a ball."""
        return next((scalar for scalar in self.costs if scalar.is_radius), None)

    @property
    def factors(self) -> list[Given]:
        """Everything that multiplies an unknown."""
        factors = [self.norm]
        for family in self.families:
            factors += [family.price, family.sign, *family.coefficients.values()]
        for cost in self.costs.values():
            factors += [cost.linear, cost.squared]
        return factors

    @cached_property
    def letters(self) -> tuple[Letter, ...]:
        givens = [*self.factors, *(family.bound for family in self.families)]
        return tuple(dict.fromkeys(letter for given in givens for letter in sorted(given.letters)))

    @cached_property
    def parameters(self) -> tuple[Letter, ...]:
        return tuple(letter for letter in self.letters if letter.is_parameter)

    @cached_property
    def task(self) -> Task:
        meanings = {letter.meaning for letter in self.letters}
        if Meaning.LABEL in meanings:
            return Task.CLASSIFY
        return Task.REGRESS if Meaning.TARGET in meanings else Task.ENCLOSE

    def without_offset(self) -> "Program":
        """The same with b = 0, whichever letter b has. A threshold such as ρ earns a reward, and is no offset."""
        b = next((scalar for scalar in self.offsets if not self.costs[scalar].linear), None)
        if b is None and self.task == Task.ENCLOSE:
            raise InputError(say("This model has no b to leave out."))
        if b is None:
            return self
        families = tuple(
            replace(family, coefficients={t: a for t, a in family.coefficients.items() if t != b})
            for family in self.families
        )
        costs = {t: cost for t, cost in self.costs.items() if t != b}
        title = say("{model}, no offset", model=self.title)
        return replace(self, families=families, costs=costs, name=None, title=title)

    @property
    def has_count(self) -> bool:
        """With n in the model, as in a price of 1/n, leaving out any point changes the problem for all the others."""
        counts = (Meaning.COUNT, Meaning.POSITIVE_COUNT, Meaning.NEGATIVE_COUNT)
        return any(letter.meaning in counts for letter in self.letters)

    @cached_property
    def has_slack(self) -> bool:
        return not all(isinstance(family.penalty, Hard) for family in self.families)

    @property
    def has_unit_margin(self) -> bool:
        """Whether the constraints ask for yᵢf(xᵢ) ≥ 1, and not some other bound."""
        return all(family.bound * LABEL == family.sign for family in self.families)

    @cached_property
    def offsets(self) -> Mapping[Scalar, Given]:
        """The scalars that only shift w·φ(x), each with its factor in b: {b: 1}, or {ρ: −1} for w·φ(x) ≥ ρ."""
        found = {}
        for scalar in self.scalars:
            factor, *others = {family.coefficients.get(scalar, ZERO) / family.sign for family in self.families}
            if not others and not factor.is_per_point:
                found[scalar] = factor
        return found

    @cached_property
    def free_offset(self) -> int | None:
        """The place among the scalars of a b that costs nothing, if there is one."""
        free = (scalar for scalar in self.offsets if self.costs[scalar] == Cost() and not scalar.nonnegative)
        return next(map(self.scalars.index, free), None)

    @property
    def has_free_offset(self) -> bool:
        """Then Σβ = 0, and moving the origin of feature space changes only b."""
        return self.free_offset is not None
