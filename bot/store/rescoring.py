"""Scoring a stored evaluation again, under other judgments or by other measures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.metrics.intervals import mean_of, percentile_of, t_interval
from bot.metrics.measures import measure
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.scoring.counts import score_counts
from bot.scoring.lists import score_lists
from bot.scoring.predictions import score_predictions, score_segment
from bot.scoring.runs import score_queries
from bot.store import blobs
from bot.store.memo import memo
from bot.store.rows import is_a_table, scores_of, stored_query_scores
from bot.store.texts import slice_named, slices_for
from bot.store.versions import Source, judgments_in, same_judgments, source_of
from bot.translation import say
from bot.values.scores import ClassDetails, QueryScores, Scores
from bot.values.slices import Slice
from models import EvaluationRow, JudgmentsRow
from models.engine import allow_slow_work

if TYPE_CHECKING:
    from bot.scoring.items import Classified


@dataclass(frozen=True)
class Rescored:
    """A run under other judgments, scored before a lock is taken and needed under it."""

    evaluation: int
    judgments: Source
    query_scores: QueryScores


class Purged(Refusal):
    def __init__(self, number: int) -> None:
        super().__init__(
            say(
                "The rankings of #{number} were purged, so it can't be scored again.", number=number
            )
        )


def find_slice(session: Session, row: EvaluationRow, name: str | None) -> Slice | None:
    """One of a run's suite, or one of a classifier's classes or segments."""
    if name is None:
        return None
    if classes := scores_of(session, row).classes:
        items = None if classes.classes else items_of(session, row)
        names = {*items.predictions.actual} if items else {*classes.classes}
        found = slice_named(name, names | {*classes.segments})
        return Slice(found, is_segment=found in classes.segments)
    if row.query_scores is None or row.judgments_id is None:
        raise Refusal(say("#{id} has no queries or classes, so it has no slices.", id=row.id))
    judged = judgments_in(session, row.judgments_id).keys()
    slices = {
        each: queries for each, queries in slices_for(session, row).items() if queries & judged
    }
    return Slice(found := slice_named(name, slices), frozenset(slices[found]))


def query_scores_under(
    session: Session,
    row: EvaluationRow,
    version_id: int | None,
    names: Sequence[str],
    within: Slice | None = None,
) -> QueryScores:
    """A run's scores for each query, under a version of the judgments."""
    if is_a_table(row):
        table = stored_query_scores(session, row, names)
        assert table is not None
        return table.only(within.queries) if within else table
    found = (
        stored_query_scores(session, row)
        if same_judgments(session, row.judgments_id, version_id)
        else None
    )
    if found and (lacking := {*names} - found.values.keys()):
        unknown = {
            name: [math.nan] * len(found.queries) for name in lacking if measure(name).is_own
        }
        found = (
            replace(found, values={**found.values, **unknown})
            if len(unknown) == len(lacking)
            else None
        )
    if found is None:
        if row.input is None or version_id is None:
            raise Purged(row.id)
        kept, key = memo(session, "rescored"), (row.id, version_id)
        if key not in kept or not kept[key].values.keys() >= {*names}:
            judgments = judgments_in(session, version_id)
            kept[key] = _scored_again(session, row, judgments, names)
        found = kept[key]
    return found.only(within.queries) if within else found


def run_with_its_scores(session: Session, row: EvaluationRow) -> Run:
    """The run as it came, with the team's own scores and the answers."""
    if row.input is None:
        raise Purged(row.id)
    run = blobs.read_run(session, row.input)
    stored = stored_query_scores(session, row)
    if stored is None:
        return run
    own = {
        name: dict(zip(stored.queries, values, strict=True))
        for name, values in stored.values.items()
        if measure(name).is_own
    }
    return replace(run, own=own, answers=stored.answers)


def _scored_again(
    session: Session, row: EvaluationRow, judgments: Judgments, names: Sequence[str]
) -> QueryScores:
    allow_slow_work(session)
    scores = scores_of(session, row)
    waiting = set(scores.run.waiting) if scores.run else set()
    asked = {query: grades for query, grades in judgments.items() if query not in waiting}
    return score_queries(run_with_its_scores(session, row), asked, scores.conventions, names)


def ahead_of_time(
    session: Session, row: EvaluationRow, judgments: Judgments, source: Source, names: Sequence[str]
) -> Rescored | None:
    """None unless `row` is a run whose judgments are not these."""
    if row.query_scores is None or row.input is None:
        return None
    if source_of(session.get_one(JudgmentsRow, row.judgments_id)) == source:
        return None
    return Rescored(row.id, source, _scored_again(session, row, judgments, names))


def scores_under(
    session: Session,
    row: EvaluationRow,
    version_id: int | None,
    names: Sequence[str],
    within: Slice | None = None,
) -> Scores:
    """An evaluation's scores under a version of the judgments. Only `names` need be there."""
    scores = scores_of(session, row)
    has_its_judgments = scores.table or same_judgments(session, row.judgments_id, version_id)
    is_stored = has_its_judgments and scores.measures.keys() >= {*names}
    if is_stored and within is None:
        return scores
    conventions = replace(scores.conventions, measures=tuple(names))
    if scores.run:
        values = query_scores_under(session, row, version_id, names, within).values
        intervals = {name: found for name in names if (found := t_interval(values[name]))}
        return replace(scores, measures={n: mean_of(values[n]) for n in names}, intervals=intervals)
    if within and within.is_segment and scores.classes:
        if row.input is None:
            raise Purged(row.id)
        items = _items(session, row.input)
        return score_segment(items, within.name, scores.classes.positive, conventions)
    if within and scores.classes and scores.several_classes:
        counts = scores.classes.classes.get(within.name, Counts(0, 0, 0, scores.classes.items))
        return replace(
            score_counts(counts, conventions),
            kind=scores.kind,
            classes=ClassDetails(scores.classes.items, within.name),
        )
    if row.input is None:
        return score_counts(scores.counts, conventions)
    if scores.classes:
        items = _items(session, row.input)
        if within and within.name != scores.classes.positive:
            return score_predictions(replace(items, scores=None), within.name, conventions)
        return score_predictions(items, scores.classes.positive, conventions)
    given = blobs.read_json(session, row.input)
    grades = dict(given["relevant"] or ())
    if row.judgments_id and version_id:
        grades = dict(judgments_in(session, version_id).get(given["query"], {}))
    return score_lists(
        given["retrieved"], grades, given["total"], conventions, given.get("unlisted", 0)
    )


def value_of(
    session: Session,
    row: EvaluationRow,
    name: str,
    under: int | None = None,
    within: Slice | None = None,
) -> float | None:
    """One measure of an evaluation, worked out if it was not stored. None if it can't be."""
    version = under or row.judgments_id
    percentile, score = measure(name).percentile, measure(name).score
    try:
        if percentile is None:
            return scores_under(session, row, version, [name], within).measures.get(name)
        values = query_scores_under(session, row, version, [score], within).values[score]
    except Refusal:
        return None
    return percentile_of(values, percentile)


def items_of(
    session: Session, row: EvaluationRow, within: Slice | None = None
) -> "Classified | None":
    from bot.scoring.items import classified

    scores = scores_of(session, row)
    if scores.classes is None or row.input is None:
        return None
    items = classified(_items(session, row.input), scores)
    if within and within.is_segment:
        return replace(items, predictions=items.predictions.in_segment(within.name))
    return replace(items, positive=within.name) if within else items


def _items(session: Session, digest: str) -> Predictions:
    from bot.store.items import read_items  # with NumPy, which counts and runs can do without

    return read_items(session, digest)
