"""`card_for`, with every kind of result registered."""

from bot.cards import (  # noqa: F401
    alerts,
    compare,
    digest,
    evaluation,
    gate,
    help,
    history,
    judge,
    judgments,
    notice,
    overview,
    queries,
    tokens,
    trend,
    watch,
    why,
)
from bot.cards.card import card_for

__all__ = ["card_for"]
