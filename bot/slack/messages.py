"""A card as a message whose buttons work: each is a command, with a nonce if it acts."""

import re
from dataclasses import dataclass, replace

from bot.actions.service import Service
from bot.cards.card import Button, Card, Once, read_only
from bot.commands.text import without_quoted
from bot.errors import Unavailable
from bot.results.suites import Author
from bot.slack.blocks import Block, has_rich_blocks, message
from bot.slack.origin import short_key
from bot.store.drafts import save_draft

DRAFT = "draft:"
LONGEST_VALUE = 1_200
"""Slack allows 2,000, but several buttons must fit in one message."""


@dataclass(frozen=True)
class Message:
    plain: Block
    rich: Block | None
    """With Slack's own table or chart. If Slack refuses it, `plain` goes instead."""

    @property
    def forms(self) -> list[Block]:
        return [self.rich, self.plain] if self.rich else [self.plain]


def compose(service: Service, card: Card, owner: str, receipt: str) -> Message:
    """Nonces follow from `receipt`, so a command delivered twice gets the same buttons twice."""
    values: dict[Button, str] = {}

    def value_of(button: Button) -> str:
        if button not in values:
            values[button] = _value(service, button, owner, receipt)
        return values[button]

    settings = service.settings
    rich = message(card, settings.command, value_of, rich=True) if settings.slack_charts else None
    if rich and not has_rich_blocks(rich):
        return Message(rich, None)
    return Message(message(card, settings.command, value_of, rich=False), rich)


def needs_draft(card: Card) -> bool:
    return any(len(button.command) > LONGEST_VALUE for button in card.buttons)


def for_everyone(card: Card, sharer: str) -> Card:
    return replace(read_only(card), small_print=[("Shared by ", Author(sharer)), *card.small_print])


def _value(service: Service, button: Button, owner: str, receipt: str) -> str:
    command = button.command
    if button.once is not Once.NO and not re.search(r"(?<!\S)nonce=", without_quoted(command)):
        own = short_key(receipt, command)
        command += f" nonce={receipt if button.once is Once.THE_COMMANDS else own}"
    if len(button.command) <= LONGEST_VALUE:
        return command
    try:
        return DRAFT + save_draft(service.database, owner, command)
    except Unavailable:
        return DRAFT + "lost"
