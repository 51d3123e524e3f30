"""Refusing a name that is given twice, where a dict would keep the last in silence."""

from collections.abc import Iterable
from typing import TypeVar

from bot.errors import Refusal
from bot.phrases import clipped
from bot.translation import say

T = TypeVar("T")


def once_each(pairs: Iterable[tuple[str, T]], example: str | None = None) -> dict[str, T]:
    found = {}
    for name, value in pairs:
        if name in found:
            raise Refusal(say("{name} is given twice.", name=clipped(name)), example)
        found[name] = value
    return found
