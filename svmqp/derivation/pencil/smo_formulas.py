"""One SMO step, worked with the textbook's formulas for E, η, L, H and b."""

from collections.abc import Sequence
from math import inf

import numpy as np

from svmqp.core.given import LABEL, ONE
from svmqp.core.program import Hinge, Squared
from svmqp.core.rational import Array, Number
from svmqp.derivation import letters
from svmqp.derivation.case import Case
from svmqp.derivation.multipliers import Vector, total
from svmqp.derivation.notation import chain, entry, several, sum_of
from svmqp.errors import InputError
from svmqp.models.typed.notation import minus, plus, written
from svmqp.solving.steps import SmoStep, Trace
from svmqp.text.blocks import Block, Displayed, displayed
from svmqp.text.formula import Formula, Symbol, added, brackets, equation, formula, relation, spaced, symbols
from svmqp.text.messages import Message, joined, say

E, ETA, B, L, H, ALPHA, CHANGE, MAX, MIN = symbols("E η b L H α Δα max min")


def require_workable(case: Case) -> None:
    """The textbook's formulas need one size of sign, and a scalar that enters every constraint alike."""
    dual = case.dual
    of_points = [each for each in dual.multipliers if each.place]
    is_even = len({(abs(each.sign), *map(abs, each.a)) for each in of_points}) == 1
    squared = [scalar for scalar, square in zip(case.program.scalars, dual.squares, strict=True) if square]
    if not is_even or any(scalar.nonnegative or scalar not in case.program.offsets for scalar in squared):
        raise InputError(say("SMO's steps cannot be worked for this model. Use the method pencil."))


