"""Between rows and results. No row leaves this package."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.metrics.drift import TIMES_TO_RECOVER, DriftStatus, Episode, State
from bot.metrics.measures import measure
from bot.results.evaluation import Evaluation, Previous, Saving
from bot.results.scores import QueryScores, Scores
from bot.results.suites import Author
from bot.scoring.counts import with_f1_interval
from bot.scoring.slices import slice_scores
from bot.store import blobs
from bot.store.access import described
from bot.store.context import Context
from bot.store.series import before, series_of
from bot.store.texts import slices_of
from models import EvaluationRow, JudgmentsRow, SeriesRow, SuiteRow

T = TypeVar("T")

_IN_COLUMNS = {"kind", "conventions", "counts", "measures"}


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(value: object, exclude: set[str] | None = None) -> dict[str, Any]:
    stored: dict[str, Any] = _adapter(type(value)).dump_python(value, mode="json", exclude=exclude)
    return stored


def from_json(kind: type[T], stored: object) -> T:
    value: T = _adapter(kind).validate_python(stored)
    return value


def score_columns(scores: Scores) -> dict[str, Any]:
    return {
        **vars(scores.counts),
        "measures": dict(scores.measures),
        "chosen": list(scores.conventions.measures),
        "unanswered": scores.run.unanswered / scores.run.queries if scores.run else None,
        "details": to_json(scores, _IN_COLUMNS),
    }


def scores_of(session: Session, row: EvaluationRow) -> Scores:
    series = session.get_one(SeriesRow, row.series_id)
    columns = {
        "kind": series.kind,
        "conventions": {"k": series.k or None, "level": series.level, "measures": row.chosen},
        "counts": {"tp": row.tp, "fp": row.fp, "fn": row.fn, "tn": row.tn},
        "measures": row.measures,
    }
    scores = from_json(Scores, row.details | columns)
    return scores if "f1" in scores.intervals else with_f1_interval(scores)  # as older rows lack it


def drift_of(row: EvaluationRow) -> DriftStatus:
    """Of the mean, unless that holds while a slice has dropped."""
    status = from_json(DriftStatus, row.drift)
    if (episode := status.episode) and measure(episode.measure).sign < 0:
        status = replace(
            status, episode=replace(episode, usual=-episode.usual, change=-episode.change)
        )
    if row.slice_drop is None:
        return status
    drop = from_json(Episode, row.slice_drop)
    if drop.nights_back == TIMES_TO_RECOVER:
        is_calm = not (status.alarming or status.unconfirmed)
        return DriftStatus(State.STEADY, recovered_from=drop.onset) if is_calm else status
    return (
        replace(status, slice=drop.slice)
        if status.alarming
        else DriftStatus(State.DROPPED, drop, slice=drop.slice)
    )


def stored_query_scores(session: Session, row: EvaluationRow) -> QueryScores | None:
    return QueryScores(**blobs.read_json(session, row.query_scores)) if row.query_scores else None


def evaluations_of(
    session: Session, context: Context, rows: Sequence[EvaluationRow]
) -> tuple[Evaluation, ...]:
    """For lists, which have no use for each evaluation's predecessor."""
    # A session forgets a row that nothing refers to, and would fetch these again for each one.
    shared = select(SeriesRow).where(SeriesRow.id.in_({row.series_id for row in rows}))
    _held = session.scalars(shared).all()
    return tuple(_evaluation(session, context, row, None) for row in rows)


def evaluation_of(session: Session, context: Context, row: EvaluationRow) -> Evaluation:
    evaluation = _evaluation(session, context, row, previous_of(session, row))
    members = slices_of(session, row.suite_id) if row.query_scores else {}
    query_scores = stored_query_scores(session, row) if members else None
    return replace(evaluation, slices=slice_scores(evaluation.scores, query_scores, members))


def previous_of(session: Session, row: EvaluationRow) -> Previous | None:
    earlier = session.scalar(before(row.series_id, row.at, row.id).limit(1))
    if earlier is None:
        return None
    return Previous(earlier.id, earlier.at, earlier.measures, bool(row.shift_from))


def onset_time(session: Session, context: Context, row: EvaluationRow) -> dt.datetime | None:
    onset = drift_of(row).onset
    began = session.get(EvaluationRow, onset) if onset else None
    return context.local(began.at) if began else None


def _evaluation(
    session: Session, context: Context, row: EvaluationRow, previous: Previous | None
) -> Evaluation:
    judgments = session.get(JudgmentsRow, row.judgments_id) if row.judgments_id else None
    series = session.get_one(SeriesRow, row.series_id)
    return Evaluation(
        Saving.DELETED if row.deleted_at else Saving.SAVED,
        described(session.get_one(SuiteRow, row.suite_id), context.asker),
        series_of(series),
        scores_of(session, row),
        context.local(row.at),
        Author(row.author),
        row.note,
        row.commit,
        row.link,
        row.id,
        judgments.version if judgments and judgments.version > 0 else None,
        drift_of(row),
        previous,
        stored_query_scores(session, row) if context.per_query else None,
        own_judgments=judgments is not None and judgments.version < 0,
        since=onset_time(session, context, row),
    )


def new_row(context: Context, series: SeriesRow, evaluation: Evaluation) -> EvaluationRow:
    return EvaluationRow(
        suite_id=series.suite_id,
        series_id=series.id,
        at=evaluation.at,
        recorded_at=context.now,
        author=evaluation.author.name,
        note=evaluation.note,
        commit=evaluation.commit,
        link=evaluation.link,
        drift={},
        slice_drop=None,
        accepted=False,
        **score_columns(evaluation.scores),
    )
