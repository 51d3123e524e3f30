"""The card of a run's queries."""

from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Card, Table, button, details_button
from bot.cards.cases import titled
from bot.cards.paging import page_buttons, page_number
from bot.commands.requests import Inspect
from bot.phrases import clipped, counted
from bot.results.queries import ListedQuery, QueriesPage


def queries_card(queries: QueriesPage) -> Card:
    request, names = queries.request, list(queries.queries[0].measures)
    shown = names[:3] if request.measures else names[:1]

    def scores(each: ListedQuery) -> str:
        if each.change is not None and (now := each.measures[queries.by]) is not None:
            return numbers.from_to(queries.by, now - each.change, now)
        return " / ".join(numbers.shown(name, each.measures[name]) for name in shown)

    rows = [
        (
            clipped(each.text or each.query, 60),
            scores(each),
            titled(each.missed, queries.titles, 1 if queries.titles else 3)
            if each.answered
            else "everything: it has no results",
        )
        for each in queries.queries
    ]
    total = counted(queries.page.total, "query", "queries") + (
        f" of {request.slice}" if request.slice else ""
    )
    order = (
        f"those that lost most since #{queries.against} first"
        if queries.against
        else f"worst {queries.by} first"
    )
    inspections = [
        button(
            f"Inspect {clipped(each.text or each.query, 40)}",
            Inspect(queries.suite.address, each.query, queries.against, request.id),
            in_menu=True,
            in_terminal=place == 0,
        )
        for place, each in enumerate(queries.queries)
    ]
    has_text = any(each.text for each in queries.queries)
    return Card(
        f"{queries.suite.title} #{request.id}: {total}, {order}",
        [Table(("Query", " / ".join(map(numbers.title, shown)), "Missed"), rows)],
        page_number(queries.page),
        [
            *page_buttons(queries.page, lambda number: replace(request, page=number)),
            *([details_button(request)] if has_text else []),
            *inspections,
        ],
        details=[
            (f"By ID, in the same order: {', '.join(each.query for each in queries.queries)}.",)
        ]
        if has_text
        else [],
    )
