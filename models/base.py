"""What every table shares."""

import datetime as dt
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, Text, text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from models.types import Moment

Id = Annotated[int, mapped_column(primary_key=True)]
Count = Annotated[int, mapped_column(BigInteger)]
SuiteId = Annotated[int, mapped_column(ForeignKey("suites.id", ondelete="CASCADE"))]

NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
"""For tables whose IDs stand in old messages, which must not come to mean another row."""


def partial_index(name: str, where: str, *columns: str) -> Index:
    """Migrations make it. To name Postgres here would load its dialect into every command."""
    return Index(name, *columns, sqlite_where=text(where))


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        float: Double,
        dt.datetime: Moment,
        dict[str, Any]: JSON(none_as_null=True),
        list[str]: JSON,
    }
