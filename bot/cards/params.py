"""Params on a card: an evaluation's own, and those that changed."""

from collections.abc import Iterator, Mapping
from itertools import count

from bot.cards.card import Bold, Line, headed
from bot.phrases import clipped, some_of
from bot.translation import say
from bot.values.params import ParamChange, Params

_SHOWN = 4
_LONGEST = 40
_BEFORE_A_DIFFERENCE = 10
"""Of two long values, so many characters are shown before the first that differs."""


def params_text(params: Params) -> str:
    """The first few."""
    return _first_few([f"{name}: {_short(value)}" for name, value in params.items()])


def every_param(params: Params) -> Iterator[Line]:
    """For Details, if `params_text` leaves anything out."""
    if len(params) > _SHOWN or any(value != _short(value) for value in params.values()):
        yield (Bold(say("Params")),)
        yield from ((f"{name}: {value}",) for name, value in params.items())


def changes_text(changes: Mapping[str, ParamChange]) -> str:
    """The first few, as in "model: large → small"."""
    return _first_few([f"{name}: {_from_to(change)}" for name, change in changes.items()])


def changed_line(changes: Mapping[str, ParamChange]) -> Line:
    return headed(Bold(say("Changed: ")), changes_text(changes))


def every_change(changes: Mapping[str, ParamChange]) -> Iterator[Line]:
    """For Details, if `changes_text` leaves anything out."""
    whole = {name: _whole(each.before, each.after) for name, each in changes.items()}
    if len(changes) > _SHOWN or any(whole[name] != _from_to(changes[name]) for name in changes):
        yield (Bold(say("Params")),)
        yield from ((f"{name}: {text}",) for name, text in whole.items())


def _from_to(change: ParamChange) -> str:
    before, after = change.before, change.after
    if before and after and max(len(before), len(after)) > _LONGEST:
        alike = next(place for place in count() if before[: place + 1] != after[: place + 1])
        skipped = alike - _BEFORE_A_DIFFERENCE
        if skipped > 0:
            before, after = f"…{before[skipped:]}", f"…{after[skipped:]}"
    return _whole(before and _short(before), after and _short(after))


def _whole(before: str | None, after: str | None) -> str:
    return " → ".join(value or say("not set") for value in (before, after))


def _short(value: str) -> str:
    return clipped(" ".join(value.split()), _LONGEST)


def _first_few(texts: list[str]) -> str:
    return some_of(texts[:_SHOWN], len(texts))
