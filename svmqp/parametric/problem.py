"""A problem in which any number may be a formula in one letter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmqp.core.conventions import Conventions
from svmqp.core.given import Letter, Meaning, from_y
from svmqp.core.inputs import Numbers, Real, Value, parse_with_roots
from svmqp.core.instance import Instance
from svmqp.core.parameters import may_be_zero
from svmqp.core.problem import Problem
from svmqp.core.rational import Array, Number, entrywise
from svmqp.core.roots import Surd
from svmqp.errors import InputError
from svmqp.kernels import Features, Linear, Polynomial, Precision, with_parameters
from svmqp.kernels.at_point import AtPoint
from svmqp.parametric.line import Stretch
from svmqp.parametric.quotients import InLetter, NotRational, Quotient
from svmqp.parametric.ranges import SignCondition, read_ranges, restricted, where_all_hold
from svmqp.reading import tree, written
from svmqp.text.messages import say

MAX_CONSTRAINTS = 40
MAX_COORDINATES = 50
MAX_DEGREE = 24  # in the letter, of an entry of the Gram matrix
OF_KERNEL = {"kernel gamma": "gamma", "kernel coef0": "coef0"}


class _FeatureInLetter(AtPoint[Quotient], InLetter):
    def __init__(self, x: Sequence[Quotient]) -> None:
        AtPoint.__init__(self, x)
        InLetter.__init__(self, tree.Name(""))


@dataclass(frozen=True, eq=False, repr=False)
class LetteredProblem:
    """`shape` is the problem with some number in place of each formula, and so has everything but the `formulas`.

    Those go by name: "X", "y", "weights", a parameter's keyword, or one of `OF_KERNEL`.
    """

    shape: Problem
    letter: tree.Name
    formulas: Mapping[str, Array]
    divisors: Sequence[Quotient] = ()
    ranges: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.shape.program.families) * self.shape.n > MAX_CONSTRAINTS or self.shape.d > MAX_COORDINATES:
            raise InputError(
                say(
                    "A problem with a letter may have {most} points, or half as many in a regression, "
                    "and {d} coordinates.",
                    most=MAX_CONSTRAINTS,
                    d=MAX_COORDINATES,
                )
            )

    @property
    def name(self) -> str:
        return written(self.letter)

    def within(self, where: str | None) -> "LetteredProblem":
        """The same problem, for only these values of the letter."""
        return replace(self, ranges=(*self.ranges, str(where))) if where else self

    def in_conventions(self, conventions: Conventions) -> "LetteredProblem":
        """With the course's ‖w‖² and its sign of b."""
        return replace(self, shape=self.shape.with_program(conventions.stated(self.shape.program)))

    def at(self, value: Value) -> Problem:
        """The ordinary problem that it is for this value of the letter."""
        t = self.read_value(value)
        try:
            changes = {name: entrywise(lambda q: q.at(t), each).tolist() for name, each in self.formulas.items()}
        except ZeroDivisionError:
            raise InputError(
                say("At {name} = {value} the problem divides by 0.", name=self.name, value=value)
            ) from None
        of_kernel = {name: changes.pop(key) for key, name in OF_KERNEL.items() if key in changes}
        return self.shape.replace(kernel=with_parameters(self.shape.kernel, **of_kernel), **changes)

    def read_value(self, value: Value) -> Fraction | Surd:
        if (t := parse_with_roots(value)) is None:
            raise InputError(say("Give {name} as a number, such as 1/2 or sqrt(2).", name=self.name))
        return t

    def _given(self, name: str, numbers: Numbers | Real | Array) -> Array:
        """The formulas of that name, or else the numbers as constant formulas."""
        if name in self.formulas:
            return self.formulas[name]
        exact = numbers if isinstance(numbers, np.ndarray) else numbers.with_roots
        return entrywise(Quotient.of, np.array(exact, object))

    @cached_property
    def X(self) -> Array:
        return self._given("X", self.shape.points)

    @cached_property
    def y(self) -> Array:
        return self._given("y", self.shape.data(exact=True).y)

    @cached_property
    def parameters(self) -> dict[str, Array]:
        return {keyword: self._given(keyword, value) for keyword, value in self.shape.parameters.items()}

    @cached_property
    def _features(self) -> tuple[Array | None, list[Quotient]]:
        """The `features`, and what their formulas divide by."""
        kernel = self.shape.kernel
        if not isinstance(kernel, Features):
            return self.X if isinstance(kernel, Linear) else None, []
        points = [_FeatureInLetter(list(x)) for x in self.X]
        Phi = np.array([[point.value(node) for node in kernel.formulas] for point in points], object)
        return Phi, [divisor for point in points for divisor in point.divisors]

    @property
    def features(self) -> Array | None:
        """A row φ(xᵢ) for each point, if w is given in those features."""
        return self._features[0]

    @property
    def of_kernel(self) -> list[Quotient]:
        """A polynomial kernel's γ and coef0."""
        return [self._given(key, getattr(self.shape.kernel, name)).item() for key, name in OF_KERNEL.items()]

    @cached_property
    def gram(self) -> Array:
        kernel = self.shape.kernel
        is_polynomial = isinstance(kernel, Polynomial) and kernel.is_mercer
        if self.formulas.keys() & {"X", *OF_KERNEL} and not (is_polynomial or isinstance(kernel, Linear | Features)):
            raise InputError(
                say(
                    "A letter in the points or the kernel needs the linear kernel, a feature map, or a polynomial "
                    "kernel with coef0 ≥ 0."
                )
            )
        self.shape.require_convex()
        if self.shape.precision < Precision.RATIONAL:
            raise InputError(
                say("Exact formulas need kernel values and parameters that are fractions. For any C, use svmqp.path.")
            )
        if self.features is not None:
            K = self.features @ self.features.T
        elif isinstance(kernel, Polynomial):
            gamma, coef0 = self.of_kernel
            K = (self.X @ self.X.T) * gamma + coef0
            if max(entry.degree for entry in K.flat) * kernel.degree > MAX_DEGREE:
                raise NotRational
            K = K**kernel.degree
        else:
            K = entrywise(Quotient.of, self.shape.gram(exact=True))
        if any(entry.root != 1 or entry.degree > MAX_DEGREE for entry in K.flat):
            raise NotRational
        return np.asarray(K)

    @cached_property
    def weights(self) -> Array:
        return self._given("weights", self.shape.exact_weights)

    @cached_property
    def instance(self) -> Instance:
        """The program with these formulas filled in."""
        return Instance.of(self.shape.program, lambda given: given.evaluate(self._value, exact=True), self.weights)

    def _value(self, letter: Letter) -> Array:
        if letter.is_parameter:
            return self.parameters[letter.keyword]
        if letter.meaning == Meaning.SELF_KERNEL:
            return self.gram.diagonal()
        return np.asarray(from_y(letter, self.y, lambda values: (self.weights * values).sum()), object)

    @cached_property
    def domain(self) -> list[Stretch]:
        """The values that were asked about, among those for which this is a convex problem of its kind."""
        domain = where_all_hold([self._restrictions()], [Stretch()])
        for text in self.ranges:
            domain = read_ranges(text, self.letter, domain)
        if not domain:
            raise InputError(
                say(
                    "No value of {name} is left. A price such as C must be above 0, and in the range given.",
                    name=self.name,
                )
            )
        return domain

    def _restrictions(self) -> list[SignCondition]:
        instance, program = self.instance, self.shape.program
        positive = [instance.norm, *instance.price[instance.hinge | instance.squared], *self.weights[instance.counts]]
        positive += [cost for cost in instance.squared_cost if cost != 0]
        from_0: list[Quotient] = []
        for letter in program.parameters:
            if letter.meaning == Meaning.PARAMETER:
                (from_0 if may_be_zero(letter, program) else positive).append(self.parameters[letter.keyword].item())
        if self.formulas.keys() & OF_KERNEL:
            gamma, coef0 = self.of_kernel
            positive, from_0 = [*positive, gamma], [*from_0, coef0]
        everything = [*instance.bound.flat, *instance.coefficients.flat, *instance.linear_cost]
        not_0 = [*self.divisors, *self._features[1], *instance.sign.flat]
        not_0 += [Quotient(Quotient.of(each).bottom) for each in everything]
        signs: dict[str, Sequence[Quotient | Number]] = {">": positive, "≥": from_0, "≠": not_0}
        return [restricted(Quotient.of(each), sign) for sign, formulas in signs.items() for each in formulas]
