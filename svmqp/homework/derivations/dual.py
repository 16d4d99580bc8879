"""A typed dual is right if it has the derived dual's objective on the derived dual's feasible set."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from flint import fmpq

from svmqp.core.program import Program, Task
from svmqp.homework.derivations import requirements as required
from svmqp.homework.derivations.dual_faults import diagnosis
from svmqp.homework.derivations.faults import (
    OTHER_UNITS,
    Disagreement,
    Findings,
    best,
    doubtful,
    unchecked,
)
from svmqp.homework.derivations.linear import Restriction, counterexample
from svmqp.homework.derivations.naming import Naming, Stands, namings
from svmqp.homework.derivations.ring import Ring, Units
from svmqp.homework.derivations.sample import SmallSample
from svmqp.homework.derivations.two_duals import TwoDuals
from svmqp.homework.derivations.written import Written
from svmqp.models.typed.algebra import Sort
from svmqp.text.messages import say


def judge(readings: Sequence[Written], program: Program) -> Findings:
    return best(namings(readings, program, has_primal=False), program, _compare)


def _compare(written: Written, naming: Naming, samples: Iterable[SmallSample]) -> Findings | Disagreement:
    if written.objective.has(Sort.SCORE):
        return doubtful(say("Its objective still has w·xᵢ in it. Substitute for w, and simplify."))
    remarks, untested = [], ""
    for sample in samples:
        pair = TwoDuals(written, Ring(naming, sample))
        rescaled = (TwoDuals(written, Ring(naming, sample, units=units)) for units in _units(pair))
        if pair.agree:
            pass
        elif agreeing := next((each for each in rescaled if each.agree), None):
            pair, remarks = agreeing, [OTHER_UNITS]
        elif len(pair.ring.program.families) == 2 and _agree_where_it_matters(pair):
            remarks = [say("It differs from the usual dual only where both of a point's multipliers are positive.")]
        else:
            return Disagreement(len(pair.gap) + pair.distance, partial(diagnosis, pair))
        untested = untested or pair.untested
    return doubtful(unchecked(untested)) if untested else Findings(remarks=remarks)


def _units(pair: TwoDuals) -> Iterator[Units]:
    """The student's multipliers may be −α, nα or yα. The terms in one multiplier alone show which."""
    ring = pair.ring
    typed, derived = pair.objective, ring.dual_objective()
    sizes: dict[str, list[fmpq]] = {}
    for family in ring.program.families:
        sizes[family.multiplier] = []
        for i in ring.points:
            alpha = ring.alpha(family, i)
            if alpha.is_zero():
                sizes[family.multiplier].append(fmpq(1))
                continue
            own, usual = typed[(alpha**2).monomial(0)], derived[(alpha**2).monomial(0)]
            square = usual / own if own else fmpq(0)
            if square <= 0 or not (square.p.is_square() and square.q.is_square()):
                return
            sizes[family.multiplier].append(square.sqrt())
    patterns = [[1] * len(ring.points), *([ring.sample.signs] if ring.program.task == Task.CLASSIFY else [])]
    for pattern in [*patterns, *([-sign for sign in each] for each in patterns)]:
        units = {name: [size * sign for size, sign in zip(row, pattern, strict=True)] for name, row in sizes.items()}
        if any(unit != 1 for row in units.values() for unit in row):
            yield units


def _agree_where_it_matters(pair: TwoDuals) -> bool:
    """In a tube some optimum has αᵢαᵢ* = 0. A dual may differ elsewhere, if lowering both never hurts it."""
    ring = pair.ring
    if ring.face or not TwoDuals(pair.written, Ring(ring.naming, ring.sample, face=True)).agree:
        return False
    if any(each.is_sign for each in pair.missing) or any(each.choices is None for each in pair.typed):
        return False
    for i in (0, 1):
        both = [ring.slots.index((Stands.MULTIPLIER, family.multiplier, i)) for family in ring.program.families]
        premises = required.premises_at(i, pair.typed)
        if counterexample(premises, tuple(Restriction(((k, fmpq(1)),), fmpq(0), "=") for k in both)) is None:
            continue
        if any(factor > 0 for factor in sum(map(pair.objective.derivative, both), ring.zero).coeffs()):
            return False
        for restriction, *others in premises:
            rise = sum(map(restriction.factor, both))
            is_sign = len(restriction.factors) == 1 and not restriction.constant
            if others or (rise and restriction.sign == "=") or (rise > 0 and not is_sign):
                return False
    return True
