"""Noticing that one table holds the output of several systems."""

from collections.abc import Sequence

import polars as pl

from bot.files.cells import as_words
from bot.files.layout import Layout
from bot.files.unused import other_readings, which_part
from bot.phrases import listed
from bot.translation import say

_MOST_SYSTEMS = 24


def check_one_system(layout: Layout, keys: Sequence[int], repeats: bool) -> None:
    """One system's rows never repeat in `keys`. Where they do, some column may tell them apart."""
    free = [p for p in layout.free() if p not in keys and not layout.column(p).dtype.is_nested()]
    named = [place for place in layout.named("system", free) if layout.is_sure("system", place)][:1]
    suspects = list(dict.fromkeys([*named, *(free if repeats else ())]))
    if not suspects:
        return
    blocks = layout.filled_rows(*keys, also=suspects)
    rows = pl.concat(
        block.select(as_words(block[str(p)]).cast(pl.Categorical) for p in {*keys, *suspects})
        for block in blocks
    )
    for place in suspects:
        systems = [
            name
            for name in rows[str(place)].unique(maintain_order=True).head(_MOST_SYSTEMS + 2)
            if name
        ]
        if len(systems) > 1 and (
            place in named or (len(systems) <= _MOST_SYSTEMS and _splits(rows, keys, place))
        ):
            name = layout.names[place]
            said = say(
                "Its column {name} names several systems: {systems}. Score one at a time, "
                "each with a tag.",
                name=name,
                systems=listed(systems),
            )
            raise which_part(layout, place, said, systems, *other_readings(layout)[:-1])


def _splits(rows: pl.DataFrame, keys: Sequence[int], place: int) -> bool:
    """It explains the repeats, and each of its values covers much of what the first key does."""
    columns, first = [str(key) for key in keys], str(keys[0])
    repeats = rows.height - rows.select(columns).n_unique()
    unexplained = rows.height - rows.select(*columns, str(place)).n_unique()
    covered = rows.group_by(str(place)).agg(pl.col(first).n_unique())[first].to_list()
    return (
        10 * unexplained < repeats
        and 2 * min(covered) >= rows[first].n_unique()
        and 1.5 * len(covered) <= rows.height
    )
