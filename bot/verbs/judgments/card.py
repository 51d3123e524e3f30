"""The cards of a suite's judgments, of what a version changed, and of its queries."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import (
    Bold,
    Button,
    Card,
    Line,
    Part,
    Typed,
    button,
    capped,
    headed,
    link_to,
    quotation,
    share_button,
    undo_buttons,
)
from bot.cards.readings import reading_lines
from bot.case_ids import public_id
from bot.commands.requests import ListJudgments, OpenForm
from bot.phrases import clipped, counted, listed, quoted
from bot.translation import figure, retold, say
from bot.verbs.base.views import card_of
from bot.verbs.judgments.result import Difference, GradeChange, SuiteQueries, Version, Versions

_VERSIONS_SHOWN = 10
_CHANGES_SHOWN = 10


@card_of.register
def versions_card(found: Versions) -> Card:
    suite, versions = found.suite, found.versions
    add = replace(button(say("Add a query"), OpenForm(add_to=suite.address)), acts=True)
    if not versions:
        how = [(say("To add some: "), Typed("help files"))]
        return Card(say("{suite} has no saved judgments", suite=suite.title), how, buttons=[add])
    body: list[Part]
    if found.difference:
        shown = found.difference.version
        headline = say("version {number} of the judgments", number=shown.number)
        body = [*_changes(found.difference), _version_line(shown)]
    else:
        shown = versions[0]
        headline = _headline(found)
        body = [_version_line(each) for each in versions[:_VERSIONS_SHOWN]]
    warnings = [*found.warnings, *(text for each in found.readings for text in each.warnings)]
    body += [(Bold(say("Warning: ")), retold(text)) for text in warnings]
    body.append(headed(Bold(say("Not scored until a run has asked: ")), listed(found.waiting)))
    if found.pending:
        body.append(
            (
                say(
                    "{grades} from judge will join the next version.",
                    grades=counted(found.pending, "grade", "grades"),
                ),
            )
        )
    buttons = [*_buttons(found, shown), add]
    return Card(f"{suite.title}: {headline}", body, reading_lines(found.readings), buttons)


def _headline(found: Versions) -> str:
    newest = found.versions[0].number
    if found.saved is None:
        return say(
            "{versions} of its judgments",
            versions=counted(len(found.versions), "version", "versions"),
        )
    if found.saved:
        return say("the judgments are saved as version {newest}", newest=newest)
    return say("those judgments are already version {newest}", newest=newest)


def _version_line(version: Version) -> Line:
    grades = counted(version.grades, "grade", "grades")
    size = say(
        "{grades} for {queries}",
        grades=grades,
        queries=counted(version.queries, "query", "queries"),
    )
    days = counted(version.days_old, "day", "days")
    old = say("{days} old", days=days) + f" ({version.at:%Y-%m-%d})"
    age = old if version.days_old > 0 else say("from today")
    note = headed(". ", clipped(numbers.sentence(version.note or ""), 200))
    link = headed(" ", link_to(version.link, say("why ↗")))
    return (
        Bold(f"v{version.number}  "),
        say("{size}, {age}, by ", size=size, age=age),
        version.author,
        *note,
        *link,
    )


def _changes(found: Difference) -> Iterator[Line]:
    def named(query: str) -> str:
        return quoted(found.texts[query]) if query in found.texts else query

    for title, queries in ((say("Added"), found.added), (say("Removed"), found.removed)):
        how_many = counted(len(queries), "query", "queries")
        yield headed(Bold(f"{title} {how_many}: "), listed([*map(named, queries)]))
    yield from capped(
        found.changed,
        _CHANGES_SHOWN,
        lambda each: _change_line(each, named(each.query)),
        _more_grades,
    )


def _more_grades(number: int) -> str:
    return say("And {grades}.", grades=counted(number, "more grade", "more grades"))


def _change_line(change: GradeChange, query: str) -> Line:
    before, after = (
        say("unjudged") if each is None else figure(each, "g")
        for each in (change.before, change.after)
    )
    by = headed(say(", by "), change.author)
    why = headed(": ", clipped(change.note or "", 200))
    return f"• {query}, {clipped(change.document)}: {before} → {after}", *by, *why


def _buttons(found: Versions, shown: Version) -> Iterator[Button]:
    suite, number = found.suite.address, shown.number
    yield from undo_buttons(found.undo)
    yield share_button(ListJudgments(suite, diff=number if found.difference else None))
    yield button(
        say("Export v{number}", number=number),
        ListJudgments(suite, export=number),
        in_terminal=True,
    )
    if number > 1 and not found.difference:
        yield button(
            say("What v{number} changed", number=number),
            ListJudgments(suite, diff=number),
            in_terminal=True,
        )


@card_of.register
def queries_card(found: SuiteQueries) -> Card:
    named = [each.text or query for query, each in found.queries.items()]
    headline = f"{found.suite.title}: {counted(len(named), 'query', 'queries')}"
    ids = listed([*map(public_id, found.queries)], 20)
    line = (quotation(listed(named, 20), found.may_be_quoted, ids),)
    return Card(headline, [line])
