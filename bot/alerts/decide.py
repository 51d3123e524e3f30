"""Deciding what watching channels should hear. It is queued in the transaction that caused it."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from bot.alerts.check import Finding, Health, check
from bot.alerts.news import Ending, LostQueries, News
from bot.analysis.floors import holds_for
from bot.store.context import Context
from bot.store.main_series import main_series_beside
from bot.store.queue import JobKind, NewJob, enqueue
from bot.store.rows import drift_of
from bot.store.series import COUNTED, is_counted, newest_first, one_before
from bot.stored_phrases import stored
from bot.values.limits import Below
from models import AlertRow, EvaluationRow, SeriesRow, SuiteRow, WatchRow

_OPEN = AlertRow.closed_at.is_(None)
_FOLLOW_UPS = {
    Health.BAD: News.STILL_BAD,
    Health.FINE: News.RECOVERED,
    Health.UNKNOWN: News.UNCHECKED,
}
_WATCHES = select(WatchRow).filter_by(suite_id=bindparam("suite")).with_for_update(read=True)


def announce(
    session: Session, context: Context, row: EvaluationRow, lost: LostQueries | None = None
) -> set[str]:
    """Of an evaluation that has just been stored, or whose gate has just ended. Returns the
    channels that get bad news.

    The suite must be locked, or two writers could each open an alert.
    """
    watches = _watches_of(session, row)
    if not watches:
        return set()
    if not row.build and newest_to_alert_on(session, row.series_id) is not row:
        return reconsider(session, context, row)
    alarmed, asks_traffic = set(), _is_the_first_to_ask(session, row)
    for watch in watches:
        if asks_traffic:
            _queue(session, News.IS_IT_TRAFFIC, watch, row, None, {})
        if lost:
            _queue(session, News.LOST_QUERIES, watch, row, None, {}, lost=vars(lost))
        news, below = (None, {}) if row.build else _follow(session, context, watch, row)
        if news in (News.ALERT, News.STILL_BAD):
            alarmed.add(watch.channel)
        if watch.every and news is not News.ALERT:
            _queue(session, News.EVALUATION, watch, row, None, below)
    return alarmed


def _is_the_first_to_ask(session: Session, row: EvaluationRow) -> bool:
    if not (drift_of(row).asks_traffic and is_counted(row)):
        return False
    last = one_before(session, row)
    return last is None or not drift_of(last).asks_traffic


def alert_at_once(session: Session, row: EvaluationRow) -> set[str]:
    """A gate may never be concluded, so what is bad already is told as it is stored."""
    if row.build or newest_to_alert_on(session, row.series_id) is not row:
        return set()
    return _raise_where_bad(session, row)


def reconsider(session: Session, context: Context, older: EvaluationRow) -> set[str]:
    """History was filled in behind a series' newest evaluation, which may now stand otherwise."""
    newest = newest_to_alert_on(session, older.series_id)
    alarmed = _raise_where_bad(session, newest) if newest else set()
    close_if_fine(session, context, session.get_one(SuiteRow, older.suite_id))
    return alarmed


def _watches_of(session: Session, row: EvaluationRow) -> list[WatchRow]:
    """Where a channel watches this evaluation's tag, its watch of the whole suite keeps to the
    main series, so that nothing is told twice."""
    watches = session.scalars(_WATCHES, {"suite": row.suite_id}).all()
    if not any(watch.tag for watch in watches):
        return list(watches)
    series = session.get_one(SeriesRow, row.series_id)
    main = main_series_beside(session, row)
    following = [watch for watch in watches if holds_for(watch, series, main)]
    told = {watch.channel for watch in following}
    return following + [watch for watch in watches if not watch.tag and watch.channel not in told]


def _open_alert(session: Session, watch: WatchRow, row: EvaluationRow) -> AlertRow | None:
    alerts = select(AlertRow).filter_by(watch_id=watch.id, series_id=row.series_id)
    return session.scalar(alerts.where(_OPEN))


def _raise_where_bad(session: Session, row: EvaluationRow) -> set[str]:
    alarmed = set()
    for watch in _watches_of(session, row):
        if _open_alert(session, watch, row) is None:
            finding = check(session, row, watch, None)
            if finding.health is Health.BAD:
                _raise(session, watch, row, finding)
                alarmed.add(watch.channel)
    return alarmed


def _follow(
    session: Session, context: Context, watch: WatchRow, row: EvaluationRow
) -> tuple[News | None, Below]:
    """Opens, continues or closes the watch's alert."""
    alert = _open_alert(session, watch, row)
    if alert and alert.raised_by == row.id:
        return News.ALERT, {}
    finding = check(session, row, watch, alert)
    if alert is None:
        if finding.health is not Health.BAD:
            return None, finding.below
        _raise(session, watch, row, finding)
        return News.ALERT, finding.below
    news = _FOLLOW_UPS[finding.health]
    _queue(session, news, watch, row, alert, finding.below)
    if finding.health is Health.FINE:
        _close(session, context, watch, alert, Ending.RECOVERED)
    return news, finding.below


