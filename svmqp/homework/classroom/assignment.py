"""The assignment file. Teachers keep these for years, so every release must read every earlier `format`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from svmqp import kernels, options, parametric
from svmqp.core import conventions
from svmqp.core.conventions import Conventions
from svmqp.core.inputs import Value, parse
from svmqp.core.program import Task
from svmqp.errors import InputError
from svmqp.homework import rounding
from svmqp.homework.checker import Checker
from svmqp.homework.classroom.settings import Entries, at, from_toml, only, points_of, table_of, tables_of, text_of
from svmqp.homework.setting import Subject
from svmqp.homework.typed.pasted import as_text
from svmqp.tables.source import FilePath, decode, read_bytes
from svmqp.tables.words import split_words
from svmqp.text.languages import language
from svmqp.text.messages import say

FORMAT = 1

PartKey: TypeAlias = tuple[str, str]  # a problem's name and a part

_TOP = ("format", "title", "lang", "conventions", "tolerance", "follow_through", "id_column", "duplicates", "problem")
_OPTIONS = ("model", "C", "epsilon", "nu", "lam", "loss", "phi")  # as `svmqp.options` takes them
_STATEMENT = ("X", "y", "weights", "positive", "kernel", "offset", "parameters", "given", *_OPTIONS)
_QUESTION = ("name", "text", "parts", "columns", "tolerance", "variants", "key", *_STATEMENT)


@dataclass(frozen=True)
class Question:
    """One [[problem]]. `text` is the teacher's own words for its sheet."""

    name: str
    points: Mapping[str, Fraction]
    columns: Mapping[str, str]
    common: Checker | None
    variants: Mapping[str, Checker]
    text: str | None = None

    def checker(self, student: str) -> Checker | None:
        """A student gets their own variant if there is one, and else the common problem."""
        return self.variants.get(student, self.common)


@dataclass(frozen=True)
class Assignment:
    title: str
    conventions: Conventions
    questions: tuple[Question, ...]
    follow_through: Fraction  # the share of its points that a part earns by following from a wrong one
    id_column: str | None
    duplicates: str  # which of a student's rows counts: "last" or "first"
    key_size: int  # how many answers of a key were checked
    lang: str | None = None  # of sheets and feedback
    path: Path | None = None

    @cached_property
    def worth(self) -> dict[PartKey, Fraction]:
        return {(each.name, part): points for each in self.questions for part, points in each.points.items()}

    @cached_property
    def parts(self) -> list[PartKey]:
        """Those that are asked, in order."""
        return list(self.worth)

    @cached_property
    def total(self) -> Fraction:
        return sum(self.worth.values(), Fraction(0))

    @cached_property
    def roster(self) -> list[str]:
        """The students who have variants."""
        return list(dict.fromkeys(student for question in self.questions for student in question.variants))


def read_assignment(path: FilePath) -> Assignment:
    """Read the file, solve each of its problems once, and check its answer key."""
    text = decode(read_bytes(path), None)
    with at(str(path)):
        return replace(from_text(text), path=None if path == "-" else Path(path).expanduser())


def from_text(text: str) -> Assignment:
    top = from_toml(text)
    version = top.get("format")
    if type(version) is not int or version < 1:
        raise InputError(say("An assignment begins with the line  format = {n}  (with no quotes).", n=FORMAT))
    if version > FORMAT:
        raise InputError(
            say("It has format {found}, and this svmqp reads up to {n}. Upgrade svmqp.", found=version, n=FORMAT)
        )
    only(top, _TOP)
    course = conventions.read(top.get("conventions"))
    rounding.read(_tolerance(top))
    with language(lang := text_of(top, "lang")):  # which refuses a language that there is not
        title = text_of(top, "title") or say("Assignment")
    share = parse(top.get("follow_through", 0))
    if share is None or not 0 <= share <= 1:
        raise InputError(say("follow_through is the share of the points, from 0 to 1."))
    if (duplicates := text_of(top, "duplicates") or "last") not in ("last", "first"):
        raise InputError(say('duplicates is "last" or "first".'))

    questions, key_size = [], 0
    for number, problem in enumerate(tables_of(top, "problem"), 1):
        name = text_of(problem, "name") or f"q{number}"
        with at(say("problem {name}", name=name)):
            questions.append(_question(name, problem, course, _tolerance(problem) or _tolerance(top)))
        variants = table_of(problem, "variants")
        key_size += sum(len(table_of(own, "key")) for own in [problem, *(table_of(variants, s) for s in variants)])
    if not questions:
        raise InputError(say("An assignment needs at least one [[problem]]."))
    names = {split_words(question.name) for question in questions}
    if len(names) < len(questions) or () in names:
        raise InputError(say("Each problem needs a name of its own, with a letter or a digit in it."))
    return Assignment(title, course, tuple(questions), share, text_of(top, "id_column"), duplicates, key_size, lang)


