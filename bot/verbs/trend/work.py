"""A series over time: a point for each evaluation, or the means of calendar periods."""

import datetime as dt
from collections.abc import Sequence
from typing import get_args

from sqlalchemy.orm import Session

from bot.commands import periods
from bot.commands.periods import CalendarUnit
from bot.commands.requests import Trend
from bot.errors import Refusal
from bot.scoring.evaluate import moment
from bot.store.access import described, find_suite
from bot.store.context import Context
from bot.store.conventions import deciding_measures
from bot.store.evaluations import evaluations_of
from bot.store.main_series import choose
from bot.store.measuring import find_slice
from bot.store.rows import drift_of, scores_of
from bot.store.series import (
    largest_first,
    newest_of,
    series_of,
)
from bot.store.versions import newest_version
from bot.translation import say
from bot.values.scores import HEADLINE_MEASURES, RANKING_MEASURE, Kind
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.trend.events import events_of
from bot.verbs.trend.points import SeriesReader
from bot.verbs.trend.result import Point, TrendLine, TrendLines
from models import EvaluationRow

_PERIODS: tuple[CalendarUnit, ...] = get_args(CalendarUnit)
_LONGEST_DAYS: dict[CalendarUnit, int] = {"day": 92, "week": 400, "month": 3_700}


@action(Trend, ANYONE, route="/trend")
def trend(request: Trend, context: Context) -> TrendLines:
    start, end = _window(request, context)
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        every = largest_first(session, suite)
        shown = [choose(session, suite, tag, request.series) for tag in request.tags or [None]]
        newest = [newest_of(session, series.id) for series in shown]
        names = request.measures or _usual_measures(session, newest[0])
        within = find_slice(session, newest[0], request.slice)
        today = newest_version(session, suite) if request.rescore else None
        version_id = today.id if today else newest[0].judgments_id
        readers = [
            SeriesReader(
                session=session,
                context=context,
                series=series,
                names=names,
                start=start,
                end=end,
                rescore=request.rescore or within is not None,
                version_id=version_id,
                within=within,
            )
            for series in shown
        ]
        by, coarsened_from, points = _points(readers, request.by, request.display.most_points)
        lines = []
        evaluations = evaluations_of(session, context, newest)
        for last, its_points, reader in zip(evaluations, points, readers, strict=True):
            ends_with_it = last.at < end and within is None
            lines.append(
                TrendLine(
                    series=last.series,
                    points=tuple(its_points),
                    newest=last if ends_with_it else None,
                    queries=reader.rescored.queries if reader.rescored else None,
                    left_out=reader.left_out,
                )
            )
        return TrendLines(
            request=request,
            suite=described(suite, context.asker),
            measures=names,
            by=by,
            coarsened_from=coarsened_from,
            lines=tuple(lines),
            others=tuple(series_of(series) for series in every if series not in shown),
            events=events_of(session, context, shown[0].id, start, end),
        )


def _usual_measures(session: Session, newest: EvaluationRow) -> tuple[str, ...]:
    """What it is judged on leads. If the headline tells of a drop, its measure is among them."""
    episode = drift_of(newest).episode
    moved = [episode.measure] if episode else []
    judged = deciding_measures(session, newest)
    scores = scores_of(session, newest)
    if scores.kind is Kind.CASES:
        return tuple(dict.fromkeys((*judged, *moved)))
    if judged == scores.usual_measures:
        judged = (RANKING_MEASURE,) if scores.run else ()
    return tuple(dict.fromkeys((*judged, *HEADLINE_MEASURES, *moved)))


def _window(request: Trend, context: Context) -> tuple[dt.datetime, dt.datetime]:
    """A window of 30d is today and the 29 days before it. `until` includes its day."""
    zone, day = context.now.tzinfo, dt.timedelta(days=1)
    if request.window and request.since:
        raise Refusal(say("Give a window or since=, not both."), "trend search since=2026-12-01")
    last = request.until or context.now.date()
    end = moment(last if isinstance(last, dt.datetime) else last + day, zone)
    since = request.since or dt.date(1970, 1, 2)
    if request.window and request.window != "all":
        since = periods.read_period(request.window, moment(last, zone).date()).first or since
    if (start := moment(since, zone)) >= end:
        raise Refusal(say("The trend would end before it starts. Check since= and until=."))
    return start, end if request.until else end + 2 * day


def _points(
    readers: Sequence[SeriesReader], by: CalendarUnit | None, most: int
) -> tuple[CalendarUnit | None, CalendarUnit | None, list[list[Point]]]:
    """The period used, the finer one that had too many points, and each line's points."""
    if by is None and len(readers) == 1:
        singles = readers[0].singles()
        if singles is not None:
            return None, None, [singles]
    days = max(reader.days() for reader in readers)
    wanted = by or _period_for(days)
    period = _finest_that_fits(readers, wanted, days, most)
    coarsened_from = None if period == wanted else wanted
    return period, coarsened_from, [reader.periods(period) for reader in readers]


def _period_for(days: int) -> CalendarUnit:
    for period, longest in _LONGEST_DAYS.items():
        if days <= longest:
            return period
    return "year"


def _finest_that_fits(
    readers: Sequence[SeriesReader], wanted: CalendarUnit, days: int, most: int
) -> CalendarUnit:
    even_days_fit = days + 3 <= most  # with a part of a day at each end, and a change of clock
    for period in _PERIODS[_PERIODS.index(wanted) : -1]:
        if even_days_fit or all(reader.fits(period, most) for reader in readers):
            return period
    return "year"
