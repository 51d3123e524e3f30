"""A series over time."""

from dataclasses import dataclass

from bot.analysis.events import Event
from bot.commands.periods import CalendarUnit, Days
from bot.commands.requests import Trend
from bot.values.evaluation import Evaluation
from bot.values.points import Point
from bot.values.suites import Series, Suite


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
