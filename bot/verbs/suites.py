"""`suites`: every suite that the asker can reach, with where it stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select

from bot.analysis.overview import SuiteSummary, summaries
from bot.cards.card import Card, Line, Typed
from bot.commands.requests import Suites
from bot.phrases import listed
from bot.store.access import deleted_suites, described, visible
from bot.store.context import Context
from bot.translation import say
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.base.json import Json
from bot.verbs.base.paging import Page, PageJson, page_buttons, page_number, page_of
from bot.verbs.base.suite_rows import attention, suite_row
from bot.verbs.base.views import card_of, json_of
from bot.verbs.record.json import EvaluationJson, evaluation_json
from models import SuiteRow


@dataclass(frozen=True)
class SuitesPage:
    page: Page
    suites: tuple[SuiteSummary, ...]
    needing_attention: int
    """On all the pages."""
    deleted: tuple[str, ...]


@action(Suites, PEOPLE)
def suites(request: Suites, context: Context) -> SuitesPage:
    with context.database.reading() as session:
        reachable = select(SuiteRow).where(visible(context.asker))
        by_name = session.scalars(reachable.order_by(SuiteRow.key, SuiteRow.scope)).all()
        page = page_of(request, len(by_name))
        found = summaries(session, context, by_name)
        deleted = tuple(
            described(each, context.asker).address
            for each in deleted_suites(session, context.asker)
        )
    if request.display.worst_first:
        found.sort(key=lambda each: each.urgency)
    on_page = found[page.offset : page.offset + page.size]
    return SuitesPage(page, tuple(on_page), sum(each.needs_attention for each in found), deleted)


@card_of.register
def suites_card(found: SuitesPage) -> Card:
    deleted: list[Line] = []
    if found.deleted:
        deleted.append((say("Deleted, until restored: {names}", names=listed(found.deleted, 20)),))
    if not found.suites:
        what = say("A suite is a named history of evaluations. Start one: ")
        return Card(say("No suites yet"), [(what, Typed("search tp=8 fp=10 fn=12"))], deleted)
    return Card(
        attention(found.needing_attention, found.page.total),
        [suite_row(each) for each in found.suites],
        [*page_number(found.page), *deleted],
        [*page_buttons(found.page, Suites)],
    )


class SuiteJson(Json):
    name: str
    address: str
    private: bool
    evaluations: int
    newest: EvaluationJson | None
    needs_attention: bool


class SuitesJson(PageJson):
    kind: Literal["suites"]
    suites: Sequence[SuiteJson]
    deleted: Sequence[str]


@json_of.register
def suites_json(found: SuitesPage) -> SuitesJson:
    return SuitesJson(
        kind="suites",
        total=found.page.total,
        page=found.page.number,
        pages=found.page.last,
        suites=[_suite_json(each) for each in found.suites],
        deleted=found.deleted,
    )


def _suite_json(summary: SuiteSummary) -> SuiteJson:
    return SuiteJson(
        name=summary.suite.name,
        address=summary.suite.address,
        private=summary.suite.private,
        evaluations=summary.evaluations,
        newest=evaluation_json(summary.main.newest) if summary.main else None,
        needs_attention=summary.needs_attention,
    )
