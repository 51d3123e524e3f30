"""What a format's reader finds in a file: a table, whose columns have no meaning yet."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import polars as pl

Blocks: TypeAlias = Callable[[], Iterator[pl.DataFrame]]
"""Reads from the start each time that it is called. Every block has a `line` column."""

SAMPLE_ROWS = 5_000
KEY, VALUE = "key", "value"
"""The last part of a column's name, where it holds a JSON object's keys or their numbers."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    blocks: Callable[[Collection[int] | None], Iterator[pl.DataFrame]]
    """Reads at least the columns at those places, named "0", "1" and so on, and `line`. For None,
    it reads every column, and may stop after a sample of the rows."""
    decimal_comma: bool = False
    format: str | None = None
    """Set if the file has no header, and the names are those that its format gives."""
    is_clean: bool = False
    """Its IDs and numbers have been checked already."""
    remarks: tuple[str, ...] = ()
    """What was done to make it."""
    path: str | None = None
    """Where nested JSON keeps the rows, or "" for its top. Such a table has only the columns that
    today's records have, so its header may differ from night to night."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The columns that were asked for by a part of their path."""


def one_block(
    columns: Iterable[pl.Series], first_line: int = 1
) -> Callable[[object], Iterator[pl.DataFrame]]:
    """The `blocks` of a table that is in memory already."""
    rows = pl.DataFrame({str(place): cells for place, cells in enumerate(columns)})
    return lambda _: iter([rows.with_row_index("line", first_line)])


def unnamed(place: int) -> str:
    return f"column {place + 1}"
