"""Transactions, with the database's failures turned into ones that a user can be told."""

import logging
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import Connection, exc
from sqlalchemy.orm import Session
from sqlalchemy.orm import exc as orm_exc

from bot.errors import Conflict, InDoubt, Unavailable
from bot.translation import phrase, say
from models.engine import LOCK_WAIT_SECONDS, READ_ONLY, WRITING, create_engine
from models.schema import ForeignSchema, NewerSchema, migrate, revision_of, revisions

log = logging.getLogger(__name__)

_LONGER_THAN_A_RETRY = 0.12
"""In seconds. A process that waits for SQLite's lock tries for it every 0.1."""
_READ_ONLY = phrase(
    "The database is read-only, as a standby is after a failover, so nothing can be saved."
)
_NO_PRIVILEGE = phrase(
    "The database's role lacks a privilege. As its owner, run GRANT USAGE, CREATE ON SCHEMA "
    "public TO that role, and grant it any tables that another role made."
)


class ReadOnly(Unavailable):
    pass


class RowGone(Conflict):
    """A row went between two statements, to a delete or a purge."""


def _row_gone(error: Exception) -> RowGone:
    """A bug would look the same, so the operator can see where it happened."""
    log.info("A row was not there", exc_info=error)
    return RowGone(say("Something that this needed was deleted meanwhile. Try again."))


class Database:
    """It connects, and applies any migrations, when it is first used."""

    def __init__(self, url: str, silence: float = 3_600) -> None:
        self.engine = create_engine(url, silence)
        self._is_postgres = self.engine.dialect.name == "postgresql"
        # On Postgres each statement has a snapshot of its own anyway. So reading needs no
        # transaction, and none is left idle while a run is scored.
        self._reader = (
            self.engine.execution_options(isolation_level="AUTOCOMMIT")
            if self._is_postgres
            else self.engine
        )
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

    def check_can_write(self, to_migrate: bool = False) -> None:
        """Writes nothing."""
        with self._translating(), self._reader.connect() as connection:
            if not self._is_postgres:
                path = Path(self.engine.url.database or "")
                if path.exists() and not os.access(path, os.W_OK):
                    raise ReadOnly(_READ_ONLY)
            elif connection.exec_driver_sql("SHOW transaction_read_only").scalar() == "on":
                connection.invalidate()  # The address may lead to the new primary by now.
                raise ReadOnly(_READ_ONLY)
            elif (
                to_migrate
                and not connection.exec_driver_sql(
                    "SELECT has_schema_privilege(current_schema(), 'CREATE')"
                ).scalar()
            ):
                raise Unavailable(_NO_PRIVILEGE)

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            with self._translating():
                yield
        except NewerSchema as revision:
            raise Unavailable(
                say(
                    "The database is at revision {revision}, which is newer than this evalbot. "
                    "Upgrade evalbot. Nothing was changed.",
                    revision=revision,
                )
            ) from None
        except ForeignSchema:
            raise Unavailable(
                say(
                    "Another application's alembic_version is in this database, and nothing was "
                    "changed. Give evalbot a database of its own, or a schema: run ALTER ROLE "
                    "evalbot SET search_path = NAME."
                )
            ) from None
        except OSError as error:
            raise Unavailable(
                say("The database's folder can't be made: {cause}.", cause=error.strerror)
            ) from None

    @contextmanager
    def reading(self) -> Iterator[Session]:
        self.migrate()
        with self._translating(), Session(self._reader) as session:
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
                raise InDoubt(say("The database went away while saving.")) from error

    def let_others_write(self) -> None:
        """Call it between the transactions of long work. SQLite keeps no queue for its lock."""
        if not self._is_postgres:
            time.sleep(_LONGER_THAN_A_RETRY)

    def empty_its_log(self) -> None:
        """While a server has it open, SQLite's write-ahead log keeps pages that were erased."""
        if self._is_postgres:
            return
        with self._translating(), closing(self.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            [(was_kept_waiting, _, _)] = cursor.fetchall()
        if was_kept_waiting:
            raise Unavailable(
                "It is erased from the database, but something is still reading the copy in "
                "SQLite's log. Run this again once that has ended."
            )

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement in it sees the same moment."""
        self.migrate()
        with self._translating(), self.engine.connect() as connection:
            if self._is_postgres:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    @staticmethod
    @contextmanager
    def _taking(turn: threading.Lock) -> Iterator[None]:
        if not turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise Unavailable(say("The database is busy. Try again in a moment."))
        try:
            yield
        finally:
            turn.release()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (exc.NoResultFound, orm_exc.ObjectDeletedError, orm_exc.StaleDataError) as error:
            raise _row_gone(error) from error
        except (exc.DBAPIError, exc.TimeoutError) as error:
            original = getattr(error, "orig", None)
            code = getattr(original, "sqlstate", None) or getattr(
                original, "sqlite_errorname", None
            )
            if code in (READ_ONLY, "SQLITE_READONLY"):
                raise ReadOnly(_READ_ONLY) from None
            if code in ("42501", "3F000"):
                raise Unavailable(_NO_PRIVILEGE) from None
            if code in ("23503", "SQLITE_CONSTRAINT_FOREIGNKEY"):
                raise _row_gone(error) from error
            if option := re.search(r"(?:connection option|startup parameter)[^\n]*", str(original)):
                raise Unavailable(
                    say(
                        "EVALBOT_DATABASE_URL has a {option}, which the database does not take. "
                        "Remove it. To choose a schema, run ALTER ROLE evalbot SET search_path = "
                        "NAME.",
                        option=option[0],
                    )
                ) from None
            outage = exc.OperationalError | exc.InterfaceError | exc.TimeoutError
            if not isinstance(error, outage) and type(error) is not exc.DatabaseError:
                raise
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            log.warning("The database could not be used: %s", cause)
            raise Unavailable(say("The database could not be reached. Try again later.")) from error
