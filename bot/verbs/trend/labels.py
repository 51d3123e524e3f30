"""What a trend's card and picture call its lines and points, and which points they mark."""

from collections.abc import Sequence

from bot.cards import dates, numbers
from bot.cards.charts import axis_labels
from bot.cards.drift import news
from bot.commands.periods import CalendarUnit
from bot.translation import date_as, phrase, say
from bot.values.points import Point, Summary
from bot.verbs.trend.result import TrendLine, TrendLines

_DATE_PATTERNS = {"month": "MMM y", "quarter": "y QQQ", "year": "y"}


PERIODS = {
    None: phrase("evaluation"),
    "day": phrase("day"),
    "week": phrase("week"),
    "month": phrase("month"),
    "quarter": phrase("quarter"),
    "year": phrase("year"),
}


def label(point: Point, by: CalendarUnit | None) -> str:
    if by is None:
        return f"#{point.id}, {dates.short_date(point.start)}"
    return date_as(point.start, _DATE_PATTERNS.get(by, "d MMM"))


def labels(points: Sequence[Point], by: CalendarUnit | None) -> list[str]:
    """For an axis: as short as they can be while they differ."""
    if by is None:
        return axis_labels([p.start for p in points], [p.id for p in points], None)
    short = [label(point, by) for point in points]
    return short if len(set(short)) == len(short) else [f"{p.start:%Y-%m-%d}" for p in points]


def onset_place(line: TrendLine, points: Sequence[Point]) -> int | None:
    """Which of the points holds the evaluation where the present drop began."""
    newest = line.newest
    if not (newest and newest.since and newest.shown_drift.alarming):
        return None
    return max((place for place, p in enumerate(points) if p.start <= newest.since), default=None)


def hidden_newest(trend: TrendLines, line: TrendLine) -> Point | None:
    """The evaluation that the headline tells of, if a period's mean would hide it."""
    newest = line.newest
    if newest is None or trend.by is None or trend.request.rescore or not news(newest):
        return None
    last = next((point for point in reversed(line.points) if point.evaluations), None)
    if last is None or (last.evaluations == 1 and last.start.date() == newest.at.date()):
        return None
    measures = {
        name: Summary(value, 1, value, value)
        for name in trend.measures
        if (value := newest.scores.measures.get(name)) is not None
    }
    return Point(newest.at, 1, measures, newest.id)


def line_name(trend: TrendLines, line: TrendLine, name: str) -> str:
    return f"{numbers.title(name)} {tag_of(trend, line)}".strip()


def tag_of(trend: TrendLines, line: TrendLine) -> str:
    """What sets it apart from the other lines."""
    suite = line.suite.title if trend.request.beside else ""
    tag = (line.series.tag or say("untagged")) if len(trend.request.tags) > 1 else ""
    return f"{suite} {tag}".strip()


def title_of(trend: TrendLines) -> str:
    names = [] if trend.request.beside else [trend.suite.title]
    days = dates.stretch(trend.days) if trend.days.last else None
    return ", ".join(filter(None, (*names, trend.request.slice, days)))