def _tolerance(entries: Entries) -> str | None:
    return str(entries["tolerance"]) if "tolerance" in entries else None


def _question(name: str, entries: Entries, course: Conventions, tolerance: str | None) -> Question:
    only(entries, _QUESTION)
    points = {part: points_of(worth, part) for part, worth in table_of(entries, "parts").items()}
    if not points:
        raise InputError(say("Give its parts with their points, as in  parts = {{ alpha = 2, b = 1 }}"))
    only(columns := table_of(entries, "columns"), points)

    def checker(statement: Entries, key: Entries) -> Checker:
        solved = Checker(
            _subject(statement), given=_as_typed(table_of(statement, "given")), conventions=course, tolerance=tolerance
        )
        solved.require(points)
        only(key, points)
        _check_key(solved, key)
        return solved

    shared, variants = {setting: entries[setting] for setting in _STATEMENT if setting in entries}, {}
    for student in (listed := table_of(entries, "variants")):
        with at(say("variant {student}", student=student)):
            only(own := table_of(listed, student), (*_STATEMENT, "key"))
            variants[student] = checker({**shared, **own}, table_of(own, "key"))
    has_common = not variants or "key" in entries or _is_complete(shared, listed)
    common = checker(shared, table_of(entries, "key")) if has_common else None
    headings = {part: text_of(columns, part) or "" for part in columns}
    return Question(name, points, headings, common, variants, text_of(entries, "text"))


def _options(statement: Entries) -> options.Options:
    if not isinstance(offset := statement.get("offset", True), bool):
        raise InputError(say("offset is true or false, with no quotes."))
    plain = {name: statement[name] for name in _OPTIONS if name in statement}
    if isinstance(phi := plain.get("phi"), list):
        plain["phi"] = ", ".join(map(str, phi))
    return {**plain, "no-offset": not offset, "set": table_of(statement, "parameters")}


def _has_points(statement: Entries) -> bool:
    return "X" in statement and ("y" in statement or options.task(_options(statement)) == Task.ENCLOSE)


def _is_complete(shared: Entries, variants: Entries) -> bool:
    """Whether the settings above the variants are a problem by themselves, for students who have no variant."""
    own = {setting for student in variants for setting in table_of(variants, student)}
    if "given" in own and "given" not in shared:
        return False
    return _has_points(shared) if "X" in {*shared, *own} else "model" in shared or "model" not in own


def _subject(statement: Entries) -> Subject:
    """A problem; or with no points, a model to derive things from; or nothing, if all is in what is given."""
    if not statement.keys() & {"X", "y"} and statement.keys() & {"model", "given"}:
        return options.model(_options(statement)) if "model" in statement else None
    if not _has_points(statement):
        raise InputError(say("Give its points as X, and their labels or targets as y."))
    data = {name: statement[name] for name in ("X", "y", "weights", "positive") if name in statement}
    return parametric.on_data(_options(statement), kernel=_kernel(statement), **data)  # type: ignore[arg-type]


def _kernel(statement: Entries) -> kernels.Kernel:
    """Nothing is left to a default that a later release might change."""
    given = statement.get("kernel", "linear")
    parameters: dict[str, Value] = dict(given) if isinstance(given, dict) else {"name": str(given)}
    name = str(parameters.pop("name", None))
    if name == "poly" and "degree" not in parameters:
        raise InputError(say('The kernel needs its degree, as in {{ name = "poly", degree = 2 }}.'))
    if "phi" in statement and name != "linear":
        raise InputError(say("Give a kernel or phi, and not both."))
    return kernels.by_name(name, None, **parameters)


def _as_typed(values: Entries) -> dict[str, str]:
    """As text, since a person wrote it: support = [1, 3] counts from 1."""
    return {name: as_text(value) for name, value in values.items()}


def _check_key(checker: Checker, key: Entries) -> None:
    for name, part in checker.check(_as_typed(key), reveal=True).parts.items():
        if part.status != "correct":
            raise InputError(
                say(
                    "The key's {name} is {verdict}\nMend the key or the problem before grading.",
                    name=name,
                    verdict=part,
                )
            )
