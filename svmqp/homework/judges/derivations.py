"""The parts of a derivation in symbols: the primal, its Lagrangian, its dual and its KKT conditions."""

from abc import abstractmethod
from functools import cached_property

from svmqp import reading
from svmqp.core.program import Program
from svmqp.derivation.symbolic.abbreviations import abbreviated
from svmqp.derivation.symbolic.formulas import DualFormulas
from svmqp.derivation.symbolic.lagrangian import lagrangian as derived_lagrangian
from svmqp.derivation.symbolic.optimality import conditions
from svmqp.errors import InputError
from svmqp.homework.derivations import dual, kkt, lagrangian, primal, written
from svmqp.homework.derivations.faults import Fault, Findings
from svmqp.homework.judges.base import About, CannotJudge, Judge
from svmqp.homework.mistakes import Mistake
from svmqp.homework.rounding import Rounding
from svmqp.models.typed.primal import read as read_primal
from svmqp.models.typed.refusals import IllPosed
from svmqp.models.typed.statement import Primal, as_typed, on_one_line
from svmqp.text.formula import Formula
from svmqp.text.messages import Message, joined, say

MOST_FAULTS = 4  # that one message names


class _OfModel(Judge):
    about = About.MODEL

    @property
    def program(self) -> Program:
        return self.setting.stated_program

    def refusal(self) -> Message | None:
        return None if self.setting.program else say("It needs a model.")

    @abstractmethod
    def compare(self, program: Program) -> Findings:
        """What is wrong with the answer, as a part of this program's derivation."""

    @cached_property
    def findings(self) -> Findings:
        return self.compare(self.program)

    def is_right(self, rounding: Rounding) -> bool:
        self.echo = self.findings.echo or self.echo
        if doubts := self.findings.doubts:
            raise CannotJudge(joined([say("This could be shown neither right nor wrong."), doubts[0]]))
        return not self.findings.faults

    def remark(self, rounding: Rounding) -> Message | None:
        return joined(self.findings.remarks) if self.findings.remarks else None

    def diagnose(self, rounding: Rounding) -> Mistake:
        faults = list(dict.fromkeys(self.findings.faults))[:MOST_FAULTS]
        sentences = [fault.message for fault in faults]
        return Mistake(faults[0].code, joined(filter(None, [*sentences, self.findings.example()])))


class TypedPrimal(_OfModel):
    asks = say("the primal problem, in symbols")
    typed: Program | None = None

    def answer(self) -> str:
        return Primal(self.program).source()

    def read(self, text: str) -> None:
        try:
            self.typed = read_primal(text)
            self.echo = Primal(self.typed).source()
        except IllPosed as failure:
            self.echo, self.fault = reading.written(reading.optimisation(text)), Fault("ill-posed", failure.message)

    def compare(self, program: Program) -> Findings:
        return primal.judge(self.typed, program) if self.typed else Findings([self.fault])


class _Derived(_OfModel):
    """A part that follows from the primal."""

    readings: list[written.Written]

    def sources(self, rounding: Rounding) -> set[str]:
        earlier = self.earlier.get("primal")
        if not isinstance(earlier, TypedPrimal) or earlier.typed is None:
            return set()
        try:
            return set() if self.compare(earlier.typed).faults else {"primal"}
        except InputError:
            return set()

    def _formulas(self) -> tuple[DualFormulas, list[Formula]]:
        """With the meaning of any letter that stands for a value in each class."""
        short, meanings = abbreviated(self.program)
        return DualFormulas(short), meanings


class TypedLagrangian(_Derived):
    asks = say("the Lagrangian, in symbols")

    def answer(self) -> str:
        formulas, meanings = self._formulas()
        return as_typed(f"L = {derived_lagrangian(formulas)}", meanings)

    def read(self, text: str) -> None:
        self.readings = written.read_lagrangian(text, self.program)
        self.echo = self.readings[0].echo

    def compare(self, program: Program) -> Findings:
        return lagrangian.judge(self.readings, program)


class TypedDual(_Derived):
    asks = say("the dual problem, in symbols")

    def answer(self) -> str:
        (formulas, meanings), minimise = self._formulas(), self.conventions.dual == "min"
        objective = f"{'min' if minimise else 'max'} {formulas.dual_objective(minimise=minimise)}"
        return as_typed(objective, formulas.dual_constraints() + meanings)

    def read(self, text: str) -> None:
        self.readings = written.read_dual(text, self.program)
        self.echo = self.readings[0].echo

    def compare(self, program: Program) -> Findings:
        return dual.judge(self.readings, program)


class TypedConditions(_Derived):
    asks = say("all the KKT conditions, in symbols")

    def answer(self) -> str:
        formulas, meanings = self._formulas()
        return on_one_line([*(line for group in conditions(formulas).values() for line in group), *meanings], "; ")

    def read(self, text: str) -> None:
        self.readings = written.read_conditions(text, self.program)
        self.echo = self.readings[0].echo

    def compare(self, program: Program) -> Findings:
        return kkt.judge(self.readings, program)
