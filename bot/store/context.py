"""What every use case is given, and the table that finds the use case for a request."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import singledispatch

from sqlalchemy.orm import Session

from bot.commands.verbs import Request
from bot.errors import Conflict, Repeated
from bot.files.reader import Reader
from bot.results.asker import Asker
from bot.store.database import Database
from models import ReceiptRow
from models.engine import insert_if_new


@dataclass(frozen=True)
class Context:
    database: Database
    asker: Asker
    now: dt.datetime
    """In the configured time zone."""
    reader: Reader
    server: str
    """Where the HTTP API is reached."""
    receipt: str | None = None
    fingerprint: str | None = None

    def local(self, moment: dt.datetime) -> dt.datetime:
        return moment.astimezone(self.now.tzinfo)

    def without_receipt(self) -> "Context":
        """For a second step, after the first has used the receipt."""
        return replace(self, receipt=None)

    def claim(self, session: Session) -> bool:
        """False if a command with this receipt has already taken effect."""
        if self.receipt is None:
            return True
        if insert_if_new(
            session, ReceiptRow, key=self.receipt, at=self.now, fingerprint=self.fingerprint
        ):
            return True
        if session.get_one(ReceiptRow, self.receipt).fingerprint != self.fingerprint:
            raise Conflict("That key was already used for a different request. Send a new key.")
        return False

    @contextmanager
    def changing(self) -> Iterator[Session]:
        """A transaction that takes effect once, however often its command is delivered."""
        with self.database.writing() as session:
            if not self.claim(session):
                raise Repeated("That has already been done.")
            yield session


@singledispatch
def answer(request: Request, context: Context) -> object:
    """Each use case registers itself here, under the type of its request."""
    raise TypeError(f"No use case is registered for {type(request).__name__}")
