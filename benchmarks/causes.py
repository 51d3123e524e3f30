"""How often a slice's drop is seen, and a word is named, when there is one and when not."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

import numpy as np

from benchmarks import detectors
from benchmarks.histories import DAYS, ONSET, QUERIES, SLICES, history
from benchmarks.report import Report
from bot.metrics.counts import Proportion
from bot.metrics.slice_drift import EARLIER, falls_in_fixed_cases, falls_in_samples
from bot.metrics.words import shared_word

SEEDS = range(320_000, 320_200)


def slice_alarms(found, slices):
    """Whether some slice is seen to fall, on each day."""
    rows = {str(each): np.arange(each, QUERIES, slices) for each in range(slices)}
    for day in range(DAYS):
        window = slice(max(0, day - EARLIER - 2), day + 1)
        yield any(
            any(falls_in_fixed_cases(scores[window], rows, len(found.scores)))
            for scores in found.scores.values()
        )


def begun(alarms):
    return sum(now and not last for last, now in zip([False, *alarms], alarms, strict=False))


def false_alarms(noise, slices, seed):
    found = history(noise, "quiet", seed)
    both = zip(slice_alarms(found, slices), detectors.evalbot(found), strict=True)
    return 100 * begun([any(each) for each in both]) / DAYS


def caught(with_slices, seed):
    found = history("iid", "slice", seed)
    alarms = slice_alarms(found, SLICES) if with_slices else detectors.evalbot(found)
    return 100 * any(list(alarms)[ONSET : ONSET + 3])


def class_alarms(fall, seed):
    """8 classes of 200 fresh items a night, at a recall of 0.9. From day 30, one is `fall`
    lower."""
    chance, nights = np.random.default_rng(seed), []
    for day in range(DAYS):
        recalls = [0.9 - fall * (day >= ONSET and name == 0) for name in range(8)]
        nights.append(
            {str(n): Proportion(int(chance.binomial(200, r)), 200) for n, r in enumerate(recalls)}
        )
    alarms = [
        any(falls_in_samples(nights[max(0, day - EARLIER - 2) : day + 1])) for day in range(DAYS)
    ]
    return 100 * any(alarms[ONSET : ONSET + 3]) if fall else 100 * begun(alarms) / DAYS


def word_named(planted, seed):
    """225 queries of 12 words from a Zipf vocabulary. One in ten wobbles, and some lose 10 to 60
    points: 7 in 10 of those with a word that 10 to 25 have, or as many drawn at random."""
    chance = np.random.default_rng(seed)
    odds = 1 / np.arange(1, 1_001)
    words = chance.choice(1_000, (225, 12), p=odds / odds.sum())
    sizes = {word: (words == word).any(axis=1).sum() for word in range(100)}
    word = chance.choice([each for each, size in sizes.items() if 10 <= size <= 25])
    has_it = (words == word).any(axis=1)
    loses = (has_it if planted else chance.permutation(has_it)) & (chance.random(225) < 0.7)
    changes = chance.normal(0, 0.15, 225) * (chance.random(225) < 0.1) - loses * chance.uniform(
        0.1, 0.6, 225
    )
    found = shared_word([" ".join(f"w{each}" for each in row) for row in words], changes.tolist())
    return 100 * (found is not None and (not planted or found[0] == f"w{word}"))


def main():
    report = Report()
    with ProcessPoolExecutor() as pool:

        def mean(trial, *arguments):
            return fmean(pool.map(partial(trial, *arguments), SEEDS, chunksize=10))

        for noise, slices, most in (
            ("iid", 5, 0.75),
            ("iid", 20, 0.75),
            ("twelve", 5, 0.75),
            ("ar", 5, 1.5),
            ("flukes", 5, 2.5),
        ):
            report.figure(
                f"{noise}, {slices} slices: false alarms in 100 days",
                mean(false_alarms, noise, slices),
                at_most=most,
            )
        report.figure(
            f"a slice falls: caught in 3 days (the mean alone {mean(caught, False):.0f}%)",
            mean(caught, True),
            "%",
            at_least=95,
        )
        report.figure("8 classes: false alarms in 100 days", mean(class_alarms, 0), at_most=0.75)
        report.figure("a class falls 14 points: caught in 3 days", mean(class_alarms, 0.14), "%")
        report.figure(
            "a loss spread at random names a word", mean(word_named, False), "%", at_most=2
        )
        report.figure("a planted word is found", mean(word_named, True), "%")
    report.exit()


if __name__ == "__main__":
    main()
