"""A reader of the formulas that the steps show, so that tests judge what a student sees."""

import math
import re
from fractions import Fraction

import numpy as np

from svmqp.text import formula as f
from svmqp.text.blocks import Displayed, Grid
from svmqp.text.messages import Message


class Unread(Exception):
    """A formula has a letter without a value, or was cut short."""


class Value:
    """A number or a vector, with the size of the terms that went into it: rounding is judged against that."""

    def __init__(self, x, size=None, rounded=False):
        self.x, self.size = x, abs(x) if size is None else size
        self.rounded = rounded or any(isinstance(entry, float) for entry in np.ravel(x))

    def __add__(self, other):
        return Value(self.x + other.x, self.size + other.size, self.rounded or other.rounded)

    def __neg__(self):
        return Value(-self.x, self.size, self.rounded)

    def __mul__(self, other):
        total = np.sum if np.ndim(self.x) and np.ndim(other.x) else lambda x: x
        return Value(total(self.x * other.x), total(self.size * other.size), self.rounded or other.rounded)

    def inverse(self):
        return Value(1 / self.x, self.size / self.x**2, self.rounded)


def number(text):
    if text == "∞":
        return Value(math.inf, 0)
    digits = text.replace("−", "-").replace("½", "1/2")
    may_be_rounded = len(re.sub(r"e.*|\.", "", digits).lstrip("0")) == 7 or "." in text or "e" in text
    return Value(Fraction(digits), rounded=may_be_rounded)


FUNCTIONS = {
    "max": lambda *v: max(v, key=lambda e: e.x),
    "min": lambda *v: min(v, key=lambda e: e.x),
    "exp": lambda v: Value(math.exp(v.x), math.exp(v.x) * (1 + v.size)),
    "tanh": lambda v: Value(math.tanh(v.x), 1 + v.size),
    "sign": lambda v: v,  # the signs must be those of one and the same number
}


def evaluate(formula, names):
    """`names` has numbers and functions by their text, and under "rows" the rows that a sum runs over."""

    def of(part):
        return evaluate(part, names)

    def named(text):
        if text not in names:
            raise Unread(text)
        return names[text] if isinstance(names[text], Value) else Value(names[text])

    def place(index):
        return names.get(f"#{index}") or index

    match formula:
        case f.Numeral(text):
            return number(text)
        case f.Symbol(text) if text[-1:] == "ᵢ":
            return of(f.Symbol(text[:-1])["i"])
        case f.Symbol(text) | f.Words(text):
            return named(text)
        case f.Lowered(f.Symbol("K"), index):
            i, j = str(index).split(", ") if "," in str(index) else str(index)
            return named(f"K{place(i)},{place(j)}")
        case f.Lowered(base, f.Symbol(index)) if index.isdigit():
            return of(base[f.Numeral(index)])
        case f.Lowered(base, index):
            return named(str(base[f.Numeral(place(str(index)))]))
        case f.Negated(inner):
            return -of(inner)
        case f.Added((first, *rest)):
            return sum(map(of, rest), of(first))
        case f.Multiplied((first, *rest)):
            return math.prod(map(of, rest), start=of(first))
        case f.Ratio(top, bottom):
            return named(str(formula)) if str(top)[0] == "∂" else of(top) * of(bottom).inverse()
        case f.Raised(f.Fenced("‖", inner), f.Numeral("2")):
            return named(str(formula)) if str(formula) in names else of(inner) * of(inner)
        case f.Raised(base, exponent):
            if str(formula) in names:
                return named(str(formula))
            return math.prod([of(base)] * int(of(exponent).x), start=Value(1))
        case f.Radical(inner):
            return Value(math.sqrt(of(inner).x))
        case f.Fenced("|", inner):
            return Value(abs(of(inner).x), of(inner).size, of(inner).rounded)
        case f.Fenced("‖", inner):
            square = of(formula**2)
            return Value(math.sqrt(square.x), square.size / math.sqrt(square.x) if square.x else 0)
        case f.Fenced(_, f.Listed(items)):
            entries = list(map(of, items))
            rounded = any(entry.rounded for entry in entries)
            return Value(*(np.array([getattr(e, part) for e in entries], object) for part in ("x", "size")), rounded)
        case f.Fenced(_, inner):
            return of(inner)
        case f.Applied(function, f.Fenced(_, inner)):
            if (call := (FUNCTIONS | names).get(str(function))) is None:
                raise Unread(str(function))
            return call(*map(of, inner.items if isinstance(inner, f.Listed) else [inner]))
        case f.Summed(index, term):
            first, *rest = (evaluate(term, names | {f"#{index}": str(row + 1)}) for row in names["rows"])
            return sum(rest, first)
    raise Unread(str(formula))


def holds(left, sign, right):
    allowed = 0
    if sign == "≈" or left.rounded or right.rounded:
        allowed = (left.size + right.size) * 3e-6 + 1e-11
    if math.inf in np.ravel(abs(right.x)).tolist():
        return left.x == right.x
    difference = left.x - right.x
    if sign in "=≈":
        return bool(np.all(abs(difference) <= allowed))
    difference *= 1 if sign in "≤<" else -1
    return difference < allowed if sign in "<>" else difference <= allowed


def is_cut(formula):
    return "…" in str(formula)


def verify(formula, names):
    """Assert every relation in a chain, and count them. Only a side that was cut short goes unread."""
    last, pending, checked = None, "=", 0
    for sign, side in zip(["=", *formula.signs], formula.sides, strict=True):
        pending = sign if pending == "=" else pending
        if is_cut(side) and not (last and isinstance(side, f.Fenced) and f.DOTS in getattr(side.inner, "items", ())):
            continue
        if is_cut(side):  # of a vector, the first entries and the last are there to compare
            shown = side.inner.items.index(f.DOTS)
            ends = [*range(shown), -1]
            side, last = f.brackets(*(side.inner.items[k] for k in ends)), Value(last.x[ends], last.size[ends], True)
        value = evaluate(side, names)
        if last is not None:
            assert holds(last, pending, value), f"{formula}: {last.x} {pending} {value.x} is false"
            checked += 1
        last, pending = value, "="
    return checked


def relations(part):
    """Every equation and inequality in some blocks, but for those in tables, in the order of reading."""
    match part:
        case Message():
            inner = [part.holes[name] for name in re.findall(r"\{(\w+)", part.template)]
        case list() | tuple():
            inner = part
        case Displayed(inner) | f.Listed(inner) | f.Related(inner, ("⇒", *_)):
            pass
        case f.Related():
            return [part]
        case _:
            inner = []
    return [found for each in inner for found in relations(each)]


def columns(step):
    """A step's tables as {heading: {point: cell}}, whether the points run down or across."""
    found = {}
    for table in (block for block in step.blocks if isinstance(block, Grid)):
        rows = [table.header, *table.rows]
        for heading, *cells in zip(*rows, strict=True) if table.header[0] == "point" else table.rows:
            points = [row[0] for row in table.rows] if table.header[0] == "point" else table.header[1:]
            found.setdefault(heading, {}).update({int(str(x.index)) - 1: c for x, c in zip(points, cells, strict=True)})
    return found
