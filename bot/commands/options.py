"""How each option's value is read, by the name of the request's field that it fills."""

import datetime as dt
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import get_args

from bot.commands import language, limits
from bot.commands.dates import read_date
from bot.commands.inputs import (
    ROLES,
    CasesFile,
    Classes,
    File,
    FileKind,
    Graded,
    Lists,
    Pairs,
    PredictionsFile,
    Queries,
    RunFiles,
)
from bot.commands.numbers import read_count
from bot.commands.params import read_params
from bot.commands.periods import CalendarUnit, is_a_period, read_period
from bot.commands.requests import AUTOMATIC, LAST, WHOLE_LIST, DropLimit, Floors, Frequency
from bot.commands.text import fold, unquote
from bot.commands.typos import close_to
from bot.errors import Refusal
from bot.metrics.counts import Counts
from bot.metrics.direction import Direction
from bot.metrics.measures import examples, find_measure, measure
from bot.phrases import one_of, quoted
from bot.translation import LANGUAGES, say

SUITE_NAME = re.compile(r"(?:[A-Z0-9]+/)?\w[\w.-]*")
ME = "me"
_MOST_STARS = 3
_OWN_SCORE = re.compile(r"[^\W\d][\w.-]{1,39}")
_SPAN = re.compile(r"[1-9][0-9]{0,3}[dwmy]|all")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "on", "1"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "off", "0"), False)
_PERIODS: dict[str, str] = {
    f"{period}{end}": period for period in get_args(CalendarUnit) for end in ("", "s", "ly")
}
_PERIODS["daily"] = "day"


class Misspelt(Refusal):
    """Part of a value is not a known word, though it is close to some."""

    def __init__(self, message: str, word: str, meant: list[str]) -> None:
        super().__init__(message)
        self.word, self.meant = word, meant


class Extent(Enum):
    """How far a value that is not in quotes reaches."""

    WORD = auto()
    LIST = auto()
    PAIRS = auto()
    """As far as a list, and a word before a colon in it is no label."""
    NEXT_LABEL = auto()


@dataclass(frozen=True)
class Option:
    read: Callable[[str], object]
    example: str
    extent: Extent = Extent.WORD
    synonyms: tuple[str, ...] = ()
    goes_with: tuple[type, ...] = ()
    """The inputs of a recording for which it means something, unless it does for all."""


def _text(most: int) -> Callable[[str], str]:
    def read(value: str) -> str:
        if len(value) > most:
            raise Refusal(say("it may be at most {most:,} characters long.", most=most))
        return value

    return read


def _name(value: str) -> str:
    if not SUITE_NAME.fullmatch(value) or len(value) > limits.LONGEST_NAME:
        raise Refusal(
            say(
                "a name is up to {longest_name} letters, digits, dots, dashes and underscores.",
                longest_name=limits.LONGEST_NAME,
            )
        )
    return value


def _number(value: str) -> int:
    digits = fold(value).removeprefix("#")
    if not re.fullmatch(r"[0-9]{1,10}", digits) or not 0 < int(digits) <= limits.LARGEST_ID:
        raise Refusal(say("it should be a whole number, from 1 up."))
    return int(digits)


def _id(value: str) -> int:
    return LAST if fold(value) in ("last", "terakhir") else _number(value)


def _name_or_pattern(value: str) -> str:
    _name(value.replace("*", "x") if value.count("*") <= _MOST_STARS else value)
    return value


def _names(value: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_name, _items(value, limits.MOST_TAGS - 1))))


def _period(value: str) -> str:
    read_period(value, dt.datetime.now(dt.UTC).date())
    return " ".join(value.split())


def _periods(value: str) -> tuple[str, ...]:
    return tuple(map(_period, _items(value, 2)))


def _author(value: str) -> str:
    if fold(value) in (ME, "terminal") or re.fullmatch(r"token \d+", fold(value)):
        return fold(value)
    if not re.fullmatch(r"@?[UW][A-Z0-9]{1,20}", value):
        raise Refusal(say("write me, or pick one person from Slack's list as you type their name."))
    return value.removeprefix("@")


