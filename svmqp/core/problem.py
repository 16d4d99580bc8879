"""A problem is a program together with its data. It is validated when made, and never changes."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from svmqp import mercer
from svmqp.core import scale
from svmqp.core.definite import holds_exactly
from svmqp.core.given import Given, Letter, Meaning, from_y
from svmqp.core.inputs import (
    LARGEST,
    Numbers,
    Real,
    Value,
    Values,
    read_number,
    read_points,
    read_row_numbers,
    read_vector,
)
from svmqp.core.instance import Instance
from svmqp.core.labels import read_labels
from svmqp.core.parameters import read_parameters, require_positive_factors
from svmqp.core.program import Program, Task
from svmqp.core.rational import Array, Number, floats_of, fractions, is_exact, surface
from svmqp.errors import InputError
from svmqp.kernels import Kernel, KernelLike, Linear, Precision, Precomputed, Radial, as_kernel
from svmqp.mercer import Convexity
from svmqp.text.document import MAX_ROWS, Block, Grid, Shown
from svmqp.text.messages import Message, joined, say, say_count, translated
from svmqp.text.numbers import datum, number, point, vector

LINEAR = Linear()
_NO_TUBE = read_number(0, "epsilon")


class Data(NamedTuple):
    """A problem's numbers in one arithmetic. `C` has an entry Cᵢ = C·weightᵢ per row, or is None if there is no C."""

    X: Array
    y: Array
    C: Array | None
    epsilon: Number


