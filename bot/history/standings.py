"""Keeping each evaluation's stored standing true as its series changes around it."""

import datetime as dt
from typing import Any

from sqlalchemy.orm import Session

from bot.history.rescoring import labels_part, same_judgments
from bot.history.rows import from_json, scores_of, to_json
from bot.history.series import before, onward
from bot.metrics.drift import UNANSWERED, WINDOW, Night, Standing, assess
from models import EvaluationRow

_BATCH = 200
_NIGHT_COLUMNS = (
    EvaluationRow.id,
    EvaluationRow.measures,
    EvaluationRow.unanswered,
    EvaluationRow.judgments_id,
    EvaluationRow.shift_from,
    EvaluationRow.shift,
    EvaluationRow.accepted,
    EvaluationRow.standing,
)


def reassess(session: Session, series_id: int, at: dt.datetime, number: int) -> None:
    """Judges a series again from one place on, until a whole window has come out as it was.

    For a new evaluation that is one step. The suite must be locked.
    """
    window = before(series_id, at, number).with_only_columns(*_NIGHT_COLUMNS).limit(WINDOW)
    earlier = session.execute(window).all()[::-1]
    nights = [_night(row, from_json(Standing, row.standing)) for row in earlier]
    last: Any = earlier[-1] if earlier else None
    unchanged = 0
    while unchanged <= WINDOW:
        batch = session.scalars(onward(series_id, at, number).limit(_BATCH)).all()
        for row in batch:
            _link(session, last, row)
            scores = scores_of(session, row)
            judged = scores.conventions.judged
            sizes = {name: share.whole for name in judged if (share := scores.share(name))}
            standing = assess(nights, _night(row, Standing(), sizes), judged)
            stored = to_json(standing)
            unchanged = unchanged + 1 if stored == row.standing else 0
            row.standing, last = stored, row
            nights = [*nights[-WINDOW:], _night(row, standing)]
            if unchanged > WINDOW:
                break
        if len(batch) < _BATCH:
            return
        at, number = last.at, last.id + 1


def _night(row: Any, standing: Standing, sizes: dict[str, int] | None = None) -> Night:
    values = {**row.measures, UNANSWERED: row.unanswered}
    shift = row.shift if row.shift_from else {}
    return Night(row.id, values, sizes or {}, shift, row.accepted, standing)


def _link(session: Session, last: Any, row: EvaluationRow) -> None:
    """Works out, once, what the change of judgments between two neighbours was worth."""
    if last is None or same_judgments(session, last.judgments_id, row.judgments_id):
        if row.shift_from is not None:
            row.shift_from = row.shift = None
    elif row.shift_from != last.id:
        shift = labels_part(session, session.get_one(EvaluationRow, last.id), row)
        row.shift_from, row.shift = last.id, None if shift is None else dict(shift)
