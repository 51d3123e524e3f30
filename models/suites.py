"""Suites, and what belongs to one besides its evaluations."""

import datetime as dt
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from models.base import NEVER_REUSE_IDS, Base, Id, SuiteId

WORKSPACE = ""
"""The scope of a suite that is not private to a channel."""


class SuiteRow(Base):
    __tablename__ = "suites"
    __table_args__ = (UniqueConstraint("key", "scope"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    scope: Mapped[str]
    key: Mapped[str]
    """The name with its letter case folded."""
    name: Mapped[str]
    home: Mapped[str | None]
    """The channel that it was private to, if it ever was."""
    about: Mapped[str | None]
    """What it is for, and whom to ask."""
    conventions: Mapped[dict[str, Any]]
    """The measures, k and level that it remembers for each kind of input."""
    answers: Mapped[dict[str, Any] | None]
    """What it was told of its files' columns, by their headers."""
    configured_at: Mapped[dt.datetime | None]
    """When `configure` last chose its measures."""
    main_series_id: Mapped[int | None]
    """Read it through `main_series`, since that series may have no evaluations."""
    next_series_id: Mapped[int | None]
    """After `configure` changed k or the level: the series that is main once it has a run."""
    directions: Mapped[dict[str, Any] | None]
    """Which way each of the team's own scores was declared to be better."""
    quotes: Mapped[bool] = mapped_column(server_default=false())
    """Its alerts and reports may give items' text."""
    traffic: Mapped[bool | None]
    """Its cases are a sample of what came, and no test set. Null if nobody has said."""
    pinned: Mapped[bool] = mapped_column(server_default=false())
    """Someone chose the main series, so no other displaces it."""
    named_by_guest: Mapped[bool | None]
    """None if it was named before this was kept."""
    deleted_at: Mapped[dt.datetime | None]
    """Nobody can reach it until it is restored. Its name stays taken."""

    @property
    def is_a_channels_own(self) -> bool:
        """It has what was recorded in its channel without a suite's name."""
        return self.name == self.home

    def is_open_to(self, channel: str) -> bool:
        return self.scope in (WORKSPACE, channel)


class LanguageRow(Base):
    """The language that someone in Slack chose."""

    __tablename__ = "languages"

    person: Mapped[str] = mapped_column(primary_key=True)
    language: Mapped[str]


class JudgmentsRow(Base):
    __tablename__ = "judgments"
    __table_args__ = (UniqueConstraint("suite_id", "version"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    suite_id: Mapped[SuiteId]
    version: Mapped[int | None]
    """From 1 up. None for judgments that serve only the evaluations which came with them."""
    blob: Mapped[str] = mapped_column(ForeignKey("blobs.digest"))
    """The file, as it was sent."""
    last_edit: Mapped[int] = mapped_column(server_default="0")
    """The team's edits up to this one lie over the file."""
    queries: Mapped[int]
    grades: Mapped[int]
    at: Mapped[dt.datetime]
    author: Mapped[str]
    note: Mapped[str | None]
    """For a version that an edit made: what was done, and why."""
    link: Mapped[str | None]


class EditRow(Base):
    """One person's change to a suite's judgments. Rows are only added, so two lose nothing."""

    __tablename__ = "edits"
    __table_args__ = (Index(None, "suite_id", "id"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    suite_id: Mapped[SuiteId]
    kind: Mapped[str]
    query: Mapped[str]
    document: Mapped[str | None]
    grade: Mapped[float | None]
    filed: Mapped[float | None]
    """The grade that the suite's file had. Once the file has another, this one ends."""
    ends: Mapped[int | None]
    """The earlier edit that it ends."""
    at: Mapped[dt.datetime]
    author: Mapped[str]
    note: Mapped[str | None]


class QueryTextRow(Base):
    __tablename__ = "query_texts"

    suite_id: Mapped[SuiteId] = mapped_column(primary_key=True)
    query: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    slices: Mapped[str | None]
    """Their names, with a tab between each two."""


class DocumentTextRow(Base):
    __tablename__ = "document_texts"

    suite_id: Mapped[SuiteId] = mapped_column(primary_key=True)
    document: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str | None]
    snippet: Mapped[str | None]
    link: Mapped[str | None]


class TokenRow(Base):
    __tablename__ = "tokens"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Id]
    suite_id: Mapped[SuiteId]
    digest: Mapped[str] = mapped_column(unique=True)
    at: Mapped[dt.datetime]
    author: Mapped[str]
    expires_at: Mapped[dt.datetime | None]
    used_at: Mapped[dt.datetime | None]
    revoked_at: Mapped[dt.datetime | None]
    revoked_because: Mapped[str | None]
    made_while_shared: Mapped[bool] = mapped_column(server_default=false())
    """Its suite was the whole workspace's then, so its maker may be in none of its channels."""
