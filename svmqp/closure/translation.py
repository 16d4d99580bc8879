"""From the syntax tree to terms, telling vectors from numbers."""

from collections.abc import Sequence
from dataclasses import replace

from svmqp.closure.building import (
    arbitrary,
    big,
    const,
    divided,
    dot,
    elementary,
    entry,
    minus,
    negative,
    plus,
    power,
    times,
)
from svmqp.closure.notation import KERNEL_LETTERS, MAP_LETTERS, Notation, Rows
from svmqp.closure.terms import (
    DIMENSION,
    HALF,
    MINUS_ONE,
    ONE,
    ONES,
    TWO,
    ZERO,
    Big,
    Const,
    Elementary,
    FunctionSort,
    Mapped,
    Param,
    Power,
    Term,
    Variable,
    coefficient_and_rest,
    is_vector,
    is_whole_number,
)
from svmqp.core.evaluation import IN_FLINT
from svmqp.errors import InputError
from svmqp.reading import tree
from svmqp.text.messages import Quoted, say

_OF_ONE = (*IN_FLINT, "abs", "sign")
_PARTLY_DEFINED = ("sqrt", "log", "arcsin", "arccos", "tan")
_INDICATORS = ("indicator", "δ", "I")


class Mismatch(InputError):
    """A vector stands where a number is needed, or a number where a vector is."""

    def __init__(self, node: tree.Node) -> None:
        super().__init__(
            say(
                "In {text}, vectors and numbers do not fit together. Write x·z, ‖x − z‖ or x1.",
                text=Quoted(node.source),
            )
        )


def _unknown(node: tree.Node) -> InputError:
    return InputError(say("{text} is beyond what can be decided about kernels.", text=Quoted(node.source)))


