"""From a syntax tree to the formula that it means, with what people leave out put back in."""

import re
from dataclasses import replace
from functools import reduce

from svmqp.models.typed.algebra import MAX_DEGREE, Expanded, Sort, of_sort, too_large
from svmqp.models.typed.names import ONES, called, named, point_index
from svmqp.models.typed.shapes import COLUMN, ROW, Shaped, ShapeError
from svmqp.models.typed.vocabulary import Vocabulary, indices_of, indices_outside_sums, names_in, not_understood
from svmqp.reading import Unreadable
from svmqp.reading.limits import excerpt
from svmqp.reading.tree import (
    Addition,
    Bars,
    Call,
    Chain,
    Digits,
    Division,
    Exponentiation,
    InnerProduct,
    Multiplication,
    Name,
    Negation,
    Node,
    Summation,
    Transpose,
)
from svmqp.text.messages import say

_ENTRYWISE = re.compile(r"[∘⊙]|\\circ|\\odot")
_DOTTED = re.compile(r"[·⋅.]|\\cdot")
_MAX_EXPONENT_DIGITS = 3  # of a numeral such as 1e100


def expansion(node: Node, words: Vocabulary, within: Node | None = None) -> Shaped:
    """What the node means as a part of the statement `within`."""
    return _Reader(words, frozenset(indices_outside_sums(within or node))).read(node)


