"""A series' values at one time: an evaluation's, or the means of a period."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.metrics.intervals import Interval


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
