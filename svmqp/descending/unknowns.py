"""A value or a slope for each unknown. Numbers are Fractions if descent was exact, and else floats."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmqp.core.given import keyword_of
from svmqp.core.inputs import read_only
from svmqp.core.rational import Array, Num, product, surface
from svmqp.descending.subgradients import Iterate
from svmqp.descending.unconstrained import Unconstrained, keyword_of_b
from svmqp.text.document import Block
from svmqp.text.messages import say
from svmqp.text.numbers import number, vector

MOST_ENTRIES = 6  # of a vector in a table
MOST_NAMED = 8  # and in a sentence


@dataclass(frozen=True, repr=False, eq=False)
class Direction:
    """An entry for each unknown. One of `w` and `beta` is None, as descent works on the other."""

    function: Unconstrained
    iterate: Iterate

    @property
    def w(self) -> Array | None:
        return None if self.function.in_beta else self.vector

    @property
    def beta(self) -> Array | None:
        """The coefficients of Σ βᵢφ(xᵢ)."""
        return self.vector if self.function.in_beta else None

    @property
    def vector(self) -> Array:
        """Whichever of the two there is."""
        return read_only(surface(self.iterate.w.copy()))

    @property
    def scalars(self) -> dict[str, Num]:
        """b, ρ and the like, by keyword."""
        names = [keyword_of(scalar.name) for scalar in self.function.problem.program.scalars]
        return dict(zip(names, surface(self.iterate.t).tolist(), strict=True))

    @property
    def b(self) -> Num:
        zero = Fraction(0) if self.function.exact else 0.0
        return self.scalars.get(keyword_of_b(self.function.problem.program), zero)

    def names(self) -> list[str]:
        """w or β, and then the scalars."""
        program = self.function.problem.program
        return ["β" if self.function.in_beta else program.vector, *(scalar.name for scalar in program.scalars)]

    def slope_names(self, function: str) -> list[str]:
        """∂J/∂w, ∂J/∂b"""
        return [f"∂{function}/∂{name}" for name in (self.function.problem.program.vector, *self.names()[1:])]

    def cells(self, most: int = MOST_ENTRIES) -> list[str]:
        return [vector(self.vector, most), *map(number, self.scalars.values())]

    def inline(self) -> str:
        """w = (1, 2), b = −1/2"""
        return ", ".join(f"{name} = {cell}" for name, cell in zip(self.names(), self.cells(MOST_NAMED), strict=True))

    __repr__ = inline

    def legend(self) -> list[Block]:
        sentence = say("Here $w = Σ βᵢφ(xᵢ)$, and a subgradient in $w$ is given by its coefficients too.")
        return [sentence] if self.function.in_beta else []


class Variables(Direction):
    """Values of the unknowns."""

    @cached_property
    def objective(self) -> Num:
        """J, on all the points."""
        with np.errstate(all="ignore"):
            J: Num = surface(self.function.objective(self.iterate))
        return J

    @property
    def decision(self) -> Array:
        """f(xᵢ) for each row."""
        model, (w, t) = self.function.model, self.iterate
        return surface(model.decision(product(self.function.Phi, w) + model.b(t), t))
