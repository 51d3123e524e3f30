"""The card of a trend: a sentence on what happened, over a chart or a table."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

from bot.cards import dates, numbers
from bot.cards.card import (
    Bold,
    Button,
    Card,
    Line,
    Mark,
    Part,
    Typed,
    button,
    details_button,
    next_step,
    share_button,
)
from bot.cards.drift import mark_of, news
from bot.cards.naming import quoted_note, variant_name
from bot.commands.periods import ALL_TIME
from bot.commands.requests import Why
from bot.commands.write import write
from bot.phrases import all_of, clipped, counted, listed, quoted
from bot.translation import say
from bot.verbs.base.events import what_happened
from bot.verbs.base.views import card_of
from bot.verbs.trend.figure import figure_of, spreads_of
from bot.verbs.trend.labels import (
    PERIODS,
    label,
    tag_of,
    title_of,
)
from bot.verbs.trend.result import TrendLine, TrendLines
from bot.verbs.trend.summary import summary

_OTHERS_OFFERED = 3
_EVENTS_SHOWN = 8


def _open_drop(trend: TrendLines, line: TrendLine) -> Iterator[Line]:
    if line.newest and (mark := mark_of(line.newest)) in (Mark.BAD, Mark.BROKEN):
        said = f"{tag_of(trend, line)} {news(line.newest)}".strip()
        notes = [each.note for each in trend.events if each.is_open and line is trend.lines[0]]
        cause = "".join(f": {quoted(note, 140)}" for note in notes if note)
        yield Bold(say("{mark} Still down: ", mark=mark)), f"{said}{cause or '.'}"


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
        what, note = numbers.sentence(what_happened(event)), quoted_note(event.note, 140)
        yield Bold(f"{dates.short_date(event.at)}  "), ": ".join(filter(None, (what, note)))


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
            "{tags}, side by side", tags=all_of(tag_of(trend, line) for line in trend.lines)
        )
        body += [
            (Bold(f"{tag_of(trend, line)}: "), summary(trend, line)[1]) for line in trend.lines
        ]
    else:
        body += _event_lines(trend)
    body += [figure_of(trend), *_notes(trend)]
    details = [table for line in trend.lines for table in spreads_of(trend, line)]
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
    drawn = trend.lines[0].series
    is_the_plain_one = not drawn.tag and all(map(drawn.differs_only_by_tag, trend.others))
    if trend.others and len(trend.lines) == 1 and not is_the_plain_one:
        lines.append((clipped(variant_name(drawn)),))
    return lines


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
    if down:
        suite = down[0].suite
        yield next_step(say("Why?"), Why(suite.address, series=suite.number_of(down[0].series.id)))
    yield replace(share_button(request), primary=not down)
    yield details_button(request)
    if any(point.relabelled for line in trend.lines for point in line.points):
        yield button(
            say("Under today's judgments"), replace(request, rescore=True), in_terminal=True
        )
    yield from _others(trend)


def _others(trend: TrendLines) -> Iterator[Button]:
    """A build or an experiment that ran once has no trend."""
    with_a_trend = [each for each in trend.others if each.size > 1 or not each.tag]
    for series in with_a_trend[:_OTHERS_OFFERED]:
        request = replace(trend.request, series=series.id, tags=())
        label = say("Trend of {name}", name=clipped(variant_name(series), 40))
        yield button(label, request, in_terminal=True)
