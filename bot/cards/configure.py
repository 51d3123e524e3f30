"""The card of what a suite remembers."""

from bot.cards.card import Bold, Card, Part, button
from bot.cards.naming import variant_name
from bot.commands.requests import AUTOMATIC, Configure
from bot.phrases import clipped, counted, listed
from bot.results.configure import Configuration
from bot.results.suites import Series

_OTHERS_SHOWN = 3


def configuration_card(found: Configuration) -> Card:
    suite, conventions = found.suite, found.conventions
    depth = f"the top {conventions.k} results" if conventions.k else "all their results"
    body: list[Part] = [
        (
            Bold("Runs: "),
            f"scored on {depth}; a grade of {conventions.level:g} or more is relevant.",
        )
    ]
    if conventions.chunks:
        body.append(
            (Bold("Chunks: "), f"a document is its chunk's ID up to the last {conventions.chunks}")
        )
    if found.main:
        how = "pinned" if found.pinned else "chosen by use"
        body.append((Bold("It follows: "), f"{_described(found.main)}; {how}."))
    body += [(Bold("Also: "), _described(each)) for each in found.others[:_OTHERS_SHOWN]]
    if (more := len(found.others) - _OTHERS_SHOWN) > 0:
        body.append((f"And {more:,} smaller.",))
    buttons = [
        button(
            f"Follow {clipped(variant_name(each), 40)}",
            Configure(suite.address, series=each.id),
            replaces=True,
            in_terminal=True,
        )
        for each in found.others[:_OTHERS_SHOWN]
    ]
    if found.pinned:
        buttons.append(
            button(
                "Unpin", Configure(suite.address, series=AUTOMATIC), replaces=True, in_terminal=True
            )
        )
    saved = "Saved. " if found.changed else ""
    return Card(
        f"{saved}{suite.title} is judged on {listed(found.deciding, 12)}", body, buttons=buttons
    )


def _described(series: Series) -> str:
    return (
        f"{clipped(variant_name(series))}, {counted(series.size, 'evaluation')} "
        f"(series={series.id})"
    )
