"""`card_for`, with every kind of result registered."""

from bot.cards import (  # noqa: F401
    alerts,
    ci,
    comparison,
    evaluation,
    explanation,
    help,
    judgments,
    notices,
    pages,
    trend,
)
from bot.cards.card import card_for

__all__ = ["card_for"]
