"""A measure that is a rate of counts which were added up, such as a classifier's precision."""

from dataclasses import dataclass, replace
from functools import cache
from math import sqrt

import numpy as np

from bot.cases.cases import Cases
from bot.cases.method import Estimate
from bot.cases.slopes import Totals, midway, pulls_of_entries, pulls_of_outcomes
from bot.cases.tallies import FN, TP, Tallies
from bot.metrics import significance
from bot.metrics.arrays import Flags, Floats
from bot.metrics.counts import Counts, Proportion
from bot.metrics.intervals import FEWEST_QUERIES, Interval, Z, f1_from_jaccard, wilson_of
from bot.metrics.measures import measure
from bot.metrics.significance import ROUNDING, Test
from bot.metrics.units import Pooling

_NO_PART = 1e-8
"""A part that is under this share of the largest pull is the rounding of the slopes."""


@dataclass(frozen=True)
class Rate:
    name: str

    def value(self, cases: Cases) -> float | None:
        tallies = _tallies(cases)
        if not can_give(tallies, self.name):
            return None
        return Totals.of(cases).rate(self.name, tallies.pooling)

    def interval(self, cases: Cases) -> Interval | None:
        """Wilson's, for as many independent items as would vary so much."""
        estimate = self._estimate(cases)
        are_too_few = cases.size < FEWEST_QUERIES and not _tallies(cases).one_class_each
        if estimate is None or are_too_few:
            return None
        if self.name == "mcc":
            margin = Z * sqrt(estimate.variance)
            low, high = estimate.value - margin, estimate.value + margin
            return (max(-1.0, low), min(1.0, high)) if margin > _NO_PART else None
        if self.name == "f1" and _tallies(cases).pooling is Pooling.MICRO:
            return _interval_of_f1(estimate)
        return wilson_of(estimate.value, estimate.worth)

    def worth(self, cases: Cases) -> float | None:
        estimate = self._estimate(cases)
        return estimate.worth if estimate and self.name != "mcc" else None

    def own_values(self, cases: Cases) -> Floats:
        return own_rates(cases, self.name)

    def parts(self, before: Cases, after: Cases) -> Floats:
        """By the slopes midway between the two. Either one's own would raise false alarms."""
        if self.value(before) is None or self.value(after) is None:
            return np.full(after.size, np.nan)
        old, new = _tallies(before), _tallies(after)
        middle, old_labels, new_labels = midway(Totals.of(before), Totals.of(after))
        slopes = middle.slopes(self.name)
        parts = pulls_of_outcomes(new, slopes[new_labels])[new.outcomes]
        parts -= pulls_of_outcomes(old, slopes[old_labels])[old.outcomes]
        parts[np.abs(parts) < _NO_PART * np.abs(slopes).max(initial=0)] = 0
        counts = self._counts_in(old)[old.outcomes] | self._counts_in(new)[new.outcomes]
        return np.where(counts, after.weighted(parts), np.nan)

    def variance_between_trials(self, cases: Cases) -> float:
        """Only where a case has one class does each of its entries stand for one trial."""
        tallies = _tallies(cases)
        if cases.trials is None or not tallies.one_class_each or self.value(cases) is None:
            return 0.0
        slopes = Totals.of(cases).slopes(self.name)
        of_entries = pulls_of_entries(tallies, slopes) ** 2
        squares = np.bincount(tallies.entry_outcomes, of_entries, tallies.distinct)[
            tallies.outcomes
        ]
        means = pulls_of_outcomes(tallies, slopes)[tallies.outcomes]
        variances = (cases.trials * squares - means**2) / np.maximum(1, cases.trials - 1)
        squared_weights = cases.weighted(np.ones(cases.size)) ** 2
        return max(0.0, float((variances * squared_weights).sum()))

    def paired_test(self, before: Cases, after: Cases) -> Test | None:
        """Whether the cases' parts might as well have had the opposite signs."""
        old, new = self.value(before), self.value(after)
        if old is None or new is None:
            return None
        parts = self.parts(before, after)
        parts = parts[~np.isnan(parts)]
        if not len(parts):
            return None
        p = significance.sign_flip(
            float(parts[parts > 0].sum()), -float(parts[parts < 0].sum()), float(parts @ parts)
        )
        differences = self._pulls(after)[_tallies(after).outcomes]
        differences -= self._pulls(before)[_tallies(before).outcomes]
        differences = after.weighted(differences)
        variance = float(differences @ differences)
        return significance.of_paired_rates(new - old, variance, len(parts), p)

    def unpaired_test(self, before: Cases, after: Cases) -> Test | None:
        old, new = self._estimate(before), self._estimate(after)
        if old is None or new is None:
            return None
        difference = new.value - old.value
        if self.name == "mcc":
            sample = int(min(old.cases, new.cases))
            return significance.normal(difference, old.variance + new.variance, sample)
        test = significance.independent(_as_proportion(old), _as_proportion(new))
        low, high = (end + difference - test.difference for end in test.interval)
        return replace(test, difference=difference, interval=(low, high))

    def _estimate(self, cases: Cases) -> Estimate | None:
        value, tallies = self.value(cases), _tallies(cases)
        if value is None:
            return None
        seen = squared_weights = cases.outcome_weights
        if cases.weights is not None and not cases.weights_are_counts:
            squared_weights = tallies.outcome_weights(cases.weights**2)
            seen = seen / cases.weights.max()
        variance = float(self._pulls(cases) ** 2 @ squared_weights)
        return Estimate(value, variance, max(1.0, float(seen[self._counts_in(tallies)].sum())))

    def _pulls(self, cases: Cases) -> Floats:
        """How far a case of each outcome, and of weight 1, moves the rate from where it is."""
        totals = Totals.of(cases)
        pulls = pulls_of_outcomes(totals.tallies, totals.slopes(self.name))
        return np.asarray(pulls - pulls @ cases.outcome_weights / totals.weight)

    def _counts_in(self, tallies: Tallies) -> Flags:
        """For each outcome, whether it has any of the counts that the measure reads."""
        if tallies.has_several_classes:
            return np.ones(tallies.distinct, bool)
        counts, cells = tallies.by_outcome, [*tallies.cells]
        if tallies.one_class_each:
            counts = np.column_stack([counts, 1 - counts.sum(axis=1)])
            cells.append("tn")
        is_read = [cell in _cells_read_by(self.name) for cell in cells]
        return np.asarray((counts[:, is_read] > ROUNDING).any(axis=1))


