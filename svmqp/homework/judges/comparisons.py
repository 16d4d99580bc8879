"""Two models side by side: whether a change moves the boundary, and which of two given models is better."""

import re

from svmqp.core.program import Task
from svmqp.homework import supplied
from svmqp.homework.judges.base import About, Judge
from svmqp.homework.judges.simple import YesOrNo
from svmqp.homework.mistakes import Mistake
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed.amount import Q
from svmqp.reading import Unreadable
from svmqp.text.messages import Message, say

_CHOICES = {
    "first": (r"first|1st|former|^1$|第[一1]|前者", say("the first")),
    "second": (r"second|2nd|latter|^2$|第[二2]|后者", say("the second")),
    "neither": (r"neither|same|equal|\btie|一样|相同|相等", say("neither")),
}
_TURNS_IT_ROUND = r"\bnot?\b|n't|worse|higher|larger|greater|bigger|不|差|大|高"


class Moves(YesOrNo):
    asks = say("whether the given change moves the boundary (yes or no)")
    may_use = (*supplied.CHANGES, "x")

    def question(self) -> Message:
        if self.key.program.task == Task.CLASSIFY:
            return self.asks
        return say("whether the given change alters f(x) (yes or no)")

    def refusal(self) -> Message | None:
        if not self.setting.given.keys() & set(supplied.CHANGES):
            return say("It needs a given change: remove, add, move or C.")
        return None

    def truth(self) -> bool:
        return self.setting.once(supplied.boundary_moves)

    def hint(self) -> Message:
        return say("The optimum stays exactly if it still meets the KKT conditions after the change.")


class Better(Judge):
    asks = say("which given model has the lower objective: the first, the second or neither")
    about = About.DATA
    may_use = (*supplied.MODEL, *supplied.SECOND_MODEL)

    def _objectives(self) -> list[Q]:
        models = (self.setting.once(supplied.model), self.setting.once(supplied.second_model))
        return [model and model.objective for model in models]

    def refusal(self) -> Message | None:
        if None in self._objectives():
            return say("It needs two given models that each have an objective: w and b, and w2 and b2.")
        return None

    def _truth(self) -> str:
        first, second = self._objectives()
        if abs(first - second) <= self.noise * abs(first):
            return "neither"
        return "first" if first < second else "second"

    def answer(self) -> str:
        return _CHOICES[self._truth()][1]

    def read(self, text: str) -> None:
        words = text.strip().casefold()
        found = [choice for choice, (pattern, _) in _CHOICES.items() if re.search(pattern, words)]
        if len(found) != 1 or re.search(_TURNS_IT_ROUND, words):
            raise Unreadable(say("Write first, second or neither."))
        self.choice, self.echo = found[0], _CHOICES[found[0]][1]

    def is_right(self, rounding: Rounding) -> bool:
        return self.choice == self._truth()

    def diagnose(self, rounding: Rounding) -> Mistake:
        return Mistake("wrong-conclusion", say("Work out each objective in full, with the cost of its slack."))
