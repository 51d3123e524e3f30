"""Periods, such as 30d, last month or 1 December..today. Every verb reads them here.

Each is worked out on dates, so a change of the clocks can't move its edges.
"""

import calendar
import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from bot.commands.dates import read_date
from bot.commands.text import fold
from bot.errors import Refusal
from bot.translation import say

CalendarUnit: TypeAlias = Literal["day", "week", "month", "quarter", "year"]
ALL_TIME = "all"

_DAY = dt.timedelta(days=1)
_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_LETTERS = {"d": "day", "w": "week", "m": "month", "y": "year"}
_MOST_WORDS, _LONGEST = 10, 80
_MONTHS = (
    "january jan januari|february feb februari|march mar maret|april apr|may mei|june jun juni|"
    "july jul juli|august aug agustus agu ags|september sep sept|october oct oktober okt|"
    "november nov|december dec desember des"
)
_WEEKDAYS = (
    "monday senin|tuesday selasa|wednesday rabu|thursday kamis|friday jumat|saturday sabtu|sunday"
)
_NUMBERS = (
    "a an one satu|two couple dua|three few tiga|four empat|five lima|six enam|seven tujuh|"
    "eight delapan|nine sembilan|ten sepuluh|eleven sebelas|twelve"
)
UNITS = {
    word: cast("CalendarUnit", words.split()[0])
    for words in (
        "day days night nights hari",
        "week weeks minggu pekan",
        "month months bulan",
        "quarter quarters kuartal triwulan",
        "year years tahun",
    )
    for word in words.split()
}


def _numbered(table: str, first: int) -> dict[str, int]:
    groups = enumerate(table.split("|"), first)
    return {word: number for number, words in groups for word in words.split()}


_MONTH_OF, _WEEKDAY_OF = _numbered(_MONTHS, 1), _numbered(_WEEKDAYS, 0)
_NUMBER_OF = _numbered(_NUMBERS, 1)
_MONTH = f"(?P<month>{'|'.join(_MONTH_OF)})"
_WEEKDAY = f"(?P<weekday>{'|'.join(_WEEKDAY_OF)})"
_UNIT = f"(?P<unit>{'|'.join(UNITS)})"
_NUMBER = f"(?P<number>[1-9][0-9]{{0,3}}|{'|'.join(_NUMBER_OF)})"
_YEAR, _DAY_OF_MONTH = "(?P<year>19[7-9][0-9]|2[0-9]{3})", "(?P<day>[0-9]{1,2})"
_SYNONYMS = {
    "hari ini|tonight|this (?:morning|afternoon|evening)|tadi pagi|pagi ini": "today",
    "last night|overnight|semalam|tadi malam": "2d",
    "hari minggu": "sunday",
    "all[ -]time|sepanjang waktu": ALL_TIME,
    "ytd|year to date": "this year",
    "se(hari|minggu|pekan|bulan|tahun)": r"1 \1",
    "(?:a )?(couple|few)(?: of)?": r"\1",
    "(?:kuartal|triwulan) ([1-4])": r"q\1",
    "christmas|xmas|natal": "december 25",
    "new year(?:'s)?(?: day)?|tahun baru": "january 1",
    "^(?:the )?([0-9]{1,2})(?:st|nd|rd|th)$|^(?:tanggal|tgl) ([0-9]{1,2})$": r"day \1\2",
    "([0-9])(?:st|nd|rd|th)(?: of)?": r"\1",
    f"(?:hari|bulan|tahun) ({_WEEKDAY}|{_MONTH}|{_YEAR})": r"\1",
    "the|yang|tanggal|tgl": "",
}
"""Each is replaced in turn, so that fewer forms are left to read."""
_RANGE = re.compile(
    r"(?:from |dari )?(.+?)(?: ?\.\. ?| (?:to|until|through|till|sampai|hingga|-) )(.+)"
    r"|(?:between|antara) (.+?) (?:and|dan) (.+)"
    r"|([0-9]{1,2}|[a-z]+)-([0-9]{1,2} [a-z]+.*|[a-z]+)"
)


@dataclass(frozen=True)
class Days:
    """The first and the last, which are both in it. A time that was given stays a time."""

    first: dt.date | None = None
    """None for all that came before."""
    last: dt.date | None = None
    """None for all that has come since."""

    @property
    def is_one_day(self) -> bool:
        return self.first is not None and self.first == self.last


