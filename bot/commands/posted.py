"""Finding something to score in words that were written for people, such as a CI job's post."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.commands import labels
from bot.commands.parse import parse
from bot.commands.requests import Ask, Command, Gate, Help, Record, Status
from bot.commands.text import Text
from bot.commands.verbs import with_each
from bot.commands.write import write
from bot.errors import Question, Refusal
from bot.phrases import clipped

_NAMES = labels.index(labels.COUNTS)
_LABEL = rf"(?<![a-z0-9])(?P<label>{labels.pattern(labels.COUNTS)})(?![a-z0-9])"
_SIGN = r"(?: ?\(\w\w\))?[*_\"]*[ \t]*[=:\n][\s*_]*"
_COUNT = r"(?P<count>\d++(?:[,.]\d++)*+)(?![a-z]|[ \t]*+[-/:]? ?[%\d])"
"""Not the start of 12k, 12%, 12/20 or 12 000."""
_LABELLED = re.compile(_LABEL + _SIGN + _COUNT)
_LONGEST_NOTE = 200


def with_posted(typed: str, posted: str, suite: str) -> Command | None:
    """`typed` is what the asker wrote, and `posted` what they forwarded or pointed at, which gives
    data and never a verb. None if `typed` is a whole command, or `posted` has nothing to score."""
    with suppress(Refusal, Question):
        if not isinstance(parse(typed, suite).request, Help | Status | Ask | Gate):
            return None
    found = _as_a_command(posted, suite) or _from_its_counts(posted, suite)
    if found is None:
        return None
    _, _, after_the_suite = write(replace(found, note=None, try_suite=None)).partition(" ")
    command = parse(f"{typed}\n{after_the_suite}", found.suite)

    def completed(record: Record) -> Record:
        try_suite = record.try_suite if typed else found.try_suite
        return replace(record, note=record.note or found.note, try_suite=try_suite)

    return replace(command, request=with_each(command.request, Record, completed))


def _as_a_command(posted: str, suite: str) -> Record | None:
    try:
        found = parse(posted, suite).request
    except (Refusal, Question):
        return None
    if not isinstance(found, Record):
        return None
    if posted.partition("\n")[0].strip() == found.suite:  # A heading is no reason to make a suite.
        return replace(found, suite=suite, try_suite=found.suite)
    return found


def _from_its_counts(posted: str, suite: str) -> Record | None:
    """Only if each count's label has its number straight after it. The rest becomes the note."""
    text = Text.of(posted)
    found = list(_LABELLED.finditer(text.folded))
    if not found or re.search(_LABEL, _LABELLED.sub(" ", text.folded)):
        return None
    counts = (f"{_NAMES[labels.key(each['label'])]}={each['count']}" for each in found)
    record = parse(" ".join(dict.fromkeys(counts)), suite).request
    assert isinstance(record, Record)
    edges = [0, *(edge for each in found for edge in each.span()), len(text.typed)]
    between = (text.typed[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    words = [word for word in " ".join(between).split() if re.search(r"[^\W_]", word)]
    return replace(record, note=clipped(" ".join(words), _LONGEST_NOTE) or None)
