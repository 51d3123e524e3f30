"""Columns separated by white space, with no header: TREC runs and qrels, and MS MARCO runs."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl

from bot.files import delimited
from bot.files.cells import as_numbers, check_ids, first
from bot.files.content import VALUE, Table, unnamed
from bot.files.header import is_numeric
from bot.files.source import Source
from bot.identifiers import LONGEST_ID
from bot.phrases import counted
from bot.translation import phrase, say

_BLOCK_BYTES = 8 * 2**20
_NUMERIC = ("rank", "score", "grade", VALUE)


@dataclass(frozen=True)
class _Format:
    name: str
    columns: tuple[str, ...]
    """The last is its number."""
    description: str
    may_have_more: bool = False

    def header(self, width: int) -> list[str]:
        more = map(unnamed, range(len(self.columns) + 1, width))
        return [*self.columns, "tag", *more][:width]


RUN = _Format(
    phrase("a TREC run"),
    ("query", "Q0", "document", "rank", "score"),
    "query Q0 document rank score tag",
    True,
)
QRELS = _Format(
    phrase("TREC qrels"),
    ("query", "iteration", "document", "grade"),
    "query 0 document grade",
)
_FORMATS = {
    3: _Format(
        phrase("three columns"),
        ("query", "document", VALUE),
        phrase("query, document and a number"),
    ),
    4: QRELS,
}
_LINES_CHECKED = 60


def read(source: Source, head: bytes) -> Table | None:
    lines = enumerate(head.decode("utf-8", "ignore").splitlines(), 1)
    data = list(
        islice(
            ((n, text) for n, text in lines if text.strip() and text.lstrip()[0] != "#"),
            _LINES_CHECKED,
        )
    )
    if not data:
        raise source.refusal(say("It is empty."))
    line, text = data[0]
    if re.match(r"\s*\d+\s+qid:", text):
        raise source.refusal(
            say(
                "These are RankLib (LETOR) lines, which keep each document's ID in a comment. "
                "Save them as a table with the columns query, doc_id and grade."
            )
        )
    if resaved := _resaved(source, line, text):
        return resaved
    if not _fits(text.split()) or 2 * sum(_fits(each.split()) for _, each in data) < len(data):
        return None
    form = _FORMATS.get(width := len(text.split()), RUN)
    return Table(
        form.header(width),
        lambda _: _blocks(source, form, width),
        format=form.name,
        is_clean=True,
    )


def _fits(fields: list[str]) -> bool:
    number = len(_FORMATS.get(len(fields), RUN).columns) - 1
    if len(fields) < 3 or any(mark in fields[0] for mark in ",;"):
        return False
    return fields[1] == "Q0" or is_numeric(fields[number])


def _resaved(source: Source, line: int, text: str) -> Table | None:
    """The same columns as a spreadsheet saves them: with commas, semicolons or quotes."""
    for delimiter in "\t;,":
        cells = next(csv.reader([text], delimiter=delimiter))
        form = _FORMATS.get(len(cells), RUN)
        known = (len(cells) == 3 and "  " not in cells[0]) or (
            len(cells) > 3 and delimiter != "\t" and cells[1] in ("0", "Q0")
        )
        if known and cells != text.split() and is_numeric(cells[len(form.columns) - 1]):
            table = delimited.table(source, form.header(len(cells)), delimiter, line - 1)
            return replace(table, format=form.name)
    return None


def _blocks(source: Source, form: _Format, width: int) -> Iterator[pl.DataFrame]:
    line, size, header = 1, source.size, form.header(width)
    with source.open() as file:
        while text := file.read(
            _BLOCK_BYTES if line > 1 else _BLOCK_BYTES // 16
        ) + source.rest_of_line(file):
            block = _tidy(text, form, width, line)
            if block is None:
                block, lines = _untidy(source, text.decode(), form, width, line)
            else:
                lines = block.height
            has_long_ids = any(
                (block[name].str.len_bytes() > LONGEST_ID).any() for name in ("query", "document")
            )
            if has_long_ids or any(suspect in text for suspect in (b"+", b"\x1b", b"\0")):
                check_ids(source, block, block["query"])
                check_ids(source, block, block["document"])
            line += lines
            source.progress(source.name, file.tell() / size)
            yield block.select("line", **{str(place): name for place, name in enumerate(header)})


def _tidy(text: bytes, form: _Format, width: int, line: int) -> pl.DataFrame | None:
    """Parses at single spaces or tabs, which is many times faster, if the result proves right."""
    separator, other = ("\t", b" ") if b"\t" in text else (" ", b"\t")
    if other in text or (b"#" in text and (text.startswith(b"#") or b"\n#" in text)):
        return None
    schema = {name: pl.Float64 if name in _NUMERIC else pl.String for name in form.header(width)}
    whole_ranks = {"rank": pl.Int32} if "rank" in schema else {}  # They parse in half the time.
    try:
        # Every column is parsed: a doubled space would otherwise shift the others unnoticed.
        block = pl.read_csv(
            text,
            has_header=False,
            separator=separator,
            schema=schema | whole_ranks,
            quote_char=None,
        ).cast(pl.Schema(schema))
    except pl.exceptions.PolarsError:
        return None
    if any(column.has_nulls() for column in block) or not block[form.columns[-1]].is_finite().all():
        return None
    return block.with_row_index("line", line)


def _untidy(
    source: Source, text: str, form: _Format, width: int, line: int
) -> tuple[pl.DataFrame, int]:
    """Splits at any white space, and skips blank lines and comments. Also says how many lines."""
    lines = pl.Series("text", [text]).str.replace_all(r"\r\n?", "\n").str.strip_suffix("\n")
    every = lines.str.split("\n").explode().to_frame().with_row_index("line", line)
    block = every.filter(pl.col("text").str.contains(r"^\s*[^\s#]"))
    fields = block["text"].str.extract_all(r"\S+")
    found, needed = fields.list.len(), len(form.columns)
    if bad := first(block, found < needed if form.may_have_more else found != needed):
        has = counted(found[bad.place], "column", "columns")
        raise source.refusal(
            say(
                "It has {has}, where this format has {description}.",
                has=has,
                description=form.description,
            ),
            bad.line,
        )
    columns = {
        name: fields.list.get(place, null_on_oob=True)
        for place, name in enumerate(form.header(width))
    }
    for name in (name for name in _NUMERIC if name in columns):
        columns[name] = as_numbers(source, block, columns[name], name)
    return block.with_columns(**columns), every.height
