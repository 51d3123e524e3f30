"""Counts inside a sentence. Only a label that stands beside its number is read."""

import re
from collections.abc import Collection, Mapping

from bot.commands import labels, language
from bot.commands.counts import read_counts
from bot.commands.limits import LONGEST_NAME
from bot.commands.requests import FromRates
from bot.commands.text import QUOTED, Span, Text
from bot.errors import NeedsCounts, Refusal
from bot.metrics.counts import Counts
from bot.metrics.measures import measure
from bot.phrases import percent
from bot.translation import say

_LONGEST = 2_000
_TABLES = (labels.COUNTS, labels.LISTS, labels.TOTAL, labels.IN_SENTENCES)
_LABELS = {
    name: tuple(word for table in _TABLES for word in table.get(name, ()))
    for table in _TABLES
    for name in table
}
_NAMES, _RATE_NAMES = labels.index(_LABELS), labels.index(labels.RATES)
_TOKEN = re.compile(
    rf"(?P<label>(?P<outcome>{labels.OUTCOME})|{labels.pattern(_LABELS)})(?:-?nya)?(?![a-z])"
    r"(?: ?\((?:tp|fp|fn|tn)\))?|(?P<number>-?\.?\d(?:[,._]?\d)*+[^\W_]*+%?)"
    r"|(?P<word>[^\W\d][\w'’]*+(?:[.-](?!tp|fp|fn|tn)\w+)*+)|(?P<stop>[.?!])"
)
_CHANGES_THE_MEANING = re.compile(r"[+<>^×]|n['’]t\b|(?<!\S)--\w")
_A_COMMANDS_DATA = re.compile(r"\S=\S|\t|\[|\w\*|(?:\b(?:\d+|[rn])[\s,;]+){3}|(?<!\S)--\w")
_RATE = re.compile(
    rf"{QUOTED}(?!\s*:)|(?<![\w@])[\"']?(?P<name>{labels.pattern(labels.RATES)})(?:-?nya)?[\"']?"
    r"(?:\s*[=:]\s*|\s+(?:(?:is|of|adalah|sebesar)\s+)?)(?P<value>\d*[.,]?\d+|\?)\s?(?P<percent>%)?(?![\w/])"
)


def is_short(text: Text) -> bool:
    return len(text.typed) <= _LONGEST


def rates_alone(text: Text) -> FromRates | None:
    """A precision and a recall, if it has no other number."""
    if not is_short(text):
        return None
    rates, rest = _rates_in(text)
    if rates.keys() >= {"precision", "recall"} and not re.search(r"(?<!f)\d", rest.folded):
        return FromRates(rates["precision"][0], rates["recall"][0])
    return None


def _rates_in(text: Text) -> tuple[dict[str, tuple[float, float]], Text]:
    """Each rate with how far its rounding may have moved it, and the text without them."""
    rates, rest = {}, text
    for found in (each for each in _RATE.finditer(text.folded) if each["name"]):
        rest, number = rest.without(Span(*found.span())), found["value"].replace(",", ".")
        if number == "?":
            continue
        scale = 100 if found["percent"] or float(number) > 1 else 1
        if (name := _RATE_NAMES[labels.key(found["name"])]) in rates or float(number) > 100:
            raise Refusal(say("{name} is given twice, or is over 100%.", name=name))
        decimals = len(number.partition(".")[2])
        rates[name] = float(number) / scale, 10 ** -(decimals or (2 if scale == 1 else 0)) / scale
    return rates, rest


def _check_rates(counts: Counts, rates: Mapping[str, tuple[float, float]]) -> None:
    for name, (rate, rounding) in rates.items():
        value = measure(name).of(counts)
        if value is not None and abs(value - rate) >= rounding:
            raise Refusal(
                say(
                    "These counts give a {name} of {value}, not {rate}. Check them, or leave "
                    "{name} out.",
                    name=name,
                    value=percent(value),
                    rate=percent(rate),
                )
            )


