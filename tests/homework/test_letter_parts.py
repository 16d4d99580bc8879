import pytest

from svmqp import homework, parametric

MOVING = parametric.solve([[0, 0], [2, 2], ["h", 1], [0, 3]], [1, 1, -1, -1])
THREE = parametric.solve([[3, 3], [4, 3], [1, 1]], [1, 1, -1], C="C")
SQUARE = parametric.solve([["h", 1], ["h", -1], [0, 1], [0, -1]], [1, 1, -1, -1], where="h > 0")


def status(subject, part, answer, where=None, **settings):
    result = homework.check(subject, given={"where": where} if where else None, **settings, **{part: answer})
    return result.parts[part].status


@pytest.mark.parametrize(
    ("part", "answer", "expected"),
    [
        ("solvable", "0 ≤ h < 1", "correct"),
        ("solvable", "h < 1", "correct"),
        ("solvable", "[0, 1)", "correct"),
        ("solvable", "h <= 1", "wrong"),
        ("solvable", "0 < h < 1", "wrong"),
        ("solvable", "h < 0.9999", "wrong"),
        ("solvable", "none", "wrong"),
        ("solvable", "small h", "unreadable"),
        ("w", "w = (-2/(h-1), 2/(h-1))^T", "correct"),
        ("w", r"w_2 = \frac{2}{h-1}, w_1 = \frac{2}{1-h}", "correct"),
        ("w", "(2/(h-1), -2/(h-1))", "wrong"),
        ("w", "(2/(1-h) + 10^(-40), 2/(h-1))", "wrong"),
        ("w", "(2/(1-k), 2/(k-1))", "unreadable"),
        ("w", "(exp(h), 2)", "wrong"),
        ("b", 1, "correct"),
        ("b", "b = h", "wrong"),
        ("alpha", "(3-h)/(1-h)^2, (h+1)/(h-1)^2, 4/(h-1)^2, 0", "correct"),
        ("alpha", "(3-h)/(1-h)^2, (h+1)/(h-1)^2, 4/(h-1)^2, 1", "wrong"),
        ("width", "(1-h)/sqrt(2)", "correct"),
        ("width", "|h-1|/√2", "correct"),
        ("width", "sqrt((h-1)^2/2)", "correct"),
        ("width", "(h-1)/sqrt(2)", "wrong"),
        ("width", "(1-h)/sqrt(2) * (2h-1)/|2h-1|", "wrong"),
        ("width", "(1-h)/sqrt(8)", "wrong"),
        ("width", "0.707(1-h)", "unreadable"),
        ("margin", "(1-h)/sqrt(8)", "correct"),
        ("objective", "4/(h-1)^2", "correct"),
        ("objective", "1/0", "wrong"),
    ],
)
def test_on_one_range(part, answer, expected):
    assert status(MOVING, part, answer, "0 <= h <= 3") == expected


@pytest.mark.parametrize(
    ("part", "answer", "expected"),
    [
        ("w", "(2C, 2C) for C <= 1/4; (1/2, 1/2) otherwise", "correct"),
        ("w", r"w = \begin{cases} (2C, 2C) & C < 1/4 \\ (0.5, 0.5) & \text{if } C > 1/4 \end{cases}", "correct"),
        ("w", "(2C, 2C) for C <= 1/5; (1/2, 1/2) otherwise", "wrong"),
        ("w", "(2C, 2C) for C <= 1/4", "wrong"),
        ("w", "(1/2, 1/2)", "wrong"),
        ("b", "1 - 12C for C < 1/4; -2 for C >= 1/4", "correct"),
        ("b", "1 - 14C for C < 1/4; -2 for C >= 1/4", "wrong"),
        ("margin", "1/(√8 C) for C <= 1/4; √2 otherwise", "correct"),
        ("margin", "1/(√2 C) for C <= 1/4; 2√2 otherwise", "correct"),
        ("margin", "1/(√8 C) for C <= 1/4; 2√2 otherwise", "wrong"),
        ("breakpoints", "0.2, 1/4", "correct"),
        ("breakpoints", "1/5, 1/3", "wrong"),
        ("solvable", "all C", "correct"),
    ],
)
def test_piece_by_piece(part, answer, expected):
    assert status(THREE, part, answer) == expected


def test_any_optimal_alpha():
    assert status(SQUARE, "alpha", "1/h^2, 1/h^2, 1/h^2, 1/h^2") == "correct"
    assert status(SQUARE, "alpha", "0, 2/h^2, 0, 2/h^2") == "correct"
    assert status(SQUARE, "alpha", "-1/h^2, 3/h^2, -1/h^2, 3/h^2") == "wrong"
    assert status(SQUARE, "alpha", "2/h^2, 0, 0, 2/h^2") == "wrong"


def test_conventions():
    assert status(MOVING, "b", "-1", "[0, 1)", conventions="offset=-b") == "correct"
    assert status(MOVING, "margin", "(1-h)/sqrt(8)", "[0, 1)", conventions="li-hang") == "wrong"
    assert status(THREE, "w", "(C, C)", "C < 1/2", conventions="norm=full") == "correct"


@pytest.mark.parametrize("subject", [MOVING, THREE, SQUARE], ids=["moving", "three", "square"])
def test_the_key_is_right(subject):
    checker = homework.Checker(subject)
    assert len(checker.parts()) >= 7
    result = checker.check({part: checker.answer(part) for part in checker.parts()})
    assert result.correct, result


def test_the_command(run):
    points = "--pos", "(0,0) (2,2)", "--neg", "(h,1) (0,3)"
    assert run("check", *points, "--solvable", "(-inf, 1) U (4, inf)")[0] == 0
    assert run("check", *points, "--given", "where=0 < h < 1", "--b", "2")[0] == 1


ASSIGNMENT = """
format = 1
[[problem]]
X = [[0, 0], [2, 2], ["h", 1], [0, 3]]
y = [1, 1, -1, -1]
given = { where = "0 <= h <= 3" }
parts = { solvable = 1, width = 1 }
[[problem]]
given = { k = "k1 - k2" }
parts = { is_kernel = 1 }
"""


def test_in_an_assignment(tmp_path):
    from svmqp.homework.classroom import sheets

    (path := tmp_path / "set.toml").write_text(ASSIGNMENT)
    text = sheets.with_solutions(homework.read_assignment(path)).text()
    sheet, solutions = text.split("solution to", 1)
    assert all(words in sheet for words in ("(h, 1)", "k1 - k2"))
    assert all(words in solutions for words in ("0 ≤ h < 1", "need not be a kernel", "KKT"))
