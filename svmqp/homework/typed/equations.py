"""Polynomials: boundaries and decision functions in x⁽¹⁾, x⁽²⁾, …, in x₁, x₂, … or in x, y, z; and dual objectives."""

import re
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from svmqp import reading
from svmqp.core.rational import rational
from svmqp.homework.typed.amount import ONE, Amount
from svmqp.homework.typed.arithmetic import Calculator, Signum, Worth, as_poly
from svmqp.homework.typed.clauses import EQUALS, Clause, first_reading, tidied
from svmqp.homework.typed.polynomial import Poly
from svmqp.homework.typed.prose import Topic
from svmqp.homework.typed.sides import Side
from svmqp.homework.typed.topics import Asked, Bearing, about, bearing, last_step
from svmqp.homework.typed.values import OFFSET, WEIGHTS, number_in
from svmqp.homework.typed.vectors import vector_in
from svmqp.reading import Unreadable, tree
from svmqp.reading.limits import excerpt, require_short
from svmqp.reading.signs import CLOSING, OPENING, two_ways_for_star
from svmqp.text.messages import say

_MAX_BRANCHES = 8
_PLUS_OR_MINUS = re.compile(r"±|\\pm(?![a-z])|\+/-")
_FORMULA = Asked(Topic.FORMULA, tuple("fghlFGHLD"), (Topic.COORDINATE,))
_LABELS = "".join(_FORMULA.letters) + "d"
_COORDINATES = frozenset("xXyYzZφΦ")
_RULE = re.compile(  # +1 if f(x) > 0, and otherwise −1
    r"(?i)(?P<label>[^,;]{0,60}?) if (?P<test>[^,;]{1,300}?)[,;]?(?: and)?(?: [-+\w]{1,12}){0,3} (?:otherwise|else)"
    r"[,:]?(?: [-+\w]{1,12}){0,4}\.?"
)
_SET = re.compile(r"\\?\{ ?(?:x|\([^()]{1,20}\)) ?(?::|\||\\mid\b)(?P<test>[^\n]{1,300}?)\\?\}")  # {x : f(x) = 0}
_STAR_BEFORE_FACTOR = re.compile(r"(?:alpha|[αaλ])_?\{?[\d₀-₉]{1,6}\}?\*(?:\\?alpha|[αaλ(])")  # α1*α2
_OTHER_STARS = re.compile(r"\^\{?(?:\*|\\ast|\\star)|hat|\u0302|â")
_WORKING = frozenset("wWωθbcmαβφΦkK")  # letters of the general formula, which may come before the numbers are put in


class TypedFormula(NamedTuple):
    """`poly` is f(x), or for a boundary what equals 0. A boundary given in pieces is the product of its `branches`."""

    poly: Poly
    branches: tuple[Poly, ...] = ()
    in_sign: bool = False  # whether it came as sign(f(x)), which any positive multiple of f gives too
    letter: str = "x"  # "z" if its unknowns were z₁, z₂, … or φ₁, φ₂, …


class _Coordinates:
    """Gives each letter of one answer its coordinate. The answer must keep to one way of naming them."""

    def __init__(self, clauses: list[Clause], d: int) -> None:
        nodes = [node for clause in clauses for side in clause.sides if side.node for node in tree.walk(side.node)]
        names = [node for node in nodes if isinstance(node, tree.Name) and node.letter in _COORDINATES]
        is_numbered = any(name.letter not in "yY" and "".join(name.index).isdigit() for name in names)
        has_first = any(name.raised == "1" for name in names)
        self.d = d
        # Beside y, or on a line, x^(2) is a square.
        self.raised_is_index = has_first or (d > 1 and not any(name.letter in "yY" for name in names))
        self.y_is_label = d == 1 or is_numbered or has_first
        self.used: set[str] = set()
        # Nobody writes a first power, so x¹ + x² has two coordinates.
        self.power_is_index = d > 1 and tree.Exponentiation(tree.Name("x"), tree.Digits("1")) in nodes

    def __call__(self, name: tree.Name) -> Worth:
        letter, index, power = name.letter.lower().replace("φ", "z"), "".join(name.index), name.raised
        if self.raised_is_index and not index:
            index, power = power, ""
        if index.isdigit() and letter in "xz":
            system, k = letter, int(index)
        elif not index and letter in "xyz":
            system, k = "xyz", "xyz".index(letter) + 1
        else:
            system, k = "", 0
        self.used.add("x" if self.d == 1 and system == "xyz" else system)
        if not 1 <= k <= self.d or len(self.used) > 1 or (system == "xyz" and self.d > 3) or power.isalpha():
            raise self.stranger(name)
        symbol = Poly.symbol(f"x{k}")
        return Calculator().power(symbol, rational(int(power))) if power else symbol

    def stranger(self, name: tree.Name) -> Unreadable:
        if self.d == 1:
            return Unreadable(say("It has “{text}”, but its only unknown should be x.", text=excerpt(name.source)))
        message = say("It has “{text}”, but its unknowns should be x1 to x{d}.", text=excerpt(name.source), d=self.d)
        return Unreadable(message)

    def written_out(self, node: tree.Node) -> tree.Node:
        """(1, 2)·x becomes (1, 2)·(x₁, x₂)."""
        x = tree.Bracketed(tuple(tree.Name("x", (str(k + 1),)) for k in range(self.d)))
        match node:
            case tree.Exponentiation(tree.Name("x", ()), tree.Digits(digits)) if self.power_is_index:
                return tree.Name("x", (digits,), source=node.source)
            case tree.Division(top):
                return replace(node, top=self.written_out(top))
            case tree.Addition(terms):
                return replace(node, terms=tuple(map(self.written_out, terms)))
            case tree.Negation(operand):
                return replace(node, operand=self.written_out(operand))
            case tree.Call(_, arguments):
                return replace(node, arguments=tuple(map(self.written_out, arguments)))
            case tree.Multiplication(factors) if any(isinstance(_untransposed(f), tree.Bracketed) for f in factors):
                return replace(node, factors=tuple(x if _untransposed(f) == tree.Name("x") else f for f in factors))
            case tree.Multiplication(factors):
                return replace(node, factors=tuple(map(self.written_out, factors)))
            case tree.InnerProduct(tree.Bracketed(), tree.Name("x", ())):
                return replace(node, right=x)
        return node


