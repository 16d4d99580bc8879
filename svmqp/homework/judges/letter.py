"""Parts of a problem with a letter. A formula must be right for every value of the letter that it speaks of."""

import math
import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from svmqp import parametric, reading
from svmqp.errors import InputError
from svmqp.homework.judges.base import About, CannotJudge, Judge
from svmqp.homework.judges.distances import margin_multiples
from svmqp.homework.judges.simple import CLOSE, Quantities
from svmqp.homework.mistakes import Mistake
from svmqp.homework.rounding import Rounding
from svmqp.homework.setting import Setting
from svmqp.homework.typed import piecewise
from svmqp.homework.typed.amount import Q
from svmqp.homework.typed.piecewise import AtValue
from svmqp.parametric import ParametricSolution
from svmqp.parametric.line import Algebraic, Stretch, shared, without
from svmqp.parametric.optimum import Optimal
from svmqp.parametric.quotients import InLetter, Quotient, cuts_of
from svmqp.parametric.ranges import exact_value, read_ranges
from svmqp.parametric.writing import Writer, any_of, condition, end
from svmqp.reading import Unreadable, tree
from svmqp.text.formula import Formula
from svmqp.text.messages import Message, joined, say

_LEAST_DIGITS = 3  # of a decimal that stands for a breakpoint
_NO_SQUARE_ROOTS = say("A breakpoint cannot be written with square roots. Ask about a narrower range.")


def solution_of(setting: Setting) -> ParametricSolution:
    where = setting.given.get("where")
    return parametric.solved(setting.lettered, None if where is None else str(where))


class _WithLetter(Judge):
    about, may_use = About.GIVEN, ("where",)

    @property
    def solution(self) -> ParametricSolution:
        return self.setting.once(solution_of)

    @property
    def letter(self) -> str:
        return self.solution.problem.name

    def refusal(self) -> Message | None:
        return _NO_SQUARE_ROOTS if any(value.exact is None for value in self.solution.changes) else None


class Solvable(_WithLetter):
    asks = say("the values of the letter for which there is a solution")

    def answer(self) -> str:
        return any_of(self.letter, self.solution.with_solution) if self.solution.pieces else say("none")

    def read(self, text: str) -> None:
        problem, words = self.solution.problem, text.strip(" .。").lower()
        self.is_rounded = False
        try:
            if re.fullmatch(r"none|never|no \w|∅|无|不存在", words):
                self.claim = []
            elif re.fullmatch(r"(?:for )?(?:all|any|every)(?: \w)?|always|任意\w?", words):
                self.claim = problem.domain
            else:
                self.claim = read_ranges(text, problem.letter, problem.domain, self._end)
        except InputError as error:
            raise Unreadable(say("{why}", why=error)) from None
        self.echo = any_of(self.letter, self.claim) if self.claim else say("none")

    def _end(self, node: tree.Node) -> Algebraic:
        """A decimal of three or more digits stands for a breakpoint that rounds to it."""
        value, digits = exact_value(node), re.fullmatch(r"−?(\d+)\.(\d+)", reading.written(node))
        if digits and len("".join(digits.groups()).lstrip("0")) >= _LEAST_DIGITS and value not in self.solution.changes:
            for change in self.solution.changes:
                if 2 * abs(change.rounded - value.rounded) * 10 ** len(digits[2]) <= 1:
                    self.is_rounded = True
                    return change
        return value

    def is_right(self, rounding: Rounding) -> bool:
        return self.claim == self.solution.with_solution and not (self.is_rounded and rounding.tolerance == 0)

    def diagnose(self, rounding: Rounding) -> Mistake:
        right = self.solution.with_solution
        if all(part.is_one_value for part in (*without(right, self.claim), *without(self.claim, right))):
            return Mistake("wrong-range", say("Look again at the ends: is there a solution at each of them?"))
        return Mistake(
            "wrong-range", say("Find where the constraints can all be met, and the objective has a minimum.")
        )


class Breakpoints(_WithLetter, Quantities):
    asks = say("the values of the letter at which the formulas for w or b change, from the least")

    def refusal(self) -> Message | None:
        return super().refusal() if self.solution.changes else say("One formula holds throughout.")

    def expected(self) -> Sequence[Q]:
        return [value.rounded for value in self.solution.changes]

    def answer(self) -> str:
        return ", ".join(str(end(value)) for value in self.solution.changes)

    def hint(self) -> Message:
        return say("The formulas change where a multiplier reaches 0 or its cap, or a constraint becomes tight.")


