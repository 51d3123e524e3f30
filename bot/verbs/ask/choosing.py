"""Which verb a sentence stands for."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bot.commands.meaning import Meaning
from bot.commands.periods import Days, day_of, read_period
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
from bot.verbs.ask.known import KnownSuite

Kind: TypeAlias = type[Request]

_LISTING = ("what", "which", "who", "list", "show", "is", "are", "siapa")
_THAN = VERSUS | {"than", "compare", "bandingkan", "bandingin", "dibanding", "daripada"}
_WHATEVER_ELSE_IS_SAID: dict[Wish | None, Kind] = {
    Wish.UNDO: Undo,
    Wish.DELETE: Delete,
    Wish.RENAME: Rename,
    Wish.UNWATCH: Unwatch,
    Wish.WATCH: Watch,
    Wish.EXPORT: Export,
}


@dataclass(frozen=True)
class Said:
    """What a sentence means, here and today."""

    meaning: Meaning
    suites: Sequence[KnownSuite]
    """Those that it names, or else that it can be about."""
    slice: str | None
    today: dt.date

    @property
    def wishes(self) -> list[Wish]:
        """Sharing is what is done with the answer, so it chooses no verb."""
        dropped = CHANGES if self.meaning.is_negated else (Wish.SHARE,)
        return [wish for wish in self.meaning.wishes if wish not in dropped]

    @property
    def days(self) -> Days | None:
        """Those of its first period."""
        periods = self.meaning.periods
        return read_period(periods[0], self.today) if periods else None

    @property
    def is_of_the_past(self) -> bool:
        days = self.days
        return days is not None and days.last is not None and day_of(days.last) < self.today

    @property
    def has_variants(self) -> bool:
        return any(each.tags for each in self.suites)

    @property
    def asks_for_an_extreme(self) -> bool:
        """As "the worst run in December" does, but not "the best model"."""
        meaning = self.meaning
        names_one_suite = len(meaning.suites) == 1 and not meaning.patterns
        is_of_time = bool(meaning.periods) or meaning.says("ever", "day", "hari")
        may_be_of_variants = self.has_variants and meaning.says("best", "terbaik")
        is_of_variants = meaning.says(*OF_VARIANTS) or (may_be_of_variants and not is_of_time)
        return names_one_suite and meaning.says(*LOWEST, *HIGHEST) and not is_of_variants


def kind_for(said: Said) -> Kind:
    meaning, wish = said.meaning, next(iter(said.wishes), None)
    if wish is Wish.WATCH and meaning.words[0] in _LISTING:
        return Configure
    if wish in _WHATEVER_ELSE_IS_SAID:
        return _WHATEVER_ELSE_IS_SAID[wish]
    if meaning.unit and meaning.says("send", "kirim", "kirimkan"):
        return Watch
    return _by_what_is_named(said) or _by_its_wish(said)


def _by_what_is_named(said: Said) -> Kind | None:
    meaning, wishes = said.meaning, {*said.wishes}
    if said.asks_for_an_extreme:
        return Show
    if meaning.ids:
        return Compare if len(meaning.ids) > 1 or wishes & {Wish.WHY, Wish.COMPARE} else Show
    if meaning.patterns:
        return Status
    if meaning.limits and not (meaning.periods or Wish.HISTORY in wishes):
        return Gate
    if len(meaning.suites) > 1:
        return Trend if wishes & {Wish.TREND, Wish.COMPARE} else Status
    if meaning.people or meaning.note:
        return History
    if len(meaning.periods) == 2 or (meaning.how_many == 2 and Wish.COMPARE in wishes):
        return Compare
    if meaning.how_many:
        return Trend if Wish.TREND in wishes else History
    if len(meaning.tags) < 2:
        return None
    if Wish.TREND in wishes or meaning.periods:
        return Trend
    return Compare if len(meaning.tags) == 2 else Leaderboard


def _by_its_wish(said: Said) -> Kind:
    meaning, wishes = said.meaning, {*said.wishes}
    is_of_every_suite = Wish.REPORT in wishes and not (meaning.suites or meaning.tags)
    if is_of_every_suite and not wishes & {Wish.LEADERBOARD, Wish.HISTORY}:
        return Status
    choose = next((_FOR[wish] for wish in said.wishes if wish in _FOR), _with_no_wish)
    return choose(said)


def _for_the_best(said: Said) -> Kind:
    return Leaderboard if said.has_variants or not said.suites else Trend


def _for_a_cause(said: Said) -> Kind:
    asks_what_happened = said.days and said.meaning.says("happened", "terjadi")
    return Status if asks_what_happened or len(said.suites) > 1 else Why


def _for_a_comparison(said: Said) -> Kind:
    has_two_sides = bool(said.meaning.tags) or said.meaning.says(*_THAN)
    return Compare if has_two_sides and (said.days is None or said.is_of_the_past) else Trend


def _for_the_past(said: Said) -> Kind:
    is_of_one = Wish.NEWEST in said.wishes and said.meaning.says("who", "siapa", "evaluasi")
    return Show if is_of_one else History


def _for_a_report(said: Said) -> Kind:
    return History if said.meaning.says("list", "all", "daftar", "semua") else Status


_FOR: dict[Wish, Callable[[Said], Kind]] = {
    Wish.LEADERBOARD: _for_the_best,
    Wish.WHY: _for_a_cause,
    Wish.COMPARE: _for_a_comparison,
    Wish.TREND: lambda _: Trend,
    Wish.HISTORY: _for_the_past,
    Wish.REPORT: _for_a_report,
    Wish.NEWEST: lambda _: Show,
}


def _with_no_wish(said: Said) -> Kind:
    """Or none but to know how things stand."""
    meaning, days = said.meaning, said.days
    if meaning.is_mine and meaning.says("results", "hasil"):
        return History
    if len(said.suites) > 1 or not (days or meaning.unit):
        return Why if meaning.tags or said.slice else Status
    if days and days.is_one_day:
        return Status if Wish.STATUS in said.wishes and not said.is_of_the_past else Show
    return Trend
