"""The cards of `judgments` and `judge`."""

from bot.cards import numbers
from bot.cards.card import (
    Bold,
    Buttons,
    Card,
    Line,
    Part,
    Table,
    Typed,
    button,
    card_for,
    share_button,
)
from bot.commands.requests import Grade, Judge, ListJudgments, Relabel, Trend
from bot.phrases import counted, listed
from bot.results.judgments import Judging, Relabelled, Versions

_VERSIONS_SHOWN = 10
_OFFERED = 4


@card_for.register
def versions_card(found: Versions) -> Card:
    suite, versions = found.suite, found.versions
    if not versions:
        return Card(
            f"{suite.title} has no saved judgments", [("To add some: ", Typed("help files"))]
        )
    newest = versions[0].number
    headline = {
        None: f"{counted(len(versions), 'version')} of its judgments",
        True: f"the judgments are saved as version {newest}",
        False: f"those judgments are already version {newest}",
    }[found.saved]
    body: list[Part] = [
        (
            Bold(f"v{each.number}  "),
            f"{counted(each.grades, 'grade')} for {counted(each.queries, 'query', 'queries')}, ",
            f"{counted(each.days_old, 'day')} old ({each.at:%Y-%m-%d}), by ",
            each.author,
        )
        for each in versions[:_VERSIONS_SHOWN]
    ]
    if found.pending:
        body.append((f"{counted(found.pending, 'grade')} from judge will join the next version.",))
    export = button(
        f"Export v{newest}", ListJudgments(suite.address, export=newest), in_terminal=True
    )
    return Card(
        f"{suite.title}: {headline}",
        body,
        buttons=[share_button(ListJudgments(suite.address)), export],
    )


@card_for.register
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
            0, button("Finish and show the scores", Relabel(suite), replaces=True, in_terminal=True)
        )
    left = (
        counted(found.remaining, "unjudged document")
        if found.remaining
        else "nothing left to judge"
    )
    return Card(f"{found.suite.title}: {left}", body, small_print, buttons)


@card_for.register
def relabelled_card(found: Relabelled) -> Card:
    rows = [
        (
            f"#{run.id}",
            numbers.title(name),
            numbers.shown(name, run.scores.measures.get(name)),
            numbers.shown(name, value),
        )
        for run, measures in found.runs
        for name, value in measures.items()
    ]
    body: list[Part] = [Table(("Run", "Measure", "As recorded", f"Under v{found.version}"), rows)]
    if found.disputed:
        body.append((f"Graded both ways, where the last grade stands: {listed(found.disputed)}.",))
    graders = [
        (f"{counted(number, 'grade')} by ", author) for author, number in found.graders.items()
    ]
    redraw = Trend(found.suite.address, rescore=True)
    return Card(
        f"{found.suite.title}: the scores under version {found.version} of the judgments",
        body,
        graders or [("no new grades",)],
        [button("Trend under these judgments", redraw, in_terminal=True)],
    )
