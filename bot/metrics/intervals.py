"""95% intervals for a proportion, a difference of proportions and a mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from math import dist, hypot, isnan, sqrt
from statistics import NormalDist, fmean
from typing import TypeAlias

from bot.metrics.counts import Counts, Proportion

Interval: TypeAlias = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)
FEWEST_QUERIES = 5


def wilson(proportion: Proportion) -> Interval:
    return wilson_of(proportion.part / proportion.whole, proportion.whole)


def wilson_of(p: float, n: float) -> Interval:
    centre = (p + Z**2 / (2 * n)) / (1 + Z**2 / n)
    margin = Z * sqrt(p * (1 - p) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return 0.0 if p == 0 else centre - margin, 1.0 if p == 1 else centre + margin


def f1_interval(counts: Counts) -> Interval | None:
    if counts.fp is None or counts.fn is None or not (whole := counts.tp + counts.fp + counts.fn):
        return None
    return f1_from_jaccard(wilson(Proportion(counts.tp, whole)))


def f1_from_jaccard(interval: Interval) -> Interval:
    """F1 is 2J / (1 + J), and J = TP / (TP + FP + FN) is a proportion with Wilson's interval."""
    low, high = interval
    return 2 * low / (1 + low), 2 * high / (1 + high)


def newcombe(before: Proportion, after: Proportion) -> Interval:
    """Newcombe's hybrid score interval for after − before, in independent samples."""
    old, new = before.part / before.whole, after.part / after.whole
    (old_low, old_high), (new_low, new_high) = wilson(before), wilson(after)
    return (
        new - old - hypot(new - new_low, old_high - old),
        new - old + hypot(new_high - new, old - old_low),
    )


def known(values: Iterable[float]) -> list[float]:
    """A query that lacks one of a team's own scores has NaN for it."""
    return list(filterfalse(isnan, values))


def mean_of(values: Iterable[float]) -> float | None:
    return fmean(found) if (found := known(values)) else None


def deviation(values: Sequence[float]) -> float:
    """The sample standard deviation. `statistics.stdev` is exact, and many times slower."""
    return dist(values, [fmean(values)] * len(values)) / sqrt(len(values) - 1)


def t_quantile(freedom: int) -> float:
    """Student's t at 97.5%.

    Loading SciPy would make a run's recording in a terminal a fifth slower. From 200 queries up,
    Fisher's series (Abramowitz and Stegun, 26.7.5) is right to 11 digits, and needs none.
    """
    if freedom < 200:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, 0.975))
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


@dataclass(frozen=True)
class Sample:
    """What a t-test needs to know of some values."""

    size: int
    mean: float
    deviation: float
    least: float
    most: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Sample":
        spread = deviation(values) if len(values) > 1 else 0.0
        return cls(len(values), fmean(values), spread, min(values), max(values))

    def interval(self, lowest: float = 0.0) -> Interval | None:
        """Of its mean, clipped to what the measure can be."""
        if self.size < FEWEST_QUERIES:
            return None
        margin = t_quantile(self.size - 1) * self.deviation / sqrt(self.size)
        if self.least < lowest or self.most > 1:  # A team's own score may be on any scale.
            return self.mean - margin, self.mean + margin
        return max(lowest, self.mean - margin), min(1.0, self.mean + margin)


def t_interval(values: Iterable[float]) -> Interval | None:
    """Of a mean over queries."""
    found = known(values)
    return Sample.of(found).interval() if found else None
