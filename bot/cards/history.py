"""The card of a suite's evaluations."""

from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Card, Table, button, share_button
from bot.cards.paging import page_buttons, page_number
from bot.commands.requests import Export, Trend
from bot.phrases import clipped, counted
from bot.results.history import HistoryPage
from bot.results.scores import HEADLINE_MEASURES


def history_card(history: HistoryPage) -> Card:
    request, evaluations = history.request, history.evaluations
    chosen = evaluations[0].scores.conventions.measures[:2] if evaluations else ()
    names = list(dict.fromkeys((*HEADLINE_MEASURES, *chosen)))
    mixed = len({each.series for each in evaluations}) > 1
    rows = [
        (
            f"#{each.id}",
            f"{each.at:%Y-%m-%d %H:%M}",
            *(numbers.shown(name, each.scores.measures.get(name)) for name in names),
            each.shown_drift.state if each.shown_drift else "",
            *([clipped(each.series.title, 30)] if mixed else []),
            clipped(each.note or "", 40),
        )
        for each in evaluations
    ]
    header = (
        "ID",
        "When",
        *map(numbers.title, names),
        "State",
        *(["Series"] if mixed else []),
        "Note",
    )
    changes = [(c.author, f" {c.what} on {c.at:%Y-%m-%d}") for c in history.changes]
    return Card(
        f"{history.suite.title}: {counted(history.page.total, 'evaluation')}",
        [Table(header, rows)] if rows else [],
        [*page_number(history.page), *changes],
        [
            share_button(request),
            *page_buttons(history.page, lambda number: replace(request, page=number)),
            button("Trend", Trend(request.suite)),
            button("Export", Export(request.suite)),
        ],
    )