class _Reader:
    def __init__(self, words: Vocabulary, outer: frozenset[str], in_sum: bool = False) -> None:
        self.words, self.in_sum = words, in_sum
        self.outer = outer  # the indices that are in use around the node

    def read(self, node: Node) -> Shaped:
        try:
            return self._defined(node) or self._read(node)
        except ShapeError:
            message = say("The vectors and numbers in “{term}” do not fit together.", term=excerpt(node.source))
            raise Unreadable(message) from None

    def _read(self, node: Node) -> Shaped:
        match node:
            case Digits(digits) if len(digits.lower().partition("e")[2].lstrip("+-")) <= _MAX_EXPONENT_DIGITS:
                return Shaped(Expanded.of(node.value))
            case Name(raised="2"):
                return self._power(replace(node, raised=""), 2, node)
            case Name() if not node.raised.isdigit():
                return named(node, self.words)
            case Addition(terms):
                return reduce(Shaped.__add__, map(self.read, terms))
            case Negation(operand):
                return -self.read(operand)
            case Multiplication():
                return self._product(node)
            case Division(top, bottom):
                return self.read(top).entrywise(self._reciprocal(self.read(bottom), node))
            case Exponentiation(base, Digits(digits)) if digits.isdigit():
                return self._power(base, int(digits), node)
            case Exponentiation(base, Negation(Digits(digits))) if digits.isdigit():
                return self._reciprocal(self._power(base, int(digits), node), node)
            case Transpose(Digits("1")):
                return ONES.transposed()
            case Transpose(operand):
                return self.read(operand).transposed()
            case InnerProduct(left, right):
                return self.read(left).dot(self.read(right))
            case Bars():
                return self._absolute(node)
            case Call():
                return self._call(node)
            case Summation():
                return self._sum(node)
        raise not_understood(node)

    def _product(self, node: Multiplication) -> Shaped:
        factors = _with_outputs(node.factors, self.words)
        product, *rest = map(self.read, factors)
        for typed, factor in zip(factors[1:], rest, strict=True):
            if typed == Digits("1") and product.columns:
                factor = ONES
            is_alike = product.is_array and product.shape == factor.shape
            if is_alike and _ENTRYWISE.search(node.source):
                product = product.entrywise(factor)
            elif is_alike and not product.columns and self._is_dot(node):
                product = product.dot(factor)
            else:
                product = product @ factor
        return product

    def _is_dot(self, node: Multiplication) -> bool:
        """y·α is a number, but y·(w·x + b) and Σ y·α have a term for each point."""
        has_only_names = all(isinstance(factor, Name) for factor in node.factors)
        return has_only_names and not self.in_sum and bool(_DOTTED.search(node.source))

    def _reciprocal(self, divisor: Shaped, node: Node) -> Shaped:
        if not divisor.value:
            raise Unreadable(say("“{term}” divides by 0.", term=excerpt(node.source)))
        if divisor.columns or divisor.value.has_sum or divisor.value.has(Sort.W, Sort.X, Sort.NORM, Sort.SCORE):
            raise Unreadable(
                say("“{term}” divides by more than a parameter. Multiply it out.", term=excerpt(node.source))
            )
        return divisor.holding(divisor.value.reciprocal())

    def _power(self, base: Node, exponent: int, node: Node) -> Shaped:
        if exponent > MAX_DEGREE:
            raise too_large()
        if isinstance(base, Bars) and exponent == 2 and not base.order:
            inner = self.read(base.operand)
            if inner.value.is_vector or (base.double and inner.is_array):
                return inner.dot(inner)
        else:
            inner = self.read(base)
        if inner.columns:
            raise not_understood(node)
        is_loss = inner.value.has(Sort.SCORE) and len(inner.value.terms) > 1 and not inner.value.has_sum
        if self.words.keeps_squares and is_loss and exponent == 2:
            return inner.holding(inner.value.under(Sort.SQUARE))
        return reduce(Shaped.entrywise, [inner] * exponent, Shaped(Expanded.of(1)))

    def _absolute(self, node: Bars) -> Shaped:
        inner = self.read(node.operand)
        if inner.value.is_vector and node.order:
            raise Unreadable(
                say("“{term}” is not the usual length, so it has no kernel form.", term=excerpt(node.source))
            )
        if inner.value.is_vector:
            raise Unreadable(say("“{term}” must be squared, as in ½‖w‖².", term=excerpt(node.source)))
        if inner.value.has_sum or inner.columns or node.order not in ("", "1"):
            raise not_understood(node)
        value = inner.value.under(Sort.ABSOLUTE)
        if inner.rows and node.double and not node.order:
            raise not_understood(node)
        return Shaped(value.summed(ROW)) if inner.rows and node.order else inner.holding(value)

    def _call(self, node: Call) -> Shaped:
        match node.function.letter, [*node.arguments]:
            case "max", [first, second]:
                low, high = sorted([self.read(first), self.read(second)], key=lambda side: len(side.value.terms))
                if (excess := high + -low).value.has_sum or excess.value.is_vector:
                    raise not_understood(node)
                return low + excess.holding(excess.value.under(Sort.POSITIVE_PART))
            case "diag", [column]:
                return self._diagonal(self.read(column))
        if (found := called(node, self.words)) is not None:
            return found
        if len(node.function.letter) == 1 and len(node.arguments) == 1:  # h(a + b) is a product after all
            return self.read(node.function) @ self.read(node.arguments[0])
        raise not_understood(node)

    def _diagonal(self, inner: Shaped) -> Shaped:
        if not inner.rows:
            raise ShapeError
        if inner.columns:
            return Shaped(inner.value.renamed({COLUMN: ROW}), rows=True)
        return Shaped(inner.value * of_sort(Sort.SAME, ROW, COLUMN), rows=True, columns=True)

    def _sum(self, node: Summation) -> Shaped:
        """A bare Σ runs over the indices that are not in use around it."""
        is_over_all = node.start in (None, Digits("0"), Digits("1"))
        coordinates = self._coordinates(node)
        if not coordinates and isinstance(node.end, Name):
            is_over_all &= self.words.spelling(node.end) in self.words.counts
        if not is_over_all or isinstance(node.end, Digits):
            raise Unreadable(say("The sum in “{term}” must run over all the points.", term=excerpt(node.source)))
        around = self.outer | set(node.indices) | indices_outside_sums(node.body)
        body = _Reader(self.words, around, in_sum=True).read(node.body)
        value = body.value
        indices = list(node.indices) or sorted(value.free - self.outer - {ROW} or value.free)
        for condition in node.conditions:
            label, index = class_of(condition, self.words) or (0, "")
            if not label:
                raise Unreadable(
                    say("The sum in “{term}” must run over all the points, or one class.", term=excerpt(node.source))
                )
            value *= of_sort(Sort.IS_POSITIVE if label > 0 else Sort.IS_NEGATIVE, index or (*indices, ROW)[0])
        for index in indices:
            if index not in coordinates:
                value = value.summed(index)
        if node.indices and ROW in value.free:  # Σᵢ αᵢy: an index was forgotten
            raise ShapeError
        return Shaped(value)

    def _coordinates(self, node: Summation) -> set[str]:
        """The j of Σⱼ wⱼ², if it is summed here."""
        if not self.words.has_coordinates:
            return set()
        entries = [name for name in names_in([node.body]) if self.words.spelling(name) == self.words.vector]
        return {index for name in entries for index in indices_of(name)} & set(node.indices)

    def _defined(self, node: Node) -> Shaped | None:
        """What the text itself defines this name or call to be."""
        if not isinstance(node, Name | Call):
            return None
        for definition in self.words.definitions:
            head, body = definition.sides[0], definition.sides[-1]
            if type(head) is type(node) and self._key(head) == self._key(node):
                others = [other for other in self.words.definitions if other is not definition]
                value = expansion(body, replace(self.words, definitions=others), definition).value
                value = value.renamed(dict(zip(self._places(head), self._places(node), strict=True)))
                is_matrix = isinstance(node, Name) and not indices_of(node)
                return Shaped(value, rows=is_matrix, columns=is_matrix)
        return None

    def _key(self, node: Node) -> tuple[str, int]:
        name = node.function if isinstance(node, Call) else node
        assert isinstance(name, Name)
        return self.words.spelling(name), len(node.arguments) if isinstance(node, Call) else len(indices_of(name)) % 2

    def _places(self, node: Node) -> tuple[str, ...]:
        if isinstance(node, Call):
            return tuple(point_index(argument, self.words) for argument in node.arguments)
        assert isinstance(node, Name)
        return indices_of(node) or (ROW, COLUMN)


