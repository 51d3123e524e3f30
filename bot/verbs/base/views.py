"""The ways in which a door shows a result. A verb registers its own beside the result."""

from functools import singledispatch
from typing import TYPE_CHECKING

from bot.cards.card import Card, in_detail
from bot.errors import EvalbotError

if TYPE_CHECKING:  # `help` has a card, and must not wait for pydantic.
    from bot.verbs.base.json import Answer


@singledispatch
def card_of(result: object) -> Card:
    raise TypeError(f"{type(result).__name__} has no card")


@singledispatch
def standalone_card_of(result: object) -> Card:
    """For readers who did not see the command. Most cards name their suite already."""
    return card_of(result)


@singledispatch
def json_of(result: object) -> "Answer":
    raise TypeError(f"{type(result).__name__} has no JSON")


@singledispatch
def picture_of(result: object) -> bytes | None:
    """A PNG. Most results have none."""
    return None


@singledispatch
def exit_status_of(result: object) -> int:
    return result.exit_status if isinstance(result, EvalbotError) else 0


def card_for(result: object, details: bool = False, standalone: bool = False) -> Card:
    card = standalone_card_of(result) if standalone else card_of(result)
    return in_detail(card) if details else card
