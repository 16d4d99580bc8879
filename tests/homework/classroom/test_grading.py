"""Assignments, tables of answers, and what grading writes."""

import datetime
import os
import signal
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from a_class import TASK, VARIANTS, graded, points, rows

import svmqp
from svmqp import homework
from svmqp.homework.classroom.assignment import from_text
from svmqp.homework.classroom.files import write_folder

SAMPLES = Path(__file__).parents[3] / "samples"


def test_format_1_still_gives_the_same_grades():
    table = """Login,q1 alpha,q1 w,How wide is the street?,q1 support,q2 b,q3 beta
007,1/4 0 1/4,1/2 1/2,2√2,x1 x3,-2/3,-0.92 0.92
008,1/2 0 1/2,1 1,2.83,x1 x3,0,
007,,,,,0,
"""
    grades = graded(table, Path(__file__).parents[1] / "format-1.toml")
    assert points(grades) == {"007": Fraction(13, 2), "008": Fraction(5, 2)}


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("format = 1", "", "format = 1"),
        ("format = 1", "format = 2", "Upgrade"),
        ("0.5", "50", "follow_through"),
        ("y = ", "c = 1\ny = ", "no setting 'c'"),
        ("y = ", "C = 1/2\ny = ", "quotes"),
        ("y = ", "kernel = 'poly'\ny = ", "degree"),
        ("y = ", "variants = 3\ny = ", "table"),
        ("w = 2", "w = -2", "points for w"),
        ("w = 2", "gamma = 2", "no part “gamma”"),
        ("y = ", "key = { b = 2 }\ny = ", "problem q1: The key's b is wrong .flipped-sign"),
    ],
)
def test_faulty_assignments_are_refused(old, new, complaint):
    with pytest.raises(svmqp.InputError, match=complaint):
        from_text(TASK.replace(old, new))


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ('Timestamp,Name,Student ID,Q1_w,Q1.b\r\n1/2/27,A,007,"1/2,\n1/2",-2\r\n', "utf-8-sig"),
        ("Homework 3\n\nid;w;b\n007;1/2, 1/2;-2,0\n;;\nTotal;;-2\n", "utf-8"),
        ("序号\t姓名\t1、学号\t2、q1 w（权重）\t3、q1 b（偏置）\n1\t甲\t007\t（1/2，1/2）\t－2\n", "gb18030"),
        ("ID,Start time,Email,q1 w,Points - q1 w,q1 b\n1,now,007,1/2 1/2,,-2\n", "utf-16"),
    ],
)
def test_tables_as_form_tools_export_them(table, encoding):
    assert points(graded(table, encoding=encoding)) == {"007": 3}


def test_workbook():
    book = openpyxl.Workbook()
    for row in (["student", "w", "b"], ["007", "1/2 1/2", -2]):
        book.active.append(row)
    book.save("answers.xlsx")
    assert points(homework.grade("task.toml", "answers.xlsx")) == {"007": 3}


@pytest.mark.parametrize(
    "cell", ['"1/2', '"1/2" oops', "9" * 200_000, "9^9^9^9", "1\0", "\x1b[2J"], ids=lambda cell: repr(cell[:8])
)
def test_one_bad_cell_costs_only_itself(cell):
    grades = graded(f'id,w,b\n1,{cell},-2\n2,"1/2, 1/2",-2\n')
    assert points(grades) == {"1": 1, "2": 3}
    assert grades["1"].notes == ("unreadable: q1 w",)
    assert "\x1b" not in str(grades["1"])


def test_rows_that_need_a_look_are_noted():
    grades = graded("id,w,b\nab,1 1,0\n7,1/2,1/2,-2\n,1/2 1/2,-2\nAB,1/2 1/2\n007,,-2\n")
    assert points(grades) == {"AB": 2, "7": None, "row 4": 3, "007": 1}
    notes = [" ".join(grade.notes) for grade in grades.students]
    for note, word in zip(notes, ["rows 2, 5; row 5 counts", "more cells", "no ID", "leading zeros"], strict=True):
        assert word in note


