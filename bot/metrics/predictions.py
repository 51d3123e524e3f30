"""A classifier's output."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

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

    def confusions(self) -> Counter[tuple[str, str]]:
        pairs = zip(self.actual, self.predicted, strict=True)
        if self.times is None:
            return Counter(pairs)
        found: Counter[tuple[str, str]] = Counter()
        for pair, times in zip(pairs, self.times, strict=True):
            found[pair] += times
        return +found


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
