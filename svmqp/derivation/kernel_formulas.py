"""A kernel, or the feature map that a user typed, as a formula."""

from collections.abc import Sequence

from svmqp import reading
from svmqp.derivation.notation import Term, sum_of
from svmqp.kernels import RBF, Features, Kernel, Laplacian, Polynomial, Sigmoid
from svmqp.reading import tree
from svmqp.text.formula import (
    Applied,
    Formula,
    Numeral,
    Raised,
    Symbol,
    absolute,
    added,
    brackets,
    multiplied,
    norm,
    sqrt,
    symbols,
)
from svmqp.text.numbers import coordinate

KERNEL, PHI = symbols("k φ")


def kernel_formula(kernel: Kernel, inner: Sequence[Term], distance: Formula | None = None) -> Formula | None:
    """k, given the terms of x·z and perhaps ‖x − z‖; None for a kernel that has no such formula."""
    if isinstance(kernel, Polynomial | Sigmoid):
        argument = sum_of([*((kernel.gamma.exact * c, x) for c, x in inner), (kernel.coef0.exact, None)])
        return brackets(argument) ** kernel.degree if isinstance(kernel, Polynomial) else Symbol("tanh")(argument)
    if isinstance(kernel, RBF | Laplacian) and distance is not None:
        return Symbol("exp")(sum_of([(-kernel.gamma.exact, distance**2 if isinstance(kernel, RBF) else distance)]))
    return None


def feature_map(kernel: Features) -> list[Formula]:
    return [typeset(node) for node in kernel.formulas]


def as_factor(feature: Formula) -> Formula:
    """In brackets, unless it is a single letter or a power."""
    return feature if isinstance(feature, Symbol | Raised | Applied) else brackets(feature)


def typeset(node: tree.Node) -> Formula:
    """A typed formula in a point's coordinates, with x⁽¹⁾ for x1 and √2 for sqrt(2)."""
    match node:
        case tree.Digits(digits):
            return Numeral(digits.lower().replace("-", "−"))
        case tree.Name("x", (index,), "", "") if index.isdecimal():
            return Symbol(coordinate(int(index) - 1))
        case tree.Addition(terms):
            return added(map(typeset, terms))
        case tree.Negation(operand):
            return -typeset(operand)
        case tree.Multiplication(factors):
            return multiplied(map(typeset, factors))
        case tree.Division(top, bottom):
            return typeset(top) / typeset(bottom)
        case tree.Exponentiation(base, exponent):
            return typeset(base) ** typeset(exponent)
        case tree.Bars(operand, double, ""):
            return norm(typeset(operand)) if double else absolute(typeset(operand))
        case tree.Call(tree.Name("sqrt"), (argument,)):
            return sqrt(typeset(argument))
        case tree.Call(function, arguments):
            return typeset(function)(*map(typeset, arguments))
    return Symbol(reading.written(node))
