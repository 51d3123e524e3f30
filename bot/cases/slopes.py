"""A rate of counts that were added up, and how it answers to one more of each count.

Near its totals, a rate is almost a straight function of each case's counts (the delta method).
The slopes therefore give each case's pull on the rate, and from those come intervals and tests.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from bot.cases.cases import Cases
from bot.cases.tallies import FN, FP, TP, Tallies
from bot.metrics.arrays import Floats, Rows
from bot.metrics.classes import macro_mean, of_classes
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.metrics.units import Pooling

_STEP = 1e-5
"""Of a count, as a share of itself. Slopes are then right to about ten digits."""


@dataclass(frozen=True, eq=False)
class Totals:
    tallies: Tallies
    by_label: Floats
    weight: float
    """Of all the cases."""

    @classmethod
    def of(cls, cases: Cases) -> "Totals":
        assert cases.tallies is not None
        weights = cases.outcome_weights
        return cls(cases.tallies, cases.tallies.by_label(weights), float(weights.sum()))

    @property
    def pooled(self) -> Counts:
        """With several classes, each mistake is both a false positive and a false negative."""
        row = self.by_label.sum(axis=0).tolist()
        if self.tallies.has_several_classes:
            return Counts(*row)
        return self._counts(row)

    @property
    def labels(self) -> dict[str, Counts]:
        """Those that some case has or was given."""
        seen = np.flatnonzero(self.by_label.any(axis=1)).tolist()
        return {self.tallies.labels[at]: self._counts(self.by_label[at].tolist()) for at in seen}

    def rate(self, name: str, pooling: Pooling) -> float | None:
        if self._is_share_right(name):
            return measure("recall").of(self.pooled)
        if pooling is Pooling.MICRO:
            return measure(name).of(self.pooled)
        of_labels = of_classes if self.tallies.one_class_each else macro_mean
        return of_labels(measure(name), list(self.labels.values()))

    def slopes(self, name: str) -> Floats:
        """For each label and cell. Where each case has one class, they are right only up to the
        same amount for every case, which no difference or deviation shows."""
        slopes = np.zeros_like(self.by_label)
        if self._is_share_right(name):
            slopes[:, TP] = 1 / self.weight
        elif self.tallies.pooling is Pooling.MICRO:
            slopes[:] = self._slopes_at(name, self.by_label.sum(axis=0))
        elif name == "mcc":
            slopes = self._slopes_of_mcc()
        else:
            averaged = self._averaged_labels()
            for label in averaged:
                slopes[label] = self._slopes_at(name, self.by_label[label]) / len(averaged)
        return slopes

    def _is_share_right(self, name: str) -> bool:
        return name == "accuracy" and self.tallies.has_several_classes

    def _averaged_labels(self) -> Rows:
        cells = [TP, FN] if self.tallies.one_class_each else [TP, FP, FN]
        return np.flatnonzero(self.by_label[:, cells].any(axis=1))

    def _counts(self, row: list[float]) -> Counts:
        return self.tallies.as_counts(row, self.weight)

    def _slopes_at(self, name: str, counts: Floats) -> Floats:
        """A count of 0 gets none, since no case has any of it."""
        at, slopes = self._counts(counts.tolist()), {}
        for cell, count in vars(at).items():
            if count:
                step = count * _STEP
                above, below = (
                    measure(name).of(replace(at, **{cell: count + each})) for each in (step, -step)
                )
                slopes[cell] = (
                    0.0 if above is None or below is None else (above - below) / (2 * step)
                )
        # Where each case has one class, any other count is one fewer true negative.
        given_up = slopes.get("tn", 0.0) if self.tallies.one_class_each else 0.0
        return np.array([slopes.get(cell, 0.0) - given_up for cell in self.tallies.cells])

    def _slopes_of_mcc(self) -> Floats:
        """Gorodkin's depends on how many are right, and on how many each class has and is given."""
        tp, fp, fn = self.by_label.T
        actual, predicted = tp + fn, tp + fp
        actual_spread = self.weight**2 - actual @ actual
        predicted_spread = self.weight**2 - predicted @ predicted
        mcc = self.rate("mcc", Pooling.MACRO)
        if mcc is None:
            return np.zeros_like(self.by_label)
        scale = sqrt(actual_spread * predicted_spread)
        by_actual = mcc * actual / actual_spread - predicted / scale
        by_predicted = mcc * predicted / predicted_spread - actual / scale
        by_tp = self.weight / scale + by_actual + by_predicted
        return np.stack([by_tp, by_predicted, by_actual], axis=1)


def midway(one: Totals, other: Totals) -> tuple[Totals, Rows, Rows]:
    """The mean of two, over the labels of both. Also where each one's labels are among those."""
    labels = sorted({*one.tallies.labels, *other.tallies.labels})
    place = {label: number for number, label in enumerate(labels)}
    by_label = np.zeros((len(labels), one.by_label.shape[1]))
    first, second = (
        np.array([place[label] for label in each.tallies.labels], np.intp) for each in (one, other)
    )
    by_label[first] += one.by_label / 2
    by_label[second] += other.by_label / 2
    like = replace(other.tallies, labels=labels)
    return Totals(like, by_label, (one.weight + other.weight) / 2), first, second


def pulls_of_entries(tallies: Tallies, slopes: Floats) -> Floats:
    return np.asarray((slopes[tallies.entry_labels] * tallies.entry_counts).sum(axis=1))


def pulls_of_outcomes(tallies: Tallies, slopes: Floats) -> Floats:
    pulls = np.bincount(tallies.entry_outcomes, pulls_of_entries(tallies, slopes), tallies.distinct)
    return pulls.astype(float)
