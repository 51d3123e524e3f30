"""A table with a row for each case, as a file gave it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.metrics.arrays import Floats, Rows

MOST_CASES = 500_000


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Each case's numbers are the means of its trials."""

    ids: Sequence[str]
    counts: "Mapping[str, Floats]"
    """Nothing, or tp with whichever of fp, fn and tn are known."""
    scores: "Mapping[str, Floats]"
    """NaN where a case has none."""
    trials: "Rows"
    """How many of each case's have every score."""
    trial_variances: "Mapping[str, Floats]"
    """The variance of each case's mean score, where some case has several trials."""
    slices: "Mapping[str, Rows]"
    texts: Sequence[str] | None = None
    weights: "Floats | None" = None
    warnings: tuple[str, ...] = ()
    fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
