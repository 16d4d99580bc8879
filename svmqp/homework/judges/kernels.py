"""Is the given formula `k` a kernel, under the conditions `where`? And what is a feature map of it?"""

import re
from typing import TYPE_CHECKING

from svmqp import mercer
from svmqp.errors import InputError
from svmqp.homework.judges.base import About, CannotJudge, Judge
from svmqp.homework.judges.simple import CLOSE, YesOrNo
from svmqp.homework.mistakes import Mistake
from svmqp.homework.rounding import Rounding
from svmqp.homework.setting import Setting
from svmqp.reading import Unreadable
from svmqp.text.messages import Message, say
from svmqp.text.numbers import decimal, number, vector

if TYPE_CHECKING:
    from svmqp.closure import Ruling

_KERNEL = r"(?:an? )?(?:(?:valid|mercer|psd|positive[ -]?(?:semi-?)?definite) )*kernel(?: function)?"
_SUBJECT = r"(?:(?:it|this|k) ?(?:is|'s) )?"
_IN_WORDS = {
    True: rf"(?:yes[,.:] ?)?(?:{_SUBJECT}(?:{_KERNEL}|valid)|是(?:有效的?|正定)?核(?:函数)?)",
    False: rf"(?:no[,.:] ?)?(?:{_SUBJECT}(?:not (?:necessarily |always )?(?:{_KERNEL}|valid)|invalid)"
    r"|不(?:一定)?是(?:有效的?|正定)?核(?:函数)?)",
}


def ruling_of(setting: Setting) -> "Ruling":
    where = setting.given.get("where")
    return mercer.decide(str(setting.given["k"]), None if where is None else str(where))


class IsKernel(YesOrNo):
    asks = say("yes if k is a kernel, in every case that the question allows, and else no")
    about, needs, may_use = About.GIVEN, ("k",), ("where",)

    def refusal(self) -> Message | None:
        if self.setting.once(ruling_of).is_kernel is None:
            return say("It could not be decided whether k is a kernel. `svmqp kernel` says why.")
        return None

    def truth(self) -> bool:
        return bool(self.setting.once(ruling_of).is_kernel)

    def read(self, text: str) -> None:
        for claim, pattern in _IN_WORDS.items():
            if re.fullmatch(pattern, " ".join(text.lower().split()).rstrip(".。!")):
                text = "yes" if claim else "no"
        super().read(text)

    def hint(self) -> Message:
        return say("Try to build it by the closure rules, and try its Gram matrix on one, two and three points.")


class FeatureMap(Judge):
    asks = say("a feature map φ(x) with φ(x)·φ(z) = k(x, z)")
    about, needs, may_use = About.GIVEN, ("k",), ("where",)

    def question(self) -> Message:
        if (d := self.setting.once(ruling_of).dimension) > 1:
            return say("a feature map φ(x) with φ(x)·φ(z) = k(x, z), in the coordinates x1 to x{d}", d=d)
        return self.asks

    def refusal(self) -> Message | None:
        return None if self.setting.once(ruling_of).features else say("No short feature map of k is known.")

    def answer(self) -> str:
        return f"({', '.join(self.setting.once(ruling_of).features or ())})"

    def read(self, text: str) -> None:
        try:
            self.map = self.setting.once(ruling_of).proposed_map(text)
        except InputError as error:
            raise Unreadable(say("{why}", why=error)) from None
        self.echo, self.has_decimals = self.map.text, bool(re.search(r"\d\.\d", text))

    def is_right(self, rounding: Rounding) -> bool:
        if self.map.is_proved():
            return True
        if self.map.discrepancy(float(CLOSE) if self.has_decimals else 0):
            return False
        if self.has_decimals:
            raise CannotJudge(say("It is close, but rounded. Write the roots exactly, as in sqrt(2)."))
        raise CannotJudge(say("It fits at every point tried, but could not be proved. Multiply each feature out."))

    def diagnose(self, rounding: Rounding) -> Mistake:
        at = self.map.discrepancy()
        assert at is not None
        x, z = (vector(each) if isinstance(each, tuple) else number(each) for each in (at.x, at.z))
        message = say(
            "At x = {x} and z = {z}, it gives $φ(x)·φ(z)$ = {found}, but $k(x, z)$ = {wanted}.",
            x=x,
            z=z,
            found=decimal(at.found),
            wanted=decimal(at.wanted),
        )
        return Mistake("wrong-value", message)
