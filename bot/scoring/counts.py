"""Scores of a confusion matrix."""

from collections.abc import Sequence
from dataclasses import replace

from bot.metrics.counts import Counts
from bot.metrics.intervals import f1_interval, wilson
from bot.metrics.measures import measure
from bot.metrics.ranking import Ranking
from bot.results.scores import Conventions, Kind, Scores

SET_MEASURES = ("precision", "recall", "f1", "accuracy", "specificity", "mcc")


def score_counts(
    counts: Counts,
    conventions: Conventions,
    ranking: Ranking | None = None,
    also: Sequence[str] = (),
) -> Scores:
    measures = [measure(name) for name in (*SET_MEASURES, *also, *conventions.measures)]
    scores = Scores(
        Kind.TYPED,
        conventions,
        counts,
        measures={each.name: each.of(counts, ranking) for each in measures},
        intervals={
            each.name: wilson(proportion)
            for each in measures
            if (proportion := each.proportion(counts))
        },
    )

    return with_f1_interval(scores)


def with_f1_interval(scores: Scores) -> Scores:
    """The F1 of a run or of several classes is a mean, and not that of its counts."""
    if scores.run or scores.several_classes or (interval := f1_interval(scores.counts)) is None:
        return scores
    return replace(scores, intervals={**scores.intervals, "f1": interval})
