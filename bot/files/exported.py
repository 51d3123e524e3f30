"""A file that `export ID` wrote, whose text was made safe for a spreadsheet."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import polars as pl

from bot.files.content import Table
from bot.spreadsheet import READ_WITH, from_cell


def as_it_was(table: Table) -> Table:
    """Any other table is left as it is, since its apostrophes are its own."""
    if table.header[-1:] != [READ_WITH]:
        return table
    last = str(len(table.header) - 1)

    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        for block in table.blocks(places):
            kept = block.drop(last, strict=False)
            yield kept.with_columns(_restored(each) for each in kept if each.dtype == pl.String)

    return replace(table, header=[*map(from_cell, table.header[:-1])], blocks=blocks)


def _restored(cells: pl.Series) -> pl.Series:
    guarded = cells.filter(cells.str.contains("^'|::")).unique()
    return cells.replace({cell: from_cell(cell) for cell in guarded}) if len(guarded) else cells
