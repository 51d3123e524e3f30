"""The lines on how much of a run's results stayed, and on documents that are gone."""

from collections.abc import Iterator

from bot.cards.card import Bold, Line, headed
from bot.cards.cases import titled
from bot.phrases import listed
from bot.translation import figure, say
from bot.values.slices import Turnover

_SLICES_NAMED = 6


def vanished_lines(turnover: Turnover) -> Iterator[Line]:
    gone = turnover.vanished
    if gone:
        examples = titled(gone.examples[:2], gone.titles, 2)
        yield (
            Bold(
                say(
                    "{documents:,} documents are no longer returned for any query",
                    documents=gone.documents,
                )
            ),
            say(", such as {examples}.", examples=examples),
        )


def overlap_lines(turnover: Turnover) -> Iterator[Line]:
    overlap = turnover.overlap
    if overlap is None:
        return
    yield (
        say(
            "{mean:.0%} of the top {depth} results stayed.", mean=overlap.mean, depth=overlap.depth
        ),
    )
    shares = [f"{name} {figure(share, '.0%')}" for name, share in overlap.slices.items()]
    yield headed(Bold(say("By slice, least first: ")), listed(shares, _SLICES_NAMED))
