"""The hard and the soft margin. Their cvxpy pages are the lessons `primal.py` and `dual.py`."""

from typing import Literal, TypeAlias, get_args

from svmqp.core.given import LABEL, ONE
from svmqp.core.inputs import Value, Values
from svmqp.core.problem import LINEAR, Problem
from svmqp.core.program import Cost, Family, Hard, Hinge, Penalty, Program, Squared
from svmqp.errors import InputError
from svmqp.kernels import KernelLike
from svmqp.models.letters import B, C, read_price
from svmqp.text.messages import Message, say

Loss: TypeAlias = Literal["hinge", "squared_hinge"]
LOSSES = get_args(Loss)


def require_loss(loss: str) -> None:
    if loss not in LOSSES:
        raise InputError(say("The loss must be hinge or squared_hinge, not {loss}.", loss=repr(loss)))


def _margin(name: str, title: Message, penalty: Penalty) -> Program:
    """yᵢ w·φ(xᵢ) + yᵢb + ξᵢ ≥ 1"""
    family = Family(sign=LABEL, coefficients={B: LABEL}, bound=ONE, penalty=penalty)
    return Program((family,), costs={B: Cost()}, name=name, title=title)


HARD = _margin("hard", say("hard margin"), Hard())
SOFT = _margin("soft", say("soft margin"), Hinge(C))
SQUARED_SLACK = _margin("squared-slack", say("soft margin with squared slack"), Squared(C))


class Classification(Problem):
    """minimise ½‖w‖² + Σ Cᵢξᵢ   subject to   yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ,  ξᵢ ≥ 0,   where Cᵢ = C·weightᵢ.

    `C=None` is the hard margin, with every ξᵢ = 0. `loss="squared_hinge"` charges Σ Cᵢξᵢ² instead.
    `offset=False` fixes b = 0. Of the two labels, the one that sorts last is +1, unless `positive` names another.
    """

    loss: Loss
    offset: bool

    def __init__(
        self,
        X: Values,
        y: Values,
        *,
        C: Value | None = None,
        kernel: KernelLike = LINEAR,
        loss: Loss = "hinge",
        weights: Values | None = None,
        positive: object = None,
        offset: bool = True,
    ) -> None:
        price = read_price(C)
        require_loss(loss)
        if loss != "hinge" and not price:
            raise InputError(say("Squared slack needs a price: give C, or leave the loss out for a hard margin."))
        self.loss, self.offset = loss, bool(offset)
        program = {"hinge": SOFT, "squared_hinge": SQUARED_SLACK}[loss] if price else HARD
        program = program if offset else program.without_offset()
        super().__init__(program, X, y, kernel=kernel, weights=weights, positive=positive, **price)

    def _arguments(self) -> dict[str, object]:
        return {**self._data_arguments(), "loss": self.loss, "offset": self.offset, "positive": self._positive}
