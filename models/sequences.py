"""The counters behind IDs. A copy of a database needs them, so that no purged ID is given again."""

from sqlalchemy import Connection, func, text

from models.base import Base

_COUNTED = [
    table.name for table in Base.metadata.sorted_tables if table.autoincrement_column is not None
]


def last_ids(connection: Connection) -> dict[str, int]:
    if connection.dialect.name == "sqlite":
        return dict(connection.execute(text("SELECT name, seq FROM sqlite_sequence")).all())
    last = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id')::regclass)")
    return {name: connection.scalar(last, {"name": name}) or 0 for name in _COUNTED}


def resume_ids(connection: Connection, last: dict[str, int]) -> None:
    for name in _COUNTED:
        highest = connection.scalar(func.max(Base.metadata.tables[name].c.id).select()) or 0
        values = {"name": name, "last": max(highest, last.get(name, 0))}
        if connection.dialect.name == "sqlite":
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
        elif values["last"]:
            restart = "SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"
            connection.execute(text(restart), values)
