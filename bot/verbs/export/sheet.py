"""Rows that evalbot reads back."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice, repeat
from typing import Any

from bot.commands.inputs import File
from bot.commands.requests import DEFAULT_SUITE, Record
from bot.commands.write import write
from bot.spreadsheet import READ_WITH, csv_text, to_cell
from bot.values.scores import Scores

FILE = File("FILE", "FILE")
_ROWS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Sheet:
    columns: Mapping[str, Sequence[object] | None]
    """One that is None, or wholly blank, is left out."""
    record: Record
    """What scores them as they were scored. Its suite does not matter."""

    def with_fields(self, fields: Mapping[str, Sequence[object]]) -> "Sheet":
        """Kept texts have the names that they came with, unless the sheet has a use for one."""
        columns = dict(self.columns)
        for name, cells in fields.items():
            names = chain([name], (f"{name} ({number})" for number in count(2)))
            columns[next(each for each in names if each not in columns)] = cells
        return replace(self, columns=columns)

    def lines(self) -> Iterator[str]:
        _, _, words = write(replace(self.record, suite=DEFAULT_SUITE)).partition(" ")
        columns = {
            name: cells
            for name, cells in self.columns.items()
            if cells and any(cell not in (None, "") for cell in cells)
        }
        yield csv_text([[*map(to_cell, columns), READ_WITH]])
        rows = zip(*columns.values(), chain([words], repeat("")), strict=False)
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            yield csv_text(map(to_cell, row) for row in some)


def declared(names: Sequence[str], scores: Scores) -> tuple[str, ...]:
    """A team's own scores, as `scores=` takes them."""
    ways = scores.directions.declared
    return tuple(f"{name}:{ways[name].value}" if name in ways else name for name in names)


def slices_of_each(size: int, slices: Mapping[str, Any]) -> list[list[str]]:
    """For each case, from each slice's array of places."""
    names: list[list[str]] = [[] for _ in range(size)]
    for name, places in slices.items():
        for place in places.tolist():
            names[place].append(name)
    return names


def slice_cell(names: Sequence[str]) -> str:
    return json.dumps(names, ensure_ascii=False) if len(names) > 1 else "".join(names)
