"""A typed primal is right if it is the model in other letters, or with its objective or constraints scaled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, permutations, product
from typing import NamedTuple

from flint import fmpq

from svmqp.core.given import ZERO, Given
from svmqp.core.program import Family, Hard, Program, Scalar, Squared, Task
from svmqp.homework.derivations.faults import TOO_MANY_LETTERS, Fault, Findings, distinct, doubtful, off_by
from svmqp.homework.derivations.sample import SmallSample, random_samples
from svmqp.text.messages import say

MAX_MATCHINGS = 2000


def judge(typed: Program, program: Program) -> Findings:
    if faults := list(_outline_faults(typed, program)):
        return Findings(faults)
    found, samples = [], list(random_samples(program, typed))
    for renamed, scalars, families in islice(_matchings(typed, program), MAX_MATCHINGS):
        faults = []
        for sample in samples:
            own = _with_letters(sample, renamed)
            try:
                pair = _Numeric(typed, families, scalars, own), _Numeric.plain(program, sample)
                faults += [*_constraint_faults(*pair), *_scalar_faults(*pair)]
            except ZeroDivisionError:
                faults.append(off_by(None, say("the objective")))
        if not faults:
            return Findings()
        found.append(distinct(faults))
    if len(found) == MAX_MATCHINGS:
        return doubtful(TOO_MANY_LETTERS)
    return Findings(min(found, key=len))


def _with_letters(sample: SmallSample, renamed: Mapping[str, str]) -> SmallSample:
    return replace(sample, draw=lambda name, i: sample.draw(renamed[name], i))


def _outline_faults(typed: Program, program: Program) -> Iterator[Fault]:
    """Differences that no change of letters can mend."""
    is_least_squares = typed.task == Task.REGRESS and all(f.equality for f in (*typed.families, *program.families))
    if typed.task != program.task and not (is_least_squares and program.task == Task.CLASSIFY):
        if program.task == Task.CLASSIFY:
            yield Fault("labels-dropped", say("Each constraint must use its point's label to say which side it is on."))
        else:
            yield Fault("wrong-constraint", say("Its constraints are those of another kind of problem."))
    elif len(typed.families) != len(program.families):
        code = "missing-constraint" if len(typed.families) < len(program.families) else "extra-constraint"
        yield Fault(code, say("It has the wrong number of constraints for each point."))
    elif len(typed.scalars) < len(program.scalars):
        yield Fault("missing-term", say("An unknown number, such as an offset, is missing."))
    elif len(typed.scalars) > len(program.scalars):
        yield Fault("extra-term", say("It has an unknown number, such as an offset, that this model does not have."))


def _matchings(
    typed: Program, program: Program
) -> Iterator[tuple[dict[str, str], list[tuple[Scalar, int]], Sequence[Family]]]:
    """The model's letter for each typed parameter; and the typed scalars, signed, and families in its order.

    A letter that both have keeps its meaning, so C₊ and C₋ cannot trade places.
    """
    own, usual = ([letter.name for letter in each.parameters] for each in (typed, program))
    new, absent = [name for name in own if name not in usual], [name for name in usual if name not in own]
    absent += [f"{name}?" for name in new[len(absent) :]]
    signs = product((1, -1), repeat=len(typed.scalars))
    orders = product(permutations(typed.scalars), signs, permutations(typed.families))
    for scalars, sign, families in orders:
        for names in permutations(absent, len(new)):
            renamed = {name: name for name in own} | dict(zip(new, names, strict=True))
            yield renamed, list(zip(scalars, sign, strict=True)), families


class _Constraints(NamedTuple):
    """A family's numbers at each point."""

    sign: list[fmpq]
    bound: list[fmpq]
    coefficients: list[list[fmpq]]  # for each scalar
    price: list[fmpq]


class _Numeric:
    """A program's numbers on a sample, scaled so that ½‖w‖² has the factor 1, and w·xᵢ the factor 1 or −1."""

    def __init__(
        self, program: Program, families: Sequence[Family], scalars: Sequence[tuple[Scalar, int]], sample: SmallSample
    ) -> None:
        self.families, self.scalars, self.sample = families, scalars, sample
        self.norm, value = sample.value(program.norm), sample.value
        self.rows = [self._constraints(family) for family in families]
        costs = [(program.costs[scalar], sign) for scalar, sign in scalars]
        self.costs = [(sign * value(cost.linear) / self.norm, value(cost.squared) / self.norm) for cost, sign in costs]

    def _constraints(self, family: Family) -> _Constraints:
        value = self.sample.value
        signs = [value(family.sign, i) for i in self.sample.points]
        units = signs if family.equality else [abs(sign) for sign in signs]
        power = 2 if isinstance(family.penalty, Squared) else 1

        def scaled(given: Given) -> list[fmpq]:
            return [value(given, i) / unit for i, unit in enumerate(units)]

        return _Constraints(
            sign=scaled(family.sign),
            bound=scaled(family.bound),
            coefficients=[scaled(sign * family.coefficients.get(scalar, ZERO)) for scalar, sign in self.scalars],
            price=[value(family.price, i) * unit**power / self.norm for i, unit in enumerate(units)],
        )

    @staticmethod
    def plain(program: Program, sample: SmallSample) -> "_Numeric":
        return _Numeric(program, program.families, [(scalar, 1) for scalar in program.scalars], sample)


def _constraint_faults(typed: _Numeric, usual: _Numeric) -> Iterator[Fault]:
    for family, other, own, row in zip(typed.families, usual.families, typed.rows, usual.rows, strict=True):
        if family.equality != other.equality:
            yield Fault(
                "wrong-constraint", say("A point's constraint is an equality for an inequality, or the reverse.")
            )
        elif own.sign != row.sign:
            yield Fault("flipped-sign", say("A point's constraint is the wrong way round."))
        elif own.bound != row.bound or own.coefficients != row.coefficients:
            yield Fault("wrong-constraint", say("There is a mistake in a point's constraint."))
        if isinstance(family.penalty, Hard) != isinstance(other.penalty, Hard):
            if isinstance(family.penalty, Hard):
                yield Fault("missing-term", say("This model lets a point break its constraint, at a price."))
            else:
                yield Fault("extra-term", say("This model has no slack."))
        elif type(family.penalty) is not type(other.penalty):
            yield Fault("wrong-term", say("The slack is squared where it should not be, or the reverse."))
        elif own.price != row.price:
            message = say("The price of slack, against the factor of ‖w‖², is not this model's.")
            yield Fault("wrong-factor", message)


def _scalar_faults(typed: _Numeric, usual: _Numeric) -> Iterator[Fault]:
    for (scalar, sign), (other, _), own_cost, cost in zip(
        typed.scalars, usual.scalars, typed.costs, usual.costs, strict=True
    ):
        if own_cost != cost or scalar.is_radius != other.is_radius:
            is_negated = own_cost == (-cost[0], cost[1])
            term = say("the objective's term in {letter}", letter=scalar.name)
            yield off_by(fmpq(-1) if is_negated else None, term)
        if other.nonnegative and not (scalar.nonnegative and sign > 0):
            yield Fault("missing-constraint", say("A constraint on {letter} is missing.", letter=scalar.name))
        elif scalar.nonnegative and not other.nonnegative:
            yield Fault("extra-constraint", say("In this model {letter} may have either sign.", letter=scalar.name))
