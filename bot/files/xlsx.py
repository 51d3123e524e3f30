"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator

import polars as pl

from bot.files.columns import MOST_TITLE_ROWS, is_header
from bot.files.content import Table
from bot.files.source import Source
from bot.phrases import listed

_BYTES_A_CELL = 32
"""The reader holds the whole rectangle up to the furthest cell, empty or not."""


def read(source: Source, head: bytes) -> Table | None:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.refusal("This is an old or a password-protected workbook. Save it as xlsx.")
    if not head.startswith(b"PK\x03\x04"):
        return None
    import fastexcel

    try:
        _check_size(source)
        with source.open() as file:
            book = fastexcel.read_excel(file.read())
        headers = {}
        for name in book.sheet_names:
            top = book.load_sheet(
                name, header_row=None, skip_rows=0, n_rows=MOST_TITLE_ROWS, dtypes="string"
            )
            rows = ([cell or "" for cell in row] for row in pl.DataFrame(top).rows())
            if found := next(((n, row) for n, row in enumerate(rows, 1) if is_header(row)), None):
                headers[name] = found
        if len(headers) != 1:
            raise source.refusal(
                f"Several sheets hold a table: {listed([*headers])}. Keep one."
                if headers
                else "No sheet has a header that I know, such as query, doc_id, score."
            )
        [(name, (skipped, header))] = headers.items()
        sheet = book.load_sheet(name, header_row=None, skip_rows=skipped, schema_sample_rows=None)
        frame = pl.DataFrame(sheet)
    except (zipfile.BadZipFile, zlib.error, EOFError, fastexcel.FastExcelError):
        raise source.refusal(
            "This is a damaged workbook, or a zip. Send xlsx, or use gzip."
        ) from None

    def blocks() -> Iterator[pl.DataFrame]:
        renamed = frame.rename({column: str(place) for place, column in enumerate(frame.columns)})
        yield renamed.with_row_index("line", skipped + 1)

    return Table(header, blocks)


def _check_size(source: Source) -> None:
    with zipfile.ZipFile(source.path) as archive:
        source.check_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            rows = columns = 0
            # Reading it through also exposes a member that is larger than it claims.
            with archive.open(member) as stream:
                tail = b""
                while chunk := stream.read(2**20):
                    text, tail = tail + chunk, chunk[-32:]
                    rows = max([rows, *map(int, re.findall(rb'row r="(\d{1,9})"', text))])
                    letters = set(re.findall(rb'c r="([A-Z]{1,3})\d', text))
                    columns = max([columns, *map(_column_number, letters)])
            source.check_size(rows * columns * _BYTES_A_CELL)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
