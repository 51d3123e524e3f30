"""The table that names lead to in JSON, such as the cases in an evaluation tool's report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from bot.commands.inputs import ROWS
from bot.errors import Refusal
from bot.files.branches import (
    Branch,
    are_copies,
    branches_in,
    given_names,
    no_such_column,
    remembered_names,
    the_one,
    told,
    without,
)
from bot.files.columns import fit
from bot.files.hints import Hints
from bot.files.nesting import Columns, Object, is_list
from bot.files.records import Leaf, Path, find, leaves, scored_events, spread
from bot.files.shapes import is_by_columns
from bot.files.source import Source
from bot.phrases import counted, listed
from bot.translation import say


@dataclass(frozen=True)
class Found:
    columns: Columns
    lines: list[int]
    path: str | None = None
    aliases: dict[str, str] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()


def cases_within(source: Source, whole: Object, hints: Hints) -> Found | None:
    """None if no list of records within the object is the table."""
    if is_by_columns(whole):
        return None
    branches = list(branches_in(whole, of_cases=True))
    beside = list(leaves([without(whole, branches)], ())) if branches else []
    scores = _scores(hints)
    if not (best := told(branches, hints, scores)):
        if any(is_list(each.cells[0]) for name in scores if (each := find(beside, name))):
            return None
        best = [each for each in branches if each.numbers]
        best = best or [each for each in branches if is_list(each.value)]
        if len(best) > 1 and (names := [*scores, *given_names(hints)]):
            raise no_such_column(names[0], best)
    if not best:
        return None
    if (
        hints.case_scores
        and set(hints.own_scores) <= set(hints.case_scores)
        and _was_never_asked(hints)
    ):
        best = [each for each in best if len(each.value) > 1][:1] or best
    if len(best) > 1 and are_copies(best, scores):
        best = [min(best, key=lambda each: len(each.path))]
    branch = the_one(source, best, hints)
    lines = list(range(1, len(branch.records) + 1))
    found = rows_of(branch.records, lines, hints, branch.path, beside)
    rest = [each.name for each in branches if each is not branch]
    rest += dict.fromkeys(each.path[0] for each in beside if each.name not in found.columns)
    rest = [name for name in dict.fromkeys(rest) if name not in branch.path[:1]]
    remarks = (say("Not read: {parts}.", parts=listed(rest, 6)),) if rest else ()
    return replace(found, path=branch.name, remarks=(*remarks, *found.remarks))


def _scores(hints: Hints) -> list[str]:
    stated = [name for role, name in hints.given.columns if role == "value"]
    return stated or [*(hints.own_scores or hints.case_scores)]


def _was_never_asked(hints: Hints) -> bool:
    """Up to 0.3 the first list was taken, and a suite that began then goes on so."""
    said = (hints.given, *hints.remembered.values())
    return not any(role == ROWS for each in said for role, _ in each.columns)


def rows_of(
    records: list[Any], lines: list[int], hints: Hints, path: Path = (), beside: Sequence[Leaf] = ()
) -> Found:
    """Only the lists that hold a named column are opened. What stands `beside` the records is the
    same for each, and is a column only if it is named."""
    only = dict(chain(hints.only, *(each.only for each in hints.remembered.values())))
    names = [*_scores(hints), *given_names(hints), *only, *remembered_names(hints)]
    columns = list(leaves(records, path))
    if missing := [name for name in names if _lacks(columns, name)]:
        outline = Branch(path, records).outline
        for inner in {each.within for name in missing if (each := find(outline, name))} - {()}:
            parts = [spread(record, inner[len(path) :]) for record in records]
            if sum(map(len, parts)) == len(records) or _holds_none(columns, hints):
                records = [each for part in parts for each in part]
                lines = [line for line, part in zip(lines, parts, strict=True) for _ in part]
                columns = list(leaves(records, path))
        outer = (find(beside, name) for name in missing if not find(columns, name))
        columns += [Leaf(each.path, each.cells * len(lines)) for each in outer if each]
    aliases = {name: each.name for name in names if (each := find(columns, name))}
    table = {each.name: each.cells for each in columns}
    scores = [aliases[name] for name in _scores(hints) if name in aliases]
    unwanted = {each.name for each in columns if each.is_listed and scores} - {*aliases.values()}
    table |= {name: [None] * len(lines) for name in unwanted}
    table |= {name: _one_each(name, table[name]) for name in scores}
    remarks: tuple[str, ...] = ()
    if kept := scored_events(table, scores):
        events = counted(len(lines) - len(kept), "event", "events")
        remarks = (say("Skipped {events} of a type that has no score.", events=events),)
        table = {name: [cells[n] for n in kept] for name, cells in table.items()}
        table = {name: cells for name, cells in table.items() if cells.count(None) < len(cells)}
        lines = [lines[n] for n in kept]
    is_nested = any(len(each.path) > 1 or is_list(each.cells[0]) for each in columns)
    return Found(table, lines, "" if is_nested else None, aliases, remarks)


def _lacks(columns: Sequence[Leaf], name: str) -> bool:
    found = find(columns, name)
    return found is None or all(cell == [] for cell in found.cells)


def _holds_none(columns: Sequence[Leaf], hints: Hints) -> bool:
    """Rows that have a score of their own are never multiplied for the sake of another column."""
    return all(_lacks(columns, name) for name in _scores(hints))


def _several_values(name: str) -> Refusal:
    return Refusal(say("A row has several values under {name}. It needs one.", name=name))


def _one_each(name: str, cells: list[Any]) -> list[Any]:
    if any(is_list(cell) and len(cell) > 1 for cell in cells):
        raise _several_values(name)
    return [next(iter(cell), None) if is_list(cell) else cell for cell in cells]


def through_lists_of_one(records: list[Any], lines: list[int], hints: Hints) -> Found | None:
    """An annotation tool's export, where each item's class lies in lists within lists."""
    outline = Branch((), records).outline
    lists = {each.within for each in outline} - {()}
    deep = [
        each for each in outline if any(each.within[:n] in lists for n in range(len(each.within)))
    ]
    names = (*given_names(hints), *remembered_names(hints))
    aliases = {name: each.name for name in names if (each := find(outline, name))}
    named = [each for each in deep if each.name in aliases.values()]
    has_its_class = any(fit("actual", each.name) for each in outline if each not in deep)
    if not named and (has_its_class or aliases or not deep):
        return None
    for path in dict.fromkeys(each.within for each in named or deep):
        parts = [spread(record, path) for record in records]
        if all(len(part) == 1 for part in parts):
            records = [part[0] for part in parts]
        elif named:
            raise _several_values(".".join(path))
        else:
            return None
    columns = {each.name: each.cells for each in leaves(records, ())}
    for name in columns.keys() & {each.name for each in deep}:
        if all(cell is None or (is_list(cell) and len(cell) == 1) for cell in columns[name]):
            columns[name] = _one_each(name, columns[name])
        # The same in every row, it is the tool's setting: two such would agree in full.
        if name not in aliases.values() and len({*map(repr, columns[name])} - {"None"}) == 1:
            columns[name] = [None] * len(lines)
    return Found(columns, lines, "", aliases)
