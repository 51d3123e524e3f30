"""Alembic's entry point. The program passes its connection; the alembic command reads the URL."""

import os

from alembic import context
from sqlalchemy import Connection, Engine

from models import Base
from models.engine import create_engine


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        render_as_batch=True,
        transactional_ddl=True,
    )
    with context.begin_transaction():
        context.run_migrations()


given = context.config.attributes.get("connection")
if isinstance(given, Connection):
    run(given)
else:
    engine: Engine = given or create_engine(os.environ["EVALBOT_DATABASE_URL"])
    with engine.begin() as connection:
        run(connection)
