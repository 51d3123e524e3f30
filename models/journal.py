"""The journal: who did what, and what it changed."""

import datetime as dt
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from models.base import NEVER_REUSE_IDS, Base, Id, partial_index


class JournalRow(Base):
    """One transaction of an action. An upload, or a gate, takes several."""

    __tablename__ = "journal"
    __table_args__ = (
        Index(None, "suite_id", "id"),
        Index(None, "author", "at"),
        partial_index("ix_journal_listed", "listed", "suite_id", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    suite_id: Mapped[int | None] = mapped_column(ForeignKey("suites.id", ondelete="CASCADE"))
    action: Mapped[str | None]
    """The same for all of one action's steps. None once it is too old to be undone."""
    at: Mapped[dt.datetime]
    author: Mapped[str]
    place: Mapped[str]
    """The channel, or empty."""
    what: Mapped[str | None]
    template: Mapped[dict[str, Any] | None]
    """From which `what` can be told in another language."""
    listed: Mapped[bool]
    """`history` names it among the suite's changes."""
    changes: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