class Problem(Shown):
    """`X`, `y` and `weights` are read-only floats; `exact` has Fractions. Without labels, every y is +1.

    A point's weight multiplies the price of its slack, and n in a formula is the sum of the weights.
    """

    program: Program
    parameters: Mapping[str, Real | Numbers]  # by keyword
    kernel: Kernel
    points: Numbers
    labels: Array  # of a classifier: as given, one per row
    classes: Array  # the labels of −1 and of +1
    _y: Numbers
    _weights: Numbers
    _positive: object
    _is_made = False

    def __init__(
        self,
        program: Program,
        X: Values,
        y: Values | None = None,
        *,
        kernel: KernelLike = LINEAR,
        weights: Values | None = None,
        positive: object = None,
        **parameters: Values,
    ) -> None:
        self.program, self.points, self.kernel, self._positive = program, read_points(X), as_kernel(kernel), positive
        if self.X.size == 0:
            raise InputError(say("X is empty. Give a row of coordinates for each point."))
        if isinstance(self.kernel, Precomputed) and self.kernel.K is None:
            self.kernel, self.points = Precomputed(self.points), Numbers(np.arange(float(self.n))[:, None])
        self._weights = _read_weights(weights, self.n)
        self._check_kernel()
        self.kernel = self.kernel.for_points(self.points)
        if self.points.has_roots:  # they are kept if they cancel in the Gram matrix, and else rounded to many digits
            self.points = self.points.keeping_roots(self.kernel.precision(self.points) == Precision.RATIONAL)
        self._read_y(y)
        self.parameters = read_parameters(program, parameters, self.n)
        self._is_made = True
        require_positive_factors(self.instance())

    def _read_y(self, y: Values | None) -> None:
        task = self.program.task
        if (y is None) != (task == Task.ENCLOSE):
            if y is None:
                raise InputError(say("This model needs y, with a label or a target for each point."))
            raise InputError(say("This model has no labels. Leave y out."))
        if y is None:
            self._y, self.classes = Numbers(np.ones(self.n)), np.array([-1, 1])
        elif task == Task.REGRESS:
            self._y = read_vector(y, "y", self.n)
        else:
            needs_both = self.program.has_free_offset  # or b alone would put every point on its side
            self.labels, self.classes, signs = read_labels(y, self.n, self._positive, needs_both)
            if needs_both and np.ptp(signs[self.rows]) == 0:
                raise InputError(
                    say("Only one class has points of non-zero weight. A classifier needs points of two classes.")
                )
            self._y = Numbers(signs)

    def _check_kernel(self) -> None:
        X = self.X
        if isinstance(self.kernel, Precomputed) and self.kernel.K is not None:
            rows = np.arange(len(self.kernel.K.floats))
            if self.d != 1 or not np.isin(X, rows).all():
                raise InputError(say("With a Gram matrix K, write Classification(K, y, kernel=Precomputed())."))
        farthest = X[[np.einsum("ij,ij->i", X, X).argmax()]]
        with np.errstate(all="ignore"):
            size = 1 if isinstance(self.kernel, Radial) else abs(self.kernel.gram(farthest, farthest).item())
        if not size <= LARGEST**2 * self.d or (0 < abs(farthest).max() < 1 / LARGEST):
            raise InputError(
                say("The values of the {kernel} on these points do not fit in floats. Rescale X.", kernel=self.kernel)
            )

    @cached_property
    def _mercer(self) -> tuple[Convexity, Message]:
        return mercer.convexity(self.kernel, self.points.arranged(lambda X: X[self.rows]))

    @property
    def convexity(self) -> Convexity:
        """Whether the Gram matrix is positive semidefinite. It is worked out when first asked for."""
        return Convexity.PROVED if self.kernel.is_mercer else self._mercer[0]

    def require_convex(self) -> None:
        """Refuse a Gram matrix that is not positive semidefinite, showing why."""
        if self.convexity == Convexity.NOT_CONVEX:
            raise InputError(self._mercer[1])

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_made:
            raise AttributeError(
                translated(say("A problem cannot be changed. problem.replace({name}=…) makes a new one.", name=name))
            )
        super().__setattr__(name, value)

    @property
    def X(self) -> Array:
        return self.points.floats

    @property
    def y(self) -> Array:
        return self._y.floats

    @property
    def weights(self) -> Array:
        return self._weights.floats

    @property
    def exact_weights(self) -> Array:
        return self._weights.exact

    @property
    def n(self) -> int:
        return len(self.X)

    @property
    def d(self) -> int:
        return int(self.X.shape[1])

    @cached_property
    def rows(self) -> Array:
        """The rows that take part: those whose weight is not 0."""
        return np.flatnonzero(self.weights)

    @property
    def is_linear(self) -> bool:
        """Whether φ(x) is x itself, and the exact X has no roots in it."""
        return isinstance(self.kernel, Linear) and not self.points.keeps_roots

    @property
    def C(self) -> Real | None:
        """The parameter C, if the model has one."""
        C = self.parameters.get("C")
        return C if isinstance(C, Real) else None

    @property
    def epsilon(self) -> Real:
        """The parameter ε, or 0 if the model has none."""
        epsilon = self.parameters.get("epsilon")
        return epsilon if isinstance(epsilon, Real) else _NO_TUBE

    @cached_property
    def squared_diameter(self) -> float:
        return scale.squared_diameter(self.kernel, self.X[self.rows])

    @cached_property
    def _stated_unit(self) -> float | None:
        return scale.stated_unit(self.instance(), self.y)

    @property
    def unit(self) -> float:
        """The size against which an error in f(x) is judged: 1 for the margin, or the spread of the targets."""
        return self._stated_unit or self.squared_diameter / 4 or 1.0

    @property
    def margin_is_unknown(self) -> bool:
        """Whether the size of f is for the solution to decide, as with ρ. `unit` is then only the most it can be."""
        return self._stated_unit is None and self.program.radius is None

    @cached_property
    def precision(self) -> Precision:
        """How well the Gram matrix is known. One that is positive semidefinite only up to rounding counts as floats."""
        precision = self.kernel.precision(self.points)
        if any(given.has_roots for given in (self._y, self._weights, *self.parameters.values())):
            precision = min(precision, Precision.DIGITS)
        if self.kernel.is_mercer or precision == Precision.FLOAT:
            return precision
        if self.n > mercer.MAX_EXACT_ROWS:
            return Precision.FLOAT
        X = self.points.exact[self.rows]
        return precision if holds_exactly(self.kernel.gram(X, X)) else Precision.FLOAT

    def instance(self, exact: bool = False) -> Instance:
        """The program with this problem's numbers: as floats, or as exact arrays."""
        return self._exact_instance if exact else self._float_instance

    @cached_property
    def _float_instance(self) -> Instance:
        return self._fill_in(exact=False)

    @cached_property
    def _exact_instance(self) -> Instance:
        return self._fill_in(exact=True)

    def _fill_in(self, exact: bool) -> Instance:
        values = {letter: self._value(letter, exact) for letter in self.program.letters}
        weights = self._weights.exact if exact else self.weights
        return Instance.of(self.program, lambda given: given.evaluate(values.__getitem__, exact), weights)

    def value(self, given: Given, exact: bool = False) -> Number | Array:
        """A formula in the program's letters, on this data."""
        return given.evaluate(lambda letter: self._value(letter, exact), exact)

    def value_at(self, given: Given, X: Array) -> Number | Array:
        """The same at new points, in their arithmetic."""
        exact = is_exact(X)

        def value(letter: Letter) -> Number | Array:
            if letter.meaning == Meaning.SELF_KERNEL and not isinstance(self.kernel, Precomputed):
                return self.kernel.diagonal(X)
            if letter.is_per_point and not np.array_equal(floats_of(X), self.X):
                raise InputError(say("At a new point f needs {name}, which only the data has.", name=letter.name))
            return self._value(letter, exact)

        return given.evaluate(value, exact)

    def _value(self, letter: Letter, exact: bool) -> Number | Array:
        if letter.meaning == Meaning.SELF_KERNEL:
            return self.kernel.diagonal(self.points.exact if exact else self.X)
        y, weights = (part.exact if exact else part.floats for part in (self._y, self._weights))
        if not letter.is_parameter:
            return from_y(letter, y, lambda values: (weights * values).sum())
        given = self.parameters[letter.keyword]
        if isinstance(given, Real):
            return given.like(y)
        return given.exact if exact else given.floats

    def data(self, exact: bool = False) -> Data:
        """The numbers as floats, or as exact arrays."""
        X, y, weights = (part.exact if exact else part.floats for part in (self.points, self._y, self._weights))
        return Data(X, y, None if self.C is None else self.C.like(X) * weights, self.epsilon.like(X))

    @cached_property
    def exact(self) -> Data:
        """The numbers as Fractions."""
        X, y, C, epsilon = self.data(exact=True)
        return Data(surface(X), surface(y), None if C is None else surface(C), surface(epsilon))

    def gram(self, exact: bool = False) -> Array:
        """K[i, j] = k(xᵢ, xⱼ), as floats or as Fractions."""
        K: Array = self.kernel(self.points, exact=exact)
        return K

    def replace(self, **changes: object) -> Self:
        """The same problem with some arguments changed: `problem.replace(C=10)`."""
        return type(self)(**{**self._arguments(), **changes})  # type: ignore[arg-type]

    def with_program(self, program: Program, **parameters: Values) -> "Problem":
        """The same data under another statement. Its parameters keep their values, unless given here."""
        if program == self.program and not parameters:
            return self
        kept = {letter.keyword: self.parameters.get(letter.keyword) for letter in program.parameters}
        arguments = {"kernel": self.kernel, "weights": self._weights, "positive": self._positive, **kept, **parameters}
        return Problem(program, self.points, self._given_y, **arguments)  # type: ignore[arg-type]

    def without(self, rows: ArrayLike) -> Self:
        """The same problem with these rows given weight 0, so that the others keep their numbers."""
        weights = self._weights.given.copy()
        weights[read_row_numbers(rows, self.n)] = 0
        return self.replace(weights=weights)

    def with_point(self, x: Values, y: object = None, weight: Value = 1) -> Self:
        """The same problem with one more point, as its last row."""
        X, weights = [*self.points.given.tolist(), self._one_point(x)], [*self._weights.given.tolist(), weight]
        given = self._given_y
        return self.replace(X=X, y=y if given is None else [*given.tolist(), y], weights=weights)

    def with_move(self, row: int, x: Values) -> Self:
        """The same problem with one point moved to x."""
        X = self.points.given.tolist()
        X[read_row_numbers(row, self.n).item()] = self._one_point(x)
        return self.replace(X=X)

    def _one_point(self, x: Values) -> list[object]:
        return list(read_vector(x, say("The point"), self.d, say("coordinate")).given.tolist())

    @property
    def _given_y(self) -> Array | None:
        if self.program.task == Task.CLASSIFY:
            return self.labels
        return self._y.given if self.program.task == Task.REGRESS else None

    def _arguments(self) -> dict[str, object]:
        """What makes this problem again."""
        return {"program": self.program, "positive": self._positive, **self._data_arguments()}

    def _data_arguments(self) -> dict[str, object]:
        data = {"X": self.points, "y": self._given_y, "kernel": self.kernel, "weights": self._weights}
        return {**data, **self.parameters}

    @property
    def description(self) -> Message:
        """Which model this is: "soft margin, C = 1, linear kernel"."""
        values = [(letter.name, self.parameters[letter.keyword]) for letter in self.program.parameters]
        settings = [f"{name} = {number(value)}" for name, value in values if isinstance(value, Real)]
        return joined([self.program.title, *settings, self.kernel], ", ")

    @property
    def legend(self) -> list[Block]:
        """Which label is +1, unless that goes without saying."""
        if self.program.task != Task.CLASSIFY or tuple(self.classes) == (-1, 1):
            return []
        negative, positive = self.classes
        return [say("y = +1 is “{positive}” and y = −1 is “{negative}”.", positive=positive, negative=negative)]

    def _table(self) -> Grid:
        rows = range(min(self.n, MAX_ROWS))
        columns: dict[str, list[str]] = {
            say("point"): [point(i) for i in rows],
            "x": [vector(fractions(self.points.given[i, :9]), 8, write=datum) for i in rows],
        }
        per_point = {} if self.program.task == Task.ENCLOSE else {"y": self._y}
        per_point |= {name: values for name, values in self.parameters.items() if isinstance(values, Numbers)}
        if (self.weights != 1).any():
            per_point[say("weight")] = self._weights
        for name, values in per_point.items():
            columns[name] = [datum(value) for value in fractions(values.given[:MAX_ROWS])]
        return Grid.of(columns, self.n - len(rows))

    def blocks(self) -> list[Block]:
        task = {Task.CLASSIFY: say("Classification"), Task.REGRESS: say("Regression"), Task.ENCLOSE: say("Enclosure")}
        heading = say(
            "{task} of {points} in {dimensions}: {model}",
            task=task[self.program.task],
            points=say_count("{n:,} point", "{n:,} points", self.n),
            dimensions=say_count("{n:,} dimension", "{n:,} dimensions", self.d),
            model=self.description,
        )
        return [heading, self._table(), *self.legend]


def _read_weights(given: Values | None, n: int) -> Numbers:
    weights = Numbers(np.ones(n)) if given is None else read_vector(given, "weights", n)
    if weights.floats.min() < 0:
        row = weights.floats.argmin()
        raise InputError(say("The weight of {point} is negative. Use 0 to leave it out.", point=point(row)))
    if not weights.floats.any():
        raise InputError(say("Every weight is zero, which leaves no points."))
    return weights
