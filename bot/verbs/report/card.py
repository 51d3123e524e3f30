"""The card of a report: a row for each suite, worst first."""

from collections.abc import Iterator
from dataclasses import replace

from bot.analysis.courses import Course
from bot.analysis.overview import SuiteSummary
from bot.cards import dates, numbers
from bot.cards.card import (
    Button,
    Card,
    Line,
    Mark,
    Row,
    Typed,
    as_line,
    button,
    next_step,
    share_button,
)
from bot.cards.drift import follow_button, gone_quiet, mark_of, news, trouble_with
from bot.cards.naming import levels, quoted_note, variant_name
from bot.commands.patterns import EVERY_SUITE
from bot.commands.requests import Trend, Upload, Watch, Why
from bot.phrases import clipped, counted, listed
from bot.translation import say, say_counting
from bot.values.suites import Suite
from bot.verbs.base.events import what_happened
from bot.verbs.base.paging import page_buttons, page_number
from bot.verbs.base.views import card_of
from bot.verbs.report.result import Entry, Report

_EVENTS_TOLD = 2


@card_of.register
def report_card(report: Report) -> Card:
    request, remarks = report.request, [*_remarks(report)]
    if not report.entries:
        what = say("A suite is a named history of evaluations. Start one: ")
        return Card(say("No suites yet"), [(what, Typed("search tp=8 fp=10 fn=12"))], remarks)
    row = _over_the_period if report.days else _as_it_stands
    buttons = [*page_buttons(report.page, lambda number: replace(request, page=number))]
    buttons.append(share_button(request))
    if report.days and not request.beside:
        monthly = Watch(request.suite or EVERY_SUITE, report="monthly")
        buttons.append(button(say("Every month"), monthly))
    else:
        buttons.append(button(say("Last 30 days"), replace(request, period="30d", page=1)))
    return Card(_headline(report), [row(report, each) for each in report.entries], remarks, buttons)


def posted_card(report: Report) -> Card:
    """One that comes by the calendar. It is of the watched suites, so it has no other pages."""
    card, rest = report_card(report), report.page.total - len(report.entries)
    more: list[Line] = [(say("And {rest:,} more.", rest=rest),)] if rest else []
    everything = button(say("All suites"), report.request)
    return replace(card, body=[*card.body, *more], small_print=[], buttons=[everything])


def _remarks(report: Report) -> Iterator[Line]:
    yield from page_number(report.page)
    if report.deleted:
        yield (say("Deleted, until restored: {names}", names=listed(report.deleted, 20)),)
    if report.request.display.is_for_elsewhere and not report.request.beside:
        yield (say("Private suites are left out."),)


def _headline(report: Report) -> str:
    def so_many(number: int) -> str:
        suites = counted(report.page.total, "suite", "suites")
        if number in (0, report.page.total):
            return suites
        return say("{down:,} of {suites}", down=number, suites=suites)

    down, lower = report.needing_attention, report.ended_lower
    said = so_many(0)
    if down > lower or (down and not report.days):
        which = so_many(down)
        said = say_counting("{which} needs attention", "{which} need attention", down, which=which)
    elif lower:
        said = say("{which} ended lower", which=so_many(lower))
    elif report.days:
        said = say("{which}, and none ended lower", which=said)
    return f"{numbers.sentence(dates.stretch(report.days))}: {said}" if report.days else said


def _name(suite: Suite) -> str:
    if suite.own:
        return suite.title
    return say("{address} (private)", address=suite.address) if suite.private else suite.address


