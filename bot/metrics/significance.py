"""Whether a difference between two evaluations would hold on other queries or items."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import ceil, erfc, hypot, sqrt
from statistics import NormalDist
from typing import TypeVar

from bot.metrics.counts import Proportion
from bot.metrics.direction import Directions
from bot.metrics.intervals import (
    FEWEST_QUERIES,
    Interval,
    Sample,
    Z,
    newcombe,
    t_quantile,
)

Key = TypeVar("Key")

ALPHA = 0.05
NEGLIGIBLE = 0.01
ROUNDING = 1e-12
_Z_POWER = NormalDist().inv_cdf(0.8)
_MOST_EXACT_TABLES = 1_000_000


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    MIXED = "mixed"
    SAME = "same"
    UNCLEAR = "unclear"
    NOT_COMPARABLE = "not_comparable"
    BROKEN = "broken"


@dataclass(frozen=True)
class Test:
    difference: float
    interval: Interval
    p: float
    deviation: float
    """Of the difference, for a sample of one."""
    sample: int
    unit: float = 1.0
    """A point is a hundredth of this."""

    @property
    def negligible(self) -> bool:
        """Ties alone show little, since the next case may differ. So the interval is widened as if
        half a case had been wholly won and half a case wholly lost (Agresti and Min)."""
        doubt = self.unit * Z / self.sample
        below, above = (hypot(end - self.difference, doubt) for end in self.interval)
        point = NEGLIGIBLE * self.unit
        return self.difference - below >= -point and self.difference + above <= point

    def needed(self, tests: int) -> int:
        """About what sample would settle it, as one of so many tests: enough to find a difference
        of this size four times in five, or to narrow the interval to within a point."""
        size = abs(self.difference) / self.unit
        z = NormalDist().inv_cdf(1 - ALPHA / 2 / tests)
        error = max(size / (z + _Z_POWER), (NEGLIGIBLE - size) / Z)
        # The second term is Guenther's allowance for estimating the deviation.
        enough = (self.deviation / self.unit / error) ** 2 + z**2 / 2
        return ceil(max(enough, 1 / error, 1.2 * self.sample))


def paired(changes: Sample, unit: float = 1.0) -> Test | None:
    """The paired t-test of each case's change. Too few cases get no test."""
    interval = changes.interval(lowest=-1.0)
    if interval is None:
        return None
    from scipy.special import stdtr

    mean, spread, n = changes.mean, changes.deviation, changes.size
    if spread < ROUNDING:
        return Test(mean, interval, float(abs(mean) < ROUNDING), 0.0, n, unit)
    return Test(
        mean, interval, float(2 * stdtr(n - 1, -abs(mean) * sqrt(n) / spread)), spread, n, unit
    )


def welch(before: Sample, after: Sample, unit: float = 1.0) -> Test | None:
    """The t-test of two samples that share no cases."""
    fewest = min(before.size, after.size)
    if fewest < FEWEST_QUERIES:
        return None
    from scipy.special import stdtr

    difference = after.mean - before.mean
    old, new = (each.deviation**2 / each.size for each in (before, after))
    error = sqrt(old + new)
    if error < ROUNDING:
        p = float(abs(difference) < ROUNDING)
        return Test(difference, (difference, difference), p, 0.0, fewest, unit)
    freedom = error**4 / (old**2 / (before.size - 1) + new**2 / (after.size - 1))
    margin = t_quantile(int(freedom)) * error
    p = float(2 * stdtr(freedom, -abs(difference) / error))
    interval = difference - margin, difference + margin
    return Test(difference, interval, p, error * sqrt(fewest), fewest, unit)


def sign_flip(rises: float, falls: float, squares: float) -> float:
    """The p of parts whose signs were each a coin's toss, from the sums of their sizes and squares.

    They are taken as so many equal parts as have the same sum and sum of squares. Where they are
    equal, that is McNemar's exact test.
    """
    if not squares:
        return 1.0
    from scipy.special import betainc

    parts = (rises + falls) ** 2 / squares
    rarer = parts * min(rises, falls) / (rises + falls)
    return min(1.0, 2 * float(betainc(parts - rarer, rarer + 1, 0.5)))


