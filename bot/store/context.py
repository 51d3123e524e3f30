"""What every action is given."""

import datetime as dt
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy.orm import Session

from bot.commands.requests import Undo
from bot.errors import Repeated
from bot.files.reader import Reader
from bot.store import journal
from bot.store.database import Database
from bot.store.receipts import Receipt
from bot.translation import say
from bot.values.people import Asker


@dataclass(frozen=True)
class Context:
    database: Database
    asker: Asker
    now: dt.datetime
    """In the configured time zone."""
    reader: Reader
    server: str
    """Where the HTTP API is reached."""
    receipt: Receipt | None = None
    reply_to: Mapping[str, Any] | None = None
    """Where an answer that comes later should go. Only the door that set it reads it."""
    per_query: bool = False
    """Evaluations come with each query's scores."""
    action: str = field(default_factory=lambda: secrets.token_hex(6))
    """The journal's name for all that this request changes."""

    @property
    def undo(self) -> Undo:
        """What an Undo button asks."""
        return Undo(self.action)

    def local(self, moment: dt.datetime) -> dt.datetime:
        return moment.astimezone(self.now.tzinfo)

    def without_receipt(self) -> "Context":
        """For a second step, after the first has used the receipt."""
        return replace(self, receipt=None)

    def claim(self, session: Session) -> bool:
        """False if this command has already taken effect."""
        return self.receipt is None or self.receipt.claim(session, self.now)

    def claim_or_refuse(self, session: Session) -> None:
        if not self.claim(session):
            raise Repeated(say("That has already been done."))

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction whose changes go in the journal."""
        with (
            self.database.writing() as session,
            journal.keeping(session, self.action, self.asker, self.now),
        ):
            yield session

    @contextmanager
    def changing(self) -> Iterator[Session]:
        """The same, which takes effect once, however often its command is delivered."""
        with self.writing() as session:
            self.claim_or_refuse(session)
            yield session
