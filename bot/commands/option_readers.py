"""How each kind of value that an option may have is read. `options.py` says which has which."""

import datetime as dt
import math
import re
from collections.abc import Callable
from typing import get_args

from bot.commands import language, limits
from bot.commands.dates import read_date
from bot.commands.inputs import (
    ROLES,
    File,
    FileKind,
    Graded,
    Pairs,
)
from bot.commands.numbers import read_count
from bot.commands.periods import CalendarUnit, is_a_period, read_period
from bot.commands.repeats import once_each
from bot.commands.requests import DropLimit, Floors
from bot.commands.text import fold, unquote
from bot.commands.typos import close_to
from bot.errors import Refusal
from bot.metrics.direction import Direction
from bot.metrics.measures import examples, find_measure, measure
from bot.phrases import one_of, quoted
from bot.translation import LANGUAGES, say

SUITE_NAME = re.compile(r"(?:[A-Z0-9]+/)?\w[\w.-]*")
ME = "me"
_MOST_STARS = 3
_OWN_SCORE = re.compile(r"[^\W\d][\w.-]{1,39}")
_SPAN = re.compile(r"[1-9][0-9]{0,3}[dwmy]|all")
_YES_OR_NO = dict.fromkeys(("y", "true", "on", "1"), "yes")
_YES_OR_NO |= dict.fromkeys(("n", "false", "off", "0"), "no")
_UNITS: dict[str, str] = {
    f"{period}{end}": period for period in get_args(CalendarUnit) for end in ("", "s", "ly")
}
_UNITS["daily"] = "day"


class Misspelt(Refusal):
    """Part of a value is not a known word, though it is close to some."""

    def __init__(self, message: str, word: str, meant: list[str]) -> None:
        super().__init__(message)
        self.word, self.meant = word, meant


def text_up_to(most: int) -> Callable[[str], str]:
    def read(value: str) -> str:
        if len(value) > most:
            raise Refusal(say("it may be at most {most:,} characters long.", most=most))
        return value

    return read


def suite_name(value: str) -> str:
    if not SUITE_NAME.fullmatch(value) or len(value) > limits.LONGEST_NAME:
        raise Refusal(
            say(
                "a name is up to {longest_name} letters, digits, dots, dashes and underscores.",
                longest_name=limits.LONGEST_NAME,
            )
        )
    return value


def whole_number(value: str) -> int:
    digits = fold(value).removeprefix("#")
    if not re.fullmatch(r"[0-9]{1,10}", digits) or not 0 < int(digits) <= limits.LARGEST_ID:
        raise Refusal(say("it should be a whole number, from 1 up."))
    return int(digits)


def name_or_pattern(value: str) -> str:
    suite_name(value.replace("*", "x") if value.count("*") <= _MOST_STARS else value)
    return value


def period(value: str) -> str:
    read_period(value, dt.datetime.now(dt.UTC).date())
    return " ".join(value.split())


def author(value: str) -> str:
    if fold(value) in (ME, "terminal") or re.fullmatch(r"token \d+", fold(value)):
        return fold(value)
    if not re.fullmatch(r"@?[UW][A-Z0-9]{1,20}", value):
        raise Refusal(say("write me, or pick one person from Slack's list as you type their name."))
    return value.removeprefix("@")


def channel(value: str) -> str:
    if not re.fullmatch(r"#?[CG][A-Z0-9]{1,20}", value):
        raise Refusal(say("pick the channel from Slack's list as you type its name."))
    return value.removeprefix("#")


def cut_off(value: str) -> int:
    if not 0 < (k := read_count(value)) < 10**9:
        raise Refusal(say("k starts at 1, and stays under a billion."))
    return k


def real(value: str) -> float:
    try:
        number = float(fold(value))
    except ValueError:
        number = math.nan
    if not abs(number) <= limits.LARGEST_COUNT:
        raise Refusal(say("it should be a number."))
    return number


def grade_level(value: str) -> float:
    if (level := real(value)) <= 0:
        raise Refusal(say("the level is the lowest grade that counts as relevant, and is above 0."))
    return level


def _share(value: str) -> float:
    return real(value[:-1]) / 100 if value.endswith("%") else real(value)


def _fraction(value: str) -> float:
    if not 0 <= (share := _share(value)) <= 1:
        raise Refusal(say("give a fraction from 0 to 1, or a percentage with its % sign."))
    return share


