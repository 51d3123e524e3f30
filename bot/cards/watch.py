"""The card that tells a channel that it watches a suite."""

from bot.cards import numbers
from bot.cards.card import Card, Part, button
from bot.commands.requests import Unwatch
from bot.metrics.departure import OWN_HISTORY
from bot.results.watch import Watching


def watching_card(watching: Watching) -> Card:
    request = watching.request
    news = ["a drop, with its cause"]
    if request.every:
        news.append("every evaluation")
    news += [f"{name} under {numbers.shown(name, floor)}" for name, floor in request.min]
    body: list[Part] = [(f"I will post: {'; '.join(news)}; and a weekly digest.",)]
    if not watching.has_evaluations:
        body.append(
            (f"It has no evaluations yet. Seeing a small drop takes {OWN_HISTORY} before it.",)
        )
    name = "its own suite" if watching.suite.own else watching.suite.name
    stop = button("Stop watching", Unwatch(watching.suite.address))
    return Card(
        f"This channel now watches {name}", body, [("asked for by ", watching.author)], [stop]
    )