def can_give(tallies: Tallies, name: str) -> bool:
    """Whether they have every count that the measure needs."""
    some = tallies.as_counts([2, 1, 1, 1][: len(tallies.cells)], cases=5)
    return measure(name).of(some) is not None


def own_rates(cases: Cases, name: str) -> Floats:
    """Each case's rate by itself."""
    tallies = cases.tallies
    if tallies is None or not can_give(tallies, name):
        return np.full(cases.size, np.nan)
    if tallies.one_class_each:
        return _rightness(tallies, name)[tallies.outcomes]
    distinct, places = np.unique(tallies.by_outcome, axis=0, return_inverse=True)
    rates = np.array([_own_rate(tallies, name, row) for row in distinct.tolist()], float)
    return np.asarray(rates[places][tallies.outcomes])


def _rightness(tallies: Tallies, name: str) -> Floats:
    """An item has a rate of its own only in a measure that is the share right of fixed items."""
    if name == "accuracy":
        return tallies.share_right
    if tallies.has_several_classes or name not in ("recall", "specificity"):
        return np.full(tallies.distinct, np.nan)
    is_positive = tallies.by_outcome[:, [TP, FN]].any(axis=1)
    return np.where(is_positive == (name == "recall"), tallies.share_right, np.nan)


def _own_rate(tallies: Tallies, name: str, row: list[float]) -> float:
    """With nothing to find, a sentence is right if nothing was found. A query is 0, as in a run."""
    counts = tallies.as_counts(row, cases=1)
    value = measure(name).of(counts)
    if value is not None:
        return value
    has_mistakes = counts.fp or counts.fn
    return 0.0 if has_mistakes or tallies.pooling is Pooling.MEAN else 1.0


def _tallies(cases: Cases) -> Tallies:
    assert cases.tallies is not None
    return cases.tallies


@cache
def _cells_read_by(name: str) -> frozenset[str]:
    some = Counts(2, 3, 5, 7)
    usual = measure(name).of(some)
    changed = {cell: replace(some, **{cell: 11}) for cell in vars(some)}
    return frozenset(cell for cell, counts in changed.items() if measure(name).of(counts) != usual)


def _as_proportion(estimate: Estimate) -> Proportion:
    whole = max(1, round(estimate.worth))
    return Proportion(round(estimate.value * whole), whole)


def _interval_of_f1(f1: Estimate) -> Interval:
    slope = 2 / (2 - f1.value) ** 2
    jaccard = Estimate(f1.value / (2 - f1.value), f1.variance * slope**2, f1.cases)
    return f1_from_jaccard(wilson_of(jaccard.value, jaccard.worth))
