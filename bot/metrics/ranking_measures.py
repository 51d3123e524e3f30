"""Measures of a ranking, as trec_eval defines them. Each docstring is what `help` shows."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import partial
from itertools import islice
from math import log2

from bot.metrics.catalogue import Parameter, family
from bot.metrics.counts import ratio
from bot.metrics.ranking import Ranking
from bot.translation import phrase

_Graded = Iterable[tuple[int, float]]
"""Ranks, each with its grade."""

whole = partial(family, ranked=True)
at_k = partial(family, ranked=True, parameter=Parameter.CUTOFF)
whole_or_at_k = partial(family, ranked=True, parameter=Parameter.OPTIONAL_CUTOFF)


@at_k("P", phrase("Precision at k"), "precision")
def precision_at(ranking: Ranking, k: int) -> float:
    """How useful the first page is: the share of the top k places that hold a relevant document.

    P@k = relevant in the top k / k

    Empty places count against it: 2 hits in 3 results give a P@10 of 20% and a precision of 67%.
    """
    return ranking.hits_within(k) / k


@at_k("R", phrase("Recall at k"), "recall")
def recall_at(ranking: Ranking, k: int) -> float | None:
    """How complete the first page is: the share of relevant documents that are in the top k.

    R@k = relevant in the top k / all relevant
    """
    return ratio(ranking.hits_within(k), ranking.relevant)


@whole_or_at_k("AP", phrase("Average precision"), "map", "map_cut", "average_precision")
def average_precision(ranking: Ranking, k: int | None) -> float | None:
    """Rewards finding every relevant document, and finding it early. Its mean over queries is
    often called MAP.

    AP = sum of the precision at each relevant result / all relevant

    AP@k stops at rank k, and still divides by all relevant documents.
    """
    hits = ranking.hits[: ranking.hits_within(k)]
    return ratio(sum(found / rank for found, rank in enumerate(hits, 1)), ranking.relevant)


@whole_or_at_k("nDCG", phrase("Normalised discounted cumulative gain"), "ndcg_cut")
def ndcg(ranking: Ranking, k: int | None) -> float | None:
    """How close the order is to the best one possible. Higher grades and higher ranks count more.

    nDCG = sum of grade / log2(rank + 1), divided by that sum for the ideal order

    It uses the grades themselves and ignores the level. nDCG@k cuts the ideal order at k too.
    """
    actual, ideal = _actual_and_ideal(ranking, k)
    return ratio(_gain(actual), _gain(ideal))


@whole_or_at_k("ndcg_burges", phrase("nDCG with exponential gain"), "ndcg_exp", "endcg")
def ndcg_burges(ranking: Ranking, k: int | None) -> float | None:
    """nDCG in which each grade is worth about twice the one below, as in LightGBM and
    Elasticsearch.

    ndcg_burges = sum of (2^grade − 1) / log2(rank + 1), divided by that sum for the ideal order
    """
    actual, ideal = _actual_and_ideal(ranking, k)
    top = max([0.0, *ranking.grades[-1:]])
    # Both sums are divided by 2^top, so that no grade overflows.
    found, best = (
        _gain((rank, 2 ** (grade - top) - 2**-top) for rank, grade in each)
        for each in (actual, ideal)
    )
    return ratio(found, best)


@whole_or_at_k("RR", phrase("Reciprocal rank"), "mrr", "recip_rank", "reciprocal_rank")
def reciprocal_rank(ranking: Ranking, k: int | None) -> float:
    """How soon the first relevant document comes. Its mean over queries is often called MRR.

    RR = 1 / the rank of the first relevant result, or 0 if there is none
    """
    return 1 / ranking.hits[0] if ranking.hits_within(k) else 0.0


@whole("Rprec", phrase("R-precision"), "r_precision", "r_prec")
def r_precision(ranking: Ranking) -> float | None:
    """Precision at the depth where a perfect system would have found everything.

    Rprec = relevant in the top R / R, where R documents are relevant
    """
    return ratio(ranking.hits_within(ranking.relevant), ranking.relevant)


@whole("Bpref", phrase("Binary preference"))
def bpref(ranking: Ranking) -> float | None:
    """How often relevant documents come before ones judged not relevant. It skips unjudged
    documents and negative grades, so it holds up when judgments are incomplete.

    Bpref = sum over relevant results of (1 − min(n, R) / min(N, R)) / R

    R documents are relevant, N were judged not to be, and n of those rank higher.
    """
    relevant = ranking.relevant
    rejected = len(ranking.grades) - relevant - bisect_left(ranking.grades, 0)
    above, total = 0, 0.0
    for _, grade in ranking.judged:
        if grade >= ranking.level:
            total += 1 - min(above, relevant) / min(rejected, relevant) if above else 1
        elif grade >= 0:
            above += 1
    return ratio(total, relevant)


@at_k("Success", phrase("Success at k"), "hit_rate", "hitrate", "hit")
def success_at(ranking: Ranking, k: int) -> float:
    """Whether anything relevant is in the top k. Its mean over queries is the hit rate.

    Success@k = 1 if the top k hold a relevant document, else 0
    """
    return float(ranking.hits_within(k) > 0)


@at_k("Judged", phrase("Judged share at k"))
def judged_at(ranking: Ranking, k: int) -> float | None:
    """How far the other measures can be trusted: the share of the top results that has a grade.
    An unjudged document counts as not relevant, so a low share can hide a good system.

    Judged@k = judged in the top k / min(k, retrieved)
    """
    return ratio(_judged_within(ranking, k), ranking.depth(k))


def _actual_and_ideal(ranking: Ranking, k: int | None) -> tuple[_Graded, _Graded]:
    actual = ranking.judged if k is None else ranking.judged[: _judged_within(ranking, k)]
    return actual, enumerate(islice(reversed(ranking.grades), k), 1)


def _judged_within(ranking: Ranking, k: int) -> int:
    return bisect_left(ranking.judged, (k + 1,))


def _gain(graded: _Graded) -> float:
    return sum(grade / log2(rank + 1) for rank, grade in graded if grade > 0)