def _untransposed(node: tree.Node) -> tree.Node:
    return node.operand if isinstance(node, tree.Transpose) else node


def _is_label(side: Side, y_is_label: bool) -> bool:
    """Whether the side only names the formula: f(x), H, "the boundary"."""
    letters = _LABELS + "yY" if y_is_label else _LABELS
    if side.names:
        return len(side.names) == 1 and side.names[0].letter in letters
    match side.node:
        case tree.Call(tree.Name(letter)) | tree.Multiplication((tree.Name(letter), tree.Name("x", ()))):
            return letter in letters + "y" and side.tokens[-1].kind == ")"
    return side.is_prose


def _terms(clause: Clause, coordinates: _Coordinates, y_is_label: bool) -> list[Worth]:
    """The sides of the clause that are formulas in the coordinates, and not its name or its general form."""
    has_sign = any(token.text == "sign" for side in clause.sides for token in side.tokens)
    sides = list(clause.sides)
    while len(sides) > 1 and sides[-1].is_filler:
        sides.pop()
    *earlier, last = sides
    if earlier and last.node and _is_label(last, y_is_label):
        *earlier, last = earlier
    kept = [side for side in earlier if not (_is_label(side, y_is_label or has_sign) or side.letters & _WORKING)]
    calculator = Calculator(coordinates)
    return [calculator.value(coordinates.written_out(side.parsed())) for side in (*kept, last)]


def _inside(value: Worth) -> Poly:
    return value.inside if isinstance(value, Signum) else as_poly(value)


def _is_general(clause: Clause) -> bool:
    """Whether it is still w·x + b = 0, with no numbers put in."""
    formulas = [side for side in clause.sides if side.letters & _COORDINATES and not _is_label(side, False)]
    return all(side.letters & (_WORKING - _COORDINATES) for side in formulas)


def _from_w_and_b(clauses: list[Clause], d: int, b_sign: int) -> Poly | None:
    """w = …, b = … stands for w·x + b, or for w·x − b if the course or the answer itself writes so."""
    are_given = all(any(bearing(clause, asked) == Bearing.NAMED for clause in clauses) for asked in (WEIGHTS, OFFSET))
    formulas = [clause for clause in clauses if bearing(clause, _FORMULA) in (Bearing.NAMED, Bearing.UNNAMED)]
    if not are_given or not all(map(_is_general, formulas)):
        return None
    w_sign = 1
    for clause in formulas:
        w_sign, b_sign = _signs_of_w_and_b(clause) or (w_sign, b_sign)
    w, (b,) = vector_in(clauses, WEIGHTS, d), number_in(clauses, OFFSET).entries
    return Poly.linear([x if w_sign > 0 else -x for x in w], b if b_sign > 0 else -b)