def _channel(value: str) -> str:
    if not re.fullmatch(r"#?[CG][A-Z0-9]{1,20}", value):
        raise Refusal(say("pick the channel from Slack's list as you type its name."))
    return value.removeprefix("#")


def _series(value: str) -> int:
    return AUTOMATIC if fold(value) == "auto" else _number(value)


def _k(value: str) -> int:
    if fold(value) == "all":
        return WHOLE_LIST
    if not 0 < (k := read_count(value)) < 10**9:
        raise Refusal(say("k starts at 1, and stays under a billion."))
    return k


def _real(value: str) -> float:
    try:
        number = float(fold(value))
    except ValueError:
        number = math.nan
    if not abs(number) <= limits.LARGEST_COUNT:
        raise Refusal(say("it should be a number."))
    return number


def _level(value: str) -> float:
    if (level := _real(value)) <= 0:
        raise Refusal(say("the level is the lowest grade that counts as relevant, and is above 0."))
    return level


def _fraction(value: str) -> float:
    share = _real(value[:-1]) / 100 if value.endswith("%") else _real(value)
    if not 0 <= share <= 1:
        raise Refusal(say("give a fraction from 0 to 1, or a percentage with its % sign."))
    return share


def _yes_or_no(value: str) -> bool:
    if fold(value) not in _YES_OR_NO:
        raise Refusal(say("it should be yes or no."))
    return _YES_OR_NO[fold(value)]


def _span(value: str) -> str:
    if not _SPAN.fullmatch(fold(value)):
        raise Refusal(say("give days, weeks, months or years, such as 30d, 12w, 6m or 1y, or all."))
    return fold(value)


def _unit(value: str) -> str:
    if fold(value) not in _PERIODS:
        meant = close_to(value, get_args(CalendarUnit))
        raise Misspelt(say("it should be day, week, month, quarter or year."), value, meant)
    return _PERIODS[fold(value)]


def _items(value: str, most: int) -> list[str]:
    items = re.split(r"\s*[,，;]\s*", value.strip("[]，,; "), maxsplit=most)
    if len(items) > most:
        raise Refusal(say("it takes at most {most}.", most=most))
    return [item.strip("\"'") for item in items]


def _measure(spelling: str) -> str:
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


def _measures(value: str) -> tuple[str, ...]:
    if fold(value) == "default":
        return ()
    return tuple(dict.fromkeys(map(_measure, _items(value, limits.MOST_MEASURES))))


def _note(value: str) -> str:
    if len(value) > limits.LONGEST_NOTE:
        raise Refusal(
            say(
                "a note holds at most {longest_note:,} characters.",
                longest_note=limits.LONGEST_NOTE,
            )
        )
    return value


def _scores(value: str) -> tuple[str, ...]:
    if fold(value) in ("none", "default"):
        return ()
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


def _one_of(*words: str) -> Callable[[str], str]:
    def read(value: str) -> str:
        if fold(value) not in words:
            raise Refusal(say("it should be {words}.", words=one_of(words)))
        return fold(value)

    return read


def _floors(value: str) -> Floors:
    floors: dict[str, float] = {}
    for item in _items(value, limits.MOST_MEASURES):
        spelling, colon, floor = item.rpartition(":")
        if not colon:
            raise Refusal(say("name the measure, then a colon, then its floor."))
        name = _measure_or_percentile(spelling)
        if name in floors:
            raise Refusal(say("{name} is given twice.", name=name))
        is_on_any_scale = measure(name).is_own and "%" not in floor
        floors[name] = _real(floor) if is_on_any_scale else _fraction(floor)
    return tuple(floors.items())


