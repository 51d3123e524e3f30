"""The card of what a suite remembers."""

from collections.abc import Iterator

from bot.cards.card import Bold, Button, Card, Line, as_line, button, capped, headed
from bot.cards.naming import variant_name
from bot.commands.requests import AUTOMATIC, Configure
from bot.metrics.direction import Direction
from bot.phrases import clipped, counted, listed
from bot.translation import phrase, retold, say
from bot.values.suites import Series
from bot.verbs.base.views import card_of
from bot.verbs.configure.result import Configuration

_OTHERS_SHOWN = 3
_WATCHES_SHOWN = 8
_NAMES_LISTED = 12
_WHICH_WAY = {
    Direction.HIGHER: phrase("higher is better."),
    Direction.LOWER: phrase("lower is better."),
    None: phrase("nobody has said which way is better."),
}


@card_of.register
def configuration_card(found: Configuration) -> Card:
    headline = say(
        "{saved}{suite} is judged on {deciding}",
        saved=say("Saved. ") if found.changed else "",
        suite=found.suite.title,
        deciding=listed(found.deciding, _NAMES_LISTED),
    )
    body = [*_how_it_is_scored(found), *_its_series(found), *_its_watches(found)]
    return Card(headline, body, buttons=[*_buttons(found)])


def _how_it_is_scored(found: Configuration) -> Iterator[Line]:
    conventions, positive = found.conventions, found.conventions.positive
    dropped = listed(found.no_longer_judged, _NAMES_LISTED)
    yield headed(Bold(say("No longer judged on: ")), dropped, end=".")
    yield as_line(found.suite.about)
    depth = (
        say("the top {k} results", k=conventions.k) if conventions.k else say("all their results")
    )
    runs = say(
        "scored on {depth}; a grade of {level:g} or more is relevant.",
        depth=depth,
        level=conventions.level,
    )
    yield Bold(say("Runs: ")), runs
    if conventions.threshold is not None:
        cut = say("a score of {threshold:g} or more is positive.", threshold=conventions.threshold)
        yield Bold(say("Threshold: ")), cut
    if found.traffic is not None:
        holds = say("traffic, so each case counts once") if found.traffic else say("a test set")
        yield Bold(say("It holds: ")), f"{holds}."
    classes = listed(conventions.classes, _NAMES_LISTED)
    if positive in conventions.classes:
        classes += say("; {positive} is the positive one", positive=positive)
    yield headed(Bold(say("Classes: ")), classes, end=".")
    if found.quotes:
        yield Bold(say("Quoting: ")), say("alerts and reports give items' text.")
    for name in conventions.own_scores:
        yield Bold(f"{name}: "), retold(_WHICH_WAY[found.directions.of(name)])
    if conventions.chunks:
        chunks = say(
            "a document is its chunk's ID up to the last {chunks}", chunks=conventions.chunks
        )
        yield Bold(say("Chunks: ")), chunks


def _its_series(found: Configuration) -> Iterator[Line]:
    if found.main:
        how = say("pinned") if found.pinned else say("its first")
        yield Bold(say("It follows: ")), f"{_described(found.main)}; {how}."
    yield from capped(
        found.others,
        _OTHERS_SHOWN,
        lambda series: (Bold(say("Also: ")), _described(series)),
        lambda number: say("And {number:,} smaller.", number=number),
    )


def _its_watches(found: Configuration) -> Iterator[Line]:
    return capped(
        found.watches,
        _WATCHES_SHOWN,
        lambda watch: (Bold(say("Watched by: ")), retold(watch)),
        lambda number: say("And by {number:,} more.", number=number),
    )


def _buttons(found: Configuration) -> Iterator[Button]:
    suite = found.suite.address
    for each in found.others[:_OTHERS_SHOWN]:
        label = say("Follow {variant}", variant=clipped(variant_name(each), 40))
        yield button(label, Configure(suite, series=each.id), replaces=True, in_terminal=True)
    if found.pinned:
        yield button(
            say("Unpin"), Configure(suite, series=AUTOMATIC), replaces=True, in_terminal=True
        )


def _described(series: Series) -> str:
    return (
        f"{clipped(variant_name(series))}, {counted(series.size, 'evaluation', 'evaluations')} "
        f"(series={series.id})"
    )
