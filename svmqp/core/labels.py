"""Labels as callers give them, and which of them is +1."""

from collections.abc import Sequence

import numpy as np

from svmqp.core.inputs import as_array, parse, read_only, require_vector
from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.text.messages import say
from svmqp.text.numbers import listing, point


def read_labels(y: object, length: int, positive: object, needs_both: bool = True) -> tuple[Array, Array, Array]:
    """The labels as given, the two classes (−1 first), and each row's sign."""
    labels = as_array(y, "y")
    require_vector(labels, "y", length)
    if labels.dtype.kind == "U" and not isinstance(y, np.ndarray):
        labels = np.array(y, dtype=object)  # NumPy would turn a NaN among words into the class "nan"
    labels = labels.flatten()
    distinct = list(dict.fromkeys(labels.tolist() if labels.dtype == object else np.sort(labels).tolist()))
    if any(_is_missing(label) for label in distinct):
        row = next(i for i, label in enumerate(labels.tolist()) if _is_missing(label))
        raise InputError(say("The label of {point} is missing. Fill it in or leave that row out.", point=point(row)))
    if len(distinct) < 2 and not needs_both:
        return _one_class(labels, distinct[0], positive)
    if len(distinct) < 2:
        raise InputError(
            say("Every point has the label {label}. A classifier needs points of two classes.", label=distinct[0])
        )
    if positive is None:
        positive = _last(distinct)
    if positive not in distinct:
        raise InputError(
            say(
                "The positive class {positive} is not among the labels ({labels}).",
                positive=repr(positive),
                labels=listing(distinct, 6),
            )
        )
    positive = distinct.pop(distinct.index(positive))
    if len(distinct) == 1:
        classes = np.array([distinct[0], positive], dtype=labels.dtype)
    else:
        classes = np.array([say("not {label}", label=positive), positive], dtype=object)
    return read_only(labels), read_only(classes), np.where(labels == positive, 1.0, -1.0)


def _last(distinct: Sequence[object]) -> object:
    """Of two labels, the one that sorts last: as numbers if both are numbers, and otherwise as text."""
    if len(distinct) > 2:
        raise InputError(
            say(
                "There are {n} classes ({labels}), but an SVM separates two. Name one as positive to set it against "
                "the rest, or use svmqp.estimators.SVC.",
                n=len(distinct),
                labels=listing(distinct, 6),
            )
        )
    first, second = map(parse, distinct)
    if first is None or second is None:
        return max(distinct, key=str)
    return distinct[1] if second > first else distinct[0]


def _one_class(labels: Array, label: object, positive: object) -> tuple[Array, Array, Array]:
    """The only label is +1, unless it is 0 or less, or `positive` names another."""
    value, other = parse(label), say("not {label}", label=label)
    is_positive = (value is None or value > 0) if positive is None else label == positive
    if value in (-1, 1) and positive is None:
        classes = np.array([-1, 1])
    elif is_positive:
        classes = np.array([other, label], dtype=object)
    else:
        classes = np.array([label, other if positive is None else positive], dtype=object)
    return read_only(labels), read_only(classes), np.full(len(labels), 1.0 if is_positive else -1.0)


def _is_missing(label: object) -> bool:
    return label is None or (str(label) in ("nan", "<NA>", "NaT") and not isinstance(label, str))
