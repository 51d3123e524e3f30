"""Where some suites stand, and with a period, how they got there."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.analysis.courses import Course
from bot.analysis.overview import SuiteSummary
from bot.commands.periods import Days
from bot.commands.requests import Status
from bot.verbs.base.paging import Page


@dataclass(frozen=True)
class Entry:
    summary: SuiteSummary
    course: Course | None = None
    gain: float = 0
    """See `Course.gain`."""
    needs_attention: bool = False
    """Now. A period that is long over says nothing of that."""

    @property
    def urgency(self) -> tuple[object, ...]:
        """The worst sorts first, and what had no evaluations sorts last."""
        now = self.summary.urgency if self.needs_attention else None
        return not self.needs_attention, now, self.course is None, min(self.gain, 0), self.gain == 0


@dataclass(frozen=True)
class Report:
    request: Status
    days: Days | None
    """None with no period."""
    page: Page
    entries: Sequence[Entry]
    needing_attention: int
    """This and the next are of all the pages."""
    ended_lower: int
    deleted: Sequence[str] = ()