def _trouble(summary: SuiteSummary) -> tuple[str, Button, Mark]:
    """Of a suite that needs attention: why, what to do, and its mark."""
    suite, trouble = summary.suite, summary.trouble
    assert summary.main is not None
    if trouble:
        said, why = trouble_with(trouble.newest, trouble.below), Why(suite.address)
        if trouble is not summary.main:
            said = f"{variant_name(trouble.newest.series)}: {said}"
            why = replace(why, series=trouble.newest.series.id)
        mark = mark_of(trouble.newest, trouble.below) or Mark.BROKEN
        return said, next_step(say("Why?"), why), mark
    if summary.successor:
        said = gone_quiet(summary.main.newest, summary.successor)
        return said, follow_button(suite, summary.successor), Mark.BROKEN
    said = say("nothing new for {days:,} days", days=summary.days_quiet)
    return said, button(say("Trend"), Trend(suite.address)), Mark.BROKEN


def _as_it_stands(report: Report, entry: Entry) -> Row:
    summary, asked = entry.summary, report.request.measures
    suite, name = summary.suite, _name(summary.suite)
    if summary.main is None:
        upload = button(say("Upload a file"), Upload(suite.address))
        return Row(say("{name}: no evaluations yet", name=name), upload)
    newest = summary.main.newest
    now = numbers.named(newest.scores.measures, asked) if asked else levels(newest.scores)
    about = as_line(clipped(suite.about or "", 120))
    if summary.days_quiet and (summary.trouble or not entry.needs_attention):
        about = (say("nothing new for {days:,} days", days=summary.days_quiet),)
    if entry.needs_attention:
        said, step, alarm = _trouble(summary)
        if asked or not summary.trouble:
            return Row(f"{name}: {now}", step, alarm, (said,))
        return Row(f"{name}: {said}", step, alarm, about)
    mark = None if summary.days_quiet else mark_of(newest)
    steady = say("steady, ") if mark is Mark.GOOD else ""
    trend = button(say("Trend"), Trend(suite.address, measures=asked))
    return Row(f"{name}: {steady}{now if asked else news(newest) or now}", trend, mark, about)


def _over_the_period(report: Report, entry: Entry) -> Row:
    request, suite, course = report.request, entry.summary.suite, entry.course
    step = button(say("Trend"), Trend(suite.address, measures=request.measures, **request.days))
    if course:
        said, about = _from_and_to(course, request.measures), _events(course)
        mark = _mark(entry, course)
    else:
        said, about, mark = say("no evaluations"), _last_seen(entry.summary), None
    if entry.needs_attention:
        trouble, step, mark = _trouble(entry.summary)
        about = about if entry.gain < 0 and about else trouble
    return Row(f"{_name(suite)}: {said}", step, mark, as_line(about))


def _last_seen(summary: SuiteSummary) -> str:
    if summary.main is None:
        return ""
    newest = summary.main.newest
    return f"{dates.day(newest.at)}: {levels(newest.scores)}"


def _mark(entry: Entry, course: Course) -> Mark | None:
    if entry.gain:
        return Mark.BAD if entry.gain < 0 else Mark.UP
    mark = mark_of(course.last)
    return Mark.GOOD if mark is Mark.UP else mark


def _from_and_to(course: Course, asked: tuple[str, ...] | None) -> str:
    scores = course.last.scores
    names = asked or sorted(scores.deciding, key=lambda name: -abs(course.gain([name])))[:2]
    if course.first.id == course.last.id or course.last.suite.scratch:
        return numbers.named(scores.measures, names)
    return ", ".join(
        f"{name} {numbers.from_to(name, course.before.get(name), scores.measures.get(name))}"
        for name in names
    )


def _events(course: Course) -> str:
    """A drop's own line says that it was mended, and like for like allows for the labels."""
    events = [each for each in course.events if each.what in ("dropped", "improved")]
    told = [
        f"{dates.short_date(each.at)}: "
        + ", ".join(filter(None, (what_happened(each), quoted_note(each.note))))
        for each in events[-_EVENTS_TOLD:]
    ]
    if len(events) > _EVENTS_TOLD:
        told.insert(0, counted(len(events) - _EVENTS_TOLD, "earlier event", "earlier events"))
    return "; ".join(told)
