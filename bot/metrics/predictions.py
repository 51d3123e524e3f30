"""A classifier's output."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from bot.metrics.text_column import TextColumn

if TYPE_CHECKING:
    from bot.metrics.arrays import Rows
    from bot.metrics.class_column import ClassColumn

PLAIN_PAIRS = {"1": ("0", "-1"), "true": ("false",), "yes": ("no",)}
"""A positive class that needs no naming, with the names that its negative may have."""


@dataclass(frozen=True)
class Predictions:
    """One entry for each item in each sequence. A score is the confidence in the positive class."""

    actual: Sequence[str]
    predicted: Sequence[str]
    """Empty until a threshold has been put on the scores, if only those were given."""
    scores: Sequence[float] | None = None

    ids: Sequence[str] | None = None
    texts: Sequence[str] | None = None
    times: Sequence[int] | None = None
    """How many items each entry stands for, as in a confusion matrix."""
    ids_are_distinct: bool = False
    """True if the reader has checked, which is far cheaper than doing so here."""
    segments: Sequence[str] | None = None
    weights: Sequence[float] | None = None
    trials: Sequence[str] | None = None
    sentences: Sequence[str] | None = None
    """Where each entry is a token: its sentence's ID."""
    fields: Mapping[str, TextColumn] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(self.times) if self.times else len(self.actual)

    def rows(self, places: "Rows") -> "Predictions":
        from bot.metrics.class_column import ClassColumn

        kept: dict[str, Any] = {}
        for name, cells in self.cells().items():
            if isinstance(cells, ClassColumn) and cells:
                kept[name] = cells.at(places)
            elif cells:
                kept[name] = [cells[place] for place in places.tolist()]
        return replace(self, **kept, fields=self.fields_at(places))

    def fields_at(self, places: "Rows") -> dict[str, TextColumn]:
        return {name: cells.at(places.tolist()) for name, cells in self.fields.items()}

    def cells(self) -> dict[str, Sequence[Any] | None]:
        others = ("ids_are_distinct", "fields")
        return {name: cells for name, cells in vars(self).items() if name not in others}

    def columns(self) -> "tuple[ClassColumn, ClassColumn]":
        """The actual and the predicted classes."""
        from bot.metrics.class_column import ClassColumn

        return ClassColumn.of(self.actual), ClassColumn.of(self.predicted)

    def class_names(self) -> list[str]:
        return sorted({name for column in self.columns() for name in column.names})

    def confusions(self) -> Counter[tuple[str, str]]:
        import numpy as np

        actual, predicted = self.columns()
        pairs, places = actual.paired_with(predicted)
        counts = np.bincount(places, self.times).astype(int).tolist()
        return +Counter(dict(zip(pairs, counts, strict=True)))


def class_named(label: str) -> str:
    """Spreadsheets and pandas respell booleans and whole numbers, and mean the same class."""
    if label.lower() in ("true", "false", "yes", "no"):
        return label.lower()
    return re.sub(r"^(-?\d+)[.,]0*$", r"\1", label)


def plain_positive(classes: Collection[str]) -> str | None:
    for positive, negatives in PLAIN_PAIRS.items():
        if any({*classes} <= {positive, negative} for negative in negatives):
            return positive
    return None
