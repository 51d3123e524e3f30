"""A CSV of old evaluations, as the text of its cells."""

from collections.abc import Generator, Sequence

from bot.commands import labels
from bot.commands.params import PARAM_COLUMN
from bot.files import delimited
from bot.files.source import Source, unpacked
from bot.translation import say

_NAMES = labels.index(labels.COUNTS | {"date": ("at", "day", "timestamp")})


def _names(header: Sequence[str]) -> list[str]:
    return [_name(cell.strip()) for cell in header]


def _name(cell: str) -> str:
    """A param's name keeps its case."""
    return cell if cell.startswith(PARAM_COLUMN) else _NAMES.get(labels.key(cell), cell.lower())


def read_dated_counts(source: Source) -> Generator[tuple[int, dict[str, str]]]:
    """Each row that is not empty, with its line."""
    with unpacked(source) as source:
        source.check_is_text(head := source.head())
        table = delimited.read(source, head, lambda row: {"date", "tp"} <= {*_names(row)})
        if table is None:
            raise source.refusal(
                say("It is neither a backup, nor a CSV with the columns date, tp, fp and fn.")
            )
        names = _names(table.header)
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise source.refusal(say("Two columns are called {twice}. Keep one.", twice=twice[0]))
        rows = (row for block in table.blocks(None) for row in block.iter_rows())
        yield from (
            (line, dict(zip(names, cells, strict=True)))
            for line, *cells in rows
            if "".join(cells).strip()
        )
