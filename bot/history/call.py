"""What every use case is given, and the table that finds the use case for a request."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import singledispatch

from sqlalchemy.orm import Session

from bot.commands.requests import Request
from bot.errors import Repeated
from bot.history.database import Database
from bot.results.asker import Asker
from bot.scoring.material import Reader
from models import ReceiptRow
from models.engine import insert_if_new


@dataclass(frozen=True)
class Call:
    database: Database
    asker: Asker
    now: dt.datetime
    """In the configured time zone."""
    reader: Reader
    receipt: str | None = None
    fingerprint: str | None = None

    def local(self, moment: dt.datetime) -> dt.datetime:
        return moment.astimezone(self.now.tzinfo)

    def claim(self, session: Session) -> bool:
        """False if a command with this receipt has already taken effect."""
        return self.receipt is None or insert_if_new(
            session, ReceiptRow, key=self.receipt, at=self.now, fingerprint=self.fingerprint
        )

    @contextmanager
    def changing(self) -> Iterator[Session]:
        """A transaction that takes effect once, however often its command is delivered."""
        with self.database.writing() as session:
            if not self.claim(session):
                raise Repeated("That has already been done.")
            yield session


@singledispatch
def answer(request: Request, call: Call) -> object:
    """Each use case registers itself here, under the type of its request."""
    raise NotImplementedError(type(request).__name__)