@pytest.mark.parametrize(
    ("table", "complaint"),
    [("", "empty"), ("id,w\n1,1\n", "q1 b"), ("id,w,b,b\n", "Several"), ("who,w,b\n1,1,1\n2,1,1\n", "id_column")],
)
def test_faulty_tables_are_refused(table, complaint):
    with pytest.raises(svmqp.InputError, match=complaint):
        graded(table)


def test_students_text_stays_text():
    homework.save(graded("id,w,b\n=1+1,,-2\n../../x,,-2\n______x,,-2\nCON,,-2\n007,,-2\n"), "out")
    table = rows("out/grades.csv")
    assert [row[0] for row in table[1:]] == ["'=1+1", "../../x", "______x", "CON", "007"]
    assert [row[-1][9:-4] for row in table[1:]] == ["_1_1", "______x~2", "______x", "_CON", "007"]
    assert len(list(Path("out/feedback").iterdir())) == 5


def test_nothing_is_overwritten_or_left_half_written(run):
    graded("id,w,b\n1,1 1,-2\n")
    assert [run("grade", "task.toml", "answers.csv")[0] for _ in range(2)] == [0, 0]
    assert rows("grades-2/mistakes.csv")[1][:4] == ["q1", "w", "wrong-scale", "1"]
    for option, target in (("--out", "grades"), ("--out", "."), ("--gradescope", "answers.csv")):
        assert run("grade", "task.toml", "answers.csv", option, target)[0] == 2
    with pytest.raises(OSError, match="too long"):
        write_folder("half", {"first": "", "x" * 300: ""})
    assert {path.name for path in Path().iterdir()} == {"task.toml", "answers.csv", "grades", "grades-2"}
    assert Path("answers.csv").read_text() == "id,w,b\n1,1 1,-2\n"


def test_each_problem_is_solved_once(monkeypatch):
    calls = []
    monkeypatch.setattr("svmqp.homework.key.solve", lambda problem: calls.append(1) or svmqp.solve(problem))
    assert len(graded("id,w,b\n" + "".join(f"{k},{k} 1,{k}\n" for k in range(30))).students) == 30
    assert len(calls) == 1


def test_the_sample():
    grades = homework.grade(SAMPLES / "assignment.toml", SAMPLES / "answers.csv")
    assert points(grades) == {"0071": 15, "0072": 15, "0073": 8, "0074": 10, "0075": 11}


def test_a_failure_of_the_checker_costs_only_one_cell(monkeypatch):
    monkeypatch.setattr("svmqp.homework.judges.weights.Weights.diagnose", lambda *_: 1 / 0)
    grades = graded("id,w,b\n1,1 1,-2\n2,1/2 1/2,-2\n")
    assert points(grades) == {"1": 1, "2": 3}
    assert grades["1"].notes == ("unreadable: q1 w",)


def test_with_an_encoding_a_stray_byte_spoils_only_its_cell(tmp_path):
    (tmp_path / "a.toml").write_text("format = 1\n[[problem]]\nX = [1, 3]\ny = [-1, 1]\nparts = { b = 1 }\n")
    (tmp_path / "a.csv").write_bytes("id,b\n1,−2\n2,".encode() + b"caf\xe9\n")
    grades = svmqp.homework.grade(tmp_path / "a.toml", tmp_path / "a.csv", encoding="utf-8")
    assert [grade.marks["q1", "b"].outcome for grade in grades.students] == ["correct", "unreadable"]


def test_two_stray_quotation_marks_lose_no_student():
    grades = graded('id,b,w\ns1,-2,"1/2 1/2\ns2,-2,1/2 1/2\ns3,-2\ns4,-2,1/2 1/2"\ns5,-2,1/2 1/2\n')
    assert points(grades) == {"s1": 3, "s2": 3, "s3": 1, "s4": 3, "s5": 3}
    assert "stray quotation" in grades["s2"].notes[0]


