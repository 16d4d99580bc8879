"""What every kernel can do, and the kernels that +, × and a plain function make."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from svmqp.core.inputs import Numbers, Real, Value, Values, read_numbers, read_points, read_positive
from svmqp.core.rational import Array, fractions, has_roots, is_exact, product, rationals, rationals_and_roots
from svmqp.core.roots import NotASurd, Surd
from svmqp.errors import InputError
from svmqp.kernels.polynomials import Coefficient, Expansion, Exponents, NoExpansion
from svmqp.text.messages import Message, say
from svmqp.text.numbers import number

MAX_ROWS_WITH_ROOTS = 120  # beyond this, roots are rounded without asking whether they cancel in the Gram matrix


class Precision(IntEnum):
    """How well a kernel's values can be known."""

    FLOAT = 0
    DIGITS = 1  # irrational, but known to as many digits as we like
    RATIONAL = 2


class Kernel(ABC):
    """A subclass needs only `gram`. Calling a kernel on two points gives a number, and on tables a matrix."""

    @abstractmethod
    def gram(self, X: Array, Z: Array) -> Array:
        """K[i, j] = k(X[i], Z[j]). For exact arrays it is rational, and so rounded if the true values are not."""

    def gram_with_roots(self, X: Array, Z: Array) -> Array:
        """The same, but a value such as 1 + √2 is kept as it is."""
        return self.gram(X, Z)

    @property
    def is_mercer(self) -> bool:
        """Whether every Gram matrix is known to be positive semidefinite. If not, each problem checks its own."""
        return False

    @property
    def has_rounding(self) -> bool:
        """Whether its values were given as floats, so that their last digits prove nothing."""
        return False

    @property
    def has_weights(self) -> bool:
        """Whether the user chose the features, so that a solution gives its w in them."""
        return False

    def precision(self, X: Numbers) -> Precision:
        """How well the Gram matrix of these points can be known."""
        return Precision.FLOAT

    def for_points(self, X: Numbers) -> "Kernel":
        """The kernel as a problem on these points uses it."""
        return self

    def dimension(self, d: int) -> float:
        """The length of φ(x) for x with d coordinates: infinite, unless the map is explicit."""
        return math.inf

    def phi(self, X: Array) -> Array:
        """A row φ(xᵢ) for each row of X. It is exact on exact points if the kernel `has_weights`."""
        raise InputError(say("The {kernel} has no explicit feature map.", kernel=self))

    def weights(self, X: Array, beta: Array) -> Array:
        """w = Σ βᵢφ(xᵢ), for a kernel that `has_weights`. From exact arrays it is exact, with roots if φ has any."""
        return product(self.phi(X).T, beta)

    def section(self, z: Array) -> Expansion:
        """k(z, x) as a polynomial in x, for an exact point z."""
        raise NoExpansion

    def expanded(self, X: Array, beta: Array) -> dict[Exponents, Coefficient] | None:
        """Σ βᵢk(xᵢ, x) multiplied out, in β's arithmetic; None if that is no polynomial, or a very long one."""
        exact_X, exact_beta = rationals_and_roots(X[beta != 0]), rationals(beta[beta != 0])
        try:
            terms = Expansion.combined(zip(exact_beta, map(self.section, exact_X), strict=True)).terms
        except ArithmeticError:
            return None
        values = np.array(list(terms.values()), object)
        return dict(zip(terms, rationals_and_roots(values) if is_exact(beta) else values.astype(float), strict=True))

    def features(self, x: Values) -> Array:
        """φ(x) for a point, or a row φ(xᵢ) for each row of a table."""
        given = read_numbers(x, "x")
        Phi = self.phi(read_points(given.arranged(np.atleast_2d), "x").floats)
        return Phi[0] if given.floats.ndim < 2 else Phi

    def diagonal(self, X: Array) -> Array:
        """k(xᵢ, xᵢ) for each row."""
        step = 1 if is_exact(X) else 32
        return np.concatenate([self.gram(X[i : i + step], X[i : i + step]).diagonal() for i in range(0, len(X), step)])

    def __call__(self, x: Values, z: Values | None = None, *, exact: bool = False) -> Any:
        """A number for two points, a vector for a point and a table, and a matrix for two tables."""
        left, right = read_numbers(x, "x"), read_numbers(x if z is None else z, "z")
        X = left.arranged(np.atleast_2d)
        Z = read_points(right.arranged(np.atleast_2d), "z", X.floats.shape[1])
        K = self._exact_gram(X, Z) if exact else self.gram(X.floats, Z.floats)
        K = K.reshape(left.floats.shape[:-1] + right.floats.shape[:-1])
        return K if K.ndim else K.item()

    def _exact_gram(self, X: Numbers, Z: Numbers) -> Array:
        both = Numbers(np.vstack([X.floats, Z.floats]), np.vstack([X.with_roots, Z.with_roots]))
        if self.precision(X if X.floats is Z.floats else both) < Precision.RATIONAL:
            raise InputError(say("The values of the {kernel} are not fractions.", kernel=self))
        return fractions(self.gram(X.with_roots, Z.with_roots))

    def __add__(self, other: "KernelLike | Value") -> "Kernel":
        return Sum(self, _operand(other))

    def __mul__(self, other: "KernelLike | Value") -> "Kernel":
        return Product(_operand(other), self)

    __radd__, __rmul__ = __add__, __mul__
    __array_ufunc__ = None  # so that a NumPy number times a kernel comes to __rmul__

    def scaled_by(self, g: Callable[[Array], object]) -> "Kernel":
        """The kernel g(x) k(x, z) g(z)."""
        return self * Outer(g)

    def __str__(self) -> str:
        return say("{name} kernel", name=type(self).__name__)


