"""A series over time."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.commands.periods import CalendarUnit
from bot.commands.requests import Trend
from bot.metrics.intervals import Interval
from bot.values.evaluation import Evaluation
from bot.values.suites import Series, Suite


@dataclass(frozen=True)
class Summary:
    """One measure's defined values in a period."""

    mean: float
    count: int
    low: float
    high: float


@dataclass(frozen=True)
class Point:
    """A period, or one evaluation. A period with no evaluations is a gap."""

    start: dt.datetime
    evaluations: int = 0
    measures: Mapping[str, Summary] = field(default_factory=dict)
    id: int | None = None
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    relabelled: bool = False
    shifts: Mapping[str, float] = field(default_factory=dict)
    """What later changes of judgments would add to each measure."""

    def value(self, name: str) -> float | None:
        return self.measures[name].mean if name in self.measures else None


@dataclass(frozen=True)
class Event:
    id: int
    at: dt.datetime
    what: Literal["dropped", "recovered", "improved", "judgments"]
    note: str | None
    measure: str | None = None
    ended_at: dt.datetime | None = None
    """Of a drop that is over."""


@dataclass(frozen=True)
class TrendLine:
    series: Series
    points: tuple[Point, ...]
    newest: Evaluation | None = None
    """The series' newest, if the window reaches it."""
    queries: int | None = None
    """How many queries a rescored line rests on: those that all of its runs were asked."""
    left_out: int = 0
    """How many older evaluations in the window it does not show."""


@dataclass(frozen=True)
class TrendLines:
    request: Trend
    suite: Suite
    measures: tuple[str, ...]
    by: CalendarUnit | None
    """None: a point for each evaluation."""
    coarsened_from: CalendarUnit | None
    lines: tuple[TrendLine, ...]
    others: tuple[Series, ...]
    events: tuple[Event, ...]
    """Of the first line, oldest first."""
