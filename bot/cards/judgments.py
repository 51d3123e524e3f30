"""The card of a suite's judgments."""

from bot.cards.card import Bold, Card, Part, Typed, button, share_button
from bot.cards.notice import reading_lines
from bot.commands.requests import ListJudgments
from bot.phrases import counted
from bot.results.judgments import Versions

_VERSIONS_SHOWN = 10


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
    body += [(Bold("Warning: "), text) for each in found.readings for text in each.warnings]
    if found.pending:
        body.append((f"{counted(found.pending, 'grade')} from judge will join the next version.",))
    export = button(
        f"Export v{newest}", ListJudgments(suite.address, export=newest), in_terminal=True
    )
    return Card(
        f"{suite.title}: {headline}",
        body,
        reading_lines(found.readings),
        buttons=[share_button(ListJudgments(suite.address)), export],
    )
