"""Posting what someone shares, once it is known who would read it."""

from dataclasses import replace

from bot.cards.card import Button, Card, button
from bot.commands.requests import Share
from bot.commands.write import write
from bot.slack.client import FAILURES, error_code
from bot.slack.directory import Readers
from bot.slack.invitation import INVITE, NOT_A_MEMBER
from bot.slack.messages import Message
from bot.slack.origin import Origin
from bot.slack.sender import Sender
from bot.translation import phrase, retold, say
from bot.verbs.base.views import card_for
from bot.verbs.share import Shared

_QUESTIONS = {
    Readers.OUTSIDERS_TOO: phrase(
        "This channel is shared with another organisation. Let its people read this?"
    ),
    Readers.UNKNOWN: phrase(
        "Slack won't tell me who reads this conversation, so people of another organisation might. "
        "Post this here?"
    ),
}
_NOT_THERE = {
    Readers.ONLY_THE_ASKER: phrase("Which channel should this go to?"),
    Readers.OUTSIDERS_TOO: phrase(
        "That channel is shared with another organisation. Pick another."
    ),
    Readers.UNKNOWN: phrase(
        "Slack won't tell me who reads that channel. {invite} Then pick it again.", invite=INVITE
    ),
}


def share(sender: Sender, origin: Origin, shared: Shared, message: Message) -> Card | None:
    """None if it was posted. Otherwise, what to ask or tell the asker."""
    try:
        readers = sender.directory.who_will_read(shared.channel or origin.channel)
    except FAILURES:
        readers = Readers.UNKNOWN
    if shared.channel:
        # Slack's picker lists only channels that they can see, but anyone can type an ID.
        if not (origin.picked or sender.directory.may_post(origin.user, shared.channel)):
            return where_to(shared, say("I can't tell that you are in that channel. Pick it here."))
        return _post_in(shared.channel, readers, sender, shared, message)
    if readers is Readers.ONLY_THE_ASKER:
        return where_to(shared, retold(_NOT_THERE[readers]))
    if readers is Readers.COLLEAGUES or shared.is_confirmed:
        return None if sender.share(origin, message) else not_taken(shared)
    anyway = button(say("Share it anyway"), Share(shared.again, confirm=True))
    return _only_to_the_asker(shared, retold(_QUESTIONS[readers]), [anyway])


def _post_in(
    picked: str, readers: Readers, sender: Sender, shared: Shared, message: Message
) -> Card | None:
    if readers is not Readers.COLLEAGUES:
        return where_to(shared, retold(_NOT_THERE[readers]))
    try:
        sender.post(picked, message)
    except FAILURES as error:
        if error_code(error) not in NOT_A_MEMBER:
            raise
        return where_to(shared, say("I can't post in that channel. {invite}", invite=INVITE))
    return None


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