class _Formulas(_WithLetter):
    """One formula, or one for each range. Together they must cover the values that have a solution."""

    @abstractmethod
    def right(self, optimal: Optimal) -> Sequence[Quotient]:
        """One right answer."""

    def refusal(self) -> Message | None:
        return super().refusal() if self.solution.pieces else say("There is no solution for any value of the letter.")

    def holds(self, entries: Sequence[tree.Node], optimal: Optimal, stretch: Stretch) -> bool:
        typed = self._quotients(entries)
        return all((mine - right).signs(stretch) == {0} for mine, right in zip(typed, self.right(optimal), strict=True))

    def written(self, optimal: Optimal, stretch: Stretch) -> Formula:
        write, right = Writer(self.letter, stretch), self.right(optimal)
        return write.vector(right) if len(right) > 1 else write(right[0])

    def answer(self) -> str:
        found = [(str(self.written(each.optimal, each.stretch)), each.stretch) for each in self.solution.pieces]
        if len({text for text, _ in found}) == 1:
            return found[0][0]
        return joined(
            (
                say("{formula} for {values}", formula=text, values=condition(self.letter, stretch))
                for text, stretch in found
            ),
            "; ",
        )

    def read(self, text: str) -> None:
        solution = self.solution
        size = len(self.right(solution.pieces[0].optimal))
        self.pieces = piecewise.pieces(text, solution.problem.letter, size, solution.with_solution)
        self.has_decimals = bool(re.search(r"\.\d\d", text))
        shown = [", ".join(map(reading.written, piece.entries)) for piece in self.pieces]
        self.echo = "; ".join(f"({each})" if size > 1 else each for each in shown)

    def _quotients(self, entries: Sequence[tree.Node]) -> list[Quotient]:
        return [InLetter(self.solution.problem.letter).value(entry) for entry in entries]

    def _faults(self) -> Iterator[tuple[Sequence[tree.Node], Optimal, Stretch]]:
        for typed in self.pieces:
            for piece in self.solution.pieces:
                for stretch in shared(typed.stretches, [piece.stretch]):
                    if not self._holds(typed.entries, piece.optimal, stretch):
                        yield typed.entries, piece.optimal, stretch

    def _holds(self, entries: Sequence[tree.Node], optimal: Optimal, stretch: Stretch) -> bool:
        try:
            return self.holds(entries, optimal, stretch)
        except InputError as error:
            raise CannotJudge(say("{why}", why=error)) from None
        except (ArithmeticError, ValueError):
            if self._is_near(entries, optimal, stretch) or not self.is_unique(optimal):
                raise CannotJudge(say("Write it as a quotient of polynomials, for each range.")) from None
            return False

    def is_unique(self, optimal: Optimal) -> bool:
        return True

    def numbers(self, optimal: Optimal, t: Fraction) -> list[list[float]]:
        """The right answers for one value of the letter."""
        return [[float(each.at(t)) for each in self.right(optimal)]]

    def _is_near(self, entries: Sequence[tree.Node], optimal: Optimal, stretch: Stretch) -> bool:
        t = next(stretch.samples())
        try:
            typed = np.array([float(AtValue(t).value(entry)) for entry in entries])
            return any(
                abs(typed - right).max() <= float(CLOSE) * abs(typed).max() for right in self.numbers(optimal, t)
            )
        except (ArithmeticError, ValueError):
            return False

    def _left_out(self) -> list[Stretch]:
        """Whole intervals only: a breakpoint itself may go unmentioned."""
        spoken_of = [stretch for piece in self.pieces for stretch in piece.stretches]
        left = without(self.solution.with_solution, spoken_of)
        return [each for each in left if not each.is_one_value or each in self.solution.with_solution]

    def is_right(self, rounding: Rounding) -> bool:
        faults = list(self._faults())
        if faults and self.has_decimals and all(self._is_near(*fault) for fault in faults):
            raise CannotJudge(say("It is close, but rounded. Write a formula with fractions and roots."))
        return not faults and not self._left_out()

    def diagnose(self, rounding: Rounding) -> Mistake:
        if fault := next(self._faults(), None):
            where = self._where_wrong(*fault)
            return Mistake("not-optimal", say("It is not right for {where}, for one.", where=where))
        return Mistake(
            "wrong-range", say("It leaves out some values of {name} that have a solution.", name=self.letter)
        )

    def _where_wrong(self, entries: Sequence[tree.Node], optimal: Optimal, stretch: Stretch) -> object:
        """One value, so that the breakpoints are not given away."""
        for t in () if stretch.is_one_value else stretch.samples():
            value = Stretch(Algebraic.of(t), Algebraic.of(t), True, True)
            if not self._holds(entries, optimal, value):
                return condition(self.letter, value)
        return condition(self.letter, stretch) if stretch.is_one_value else say("a value near the end of a range")


class WeightsInLetter(_Formulas):
    asks = say("w, as a formula in the letter for each range")

    def refusal(self) -> Message | None:
        if self.solution.problem.features is None:
            return say("This kernel has no w to write out.")
        return super().refusal()

    def right(self, optimal: Optimal) -> Sequence[Quotient]:
        return [] if optimal.w is None else list(optimal.w)


class ObjectiveInLetter(_Formulas):
    asks = say("the least value of the objective, as a formula in the letter for each range")

    def right(self, optimal: Optimal) -> Sequence[Quotient]:
        return [optimal.objective]


