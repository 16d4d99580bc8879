"""The decision function and the boundary, as polynomials in x."""

from abc import abstractmethod

import numpy as np
from flint import fmpq_poly

from svmqp.core.program import Task
from svmqp.core.rational import Array, fraction, rational
from svmqp.homework import expansion, multiples
from svmqp.homework.judges.base import About, Judge
from svmqp.homework.judges.weights import must_separate
from svmqp.homework.measured import FLOAT_NOISE
from svmqp.homework.mistakes import Mistake
from svmqp.homework.multiples import Target
from svmqp.homework.ranges import Box
from svmqp.homework.rounding import Rounding
from svmqp.homework.typed import equations
from svmqp.homework.typed.amount import ONE, ZERO, Amount, Q, show
from svmqp.homework.typed.equations import TypedFormula
from svmqp.homework.typed.polynomial import Poly
from svmqp.homework.work import Work
from svmqp.kernels.polynomials import MAX_MONOMIALS
from svmqp.reading import Unreadable
from svmqp.text.messages import Message, joined, say
from svmqp.text.numbers import point, root


class _Polynomial(Judge):
    about = About.FUNCTION
    formula: TypedFormula
    in_features = False  # whether it is written in the features z = φ(x)

    def refusal(self) -> Message | None:
        model = self.model
        if not model.has_solution or model.w is not None or model.polynomial is not None:
            return None
        return say("Here f(x) is no polynomial, or one of over {most:,} terms. Ask for value.", most=MAX_MONOMIALS)

    def written(self) -> str:
        model = self.model
        constant = expansion.constant(model.constant_of(model.t))
        shape, d, letter = model.polynomial or Poly({}), model.problem.d, "x"
        if model.polynomial is None and model.w is not None:
            shape, d, letter = expansion.linear(model.w), len(model.w), "z"
        return Poly({m: model.to_show(c.value) for m, c in (shape + constant).terms.items()}).text(d, letter)

    @abstractmethod
    def parse(self, text: str, d: int) -> TypedFormula: ...

    def read(self, text: str) -> None:
        """With features of the user's own, a formula may be in those features, as z₁, z₂, …, or in x."""
        model = self.model
        self.d = model.problem.d
        if model.w is not None and not model.problem.is_linear and model.program.task != Task.ENCLOSE:
            try:
                formula = self.parse(text, len(model.w))
            except Unreadable:
                if model.polynomial is None:
                    raise
            else:
                self.in_features = formula.letter == "z"
        if self.in_features and model.w is not None:
            self.d = len(model.w)
        elif model.polynomial is None:
            raise Unreadable(say("Write it in the features z1, z2, …, since in x it is no polynomial."))
        self.formula = self.parse(text, self.d)
        self.entries = list(self.formula.poly.terms.values())

    def show(self, p: Poly) -> str:
        return p.text(self.d, "z" if self.in_features else "x")

    def target(self, constants: Box | None = None) -> Target:
        model = self.model
        shape = expansion.linear(model.w) if self.in_features and model.w is not None else model.polynomial
        return Target(shape or Poly({}), constants or model.constants, model.noise, model.unit)

    @abstractmethod
    def factor(self, rounding: Rounding, target: Target) -> Q | None:
        """The λ for which the answer stands for λ·f, if it is a right answer for that f."""

    def is_right(self, rounding: Rounding) -> bool:
        return self.factor(rounding, self.target()) is not None

    def follows(self, work: Work, rounding: Rounding) -> bool:
        w = work.w() if self.in_features else None
        shape = work.polynomial() if w is None else expansion.linear(w)
        if shape is None:
            return False
        constants = [Box.around(self.key.constant_of(t)) for t in work.scalars()]
        return any(self.factor(rounding, self.target(box)._replace(shape=shape)) for box in constants)

    def at_points(self) -> Array:
        X = self.model.features() if self.in_features else self.model.X
        return np.array([self.formula.poly.at(x) for x in X.tolist()], dtype=object)

    def as_f(self, rounding: Rounding) -> Array:
        """The answer's values at the points, on the scale of f."""
        return np.asarray(self.at_points() / self.factor(rounding, self.target()))

    def misclassified(self, rounding: Rounding) -> list[int]:
        return self.model.misclassified(self.as_f(rounding))

    def drift(self, rounding: Rounding) -> Q:
        model = self.model
        constants = self.as_f(rounding) - model.shape_of(model.scores)
        nearest = min(model.problem.rows, key=lambda i: abs(model.decision[i]))
        return model.drift(constants - model.constants.nearest(constants[nearest]))


