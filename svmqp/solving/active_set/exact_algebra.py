"""The active-set method's linear algebra in rational numbers."""

import numpy as np

from svmqp.core.rational import Array, from_flint, product, rationals, to_flint, zeros_like
from svmqp.solving.active_set.climb import Algebra, OutOfSteps, Position, SearchDirection
from svmqp.solving.form import Form


class ExactAlgebra(Algebra):
    def __init__(self, form: Form, work: float = np.inf) -> None:
        """Fractions can grow without end, so it gives up after `work`, whose unit is a few nanoseconds."""
        self.work = work
        self.form, self.geometry = form, form.geometry
        self.X = self.geometry.points.exact
        self._columns: dict[int, Array] = {}
        self._X = to_flint(self.X) if self.geometry.is_linear else None
        self._fixed = zeros_like(form.p)  # z without its free variables
        self._fixed_scores = zeros_like(form.p, self.geometry.n)

    def _kernel_columns(self, rows: Array) -> Array:
        if new := [row for row in rows.tolist() if row not in self._columns]:
            self._columns.update(zip(new, self.geometry.kernel.gram(self.X[new], self.X), strict=True))
        return np.array([self._columns[row] for row in rows.tolist()]).T

    def _times(self, variables: Array, z: Array) -> Array:
        """K[:, variables] @ z."""
        rows = self.form.row[variables]
        if self._X is None:
            return product(self._kernel_columns(rows), z)
        return from_flint(self._X * (to_flint(self.X[rows].T) * to_flint(z[:, None])))[:, 0]

    def _scores_of_fixed(self, z: Array, free: Array) -> Array:
        """The fixed variables change one at a time, and have short fractions."""
        fixed = z.copy()
        fixed[free] *= 0
        if len(changed := np.flatnonzero(fixed != self._fixed)):
            self._fixed_scores = self._fixed_scores + self._times(changed, fixed[changed] - self._fixed[changed])
            self._fixed = fixed
        return self._fixed_scores

    def position(self, z: Array, free: Array) -> Position:
        scores = self._scores_of_fixed(z, free)
        return Position(scores + self._times(free, z[free]) if len(free) else scores, np.zeros(len(scores)))

    def _membership(self, free: Array) -> Array:
        """A column for each group that has a free variable, with a 1 for each of those."""
        group = self.form.group[free]
        return rationals((group[:, None] == sorted(set(group.tolist()))[: len(self.form.sums)]).astype(int))

    def direction(self, z: Array, free: Array) -> SearchDirection:
        """Solve  K z + level = p  on the free variables, with each group's sum as it is."""
        form, geometry = self.form, self.geometry
        ridge = None if form.ridge is None else form.ridge[free]
        if ridge is not None and ridge.all() and geometry.is_linear and len(free) > geometry.dimension:
            return SearchDirection(free, self._by_ridge_regression(z, free, 1 / ridge) - z[free], False)
        if ridge is None:  # any more points than this are dependent anyway
            free = free[: int(min(len(free), geometry.dimension + len(form.sums) + 1))]
        rows, m, E = form.row[free], len(free), self._membership(free)
        M = zeros_like(z, (m + E.shape[1],) * 2)
        M[:m, :m] = product(self.X[rows], self.X[rows].T) if geometry.is_linear else self._kernel_columns(rows)[rows]
        M[:m, m:], M[m:, :m] = E, E.T
        if ridge is not None:
            M[range(m), range(m)] += ridge
        system = to_flint(M)
        words = 1 + max(entry.height_bits() for entry in M[0, :m]) / 64
        self.work -= m * m * (m + geometry.n) * words**2
        if self.work < 0:
            raise OutOfSteps
        right = np.append(form.p[free] - self._scores_of_fixed(z, free)[rows], z[free] @ E)
        try:
            return SearchDirection(free, from_flint(system.solve(to_flint(right[:, None])))[:m, 0] - z[free], False)
        except ZeroDivisionError:
            d = _null_vector(from_flint(system.rref()[0]))[:m]
            return self.ray(z, free, d, form.p[free] @ d)

    def _by_ridge_regression(self, z: Array, free: Array, weight: Array) -> Array:
        """The same system for squared slack, in the few unknowns θ = (w, levels):  z = weight·(p − w·x − level)."""
        form, E = self.form, self._membership(free)
        p, d = form.p[free], self.X.shape[1]
        fixed = np.setdiff1d(np.flatnonzero(z != 0), free)
        Psi = np.column_stack([self.X[form.row[free]], E])
        M = product(Psi.T * weight, Psi) + np.diag([1] * d + [0] * E.shape[1])
        right = product(Psi.T, weight * p) + np.append(product(self.X[form.row[fixed]].T, z[fixed]), -z[free] @ E)
        theta = from_flint(to_flint(M).solve(to_flint(right[:, None])))[:, 0]
        return np.asarray(weight * (p - product(Psi, theta)))


def _null_vector(reduced: Array) -> Array:
    """From a reduced row echelon form: the first column without a pivot is a combination of those before it."""
    k = int(np.argmin(reduced.diagonal() != 0))
    vector = zeros_like(reduced, len(reduced))
    vector[:k] = -reduced[:k, k]
    vector[k] += 1
    return vector
