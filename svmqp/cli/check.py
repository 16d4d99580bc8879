"""`svmqp check`, which has an option for each part that can be asked."""

import dataclasses

import click

from svmqp.cli import as_json
from svmqp.cli.app import show
from svmqp.cli.options import CONVENTIONS, JSON, REVEAL, Text, Texts, option, repeated
from svmqp.cli.stated import PROBLEM, Stated, takes_problem
from svmqp.errors import InputError
from svmqp.homework.checker import Checker
from svmqp.homework.judges import JUDGES
from svmqp.homework.judges.letter import WITH_LETTER
from svmqp.options import assignments
from svmqp.text.document import Grid, Page
from svmqp.text.messages import joined, say


def _options_for_parts() -> list[click.Option]:
    """A part that has the name of one of the problem's options, as epsilon does, is given with --answer."""
    judges = JUDGES | {name: WITH_LETTER[name] for name in ("solvable", "breakpoints")}
    taken = {parameter.name for parameter in PROBLEM}
    return [
        option("--" + name.replace("_", "-"), "ANSWER", judge.asks)
        for name, judge in judges.items()
        if name not in taken
    ]


@takes_problem(
    repeated("--answer", "PART=ANSWER", say("An answer to any part. May be repeated.")),
    repeated("--given", "NAME=VALUE", say('What the question supplies, such as "x=(2,1)".')),
    CONVENTIONS,
    option("--tolerance", "SHARE", say("exact, or a share such as 0.01, in place of rounding.")),
    REVEAL,
    JSON,
    *_options_for_parts(),
)
def check(
    stated: Stated,
    answer: Texts,
    given: Texts,
    conventions: Text,
    tolerance: Text,
    reveal: bool,
    json: bool,
    **parts: Text,
) -> int:
    answers = {name: text for name, text in parts.items() if text is not None} | assignments(answer, "--answer")
    subject = stated.with_letter() if stated.has_points else stated.subject
    supplied = ({"phi": phi} if (phi := stated.lone_phi) else {}) | assignments(given, "--given")
    checker = Checker(subject, given=supplied, conventions=conventions, tolerance=tolerance)
    if not answers:
        _list_parts(checker, reveal, json)
        return 0
    result = checker.check(answers, reveal=reveal)
    if json:
        verdicts = {
            name: {f.name: getattr(part, f.name) for f in dataclasses.fields(part)}
            for name, part in result.parts.items()
        }
        show(as_json.dumps({"correct": result.correct, "parts": verdicts}))
    else:
        show(stated.reading, result)
    statuses = {part.status for part in result.parts.values()}
    if "wrong" in statuses:
        return 1
    return 2 if "unreadable" in statuses else 0


def _list_parts(checker: Checker, reveal: bool, json: bool) -> None:
    """With nothing to check, --reveal gives a right answer to every part."""
    questions = checker.parts()
    if not (reveal and questions):
        advice = say('Give at least one answer to check, such as --alpha "1/4, 0, 1/4".')
        parts = say("This question has the parts {parts}; --reveal answers them.", parts=", ".join(questions))
        raise InputError(joined([advice, parts]) if questions else advice)
    answers = {name: checker.answer(name) for name in questions}
    if json:
        show(as_json.dumps({"answers": answers}))
    else:
        show(Page([*checker.supplies(), Grid(list(answers.items()), (say("part"), say("a right answer")))]))
