"""What every test's database would otherwise do again: migrating, compiling and syncing."""

import sqlite3
from contextlib import closing

import sqlalchemy as sa

from bot.store.database import Database
from models import Base


def migrated(url):
    with closing(Database(url)) as database:
        database.migrate()
    return url


class CompiledStatements:
    """One cache for all engines. SQLAlchemy's keys begin with an engine's own dialect object."""

    def __init__(self):
        self._compiled = {}

    def get(self, key):
        dialect, *statement = key
        return self._compiled.get((dialect.name, *statement))

    def __setitem__(self, key, compiled):
        dialect, *statement = key
        self._compiled[(dialect.name, *statement)] = compiled


def share_compiled_statements():
    """Each command at the terminal makes an engine, and so does each bot that a test starts."""
    statements = CompiledStatements()

    @sa.event.listens_for(sa.Engine, "engine_connect")
    def use_them(connection):
        connection.execution_options(compiled_cache=statements)

    for mapper in Base.registry.mappers:
        mapper._compiled_cache = statements  # A flush uses this one instead.


def skip_syncing():
    """Only a power cut could tell. The tests' Postgres does not sync either."""

    @sa.event.listens_for(sa.Engine, "connect")
    def turn_off(connection, _):
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous = OFF")
