"""Classification, with any number of classes."""

import warnings
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from svmqp.core.inputs import Value, read_positive
from svmqp.core.program import Program
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.estimators.base import BaseSVM, read_share
from svmqp.estimators.fitting import Fitted
from svmqp.estimators.plan import FitPlan
from svmqp.estimators.samples import TrainingSet
from svmqp.estimators.support import PairSupport, Support
from svmqp.models.classification import HARD, SOFT
from svmqp.models.letters import means_hard, read_price
from svmqp.models.named import nu_svc
from svmqp.text.messages import say, translated

_CELLS_AT_ONCE = 4_000_000


@dataclass(kw_only=True, eq=False, repr=False)
class _Classifier(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    """`multi_class` is "ovo", a problem for each pair of classes, or "ovr", one for each class against the rest."""

    probability: bool | str = False
    class_weight: Mapping[object, float] | str | None = None
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    random_state: int | RandomState | None = None
    multi_class: str = "ovo"

    @abstractmethod
    def _priced(self, sample: TrainingSet, starts: Array, rows: Array, y: Array, weights: Array) -> FitPlan:
        """The plan for these problems. `weights` do not have the classes' own in them yet."""

    def _plan(self, sample: TrainingSet, y: Array, weights: Array) -> FitPlan:
        self._check_options()
        if y.dtype.kind not in "biuU" and not (y.dtype.kind == "f" and (y % 1 == 0).all()):
            check_classification_targets(y)
        self.classes_ = np.unique(y[weights > 0])  # a weight of 0 is as good as no row
        count = len(self.classes_)
        if count < 2:
            raise InputError(say("A classifier needs points of two classes, but there is only one class."))
        self._class = np.minimum(np.searchsorted(self.classes_, y), count - 1)
        self._class[self.classes_[self._class] != y] = -1
        self.class_weight_ = self._class_weights(weights, y)

        if count > 2 and self.multi_class == "ovo":
            positive = _pairs(count)[0]
            starts, rows = _rows_of_pairs(self._class, count)
        else:
            positive = np.array([1]) if count == 2 else np.arange(count)
            starts, rows = len(y) * np.arange(len(positive) + 1), np.tile(np.arange(len(y)), len(positive))
        signs = np.where(self._class[rows] == np.repeat(positive, np.diff(starts)), 1.0, -1.0)
        return self._priced(sample, starts, rows, signs, weights[rows])

    def _check_options(self) -> None:
        if self.probability and self.probability != "deprecated":
            raise InputError(say("An SVM gives no probabilities. Wrap it in scikit-learn's CalibratedClassifierCV."))
        for name in ("multi_class", "decision_function_shape"):
            if (given := getattr(self, name)) not in ("ovo", "ovr"):
                raise InputError(say("{name} must be ovo or ovr, not {given}.", name=name, given=repr(given)))

    def _class_weights(self, weights: Array, y: Array) -> Array:
        """ "balanced" gives each class the same total weight."""
        if self.class_weight is None:
            return np.ones(len(self.classes_))
        if self.class_weight == "balanced":
            totals = np.bincount(self._class + 1, weights)[1:]
            return np.asarray(totals.mean() / totals)
        given, classes = self.class_weight, self.classes_.tolist()
        if not isinstance(given, Mapping):
            raise InputError(say('class_weight must be a dict, "balanced" or None, not {given}.', given=repr(given)))
        # A fold of a cross-validation may lack a class, so a stray label is an error only if another has no weight.
        if set(given) - set(y.tolist()) and set(classes) - set(given):
            raise InputError(
                say("class_weight names {names}, but the classes are {classes}.", names=list(given), classes=classes)
            )
        return np.array([read_positive(given.get(label, 1), "class_weight") for label in classes])

    def _describe(self, fitted: Fitted) -> Support:
        count, scale = len(self.classes_), self._scale(fitted)
        if count > 2 and self.multi_class == "ovo":
            support: Support = PairSupport(fitted, scale, self._class, *_pairs(count))
        else:
            support = Support(fitted, scale, self._class)
        self.n_iter_ = fitted.steps.astype(np.int32)
        self.n_support_ = np.bincount(self._class[support.rows], minlength=count).astype(np.int32)
        return support

    def _tally(self, X: ArrayLike, with_confidence: bool) -> Array:
        """Each class's wins; and, worth under a third of one, the sum of its values of f.

        As in scikit-learn, f = 0 is a win for the first class with that sum, and for the second without.
        """
        support, points, count = self._fitted, self._new_points(X), len(self.classes_)
        assert isinstance(support, PairSupport)
        step = 1 + _CELLS_AT_ONCE // len(support.first)
        sides, tallies = _sides(support.first, support.second, count), []
        for start in range(0, points.shape[0], step):
            f = support.values(points[start : start + step], signs_only=not with_confidence)
            first_wins = f >= 0 if with_confidence else f > 0
            wins = first_wins.astype(np.float32) @ sides + np.arange(count)  # class c is second in c of the problems
            confidence = f @ sides if with_confidence else 0
            tallies.append(wins + confidence / (3 * (abs(confidence) + 1)))
        return np.vstack(tallies)

    def decision_function(self, X: ArrayLike) -> Array:
        if isinstance(self._fitted, PairSupport) and self.decision_function_shape == "ovr":
            return self._tally(X, with_confidence=True)
        f = self._fitted.values(self._new_points(X))
        return f[:, 0] if len(self.classes_) == 2 else f

    def predict(self, X: ArrayLike) -> Array:
        support = self._fitted
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError(say("break_ties must be False when decision_function_shape is ovo."))
        if isinstance(support, PairSupport):
            winner = self._tally(X, self.break_ties).argmax(axis=1)
        elif len(self.classes_) == 2:
            winner = (support.values(self._new_points(X), signs_only=True)[:, 0] >= 0).astype(int)
        else:
            winner = support.values(self._new_points(X)).argmax(axis=1)
        return np.asarray(self.classes_[winner])


def _pairs(count: int) -> tuple[Array, Array]:
    """Each two classes, in LIBSVM's order. The first of them is +1."""
    first, second = np.nonzero(np.arange(count)[:, None] < np.arange(count))
    return first, second


def _rows_of_pairs(classes: Array, count: int) -> tuple[Array, Array]:
    """Each pair's rows in order, one pair after another; and where each pair starts."""
    rows = np.flatnonzero(classes >= 0)
    own, other = classes[rows, None], np.arange(count - 1)
    other = other + (other >= own)
    first, second = np.minimum(own, other), np.maximum(own, other)
    pair = (first * (2 * count - first - 3) // 2 + second - 1).ravel()
    order = np.argsort(pair.astype(np.min_scalar_type(pair.max())), kind="stable")
    return np.append(0, np.bincount(pair).cumsum()), rows[order // (count - 1)]


def _sides(first: Array, second: Array, count: int) -> "Array | sparse.csr_array":
    """A row for each problem, with 1 for its first class and −1 for its second."""
    problems = np.arange(len(first))
    if count > 40:
        entries = np.repeat(np.array([1, -1], np.float32), len(first)), (np.tile(problems, 2), np.append(first, second))
        return sparse.csr_array(entries)
    sides = np.zeros((len(first), count), np.float32)
    sides[problems, first], sides[problems, second] = 1, -1
    return sides


@dataclass(kw_only=True, eq=False, repr=False)
class SVC(_Classifier):
    """scikit-learn's `SVC`. `C=None` is the hard margin."""

    C: Value | None = 1.0

    def _program(self) -> Program:
        return HARD if means_hard(self.C) else SOFT

    def _priced(self, sample: TrainingSet, starts: Array, rows: Array, y: Array, weights: Array) -> FitPlan:
        weights = weights * self.class_weight_[self._class[rows]]
        return FitPlan(self._program(), read_price(self.C), sample, starts, rows, y, weights, np.ones(len(starts) - 1))


@dataclass(kw_only=True, eq=False, repr=False)
class NuSVC(_Classifier):
    """scikit-learn's `NuSVC`. Its f is the model's own divided by ρ, so that the margin is at f = ±1."""

    nu: Value = 0.5

    def _program(self) -> Program:
        return nu_svc.PROGRAM

    def _priced(self, sample: TrainingSet, starts: Array, rows: Array, y: Array, weights: Array) -> FitPlan:
        if self.class_weight is not None:
            warnings.warn(
                translated(say("As in LIBSVM, class_weight does not change a ν-SVC. Use sample_weight.")), stacklevel=5
            )
        unit = 1 / np.add.reduceat(weights, starts[:-1])
        return FitPlan(self._program(), {"nu": read_share(self.nu)}, sample, starts, rows, y, weights, unit)

    def _scale(self, fitted: Fitted) -> Array:
        rho = fitted.t[:, self._program().scalars.index(nu_svc.RHO)]
        if fitted.is_cut_short:
            return np.asarray(1 / np.where(rho > 0, rho, fitted.plan.unit))
        if not (rho > 0).all():
            raise InputError(
                say("Here w = 0 and there is no boundary: the classes overlap too much for this ν. Try a larger one.")
            )
        return np.asarray(1 / rho)
