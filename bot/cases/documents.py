"""Which relevant documents a query lost or gained, as far as one measure can see."""

import math
from collections.abc import Mapping

from bot.metrics.measures import measure
from bot.metrics.ranking import Grades
from bot.values.cases import QueryChange
from bot.values.scores import Conventions


def query_change(
    levels: tuple[str, float, float],
    before: Mapping[str, int],
    after: Mapping[str, int],
    grades: Grades,
    name: str,
    conventions: Conventions,
) -> QueryChange:
    """`before` and `after` have the rank of each relevant document that was found."""
    of = measure(name)
    depth = (of.cutoff if of.family.ranked else conventions.k) or math.inf
    level = 0 if of.family.name.lower().startswith("ndcg") else conventions.level

    def seen(ranks: Mapping[str, int]) -> dict[str, int]:
        return {doc: rank for doc, rank in ranks.items() if rank <= depth and grades[doc] >= level}

    usual, now = seen(before), seen(after)
    by_rank = sorted(usual, key=usual.__getitem__)
    return QueryChange(
        *levels,
        lost=tuple(doc for doc in by_rank if doc not in now),
        gained=tuple(doc for doc in sorted(now, key=now.__getitem__) if doc not in usual),
        demoted=tuple(doc for doc in by_rank if of.family.ranked and now.get(doc, 0) > usual[doc]),
    )
