"""The dual objective as a polynomial in the multipliers, before and after substitution.

Its unknowns are numbered from 0: first each point's α, and then for a regression each point's α*.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, islice

import numpy as np

from svmqp.core.program import Task
from svmqp.core.rational import Array, from_flint, product, rationals, to_flint
from svmqp.homework.judges.base import About, CannotJudge, Judge
from svmqp.homework.judges.multipliers import Alpha
from svmqp.homework.judges.objectives import as_course_writes_it, other_form, signs_of_dual
from svmqp.homework.judges.working import MAX_POINTS, TOO_MANY, gram
from svmqp.homework.mistakes import Mistake
from svmqp.homework.rounding import Rounding
from svmqp.homework.setting import Setting
from svmqp.homework.typed import equations
from svmqp.homework.typed.amount import ONE, ZERO, Amount, Q
from svmqp.homework.typed.polynomial import Monomial, Poly
from svmqp.homework.work import families_by_part
from svmqp.text.messages import Message, say
from svmqp.text.numbers import subscript

_MOST_FORMS = 6  # a right answer lacks few multipliers besides those it has eliminated
_STAR_OR_TIMES = re.compile(r"[aαλ]_?\{?[\d₀-₉]+\}?\*[aαλ(\\]")


def _unknowns(setting: Setting) -> list[int]:
    """Those of the points that take part."""
    instance = setting.key.instance
    return [int(k) for k in np.flatnonzero(np.broadcast_to(instance.counts, instance.sign.shape))]


def _families(setting: Setting) -> list[int]:
    return list(families_by_part(setting.key, setting.conventions).values())


def _dual(setting: Setting, start: Array, directions: Array, names: list[int]) -> Poly:
    """The dual objective at α = start + Σ uₖ·directionₖ, as a polynomial in the u, which are these unknowns.

    A quadratic is fixed by its values at 0, at each ±u and at each sum of two.
    """
    instance, K, families = setting.key.instance, setting.once(gram), _families(setting)

    def at(change: Array) -> Q:
        alpha = (start + change).reshape(instance.sign.shape)[families]
        beta = instance.beta(alpha)
        return instance.dual_objective(alpha, beta @ product(K, beta))

    constant, ahead = at(0 * start), [at(direction) for direction in directions]
    terms: list[tuple[tuple[int, ...], Q]] = [((), constant)]
    for k, direction in enumerate(directions):
        behind = at(-direction)
        terms += [((k,), (ahead[k] - behind) / 2), ((k, k), (ahead[k] + behind) / 2 - constant)]
    for j, k in combinations(range(len(directions)), 2):
        terms.append(((j, k), at(directions[j] + directions[k]) - ahead[j] - ahead[k] + constant))
    return Poly.of((tuple(f"x{names[k] + 1}" for k in factors), Amount.exactly(c)) for factors, c in terms)


def _dual_without(setting: Setting, scalars: Sequence[int], eliminated: Sequence[int]) -> Poly | None:
    """The dual objective once these scalars' constraints Σ aᵢαᵢ = cost are solved for these unknowns."""
    instance, size = setting.key.instance, setting.key.instance.sign.size
    kept = [k for k in _unknowns(setting) if k not in eliminated]
    start, directions = np.full(size, ZERO), rationals(np.eye(size, dtype=int))[kept]
    if scalars:
        A = instance.coefficients[list(scalars)][:, _families(setting)].reshape(-1, size)
        block = to_flint(A[:, list(eliminated)])
        if not block.det():
            return None
        inverse = from_flint(block.inv())
        start[list(eliminated)] = inverse @ instance.linear_cost[list(scalars)]
        directions[:, list(eliminated)] = -(inverse @ A[:, kept]).T
    return _dual(setting, start, directions, kept)


def _remembering(setting: Setting) -> Callable[[tuple[int, ...], tuple[int, ...]], Poly | None]:
    return cache(partial(_dual_without, setting))


