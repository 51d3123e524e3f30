"""`history`: a suite's evaluations, newest first."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.cards import dates, numbers
from bot.cards.card import (
    Card,
    Line,
    Part,
    Row,
    button,
    details_button,
    next_step,
    share_button,
)
from bot.cards.drift import in_a_word, mark_of
from bot.cards.naming import variant_name
from bot.commands.option_readers import ME
from bot.commands.patterns import EVERY_SUITE, is_a_pattern
from bot.commands.periods import Days
from bot.commands.requests import Export, History, Show, Trend
from bot.phrases import clipped, counted, quoted
from bot.store.access import described, find_suite, suites_that_fit
from bot.store.context import Context
from bot.store.history import SuiteChange, latest_changes, matches_of
from bot.store.window import window_of
from bot.translation import retold, say
from bot.values.evaluation import Evaluation
from bot.values.people import Author
from bot.values.suites import Suite
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.base.json import Json, Moment
from bot.verbs.base.paging import Page, PageJson, page_buttons, page_number, page_of
from bot.verbs.base.views import card_of, json_of
from bot.verbs.record.json import EvaluationJson, evaluation_json


@dataclass(frozen=True)
class HistoryPage:
    request: History
    suite: Suite
    days: Days
    page: Page
    evaluations: tuple[Evaluation, ...]
    changes: Sequence[SuiteChange]


@action(History, ANYONE, route="/history")
def history(request: History, context: Context) -> HistoryPage:
    window, asker = window_of(request, context.now), context.asker
    with context.database.reading() as session:
        if is_a_pattern(request.suite):
            suites = suites_that_fit(
                session, asker, request.suite, request.display.is_for_elsewhere
            )
            suite, changes = Suite(request.suite), []
        else:
            suites = [find_suite(session, asker, request)]
            suite, changes = (
                described(suites[0], asker),
                latest_changes(session, context, suites[0]),
            )
        matches = matches_of(session, context, request, suites, window)
        page = page_of(request, matches.total)
        evaluations = matches.evaluations(page.offset, page.size)
        return HistoryPage(request, suite, window.days, page, evaluations, changes)


@card_of.register
def history_card(history: HistoryPage) -> Card:
    request, page = history.request, history.page
    title = say("All suites") if request.suite == EVERY_SUITE else history.suite.title
    if history.days.last:
        title += f", {dates.stretch(history.days)}"
    headline = f"{title}: {counted(page.total, 'evaluation', 'evaluations')}"
    untagged = {(each.suite, each.series.untagged) for each in history.evaluations}
    differ_beyond_tags = len(untagged) > len({suite for suite, _ in untagged})
    rows = [_row(each, request, differ_beyond_tags) for each in history.evaluations]
    changes: list[Part] = [
        (each.author, f" {retold(each.what)} {dates.on_day(each.at)}") for each in history.changes
    ]
    buttons = [
        *page_buttons(page, lambda number: replace(request, page=number)),
        button(
            say("Trend"),
            Trend(request.suite, measures=request.measures, **request.days),
            primary=True,
        ),
        share_button(request),
        button(say("Export"), Export(request.suite, **request.days), in_menu=True),
        replace(details_button(request), in_menu=True),
    ]
    if is_a_pattern(request.suite):
        buttons = [each for each in buttons if each.command.startswith(("history", "share"))]
    if not rows and request != History(request.suite):
        buttons = [next_step(say("All time"), History(request.suite))]
    return Card(
        headline, [*_narrowed_to(request), *rows], page_number(page), buttons, None, changes
    )


def _narrowed_to(request: History) -> Iterator[Line]:
    if request.author == ME:
        yield (say("Only your own."),)
    elif request.author:
        yield say("Only those by "), Author(request.author), "."
    if request.note:
        yield (say("Only those whose note has {words}.", words=quoted(request.note)),)
    if request.tag:
        yield (say("Only those tagged {tag}.", tag=request.tag),)


def _row(evaluation: Evaluation, request: History, with_its_series: bool) -> Row:
    scores, drift = evaluation.scores, evaluation.shown_drift
    names = request.measures or scores.leading
    levels = numbers.named(scores.measures, names)
    text = f"#{evaluation.id}, {dates.short_date(evaluation.at)}: {levels}"
    facts = [evaluation.suite.title] if is_a_pattern(request.suite) else []
    if drift.alarming:
        text += f"  {mark_of(evaluation)}"
        facts.append(in_a_word(drift.state))
    if with_its_series or evaluation.series.tag:
        facts.append(variant_name(evaluation.series))
    if evaluation.note:
        facts.append(clipped(evaluation.note, 80))
    about: Line = (evaluation.author, *(f" · {each}" for each in facts))
    return Row(text, button(say("Open"), Show(evaluation.id)), about=about)


class ChangeJson(Json):
    at: Moment
    author: str
    what: str


class HistoryJson(PageJson):
    kind: Literal["history"]
    suite: str
    since: dt.date | None
    until: dt.date | None
    evaluations: Sequence[EvaluationJson]
    changes: Sequence[ChangeJson]


@json_of.register
def history_json(history: HistoryPage) -> HistoryJson:
    return HistoryJson(
        kind="history",
        suite=history.suite.name,
        since=history.days.first,
        until=history.days.last,
        total=history.page.total,
        page=history.page.number,
        pages=history.page.last,
        evaluations=[evaluation_json(each) for each in history.evaluations],
        changes=[
            ChangeJson(at=each.at, author=each.author.name, what=each.what)
            for each in history.changes
        ],
    )
