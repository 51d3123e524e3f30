"""Which unjudged documents would settle a comparison, and how that stands so far."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from math import log2

from bot.metrics import significance
from bot.metrics.intervals import Sample, known, mean_of
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.scoring.runs import score_queries
from bot.values.scores import Conventions
from bot.verbs.judge.result import SoFar

Pair = tuple[str, str]
"""A query and a document."""


def unjudged_ranks(
    runs: Sequence[Run], judgments: Judgments, depth: int, skipped: Collection[Pair]
) -> dict[Pair, list[int | None]]:
    """Each unjudged document's rank in each of the runs."""
    ranks: dict[Pair, list[int | None]] = {}
    for place, run in enumerate(runs):
        for query, grades in judgments.items():
            for rank, document in enumerate(run.documents(query, depth), 1):
                pair = query, document
                if document not in grades and pair not in skipped:
                    ranks.setdefault(pair, [None] * len(runs))[place] = rank
    return ranks


def best_rank(ranks: Sequence[int | None]) -> int:
    return min(rank for rank in ranks if rank)


def weight(ranks: Sequence[int | None]) -> float:
    """What its grade does to the difference in DCG, after Carterette, Allan and Sitaraman."""
    gains = [1 / log2(1 + rank) if rank else 0.0 for rank in ranks]
    return gains[0] if len(gains) == 1 else abs(gains[1] - gains[0])


def offered(
    ranks: Mapping[Pair, Sequence[int | None]], most: int, person: str, last_query: str | None
) -> list[Pair]:
    """Those that weigh most, with each query's together, and first the query that is in mind."""

    def place(pair: Pair) -> tuple[float, int, int, Pair]:
        return -round(weight(ranks[pair]), 9), best_rank(ranks[pair]), _turn(pair[0], person), pair

    first = sorted(ranks, key=place)[:most]
    queries = list(dict.fromkeys((last_query, *(query for query, _ in first))))
    return sorted(first, key=lambda pair: queries.index(pair[0]))


def of_one_query(
    ranks: Mapping[Pair, Sequence[int | None]],
    judgments: Judgments,
    person: str,
    last_query: str | None,
) -> list[Pair]:
    """One query's documents, best rank first, and then the next's. The query in mind comes first,
    and then any that someone has begun."""

    def place(pair: Pair) -> tuple[bool, bool, int, str, int]:
        query = pair[0]
        is_begun = bool(judgments[query])
        return (
            query != last_query,
            not is_begun,
            _turn(query, person),
            query,
            best_rank(ranks[pair]),
        )

    return sorted(ranks, key=place)


def _turn(query: str, person: str) -> int:
    """Among equals, each judge gets the queries in an order of their own, so two seldom collide."""
    return zlib.crc32(f"{query}{person}".encode())


def so_far(
    runs: Sequence[Run], judgments: Judgments, conventions: Conventions, name: str
) -> SoFar | None:
    """On the queries that both answered. None for one run, or while there is no grade."""
    shared = {
        query: grades
        for query, grades in judgments.items()
        if grades and all(run.retrieved(query) for run in runs)
    }
    if len(runs) < 2 or not shared:
        return None
    old, new = (score_queries(run, shared, conventions, [name]).values[name] for run in runs)
    changes = known([after - before for before, after in zip(old, new, strict=True)])
    test = significance.paired(Sample.of(changes)) if changes else None
    return SoFar(name, mean_of(old) or 0.0, mean_of(new) or 0.0, test.p if test else None)
