"""How much a measure moves when nothing has changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from statistics import median

import numpy as np

from bot.cases.cases import Cases
from bot.cases.measuring import method_for
from bot.cases.pairing import Paired
from bot.cases.sides import Unpaired
from bot.metrics.arrays import Floats
from bot.metrics.intervals import FEWEST_QUERIES

PAIRS_OF_NIGHTS = 7
MOST_CHANGES = 30
FEWEST_CHANGES = 6
_PLAINLY_REAL = 3
"""In standard errors."""


@dataclass(frozen=True)
class Noise:
    """Two estimates of the variance of the difference between two nights."""

    of_cases: float = 0.0
    """From how each case moves. It misses whatever moves them all together."""
    of_nights: float = 0.0

    @property
    def size(self) -> float:
        return sqrt(max(self.of_cases, self.of_nights))


def both_ways(changes: Floats) -> float:
    """The sum of their squares, as far as rises match falls. A gain alone adds nothing."""
    rises, falls = changes[changes > 0], changes[changes < 0]
    return 2 * min(float(rises @ rises), float(falls @ falls))


def variance_of_nights(eras: Iterable[Sequence[float]]) -> float:
    """From a series' sound values, oldest first. A change that was accepted begins a new era."""
    changes = [now - then for era in eras for then, now in pairwise(era)][-MOST_CHANGES:]
    return both_ways(np.array(changes)) / len(changes) if len(changes) >= FEWEST_CHANGES else 0.0


def variance_of_cases(newest: Cases, nights: Sequence[Paired | None], name: str) -> float:
    """`nights` has each recent one paired with the one before, or None if they share no case."""
    if not nights:
        return 2 * method_for(newest, name).variance_between_trials(newest)
    if nights[-1] is None:
        return variance_of_samples(Unpaired(newest, newest), name)
    return median(both_ways(_answered(each).parts(name)) for each in nights if each)


def variance_of_samples(both: Unpaired, name: str) -> float:
    """Of the difference between two that were drawn apart."""
    test = both.test(name)
    return test.deviation**2 / test.sample if test else 0.0


def sampling_variances(paired: Paired, names: Iterable[str]) -> dict[str, float]:
    """For drift: of each measure that has enough cases. Half a change's variance is each side's."""
    paired, variances = _answered(paired), {}
    for name in names:
        parts = paired.parts(name)
        parts = parts[~np.isnan(parts)]
        if len(parts) >= FEWEST_QUERIES:
            variances[name] = _variance_of_a_change(parts) / 2
    return variances


def _variance_of_a_change(parts: Floats) -> float:
    """A change that is plainly real is no noise. Then only what moved both ways counts, and one
    case more each way, since so few nights can't show that none ever does."""
    variance = float(len(parts) * parts.var(ddof=1))
    if parts.sum() ** 2 <= _PLAINLY_REAL**2 * variance:
        return variance
    return min(variance, both_ways(parts) + 2 * float(np.square(parts).max()))


def _answered(paired: Paired) -> Paired:
    """An outage that ends is no noise."""
    return paired.where(paired.before.is_answered)
