"""A series over time."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.analysis.events import Event
from bot.commands.periods import CalendarUnit, Days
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

    def like_for_like(self, name: str) -> float:
        """As it would be under the judgments of the window's end."""
        return self.measures[name].mean + self.shifts.get(name, 0)


@dataclass(frozen=True)
class TrendLine:
    suite: Suite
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
    days: Days
    measures: tuple[str, ...]
    by: CalendarUnit | None
    """None: a point for each evaluation."""
    coarsened_from: CalendarUnit | None
    lines: tuple[TrendLine, ...]
    others: tuple[Series, ...]
    events: tuple[Event, ...]
    """Of the first line, oldest first."""

    @property
    def suite(self) -> Suite:
        return self.lines[0].suite
