"""Finding the earlier copy of a day of traffic that is being sent again."""

import datetime as dt

from sqlalchemy.orm import Session

from bot.commands.requests import Record
from bot.scoring.evaluate import Scored
from bot.store.rows import scores_of
from bot.store.series import COUNTED, find_series, measured_between, newest_counted, newest_first
from models import EvaluationRow, SeriesRow, SuiteRow

_SEARCHED = 30
"""Of the newest evaluations: a day that is sent again without its date is one of these."""


def earlier_copy(
    session: Session, request: Record, suite: SuiteRow, scored: Scored
) -> EvaluationRow | None:
    """It is of the same day and has the same cases, or it had the same ones with fewer labels."""
    traffic = suite.traffic if request.traffic is None else request.traffic
    if traffic is False or scored.scores.cases is None:
        return None
    series = find_series(session, suite, scored.series)
    if series is None:
        return None
    day = dt.datetime.combine(scored.at.date(), dt.time(), scored.at.tzinfo)
    counted = newest_first(series.id).where(COUNTED)
    is_that_day = measured_between(day, day + dt.timedelta(days=1))
    of_the_day = session.scalars(counted.where(is_that_day).limit(_SEARCHED)).all()
    for row in of_the_day:
        if _has_more_labels(session, row, scored) and _is_among(session, row, scored) is not False:
            return row
    if not (traffic or _last_was_a_fresh_sample(session, series)):
        return None
    for row in of_the_day:
        if _is_among(session, row, scored, may_lose_some=request.date is not None):
            return row
    awaiting_labels = counted.where(EvaluationRow.details["unlabelled"].as_integer() > 0)
    for row in () if request.date else session.scalars(awaiting_labels.limit(_SEARCHED)).all():
        if _has_more_labels(session, row, scored) and _is_among(session, row, scored):
            return row
    return None


def _last_was_a_fresh_sample(session: Session, series: SeriesRow) -> bool:
    last = newest_counted(session, series.id)
    return last is not None and last.is_a_fresh_sample


def _has_more_labels(session: Session, earlier: EvaluationRow, scored: Scored) -> bool:
    """For as many items."""
    old, new = scores_of(session, earlier), scored.scores
    if old.cases is None or new.cases is None or new.unlabelled >= old.unlabelled:
        return False
    return old.cases.size + old.unlabelled == new.cases.size + new.unlabelled


def _is_among(
    session: Session, earlier: EvaluationRow, scored: Scored, may_lose_some: bool = False
) -> bool | None:
    """Whether its cases are among the new ones. None if they have no IDs to show that."""
    from bot.cases.pairing import pair
    from bot.store.cases import load_whole

    old, new = load_whole(session, earlier, [], None, None), scored.cases()
    if old is None or new is None:
        return False
    paired = pair(old, new)
    if paired is None:
        return None if new.roster.ids is None else False
    return paired.is_mostly_shared if may_lose_some else not len(paired.missing)
