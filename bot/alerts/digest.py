"""The weekly digest: when it is due, and what it holds."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.analysis.overview import WEEK, SuiteSummary, summaries
from bot.commands.limits import LARGEST_ID
from bot.settings import Settings, Weekday
from bot.store.access import visible
from bot.store.context import Context
from bot.store.database import Database
from bot.store.evaluations import evaluations_of
from bot.store.queue import JobKind, NewJob, enqueue
from bot.store.series import before
from models import EvaluationRow, ReceiptRow, SeriesRow, SuiteRow, WatchRow
from models.engine import insert_if_new


@dataclass(frozen=True)
class Digest:
    suites: tuple[SuiteSummary, ...]
    """Worst first."""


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
            .where(WatchRow.channel == channel, ~WatchRow.paused, visible(context.asker))
        )
        suites = session.scalars(watched.order_by(SuiteRow.key)).unique().all()
        found = _with_a_week_ago(session, context, summaries(session, context, suites))
        return Digest(tuple(sorted(found, key=lambda each: each.urgency)))


def _with_a_week_ago(
    session: Session, context: Context, found: Sequence[SuiteSummary]
) -> list[SuiteSummary]:
    """Each main series' newest evaluation of over a week ago, unless it has had none since."""
    recent = [each.main.newest.series.id for each in found if each.main and not each.days_quiet]
    earlier = before(SeriesRow.id, context.now - WEEK, LARGEST_ID)
    one = (
        earlier.with_only_columns(EvaluationRow.id).limit(1).correlate(SeriesRow).scalar_subquery()
    )
    ids = select(one).select_from(SeriesRow).where(SeriesRow.id.in_(recent))
    rows = session.scalars(select(EvaluationRow).where(EvaluationRow.id.in_(ids))).all()
    then = {each.series.id: each for each in evaluations_of(session, context, rows)}
    return [
        replace(each, week_ago=then.get(each.main.newest.series.id)) if each.main else each
        for each in found
    ]
