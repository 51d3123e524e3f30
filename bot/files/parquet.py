"""Parquet."""

from collections.abc import Iterator

import polars as pl

from bot.files.columns import places
from bot.files.content import Table
from bot.files.source import Source

_BYTES_A_CELL = 8


def read(source: Source, head: bytes) -> Table | None:
    if not head.startswith(b"PAR1"):
        return None
    try:
        scan = pl.scan_parquet(source.path, glob=False)
        names = scan.collect_schema().names()
        header = [names[place] for found in places(names).values() for place in found]
        header = list(dict.fromkeys(header)) or names
        _check_size(source, scan.select(header))
        frame = scan.select(pl.col(name).alias(str(i)) for i, name in enumerate(header)).collect()
    except pl.exceptions.PolarsError:
        raise source.refusal("The Parquet file is damaged or cut short.") from None

    def blocks() -> Iterator[pl.DataFrame]:
        yield frame.with_row_index("line", 1)

    return Table(header, blocks)


def _check_size(source: Source, scan: pl.LazyFrame) -> None:
    """Parquet packs repeats very tightly, so its size says little of what it holds."""
    schema = scan.collect_schema()
    size = scan.select(pl.len()).collect().item() * len(schema) * _BYTES_A_CELL
    source.check_size(size)
    for name, kind in schema.items():
        cells = pl.col(name).explode() if kind == pl.List else pl.col(name)
        if kind in (pl.String, pl.List(pl.String)):
            lengths = cells.str.len_bytes().cast(pl.Int64).sum()
        else:
            lengths = cells.len().cast(pl.Int64) * (_BYTES_A_CELL if kind == pl.List else 0)
        size += scan.select(lengths).collect(engine="streaming").item()
    source.check_size(size)
