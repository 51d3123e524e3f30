"""Receipts, by which a command that is delivered twice takes effect once."""

import datetime as dt
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, update
from sqlalchemy.orm import Session

from bot.errors import Conflict, Unavailable
from bot.store.database import Database
from models import ReceiptRow
from models.engine import insert_if_new

_FILL_IN = update(ReceiptRow).where(ReceiptRow.key == bindparam("receipt"))


@dataclass(frozen=True)
class Receipt:
    key: str
    fingerprint: str | None = None
    """For a key that a user chose: what was asked, so that no other request passes for a retry."""

    def claim(self, session: Session, now: dt.datetime) -> bool:
        """False if a command with this receipt has already taken effect."""
        if insert_if_new(session, ReceiptRow, key=self.key, at=now, fingerprint=self.fingerprint):
            return True
        first = session.get_one(ReceiptRow, self.key).fingerprint
        if first and self.fingerprint and first != self.fingerprint:
            raise Conflict("That key was already used for a different request. Send a new key.")
        return False

    def note_evaluation(self, session: Session, number: int) -> None:
        session.connection().execute(_FILL_IN, {"receipt": self.key, "evaluation_id": number})

    def evaluation(self, session: Session) -> int | None:
        """What the first delivery stored, if it was a recording."""
        return session.get_one(ReceiptRow, self.key).evaluation_id


def is_first_delivery(database: Database, key: str) -> bool:
    """For what must be answered once though it changes nothing. In an outage, it may be twice."""
    try:
        with database.writing() as session:
            return Receipt(key).claim(session, dt.datetime.now(dt.UTC))
    except Unavailable:
        return True


def give_back(database: Database, key: str) -> None:
    """Lets a command be tried again, after what it was cleared to do has failed."""
    with database.writing() as session:
        session.execute(delete(ReceiptRow).filter_by(key=key))
