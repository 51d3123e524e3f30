"""Which evaluations a request means, and which file it wants of them."""

from dataclasses import replace

from sqlalchemy.orm import Session

from bot.cards.dates import stretch
from bot.commands.patterns import is_a_pattern
from bot.commands.requests import Export
from bot.errors import Refusal
from bot.phrases import counted
from bot.spool import Spool
from bot.store.access import find_evaluation, find_suite, suites_that_fit
from bot.store.context import Context
from bot.store.series import largest_first, tagged
from bot.store.window import Window, window_of
from bot.translation import say, together
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.base.download import Download
from bot.verbs.export.evaluations import evaluation_lines
from bot.verbs.export.own_rows import own_lines
from bot.verbs.export.per_query import per_query_lines
from bot.verbs.export.selection import Selection

_FILES = {False: (evaluation_lines, ".csv"), True: (per_query_lines, "-per-query.csv")}
"""What writes the file, and how its name ends, by per_query=."""


@action(Export, ANYONE, route="/export")
def export(request: Export, context: Context) -> Download:
    request = replace(request, per_query=request.per_query or context.per_query)
    window = window_of(request, context.now)
    _check_options(request, window)
    with context.database.reading() as session:
        if request.id and not request.per_query:
            row, suite = find_evaluation(session, context.asker, request.id)
            summary = say("the rows of #{id}", id=row.id)
            name = f"{suite.name}-{row.id}.csv"
            return Download("export", name, summary, Spool(own_lines(session, row)))
        selection = _selection(session, request, context, window)
        lines, ending = _FILES[bool(request.per_query)]
        content = Spool(lines(session, context, selection))
        evaluations = counted(selection.size(session), "evaluation", "evaluations")
    summary = say("{evaluations} of {suite}", evaluations=evaluations, suite=selection.name)
    if window.is_given:
        summary = together([summary, stretch(window.days)])
    return Download("export", selection.name.replace("*", "all") + ending, summary, content)


def _check_options(request: Export, window: Window) -> None:
    if request.id and (window.is_given or request.tag):
        raise Refusal(say("Give a number, or a suite and a period."), "export search December")
    if not request.per_query and (request.slice or (request.id and request.measures)):
        name = "slice" if request.slice else "measures"
        raise Refusal(
            say("Here {name}= needs per_query=yes.", name=name), "export search per_query=yes"
        )


def _selection(session: Session, request: Export, context: Context, window: Window) -> Selection:
    if request.id:
        suites = [find_evaluation(session, context.asker, request.id)[1]]
        name = suites[0].name
    elif is_a_pattern(request.suite):
        suites = suites_that_fit(session, context.asker, request.suite, is_for_elsewhere=False)
        name = request.suite
    else:
        suites = [find_suite(session, context.asker, request)]
        name = suites[0].name
    series = [each for suite in suites for each in largest_first(session, suite)]
    if request.tag:
        series = tagged(series, request.tag)
    return Selection(name, suites, series, window, request)
