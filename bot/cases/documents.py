"""Which relevant documents a query lost or gained, as far as one measure can see."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from bot.metrics.measures import measure
from bot.metrics.ranking import Grades
from bot.values.cases import QueryChange
from bot.values.scores import Conventions


def query_change(
    levels: tuple[str, float, float],
    before: Sequence[Mapping[str, int]],
    after: Mapping[str, int],
    grades: Grades,
    name: str,
    conventions: Conventions,
) -> QueryChange:
    """`before` has the ranks from one or more evaluations. What most of them saw is the usual."""
    of = measure(name)
    depth = (of.cutoff if of.family.ranked else conventions.k) or math.inf
    level = 0 if of.family.name.lower().startswith("ndcg") else conventions.level

    def seen(ranks: Mapping[str, int]) -> dict[str, int]:
        return {doc: rank for doc, rank in ranks.items() if rank <= depth and grades[doc] >= level}

    earlier, now = [seen(ranks) for ranks in before], seen(after)
    times = Counter(doc for ranks in earlier for doc in ranks)
    usual = {
        doc: median(ranks[doc] for ranks in earlier if doc in ranks)
        for doc in times
        if 2 * times[doc] > len(earlier)
    }
    by_rank = sorted(usual, key=usual.__getitem__)
    return QueryChange(
        *levels,
        lost=tuple(doc for doc in by_rank if doc not in now),
        gained=tuple(doc for doc in sorted(now, key=now.__getitem__) if doc not in usual),
        demoted=tuple(doc for doc in by_rank if of.family.ranked and now.get(doc, 0) > usual[doc]),
    )