class SmoFormulas:
    """A constraint's error is E = w·φ(x) + b − its target. Only a b that costs nothing is kept up to date."""

    def __init__(self, case: Case, trace: Trace) -> None:
        require_workable(case)
        self.case, self.dual, self.trace = case, case.dual, trace
        self.size = 2 if case.dual.linear_scalars else 1  # how many multipliers a step changes
        if trace:
            self.size = len(trace[0].pair)
        self.has_b = case.program.has_free_offset and len(case.scalars) == 1
        self.b_sign = case.instance.offset[0] if self.has_b else case.dual.zero
        self.s = Symbol("y" if case.program.families[0].sign == LABEL and len(case.program.families) == 1 else "s")
        self.squared = [s for s, square in enumerate(case.dual.squares) if square]

    def before(self, k: int) -> tuple[list[Number], Number]:
        """The multipliers and b after k steps."""
        alpha, b = (self.trace[k - 1].alpha, self.trace[k - 1].b) if k else (self.trace.start, self.trace.start_b)
        return self.flat(alpha), self.case.numbers([b])[0] * self.b_sign

    def flat(self, alpha: Array) -> list[Number]:
        return self.case.flat(np.reshape(alpha, self.case.instance.sign.shape))

    def pair(self, step: SmoStep) -> list[int]:
        places = [each.place for each in self.dual.multipliers]
        return [places.index(divmod(index, self.case.problem.n)) for index in step.pair]

    def error(self, k: int, z: Vector, b: Number) -> Number:
        dual = self.dual
        t = [dual.pull(s, z) / (2 * square) if square else dual.zero for s, square in enumerate(dual.squares)]
        return self.case.clean(total([dual.slope(k, z, t) / dual[k].sign, self.b_sign * b]))

    def kernel(self, k: int, j: int) -> Number:
        dual = self.dual
        of_scalars = [dual[k].a[s] * dual[j].a[s] / (2 * dual.squares[s]) for s in self.squared]
        return total([dual.curvature(k, j), *of_scalars]) / (dual[k].sign * dual[j].sign)

    def _own_b(self, k: int, z: Vector) -> Number:
        return -self.error(k, z, self.dual.zero) / self.b_sign

    def new_b(self, pair: Sequence[int], z: Vector) -> Number:
        """The b that a free multiplier of the pair gives, or else the mean of the two."""
        if not self.has_b:
            return self.dual.zero
        giving = [k for k in pair if self.dual[k].is_inside(z[k])][:1] or pair
        return total(self._own_b(k, z) for k in giving) / len(giving)

    def rules(self) -> list[Block]:
        case, s = self.case, self.s
        meanings = [self._meaning(f) for f in range(len(case.program.families))]

        is_unit = abs(self.dual[0].sign) == 1

        def over_sign(top: Formula) -> Formula:
            """top/(sⱼη), as textbooks write it where sⱼ = ±1."""
            return s["j"] * top / ETA if is_unit else top / (s["j"] * ETA)

        if self.size == 1:
            about = say("With no equality to keep, SMO changes one multiplier $αⱼ$ at a time.")
            moves = [equation(ETA, entry("j", "j")), relation(ALPHA["j"], "←", ALPHA["j"] - over_sign(E["j"]))]
        else:
            about = say("SMO changes two multipliers $αᵢ$ and $αⱼ$ at a time, since one alone would break an equality.")
            moves = [
                equation(ETA, entry("i", "i") + entry("j", "j") - 2 * entry("i", "j")),
                relation(ALPHA["j"], "←", ALPHA["j"] + over_sign(E["i"] - E["j"])),
                relation(ALPHA["i"], "←", ALPHA["i"] - (s["i"] * s["j"] if is_unit else s["j"] / s["i"]) * CHANGE["j"]),
            ]
        how = say(
            "Along such a line, {objective} is a parabola with curvature $η$. A step goes to its vertex, and $αⱼ$ is "
            "clipped to the range $[L, H]$ that the limits allow. With $Δα$ for the change in a multiplier,",
            objective=case.objective,
        )
        blocks: list[Block] = [joined([about, *self._remarks(), how]), Displayed([*meanings, *moves])]
        blocks += self._general_range()
        if self.has_b:
            candidates = [self._general_b(own) for own in "ij"]
            blocks += [say("Then $bᵢ$ is the $b$ that makes $Eᵢ$ zero, and likewise $bⱼ$:"), Displayed(candidates)]
        return blocks

    def _general_range(self) -> list[Block]:
        """L and H in the model's own cap, if all its families have the same one."""
        family, *others = letters.formulas(self.case).program.families
        if family.equality:
            return [say("Here the multipliers have no limits, so nothing is ever clipped.")]
        if any(other.penalty != family.penalty for other in others):
            return []
        first, second = ALPHA["i"], ALPHA["j"]
        cap_i, cap_j = (written(family.price, index) for index in "ij")
        if isinstance(family.penalty, Hinge):
            alone = formula(0), cap_j
            opposite = MAX(0, second - first), MIN(cap_j, cap_i + second - first)
            alike = MAX(0, first + second - cap_i), MIN(cap_j, first + second)
        else:
            alone = formula(0), formula(inf)
            opposite, alike = (MAX(0, second - first), formula(inf)), (formula(0), first + second)

        def ends(low: Formula, high: Formula, *sign: str) -> Formula:
            condition = [spaced(say("if"), relation(self.s["i"], *sign, self.s["j"]))] if sign else []
            return spaced(spaced(equation(L, low), equation(H, high), mark=","), *condition)

        if self.size == 1:
            lines = [ends(*alone)]
        elif len({each.sign for each in self.dual.multipliers if each.place}) == 1:
            lines = [ends(*alike)]
        else:
            lines = [ends(*opposite, "≠"), ends(*alike, "=")]
        return [say("The range is"), Displayed(lines)]

    def _general_b(self, own: str) -> Formula:
        changes = [self.s[k] * entry(own, k) * CHANGE[k] for k in "ij"]
        return equation(B[own], sum_of([(1, B), *((-1 / self.b_sign, term) for term in (E[own], *changes))]))

    def _remarks(self) -> list[Message]:
        program, remarks = self.case.program, []
        if len(self.dual.linear_scalars) > 1 and all(len(set(step.signs)) == 1 for step in self.trace):
            remarks.append(say("The two have the same sign, so that both equalities are kept."))
        if program.norm != ONE:
            remarks.append(say("Each $Kᵢⱼ$ below is divided by {factor}.", factor=written(program.norm)))
        if isinstance(program.families[0].penalty, Squared):
            family = letters.formulas(self.case).program.families[0]
            ridge = written(1 / (2 * family.price * family.sign * family.sign))
            remarks.append(say("For squared slack, each $Kᵢᵢ$ below has {ridge} added to it.", ridge=ridge))
        for scalar in (program.scalars[s] for s in self.squared):
            extra = written(program.offsets[scalar] ** 2 / (2 * program.costs[scalar].squared))
            remarks.append(
                say(
                    "As {name} follows from the multipliers, each $Kᵢⱼ$ below has {extra} added to it.",
                    name=Symbol(scalar.name),
                    extra=extra,
                )
            )
        return remarks

    def _meaning(self, f: int) -> Formula:
        """E, as the constraint's left side less its right, and the sign s."""
        case, family = self.case, letters.formulas(self.case).program.families[f]
        left, right = letters.sides(case, f, "i", with_scalars=self.has_b or not self.dual.linear_scalars)
        error = equation(E["i"], plus(left, minus(right)))
        if self.s == Symbol("y"):
            return error
        sign = equation(self.s["i"], written(family.sign))
        return spaced(error, sign, say("for {name}", name=Symbol(family.multiplier)["i"]), mark=",")

    def _tagged(self, letter: Formula, k: int) -> Formula:
        """E₃ for α₃, and E₃* for α₃*."""
        return Symbol(str(letter) + str(self.dual[k].name)[1:])

    def worked(self, number: int) -> list[Block]:
        """The step with this number, counted from 1."""
        step, (z, b) = self.trace[number - 1], self.before(number - 1)
        case, dual, pair, after = self.case, self.dual, self.pair(step), self.flat(step.alpha)
        j, errors = pair[-1], [self.error(k, z, b) for k in pair]
        rows = []
        for k, error in zip(pair, errors, strict=True):
            target = (dual[k].bound - dual[k].ridge * z[k]) / dual[k].sign
            rows.append(chain(self._tagged(E, k), formula(case.clean(total([error, target]))) - target, value=error))
        if len(pair) == 2:
            K = [self.kernel(pair[0], pair[0]), self.kernel(j, j), self.kernel(*pair)]
            eta, gap = total([K[0], K[1], -2 * K[2]]), formula(errors[0]) - errors[1]
            rows.append(chain(ETA, formula(K[0]) + K[1] - formula(2) @ K[2], value=eta))
        else:
            eta, gap = self.kernel(j, j), -formula(errors[0])
            rows.append(chain(ETA, value=eta))
        if eta > 0:
            moved = added([z[j], sum_of([(1 / dual[j].sign, gap / eta)])])
            rows.append(spaced(say("before clipping,"), chain(dual[j].name, moved, value=step.unclipped)))
        taken = several([chain(dual[k].name, value=z[k]) for k in pair])
        results = [chain(dual[j].name, value=after[j])]
        if len(pair) == 2:
            first = dual[pair[0]]
            follows = added([z[pair[0]], sum_of([(-dual[j].sign / first.sign, brackets(formula(after[j]) - z[j]))])])
            results.append(chain(first.name, follows, value=after[pair[0]]))
        blocks: list[Block] = [say("Take {multipliers}.", multipliers=taken), Displayed(rows)]
        blocks += [joined([self._range(step, pair, z), self._clipping(step, j, eta)]), spaced(*results, mark=",")]
        state, why = case.state(after), []
        if self.has_b:
            blocks.append(Displayed([self._candidate(k, pair, z, after, b) for k in pair]))
            state.append(chain(B, value=self.new_b(pair, after)))
            why = [self._which_b(pair, after)]
        value = chain(case.objective, value=case.sense * dual.value(after))
        return [*blocks, joined([*why, say("Now")]), displayed(spaced(*state, value, mark=","))]

    def _range(self, step: SmoStep, pair: Sequence[int], z: Vector) -> Message:
        """L and H: the second multiplier's own limits, and those that the first one's put on it."""
        first, second = self.dual[pair[0]], self.dual[pair[-1]]
        least = [] if second.low is None else [formula(second.low)]
        most = [] if second.high is None else [formula(second.high)]
        way = 1 if first.sign == second.sign else -1
        kept = total([z[pair[-1]], way * z[pair[0]]])
        for limit, is_high in ((first.low, False), (first.high, True)):
            if len(pair) == 2 and limit is not None:
                end = formula(kept) + sum_of([(-way * limit, None)]) if limit else formula(kept)
                (least if is_high == (way > 0) else most).append(end)
        ends = [
            chain(name, *([pick(*choices)] if len(choices) > 1 else choices), value=value)
            for name, pick, choices, value in ((L, MAX, least, step.L), (H, MIN, most, step.H))
        ]
        if len(pair) == 1:
            return say("Its limits are {ends}.", ends=several(ends))
        fixed = chain(sum_of([(1, second.name), (way, first.name)]), value=kept)
        return say("The step keeps {fixed}, which gives {ends}.", fixed=fixed, ends=several(ends))

    def _clipping(self, step: SmoStep, j: int, eta: Number) -> Message:
        name = self.dual[j].name
        if eta > 0 and step.unclipped == step.clipped:
            return say("No clipping is needed:")
        if eta > 0:
            return say("So {name} is clipped:", name=name)
        if abs(step.unclipped) == inf:
            return say("With $η = 0$ the parabola is a straight line, so {name} goes to its better end:", name=name)
        return say("With $η = 0$ and no slope, nothing moves:")

    def _candidate(self, k: int, pair: Sequence[int], z: Vector, after: Vector, b: Number) -> Formula:
        way = -1 / self.b_sign
        changes = [(way * self.dual[j].sign, formula(self.kernel(k, j)) @ total([after[j], -z[j]])) for j in pair]
        worked = added([b, sum_of([(way, formula(self.error(k, z, b))), *changes])])
        return chain(self._tagged(B, k), worked, value=self._own_b(k, after))

    def _which_b(self, pair: Sequence[int], z: Vector) -> Message:
        for k in pair:
            if self.dual[k].is_inside(z[k]):
                choice = equation(B, self._tagged(B, k))
                return say("As {name} is not at a limit, {choice}.", name=self.dual[k].name, choice=choice)
        return say("Both multipliers are at a limit, so $b$ is the mean of these.")
