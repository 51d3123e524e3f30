"""Whether the intervals and tests of pooled cases hold, and how reading them grows."""

import time
from itertools import pairwise

import numpy as np

from benchmarks.report import Report
from bot.cases.sides import Unpaired
from bot.metrics.counts import Proportion
from bot.metrics.intervals import wilson
from bot.metrics.predictions import Predictions
from bot.scoring.adapting import of_predictions
from bot.scoring.cases import score_cases
from bot.values.scores import Conventions, Kind

SAMPLES = 1_000


def scored(actual, predicted, **columns):
    given = Predictions([*map(str, actual)], [*map(str, predicted)], **columns)
    cases = of_predictions(given, Kind.PREDICTIONS).cases
    return score_cases(cases, Kind.PREDICTIONS, Conventions()), cases


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def review(chance):
    """All flagged items and a tenth of the rest. True recall is 0.6."""
    actual = chance.random(3_000) < 0.1
    flagged = chance.random(3_000) < np.where(actual, 0.6, 0.02)
    seen = flagged | (chance.random(3_000) < 0.1)
    weights = np.where(flagged, 1.0, 10.0)[seen].tolist()
    return scored(actual[seen].astype(int), flagged[seen].astype(int), weights=weights)


def weights(report, chance):
    reviews = [review(chance) for _ in range(SAMPLES)]
    covered = np.mean([covers(scores.intervals["recall"], 0.6) for scores, _ in reviews])
    pairs = pairwise(cases for _, cases in reviews)
    moved = [Unpaired(*pair).test("recall").p <= 0.05 for pair in pairs]
    report.figure("weights: intervals that hold the truth", 100 * covered, "%", at_least=93)
    report.figure("weights: an unchanged model moves", 100 * np.mean(moved), "%", at_most=6)


def trials(report, chance):
    ours, by_row = [], []
    ids, rounds = [*map(str, range(100))] * 5, [str(row // 100) for row in range(500)]
    for _ in range(SAMPLES):
        found = (chance.random((5, 100)) < chance.beta(0.7, 0.3, 100)).astype(int).ravel()
        scores, _ = scored([1] * 500, found, ids=ids, trials=rounds)
        ours.append(covers(scores.intervals["recall"], 0.7))
        by_row.append(covers(wilson(Proportion(found.sum(), 500)), 0.7))
    report.figure("trials: intervals that hold the truth", 100 * np.mean(ours), "%", at_least=93)
    report.figure("  the peer, which takes rows for independent", 100 * np.mean(by_row), "%")


def sentences(chance, size):
    """Each has up to five names, which are found together or missed together. Recall is 0.8."""
    names, ease = chance.integers(1, 6, size), chance.beta(1.6, 0.4, size)
    actual = [" ".join(["B-PER O"] * count) for count in names]
    predicted = [
        " ".join("B-PER O" if is_found else "O O" for is_found in chance.random(count) < odds)
        for count, odds in zip(names, ease, strict=True)
    ]
    return actual, predicted


def entities(report, chance):
    intervals = [scored(*sentences(chance, 150))[0].intervals["recall"] for _ in range(SAMPLES)]
    covered = np.mean([covers(each, 0.8) for each in intervals])
    report.figure("entities: intervals that hold the truth", 100 * covered, "%", at_least=93)
    seconds = []
    for size in (25_000, 100_000):
        columns, started = sentences(chance, size), time.process_time()
        scored(*columns)
        seconds.append(time.process_time() - started)
    report.figure("scoring 100,000 sentences", seconds[1], "s")
    report.figure("  against 25,000", seconds[1] / seconds[0], "×", at_most=6)


def main():
    report, chance = Report(), np.random.default_rng(24_000)
    for part in (weights, trials, entities):
        part(report, chance)
    report.exit()


if __name__ == "__main__":
    main()
