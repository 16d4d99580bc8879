"""Which names in a question are the two points, and which are functions, vectors and matrices."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeAlias

from svmqp.closure.described import Described
from svmqp.closure.terms import FunctionSort
from svmqp.reading import tree

Rows: TypeAlias = Sequence[Sequence[tree.Node]]

KERNEL_LETTERS, MAP_LETTERS = ("k", "K", "κ"), ("φ", "Φ", "ψ", "Ψ")
SET_FUNCTIONS = ("intersection", "union")
_USUAL_PAIRS = ("xz", "xy", "xt", "xu", "uv", "st", "xw", "xv", "XZ", "XY", "AB", "ST", "pq", "ab", "mn")
_USUAL_VECTORS = ("w", "u", "v", "μ")
_DOTTED = re.compile(r"[·⋅•∙]|\\cdot|\\bullet|(?<!\d)\.(?!\d)")


@dataclass
class Notation:
    points: tuple[tree.Name, tree.Name]
    functions: dict[tree.Name, FunctionSort]
    matrices: set[tree.Name]
    vectors: set[tree.Name]  # letters and functions, where the points are vectors
    dimension: tree.Name | None = None  # the letter for the number of coordinates
    numbers: set[tree.Name] = field(default_factory=set)  # a k that is not a kernel
    entries: dict[tree.Node, tree.Node] = field(default_factory=dict)  # of the matrices that are written out
    fixed_points: set[tree.Node] = field(default_factory=set)  # the x₀ of k(x, x₀)
    are_vectors: bool = False
    are_sets: bool = False

    def side_of(self, name: tree.Name) -> int | None:
        return self.points.index(name) if name in self.points else None

    def entries_of(self, node: tree.Node) -> Rows | None:
        return rows_of(self.entries.get(node, node))

    def coordinate(self, name: tree.Name) -> tuple[int, str] | None:
        """The point and the index, for a name such as x₁, z⁽ʲ⁾ or x′ᵢ."""
        places = [(replace(name, raised=""), name.raised)] if name.raised else []
        if name.index:
            places.append((replace(name, index=name.index[:-1]), name.index[-1]))
        sides = [(self.points.index(point), index) for point, index in places if point in self.points]
        return sides[0] if sides and name not in self.points else None


def rows_of(node: tree.Node) -> Rows | None:
    """The rows of [[1, 2], [2, 1]]."""
    if isinstance(node, tree.Bracketed) and node.items:
        rows = [row.items for row in node.items if isinstance(row, tree.Bracketed)]
        return rows if len(rows) == len(node.items) else None
    return None


def names_in(*nodes: tree.Node) -> list[tree.Name]:
    return list(dict.fromkeys(part for node in nodes for part in tree.walk(node) if isinstance(part, tree.Name)))


def points_of(formula: tree.Node, title: tree.Node | None) -> tuple[tree.Name, tree.Name]:
    """Those named by k(u, v) = …; or else the usual pair that the formula has."""
    match title:
        case tree.Call(_, (tree.Name() as first, tree.Name() as second)) if first != second:
            return first, second
    names = names_in(formula)
    plain = {name.letter for name in names if not name.marks}
    if "x" in plain and "z" in plain:
        return tree.Name("x"), tree.Name("z")
    for name in names:
        if name.marks in ("'", "~") and name.letter in plain and len(name.letter) == 1:
            return tree.Name(name.letter), tree.Name(name.letter, marks=name.marks)
    for u, v in map(tuple, _USUAL_PAIRS):
        if {u, v} <= plain and (u == "x" or "x" not in plain) and not _is_abstract(formula, u):
            return tree.Name(u), tree.Name(v)
    for letter in ("x", "X", "A", "S", "z", "u"):
        numbered = [name for name in names if name.letter == letter]
        if len(numbered) == 2 and all(name.index or name.raised for name in numbered):
            first_name, second_name = sorted(numbered, key=lambda name: (name.index, name.raised))
            return first_name, second_name
    return tree.Name("x"), tree.Name("z")


def _is_abstract(formula: tree.Node, letter: str) -> bool:
    """In a k1 + b k2, the letters a and b are no points."""
    calls = [
        part for part in tree.walk(formula) if isinstance(part, tree.Call) and part.function.letter in KERNEL_LETTERS
    ]
    has_kernels = any(name.letter in KERNEL_LETTERS for name in names_in(formula))
    return has_kernels and not any(name.letter == letter for name in names_in(*calls))


def _used_as_vectors(nodes: Sequence[tree.Node]) -> Iterator[tree.Node]:
    """Whatever is transposed, or stands in ⟨ ⟩ or ‖ ‖, taken apart into the terms of a sum."""
    for part in (part for node in nodes for part in tree.walk(node)):
        if isinstance(part, tree.Transpose | tree.InnerProduct) or (isinstance(part, tree.Bars) and part.double):
            waiting = list(tree.children(part))
            while waiting:
                if isinstance(inner := waiting.pop(), tree.Addition | tree.Negation):
                    waiting += tree.children(inner)
                else:
                    yield inner.function if isinstance(inner, tree.Call) else inner
        elif isinstance(part, tree.Multiplication):
            yield from _beside_transposes(part.factors)


def _beside_transposes(factors: Sequence[tree.Node]) -> Iterator[tree.Node]:
    """The a in xᵀa."""
    if len(factors) > 1 and isinstance(factors[-2], tree.Transpose):
        yield factors[-1].function if isinstance(factors[-1], tree.Call) else factors[-1]


def _matrices(formula: tree.Node, points: Sequence[tree.Name]) -> Iterator[tree.Name]:
    """A capital letter that is transposed, follows something transposed, or stands alone before a point."""
    for part in tree.walk(formula):
        candidates: list[tree.Node] = [part.operand] if isinstance(part, tree.Transpose) else []
        if isinstance(part, tree.Multiplication):
            factors = part.factors
            candidates = [b for a, b in pairwise(factors[:-1]) if isinstance(a, tree.Transpose)]
            if len(factors) == 2 and isinstance(factors[1], tree.Name | tree.Addition):
                names = set(names_in(factors[1]))
                if names and names <= set(points):
                    candidates.append(factors[0])
        for candidate in candidates:
            name = candidate.base if isinstance(candidate, tree.Exponentiation) else candidate
            if isinstance(name, tree.Name) and name.letter.isupper() and name not in points:
                yield name


def notation_of(formula: tree.Node, points: tuple[tree.Name, tree.Name], words: Described) -> Notation:
    vectors = {node for node in _used_as_vectors([formula]) if isinstance(node, tree.Name)}
    vectors |= {name for name in names_in(formula) if name.letter in _USUAL_VECTORS and not name.index}
    notation = Notation(points, words.functions, {*words.matrices, *_matrices(formula, points)}, vectors)
    notation.are_sets = any(name.letter in SET_FUNCTIONS for name in names_in(formula))
    ends = set()  # of the sums over coordinates
    for part in tree.walk(formula):
        match part:
            case tree.Summation(indices, body, _, tree.Name(letter) as end) if letter != "∞":
                if any(place and place[1] in indices for place in map(notation.coordinate, names_in(body))):
                    ends.add(end)
            case tree.Call(tree.Name(letter), arguments) if letter in KERNEL_LETTERS and set(arguments) & set(points):
                notation.fixed_points |= set(arguments) - set(points)
    if len(ends) == 1:
        notation.dimension = ends.pop()
    names, called = names_in(formula), [part.function for part in tree.walk(formula) if isinstance(part, tree.Call)]
    if set(points) & set(names):
        notation.numbers = {tree.Name(letter) for letter in KERNEL_LETTERS} - {*called, *words.functions}
    return notation


def looks_like_vectors(formula: tree.Node, notation: Notation) -> tuple[bool, bool]:
    """Whether the points may be vectors, as in x·z and ‖x‖, and whether they must be, as in xᵀz and x₁."""
    parts, names = list(tree.walk(formula)), names_in(formula)
    must = notation.are_sets or any(isinstance(part, tree.Transpose | tree.InnerProduct) for part in parts)
    must = must or any(notation.coordinate(name) for name in names if name not in notation.fixed_points)
    may = any(name in notation.matrices for name in names)
    may = may or any(isinstance(part, tree.Bars) and part.double for part in parts)
    may = may or any(isinstance(part, tree.Multiplication) and _DOTTED.search(part.source) for part in parts)
    may = may or any(name.letter in MAP_LETTERS for name in names)
    may = may or FunctionSort.VECTOR_FUNCTION in notation.functions.values()
    return may or must, must
