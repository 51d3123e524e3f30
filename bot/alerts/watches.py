"""Ending the watches of a channel in which the bot can't post."""

from collections import defaultdict
from collections.abc import Callable

from sqlalchemy import delete, select

from bot.store.database import Database
from bot.store.queue import NewJob, enqueue
from models import SuiteRow, WatchRow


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
