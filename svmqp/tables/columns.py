"""What each column is for: the label, a feature, or something to leave out."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from svmqp.errors import InputError
from svmqp.tables import words
from svmqp.tables.cells import CellRows, Cells
from svmqp.tables.choices import Choice, Choices, find_column, find_features, to_paste
from svmqp.tables.layout import Layout
from svmqp.tables.number import counts_up, is_number, whole
from svmqp.text.messages import Message, joined, say

_SAMPLE_ROWS, _EDGE_COLUMNS = 1000, 50  # a wide table's label is near one of its edges
_MOST_CLASSES, _LARGEST_CLASS = 100, 0.98
_LEAST_ID, _DISTINCT_IDS = 1000, 0.85
_LABEL_WORD = re.compile(r"(?<![a-z])label(?![a-z])|标签$|是否好瓜")
_ID_WORD = re.compile(r"[\s_.-](?i:id|no\.?|nr\.?)$|[a-z](?:ID|Id)$|[编序]号$")
_EMPTY = say("empty")


@dataclass(frozen=True)
class Roles:
    label: int | None
    features: list[int]
    notes: list[Message]  # what was left out, and why
    advice: list[Message]  # other ways to read the file


class Columns:
    """The columns of the points, with their headers."""

    def __init__(self, rows: CellRows, layout: Layout) -> None:
        self._rows, self._points, self._has_header = rows, layout.points, layout.names is not None
        filled = rows.filled(layout.points)
        names = layout.names or []
        self.names = [" ".join(name.split()) for name in names] + [""] * (filled.shape[1] - len(names))
        self._counts = filled.sum(axis=0).tolist() + [0] * (len(names) - filled.shape[1])
        self._used = [column for column, name in enumerate(self.names) if name or self._counts[column]]
        # One cell too many, as from a decimal comma, shifts the rest of its row.
        last = self._used[-1]
        if not self.names[last] and self._counts[last] < len(layout.points) / 2:
            where = self.cells([last]).holes(int(filled[:, last].argmax()))
            raise InputError(
                say("In {place}, {cell} lies beyond the other rows. Remove it, or give its column a header.", **where)
            )

    def title(self, column: int) -> str:
        return self.names[column] or say("column {number}", number=column + 1)

    def cells(self, columns: list[int]) -> Cells:
        def place(i: int) -> Message:
            row, column = int(self._points[i // len(columns)]) + 1, columns[i % len(columns)]
            if name := words.listed([self.names[column]]):
                return say("row {row}, column {column} ({name})", row=row, column=column + 1, name=name)
            return say("row {row}, column {column}", row=row, column=column + 1)

        return Cells(self._rows.take(self._points, columns), place)

    def drop_missing(self, columns: list[int]) -> int:
        """Leave out each row that lacks a value in one of these columns, and count those."""
        lacks = [words.is_missing(cell) or not cell for _, block in self.cells(columns).blocks() for cell in block]
        incomplete = np.reshape(lacks, (-1, len(columns))).any(axis=1)
        if incomplete.all():
            raise InputError(say("Every row has a missing value. Leave the column at fault out of --features."))
        self._points = self._points[~incomplete]
        return int(incomplete.sum())

    def cure(self, features: list[int], i: int) -> Message:
        """What to do about the i-th cell of these features, which is not a number."""
        cell = self.cells(features).text[i]
        if cell and not words.is_missing(cell):
            return say("Correct it, or choose columns with --features. If it is a name, give --header.")
        if others := [column for column in features if column != features[i % len(features)]]:
            return say(
                "Correct it, or leave out such rows with --drop-missing, or the column with --features {rest}.",
                rest=to_paste(others, self.names),
            )
        return say("Correct it, or leave out such rows with --drop-missing.")

    def roles(self, label: Choice | None, features: Choices | None, has_label: bool, regression: bool) -> Roles:
        if has_label and len(self._used) < 2:
            raise InputError(
                say(
                    "The file has one column, but points need features and a label. "
                    "If the labels are in another file, give --labels; if cells are split wrongly, give --delimiter."
                )
            )
        chosen = [] if features is None else find_features(features, self.names)
        others = sorted(set(self._used) - set(chosen))
        reasons = {column: reason for column in others if (reason := self._why_left_out(column))}
        candidates = [column for column in others if reasons.get(column, _EMPTY) == _EMPTY]
        target = (
            self._named_label(candidates, regression) if label is None else find_column(label, self.names, "--label")
        )
        is_guess = target is None
        if is_guess and has_label:
            if not candidates:
                raise InputError(say("No column is left to be the label. Name it with --label."))
            target = candidates[-1]
        if target is not None:
            self._check_label(target, chosen, has_label)
            if not has_label:
                reasons[target], target = say("labels"), None
        others = [column for column in others if column != target]
        self._refuse_totals(others)

        if features is None:
            chosen, others = [c for c in others if c not in reasons], [c for c in others if c in reasons]
            if not chosen:
                raise InputError(say("No column is left to be a feature. Choose some with --features."))
        advice = self._advice_on_label([c for c in candidates if c != target]) if is_guess and not regression else []
        self._refuse_categories(chosen, advice)
        if features is None:
            advice += self._advice_on_ids(chosen)
        return Roles(target, chosen, [self._left_out(others, reasons)] if others else [], advice)

    def _check_label(self, column: int, features: list[int], is_needed: bool) -> None:
        name = self.title(column)
        if column in features:
            raise InputError(say("{name} cannot be both the --label and one of the --features.", name=name))
        if is_needed and not self._counts[column]:
            raise InputError(say("The label column, {name}, is empty. Name another with --label.", name=name))

    def _left_out(self, columns: list[int], reasons: dict[int, Message]) -> Message:
        names = []
        for column in columns:
            name = self.title(column)
            if column in reasons:
                name = say("{name} ({reason})", name=words.listed([name]), reason=reasons[column])
            names.append(name)
        return say("left out {columns}", columns=words.listed(names))

    def _sample(self, column: int) -> list[str]:
        return list(self._rows.take(self._points[:_SAMPLE_ROWS], [column]).tolist())

    def _classes(self, column: int) -> list[str]:
        """The values in rows from all over the file, which may be sorted; none if nearly all are the same."""
        cells = self._rows.take(self._points[:: 1 + len(self._points) // _SAMPLE_ROWS], [column]).tolist()
        counts = Counter(map(words.fold, cells))
        return list(counts) if max(counts.values()) <= _LARGEST_CLASS * len(cells) else []

    def _named_label(self, columns: list[int], regression: bool) -> int | None:
        bare = {column: words.bare(self.names[column]) for column in columns}
        known = words.TARGET if regression else words.TARGET | words.CLASS
        found = [c for c in columns if bare[c] in known or _LABEL_WORD.search(words.fold(self.names[c]))]
        # In "x, y, colour", y is a coordinate.
        found = found or [c for c in columns if bare[c] == "y" and (c == 0 or words.bare(self.names[c - 1]) != "x")]
        if len(found) > 1:
            raise InputError(
                say(
                    "Each of the columns {names} could be the label. Choose one, as in --label {last}.",
                    names=words.listed([self.names[column] for column in found]),
                    last=to_paste(found[-1:], self.names),
                )
            )
        return found[0] if found else None

    def _why_left_out(self, column: int) -> Message | None:
        name = self.names[column]
        bare = words.bare(name)
        if bare in words.REMARKS and not all(map(is_number, self._sample(column))):
            return say("remarks")
        if not self._counts[column]:
            return _EMPTY
        is_index = self._has_header and not name and column == self._used[0]  # as pandas and R write it
        says_id = is_index or bare in words.ROW_ID or bool(_ID_WORD.search(name))
        if not says_id and bare not in words.MAYBE_ROW_ID and (name or not self._has_header):
            return None
        cells = [cell for cell in self._sample(column) if cell]
        # Rows get shuffled, filtered and joined, so their numbers may have gaps and a few repeats.
        varied = len(set(cells)) > max(2, len(cells) / 4) or len(set(cells)) == len(cells)
        if counts_up(cells) or (says_id and varied and all(whole(cell) is not None for cell in cells)):
            return say("row numbers")
        are_names = len(set(cells)) == len(cells) and not any(map(is_number, cells))
        return say("row names") if are_names and column != self._used[-1] else None

    def _advice_on_ids(self, features: list[int]) -> list[Message]:
        """A feature that runs 1, 2, 3, or a first one of large whole numbers that hardly repeat, may only name rows."""
        if len(features) < 2 or len(self._points) < 3:
            return []
        for column in features[:_EDGE_COLUMNS]:
            cells = self._sample(column)
            is_counter = whole(cells[0]) in (0, 1) and counts_up(cells)
            is_large = column == features[0] and all(
                (whole(cell) or 0) >= _LEAST_ID for cell in cells[len(cells) // 2 :]
            )
            if not is_counter and not (is_large and len(set(cells)) > _DISTINCT_IDS * len(cells)):
                continue
            holes = {"name": self.title(column), "rest": to_paste([c for c in features if c != column], self.names)}
            if is_counter and not self._has_header:
                raise InputError(
                    say(
                        "The file has no header, and {name} counts the rows. "
                        "Give --features {rest} to leave it out, or --features {all} to keep it.",
                        all=to_paste(features, self.names),
                        **holes,
                    )
                )
            return [say("Note: {name} looks like IDs, but was kept. To leave it out, give --features {rest}.", **holes)]
        return []

    def _advice_on_label(self, columns: list[int]) -> list[Message]:
        """The label was taken by its place alone. Another could be any column of two values, or an early one of few."""
        ranked = []
        for column in dict.fromkeys(columns[:_EDGE_COLUMNS] + columns[-_EDGE_COLUMNS:]):
            values = self._classes(column)
            numbers = [value for value in values if is_number(value)]
            most = min(_MOST_CLASSES, len(self._points) // 2) if column in columns[:2] else 2
            if 2 <= len(values) <= max(2, most) and None not in (whole(number.lstrip("+-")) for number in numbers):
                ranked.append((bool(numbers), column != columns[0], len(values), column))
        if not ranked or len(self._points) < 3:
            return []
        names = words.listed([self.title(column) for *_, column in ranked])
        best = to_paste([min(ranked)[-1]], self.names)
        return [say("Note: the label could also be in {names}. If so, give --label {best}.", names=names, best=best)]

    def _refuse_categories(self, features: list[int], advice: list[Message]) -> None:
        top = self._rows.take(self._points[:1], features).tolist()
        suspects = [column for column, cell in zip(features, top, strict=True) if not is_number(cell)]
        texts = [c for c in suspects if not any(map(is_number, self._sample(c))) and self._counts[c]]
        if not texts:
            return
        sentences = [
            say(
                "Features must be numbers, but there are categories such as {cell} in {names}.",
                cell=words.quoted(max(self._sample(texts[0])[:5], key=bool)),
                names=words.listed([self.title(column) for column in texts], 12),
            )
        ]
        if rest := sorted(set(features) - set(texts)):
            sentences.append(
                say("Code them as numbers, or leave them out with --features {rest}.", rest=to_paste(rest, self.names))
            )
        raise InputError(joined([joined(sentences), *advice], "\n"))

    def _refuse_totals(self, columns: list[int]) -> None:
        """The word "Total" often stands in a column that is left out, where nothing else would notice it."""
        row = self._rows.row(self._points[-1])
        for column in columns:
            if column < len(row) and words.bare(row[column]) in words.TOTAL:
                where = self.cells([column]).holes(len(self._points) - 1)
                raise InputError(say("In {place}, {cell} begins a row of totals. Remove that row.", **where))
