"""Transactions, with the database's failures turned into ones that a user can be told."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from sqlalchemy import Connection, exc
from sqlalchemy.orm import Session

from bot.errors import InDoubt, Unavailable
from models.engine import LOCK_WAIT_SECONDS, WRITING, create_engine
from models.schema import NewerSchema, migrate, revision_of, revisions

log = logging.getLogger(__name__)


class Database:
    """It connects, and applies any migrations, when it is first used."""

    def __init__(self, url: str) -> None:
        self.engine = create_engine(url)
        self._writer = self.engine.execution_options(**{WRITING: True})
        self._migrated = False
        # SQLite's own wait for its lock is a sleep and a retry, so threads queue here instead.
        self._turn = threading.Lock() if self.engine.dialect.name == "sqlite" else None

    def migrate(self) -> None:
        if not self._migrated:
            with self._opening():
                migrate(self.engine)
            self._migrated = True

    def pending_migrations(self) -> int:
        """Applies none."""
        with self._opening(), self.engine.connect() as connection:
            return sum(revision > (revision_of(connection) or "") for revision in revisions())

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            with self._translating():
                yield
        except NewerSchema as revision:
            raise Unavailable(
                f"The database is at revision {revision}, which is newer than this evalbot. "
                "Upgrade evalbot. Nothing was changed."
            ) from None
        except OSError as error:
            raise Unavailable(f"The database's folder can't be made: {error.strerror}.") from None

    @contextmanager
    def reading(self) -> Iterator[Session]:
        self.migrate()
        with self._translating(), Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits when the block ends. Nothing may be called saved before that."""
        self.migrate()
        turn = self._taking(self._turn) if self._turn else nullcontext()
        with turn, self._translating(), Session(self._writer, expire_on_commit=False) as session:
            yield session
            session.flush()
            try:
                session.commit()
            except exc.DBAPIError as error:
                if not error.connection_invalidated:
                    raise
                raise InDoubt("The database went away while saving.") from error

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement in it sees the same moment."""
        self.migrate()
        with self._translating(), self.engine.connect() as connection:
            if connection.dialect.name == "postgresql":
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    @staticmethod
    @contextmanager
    def _taking(turn: threading.Lock) -> Iterator[None]:
        if not turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise Unavailable("The database is busy. Try again in a moment.")
        try:
            yield
        finally:
            turn.release()

    @staticmethod
    @contextmanager
    def _translating() -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError) as error:
            outage = exc.OperationalError | exc.InterfaceError | exc.TimeoutError
            if not isinstance(error, outage) and type(error) is not exc.DatabaseError:
                raise
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            log.warning("The database could not be used: %s", cause)
            raise Unavailable("The database could not be reached. Try again later.") from error
