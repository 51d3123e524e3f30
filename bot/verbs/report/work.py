"""Which suites a report is of, and where each stands."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.alerts.reports import suites_to_report
from bot.analysis.courses import courses_of
from bot.analysis.overview import summaries
from bot.commands.patterns import EVERY_SUITE, fits, is_a_pattern
from bot.commands.requests import VERBS, Frequency, Status, Suites, Why
from bot.commands.typos import close_to
from bot.commands.verbs import Display
from bot.errors import Choice, EvalbotError, NotFound, Question
from bot.phrases import one_of, quoted
from bot.store.access import deleted_suites, described, find_suite, suites_that_fit
from bot.store.context import Context
from bot.store.window import window_of
from bot.translation import say
from bot.verbs.base.actions import PEOPLE, action, answer
from bot.verbs.base.paging import page_of
from bot.verbs.report.result import Entry, Report
from models import SuiteRow

_PERIODS = {"daily": "2d", "weekly": "7d", "monthly": "last month"}
_POSTED = Display(page_size=20, worst_first=True)
_LATELY = dt.timedelta(days=1)


@action(Suites, PEOPLE)
def suites(request: Suites, context: Context) -> Report:
    return _of_a_pattern(Status(page=request.page, display=request.display), context)


@action(Status, PEOPLE)
def status(request: Status, context: Context) -> object:
    """For one suite and no period, the answer is that of `why`."""
    if request.suite is None or is_a_pattern(request.suite):
        return _of_a_pattern(request, context)
    with context.database.reading() as session:
        rows = [_named(session, context, name) for name in (request.suite, *request.beside)]
        found = _report(session, context, request, rows)
    if found.days or request.beside:
        return found
    summary, why = found.entries[0].summary, Why(request.suite, measures=request.measures)
    if summary.trouble and summary.trouble is not summary.main:
        why = replace(why, series=summary.trouble.newest.series.id)
    return answer(why, context)


def report_for_a_channel(context: Context, frequency: Frequency) -> Report:
    """Of the suites that it watches."""
    with context.database.reading() as session:
        rows = suites_to_report(session, context.asker, frequency)
        return _report(session, context, Status(period=_PERIODS[frequency], display=_POSTED), rows)


def _named(session: Session, context: Context, name: str) -> SuiteRow:
    try:
        return find_suite(session, context.asker, Why(name))
    except NotFound:
        raise _unknown(name) from None


def _unknown(word: str) -> EvalbotError:
    """A lone word may as well have been meant as a verb."""
    if meant := close_to(word, VERBS):
        choices = [Choice(verb, verb) for verb in meant]
        return Question(
            say(
                "I don't know {word}. Did you mean {meant}?",
                word=quoted(word),
                meant=one_of(meant),
            ),
            choices,
        )
    return NotFound(say("There is no verb or suite named {word} here.", word=quoted(word)), "help")


def _of_a_pattern(request: Status, context: Context) -> Report:
    pattern = request.suite or EVERY_SUITE
    with context.database.reading() as session:
        is_for_elsewhere = request.display.is_for_elsewhere
        fitting = suites_that_fit(session, context.asker, pattern, is_for_elsewhere)
        if is_for_elsewhere:
            return _report(session, context, request, fitting)
        deleted = [
            described(each, context.asker).address
            for each in deleted_suites(session, context.asker)
            if fits(each.name, pattern)
        ]
        return replace(_report(session, context, request, fitting), deleted=deleted)


def _report(
    session: Session, context: Context, request: Status, rows: Sequence[SuiteRow]
) -> Report:
    page, window = page_of(request, len(rows)), window_of(request, context.now)
    has_a_period = bool(request.period or window.is_given)
    found = summaries(session, context, rows)
    series = [each.main.newest.series.id or 0 for each in found if each.main]
    courses = courses_of(session, context, series, window) if has_a_period else {}
    is_about_now = window.end > context.now - _LATELY
    entries = []
    for each in found:
        course = courses.get(each.main.newest.series.id or 0) if each.main else None
        gain = course.gain(request.measures or course.last.scores.deciding) if course else 0
        entries.append(Entry(each, course, gain, is_about_now and each.needs_attention))
    if request.display.worst_first or has_a_period:
        entries.sort(key=lambda each: each.urgency)
    return Report(
        request,
        window.days if has_a_period else None,
        page,
        entries[page.offset : page.offset + page.size],
        needing_attention=sum(each.needs_attention for each in entries),
        ended_lower=sum(each.gain < 0 for each in entries),
    )
