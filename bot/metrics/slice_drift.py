"""Whether one slice has fallen over time, though the mean may hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb, sqrt
from statistics import fmean

import numpy as np
from scipy.special import stdtr

from bot.metrics.arrays import Floats, Rows
from bot.metrics.counts import Proportion
from bot.metrics.departure import SMALLEST_CHANGE
from bot.metrics.intervals import FEWEST_QUERIES, deviation

ALPHA = 0.0002
"""For all the slices and measures together."""
EARLIER, MOST_RECENT = 14, 3
_FEWEST_LOSERS = 3
_OWN_HISTORY = 5
_OWN_DEVIATIONS = 3


@dataclass(frozen=True)
class Fall:
    slice: str
    length: int
    """How many of the newest evaluations it spans."""
    usual: float
    now: float
    p: float
    noise: float
    """How much the slice's score usually varies."""


def falls_in_fixed_cases(
    history: Floats, slices: Mapping[str, Rows], measures: int
) -> Iterator[Fall]:
    """`history` has a row for each evaluation, oldest first, and a column for each case.

    Each case's recent mean less its earlier mean is t-tested against the other cases'.
    """
    for length in range(1, min(MOST_RECENT, len(history) - 1) + 1):
        past = history[:-length][-EARLIER:]
        usual = _means(past)
        changes, newest = _means(history[-length:]) - usual, history[-1] - usual
        is_known = ~np.isnan(changes + newest)
        first = np.nan_to_num(history[-length] - usual)
        for name, places in slices.items():
            own = places[is_known[places]]
            if not len(own):
                continue
            change, now = float(changes[own].mean()), float(newest[own].mean())
            is_down_throughout = max(first[own].mean(), now) <= change / 2
            if change > -SMALLEST_CHANGE or not is_down_throughout:
                continue
            if -change < _OWN_DEVIATIONS * _error_of_a_change(past[:, own], length):
                continue
            level = float(usual[own].mean())
            others = is_known.copy()
            others[own] = False
            if len(own) < FEWEST_QUERIES:
                moves = np.vstack([past - usual, changes])
                moves[-1, own] = np.nan
                p = _by_precedent(changes[own], moves, lost_half=-change >= abs(level) / 2)
            elif others.sum() >= FEWEST_QUERIES and (changes[own] < 0).sum() >= _FEWEST_LOSERS:
                p = _against_the_rest(changes[own], changes[others])
            else:
                continue
            if p < ALPHA / len(slices) / measures:
                noise = _noise_of_a_mean(past[:, is_known], len(own))
                yield Fall(name, length, level, level + now, p, noise)


def _error_of_a_change(past: Floats, length: int) -> float:
    """Going by how these very cases have varied, which may be far more than the others do."""
    return _noise_of_a_mean(past, past.shape[1]) * sqrt(1 / length + 1 / len(past))


def _by_precedent(changes: Floats, moves: Floats, lost_half: bool) -> float:
    """For a slice too small for a t-test: how often queries have fallen as far as its own did.

    `moves` has a row for each earlier evaluation and, last, one of the other queries now.
    """
    falls = np.sort(changes[changes < 0])
    least = 1.0
    for losers, fall in enumerate(falls, 1):
        as_far = moves <= fall / 2
        if lost_half and losers == len(changes) and not as_far.any():
            return 0.0
        ever = (as_far.sum() + 1) / ((~np.isnan(moves)).sum() + 1)
        chance = max(ever, as_far[-1].mean())
        least = min(least, comb(len(changes), losers) * float(chance) ** losers)
    return least * len(changes)


def _noise_of_a_mean(past: Floats, queries: int) -> float:
    """Of so many queries that vary as these have."""
    squares = np.nansum((past - _means(past)) ** 2)
    freedom = (~np.isnan(past)).sum() - past.shape[1]
    return sqrt(squares / freedom / queries) if freedom else 0.0


def _means(rows: Floats) -> Floats:
    """NaN for a query that none of them had."""
    counts = (~np.isnan(rows)).sum(axis=0)
    return np.asarray(np.nansum(rows, axis=0) / np.where(counts, counts, np.nan))


def _against_the_rest(inside: Floats, outside: Floats) -> float:
    """A few large jumps make a t-test too sure, so none counts for more than the third worst."""
    inside = np.maximum(inside, np.sort(inside)[_FEWEST_LOSERS - 1])
    freedom = len(inside) + len(outside) - 2
    pooled = (len(inside) * inside.var() + len(outside) * outside.var()) / freedom
    error = sqrt(pooled * (1 / len(inside) + 1 / len(outside)))
    return float(stdtr(freedom, (inside.mean() - outside.mean()) / max(error, 1e-9)))


def falls_in_samples(history: Sequence[Mapping[str, Proportion]]) -> Iterator[Fall]:
    """`history` has the share of each slice that has cases, oldest first. A fall must stand out
    from the slice's own past where it has one, and otherwise from what a fresh sample would do."""
    for name in history[-1]:
        recalls = [each[name] for each in history if name in each]
        for length in range(1, min(MOST_RECENT, len(recalls) - 1) + 1):
            past, recent = recalls[:-length][-EARLIER:], recalls[-length:]
            usual = fmean(map(_share, past))
            if (p := _against_its_past(past, recent)) < ALPHA / len(history[-1]):
                yield Fall(name, length, usual, _share(recent[-1]), p, _noise_of(past))


def _noise_of(past: Sequence[Proportion]) -> float:
    shares = [*map(_share, past)]
    if len(past) >= _OWN_HISTORY:
        return deviation(shares)
    return sqrt(fmean(shares) * (1 - fmean(shares)) / past[-1].whole)


def _share(recall: Proportion) -> float:
    return recall.part / recall.whole


def _against_its_past(past: Sequence[Proportion], recent: Sequence[Proportion]) -> float:
    """The p of a fall, which is 1 if it is small, or does not span all of `recent`."""
    before, since = [*map(_share, past)], [*map(_share, recent)]
    usual, size = fmean(before), fmean(each.whole for each in recent)
    fall = usual - fmean(since)
    is_down_throughout = usual - max(since[0], since[-1]) >= fall / 2
    if fall < SMALLEST_CHANGE or fall * size < _FEWEST_LOSERS or not is_down_throughout:
        return 1.0
    both = fmean(before + since)
    noise, freedom = sqrt(both * (1 - both) / size), 1_000
    if len(past) >= _OWN_HISTORY:
        own = max(deviation(before), 0.5 / size)
        if not noise / 3 <= own <= noise:
            noise, freedom = own, len(past) - 1
    half_an_item = 0.5 / size / len(recent)
    error = noise * sqrt(1 / len(recent) + 1 / len(past))
    return float(stdtr(freedom, -(fall - half_an_item) / error))
