"""What grading finds: a mark for each part, a grade for each student, and the grades of the class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from svmqp.errors import InputError
from svmqp.homework.classroom.answers import Answers
from svmqp.homework.classroom.assignment import Assignment, PartKey
from svmqp.homework.classroom.overrides import Override
from svmqp.homework.classroom.roster import Roster
from svmqp.homework.result import Part
from svmqp.tables.words import listed, quoted
from svmqp.text.document import Block, Grid, Shown
from svmqp.text.messages import Message, joined, say, say_count

_MOST_MISTAKES, _MOST_STUDENTS = 15, 20  # in the summary


def points_text(points: Fraction | None) -> str:
    """Empty for what was not graded, which a gradebook must not take for 0."""
    return "" if points is None else f"{float(points):.4f}".rstrip("0").rstrip(".")


def visible(text: str, most: int = 300) -> str:
    """A student's text on one line, without control characters that a terminal would obey."""
    shown = "".join(c if c.isprintable() else " " for c in text[:most])
    return shown if len(text) <= most else shown + "…"


@dataclass(frozen=True)
class Mark:
    """`points` is None if the part could not be graded."""

    typed: str
    part: Part
    points: Fraction | None
    out_of: Fraction
    override: Override | None = None

    @property
    def answer(self) -> str:
        """What was judged."""
        return self.typed if self.override is None or self.override.answer is None else self.override.answer

    @property
    def outcome(self) -> str:
        """A mistake's code, or "correct", "unreadable", "blank" or "not-graded"."""
        if self.points is None:
            return "not-graded"
        return self.part.mistake or (self.part.status if self.answer else "blank")

    @property
    def feedback(self) -> Message:
        lines = [self.part if self.answer else say("blank")]
        if self.typed:
            lines.append(say("Typed:   {text}", text=visible(self.typed)))
        if self.override is not None:
            if self.override.answer is None:
                lines.append(say("Your teacher set these points."))
            else:
                lines.append(say("Your teacher retyped it as: {text}", text=visible(self.answer)))
            if self.override.note:
                lines.append(say("Your teacher's note: {text}", text=visible(self.override.note)))
        return joined(lines, "\n  ")

    def __str__(self) -> str:
        return self.feedback


@dataclass(frozen=True, repr=False)
class Grade(Shown):
    """One student's marks. It prints as their feedback. `notes` is what the teacher should look at."""

    title: str
    student: str
    marks: Mapping[PartKey, Mark]
    notes: tuple[Message, ...]
    identity: Mapping[str, str] = field(default_factory=dict)  # the cells of the table that say who this is
    total_set: Fraction | None = None  # by the teacher

    @cached_property
    def points(self) -> Fraction | None:
        """The total, or None if some part was not graded."""
        if self.total_set is not None:
            return self.total_set
        earned = [mark.points for mark in self.marks.values() if mark.points is not None]
        return sum(earned, Fraction(0)) if len(earned) == len(self.marks) else None

    @cached_property
    def out_of(self) -> Fraction:
        return sum((mark.out_of for mark in self.marks.values()), Fraction(0))

    def blocks(self) -> list[Block]:
        who = {"title": self.title, "student": visible(self.student)}
        if self.points is None:
            blocks: list[Block] = [say("{title}, {student}: not graded in full", **who)]
        else:
            points, most = points_text(self.points), points_text(self.out_of)
            blocks = [say("{title}, {student}: {points} of {most} points", points=points, most=most, **who)]
        for (name, part), mark in self.marks.items():
            score = f"{points_text(mark.points) or '–'}/{points_text(mark.out_of)}"
            blocks.append(
                say("{name} {part} [{score}]: {feedback}", name=name, part=part, score=score, feedback=mark.feedback)
            )
        return blocks + [say("Note: {note}.", note=note) for note in self.notes]


@dataclass(frozen=True, repr=False)
class Grades(Shown):
    """The class. It prints as a summary, and `grades["007"]` is one student."""

    assignment: Assignment
    students: tuple[Grade, ...]
    table: Answers
    overrides: Sequence[Override] = ()  # those that were applied
    unused: Sequence[Override] = ()  # those of students who are not in the class

    @property
    def id_column(self) -> str | None:
        return self.table.id_column

    def __getitem__(self, student: str) -> Grade:
        known = Roster(grade.student for grade in self.students).find(student)
        for grade in self.students:
            if grade.student == known:
                return grade
        raise InputError(say("There is no student {student} in the table of answers.", student=quoted(student)))

    @cached_property
    def absent(self) -> list[str]:
        """The students who have a variant but no answers."""
        present = {grade.student for grade in self.students}
        return [student for student in self.assignment.roster if student not in present]

    @cached_property
    def mean(self) -> Fraction | None:
        """Of those who were graded in full."""
        totals = [grade.points for grade in self.students if grade.points is not None]
        return sum(totals, Fraction(0)) / len(totals) if totals else None

    @cached_property
    def mistakes(self) -> list[tuple[str, str, str, int]]:
        """Problem, part, outcome and the number of students, the commonest first."""
        outcomes = Counter((*key, mark.outcome) for grade in self.students for key, mark in grade.marks.items())
        return [(*what, n) for what, n in outcomes.most_common() if what[2] not in ("correct", "not-graded")]

    def _heading(self) -> Message:
        size = say_count("{n:,} student", "{n:,} students", len(self.students))
        if self.id_column:
            size = say("{students} by “{column}”", students=size, column=visible(self.id_column, 40))
        facts = [size]
        if self.mean is not None:
            facts.append(
                say("mean {mean:.1f} of {most} points", mean=float(self.mean), most=points_text(self.assignment.total))
            )
        if ungraded := sum(grade.points is None for grade in self.students):
            facts.append(say("{n:,} not graded", n=ungraded))
        return say("{title}: {facts}", title=self.assignment.title, facts=joined(facts, ", "))

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [self._heading()]
        if self.table.by_order:
            mapping = [(visible(heading, 60), " ".join(key)) for key, heading in self.table.by_order.items()]
            blocks += [
                say("The columns were matched to the parts in order:"),
                Grid(mapping, (say("column"), say("part"))),
            ]
        if rows := [(f"{name} {part}", outcome, f"{n:,}") for name, part, outcome, n in self.mistakes]:
            header = (say("part"), say("mistake"), say("students"))
            blocks.append(Grid(rows[:_MOST_MISTAKES], header, len(rows[_MOST_MISTAKES:])))
        noted = sorted((grade for grade in self.students if grade.notes), key=lambda grade: grade.points is not None)
        if notes := [(visible(grade.student, 40), joined(grade.notes, "; ")) for grade in noted]:
            blocks.append(
                Grid(notes[:_MOST_STUDENTS], (say("student"), say("to look at")), len(notes[_MOST_STUDENTS:]))
            )
        if self.absent:
            ids = listed(self.absent, _MOST_STUDENTS)
            blocks.append(
                say_count(
                    "No answers from {n:,} student: {ids}",
                    "No answers from {n:,} students: {ids}",
                    len(self.absent),
                    ids=ids,
                )
            )
        if footer := self.table.footer:
            blocks.append(say("Row {row}, {name}, was taken for totals.", row=footer.row, name=quoted(footer.student)))
        if self.overrides:
            blocks.append(
                say_count("{n:,} override was applied.", "{n:,} overrides were applied.", len(self.overrides))
            )
        if self.unused:
            ids = listed(list(dict.fromkeys(each.student for each in self.unused)))
            blocks.append(say("Overrides for {ids} were not applied: the table has no such student.", ids=ids))
        return blocks
