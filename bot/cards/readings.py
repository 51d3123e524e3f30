"""How files were read, for a card's small print."""

import re
from collections.abc import Sequence

from bot.cards.card import Line
from bot.files.hints import Reading
from bot.phrases import clipped
from bot.translation import retold


def reading_lines(readings: Sequence[Reading]) -> list[Line]:
    """The client sends Python's values under names such as <run>, in a shape that nobody chose."""
    files = [
        each
        for each in readings
        if not re.fullmatch(r"<\w+>", each.file) or each.ignored or "kept" in dict(each.columns)
    ]
    return [(f"{_name(each.file)}: {retold(each.text)}",) for each in files]


def _name(path: str) -> str:
    return clipped(re.split(r"[/\\]", retold(path))[-1], 40)