class Decision(_Polynomial):
    asks = say("the function f(x), multiplied out")

    def answer(self) -> str:
        return f"f(x) = {self.written()}"

    def parse(self, text: str, d: int) -> TypedFormula:
        return equations.decision(text, d, self.conventions.b_sign)

    def read(self, text: str) -> None:
        super().read(text)
        if self.formula.in_sign and self.model.program.task == Task.REGRESS:
            raise Unreadable(say("A regression function has no sign(…) around it."))
        written = self.show(self.formula.poly)
        self.echo = f"sign({written})" if self.formula.in_sign else f"f(x) = {written}"

    def factor(self, rounding: Rounding, target: Target) -> Q | None:
        if self.formula.in_sign:
            return multiples.positive_factor(self.formula.poly, target, rounding)
        return multiples.factor_within(self.formula.poly, target, rounding, Box.around(ONE))

    def diagnose(self, rounding: Rounding) -> Mistake:
        typed = self.formula.poly
        if multiples.positive_factor(-typed, self.target(), rounding):
            code, message = "flipped-sign", say("The signs are reversed.")
        elif multiples.positive_factor(typed, self.target(), rounding):
            code, message = "wrong-scale", say("It is a multiple of f(x), but the scale of f(x) is fixed too.")
        elif self.factor(rounding, self.target(Box())):
            code, message = "wrong-offset", say("Every term is right except the constant.")
        else:
            code, message = "not-optimal", say("It is not the f(x) that was asked for.")
        if self.formula.in_sign or self.setting.problem is None:
            return Mistake(code, message)
        return Mistake(code, joined([message, self._evidence()]))

    def _evidence(self) -> Message:
        """The student's f at the point on or inside the margin where it is farthest off."""
        model, f = self.model, self.at_points()
        is_near = (model.surplus <= model.noise * model.unit).any(axis=0)
        row = max(model.problem.rows, key=lambda i: (is_near[i], abs(f[i] - model.decision[i])))
        return say("Check it at {point}, where yours is {value}.", point=point(row), value=show(f[row]))


