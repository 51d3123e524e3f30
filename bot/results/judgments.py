"""A suite's judgments, and the work of adding to them."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

from bot.results.evaluations import Evaluation
from bot.results.suites import Author, Suite


@dataclass(frozen=True)
class Version:
    number: int
    queries: int
    grades: int
    at: dt.datetime
    days_old: int
    author: Author


@dataclass(frozen=True)
class Versions:
    suite: Suite
    versions: tuple[Version, ...]
    """Newest first."""
    pending: int
    saved: bool | None = None
    """After a file was given: whether it made a new version."""


@dataclass(frozen=True)
class Unjudged:
    query: str
    document: str
    rank: int


@dataclass(frozen=True)
class Judging:
    suite: Suite
    runs: tuple[int, ...]
    depth: int
    level: float
    offered: tuple[Unjudged, ...]
    remaining: int
    pending: int


@dataclass(frozen=True)
class Relabelled:
    suite: Suite
    version: int
    graders: Mapping[Author, int]
    disputed: tuple[str, ...]
    runs: tuple[tuple[Evaluation, Mapping[str, float | None]], ...]
    """Each evaluation as stored, with its scores under the new version."""
