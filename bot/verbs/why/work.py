"""Finding the series that `why` means."""

from dataclasses import replace

from sqlalchemy.orm import Session

from bot.analysis.events import MOST_SEARCHED
from bot.analysis.overview import summaries
from bot.analysis.why import Explanation, explain, is_mending
from bot.commands.requests import Why
from bot.store.access import find_suite
from bot.store.context import Context
from bot.store.main_series import choose
from bot.store.rows import drift_of
from bot.store.series import newest_first, newest_of
from bot.store.window import Window, check_is_not_empty, window_of
from bot.verbs.base.actions import ANYONE, action
from models import EvaluationRow, SeriesRow


@action(Why, ANYONE, route="/explanation")
def why(request: Why, context: Context) -> Explanation:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        chosen = choose(session, suite, request.tag, request.series)
        window = window_of(request, context.now)
        row = (
            _worst_in(session, chosen, window) if window.is_given else newest_of(session, chosen.id)
        )
        found = explain(session, context, row, request.slice, request.measures)
        if window.is_given:
            return replace(found, request=replace(found.request, **request.days))
        [summary] = summaries(session, context, [suite])
    every = [summary.main, *summary.others_in_trouble] if summary.main else []
    others = [each for each in every if each.is_in_trouble and each.newest.series.id != chosen.id]
    is_of_the_suite = not (request.tag or request.series or request.slice)
    return replace(
        found,
        also_in_trouble=tuple(others),
        successor=summary.successor if is_of_the_suite else None,
        is_of_the_suite=is_of_the_suite,
    )


def _worst_in(session: Session, series: SeriesRow, window: Window) -> EvaluationRow:
    """The window's newest that was in a drop, or else its newest."""
    check_is_not_empty(session, newest_first(series.id).limit(1), window)
    rows = session.scalars(newest_first(series.id).where(window.holds).limit(MOST_SEARCHED)).all()
    down = (row for row in rows if drift_of(row).alarming and not is_mending(row))
    return next(down, rows[0])
