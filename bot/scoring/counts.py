"""Scores of a confusion matrix."""

from collections.abc import Sequence

from bot.metrics.counts import Counts
from bot.metrics.intervals import wilson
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
    return Scores(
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
