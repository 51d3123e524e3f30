"""A trend's charts, and the tables that stand in for them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from bot.cards import dates, numbers
from bot.cards.card import Chart, Figure, Line, Table
from bot.cards.charts import by_scale, line_chart, with_onset
from bot.phrases import all_of, counted
from bot.translation import retold, say
from bot.values.points import Point
from bot.verbs.trend.labels import (
    PERIODS,
    hidden_newest,
    label,
    labels,
    line_name,
    onset_place,
    tag_of,
)
from bot.verbs.trend.result import TrendLine, TrendLines

_MOST_CHARTS = 2
_MOST_CHART_LINES = 12
_MOST_SPARKLINE_POINTS = 60
_GAPS_LISTED_UP_TO = 31


def figure_of(trend: TrendLines) -> Figure:
    text: list[Line | Table] = [*_sparklines(trend), _table(trend)]
    charts = [chart for names in by_scale(trend.measures) for chart in _charts(trend, names)]
    points = [point for line in trend.lines for point in line.points if point.evaluations]
    gaps = sum(len(point.measures) < len(trend.measures) for point in points)
    caption = (
        say("The chart skips {points} with no value.", points=counted(gaps, "point", "points"))
        if gaps
        else ""
    )
    # Past two charts, the measures that lead are enough, unless more were asked for.
    is_whole = len(charts) <= _MOST_CHARTS or not (trend.request.measures or trend.lines[1:])
    return Figure(charts[:_MOST_CHARTS] if is_whole else [], caption, text)


def _charts(trend: TrendLines, names: Sequence[str]) -> list[Chart]:
    """One for each line, or one for all where their points are the same."""
    charts = []
    for line in trend.lines:
        if chart := _chart(trend, line, names):
            charts.append(chart)
    together = {name: values for chart in charts for name, values in chart.lines.items()}
    alike = all(chart.categories == charts[0].categories for chart in charts)
    names_differ = len(together) == sum(len(chart.lines) for chart in charts)
    if len(charts) > 1 and alike and names_differ and len(together) <= _MOST_CHART_LINES:
        return [replace(charts[0], title=_titles(names), lines=together)]
    return charts


def _chart(trend: TrendLines, line: TrendLine, names: Sequence[str]) -> Chart | None:
    """The measures that the line has, at the points that have them all."""
    had = [name for name in names if any(name in point.measures for point in line.points)]
    points = [point for point in line.points if all(name in point.measures for name in had)]
    if not had or not points:
        return None
    texts = labels(points, trend.by)
    newest = hidden_newest(trend, line)
    if newest and newest.measures.keys() >= {*had}:
        points.append(newest)
        texts.append(f"#{newest.id}, {dates.day(newest.start)}")
    categories = _marked(texts, line, points)
    values = {name: [point.like_for_like(name) for point in points] for name in had}
    title = f"{_titles(had)} {tag_of(trend, line) or line.series.tag or ''}".strip()
    return line_chart(title, categories, values, tag_of(trend, line))


def _titles(names: Sequence[str]) -> str:
    return all_of(map(numbers.title, names))


def _marked(texts: Sequence[str], line: TrendLine, points: Sequence[Point]) -> list[str]:
    """The points' labels, showing where the judgments changed and where the drop began."""
    starred = [
        f"{text}*" if point.relabelled else text for point, text in zip(points, texts, strict=True)
    ]
    return with_onset(starred, onset_place(line, points))


def _listed_points(line: TrendLine) -> list[Point]:
    if len(line.points) <= _GAPS_LISTED_UP_TO:
        return list(line.points)
    return [point for point in line.points if point.evaluations]


def _sparklines(trend: TrendLines) -> Iterator[Line]:
    for line, name in product(trend.lines, trend.measures):
        recent = line.points[-_MOST_SPARKLINE_POINTS:]
        values = [point.like_for_like(name) if name in point.measures else None for point in recent]
        yield (f"{numbers.sparkline(values)}  {line_name(trend, line, name)}",)


def _table(trend: TrendLines) -> Table:
    """A row for each point, and a column for each measure of each line."""
    by_line = [
        {(p.start, p.id if trend.by is None else 0): p for p in _listed_points(line)}
        for line in trend.lines
    ]
    merged = {place: point for points in reversed(by_line) for place, point in points.items()}
    places = sorted(merged)
    points = [merged[place] for place in places]
    marked = _marked([label(point, trend.by) for point in points], trend.lines[0], points)
    rows = [
        (
            when,
            *(
                numbers.shown(name, its[place].value(name) if place in its else None)
                for its, name in product(by_line, trend.measures)
            ),
        )
        for place, when in zip(places, marked, strict=True)
    ]
    names = (line_name(trend, line, name) for line, name in product(trend.lines, trend.measures))
    return Table((retold(PERIODS[trend.by]).capitalize(), *names), rows, small=True)


def spreads_of(trend: TrendLines, line: TrendLine) -> Iterator[Table]:
    def spread(point: Point, name: str) -> str:
        values = point.measures.get(name)
        if values and values.count > 1:
            return say(
                "{count:,} range over {interval}",
                count=values.count,
                interval=numbers.interval(name, (values.low, values.high)),
            )
        return numbers.interval(name, point.intervals.get(name))

    for name in trend.measures:
        rows = [
            (label(p, trend.by), numbers.shown(name, p.value(name), places=4), spread(p, name))
            for p in _listed_points(line)
        ]
        yield Table(("", line_name(trend, line, name), say("95% interval")), rows, small=True)
