"""A measure that is the mean of each case's own value, such as nDCG@10 or latency."""

import math
from dataclasses import dataclass

import numpy as np

from bot.cases.cases import Cases
from bot.cases.method import Estimate
from bot.cases.rates import own_rates
from bot.metrics import significance
from bot.metrics.arrays import Floats
from bot.metrics.direction import unit_of
from bot.metrics.intervals import Interval, Sample
from bot.metrics.significance import Test


@dataclass(frozen=True)
class Mean:
    name: str

    def own_values(self, cases: Cases) -> Floats:
        if self.name in cases.values:
            return cases.values[self.name]
        return own_rates(cases, self.name)

    def value(self, cases: Cases) -> float | None:
        known = _as_if_unweighted(self.own_values(cases), cases.weights)
        return _exact_mean(known) if len(known) else None

    def interval(self, cases: Cases) -> Interval | None:
        sample = _sample(self.own_values(cases), cases.weights)
        return sample.interval(lowest=-1.0 if self.name == "mcc" else 0.0) if sample else None

    def worth(self, cases: Cases) -> float | None:
        values = self.own_values(cases)
        known = _as_if_unweighted(values, cases.weights)
        if not len(known) or np.nanmin(values) < 0 or np.nanmax(values) > 1:
            return None
        return Estimate(float(known.mean()), float(known.var()) / len(known), len(known)).worth

    def parts(self, before: Cases, after: Cases) -> Floats:
        changes = self.own_values(after) - self.own_values(before)
        return changes * _shares(after, changes)

    def variance_between_trials(self, cases: Cases) -> float:
        variances = cases.trial_variances.get(self.name)
        if variances is None:
            return 0.0
        return float(np.nansum(variances * _shares(cases, self.own_values(cases)) ** 2))

    def paired_test(self, before: Cases, after: Cases) -> Test | None:
        """The paired t-test."""
        old = self.own_values(before)
        changes = self.own_values(after) - old
        level = _sample(np.where(np.isnan(changes), np.nan, old), after.weights)
        sample = _sample(changes, after.weights)
        if sample is None or level is None:
            return None
        return significance.paired(sample, unit_of(self.name, level.mean))

    def unpaired_test(self, before: Cases, after: Cases) -> Test | None:
        old, new = (_sample(self.own_values(each), each.weights) for each in (before, after))
        if old is None or new is None:
            return None
        return significance.welch(old, new, unit_of(self.name, old.mean))


def _shares(cases: Cases, values: Floats) -> Floats:
    """Each case's share of the weight of those that have a value."""
    weights = cases.weighted(np.ones(cases.size))
    return np.asarray(weights / (weights[~np.isnan(values)].sum() or np.nan))


def _as_if_unweighted(values: Floats, weights: Floats | None) -> Floats:
    """The known values, each moved so that their plain mean has the weighted mean's value and
    variance (the delta method). A test then rests on the rows seen, and not on their weights."""
    is_known = ~np.isnan(values)
    values = values[is_known]
    if weights is None:
        return values
    weights = weights[is_known]
    if not weights.any():
        return values[:0]
    mean = np.average(values, weights=weights)
    return np.asarray(mean + (values - mean) * weights / weights.mean())


def _exact_mean(values: Floats) -> float:
    """So that the order of the rows changes not even its last digit."""
    return math.fsum(values.data) / len(values)


def _sample(values: Floats, weights: Floats | None) -> Sample | None:
    known = _as_if_unweighted(values, weights)
    if not len(known):
        return None
    deviation = float(known.std(ddof=1)) if len(known) > 1 else 0.0
    least, most = float(np.nanmin(values)), float(np.nanmax(values))
    return Sample(len(known), _exact_mean(known), deviation, least, most)
