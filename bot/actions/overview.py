"""Every suite that the asker can reach, with where it stands."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bot.actions.paging import page_of
from bot.commands.requests import Suites
from bot.results.overview import SuitesPage, SuiteSummary
from bot.store.access import described, visible
from bot.store.context import Context
from bot.store.main_series import main_series
from bot.store.rows import evaluations_of
from bot.store.series import largest_first, newest_first
from models import SuiteRow

_RECENT = 14


def suites(request: Suites, context: Context) -> SuitesPage:
    with context.database.reading() as session:
        reachable = select(SuiteRow).where(visible(context.asker))
        total = session.scalars(select(func.count()).select_from(reachable.subquery())).one()
        page = page_of(request, total)
        ordered = reachable.order_by(SuiteRow.key, SuiteRow.scope)
        found = session.scalars(ordered.offset(page.offset).limit(page.size)).all()
        return SuitesPage(page, tuple(summarise(session, context, suite) for suite in found))


def summarise(session: Session, context: Context, suite: SuiteRow) -> SuiteSummary:
    main = main_series(session, suite)
    rows = session.scalars(newest_first(main.id).limit(_RECENT)).all() if main else []
    return SuiteSummary(
        described(suite, context.asker),
        sum(each.size for each in largest_first(session, suite)),
        evaluations_of(session, context, rows[::-1]),
    )
