"""The card of a suite's evaluations."""

from dataclasses import replace

from bot.cards import dates, numbers
from bot.cards.card import Card, Table, button, share_button
from bot.cards.drift import mark_of
from bot.cards.naming import variant_name
from bot.cards.paging import page_buttons, page_number
from bot.commands.requests import Export, Trend
from bot.phrases import clipped, counted
from bot.results.evaluation import Evaluation
from bot.results.history import HistoryPage


def history_card(history: HistoryPage) -> Card:
    request, evaluations = history.request, history.evaluations
    names = evaluations[0].scores.leading[:2] if evaluations else ()
    mixed = len({each.series for each in evaluations}) > 1

    def row(each: Evaluation) -> tuple[str, ...]:
        drift = each.shown_drift
        state = f"{mark_of(each)} {drift.state}" if drift and drift.alarming else None
        about = (state, variant_name(each.series) if mixed else None, clipped(each.note or "", 40))
        values = " / ".join(numbers.shown(name, each.scores.measures.get(name)) for name in names)
        return f"#{each.id}, {dates.short_date(each.at)}", values, "; ".join(filter(None, about))

    header = ("Evaluation", " / ".join(map(numbers.title, names)), "Note")
    changes = [(c.author, f" {c.what} {dates.on_day(c.at)}") for c in history.changes]
    return Card(
        f"{history.suite.title}: {counted(history.page.total, 'evaluation')}",
        [Table(header, [row(each) for each in evaluations])] if evaluations else [],
        [*page_number(history.page), *changes],
        [
            *page_buttons(history.page, lambda number: replace(request, page=number)),
            share_button(request),
            button("Trend", Trend(request.suite), primary=True),
            button("Export", Export(request.suite)),
        ],
    )
