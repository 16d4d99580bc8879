"""One student's answers, part by part: read each, judge it, and see whether a wrong one follows from an earlier one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from flint import fmpq

from svmqp.homework.judges.base import About, CannotJudge, Judge
from svmqp.homework.mistakes import Mistake
from svmqp.homework.result import CORRECT, Part
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed.amount import ZERO, Q
from svmqp.homework.typed.pasted import may_have_thousands
from svmqp.homework.typed.values import says_no_solution
from svmqp.reading import Unreadable
from svmqp.text.messages import in_words, joined, say

MAX_CARRIED = fmpq(1, 20)  # how far work that goes on from rounded numbers may stray
_NO_SOLUTION = say("no solution")


class Marking:
    def __init__(self, judges: Mapping[str, Judge], answers: Mapping[str, object], rounding: Rounding) -> None:
        self.judges, self.answers, self.rounding = judges, answers, rounding
        self.verdicts: dict[str, Part] = {}

    def parts(self) -> dict[str, Part]:
        read = [name for name in self.judges if self._read(name)]
        for k, name in enumerate(read):
            judge = self.judges[name]
            judge.earlier = {other: self.judges[other] for other in read[:k]}
            judge.later = {other: self.judges[other] for other in read[k + 1 :]}
        for name in read:
            try:
                self.verdicts[name] = self._verdict(self.judges[name])
            except CannotJudge as failure:
                self.verdicts[name] = Part("unreadable", say("{why}", why=failure), self.judges[name].echo)
            except OverflowError:
                self.verdicts[name] = _unreadable(say("Its numbers are too large."))
        return {name: self.verdicts[name] for name in self.judges}

    def _read(self, name: str) -> bool:
        """Whether there is an answer to judge. If not, the part has its verdict already."""
        judge = self.judges[name]
        try:
            text = judge.as_text(self.answers[name])
            if judge.about in (About.OPTIMUM, About.FUNCTION) and says_no_solution(text):
                self.verdicts[name] = _on_no_solution(judge)
            elif not judge.has_answer:
                message = say("First check whether the constraints can all be met.")
                self.verdicts[name] = Part("wrong", message, None, "no-solution")
            else:
                judge.read(text)
        except Unreadable as failure:
            self.verdicts[name] = _unreadable(failure)
        except OverflowError:
            self.verdicts[name] = _unreadable(say("Its numbers are too large."))
        return name not in self.verdicts

    def _verdict(self, judge: Judge) -> Part:
        rounding = replace(self.rounding, in_floats=_holds_floats(self.answers[judge.name]))
        if judge.is_right(rounding):
            if objection := judge.objection(rounding):
                return Part("wrong", objection.message, judge.echo, objection.code)
            remark = judge.remark(rounding)
            return Part("correct", CORRECT if remark is None else joined([CORRECT, remark]), judge.echo)
        if may_have_thousands(judge.as_text(self.answers[judge.name])) and any(x.digits > 3 for x in judge.entries):
            return _unreadable(say("Its comma can be read in two ways. Write 1250 or 1.250, but not 1,250."))
        mistake = self._only_rounding(judge)
        if mistake is None and (sources := self._sources(judge)):
            message = say(
                "It follows correctly from your {parts}, so the mistake was made earlier.", parts=in_words(sources)
            )
            return Part("wrong", message, judge.echo, "follow-through", sources)
        code, why = mistake or judge.diagnose(rounding)
        return Part("wrong", why, judge.echo, code)

    def _only_rounding(self, judge: Judge) -> Mistake | None:
        if self.rounding.tolerance is None:
            if any(x.digits == 1 for x in judge.entries) and judge.is_right(Rounding(lenient=True)):
                message = say("A decimal with one significant digit is read as exact. Give two or more, or a fraction.")
                return Mistake("too-few-digits", message)
        elif judge.is_right(Rounding(pasted=self.rounding.tolerance == 0)):
            if self.rounding.tolerance:
                return Mistake("not-exact", say("It is rounded further than this course allows. Give more digits."))
            return Mistake("not-exact", say("This course asks for exact answers. Give fractions and roots."))
        return None

    def _sources(self, judge: Judge) -> tuple[str, ...]:
        """The wrong parts from which this one follows."""
        wrong = [name for name in judge.earlier if self.verdicts[name].status == "wrong"]
        if not wrong:
            return ()
        carried = min(max(_rounding_error(judge.earlier[name]) for name in wrong), MAX_CARRIED)
        used = judge.sources(replace(self.rounding, spare=carried))
        return tuple(name for name in wrong if name in used)


def _unreadable(why: object) -> Part:
    return Part("unreadable", say("This could not be read. {why}", why=why))


def _on_no_solution(judge: Judge) -> Part:
    if judge.has_answer:
        return Part("wrong", say("This problem does have a solution."), _NO_SOLUTION, "has-solution")
    return Part("correct", CORRECT, _NO_SOLUTION)


def _holds_floats(answer: object) -> bool:
    if isinstance(answer, np.ndarray):
        answer = answer.ravel().tolist()
    return any(map(_holds_floats, answer)) if isinstance(answer, list | tuple) else isinstance(answer, float)


def _rounding_error(judge: Judge) -> Q:
    """The last decimal place of a rounded answer, as a share of its largest entry."""
    steps = [x.step for x in judge.entries if x.is_rounded]
    return max(steps) / max(abs(judge.values)) if steps else ZERO
