"""The card of a trend: a sentence on what happened, over a chart or a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import (
    Bold,
    Button,
    Card,
    Chart,
    Figure,
    Line,
    Part,
    Table,
    Typed,
    button,
    share_button,
)
from bot.cards.drift import drift_line
from bot.commands.requests import Period, Why
from bot.commands.write import write
from bot.phrases import clipped, counted, listed
from bot.results import trend as trends
from bot.results.trend import Point, TrendLines

_OTHERS_OFFERED = 3
_MOST_CHARTS = 2
_MOST_CHART_LINES = 12


def label(point: Point, by: Period | None) -> str:
    start = point.start
    if by is None:
        return f"#{point.id} {start:%b} {start.day}"
    if by == "quarter":
        return f"{start.year} Q{(start.month + 2) // 3}"
    return (
        f"{start:%b %Y}"
        if by == "month"
        else f"{start:%Y}"
        if by == "year"
        else f"{start:%Y-%m-%d}"
    )


def _marked(point: Point, by: Period | None) -> str:
    return f"{label(point, by)}*" if point.relabelled else label(point, by)


def line_name(trend: TrendLines, line: trends.Line, name: str) -> str:
    title = numbers.title(name)
    return f"{title} {line.series.tag or 'untagged'}" if len(trend.lines) > 1 else title


def summary(trend: TrendLines, line: trends.Line) -> str:
    return ", ".join(_movement(name, line.points) for name in trend.measures[:3])


def trend_card(trend: TrendLines) -> Card:
    request, main = trend.request, trend.lines[0]
    if not any(line.points for line in trend.lines):
        wider = replace(request, window="all", since=None, until=None)
        return Card(
            f"{trend.suite.title}: no evaluations in that window",
            buttons=[button("All time", wider, in_terminal=True), *_others(trend)],
        )
    body: list[Part] = []
    for line in trend.lines:
        name = (Bold(f"{line.series.tag or 'untagged'}: "),) if len(trend.lines) > 1 else ()
        if name:
            body.append((*name, summary(trend, line)))
        if line.drift and not trend.suite.scratch:
            body.append((*name, *drift_line(line.drift)))
    body += [_figure(trend), *_notes(trend)]

    buttons = [share_button(request), *_others(trend)]
    if main.drift and main.drift.alarming and not trend.suite.scratch:
        buttons.append(button("Why?", Why(request.suite, series=main.series.id), in_terminal=True))
    if any(point.relabelled for line in trend.lines for point in line.points):
        buttons.append(
            button("Under today's judgments", replace(request, rescore=True), in_terminal=True)
        )
    total = counted(sum(p.evaluations for line in trend.lines for p in line.points), "evaluation")
    small_print = [(f"{total}, means by {trend.by}" if trend.by else f"{total}, a point for each",)]
    small_print += [
        (f"series: {clipped(line.series.title)}",) for line in trend.lines if trend.others
    ]
    tags = " and ".join(line.series.tag or "untagged" for line in trend.lines)
    headline = summary(trend, main) if len(trend.lines) == 1 else f"{tags}, side by side"
    return Card(f"{trend.suite.title}: {headline}", body, small_print, buttons)


def _movement(name: str, points: Sequence[Point]) -> str:
    values = [value for point in points if (value := point.value(name)) is not None]
    if not values:
        return f"{name} has no values"
    first, last = numbers.shown(name, values[0]), numbers.shown(name, values[-1])
    if len(values) == 1:
        return f"{name} is {last}"
    if first != last:
        return f"{name} {'rose' if values[-1] > values[0] else 'fell'} from {first} to {last}"
    flat = not numbers.is_visible(name, max(values) - min(values))
    return f"{name} {'held at' if flat else 'is back at'} {last}"


def _figure(trend: TrendLines) -> Figure:
    text: list[Line | Table] = []
    for line in trend.lines:
        sparks = [
            (
                line_name(trend, line, name),
                numbers.sparkline([p.value(name) for p in line.points][-60:]),
            )
            for name in trend.measures
        ]
        text += [Table(("", ""), sparks, small=True), _table(trend, line)]
    charts = [chart for line in trend.lines if (chart := _chart(trend, line))]
    left_out = sum(len(line.points) for line in trend.lines) - sum(
        len(c.categories) for c in charts
    )
    if len(charts) > 1 and all(chart.categories == charts[0].categories for chart in charts):
        together = {name: values for chart in charts for name, values in chart.lines.items()}
        if len(together) == sum(len(chart.lines) for chart in charts) <= _MOST_CHART_LINES:
            charts = [replace(charts[0], title=trend.suite.title, lines=together)]
    caption = f"The chart skips {counted(left_out, 'point')} with no value." if left_out else ""
    return Figure(charts if len(charts) <= _MOST_CHARTS else [], caption, text)


def _chart(trend: TrendLines, line: trends.Line) -> Chart | None:
    names = [name for name in trend.measures if any(name in p.measures for p in line.points)]
    points = [point for point in line.points if all(name in point.measures for name in names)]
    if not names or not points:
        return None
    scale = 1 if all(map(numbers.is_decimal, names)) else 100
    return Chart(
        " ".join(filter(None, (trend.suite.title, line.series.tag))),
        [_marked(point, trend.by) for point in points],
        {line_name(trend, line, n): [scale * p.measures[n].mean for p in points] for n in names},
        (trend.by or "evaluation").capitalize(),
        "%" if scale == 100 else "Score",
    )


def _table(trend: TrendLines, line: trends.Line) -> Table:
    ranges = any(point.evaluations > 1 for point in line.points)

    def cell(point: Point, name: str) -> str:
        values = point.measures.get(name)
        extremes = (values.low, values.high) if values and values.count > 1 else None
        spread = numbers.interval(name, extremes if ranges else point.intervals.get(name))
        return f"{numbers.shown(name, point.value(name))} {spread}".strip()

    rows = [
        (
            _marked(point, trend.by),
            *([f"{point.evaluations:,}"] if trend.by else []),
            *(cell(point, name) for name in trend.measures),
        )
        for point in line.points
        if point.evaluations or len(line.points) <= 31
    ]
    spread = " (range)" if ranges else " (95%)"
    first = [trend.by.capitalize(), "Evaluations"] if trend.by else ["Evaluation"]
    return Table((*first, *(line_name(trend, line, n) + spread for n in trend.measures)), rows)


def _notes(trend: TrendLines) -> Iterator[Line]:
    points = [point for line in trend.lines for point in line.points]
    if trend.coarsened_from:
        yield (f"By {trend.coarsened_from} there are too many points, so this is by {trend.by}.",)
    if marks := [label(point, trend.by) for point in points if point.relabelled]:
        where = {None: "at", "day": "on", "week": "in the week of"}.get(trend.by, "in")
        yield (f"* The judgments changed {where} {listed(marks)}, which moves scores by itself.",)
    if trend.request.rescore:
        yield ("Every point is scored under today's judgments.",)
    elif absent := [n for n in trend.measures if not any(n in point.measures for point in points)]:
        again = Typed(write(replace(trend.request, rescore=True)))
        yield f"No value of {listed(absent)} was stored. To work it out from the inputs: ", again


def _others(trend: TrendLines) -> Iterator[Button]:
    for series in trend.others[:_OTHERS_OFFERED]:
        request = replace(trend.request, series=series.id, tags=())
        yield button(f"{clipped(series.title, 40)} ({series.size:,})", request, in_terminal=True)