def _signs_of_w_and_b(clause: Clause) -> tuple[int, int] | None:
    """In a general formula, once both are on one side: (1, −1) for w·x − b, and (1, 1) for w·x = −b."""
    signs: dict[str, tuple[Side, int]] = {}
    for side in clause.sides:
        sign, outside = 1, [1]  # of this term, and of each bracket around it
        for token in side.tokens:
            if token.kind in ("+", "-"):
                sign = outside[-1] if token.kind == "+" else -outside[-1]
            elif token.kind in OPENING:
                outside.append(sign)
            elif token.kind in CLOSING and len(outside) > 1:
                sign = outside.pop()
            elif token.kind == "letter" and token.text in (*WEIGHTS.letters, "b"):
                signs.setdefault("b" if token.text == "b" else "w", (side, sign))
    if len(signs) < 2:
        return None
    (w_side, w_sign), (b_side, b_sign) = signs["w"], signs["b"]
    return w_sign, b_sign if b_side is w_side else -b_sign


def _is_multiple(p: Poly, q: Poly) -> bool:
    m = next(iter(p.terms))
    return p.terms.keys() == q.terms.keys() and all(p[k].value * q[m].value == q[k].value * p[m].value for k in p.terms)


def _same_values(p: Poly, q: Poly) -> bool:
    return all(p[m].agrees_with(q[m]) for m in p.terms.keys() | q.terms.keys())


def _zero_of(clause: Clause, coordinates: _Coordinates) -> Poly:
    """What the clause says is 0. Its last term equals the nearest formula before it, or else the first."""
    *earlier, last = map(_inside, _terms(clause, coordinates, coordinates.y_is_label))
    inequalities = [relation for relation in clause.relations if relation not in EQUALS]
    if not last.degree:
        earlier = [p for p in earlier if p.degree]
        has_working = len(clause.sides) > 2 and clause.sides[-2].letters & _WORKING
        is_in_doubt = has_working and clause.sides[-2].letters & _COORDINATES
        if is_in_doubt or len(inequalities) > 1 or not all(_is_multiple(p, earlier[0]) for p in earlier):
            raise Unreadable(say("It has several equations in one chain. Give the boundary's alone."))
        earlier = earlier[-1:]
    is_named = len(earlier) + 1 < len(clause.sides)
    if earlier and not (is_named and _same_values(earlier[0], last)):
        p = earlier[0] + -last
    elif coordinates.d == 1 and not last.degree and all(side.is_prose for side in clause.sides[:-1]):
        p = Poly.symbol("x1") + -last  # on a line, a number is a place
    else:
        p = last
    if not p.degree or "≠" in clause.relations:
        raise Unreadable(say("It should be an equation in x, such as x1 + x2 = 4."))
    return p


def with_both_signs(text: str) -> str:
    """x = 4 ± 1 becomes x = 4 + 1; x = 4 − 1."""
    require_short(text)
    if len(_PLUS_OR_MINUS.findall(text)) != 1:
        return text
    return f"{_PLUS_OR_MINUS.sub('+', text)}; {_PLUS_OR_MINUS.sub('-', text)}"


def _one_formula(text: str) -> str:
    """The text without a line break before a sign, and without the words around a rule or the braces of a set."""
    text = re.sub(r"(?<=[\w)}]) ?\n ?(?=[-+] [^=\n]{1,300}(?:\n|$|= ?0))", " ", tidied(text))
    return _SET.sub(r"\g<test>", text)


def boundary(text: str, d: int, b_sign: int, curved: bool) -> TypedFormula:
    """An equation, an inequality or a formula that is to be 0. Only a `curved` boundary may come in several pieces."""

    def interpret(clauses: list[Clause]) -> TypedFormula:
        if line := _from_w_and_b(clauses, d, b_sign):
            if not line.degree:
                raise Unreadable(say("w = 0 gives no boundary."))
            return TypedFormula(line, (line,))
        steps = about(clauses, _FORMULA, named_only=False)
        clauses = last_step(steps)
        unknowns = _unknowns(clauses)
        if d > 1 and any(_unknowns([step]) > unknowns for step in steps if not _is_general(step)):
            raise Unreadable(say("Its last equation has fewer unknowns than those before. Give the boundary's alone."))
        coordinates = _Coordinates(clauses, d)
        branches: list[Poly] = []
        for clause in clauses:
            p = _zero_of(clause, coordinates)
            if not any(_is_multiple(p, other) for other in branches):  # the same equation, simplified
                branches.append(p)
            if len(branches) > (_MAX_BRANCHES if curved else 1):
                raise Unreadable(say("It gives several different boundaries."))
        if not curved and d > 1 and "xyz" in coordinates.used and branches[0].degree > 1:
            raise Unreadable(say("Is x² a square or the second coordinate? Write the coordinates as x1 and x2."))
        has_y = any(side.names == [tree.Name("y")] for clause in clauses for side in clause.sides)
        if d == 2 and has_y and "x" in coordinates.used and not any("x2" in m for m in branches[0].terms):
            raise Unreadable(say("Is y the second coordinate? Write the coordinates as x1 and x2."))
        factors: list[Worth] = list(branches)
        product = as_poly(reduce(Calculator().multiply, factors))
        return TypedFormula(product, tuple(branches), letter="z" if "z" in coordinates.used else "x")

    text = _one_formula(text)
    if rule := _RULE.fullmatch(text):
        text = rule["test"]
    return first_reading(with_both_signs(text), interpret, f"{_example(d)} = 0")


