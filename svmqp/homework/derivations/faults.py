"""What a comparison finds, and the search for the naming under which it finds least."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from flint import fmpq

from svmqp.core.program import Program
from svmqp.homework.derivations.linear import TooTangled
from svmqp.homework.derivations.naming import Naming
from svmqp.homework.derivations.ring import NotPolynomial
from svmqp.homework.derivations.sample import SmallSample, random_samples
from svmqp.homework.derivations.written import Written
from svmqp.text.messages import Message, in_words, say

MAX_NAMINGS = 100
_DIAGNOSED = 3  # readings
OTHER_UNITS = say("Its multipliers are the usual ones times a factor.")
TOO_MANY_LETTERS = say("It has too many letters of its own to tell what each means. Use the model's.")
_STUCK = say(
    "It divides by an unknown, takes a max or an absolute value, defines a letter for only one class, or is too "
    "involved."
)
DOUBT = ""  # the code of what was shown neither right nor wrong


class Fault(NamedTuple):
    code: str
    message: str


@dataclass(frozen=True)
class Findings:
    """An answer with no faults is right. `example` makes a counter-example, if one is asked for and can be found."""

    faults: Sequence[Fault] = ()
    remarks: Sequence[Message] = ()
    example: Callable[[], Message | None] = field(default=lambda: None)
    echo: str = ""  # the reading that they are about, if there were several

    @property
    def doubts(self) -> list[str]:
        return [fault.message for fault in self.faults if fault.code == DOUBT]


def doubtful(message: Message) -> Findings:
    return Findings([Fault(DOUBT, message)])


def unchecked(text: str) -> Message:
    return say("“{text}” is not needed, and could not be checked.", text=text)


def distinct(faults: Iterable[Fault]) -> list[Fault]:
    return list(dict.fromkeys(faults))


def off_by(factor: fmpq | None, term: Message) -> Fault:
    """The fault in a term that is `factor` times what it should be, or no multiple of it."""
    if factor is None:
        return Fault("wrong-term", say("There is a mistake in {term}.", term=term))
    if factor == -1:
        return Fault("flipped-sign", say("The sign of {term} is reversed.", term=term))
    if factor < 0:
        return Fault("flipped-sign", say("The sign of {term} is reversed, and its factor is wrong.", term=term))
    return Fault("wrong-factor", say("The factor of {term} is wrong.", term=term))


class Disagreement(NamedTuple):
    """A reading that is not right. To say why takes time, which is spent only on those at the least `distance`."""

    distance: int
    why: Callable[[], Findings]


Compare: TypeAlias = Callable[[Written, Naming, Iterable[SmallSample]], Findings | Disagreement]


def best(readings: Iterable[tuple[Written, Naming]], program: Program, compare: Compare) -> Findings:
    """The findings of the reading that is kindest to the student."""
    wrong: list[tuple[Disagreement, Written]] = []
    nearly: list[Findings] = []  # right but for the letters, or beyond judging
    for count, (written, naming) in enumerate(readings):
        if count == MAX_NAMINGS:
            return doubtful(TOO_MANY_LETTERS)
        try:
            outcome = compare(written, naming, random_samples(program, written, written.largest))
        except (NotPolynomial, TooTangled):
            if count == 0:  # the likeliest reading
                nearly.append(doubtful(_STUCK))
            continue
        if isinstance(outcome, Disagreement):
            if not naming.negated:
                wrong.append((outcome, written))
            continue
        findings = outcome if outcome.faults else _about_letters(outcome, naming)
        if not findings.faults:
            return replace(findings, echo=written.echo)
        nearly.append(findings)
    nearest = sorted(wrong, key=lambda each: each[0].distance)[:_DIAGNOSED]
    if not nearly and any(written.may_run_together for _, written in nearest):
        return doubtful(say("Two conditions may have run together. Put a comma between them, and split long chains."))
    try:
        found = nearly or [replace(each.why(), echo=written.echo) for each, written in nearest]
    except (NotPolynomial, TooTangled):
        return doubtful(_STUCK)
    return min(found, key=lambda each: (len(each.faults), not each.doubts), default=doubtful(TOO_MANY_LETTERS))


def _about_letters(findings: Findings, naming: Naming) -> Findings:
    """What is left to say of an answer that is right under this naming."""
    if naming.negated:
        message = say("It is right for the opposite sign of {letter}. Keep the primal's.", letter=naming.negated[0])
        return Findings([Fault("other-convention", message)])
    pairs = [say("{typed} for {own}", typed=typed, own=own) for typed, own in naming.renamed_parameters.items()]
    if len(pairs) > 1:
        return doubtful(say("It is right if it has {pairs}. Use the model's letters.", pairs=in_words(pairs)))
    return Findings(remarks=[*findings.remarks, *(say("It has {pair}.", pair=pair) for pair in pairs)])