class Translator:
    """`needs` collects the parts that have no value at some points, as typed, since simplifying may lose them."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.needs: list[Term] = []
        self.dimension: int | None = None  # that of a matrix of numbers
        self.x, self.z = Variable(0, notation.are_vectors), Variable(1, notation.are_vectors)
        self._indices: dict[str, str] = {}  # of the sums that we are inside

    def number(self, node: tree.Node) -> Term:
        term = self.term(node)
        if is_vector(term):
            raise Mismatch(node)
        return term

    def _vector(self, node: tree.Node) -> Term:
        term = self.term(node)
        if self.notation.are_vectors and not is_vector(term) and term != ZERO:
            raise Mismatch(node)
        return term

    def _need(self, term: Term) -> Term:
        self.needs.append(term)
        return term

    def term(self, node: tree.Node) -> Term:
        match node:
            case tree.Digits():
                return Const(node.value)
            case tree.Name():
                return self._name(node)
            case tree.Negation(operand):
                return negative(self.term(operand))
            case tree.Addition(terms):
                return self._addition(node, [self.term(term) for term in terms])
            case tree.Multiplication(factors):
                return self._multiplication(node, factors)
            case tree.Division(top, bottom):
                return times(self.term(top), self._need(power(self.number(bottom), MINUS_ONE)))
            case tree.Exponentiation(base, exponent):
                return self._power(node, base, self.number(exponent))
            case tree.Transpose(operand):
                return self._vector(operand)
            case tree.InnerProduct(left, right):
                u, v = self._vector(left), self._vector(right)
                return dot(u, v) if self.notation.are_vectors else times(u, v)
            case tree.Bars():
                return self._length(node)
            case tree.Call(function, arguments):
                return self._call(node, function, arguments)
            case tree.Summation():
                return self._over_indices("sum", node)
            case tree.Chain((left, right), (comparator,)):
                return self._indicator(node, self.term(left), comparator, self.term(right))
        raise _unknown(node)

    def _index(self, name: tree.Name, index: str | None = None) -> str:
        """Inside a sum, Aᵢⱼ and xᵢ₊₁ change from term to term, and so must not pass for constants."""
        index = index or "".join(name.index) + name.raised
        if index not in self._indices and not self._indices.keys().isdisjoint(index):
            raise _unknown(name)
        return self._indices.get(index, index)

    def _name(self, name: tree.Name) -> Term:
        notation = self.notation
        if (side := notation.side_of(name)) is not None:
            return (self.x, self.z)[side]
        if place := notation.coordinate(name):
            point, index = (self.x, self.z)[place[0]], place[1]
            if index == "0" and name in notation.fixed_points:
                return Param(name.letter, index, notation.are_vectors)
            if not notation.are_vectors:
                raise Mismatch(name)
            return entry(point, self._index(name, index))
        if name.letter in self._indices and name == tree.Name(name.letter):
            return Param(self._indices[name.letter])
        if name in notation.matrices:
            raise InputError(say("The matrix {name} can only multiply a vector, as in xᵀAz.", name=Quoted(name.source)))
        if name.letter in ("x", "z", *(point.letter for point in notation.points)):
            raise InputError(
                say("{name} is neither of the two points. Name them, as in k(x, z) = …", name=Quoted(name.source))
            )
        if name == notation.dimension:
            return DIMENSION
        if name == tree.Name("e"):
            return elementary("exp", ONE)
        if name in notation.functions or (name.letter in KERNEL_LETTERS and name not in notation.numbers):
            is_kernel = notation.functions.get(name, FunctionSort.KERNEL) == FunctionSort.KERNEL
            return self._call(name, name, notation.points if is_kernel else notation.points[:1])
        return Param(name.letter + name.marks, self._index(name), notation.are_vectors and name in notation.vectors)

    def _addition(self, node: tree.Node, terms: Sequence[Term]) -> Term:
        """A number that is added to a vector is added to each coordinate."""
        if not any(map(is_vector, terms)):
            return plus(*terms)
        if any(term.sides and not is_vector(term) for term in terms):
            raise Mismatch(node)
        return plus(*(term if is_vector(term) else times(term, ONES) for term in terms))

    def _matrix(self, node: tree.Node) -> Mapped | None:
        match node:
            case tree.Name("I"):
                return None
            case tree.Name() if node in self.notation.entries:
                raise _unknown(node)
            case tree.Name() if node in self.notation.matrices and self.notation.are_vectors:
                return Mapped((), node.letter + "".join(node.index))
            case tree.Transpose(operand) if matrix := self._matrix(operand):
                return replace(matrix, transposed=not matrix.transposed)
            case tree.Exponentiation(base, exponent) if matrix := self._matrix(base):
                if self.term(exponent) == MINUS_ONE:
                    return replace(matrix, inverted=not matrix.inverted)
        return None

    def _multiplication(self, node: tree.Node, factors: Sequence[tree.Node]) -> Term:
        """Each two vectors make an inner product. Of the matrices between them, half go to each side."""
        done: list[Term] = []
        matrices: list[Mapped] = []
        left: Term | None = None
        written_out: tuple[Term, Rows] | None = None  # a vector, and the matrix of numbers that follows it
        for factor in factors:
            if left is not None and not matrices and (rows := self.notation.entries_of(factor)):
                written_out = left, rows
                left = None
            elif written_out is not None:
                done.append(self._bilinear(node, *written_out, self._vector(factor)))
                written_out = None
            elif factor == tree.Name("I") and factor in self.notation.matrices:
                continue
            elif matrix := self._matrix(factor):
                matrices.append(matrix)
            elif not is_vector(term := self.term(factor)):
                done.append(term)
            elif left is None:
                left, matrices = _through(matrices, term), []
            elif isinstance(factor, tree.Transpose) and len(factors) > 3:  # the matrix xzᵀ, and no inner product
                raise Mismatch(node)
            else:
                half = len(matrices) // 2
                turned = [replace(matrix, transposed=not matrix.transposed) for matrix in reversed(matrices[:half])]
                done.append(dot(_through(turned, left), _through(matrices[half:], term)))
                left, matrices = None, []
        if matrices or written_out:
            raise Mismatch(node)
        return times(*done, ONE if left is None else left)

    def _bilinear(self, node: tree.Node, u: Term, rows: Rows, v: Term) -> Term:
        """uᵀAv = Σᵢ Σⱼ Aᵢⱼuᵢvⱼ"""
        if any(len(row) != len(rows) for row in rows):
            raise InputError(say("The matrix in {text} must be square.", text=Quoted(node.source)))
        self.dimension = len(rows)
        places = [(str(i), str(j), A) for i, row in enumerate(rows, 1) for j, A in enumerate(row, 1)]
        return plus(*(times(self.number(A), entry(u, i), entry(v, j)) for i, j, A in places))

    def _power(self, node: tree.Node, base_node: tree.Node, exponent: Term) -> Term:
        base = self.term(base_node)
        if is_vector(base):
            if exponent != TWO:
                raise Mismatch(node)
            return dot(base, base)
        if not (is_whole_number(exponent) and coefficient_and_rest(exponent)[0] >= 0):
            self.needs.append(Power((base, exponent)))
        return power(base, exponent)

    def _length(self, node: tree.Bars) -> Term:
        if self.notation.are_sets:
            match node.operand:
                case tree.Call(tree.Name("intersection" | "union" as operation), (left, right)):
                    u, v = self._vector(left), self._vector(right)
                    return dot(u, v) if operation == "intersection" else minus(plus(dot(u, u), dot(v, v)), dot(u, v))
                case tree.Name() if is_vector(u := self.term(node.operand)):
                    return dot(u, u)
        u = self.term(node.operand)
        if not is_vector(u):
            return elementary("abs", u)
        if not node.order:
            return power(dot(u, u), HALF)
        size = elementary("abs", entry(u, "#0"))
        if node.order == "∞":
            return big("max", "#0", size)
        p = const(int(node.order)) if node.order.isdecimal() else Param(node.order)
        return power(big("sum", "#0", power(size, p)), power(p, MINUS_ONE))

    def _call(self, node: tree.Node, function: tree.Name, arguments: Sequence[tree.Node]) -> Term:
        word = function.letter
        match word, arguments:
            case "product", (tree.Summation() as summation,):
                return self._over_indices("product", summation)
            case _, (tree.Chain() as condition,) if word in _INDICATORS:
                return self.term(condition)
            case _, (left, right) if word in _INDICATORS:
                return self._indicator(node, self.term(left), "=", self.term(right))
            case "lcm", (left, right):
                a, b = self.number(left), self.number(right)
                return times(elementary("abs", times(a, b)), self._need(power(elementary("gcd", a, b), MINUS_ONE)))
            case (("min" | "max" | "gcd"), (_, _, *_)):
                return elementary(word, *map(self.number, arguments))
            case _, (argument,) if word in _OF_ONE and not function.index:
                t = self.number(argument)
                if word in _PARTLY_DEFINED:
                    self.needs.append(Power((t, HALF)) if word == "sqrt" else Elementary((t,), word))
                return elementary(word, t)
            case _, (argument,) if word == "log" and "".join(function.index).isdecimal():
                base = elementary("log", const(int("".join(function.index))))
                return divided(self._call(node, tree.Name("log"), [argument]), base)
            case _ if len(word) > 1:
                raise _unknown(node)
        terms = tuple(map(self.term, arguments))
        return arbitrary(terms, word + function.marks, self._index(function), self._sort(node, function, terms))

    def _sort(self, node: tree.Node, function: tree.Name, arguments: Sequence[Term]) -> FunctionSort:
        notation = self.notation
        declared = notation.functions.get(function) or notation.functions.get(replace(function, index=("i",)))
        if declared == FunctionSort.KERNEL or (declared is None and function.letter in KERNEL_LETTERS):
            if len(arguments) != 2 or is_vector(arguments[0]) != is_vector(arguments[1]):
                raise InputError(say("In {text}, a kernel needs two points.", text=Quoted(node.source)))
            return FunctionSort.KERNEL
        if declared is None and len(arguments) > 1:
            raise InputError(
                say("Say what {f} is: give “{f} is a kernel” or “{f} is any function”.", f=Quoted(function.letter).name)
            )
        if declared == FunctionSort.POSITIVE_POLYNOMIAL:
            if len(arguments) != 1 or is_vector(arguments[0]):
                raise Mismatch(node)
            return declared
        is_map = declared is None and (function.letter in MAP_LETTERS or function in notation.vectors)
        return (
            FunctionSort.VECTOR_FUNCTION
            if notation.are_vectors and (is_map or declared == FunctionSort.VECTOR_FUNCTION)
            else FunctionSort.FUNCTION
        )

    def _indicator(self, node: tree.Node, left: Term, comparator: str, right: Term) -> Term:
        if is_vector(left) != is_vector(right) or (is_vector(left) and comparator not in "=≠"):
            raise Mismatch(node)
        if comparator in "≤>":
            left, right = right, left
        if comparator in "≈∈":
            raise _unknown(node)
        holds = elementary("equal" if comparator in "=≠" else "at least", left, right)
        return holds if comparator in "=≥≤" else minus(ONE, holds)

    def _over_indices(self, operation: str, node: tree.Summation) -> Term:
        start = ONE if node.start is None else self.number(node.start)
        indices = node.indices or ("i",)
        if node.conditions or not (isinstance(start, Const) and is_whole_number(start) and start.value >= 0):
            raise _unknown(node)
        end = DIMENSION if node.end is None else self.number(node.end)
        if end.sides:
            raise _unknown(node)
        outside, count = self._indices, len(self.needs)
        self._indices = outside | {index: f"#{100 + len(outside) + k}" for k, index in enumerate(indices)}
        body, inside = self.number(node.body), self.needs[count:]
        for index in (self._indices[index] for index in reversed(indices)):
            body = big(operation, index, body, end, int(start.value))
            inside = [Big((need, end), "sum", index, int(start.value)) for need in inside]
        self._indices, self.needs[count:] = outside, inside
        return body


def _through(matrices: Sequence[Mapped], vector: Term) -> Term:
    for matrix in reversed(matrices):
        vector = replace(matrix, arguments=(vector,))
    return vector
