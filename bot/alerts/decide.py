"""Deciding what watching channels should hear. It is queued in the transaction that caused it."""

import datetime as dt

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from bot.metrics.drift import FEWEST_EARLIER
from bot.metrics.significance import ROUNDING
from bot.results.alerts import News
from bot.store.context import Context
from bot.store.queue import JobKind, NewJob, enqueue
from bot.store.rescoring import value_of
from bot.store.rows import drift_of
from bot.store.series import in_service, newest_first
from models import AlertRow, EvaluationRow, SeriesRow, SuiteRow, WatchRow

NEWS_FOR = dt.timedelta(days=1)
"""An evaluation dated further back is history being filled in, and alerts no one."""

_OPEN = AlertRow.closed_at.is_(None)
_WATCHES = select(WatchRow).filter_by(suite_id=bindparam("suite")).with_for_update(read=True)


def announce(
    session: Session,
    context: Context,
    suite: SuiteRow,
    series: SeriesRow,
    row: EvaluationRow,
    dated: bool,
) -> None:
    """The suite must be locked, or two writers could each open an alert."""
    watches = session.scalars(_WATCHES, {"suite": suite.id}).all()
    if not watches or (
        dated and (context.now - row.at > NEWS_FOR or _newest(session, row) is not row)
    ):
        return
    # An experiment raises no alarm. A variant with a history of its own is past being one.
    serving = series.size > bool(series.tag) and in_service(session, suite, series.tag)
    alarming = drift_of(row).alarming and (serving or series.size > FEWEST_EARLIER)
    for watch in watches:
        values = {name: value_of(session, row, name) for name in watch.floors if serving}
        below = {
            n: (v, watch.floors[n])
            for n, v in values.items()
            if v is not None and v < watch.floors[n] - ROUNDING
        }
        alert = session.scalar(
            select(AlertRow).filter_by(watch_id=watch.id, series_id=series.id).where(_OPEN)
        )
        if alert is None and (alarming or below):
            session.add(alert := AlertRow(watch_id=watch.id, series_id=series.id, muted=False))
            session.flush()
            _queue(session, News.ALERT, watch, row, alert, below)
            continue
        if alert:
            bad = alarming or below or None in values.values()
            alert.closed_at = None if bad else context.now
            _queue(session, News.STILL_BAD if bad else News.RECOVERED, watch, row, alert, below)
        if watch.every:
            _queue(session, News.EVALUATION, watch, row, None, below)


def close_if_calm(
    session: Session, context: Context, row: EvaluationRow, news: News | None = None
) -> None:
    """Ends a series' alerts after a change other than a recording, so the next drop is told."""
    if (newest := _newest(session, row)) and drift_of(newest).alarming:
        return
    alerts = (
        select(AlertRow, WatchRow).join(WatchRow).where(AlertRow.series_id == row.series_id, _OPEN)
    )
    for alert, watch in session.execute(alerts).all():
        alert.closed_at = context.now
        if news:
            _queue(session, news, watch, row, alert, {})


def _newest(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    return session.scalar(newest_first(row.series_id).limit(1))


def _queue(
    session: Session,
    news: News,
    watch: WatchRow,
    row: EvaluationRow,
    alert: AlertRow | None,
    below: dict[str, tuple[float, float]],
) -> None:
    if alert is None or not alert.muted:
        payload = {"news": news, "watch": watch.id, "evaluation": row.id, "below": below}
        payload["alert"] = alert.id if alert else None
        enqueue(session, NewJob(JobKind.ANNOUNCE, payload, queue=watch.channel))
