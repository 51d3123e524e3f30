"""JSON in which nothing was named: the table whose shape best fits a run, judgments or items."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from bot.commands.inputs import FileKind
from bot.files.branches import is_numbers_by_query
from bot.files.columns import BY_NAME, fit, is_field, is_header, is_id, leaf, names_a_number
from bot.files.content import KEY, unnamed
from bot.files.nesting import Columns, Object, fields, flattened, is_list, keyed, spreads
from bot.files.roles import sides_of

LINE = "\0line"
_DEEPEST_SPREAD = 4
_SURE = 5
"""The strength of a table that names both its queries and its documents."""


def as_records(rows: list[Any], names: list[Any] | None = None) -> list[Any]:
    """Rows that are arrays get names: those given, or their first row's, or their places."""
    if not rows or not all(map(is_list, rows)):
        return rows
    if names is None and is_header(list(map(str, rows[0]))):
        names, *rows = rows
    names = names or [unnamed(place) for place in range(max(map(len, rows), default=0))]
    return [Object(zip(map(str, names), row, strict=False)) for row in rows]


def of_one_object(whole: Object, wanted: FileKind) -> Columns:
    values, named = [whole], dict(whole)
    is_text = wanted in (FileKind.QUERIES, FileKind.DOCUMENTS)
    if (
        is_text
        and all(isinstance(each, str) for each in named.values())
        and not any(map(is_field, named))
    ):
        return keyed(values, "", 0)
    if is_list(named.get("columns")) and is_list(named.get("data")):  # pandas' orient="split"
        return flattened([as_records(named["data"], named["columns"])], "data")
    if not all(isinstance(value, list) for value in named.values()):
        return flattened(values)
    of_scalars = all(
        not isinstance(each[0][1] if isinstance(each, Object) else each[0], list)
        for each in named.values()
        if each
    )
    if (
        (wanted is FileKind.CASES and is_by_columns(whole))
        or is_header([*named])
        or (wanted is FileKind.PREDICTIONS and of_scalars and not _are_records(named))
    ):
        return _by_columns(whole)
    if is_numbers_by_query(whole):
        scored = keyed([each or Object() for _, each in whole], "documents", 0)
        return {KEY: [[query for query, _ in whole]]} | {
            name: [cells] for name, cells in scored.items()
        }
    return keyed(values, "", 0) if of_scalars and not _are_records(named) else flattened(values)


def _are_records(named: dict[str, Any]) -> bool:
    first = next(iter(named.values()), None)
    return isinstance(first, Object) and bool(first) and all(is_field(key) for key, _ in first[:2])


def is_by_columns(whole: Object) -> bool:
    """Each column is a list of cells, or an object in which pandas has numbered them."""
    columns = [cells for _, cells in whole]
    if all(isinstance(cells, Object) for cells in columns):
        return is_header([*dict(whole)]) or all(row.isdecimal() for row, _ in chain(*columns))
    return all(map(is_list, columns)) and Object not in map(type, chain(*columns))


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
        if len(columns[LINE]) == 1 or any("." in name for name in names):
            yield from _tables(spread, names[0].partition(".")[0], depth + 1)


def best_tables(columns: Columns, wanted: FileKind) -> tuple[int, dict[str, Columns]]:
    """Their strength, and each by the path to its rows."""
    best = (-1, 0, 0, 0)
    found: dict[str, Columns] = {}
    for depth, path, table in _tables(columns):
        strength, keys = _strength(table, wanted)
        rank = strength, keys, 0 if strength else min(len(table[LINE]), 2), -depth
        if rank > best:
            best, found = rank, {}
        if rank == best:
            found.setdefault(path, table)
        if strength >= _SURE and depth == 0:
            break
    return best[0], found


def _depth_of(cells: list[Any]) -> int:
    cell = next((each for each in cells if is_list(each) and each), None)
    return 1 + _depth_of(cell) if cell else int(any(map(is_list, cells[:10])))


def _strength(columns: Columns, wanted: FileKind) -> tuple[int, int]:
    """How surely a table holds what is wanted, and how many objects' keys lead to its lists."""
    depths = {name: _depth_of(cells) for name, cells in columns.items() if name != LINE}
    plain, lists = ([name for name in depths if depths[name] == depth] for depth in (0, 1))

    def has(role: str) -> int:
        best = max((fit(role, name) for name in plain), default=0)
        return 2 if best >= BY_NAME else int(best > 0)

    if wanted is FileKind.PREDICTIONS:
        return has("actual") + max(has("predicted"), has("score")), 0
    if wanted in (FileKind.QUERIES, FileKind.DOCUMENTS):
        return _SURE if len(columns[LINE]) > 1 and len(plain) > 1 else 0, 0
    own, other = sides_of(wanted)
    usable = [
        name for name in lists if fit(own, name) or not (fit(other, name) or names_a_number(name))
    ]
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