class Boundary(_Polynomial):
    asks = say("the equation of the boundary")

    def refusal(self) -> Message | None:
        model = self.model
        if model.program.task == Task.REGRESS:
            return say("Regression has no boundary. Ask for decision.")
        if reason := super().refusal():
            return reason
        if model.has_solution and (
            model.squared_norm == 0 if model.polynomial is None else not model.polynomial.degree
        ):
            return say("Its f(x) is the same everywhere, so it has no boundary.")
        return None

    def answer(self) -> str:
        return f"{self.written()} = 0"

    def parse(self, text: str, d: int) -> TypedFormula:
        shape = self.model.polynomial if self.model.has_solution else None
        is_curved = not self.model.problem.is_linear or bool(shape and shape.degree > 1)
        return equations.boundary(text, d, self.conventions.b_sign, is_curved)

    def read(self, text: str) -> None:
        super().read(text)
        self.echo = joined([f"{self.show(p)} = 0" for p in self.formula.branches], "; ")

    def factor(self, rounding: Rounding, target: Target) -> Q | None:
        typed = self.formula.poly
        if self.d == 1 and target.shape.degree > 1 and all(p.degree == 1 for p in self.formula.branches):
            return self._factor_by_roots(rounding, target)
        if factor := multiples.positive_factor(typed, target, rounding):
            return factor
        factor = multiples.positive_factor(-typed, target, rounding)
        return -factor if factor else None

    def _factor_by_roots(self, rounding: Rounding, target: Target) -> Q | None:
        """On a line, a curved boundary is a list of places: all the real roots of f."""
        shape, branches = target.shape, self.formula.branches
        places = sorted(map(_place, branches), key=lambda x: x.value)
        boxes = rounding.boxes(places, FLOAT_NOISE, ZERO if any(x.value for x in places) else ONE)
        # Each place allows a range of constants. Try the middle of what they all allow.
        ranges = [sorted(-shape.at([end]) for end in box) for box in boxes]
        lows, highs = [low for low, _ in ranges], [high for _, high in ranges]
        common = Box(target.constants.nearest(max(lows)), target.constants.nearest(min(highs)))
        f = shape + expansion.constant(common.middle)
        coefficients = [f[("x1",) * k].value for k in range(f.degree + 1)]
        roots = sorted(rational(float(z.real)) for z, _ in fmpq_poly(coefficients).complex_roots() if z.imag == 0)
        if len(roots) != len(boxes) or not all(map(Box.holds, boxes, roots)):
            return None
        return self.formula.poly[("x1",) * len(branches)].value / coefficients[-1]

    def drift(self, rounding: Rounding) -> Q:
        return super().drift(rounding) if self.formula.poly.degree == self.target().shape.degree else ZERO

    def follows(self, work: Work, rounding: Rounding) -> bool:
        decision = self.earlier.get("decision")
        if isinstance(decision, Decision) and decision.in_features == self.in_features:
            f = Poly({m: Amount.exactly(c.value) for m, c in decision.formula.poly.terms.items()})
            if f.degree and self.factor(rounding, self.target(Box.around(ZERO))._replace(shape=f)):
                work.used.add("decision")
                return True
        return super().follows(work, rounding)

    def diagnose(self, rounding: Rounding) -> Mistake:
        model, typed = self.model, self.formula.poly
        is_parallel = any(multiples.positive_factor(p, self.target(Box()), rounding) for p in (typed, -typed))
        if not self.is_given and model.program.task == Task.CLASSIFY and (mistake := self._separation()):
            hint = [say("Only its constant is wrong.")] if is_parallel else []
            return Mistake(mistake.code, joined([mistake.message, *hint]))
        if is_parallel:
            return Mistake("wrong-offset", say("Every term is right except the constant."))
        return Mistake("not-optimal", say("It is not the set of points where f(x) = 0."))

    def _separation(self) -> Mistake | None:
        key, rows = self.key, self.key.problem.rows
        side = (self.at_points() * key.y)[rows]
        if (side < 0).sum() > (side > 0).sum():  # an equation does not say which side is +1
            side = -side
        least, name = side.min(), point(rows[side.argmin()])
        if least <= 0 and (key.y * key.decision > 0)[rows].all():
            if least == 0:
                message = say("It does not separate the classes: {point} lies on it.", point=name)
            else:
                message = say("It does not separate the classes: {point} lies on the wrong side.", point=name)
            return Mistake("does-not-separate", message)
        if least <= 0 or not must_separate(key):
            return None
        message = say("It separates the classes, but not by the widest margin.")
        if self.formula.poly.degree == 1 and (key.problem.is_linear or self.in_features):
            length = sum(c.value**2 for m, c in self.formula.poly.terms.items() if m)
            distance = root(fraction(least**2 / length))
            message = joined([message, say("{point} is only {distance} from it.", point=name, distance=distance)])
        return Mistake("separates-not-widest", message)


def _place(p: Poly) -> Amount:
    """The x at which ax + c is 0. It keeps the rounding of c where a is ±1."""
    a, c = p[("x1",)], p[()]
    if abs(a.value) == 1:
        return -c if a.value > 0 else c
    return Amount.result(-c.value / a.value, a, c)