def counts_in(text: Text) -> str | None:
    """As a command gives them. None unless it is sure which number is which."""
    rates, rest = _rates_in(text)
    tokens = [
        each
        for each in _TOKEN.finditer(rest.folded)
        if each["word"] not in language.LINKING | language.THINGS | {"and", "dan", "yang"}
    ]
    words = [each for each in tokens if each["word"]]
    # Only the first word, as a suite's name, may hold a digit: elsewhere it may be a slip or an ID.
    if _CHANGES_THE_MEANING.search(rest.folded) or any(
        each[0] in language.WEIGHTY
        or rest.folded[each.end() :].startswith("=")
        or (each.start() > 0 and each[0] != "f1" and re.search(r"\d", each[0]))
        for each in words
    ):
        return None
    # In "I got 20 true positives", "got" is no label.
    pairs = _pairs(tokens, _LABELS.keys()) or _pairs(tokens, labels.COUNTS.keys())
    if not any(pair.startswith("tp=") for pair in pairs):
        return None
    if rates:
        _check_rates(read_counts(Text.of(" ".join(pairs))), rates)
    return " ".join(pairs)


def possible_names(text: Text) -> list[str]:
    """Those that are no label, number or rate, and could be a name."""
    tokens = _TOKEN.finditer(
        _RATE.sub(lambda rate: " " * len(rate[0]) if rate["name"] else rate[0], text.folded)
    )
    words = (text[Span(*each.span())] for each in tokens if each["word"])
    return [re.split("['’]", word)[0][:LONGEST_NAME] for word in words]


def _name(token: re.Match[str]) -> str | None:
    return labels.outcome(token["outcome"] or "") or _NAMES.get(labels.key(token["label"] or ""))


def _pairs(tokens: list[re.Match[str]], wanted: Collection[str]) -> list[str]:
    """Each label with its number, or none unless every number has one label."""
    names = [_name(each) for each in tokens]
    shape = "".join(
        "L" if name in wanted else "N" if each["number"] else " "
        for each, name in zip(tokens, names, strict=True)
    )
    in_a_row = re.fullmatch(r" *(L{2,})(N+) *", shape)
    if in_a_row and len(in_a_row[1]) == len(in_a_row[2]):
        places = list(zip(range(*in_a_row.span(1)), range(*in_a_row.span(2)), strict=True))
    else:
        places = [
            (pair.start() + pair[0].index("L"), pair.start() + pair[0].index("N"))
            for pair in re.finditer("LN|NL", shape)
        ]
    # In "tp 20 fp" or "20 tp 5", the one in the middle could go either way.
    is_torn = any(len(run) > 1 and len(run) % 2 for run in shape.split())
    if is_torn or not places or len(places) < shape.count("N"):
        return []
    # An unknown word between two counts may start another subject, and one after a size may turn
    # it into something else, as in "12 relevant documents went unretrieved".
    used = [place for pair in places for place in pair]
    has_sizes = any(names[label] not in labels.COUNTS for label, _ in places)
    around = tokens[min(used) : None if has_sizes else max(used)]
    if any(each["word"] and each["word"] not in language.KNOWN for each in around):
        return []
    return [f"{names[label]}={tokens[number][0]}" for label, number in places]


def is_a_word_problem(text: Text) -> bool:
    """Numbers among words. One odd word beside tp is rather a typo, which has a better question."""
    kinds = [each.lastgroup for each in _TOKEN.finditer(text.folded)]
    is_wordy = kinds.count("word") > 1 or (
        kinds.count("label") > 1 and not re.search(r"\btp", text.folded)
    )
    has_a_number = re.search(r"\b\d+\b", text.folded) is not None
    return is_wordy and has_a_number and not _A_COMMANDS_DATA.search(text.folded)


def needs_counts() -> NeedsCounts:
    return NeedsCounts(
        say(
            "I can't be sure which number is which, so I have not guessed. Give them as tp, fp "
            "and fn."
        ),
        "tp=6 fp=4 fn=9",
    )
