"""What the Slack door needs of watches: pausing and ending them, and a thread's alert."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bot.alerts.news import PausedWatch
from bot.store.access import described
from bot.store.context import Context
from bot.store.database import Database
from bot.store.patterns import follow_pattern
from bot.store.queue import NewJob, enqueue
from models import AlertRow, PatternRow, SuiteRow, WatchRow


def set_paused(
    database: Database, channel: str, has_outsiders: bool, ask: Callable[[PausedWatch], NewJob]
) -> None:
    """A watch is paused while people of another organisation would read it, unless someone agreed
    to that. Whoever set it is asked once."""
    wrong = (
        select(WatchRow, SuiteRow.name)
        .join(SuiteRow)
        .where(
            WatchRow.channel == channel,
            ~WatchRow.allows_outsiders,
            WatchRow.paused != has_outsiders,
        )
    )
    with database.reading() as session:
        if session.execute(wrong).first() is None:
            return
    with database.writing() as session:
        for row, name in session.execute(wrong.with_for_update(of=WatchRow)).all():
            row.paused = has_outsiders
            if has_outsiders:
                enqueue(session, ask(PausedWatch(row.id, row.author, channel, name)))


def is_running(database: Database, number: int) -> bool:
    with database.reading() as session:
        running = select(WatchRow.id).filter_by(id=number, paused=False).join(SuiteRow)
        return session.scalar(running.where(SuiteRow.deleted_at.is_(None))) is not None


def end_watches(session: Session, watches: Sequence[WatchRow]) -> None:
    """Row by row, so that the journal keeps them, and their alerts."""
    alerts = select(AlertRow).where(AlertRow.watch_id.in_([each.id for each in watches]))
    for rows in (session.scalars(alerts).all(), watches):
        for row in rows:
            session.delete(row)
        session.flush()


def abandon(database: Database, channel: str, tell: Callable[[str, list[str]], NewJob]) -> None:
    """Ends a channel's watches, and queues `tell(person, suites)` for whoever had set them up."""
    with database.writing() as session:
        query = select(WatchRow, SuiteRow.name).join(SuiteRow).where(WatchRow.channel == channel)
        suites = defaultdict(list)
        for row, name in session.execute(query.with_for_update(of=WatchRow)).all():
            suites[row.author].append(name)
            session.delete(row)
        session.execute(delete(PatternRow).filter_by(channel=channel))
        for person, names in suites.items():
            enqueue(session, tell(person, names))


def end_watch(database: Database, number: int, of_a_pattern: bool) -> None:
    with database.writing() as session:
        row = session.get(PatternRow if of_a_pattern else WatchRow, number)
        if row:
            session.delete(row)
        if isinstance(row, PatternRow):
            follow_pattern(session, row.channel, row.pattern)


def alert_in_thread(context: Context, thread: str) -> tuple[str, int] | None:
    """The address of the suite, and the series, of the alert that began a thread."""
    alerts = (
        select(SuiteRow, AlertRow.series_id).select_from(AlertRow).join(WatchRow).join(SuiteRow)
    )
    here = alerts.where(WatchRow.channel == context.asker.channel, AlertRow.thread == thread)
    with context.database.reading() as session:
        found = session.execute(here.limit(1)).first()
        return (described(found[0], context.asker).address, found[1]) if found else None
