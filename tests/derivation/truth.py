"""What each letter of a worked solution should stand for, worked out from the problem alone."""

from fractions import Fraction as F
from functools import cached_property

import numpy as np
from derivation.reader import Value

import svmqp
from svmqp.core.rational import fractions, has_roots, rationals
from svmqp.kernels import Precision
from svmqp.text.numbers import coordinate, subscript


def plain(A):
    """Fractions, or floats where there are roots."""
    return A.astype(float) if has_roots(A) else fractions(A)


def numbered(letter, values):
    return {f"{letter[0]}{subscript(i + 1)}{letter[1:]}": value for i, value in enumerate(values)}


def as_vector(x):
    return x[0] if len(x) == 1 else x


class Truth:
    """Besides the problem's points there are two `probes`, at which formulas in x are tried."""

    def __init__(self, problem, conventions=None, ill_scaled=False):
        self.ill_scaled = ill_scaled  # floats of sizes at which no fixed allowance for rounding suits
        self.course = course = svmqp.core.conventions.read(conventions)
        self.problem = problem = problem.with_program(course.stated(problem.program))
        self.program, self.rows, self.n = problem.program, problem.rows.tolist(), problem.n
        self.exact = problem.precision == Precision.RATIONAL
        instance = problem.instance(exact=True)
        for name in ("sign", "coefficients", "bound", "price", "linear_cost", "squared_cost", "offset"):
            setattr(self, name, fractions(getattr(instance, name)))
        self.norm, self.instance = fractions(np.array([instance.norm]))[0], instance
        self.y = problem.exact.y
        self.probes = [np.array([F(k + shift, 7) for k in range(problem.d)]) for shift in (2, -5)]
        X = np.vstack([problem.points.exact, rationals(np.array(self.probes))])
        self.X, K = plain(X), problem.kernel.gram(X, X)
        self.K = fractions(K) if self.exact else K.astype(float)
        if problem.kernel.has_weights:
            self.Phi = plain(problem.kernel.phi(X))
        else:  # any features with these inner products will do
            sizes = np.sqrt(np.maximum(K.diagonal().astype(float), 1e-300))
            values, vectors = np.linalg.eigh(K.astype(float) / np.outer(sizes, sizes))
            self.Phi = sizes[:, None] * vectors * np.sqrt(np.maximum(values, 0))
        self.scalars = ["t" if scalar.is_radius else scalar.name for scalar in self.program.scalars]
        self.is_ball = "t" in self.scalars

    def row_of(self, x):
        return next(i for i, point in enumerate(self.X) if (point == x.x).all())

    def table(self, facts):
        return np.array(facts["multipliers"])

    def beta(self, alpha):
        return (self.sign * alpha).sum(axis=0) / self.norm

    def scores(self, alpha):
        """At the points and the probes."""
        return self.K[:, : self.n] @ self.beta(alpha)

    def pull(self, alpha):
        return [(a * alpha).sum() - cost for a, cost in zip(self.coefficients, self.linear_cost, strict=True)]

    def squared_slack(self, alpha):
        return np.where(self.instance.squared, alpha / (2 * np.where(self.price == 0, 1, self.price)), 0)

    def surplus(self, alpha, t):
        room = sum(a * value for a, value in zip(self.coefficients, t, strict=True))
        return self.sign * self.scores(alpha)[: self.n] + room - self.bound

    def D(self, alpha):
        beta = self.beta(alpha)
        value = self.norm * beta @ self.scores(alpha)[: self.n] / 2 - (self.bound * alpha).sum()
        pulls = zip(self.pull(alpha), self.squared_cost, self.program.scalars, strict=True)
        value += sum((max(p, 0) if t.nonnegative else p) ** 2 / (4 * square) for p, square, t in pulls if square)
        return value + (self.squared_slack(alpha) * alpha).sum() / 2

    def is_feasible(self, alpha):
        allowed = 0 if self.exact else 1e-9 * abs(alpha).max()
        low = ((alpha >= 0) | self.instance.equality).all()
        high = ((alpha <= self.price + allowed) | ~self.instance.hinge).all()
        pulls = zip(self.pull(alpha), self.squared_cost, self.program.scalars, strict=True)
        return low and high and all(sq or (p if t.nonnegative else abs(p)) <= allowed for p, sq, t in pulls)

    def f(self, alpha, t, i):
        """With the size of its terms."""
        terms = list(self.K[i, : self.n] * self.beta(alpha))
        if self.program.task == "enclose":
            terms = [self.sign[0, 0] * term for term in terms] + list(self.coefficients[:, 0, 0] * t)
            terms.append(-self.K[i, i] if self.is_ball else -self.bound[0, 0])
        else:
            terms += list(self.offset * t)
        return Value(sum(terms), sum(map(abs, terms)))

    @cached_property
    def given(self):
        """The names that hold in every step."""
        names = numbered("x", map(as_vector, self.X[: self.n])) | numbered("y", self.y)
        names |= {f"K{i + 1},{j + 1}": self.K[i, j] for i in range(self.n) for j in range(self.n)}
        names["k"] = lambda x, z: Value(self.K[self.row_of(x), self.row_of(z)])
        names["φ"] = lambda x: Value(as_vector(self.Phi[self.row_of(x)]), as_vector(self.sizes[self.row_of(x)]))
        weights = fractions(self.problem.exact_weights)
        names |= {"rows": self.rows, **dict.fromkeys("nl", weights.sum()), **numbered("v", weights)}
        for letter in self.program.parameters:
            value = self.problem.parameters[letter.keyword].exact
            names |= numbered(letter.name, fractions(value)) if letter.is_per_point else {letter.name: value}
        if "C₊" in names:
            names |= numbered("C", self.price[0])
        return names

    @cached_property
    def sizes(self):
        if self.problem.kernel.has_weights:
            return abs(self.Phi)
        return abs(self.Phi) + 1e-2 * np.linalg.norm(self.Phi, axis=1)[:, None]

    def at(self, probe):
        """x and its coordinates, and those of φ(x)."""
        x, z = self.X[self.n + probe], self.Phi[self.n + probe]
        names = {"x": as_vector(x), "z": as_vector(z)} | {coordinate(j): value for j, value in enumerate(x)}
        return names | {coordinate(j, "z"): value for j, value in enumerate(z)}

    def names(self, alpha, t=None):
        """Those that follow from the multipliers, and from the scalars if there are any."""
        names, beta, w = dict(self.given), self.beta(alpha), self.program.vector
        for family, row in zip(self.program.families, alpha, strict=True):
            names |= {family.multiplier: as_vector(row), **numbered(family.multiplier, row)}
        names |= numbered("β", beta * self.norm)
        size = abs(beta) @ abs(self.K[: self.n, : self.n]) @ abs(beta) + abs(self.bound * alpha).sum()
        names |= {"D": Value(self.D(alpha), size), "W": Value(-self.D(alpha), size)}
        vector, sizes = beta @ self.Phi[: self.n], abs(beta) @ self.sizes[: self.n]
        names |= {w: Value(as_vector(vector), as_vector(sizes)), **numbered(w, vector)}
        if self.exact:  # features in floats would lose what cancels
            names[f"‖{w}‖²"] = beta @ self.scores(alpha)[: self.n]
        for scalar, pull in zip(self.program.scalars, self.pull(alpha), strict=True):
            if scalar.nonnegative:
                names["δ"] = Value(max(-pull, 0), abs(alpha).sum())
        if t is None:
            return names
        t, length = np.array(t, object), beta @ self.scores(alpha)[: self.n]
        names |= dict(zip(self.scalars, t, strict=True))
        names["f"] = lambda x: self.f(alpha, t, self.row_of(x))
        if self.is_ball:
            names["R²"] = Value(t[0] + length, abs(t[0]) + length)
        m = self.surplus(alpha, t)
        slack = np.where(self.instance.counts & (self.instance.equality | (m < 0)), -m, 0 * m)
        size = abs(self.K[: self.n, : self.n]) @ abs(beta) + sum(map(abs, t)) + abs(self.bound)
        for family, row, sizes in zip(self.program.families, slack, size, strict=True):
            names |= {family.slack: Value(as_vector(row), as_vector(sizes))}
            names |= numbered(family.slack, map(Value, row, sizes))
        return names
