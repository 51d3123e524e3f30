"""Keeping each evaluation's stored standing true as its series changes around it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import bindparam, literal_column, select
from sqlalchemy.orm import Session

from bot.metrics.drift import UNANSWERED, WINDOW, Night, Standing, assess
from bot.results.evaluation import Previous
from bot.results.scores import Scores
from bot.store.rescoring import labels_part, same_judgments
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
    EvaluationRow.standing,
)
_LATEST = (
    select(*_NIGHT_COLUMNS)
    .where(EvaluationRow.series_id == bindparam("series"), LIVE)
    .order_by(*NEWEST_FIRST)
    .limit(literal_column(str(WINDOW)))
)
_NOT_YET_KNOWN = -1


def add_assessed(session: Session, row: EvaluationRow, scores: Scores) -> Previous | None:
    """Inserts an evaluation with its standing, and finds the one before it. Lock the suite first.

    Nearly always it is the newest and begins nothing, and then it takes one read and one write.
    """
    latest = session.connection().execute(_LATEST, {"series": row.series_id}).all()
    night = Night(_NOT_YET_KNOWN, _values(row), _sizes(scores))
    standing = assess(_nights(latest[::-1]), night, scores.conventions.judged)
    row.standing = to_json(standing)
    session.add(row)
    session.flush()
    if not latest:
        return None
    last = latest[0]
    if last.at <= row.at and last.judgments_id == row.judgments_id and standing.onset != night.id:
        return Previous(last.id, last.measures, relabelled=False)
    reassess(session, row.series_id, row.at, row.id)
    return previous_of(session, row)


def reassess(session: Session, series_id: int, at: dt.datetime, number: int) -> None:
    """Judges a series again from one place on, until a whole window has come out as it was.

    The suite must be locked.
    """
    window = before(series_id, at, number).with_only_columns(*_NIGHT_COLUMNS).limit(WINDOW)
    earlier = session.execute(window).all()[::-1]
    last: Any = earlier[-1] if earlier else None
    nights, unchanged = _nights(earlier), 0
    for row in _onward(session, series_id, at, number):
        _link(session, last, row)
        scores = scores_of(session, row)
        standing = assess(
            nights, _night(row, Standing(), _sizes(scores)), scores.conventions.judged
        )
        stored = to_json(standing)
        unchanged = unchanged + 1 if stored == row.standing else 0
        if unchanged > WINDOW:
            return
        row.standing, last = stored, row
        nights = [*nights[-WINDOW:], _night(row, standing)]


def _onward(
    session: Session, series_id: int, at: dt.datetime, number: int
) -> Iterator[EvaluationRow]:
    while batch := session.scalars(onward(series_id, at, number).limit(_BATCH)).all():
        yield from batch
        at, number = batch[-1].at, batch[-1].id + 1


def _sizes(scores: Scores) -> dict[str, int]:
    return {
        name: share.whole for name in scores.conventions.judged if (share := scores.share(name))
    }


def _values(row: Any) -> dict[str, float | None]:
    return {**row.measures, UNANSWERED: row.unanswered}


def _nights(rows: Sequence[Any]) -> list[Night]:
    return [_night(row, from_json(Standing, row.standing)) for row in rows]


def _night(row: Any, standing: Standing, sizes: dict[str, int] | None = None) -> Night:
    shift = row.shift if row.shift_from else {}
    return Night(row.id, _values(row), sizes or {}, shift, row.accepted, standing)


def _link(session: Session, last: Any, row: EvaluationRow) -> None:
    """Works out, once, what the change of judgments between two neighbours was worth."""
    if last is None or same_judgments(session, last.judgments_id, row.judgments_id):
        if row.shift_from is not None:
            row.shift_from = row.shift = None
    elif row.shift_from != last.id:
        shift = labels_part(session, session.get_one(EvaluationRow, last.id), row)
        row.shift_from, row.shift = last.id, None if shift is None else dict(shift)
