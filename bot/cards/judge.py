"""The cards of `judge`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bot.cards import numbers
from bot.cards.card import Bold, Buttons, Card, Line, Link, Part, Table, button
from bot.cards.naming import name_of
from bot.commands.requests import Grade, Relabel, Trend
from bot.metrics.text import DocumentText
from bot.phrases import clipped, counted, listed
from bot.results.judge import Judging, Relabelled

_OFFERED = 3


def judging_card(found: Judging) -> Card:
    suite, runs = found.suite.address, " and ".join(f"#{number}" for number in found.runs)
    body: list[Part] = []
    for each in found.offered[:_OFFERED]:
        grade = Grade(
            suite,
            each.query,
            each.document,
            slice=found.request.slice,
            same_query=found.request.query is not None,
        )
        body += [
            *question_lines(
                f"“{clipped(each.text, 200)}”" if each.text else each.query,
                each.document,
                each.about,
            ),
            grade_buttons(grade, found.scale),
        ]
    small_print: list[Line] = [(f"from the top {found.depth} of {runs}, best ranks first",)]
    buttons = [button("Offer me documents", replace(found.request, suite=suite), replaces=True)]
    if found.pending:
        small_print.append((f"{counted(found.pending, 'grade')} so far",))
        buttons.insert(
            0,
            button(
                "Finish and show the scores",
                Relabel(suite),
                replaces=True,
                in_terminal=True,
                primary=True,
            ),
        )
    left = (
        counted(found.remaining, "unjudged document")
        if found.remaining
        else "nothing left to judge"
    )
    return Card(f"{found.suite.title}: {left}", body, small_print, buttons)


def question_lines(query: str, document: str, about: DocumentText) -> Iterator[Line]:
    link = (" ", Link(about.link, "open ↗")) if about.link else ()
    yield (
        "For ",
        Bold(query),
        ", is ",
        Bold(f"“{clipped(about.title, 150)}”" if about.title else document),
        " relevant?",
        *link,
    )
    if about.snippet:
        yield (about.snippet,)


def grade_buttons(request: Grade, scale: Mapping[float, str | None]) -> Buttons:
    plain = (
        {max(scale): "Relevant"} if len(scale) == 2 else {max(scale): f"{max(scale):g}, the best"}
    )
    labels: dict[float | None, str] = {
        grade: word or ({0: "Not relevant"} | plain).get(grade, f"{grade:g}")
        for grade, word in scale.items()
    }
    return Buttons(
        [
            button(label, replace(request, grade=grade), replaces=True)
            for grade, label in (labels | {None: "Skip"}).items()
        ]
    )


def relabelled_card(found: Relabelled) -> Card:
    rows = [
        (
            name_of(run),
            numbers.title(name),
            numbers.from_to(name, run.scores.measures.get(name), measures.get(name)),
        )
        for run, measures in found.runs
        for name in run.scores.leading
    ]
    body: list[Part] = [Table(("Run", "Measure", "Old → new judgments"), rows)]
    if found.disputed:
        body.append((f"Graded both ways, where the last grade stands: {listed(found.disputed)}.",))
    graders = [
        (f"{counted(number, 'grade')} by ", author) for author, number in found.graders.items()
    ]
    redraw = Trend(found.suite.address, rescore=True)
    return Card(
        f"{found.suite.title}: the scores under version {found.version} of the judgments",
        body,
        graders,
        [button("Trend under these judgments", redraw, in_terminal=True)],
    )
