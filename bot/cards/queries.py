"""The card of a run's queries."""

from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Card, Table
from bot.cards.paging import page_buttons, page_number
from bot.phrases import counted, listed
from bot.results.queries import QueriesPage


def queries_card(queries: QueriesPage) -> Card:
    request, names = queries.request, list(queries.queries[0].measures)
    shown = names[:3] if request.measures else names[:1]
    rows = [
        (
            each.query,
            " / ".join(numbers.shown(name, each.measures[name]) for name in shown),
            listed(each.missed, 3) if each.answered else "everything: it has no results",
        )
        for each in queries.queries
    ]
    total = counted(queries.page.total, "query", "queries")
    return Card(
        f"{queries.suite.title} #{request.id}: {total}, worst {queries.by} first",
        [Table(("Query", " / ".join(map(numbers.title, shown)), "Missed"), rows)],
        page_number(queries.page),
        [*page_buttons(queries.page, lambda number: replace(request, page=number))],
    )
