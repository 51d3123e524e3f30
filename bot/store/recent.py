"""The end of a series as the drift detector sees it, which every recording reads."""

import datetime as dt
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from sqlalchemy import Select, Text, bindparam, cast, desc, literal_column, select, union
from sqlalchemy.orm import Session

from bot.metrics.counts import Counts
from bot.metrics.drift_status import DriftStatus
from bot.metrics.measures import measure
from bot.metrics.observations import UNANSWERED, WINDOW, Arrivals, Observation
from bot.scoring.evaluate import CLOCK_SLACK
from bot.store.context import Context
from bot.store.rows import BLANKS, from_json
from bot.store.series import COUNTED, LIVE, NEWEST_FIRST
from models import EvaluationRow

_PLAIN = ("id", "at", "tp", "fp", "fn", "tn", "unanswered", "judgments_id", "shift_from")
_FLAGS = ("accepted", "repeated")
_JSON = ("measures", "variances", "shift", "coverage", "worths", "arrivals", "drift")
OBSERVED = (
    *(getattr(EvaluationRow, name) for name in (*_PLAIN, *_FLAGS)),
    *(cast(getattr(EvaluationRow, name), Text).label(name) for name in _JSON),
)
"""JSON comes as text, so that a row can be a cache's key: the next recording reads it again."""

_NEWEST = (
    select(*OBSERVED)
    .where(EvaluationRow.series_id == bindparam("series"), LIVE, COUNTED)
    .order_by(*NEWEST_FIRST)
)
_LAST = _NEWEST.limit(literal_column("1"))
_WINDOW = _NEWEST.where(~EvaluationRow.repeated).limit(literal_column(str(WINDOW)))
_RECENT = union(_LAST.subquery().select(), _WINDOW.subquery().select()).order_by(
    desc("at"), desc("id")
)


def recent_rows(session: Session, series_id: int) -> Sequence[Any]:
    """Newest first: the last evaluation, and a window of those that are no repeats."""
    return session.connection().execute(_RECENT, {"series": series_id}).all()


def next_moment(recent: Sequence[Any]) -> dt.datetime:
    """When an undated evaluation was measured. Ask under the lock, so the last stored is newest.

    It is never before one that a fast clock stamped, which would otherwise stay the newest.
    """
    now = dt.datetime.now(dt.UTC)
    latest: dt.datetime = next((row.at for row in recent if row.at <= now + CLOCK_SLACK), now)
    return max(now, latest)


def observations_of(
    session: Session, context: Context, earlier: Select[EvaluationRow]
) -> list[Observation]:
    """From a query of evaluations, nearest first."""
    observed = earlier.with_only_columns(*OBSERVED).where(~EvaluationRow.repeated).limit(WINDOW)
    return observations(context, session.execute(observed).all())


def observations(context: Context, rows: Sequence[Any]) -> list[Observation]:
    """Oldest first, from rows of `OBSERVED`."""
    return [_stored(row, context.now.tzinfo) for row in reversed(rows) if not row.repeated]


def observation(context: Context, row: EvaluationRow) -> Observation:
    """One that is still to be judged."""
    return _observation(row, context.now.tzinfo)


@lru_cache(maxsize=100 * WINDOW)
def _stored(row: Any, zone: dt.tzinfo | None) -> Observation:
    decoded = {name: json.loads(getattr(row, name) or "null") for name in _JSON}
    found = _observation(SimpleNamespace(**row._asdict() | decoded), zone)
    return replace(found, status=from_json(DriftStatus, decoded["drift"]))


def _observation(row: Any, zone: dt.tzinfo | None) -> Observation:
    arrivals, coverage = row.arrivals or {}, dict(row.coverage or {})
    blanks = coverage.pop(BLANKS, {})
    return Observation(
        row.id,
        row.at.astimezone(zone).date(),
        {**row.measures, UNANSWERED: row.unanswered},
        _sizes_of_counts(row) if row.worths is None else row.worths,
        row.variances or {},
        row.shift if row.shift_from else {},
        row.accepted,
        coverage=coverage,
        blanks=blanks,
        arrivals=Arrivals(arrivals["measures"], arrivals["worths"])
        if "measures" in arrivals
        else None,
    )


def _sizes_of_counts(row: Any) -> dict[str, float]:
    counts = Counts(row.tp, row.fp, row.fn, row.tn)
    proportions = {name: measure(name).proportion(counts) for name in row.measures}
    return {name: each.whole for name, each in proportions.items() if each}
