"""What a question may supply besides its problem, as in `given={"x": "(5/2, 1)"}`: text, or Python's numbers.

x, y                  new points, and their labels
w and b, or f         a model to measure in place of the optimum; w2, b2 and f2 are a second one
phi                   the features in which w is given, if there is no problem to say so
k, where              a formula that may be a kernel, and the conditions on it
alpha, b, pair        where an SMO step starts, and the multipliers that it moves
remove, add, move, C  a change to the problem. The point is added or moved to x; `add` is its label

Judges call these functions through `Setting.once`.
"""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmqp import options, reading, smo, whatif
from svmqp.certify.margins import margins, sides
from svmqp.core.given import ONE, keyword_of
from svmqp.core.inputs import Numbers, Real, read_number, read_numbers
from svmqp.core.problem import LINEAR, Problem
from svmqp.core.program import Cost, Hard, Hinge, Task
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.homework.given_key import GivenKey
from svmqp.homework.key import Key
from svmqp.homework.setting import Setting
from svmqp.homework.typed import points as typed_points
from svmqp.homework.typed import values
from svmqp.kernels import Features, Kernel
from svmqp.models import letters
from svmqp.models.classification import HARD
from svmqp.reading import Unreadable
from svmqp.solving.methods import solve
from svmqp.solving.overlap import NotSeparableError
from svmqp.solving.steps import Trace
from svmqp.text.messages import Quoted, say

MODEL = ("w", "b", "f", "phi", "rho", "epsilon")
SECOND_MODEL = ("w2", "b2", "f2")
CHANGES = ("remove", "add", "move", "C")
_MULTIPLIER = re.compile(r"\\?alpha|α|\ba(?=_?\d)")  # a pair may be named as α₁, α₃
_ONLY_NUMBERS = re.compile(r"\[?[\d, ]+\]?")
_MOST_COORDINATES = 20  # that a formula is looked at for, when there are no points


def numbers(setting: Setting, name: str) -> Numbers:
    given = setting.given[name]
    return read_numbers(options.numbers(given, name) if isinstance(given, str) else given, name)


def _exactly(setting: Setting, name: str) -> Array | None:
    """Its numbers in a row. A float stands for its shortest decimal."""
    return numbers(setting, name).exact.ravel() if name in setting.given else None


def _b(setting: Setting, name: str) -> Fraction | None:
    """With the sign that it has in w·x + b."""
    if name not in setting.given:
        return None
    return read_number(setting.given[name], name).exact * setting.conventions.b_sign


def _unreadable(name: str, failure: Unreadable) -> InputError:
    return InputError(say("The given {name} could not be read. {why}", name=name, why=failure))


def rows(setting: Setting, name: str) -> list[int]:
    """Points, named as in an answer: from 1 in text, and from 0 in a Python list."""
    given = setting.given[name]
    try:
        text = typed_points.from_python([given] if isinstance(given, int | np.integer) else given)
        if _ONLY_NUMBERS.fullmatch(text):  # even on a line, where they could be places
            text = ", ".join(f"x{number}" for number in re.findall(r"\d+", text))
        mentions = typed_points.read(_MULTIPLIER.sub("x", text), setting.key.problem, repeats=True)
    except Unreadable as failure:
        raise _unreadable(name, failure) from None
    if not (mentions and all(len(mention.rows) == 1 for mention in mentions)):
        raise InputError(say("The given {name} must name points of the problem, such as x1, x3.", name=name))
    return [min(mention.rows) for mention in mentions]


def new_points(setting: Setting) -> Numbers | None:
    if "x" not in setting.given:
        return None
    given = setting.given["x"]
    is_several = isinstance(given, str) and ("," not in given or given.lstrip().startswith(tuple("([（")))
    x = read_numbers(reading.points(str(given), "x"), "x") if is_several else numbers(setting, "x")
    if setting.problem is None:
        return x.arranged(np.atleast_2d)
    d = setting.problem.d
    if not x.floats.size or (d > 1 and x.floats.shape[-1:] != (d,)):
        raise InputError(say("Each given point x must have as many coordinates as the problem's, which is {d}.", d=d))
    return x.arranged(lambda A: A.reshape(-1, d))


def signs_of(problem: Problem, text: str, size: int) -> list[int]:
    """Classes as ±1. They may be typed so, or by the names that the problem gives them."""
    negative, positive = (str(label).casefold() for label in problem.classes)
    names = {negative: -1, positive: 1}
    if problem.program.task == Task.ENCLOSE:
        names = {"inside": 1, "outside": -1, "outlier": -1}
    found = [names.get(str(sign).casefold(), sign) for sign in values.signs(text, size)]
    if unknown := [sign for sign in found if sign not in (1, -1)]:
        raise Unreadable(say("{name} is no class here. Write +1 or −1.", name=Quoted(unknown[0])))
    return [int(sign) for sign in found]


