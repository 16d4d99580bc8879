"""The teacher's commands: `svmqp exercise`, `svmqp grade` and `svmqp override`."""

import itertools
import os
from pathlib import Path

import click

from svmqp.cli.app import show
from svmqp.cli.options import CONVENTIONS, REVEAL, Text, Texts, flag, option, path_option, repeated, whole_number
from svmqp.errors import InputError
from svmqp.homework.classroom import files, grading, handout, overrides, reports, sheets
from svmqp.homework.classroom.assignment import read_assignment
from svmqp.homework.classroom.gradescope import autograde
from svmqp.homework.classroom.roster import read_roster
from svmqp.text.languages import language
from svmqp.text.messages import say

_ASSIGNMENT = click.Argument(["assignment"], help=say("The assignment's TOML file."))


@click.command(
    params=[
        click.Option(
            ["--seed"], type=int, required=True, metavar="N", help=say("The same seed gives the same exercise.")
        ),
        repeated(
            "--kind", "NAME", say("hard, soft, kernel, no-offset, or a model's name. Repeat it for more problems.")
        ),
        whole_number("--points", say("How many points, from 3 to 12.")),
        flag("--unique/--not-unique", say("Whether only one α is optimal."), True),
        flag("--solution", say("Print the worked solution too.")),
        option("--format style", "NAME", say("Of solutions: text, markdown, latex or html.")),
        path_option("--out", "FOLDER", say("Write the assignment, sheets and solutions to this new folder.")),
        option("--roster", "FILE", say("Student IDs, one on each line. Each gets a variant.")),
        CONVENTIONS,
    ]
)
def exercise(
    seed: int,
    kind: Texts,
    points: int | None,
    unique: bool,
    solution: bool,
    style: Text,
    out: Text,
    roster: Text,
    conventions: Text,
) -> int:
    kinds = [name.strip() for names in kind or ["hard"] for name in names.split(",")]
    if out is None and roster is not None:
        raise InputError(say("A class's variants are written to files. Add --out FOLDER."))
    if out is not None:
        files.require_new(out)
    suffix = handout.suffix_of(style or ("text" if out is None else "markdown"))
    students = [] if roster is None else read_roster(roster)
    made = handout.Handout.draw(seed, kinds, students, conventions=conventions, points=points, unique=unique)
    if out is not None:
        files.write_folder(out, made.files(suffix))
        show(
            say("Wrote {folder}. Print sheets.html or hand out problems/, and keep solutions/ for later.", folder=out),
            *made.repeats,
            say("Collect the answers in the order of the sheet, or in answers.csv. Then:"),
            f"  svmqp grade {Path(out, 'assignment.toml')} {Path(out, 'answers.csv')}",
        )
    elif solution or style:
        show(sheets.rendered(sheets.with_solutions(made.assignment), suffix))
    else:
        commands = "\n".join(made.check_commands(conventions))
        show(sheets.sheet(made.assignment), say("Check your answers with:"), commands)
    return 0


@click.command(
    params=[
        _ASSIGNMENT,
        click.Argument(
            ["answers"], required=False, help=say("A row for each student. Left out: check the assignment.")
        ),
        path_option("--out", "FOLDER", say("A new folder for the results. Default: grades, then grades-2.")),
        option("--student", "ID", say("Print this student's feedback, and write no folder.")),
        path_option("--sheets print_to", "FILE", say("Write all the problem sheets to one .html or .tex file.")),
        path_option("--gradescope", "FILE", say("Write Gradescope's results.json for one submission.")),
        path_option("--metadata", "FILE", say("Gradescope's submission_metadata.json, if it is elsewhere.")),
        REVEAL,
        option("--encoding", "NAME", say("The table's encoding, such as gbk.")),
        option("--sheet", "SHEET", say("The workbook's sheet, by name or number.")),
    ]
)
@click.pass_obj
def grade(
    lang: Text,
    assignment: str,
    answers: Text,
    out: Text,
    student: Text,
    print_to: Text,
    gradescope: Text,
    metadata: Text,
    reveal: bool,
    encoding: Text,
    sheet: Text,
) -> int:
    if out and (student or gradescope or not answers):
        raise InputError(say("--out is for grading a whole table, without --student or --gradescope."))
    if (gradescope and not answers) or (metadata and not gradescope):
        raise InputError(say("For Gradescope, the command is: svmqp grade ASSIGNMENT ANSWERS --gradescope FILE"))
    if print_to and answers:
        raise InputError(say("--sheets takes only the assignment, and no table of answers."))
    task = read_assignment(assignment)
    with language(lang or task.lang):
        if print_to:
            files.write_file(print_to, sheets.rendered(sheets.all_sheets(task), Path(print_to).suffix), [assignment])
            show(say("Wrote {path}.", path=print_to))
        elif answers is None:
            show(reports.Overview(task, student, reveal))
        elif gradescope:
            submission = os.path.expanduser(answers)
            show(
                autograde(
                    task,
                    submission,
                    gradescope,
                    student=student,
                    metadata=metadata,
                    reveal=reveal,
                    encoding=encoding,
                    sheet=sheet,
                )
            )
        elif student is not None:
            show(grading.grade(task, answers, reveal=reveal, encoding=encoding, sheet=sheet)[student])
        else:
            files.require_new(folder := out or _unused_folder())
            grades = grading.grade(task, answers, reveal=reveal, encoding=encoding, sheet=sheet)
            reports.save(grades, folder, lang)
            show(grades, say("Wrote grades.csv, mistakes.csv and feedback/ in {folder}", folder=folder))
    return 0


def _unused_folder() -> str:
    names = itertools.chain(["grades"], (f"grades-{k}" for k in itertools.count(2)))
    return next(name for name in names if not Path(name).exists())


@click.command(
    params=[
        _ASSIGNMENT,
        click.Argument(["student"], help=say("The student's ID.")),
        click.Argument(["part"], help=say('A part such as "q1 b", or total.')),
        option("--answer", "ANSWER", say("What to judge in place of what was typed.")),
        option("--points", "NUMBER", say("The points to give, whatever was typed.")),
        option("--note", "TEXT", say("A remark for the student's feedback.")),
        flag("--undo", say("Take an override back.")),
    ]
)
def override(assignment: str, student: str, part: str, answer: Text, points: Text, note: Text, undo: bool) -> int:
    if [answer is not None, points is not None, undo].count(True) != 1:
        raise InputError(say("Give one of --answer, --points and --undo."))
    task = read_assignment(assignment)
    overrides.override(task, student, part, answer=answer, points=points, note=note)
    show(say("Saved in {path}. Grade again to apply it.", path=str(overrides.file_of(task))))
    return 0