def _with_outputs(factors: tuple[Node, ...], words: Vocabulary) -> list[Node]:
    """Where the labels are tᵢ, y(xᵢ) is f(xᵢ)."""
    found: list[Node] = []
    for factor in factors:
        is_point = isinstance(factor, Name) and factor.letter == "x" and factor.source.startswith("(")
        if words.has_outputs and is_point and found[-1:] == [Name("y")]:
            found[-1] = Call(Name("f"), (factor,), source=factor.source)
        else:
            found.append(factor)
    return found


def with_whole_sums(node: Node) -> Node:
    """Σᵢ aᵢ + bᵢ is Σᵢ (aᵢ + bᵢ), since the i of bᵢ would otherwise mean nothing."""
    if not isinstance(node, Addition):
        return node
    terms: list[Node] = []
    for term in node.terms:
        extended = _extended(terms[-1], term) if terms and indices_outside_sums(term) else None
        if extended:
            terms[-1] = extended
        else:
            terms.append(term)
    return replace(node, terms=tuple(terms))


def _extended(before: Node, term: Node) -> Node | None:
    """The product before, with the term under its last Σ. After a minus sign the term's own sign is unclear."""
    source = f"{before.source} {term.source}"
    match before:
        case Summation(indices, body) if indices_outside_sums(term) == set(indices or indices_outside_sums(body)):
            return replace(before, body=Addition((body, term), source=source), source=source)
        case Multiplication((*others, last)) if extended := _extended(last, term):
            return Multiplication((*others, extended), source=source)
    return None


def class_of(condition: Node, words: Vocabulary) -> tuple[int, str] | None:
    """The label and the index in yᵢ = −1, yᵢ > 0 or i ∈ I₊; None for any other condition."""
    match condition:
        case Chain((Name() as y, bound), (sign,)) if y.letter in ("y", words.label):
            labels = {
                ("=", Digits("1")): 1,
                (">", Digits("0")): 1,
                ("=", Negation(Digits("1"))): -1,
                ("<", Digits("0")): -1,
            }
            if (sign, bound) in labels:
                return labels[sign, bound], (*indices_of(y), "")[0]
        case Chain((Name(index, ()), Name() as where), ("∈",)) if where != Name("N") or words.has_classes:
            mark = "".join(where.index) + where.marks or where.letter
            if mark in ("+", "+1", "P", "-", "-1", "N"):
                return -1 if mark[0] in "-N" else 1, index
    return None
