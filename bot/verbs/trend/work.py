"""A series over time: a point for each evaluation, or the means of calendar periods."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import get_args

from sqlalchemy.orm import Session

from bot.analysis.events import events_of
from bot.commands.limits import MOST_TAGS
from bot.commands.periods import CalendarUnit
from bot.commands.requests import Trend
from bot.errors import Refusal
from bot.store.access import find_suite
from bot.store.context import Context
from bot.store.conventions import deciding_measures
from bot.store.evaluations import evaluations_of
from bot.store.main_series import choose
from bot.store.measuring import find_slice
from bot.store.points import SeriesReader, Stretch
from bot.store.rescored_points import reader_of
from bot.store.rows import drift_of, scores_of
from bot.store.series import (
    largest_first,
    newest_of,
    series_of,
)
from bot.store.versions import newest_version
from bot.store.window import window_of
from bot.translation import say
from bot.values.points import Point
from bot.values.scores import HEADLINE_MEASURES, RANKING_MEASURE, Kind
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.trend.result import TrendLine, TrendLines
from models import EvaluationRow

_PERIODS: tuple[CalendarUnit, ...] = get_args(CalendarUnit)
_LONGEST_DAYS: dict[CalendarUnit, int] = {"day": 92, "week": 400, "month": 3_700}


@action(Trend, ANYONE, route="/trend")
def trend(request: Trend, context: Context) -> TrendLines:
    window = window_of(request, context.now)
    with context.database.reading() as session:
        suites = [
            find_suite(session, context.asker, replace(request, suite=name, beside=()))
            for name in (request.suite, *request.beside)
        ]
        shown = [
            (suite, choose(session, suite, tag, request.series))
            for suite in suites
            for tag in request.tags or [None]
        ]
        if len(shown) > MOST_TAGS:
            raise Refusal(say("A trend draws at most {most} lines.", most=MOST_TAGS))
        newest = [newest_of(session, series.id) for _, series in shown]
        names = request.measures or _shared_measures(session, newest)
        readers = []
        for (suite, series), row in zip(shown, newest, strict=True):
            first = next(each for each in newest if each.suite_id == suite.id)
            today = newest_version(session, suite) if request.rescore else None
            version_id = today.id if today else first.judgments_id
            within = find_slice(session, row, request.slice)
            stretch = Stretch(series.id, names, window.start, window.end)
            readers.append(
                reader_of(session, context, stretch, version_id, within, request.rescore)
            )
        by, coarsened_from, points = _points(readers, request.by, request.display.most_points)
        evaluations = evaluations_of(session, context, newest)
        lines = [
            TrendLine(
                suite=last.suite,
                series=last.series,
                points=tuple(its_points),
                newest=last if last.at < window.end and not request.slice else None,
                queries=reader.queries,
                left_out=reader.left_out,
            )
            for last, its_points, reader in zip(evaluations, points, readers, strict=True)
        ]
        drawn = [series for _, series in shown]
        others = [each for each in largest_first(session, suites[0]) if each not in drawn]
        events = events_of(session, context, [drawn[0].id], window)[drawn[0].id]
        return TrendLines(
            request=request,
            days=window.days,
            measures=names,
            by=by,
            coarsened_from=coarsened_from,
            lines=tuple(lines),
            others=() if request.beside else tuple(map(series_of, others)),
            events=() if lines[0].suite.scratch else events,
        )


def _shared_measures(session: Session, newest: Sequence[EvaluationRow]) -> tuple[str, ...]:
    """The first line's usual ones that the others have too, or for want of any, everyone's."""
    usual = [_usual_measures(session, row) for row in newest]
    shared = [name for name in usual[0] if all(name in row.measures for row in newest[1:])]
    return tuple(shared or dict.fromkeys(chain(*usual)))


def _usual_measures(session: Session, newest: EvaluationRow) -> tuple[str, ...]:
    """What it is judged on leads. If the headline tells of a drop, its measure is among them."""
    episode = drift_of(newest).episode
    moved = [episode.measure] if episode else []
    judged = deciding_measures(session, newest)
    scores = scores_of(session, newest)
    if scores.kind is Kind.CASES:
        return tuple(dict.fromkeys((*judged, *moved)))
    if judged == scores.usual_measures and not scores.conventions.measures:
        judged = (RANKING_MEASURE,) if scores.run else ()
    return tuple(dict.fromkeys((*judged, *HEADLINE_MEASURES, *moved)))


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