def of_paired_rates(difference: float, variance: float, cases: int, p: float) -> Test:
    """With Agresti and Min's interval, which adds half a case that was won and half one lost."""
    changed = cases**2 * variance + cases * difference**2
    centre = difference * cases / (cases + 2)
    spread = sqrt((changed + 1) / (cases + 2) - centre**2)
    margin = Z * spread / sqrt(cases + 2)
    interval = max(-1.0, centre - margin), min(1.0, centre + margin)
    return Test(difference, interval, p, spread, cases)


def normal(difference: float, variance: float, sample: int) -> Test:
    error = sqrt(variance)
    if error < ROUNDING:
        p = float(abs(difference) < ROUNDING)
    else:
        p = erfc(abs(difference) / error / sqrt(2))
    interval = max(-1.0, difference - Z * error), min(1.0, difference + Z * error)
    return Test(difference, interval, p, error * sqrt(sample), sample)


def independent(before: Proportion, after: Proportion) -> Test:
    """Newcombe's interval and Fisher's p for two proportions."""
    difference = after.part / after.whole - before.part / before.whole
    # Adding a hit and a miss keeps the deviation of 0% and 100% above zero.
    rates = [(proportion.part + 1) / (proportion.whole + 2) for proportion in (before, after)]
    spread = sqrt(sum(rate * (1 - rate) for rate in rates))
    return Test(
        difference,
        newcombe(before, after),
        _fisher(before, after),
        spread,
        min(before.whole, after.whole),
    )


def _fisher(one: Proportion, other: Proportion) -> float:
    """Two-sided. Importing scipy.stats takes a second, and its version overflows on our counts."""
    import numpy as np

    hits, total = one.part + other.part, one.whole + other.whole
    expected = hits * one.whole / total
    spread = sqrt(expected * (total - hits) / total * other.whole / (total - 1))
    reach = int(40 * spread) + 200  # tables further out have no probability that a float can hold
    if 2 * reach > _MOST_EXACT_TABLES:  # by now the normal curve is the same thing
        return erfc(abs(one.part - expected) / spread / sqrt(2))
    low = max(0, hits - other.whole, int(expected) - reach)
    high = min(hits, one.whole, int(expected) + reach)
    if not low <= one.part <= high:
        return 0.0
    x = np.arange(low, high, dtype=float)
    steps = (one.whole - x) * (hits - x) / ((x + 1) * (other.whole - hits + x + 1))
    logs = np.concatenate([[0.0], np.cumsum(np.log(steps))])
    weights = np.exp(logs - logs.max())
    return float(weights[logs <= logs[one.part - low] + 1e-9].sum() / weights.sum())


def moved(tests: Mapping[str, Test]) -> list[str]:
    """The measures whose change stands after Holm's correction for testing several."""
    return [
        name
        for name, p in adjusted({name: test.p for name, test in tests.items()}).items()
        if p <= ALPHA
    ]


def adjusted(ps: Mapping[Key, float]) -> dict[Key, float]:
    """Each p after Holm's correction for testing them all."""
    found: dict[Key, float] = {}
    highest = 0.0
    for place, key in enumerate(sorted(ps, key=ps.__getitem__)):
        highest = min(1.0, max(highest, ps[key] * (len(ps) - place)))
        found[key] = highest
    return found


def verdict(tests: Mapping[str, Test], directions: Directions, untested: int = 0) -> Verdict:
    """`untested` measures decide too, but have no test, so nothing shows that they are the same.
    Nor does anything show that a score with no direction is no worse."""
    undirected = directions.lacking(tests)
    gains = [
        directions.gain(name, tests[name].difference)
        for name in moved(tests)
        if name not in undirected
    ]
    has_gained = any(gain > 0 for gain in gains)
    if any(gain < 0 for gain in gains):
        return Verdict.MIXED if has_gained else Verdict.WORSE
    if undirected:
        return Verdict.UNCLEAR
    if has_gained:
        return Verdict.BETTER
    if tests and not untested and all(test.negligible for test in tests.values()):
        return Verdict.SAME
    return Verdict.UNCLEAR
