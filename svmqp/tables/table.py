"""Points that were read from a file."""

from dataclasses import dataclass, replace

from svmqp.core.rational import Array
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.models.classification import Classification
from svmqp.models.regression import Regression
from svmqp.tables.labels import ClassName
from svmqp.tables.words import listed
from svmqp.text.messages import Message, joined, say, translated


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Points `X`, a row each, and their labels or targets `y`, which is empty if the file was read without them.

    Numbers are floats, each standing for its shortest decimal, or all Fractions if some cell is like 1/3.
    """

    X: Array
    y: Array
    feature_names: tuple[str, ...]
    label_name: str
    classes: tuple[ClassName, ...]  # sorted; none if the file was read for regression
    positive: ClassName | None  # the class that is +1, once that is settled
    summary: Message
    is_gram: bool = False  # X is a Gram matrix
    is_sparse: bool = False  # a feature that the file leaves out is 0
    advice: tuple[Message, ...] = ()  # what to try if the label came from the wrong column

    def __post_init__(self) -> None:
        self.X.setflags(write=False)
        self.y.setflags(write=False)

    def __repr__(self) -> str:
        return f"<Table: {translated(self.summary)}>"

    def classification(self, **options: object) -> Classification:
        """The problem of separating the positive class from the rest. `options` are those of `Classification`."""
        options = {"positive": self.positive, **self._kernel(), **options}
        if options["positive"] is None or len(self.classes) == 1:
            self.require_classes(both=bool(options.get("offset", True)))
        return Classification(self.X, self.y, **options)  # type: ignore[arg-type]

    def regression(self, **options: object) -> Regression:
        """The problem of fitting `y`. `options` are those of `Regression`."""
        if any(isinstance(label, str) for label in self.classes):
            raise InputError(
                say(
                    "A regression needs numbers, but {column} holds {labels}. Choose another column with --label.",
                    column=self.label_name,
                    labels=listed(self.classes),
                )
            )
        return Regression(self.X, self.y, **self._kernel() | options)  # type: ignore[arg-type]

    def has_features_of(self, other: "Table") -> bool:
        """Whether its header names each of them."""
        return other._is_named() and set(other.feature_names) <= set(self.feature_names)

    def in_order_of(self, other: "Table") -> "Table":
        """With the features of a training table, matched by name if both have a header, and else by place."""
        if self.has_features_of(other):
            columns = [self.feature_names.index(name) for name in other.feature_names]
            return replace(self, X=self.X[:, columns], feature_names=other.feature_names)
        if self._is_named() and other._is_named():
            raise InputError(
                say(
                    "One file has the features {these}, and the other has {those}. Give them the same names.",
                    these=listed(other.feature_names),
                    those=listed(self.feature_names),
                )
            )
        return self

    def _is_named(self) -> bool:
        """A name that svmqp had to make up, such as "column 3", is a Message."""
        names = self.feature_names
        return not self.is_sparse and len(set(names)) == len(names) and not any(isinstance(n, Message) for n in names)

    def _kernel(self) -> dict[str, object]:
        return {"kernel": Precomputed()} if self.is_gram else {}

    def require_classes(self, both: bool) -> None:
        """Refuse labels that do not say which points are +1; with `both`, also labels that are all the same."""
        holes = {"column": self.label_name, "n": len(self.classes), "labels": listed(self.classes)}
        if both and len(self.classes) == 1:
            trouble = say("There is only one class ({labels}) in {column}, and two are needed.", **holes)
        elif len(self.classes) > 2 and self.positive is None:
            trouble = say(
                "There are more than two classes ({n:,}: {labels}) in {column}. Set one against the rest with "
                "--positive, add --negative to set it against one other, or give --epsilon for a regression.",
                **holes,
            )
        else:
            return
        raise InputError(joined([trouble, *self.advice]))