def yes_or_no(value: str) -> bool:
    return word_from("yes", "no")(_YES_OR_NO.get(fold(value), value)) == "yes"


def span(value: str) -> str:
    if not _SPAN.fullmatch(fold(value)):
        raise Refusal(say("give days, weeks, months or years, such as 30d, 12w, 6m or 1y, or all."))
    return fold(value)


def unit(value: str) -> str:
    if fold(value) not in _UNITS:
        meant = close_to(value, get_args(CalendarUnit))
        raise Misspelt(say("it should be day, week, month, quarter or year."), value, meant)
    return _UNITS[fold(value)]


def _items(value: str, most: int) -> list[str]:
    items = re.split(r"\s*[,，;]\s*", value.strip("[]，,; "), maxsplit=most)
    if len(items) > most:
        raise Refusal(say("it takes at most {most}.", most=most))
    return [item.strip("\"'") for item in items]


def list_of(read: Callable[[str], str], most: int) -> Callable[[str], tuple[str, ...]]:
    return lambda value: tuple(map(read, _items(value, most)))


def set_of(read: Callable[[str], str], most: int) -> Callable[[str], tuple[str, ...]]:
    """In the order typed, without repeats."""
    return lambda value: tuple(dict.fromkeys(map(read, _items(value, most))))


def measure_name(spelling: str) -> str:
    if found := find_measure(fold(spelling)):
        return found.name
    word, at, cutoff = spelling.partition("@")
    names = [name.partition("@")[0] + at + cutoff for name in examples()] + ["MAP", "MRR"]
    meant = [name for name in close_to(word + at + cutoff, names) if find_measure(name)]
    if find_measure(deeper := f"{spelling}@10"):
        meant = [deeper]
    if not meant and _OWN_SCORE.fullmatch(spelling):  # Only the suite knows whether it has one.
        return spelling
    raise Misspelt(
        say("{spelling} is not a measure. help measures lists them.", spelling=quoted(spelling)),
        spelling,
        meant,
    )


def own_scores(value: str) -> tuple[str, ...]:
    scores: dict[str, str] = {}
    for item in _items(value, limits.MOST_MEASURES):
        name, colon, direction = (part.strip() for part in item.partition(":"))
        name = re.sub(r"[^\w.@-]+", "_", name).strip("_")  # As a file's own names are written.
        ours = find_measure(name)
        if not (ours or _OWN_SCORE.fullmatch(name)):
            raise Refusal(say("{name} can't name a score. Rename it.", name=quoted(name)))
        if colon and fold(direction) not in tuple(Direction):
            raise Refusal(
                say("after {name} and its colon, say which is better: lower or higher.", name=name)
            )
        if ours and fold(direction) == Direction.LOWER:
            raise Refusal(say("{name} is a measure, and higher is better. Rename it.", name=name))
        written = f"{name}:{fold(direction)}" if colon and not ours else name
        if scores.setdefault(name, written) != written:
            raise Refusal(say("{name} is given twice.", name=name))
    return tuple(scores.values())


def word_from(*words: str) -> Callable[[str], str]:
    def read(value: str) -> str:
        if fold(value) not in words:
            raise Refusal(say("it should be {words}.", words=one_of(words)))
        return fold(value)

    return read


def bounds(value: str) -> Floors:
    return tuple(once_each(map(_one_bound, _items(value, limits.MOST_MEASURES))).items())


def _one_bound(item: str) -> tuple[str, float]:
    spelling, colon, bound = item.rpartition(":")
    if not colon:
        raise Refusal(say("name the measure, then a colon, then its floor."))
    name = _measure_or_percentile(spelling)
    is_on_any_scale = measure(name).is_own and "%" not in bound
    return name, real(bound) if is_on_any_scale else _fraction(bound)


def _measure_or_percentile(spelling: str) -> str:
    written = re.sub(r"@P(?=[0-9])", "@p", spelling)
    if measure(written).percentile is None:
        return measure_name(spelling)
    if not measure(measure_name(measure(written).score)).is_own:
        raise Refusal(say("only a score of your own has percentiles."))
    return written


def drop_limits(value: str) -> tuple[DropLimit, ...]:
    found = map(_drop_limit, _items(value, limits.MOST_MEASURES))
    named = ((each.measure or say("the limit for every measure"), each) for each in found)
    return tuple(once_each(named).values())


