"""JSON and JSON Lines of any shape, as the table within it that best holds what is wanted."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import Any

import polars as pl

from bot.commands.inputs import FileKind
from bot.errors import Refusal
from bot.files.columns import BY_NAME, fit, is_field, is_header, is_id, is_number, leaf
from bot.files.content import KEY, SAMPLE_ROWS, Table, unnamed
from bot.files.hints import Hints
from bot.files.nesting import DEEPEST, Columns, Object, fields, flattened, is_list, keyed, spreads
from bot.files.source import Source
from bot.phrases import listed
from bot.translation import say

_LINE = "\0line"
_SPACE = re.compile(r"\s*")


_DEEPEST_SPREAD = 4
_SURE = 5
"""The strength of a table that names both its queries and its documents."""


def read(source: Source, head: bytes, wanted: FileKind, hints: Hints) -> Table | None:
    if not re.match(rb'\s*(?:\{\s*["\'}]|\[\s*(?:[{\]]|\[\s*"))', head):
        return None
    if wanted in (FileKind.QUERIES, FileKind.DOCUMENTS) and re.match(
        rb"\s*\{[^\n]*\}\s*\n\s*\{", head
    ):
        return _streamed(source)
    with source.open_text() as file:
        values = list(_values(source, file.read()))
    if len(values) == 1 and is_list(whole := values[0][1]):
        values = list(enumerate(_as_records(whole), 1))
    if len(values) == 1 and isinstance(values[0][1], Object):
        try:
            columns = _of_one_object(values[0][1], wanted)
        except Refusal as refusal:
            raise source.refusal(str(refusal)) from None
    else:
        columns = _records(source, [value for _, value in values])
    lines = [line for line, _ in values] if len(values) > 1 else [0] * len(values)
    columns = _best_table(source, columns | {_LINE: lines}, wanted)
    lines, cells = columns.pop(_LINE), list(columns.values())

    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        rows = slice(None if places else SAMPLE_ROWS)
        yield _frame(source, lines[rows], {n: cells[n][rows] for n in places or range(len(cells))})

    return Table(list(columns), blocks)


def _streamed(source: Source) -> Table:
    """JSON Lines that may be too large to hold. Its first records say which columns it has."""

    def parts() -> Iterator[tuple[list[int], Columns]]:
        with source.open_text() as file:
            first = 1
            while lines := list(islice(file, SAMPLE_ROWS)):
                values = list(_values(source, "".join(lines), first))
                first += len(lines)
                if values:
                    yield (
                        [line for line, _ in values],
                        _records(source, [value for _, value in values]),
                    )

    header = list(next(parts())[1])

    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        for lines, columns in parts():
            yield _frame(
                source,
                lines,
                {
                    place: columns.get(header[place], [None] * len(lines))
                    for place in places or range(len(header))
                },
            )

    return Table(header, blocks)


def _records(source: Source, values: list[Any]) -> Columns:
    try:
        if not all(isinstance(value, Object) for value in values):
            raise Refusal(say("Each record should be an object."))
        return fields(values, "", 0)
    except Refusal as refusal:
        raise source.refusal(str(refusal)) from None


def _frame(source: Source, lines: list[int], columns: Mapping[int, list[Any]]) -> pl.DataFrame:
    try:
        return pl.DataFrame(
            {"line": lines} | {str(n): _series(cells) for n, cells in columns.items()}
        )
    except (UnicodeEncodeError, TypeError):
        raise source.refusal(say("It has a \\u escape that is half of a character.")) from None


def _values(source: Source, text: str, first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line where it starts."""
    decoder, place, line, counted_to = json.JSONDecoder(object_pairs_hook=Object), 0, first_line, 0
    while (space := _SPACE.match(text, place)) and (place := space.end()) < len(text):
        line, counted_to = line + text.count("\n", counted_to, place), place
        try:
            value, place = decoder.raw_decode(text, place)
        except json.JSONDecodeError as error:
            raise source.refusal(
                say("This is not valid JSON: {cause}.", cause=error.msg),
                error.lineno + first_line - 1,
            ) from None
        except (RecursionError, ValueError):
            raise source.refusal(
                say(
                    "The JSON is nested more than {deepest} deep, or has a huge number.",
                    deepest=DEEPEST,
                ),
                line,
            ) from None
        yield line, value


def _as_records(rows: list[Any], names: list[Any] | None = None) -> list[Any]:
    """Rows that are arrays get names: those given, or their first row's, or their places."""
    if not rows or not all(map(is_list, rows)):
        return rows
    if names is None and is_header(list(map(str, rows[0]))):
        names, *rows = rows
    names = names or [unnamed(place) for place in range(max(map(len, rows), default=0))]
    return [Object(zip(map(str, names), row, strict=False)) for row in rows]


