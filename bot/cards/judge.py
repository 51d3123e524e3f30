"""The cards of `judge`."""

from bot.cards import numbers
from bot.cards.card import Bold, Buttons, Card, Line, Part, Table, button
from bot.cards.evaluation import name_of
from bot.commands.requests import Grade, Judge, Relabel, Trend
from bot.phrases import counted, listed
from bot.results.judge import Judging, Relabelled

_OFFERED = 4


def judging_card(found: Judging) -> Card:
    suite, runs = found.suite.address, " and ".join(f"#{number}" for number in found.runs)
    body: list[Part] = []
    for each in found.offered[:_OFFERED]:
        grades = {"Relevant": found.level, "Not relevant": 0.0, "Skip": None}
        choices = [
            button(label, Grade(suite, each.query, each.document, grade), replaces=True)
            for label, grade in grades.items()
        ]
        body += [
            ("For ", Bold(each.query), ", is ", Bold(each.document), " relevant?"),
            Buttons(choices),
        ]
    small_print: list[Line] = [(f"from the top {found.depth} of {runs}, best ranks first",)]
    buttons = [button("Offer me documents", Judge(suite), replaces=True)]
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
