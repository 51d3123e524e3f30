"""The grammar of a recording command: its suite, its options, and what to ask of a doubt."""

import re
from collections.abc import Callable
from typing import Any

from bot.commands import labels, language
from bot.commands.counts import starts_counts
from bot.commands.inputs import INPUT_FILES, Input
from bot.commands.literals import EXAMPLE
from bot.commands.option_readers import SUITE_NAME
from bot.commands.options import read_option
from bot.commands.readings import Readings, preview
from bot.commands.record_checks import checked_record
from bot.commands.recording import (
    file_input,
    has_input,
    marked_ranking,
    pasted_matrix,
    read_input,
    stray,
    with_times,
)
from bot.commands.requests import VERBS, Help, Record
from bot.commands.text import Span, Text
from bot.commands.typos import Typo, close_to
from bot.commands.unread import Unread
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.errors import Choice, Question, Refusal
from bot.phrases import labelled, quoted
from bot.translation import say

_DATA_NAMES = labels.index(labels.DATA)
_A_LABEL = re.compile(rf"\b(?:{labels.pattern(labels.DATA)})\b")


def is_reserved(name: str) -> bool:
    """Whether a first word would not be read as a suite's name."""
    folded = Text.of(name).folded
    if folded in labels.MAY_NAME_A_SUITE:
        return False
    return folded in VERBS or labels.key(folded) in _DATA_NAMES or starts_counts(folded)


def read_record(
    unread: Unread, around: Callable[[Record], Request], in_words: bool = False
) -> Record:
    """With `in_words`, its first word may be language, such as "hitung", and not a suite."""
    values = unread.options(Record.option_names())
    files = unread.options(INPUT_FILES)
    times = unread.options(["times"]).get("times")
    named = None if "suite" in values or unread.starts_with_data() else _take_suite(unread)
    try:
        unread.refuse_leftovers(say("an evaluation"), EXAMPLE)
        may_be_language = in_words and not (files or values.get("new"))
        values = _suite(unread, named, may_be_language) | values
        given = _input(unread, files, named)
        return checked_record(Record(input=with_times(given, times), **values))
    except Readings as doubt:
        raise _question(doubt, values, around) from None
    except (Refusal, Typo):
        if named and not (unread.fields.data or unread.table):
            _suspect_verb(unread, named)
        raise


def _suite(unread: Unread, named: Span | None, may_be_language: bool) -> dict[str, str]:
    """A word that may only be part of a sentence names a suite if there is one of that name."""
    if named is None:
        return {"suite": unread.default_suite}
    following = unread.first_word()
    goes_on = following is not None and unread.folded(following) in language.FILLING
    if may_be_language and (goes_on or unread.folded(named) in language.OPENING | language.SAVING):
        return {"suite": unread.default_suite, "try_suite": unread.text[named]}
    return {"suite": unread.text[named]}


def _input(unread: Unread, files: dict[str, Any], named: Span | None) -> Input:
    if unread.table:
        if files or has_input(unread.fields):
            extra = stray(unread.fields) or next(iter(unread.fields.data or files))
            raise Refusal(say("{extra} can't be given along with a table.", extra=quoted(extra)))
        return unread.table
    if files:
        if has_input(unread.fields):
            extra = stray(unread.fields) or next(iter(unread.fields.data))
            raise Refusal(say("{extra} can't be given along with a file.", extra=quoted(extra)))
        return file_input(files)
    if not has_input(unread.fields):
        lack = say("There is nothing to evaluate.")
        if named:
            lack = say(
                "{word} would name a suite, but there is nothing to evaluate.",
                word=quoted(unread.text[named]),
            )
        raise Refusal(say("{lack} help shows what I can do.", lack=lack), EXAMPLE)
    return (
        pasted_matrix(unread.fields) or marked_ranking(unread.fields) or read_input(unread.fields)
    )


def _question(
    doubt: Readings, values: dict[str, Any], around: Callable[[Record], Request]
) -> Question:
    choices = []
    for description, reading in doubt.readings:
        request = around(checked_record(Record(input=reading, **values)))
        gives = preview(reading, values.get("k"), values.get("level"))
        choices.append(Choice(labelled(description, gives), write(request)))
    if doubt.otherwise:
        label, topic = doubt.otherwise
        choices.append(Choice(label, write(Help(topic))))
    return Question(doubt.message, choices)


def _suspect_verb(unread: Unread, word: Span) -> None:
    if (second := unread.first_word()) and (verb := unread.folded(second)) in VERBS:
        raise Typo(word.start, second.end, [f"{verb} {unread.text[word]}"])
    if meant := close_to(unread.folded(word), VERBS):
        raise Typo(word.start, word.end, meant)
    rest = unread.text.only(unread.fields.loose).folded
    if second and len(rest.split()) <= 2 and not starts_counts(rest.strip()):
        raise Refusal(
            say("I don't know the verb {word}.", word=quoted(unread.text[word])), "help verbs"
        )


def _is_part_of_the_input(unread: Unread, word: Span) -> bool:
    if unread.folded(word) in labels.MAY_NAME_A_SUITE:  # As in: gold d1,d2 got d1,d3.
        after = unread.text.folded[word.end : unread.fields.loose[0].end]
        has_another_label = unread.fields.data or _A_LABEL.search(after)
        return bool(after.strip() and has_another_label)
    ahead = unread.text.folded[word.start : word.end + 20]
    starts_a_list = re.match(r"\S+ +(?:vs\b|,)", ahead) is not None
    return starts_a_list or starts_counts(ahead) or unread.folded(word) in language.DAYS


def _take_suite(unread: Unread) -> Span | None:
    word = unread.first_word()
    if not word or not SUITE_NAME.fullmatch(name := unread.text[word]):
        return None
    if is_reserved(name) or _is_part_of_the_input(unread, word):
        return None
    read_option("suite", name)
    unread.take(word)
    return word
