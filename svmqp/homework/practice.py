"""Exercises in a notebook. A cell is run before it is filled in, and again after each try, so nothing here raises."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

import numpy as np

from svmqp.core.conventions import ConventionsLike
from svmqp.core.inputs import Value, Values, read_numbers
from svmqp.core.rational import Array, fraction, rationals
from svmqp.errors import SvmqpError
from svmqp.homework.checker import Checker
from svmqp.homework.measured import FLOAT_NOISE
from svmqp.homework.ranges import Box
from svmqp.homework.result import CORRECT, Part, Result
from svmqp.homework.rounding import MAX_DRIFT, Rounding
from svmqp.homework.setting import Subject
from svmqp.homework.typed import values
from svmqp.homework.typed.amount import ONE, ZERO, show_all
from svmqp.homework.typed.arithmetic import Worth, as_number
from svmqp.reading import Unreadable
from svmqp.text.document import in_language
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import number

_SIMPLE_DENOMINATOR = 10**6

ExerciseTest = Callable[..., bool | np.bool_ | str]


@in_language
def mark(
    against: Subject | ExerciseTest | Values = None,
    /,
    *,
    hint: str = "",
    exact: bool = False,
    given: Mapping[str, object] | None = None,
    conventions: ConventionsLike = None,
    tolerance: Value | None = None,
    lang: str | None = None,
    **answers: object,
) -> Result:
    """Mark the answers that are filled in, as text or as numbers, and list those that are still None.

    mark(problem, alpha="1/4, 0, 1/4", b=None)     as `check` does
    mark([0, 0.7], hint="…", L_and_H="0, 7/10")    against the right numbers, which may be rounded
    mark(lambda c: c @ K @ c < 0, c="3, -2")       by a test, which returns True, False or what is wrong

    A test is given floats and arrays of them, or with `exact` Fractions. An answer that is a function stays one.
    """
    filled = {name: answer for name, answer in answers.items() if not _is_blank(answer)}
    waiting = tuple(name for name in answers if name not in filled)
    try:
        if not filled:
            parts = {}
        elif isinstance(against, Subject):
            parts = Checker(against, given=given, conventions=conventions, tolerance=tolerance).check(filled).parts
        elif callable(against):
            parts = {} if waiting else {", ".join(filled): _by_test(against, list(filled.values()), exact, hint)}
        else:
            right = read_numbers(against, say("The right answer"))
            parts = {name: _by_value(rationals(right.exact).ravel(), answer, hint) for name, answer in filled.items()}
    except Unreadable as failure:
        parts = dict.fromkeys(filled, Part("unreadable", say("This could not be read. {why}", why=failure)))
    except SvmqpError as failure:
        parts = dict.fromkeys(filled, Part("unreadable", say("This could not be checked. {why}", why=failure)))
    return Result(parts, waiting)


def _is_blank(answer: object) -> bool:
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def _not_yet(why: str) -> Message:
    return joined([say("Not yet."), why]) if why else say("Not yet.")


def _by_value(right: Array, answer: object, hint: str) -> Part:
    entries = values.several(values.as_text(answer), len(right)).entries
    echo = str(entries[0]) if len(entries) == 1 else show_all(entries)
    boxes = Rounding().boxes(entries, FLOAT_NOISE, ZERO if right.any() else ONE)
    # A solver's output may be off by a share of its largest entry, but that must not swamp a small one.
    smallest = min(abs(right[right != 0]), default=ONE)
    is_swamped = any(
        abs(x.value - y) > max(x.step, MAX_DRIFT * max(abs(y), smallest)) for x, y in zip(entries, right, strict=True)
    )
    if all(map(Box.holds, boxes, right)) and not is_swamped:
        return Part("correct", CORRECT, echo)
    return Part("wrong", _not_yet(hint), echo, "wrong-value")


def _by_test(test: ExerciseTest, answers: Sequence[object], exact: bool, hint: str) -> Part:
    arguments: list[object] = [answer if callable(answer) else _numbers(answer, exact) for answer in answers]
    echo = "; ".join(_echo(_numbers(answer, exact=True)) for answer in answers if not callable(answer)) or None
    try:
        verdict = test(*arguments)
        if set(np.array(verdict, object).flat) == {True}:  # (False, "why") would be true to an `if`
            return Part("correct", CORRECT, echo)
    except SvmqpError as failure:
        return Part("unreadable", say("This could not be checked. {why}", why=failure), echo)
    except Exception as error:  # an answer of the wrong shape, or a function with a slip in it
        message = say("This could not be checked. {kind}: {error}", kind=type(error).__name__, error=error)
        return Part("unreadable", message, echo)
    return Part("wrong", _not_yet(verdict if isinstance(verdict, str) else hint), echo, "wrong-value")


def _echo(numbers: float | Fraction | Array) -> str:
    if isinstance(numbers, np.ndarray):
        return f"({', '.join(map(_echo, numbers))})"
    return number(numbers)


def _numbers(answer: object, exact: bool) -> float | Fraction | Array:
    """One number, or an array with the shape that its brackets give it."""
    table = np.array(_fractions(values.shaped(values.as_text(answer))), object)
    if not all(isinstance(x, Fraction) for x in table.flat):
        raise Unreadable(say("Its rows differ in length."))
    if not exact:
        table = table.astype(float)
    return table if table.ndim else table.item()


def _fractions(value: Worth) -> object:
    """Python's 1 / 3 is a float, but 1/3 is meant."""
    if isinstance(value, list):
        return [_fractions(item) for item in value]
    x = fraction(as_number(value).value)
    simple = x.limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if float(simple) == float(x) else x
