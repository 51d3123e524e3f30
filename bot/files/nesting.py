"""Nested JSON as columns with dotted names.

{"hits": [{"id": "a", "score": 2}, {"id": "b", "score": 1}]} is one row, in which `hits.id` and
`hits.score` hold two lists side by side. To spread such lists is to give each entry a row.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Any, TypeAlias

from bot.commands.literals import ID_KEYS
from bot.errors import Refusal, TooLarge
from bot.files.columns import BY_WORD, fit, is_field
from bot.files.content import KEY, VALUE
from bot.phrases import quoted
from bot.translation import say

Columns: TypeAlias = dict[str, list[Any]]
DEEPEST = 32
MOST_KEYS = 300
_SURELY_DATA = 40
"""An object with more keys than this, whose values are all alike, is no record."""


class Object(list[tuple[str, Any]]):
    """An object's pairs. A dict would silently keep only the last of a repeated key."""


def is_list(value: object) -> bool:
    return type(value) is list


def flattened(values: list[Any], name: str = "", depth: int = 0) -> Columns:
    """`values` has an entry for each row."""
    if depth > DEEPEST:
        raise _too_deep()
    if any(isinstance(value, Object) for value in values):
        if stray := next((v for v in values if v and not isinstance(v, Object)), None):
            if name and not _holds_ids(name):
                return {name: [None] * len(values)}
            cause = say(
                "Each record should be an object, and one is {value}.", value=quoted(str(stray))
            )
            raise Refusal(cause)
        objects = [value or Object() for value in values]
        return (
            keyed(objects, name, depth)
            if _hold_data(objects, name)
            else fields(objects, name, depth)
        )
    lists: list[list[Any]] = [value if is_list(value) else [] for value in values]
    entries = list(chain.from_iterable(lists))
    is_a_batch_of_one = all(len(each) <= 1 for each in lists) and all(map(is_list, entries))
    if name and entries and is_a_batch_of_one and not all(map(_is_pair, entries)):
        return flattened([each[0] if each else None for each in lists], name, depth + 1)
    if any(isinstance(entry, Object) for entry in entries):
        entries = _with_one_id_field(entries) if _holds_ids(name) else entries
        return _regrouped(flattened(entries, name, depth + 1), lists)
    if entries and all(map(_is_pair, entries)):
        pairs = {name: [e[0] for e in entries], _dotted(name, VALUE): [e[1] for e in entries]}
        return _regrouped(pairs, lists)
    for _ in range(DEEPEST - depth):
        entries = [inner for entry in entries if isinstance(entry, list | tuple) for inner in entry]
    if entries:
        raise _too_deep()
    return {name: values}


def _too_deep() -> Refusal:
    return TooLarge(say("The JSON is nested more than {deepest} deep.", deepest=DEEPEST))


def _holds_ids(name: str) -> bool:
    return (
        name.endswith("documents") or max(fit("retrieved", name), fit("relevant", name)) >= BY_WORD
    )


def _with_one_id_field(entries: list[Any]) -> list[Any]:
    """One list may have "d1", {"id": "d2"} and {"doc_id": "d3"}."""
    names = [
        next((key for key, _ in each if key in ID_KEYS), None) if isinstance(each, Object) else None
        for each in entries
    ]
    usual = next(filter(None, names), None)
    if usual is None or all(isinstance(each, Object) and usual in dict(each) for each in entries):
        return entries
    return [
        Object((usual if key == name else key, value) for key, value in each)
        if isinstance(each, Object)
        else Object([(usual, each)])
        for each, name in zip(entries, names, strict=True)
    ]


def keyed(objects: list[Object], name: str, depth: int) -> Columns:
    """Objects whose keys are data, such as queries or documents."""
    values = [value for each in objects for _, value in each]
    inner = name
    if not any(isinstance(value, list) for value in values):
        inner = _dotted(name, VALUE)
    elif not any(isinstance(v, Object) for v in values) or _hold_data(
        [v for v in values if isinstance(v, Object)], "documents"
    ):
        inner = _dotted(name, "documents")
    keys = {_dotted(name, KEY): [key for each in objects for key, _ in each]}
    return _regrouped(flattened(values, inner, depth + 1) | keys, objects)


