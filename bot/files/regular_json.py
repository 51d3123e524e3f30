"""Large JSON in which every record has the same shape, read with no Python code for each value.

Each reader gives None at the first surprise, and `json_text` then reads the file, or says what is
wrong with it. The fast parsers keep only the last of a repeated key, and polars drops those that it
was not told of. A colon follows each key, so counting the colons shows whether any was lost.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from pydantic_core import from_json

from bot.files.content import KEY, VALUE


def as_lists(entries: pl.Series, sizes: Sequence[int]) -> pl.Series:
    """Cuts one column into lists of those sizes."""
    rows = pl.DataFrame({"row": np.arange(len(sizes))})
    owned = pl.DataFrame({"row": np.repeat(np.arange(len(sizes)), sizes), "entries": entries})
    lists = owned.set_sorted("row").group_by("row", maintain_order=True).agg("entries")
    if lists.height < rows.height:
        lists = rows.join(lists, "row", "left", maintain_order="left")
        lists = lists.with_columns(pl.col("entries").fill_null([]))
    return lists["entries"]


def numbers_by_query(text: bytes) -> dict[str, pl.Series] | None:
    """{query: {document: number}}"""
    try:
        whole = from_json(text, cache_strings=False)
        sizes = list(map(dict.__len__, whole.values()))
        queries = pl.Series(list(whole), dtype=pl.String)
        documents = pl.Series(list(chain.from_iterable(whole.values())), dtype=pl.String)
        values = list(chain.from_iterable(map(dict.values, whole.values())))
        if not values or not set(map(type, values)) <= {int, float}:
            return None
        numbers = pl.Series(np.array(values, dtype=np.float64))
    except (ValueError, TypeError, AttributeError, OverflowError):
        return None
    keys = sum(len(each) + _colons(each) for each in (queries, documents))
    if keys != text.count(b":") or not numbers.is_finite().all():
        return None
    return {
        KEY: queries,
        f"documents.{KEY}": as_lists(documents, sizes),
        f"documents.{VALUE}": as_lists(numbers, sizes),
    }


def lines_like(sample: list[Any], text: bytes) -> dict[str, pl.Series] | None:
    """JSON Lines, with no blank line, whose records are all like those of the sample."""
    try:
        schema = {name: _dtype([each[name] for each in sample]) for name in sample[0]}
        rows = pl.read_ndjson(text, schema=schema)
        found = [each for column in rows for each in _columns(column, column.name)]
    except (pl.exceptions.PolarsError, TypeError, KeyError):
        return None
    keys = 0
    for _, column, is_a_leaf in found:
        entries = _entries(column)
        if entries.has_nulls() or column.has_nulls() or (is_a_leaf and _is_odd(entries)):
            return None
        keys += _colons(entries) if is_a_leaf else len(entries) * len(entries.struct.fields)
    is_whole = keys + rows.height * rows.width == text.count(b":")
    if not is_whole or rows.height != text.count(b"\n") + (not text.endswith(b"\n")):
        return None
    return {name: column for name, column, is_a_leaf in found if is_a_leaf}


def _dtype(values: list[Any], in_a_list: bool = False) -> pl.DataType:
    kinds = set(map(type, values))
    if kinds == {dict} and values[0]:
        return pl.Struct({k: _dtype([each[k] for each in values], in_a_list) for k in values[0]})
    if kinds == {list} and not in_a_list:
        return pl.List(_dtype(list(chain.from_iterable(values)), in_a_list=True))
    if kinds & {dict, list}:
        raise TypeError
    return pl.Float64() if kinds in ({float}, {float, int}) else pl.String()


def _columns(column: pl.Series, name: str) -> Iterator[tuple[str, pl.Series, bool]]:
    """Itself and all that it holds, each with its dotted name and whether it holds no more."""
    inner = column.dtype.inner if isinstance(column.dtype, pl.List) else column.dtype
    yield name, column, not isinstance(inner, pl.Struct)
    for field in inner.fields if isinstance(inner, pl.Struct) else ():
        part = (
            column.struct.field(field.name)
            if column.dtype == pl.Struct
            else column.list.eval(pl.element().struct.field(field.name))
        )
        yield from _columns(part, f"{name}.{field.name}")


def _entries(column: pl.Series) -> pl.Series:
    return column.explode(empty_as_null=False) if column.dtype == pl.List else column


def _is_odd(cells: pl.Series) -> bool:
    """Where text is expected, polars writes an object as text, and half a character as NUL."""
    return cells.dtype == pl.String and cells.str.contains(r"^[\[{]|\x00").any()


def _colons(cells: pl.Series) -> int:
    if cells.dtype != pl.String:
        return 0
    return int(cells.str.count_matches(":", literal=True).sum())
