"""Columns separated by white space, with no header: TREC runs and qrels, and MS MARCO runs."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from bot.files import delimited
from bot.files.cells import as_numbers, check_ids, first
from bot.files.content import Entries, Number, Wanted
from bot.files.source import Source
from bot.files.tables import Columns
from bot.phrases import counted

_BLOCK_BYTES = 4 * 2**20
_NUMERIC = ("rank", "number")


@dataclass(frozen=True)
class _Layout:
    number: Number
    columns: tuple[str, ...]
    description: str
    may_have_more: bool = False


_RUN = _Layout(
    Number.SCORE,
    ("query", "q0", "document", "rank", "number"),
    "query Q0 document rank score tag",
    True,
)
_LAYOUTS = {
    3: _Layout(Number.UNNAMED, ("query", "document", "number"), "query, document and a number"),
    4: _Layout(Number.GRADE, ("query", "q0", "document", "number"), "query 0 document grade"),
}


def read(source: Source, head: bytes) -> Entries:
    lines = enumerate(head.decode("utf-8", "ignore").splitlines(), 1)
    data = ((n, text) for n, text in lines if text.strip() and text.lstrip()[0] != "#")
    line, text = next(data, (0, ""))
    if not (fields := text.split()):
        raise source.refusal("It is empty.")
    if resaved := _resaved(source, line, text):
        return resaved
    if len(fields) < 3:
        raise source.refusal(
            "I can't tell what this holds. A table needs a header, such as query,doc_id,score or "
            "y_true,y_pred, and a TREC run has query Q0 document rank score tag.",
            line,
        )
    layout = _LAYOUTS.get(len(fields), _RUN)
    return Entries(layout.number, lambda: _blocks(source, layout, len(fields)))


def _resaved(source: Source, line: int, text: str) -> Entries | None:
    """The same columns as a spreadsheet saves them: with commas, semicolons or quotes."""
    for delimiter in "\t;,":
        cells = next(csv.reader([text], delimiter=delimiter))
        layout = _LAYOUTS.get(len(cells), _RUN)
        known = len(cells) == 3 or (
            len(cells) > 3 and delimiter != "\t" and cells[1] in ("0", "Q0")
        )
        if (
            known
            and cells != text.split()
            and re.fullmatch(r"-?[\d.,]+", cells[len(layout.columns) - 1])
        ):
            header = [*layout.columns, *map(str, range(len(layout.columns), len(cells)))]
            header[len(layout.columns) - 1] = "score"
            table = delimited.table(source, header, delimiter, line - 1)
            return replace(Columns(source, table).entries(Wanted.RUN), number=layout.number)
    return None


def _blocks(source: Source, layout: _Layout, width: int) -> Iterator[pl.DataFrame]:
    line, size = 1, source.size
    with source.open() as file:
        while text := file.read(_BLOCK_BYTES) + file.readline():
            block = _tidy(text, layout, width, line)
            if block is None:
                block, lines = _untidy(source, text.decode(), layout, line)
            else:
                lines = block.height
            if any(suspect in text for suspect in (b"+", b"\x1b", b"\0")):
                check_ids(source, block, block["query"])
                check_ids(source, block, block["document"])
            line += lines
            source.progress(source.name, file.tell() / size)
            yield block.select("line", "query", "document", "number")


def _tidy(text: bytes, layout: _Layout, width: int, line: int) -> pl.DataFrame | None:
    """Parses at single spaces or tabs, which is many times faster, if the result proves right."""
    separator, other = ("\t", b" ") if b"\t" in text else (" ", b"\t")
    if other in text or (b"#" in text and (text.startswith(b"#") or b"\n#" in text)):
        return None
    names = [*layout.columns, *map(str, range(len(layout.columns), width))]
    schema = {name: pl.Float64 if name in _NUMERIC else pl.String for name in names}
    try:
        # Every column is parsed: a doubled space would otherwise shift the others unnoticed.
        block = pl.read_csv(
            text, has_header=False, separator=separator, schema=schema, quote_char=None
        )
    except pl.exceptions.PolarsError:
        return None
    if any(column.has_nulls() for column in block) or not block["number"].is_finite().all():
        return None
    return block.with_row_index("line", line)


def _untidy(source: Source, text: str, layout: _Layout, line: int) -> tuple[pl.DataFrame, int]:
    """Splits at any white space, and skips blank lines and comments. Also says how many lines."""
    lines = pl.Series("text", [text]).str.replace_all(r"\r\n?", "\n").str.strip_suffix("\n")
    every = lines.str.split("\n").explode().to_frame().with_row_index("line", line)
    block = every.filter(pl.col("text").str.contains(r"^\s*[^\s#]"))
    fields = block["text"].str.extract_all(r"\S+")
    found, needed = fields.list.len(), len(layout.columns)
    if bad := first(block, found < needed if layout.may_have_more else found != needed):
        has = counted(found[bad[0]], "column")
        raise source.refusal(f"It has {has}, where this format has {layout.description}.", bad[1])
    columns = {name: fields.list.get(place) for place, name in enumerate(layout.columns)}
    if "rank" in columns:
        as_numbers(source, block, columns["rank"], "rank")
    columns["number"] = as_numbers(source, block, columns["number"], layout.number.value)
    return block.with_columns(**columns), every.height
