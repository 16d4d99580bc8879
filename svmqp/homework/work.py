"""A student's own earlier answers, from which a later one may follow."""

from collections.abc import Mapping

import numpy as np

from svmqp.core.conventions import Conventions
from svmqp.core.inputs import Numbers
from svmqp.core.rational import Array, product
from svmqp.homework import conditions, expansion
from svmqp.homework.key import Key
from svmqp.homework.ranges import Limit, Region
from svmqp.homework.typed.amount import Q
from svmqp.homework.typed.polynomial import Poly


def families_by_part(key: Key, conventions: Conventions) -> dict[str, int]:
    """The family of constraints whose multipliers this course calls `alpha`, and that of `alpha_star`."""
    if len(key.program.families) == 1:
        return {"alpha": 0}
    return {"alpha": 0, "alpha_star": 1} if conventions.svr_alpha == "above" else {"alpha": 1, "alpha_star": 0}


class Work:
    """Each quantity is None if the student's answers do not give it. `used` names the parts that were consulted.

    `answers` has each part's numbers, and `scalars` has what each part says of the scalars t.
    """

    def __init__(
        self, key: Key, conventions: Conventions, answers: Mapping[str, Array], scalars: Mapping[str, Limit]
    ) -> None:
        self.key, self.conventions, self.answers, self._scalars = key, conventions, answers, scalars
        self.used: set[str] = set()

    def values(self, part: str) -> Array | None:
        if part in self.answers:
            self.used.add(part)
        return self.answers.get(part)

    def multipliers(self) -> Array | None:
        """None too if all are 0, which would make every later part trivial."""
        key, families = self.key, families_by_part(self.key, self.conventions)
        if (beta := self.values("beta")) is not None:
            alpha = key.instance.alpha(beta)
        elif all(part in self.answers for part in families):
            alpha = np.array([self.values(part) for part in sorted(families, key=families.__getitem__)])
        else:
            return None
        return alpha if key.instance.beta(alpha).any() else None

    def beta(self) -> Array | None:
        alpha = self.multipliers()
        return None if alpha is None else self.key.instance.beta(alpha)

    def w(self) -> Array | None:
        w = self.values("w" if "w" in self.answers else "centre")
        if w is None and self.key.w is not None and (beta := self.beta()) is not None:
            w = self.key.weights_of(beta)
        return w if w is not None and w.any() else None

    def scores(self, points: Numbers | None = None) -> Array | None:
        """w·φ(x) at these points, or at the problem's."""
        key = self.key
        if (w := self.w()) is not None:
            return product(key.features(points), w)
        beta = self.beta()
        return None if beta is None else key.scores_of(beta, points)

    def polynomial(self) -> Poly | None:
        scores = self.scores()
        if scores is None:
            return None
        w = self.w()
        return expansion.shape(self.key, scores, w, self.beta() if w is None else None)

    def squared_norm(self) -> Q | None:
        if (w := self.w()) is not None:
            return w @ w
        beta = self.beta()
        return None if beta is None else beta @ self.key.scores_of(beta)

    def scalars(self) -> list[Array]:
        """The t that they may have gone on with: their own, and for the rest whatever the KKT conditions give."""
        key, scores = self.key, self.scores()
        if scores is None:
            scores = key.scores
        self.used.update(self._scalars)
        stated = Region(len(key.t))
        for a, box in self._scalars.values():
            stated = stated.where([(a, box)]) or stated
        if stated.is_point:
            return [stated.middle()]
        alpha = self.multipliers()
        demands = conditions.demands(key.instance, key.multipliers if alpha is None else alpha, scores, key.noise)
        return conditions.each_choice(stated, demands)
