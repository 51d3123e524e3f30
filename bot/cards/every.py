"""`card_for`, with every kind of result registered."""

from bot.cards import evaluation, help, notices, pages, trend  # noqa: F401
from bot.cards.card import card_for

__all__ = ["card_for"]
