"""Markdown in which people's text stays text."""

import re
from collections.abc import Sequence

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]")
_LINKED = re.compile(r"(?i)(?<!\w)@|@(?!\d)|#(?=\d)|:(?=//|[\w+-]+:)|\bwww(?=\.)|\bgh(?=-\d)")
"""A word joiner after these keeps GitHub from making a mention, a reference, a link or an emoji."""


def escaped(text: str) -> str:
    plain = _MARKUP.sub(lambda found: "\\" + found[0], re.sub(r"[\r\n]+", " ", text))
    return _LINKED.sub(
        lambda found: found[0] + "\u2060", re.sub(r"^(\s*\d+)([.)] )", r"\1\\\2", plain)
    )


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [
        [*map(escaped, header)],
        ["---"] * len(header),
        *([*map(escaped, row)] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
