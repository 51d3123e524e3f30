"""Rows that evalbot reads back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat

from bot.commands.inputs import File
from bot.commands.requests import DEFAULT_SUITE, Record
from bot.commands.write import write
from bot.spreadsheet import READ_WITH, csv_text, to_cell
from bot.values.scores import Scores

FILE = File("FILE", "FILE")
_ROWS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Sheet:
    columns: Mapping[str, Iterable[object] | None]
    """One that is None is left out."""
    record: Record
    """What scores them as they were scored. Its suite does not matter."""

    def lines(self) -> Iterator[str]:
        _, _, words = write(replace(self.record, suite=DEFAULT_SUITE)).partition(" ")
        columns = {name: cells for name, cells in self.columns.items() if cells is not None}
        yield csv_text([[*columns, READ_WITH]])
        rows = zip(*columns.values(), chain([words], repeat("")), strict=False)
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            yield csv_text(map(to_cell, row) for row in some)


def declared(names: Sequence[str], scores: Scores) -> tuple[str, ...]:
    """A team's own scores, as `scores=` takes them."""
    ways = scores.directions.declared
    return tuple(f"{name}:{ways[name].value}" if name in ways else name for name in names)
