"""CSV, TSV and their relatives."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import BinaryIO

import numpy as np
import polars as pl

from bot.files.columns import MOST_TITLE_ROWS, is_header
from bot.files.content import SAMPLE_ROWS, Table, unnamed
from bot.files.header import header_among
from bot.files.quoting import Quoting, first_lines, split
from bot.files.source import LONGEST_LINE, Source
from bot.metrics.labels import are_tags
from bot.translation import say

_DELIMITERS = "\t;,| "
_BLOCK_BYTES = 2 * 2**20
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_NEW_DOCUMENT = "-DOCSTART-"
"""CoNLL's line between documents. It is no token, and need not be as wide as one."""
csv.field_size_limit(LONGEST_LINE)


def read(
    source: Source, head: bytes, known: Callable[[Sequence[str]], bool] = is_header
) -> Table | None:
    """`known` says whether a row is the header."""
    for skipped, line in enumerate(_lines(head)[:MOST_TITLE_ROWS], 1):
        for delimiter in _DELIMITERS if not line.startswith("# ") else ():
            is_within_names = delimiter == " " and re.search("[,;|\t]", line)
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
    rows = [[] if _is_a_comment(line) else _cells(line, delimiter) for line in lines]
    if (header := header_among(rows)) is None:
        raise source.refusal(
            say(
                "I can't tell what this holds. A table needs two columns or more, such as "
                "query,doc_id,score or y_true,y_pred."
            )
        )
    return table(source, header.names, delimiter, header.skipped)


def _is_a_comment(line: str) -> bool:
    """In a tagger's file, # is also a token."""
    if not line.startswith("# "):
        return _begins_a_document(line)
    last = line.split()[-1]
    return last != "O" and not are_tags({last, "O"})


def _begins_a_document(line: str) -> bool:
    return line.startswith(_NEW_DOCUMENT)


def _lines(head: bytes) -> list[str]:
    return list(
        islice(io.StringIO(head.decode("utf-8", "ignore"), newline=""), 3 * MOST_TITLE_ROWS)
    )


def _cells(line: str, delimiter: str) -> list[str]:
    cells = split(line, delimiter)
    if delimiter in "\t " and ('"' in cells or line.count('"') % 2):
        return cells
    return next(csv.reader([line.rstrip(" \r\n")], delimiter=delimiter, skipinitialspace=True), [])


def table(source: Source, header: list[str], delimiter: str, skipped: int) -> Table:
    quoting = Quoting(source, delimiter, len(header), skipped)

    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        wanted, done = [str(place) for place in places or range(len(header))], skipped
        for block, length, is_last in _regular_blocks(quoting, header) if places else ():
            done += length
            yield block.select("line", *wanted)
            if is_last:
                return
        rows = _rows(quoting, header, done)
        while batch := list(islice(rows, SAMPLE_ROWS)):
            lines, cells = zip(*batch, strict=True)
            columns = {str(place): each for place, each in enumerate(zip(*cells, strict=True))}
            yield pl.DataFrame({"line": lines} | {name: columns[name] for name in wanted})

    return Table(header, blocks, decimal_comma=delimiter == ";")


def _is_raw(header: list[str], delimiter: str) -> bool:
    """In a TSV with no header, as MS MARCO's are, a quote is only a character of the text."""
    return delimiter == "\t" and header == [unnamed(0), unnamed(1)]


def _whole_rows(source: Source, file: BinaryIO) -> bytes:
    """The next block, which goes on to the end of a cell that has line breaks."""
    parts = [file.read(_BLOCK_BYTES) + source.rest_of_line(file)]
    marks, limit = _count(parts[0], '"'), file.tell() + LONGEST_LINE
    while marks % 2 and file.tell() < limit and (line := source.rest_of_line(file)):
        parts.append(line)
        marks += line.count(b'"')
    return b"".join(parts)


