"""One case, before and after."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from bot.commands.requests import Inspect
from bot.metrics.text import DocumentText
from bot.values.cases import QueryChange
from bot.values.suites import Suite

T = TypeVar("T")


@dataclass(frozen=True)
class Hit:
    document: str
    about: DocumentText
    grade: float | None


@dataclass(frozen=True)
class QueryPoint:
    id: int
    at: dt.datetime
    measures: Mapping[str, float | None]


@dataclass(frozen=True)
class Ranking:
    """What only a run's query has."""

    level: float
    scale: Mapping[float, str | None]
    change: QueryChange
    before: tuple[Hit, ...]
    after: tuple[Hit, ...]
    missing: tuple[Hit, ...]
    """Relevant, and not retrieved. The best come first."""
    points: tuple[QueryPoint, ...]
    """Oldest first."""


@dataclass(frozen=True)
class Side:
    """The case in one evaluation."""

    text: str | None
    scores: Mapping[str, float | None]
    fields: Mapping[str, str]
    labels: tuple[str, str] | None
    """Its true class, and what it was called."""


@dataclass(frozen=True)
class Walk:
    """Where the case stands in the list that led to it."""

    place: int | None
    """From 1. None if it is not on the list."""
    total: int
    following: str | None
    """What a button calls the next case."""


@dataclass(frozen=True)
class Inspection:
    request: Inspect
    """With what a button calls the case, and both evaluations."""
    suite: Suite
    id: str
    text: str | None
    slices: tuple[str, ...]
    measure: str = ""
    before: Side | None = None
    after: Side | None = None
    """Each is None if that evaluation did not score the case."""
    ranking: Ranking | None = None
    walk: Walk = Walk(None, 0, None)
    text_is_public: bool = True
    fields_are_public: bool = False

    @property
    def scores(self) -> dict[str, tuple[float | None, float | None]]:
        return _side_by_side(*(each.scores if each else {} for each in (self.before, self.after)))

    @property
    def fields(self) -> dict[str, tuple[str | None, str | None]]:
        """A cell is blank if the file's was, and None if the evaluation has no such column."""
        both = _side_by_side(*(each.fields if each else {} for each in (self.before, self.after)))
        return {name: cells for name, cells in both.items() if any(cells)}


def _side_by_side(
    before: Mapping[str, T], after: Mapping[str, T]
) -> dict[str, tuple[T | None, T | None]]:
    return {name: (before.get(name), after.get(name)) for name in (*after, *before)}
