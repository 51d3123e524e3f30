"""Scores of a run: each measure for each judged query, and their means, as `trec_eval -c`."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.metrics.intervals import mean_of, t_interval
from bot.metrics.measures import measure
from bot.metrics.ranking import Grades, Judgments, Ranking
from bot.metrics.run import Run
from bot.phrases import counted, listed, quoted
from bot.scoring.matching import likely_mend
from bot.translation import say
from bot.values.scores import Conventions, Kind, QueryScores, RunDetails, Scores

RUN_MEASURES = ("precision", "recall", "f1", "P@10", "nDCG@10", "AP", "RR", "Judged@10")
_VISIBLE = 0.00005


def score_queries(
    run: Run, judgments: Judgments, conventions: Conventions, names: Sequence[str]
) -> QueryScores:
    return _query_scores(
        *rankings_of(run, judgments, conventions.level), judgments, conventions.k, names, run.own
    )


def score_run(
    run: Run,
    judgments: Judgments,
    conventions: Conventions,
    waiting: Sequence[str] = (),
    retired: Collection[str] = (),
) -> tuple[Scores, QueryScores]:
    """The `waiting` queries are left out, and neither they nor the `retired` are warned of. With no
    grade at all, it has only the team's scores."""
    left_out = set(waiting)
    judgments = {query: grades for query, grades in judgments.items() if query not in left_out}
    if judgments.keys().isdisjoint(run.results):
        raise Refusal(
            say(
                "No query of the run is judged. The run has {results}; the judgments have "
                "{judgments}. Both must use the same query IDs. columns=query:NAME picks another "
                "column, and match=loose overlooks case and prefixes.",
                results=listed([*run.results], 3),
                judgments=listed([*judgments], 3),
            )
        )
    names = list(dict.fromkeys((*RUN_MEASURES, *conventions.measures, *run.own)))
    rankings, ranks = rankings_of(run, judgments, conventions.level)
    query_scores = _query_scores(rankings, ranks, judgments, conventions.k, names, run.own)
    alike = Counter(rankings).items()
    tp = sum(queries * ranking.hits_within(conventions.k) for ranking, queries in alike)
    retrieved = sum(queries * ranking.depth(conventions.k) for ranking, queries in alike)
    relevant = sum(queries * ranking.relevant for ranking, queries in alike)
    values, unmatched = query_scores.values, _unmatched(run, judgments, rankings)
    scores = Scores(
        Kind.RUN,
        conventions,
        Counts(tp, retrieved - tp, relevant - tp),
        measures={name: mean_of(values[name]) for name in names},
        intervals={name: found for name in names if (found := t_interval(values[name]))},
        warnings=(
            *filter(None, [unmatched]),
            *_grade_warnings(rankings, conventions.level),
            *_coverage_warnings(run, query_scores, rankings, {*waiting, *retired}),
            *_tie_warnings(run, query_scores, rankings, conventions.k),
        ),
        run=RunDetails(
            len(rankings),
            query_scores.answered.count(False),
            unmatched is not None,
            unasked=tuple(waiting),
            waiting=tuple(waiting),
            is_unjudged=not any(judgments.values()),
            blank=_blanks(query_scores),
            doubted_order=run.doubted_order,
        ),
    )
    if not any(judgments.values()):
        scores = replace(scores, counts=Counts(0, None, None), warnings=())
    return scores, query_scores


def _blanks(scores: QueryScores) -> dict[str, int]:
    return {
        name: sum(math.isnan(value) for value in compress(values, scores.answered))
        for name, values in scores.values.items()
        if measure(name).is_own
    }


def rankings_of(
    run: Run, judgments: Judgments, level: float
) -> tuple[list[Ranking], list[dict[str, int]]]:
    """Queries that are ranked alike share a Ranking, which is scored once. Where each query has
    only a few judged documents, nearly all do."""
    ranks = [run.ranks(query, grades) for query, grades in judgments.items()]
    ranking = cache(Ranking)
    rankings = [
        ranking(run.retrieved(query), _graded(found, grades), tuple(grades.values()), level)
        for (query, grades), found in zip(judgments.items(), ranks, strict=True)
    ]
    return rankings, ranks


def _graded(ranks: dict[str, int], grades: Grades) -> tuple[tuple[int, float], ...]:
    return tuple(sorted([(rank, grades[name]) for name, rank in ranks.items()]))


def _query_scores(
    rankings: list[Ranking],
    ranks: list[dict[str, int]],
    judgments: Judgments,
    k: int | None,
    names: Sequence[str],
    own: Mapping[str, Mapping[str, float]],
) -> QueryScores:
    ours = {}
    if any(judgments.values()):
        ours = _values(rankings, k, [name for name in names if not measure(name).is_own])
    return QueryScores(
        queries=list(judgments),
        answered=[ranking.retrieved > 0 for ranking in rankings],
        found=[
            {name: rank for name, rank in found.items() if grades[name] > 0}
            for found, grades in zip(ranks, judgments.values(), strict=True)
        ],
        values={
            name: ours.get(name) or [own.get(name, {}).get(query, math.nan) for query in judgments]
            for name in names
        },
    )


