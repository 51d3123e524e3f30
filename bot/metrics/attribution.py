"""Which kind of mistake a change came from."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from bot.metrics.intervals import deviation

EVALUATIONS_BEFORE, EVALUATIONS_SINCE = 7, 5


def grew(before: Sequence[float], since: Sequence[float]) -> bool:
    """Whether a count rose by more than twice what its usual wobble would explain."""
    wobble = deviation(before) if len(before) > 1 else sqrt(before[0])
    return fmean(since) - fmean(before) > 2 * wobble * sqrt(1 / len(before) + 1 / len(since))
