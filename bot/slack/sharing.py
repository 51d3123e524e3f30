"""Posting what someone shares, once it is known who would read it."""

from dataclasses import replace

from bot.cards.card import Button, Card, button
from bot.commands.requests import Share
from bot.commands.write import write
from bot.slack.directory import Readers
from bot.slack.messages import Message
from bot.slack.origin import Origin
from bot.slack.sender import Sender
from bot.translation import say
from bot.verbs.base.views import card_for
from bot.verbs.share import Shared


def share(sender: Sender, origin: Origin, shared: Shared, message: Message) -> Card | None:
    """None if it was posted. Otherwise, what to ask or tell the asker."""
    readers = sender.directory.who_will_read(origin.picked or origin.channel)
    if readers is Readers.ONLY_THE_ASKER:
        return where_to(shared, say("Which channel should this go to?"))
    if origin.picked:
        if readers is Readers.OUTSIDERS_TOO:
            return where_to(
                shared, say("That channel is shared with another organisation. Pick another.")
            )
        sender.post(origin.picked, message)
        return None
    if readers is Readers.OUTSIDERS_TOO and not shared.is_confirmed:
        anyway = button(say("Share it anyway"), Share(shared.again, confirm=True))
        question = say(
            "This channel is shared with another organisation. Let its people read this?"
        )
        return _only_to_the_asker(shared, question, [anyway])
    return None if sender.share(origin, message) else not_taken(shared)


def not_taken(shared: Shared) -> Card:
    card = card_for(shared.result)
    said = say("Slack did not take the post, so only you can see this.")
    return replace(card, body=[(said,), *card.body])


def where_to(shared: Shared, question: str) -> Card:
    picker = Button(say("Pick a channel"), write(Share(shared.again)), picks_a_channel=True)
    return _only_to_the_asker(shared, question, [picker])


def _only_to_the_asker(shared: Shared, question: str, buttons: list[Button]) -> Card:
    card = card_for(shared.result)
    return Card(question, [(card.title,)], [(say("Nothing has been posted yet."),)], buttons)
