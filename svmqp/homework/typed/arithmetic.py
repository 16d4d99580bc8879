"""The value of a typed formula: a number, a polynomial or a list. Limits keep every answer quick."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np

from svmqp.core.rational import apply
from svmqp.homework.typed.amount import ONE, Amount, Q, simplest
from svmqp.homework.typed.polynomial import Poly
from svmqp.reading import Unreadable, tree
from svmqp.reading.limits import excerpt
from svmqp.text.messages import say

MAX_EXPONENT = 64
_MAX_WORK = 40_000  # operations on terms
_UNIT = Amount.exactly(ONE)


@dataclass(frozen=True, slots=True)
class Signum:
    """sign(inside)"""

    inside: Poly


Worth: TypeAlias = Amount | Poly | Signum | list["Worth"]


def irrational(name: str, x: Q) -> Q:
    """√x, eˣ, ln x or tanh x, to 77 decimals."""
    return apply(name, np.array([x], dtype=object))[0]


def as_number(value: Worth) -> Amount:
    if not isinstance(value, Amount):
        raise Unreadable(say("It has a letter or a list where a number is needed."))
    return value


def as_poly(value: Worth) -> Poly:
    if isinstance(value, Signum):
        raise Unreadable(say("sign(…) must hold the whole formula."))
    return value if isinstance(value, Poly) else Poly.of([((), as_number(value))])


def flat(value: Worth) -> list[Amount]:
    """The numbers in a value, whatever its brackets."""
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [as_number(value)]


def _no_letters(name: tree.Name) -> Worth:
    raise Unreadable(say("It has “{text}” where a number is needed.", text=excerpt(name.source)))


def _negative(value: Worth) -> Worth:
    if isinstance(value, Signum):
        return Signum(-value.inside)
    return [_negative(item) for item in value] if isinstance(value, list) else -value


def _is_monomial(value: Worth) -> bool:
    return isinstance(value, Poly) and list(value.terms.values()) == [_UNIT]


class Calculator:
    """It counts its work over one answer. `meaning` gives the value of a letter, or raises."""

    def __init__(self, meaning: Callable[[tree.Name], Worth] = _no_letters) -> None:
        self.meaning, self.work = meaning, 0

    def value(self, node: tree.Node) -> Worth:
        match node:
            case tree.Digits(digits):
                return Amount.literal(digits).checked()
            case tree.Multiplication((tree.Digits(digits), tree.Exponentiation(tree.Digits("10"), power))):
                k = as_number(self.value(power)).value
                if "e" not in digits and k.q == 1 and abs(k) <= MAX_EXPONENT:  # 2.5×10⁻¹ is one number
                    return Amount.literal(f"{digits}e{k}").checked()
                return self.multiply(self.value(node.factors[0]), self.value(node.factors[1]))
            case tree.Name("e", ()):
                return self.function("exp", _UNIT)
            case tree.Name():
                return self.meaning(node)
            case tree.Negation(operand):
                return _negative(self.value(operand))
            case tree.Transpose(operand):
                return self.value(operand)
            case tree.Addition(terms):
                return reduce(self.add, map(self.value, terms))
            case tree.Multiplication(factors):
                return reduce(self.multiply, map(self.value, factors))
            case tree.Division(top, bottom):
                return self.multiply(self.value(top), self.reciprocal(self.value(bottom)))
            case tree.Exponentiation(tree.Name("e", ()), exponent):
                return self.function("exp", self.value(exponent))
            case tree.Exponentiation(base, exponent):
                return self.power(self.value(base), as_number(self.value(exponent)).value)
            case tree.Bracketed(items):
                return [self.value(item) for item in items]
            case tree.InnerProduct(left, right):
                pair = [self.value(left), self.value(right)]
                return self.multiply(*pair) if isinstance(pair[0], list) else pair  # ⟨1, 2⟩ is a vector
            case tree.Bars(operand, _, ""):
                entries: list[Worth] = [*flat(self.value(operand))]
                return self.function("sqrt", self.multiply(entries, entries))
            case tree.Call(tree.Name("sqrt" | "exp" | "log" | "tanh" as name), (argument,)):
                return self.function(name, self.value(argument))
            case tree.Call(tree.Name("max" | "min" as name), arguments):
                numbers = [as_number(self.value(argument)) for argument in arguments]
                return self._result((max if name == "max" else min)(x.value for x in numbers), *numbers)
            case tree.Call(tree.Name("sign"), (argument,)):
                return Signum(as_poly(self.value(argument)))
        raise Unreadable(say("“{text}” cannot be worked out here. Give its value.", text=excerpt(node.source)))

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > _MAX_WORK:
            raise Unreadable(say("It is too long a calculation. Simplify it first."))

    def _result(self, x: Q, *inputs: Amount) -> Amount:
        self._spend(5 + x.q.bit_length() // 4)
        return Amount.result(simplest(Amount.exactly(x).checked().value), *inputs)

    def _polynomial(self, p: Poly) -> Poly:
        return Poly.of((m, c if c.text else self._result(c.value, c)) for m, c in p.terms.items())

    def add(self, left: Worth, right: Worth) -> Worth:
        if isinstance(left, Amount) and isinstance(right, Amount):
            return self._result(left.value + right.value, left, right)
        if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
            return [self.add(a, b) for a, b in zip(left, right, strict=True)]
        p, q = as_poly(left), as_poly(right)
        self._spend(len(p.terms) + len(q.terms))
        total = p + q
        for m in q.terms:
            total[m].checked()
        return total

    def multiply(self, left: Worth, right: Worth) -> Worth:
        if isinstance(left, Amount) and isinstance(right, Amount):
            return self._result(left.value * right.value, left, right)
        if isinstance(left, list) or isinstance(right, list):
            return self._with_vector(left, right)
        p, q = as_poly(left), as_poly(right)
        self._spend(len(p.terms) * len(q.terms))
        if p.degree + q.degree > MAX_EXPONENT:
            raise Unreadable(say("Its degree is beyond {most}.", most=MAX_EXPONENT))
        for letters, rest in ((p, q), (q, p)):
            if _is_monomial(letters):  # in 0.33x the coefficient stands alone
                return Poly.of((m + n, c) for m in letters.terms for n, c in rest.terms.items())
        return self._polynomial(p * q)

    def _with_vector(self, left: Worth, right: Worth) -> Worth:
        """A multiple of a vector, or the inner product of two."""
        vector, other = (left, right) if isinstance(left, list) else (right, left)
        assert isinstance(vector, list)
        self._spend(len(vector))
        if isinstance(other, Amount):
            return [self.multiply(item, other) for item in vector]
        if not (isinstance(other, list) and vector and len(other) == len(vector)):
            raise Unreadable(say("A list can be multiplied only by a number, by x or by a list as long."))
        products = [self.multiply(a, b) for a, b in zip(vector, other, strict=True)]
        return reduce(self.add, products)

    def reciprocal(self, value: Worth) -> Amount:
        if not (divisor := as_number(value)).value:
            raise Unreadable(say("It divides by zero."))
        return self._result(1 / divisor.value, divisor)

    def function(self, name: str, value: Worth) -> Amount:
        x = as_number(value)
        if name == "sqrt" and x.value < 0:
            raise Unreadable(say("It takes the root of a negative number."))
        if name == "log" and x.value <= 0:
            raise Unreadable(say("It takes the logarithm of a number that is not positive."))
        if name == "exp":
            _require_small(x.value)
        return self._result(irrational(name, x.value), x)

    def power(self, base: Worth, k: Q) -> Worth:
        _require_small(k)
        if isinstance(base, Amount) and k.q == 2:
            base, k = self.function("sqrt", base), 2 * k
        if isinstance(base, Amount) and k < 0:
            base, k = self.reciprocal(base), -k
        if k.q != 1 or k < 0 or isinstance(base, list):
            raise Unreadable(say("It has a power that cannot be read: only whole powers and square roots can."))
        factors: list[Worth] = [_UNIT, *[base] * int(k.p)]
        return reduce(self.multiply, factors)


def _require_small(exponent: Q) -> None:
    if abs(exponent) > MAX_EXPONENT:
        raise Unreadable(say("It has an exponent beyond {most}.", most=MAX_EXPONENT))
