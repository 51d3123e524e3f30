"""`json_for`, with every kind of result registered."""

from bot.contract import (  # noqa: F401
    compare,
    evaluation,
    gate,
    help,
    history,
    judge,
    judgments,
    notice,
    overview,
    problems,
    queries,
    tokens,
    trend,
    why,
)
from bot.contract.objects import json_for

__all__ = ["json_for"]
