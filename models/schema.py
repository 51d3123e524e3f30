"""Bringing a database's schema up to date."""

from importlib import resources

import sqlalchemy as sa

from models.engine import WRITING

_MIGRATION_LOCK = 0x6576616C  # "eval"


class NewerSchema(Exception):
    """The database has a revision that this program does not know."""


class ForeignSchema(Exception):
    """Another application keeps its tables, and its Alembic revision, in the same place."""


def revisions() -> list[str]:
    """Oldest first. Files are named `0001_what.py`, so that finding them needs no Alembic."""
    files = resources.files("migrations").joinpath("versions").iterdir()
    return sorted(file.name.partition("_")[0] for file in files if file.name[:4].isdigit())


def revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if revision not in (None, revisions()[-1]) and not sa.inspect(connection).has_table("receipts"):
        raise ForeignSchema
    if revision is not None and revision not in revisions():
        raise NewerSchema(revision)
    return revision


def migrate(engine: sa.Engine) -> None:
    """Applies what is missing in one transaction, under a lock that other starters wait for."""
    with engine.connect() as connection:
        if revision_of(connection) == revisions()[-1]:
            return
    from alembic import command
    from alembic.config import Config

    with engine.execution_options(**{WRITING: True}).begin() as connection:
        if engine.dialect.name == "postgresql":
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "migrations:.")
        command.upgrade(config, "head")