class DualPolynomial(Judge):
    """A polynomial from which multipliers have been eliminated is the same function wherever the dual is feasible."""

    asks = say("the dual objective, as a polynomial in α₁, α₂, …")
    about = About.DATA
    names: frozenset[str] = frozenset()  # max or min, if the answer says which

    @property
    def has_star(self) -> bool:
        return len(self.key.program.families) > 1

    def question(self) -> Message:
        question = self.asks
        if self.has_star:
            side = Alpha(self.setting, "alpha").side()
            question = say("{question} (write α* as α*₁, α*₂, …; {side})", question=question, side=side)
        return as_course_writes_it(question, self.conventions.dual)

    def refusal(self) -> Message | None:
        instance = self.key.instance
        if instance.squared_cost[instance.nonnegative].any():
            return say("An unknown with a squared cost must be at least 0 here, so the dual may come in pieces.")
        return TOO_MANY if self.key.problem.n > MAX_POINTS else None

    def written(self, p: Poly) -> str:
        """The star comes before the number, since α₁*α₂ would be a product."""
        n = self.key.problem.n
        starred = {f"α{subscript(n + k)}": f"α*{subscript(k)}" for k in range(1, n + 1)}
        return re.sub("α[₀-₉]+", lambda name: starred.get(name[0], name[0]), p.text(2, "α"))

    def constraint_sets(self) -> list[list[int]]:
        """The scalars whose constraints may be used. The inequality of one with a sign is often used as an equation."""
        instance = self.key.instance
        linear = [k for k, squared in enumerate(instance.squared_cost) if not squared]
        return [list(chosen) for size in range(len(linear) + 1) for chosen in combinations(linear, size)]

    def forms(self, absent: Sequence[int]) -> Iterator[Poly]:
        """The dual objective as a maximum, without some of these multipliers."""
        dual_without = self.setting.once(_remembering)
        for scalars in self.constraint_sets():
            each = (dual_without(tuple(scalars), chosen) for chosen in combinations(absent, len(scalars)))
            yield from islice(filter(None, each), _MOST_FORMS)

    @property
    def signs(self) -> list[int]:
        return signs_of_dual(self.conventions.dual, self.names)

    def answer(self) -> str:
        form = next(self.forms(_unknowns(self.setting)[::-1]))
        return self.written(-form if self.conventions.dual == "min" else form)

    def read(self, text: str) -> None:
        self.poly = equations.in_multipliers(text, self.key.problem.n, starred=self.has_star)
        self.is_unclear = self.has_star and bool(_STAR_OR_TIMES.search(text))
        self.names = frozenset(re.findall("max|min", text.lower())[-1:])
        self.entries, self.echo = list(self.poly.terms.values()), self.written(self.poly)
        used = {int(name[1:]) - 1 for monomial in self.poly.terms for name in monomial}
        self.candidates = list(self.forms([k for k in _unknowns(self.setting) if k not in used]))

    def wrong_terms(self, rounding: Rounding, form: Poly, sign: int) -> list[Monomial]:
        monomials = sorted(self.poly.terms | form.terms, key=len, reverse=True)
        size = max((abs(c.value) for c in form.terms.values()), default=ONE)
        boxes = (rounding.boxes([self.poly[m]], self.noise, ZERO, size)[0] for m in monomials)
        return [m for m, box in zip(monomials, boxes, strict=True) if not box.holds(sign * form[m].value)]

    def matches(self, rounding: Rounding, forms: Sequence[Poly], signs: Sequence[int]) -> bool:
        return any(not self.wrong_terms(rounding, form, sign) for form in forms for sign in signs)

    def is_right(self, rounding: Rounding) -> bool:
        is_right = self.matches(rounding, self.candidates, self.signs)
        if self.is_unclear and not is_right:
            raise CannotJudge(say("Is the * in α1*α2 a star or a product? Write α*₁α₂ for the star, or else α₁α₂."))
        return is_right

    def diagnose(self, rounding: Rounding) -> Mistake:
        if self.matches(rounding, self.candidates, [1, -1]):
            return other_form(self.conventions.dual)
        nearest = min((self.wrong_terms(rounding, form, s) for form in self.candidates for s in (1, -1)), key=len)
        return self.slip(rounding) or Mistake("wrong-value", self._check_term(nearest[0]))

    def _check_term(self, monomial: Monomial) -> Message:
        if not monomial:
            return say("Check the constant term.")
        return say("Check the coefficient of {term}.", term=self.written(Poly({monomial: Amount.exactly(ONE)})))

    def slip(self, rounding: Rounding) -> Mistake | None:
        whole, y = self.candidates[0], self.key.y

        def changed(factor: Callable[[int, int], Q]) -> list[Poly]:
            """With the coefficient of each αᵢαⱼ multiplied by a factor."""
            terms = dict(whole.terms)
            for m in filter(lambda m: len(m) == 2, whole.terms):
                terms[m] = Amount.exactly(whole[m].value * factor(*(int(name[1:]) - 1 for name in m)))
            return [Poly(terms)]

        has_labels = self.key.program.task == Task.CLASSIFY and not self.has_star
        if has_labels and self.matches(rounding, changed(lambda i, j: y[i] * y[j]), self.signs):
            return Mistake("labels-dropped", say("Each αᵢαⱼ is multiplied by yᵢyⱼ as well as by k(xᵢ, xⱼ)."))
        if self.matches(rounding, changed(lambda i, j: 2), self.signs):
            return Mistake("wrong-scale", say("The double sum has a factor ½ in front of it."))
        if self.matches(rounding, changed(lambda i, j: ONE if i == j else ONE / 2), self.signs):
            return Mistake("wrong-value", say("The double sum has each product twice, as αᵢαⱼ and as αⱼαᵢ."))
        return None


class ReducedDual(DualPolynomial):
    asks = say("the dual objective after its equality has been used to eliminate a multiplier")

    def refusal(self) -> Message | None:
        return super().refusal() or (None if self.constraint_sets() else say("This dual has no equality."))

    def constraint_sets(self) -> list[list[int]]:
        equalities = {k for k, nonnegative in enumerate(self.key.instance.nonnegative) if not nonnegative}
        every = super().constraint_sets()
        return [chosen for chosen in every if chosen and equalities.intersection(every[-1]) <= set(chosen)]

    def diagnose(self, rounding: Rounding) -> Mistake:
        if self.candidates:
            return super().diagnose(rounding)
        return Mistake("not-eliminated", say("Solve the dual's equality for one multiplier, and put that in."))

    def slip(self, rounding: Rounding) -> Mistake | None:
        return None
