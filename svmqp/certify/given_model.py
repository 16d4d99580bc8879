"""A model that a question supplies: as w and b, or as a formula for f."""

from dataclasses import dataclass

import numpy as np

from svmqp import reading
from svmqp.core.inputs import Numbers, Value, Values, read_points, read_vector
from svmqp.core.rational import Array, Number, is_exact, product, rationals
from svmqp.errors import InputError
from svmqp.kernels import Features, Kernel, Linear
from svmqp.reading import tree
from svmqp.text.messages import Message, Quoted, say
from svmqp.text.numbers import number, vector


@dataclass(frozen=True, eq=False)
class GivenModel:
    """f(x) = w·φ(x) + b. The φ of a `formula` is its own terms, and then w is not the w of any problem."""

    kernel: Kernel
    d: int
    w: Array
    b: Number
    formula: str | None = None

    def scores(self, X: Numbers) -> Array:
        """w·φ(x), in the arithmetic of w."""
        Phi = rationals(self.kernel.phi(X.with_roots)) if is_exact(self.w) else self.kernel.phi(X.floats)
        return product(Phi, self.w)

    def decision_function(self, X: Values) -> Array:
        """f(x) for each row x, in floats."""
        Phi = self.kernel.phi(read_points(X, columns=self.d).floats)
        return np.asarray(Phi @ self.w.astype(float) + float(self.b))

    def __str__(self) -> Message:
        if self.formula is not None:
            return say("{formula}", formula=self.formula)
        return say("w = {w}, b = {b}", w=vector(self.w), b=number(self.b))


def read(kernel: Kernel, d: int, w: Values | None, b: Value | None, f: str | None) -> GivenModel:
    """Exact, unless w or b holds a float."""
    if (w is None) == (f is None) or (f is not None and b is not None):
        raise InputError(say("Give the model in one way: w with b, or a formula f."))
    if f is not None:
        return _from_formula(kernel, d, f)
    if not kernel.has_weights:
        raise InputError(say("With the {kernel} there is no w to give. Give a formula f, or Features.", kernel=kernel))
    given = (
        read_vector(w, "w", int(kernel.dimension(d)), say("feature")),
        read_vector(0 if b is None else b, "b", 1, say("model")),
    )
    exact = not any(numbers.came_as_floats for numbers in given)
    weights, (offset,) = (rationals(numbers.exact) if exact else numbers.floats for numbers in given)
    return GivenModel(kernel, d, weights, offset)


def _from_formula(kernel: Kernel, d: int, text: str) -> GivenModel:
    """f is the formula itself; or for an equation or an inequality, the greater side less the other."""
    node = reading.formula(text)
    sides, signs = [node], [1]
    if isinstance(node, tree.Chain):
        sides = [side for side in node.sides if not _names_f(side)]
        signs = [-1, 1] if node.comparators[-1] in ("<", "≤") else [1, -1]
    terms = Features(*map(reading.written, sides)) if len(sides) in (1, 2) else None
    if terms is None or terms.dimension(d) != len(sides):
        raise InputError(say("{text} should be one formula in x, or one equation.", text=Quoted(text)))
    factors = rationals(np.array(signs if len(sides) == 2 else [1]))
    terms.phi(np.empty((0, d)))  # which refuses a coordinate that the points lack
    polynomials = terms.polynomials(d)
    if isinstance(kernel, Linear) and polynomials and all(sum(e) <= 1 for p in polynomials for e in p.terms):
        origin_and_axes = rationals(np.eye(d + 1, d, -1, int))
        b, *ends = product(rationals(terms.phi(origin_and_axes)), factors)
        return GivenModel(kernel, d, np.array(ends) - b, b)
    return GivenModel(terms, d, factors, 0 * factors[0], _written(terms, node))


def _written(sides: Features, node: tree.Node) -> str:
    """In the coordinates x⁽ʲ⁾."""
    relation = node.comparators[-1] if isinstance(node, tree.Chain) else ""
    return f" {relation} ".join(sides.texts)


def _names_f(side: tree.Node) -> bool:
    """Whether it is the f or f(x) before the formula."""
    name = side.function if isinstance(side, tree.Call) else side
    return isinstance(name, tree.Name) and name.letter in ("f", "g", "h")