def new_labels(setting: Setting) -> list[int] | None:
    points = setting.once(new_points)
    if points is None:
        return None
    if setting.problem is None:
        return [int(y) for y in (setting.once(model) or setting.key).y]
    return _labels(setting, setting.problem, len(points.floats))


def _labels(setting: Setting, problem: Problem, size: int) -> list[int]:
    given = setting.given["y"]
    labels = np.ravel(np.array(given, object)).tolist()
    if len(labels) == size and set(labels) <= set(problem.classes.tolist()):
        return [1 if label == problem.classes[1] else -1 for label in labels]
    try:
        return signs_of(problem, values.as_text(given), size)
    except Unreadable as failure:
        raise _unreadable("y", failure) from None


def model(setting: Setting, suffix: str = "") -> GivenKey | None:
    w, f = _exactly(setting, f"w{suffix}"), setting.given.get(f"f{suffix}")
    if w is None and f is None:
        return None
    b = _b(setting, f"b{suffix}")
    formula = None if f is None else str(f)
    problem = setting.problem or _stand_in(setting, w, b, formula)
    keywords = [keyword_of(scalar.name) for scalar in problem.program.scalars if scalar.name != "b"]
    scalars = {keyword: str(setting.given[keyword]) for keyword in keywords if keyword in setting.given}
    return GivenKey(margins(problem, w, b, f=formula, **scalars))


def second_model(setting: Setting) -> GivenKey | None:
    return model(setting, "2")


def _stand_in(setting: Setting, w: Array | None, b: Fraction | None, f: str | None) -> Problem:
    """With no problem, a model is measured on the new points. Unless y is given, each has the label of its side."""
    phi = setting.given.get("phi")
    formulas = phi if isinstance(phi, list | tuple) else [phi]
    kernel = LINEAR if phi is None else Features(*map(str, formulas))
    X = setting.once(new_points)
    if X is None:
        X = Numbers(np.ones((1, _dimension(w, f, kernel))))
    y = np.where(sides(X, w, b, f=f, kernel=kernel).sides < 0, -1, 1)
    program = replace(HARD, costs={letters.B: Cost(squared=ONE)})  # with a cost on b, one class is enough
    problem = Problem(program, X, y, kernel=kernel)
    return problem.replace(y=_labels(setting, problem, problem.n)) if {"x", "y"} <= setting.given.keys() else problem


def _dimension(w: Array | None, f: str | None, kernel: Kernel) -> int:
    """The fewest coordinates for which the model can be worked out."""
    if kernel == LINEAR and w is not None:
        return len(w)
    for d in range(1, _MOST_COORDINATES):
        try:
            given = sides(np.ones((1, d)), w, f=f, kernel=kernel)
            given.decision_function(np.empty((0, d)))
        except InputError:
            continue
        return d
    return _MOST_COORDINATES


def step(setting: Setting) -> Trace:
    """One SMO step on the given pair, from α = 0 and b = 0 unless others are given."""
    alpha, b = _exactly(setting, "alpha"), _b(setting, "b") or 0
    return smo.trace(setting.key.problem, alpha=alpha, b=b, pair=rows(setting, "pair"), steps=1)


def boundary_moves(setting: Setting) -> bool:
    """A change that leaves no solution moves the boundary."""
    key, given = setting.key, setting.given
    named = [name for name in CHANGES if name in given]
    x = setting.once(new_points)
    if len(named) != 1 or (named[0] in ("add", "move") and (x is None or len(x.floats) != 1)):
        raise InputError(say("Give one change: remove, C, or add or move together with one point x."))
    try:
        if "remove" in given:
            return whatif.remove(key.solution, rows(setting, "remove")).boundary_changed
        if "C" in given:
            C = None if str(given["C"]) in ("None", *options.INFINITE) else read_number(given["C"], "C")
            return _with_C(key, C).boundary_changed
        assert x is not None
        if "move" in given:
            return whatif.move(key.solution, rows(setting, "move")[0], x.with_roots[0]).boundary_changed
        return whatif.add(key.solution, x.with_roots[0], _added_label(setting)).boundary_changed
    except NotSeparableError:
        return True


def _with_C(key: Key, C: Real | None) -> whatif.Change:
    """A hard problem gets slack at this price, and C = None takes all slack away."""
    if C is not None and key.program.has_slack:
        return whatif.change_C(key.solution, C)
    after = key.with_penalty(Hard()) if C is None else key.with_penalty(Hinge(letters.C), C=C)
    return whatif.Change(say("With another C"), key.solution, solve(after))


def _added_label(setting: Setting) -> object:
    problem, given = setting.key.problem, setting.given["add"]
    if problem.program.task != Task.CLASSIFY:
        return given if problem.program.task == Task.REGRESS else None
    try:
        (sign,) = signs_of(problem, values.as_text(given), 1)
    except Unreadable as failure:
        raise _unreadable("add", failure) from None
    return problem.classes[int(sign > 0)]
