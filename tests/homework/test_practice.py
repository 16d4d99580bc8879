"""An exercise in a notebook takes text or numbers, checks what is there, and never raises."""

from fractions import Fraction

import numpy as np
import pytest

import svmqp
from svmqp.homework import mark

THREE = svmqp.examples.load("three-points")


def status(result):
    (part,) = result.parts.values()
    return part.status


def test_the_parts_given_so_far_are_checked():
    result = mark(THREE, alpha="1/4, 0, 1/4", w=None, b=...)
    assert (status(result), result.waiting, result.correct) == ("correct", ("w", "b"), False)
    assert "1 of 3 correct" in result.text()
    assert mark(THREE, b="").text() == "Not answered yet: b."
    assert mark(THREE, b=-2).correct


@pytest.mark.parametrize("answer", ["1/3, 0", "(1/3; 0)", [1 / 3, 0], ["1/3", 0], np.array([1 / 3, 0]), "c = 1/3 0"])
def test_text_and_numbers_are_the_same(answer):
    assert mark(lambda c: np.allclose(c, [1 / 3, 0]), c=answer).correct
    assert mark(lambda c: list(c) == [Fraction(1, 3), 0], exact=True, c=answer).correct
    assert mark(["1/3", 0], c=answer).correct
    assert status(mark(["1/3", 1], c=answer)) == "wrong"


def test_right_numbers_may_be_rounded():
    assert [mark(2**0.5, x=x).correct for x in ("√2", 1.41, "1.42", 1)] == [True, True, False, False]


def test_a_test_gets_numbers_in_their_shape_and_functions_as_they_are():
    assert mark(lambda M, k: M.shape == (2, 2) and k == 0.5, M="[[1, 2], [3, 4]]", k="1/2").correct
    assert mark(lambda phi: phi(2) == 4, phi=lambda x: x * x).correct
    assert mark(lambda M, k: True, M="1", k=None).parts == {}


def test_a_wrong_answer_gets_the_hint_or_the_tests_own_words():
    assert "Not yet. Mind the sign." in mark(lambda x: x < 0, hint="Mind the sign.", x=1).text()
    assert "Not yet. Too large." in mark(lambda x: x < 0 or "Too large.", x=1).text()


@pytest.mark.parametrize("answer", ["see my photo", "1/0", [[1, 2], [3]], object(), float("nan"), [1, 2, 3], lambda: 1])
@pytest.mark.parametrize("against", [THREE, [1, 2], lambda w: w @ [1, 1] > 0], ids=["problem", "numbers", "test"])
def test_nothing_ends_in_a_traceback(against, answer):
    assert status(mark(against, w=answer)) == "unreadable"


def test_a_tested_answer_is_echoed_as_it_was_read():
    assert "Read as: ((1, 2), (1/3, −4))" in mark(lambda M: False, M=[[1, 2], [1 / 3, -4]]).text()
    assert "Read as: 11" in mark(lambda x: False, x="(1, 2)·(3, 4)").text()


def test_our_own_refusal_is_told_without_its_class():
    text = mark(lambda C: THREE.replace(C=C), C=-1).text()
    assert "This could not be checked. C must" in text


def test_a_misspelt_part_is_named():
    assert "no part “alhpa”" in mark(THREE, alhpa="1").text()


def test_only_true_passes_a_test():
    assert mark(lambda x: x > 0, x="1, 2").correct
    assert not any(mark(lambda x, said=said: said, x=1).correct for said in [(False, "why"), [True, False], [], 0.3])


def test_a_large_entry_excuses_no_error_in_a_small_one():
    assert mark([1000, "1/2", 0], x="1000.3, 0.5004, 2e-5").correct
    assert not mark([1000, "1/2"], x="1000.0, 0.506").correct