def _drop_limit(item: str) -> DropLimit:
    """A rate's percentage is in points. That of a team's own score is relative."""
    spelling, colon, amount = item.rpartition(":")
    name = measure_name(spelling) if colon else None
    is_percent = amount.endswith("%")
    is_for_rates = not measure(name).is_own if name else is_percent
    if is_for_rates:
        return DropLimit(name, _fraction(amount))
    if (size := _share(amount)) < 0:
        raise Refusal(say("a limit is how much worse it may get, from 0 up."))
    return DropLimit(name, size, is_relative=is_percent)


def tag(value: str) -> str:
    if not re.fullmatch(rf"[^\s,，;\"'\[\]]{{1,{limits.LONGEST_NAME}}}", value):
        raise Refusal(
            say(
                "a tag is one word of up to {longest_name} characters, with no comma.",
                longest_name=limits.LONGEST_NAME,
            )
        )
    return value


def people(value: str) -> tuple[str, ...]:
    """Slack sends a person or a group that was picked from its list as an ID."""
    mentions = _items(re.sub(r"[\s,]+", ",", value), limits.MOST_MENTIONS)
    ids = [each.removeprefix("@") for each in mentions]
    if not all(re.fullmatch(r"[UWS][A-Z0-9]{1,20}", each) for each in ids):
        raise Refusal(
            say(
                "it takes people and groups, but not a whole channel. If Slack sent only a name, "
                "write the same words to @evalbot in the channel, or paste the member ID."
            )
        )
    return tuple(dict.fromkeys(ids))


def file_kinds(value: str) -> tuple[str, ...]:
    kinds = tuple(_items(value, limits.MOST_FILES))
    if not set(kinds) <= set(FileKind):
        raise Refusal(say("give one for each file, from {kinds}.", kinds=", ".join(FileKind)))
    return kinds


def columns(value: str) -> Pairs:
    """A name may hold commas and colons, so only a role starts a new pair."""
    pairs = []
    for item in re.split(rf"(?i)\s*,\s*(?=(?:{'|'.join(ROLES)})\s*:)", value.strip(", ")):
        role, colon, name = (part.strip() for part in item.partition(":"))
        if role.lower() not in ROLES or not (colon and name):
            raise Misspelt(
                say(
                    "give a role, a colon and a column's name. The roles are {roles}.",
                    roles=", ".join(ROLES),
                ),
                role,
                close_to(role, ROLES) if colon and name else [],
            )
        pairs.append((role.lower(), unquote(name)))
    return tuple(dict.fromkeys(pairs))


def grade_words(value: str) -> Graded:
    pairs = [item.rpartition(":") for item in _items(value, limits.MOST_GRADE_WORDS)]
    has_repeats = len({word.casefold() for word, _, _ in pairs}) < len(pairs)
    if has_repeats or not all(word.strip() for word, _, _ in pairs):
        raise Refusal(say("give each word once, with a colon and its grade."))
    return tuple((word.strip(), real(grade)) for word, _, grade in pairs)


def only(value: str) -> Pairs:
    pairs = [item.partition(":") for item in re.split(r",(?=[^\s,:]+:)", value)]
    if not all(wanted for _, _, wanted in pairs):
        raise Refusal(say("give a column's name, a colon, and the value of the rows to keep."))
    return tuple((name.strip(), wanted.strip()) for name, _, wanted in pairs)


def is_several_days(value: str) -> bool:
    return is_a_period(value) and not read_period(value, dt.datetime.now(dt.UTC).date()).is_one_day


def one_day(value: str) -> object:
    """A date, or the words for one day, such as yesterday."""
    if not (re.search("[a-z]{3}", fold(value)) and is_a_period(value)):
        return read_date(value)
    if is_several_days(value):
        raise Refusal(say("that is more than one day. Give the day on which it was measured."))
    return value


def language_code(value: str) -> str:
    return word_from(*LANGUAGES)(language.NAMES.get(fold(value), value))


def times(value: str) -> tuple[int, ...]:
    return tuple(map(read_count, value.strip("[] ").split(",")))


def link(value: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>|]+", text_up_to(limits.LONGEST_LINK)(value)):
        raise Refusal(say("a link starts with https:// or http://."))
    return value


def file(value: str) -> File:
    return File(path=value, name=value)