def _close(
    session: Session, context: Context, watch: WatchRow, alert: AlertRow, ending: Ending
) -> None:
    alert.closed_at = context.now
    alert.ending = ending
    _update(session, watch, alert)


def _update(session: Session, watch: WatchRow, alert: AlertRow) -> None:
    payload = {"alert": alert.id, "watch": watch.id}
    enqueue(session, NewJob(JobKind.UPDATE_ALERT, payload, queue=watch.channel))


def close_if_fine(
    session: Session, context: Context, suite: SuiteRow, accepted: EvaluationRow | None = None
) -> None:
    """After a change other than a recording. An alert left open would hide the next drop."""
    alerts = select(AlertRow, WatchRow).join(WatchRow).where(WatchRow.suite_id == suite.id, _OPEN)
    for alert, watch in session.execute(alerts).all():
        newest = newest_to_alert_on(session, alert.series_id)
        if newest is None or check(session, newest, watch, alert).health is Health.FINE:
            ending = Ending.WITHDRAWN
            if accepted and accepted.series_id == alert.series_id:
                ending = Ending.ACCEPTED
                _queue(session, News.ACCEPTED, watch, accepted, alert, {})
            _close(session, context, watch, alert, ending)


def announce_deletion(session: Session, context: Context, row: EvaluationRow) -> None:
    """An alert that was about it must stop showing it, whether or not the alert ends."""
    close_if_fine(session, context, session.get_one(SuiteRow, row.suite_id))
    of_it = (AlertRow.raised_by == row.id) | (AlertRow.onset == row.id)
    for alert, watch in session.execute(
        select(AlertRow, WatchRow).join(WatchRow).where(of_it, _OPEN)
    ).all():
        _update(session, watch, alert)


def announce_again(session: Session, watch: WatchRow) -> None:
    """The alerts that were raised while it was paused."""
    unposted = select(AlertRow).filter_by(watch_id=watch.id, thread=None).where(_OPEN)
    for alert in session.scalars(unposted).all():
        newest = newest_to_alert_on(session, alert.series_id)
        if newest:
            below = check(session, newest, watch, alert).below
            _queue(session, News.ALERT, watch, newest, alert, below)


def resume_alerts(session: Session, suite: SuiteRow) -> None:
    """Those that were still to be posted when the suite was deleted."""
    for watch in session.scalars(_WATCHES, {"suite": suite.id}).all():
        announce_again(session, watch)


def tell_watchers(session: Session, suite: SuiteRow, text: str) -> None:
    watches = session.scalars(_WATCHES, {"suite": suite.id})
    for channel, watch in {each.channel: each for each in watches}.items():
        if suite.is_open_to(channel):
            tell(session, channel, text, watch.id)


def tell(session: Session, channel: str, text: str, watch: int | None = None) -> None:
    """With a `watch`, only if that is still running by then."""
    payload = {"channel": channel, "watch": watch, "text": stored(text)}
    enqueue(session, NewJob(JobKind.NOTICE, payload, queue=channel))


def announce_taken(session: Session, alert: AlertRow, person: str) -> None:
    if newest := newest_to_alert_on(session, alert.series_id):
        watch = session.get_one(WatchRow, alert.watch_id)
        _queue(session, News.TAKEN, watch, newest, alert, {}, by=[person])
        _update(session, watch, alert)


def _raise(session: Session, watch: WatchRow, row: EvaluationRow, finding: Finding) -> None:
    drift = drift_of(row)
    alert = AlertRow(
        watch_id=watch.id,
        series_id=row.series_id,
        muted=False,
        onset=drift.onset if drift.alarming else None,
        raised_by=row.id,
    )
    session.add(alert)
    session.flush()
    _queue(session, News.ALERT, watch, row, alert, finding.below)


def newest_to_alert_on(session: Session, series_id: int) -> EvaluationRow | None:
    """A build raises no alert, and ends none."""
    return session.scalar(newest_first(series_id).where(COUNTED | ~EvaluationRow.build).limit(1))


def _queue(
    session: Session,
    news: News,
    watch: WatchRow,
    row: EvaluationRow,
    alert: AlertRow | None,
    below: Below,
    **more: object,
) -> None:
    if alert is None or not alert.muted or news is News.TAKEN:
        payload = {"news": news, "watch": watch.id, "evaluation": row.id, "below": below, **more}
        payload["alert"] = alert.id if alert else None
        enqueue(session, NewJob(JobKind.ANNOUNCE, payload, queue=watch.channel))
