"""Finding a table's header among its first rows, when none of its names is known."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.files.columns import MOST_TITLE_ROWS, WORDS, fit, is_field
from bot.files.content import unnamed
from bot.metrics.labels import are_tags

_NUMBER = re.compile(r"\s*[-+−]?(?:[\d.,]*\d(?:[eE][-+]?\d+)?|inf|Infinity)\s*")


class Header(NamedTuple):
    names: list[str]
    skipped: int
    """How many rows come before the data."""


def is_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def header_among(rows: Sequence[list[str]]) -> Header | None:
    """The first row that is as wide as the table. If that holds data, the columns are numbered."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(count for count in filled if count > 1).most_common(1)
    if not usual:
        return None
    # pandas leaves the index column without a name.
    wide = (place for place, count in enumerate(filled) if count >= max(2, usual[0][0] - 1))
    if (place := next(wide)) >= MOST_TITLE_ROWS:
        return None
    if _holds_names(rows[place], rows[place + 1 :]):
        return Header(rows[place], place + 1)
    return Header([*map(unnamed, range(len(rows[place])))], place)


def _holds_names(row: Sequence[str], rest: Sequence[Sequence[str]]) -> bool:
    below = [
        [each[place] for each in rest if place < len(each) and each[place].strip()]
        for place in range(len(row))
    ]
    columns = [(name, cells) for name, cells in zip(row, below, strict=True) if name.strip()]
    if any(are_tags({name, *cells}) for name, cells in columns):
        return False
    if any(
        cells and all(map(is_numeric, cells)) and not is_numeric(name) for name, cells in columns
    ):
        return True
    if columns and is_field(columns[0][0]) and columns[0][0] not in columns[0][1]:
        return True
    if any(name in cells or re.search(r"\d", name) for name, cells in columns):
        return all(
            any(fit(role, name) for role in WORDS)
            and not re.search(r"\d", name)
            and name not in cells
            for name, cells in columns[:2]
        )
    return True
