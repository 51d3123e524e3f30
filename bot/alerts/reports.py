"""The reports that a channel gets by the calendar: when each is due, and which suites it is of."""

import datetime as dt
from collections.abc import Sequence
from typing import get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.periods import CalendarUnit, moved, start_of
from bot.commands.requests import Frequency
from bot.settings import Settings, Weekday
from bot.store.access import visible
from bot.store.database import Database
from bot.store.queue import JobKind, NewJob, enqueue
from bot.values.people import Asker
from models import ReceiptRow, SuiteRow, WatchRow
from models.engine import insert_if_new

_UNITS: dict[Frequency, CalendarUnit] = {"daily": "day", "weekly": "week", "monthly": "month"}
_NAMES = {"daily": "%F", "weekly": "%G-%V", "monthly": "month %Y-%m"}
"""How a receipt names the day, the week or the month."""


def last_due(settings: Settings, now: dt.datetime) -> dict[Frequency, dt.datetime]:
    today, found = now.astimezone(settings.timezone).date(), {}
    for frequency, unit in _UNITS.items():
        day = start_of(today, unit)
        if unit == "week":
            if settings.digest_day == "never":
                continue
            day = moved(day, get_args(Weekday).index(settings.digest_day), "day")
        due, earlier = (
            dt.datetime.combine(each, dt.time(settings.digest_hour), settings.timezone)
            for each in (day, moved(day, -1, unit))
        )
        found[frequency] = due if due.timestamp() <= now.timestamp() else earlier
    return found


def queue_reports(database: Database, frequency: Frequency, due: dt.datetime) -> None:
    """Each channel has a receipt, so no replica, restart or change of the clocks repeats one."""
    with database.writing() as session:
        channels = select(WatchRow.channel).filter_by(report=frequency).where(WatchRow.at <= due)
        for channel in session.scalars(channels.distinct().order_by(WatchRow.channel)).all():
            key = f"digest:{channel}:{due:{_NAMES[frequency]}}"
            if insert_if_new(session, ReceiptRow, key=key, at=due):
                payload = {"channel": channel, "report": frequency}
                enqueue(session, NewJob(JobKind.DIGEST, payload, queue=channel))


def suites_to_report(session: Session, asker: Asker, frequency: Frequency) -> Sequence[SuiteRow]:
    watches = select(WatchRow.suite_id).filter_by(
        channel=asker.channel, report=frequency, paused=False
    )
    watched = select(SuiteRow).where(SuiteRow.id.in_(watches), visible(asker))
    return session.scalars(watched.order_by(SuiteRow.key)).all()