class OffsetInLetter(_Formulas):
    asks = say("b, as a formula in the letter for each range")

    def refusal(self) -> Message | None:
        if [scalar.name for scalar in self.solution.problem.shape.program.scalars] != ["b"]:
            return say("With a letter, b can be asked only where it is the one scalar.")
        return super().refusal()

    def right(self, optimal: Optimal) -> Sequence[Quotient]:
        return [optimal.t[0]]

    def is_unique(self, optimal: Optimal) -> bool:
        return optimal.loose is None

    def holds(self, entries: Sequence[tree.Node], optimal: Optimal, stretch: Stretch) -> bool:
        if optimal.loose is None:
            return super().holds(entries, optimal, stretch)
        b, (low, high) = self._quotients(entries)[0], optimal.ends
        room = [*([] if low is None else [b - low]), *([] if high is None else [high - b])]
        return all(each.signs(stretch) <= {0, 1} for each in room)


class AlphaInLetter(_Formulas):
    asks = say("α, as a formula in the letter for each range")

    def refusal(self) -> Message | None:
        if len(self.solution.problem.shape.program.families) > 1:
            return say("With a letter, α can be asked only where each point has one multiplier.")
        if any(piece.stretch.low and piece.stretch.low.exact is None for piece in self.solution.pieces):
            return _NO_SQUARE_ROOTS
        return super().refusal()

    def right(self, optimal: Optimal) -> Sequence[Quotient]:
        return list(optimal.alpha[0])

    def is_unique(self, optimal: Optimal) -> bool:
        return False

    def holds(self, entries: Sequence[tree.Node], optimal: Optimal, stretch: Stretch) -> bool:
        """Any optimal α meets the KKT conditions together with the key's ξ and scalars."""
        system, alpha = optimal.system, np.array(self._quotients(entries), object)
        if any(each.root != 1 for each in alpha) or any(np.delete(alpha, system.point)):
            return False
        z = np.concatenate([alpha[system.point], optimal.z[len(system.point) :]])
        for variable, form, is_free in zip(z, system.forms(z), system.is_free, strict=True):
            if (form if is_free else variable * form).signs(stretch) != {0} or None in variable.signs(stretch):
                return False
            if not is_free and not variable.signs(stretch) | form.signs(stretch) <= {0, 1}:
                return False
        return True


class MarginInLetter(_Formulas):
    asks = say("the margin, as a formula in the letter for each range")

    @property
    def multiples(self) -> list[int]:
        """Of 1/‖w‖."""
        return margin_multiples(self.conventions)

    def is_right(self, rounding: Rounding) -> bool:
        """The answer must mean the same multiple in every range. That is taken to be the one with the fewest faults."""
        faults = {}
        for k in self.multiples:
            self.multiple = k
            faults[k] = len(list(self._faults()))
        self.multiple = min(faults, key=faults.__getitem__)
        return super().is_right(rounding)

    def refusal(self) -> Message | None:
        pieces = self.solution.pieces
        if not self.solution.problem.shape.program.has_unit_margin:
            return say("With a letter, the margin can be asked only where it is 1/‖w‖.")
        if any(piece.optimal.squared_margin(piece.stretch) is None for piece in pieces):
            return say("For some values of the letter w = 0, and the margin is infinite. Ask about a narrower range.")
        return super().refusal()

    def right(self, optimal: Optimal) -> Sequence[Quotient]:
        """Its square."""
        return [self.multiples[0] ** 2 / optimal.squared_norm]

    def written(self, optimal: Optimal, stretch: Stretch) -> Formula:
        return Writer(self.letter, stretch).root(self.right(optimal)[0])

    def numbers(self, optimal: Optimal, t: Fraction) -> list[list[float]]:
        return [[k / math.sqrt(optimal.squared_norm.at(t))] for k in self.multiples]

    def holds(self, entries: Sequence[tree.Node], optimal: Optimal, stretch: Stretch) -> bool:
        """Its square is right, and it is positive between the places where a factor of it could change sign."""
        factors = piecewise.squared_factors(entries[0], InLetter(self.solution.problem.letter))
        product = math.prod(factors, start=optimal.squared_norm)
        if (product - self.multiple**2).signs(stretch) != {0}:
            return False
        parts = [part for part in stretch.parts(cuts_of(factors)) if not part.is_one_value] or [stretch]
        return all(AtValue(next(part.samples())).value(entries[0]) > 0 for part in parts)


class WidthInLetter(MarginInLetter):
    asks = say("the width 2/‖w‖, as a formula in the letter for each range")

    @property
    def multiples(self) -> list[int]:
        return [2]


WITH_LETTER: dict[str, type[Judge]] = {
    "solvable": Solvable,
    "breakpoints": Breakpoints,
    "alpha": AlphaInLetter,
    "w": WeightsInLetter,
    "b": OffsetInLetter,
    "margin": MarginInLetter,
    "width": WidthInLetter,
    "objective": ObjectiveInLetter,
}
