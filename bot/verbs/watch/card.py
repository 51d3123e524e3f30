"""The card that tells a channel that it watches a suite."""

from collections.abc import Iterator
from itertools import islice

from bot.alerts.news import PausedWatch
from bot.cards import numbers
from bot.cards.card import Bold, Card, Channel, Line, Mark, Part, button, next_step
from bot.cards.drift import mark_of, trouble_with
from bot.commands.patterns import is_a_pattern
from bot.commands.requests import Unwatch, Watch, Why
from bot.phrases import counted, listed
from bot.translation import phrase, retold, say
from bot.verbs.base.views import card_of
from bot.verbs.watch.result import Watching

_TROUBLES_SHOWN = 3
_REPORTS = {
    "daily": phrase("a daily report"),
    "weekly": phrase("a weekly report"),
    "monthly": phrase("a monthly report"),
}


@card_of.register
def watching_card(watching: Watching) -> Card:
    request = watching.request
    posts = [say("a drop, with its cause")]
    if request.every:
        posts.append(say("every evaluation"))
    posts += _limits(request)
    if report := _REPORTS.get(request.report or "weekly"):
        posts.append(retold(report))
    body: list[Part] = [
        *remarks_on(watching),
        (say("I will post: {posts}.", posts="; ".join(posts)),),
    ]
    if request.mention:
        people = counted(len(request.mention), "person or group", "people or groups")
        body.append((say("An alert will mention {people}.", people=people),))
    buttons = [button(say("Stop watching"), Unwatch(request.suite, request.tag))]
    for trouble in islice(watching.troubles, 1):
        why = Why(trouble.newest.suite.address, series=trouble.newest.series.id)
        buttons.insert(0, next_step(say("Why?"), why))
    return Card(say("This channel now watches {name}", name=_name(watching)), body, buttons=buttons)


def _name(watching: Watching) -> str:
    request = watching.request
    if is_a_pattern(request.suite):
        names = listed([each.suite.name for each in watching.suites]) or say("none yet")
        name = say("{pattern}, new suites too ({names})", pattern=request.suite, names=names)
    else:
        suite = watching.suites[0].suite
        name = say("its own suite") if suite.own else suite.name
    if request.tag:
        name += f" ({request.tag})"
    if request.slice:
        name += say(", for its slice {slice}", slice=request.slice)
    return name


def remarks_on(watching: Watching) -> Iterator[Line]:
    """What whoever set it must not miss."""
    for trouble in islice(watching.troubles, _TROUBLES_SHOWN):
        mark = mark_of(trouble.newest, trouble.below) or Mark.BROKEN
        name = trouble.newest.suite.title if is_a_pattern(watching.request.suite) else say("It")
        yield (
            Bold(say("{mark} {name} is already down: ", mark=mark, name=name)),
            f"{trouble_with(trouble.newest, trouble.below)}.",
        )
    if watching.replaced:
        kept = _limits(watching.request)
        removed = [limit for limit in _limits(watching.replaced) if limit not in kept]
        if removed:
            yield (
                Bold(say("Removed: ")),
                say(
                    "the watch that this replaces also posted {limits}.", limits="; ".join(removed)
                ),
            )


def _limits(request: Watch) -> list[str]:
    def what(name: str) -> str:
        return say("{name} in {slice}", name=name, slice=request.slice) if request.slice else name

    floors = [
        say("{what} under {limit}", what=what(name), limit=numbers.shown(name, limit))
        for name, limit in request.min
    ]
    ceilings = [
        say("{what} over {limit}", what=what(name), limit=numbers.shown(name, limit))
        for name, limit in request.max
    ]
    return floors + ceilings


def paused_card(paused: PausedWatch) -> Card:
    return Card(
        say("I paused your watch of {suite}, so nobody is told if it drops", suite=paused.suite),
        [
            (
                say(
                    "Its channel is now shared with another organisation, whose people would read "
                    "the suite's scores, notes and queries. You can watch it in another channel "
                    "instead."
                ),
            ),
            (say("The channel: "), Channel(paused.channel)),
        ],
        buttons=[button(say("Go on posting there"), Watch(paused.suite, resume=paused.id))],
        mark=Mark.BROKEN,
    )
