"""The ways in which a door shows a result. A verb registers its own beside the result."""

from dataclasses import replace
from functools import singledispatch
from typing import TYPE_CHECKING

from bot.cards.card import Card, in_detail
from bot.errors import EvalbotError
from bot.translation import ENGLISH, say, speaking, spoken_language

if TYPE_CHECKING:  # `help` has a card, and must not wait for pydantic.
    from bot.verbs.base.json import Answer


@singledispatch
def card_of(result: object) -> Card:
    raise TypeError(f"{type(result).__name__} has no card")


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


@singledispatch
def is_translated(result: object) -> bool:
    return False


def in_every_language(kind: type) -> None:
    """Declares that its card has no wording but what is in the catalogues."""
    is_translated.register(kind, lambda _: True)


def card_for(result: object, details: bool = False) -> Card:
    """In the language being spoken, or else wholly in English."""
    if spoken_language() == ENGLISH or is_translated(result):
        card = card_of(result)
    else:
        with speaking(ENGLISH):
            card = card_of(result)
        remark = (say("This card is only in English."),)
        card = replace(card, small_print=[*card.small_print, remark])
    return in_detail(card) if details else card
