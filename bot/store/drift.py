"""Keeping each evaluation's stored status true as its series changes around it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import bindparam, literal_column, select
from sqlalchemy.orm import Session

from bot.metrics.drift import UNANSWERED, WINDOW, DriftStatus, Observation, assess
from bot.results.evaluation import Previous
from bot.results.scores import Scores
from bot.store.rescoring import Rescored, judgments_part, same_judgments
from bot.store.rows import from_json, previous_of, scores_of, to_json
from bot.store.series import LIVE, NEWEST_FIRST, before, onward
from models import EvaluationRow

_BATCH = 200
_NIGHT_COLUMNS = (
    EvaluationRow.id,
    EvaluationRow.at,
    EvaluationRow.measures,
    EvaluationRow.unanswered,
    EvaluationRow.judgments_id,
    EvaluationRow.shift_from,
    EvaluationRow.shift,
    EvaluationRow.accepted,
    EvaluationRow.drift.label("drift"),
)
_LATEST = (
    select(*_NIGHT_COLUMNS)
    .where(EvaluationRow.series_id == bindparam("series"), LIVE)
    .order_by(*NEWEST_FIRST)
    .limit(literal_column(str(WINDOW)))
)
_NOT_YET_KNOWN = -1


def add_assessed(
    session: Session, row: EvaluationRow, scores: Scores, rescored: Rescored | None
) -> Previous | None:
    """Inserts an evaluation with its status, and finds the one before it. Lock the suite first.

    Nearly always it is the newest and begins nothing, and then it takes one read and one write.
    """
    latest = session.connection().execute(_LATEST, {"series": row.series_id}).all()
    night = Observation(_NOT_YET_KNOWN, _values(row), _sizes(scores))
    status = assess(_nights(latest[::-1]), night, scores.conventions.deciding)
    row.drift = to_json(status)
    session.add(row)
    session.flush()
    if not latest:
        return None
    last = latest[0]
    if last.at <= row.at and last.judgments_id == row.judgments_id and status.onset != night.id:
        return Previous(last.id, last.measures, relabelled=False)
    reassess(session, row.series_id, row.at, row.id, rescored)
    return previous_of(session, row)


def reassess(
    session: Session, series_id: int, at: dt.datetime, number: int, rescored: Rescored | None = None
) -> None:
    """Judges a series again from one place on, until a whole window has come out as it was.

    The suite must be locked.
    """
    window = before(series_id, at, number).with_only_columns(*_NIGHT_COLUMNS).limit(WINDOW)
    earlier = session.execute(window).all()[::-1]
    last: Any = earlier[-1] if earlier else None
    nights, unchanged = _nights(earlier), 0
    for row in _onward(session, series_id, at, number):
        _link(session, last, row, rescored)
        scores = scores_of(session, row)
        status = assess(
            nights, _night(row, DriftStatus(), _sizes(scores)), scores.conventions.deciding
        )
        stored = to_json(status)
        unchanged = unchanged + 1 if stored == row.drift else 0
        if unchanged > WINDOW:
            return
        row.drift, last = stored, row
        nights = [*nights[-WINDOW:], _night(row, status)]


def _onward(
    session: Session, series_id: int, at: dt.datetime, number: int
) -> Iterator[EvaluationRow]:
    while batch := session.scalars(onward(series_id, at, number).limit(_BATCH)).all():
        yield from batch
        at, number = batch[-1].at, batch[-1].id + 1


def _sizes(scores: Scores) -> dict[str, int]:
    return {
        name: proportion.whole
        for name in scores.conventions.deciding
        if (proportion := scores.proportion(name))
    }


def _values(row: Any) -> dict[str, float | None]:
    return {**row.measures, UNANSWERED: row.unanswered}


def _nights(rows: Sequence[Any]) -> list[Observation]:
    return [_night(row, from_json(DriftStatus, row.drift)) for row in rows]


def _night(row: Any, status: DriftStatus, sizes: dict[str, int] | None = None) -> Observation:
    shift = row.shift if row.shift_from else {}
    return Observation(row.id, _values(row), sizes or {}, shift, row.accepted, status)


def _link(session: Session, last: Any, row: EvaluationRow, rescored: Rescored | None) -> None:
    """Works out, once, what the change of judgments between two neighbours was worth."""
    if last is None or same_judgments(session, last.judgments_id, row.judgments_id):
        if row.shift_from is not None:
            row.shift_from = row.shift = None
    elif row.shift_from != last.id:
        shift = judgments_part(session, session.get_one(EvaluationRow, last.id), row, rescored)
        row.shift_from, row.shift = last.id, None if shift is None else dict(shift)
