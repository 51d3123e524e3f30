"""The product's drift detector on four kinds of synthetic history, 500 of each.

A: 60 queries, whose results flip with chance 0.02 a night; on night 11, six keep one hit.
B: counts of 200 fresh relevant items; on night 11, recall falls from 0.80 to 0.68.
C: as A, with no flips.  D: as B, and true recall wobbles by 0.02 a night.
"""

import datetime as dt
from dataclasses import replace
from statistics import fmean

import numpy as np

from benchmarks.detectors import MONDAY
from benchmarks.report import Report
from bot.metrics.departure import OWN_HISTORY
from bot.metrics.drift import assess
from bot.metrics.drift_status import State
from bot.metrics.observations import Observation
from bot.values.scores import HEADLINE_MEASURES

HISTORIES, BREAK, QUIET_NIGHTS, RESULTS = 1_000, 11, 40, 10
TARGETS = {"A": (85, 97), "B": (60, 97), "C": (None, None), "D": (45, 93)}


def _day(night):
    return MONDAY + dt.timedelta(days=night)


def runs(chance, flips, nights, breaks):
    """Each night with its per-query scores, and the queries that break."""
    usual = [chance.random(chance.integers(3, 9)) < 0.72 for _ in range(60)]
    broken = set(chance.choice(60, 6, replace=False).tolist())
    last = {}
    for night in range(1, nights + 1):
        hits = [int((found != (chance.random(len(found)) < flips)).sum()) for found in usual]
        if breaks and night >= BREAK:
            hits = [min(found, 1) if query in broken else found for query, found in enumerate(hits)]
        by_query = {
            "precision": {query: found / RESULTS for query, found in enumerate(hits)},
            "recall": {query: found / len(usual[query]) for query, found in enumerate(hits)},
        }
        scores = {name: np.array([*each.values()]) for name, each in by_query.items()}
        variances = {
            name: (scores[name] - each).var(ddof=1) / (2 * len(each)) for name, each in last.items()
        }
        means, last = {name: each.mean() for name, each in scores.items()}, scores
        yield Observation(night, _day(night), means, variances=variances), by_query, broken


def counts(chance, wobble, nights, breaks):
    for night in range(1, nights + 1):
        recall = (0.68 if breaks and night >= BREAK else 0.80) + chance.normal(0, wobble)
        tp, fp = int(chance.binomial(200, recall)), int(chance.poisson(50))
        values = {"precision": tp / (tp + fp), "recall": tp / 200}
        yield (
            Observation(night, _day(night), values, {"precision": tp + fp, "recall": 200}),
            None,
            None,
        )


SCENARIOS = {"A": (runs, 0.02), "B": (counts, 0), "C": (runs, 0), "D": (counts, 0.02)}


def assessed(history):
    nights = []
    for night, _, _ in history:
        nights.append(replace(night, status=assess(nights, night, HEADLINE_MEASURES)))
    return [night.status for night in nights]


def quiet_figures(report, name, make, noise, chance):
    raised = in_state = naive = total = 0
    for _ in range(HISTORIES):
        history = list(make(chance, noise, QUIET_NIGHTS, breaks=False))
        dropped = [each.state is State.DROPPED for each in assessed(history)]
        for night in range(OWN_HISTORY, QUIET_NIGHTS):
            now, last = history[night][0].values, history[night - 1][0].values
            raised += dropped[night] and not dropped[night - 1]
            in_state += dropped[night]
            naive += any(now[each] <= last[each] - 0.02 for each in now)
            total += 1
    report.figure(
        f"{name}: false alarms", 100 * raised / total, "%", at_most=0 if name == "C" else 1
    )
    report.figure(f"{name}:   evaluations spent in a false drop", 100 * in_state / total, "%")
    report.figure(
        f"{name}:   false alarms of “down 2 points since last time”", 100 * naive / total, "%"
    )


def break_figures(report, name, make, noise, chance):
    first, onsets, named = 0, [], []
    for _ in range(HISTORIES):
        history = list(make(chance, noise, BREAK + 2, breaks=True))
        statuses = assessed(history)
        first += statuses[BREAK - 1].state is State.DROPPED
        night = next(
            (n for n in range(BREAK, BREAK + 3) if statuses[n - 1].state is State.DROPPED), None
        )
        if night is None:
            continue
        episode = statuses[night - 1].episode
        onsets.append(abs(episode.onset - BREAK) <= 1)
        if broken := history[0][2]:
            by_night = [by_query[episode.measure] for _, by_query, _ in history[:night]]
            before, now = by_night[max(0, episode.onset - 2)], by_night[-1]
            worst = sorted(now, key=lambda query: now[query] - before[query])[:6]
            named.append(len(broken & {*worst}))
    on_first, within_three = TARGETS[name]
    report.figure(
        f"{name}: caught on the first night", 100 * first / HISTORIES, "%", at_least=on_first
    )
    report.figure(
        f"{name}: caught within three", 100 * len(onsets) / HISTORIES, "%", at_least=within_three
    )
    report.figure(
        f"{name}: onset within one night, of those caught", 100 * fmean(onsets), "%", at_least=95
    )
    if named:
        report.figure(f"{name}: broken queries among the worst 6", fmean(named), at_least=5)


def main():
    report = Report()
    for seed, (name, scenario) in enumerate(SCENARIOS.items()):
        chance = np.random.default_rng(seed)
        quiet_figures(report, name, *scenario, chance)
        break_figures(report, name, *scenario, chance)
    report.exit()


if __name__ == "__main__":
    main()
