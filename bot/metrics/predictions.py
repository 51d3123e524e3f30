"""A classifier's output."""

from collections.abc import Sequence
from dataclasses import dataclass

LONGEST_TEXT = 300


@dataclass(frozen=True)
class Predictions:
    """One entry for each item in each sequence. A score is the confidence in the positive class."""

    actual: Sequence[str]
    predicted: Sequence[str]
    scores: Sequence[float] | None = None

    ids: Sequence[str] | None = None
    texts: Sequence[str] | None = None
