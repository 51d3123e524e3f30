"""What the Slack door needs of watches: ending them, and finding the alert of a thread."""

from collections import defaultdict
from collections.abc import Callable

from sqlalchemy import delete, select

from bot.store.access import described
from bot.store.context import Context
from bot.store.database import Database
from bot.store.queue import NewJob, enqueue
from models import AlertRow, SuiteRow, WatchRow


def abandon(database: Database, channel: str, tell: Callable[[str, list[str]], NewJob]) -> None:
    """Ends a channel's watches, and queues `tell(person, suites)` for whoever had set them up."""
    with database.writing() as session:
        query = select(WatchRow, SuiteRow.name).join(SuiteRow).where(WatchRow.channel == channel)
        suites = defaultdict(list)
        for row, name in session.execute(query.with_for_update(of=WatchRow)).all():
            suites[row.author].append(name)
            session.delete(row)
        for person, names in suites.items():
            enqueue(session, tell(person, names))


def end_watch(database: Database, number: int) -> None:
    with database.writing() as session:
        session.execute(delete(WatchRow).filter_by(id=number))


def alert_in_thread(context: Context, thread: str) -> tuple[str, int] | None:
    """The address of the suite, and the series, of the alert that began a thread."""
    alerts = (
        select(SuiteRow, AlertRow.series_id).select_from(AlertRow).join(WatchRow).join(SuiteRow)
    )
    here = alerts.where(WatchRow.channel == context.asker.channel, AlertRow.thread == thread)
    with context.database.reading() as session:
        found = session.execute(here.limit(1)).first()
        return (described(found[0], context.asker).address, found[1]) if found else None