def _measure_or_percentile(spelling: str) -> str:
    written = re.sub(r"@P(?=[0-9])", "@p", spelling)
    if measure(written).percentile is None:
        return _measure(spelling)
    if not measure(_measure(measure(written).score)).is_own:
        raise Refusal(say("only a score of your own has percentiles."))
    return written


def _drop_limits(value: str) -> tuple[DropLimit, ...]:
    found: dict[str | None, DropLimit] = {}
    for item in _items(value, limits.MOST_MEASURES):
        limit = _drop_limit(item)
        if found.setdefault(limit.measure, limit) is not limit:
            raise Refusal(
                say(
                    "{measure} is given twice.",
                    measure=limit.measure or say("the limit for every measure"),
                )
            )
    return tuple(found.values())


def _drop_limit(item: str) -> DropLimit:
    spelling, colon, amount = item.rpartition(":")
    name = _measure(spelling) if colon else None
    is_for_rates = amount.endswith("%") if name is None else not measure(name).is_own
    if is_for_rates:
        return DropLimit(name, _fraction(amount))
    is_relative = amount.endswith("%")
    size = _real(amount.removesuffix("%"))
    if size < 0:
        raise Refusal(say("a limit is how much worse it may get, from 0 up."))
    return DropLimit(name, size / 100 if is_relative else size, is_relative)


def _tag(value: str) -> str:
    if not re.fullmatch(rf"[^\s,，;\"'\[\]]{{1,{limits.LONGEST_NAME}}}", value):
        raise Refusal(
            say(
                "a tag is one word of up to {longest_name} characters, with no comma.",
                longest_name=limits.LONGEST_NAME,
            )
        )
    return value


def _tags(value: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_tag, _items(value, limits.MOST_TAGS))))


def _mentions(value: str) -> tuple[str, ...]:
    """Slack sends a person or a group that was picked from its list as an ID."""
    ids = [item.removeprefix("@") for item in re.split(r"[\s,]+", value.strip())]
    if not all(re.fullmatch(r"[UWS][A-Z0-9]{1,20}", each) for each in ids):
        raise Refusal(
            say(
                "it takes people and groups, but not a whole channel. If Slack sent only a name, "
                "write the same words to @evalbot in the channel, or paste the member ID."
            )
        )
    if len(ids) > limits.MOST_MENTIONS:
        raise Refusal(say("it takes at most {most_mentions}.", most_mentions=limits.MOST_MENTIONS))
    return tuple(dict.fromkeys(ids))


def _kinds(value: str) -> tuple[str, ...]:
    kinds = tuple(_items(value, limits.MOST_FILES))
    if not set(kinds) <= set(FileKind):
        raise Refusal(say("give one for each file, from {kinds}.", kinds=", ".join(FileKind)))
    return kinds


def _columns(value: str) -> Pairs:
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


def _grades(value: str) -> Graded:
    pairs = [item.rpartition(":") for item in _items(value, limits.MOST_GRADE_WORDS)]
    if not all(word.strip() for word, _, _ in pairs) or len(
        {word.casefold() for word, _, _ in pairs}
    ) < len(pairs):
        raise Refusal(say("give each word once, with a colon and its grade."))
    return tuple((word.strip(), _real(grade)) for word, _, grade in pairs)


def _only(value: str) -> Pairs:
    pairs = [item.partition(":") for item in re.split(r",(?=[^\s,:]+:)", value)]
    if not all(wanted for _, _, wanted in pairs):
        raise Refusal(say("give a column's name, a colon, and the value of the rows to keep."))
    return tuple((name.strip(), wanted.strip()) for name, _, wanted in pairs)


def _unused(value: str) -> tuple[str, ...]:
    return tuple(map(_name, _items(value, limits.MOST_UNUSED)))


def is_several_days(value: str) -> bool:
    days = read_period(value, dt.datetime.now(dt.UTC).date()) if is_a_period(value) else None
    return days is not None and (days.first is None or days.first != days.last)


