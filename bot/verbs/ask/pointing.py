"""The evaluations that words such as "the last two" and "the worst run" point at."""

import datetime as dt
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.periods import Days
from bot.commands.requests import LAST, Compare, Dated, Delete, Show, Status, Suites
from bot.commands.verbs import Request
from bot.commands.vocabulary import LOWEST
from bot.store.rows import scores_of
from bot.store.series import COUNTED, LIVE, NEWEST_FIRST, newest_of
from bot.store.window import Window, window_between
from bot.values.scores import HEADLINE_MEASURES
from bot.verbs.ask.choosing import Said
from models import EvaluationRow, ScoreRow, SeriesRow

_MOST_NEWEST = 1_000


def with_evaluations(
    session: Session, request: Request, said: Said, now: dt.datetime
) -> list[Request]:
    """There are several if it is for the asker to choose."""
    if isinstance(request, Show | Delete) and not (request.id or request.suite):
        return [replace(request, id=LAST)]
    window = window_between(said.days or Days(), now)
    if isinstance(request, Show) and said.asks_for_an_extreme:
        return [_extreme(session, request, said, window)]
    if isinstance(request, Delete) and not request.id:
        newest = _newest(session, said, said.meaning.how_many or 1, window)
        whole_suite = [] if window.is_given and newest else [request]
        return [*(Delete(each.id) for each in newest), *whole_suite]
    newest = _newest(session, said, said.meaning.how_many, window)
    if isinstance(request, Compare) and len(newest) == 2:
        return [replace(request, tag=None, before=newest[0].id, after=newest[1].id)]
    if isinstance(request, Dated) and newest:
        until = request.period or request.until
        return [replace(request, period=None, until=until, since=newest[0].at.isoformat())]
    return [Suites() if request == Status() else request]


def _newest(
    session: Session, said: Said, how_many: int | None, window: Window
) -> list[EvaluationRow]:
    """Oldest first, and without builds unless their tag is named."""
    if not (how_many and said.suites):
        return []
    tags = said.meaning.tags
    rows = select(EvaluationRow).filter_by(suite_id=said.suites[0].id).where(LIVE, window.holds)
    rows = rows.join(SeriesRow).filter_by(tag=tags[0]) if tags else rows.where(COUNTED)
    newest = rows.order_by(*NEWEST_FIRST).limit(min(how_many, _MOST_NEWEST))
    return list(session.scalars(newest))[::-1]


def _extreme(session: Session, request: Show, said: Said, window: Window) -> Show:
    """The main series' evaluation with the lowest or highest value, if it has any."""
    main = said.suites[0].main
    if main is None:
        return request
    judged = scores_of(session, newest_of(session, main))
    both_in_one = ("f1",) if judged.deciding == HEADLINE_MEASURES else ()
    name = (request.measures or both_in_one or judged.leading)[0]
    scores = select(ScoreRow.evaluation_id).filter_by(series_id=main, measure=name)
    scores = scores.where(ScoreRow.at >= window.start, ScoreRow.at < window.end)
    order = ScoreRow.value if said.meaning.says(*LOWEST) else ScoreRow.value.desc()
    known = scores.where(ScoreRow.value.is_not(None))
    number = session.scalar(known.order_by(order, ScoreRow.at.desc()).limit(1))
    return Show(number, measures=(name,)) if number else request
