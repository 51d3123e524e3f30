"""A message that holds several queries, read as a run."""

import re
from dataclasses import replace
from itertools import islice
from typing import Any

from bot.commands import labels
from bot.commands.fields import split
from bot.commands.grammar import Parser
from bot.commands.inputs import Lists, Queries
from bot.commands.record_checks import checked_record
from bot.commands.requests import Command, Record, Share
from bot.commands.sentences import is_short
from bot.commands.text import QUOTED, Text, unquote
from bot.commands.typos import Typo
from bot.commands.write import option_values
from bot.errors import Question, Refusal
from bot.translation import say

MOST_QUERIES = 200
_HEADING = re.compile(
    rf"(?<![^\s;])(?:query\s*[=:]\s*(?P<named>{QUOTED}|[^\s,;]+)"
    r"|(?P<numbered>(?:q|query|kueri|soal) ?\d+)(?:\s*[:.)]|(?=\s))):?"
)
_SAYS_WHAT_IS_RELEVANT = re.compile(labels.RELEVANT_LIST)


def several_queries(text: Text, suite: str) -> Command | None:
    """None unless each of its parts is one query's lists."""
    parts = _parts_by_query(text) if is_short(text) else []
    try:
        commands = [Parser(split(Text.of(part)), suite, files=False).command() for _, part in parts]
    except (Refusal, Question, Typo):
        return None
    records = [
        each.request.subject for each in commands if isinstance(each.request.subject, Record)
    ]
    lists = [
        (name, each.input)
        for (name, _), each in zip(parts, records, strict=False)
        if isinstance(each.input, Lists)
    ]
    if not parts or len(lists) < len(parts):
        return None
    if unknown := [name for name, each in lists if each.unlisted is None]:
        raise Refusal(
            say(
                "Say how many are relevant for {unknown}, so that recall has a mean.",
                unknown=unknown[0],
            ),
            "q1: R N R total relevant 4; q2: N R R total relevant 2",
        )
    options: dict[str, Any] = {}
    for each in records:
        for name in option_values(each).keys() - ({"suite"} if each.suite == suite else set()):
            if options.setdefault(name, getattr(each, name)) != getattr(each, name):
                raise Refusal(
                    say(
                        "{name} differs between the queries. Give it once, for all of them.",
                        name=name,
                    )
                )
    record = checked_record(replace(records[0], input=Queries(tuple(lists), typed=True), **options))
    request = Share(record) if isinstance(commands[0].request, Share) else record
    return replace(commands[-1], request=request)


def _parts_by_query(text: Text) -> list[tuple[str, str]]:
    """Each query's name and text. What comes before the first goes with that."""
    headings = list(islice(_HEADING.finditer(text.folded), MOST_QUERIES + 1))
    if 1 < len(headings) <= MOST_QUERIES:
        ends = [*(each.start() for each in headings[1:]), len(text.typed)]
        parts = [
            (
                unquote(text.typed[slice(*each.span(each.lastgroup or 0))]),
                text.typed[each.end() : end].strip(" \n;,"),
            )
            for each, end in zip(headings, ends, strict=True)
        ]
        (name, first), *others = parts
        return [(name, f"{text.typed[: headings[0].start()]} {first}"), *others]
    lines = [line for line in text.typed.splitlines() if line.strip()]
    is_each_whole = all(_SAYS_WHAT_IS_RELEVANT.search(line.casefold()) for line in lines)
    if not (1 < len(lines) <= MOST_QUERIES and is_each_whole):
        return []
    return [(f"q{n}", line) for n, line in enumerate(lines, 1)]
