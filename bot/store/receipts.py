"""Receipts, by which a command that is delivered twice takes effect once."""

import datetime as dt
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from bot.errors import Conflict
from bot.store.database import Database
from bot.translation import say
from models import JobRow, ReceiptRow
from models.engine import database_time, insert_if_new

KEPT_FOR = dt.timedelta(days=8)
"""Longer than Slack or a job goes on trying, and than the week that a digest's receipt names."""
_GREETED = "greeted:"
_FILL_IN = update(ReceiptRow).where(ReceiptRow.key == bindparam("receipt"))


@dataclass(frozen=True)
class Receipt:
    key: str
    fingerprint: str | None = None
    """For a key that a user chose: what was asked, so that no other request passes for a retry."""
    action: str | None = None
    """For a job: the action in the journal that it goes on with."""

    def claim(self, session: Session, now: dt.datetime) -> bool:
        """False if a command with this receipt has already taken effect."""
        if insert_if_new(session, ReceiptRow, key=self.key, at=now, fingerprint=self.fingerprint):
            return True
        first = session.get_one(ReceiptRow, self.key).fingerprint
        if first and self.fingerprint and first != self.fingerprint:
            raise Conflict(
                say("That key was already used for a different request. Send a new key.")
            )
        return False

    def note_evaluation(self, session: Session, number: int) -> None:
        session.connection().execute(_FILL_IN, {"receipt": self.key, "evaluation_id": number})

    def evaluation(self, session: Session) -> int | None:
        """What the first delivery stored, if it was a recording."""
        return session.get_one(ReceiptRow, self.key).evaluation_id


def is_first_greeting(database: Database, person: str) -> bool:
    with database.writing() as session:
        return Receipt(_GREETED + person).claim(session, dt.datetime.now(dt.UTC))


def forget_old_receipts(database: Database) -> None:
    """Time in which a job could not be tried, such as an outage, does not count."""
    with database.writing() as session:
        now = database_time(session)
        waiting = select(func.min(JobRow.due_at)).where(JobRow.finished_at.is_(None))
        cutoff = min(now, session.scalar(waiting) or now) - KEPT_FOR
        is_old = (ReceiptRow.at < cutoff) & ~ReceiptRow.key.startswith(_GREETED)
        session.execute(delete(ReceiptRow).where(is_old))


def give_back(database: Database, key: str) -> None:
    """Lets a command be tried again, after what it was cleared to do has failed."""
    with database.writing() as session:
        session.execute(delete(ReceiptRow).filter_by(key=key))


def has_taken_effect(database: Database, key: str) -> bool:
    with database.reading() as session:
        return session.get(ReceiptRow, key) is not None