def _day(value: str) -> object:
    """A date, or the words for one day, such as yesterday."""
    if not (re.search("[a-z]{3}", fold(value)) and is_a_period(value)):
        return read_date(value)
    if is_several_days(value):
        raise Refusal(say("that is more than one day. Give the day on which it was measured."))
    return value


def _subtracted(value: str) -> tuple[str, ...]:
    return tuple(map(_one_of("fp", "fn"), _items(value, 2)))


def _language(value: str) -> str:
    return _one_of(*LANGUAGES)(language.NAMES.get(fold(value), value))


def _unlabelled(value: str) -> tuple[str, ...]:
    return () if fold(value) == "default" else tuple(_items(value, limits.MOST_GRADE_WORDS))


def _times(value: str) -> tuple[int, ...]:
    return tuple(map(read_count, value.strip("[] ").split(",")))


def _link(value: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>|]+", _text(limits.LONGEST_LINK)(value)):
        raise Refusal(say("a link starts with https:// or http://."))
    return value


def _file(value: str) -> File:
    return File(path=value, name=value)


SWITCH = Option(_yes_or_no, "yes")
OPTIONS = {
    "suite": Option(_name_or_pattern, "search"),
    "beside": Option(_names, "spam", Extent.LIST),
    "try_suite": Option(_name, "search"),
    "unused": Option(_unused, "kindly,work", Extent.LIST),
    "word_problem": Option(_note, '"8 of 18 are relevant"'),
    "language": Option(_language, "id"),
    "choice": Option(_language, "id"),
    "name": Option(_name, "web-search"),
    "note": Option(
        _note, '"new ranker"', Extent.NEXT_LABEL, synonyms=("notes", "comment", "catatan")
    ),
    "query": Option(
        _text(limits.LONGEST_QUERY), '"red shoes"', Extent.NEXT_LABEL, goes_with=(Counts, Lists)
    ),
    "about": Option(_text(limits.LONGEST_QUERY), '"Nightly, on 200 queries"', Extent.NEXT_LABEL),
    "text": Option(_text(limits.LONGEST_QUERY), '"red shoes"', Extent.NEXT_LABEL),
    "retire": Option(_text(limits.LONGEST_QUERY), "q7", Extent.NEXT_LABEL),
    "add_to": Option(_name, "search"),
    "document": Option(_text(limits.LONGEST_LINK), "d3", synonyms=("doc",)),
    "positive": Option(_text(limits.LONGEST_QUERY), "spam", goes_with=(Classes, PredictionsFile)),
    "commit": Option(_text(limits.LONGEST_NAME), "9fceb02"),
    "params": Option(read_params, "model:small,top_k:5", Extent.PAIRS),
    "topic": Option(_text(limits.LONGEST_NAME), "precision"),
    "action": Option(_text(limits.LONGEST_NAME), "5f3a9c01d2e4"),
    "nonce": Option(_text(limits.LONGEST_NAME), "build-812"),
    "link": Option(_link, "https://ci.example.com/812"),
    "tag": Option(_tag, "bm25", Extent.LIST),
    "tags": Option(_tags, "bm25,splade", Extent.LIST),
    "measures": Option(
        _measures, "P@10,F2", Extent.LIST, synonyms=("measure", "metrics", "metric")
    ),
    "working": Option(_subtracted, "fp,fn", Extent.LIST, goes_with=(Counts,)),
    "lead": Option(_measures, "P@10,F2", Extent.LIST, goes_with=(Lists, Queries)),
    "min": Option(_floors, "recall:0.8", Extent.PAIRS),
    "columns": Option(
        _columns,
        "document:docno,score:sim",
        Extent.PAIRS,
        goes_with=(RunFiles, PredictionsFile, CasesFile),
    ),
    "grades": Option(
        _grades,
        "Exact:2,Partial:1,Irrelevant:0",
        Extent.PAIRS,
        goes_with=(RunFiles, Classes, PredictionsFile, CasesFile),
    ),
    "only": Option(
        _only, "method:bm25", Extent.PAIRS, goes_with=(RunFiles, PredictionsFile, CasesFile)
    ),
    "unlabelled": Option(
        _unlabelled,
        "pending,?",
        Extent.LIST,
        synonyms=("unlabeled",),
        goes_with=(Classes, PredictionsFile),
    ),
    "match": Option(
        _one_of("exact", "loose"), "loose", goes_with=(Queries, RunFiles, Classes, PredictionsFile)
    ),
    "sort": Option(_one_of("score", "change"), "change"),
    "format": Option(_one_of("csv", "markdown"), "csv"),
    "slice": Option(_text(limits.LONGEST_NAME), "heat"),
    "chunks": Option(_text(20), "#", goes_with=(Lists, Queries, RunFiles)),
    "scores": Option(
        _scores,
        "faithfulness,wait_ms:lower",
        Extent.PAIRS,
        goes_with=(Queries, RunFiles, CasesFile),
    ),
    "max": Option(_floors, "latency_ms:800", Extent.PAIRS),
    "threshold": Option(_real, "0.7", goes_with=(Classes, PredictionsFile)),
    "times": Option(_times, "70,10,12,8", Extent.LIST),
    "mention": Option(_mentions, "@U012AB3CD", Extent.LIST, synonyms=("notify", "ping")),
    "kinds": Option(_kinds, "run,judgments", Extent.LIST),
    "max_drop": Option(_drop_limits, "0.02", Extent.PAIRS),
    "against": Option(_tag, "release-1.0"),
    "k": Option(_k, "10", synonyms=("top k", "cutoff"), goes_with=(Lists, Queries, RunFiles)),
    "level": Option(_level, "2", goes_with=(Lists, Queries, RunFiles)),
    "grade": Option(_real, "1"),
    "by": Option(_unit, "week"),
    "expires": Option(_span, "90d"),
    "period": Option(_period, "30d", synonyms=("window",)),
    "periods": Option(_periods, "November,December", Extent.LIST),
    "date": Option(_day, "2026-04-03"),
    **dict.fromkeys(("since", "until"), Option(_period, "2026-04-03")),
    **dict.fromkeys(("id", "before", "after"), Option(_id, "2")),
    **dict.fromkeys(("page", "export", "resume", "diff"), Option(_number, "2")),
    "author": Option(_author, ME),
    "channel": Option(_channel, "#search-team"),
    "report": Option(_one_of(*get_args(Frequency)), "monthly"),
    "judgments": Option(_file, "FILE", synonyms=("qrels", "judgements")),
    "traffic": Option(
        _yes_or_no, "yes", goes_with=(Queries, RunFiles, Classes, PredictionsFile, CasesFile)
    ),
    "series": Option(_series, "2"),
    **dict.fromkeys(
        ("run", "predictions", "cases", "file", "queries", "documents"),
        Option(_file, "FILE"),
    ),
    **dict.fromkeys(("quote", "merge", "replace", "unjudged", "test_set", "per_query"), SWITCH),
    "save": Option(_yes_or_no, "no"),
    **dict.fromkeys(
        ("new", "rescore", "every", "confirm", "undo", "details", "same_query", "plain"), SWITCH
    ),
}
SPELLINGS = {name: option.synonyms for name, option in OPTIONS.items()}


def read_option(name: str, value: str) -> object:
    """Reads a value from any door. A refusal names the option and shows a right one."""
    return read_value(name, OPTIONS[name], value)


def read_value(name: str, option: Option, value: str) -> object:
    """The same for a value that belongs to one door, and to no request."""
    try:
        if not value.strip():
            raise Refusal(say("it needs a value."))
        return option.read(value)
    except Refusal as refusal:
        refusal.args = (
            say(
                "Can't read {value}: {refusal} Try {name}={example}",
                value=quoted(f"{name}={value}"),
                refusal=str(refusal),
                name=name,
                example=option.example,
            ),
        )
        refusal.example = None
        raise
