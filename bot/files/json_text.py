"""JSON: an object keyed by query, an array of records, or a record on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from bot.files.cells import as_ids, as_numbers
from bot.files.columns import is_header, places
from bot.files.content import Content, Entries, Number, Table
from bot.files.source import Source
from bot.phrases import quoted

_SPACE = re.compile(r"\s*")


class _Object(list[tuple[str, Any]]):
    """An object's pairs. A dict would silently keep only the last of a repeated key."""


def read(source: Source, head: bytes) -> Content | None:
    if not re.match(rb'\s*(?:\{\s*["\'}]|\[\s*[{\]])', head):
        return None
    with source.open_text() as file:
        values = list(_values(source, file.read()))
    if len(values) == 1 and isinstance(whole := values[0][1], _Object):
        if not is_header([key for key, _ in whole]):
            return _by_query(source, whole)
    elif len(values) == 1:
        return _records(source, list(enumerate(whole, 1)))
    return _records(source, values)


def _values(source: Source, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line where it starts."""
    decoder, place, line, counted_to = json.JSONDecoder(object_pairs_hook=_Object), 0, 1, 0
    while (space := _SPACE.match(text, place)) and (place := space.end()) < len(text):
        line, counted_to = line + text.count("\n", counted_to, place), place
        try:
            value, place = decoder.raw_decode(text, place)
        except json.JSONDecodeError as error:
            raise source.refusal(f"This is not valid JSON: {error.msg}.", error.lineno) from None
        except (RecursionError, ValueError):
            raise source.refusal(
                "The JSON is nested too deeply, or has a huge number.", line
            ) from None
        yield line, value


def _cell(value: Any) -> str | None:
    """A value as a table would hold it, so that one reader of cells serves both."""
    if isinstance(value, _Object):
        return "{" + ", ".join(f"{json.dumps(k)}: {_nested(v)}" for k, v in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_nested, value)) + "]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 10**15:
        return str(int(value))
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _nested(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else _cell(value) or '""'


def _frame(source: Source, columns: dict[str, list[Any]]) -> pl.DataFrame:
    try:
        return pl.DataFrame(columns, {n: pl.Int64 if n == "line" else pl.String for n in columns})
    except (UnicodeEncodeError, TypeError):
        raise source.refusal("It has a \\u escape that is half of a character.") from None


def _records(source: Source, records: list[tuple[int, Any]]) -> Table:
    for line, record in records:
        if not isinstance(record, _Object) or len(dict(record)) < len(record):
            raise source.refusal("Each record should be an object, with no key repeated.", line)
    keys = list(dict.fromkeys(key for _, record in records for key, _ in record))
    header = list(dict.fromkeys(keys[place] for found in places(keys).values() for place in found))
    objects = [dict(record) for _, record in records]
    columns = {str(i): [_cell(each.get(key)) for each in objects] for i, key in enumerate(header)}
    frame = _frame(source, {"line": [line for line, _ in records], **columns})
    return Table(header or keys, lambda: iter([frame]))


def _by_query(source: Source, whole: _Object) -> Content:
    if not any(isinstance(documents, _Object) for _, documents in whole):
        if bad := next((query for query, ids in whole if not isinstance(ids, list)), None):
            raise source.refusal(f"The query {quoted(bad)} has no list or object of documents.")
        rows: dict[str, list[Any]] = {
            "0": [query for query, _ in whole],
            "1": [_cell(ids) for _, ids in whole],
        }
        frame = _frame(source, {"line": [0] * len(whole), **rows})
        return Table(["query", "documents"], lambda: iter([frame]))

    if bad := next((q for q, each in whole if not isinstance(each, _Object) and each != []), None):
        raise source.refusal(
            f"The query {quoted(bad)} has no object of documents, as the others do."
        )
    entries = [(query, name, number) for query, each in whole for name, number in each]
    for query, name, number in entries:
        if number is None or number != number:
            raise source.refusal(
                f"{quoted(name)} of the query {quoted(query)} is not given a number."
            )
    block = _frame(
        source,
        {
            "line": [0] * len(entries),
            "query": [entry[0] for entry in entries],
            "document": [entry[1] for entry in entries],
            "number": [_cell(entry[2]) for entry in entries],
        },
    )
    block = block.with_columns(
        as_ids(source, block, block["query"], "query"),
        as_ids(source, block, block["document"], "document"),
        as_numbers(source, block, block["number"], "score or grade"),
    )
    empty = tuple(query for query, each in whole if not each)
    return Entries(Number.EITHER, lambda: iter([block]), empty)
