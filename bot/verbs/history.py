"""`history`: a suite's evaluations, newest first."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from sqlalchemy import ColumnElement, select, text
from sqlalchemy.orm import Session

from bot.cards import dates, numbers
from bot.cards.card import Bold, Card, Line, Table, button, share_button
from bot.cards.drift import in_a_word, mark_of
from bot.cards.naming import variant_name
from bot.commands.requests import Export, History, Trend
from bot.phrases import clipped, counted
from bot.store.access import described, find_suite
from bot.store.context import Context
from bot.store.evaluations import evaluations_of
from bot.store.series import LIVE, NEWEST_FIRST, largest_first, tagged
from bot.stored_phrases import restored
from bot.translation import retold, say
from bot.values.evaluation import Evaluation
from bot.values.people import Author
from bot.values.suites import Suite
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.base.json import Json, Moment
from bot.verbs.base.paging import Page, PageJson, page_buttons, page_number, page_of
from bot.verbs.base.views import card_of, json_of
from bot.verbs.record.json import EvaluationJson, evaluation_json
from models import EvaluationRow, JournalRow, SuiteRow


@dataclass(frozen=True)
class Change:
    """Something that someone did to a suite, other than recording."""

    at: dt.datetime
    author: Author
    what: str


@dataclass(frozen=True)
class HistoryPage:
    request: History
    suite: Suite
    page: Page
    evaluations: tuple[Evaluation, ...]
    changes: tuple[Change, ...]


_CHANGES_SHOWN = 3


@action(History, ANYONE, route="/history")
def history(request: History, context: Context) -> HistoryPage:
    with context.database.reading() as session:
        suite = find_suite(session, context.asker, request)
        series = largest_first(session, suite)
        wanted = EvaluationRow.suite_id == suite.id
        if request.tag:
            series = tagged(series, request.tag)
            wanted = EvaluationRow.series_id.in_([each.id for each in series])
        page = page_of(request, sum(each.size for each in series))
        return HistoryPage(
            request,
            described(suite, context.asker),
            page,
            evaluations_of(session, context, _rows_on(session, page, wanted)),
            _latest_changes(session, context, suite),
        )


def _rows_on(session: Session, page: Page, wanted: ColumnElement[bool]) -> Sequence[EvaluationRow]:
    # Skipping to a late page reads only the index if the rows are fetched apart from that.
    ids = select(EvaluationRow.id).where(wanted, LIVE).order_by(*NEWEST_FIRST)
    on_page = EvaluationRow.id.in_(session.scalars(ids.offset(page.offset).limit(page.size)))
    return session.scalars(select(EvaluationRow).where(on_page).order_by(*NEWEST_FIRST)).all()


def _latest_changes(session: Session, context: Context, suite: SuiteRow) -> tuple[Change, ...]:
    latest = select(JournalRow).filter_by(suite_id=suite.id).where(text("listed"))
    latest = latest.order_by(JournalRow.id.desc())
    return tuple(
        Change(context.local(row.at), Author(row.author), restored(row.template or row.what))
        for row in session.scalars(latest.limit(_CHANGES_SHOWN))
    )


@card_of.register
def history_card(history: HistoryPage) -> Card:
    request = history.request
    changes = [
        (each.author, f" {retold(each.what)} {dates.on_day(each.at)}") for each in history.changes
    ]
    return Card(
        f"{history.suite.title}: {counted(history.page.total, 'evaluation', 'evaluations')}",
        [*_lines(history.evaluations)],
        [*page_number(history.page), *changes],
        [
            *page_buttons(history.page, lambda number: replace(request, page=number)),
            share_button(request),
            button(say("Trend"), Trend(request.suite), primary=True),
            button(say("Export"), Export(request.suite)),
        ],
    )


def _lines(evaluations: Sequence[Evaluation]) -> Iterator[Line | Table]:
    """Numbers go in a table that fits a phone, and words go under it, where they can wrap."""
    if not evaluations:
        return
    names = evaluations[0].scores.leading[:2]
    rows = [
        (
            f"#{each.id}, {dates.short_date(each.at)}",
            *(numbers.shown(name, each.scores.measures.get(name)) for name in names),
        )
        for each in evaluations
    ]
    yield Table((say("Evaluation"), *map(numbers.title, names)), rows, small=True)
    has_several_series = len({each.series for each in evaluations}) > 1
    about = groupby(evaluations, lambda each: _about(each, has_several_series))
    for words, alike in about:
        if words:
            yield Bold(", ".join(f"#{each.id}" for each in alike)), f"  {words}"


def _about(evaluation: Evaluation, with_its_series: bool) -> str:
    facts = []
    drift = evaluation.shown_drift
    if drift and drift.alarming:
        facts.append(f"{mark_of(evaluation)} {in_a_word(drift.state)}")
    if with_its_series:
        facts.append(variant_name(evaluation.series))
    if evaluation.note:
        facts.append(clipped(evaluation.note, 80))
    return "; ".join(facts)


class ChangeJson(Json):
    at: Moment
    author: str
    what: str


class HistoryJson(PageJson):
    kind: Literal["history"]
    suite: str
    evaluations: Sequence[EvaluationJson]
    changes: Sequence[ChangeJson]


@json_of.register
def history_json(history: HistoryPage) -> HistoryJson:
    return HistoryJson(
        kind="history",
        suite=history.suite.name,
        total=history.page.total,
        page=history.page.number,
        pages=history.page.last,
        evaluations=[evaluation_json(each) for each in history.evaluations],
        changes=[
            ChangeJson(at=each.at, author=each.author.name, what=each.what)
            for each in history.changes
        ],
    )
