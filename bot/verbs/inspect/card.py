"""The card of one case."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest

from bot.cards import numbers
from bot.cards.card import (
    Bold,
    Card,
    Figure,
    Line,
    Part,
    QuotedLine,
    Table,
    button,
    details_button,
    headed,
    next_step,
    share_button,
)
from bot.cards.cases import classes_moved, titled
from bot.cards.charts import recent_figure
from bot.cards.grading import grade_buttons, question_lines
from bot.case_ids import public_id
from bot.commands.requests import Grade, Judge
from bot.metrics.measures import measure
from bot.phrases import clipped, quoted
from bot.translation import figure, say
from bot.verbs.base.views import card_of
from bot.verbs.inspect.field_lines import field_lines
from bot.verbs.inspect.result import Hit, Inspection, Ranking

_ROWS = 10
_TO_GRADE = 1
_FEWEST_POINTS = 3
_MOST_POINTS = 12
_LONGEST_TITLE = 40
_RANKS_WIDTH = 9
"""What the columns of the new rank and the old take up."""


@card_of.register
def inspection_card(found: Inspection) -> Card:
    request, ranking, walk = found.request, found.ranking, found.walk
    body: list[Part] = [*_question(found), _scores(found)]
    texts, details = field_lines(found)
    small_print: list[Line] = [(found.suite.title,), *((each,) for each in found.slices)]
    buttons = [details_button(request), share_button(request)]
    if ranking:
        body += [*_documents(ranking), *texts, *_results(found, ranking)]
        small_print.append((say("✓ relevant, ✗ not relevant, ? unjudged"),))
        details += [
            (say("The query's ID is {query}.", query=found.id),),
            _table(found, ranking, lambda hit: hit.document),
        ]
        if (unjudged := len(_unjudged(ranking))) > _TO_GRADE:
            label = say("Grade all {number} unjudged", number=unjudged)
            buttons.insert(0, next_step(label, Judge(request.suite, query=found.id)))
    else:
        body += texts
        numbers_of = [f"#{each}" for each in (request.before, request.after) if each]
        small_print[0] = (f"{found.suite.title} {' → '.join(numbers_of)}".strip(),)
    if walk.place:
        small_print.append((_place(found),))
    if texts and not found.fields_are_public:
        small_print.append((say("its texts are not shared without quote=yes"),))
    if walk.following:
        label = say("Next") if walk.place else say("See the worst")
        following = replace(request, query=walk.following)
        is_primary = not any(each.primary for each in buttons)
        step = button(label, following, primary=is_primary, replaces=True, in_terminal=True)
        buttons.insert(0, step)
    return Card(f"{_name(found)}: {_news(found)}", body, small_print, buttons, details=details)


def _name(found: Inspection) -> str:
    """A headline goes wherever the card does."""
    return quoted(found.text or found.id) if found.text_is_public else public_id(found.id)


def _news(found: Inspection) -> str:
    name, before, after = found.measure, found.before, found.after
    if after is None:
        if before:
            return say("#{after} lacks it", after=found.request.after)
        if found.ranking and found.ranking.after:
            return say("it was added after #{after} was scored", after=found.request.after)
        return say("no run has it yet")
    if after.labels:
        actual, called = after.labels
        if before and before.labels:
            return classes_moved(actual, before.labels[1], called)
        return say("is {actual}; was called {called}", actual=actual, called=called)
    old, new = found.scores.get(name, (None, None))
    if new is None:
        return say("{measure} has no value", measure=name)
    if old is None:
        return say("{measure} is {shown}", measure=name, shown=numbers.shown(name, new))
    return numbers.movement(name, old, new)


def _place(found: Inspection) -> str:
    place, total = found.walk.place, found.walk.total
    if found.request.sort == "score":
        return say("{place:,} of {total:,}, worst first", place=place, total=total)
    return say("{place:,} of the {total:,} that got worse", place=place, total=total)


def _question(found: Inspection) -> Iterator[Line]:
    """Unless the headline has the whole of it."""
    text = found.text or found.id
    if text not in _name(found):
        yield (f"“{text}”",) if found.text_is_public else QuotedLine([f"“{text}”"])


def _scores(found: Inspection) -> Line:
    """A team's own, but for the headline's."""
    said = [
        f"{name} {numbers.from_to(name, old, new)}"
        if found.before and old != new
        else f"{name} {numbers.shown(name, new)}"
        for name, (old, new) in found.scores.items()
        if name != found.measure and measure(name).is_own
    ]
    return (", ".join(said),)


def _documents(ranking: Ranking) -> Iterator[Line]:
    change = ranking.change
    moved = {
        say("Lost"): change.lost,
        say("Gained"): change.gained,
        say("Ranks lower"): change.demoted,
    }
    for verb, ids in moved.items():
        yield headed(Bold(f"{verb}: "), titled(ids, change.titles, 3))
    missing = [hit.document for hit in ranking.missing if hit.document not in change.lost]
    titles = {hit.document: hit.about.words for hit in ranking.missing if hit.about.words}
    yield headed(Bold(say("Relevant, and not retrieved: ")), titled(missing, titles, 3))


def _results(found: Inspection, ranking: Ranking) -> Iterator[Part]:
    yield _table(found, ranking, lambda hit: hit.about.words or hit.document)
    yield from _history(found.measure, ranking)
    for hit in _unjudged(ranking)[:_TO_GRADE]:
        grade = Grade(found.request.suite, found.id, hit.document, same_query=True)
        yield from question_lines(hit.document, hit.about)
        yield grade_buttons(grade, ranking.scale)


def _unjudged(ranking: Ranking) -> list[Hit]:
    return [hit for hit in ranking.after[:_ROWS] if hit.grade is None]


def _table(found: Inspection, ranking: Ranking, words: Callable[[Hit], str]) -> Table:
    """Side by side where there is room. On a phone, each result says what its rank was."""
    before, after = found.request.before, found.request.after
    width = found.request.display.width
    old, new = (
        [f"{_mark(hit, ranking)} {clipped(words(hit), _LONGEST_TITLE)}" for hit in hits[:_ROWS]]
        for hits in (ranking.before, ranking.after)
    )
    columns = {say("Results (#{after})", after=after): new or [say("none")]}
    if found.before and width >= 2 * _LONGEST_TITLE:
        columns = {
            say("Before (#{before})", before=before): old,
            say("After (#{after})", after=after): new or [say("none")],
        }
    elif found.before:
        ranks = {hit.document: str(rank) for rank, hit in enumerate(ranking.before, 1)}
        was = [ranks.get(hit.document, "–") for hit in ranking.after[:_ROWS]]
        columns = {say("Was"): was, **columns}
    rows = [
        (str(rank), *(clipped(cell, width - _RANKS_WIDTH) for cell in cells))
        for rank, cells in enumerate(zip_longest(*columns.values(), fillvalue=""), 1)
    ]
    return Table(("", *columns), rows, small=True)


def _mark(hit: Hit, ranking: Ranking) -> str:
    if hit.grade is None:
        return "?"
    mark = "✓" if hit.grade >= ranking.level else "✗"
    return mark + figure(hit.grade, "g") if len(ranking.scale) > 2 and hit.grade else mark


def _history(name: str, ranking: Ranking) -> Iterator[Figure]:
    points = []
    for each in ranking.points:
        value = each.measures[name]
        if value is not None:
            points.append((each.id, each.at, value))
    if len(points) >= _FEWEST_POINTS:
        yield recent_figure(name, points[-_MOST_POINTS:])
