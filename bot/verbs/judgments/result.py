"""A suite's versions of its judgments, what one of them changed, and its queries."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.commands.requests import Undo
from bot.files.hints import Reading
from bot.metrics.text import QueryText
from bot.values.people import Author
from bot.values.suites import Suite


@dataclass(frozen=True)
class Version:
    number: int
    queries: int
    grades: int
    at: dt.datetime
    days_old: int
    author: Author
    note: str | None
    link: str | None


@dataclass(frozen=True)
class GradeChange:
    query: str
    document: str
    before: float | None
    after: float | None
    author: Author | None = None
    """None if it came with a file."""
    note: str | None = None


@dataclass(frozen=True)
class Difference:
    version: Version
    added: tuple[str, ...]
    removed: tuple[str, ...]
    """These two are queries."""
    changed: tuple[GradeChange, ...]
    """Of the queries that both versions have."""
    texts: Mapping[str, str]


@dataclass(frozen=True)
class Versions:
    suite: Suite
    versions: tuple[Version, ...]
    """Newest first."""
    pending: int
    saved: bool | None = None
    """After a file was given: whether it made a new version."""
    readings: tuple[Reading, ...] = ()
    difference: Difference | None = None
    waiting: tuple[str, ...] = ()
    """Queries that the team added, and the main series has not been asked."""
    warnings: Sequence[str] = ()
    undo: Undo | None = None


@dataclass(frozen=True)
class SuiteQueries:
    suite: Suite
    queries: Mapping[str, QueryText]
    may_be_quoted: bool
    """All are judged, so none is a table's case, or their suite has quote=yes."""
