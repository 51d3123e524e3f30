"""The JSON of a trend."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Literal

from bot.commands.periods import CalendarUnit
from bot.metrics.intervals import Interval
from bot.values.points import Point
from bot.verbs.base.json import Answer, Json, Measures, Moment
from bot.verbs.base.keys import (
    EventJson,
    SeriesJson,
    SizedSeriesJson,
    series_keys,
    sized_series_json,
)
from bot.verbs.base.views import json_of
from bot.verbs.trend.result import TrendLine, TrendLines


class PointJson(Json):
    start: Moment
    id: int | None
    evaluations: int
    measures: Measures
    defined: Mapping[str, int]
    ranges: Mapping[str, Interval]
    intervals: Mapping[str, Interval]
    judgments_changed: bool


class LineJson(SeriesJson):
    suite: str
    points: Sequence[PointJson]


class TrendJson(Answer):
    kind: Literal["trend"]
    suite: str
    since: dt.date | None
    until: dt.date | None
    by: CalendarUnit | Literal["evaluation"]
    points: Sequence[PointJson]
    queries: int | None
    left_out: int
    events: Sequence[EventJson]
    lines: Sequence[LineJson]
    others: Sequence[SizedSeriesJson]


@json_of.register
def trend_json(trend: TrendLines) -> TrendJson:
    lines = [_line_json(line, trend.measures) for line in trend.lines]
    return TrendJson(
        kind="trend",
        suite=trend.suite.name,
        since=trend.days.first,
        until=trend.days.last,
        by=trend.by or "evaluation",
        points=lines[0].points,
        queries=trend.lines[0].queries,
        left_out=trend.lines[0].left_out,
        events=[EventJson.model_validate(each) for each in trend.events],
        lines=lines,
        others=[sized_series_json(each) for each in trend.others],
    )


def _line_json(line: TrendLine, names: Sequence[str]) -> LineJson:
    points = [_point_json(point, names) for point in line.points]
    return LineJson(**series_keys(line.series), suite=line.suite.name, points=points)


def _point_json(point: Point, names: Sequence[str]) -> PointJson:
    return PointJson(
        start=point.start,
        id=point.id,
        evaluations=point.evaluations,
        measures={name: point.value(name) for name in names},
        defined={name: values.count for name, values in point.measures.items()},
        ranges={name: (values.low, values.high) for name, values in point.measures.items()},
        intervals=point.intervals,
        judgments_changed=point.relabelled,
    )
