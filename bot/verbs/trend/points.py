"""Reading one series within a window, as a point for each evaluation or for each period."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import fmean

from sqlalchemy import ColumnElement, Select, bindparam, func, select
from sqlalchemy.orm import Session

from bot.commands import periods
from bot.commands.periods import CalendarUnit
from bot.metrics.intervals import Interval
from bot.scoring.evaluate import moment
from bot.store.context import Context
from bot.store.measuring import scores_under
from bot.store.rows import scores_of
from bot.store.series import ALWAYS_SCORED, COUNTED, LIVE, OLDEST_FIRST, members, newest_first
from bot.values.scores import Scores
from bot.values.slices import Slice
from bot.verbs.trend.rescored import RescoredLine, rescored_line
from bot.verbs.trend.result import Point, Summary
from models import EvaluationRow, ScoreRow, SeriesRow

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


@dataclass
class SeriesReader:
    """Reads one series within a window."""

    session: Session
    context: Context
    series: SeriesRow
    names: Sequence[str]
    start: dt.datetime
    end: dt.datetime
    version_id: int | None
    within: Slice | None
    rescore: bool = False

    def __post_init__(self) -> None:
        self.rescored: RescoredLine | None = None
        self.left_out = 0
        if self.rescore or self.within:
            rows = newest_first(self.series.id).where(self._within())
            self.rescored = rescored_line(
                self.session, rows, self.version_id, self.names, self.within
            )
            total = self.session.scalar(rows.with_only_columns(func.count()).order_by(None)) or 0
            self.left_out = total - len(self.rescored.rows)
            self.start = self.rescored.rows[0].at if self.rescored.rows else self.end

    def singles(self) -> list[Point] | None:
        """A point for each evaluation, unless there are too many."""
        if self.rescored:
            points = self._rescored_points(self.rescored)
            return points if len(points) <= MOST_SINGLE_POINTS else None
        query = members(self.series.id).where(self._within()).order_by(*OLDEST_FIRST)
        rows = self.session.scalars(query.limit(MOST_SINGLE_POINTS + 1)).all()
        return [self._stored(row) for row in rows] if len(rows) <= MOST_SINGLE_POINTS else None

    def days(self) -> int:
        first, last = self._edge(_NEXT, self.start), self._edge(_LAST, self.start)
        return (last - first).days if first and last else 0

    def fits(self, period: CalendarUnit, most: int) -> bool:
        return sum(1 for _ in islice(self._occupied(period), most + 1)) <= most

    def between(self, start: dt.datetime, end: dt.datetime) -> Point:
        """The means of a part of its window."""
        return self._summarise(max(start, self.start), min(end, self.end))

    def interval(self, row: EvaluationRow, name: str) -> Interval | None:
        scores = scores_under(self.session, row, self.version_id, [name], self.within)
        return scores.intervals.get(name)

    @cached_property
    def _summarise(self) -> Callable[[dt.datetime, dt.datetime], Point]:
        return self._from_rescored(self.rescored) if self.rescored else self._from_scores()

    def periods(self, period: CalendarUnit) -> list[Point]:
        """Every period from the first evaluation to the last, the empty ones as gaps."""
        occupied = list(self._occupied(period))
        points = []
        day = occupied[0] if occupied else None
        for wanted in occupied:
            while day and day <= wanted:
                following = periods.moved(day, 1, period)
                start, end = self._moment(day), self._moment(following)
                point = self.between(start, end) if day == wanted else Point(start)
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

    def _from_scores(self) -> Callable[[dt.datetime, dt.datetime], Point]:
        connection = self.session.connection()
        wanted = [*self.names, ALWAYS_SCORED]

        def summarise(start: dt.datetime, end: dt.datetime) -> Point:
            where = {"series": self.series.id, "start": start, "end": end}
            found = connection.execute(_SUMMARIES, where | {"measures": wanted})
            evaluations: dict[str, int] = {}
            summaries: dict[str, Summary] = {}
            for name, count, mean, defined, low, high in found:
                evaluations[name] = count
                if low is not None and high is not None:
                    summaries[name] = Summary(mean, defined, low, high)
            if not evaluations:  # deleted since its period was found
                return Point(start)
            if evaluations[ALWAYS_SCORED] == 1:
                lone = members(self.series.id).where(
                    EvaluationRow.at >= start, EvaluationRow.at < end
                )
                return self._stored(self.session.scalars(lone.limit(1)).one())
            marked = any(start <= at < end for at, _, _ in self._marks)
            measures = {name: summaries[name] for name in self.names if name in summaries}
            return Point(
                start,
                evaluations[ALWAYS_SCORED],
                measures,
                relabelled=marked,
                shifts=self._shifts_within(start, end, evaluations[ALWAYS_SCORED]),
            )

        return summarise

    def _from_rescored(self, line: RescoredLine) -> Callable[[dt.datetime, dt.datetime], Point]:
        singles = self._rescored_points(line)

        def summarise(start: dt.datetime, end: dt.datetime) -> Point:
            within = [point for point in singles if start <= point.start < end]
            if len(within) == 1:
                return within[0]
            measures = {}
            for name in self.names:
                values = [point.value(name) for point in within]
                known = [value for value in values if value is not None]
                if known:
                    measures[name] = Summary(fmean(known), len(known), min(known), max(known))
            return Point(start, len(within), measures)

        return summarise

    @cached_property
    def _marks(self) -> list[tuple[dt.datetime, int, Mapping[str, float]]]:
        """Where the judgments changed, and what that did to each measure."""
        is_in_force = LIVE & (COUNTED | EvaluationRow.build)
        relabelled = select(
            EvaluationRow.at, EvaluationRow.id, EvaluationRow.shift, is_in_force
        ).where(
            EvaluationRow.series_id == self.series.id,
            EvaluationRow.shift_from.is_not(None),
            self._within(),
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
                earlier = members(self.series.id).where(
                    EvaluationRow.at >= start, EvaluationRow.at < at
                )
                share = (self.session.scalar(earlier.with_only_columns(func.count())) or 0) / size
            for name in shifts:
                shifts[name] += share * shift.get(name, 0)
        return shifts

    def _stored(self, row: EvaluationRow) -> Point:
        later = [shift for at, number, shift in self._marks if (at, number) > (row.at, row.id)]
        shifts = {name: sum(shift.get(name, 0) for shift in later) for name in self.names}
        point = self._point(row, scores_of(self.session, row))
        return replace(point, relabelled=row.shift_from is not None, shifts=shifts)

    def _rescored_points(self, line: RescoredLine) -> list[Point]:
        return [self._point(*each) for each in zip(line.rows, line.scores, strict=True)]

    def _point(self, row: EvaluationRow, scores: Scores) -> Point:
        values = {name: scores.measures.get(name) for name in self.names}
        measures = {name: Summary(v, 1, v, v) for name, v in values.items() if v is not None}
        intervals = {
            name: scores.intervals[name] for name in self.names if name in scores.intervals
        }
        return Point(self.context.local(row.at), 1, measures, row.id, intervals)

    def _within(self) -> ColumnElement[bool]:
        return (EvaluationRow.at >= self.start) & (EvaluationRow.at < self.end)

    def _edge(self, query: Select[dt.datetime], start: dt.datetime) -> dt.datetime | None:
        where = {"series": self.series.id, "start": start, "end": self.end}
        return self.session.connection().scalar(query, where)

    def _moment(self, day: dt.date) -> dt.datetime:
        return moment(day, self.context.now.tzinfo)
