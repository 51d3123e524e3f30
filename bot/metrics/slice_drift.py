"""Whether one slice has fallen over time, though the mean may hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from bot.metrics.counts import Proportion
from bot.metrics.departure import SMALLEST_CHANGE
from bot.metrics.intervals import FEWEST_QUERIES

ALPHA = 0.0002
"""For all the slices and measures together."""
EARLIER, MOST_RECENT = 14, 3
_FEWEST_LOSERS = 3
_OWN_HISTORY = 5


@dataclass(frozen=True)
class Fall:
    slice: str
    length: int
    """How many of the newest evaluations it spans."""
    usual: float
    now: float
    p: float


def query_falls(
    history: NDArray[np.float64], slices: Mapping[str, NDArray[np.bool_]], measures: int
) -> Iterator[Fall]:
    """`history` has a row for each evaluation, oldest first, and a column for each query.

    Each query's recent mean less its earlier mean is t-tested against the other queries'.
    """
    for length in range(1, min(MOST_RECENT, len(history) - 1) + 1):
        usual = _means(history[:-length][-EARLIER:])
        changes, newest = _means(history[-length:]) - usual, history[-1] - usual
        is_known = ~np.isnan(changes + newest)
        for name, is_in in slices.items():
            inside, outside = changes[is_in & is_known], changes[~is_in & is_known]
            if (
                (inside < 0).sum() < _FEWEST_LOSERS
                or min(len(inside), len(outside)) < FEWEST_QUERIES
                or inside.mean() > -SMALLEST_CHANGE
            ):
                continue
            if (
                max(
                    np.nanmean(each[is_in & is_known])
                    for each in (newest, np.nan_to_num(history[-length] - usual))
                )
                > inside.mean() / 2
            ):
                continue
            if (p := _against_the_rest(inside, outside)) < ALPHA / len(slices) / measures:
                level = float(usual[is_in & is_known].mean())
                yield Fall(name, length, level, level + float(newest[is_in & is_known].mean()), p)


def _means(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """NaN for a query that none of them had."""
    counts = (~np.isnan(rows)).sum(axis=0)
    return np.asarray(np.nansum(rows, axis=0) / np.where(counts, counts, np.nan))


def _against_the_rest(inside: NDArray[np.float64], outside: NDArray[np.float64]) -> float:
    """A few large jumps make a t-test too sure, so no query counts for more than its slice's third
    worst."""
    inside = np.maximum(inside, np.sort(inside)[_FEWEST_LOSERS - 1])
    freedom = len(inside) + len(outside) - 2
    pooled = (len(inside) * inside.var() + len(outside) * outside.var()) / freedom
    error = sqrt(pooled * (1 / len(inside) + 1 / len(outside)))
    return float(stdtr(freedom, (inside.mean() - outside.mean()) / max(error, 1e-9)))


def class_falls(history: Sequence[Mapping[str, Proportion]]) -> Iterator[Fall]:
    """`history` has each class's recall, oldest first. A fall must stand out from the class's own
    past where it has one, and otherwise from what a fresh sample would do."""
    for name in history[-1]:
        recalls = [each[name] for each in history if name in each and each[name].whole]
        if not history[-1][name].whole:
            continue
        for length in range(1, min(MOST_RECENT, len(recalls) - 1) + 1):
            past, recent = recalls[:-length][-EARLIER:], recalls[-length:]
            values = np.array([each.part / each.whole for each in past])
            size = sum(each.whole for each in recent) / length
            usual, now = float(values.mean()), recent[-1].part / recent[-1].whole
            fall = usual - sum(each.part / each.whole for each in recent) / length
            if (
                fall < SMALLEST_CHANGE
                or usual - max(now, recent[0].part / recent[0].whole) < fall / 2
                or fall * size < _FEWEST_LOSERS
            ):
                continue
            both = (usual * len(past) + (usual - fall) * length) / (len(past) + length)
            noise, freedom = sqrt(both * (1 - both) / size), 1_000
            if len(past) >= _OWN_HISTORY:
                own = max(float(values.std(ddof=1)), 0.5 / size)
                noise, freedom = (
                    (own, len(past) - 1) if own < noise / 3 or own > noise else (noise, freedom)
                )
            p = float(
                stdtr(
                    freedom,
                    -(fall - 0.5 / size / length) / (noise * sqrt(1 / length + 1 / len(past))),
                )
            )
            if p < ALPHA / len(history[-1]):
                yield Fall(name, length, usual, now, p)
