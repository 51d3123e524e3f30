"""The card of one query."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from bot.cards import numbers
from bot.cards.card import (
    Bold,
    Card,
    Figure,
    Line,
    Part,
    Table,
    details_button,
    next_step,
    share_button,
)
from bot.cards.cases import titled
from bot.cards.charts import recent_figure
from bot.cards.grading import grade_buttons, question_lines
from bot.commands.requests import Grade, Judge
from bot.metrics.measures import measure
from bot.phrases import clipped, quoted, shortened
from bot.translation import figure, say
from bot.verbs.base.views import card_of
from bot.verbs.inspect.result import Hit, Inspection

_LONGEST_ANSWER = 600
_ROWS = 10
_TO_GRADE = 1
_FEWEST_POINTS = 3
_MOST_POINTS = 12


@card_of.register
def inspection_card(found: Inspection) -> Card:
    request = found.request
    change = found.change
    if found.scores.get(found.measure, 0) is None:
        levels = say("{measure} has no value", measure=found.measure)
    elif request.before:
        levels = numbers.movement(found.measure, change.before, change.after)
    else:
        levels = say(
            "{measure} is {shown}",
            measure=found.measure,
            shown=numbers.shown(found.measure, change.after),
        )
    documents = {
        say("Lost"): change.lost,
        say("Gained"): change.gained,
        say("Ranks lower"): change.demoted,
    }
    body: list[Part] = [
        (Bold(f"{verb}: "), titled(ids, change.titles, 3)) for verb, ids in documents.items() if ids
    ]
    body += _about_the_query(found)
    body += [_side_by_side(found, lambda hit: hit.about.words or hit.document), *_history(found)]
    unjudged = [hit for hit in found.after[:_ROWS] if hit.grade is None]
    for hit in unjudged[:_TO_GRADE]:
        grade = Grade(request.suite, request.query, hit.document, same_query=True)
        body += [
            *question_lines(say("this query"), hit.document, hit.about),
            grade_buttons(grade, found.scale),
        ]
    buttons = [details_button(request), share_button(request)]
    if len(unjudged) > _TO_GRADE:
        judge = Judge(request.suite, query=request.query)
        buttons.insert(
            0, next_step(say("Grade all {number} unjudged", number=len(unjudged)), judge)
        )
    small_print = [
        (found.suite.title,),
        *((each,) for each in found.slices),
        (say("✓ relevant, ✗ not relevant, ? unjudged"),),
    ]
    details: list[Part] = [
        (say("The query's ID is {query}.", query=request.query),),
        _side_by_side(found, lambda hit: hit.document, small=True),
    ]
    return Card(
        f"{quoted(found.text or request.query)}: {levels}",
        body,
        small_print,
        buttons,
        details=details,
    )


def _about_the_query(found: Inspection) -> Iterator[Line]:
    if found.missing:
        titles = {hit.document: hit.about.words for hit in found.missing if hit.about.words}
        ids = [hit.document for hit in found.missing]
        yield Bold(say("Relevant, and not retrieved: ")), titled(ids, titles, 3)
    own = [name for name in found.scores if measure(name).is_own]
    if own:
        yield (numbers.named(found.scores, own),)
    if found.answer:
        yield Bold(say("Its answer: ")), shortened(found.answer, _LONGEST_ANSWER)


def _side_by_side(found: Inspection, words: Callable[[Hit], str], small: bool = False) -> Table:
    is_graded = len(found.scale) > 2

    def cell(hit: Hit | None) -> str:
        if hit is None:
            return ""
        if hit.grade is None:
            mark = "?"
        elif hit.grade >= found.level:
            mark = "✓"
        else:
            mark = "✗"
        if is_graded and hit.grade:
            mark += figure(hit.grade, "g")
        return f"{mark} {clipped(words(hit), 40)}"

    before, after = found.request.before, found.request.after
    if before:
        sides = {
            say("Before (#{before})", before=before): found.before,
            say("After (#{after})", after=after): found.after,
        }
    else:
        sides = {say("Results (#{after})", after=after): found.after}
    by_rank = zip_longest(*(hits[:_ROWS] for hits in sides.values()))
    rows = [(str(rank), *map(cell, hits)) for rank, hits in enumerate(by_rank, 1)]
    if not rows:
        rows = [("", *(say("none") for _ in sides))]
    return Table(("", *sides), rows, small)


def _history(found: Inspection) -> Iterator[Figure]:
    points = []
    for each in found.points:
        value = each.measures[found.measure]
        if value is not None:
            points.append((each.id, each.at, value))
    if len(points) >= _FEWEST_POINTS:
        yield recent_figure(found.measure, points[-_MOST_POINTS:])
