"""Both databases, with their usual durability."""

import tempfile
from pathlib import Path

from tests.support.postgres import Postgres


def each_database():
    with tempfile.TemporaryDirectory() as folder:
        yield "SQLite", f"sqlite:///{folder}/evalbot.db", Path(folder)
    with tempfile.TemporaryDirectory() as folder, Postgres(durable=True) as postgres:
        yield "Postgres", postgres.new_database(), Path(folder)