def _values(rankings: list[Ranking], k: int | None, names: Sequence[str]) -> dict[str, list[float]]:
    """What is undefined for one query scores 0, so that the query stays in the mean."""
    if lacking := [name for name in names if measure(name).needs_tn]:
        raise Refusal(
            say("{lacking} needs true negatives, which a run does not have.", lacking=lacking[0])
        )
    distinct = {ranking: ranking.counts(k) for ranking in set(rankings)}
    values = {}
    for name in names:
        formula = measure(name).of
        worth = {ranking: formula(counts, ranking) or 0.0 for ranking, counts in distinct.items()}
        values[name] = [worth[ranking] for ranking in rankings]
    return values


def _coverage_warnings(
    run: Run, query_scores: QueryScores, rankings: list[Ranking], set_aside: set[str]
) -> Iterator[str]:
    known = {*query_scores.queries, *set_aside}
    each = list(zip(query_scores.queries, rankings, strict=True))
    cases = {
        say("missing from the run, and scored 0"): [q for q, r in each if not r.retrieved],
        say("with nothing relevant, and scored 0"): [q for q, r in each if not r.relevant],
        say("with no judgments, and left out"): [
            query for query in run.results if query not in known
        ],
    }
    for case, queries in cases.items():
        if queries:
            how_many = counted(len(queries), "query", "queries")
            yield say(
                "{how_many} {case}: {names}.", how_many=how_many, case=case, names=listed(queries)
            )
    if run.repeats:
        yield (
            say(
                "{documents} kept only the best rank. If this is two runs in one, send each by "
                "itself.",
                documents=counted(run.repeats, "repeated document", "repeated documents"),
            )
        )


def _grade_warnings(rankings: list[Ranking], level: float) -> Iterator[str]:
    grades = {grade for ranking in set(rankings) for grade in ranking.grades}
    if (highest := max(grades, default=0)) < level:
        yield (
            say(
                "Nothing in the judgments is relevant: the highest grade is {highest:g}, and "
                "relevant starts at {level:g}. Check the grades, or set level=.",
                highest=highest,
                level=level,
            )
        )
    elif level == 1 and (between := sorted(grade for grade in grades if 0 < grade < 1)):
        yield (
            say(
                "Grades between 0 and 1, such as {between:g}, count as not relevant. To count "
                "those from a half up, add level=0.5.",
                between=between[-1],
            )
        )


def _unmatched(run: Run, judgments: Judgments, rankings: list[Ranking]) -> str | None:
    if any(ranking.judged for ranking in rankings):
        return None
    asked = [query for query, grades in judgments.items() if grades and run.results.get(query)]
    if not asked:
        return None
    found, judged = run.documents(asked[0], 1)[0], next(iter(judgments[asked[0]]))
    return say(
        "No retrieved document is judged. For {asked} the run has {found}, and the judgments "
        "have {judged}. {advice}",
        asked=quoted(asked[0]),
        found=quoted(found),
        judged=quoted(judged),
        advice=likely_mend(run, judgments),
    )


def _tie_warnings(
    run: Run, query_scores: QueryScores, rankings: list[Ranking], k: int | None
) -> Iterator[str]:
    tied = [
        (ranking, groups)
        for query, ranking in zip(query_scores.queries, rankings, strict=True)
        if query in run.ties and (groups := _ties_that_count(run, query, ranking))
    ]
    names = [
        name
        for name in query_scores.values
        if not name.startswith("Judged") and not measure(name).is_own
    ]
    best, worst = (
        _values([_untied(ranking, groups, lucky) for ranking, groups in tied], k, names)
        for lucky in (True, False)
    )
    swings = {name: (sum(best[name]) - sum(worst[name])) / len(rankings) for name in names}
    if swings[name := max(swings, key=swings.__getitem__)] >= _VISIBLE:
        yield (
            say(
                "Tied scores matter here: their order could move {name} by up to {swing:.4f}. "
                "Ties go by document ID, descending, as in trec_eval.",
                name=name,
                swing=swings[name],
            )
        )


def _ties_that_count(run: Run, query: str, ranking: Ranking) -> set[range]:
    groups = (run.tied_with(query, rank) for rank, grade in ranking.judged if grade > 0)
    return {places for places in groups if len(places) > 1}


def _untied(ranking: Ranking, groups: set[range], lucky: bool) -> Ranking:
    """The ranking with those ties broken in the system's favour, or against it."""
    judged = list(ranking.judged)
    for places in groups:
        first, last = (bisect_left(ranking.judged, (rank,)) for rank in (places.start, places.stop))
        grades = sorted((grade for _, grade in judged[first:last]), reverse=True)
        judged[first:last] = zip(places if lucky else places[::-1], grades, strict=False)
    return Ranking(ranking.retrieved, judged, ranking.grades, ranking.level)
