"""JSON records as a row each, where a column's name is the path to its values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias

from bot.files.columns import is_id, key, leaf
from bot.files.nesting import DEEPEST, MOST_KEYS, Columns, Object, as_dicts, is_list

Path: TypeAlias = tuple[str, ...]
_LABELS = ("name", "metric", "metric_name", "key", "scorer", "evaluator")
_SCORES = ("score", "value", "mean")
_KINDS = ("type", "event", "eventtype", "kind")


@dataclass(frozen=True)
class Leaf:
    path: Path
    cells: list[Any]
    within: Path = ()
    """The path of the innermost list of records that it lies in."""
    is_listed: bool = False
    """It is one of a list of named scores."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def holds_numbers(self) -> bool:
        return not {int, float, bool}.isdisjoint(map(type, self.cells))

    @property
    def steps(self) -> int:
        return len(self.path) - (self.path[-1] in _SCORES)

    def short_name(self, start: Path) -> str:
        return ".".join(self.path[len(start) :])

    def is_called(self, name: str, path: Path) -> bool:
        return any(key(".".join(path[start:])) == key(name) for start in range(len(path)))


def find(columns: Sequence[Leaf], name: str) -> Leaf | None:
    """By the end of its path. `match` also finds match.value. A record's own field comes first."""
    found = [each for each in columns if each.is_called(name, each.path)] + [
        each
        for each in columns
        if each.path[-1] in _SCORES and each.is_called(name, each.path[:-1])
    ]
    nearest = min((len(each.path) for each in columns), default=0)

    def doubt(each: Leaf) -> tuple[bool, ...]:
        is_blank = all(cell is None or is_list(cell) for cell in each.cells)
        return each.name != name, bool(each.within), is_blank, len(each.path) > nearest

    return min(found, key=doubt, default=None)


def leaves(
    values: list[Any], path: Path, into_lists: bool = False, within: Path = ()
) -> Iterator[Leaf]:
    """`values` has an entry for each row. A list of records is one blank column, unless it holds
    named scores, or `into_lists` asks for an outline of what it has."""
    kinds = set(map(type, values))
    if len(path) > DEEPEST:
        return
    if Object in kinds:
        if kinds & {str, int, float, bool}:
            yield Leaf(path, [None if isinstance(v, list) else v for v in values], within)
        objects = [each if isinstance(each, Object) else Object() for each in values]
        records = list(map(dict, objects)) if into_lists else as_dicts(objects)
        for name in list(dict.fromkeys(chain.from_iterable(records)))[:MOST_KEYS]:
            cells = [each.get(name) for each in records]
            yield from leaves(cells, (*path, name), into_lists, within)
        return
    if list not in kinds:
        yield Leaf(path, values, within)
        return
    lists: list[list[Any]] = [each if is_list(each) else [] for each in values]
    if not any(isinstance(entry, list) for each in lists for entry in each):
        yield Leaf(path, values, within)
    elif scores := listed_scores(lists):
        yield from (Leaf((*path, name), cells, within, True) for name, cells in scores.items())
    else:
        yield Leaf(path, [[] for _ in values], within)
        if into_lists:
            entries = [entry for each in lists for entry in each if isinstance(entry, Object)]
            yield from leaves(entries, path, into_lists, path) if entries else ()


def listed_scores(lists: list[list[Any]]) -> Columns:
    """[{"name": "tone", "score": 1}, …] in each row, as a column for each name. Where the names
    do not recur from row to row, they are no scores' but documents' or cases'."""
    columns: Columns = {}
    most_names = min(MOST_KEYS, 4 * max(map(len, lists)))
    for row, entries in enumerate(lists):
        for entry in entries:
            record = dict(entry) if isinstance(entry, Object) else {}
            name = _label(next((record[each] for each in _LABELS if each in record), None))
            if not name or len(columns) > most_names:
                return {}
            if name not in columns:
                columns[name] = [None] * len(lists)
            score = next((record[each] for each in _SCORES if each in record), None)
            earlier = columns[name][row]
            columns[name][row] = score if earlier in (None, score) else [earlier, score]
    found = {name: cells for name, cells in columns.items() if cells.count(None) < len(cells)}
    holds_objects = any(Object in map(type, cells) for cells in found.values())
    return {} if holds_objects else found


def _label(name: Any) -> str:
    """{"name": "f1", "noise": {"name": "typos"}} is "f1 typos"."""
    if not isinstance(name, Object):
        return name if isinstance(name, str) else ""
    parts = (v for each, v in name if each == "name" or isinstance(v, Object))
    return " ".join(filter(None, map(_label, parts)))


def spread(value: Any, path: Path) -> list[Any]:
    """A record, once for each entry of the lists along a path. A list of one is looked through."""
    if is_list(value):
        return [each for entry in value for each in spread(entry, path)] or [None]
    if not path or not isinstance(value, Object):
        return [value]
    return [
        Object((name, each if name == path[0] else v) for name, v in value)
        for each in spread(dict(value).get(path[0]), path[1:])
    ]


def scored_events(columns: Columns, scores: Sequence[str]) -> list[int] | None:
    """In a log whose events are of several types, the rows of the types that hold a score. A case
    that has only other events keeps one, so that it counts as blank."""
    kinds = next((columns[name] for name in columns if key(leaf(name)) in _KINDS), None)
    if kinds is None or not scores or any(map(is_list, kinds)):
        return None
    rows = range(len(kinds))
    scored = {kinds[n] for n in rows if any(columns[name][n] is not None for name in scores)}
    kept = [n for n in rows if kinds[n] in scored]
    others = [n for n in rows if kinds[n] not in scored]
    links = []
    for name, cells in columns.items():
        if is_id(name) and not any(map(is_list, cells)):
            ids = {cells[n] for n in kept}
            unscored = {cells[n]: n for n in others if cells[n] is not None}
            links.append((len(ids & {*unscored}), [unscored[each] for each in {*unscored} - ids]))
    shared, blank = max(links, key=lambda link: link[0], default=(0, []))
    return sorted([*kept, *blank]) if shared or None in {kinds[n] for n in others} else None
