"""CSV, TSV and their relatives, known by their header."""

import csv
import io
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import polars as pl

from bot.files.columns import MOST_TITLE_ROWS, is_header
from bot.files.content import Table
from bot.files.source import Source

_DELIMITERS = "\t,;| "
_BLOCK_ROWS = 50_000
csv.field_size_limit(2**27)


def read(
    source: Source, head: bytes, known: Callable[[Sequence[str]], bool] = is_header
) -> Table | None:
    """`known` says whether a row is the header."""
    lines = islice(io.StringIO(head.decode("utf-8", "ignore"), newline=""), MOST_TITLE_ROWS)
    for skipped, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS if not line.startswith("# ") else ():
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if known(header):
                return table(source, header, delimiter, skipped)
    return None


def table(source: Source, header: list[str], delimiter: str, skipped: int) -> Table:
    def blocks() -> Iterator[pl.DataFrame]:
        rows = _rows(source, header, delimiter, skipped)
        while batch := list(islice(rows, _BLOCK_ROWS)):
            lines, cells = zip(*batch, strict=True)
            columns = {str(place): column for place, column in enumerate(zip(*cells, strict=True))}
            yield pl.DataFrame({"line": lines, **columns})

    return Table(header, blocks, decimal_comma=delimiter == ";")


def _rows(
    source: Source, header: list[str], delimiter: str, skipped: int
) -> Iterator[tuple[int, list[str]]]:
    width, line = len(header), skipped + 1
    with source.open_text() as file:
        reader = csv.reader(
            islice(file, skipped, None), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            for row in reader:
                if len(row) != width and any(cell.strip() for cell in row[width:]):
                    raise source.refusal(
                        f"It has {len(row)} cells, and the header has {width}. A cell that holds "
                        f"{delimiter!r} needs quotes around it.",
                        line,
                    )
                if row == header:
                    raise source.refusal("The header comes again. Is this two files in one?", line)
                yield line, row if len(row) == width else (row + [""] * width)[:width]
                line = skipped + reader.line_num + 1
                if line % _BLOCK_ROWS == 0:
                    source.progress(
                        source.name, os.lseek(file.fileno(), 0, os.SEEK_CUR) / source.size
                    )
        except csv.Error:
            raise source.refusal("A quote is out of place, or is never closed.", line) from None