def test_an_answer_cannot_replace_a_classmates_row():
    grades = graded('id,b,w\ns1,-2,1/2 1/2\ns2,-2,"1 1\ns1,0,0 0\n"\n')
    assert points(grades) == {"s1": 3, "s2": 1}


def test_a_student_may_be_called_total():
    assert points(graded("id,w,b\n1,,-2\nTotal,1/2 1/2,-2\n")) == {"1": 1, "Total": 3}
    assert "Row 4, 'Total', was taken for totals" in str(graded("id,w,b\n1,,-2\n\nTotal,,-2\n"))


def test_who_was_not_graded_has_no_total_and_is_not_in_the_mean():
    Path("task.toml").write_text(VARIANTS)
    grades = graded("id,b\n001,-1\n002,1,2\n777,-1\n888,\n")
    assert (points(grades), grades.mean) == ({"001": 2, "002": None, "777": None, "888": None}, 2)
    assert "mean 2.0 of 2 points, 3 not graded" in str(grades)
    homework.save(grades, "out")
    totals = {row[0]: row[2] for row in rows("out/grades.csv")}
    assert totals == {"student": "total", "001": "2", "002": "", "777": "", "888": "", "003": ""}


@pytest.mark.parametrize(
    "table",
    [
        "name,id,sis_id,b\nA,5531,002,-2\nB,5532,001,-1\n",
        "id,who,b\n1,002,-2\n2,001,-1\n",
        "Student ID,Email,b\n,002@x.example,-2\n,001@x.example,-1\n",
    ],
)
def test_the_id_column_is_the_one_that_matches_the_variants(table):
    Path("task.toml").write_text(VARIANTS)
    assert points(graded(table)) == {"002": 2, "001": 2}
    with pytest.raises(svmqp.InputError, match="id_column"):
        graded("name,id,b\nA,5531,-1\n")


@pytest.mark.parametrize(
    ("value", "style", "typed", "status"),
    [
        (3, "0.0", "3.0", "correct"),
        (3, "General", "3", "wrong"),
        (2.983, "0.0", "2.983", "correct"),
        (1 / 3, "# ?/?", "1/3", "wrong"),
        (datetime.date(2027, 1, 4), "d-mmm", "2027-01-04", "unreadable"),
        ("4-Jan", "@", "4-Jan", "unreadable"),
    ],
)
def test_a_cell_of_a_workbook_is_read_as_shown(value, style, typed, status):
    Path("task.toml").write_text("format = 1\n[[problem]]\nX = [-3.983, -1.983]\ny = [-1, 1]\nparts = { b = 1 }")
    book = openpyxl.Workbook()
    book.active["B3"], book.active["C3"], book.active["B4"], book.active["C4"] = "id", "b", 7, value
    book.active["B4"].number_format, book.active["C4"].number_format = "000", style
    book.save("answers.xlsx")
    (grade,) = homework.grade("task.toml", "answers.xlsx").students
    assert (grade.student, grade.marks["q1", "b"].typed, grade.marks["q1", "b"].part.status) == ("007", typed, status)


MOODLE = """"Last name","First name","Email address",Status,Grade/3.00,"Question 1","Response 1",Question 2,Response 2
L,F,f@x.example,Finished,-,Find w,"1/2, 1/2",Find b,'-2
L,F,f@x.example,"In progress",-,Find w,-,Find b,-
"""
CANVAS = """name,id,sis_id,section,section_id,submitted,attempt,901: Find w and b. What is w?,2.0,877: And b?,1.0,score
F L,5531,007,A,12,2027-01-02,1,"1/2, 1/2",0.0,-2,0.0,0.0
"""
BLACKBOARD = """Username,Last Name,Question ID 1,Question 1,Answer 1,Question ID 2,Question 2,Answer 2
f7,L,Question ID 1,Find w,1/2 1/2,Question ID 2,Find b,-2
"""