def start_of(day: dt.date, unit: CalendarUnit) -> dt.date:
    if unit in _MONTHS_IN:
        return day.replace(month=day.month - (day.month - 1) % _MONTHS_IN[unit], day=1)
    return day - dt.timedelta(days=day.weekday() % _DAYS_IN[unit])


def moved(day: dt.date, number: int, unit: CalendarUnit) -> dt.date:
    """So many of the unit later, or earlier if the number is negative."""
    if unit not in _MONTHS_IN:
        return day + dt.timedelta(days=number * _DAYS_IN[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + number * _MONTHS_IN[unit], 12)
    year = min(max(year, 1900), 9000)
    return dt.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def length_of(span: str) -> tuple[int, CalendarUnit]:
    """Of 30d, 12w, 6m or 1y."""
    return int(span[:-1]), UNITS[_LETTERS[span[-1]]]


def read_period(text: str, today: dt.date) -> Days:
    """A named month, quarter or weekday is its latest, and last month is the calendar's."""
    found = _period(text, today)
    if found is None:
        raise Refusal(
            say(
                "give a period such as 30d, yesterday, last month, December, Q4, 2026-12-01, "
                "since Monday or October..December."
            )
        )
    return found


def is_a_weekday(word: str) -> bool:
    return word in _WEEKDAY_OF


def is_a_period(text: str) -> bool:
    return _period(text, dt.datetime.now(dt.UTC).date()) is not None


def periods_in(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each starts and ends among some words. The longest reading wins."""
    start = 0
    while start < len(words):
        ends = range(min(len(words), start + _MOST_WORDS), start, -1)
        end = next((end for end in ends if _is_whole(words[start:end])), None)
        if end:
            yield start, end
        start = end or start + 1


def _is_whole(words: Sequence[str]) -> bool:
    """It does not end in a word that only leads up to something."""
    return bool(_plain(words[-1])) and is_a_period(" ".join(words))


def _period(text: str, today: dt.date) -> Days | None:
    if len(text) > _LONGEST:
        return None
    words = _plain(text)
    edge, _, rest = fold(text).partition(" ")
    if found := _single(words, today):
        return found
    if edge in _EDGES and (found := _single(_plain(rest), today)):
        return _EDGES[edge](found)
    if ends := _RANGE.fullmatch(words):
        return _between(*(end for end in ends.groups() if end), today=today)
    return None


def _plain(text: str) -> str:
    words = " ".join(fold(text).replace(",", " ").split())
    for spelling, plain in _SYNONYMS.items():
        words = re.sub(rf"(?<![a-z])(?:{spelling})(?!\w)", plain, words)
    return " ".join(words.split())


_EDGES: dict[str, Callable[[Days], Days]] = {
    **dict.fromkeys(
        ("since", "from", "sejak", "semenjak", "dari", "mulai"), lambda days: Days(days.first)
    ),
    **dict.fromkeys(("until", "till", "sampai", "hingga"), lambda days: Days(None, days.last)),
    **dict.fromkeys(
        ("before", "sebelum"), lambda days: Days(None, days.first and days.first - _DAY)
    ),
    **dict.fromkeys(
        ("after", "setelah", "sesudah"), lambda days: Days(days.last and days.last + _DAY)
    ),
}


def _between(start: str, end: str, *, today: dt.date) -> Days | None:
    """In October..December, October is the one before that December."""
    last = _single("today" if end in ("now", "sekarang") else end, today)
    if last is None or last.last is None:
        return None
    if re.fullmatch(_DAY_OF_MONTH, start):
        start = f"{last.last:%Y-%m}-{int(start):02}"
    is_named = re.search(rf"\b(?:{_MONTH}|{_WEEKDAY}|q[1-4])\b", start)
    first = _single(start, day_of(last.last) if is_named else today)
    return Days(first.first, last.last) if first else None


def day_of(edge: dt.date) -> dt.date:
    return edge.date() if isinstance(edge, dt.datetime) else edge


def _single(words: str, today: dt.date) -> Days | None:
    if words == ALL_TIME:
        return Days()
    with suppress(ValueError, Refusal):
        for pattern, read in _FORMS.items():
            if found := re.fullmatch(pattern, words):
                return read(found.groupdict(), today)
    return None


Parts: TypeAlias = dict[str, str]


def _whole(day: dt.date, unit: CalendarUnit) -> Days:
    start = start_of(day, unit)
    return Days(start, moved(start, 1, unit) - _DAY)


def _count(parts: Parts) -> tuple[int, CalendarUnit]:
    number = parts.get("number") or "1"
    return _NUMBER_OF.get(number) or int(number), UNITS[parts.get("unit") or "day"]


def _ending_today(number: int, unit: CalendarUnit, today: dt.date) -> Days:
    return Days(moved(today, -number, unit) + _DAY, today)


def _ago(parts: Parts, today: dt.date) -> Days:
    number, unit = _count(parts)
    return _whole(moved(today, -number, unit), unit)


def _weekday(parts: Parts, latest: dt.date) -> Days:
    back = (latest.weekday() - _WEEKDAY_OF[parts["weekday"]]) % 7
    return _whole(latest - back * _DAY, "day")


def _named(parts: Parts, today: dt.date) -> Days:
    """A day, a month, a quarter or a year. With no year, it is the latest that has begun."""
    unit = next(UNITS[each] for each in ("day", "month", "quarter", "year") if parts.get(each))
    month = 3 * int(parts.get("quarter") or 1) - 2
    if parts.get("month"):
        month = _MONTH_OF.get(parts["month"]) or int(parts["month"])
    day = int(parts.get("day") or 1)
    has_begun = (month, day) <= (today.month, today.day)
    year = int(parts.get("year") or (today.year if has_begun else today.year - 1))
    return _whole(dt.date(year, month, day), unit)


def _day_of_a_month(parts: Parts, today: dt.date) -> Days:
    """The latest, as in "the 29th"."""
    day = int(parts["day"])
    return _whole(
        (today if day <= today.day else moved(today, -1, "month")).replace(day=day), "day"
    )


def _dated(parts: Parts, _: dt.date) -> Days:
    date = read_date(parts["date"])
    return Days(date, date)


_FORMS: dict[str, Callable[[Parts, dt.date], Days]] = {
    "today": lambda _, today: _whole(today, "day"),
    "yesterday|kemarin": _ago,
    "(?P<span>[1-9][0-9]{0,3}[dwmy])": lambda parts, today: _ending_today(
        *length_of(parts["span"]), today
    ),
    **dict.fromkeys(
        (f"(?:this|current) {_UNIT}", f"{_UNIT} ini"),
        lambda parts, today: _whole(today, UNITS[parts["unit"]]),
    ),
    **dict.fromkeys(
        (
            f"(?:last|previous) {_UNIT}",
            f"(?:{_NUMBER} )?{_UNIT} (?:ago|lalu|kemarin|sebelumnya)",
        ),
        _ago,
    ),
    **dict.fromkeys(
        (
            f"(?:last |past |previous )?{_NUMBER} {_UNIT}(?: ini)?",
            f"past {_UNIT}",
            f"(?:{_NUMBER} )?{_UNIT} (?:terakhir|belakangan)",
        ),
        lambda parts, today: _ending_today(*_count(parts), today),
    ),
    f"day {_DAY_OF_MONTH}": _day_of_a_month,
    f"(?:this )?{_WEEKDAY}": _weekday,
    **dict.fromkeys(
        (f"last {_WEEKDAY}", f"{_WEEKDAY} (?:lalu|kemarin)"),
        lambda parts, today: _weekday(parts, today - _DAY),
    ),
    **dict.fromkeys(
        (
            f"(?:last )?{_MONTH}(?: {_DAY_OF_MONTH})?(?: {_YEAR}| lalu)?",
            f"{_DAY_OF_MONTH} {_MONTH}(?: {_YEAR}| lalu)?",
            f"q(?P<quarter>[1-4])(?:[ -]{_YEAR})?",
            f"{_YEAR}[ -]?q(?P<quarter>[1-4])",
            f"{_YEAR}(?:-(?P<month>[0-9]{{2}}))?",
        ),
        _named,
    ),
    r"(?P<date>[0-9]{8}|[0-9]+[-/.]\w+[-/.][0-9]+(?:[t ][0-9]{2}:[0-9:.+z-]+)?)": _dated,
}
