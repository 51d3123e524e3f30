"""A measure that is the area under a curve of thresholds: ROC AUC, or average precision.

Each item pulls on the area, and the squares of the pulls add up to its variance. For ROC AUC that
is DeLong's test, and for AP it is the same method, the infinitesimal jackknife.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from bot.cases.cases import Cases
from bot.cases.from_items import POSITIVE
from bot.metrics import significance
from bot.metrics.arrays import Flags, Floats
from bot.metrics.classes import Sweep
from bot.metrics.significance import Test

_FEWEST_OF_A_CLASS = 10
"""With fewer, the normal curve is no guide."""


@dataclass(frozen=True, eq=False)
class _Pulls:
    value: float
    pulls: Floats
    shares: tuple[float, float]
    """The share of the area that a positive and a negative item bear, at a weight of 1."""
    rarer: int
    """How many items the smaller class has."""


@dataclass(frozen=True)
class Area:
    name: str

    def value(self, cases: Cases) -> float | None:
        sweep = sweep_of(cases)
        return self.of_sweep(sweep) if sweep else None

    def of_sweep(self, sweep: Sweep) -> float | None:
        return sweep.roc_auc() if self.name == "roc_auc" else sweep.average_precision()

    def interval(self, cases: Cases) -> None:
        """It would take every recording a second sort."""

    def worth(self, cases: Cases) -> None:
        """An area is no share of its items."""

    def own_values(self, cases: Cases) -> Floats:
        return np.full(cases.size, np.nan)

    def parts(self, before: Cases, after: Cases) -> Floats:
        """In ROC AUC, the parts of each of the two classes add up to the change."""
        old, new = self._pulls(before), self._pulls(after)
        if old is None or new is None:
            return np.full(after.size, np.nan)
        parts = np.where(_is_positive(after), *new.shares) * (new.value - old.value)
        return after.weighted(parts) + (new.pulls - old.pulls)

    def variance_between_trials(self, cases: Cases) -> float:
        """Only each case's mean confidence is kept."""
        return 0.0

    def paired_test(self, before: Cases, after: Cases) -> Test | None:
        return self._test(before, after, are_paired=True)

    def unpaired_test(self, before: Cases, after: Cases) -> Test | None:
        return self._test(before, after, are_paired=False)

    def _test(self, before: Cases, after: Cases, are_paired: bool) -> Test | None:
        old, new = self._pulls(before), self._pulls(after)
        if old is None or new is None or min(old.rarer, new.rarer) < _FEWEST_OF_A_CLASS:
            return None
        if are_paired:
            variance = np.square(new.pulls - old.pulls).sum()
        else:
            variance = np.square(new.pulls).sum() + np.square(old.pulls).sum()
        return significance.normal(new.value - old.value, variance, min(old.rarer, new.rarer))

    def _pulls(self, cases: Cases) -> _Pulls | None:
        """None unless both classes have items."""
        if cases.confidence is None:
            return None
        is_positive = _is_positive(cases)
        level = cases.confidence_levels
        positives_at = np.bincount(level, cases.weighted(is_positive.astype(float)))
        negatives_at = np.bincount(level, cases.weighted((~is_positive).astype(float)))
        positives, negatives = positives_at.sum(), negatives_at.sum()
        if not positives or not negatives:
            return None
        seen = int(is_positive.sum()), int((~is_positive).sum())

        if self.name == "roc_auc":
            beats = (np.cumsum(negatives_at) - negatives_at / 2) / negatives
            beaten_by = 1 - (np.cumsum(positives_at) - positives_at / 2) / positives
            value = float(beats @ positives_at / positives)
            if_positive = (beats - value) / positives * _bessel(seen[0])
            if_negative = (beaten_by - value) / negatives * _bessel(seen[1])
            shares = 1 / positives, 1 / negatives
        else:
            flagged = np.cumsum((positives_at + negatives_at)[::-1])[::-1]
            flagged[flagged == 0] = 1  # Only items of no weight are there.
            precision = np.cumsum(positives_at[::-1])[::-1] / flagged
            value = float(precision @ positives_at / positives)
            # An item also changes the precision at each positive item that is not above it.
            raised = np.cumsum(positives_at * (1 - precision) / flagged)
            if_positive = (precision - value + raised) / positives
            if_negative = -np.cumsum(positives_at * precision / flagged) / positives
            shares = 1 / positives, 0.0
        pulls = np.where(is_positive, if_positive[level], if_negative[level])
        return _Pulls(value, cases.weighted(pulls), shares, min(seen))


def sweep_of(cases: Cases) -> Sweep | None:
    """None unless they have confidences, and some are positive."""
    if cases.confidence is None:
        return None
    return Sweep.of(cases.confidence, _is_positive(cases), cases.weights)


def _is_positive(cases: Cases) -> Flags:
    assert cases.truth is not None
    return cases.truth.is_of(POSITIVE)


def _bessel(items: int) -> float:
    return sqrt(items / max(1, items - 1))
