"""The card that tells a channel that it watches a suite."""

from collections.abc import Iterator

from bot.alerts.news import PausedWatch
from bot.cards import numbers
from bot.cards.card import Bold, Card, Channel, Line, Mark, Part, button, next_step
from bot.cards.drift import mark_of, trouble_with
from bot.commands.requests import Unwatch, Watch, Why
from bot.phrases import counted
from bot.translation import say
from bot.verbs.base.views import card_of
from bot.verbs.watch.result import Watching


@card_of.register
def watching_card(watching: Watching) -> Card:
    request, suite = watching.request, watching.suite
    posts = ["a drop, with its cause"]
    if request.every:
        posts.append("every evaluation")
    posts += _limits(request)
    body: list[Part] = [*remarks_on(watching)]
    body.append((f"I will post: {'; '.join(posts)}; and a weekly digest.",))
    if request.mention:
        people = counted(len(request.mention), "person or group", "people or groups")
        body.append((f"An alert will mention {people}.",))
    buttons = [button("Stop watching", Unwatch(suite.address, request.tag))]
    if watching.trouble:
        series = watching.trouble.newest.series.id
        buttons.insert(0, next_step("Why?", Why(suite.address, series=series)))
    name = "its own suite" if suite.own else suite.name
    if request.tag:
        name += f" ({request.tag})"
    if request.slice:
        name += f", for its slice {request.slice}"
    return Card(f"This channel now watches {name}", body, buttons=buttons)


def remarks_on(watching: Watching) -> Iterator[Line]:
    """What whoever set it must not miss."""
    trouble = watching.trouble
    if trouble:
        mark = mark_of(trouble.newest, trouble.below) or Mark.BROKEN
        yield (
            Bold(f"{mark} It is already down: "),
            f"{trouble_with(trouble.newest, trouble.below)}.",
        )
    if watching.replaced:
        kept = _limits(watching.request)
        removed = [limit for limit in _limits(watching.replaced) if limit not in kept]
        if removed:
            yield (
                Bold("Removed: "),
                f"the watch that this replaces also posted {'; '.join(removed)}.",
            )


def _limits(request: Watch) -> list[str]:
    where = f" in {request.slice}" if request.slice else ""
    floors = [f"{name}{where} under {numbers.shown(name, floor)}" for name, floor in request.min]
    ceilings = [f"{name}{where} over {numbers.shown(name, most)}" for name, most in request.max]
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
