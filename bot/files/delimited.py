"""CSV, TSV and their relatives."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

import polars as pl

from bot.files.columns import MOST_TITLE_ROWS, is_header
from bot.files.content import SAMPLE_ROWS, Table, unnamed
from bot.files.header import first_row
from bot.files.source import Source

_DELIMITERS = "\t;,| "
_BLOCK_ROWS = 50_000
csv.field_size_limit(2**27)


def read(
    source: Source, head: bytes, known: Callable[[Sequence[str]], bool] = is_header
) -> Table | None:
    """`known` says whether a row is the header."""
    for skipped, line in enumerate(_lines(head)[:MOST_TITLE_ROWS], 1):
        for delimiter in _DELIMITERS if not line.startswith("# ") else ():
            is_within_names = delimiter == " " and re.search("[,;|]", line)
            if not is_within_names and known(header := _cells(line, delimiter)):
                return table(source, header, delimiter, skipped)
    return None


def read_unknown(source: Source, head: bytes) -> Table:
    """A table whose names are not known, or which has none. Most lines agree on its delimiter."""
    lines = _lines(head)

    def agreement(delimiter: str) -> float:
        widths = Counter(len(_cells(line, delimiter)) for line in lines if line.strip())
        agreeing = max((times for width, times in widths.items() if width > 1), default=0)
        return agreeing / 4 if delimiter == " " else agreeing

    delimiter = max(_DELIMITERS, key=agreement)
    rows = [[] if line.startswith("# ") else _cells(line, delimiter) for line in lines]
    if (found := first_row(rows)) is None:
        raise source.refusal(
            "I can't tell what this holds. A table needs two columns or more, such as "
            "query,doc_id,score or y_true,y_pred."
        )
    place, has_names = found
    if has_names:
        return table(source, rows[place], delimiter, place + 1)
    return table(source, [unnamed(n) for n in range(len(rows[place]))], delimiter, place)


def _lines(head: bytes) -> list[str]:
    return list(
        islice(io.StringIO(head.decode("utf-8", "ignore"), newline=""), 3 * MOST_TITLE_ROWS)
    )


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip(" \r\n")], delimiter=delimiter, skipinitialspace=True), [])


def table(source: Source, header: list[str], delimiter: str, skipped: int) -> Table:
    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        rows = _rows(source, header, delimiter, skipped)
        while batch := list(islice(rows, _BLOCK_ROWS if places else SAMPLE_ROWS)):
            lines, cells = zip(*batch, strict=True)
            columns = enumerate(zip(*cells, strict=True))
            yield pl.DataFrame(
                {"line": lines} | {str(n): each for n, each in columns if not places or n in places}
            )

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
