"""Finding out at once whether the bot can post where it was asked to watch."""

from bot.alerts.watches import end_watch
from bot.cards.card import Card
from bot.commands.patterns import is_a_pattern
from bot.errors import Refusal
from bot.service import Service
from bot.slack.client import CHANNEL_GONE, FAILURES, error_code
from bot.slack.messages import compose
from bot.slack.origin import Origin
from bot.slack.sender import Sender
from bot.translation import say
from bot.verbs.base.views import card_for
from bot.verbs.watch.card import remarks_on
from bot.verbs.watch.result import Watching


def confirm_watch(service: Service, sender: Sender, watching: Watching, origin: Origin) -> Card:
    """Tells the channel, since only a real post proves that posting works. Returns the reply."""
    card = card_for(watching)
    try:
        sender.post(origin.channel, compose(service, card, origin))
    except FAILURES as error:
        if (code := error_code(error)) not in (*CHANNEL_GONE, "missing_scope"):
            doubt = say(
                "Slack did not take my first post here ({code}). Alerts are retried until it does.",
                code=code,
            )
            return Card(f"{card.headline}. {doubt}")
        end_watch(service.database, watching.id, is_a_pattern(watching.request.suite))
        advice = say("Add me with /invite @evalbot, then try again.")
        if not origin.in_a_channel:  # Slack lets no app join a DM between people.
            advice = say("Type watch in a channel, or in your DM with me.")
        raise Refusal(
            say(
                "I can't post here ({code}), so nothing is watched. {advice}",
                code=code,
                advice=advice,
            )
        ) from None
    return Card(
        say("{headline}. I have said so here.", headline=card.headline), [*remarks_on(watching)]
    )
