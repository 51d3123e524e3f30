"""Numbered columns, such as doc_1, doc_2 and doc_3, as one column of lists."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

import polars as pl

from bot.files.cells import as_words
from bot.files.columns import BY_NAME, fit, names_a_number
from bot.files.content import Table


def gathered(table: Table) -> Table:
    groups: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, name in enumerate(table.header):
        if found := re.fullmatch(r"(\D+?)[ _@#-]*(\d{1,4})(\D*)", name.strip()):
            groups[found[1] + found[3]].append((int(found[2]), place))
    lists = {
        stem: [place for _, place in sorted(numbered)]
        for stem, numbered in groups.items()
        if len(numbered) > 1
        and not names_a_number(stem)
        and any(fit(role, stem) for role in ("document", "retrieved", "relevant", "rank"))
    }
    if not lists or any(fit("document", name) >= BY_NAME for name in table.header):
        return table
    parts = {place for places in lists.values() for place in places}
    kept = [place for place in range(len(table.header)) if place not in parts]

    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        for block in table.blocks(places and range(len(table.header))):
            columns = [block[str(place)] for place in kept]
            for group in lists.values():
                cells = pl.DataFrame([as_words(block[str(place)]) for place in group])
                columns.append(
                    cells.select(pl.concat_list("*").list.filter(pl.element() != "")).to_series()
                )
            yield block.select("line", **{str(place): cells for place, cells in enumerate(columns)})

    header = [
        *(table.header[place] for place in kept),
        *(f"{stem} IDs" for stem in lists),
    ]
    return replace(table, header=header, blocks=blocks)