KernelLike: TypeAlias = Kernel | Callable[[Array, Array], object]


class ExactKernel(Kernel):
    """A kernel whose formula can be worked out on fractions and square roots. Roots often cancel: √2·√2 = 2."""

    @abstractmethod
    def gram_with_roots(self, X: Array, Z: Array) -> Array: ...

    def gram(self, X: Array, Z: Array) -> Array:
        K = self.gram_with_roots(X, Z)
        return rationals(K) if is_exact(K) else K

    def precision(self, X: Numbers) -> Precision:
        if not X.has_roots:
            return Precision.RATIONAL
        if len(X.floats) > MAX_ROWS_WITH_ROOTS:
            return Precision.DIGITS
        points = X.with_roots
        try:
            rows = (rationals_and_roots(self.gram_with_roots(points[[i]], points[i:])) for i in range(len(points)))
            return Precision.DIGITS if any(map(has_roots, rows)) else Precision.RATIONAL
        except NotASurd:
            return Precision.DIGITS


# Sums and products of kernels are kernels again


def _operand(other: KernelLike | Value) -> Kernel:
    """What a kernel is added to or multiplied by."""
    if callable(other):
        return as_kernel(other)
    return Constant(read_positive(other, say("A number combined with a kernel")))


@dataclass(frozen=True)
class Constant(Kernel):
    """k(x, z) = c > 0"""

    c: Real
    is_mercer = True

    def gram(self, X: Array, Z: Array) -> Array:
        return np.full((len(X), len(Z)), self.c.like(X))

    def precision(self, X: Numbers) -> Precision:
        return Precision.DIGITS if self.c.has_roots else Precision.RATIONAL

    def dimension(self, d: int) -> float:
        return 1

    def phi(self, X: Array) -> Array:
        return np.full((len(X), 1), math.sqrt(self.c))

    def section(self, z: Array) -> Expansion:
        return Expansion.constant(self.c.like(z), len(z))

    def __str__(self) -> Message:
        return say("{formula}", formula=number(self.c))


@dataclass(frozen=True)
class _Pair(Kernel):
    first: Kernel
    second: Kernel

    @property
    def is_mercer(self) -> bool:
        return self.first.is_mercer and self.second.is_mercer

    @property
    def has_rounding(self) -> bool:
        return self.first.has_rounding or self.second.has_rounding

    def precision(self, X: Numbers) -> Precision:
        return min(self.first.precision(X), self.second.precision(X))

    def for_points(self, X: Numbers) -> Kernel:
        return type(self)(self.first.for_points(X), self.second.for_points(X))


