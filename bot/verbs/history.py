"""`history`: a suite's evaluations, newest first."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import ColumnElement, and_, func, or_, select, text
from sqlalchemy.orm import Session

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
from bot.store.evaluations import evaluations_of
from bot.store.series import LIVE, NEWEST_FIRST, tagged
from bot.store.window import Window, window_of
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
from models import EvaluationRow, JournalRow, SeriesRow, SuiteRow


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
    days: Days
    page: Page
    evaluations: tuple[Evaluation, ...]
    changes: tuple[Change, ...]


_CHANGES_SHOWN = 3


@action(History, ANYONE, route="/history")
def history(request: History, context: Context) -> HistoryPage:
    window = window_of(request, context.now)
    with context.database.reading() as session:
        suites = _suites(session, request, context)
        of_them = select(SeriesRow).where(SeriesRow.suite_id.in_([each.id for each in suites]))
        series = session.scalars(of_them.where(SeriesRow.size > 0)).all()
        wanted: ColumnElement[bool] = EvaluationRow.suite_id.in_([each.id for each in suites])
        is_of_one = not is_a_pattern(request.suite)
        if request.tag:
            series = tagged(series, request.tag)
            wanted = EvaluationRow.series_id.in_([each.id for each in series])
        total = sum(each.size for each in series)
        if narrowing := [*_narrowing(request, context, window)]:
            wanted = and_(wanted, *narrowing)
            total = session.scalar(select(func.count()).where(wanted, LIVE)) or 0
        page = page_of(request, total)
        return HistoryPage(
            request,
            described(suites[0], context.asker) if is_of_one else Suite(request.suite),
            window.days,
            page,
            evaluations_of(session, context, _rows_on(session, page, wanted) if total else []),
            _latest_changes(session, context, suites[0]) if is_of_one else (),
        )


def _suites(session: Session, request: History, context: Context) -> Sequence[SuiteRow]:
    if is_a_pattern(request.suite):
        return suites_that_fit(
            session, context.asker, request.suite, request.display.is_for_elsewhere
        )
    return [find_suite(session, context.asker, request)]


def _narrowing(request: History, context: Context, window: Window) -> Iterator[ColumnElement[bool]]:
    if window.is_given:
        yield window.holds
    if request.author:
        yield EvaluationRow.author == (
            context.asker.name if request.author == ME else request.author
        )
    note = EvaluationRow.note
    for word in (request.note or "").split():
        yield note.is_not(None)
        # SQLite folds the case of ASCII only.
        spellings = {word} if word.isascii() else {word, word.lower(), word.title()}
        yield or_(*(note.icontains(each, autoescape=True) for each in spellings))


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
    request, page = history.request, history.page
    title = say("All suites") if request.suite == EVERY_SUITE else history.suite.title
    if history.days.last:
        title += f", {dates.stretch(history.days)}"
    headline = f"{title}: {counted(page.total, 'evaluation', 'evaluations')}"
    has_several_series = len({each.series for each in history.evaluations}) > len(
        {each.suite for each in history.evaluations}
    )
    rows = [_row(each, request, has_several_series) for each in history.evaluations]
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
        *([replace(details_button(request), in_menu=True)] if changes else []),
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
    if drift and drift.alarming:
        text += f"  {mark_of(evaluation)}"
        facts.append(in_a_word(drift.state))
    if with_its_series:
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
