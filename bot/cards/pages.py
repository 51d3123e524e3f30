"""Cards that list things a page at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Button, Card, Line, Table, Typed, button, card_for, share_button
from bot.commands.requests import Export, Suites, Trend
from bot.commands.verbs import Request
from bot.phrases import clipped, counted, listed
from bot.results.evaluations import HistoryPage, Page, QueriesPage, SuitesPage, SuiteSummary
from bot.results.scores import HEADLINE_MEASURES


def _turning(page: Page, at: Callable[[int], Request]) -> Iterator[Button]:
    if page.number > 1:
        yield button("Previous page", at(page.number - 1), replaces=True)
    if page.number < page.last:
        yield button("Next page", at(page.number + 1), replaces=True, in_terminal=True)


def _place(page: Page) -> list[Line]:
    return [(f"page {page.number:,} of {page.last:,}",)] if page.last > 1 else []


@card_for.register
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
            each.standing.state if each.standing else "",
            *([clipped(each.series.title, 30)] if mixed else []),
            clipped(each.note or "", 40),
        )
        for each in evaluations
    ]
    header = ("ID", "When", *map(numbers.title, names), "State", *["Series"] * mixed, "Note")
    changes = [(c.author, f" {c.what} on {c.at:%Y-%m-%d}") for c in history.changes]
    return Card(
        f"{history.suite.title}: {counted(history.page.total, 'evaluation')}",
        [Table(header, rows)] if rows else [],
        [*_place(history.page), *changes],
        [
            share_button(request),
            *_turning(history.page, lambda number: replace(request, page=number)),
            button("Trend", Trend(request.suite)),
            button("Export", Export(request.suite)),
        ],
    )


@card_for.register
def queries_card(queries: QueriesPage) -> Card:
    request, names = queries.request, list(queries.queries[0].measures)
    rows = [
        (
            each.query,
            *(numbers.shown(name, each.measures[name]) for name in names),
            listed(each.missed, 3) if each.answered else "everything: it has no results",
        )
        for each in queries.queries
    ]
    total = counted(queries.page.total, "query", "queries")
    return Card(
        f"{queries.suite.title} #{request.id}: {total}, worst {queries.by} first",
        [Table(("Query", *map(numbers.title, names), "Missed"), rows)],
        _place(queries.page),
        [*_turning(queries.page, lambda number: replace(request, page=number))],
    )


@card_for.register
def suites_card(suites: SuitesPage) -> Card:
    if not suites.suites:
        return Card("No suites yet", [("Start one: ", Typed("search tp=8 fp=10 fn=12"))])
    header = ("Suite", "Evaluations", "Precision", "Recall", "Lately", "State", "Newest")
    return Card(
        counted(suites.page.total, "suite"),
        [Table(header, [_summary(each) for each in suites.suites])],
        _place(suites.page),
        [*_turning(suites.page, Suites)],
    )


def _summary(summary: SuiteSummary) -> tuple[str, ...]:
    suite = summary.suite
    name = suite.title if suite.own else suite.address + (" (private)" if suite.private else "")
    if not summary.recent:
        return name, "0", "", "", "", "", ""
    newest = summary.recent[-1]
    episode = newest.standing and newest.standing.episode
    followed = episode.measure if episode else newest.scores.conventions.judged[0]
    line = numbers.sparkline([each.scores.measures.get(followed) for each in summary.recent])
    return (
        name,
        f"{summary.evaluations:,}",
        *(numbers.shown(each, newest.scores.measures[each]) for each in HEADLINE_MEASURES),
        f"{line} {followed}",
        newest.standing.state if newest.standing else "",
        f"{newest.at:%Y-%m-%d}",
    )
