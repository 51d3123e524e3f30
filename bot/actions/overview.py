"""Every suite that the asker can reach, with where it stands."""

from sqlalchemy import select

from bot.actions.paging import page_of
from bot.analysis.overview import summaries
from bot.commands.requests import Suites
from bot.results.overview import SuitesPage
from bot.store.access import visible
from bot.store.context import Context
from models import SuiteRow


def suites(request: Suites, context: Context) -> SuitesPage:
    with context.database.reading() as session:
        reachable = select(SuiteRow).where(visible(context.asker))
        by_name = session.scalars(reachable.order_by(SuiteRow.key, SuiteRow.scope)).all()
        page, found = page_of(request, len(by_name)), summaries(session, context, by_name)
    if request.display.worst_first:
        found.sort(key=lambda each: each.urgency)
    on_page = found[page.offset : page.offset + page.size]
    return SuitesPage(page, tuple(on_page), sum(each.needs_attention for each in found))