def _count(text: bytes, character: str) -> int:
    """Several times faster than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))


def _regular_blocks(
    quoting: Quoting, header: list[str]
) -> Iterator[tuple[pl.DataFrame, int, bool]]:
    """Each with its number of lines, and whether it is the last. Many times faster than `_rows`,
    which takes over at anything unusual."""
    source, delimiter, line = quoting.source, quoting.delimiter, quoting.skipped + 1
    schema = dict.fromkeys(map(str, range(len(header))), pl.String)
    with source.open() as file:
        top = b"".join(islice(file, quoting.skipped))
        while delimiter != " " and (text := _whole_rows(source, file)):
            has_old_line_ends = any(
                b"\r" in each and _LONE_RETURN.search(each) for each in (top, text)
            )
            lines = _count(text, "\n") + (not text.endswith(b"\n"))
            has_quotes = b'"' in text and not _is_raw(header, delimiter)
            starts = first_lines(text, delimiter) if has_quotes else np.arange(lines)
            if starts is None or has_old_line_ends:
                return
            try:
                block = pl.read_csv(
                    text,
                    has_header=False,
                    separator=delimiter,
                    schema=schema,
                    quote_char='"' if has_quotes else None,
                )
            except pl.exceptions.PolarsError:
                return
            if _has_lines_that_are_no_rows(block, header):
                return
            may_have_lost_cells = delimiter == "\t" and block[:, -1].has_nulls()
            is_doubtful = has_quotes and (len(starts) < lines or may_have_lost_cells)
            if block.height != len(starts) or (is_doubtful and quoting.is_unquoted):
                return
            numbered = block.hstack([pl.Series("line", starts + line, dtype=pl.Int64)])
            yield numbered, lines, file.tell() == source.size
            line += lines
            source.progress(source.name, file.tell() / source.size)


def _has_lines_that_are_no_rows(block: pl.DataFrame, header: list[str]) -> bool:
    is_the_header = pl.all_horizontal(
        pl.nth(place).eq_missing(name or None) for place, name in enumerate(header)
    )
    return bool(
        block.select((is_the_header | pl.first().str.starts_with(_NEW_DOCUMENT)).any()).item()
    )


def _rows(quoting: Quoting, header: list[str], skipped: int) -> Iterator[tuple[int, list[str]]]:
    source, delimiter = quoting.source, quoting.delimiter
    width, line, is_raw = len(header), skipped + 1, _is_raw(header, delimiter)
    with source.open_text() as file:
        has_comments = sum(map(_is_a_comment, islice(file, skipped))) > 0
        # CoNLL may have comments above each sentence.
        is_no_row = _is_a_comment if has_comments and delimiter == " " else _begins_a_document
        lines = ("\n" if is_no_row(text) else text for text in file)
        reader = csv.reader(
            map(quoting.escaped, lines) if delimiter in "\t " and not is_raw else lines,
            delimiter=delimiter,
            skipinitialspace=True,
            strict=True,
            quoting=csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL,
        )
        try:
            for row in reader:
                if skipped + reader.line_num > line and quoting.is_unquoted:
                    raise csv.Error  # Whole rows lie between two stray marks.
                if len(row) != width and any(cell.strip() for cell in row[width:]):
                    raise source.refusal(
                        say(
                            "It has {row} cells, and the header has {width}. A cell that holds "
                            "{delimiter} needs quotes around it.",
                            row=len(row),
                            width=width,
                            delimiter=repr(delimiter),
                        ),
                        line,
                    )
                if row == header:
                    raise source.refusal(
                        say("The header comes again. Is this two files in one?"), line
                    )
                yield line, row if len(row) == width else (row + [""] * width)[:width]
                line = skipped + reader.line_num + 1
                if line % SAMPLE_ROWS == 0:
                    source.progress(
                        source.name, os.lseek(file.fileno(), 0, os.SEEK_CUR) / source.size
                    )
        except csv.Error:
            raise source.refusal(
                say(
                    "A quote is out of place or never closed, or a cell is over {longest_line:,} "
                    "characters.",
                    longest_line=LONGEST_LINE,
                ),
                line,
            ) from None
