"""The cards of `judge`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bot.cards import numbers
from bot.cards.card import Bold, Card, Line, Part, Table, button
from bot.cards.grading import grade_buttons, question_lines, unjudged_lines
from bot.cards.naming import name_of
from bot.commands.requests import Grade, Relabel, Trend
from bot.metrics.significance import ALPHA
from bot.phrases import all_of, counted, listed
from bot.translation import say
from bot.verbs.base.views import card_of
from bot.verbs.judge.result import Judging, Relabelled, Unjudged

_OFFERED = 3
_MOST_BUTTONS = 30


@card_of.register
def judging_card(found: Judging) -> Card:
    suite = found.suite.address
    body: list[Part] = [*_so_far(found)]
    if found.just_done:
        body.insert(0, (say("You {did}.", did=found.just_done),))
    for query, documents in groupby(_on_one_screen(found), lambda each: each.text or each.query):
        body.append((say("For "), Bold(f"“{query}”"), ":"))
        for each in documents:
            grade = Grade(
                suite,
                each.query,
                each.document,
                slice=found.request.slice,
                same_query=found.request.query is not None,
            )
            body += question_lines(each.document, each.about)
            body.append(grade_buttons(grade, found.scale))
    runs = all_of(f"#{number}" for number in found.runs)
    order = say("those that could settle it first") if found.is_settling else say("query by query")
    small_print: list[Line] = [
        (say("from the top {depth} of {runs}, {order}", depth=found.depth, runs=runs, order=order),)
    ]
    buttons = [
        button(say("Offer me documents"), replace(found.request, suite=suite), replaces=True)
    ]
    if found.pending:
        small_print.append(
            (say("{grades} so far", grades=counted(found.pending, "grade", "grades")),)
        )
        finish = button(
            say("Finish and show the scores"),
            Relabel(suite),
            replaces=True,
            in_terminal=True,
            primary=True,
        )
        buttons.insert(0, finish)
    if found.remaining:
        left = counted(found.remaining, "unjudged document", "unjudged documents")
    else:
        left = say("nothing left to judge")
    return Card(f"{found.suite.title}: {left}", body, small_print, buttons)


def _on_one_screen(found: Judging) -> Sequence[Unjudged]:
    if found.is_settling:
        return found.offered[:_OFFERED]
    of_the_query = [each for each in found.offered if each.query == found.offered[0].query]
    return of_the_query[: _MOST_BUTTONS // (len(found.scale) + 1)]


def _so_far(found: Judging) -> Iterator[Line]:
    """It does not say which run found a document, so the grades stay blind."""
    standing = found.so_far
    if standing and standing.before != standing.after:
        before, after = found.runs
        moved = numbers.movement(standing.measure, standing.before, standing.after)
        is_clear = standing.p is not None and standing.p <= ALPHA
        doubt = say("is unlikely to be chance") if is_clear else say("could be chance")
        yield (
            Bold(say("So far: ")),
            say(
                "from #{before} to #{after}, {moved}, which {doubt}.",
                before=before,
                after=after,
                moved=moved,
                doubt=doubt,
            ),
        )


@card_of.register
def relabelled_card(found: Relabelled) -> Card:
    rows = [
        (
            name_of(run),
            numbers.title(name),
            numbers.from_to(name, run.scores.measures.get(name), measures.get(name)),
        )
        for run, measures in found.runs
        for name in found.of_the_top or run.scores.leading
    ]
    body: list[Part] = [Table((say("Run"), say("Measure"), say("Old → new judgments")), rows)]
    scored, asked = found.queries
    if scored < asked:
        said = say(
            "These scores are of {scored:,} of the run's {asked:,} queries. A query counts once "
            "its top results are all graded.",
            scored=scored,
            asked=asked,
        )
        body.insert(0, (said,))
    if found.of_the_top:
        said = say(
            "Only the top 10 are graded. Elsewhere, precision counts every result below those as "
            "not relevant, unless a run is recorded with k=10."
        )
        body.append((said,))
    body += unjudged_lines([measures for _, measures in found.runs])
    if found.disputed:
        body.append(
            (
                say(
                    "Graded both ways, where the last grade stands: {disputed}.",
                    disputed=listed(found.disputed),
                ),
            )
        )
    graders = [
        (say("{grades} by ", grades=counted(number, "grade", "grades")), author)
        for author, number in found.graders.items()
    ]
    redraw = Trend(found.suite.address, rescore=True)
    return Card(
        say(
            "{suite}: the scores under version {version} of the judgments",
            suite=found.suite.title,
            version=found.version,
        ),
        body,
        graders,
        [button(say("Trend under these judgments"), redraw, in_terminal=True)],
    )
