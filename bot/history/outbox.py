"""Deciding what watching channels should hear. It is queued in the transaction that caused it."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from bot.history.call import Call
from bot.history.queue import JobKind, NewJob, enqueue
from bot.history.rescoring import value_of
from bot.history.rows import standing_of
from bot.history.series import largest_first, newest_first
from bot.metrics.significance import ROUNDING
from bot.results.alerts import News
from models import AlertRow, EvaluationRow, SeriesRow, SuiteRow, WatchRow

_OPEN = AlertRow.closed_at.is_(None)
_WATCHES = select(WatchRow).filter_by(suite_id=bindparam("suite")).with_for_update(read=True)


def announce(
    session: Session, call: Call, suite: SuiteRow, series: SeriesRow, row: EvaluationRow
) -> None:
    """The suite must be locked, or two writers could each open an alert."""
    watches = session.scalars(_WATCHES, {"suite": suite.id}).all()
    if not watches or (call.now > row.at and not _is_news(session, row)):
        return
    # A floor is for what is in service. An experiment under a tag of its own raises no alarm.
    in_service = not series.tag or (series.size > 1 and largest_first(session, suite)[0] is series)
    for watch in watches:
        below = _below(session, row, watch.floors) if in_service else {}
        bad = standing_of(row).alarming or bool(below)
        alert = session.scalar(
            select(AlertRow).filter_by(watch_id=watch.id, series_id=series.id).where(_OPEN)
        )
        if bad and alert is None:
            session.add(alert := AlertRow(watch_id=watch.id, series_id=series.id, muted=False))
            session.flush()
            _queue(session, News.ALERT, watch, row, alert, below)
            continue
        if alert:
            alert.closed_at = None if bad else call.now
            _queue(session, News.STILL_BAD if bad else News.RECOVERED, watch, row, alert, below)
        if watch.every:
            _queue(session, News.EVALUATION, watch, row, None, below)


def close_accepted(session: Session, call: Call, row: EvaluationRow) -> None:
    alerts = (
        select(AlertRow, WatchRow).join(WatchRow).where(AlertRow.series_id == row.series_id, _OPEN)
    )
    for alert, watch in session.execute(alerts).all():
        alert.closed_at = call.now
        _queue(session, News.ACCEPTED, watch, row, alert, {})


def _is_news(session: Session, row: EvaluationRow) -> bool:
    return session.scalar(newest_first(row.series_id).limit(1)) is row


def _below(
    session: Session, row: EvaluationRow, floors: dict[str, float]
) -> dict[str, tuple[float, float]]:
    values = {name: value_of(session, row, name) for name in floors}
    return {
        n: (v, floors[n]) for n, v in values.items() if v is not None and v < floors[n] - ROUNDING
    }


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
