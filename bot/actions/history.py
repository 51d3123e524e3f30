"""A suite's evaluations, newest first."""

from sqlalchemy import select

from bot.actions.paging import page_of
from bot.commands.requests import History
from bot.results.history import Change, HistoryPage
from bot.results.suites import Author
from bot.store.access import described, find_suite
from bot.store.context import Context
from bot.store.rows import evaluations_of
from bot.store.series import LIVE, NEWEST_FIRST, largest_first, tagged
from models import ChangeRow, EvaluationRow

_CHANGES_SHOWN = 3


def history(request: History, context: Context) -> HistoryPage:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        series = largest_first(session, suite)
        wanted = EvaluationRow.suite_id == suite.id
        if request.tag:
            series = tagged(series, request.tag)
            wanted = EvaluationRow.series_id.in_([each.id for each in series])
        page = page_of(request, sum(each.size for each in series))
        # Skipping to a late page reads only the index if the rows are fetched apart from that.
        ids = select(EvaluationRow.id).where(wanted, LIVE).order_by(*NEWEST_FIRST)
        on_page = EvaluationRow.id.in_(session.scalars(ids.offset(page.offset).limit(page.size)))
        rows = session.scalars(select(EvaluationRow).where(on_page).order_by(*NEWEST_FIRST)).all()
        latest = select(ChangeRow).filter_by(suite_id=suite.id).order_by(ChangeRow.id.desc())
        changes = tuple(
            Change(context.local(change.at), Author(change.author), change.what)
            for change in session.scalars(latest.limit(_CHANGES_SHOWN))
        )
        evaluations = evaluations_of(session, context, rows)
        return HistoryPage(request, described(suite, context.asker), page, evaluations, changes)