class Sum(_Pair):
    """k₁(x, z) + k₂(x, z), whose features are those of k₁ followed by those of k₂"""

    def gram(self, X: Array, Z: Array) -> Array:
        return np.add(self.first.gram(X, Z), self.second.gram(X, Z))

    def dimension(self, d: int) -> float:
        return self.first.dimension(d) + self.second.dimension(d)

    def phi(self, X: Array) -> Array:
        return np.hstack([self.first.phi(X), self.second.phi(X)])

    def section(self, z: Array) -> Expansion:
        return self.first.section(z) + self.second.section(z)

    def __str__(self) -> Message:
        return say("({first}) + ({second})", first=self.first, second=self.second)


class Product(_Pair):
    """k₁(x, z) · k₂(x, z), whose features are all products of one of k₁'s with one of k₂'s"""

    def gram(self, X: Array, Z: Array) -> Array:
        return np.multiply(self.first.gram(X, Z), self.second.gram(X, Z))

    def dimension(self, d: int) -> float:
        return self.first.dimension(d) * self.second.dimension(d)

    def phi(self, X: Array) -> Array:
        return np.asarray(self.first.phi(X)[:, :, None] * self.second.phi(X)[:, None, :]).reshape(len(X), -1)

    def section(self, z: Array) -> Expansion:
        return self.first.section(z) * self.second.section(z)

    def __str__(self) -> Message:
        return say("({first}) × ({second})", first=self.first, second=self.second)


# A user's own functions


def as_kernel(kernel: object) -> Kernel:
    """A kernel as it is, or a function k(x, z) wrapped as one."""
    if isinstance(kernel, Kernel):
        return kernel
    if callable(kernel) and not isinstance(kernel, type):
        return Function(kernel)
    raise InputError(
        say(
            "{given} is not a kernel. Give one such as Linear() or RBF(gamma=1), or a function.",
            given=f"{kernel!r:.40}",
        )
    )


def _is_exact(sample: Callable[[], Array]) -> bool:
    """A user's function is exact if it answers Fractions with Fractions."""
    try:
        return all(isinstance(value, Fraction | Surd) for value in sample().flat)
    except (TypeError, AttributeError):  # as np.exp raises on a Fraction
        return False


def _evaluate(function: Callable[..., Array], *tables: Array) -> Array:
    """A user's function of these tables. It gets Fractions, or floats that it may overwrite. Its answer is checked."""
    exact = is_exact(tables[0])
    copies = [fractions(table) if exact else table.copy() for table in tables]
    values = read_numbers(function(*copies), say("The kernel's Gram matrix"))
    return (values.with_roots if exact else values.floats).copy()


@dataclass(frozen=True)
class Function(ExactKernel):
    """Your own k(x, z) of two points; or, if `vectorized`, of two tables, giving their Gram matrix."""

    function: Callable[[Array, Array], Any]
    vectorized: bool = False

    def _matrix(self, X: Array, Z: Array) -> Array:
        if self.vectorized:
            K = np.asarray(self.function(X, Z))
        else:
            K = np.asarray([[self.function(x.copy(), z.copy()) for z in Z] for x in X])
        if K.size != len(X) * len(Z):
            raise InputError(say("The kernel function must give one number for each pair of points."))
        return K.reshape(len(X), len(Z))

    def gram_with_roots(self, X: Array, Z: Array) -> Array:
        return _evaluate(self._matrix, X, Z)

    def precision(self, X: Numbers) -> Precision:
        ends = X.given[[0, -1]]
        if _is_exact(lambda: self._matrix(fractions(ends), fractions(ends))):
            return super().precision(X)
        return Precision.FLOAT

    def __str__(self) -> Message:
        return say("kernel given as a function")


@dataclass(frozen=True)
class Outer(ExactKernel):
    """k(x, z) = g(x) g(z)"""

    g: Callable[[Array], object]
    is_mercer = True

    def _values(self, X: Array) -> Array:
        values = np.array([self.g(x) for x in X])
        if values.size != len(X):
            raise InputError(say("The function g must give one number for each point."))
        return values

    def gram_with_roots(self, X: Array, Z: Array) -> Array:
        return np.outer(self.phi(X), self.phi(Z))

    def precision(self, X: Numbers) -> Precision:
        return super().precision(X) if _is_exact(lambda: self._values(fractions(X.given[:1]))) else Precision.FLOAT

    def dimension(self, d: int) -> float:
        return 1

    def phi(self, X: Array) -> Array:
        return _evaluate(self._values, X).reshape(len(X), 1)

    def __str__(self) -> Message:
        return say("{formula}", formula="g(x)g(z)")
