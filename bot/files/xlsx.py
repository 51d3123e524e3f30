"""Excel workbooks."""

import re
import zipfile
import zlib

import polars as pl

from bot.files.columns import MOST_TITLE_ROWS, is_header
from bot.files.content import Table, one_block
from bot.files.header import Header, header_among
from bot.files.source import Source
from bot.phrases import listed
from bot.translation import say

_BYTES_A_CELL = 32
"""The reader holds the whole rectangle up to the furthest cell, empty or not."""


def read(source: Source, head: bytes) -> Table | None:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.refusal(
            say("This is an old or a password-protected workbook. Save it as xlsx.")
        )
    if not head.startswith(b"PK\x03\x04"):
        return None
    import fastexcel

    try:
        _check_size(source)
        with source.open() as file:
            book = fastexcel.read_excel(file.read())
        tops = {}
        for name in book.sheet_names:
            top = book.load_sheet(
                name, header_row=None, skip_rows=0, n_rows=3 * MOST_TITLE_ROWS, dtypes="string"
            )
            tops[name] = [[cell or "" for cell in row] for row in pl.DataFrame(top).rows()]
        name, (header, skipped) = _the_table(source, tops)
        sheet = book.load_sheet(name, header_row=None, skip_rows=skipped, schema_sample_rows=None)
        frame = pl.DataFrame(sheet)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, fastexcel.FastExcelError):
        raise source.refusal(
            say("This is a damaged workbook, or a zip. Send xlsx, or use gzip.")
        ) from None

    return Table(header, one_block(frame, first_line=skipped + 1))


def _the_table(source: Source, tops: dict[str, list[list[str]]]) -> tuple[str, Header]:
    """Its sheet, and its header."""
    known, others = {}, {}
    for name, rows in tops.items():
        place = next((n for n, row in enumerate(rows[:MOST_TITLE_ROWS], 1) if is_header(row)), None)
        if place:
            known[name] = Header(rows[place - 1], place)
        elif header := header_among(rows):
            others[name] = header
    tables = known or others
    if not tables:
        raise source.refusal(say("No sheet holds a table."))
    if len(tables) > 1:
        names = listed([*tables])
        raise source.refusal(say("Several sheets hold a table: {names}. Keep one.", names=names))
    return tables.popitem()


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
