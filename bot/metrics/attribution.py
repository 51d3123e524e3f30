"""Which queries, and which kind of mistake, a change came from."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean

from bot.metrics.intervals import deviation

EVALUATIONS_BEFORE, EVALUATIONS_SINCE = 7, 5


def query_levels(
    before: Sequence[Mapping[str, float]], since: Sequence[Mapping[str, float]]
) -> list[tuple[str, float, float]]:
    """Each query's mean before a split and since it, the biggest loser first."""
    levels = [
        (query, fmean(old), fmean(scores[query] for scores in since if query in scores))
        for query in since[-1]
        if (old := [scores[query] for scores in before if query in scores])
    ]
    return sorted(levels, key=lambda level: (level[2] - level[1], level[0]))


def grew(before: Sequence[float], since: Sequence[float]) -> bool:
    """Whether a count rose by more than twice what its usual wobble would explain."""
    wobble = deviation(before) if len(before) > 1 else sqrt(before[0])
    return fmean(since) - fmean(before) > 2 * wobble * sqrt(1 / len(before) + 1 / len(since))
