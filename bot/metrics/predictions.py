"""A classifier's output."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Predictions:
    """One entry for each item in each sequence. A score is the confidence in the positive class."""

    actual: Sequence[str]
    predicted: Sequence[str]
    scores: Sequence[float] | None = None
