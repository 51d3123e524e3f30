"""Precision and recall at each rank, and the textbook's interpolated curve."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.metrics.ranking import Ranking
from bot.metrics.significance import ROUNDING

Values = NDArray[np.float64]
Lines = tuple[Values, Values, Values, Values]
"""The cut-offs, the precision and the recall at each, and the interpolated curve."""
RECALL_LEVELS = 11


def at_each_rank(
    hits: Sequence[int], retrieved: int, relevant: int, depth: int
) -> tuple[Values, Values]:
    """`hits` are the ranks of the relevant results. Past its end, a list stays as it was."""
    ranks = np.arange(1, depth + 1)
    found = np.searchsorted(sorted(hits), ranks, side="right")
    return found / np.maximum(1, np.minimum(ranks, retrieved)), found / max(1, relevant)


def mean_curve(rankings: Sequence[Ranking]) -> Lines:
    depth = max(1, *(each.retrieved for each in rankings))
    precisions, recalls, eleven = np.zeros(depth), np.zeros(depth), np.zeros(RECALL_LEVELS)
    for each in rankings:
        precision, recall = at_each_rank(each.hits, each.retrieved, each.relevant, depth)
        precisions += precision / len(rankings)
        recalls += recall / len(rankings)
        eleven += interpolated(precision, recall) / len(rankings)
    return np.arange(1.0, depth + 1), precisions, recalls, eleven


def interpolated(precisions: Values, recalls: Values) -> Values:
    """At a recall of 0, 0.1, … 1: the highest precision at that recall or any higher one."""
    best_from_here = np.append(np.maximum.accumulate(precisions[::-1])[::-1], 0)
    levels = np.arange(RECALL_LEVELS) / (RECALL_LEVELS - 1)
    return best_from_here[np.searchsorted(recalls, levels - ROUNDING)]


def best_place(
    precisions: Values, recalls: Values, least_precision: float, least_recall: float
) -> int | None:
    """Among the cut-offs that reach the floors: the most recall if precision has a floor, and
    otherwise the most precision."""
    places = np.flatnonzero(
        (precisions >= least_precision - ROUNDING) & (recalls >= least_recall - ROUNDING)
    )
    first, second = (recalls, precisions) if least_precision else (precisions, recalls)
    return int(places[np.lexsort((-second[places], -first[places]))[0]]) if len(places) else None
