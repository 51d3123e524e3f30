"""Keeping a channel's ID off its cards.

A channel's own suite is named by that ID, and a private suite's address starts with it. A button's
command keeps the ID. What a person reads or is told to type does without it.
"""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from bot.cards.card import Button, Card, Channel, Code, Link, Typed
from bot.store.access import HERE
from bot.translation import say

_NEED_A_SUITE = ("delete", "restore", "rename")
"""Any other verb that names no suite means the channel's own."""


def without_channel_id(card: Card, channel: str, called: str | None = None) -> Card:
    """`called` names the channel's own suite on a card that is read somewhere else."""
    if not channel:
        return card
    reworded: Card = _reworded(card, channel, called or say("this channel's suite"))
    return reworded


def _reworded(part: Any, channel: str, called: str) -> Any:
    match part:
        case Code() | Link() | Channel():
            return part
        case Typed(command):
            return Typed(_as_typed_there(command, channel))
        case Button(label):
            return replace(part, label=_reworded(label, channel, called))
        case str() if channel in part:
            return _in_words(part, channel, called)
        case tuple() | list():
            return type(part)(_reworded(each, channel, called) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        values = {each.name: getattr(part, each.name) for each in fields(part)}
        return replace(
            part, **{name: _reworded(value, channel, called) for name, value in values.items()}
        )
    return part


def _as_typed_there(command: str, channel: str) -> str:
    command = _with_short_addresses(command, channel)
    own = rf"(?:^| )(?:suite=)?{re.escape(channel)}(?= |$)"
    named = f" {HERE}/{HERE}" if command.partition(" ")[0] in _NEED_A_SUITE else ""
    return re.sub(own, named, command).strip()


def _in_words(text: str, channel: str, called: str) -> str:
    text = _with_short_addresses(text, channel).replace(f" suite={channel}", "")
    own = rf"{re.escape(channel)}\b"
    return re.sub(rf"\b{own}", called, re.sub(f"^{own}", called.capitalize(), text))


def _with_short_addresses(text: str, channel: str) -> str:
    return text.replace(f"{channel}/{channel}", channel).replace(f"{channel}/", f"{HERE}/")
