"""A classifier's predictions, counted per class and swept over score thresholds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from bot.metrics.counts import Counts
from bot.metrics.measures import Measure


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


def macro_mean(of: Measure, classes: Iterable[Counts]) -> float | None:
    """The mean over the classes where the measure is defined."""
    values = [value for counts in classes if (value := of.of(counts)) is not None]
    return fmean(values) if values else None


def curve(scored: Iterable[tuple[float, bool]]) -> list[Threshold]:
    """The precision-recall curve of (score, is positive) pairs, from the highest score down."""
    ordered = sorted(scored, reverse=True)
    positives = sum(positive for _, positive in ordered)
    points, found = [], 0
    for seen, (score, positive) in enumerate(ordered if positives else (), 1):
        found += positive
        if seen == len(ordered) or ordered[seen][0] != score:
            points.append(Threshold(score, found / seen, found / positives))
    return points


def area(points: list[Threshold]) -> float | None:
    """Average precision: each step in recall, weighted by the precision there."""
    recalls = [0.0, *(point.recall for point in points)]
    steps = zip(points, recalls, strict=False)
    return sum((point.recall - last) * point.precision for point, last in steps) if points else None
