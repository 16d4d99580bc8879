"""Grading a class. Whatever one row holds, it changes no other student's grade."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from svmqp.errors import InputError
from svmqp.homework.checker import Checker
from svmqp.homework.classroom.answers import Submission, read_answers
from svmqp.homework.classroom.assignment import Assignment, PartKey, Question, read_assignment
from svmqp.homework.classroom.grades import Grade, Grades, Mark, visible
from svmqp.homework.classroom.overrides import TOTAL, Override, read_overrides
from svmqp.homework.classroom.roster import Roster
from svmqp.homework.result import Part
from svmqp.homework.typed.pasted import is_date
from svmqp.tables import words
from svmqp.tables.source import FilePath
from svmqp.text.document import in_language
from svmqp.text.messages import Message, say

_BLANK = Part("unreadable", say("No answer was given."))
_NOT_GRADED = Part("unreadable", say("This was not graded; see the note."))
_IS_DATE = Part("unreadable", say("A spreadsheet has turned this answer into a date. Type it in a cell set to Text."))


@in_language
def grade(
    assignment: Assignment | FilePath,
    answers: FilePath,
    *,
    reveal: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    single: bool = False,
    author: str | None = None,
    lang: str | None = None,
) -> Grades:
    """Grade a table of answers. With `reveal`, feedback on a wrong part includes a right answer.

    A `single` submission must have one row. Its `author`, if known, counts instead of the ID that was typed.
    """
    if not isinstance(assignment, Assignment):
        assignment = read_assignment(assignment)
    table = read_answers(answers, assignment, encoding=encoding, sheet=sheet, ids=not (single and author))
    submissions = table.submissions
    if single:
        submissions = [row for row in submissions if _has_answers(row)]
        if len(submissions) != 1:
            raise InputError(
                say("A submission has one row of answers under its header, and this has {n:,}.", n=len(submissions))
            )
        submissions = [submissions[0]._replace(student=author or submissions[0].student)]

    roster = Roster(assignment.roster)
    rows_of = _by_student(submissions, roster)
    everyone = Roster([*rows_of, *assignment.roster])
    decided: dict[str, dict[PartKey, Override]] = defaultdict(dict)
    unused = []
    for each in read_overrides(assignment):
        if (known := everyone.find(each.student)) is None:
            unused.append(each)
        else:
            decided[known][each.part] = each
    if not single:  # an override can stand for work that came on paper
        blank = dict.fromkeys(assignment.parts, "")
        rows_of |= {s: [Submission(0, s, blank, {})] for s in assignment.roster if s in decided and s not in rows_of}

    spellings = Counter(words.fold(student).lstrip("0") for student in rows_of)
    students = []
    for student, rows in rows_of.items():
        answered = [row for row in rows if _has_answers(row)]
        if not answered and student in roster.students and student not in decided:
            continue  # the empty table came with this row, and the student is listed as absent
        counted = (answered or rows)[-1 if assignment.duplicates == "last" else 0]
        notes = _notes(student, counted, answered, table.id_column is not None)
        if student not in roster.students and spellings[words.fold(student).lstrip("0")] > 1:
            notes.append(say("possible duplicate: another ID differs only in leading zeros"))
        students.append(_grade_one(assignment, student, counted, decided.get(student, {}), notes, reveal))
    applied = [each for student in rows_of for each in decided.get(student, {}).values()]
    return Grades(assignment, tuple(students), table, applied, unused)


def _has_answers(row: Submission) -> bool:
    return any(row.answers.values()) or row.damaged


def _by_student(submissions: list[Submission], roster: Roster) -> dict[str, list[Submission]]:
    """Each student's rows, under the roster's spelling of the ID, or else the last that was typed."""
    rows_of: dict[str, list[Submission]] = defaultdict(list)
    for row in submissions:
        rows_of[roster.find(row.student) or words.fold(row.student) or f"\n{row.row}"].append(row)
    named: dict[str, list[Submission]] = {}
    for rows in rows_of.values():
        name = roster.find(rows[-1].student) or rows[-1].student
        if not name:
            name = f"row {rows[-1].row}"
            while name in rows_of:  # somebody typed that as an ID
                name += "*"
        named[name] = rows
    return named


def _notes(student: str, counted: Submission, answered: Sequence[Submission], has_ids: bool) -> list[Message]:
    notes = []
    if len(answered) > 1:
        rows = words.listed([row.row for row in answered], 12)
        notes.append(say("duplicate: rows {rows}; row {row} counts", rows=rows, row=counted.row))
    if not counted.student and has_ids:
        notes.append(say("no ID"))
    elif counted.student.partition("@")[0] not in (student.partition("@")[0], ""):
        notes.append(say("the ID was typed as {typed}", typed=visible(counted.student, 40)))
    if words.bare(student) in words.TOTAL:
        notes.append(say("this may be a row of totals, and not a student"))
    if counted.recovered:
        notes.append(say("row {row} was inside a stray quotation; compare it with the table", row=counted.row))
    if counted.damaged:
        notes.append(
            say(
                "not graded: row {row} has more cells than the header; put quotes around answers with commas",
                row=counted.row,
            )
        )
    return notes


def _grade_one(
    assignment: Assignment,
    student: str,
    row: Submission,
    decided: Mapping[PartKey, Override],
    notes: list[Message],
    reveal: bool,
) -> Grade:
    marks: dict[PartKey, Mark] = {}
    for question in assignment.questions:
        checker = question.checker(student)
        own = _marks(question, checker, row, decided, assignment.follow_through, reveal)
        marks |= {(question.name, part): mark for part, mark in own.items()}
        if checker is None:
            notes.append(say("not graded: {name} has no variant for this ID", name=question.name))
        if unread := [part for part, mark in own.items() if mark.outcome == "unreadable" and _is_open(mark)]:
            notes.append(say("unreadable: {name} {parts}", name=question.name, parts=words.listed(unread, 30)))
    total = decided.get(TOTAL)
    if total is not None and total.note:
        notes.append(say("the teacher set the total: {text}", text=visible(total.note).rstrip(".")))
    elif total is not None:
        notes.append(say("the teacher set the total"))
    return Grade(assignment.title, student, marks, tuple(notes), row.identity, total.points if total else None)


def _is_open(mark: Mark) -> bool:
    return mark.override is None or mark.override.points is None


def _marks(
    question: Question,
    checker: Checker | None,
    row: Submission,
    decided: Mapping[PartKey, Override],
    follow_through: Fraction,
    reveal: bool,
) -> dict[str, Mark]:
    typed = {part: row.answers[question.name, part] for part in question.points}
    overrides = {part: each for (name, part), each in decided.items() if name == question.name}
    retyped = {part: each.answer for part, each in overrides.items() if each.answer is not None}
    verdicts = {} if checker is None else _verdicts(checker, retyped if row.damaged else typed | retyped, reveal)
    marks = {}
    for part, worth in question.points.items():
        verdict, override = verdicts.get(part), overrides.get(part)
        if override is not None and override.points is not None:
            points = override.points
        elif verdict is None:
            points = None
        elif verdict.status == "correct":
            points = worth
        else:
            points = worth * follow_through if verdict.follows_from else Fraction(0)
        marks[part] = Mark(typed[part], verdict or _NOT_GRADED, points, worth, override)
    return marks


def _verdicts(checker: Checker, answers: Mapping[str, str], reveal: bool) -> dict[str, Part]:
    unjudged = {part: _IS_DATE if text else _BLANK for part, text in answers.items() if not text or is_date(text)}
    return unjudged | _checked(checker, {part: text for part, text in answers.items() if part not in unjudged}, reveal)


def _checked(checker: Checker, given: dict[str, str], reveal: bool) -> dict[str, Part]:
    """Should one cell ever defeat the checker, it is left for a person, and the rest are still graded."""
    try:
        return dict(checker.check(given, reveal=reveal).parts) if given else {}
    except Exception as error:
        if len(given) > 1:
            return {name: _checked(checker, {name: text}, reveal)[name] for name, text in given.items()}
        return dict.fromkeys(
            given, Part("unreadable", say("svmqp failed on this answer ({cause}).", cause=type(error).__name__))
        )
