"""Answers as students type them. Each is read as it was meant, or refused."""

from pathlib import Path

import numpy as np
import pytest
import reference

from svmqp import Classification, Regression
from svmqp.homework import Checker, check
from svmqp.homework.typed import equations, points, values
from svmqp.reading import Unreadable

THREE, SEVEN = reference.problem("li-hang-example-7-2"), reference.problem("islr-9-3")


def numbers(read):
    return " ".join(f"{float(x.value):.4g}" for x in read.entries)


def terms(p, scaled=False):
    monomials = sorted(p.terms, key=lambda m: (-len(m), m))
    scale = p[monomials[0]].value if scaled else 1
    return " ".join(f"{float(p[m].value / scale):.4g}{''.join(m)}" for m in monomials)


def rows(mentions):
    return " ".join(sorted(str(min(mention.rows) + 1) if mention.rows else "?" for mention in mentions))


READERS = {
    "alpha": lambda text: numbers(values.per_point(text, 3)),
    "w": lambda text: numbers(values.weights(text, 2)),
    "b": lambda text: numbers(values.offset(text)),
    "margin": lambda text: numbers(values.margin(text)),
    "objective": lambda text: numbers(values.scalar(text)),
    "count": lambda text: numbers(values.several(text, 1)),
    "gram": lambda text: numbers(values.matrix(text, 2)),
    "boundary": lambda text: terms(equations.boundary(text, 2, 1, curved=False).poly, scaled=True),
    "boundary_on_a_line": lambda text: terms(equations.boundary(text, 1, 1, curved=True).poly, scaled=True),
    "decision": lambda text: terms(equations.decision(text, 2, 1).poly),
    "dual": lambda text: terms(equations.in_multipliers(text, 2)),
    "support": lambda text: rows(points.read(text, THREE)),
    "support_of_seven": lambda text: rows(points.read(text, SEVEN)),
    "yes_or_no": lambda text: str(values.yes_or_no(text)),
    "class": lambda text: str(values.signs(text, 1)[0]),
}
_, *SECTIONS = (Path(__file__).parent / "readings.txt").read_text("utf-8").split("\n\n@")


def reading(reader, text):
    try:
        return READERS[reader](text.replace("⏎", "\n").replace("⇥", "\t"))
    except Unreadable:
        return "refused"


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.partition("\n")[0])
def test_readings(section):
    heading, *lines = section.splitlines()
    reader, allowed = heading.split(": ")
    found = {text: reading(reader, text) for line in lines for text in line.split(" ¦ ")}
    assert found
    assert {text: each for text, each in found.items() if each not in allowed.split(" or ")} == {}


def test_one_text_answers_several_parts():
    text = "α = (1/4, 0, 1/4) and ξ = (0, 0, 0), so w = (1/2, 1/2), b = -2. The margin is 2√2."
    soft = THREE.replace(C=10)
    assert check(soft, **dict.fromkeys(["alpha", "slack", "w", "b", "margin", "boundary"], text)).correct


def test_alpha_and_its_star_are_told_apart():
    text = "α = (0, 0.9), α* = (0.9, 0)"
    assert numbers(values.per_point(text, 2, "α")) == "0 0.9"
    assert numbers(values.per_point(text, 2, "α*")) == "0.9 0"
    assert check(Regression([0, 1], [0, 1], C=9, epsilon="0.05"), alpha=text, alpha_star=text).correct


def test_starred_multipliers_come_after_the_others():
    assert terms(equations.in_multipliers(r"α_2^* α_1 + 3 \hat\alpha_1", 2, starred=True)) == "1x1x4 3x3"
    assert terms(equations.in_multipliers("α1*α2^* - α1α1^*", 2, starred=True)) == "-1x1x3 1x1x4"
    with pytest.raises(Unreadable, match="two ways"):
        equations.in_multipliers("2α1*α2* + α1*", 2, starred=True)


def test_named_results_are_put_in_the_order_of_their_indices():
    assert numbers(values.several("f(x2) = 5, f(x1) = 7", 2)) == "7 5"
    assert numbers(values.several("w = (1, 1), so f(x) = 3", 1)) == "3"
    with pytest.raises(Unreadable, match="several different"):
        values.several("f(x) = 0.5, so y = 1", 1)


def test_a_thousands_comma_is_never_marked_wrong():
    problem = Classification([0, "0.04"], [-1, 1])  # ½‖w‖² = 1250
    assert check(problem, objective="1,250").parts["objective"].status == "unreadable"
    assert check(THREE, margin="2,828").correct
    assert check(THREE, margin="2,95").parts["margin"].status == "wrong"


def test_a_reading_is_shown_without_a_verdict():
    checker = Checker(THREE)
    assert checker.read("alpha", r"\alpha_1 = \alpha_3 = \frac13") == "α = (1/3, 0, 1/3)"
    assert checker.read("w", "(1, -1)/sqrt(2)") == "w = (√2/2, −√2/2)"
    assert checker.read("support", "(3,3) and the second point") == "x₁, x₂"
    assert checker.read("w", np.array([0.5, 2])) == "w = (0.5, 2)"
    with pytest.raises(Unreadable, match="can look like this"):
        checker.read("w", "roughly diagonal")


def test_a_problem_without_a_solution_has_readings_too():
    checker = Checker(reference.problem("quiz-outlier-hard-infeasible"))
    assert checker.read("boundary", "x1 = 2") == "x1 = 2"
    assert checker.read("w", "无解") == "no solution"


@pytest.mark.parametrize("number", ["–1", "－１", "-2/2", "−1.0e0"])
def test_a_number_is_read_alike_in_data_options_files_and_answers(number, run, tmp_path):
    assert check(Classification([number, 1], [-1, 1]), w="1", b="0").correct
    assert check(Classification([-1, 1], [1, -1]), w=number).correct
    (table := tmp_path / "points.csv").write_text(f"x,y\n{number},-1\n1,1\n", "utf-8")
    for problem in (["--pos", "1", f"--neg={number}"], [table]):
        assert run("check", *problem, "--w", "1", "--b", "0")[0] == 0


@pytest.mark.parametrize("conventions", [None, "li-hang", "cs229"])
def test_both_margins_together_suit_every_course(conventions):
    for text in ["1/‖w‖ = √2 or 2/‖w‖ = 2√2", "margin = 1.41, so the width is 2.83"]:
        assert check(THREE, margin=text, conventions=conventions).correct
    assert not check(THREE, margin="1/‖w‖ = √2 or 2/‖w‖ = 3", conventions=conventions).correct