def as_dicts(objects: list[Object]) -> list[dict[str, Any]]:
    records = list(map(dict, objects))
    if sum(map(len, records)) < sum(map(len, objects)):
        raise Refusal(say("A record has a key twice. Keep one."))
    return records


def fields(objects: list[Object], name: str, depth: int) -> Columns:
    records = as_dicts(objects)
    columns: Columns = {}
    for key in list(dict.fromkeys(chain.from_iterable(records)))[:MOST_KEYS]:
        columns |= flattened([each.get(key) for each in records], _dotted(name, key), depth + 1)
    return columns


def _hold_data(objects: list[Object], name: str) -> bool:
    """Whether their keys are data. A record's keys are its fields' names."""
    keys = {key for each in objects for key, _ in each}
    values = [value for each in objects for _, value in each if value is not None and value != []]
    kinds = {type(v) if isinstance(v, list) else "scalar" for v in values}
    if len(kinds) > 1 or (
        len(keys) <= _SURELY_DATA and 3 * sum(map(is_field, keys)) >= max(1, len(keys))
    ):
        return False
    if len(keys) > _SURELY_DATA or not values:
        return True
    holds_documents = _holds_ids(name)
    if kinds == {"scalar"}:
        return holds_documents or (
            len(objects) == 1 and not any(isinstance(v, str) for v in values)
        )
    if len(objects) == 1:
        is_wrapper = (
            len(keys) == 1
            and not re.search(r"[\d\s]", min(keys))
            and is_list(values[0])
            and isinstance(values[0][0], Object)
        )
        return not is_wrapper
    if not all(len(each) in (0, len(keys)) for each in objects):
        return True
    inner = [value for value in values if isinstance(value, Object)]
    are_alike = len({frozenset(dict(each)) for each in inner}) == 1
    return holds_documents and (
        are_alike or not any(isinstance(v, list) for each in inner for _, v in each)
    )


def _is_pair(entry: object) -> bool:
    """["d1", 0.9] is an ID with its number. [1, 2] may well be two IDs."""
    match entry:
        case [str(), int() | float()] | [int(), float()]:
            return is_list(entry)
    return False


def _dotted(name: str, part: str) -> str:
    return f"{name}.{part}" if name else part


def _regrouped(columns: Columns, groups: list[Any]) -> Columns:
    edges = list(pairwise(accumulate(map(len, groups), initial=0)))
    return {name: [cells[start:end] for start, end in edges] for name, cells in columns.items()}


def spreads(columns: Columns) -> Iterator[tuple[list[str], Columns]]:
    """Each way to spread lists that stand side by side: their names, and the table that results."""
    side_by_side: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for name, cells in columns.items():
        if all(cell is None or is_list(cell) for cell in cells):
            side_by_side[tuple(len(cell or ()) for cell in cells)].append(name)
    for sizes, names in side_by_side.items():
        for group in _of_one_parent(names) if any(sizes) else ():
            yield (
                group,
                {
                    name: [entry for cell in cells for entry in cell or ()]
                    if name in group
                    else [
                        cell for cell, size in zip(cells, sizes, strict=True) for _ in range(size)
                    ]
                    for name, cells in columns.items()
                    if name in group or len(sizes) > 1 or not is_list(cells[0])
                },
            )


def _of_one_parent(names: list[str]) -> list[list[str]]:
    """Two objects, or two lists of records, may have the same size by chance."""
    if all("." not in name for name in names) or KEY in names:
        return [names]
    groups = defaultdict(list)
    for name in names:
        groups[name.partition(".")[0]].append(name)
    return list(groups.values())
