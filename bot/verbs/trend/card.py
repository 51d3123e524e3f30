"""The card of a trend: a sentence on what happened, over a chart or a table."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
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
from bot.commands.periods import ALL_TIME, CalendarUnit
from bot.commands.requests import Why
from bot.commands.write import write
from bot.metrics.significance import NEGLIGIBLE
from bot.phrases import all_of, clipped, counted, listed, quoted
from bot.translation import date_as, figure, phrase, retold, say
from bot.verbs.base.events import what_happened
from bot.verbs.base.views import card_of
from bot.verbs.trend.result import Point, Summary, TrendLine, TrendLines

_OTHERS_OFFERED = 3
_EVENTS_SHOWN = 8
_MOST_CHARTS = 2
_MOST_CHART_LINES = 12
_MOST_SPARKLINE_POINTS = 60
_GAPS_LISTED_UP_TO = 31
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
    """What sets it apart from the other lines."""
    suite = line.suite.title if trend.request.beside else ""
    tag = (line.series.tag or say("untagged")) if len(trend.request.tags) > 1 else ""
    return f"{suite} {tag}".strip()


def title_of(trend: TrendLines) -> str:
    names = [] if trend.request.beside else [trend.suite.title]
    days = dates.stretch(trend.days) if trend.days.last else None
    return ", ".join(filter(None, (*names, trend.request.slice, days)))


def summary(trend: TrendLines, line: TrendLine) -> tuple[Mark | None, str]:
    """Of the window, in the measures that are drawn."""
    names = trend.measures[:3]
    values = {name: _known_values(trend, line, name) for name in names}
    if line.suite.scratch:
        return None, ", ".join(_extent(name, each) for name, each in values.items())
    mark = mark_of(line.newest) if line.newest and not trend.request.rescore else None
    if mark is Mark.GOOD and all(map(_has_held, values.values())):
        last = {name: each[-1] for name, each in values.items()}
        return mark, say("steady, at {named}", named=numbers.named(last, names))
    said = ", ".join(_movement(name, each) for name, each in values.items())
    return mark if _shows_its_news(trend, line) else None, said


def _shows_its_news(trend: TrendLines, line: TrendLine) -> bool:
    """Whether a drop or a rise that is open began in the window, in a leading measure."""
    drift = line.newest.shown_drift if line.newest else None
    episode = drift.episode if drift else None
    if episode is None or episode.slice or episode.measure not in trend.measures[:3]:
        return False
    values = _known_values(trend, line, episode.measure)
    return bool(values) and (values[-1] - values[0]) / (episode.change or 1) > 1 / 2


def _known_values(trend: TrendLines, line: TrendLine, name: str) -> list[float]:
    points = [*line.points, *filter(None, [hidden_newest(trend, line)])]
    return [point.like_for_like(name) for point in points if name in point.measures]


def _extent(name: str, values: Sequence[float]) -> str:
    """A channel's own suite may hold unrelated sums, which neither rise nor fall."""
    if len({*values}) < 2:
        return _movement(name, values[:1])
    low, high = numbers.shown(name, min(values)), numbers.shown(name, max(values))
    return say("{name} was between {low} and {high}", name=name, low=low, high=high)


def _open_drop(trend: TrendLines, line: TrendLine) -> Iterator[Line]:
    mark = mark_of(line.newest) if line.newest else None
    if line.newest and mark in (Mark.BAD, Mark.BROKEN):
        said = f"{_tag(trend, line)} {news(line.newest)}".strip()
        notes = [each.note for each in trend.events if each.is_open and line is trend.lines[0]]
        cause = "".join(f": {quoted(note, 140)}" for note in notes if note)
        yield Bold(say("{mark} Still down: ", mark=mark)), f"{said}{cause or '.'}"


def _has_held(values: Sequence[float]) -> bool:
    """Whether it ends no further from its start than it moves from one point to the next."""
    if not values:
        return False
    steps = [abs(after - before) for before, after in pairwise(values)]
    wobble = min(_PLAINLY_MOVED, 3 * median(steps or [0]))
    return abs(values[-1] - values[0]) < max(NEGLIGIBLE, wobble)


def _event_lines(trend: TrendLines) -> Iterator[Line]:
    events = [each for each in trend.events if not each.is_open]
    if len(events) > _EVENTS_SHOWN:
        yield (
            say(
                "{events}, and then:",
                events=counted(len(events) - _EVENTS_SHOWN, "earlier event", "earlier events"),
            ),
        )
    for event in events[-_EVENTS_SHOWN:]:
        note = f": {quoted(event.note, 140)}" if event.note else ""
        yield (
            Bold(f"{dates.short_date(event.at)}  "),
            f"{numbers.sentence(what_happened(event))}{note}",
        )


@card_of.register
def trend_card(trend: TrendLines) -> Card:
    request = trend.request
    if not any(line.points for line in trend.lines):
        wider = replace(request, period=ALL_TIME, since=None, until=None)
        headline = say("{title}: no evaluations in that window", title=title_of(trend))
        return Card(headline, buttons=[next_step(say("All time"), wider), *_others(trend)])

    drops = [each for line in trend.lines for each in _open_drop(trend, line)]
    body: list[Part] = [*drops]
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
    headline = ": ".join(filter(None, (title_of(trend), headline)))
    return Card(headline, body, _small_print(trend), [*_buttons(trend)], mark, details)


def _small_print(trend: TrendLines) -> list[Line]:
    total = sum(point.evaluations for line in trend.lines for point in line.points)
    first = min(line.points[0].start for line in trend.lines if line.points)
    extent = counted(total, "evaluation", "evaluations")
    if not trend.days.first:
        extent += f" {dates.since(first, dt.datetime.now(first.tzinfo))}"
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
    title = f"{_titles(had)} {_tag(trend, line) or line.series.tag or ''}".strip()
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


def _buttons(trend: TrendLines) -> Iterator[Button]:
    request = trend.request
    down = [line for line in trend.lines if any(_open_drop(trend, line))]
    is_down = bool(down)
    if down:
        yield next_step(say("Why?"), Why(down[0].suite.address, series=down[0].series.id))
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
