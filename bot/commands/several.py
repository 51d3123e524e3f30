"""Cutting a message that holds several queries into one part for each."""

import re
from itertools import islice

from bot.commands.text import QUOTED, Text, unquote

MOST_QUERIES = 200
_HEADING = re.compile(
    rf"(?<![^\s;])(?:query\s*[=:]\s*(?P<named>{QUOTED}|[^\s,;]+)"
    r"|(?P<numbered>(?:q|query|kueri|soal) ?\d+)(?:\s*[:.)]|(?=\s))):?"
)


def parts_by_query(text: Text) -> tuple[str, list[tuple[str, str]]]:
    """What comes before the first query, and each query's name and text."""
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
        return text.typed[: headings[0].start()], parts
    lines = [line for line in text.typed.splitlines() if line.strip()]
    return "", [(f"q{n}", line) for n, line in enumerate(lines, 1)] if 1 < len(
        lines
    ) <= MOST_QUERIES else []