def _of_one_object(whole: Object, wanted: FileKind) -> Columns:
    values, named = [whole], dict(whole)
    is_text = wanted in (FileKind.QUERIES, FileKind.DOCUMENTS)
    if (
        is_text
        and all(isinstance(each, str) for each in named.values())
        and not any(map(is_field, named))
    ):
        return keyed(values, "", 0)
    if is_list(named.get("columns")) and is_list(named.get("data")):  # pandas' orient="split"
        return flattened([_as_records(named["data"], named["columns"])], "data")
    if not all(isinstance(value, list) for value in named.values()):
        return flattened(values)
    of_scalars = all(
        not isinstance(each[0][1] if isinstance(each, Object) else each[0], list)
        for each in named.values()
        if each
    )
    if is_header([*named]) or (
        wanted is FileKind.PREDICTIONS and of_scalars and not _are_records(named)
    ):
        return _by_columns(whole)
    if _is_numbers_by_query(whole):
        scored = keyed([each or Object() for _, each in whole], "documents", 0)
        return {KEY: [[query for query, _ in whole]]} | {
            name: [cells] for name, cells in scored.items()
        }
    return keyed(values, "", 0) if of_scalars and not _are_records(named) else flattened(values)


def _is_numbers_by_query(whole: Object) -> bool:
    """{query: {document: number}}, whatever the documents are called."""
    return any(each for _, each in whole) and all(
        each == [] or (isinstance(each, Object) and all(type(v) in (int, float) for _, v in each))
        for _, each in whole
    )


def _are_records(named: dict[str, Any]) -> bool:
    first = next(iter(named.values()), None)
    return isinstance(first, Object) and bool(first) and all(is_field(key) for key, _ in first[:2])


def _by_columns(whole: Object) -> Columns:
    """{"y_true": [1, 0], …}, or as pandas writes it, {"y_true": {"0": 1, "1": 0}, …}."""
    if not all(isinstance(cells, Object) for _, cells in whole):
        return fields([whole], "", 0)
    columns = {name: dict(cells) for name, cells in whole}
    index = dict.fromkeys(key for cells in columns.values() for key in cells)
    rows = [Object((name, cells.get(key)) for name, cells in columns.items()) for key in index]
    return {name: [cells] for name, cells in fields(rows, "", 0).items()}


def _tables(columns: Columns, path: str = "", depth: int = 0) -> Iterator[tuple[int, str, Columns]]:
    yield depth, path, columns
    for names, spread in spreads(columns) if depth < _DEEPEST_SPREAD else ():
        # Within many rows, plain lists of classes are sets of labels, and no items of their own.
        if len(columns[_LINE]) == 1 or any("." in name for name in names):
            yield from _tables(spread, names[0].partition(".")[0], depth + 1)


def _best_table(source: Source, columns: Columns, wanted: FileKind) -> Columns:
    best = (-1, 0, 0, 0)
    found: list[tuple[str, Columns]] = []
    for depth, path, table in _tables(columns):
        strength, keys = _strength(table, wanted)
        rank = strength, keys, 0 if strength else min(len(table[_LINE]), 2), -depth
        if rank > best:
            best, found = rank, []
        if rank == best:
            found.append((path, table))
        if strength >= _SURE and depth == 0:
            break
    if best[0] and len(paths := dict(found)) > 1:
        raise source.refusal(
            say("It holds several tables: {paths}. Send one by itself.", paths=listed([*paths]))
        )
    return found[0][1]


def _depth_of(cells: list[Any]) -> int:
    cell = next((each for each in cells if is_list(each) and each), None)
    return 1 + _depth_of(cell) if cell else int(any(map(is_list, cells[:10])))


def _strength(columns: Columns, wanted: FileKind) -> tuple[int, int]:
    """How surely a table holds what is wanted, and how many objects' keys lead to its lists."""
    depths = {name: _depth_of(cells) for name, cells in columns.items() if name != _LINE}
    plain, lists = ([name for name in depths if depths[name] == depth] for depth in (0, 1))

    def has(role: str) -> int:
        best = max((fit(role, name) for name in plain), default=0)
        return 2 if best >= BY_NAME else int(best > 0)

    if wanted is FileKind.PREDICTIONS:
        return has("actual") + max(has("predicted"), has("score")), 0
    if wanted in (FileKind.QUERIES, FileKind.DOCUMENTS):
        return _SURE if len(columns[_LINE]) > 1 and len(plain) > 1 else 0, 0
    other = "relevant" if wanted is FileKind.RUN else "retrieved"
    own = "retrieved" if wanted is FileKind.RUN else "relevant"
    usable = [name for name in lists if fit(own, name) or not (fit(other, name) or is_number(name))]
    named = [name for name in usable if fit(own, name) or is_id(name)]
    keys = [
        key
        for key in plain
        if leaf(key) == KEY
        and any(name.startswith(key.removesuffix(KEY)) for name in named or usable)
    ]
    documents = 3 if named or has("document") else int(bool(usable))
    if not documents or not (has("query") or keys):
        return 0, 0
    if has("query"):
        return documents + has("query"), 0
    is_named_as_wanted = any(fit(own, name) for name in named)
    return documents + 1 if is_named_as_wanted else documents, len(keys)


def _series(cells: list[Any]) -> pl.Series:
    if not any(map(is_list, cells)):
        return pl.Series([_text(cell) for cell in cells], dtype=pl.String)
    lists = [
        cell if is_list(cell) or cell is None else [cell] if cell != "" else None for cell in cells
    ]
    return pl.Series(
        [cell and [_text(each) for each in cell] for cell in lists], dtype=pl.List(pl.String)
    )


def _text(value: Any) -> str | None:
    """A value as a table would hold it, so that one reader of cells serves both."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < 10**15:
        return str(int(value))
    return repr(value) if type(value) in (int, float) else json.dumps(value)
