"""The evaluations that go into one file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from bot.commands.requests import Export
from bot.store.series import LIVE, OLDEST_FIRST, PLACE
from bot.store.window import Window
from models import EvaluationRow, SeriesRow, SuiteRow

_PAGE = 5_000


@dataclass(frozen=True)
class Selection:
    name: str
    """The suite's, or the pattern."""
    suites: Sequence[SuiteRow]
    series: Sequence[SeriesRow]
    window: Window
    request: Export

    def size(self, session: Session) -> int:
        counting = select(func.count()).where(self.window.holds)
        return sum(session.scalar(counting.where(self._of(each))) or 0 for each in self.suites)

    def pages(self, session: Session, *columns: Any) -> Iterator[tuple[SuiteRow, Sequence[Any]]]:
        """Suite by suite, oldest first, and a few thousand rows at a time."""
        connection, known = session.connection(), {each.id for each in self.series}
        for suite in self.suites:
            query = select(EvaluationRow.id, EvaluationRow.at, EvaluationRow.series_id, *columns)
            query = query.where(self._of(suite), EvaluationRow.at < self.window.end)
            query = query.order_by(*OLDEST_FIRST).limit(_PAGE)
            page = connection.execute(query.where(EvaluationRow.at >= self.window.start)).all()
            while page:
                yield suite, [row for row in page if row.series_id in known]  # One may be newer.
                page = connection.execute(query.where((page[-1].at, page[-1].id) < PLACE)).all()

    def _of(self, suite: SuiteRow) -> ColumnElement[bool]:
        wanted = (EvaluationRow.suite_id == suite.id) & LIVE
        if self.request.tag:
            wanted &= EvaluationRow.series_id.in_([each.id for each in self.series])
        if self.request.id:
            wanted &= EvaluationRow.id == self.request.id
        return wanted
