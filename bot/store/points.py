"""Reading one series within a window, as a point for each evaluation or for each period."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from bot.commands import periods
from bot.commands.periods import CalendarUnit
from bot.scoring.evaluate import moment
from bot.store.context import Context
from bot.store.rows import scores_of
from bot.store.series import (
    ALWAYS_SCORED,
    COUNTED,
    LIVE,
    OLDEST_FIRST,
    measured_between,
    members,
)
from bot.values.points import Point, Summary
from bot.values.scores import Scores
from models import EvaluationRow, ScoreRow

MOST_SINGLE_POINTS = 20


_IN_RANGE = (
    (ScoreRow.series_id == bindparam("series"))
    & (ScoreRow.at >= bindparam("start"))
    & (ScoreRow.at < bindparam("end"))
)


_NEXT = select(func.min(ScoreRow.at)).where(_IN_RANGE, ScoreRow.measure == ALWAYS_SCORED)


_LAST = select(func.max(ScoreRow.at)).where(_IN_RANGE, ScoreRow.measure == ALWAYS_SCORED)


_SUMMARIES = (
    select(
        ScoreRow.measure,
        func.count(),
        func.avg(ScoreRow.value),
        func.count(ScoreRow.value),
        func.min(ScoreRow.value),
        func.max(ScoreRow.value),
    )
    .where(_IN_RANGE, ScoreRow.measure.in_(bindparam("measures", expanding=True)))
    .group_by(ScoreRow.measure)
)


@dataclass(frozen=True)
class Stretch:
    """Some measures of one series, from a start until an end."""

    series_id: int
    names: Sequence[str]
    start: dt.datetime
    end: dt.datetime


class SeriesReader(ABC):
    queries: int | None = None
    left_out = 0
    """These two are as in a `TrendLine`."""

    def __init__(self, session: Session, context: Context, stretch: Stretch) -> None:
        self.session, self.context = session, context
        self.series_id, self.names = stretch.series_id, stretch.names
        self.start, self.end = stretch.start, stretch.end

    @abstractmethod
    def singles(self) -> list[Point] | None:
        """A point for each evaluation, unless there are too many."""

    @abstractmethod
    def _means(self, start: dt.datetime, end: dt.datetime) -> Point: ...

    def between(self, start: dt.datetime, end: dt.datetime) -> Point:
        """The means of a part of its stretch."""
        return self._means(max(start, self.start), min(end, self.end))

    def days(self) -> int:
        first, last = self._edge(_NEXT, self.start), self._edge(_LAST, self.start)
        return (last - first).days if first and last else 0

    def fits(self, period: CalendarUnit, most: int) -> bool:
        return sum(1 for _ in islice(self._occupied(period), most + 1)) <= most

    def periods(self, period: CalendarUnit) -> list[Point]:
        """Every period from the first evaluation to the last, the empty ones as gaps."""
        occupied = {*self._occupied(period)}
        day, last = min(occupied, default=dt.date.max), max(occupied, default=dt.date.min)
        points = []
        while day <= last:
            following = periods.moved(day, 1, period)
            start, end = self._moment(day), self._moment(following)
            point = self.between(start, end) if day in occupied else Point(start)
            points.append(replace(point, start=start))
            day = following
        return points

    def _occupied(self, period: CalendarUnit) -> Iterator[dt.date]:
        """The first day of each period that has an evaluation."""
        start = self.start
        while at := self._edge(_NEXT, start):
            day = periods.start_of(self.context.local(at).date(), period)
            yield day
            start = self._moment(periods.moved(day, 1, period))

    def _point(self, row: EvaluationRow, scores: Scores) -> Point:
        values = {name: scores.measures.get(name) for name in self.names}
        measures = {name: Summary(v, 1, v, v) for name, v in values.items() if v is not None}
        intervals = {
            name: scores.intervals[name] for name in self.names if name in scores.intervals
        }
        return Point(self.context.local(row.at), 1, measures, row.id, intervals)

    def _edge(self, query: Select[dt.datetime], start: dt.datetime) -> dt.datetime | None:
        where = {"series": self.series_id, "start": start, "end": self.end}
        return self.session.connection().scalar(query, where)

    def _moment(self, day: dt.date) -> dt.datetime:
        return moment(day, self.context.now.tzinfo)


class StoredReader(SeriesReader):
    """Of the scores that were stored. It reads an index, however many evaluations there are."""

    def singles(self) -> list[Point] | None:
        query = members(self.series_id).where(measured_between(self.start, self.end))
        rows = self.session.scalars(
            query.order_by(*OLDEST_FIRST).limit(MOST_SINGLE_POINTS + 1)
        ).all()
        return [self._stored(row) for row in rows] if len(rows) <= MOST_SINGLE_POINTS else None

    def _means(self, start: dt.datetime, end: dt.datetime) -> Point:
        where = {"series": self.series_id, "start": start, "end": end}
        found = self.session.connection().execute(
            _SUMMARIES, where | {"measures": [*self.names, ALWAYS_SCORED]}
        )
        sizes, summaries = {}, {}
        for name, count, mean, defined, low, high in found:
            sizes[name] = count
            if low is not None and high is not None:
                summaries[name] = Summary(mean, defined, low, high)
        size = sizes.get(ALWAYS_SCORED, 0)
        if size == 0:
            return Point(start)
        if size == 1:
            lone = members(self.series_id).where(measured_between(start, end))
            return self._stored(self.session.scalars(lone.limit(1)).one())
        return Point(
            start,
            size,
            {name: summaries[name] for name in self.names if name in summaries},
            relabelled=any(start <= at < end for at, _, _ in self._marks),
            shifts=self._shifts_within(start, end, size),
        )

    @cached_property
    def _marks(self) -> list[tuple[dt.datetime, int, Mapping[str, float]]]:
        """Where the judgments changed, and what that did to each measure."""
        is_in_force = LIVE & (COUNTED | EvaluationRow.build)
        relabelled = select(
            EvaluationRow.at, EvaluationRow.id, EvaluationRow.shift, is_in_force
        ).where(
            EvaluationRow.series_id == self.series_id,
            EvaluationRow.shift_from.is_not(None),
            measured_between(self.start, self.end),
        )
        # With live rows only, or with no window, SQLite would take an index of the whole series.
        found = self.session.connection().execute(relabelled)
        return [(at, number, shift or {}) for at, number, shift, in_force in found if in_force]

    def _shifts_within(self, start: dt.datetime, end: dt.datetime, size: int) -> dict[str, float]:
        """For a period's mean, a change inside it counts for the share that came before."""
        shifts = dict.fromkeys(self.names, 0.0)
        for at, _, shift in self._marks:
            share = 1.0 if at >= end else 0.0
            if start < at < end:
                earlier = members(self.series_id).where(measured_between(start, at))
                share = (self.session.scalar(earlier.with_only_columns(func.count())) or 0) / size
            for name in shifts:
                shifts[name] += share * shift.get(name, 0)
        return shifts

    def _stored(self, row: EvaluationRow) -> Point:
        later = [shift for at, number, shift in self._marks if (at, number) > row.place]
        shifts = {name: sum(shift.get(name, 0) for shift in later) for name in self.names}
        point = self._point(row, scores_of(self.session, row))
        return replace(point, relabelled=row.shift_from is not None, shifts=shifts)
