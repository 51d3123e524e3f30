"""The weekly digest: when it is due, and what it holds."""

import datetime as dt
from typing import get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.results.digest import Digest, Week
from bot.settings import Settings, Weekday
from bot.store.access import described, visible
from bot.store.context import Context
from bot.store.database import Database
from bot.store.main_series import main_series
from bot.store.queue import JobKind, NewJob, enqueue
from bot.store.rows import evaluations_of
from bot.store.series import newest_first
from models import EvaluationRow, ReceiptRow, SuiteRow, WatchRow
from models.engine import insert_if_new

WEEK = dt.timedelta(days=7)


def last_due(settings: Settings, now: dt.datetime) -> dt.datetime | None:
    if settings.digest_day == "never":
        return None
    today = now.astimezone(settings.timezone).date()
    day = today - dt.timedelta(
        days=(today.weekday() - get_args(Weekday).index(settings.digest_day)) % 7
    )
    due = dt.datetime.combine(day, dt.time(settings.digest_hour), settings.timezone)
    return due if due.timestamp() <= now.timestamp() else due - WEEK


def queue_digests(database: Database, due: dt.datetime) -> None:
    """Each channel's receipt names the week, so no replica, restart or clock change repeats it."""
    with database.writing() as session:
        channels = select(WatchRow.channel).where(WatchRow.at <= due).distinct()
        for channel in session.scalars(channels.order_by(WatchRow.channel)).all():
            if insert_if_new(session, ReceiptRow, key=f"digest:{channel}:{due:%G-%V}", at=due):
                enqueue(session, NewJob(JobKind.DIGEST, {"channel": channel}, queue=channel))


def digest_for(context: Context) -> Digest:
    channel = context.asker.channel
    with context.database.reading() as session:
        watched = (
            select(SuiteRow)
            .join(WatchRow)
            .where(WatchRow.channel == channel, visible(context.asker))
        )
        suites = session.scalars(watched.order_by(SuiteRow.key)).all()
        return Digest(tuple(_week(session, context, suite) for suite in suites))


def _week(session: Session, context: Context, suite: SuiteRow) -> Week:
    if (series := main_series(session, suite)) is None:
        return Week(described(suite, context.asker), None, None, None)
    main = newest_first(series.id).limit(1)
    newest = session.scalars(main).one()
    earlier = session.scalar(
        main.where(EvaluationRow.at <= context.now - WEEK, EvaluationRow.id != newest.id)
    )
    quiet = context.now - newest.at
    now, *then = evaluations_of(
        session, context, [newest, earlier] if earlier and quiet < WEEK else [newest]
    )
    return Week(now.suite, now, then[0] if then else None, quiet.days if quiet >= WEEK else None)
