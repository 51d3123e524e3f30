"""Turning a queued piece of news into what will be posted, as things stand when it is sent."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import select, update

from bot.alerts.back_fill import is_superseded
from bot.alerts.check import check
from bot.alerts.decide import newest_to_alert_on
from bot.alerts.news import Announcement, Ending, LostQueries, News
from bot.analysis.why import explain
from bot.store.context import Context
from bot.store.database import Database
from bot.store.evaluations import evaluation_of, evaluations_of
from bot.store.rows import drift_of, referred_to
from bot.store.series import newest_of
from bot.values.limits import Below
from bot.values.people import Asker, Role
from models import AlertRow, EvaluationRow, SuiteRow, WatchRow

_ONLY_WHILE_NEWEST = (News.EVALUATION, News.STILL_BAD, News.UNCHECKED, News.LOST_QUERIES)


@dataclass(frozen=True)
class Post:
    channel: str
    thread: str | None
    announcement: Announcement


@dataclass(frozen=True)
class WatchAuthor:
    person: str
    channel: str
    suites: list[str]


def channel_asker(channel: str) -> Asker:
    return Asker(Role.MEMBER, "evalbot", channel)


def prepare(context: Context, payload: dict[str, Any], briefly: bool = False) -> Post | None:
    """None if it has since been unwatched, made private, muted, deleted or said."""
    with context.database.reading() as session:
        watch = session.get(WatchRow, payload["watch"])
        row = session.get(EvaluationRow, payload["evaluation"])
        if watch is None or row is None or row.deleted_at:
            return None
        if not session.get_one(SuiteRow, watch.suite_id).is_open_to(watch.channel):
            return None
        news = News(payload["news"])
        if news is News.IS_IT_TRAFFIC and not drift_of(row).asks_traffic:
            return None
        alert = referred_to(session, AlertRow, payload["alert"])
        is_muted = alert is not None and alert.muted and news is not News.TAKEN
        if is_muted or (alert and news is News.ALERT and alert.thread):
            return None
        if alert and alert.thread is None:
            if news in (News.RECOVERED, News.ACCEPTED):
                return None
            news = News.ALERT  # The first post never went, so this one takes its place.
        below: Below = {name: (value, floor) for name, (value, floor) in payload["below"].items()}
        if is_superseded(session, row):
            if news in _ONLY_WHILE_NEWEST:
                return None
            if alert and alert.thread is None:
                if alert.closed_at:
                    return None
                row = newest_of(session, row.series_id)
                below = check(session, row, watch, alert).below
        context = replace(context, asker=channel_asker(watch.channel))
        announcement = Announcement(
            news,
            evaluations_of(session, context, [row])[0]
            if briefly
            else evaluation_of(session, context, row),
            payload["alert"],
            below,
            explain(session, context, row) if news is News.ALERT and not briefly else None,
            LostQueries(**payload["lost"]) if "lost" in payload else None,
            tuple(watch.mentions or ()) if news is News.ALERT else tuple(payload.get("by", ())),
        )
        return Post(watch.channel, alert.thread if alert else None, announcement)


def prepare_update(context: Context, number: int) -> Post | None:
    """An alert's own message, as it should read now. None if there is none to change."""
    with context.database.reading() as session:
        alert = session.get(AlertRow, number)
        if alert is None or alert.thread is None:
            return None
        watch = session.get_one(WatchRow, alert.watch_id)
        if not session.get_one(SuiteRow, watch.suite_id).is_open_to(watch.channel):
            return None
        row = newest_to_alert_on(session, alert.series_id)
        row = row or referred_to(session, EvaluationRow, alert.raised_by or alert.onset)
        if row is None:
            return None
        context = replace(context, asker=channel_asker(watch.channel))
        [evaluation] = evaluations_of(session, context, [row])
        said = Announcement(News.ALERT, evaluation, alert.id, taken_by=alert.taken_by)
        if alert.closed_at:
            said = replace(
                said, ending=Ending(alert.ending or Ending.RECOVERED), first_said=alert.headline
            )
        else:
            below = check(session, row, watch, alert).below
            said = replace(said, below=below, explanation=explain(session, context, row))
        return Post(watch.channel, alert.thread, said)


def authors_behind(database: Database, payload: dict[str, Any]) -> list[WatchAuthor]:
    """Who asked for a queued post: its watch's author, or for a digest, all of its channel's."""
    if "watch" in payload:
        asked_for_it = WatchRow.id == payload["watch"]
    else:
        asked_for_it = WatchRow.channel == payload["channel"]
    watches = select(WatchRow.author, WatchRow.channel, SuiteRow.name).join(SuiteRow)
    suites = defaultdict(list)
    with database.reading() as session:
        for person, channel, suite in session.execute(watches.where(asked_for_it).distinct()):
            suites[person, channel].append(suite)
    return [WatchAuthor(*key, sorted(names)) for key, names in suites.items()]


def remember_thread(database: Database, alert: int, thread: str, headline: str) -> None:
    with database.writing() as session:
        session.execute(
            update(AlertRow).filter_by(id=alert).values(thread=thread, headline=headline)
        )
