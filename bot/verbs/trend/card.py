"""The card of a trend: a sentence on what happened, over a chart or a table."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from bot.cards import dates, numbers
from bot.cards.card import (
    Bold,
    Button,
    Card,
    Chart,
    Figure,
    Line,
    Mark,
    Part,
    Table,
    Typed,
    button,
    details_button,
    next_step,
    share_button,
)
from bot.cards.charts import axis_labels, by_scale, line_chart, with_onset
from bot.cards.drift import mark_of, news
from bot.cards.naming import variant_name
from bot.commands.periods import CalendarUnit
from bot.commands.requests import Why
from bot.commands.write import write
from bot.metrics.significance import NEGLIGIBLE
from bot.phrases import all_of, clipped, counted, listed, quoted
from bot.translation import date_as, figure, phrase, retold, say
from bot.verbs.base.views import card_of
from bot.verbs.trend.result import Event, Point, Summary, TrendLine, TrendLines

_OTHERS_OFFERED = 3
_EVENTS_SHOWN = 8
_MOST_CHARTS = 2
_MOST_CHART_LINES = 12
_MOST_SPARKLINE_POINTS = 60
_GAPS_LISTED_UP_TO = 31
_MEASURES_IN_A_TABLE = 2
_DATE_PATTERNS = {"month": "MMM y", "quarter": "y QQQ", "year": "y"}
PERIODS = {
    None: phrase("evaluation"),
    "day": phrase("day"),
    "week": phrase("week"),
    "month": phrase("month"),
    "quarter": phrase("quarter"),
    "year": phrase("year"),
}
_PLAINLY_MOVED = 0.05
"""A line that has moved this far is not called steady, though its newest points may be."""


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
    if not (newest and newest.since and newest.shown_drift and newest.shown_drift.alarming):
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
    return f"{numbers.title(name)} {_tag(trend, line)}".strip()


def _tag(trend: TrendLines, line: TrendLine) -> str:
    return (line.series.tag or say("untagged")) if len(trend.lines) > 1 else ""


def summary(trend: TrendLines, line: TrendLine) -> tuple[Mark | None, str]:
    names = trend.measures[:3]
    values = {name: _known_values(line, name) for name in names}
    if line.newest and not trend.request.rescore:
        mark = mark_of(line.newest)
        change = news(line.newest)
        if mark and change:
            return mark, change
        if mark and all(map(_has_held, values.values())):
            last = {name: each[-1] for name, each in values.items()}
            return mark, say("steady, at {named}", named=numbers.named(last, names))
    return None, ", ".join(_movement(name, each) for name, each in values.items())


def _known_values(line: TrendLine, name: str) -> list[float]:
    """Like for like: each as it would be under the judgments of the last."""
    points = [point for point in line.points if name in point.measures]
    return [like_for_like(point, name) for point in points]


def like_for_like(point: Point, name: str) -> float:
    return point.measures[name].mean + point.shifts.get(name, 0)


def _has_held(values: Sequence[float]) -> bool:
    """Whether it ends no further from its start than it moves from one point to the next."""
    if not values:
        return False
    steps = [abs(after - before) for before, after in pairwise(values)]
    wobble = min(_PLAINLY_MOVED, 3 * median(steps or [0]))
    return abs(values[-1] - values[0]) < max(NEGLIGIBLE, wobble)


def _event_lines(trend: TrendLines) -> Iterator[Line]:
    events = trend.events
    if len(events) > _EVENTS_SHOWN:
        yield (
            say(
                "{events}, and then:",
                events=counted(len(events) - _EVENTS_SHOWN, "earlier event", "earlier events"),
            ),
        )
    for event in events[-_EVENTS_SHOWN:]:
        note = f": {quoted(event.note, 140)}" if event.note else ""
        yield Bold(f"{dates.short_date(event.at)}  "), f"{_what_happened(event)}{note}"


def _what_happened(event: Event) -> str:
    if event.what == "judgments":
        return say("The judgments changed")
    if event.what == "recovered":
        return say("Recovered")
    name = event.measure or say("it")
    if event.what == "improved":
        said = say("{name} improved", name=name)
    elif event.ended_at is None:
        said = say("{name} dropped, and that is not over", name=name)
    else:
        days = (event.ended_at.date() - event.at.date()).days
        time = counted(days, "day", "days") if days else say("under a day")
        said = say("{name} dropped, for {time}", name=name, time=time)
    return numbers.sentence(said)


@card_of.register
def trend_card(trend: TrendLines) -> Card:
    request = trend.request
    if not any(line.points for line in trend.lines):
        wider = replace(request, window="all", since=None, until=None)
        headline = say("{title}: no evaluations in that window", title=trend.suite.title)
        return Card(headline, buttons=[next_step(say("All time"), wider), *_others(trend)])

    body: list[Part] = []
    mark, headline = summary(trend, trend.lines[0])
    if len(trend.lines) > 1:
        mark = None
        headline = say(
            "{tags}, side by side", tags=all_of(_tag(trend, line) for line in trend.lines)
        )
        body += [(Bold(f"{_tag(trend, line)}: "), summary(trend, line)[1]) for line in trend.lines]
    else:
        body += _event_lines(trend)
    body += [_figure(trend), *_notes(trend)]
    details = [table for line in trend.lines for table in _spreads(trend, line)]
    title = trend.suite.title
    if request.slice:
        title += f", {request.slice}"
    buttons = list(_buttons(trend, mark))
    return Card(f"{title}: {headline}", body, _small_print(trend), buttons, mark, details)


def _small_print(trend: TrendLines) -> list[Line]:
    total = sum(point.evaluations for line in trend.lines for point in line.points)
    first = min(line.points[0].start for line in trend.lines if line.points)
    period = dates.since(first, dt.datetime.now(first.tzinfo))
    extent = f"{counted(total, 'evaluation', 'evaluations')} {period}"
    if trend.by:
        extent += say(", means by {by}", by=PERIODS[trend.by])
    lines: list[Line] = [(extent,)]
    if trend.others and len(trend.lines) == 1:
        lines.append((clipped(variant_name(trend.lines[0].series)),))
    return lines


def _movement(name: str, values: Sequence[float]) -> str:
    if not values:
        return say("{name} has no values", name=name)
    last = numbers.shown(name, values[-1])
    if len(values) == 1:
        return say("{name} is {last}", name=name, last=last)
    ends_as_it_began = numbers.shown(name, values[0]) == last
    has_varied = numbers.is_visible(name, max(values) - min(values))
    if ends_as_it_began and has_varied:
        return say("{name} is back at {last}", name=name, last=last)
    return numbers.movement(name, values[0], values[-1])


def _figure(trend: TrendLines) -> Figure:
    text: list[Line | Table] = []
    for line in trend.lines:
        recent = line.points[-_MOST_SPARKLINE_POINTS:]
        sparks = []
        for name in trend.measures:
            values = [like_for_like(p, name) if name in p.measures else None for p in recent]
            sparks.append((line_name(trend, line, name), numbers.sparkline(values)))
        text += [Table(("", ""), sparks, small=True), *_tables(trend, line)]
    charts = [chart for names in by_scale(trend.measures) for chart in _charts(trend, names)]
    points = [point for line in trend.lines for point in line.points if point.evaluations]
    gaps = sum(len(point.measures) < len(trend.measures) for point in points)
    caption = (
        say("The chart skips {points} with no value.", points=counted(gaps, "point", "points"))
        if gaps
        else ""
    )
    return Figure(charts if len(charts) <= _MOST_CHARTS else [], caption, text)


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
    values = {name: [like_for_like(point, name) for point in points] for name in had}
    title = f"{_titles(had)} {line.series.tag or ''}".strip()
    return line_chart(title, categories, values, _tag(trend, line))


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


def _tables(trend: TrendLines, line: TrendLine) -> Iterator[Table]:
    points = _listed_points(line)
    marked = _marked([label(point, trend.by) for point in points], line, points)
    for first in range(0, len(trend.measures), _MEASURES_IN_A_TABLE):
        names = trend.measures[first : first + _MEASURES_IN_A_TABLE]
        rows = [
            (when, *(numbers.shown(name, point.value(name)) for name in names))
            for point, when in zip(points, marked, strict=True)
        ]
        header = (
            retold(PERIODS[trend.by]).capitalize(),
            *(line_name(trend, line, n) for n in names),
        )
        yield Table(header, rows, small=True)


def _spreads(trend: TrendLines, line: TrendLine) -> Iterator[Table]:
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


def _notes(trend: TrendLines) -> Iterator[Line]:
    points = [point for line in trend.lines for point in line.points]
    if trend.coarsened_from:
        yield (
            say(
                "By {coarsened_from} there are too many points, so this is by {by}.",
                coarsened_from=PERIODS[trend.coarsened_from],
                by=PERIODS[trend.by],
            ),
        )
    marks = [label(point, trend.by) for point in points if point.relabelled]
    if marks:
        where = {None: say("at"), "day": say("on"), "week": say("in the week of")}.get(
            trend.by, say("in")
        )
        yield (
            say(
                "* The judgments changed {where} {marks}, which moves scores by itself. The "
                "headline and the chart allow for that, and a table gives scores as they were.",
                where=where,
                marks=listed(marks),
            ),
        )
    for line in trend.lines:
        if line.left_out:
            shown = sum(point.evaluations for point in line.points)
            yield (
                say(
                    "These are the newest {shown:,} evaluations. For the {left_out:,} before "
                    "them, add until=.",
                    shown=shown,
                    left_out=line.left_out,
                ),
            )
    stored = {name for point in points for name in point.measures}
    absent = [name for name in trend.measures if name not in stored]
    if trend.request.rescore:
        queries = trend.lines[0].queries
        basis = (
            say(
                ", on the {queries} that all were asked",
                queries=counted(queries, "query", "queries"),
            )
            if queries
            else ""
        )
        yield (say("Every point is scored under today's judgments{basis}.", basis=basis),)
    elif absent:
        again = Typed(write(replace(trend.request, rescore=True)))
        yield (
            say(
                "No value of {absent} was stored. To work it out from the inputs: ",
                absent=listed(absent),
            ),
            again,
        )


def _buttons(trend: TrendLines, mark: Mark | None) -> Iterator[Button]:
    request = trend.request
    is_down = mark in (Mark.BAD, Mark.BROKEN)
    if is_down:
        yield next_step(say("Why?"), Why(request.suite, series=trend.lines[0].series.id))
    yield replace(share_button(request), primary=not is_down)
    yield details_button(request)
    if any(point.relabelled for line in trend.lines for point in line.points):
        yield button(
            say("Under today's judgments"), replace(request, rescore=True), in_terminal=True
        )
    yield from _others(trend)


def _others(trend: TrendLines) -> Iterator[Button]:
    for series in trend.others[:_OTHERS_OFFERED]:
        request = replace(trend.request, series=series.id, tags=())
        yield button(
            f"{clipped(variant_name(series), 40)} ({figure(series.size)})",
            request,
            in_terminal=True,
        )
