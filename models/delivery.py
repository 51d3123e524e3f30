"""What makes work happen once, later, or in a channel."""

import datetime as dt
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from models.base import NEVER_REUSE_IDS, Base, Id, SuiteId


class WorkspaceRow(Base):
    """The one Slack workspace that this database serves."""

    __tablename__ = "workspace"

    id: Mapped[Id]
    team: Mapped[str]


class ReceiptRow(Base):
    """Proof that a command has taken effect, written in the same transaction as the effect."""

    __tablename__ = "receipts"

    key: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[dt.datetime]
    fingerprint: Mapped[str | None]
    evaluation_id: Mapped[int | None]


class DraftRow(Base):
    """A command that is too long for its button."""

    __tablename__ = "drafts"

    key: Mapped[str] = mapped_column(primary_key=True)
    owner: Mapped[str]
    command: Mapped[str]
    expires_at: Mapped[dt.datetime]


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (Index(None, "finished_at", "kind", "queue", "id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    kind: Mapped[str]
    queue: Mapped[str | None]
    """Jobs of one queue run one at a time, in order."""
    payload: Mapped[dict[str, Any]]
    due_at: Mapped[dt.datetime]
    """When it may next be taken: after its back-off, or when its lease runs out."""
    fence: Mapped[int]
    """How many times it has been taken. Only the newest taker can change it."""
    finished_at: Mapped[dt.datetime | None]
    error: Mapped[str | None]


class WatchRow(Base):
    __tablename__ = "watches"
    __table_args__ = (UniqueConstraint("suite_id", "channel", "tag"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    suite_id: Mapped[SuiteId]
    channel: Mapped[str]
    tag: Mapped[str] = mapped_column(server_default="")
    """If set, it is of that tag's series alone, as `tag=` names them."""
    every: Mapped[bool]
    floors: Mapped[dict[str, Any]]
    ceilings: Mapped[dict[str, Any] | None]
    slice: Mapped[str | None]
    """If set, its floors are of this slice, and it hears of no other slice's drop."""
    mentions: Mapped[list[str] | None]
    """The Slack IDs of the people and groups that an alert mentions."""
    allows_outsiders: Mapped[bool] = mapped_column(server_default=false())
    """Someone agreed that people of another organisation may read its posts."""
    paused: Mapped[bool] = mapped_column(server_default=false())
    report: Mapped[str] = mapped_column(server_default="weekly")
    """How often the channel gets a report of the suite: daily, weekly, monthly or no."""
    pattern: Mapped[str | None]
    """The channel's pattern that it follows from, if nobody named the suite."""
    at: Mapped[dt.datetime]
    author: Mapped[str]


class PatternRow(Base):
    """A channel's wish to watch every suite whose name fits, now or later."""

    __tablename__ = "patterns"
    __table_args__ = (UniqueConstraint("channel", "pattern"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    channel: Mapped[str]
    pattern: Mapped[str]
    settings: Mapped[dict[str, Any]]
    """The columns of each watch that follows from it."""
    at: Mapped[dt.datetime]


class AlertRow(Base):
    """One stretch of bad evaluations, as told to one channel in one thread."""

    __tablename__ = "alerts"
    __table_args__ = (Index(None, "watch_id", "series_id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    watch_id: Mapped[int] = mapped_column(ForeignKey("watches.id", ondelete="CASCADE"))
    series_id: Mapped[int] = mapped_column(ForeignKey("series.id", ondelete="CASCADE"))
    thread: Mapped[str | None]
    muted: Mapped[bool]
    taken_by: Mapped[str | None]
    onset: Mapped[int | None]
    """The evaluation where its drop began. None if only a floor raised it."""
    raised_by: Mapped[int | None]
    headline: Mapped[str | None]
    closed_at: Mapped[dt.datetime | None]
    ending: Mapped[str | None]