def _example(d: int) -> str:
    return "7x + 9" if d == 1 else "7x1 − 5x2 + 9"


def _unknowns(clauses: list[Clause]) -> set[tree.Name]:
    """The coordinates in the clauses, but for the x of f(x)."""
    sides = [side for clause in clauses for side in clause.sides if not _is_label(side, False)]
    nodes = [node for side in sides if side.node for node in tree.walk(side.node)]
    return {node for node in nodes if isinstance(node, tree.Name) and node.letter in _COORDINATES}


def decision(text: str, d: int, b_sign: int) -> TypedFormula:
    def interpret(clauses: list[Clause]) -> TypedFormula:
        if line := _from_w_and_b(clauses, d, b_sign):
            return TypedFormula(line)
        clause, *more = last_step(about(clauses, _FORMULA, named_only=False))
        if more or set(clause.relations) - EQUALS - {"≥", ">"}:
            raise Unreadable(say("It should be one formula."))
        coordinates = _Coordinates([clause], d)
        *earlier, last = _terms(clause, coordinates, bool(clause.relations))
        if earlier and not _inside(last).terms:  # f(x) = … = 0
            *earlier, last = earlier
        is_named = _is_label(clause.sides[0], True)
        if earlier and not _is_restated(_inside(earlier[-1]), _inside(last), is_named):
            raise Unreadable(say("It is an equation, where a formula for f(x) is needed."))
        letter = "z" if "z" in coordinates.used else "x"
        is_test = bool(set(clause.relations) - EQUALS)  # f(x) > 0 is as true of any positive multiple
        return TypedFormula(_inside(last), in_sign=is_test or isinstance(last, Signum), letter=letter)

    text = _one_formula(text)
    if (rule := _RULE.fullmatch(text)) and re.fullmatch(r"(?:.*[= ])?\+?1", rule["label"]):
        text = rule["test"]
    return first_reading(text, interpret, f"f(x) = {_example(d)}")


def _is_restated(before: Poly, last: Poly, is_named: bool) -> bool:
    """Whether "before = last" is a step of working, and not an equation such as x1 + x2 = 4."""
    return bool(last.degree) and (is_named or before.terms.keys() == last.terms.keys())


def in_multipliers(text: str, n: int, starred: bool = False) -> Poly:
    """A polynomial in α₁, …, αₙ, whose monomials are named x1, …, xn. A min or max before it is dropped.

    If there are `starred` multipliers, α₁*, …, αₙ* are the next n.
    """

    def multiplier(name: tree.Name) -> Worth:
        index = "".join(name.index)
        if name.letter not in "αaλ" or not index.isdigit() or not 1 <= int(index) <= n or name.raised not in ("", "2"):
            message = say("It has “{text}”, but its unknowns should be α1 to α{n}.", text=excerpt(name.source), n=n)
            raise Unreadable(message)
        k = int(index) + n if starred and set(name.marks) & {"*", "^"} else int(index)
        return Poly.of([((f"x{k}",) * (2 if name.raised else 1), Amount.exactly(ONE))])

    def interpret(clauses: list[Clause]) -> Poly:
        clause, *more = last_step(clauses)
        if not all(map(_is_constraint, more)) or set(clause.relations) - EQUALS:
            raise Unreadable(say("It should be one formula."))
        return as_poly(Calculator(multiplier).value(clause.sides[-1].parsed()))

    text = _one_formula(text)
    if starred and (star := _STAR_BEFORE_FACTOR.search(text)) and not _OTHER_STARS.search(text):
        raise two_ways_for_star(star[0])
    if re.match(r"[^=]{0,40}?(?:min|max)", text, re.IGNORECASE):
        return as_poly(Calculator(multiplier).value(reading.optimisation(text).objective))
    return first_reading(text, interpret, "7a1^2 − 5a1a2 + 9a2")


def _is_constraint(clause: Clause) -> bool:
    """The α₁ and the α₂ ≥ 0 of "α₁, α₂ ≥ 0"."""
    return bool(set(clause.relations) - EQUALS) or (not clause.relations and bool(clause.sides[0].names))
