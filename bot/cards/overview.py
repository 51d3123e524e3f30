"""The card of every suite."""

from bot.cards import numbers
from bot.cards.card import Card, Table, Typed
from bot.cards.paging import page_buttons, page_number
from bot.commands.requests import Suites
from bot.phrases import counted
from bot.results.overview import SuitesPage, SuiteSummary
from bot.results.scores import HEADLINE_MEASURES


def suites_card(suites: SuitesPage) -> Card:
    if not suites.suites:
        return Card("No suites yet", [("Start one: ", Typed("search tp=8 fp=10 fn=12"))])
    header = ("Suite", "Evaluations", "Precision", "Recall", "Lately", "State", "Newest")
    return Card(
        counted(suites.page.total, "suite"),
        [Table(header, [_summary(each) for each in suites.suites])],
        page_number(suites.page),
        [*page_buttons(suites.page, Suites)],
    )


def _summary(summary: SuiteSummary) -> tuple[str, ...]:
    suite = summary.suite
    name = suite.title if suite.own else suite.address + (" (private)" if suite.private else "")
    if not summary.recent:
        return name, "0", "", "", "", "", ""
    newest = summary.recent[-1]
    episode = newest.drift and newest.drift.episode
    followed = episode.measure if episode else newest.scores.deciding[0]
    line = numbers.sparkline([each.scores.measures.get(followed) for each in summary.recent])
    return (
        name,
        f"{summary.evaluations:,}",
        *(numbers.shown(each, newest.scores.measures[each]) for each in HEADLINE_MEASURES),
        f"{line} {followed}",
        newest.shown_drift.state if newest.shown_drift else "",
        f"{newest.at:%Y-%m-%d}",
    )
