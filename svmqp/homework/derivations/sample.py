"""Small rational data on which two formulas are compared.

Two formulas that differ agree only where a polynomial is 0. Each number is drawn from 2⁶⁴ values, so that is as good as
impossible (the Schwartz–Zippel lemma). The answer itself seeds the draw: its verdict repeats, and it cannot be fitted
to the data, since any change to it changes them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

import numpy as np
from flint import fmpq

from svmqp.core.given import Given, Letter, Meaning, from_y
from svmqp.core.program import Hard, Program, Task
from svmqp.errors import InputError
from svmqp.models.typed.algebra import MAX_SUMS
from svmqp.text.messages import say

_CHOICES = 2**64
_HUGE = 10**15  # times the largest number in the answer
_ATTEMPTS = 200  # to find values of the parameters for which the model is convex
_MOST_INDICES = MAX_SUMS + 1  # in a term. With fewer coordinates, or points in a class, a determinant would be 0


@dataclass(frozen=True)
class SmallSample:
    """`signs` are the labels, and in a tube the side that each point is on. `draw` gives any letter its values.

    Point i is there `copies[i]` times, so that n can be a random number too.
    """

    X: Sequence[Sequence[fmpq]]
    signs: Sequence[int]
    y: Sequence[fmpq]
    copies: Sequence[int]
    draw: Callable[[str, int | None], fmpq]
    known: dict[tuple[Given, int], fmpq] = field(default_factory=dict, init=False)

    @property
    def points(self) -> range:
        return range(len(self.X))

    def kernel(self, i: int, j: int) -> fmpq:
        return sum((a * b for a, b in zip(self.X[i], self.X[j], strict=True)), fmpq(0))

    def at_origin(self) -> "SmallSample":
        """Every x is 0, which takes the kernel's terms out of a formula."""
        return replace(self, X=[[fmpq(0)] * len(x) for x in self.X])

    def letter(self, letter: Letter, i: int) -> fmpq:
        if letter.is_parameter:
            return self.draw(letter.name, i if letter.is_per_point else None)
        if letter.meaning == Meaning.SELF_KERNEL:
            return self.kernel(i, i)
        if letter.meaning == Meaning.TARGET:
            return self.y[i]
        labels, copies = (np.array(list(map(fmpq, each))) for each in (self.signs, self.copies))
        value = from_y(letter, labels, copies.dot)
        return fmpq(value[i] if isinstance(value, np.ndarray) else value)

    def value(self, given: Given, i: int = 0) -> fmpq:
        """A formula in the model's letters, at point i."""
        if (given, i) not in self.known:
            self.known[given, i] = fmpq(given.evaluate(lambda letter: self.letter(letter, i), exact=True))
        return self.known[given, i]

    def suits(self, program: Program) -> bool:
        """Whether the model is convex here. A factor such as 1 − ν is positive only for some ν."""
        positive = [program.norm, *(cost.squared for cost in program.costs.values() if cost.squared)]
        positive += [family.price for family in program.families if not isinstance(family.penalty, Hard)]
        positive += [family.sign**2 for family in program.families]
        try:
            return all(self.value(given, i) > 0 for given in positive for i in self.points)
        except ZeroDivisionError:
            return False


def random_samples(program: Program, answer: object, largest: int = 1) -> Iterator[SmallSample]:
    """A bound that one size of a parameter hides, another shows. So the parameters are all huge, then all tiny, then
    each is huge beside tiny others. Last comes a sample with a huge n. `largest` is the answer's largest number.
    """
    random, huge = Random(repr(answer)), fmpq(_HUGE * largest)
    names = [letter.name for letter in program.parameters]
    five, four, many = (1, -1, 1, -1, 1), (1, -1, -1, 1), (1, -1) * _MOST_INDICES
    plans = [(five, dict.fromkeys(names, huge)), (four, dict.fromkeys(names, 1 / huge))]
    if len(names) > 1:
        plans += [(four, dict.fromkeys(names, 1 / huge) | {name: huge}) for name in names]
    for signs, sizes in plans:
        yield _convex(program, _points(program, signs, [1] * len(signs), 2, random), sizes, huge, random)
    copies = [largest * random.randrange(_HUGE, _HUGE + _CHOICES) for _ in many]
    yield _convex(program, _points(program, many, copies, _MOST_INDICES, random), {}, huge, random)


def _near_one(random: Random) -> fmpq:
    """From 1/2 to 3/2."""
    return fmpq(random.randrange(_CHOICES), _CHOICES) + fmpq(1, 2)


def _points(program: Program, signs: Sequence[int], copies: Sequence[int], d: int, random: Random) -> SmallSample:
    X = [[_near_one(random) - 1 for _ in range(d)] for _ in signs]
    y = [sign * _near_one(random) if program.task == Task.REGRESS else fmpq(sign) for sign in signs]
    return SmallSample(X, signs, y, copies, _random_draw({}, random))


def _convex(
    program: Program, points: SmallSample, sizes: Mapping[str, fmpq], huge: fmpq, random: Random
) -> SmallSample:
    """With parameters of these sizes; or if the model is not convex with those, of any sizes with which it is."""
    for _ in range(_ATTEMPTS):
        if (sample := replace(points, draw=_random_draw(sizes, random))).suits(program):
            return sample
        sizes = {letter.name: random.choice([huge, fmpq(1), 1 / huge]) for letter in program.parameters}
    raise InputError(say("No positive values of the parameters were found for which this model is convex."))


def _random_draw(sizes: Mapping[str, fmpq], random: Random) -> Callable[[str, int | None], fmpq]:
    return cache(lambda name, i: sizes.get(name, 1) * _near_one(random))


def simple_samples(program: Program) -> Iterator[SmallSample]:
    """Data that a student can check by hand, the simplest first."""
    names = [letter.name for letter in program.parameters]
    for n in (2, 3, 4):
        signs = (1, -1, 1, -1)[:n]
        y = [fmpq(sign * (i + 1 if program.task == Task.REGRESS else 1)) for i, sign in enumerate(signs)]
        for first in (fmpq(2), fmpq(1, 2), fmpq(3, 4), fmpq(1, 10), fmpq(10)):
            values = {name: first / (k + 1) for k, name in enumerate(names)}
            sample = SmallSample([[fmpq(x)] for x in (2, -1, 3, 1)[:n]], signs, y, [1] * n, _simple_draw(values, first))
            if sample.suits(program):
                yield sample


def _simple_draw(values: Mapping[str, fmpq], default: fmpq) -> Callable[[str, int | None], fmpq]:
    return lambda name, i: values.get(name, default) * (1 if i is None else i + 1)
