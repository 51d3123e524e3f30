"""Offering a sentence's parts to a request's fields. What no field takes is reported."""

import datetime as dt
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, TypeAlias, get_args

from bot.commands.meaning import Limit, Meaning
from bot.commands.option_readers import ME
from bot.commands.patterns import EVERY_SUITE
from bot.commands.periods import CalendarUnit, Days, day_of, start_of
from bot.commands.requests import (
    Compare,
    Delete,
    Export,
    Gate,
    History,
    Leaderboard,
    Rename,
    Show,
    Status,
    Trend,
    Undo,
    Watch,
)
from bot.commands.verbs import Request
from bot.commands.vocabulary import Wish
from bot.commands.write import typed_value
from bot.metrics.measures import measure
from bot.verbs.ask.choosing import Kind, Said

Parts: TypeAlias = dict[str, Any]
"""Each under the name of the field that would take it. An empty one is not offered."""

_IF = ("if", "when", "whenever", "once", "notify", "kalau", "kalo", "jika", "bila")
_REPORTS = {"day": "daily", "week": "weekly", "month": "monthly"}
_LONG_PERIODS = {"day": "2d", "week": "7d", "month": "30d", "quarter": "3m", "year": "1y"}
_OF_EVERY_SUITE = (Watch, History, Export)
"""Unless one is named."""


def request_for(kind: Kind, said: Said, understood: str) -> tuple[Request, list[str]]:
    """Also what was said and has no place in it, each as it would be typed."""
    parts = _parts(said)
    if kind in _ITS_OWN_WAY:
        parts |= _ITS_OWN_WAY[kind](said, parts)
    if "suite" in kind.required_options() and not parts["suite"]:
        parts["suite"] = EVERY_SUITE if kind in _OF_EVERY_SUITE else understood
    offered = {name: value for name, value in parts.items() if value}
    taken = {name: value for name, value in offered.items() if name in kind.option_names()}
    unused = [typed_value(name, value) for name, value in offered.items() if name not in taken]
    return kind(**taken), unused


def _parts(said: Said) -> Parts:
    meaning = said.meaning
    names = [*meaning.patterns, *(each.address for each in said.suites)]
    limited = [name for name, _ in _limits(meaning)]
    return {
        **_dealt(names, "suite", rest="beside"),
        "measures": tuple(name for name in meaning.measures if name not in limited),
        "slice": said.slice,
        "note": meaning.note,
        **_periods(said),
        "by": meaning.unit,
        **_dealt(meaning.ids, "id", rest="ids"),
        **_dealt(meaning.tags, "tag", rest="tags"),
        "mention": tuple(meaning.people),
        **_bounds(meaning, _is_a_floor_to_watch),
    }


def _dealt(values: Sequence[object], *fields: str, rest: str) -> Parts:
    """One to each field, in turn."""
    return dict(zip_longest(fields, values[: len(fields)])) | {rest: tuple(values[len(fields) :])}


def _periods(said: Said) -> Parts:
    periods, days = said.meaning.periods, said.days
    if len(periods) > 1:
        return {"period": None, "periods": tuple(periods)}
    if days and days.first and said.meaning.says("now", "sekarang"):
        return {"period": f"since {day_of(days.first)}"}
    return {"period": next(iter(periods), None)}


def _limits(meaning: Meaning) -> list[tuple[str, Limit]]:
    """One that follows no measure is for each that is named, or else for precision and recall."""
    others = meaning.measures or ["precision", "recall"]
    return [
        (name, limit)
        for limit in meaning.limits
        for name in ([limit.measure] if limit.measure else others)
    ]


def _bounds(meaning: Meaning, is_a_floor: Callable[[Meaning, str, Limit], bool]) -> Parts:
    bounds: Parts = {"min": (), "max": ()}
    for name, limit in _limits(meaning):
        side = "min" if is_a_floor(meaning, name, limit) else "max"
        bounds[side] += ((name, _amount(name, limit)),)
    return bounds


def _is_a_floor_to_watch(meaning: Meaning, name: str, limit: Limit) -> bool:
    """After "if", a limit's side is the one to hear of. Otherwise a rate has a floor."""
    return limit.is_under or not (meaning.says(*_IF) or measure(name).is_own)


def _is_a_floor_to_pass(_: Meaning, name: str, limit: Limit) -> bool:
    return not (limit.is_under and measure(name).is_own)


def _amount(name: str, limit: Limit) -> float:
    """No rate is 90, so that is a percentage."""
    is_percent = limit.is_percent or (limit.amount > 1 and not measure(name).is_own)
    return round(limit.amount / 100, 10) if is_percent else limit.amount


def _for_compare(said: Said, _: Parts) -> Parts:
    meaning, days = said.meaning, said.days
    periods = [*meaning.periods]
    if len(periods) == 1 and days and days.last:
        periods.append(f"since {day_of(days.last) + dt.timedelta(days=1)}")
    is_as_the_command = meaning.words[0] == "compare" and len(meaning.tags) == 2
    sides = ("against", "tag") if is_as_the_command else ("tag", "against")
    return {
        "period": None,
        "periods": tuple(periods),
        "id": None,
        **_dealt(meaning.ids, "before", "after", rest="ids"),
        **_dealt(meaning.tags, *sides, rest="tags"),
    }


def _for_history(said: Said, _: Parts) -> Parts:
    meaning = said.meaning
    people = [ME] if meaning.is_mine and not meaning.people else meaning.people
    return _dealt(people, "author", rest="mention")


def _for_show(said: Said, parts: Parts) -> Parts:
    if parts["id"]:
        return {"suite": None}
    if said.suites and said.meaning.periods and not parts["tag"]:
        return {"tag": said.suites[0].main_tag}
    return {}


def _for_status(said: Said, parts: Parts) -> Parts:
    is_about_now = said.days == Days(said.today, said.today) and Wish.STATUS in said.wishes
    period = parts["period"] or _LONG_PERIODS.get(parts["by"])
    return {"period": None if is_about_now else period, "by": None}


def _for_trend(said: Said, parts: Parts) -> Parts:
    unit = parts["by"]
    unused: tuple[str, ...] = ()
    if said.days and not unit and said.meaning.says("average", "mean", "rata-rata"):
        unit = _unit_that_holds(said.days, said.today)
        unused = () if unit else ("average",)
    return {"by": unit, "tag": None, "tags": tuple(said.meaning.tags), "unused": unused}


def _unit_that_holds(days: Days, today: dt.date) -> CalendarUnit | None:
    first, last = day_of(days.first or dt.date.min), day_of(days.last or today)
    units: tuple[CalendarUnit, ...] = get_args(CalendarUnit)
    return next((it for it in units if start_of(first, it) == start_of(last, it)), None)


def _for_watch(_: Said, parts: Parts) -> Parts:
    return {"by": None, "report": _REPORTS[parts["by"]]} if parts["by"] in _REPORTS else {}


_ITS_OWN_WAY: dict[Kind, Callable[[Said, Parts], Parts]] = {
    Compare: _for_compare,
    Delete: lambda *_: dict.fromkeys(("period", "periods", "by")),  # They say which evaluation.
    Gate: lambda said, _: _bounds(said.meaning, _is_a_floor_to_pass),
    History: _for_history,
    Leaderboard: lambda *_: dict.fromkeys(("tag", "tags")),  # It has them all.
    Rename: lambda said, _: {"name": (said.meaning.rest or said.meaning.words)[-1]},
    Show: _for_show,
    Status: _for_status,
    Trend: _for_trend,
    Undo: lambda *_: {"suite": None},
    Watch: _for_watch,
}
"""What these verbs take differently from the rest."""
