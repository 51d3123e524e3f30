"""A card as a message whose buttons work: each is a command, with a nonce if it acts."""

import re
from dataclasses import dataclass, replace
from functools import cache

from bot.cards.card import Button, Card, Once, read_only, unquoted
from bot.commands.text import without_quoted
from bot.errors import Unavailable
from bot.service import Service
from bot.slack.blocks import (
    LONGEST_OPTION,
    LONGEST_VALUE,
    MOST_BUTTONS,
    Block,
    has_rich_blocks,
    message,
    plain,
)
from bot.slack.channel_ids import without_channel_id
from bot.slack.home import on_home
from bot.slack.origin import Origin, short_key
from bot.store.drafts import save_draft
from bot.translation import say
from bot.values.evaluation import Evaluation
from bot.values.people import Author
from bot.verbs.ask.result import Understood
from bot.verbs.base.download import Download
from bot.verbs.base.notice import Notice
from bot.verbs.base.views import card_for
from bot.verbs.report.result import Report
from bot.verbs.token import TokenList

DRAFT = "draft:"
_ADDED_LENGTH = len(" language=id nonce=") + 20


@dataclass(frozen=True)
class Message:
    plain: Block
    rich: Block | None
    """With Slack's own table or chart. If Slack refuses it, `plain` goes instead."""
    is_secret: bool = False
    """It may not be stored, nor go as a message that lasts."""

    @property
    def forms(self) -> list[Block]:
        """Each is plainer than the one before, and the last is text alone."""
        forms = [self.plain, {"text": self.plain["text"]}]
        return [self.rich, *forms] if self.rich else forms

    def with_small_print(self, text: str) -> "Message":
        def ended(form: Block) -> Block:
            remark = {"type": "context", "elements": [plain(text)]}
            return form | {"blocks": [*form["blocks"], remark]}

        return replace(self, plain=ended(self.plain), rich=self.rich and ended(self.rich))


def compose(service: Service, card: Card, origin: Origin) -> Message:
    """Nonces follow from the receipt, so a command delivered twice gets the same buttons twice."""

    @cache  # A card is drawn several times over, and a long command must be saved only once.
    def value_of(button: Button, longest: int) -> str:
        return _value(service, button, origin, longest)

    settings = service.settings
    card = without_channel_id(card, origin.channel)
    if origin.on_home:
        card = on_home(card)
    rich = message(card, settings.command, value_of, rich=True) if settings.slack_charts else None
    if rich and not has_rich_blocks(rich):
        return Message(rich, None, card.is_secret)
    return Message(message(card, settings.command, value_of, rich=False), rich, card.is_secret)


def needs_draft(card: Card) -> bool:
    longest = LONGEST_OPTION if len(card.buttons) > MOST_BUTTONS else LONGEST_VALUE
    return any(len(button.command) + _ADDED_LENGTH > longest for button in card.buttons)


def for_everyone(card: Card, sharer: str) -> Card:
    shared = read_only(card, sharer)
    others = [line for line in shared.small_print if line != (Author(sharer),)]
    return replace(shared, small_print=[(say("Shared by "), Author(sharer)), *others])


def addressed(origin: Origin, result: object, details: bool = False) -> tuple[Origin, Card]:
    """A mention's answer is for everyone, unless it only says how the asker's request went, or
    lists what they can reach."""
    card = card_for(result, details)
    result = result.result if isinstance(result, Understood) else result
    is_private = isinstance(result, Notice | Download | Report | TokenList) or (
        isinstance(result, Evaluation) and result.lost
    )
    if origin.public_under and not is_private:
        return origin, read_only(card, origin.user)
    extends_a_shared_card = details and origin.on_shared_card
    return origin.privately(), unquoted(card) if extends_a_shared_card else card


def _value(service: Service, button: Button, origin: Origin, longest: int) -> str:
    command, receipt = button.command, origin.receipt
    if button.once is not Once.NO and not re.search(r"(?<!\S)nonce=", without_quoted(command)):
        own = short_key(receipt, command)
        command += f" nonce={receipt if button.once is Once.THE_COMMANDS else own}"
    if origin.language != service.settings.language and "language=" not in command:
        command += f" language={origin.language}"
    if len(command) <= longest:
        return command
    try:
        return DRAFT + save_draft(service.database, origin.user, command)
    except Unavailable:
        return DRAFT + "lost"
