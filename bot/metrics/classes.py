"""A classifier's predictions, counted per class and swept over score thresholds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import TYPE_CHECKING, Any

from bot.metrics.counts import Counts, ratio
from bot.metrics.measures import Measure
from bot.metrics.spacing import evenly_spaced

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bot.metrics.arrays import Flags, Floats

MOST_CURVE_POINTS = 1_000


@dataclass(frozen=True)
class Threshold:
    """What calling every item with at least this score positive would give."""

    score: float
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        both = self.precision + self.recall
        return 2 * self.precision * self.recall / both if both else 0.0


def per_class(confusions: Mapping[tuple[str, str], int]) -> dict[str, Counts]:
    """Each class against the rest, from how often each (actual, predicted) pair occurred."""
    actual: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    for (truth, guess), times in confusions.items():
        actual[truth] += times
        predicted[guess] += times
    total, classes = actual.total(), {}
    for name in sorted(actual | predicted):
        tp = confusions.get((name, name), 0)
        fp, fn = predicted[name] - tp, actual[name] - tp
        classes[name] = Counts(tp, fp, fn, total - tp - fp - fn)
    return classes


def of_classes(of: Measure, classes: Sequence[Counts]) -> float | None:
    """A measure of several classes: MCC of the whole matrix, and any other as a macro mean over
    the classes that have items. A prediction that is no class is only a wrong answer."""
    if of.name == "mcc":
        return _gorodkin(classes)
    return macro_mean(of, [counts for counts in classes if counts.tp or counts.fn])


def macro_mean(of: Measure, labels: Sequence[Counts]) -> float | None:
    """What is undefined counts as 0. Leaving it out would reward never predicting a label."""
    return fmean(of.of(counts) or 0.0 for counts in labels) if labels else None


def _gorodkin(classes: Sequence[Counts]) -> float | None:
    right = sum(counts.tp for counts in classes)
    actual = [counts.tp + (counts.fn or 0) for counts in classes]
    predicted = [counts.tp + (counts.fp or 0) for counts in classes]
    items = sum(actual)
    agreement = right * items - sum(a * p for a, p in zip(actual, predicted, strict=True))
    actual_spread = items**2 - sum(size**2 for size in actual)
    predicted_spread = items**2 - sum(size**2 for size in predicted)
    return ratio(agreement, sqrt(max(0, actual_spread * predicted_spread)))


@dataclass(frozen=True)
class Sweep:
    """Each distinct score from the highest down, with how many items and positives reach it.
    Items that have weights count by those."""

    scores: "Floats"
    flagged: "NDArray[Any]"
    found: "NDArray[Any]"

    @classmethod
    def of(
        cls, scores: "Floats", is_positive: "Flags", weights: "Floats | None" = None
    ) -> "Sweep | None":
        """None if no item is positive."""
        import numpy as np

        if weights is not None:
            counts = weights > 0
            scores, is_positive, weights = scores[counts], is_positive[counts], weights[counts]
        if not is_positive.any():
            return None
        if weights is not None:
            distinct, level = np.unique(scores, return_inverse=True)
            flagged, found = (np.bincount(level, each) for each in (weights, weights * is_positive))
            return cls(distinct[::-1], flagged[::-1].cumsum(), found[::-1].cumsum())
        # Sorting the scores alone is several times quicker than sorting their items.
        ordered = np.sort(scores)
        first = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        distinct = ordered[first]
        of_positives = np.sort(scores[is_positive])
        reached = len(of_positives) - np.searchsorted(of_positives, distinct)
        return cls(distinct[::-1], (len(scores) - first)[::-1], reached[::-1])

    @property
    def precisions(self) -> "Floats":
        precisions: Floats = self.found / self.flagged
        return precisions

    @property
    def recalls(self) -> "Floats":
        recalls: Floats = self.found / float(self.found[-1])
        return recalls

    def at(self, place: int) -> Threshold:
        found = float(self.found[place])
        precision, recall = found / float(self.flagged[place]), found / float(self.found[-1])
        return Threshold(float(self.scores[place]), precision, recall)

    def points(self, most: int) -> tuple[Threshold, ...]:
        return tuple(map(self.at, evenly_spaced(len(self.scores), most)))

    def best_f1(self) -> Threshold:
        return self.at(int((self.found / (self.flagged + self.found[-1])).argmax()))

    def average_precision(self) -> float:
        """Each step in recall, weighted by the precision there."""
        import numpy as np

        return float(np.diff(self.recalls, prepend=0) @ self.precisions)

    def roc_auc(self) -> float | None:
        import numpy as np

        wrong = self.flagged - self.found
        return (
            float(np.trapezoid(np.append(0, self.recalls), np.append(0, wrong / wrong[-1])))
            if wrong[-1]
            else None
        )
