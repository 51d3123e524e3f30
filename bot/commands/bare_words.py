"""Which of a verb's fields each word fills, where it has no name and = before it."""

import re
from contextlib import suppress
from typing import Any

from bot.commands.options import read_option
from bot.commands.periods import ALL_TIME, periods_in
from bot.commands.requests import Compare, Help, Trend
from bot.commands.text import unquote
from bot.commands.verbs import Verb
from bot.commands.vocabulary import VERSUS
from bot.errors import Refusal
from bot.phrases import quoted
from bot.translation import say

_BETWEEN = VERSUS | {"and", "with", "to", "dan", "dengan"}
_MOST_SEARCHED_FOR_PERIODS = 30
_LONGEST_TOPIC = 60
_NO_NAME = re.compile(r".* .*|.*\.\..*|\d+[dwmy]|\d+-\d.*")


def place_words(verb: Verb, words: list[str], values: dict[str, Any]) -> None:
    """Adds them to `values`, which has the options that were named."""
    if verb.request is Help and words:
        words = ["_".join(words)[:_LONGEST_TOPIC]]
    if "beside" in verb.request.option_names() and words and "," in words[0].strip(","):
        words[0], _, others = words[0].partition(",")
        values["beside"] = read_option("beside", others)
    names_a_side = "against" in values or "tag" in values
    _in_turn(verb, _without_periods(verb, words, values), values)
    if not names_a_side and "against" in values and "tag" not in values:
        values["tag"] = values.pop("against")  # A lone tag is the one that is judged.


def _without_periods(verb: Verb, words: list[str], values: dict[str, Any]) -> list[str]:
    """Moves to `values` those that can be nothing else. One word may be a name or a number."""
    wanted = {"period", "periods"} & {*verb.request.option_names()} - values.keys()
    if not wanted or len(words) > _MOST_SEARCHED_FOR_PERIODS:
        return words
    spans = list(periods_in([unquote(word) for word in words]))
    texts = [unquote(" ".join(words[start:end])) for start, end in spans]
    is_all_time = verb.request is Trend and texts == [ALL_TIME]
    if "periods" in wanted and len(texts) == 2 and any(" " in text for text in texts):
        values["periods"] = tuple(texts)
    elif "period" in wanted and len(texts) == 1 and (is_all_time or _NO_NAME.fullmatch(texts[0])):
        values["period"] = texts[0]
    else:
        return words
    taken = {place for start, end in spans for place in range(start, end)}
    return [word for place, word in enumerate(words) if place not in taken and word not in _BETWEEN]


def _in_turn(verb: Verb, words: list[str], values: dict[str, Any]) -> None:
    """A field that takes a sentence, or several names, gets all the words that are left."""
    for place, word in enumerate(words):
        empty = [name for name in verb.words if name not in values]
        if empty in (["note"], ["query"]) or (word.startswith("@") and "mention" in empty):
            values[empty[-1]] = read_option(empty[-1], unquote(" ".join(words[place:])))
            return
        has_two_evaluations = verb.request is Compare and "after" in values and place > 0
        if has_two_evaluations or not _give(unquote(word), empty, values):
            raise Refusal(
                say("{word} has no place in {name}.", word=quoted(word), name=verb.name),
                verb.example,
            )


def _give(word: str, empty: list[str], values: dict[str, Any]) -> bool:
    """To the first field that can read it. False if none can."""
    is_not_for = {
        "suite": word.isdecimal(),
        "author": not word.startswith("@"),
        "id": "suite" in values and "period" in empty,  # A number after a suite is a year.
    }
    for name in empty:
        if not is_not_for.get(name):
            with suppress(Refusal):
                values[name] = read_option(name, word)
                return True
    return False
