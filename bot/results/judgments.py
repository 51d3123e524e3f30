"""The versions of a suite's judgments."""

import datetime as dt
from dataclasses import dataclass

from bot.files.hints import Reading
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
    readings: tuple[Reading, ...] = ()
