"""From what a sentence means to a request. Whatever that request has no place for is reported."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from bot.commands.meaning import Limit, Meaning
from bot.commands.options import ME
from bot.commands.periods import CalendarUnit, Days, day_of, read_period, start_of
from bot.commands.requests import (
    Compare,
    Configure,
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
    Unwatch,
    Watch,
    Why,
)
from bot.commands.verbs import Request
from bot.commands.vocabulary import CHANGES, HIGHEST, LOWEST, OF_VARIANTS, VERSUS, Wish
from bot.commands.write import typed_value
from bot.metrics.measures import measure
from bot.verbs.ask.known import KnownSuite

_AVERAGE = frozenset(("average", "mean", "rata-rata"))
_LISTING = ("what", "which", "who", "list", "show", "is", "are", "siapa")
_IF = frozenset(("if", "when", "whenever", "once", "notify", "kalau", "kalo", "jika", "bila"))
_THAN = VERSUS | {"than", "compare", "bandingkan", "bandingin", "dibanding", "daripada"}
_NOW = frozenset(("now", "sekarang"))
_WHAT_HAPPENED = frozenset(("happened", "terjadi"))
_REPORTS = {"day": "daily", "week": "weekly", "month": "monthly"}
_LONG_PERIODS = {"day": "2d", "week": "7d", "month": "30d", "quarter": "3m", "year": "1y"}
_OFFERED: dict[Wish, type[Request]] = {
    Wish.UNDO: Undo,
    Wish.DELETE: Delete,
    Wish.RENAME: Rename,
    Wish.UNWATCH: Unwatch,
    Wish.WATCH: Watch,
    Wish.EXPORT: Export,
}


@dataclass(frozen=True)
class Chooser:
    meaning: Meaning
    today: dt.date
    slice: str | None = None

    @property
    def wishes(self) -> list[Wish]:
        """Sharing is what is done with the answer, so it chooses none."""
        dropped = CHANGES if self.meaning.is_negated else (Wish.SHARE,)
        return [wish for wish in self.meaning.wishes if wish not in dropped]

    @property
    def days(self) -> Days | None:
        periods = self.meaning.periods
        return read_period(periods[0], self.today) if periods else None

    def asks_for_an_extreme(self, suites: Sequence[KnownSuite]) -> bool:
        """As "the worst run in December" does, but not "the best model"."""
        words = {*self.meaning.words}
        if not words & (LOWEST | HIGHEST) or words & OF_VARIANTS or len(self.meaning.suites) != 1:
            return False
        has_variants = any(each.tags for each in suites) and words & {"best", "terbaik"}
        return bool(self.days or words & {"ever", "day", "hari"}) or not has_variants

    def kind(self, suites: Sequence[KnownSuite]) -> type[Request]:
        """`suites` are those that it names, or else that it can only be about."""
        meaning, wishes = self.meaning, self.wishes
        if wishes[:1] == [Wish.WATCH] and meaning.words[0] in _LISTING:
            return Configure
        if wishes and wishes[0] in _OFFERED:
            return _OFFERED[wishes[0]]
        if meaning.unit and {"send", "kirim", "kirimkan"} & {*meaning.words}:
            return Watch
        if self.asks_for_an_extreme(suites):
            return Show
        if meaning.ids:
            return Compare if meaning.ids[1:] or {Wish.WHY, Wish.COMPARE} & {*wishes} else Show
        if any("*" in name for name in meaning.suites):
            return Status
        if meaning.limits and not meaning.periods:
            return Gate
        if len(meaning.suites) > 1:
            return Trend if {Wish.TREND, Wish.COMPARE} & {*wishes} else Status
        return self._of_what_is_named() or self._by_its_wish(suites)

    def _of_what_is_named(self) -> type[Request] | None:
        meaning, wishes = self.meaning, self.wishes
        if meaning.people or meaning.note:
            return History
        if len(meaning.periods) == 2 or (meaning.how_many == 2 and Wish.COMPARE in wishes):
            return Compare
        if meaning.how_many:
            return Trend if Wish.TREND in wishes else History
        if len(meaning.tags) > 1:
            is_over_time = Wish.TREND in wishes or bool(meaning.periods)
            return Trend if is_over_time else Compare if len(meaning.tags) == 2 else Leaderboard
        return None

    def _by_its_wish(self, suites: Sequence[KnownSuite]) -> type[Request]:
        meaning, wishes, days = self.meaning, self.wishes, self.days
        is_of_one_suite = bool(meaning.suites or meaning.tags)
        is_one_day = days is not None and days.first is not None and days.first == days.last
        if Wish.LEADERBOARD in wishes:
            return Leaderboard if not suites or any(each.tags for each in suites) else Trend
        if Wish.REPORT in wishes and not is_of_one_suite and Wish.HISTORY not in wishes:
            return Status
        if Wish.WHY in wishes:
            asks_what_happened = days and not _WHAT_HAPPENED.isdisjoint(meaning.words)
            return Status if asks_what_happened or len(suites) > 1 else Why
        if Wish.COMPARE in wishes:
            has_two_sides = bool(meaning.tags) or not _THAN.isdisjoint(meaning.words)
            return Compare if has_two_sides and (days is None or self._is_over(days)) else Trend
        if Wish.TREND in wishes:
            return Trend
        if Wish.HISTORY in wishes:
            is_of_one = Wish.NEWEST in wishes and {"who", "siapa", "evaluasi"} & {*meaning.words}
            return Show if is_of_one else History
        if Wish.REPORT in wishes:
            return History if {"list", "all", "daftar", "semua"} & {*meaning.words} else Status
        if Wish.NEWEST in wishes:
            return Show
        if meaning.is_mine and {"results", "hasil"} & {*meaning.words}:
            return History
        if len(suites) > 1 or not (days or meaning.unit):
            return Why if meaning.tags or self.slice else Status
        if is_one_day:
            return Status if Wish.STATUS in wishes and not self._is_over(days) else Show
        return Trend

    def _is_over(self, days: Days | None) -> bool:
        return days is not None and days.last is not None and day_of(days.last) < self.today

    def request(
        self, kind: type[Request], suites: Sequence[KnownSuite]
    ) -> tuple[Request, list[str]]:
        """Also what was said and has no place in it, each as it would be typed."""
        values, unused = self._values(kind, suites), []
        for name in [name for name in values if name not in kind.option_names()]:
            unused.append(typed_value(name, values.pop(name)))
        return kind(**values), unused

    def _values(self, kind: type[Request], suites: Sequence[KnownSuite]) -> dict[str, Any]:
        meaning = self.meaning
        patterns = [name for name in meaning.suites if "*" in name]
        names = [*patterns, *(each.address for each in suites)]
        limited = [name for each in self._limits(kind).values() for name, _ in each]
        values: dict[str, Any] = {
            "suite": names[0] if names else None,
            "beside": tuple(names[1:]),
            "measures": tuple(name for name in meaning.measures if name not in limited),
            "slice": self.slice,
            "note": meaning.note,
            **self._days(kind),
            **self._evaluations(kind),
            **self._tags(kind, suites),
            **self._people(kind),
            **self._limits(kind),
        }
        if kind is Rename:
            values["name"] = meaning.rest[-1] if meaning.rest else meaning.words[-1]
        if kind is Undo or (kind is Show and values.get("id")):
            values["suite"] = None
        return {name: value for name, value in values.items() if value}

    def _days(self, kind: type[Request]) -> dict[str, Any]:
        periods, unit, days = [*self.meaning.periods], self.meaning.unit, self.days
        if kind is Compare and len(periods) == 1 and days and days.last:
            periods.append(f"since {day_of(days.last) + dt.timedelta(days=1)}")
        if kind is Delete:  # They say which evaluation.
            return {}
        if kind is Compare or len(periods) > 1:
            return {"periods": tuple(periods), "by": unit}
        period = periods[0] if periods else None
        if days and days.first and not _NOW.isdisjoint(self.meaning.words):
            period = f"since {day_of(days.first)}"
        if kind is Watch and unit in _REPORTS:
            return {"period": period, "report": _REPORTS[unit]}
        if kind is Status:
            is_about_now = days == Days(self.today, self.today) and Wish.STATUS in self.wishes
            return {"period": None if is_about_now else period or _LONG_PERIODS.get(unit or "")}
        if kind is Trend and days and not _AVERAGE.isdisjoint(self.meaning.words):
            unit = unit or self._unit_that_holds(days)
        return {"period": period, "by": unit}

    def _unit_that_holds(self, days: Days) -> CalendarUnit:
        first, last = day_of(days.first or dt.date.min), day_of(days.last or self.today)
        units: tuple[CalendarUnit, ...] = get_args(CalendarUnit)
        return next((it for it in units if start_of(first, it) == start_of(last, it)), "month")

    def _evaluations(self, kind: type[Request]) -> dict[str, Any]:
        ids = self.meaning.ids
        fields = ("before", "after") if kind is Compare else ("id",)
        return {**dict(zip(fields, ids, strict=False)), "ids": tuple(ids[len(fields) :])}

    def _tags(self, kind: type[Request], suites: Sequence[KnownSuite]) -> dict[str, Any]:
        tags = self.meaning.tags
        if kind is Trend:
            return {"tags": tuple(tags)}
        if kind is Leaderboard:  # It has them all.
            return {}
        if kind is Show and not tags and suites and self.meaning.periods:
            return {"tag": suites[0].main_tag}
        fields = ("tag", "against") if kind is Compare else ("tag",)
        if self.meaning.words[0] == "compare" and len(tags) == 2:  # As the command has them.
            fields = fields[::-1]
        return {**dict(zip(fields, tags, strict=False)), "tags": tuple(tags[len(fields) :])}

    def _people(self, kind: type[Request]) -> dict[str, Any]:
        people = self.meaning.people
        if kind is not History:
            return {"mention": tuple(people)}
        mine = ME if self.meaning.is_mine else None
        return {"author": people[0] if people else mine, "mention": tuple(people[1:])}

    def _limits(self, kind: type[Request]) -> dict[str, Any]:
        """After "if", a limit's side is the one to hear of. Otherwise a rate has a floor."""
        found: dict[str, Any] = {"min": (), "max": ()}
        is_an_event = not _IF.isdisjoint(self.meaning.words)
        for limit in self.meaning.limits:
            for name in [limit.measure] if limit.measure else self._measures_or_both():
                is_a_floor = limit.is_under or not (is_an_event or measure(name).is_own)
                if kind is Gate:
                    is_a_floor = not (limit.is_under and measure(name).is_own)
                found["min" if is_a_floor else "max"] += ((name, _amount(name, limit)),)
        return found

    def _measures_or_both(self) -> Sequence[str]:
        return self.meaning.measures or ("precision", "recall")


def _amount(name: str, limit: Limit) -> float:
    """No rate is 90, so that is a percentage."""
    is_percent = limit.is_percent or (limit.amount > 1 and not measure(name).is_own)
    return round(limit.amount / 100, 10) if is_percent else limit.amount