@pytest.mark.parametrize(
    ("table", "heading", "identity"),
    [
        (
            MOODLE,
            "Response 2",
            {"student": "f@x.example", "Last name": "L", "First name": "F", "Email address": "f@x.example"},
        ),
        (
            CANVAS,
            "877: And b?",
            {"Student": "F L", "ID": "5531", "SIS User ID": "007", "SIS Login ID": "", "Section": "A"},
        ),
        (BLACKBOARD, "Answer 2", {"student": "f7", "Username": "f7", "Last Name": "L"}),
    ],
    ids=["Moodle", "Canvas", "Blackboard"],
)
def test_numbered_answers_map_to_parts_in_order_and_the_grades_can_be_uploaded(table, heading, identity):
    grades = graded(table)
    assert f"{heading} q1 b" in " ".join(str(grades).split())
    homework.save(grades, "out")
    header, row = rows("out/grades.csv")
    assert list(zip(header, row, strict=True))[: len(identity) + 1] == [*identity.items(), ("total", "3")]


def test_too_few_numbered_answers_are_not_guessed_at():
    with pytest.raises(svmqp.InputError, match=r"1 numbered answers .* 2 parts"):
        graded("id,Response 1\n1,-2\n")


def test_overrides_survive_regrading(run):
    table = "id,w,b\n007,a half each,-2\n008,1 1,0\n009,1/2,1/2,-2\n"
    assert points(graded(table)) == {"007": 1, "008": 0, "009": None}
    for arguments in [
        ("7", "q1 w", "--answer", "1/2, 1/2", "--note", "Use digits."),
        ("008", "b", "--points", "1"),
        ("008", "b", "--points", "1/2"),
        ("009", "total", "--points", "2"),
        ("555", "total", "--points", "1"),
        ("556", "total", "--points", "1"),
    ]:
        assert run("override", "task.toml", *arguments)[0] == 0
    grades = graded(table + "010,,-2\n")
    assert points(grades) == {"007": 3, "008": Fraction(1, 2), "009": 2, "010": 1}
    assert all(words in str(grades["007"]) for words in ("a half each", "retyped it as: 1/2, 1/2", "Use digits."))
    assert "Overrides for 555, 556 were not applied" in str(grades)
    assert run("override", "task.toml", "008", "b", "--undo")[0] == 0
    assert graded(table)["008"].points == 0
    for arguments in [("b", "--points", "1.01"), ("c", "--points", "1"), ("b", "--undo"), ("total", "--answer", "1")]:
        assert run("override", "task.toml", "008", *arguments)[0] == 2


def test_an_override_can_stand_for_work_on_paper():
    Path("task.toml").write_text(VARIANTS)
    homework.override("task.toml", "3", "b", answer="-3")
    grades = graded("id,b\n001,-1\n")
    assert (points(grades), grades.absent) == ({"001": 2, "003": 2}, ["002"])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_nothing_behind(number):
    class Interrupted(dict):
        def items(self):
            yield "first", "text"
            signal.raise_signal(number)

    with pytest.raises((KeyboardInterrupt, SystemExit)):
        write_folder("new/grades", Interrupted(first=""))
    assert os.listdir() == ["task.toml"]


def test_control_characters_never_reach_the_terminal(run):
    Path("task.toml").write_text('title = "\\u001b]0;x\\u0007"\n' + TASK)
    graded("id,w,b\n\x9b2J\u202e,\x9b2J,-2\n")
    out = (
        run("grade", "task.toml", "answers.csv")[1]
        + run("grade", "task.toml", "answers.csv", "--student", "\x1b[2J")[2]
    )
    assert "unreadable" in out
    assert not set(out) & set("\x1b\x07\x9b\u202e")
