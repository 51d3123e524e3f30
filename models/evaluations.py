"""Evaluations, the series that they fall in, their scores and their stored input."""

import datetime as dt
from typing import Any

from sqlalchemy import ForeignKey, Index, PrimaryKeyConstraint, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from models.base import NEVER_REUSE_IDS, Base, Count, Id, SuiteId, partial_index


class SeriesRow(Base):
    """An absent k is 0 and an absent text is empty, since a unique constraint ignores nulls."""

    __tablename__ = "series"
    __table_args__ = (
        UniqueConstraint("suite_id", "kind", "k", "level", "query", "positive", "tag"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    suite_id: Mapped[SuiteId]
    kind: Mapped[str]
    k: Mapped[int]
    level: Mapped[float]
    query: Mapped[str]
    positive: Mapped[str]
    tag: Mapped[str]
    size: Mapped[int]
    """How many of its evaluations are not deleted. It changes only under the suite's lock."""


class BlobRow(Base):
    """Large content, compressed, stored once under the SHA-256 of its uncompressed bytes."""

    __tablename__ = "blobs"
    __table_args__ = (partial_index("ix_blobs_base", "base IS NOT NULL", "base"),)

    digest: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]
    base: Mapped[str | None]
    """The blob that this one is a patch on. It is no foreign key, since a backup has no order."""


class EvaluationRow(Base):
    __tablename__ = "evaluations"
    __table_args__ = (
        partial_index("ix_evaluations_of_suite", "deleted_at IS NULL", "suite_id", "at", "id"),
        partial_index("ix_evaluations_of_series", "deleted_at IS NULL", "series_id", "at", "id"),
        partial_index(
            "ix_evaluations_by_author", "deleted_at IS NULL", "suite_id", "author", "at", "id"
        ),
        partial_index(
            "ix_evaluations_noted",
            "deleted_at IS NULL AND note IS NOT NULL",
            "suite_id",
            "at",
            "id",
        ),
        partial_index("ix_evaluations_relabelled", "shift_from IS NOT NULL", "series_id", "at"),
        partial_index(
            "ix_evaluations_baselines", "baseline_at IS NOT NULL", "suite_id", "baseline_at"
        ),
        partial_index("ix_evaluations_input", "input IS NOT NULL", "input"),
        partial_index("ix_evaluations_sheet", "sheet IS NOT NULL", "sheet"),
        # Erasing a suite, a series or judgments looks for all their rows, the deleted ones too.
        Index(None, "suite_id"),
        Index(None, "series_id", "id"),
        partial_index("ix_evaluations_judgments", "judgments_id IS NOT NULL", "judgments_id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    suite_id: Mapped[SuiteId]
    series_id: Mapped[int] = mapped_column(ForeignKey("series.id", ondelete="CASCADE"))
    at: Mapped[dt.datetime]
    recorded_at: Mapped[dt.datetime]
    author: Mapped[str]
    note: Mapped[str | None]
    commit: Mapped[str | None]
    link: Mapped[str | None]
    params: Mapped[dict[str, Any] | None]
    """The settings that it was made with, as text."""

    tp: Mapped[Count]
    fp: Mapped[Count | None]
    fn: Mapped[Count | None]
    tn: Mapped[Count | None]
    measures: Mapped[dict[str, Any]]
    chosen: Mapped[list[str]]
    unanswered: Mapped[float | None]
    """A run's share of judged queries with no results."""
    coverage: Mapped[dict[str, Any] | None]
    """For each measure that can lose cases: how many items, or what share of queries, it is of."""
    worths: Mapped[dict[str, Any] | None]
    """How many right-or-wrong cases each measure is as sure as. Null where the counts say."""
    details: Mapped[dict[str, Any]]
    """Intervals, warnings, and what is particular to its kind of input."""
    input: Mapped[str | None] = mapped_column(ForeignKey("blobs.digest"))
    query_scores: Mapped[str | None] = mapped_column("sheet", ForeignKey("blobs.digest"))
    judgments_id: Mapped[int | None] = mapped_column(ForeignKey("judgments.id"))
    bypassed_id: Mapped[int | None]
    """The suite's judgments at the time, if its own removed or changed any of their grades."""
    replaces: Mapped[int | None]
    """The earlier copy of its day of traffic, which was deleted as it came."""
    gate: Mapped[str | None]
    """If a gate recorded it: pending, passed or failed."""
    build: Mapped[bool] = mapped_column(server_default=false())
    """A gate recorded it, under a tag that was not the main series'."""
    slices: Mapped[dict[str, Any] | None]
    """Those that came with a gate's evaluation, for queries that its suite had in none."""
    variances: Mapped[dict[str, Any] | None]
    """Each measure's sampling variance, going by the cases that it shared with the one before."""

    # What was measured never changes. The columns below say how it stands among the others.
    drift: Mapped[dict[str, Any]] = mapped_column("standing")
    slice_drop: Mapped[dict[str, Any] | None]
    """The drop of one slice that it is part of."""
    repeated: Mapped[bool] = mapped_column(server_default=false())
    """It has the day, the scores and the status of the one before, so drift passes over it."""
    shift_from: Mapped[int | None]
    """The evaluation before it, if that had other cases, labels or weights."""
    shift: Mapped[dict[str, Any] | None]
    """What that change of the test did to each measure. Null if it can't be known."""
    arrivals: Mapped[dict[str, Any] | None]
    """How many `cases` it has that the one before did not. If it has old ones too, also the new
    ones' `measures`, `worths` and `slices`."""
    accepted: Mapped[bool]
    baseline_at: Mapped[dt.datetime | None]
    deleted_at: Mapped[dt.datetime | None]

    @property
    def is_a_fresh_sample(self) -> bool:
        """It shares no case with the one before."""
        return self.arrivals is not None and "measures" not in self.arrivals

    @property
    def place(self) -> tuple[dt.datetime, int]:
        """Evaluations are in the order of this."""
        return self.at, self.id


class CaseColumnRow(Base):
    """One column of an evaluation's texts, such as its cases' IDs, questions or answers."""

    __tablename__ = "case_columns"
    __table_args__ = (Index(None, "blob"),)

    evaluation_id: Mapped[int] = mapped_column(
        ForeignKey("evaluations.id", ondelete="CASCADE"), primary_key=True
    )
    place: Mapped[int] = mapped_column(primary_key=True)
    role: Mapped[str]
    name: Mapped[str]
    blob: Mapped[str] = mapped_column(ForeignKey("blobs.digest"))


class ScoreRow(Base):
    """The measures of evaluations that are not deleted, again, laid out for trends."""

    __tablename__ = "scores"
    __table_args__ = (
        # A trend reads this key's index and nothing else: on Postgres it includes the value.
        PrimaryKeyConstraint("series_id", "measure", "at", "evaluation_id"),
        {"sqlite_with_rowid": False},
    )

    series_id: Mapped[int] = mapped_column(ForeignKey("series.id", ondelete="CASCADE"))
    measure: Mapped[str]
    at: Mapped[dt.datetime]
    evaluation_id: Mapped[int]
    value: Mapped[float | None]
