"""`json_for`, with every kind of result registered."""

from bot.contract import analyses, evaluations, upkeep  # noqa: F401
from bot.contract.objects import json_for

__all__ = ["json_for"]
