"""Our formulas as SymPy's, built from their coefficients. Importing this file is what loads SymPy."""

import sympy
from flint import fmpq_poly

from svmqp.core.roots import Surd
from svmqp.parametric.line import Algebraic, Stretch
from svmqp.parametric.quotients import Quotient, Quotientable
from svmqp.parametric.writing import Factored, SquareRoot


def symbol(letter: str) -> sympy.Symbol:
    return sympy.Symbol(letter)


def _polynomial(p: fmpq_poly, t: sympy.Symbol) -> sympy.Expr:
    return sympy.Add(*(int(c) * t**k for k, c in enumerate(p.numer().coeffs())))


def _expression(value: Quotientable, letter: str) -> sympy.Expr:
    if not (q := Quotient.of(value)):
        return sympy.Integer(0)
    constant, factors = Factored.of(q)
    powers = [_polynomial(p, symbol(letter)) ** k for p, k in factors]
    return sympy.Mul(sympy.Rational(constant.numerator, constant.denominator), sympy.sqrt(q.root), *powers)


def on_stretch(value: Quotientable, letter: str, stretch: Stretch) -> sympy.Expr:
    """The formula; or a number, if the stretch is one value."""
    formula = _expression(value, letter)
    return formula.subs(symbol(letter), number(stretch.low)) if stretch.is_one_value and stretch.low else formula


def square_root(square: Quotient, letter: str, stretch: Stretch) -> sympy.Expr:
    outside, unsigned, inside = (on_stretch(part, letter, stretch) for part in SquareRoot.of(square, stretch))
    return outside * sympy.Abs(unsigned) * sympy.sqrt(inside)


def number(value: Algebraic) -> sympy.Expr:
    if value.exact is None:
        return sympy.CRootOf(_polynomial(value.polynomial, symbol("t")), value.index)
    terms = Surd.of(value.exact).terms.items()
    return sympy.Add(*(sympy.Rational(c.numerator, c.denominator) * sympy.sqrt(r) for r, c in terms))


def interval(stretch: Stretch) -> sympy.Set:
    low = -sympy.oo if stretch.low is None else number(stretch.low)
    high = sympy.oo if stretch.high is None else number(stretch.high)
    return sympy.Interval(low, high, not stretch.has_low, not stretch.has_high)


def union(stretches: list[Stretch]) -> sympy.Set:
    return sympy.Union(*map(interval, stretches))
