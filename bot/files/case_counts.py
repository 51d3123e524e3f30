"""A table of cases that holds each one's TP, FP, FN and TN."""

import re
from collections.abc import Iterator, Mapping

import polars as pl

from bot.case_ids import public_id
from bot.files.cells import as_words, refuse_any
from bot.files.columns import key
from bot.files.layout import Layout
from bot.files.score_cells import holds_scores
from bot.files.score_names import CELLS, count_named
from bot.metrics.counts import Counts
from bot.metrics.measures import find_measure
from bot.phrases import listed, quoted
from bot.translation import say

_RATES = {"presisi": "precision", "akurasi": "accuracy", "f1score": "f1", "fmeasure": "f1"}
_SIZES = {
    "fp": ("retrieved", "totalretrieved", "ditemukan", "totalditemukan", "ditampilkan"),
    "fn": ("relevant", "totalrelevant", "relevan", "totalrelevan"),
}
_WRITTEN_RATE = re.compile(r"(?=[.,]?\d)(\d*)(?:[.,](\d+))? ?(%?)")


def holds_counts(layout: Layout) -> bool:
    cells = {cell for cell in CELLS if layout.stated(cell) or _counting(layout, cell)}
    has_classes = layout.named("actual") and layout.named("predicted")
    is_plainly_tp = layout.stated("tp") or layout.named("tp")
    has_misses = cells & {"fp", "fn"} or (is_plainly_tp and _size_places(layout))
    return "tp" in cells and bool(has_misses) and not has_classes


def _counting(layout: Layout, cell: str) -> list[int]:
    by_label = [place for place in layout.free() if count_named(layout.names[place]) == cell]
    return layout.named(cell) or [place for place in by_label if layout.is_numeric(place)]


def _size_places(layout: Layout) -> dict[str, int]:
    """For FP and FN: the column that counts them together with TP."""
    return {
        cell: place
        for place, name in enumerate(layout.names)
        for cell, names in _SIZES.items()
        if key(name) in names and layout.is_numeric(place) and not layout.holds_lists(place)
    }


def count_places(layout: Layout) -> dict[str, int]:
    sizes = _size_places(layout)
    places = {
        cell: layout.pick(cell, _counting(layout, cell) or ([sizes[cell]] if cell in sizes else []))
        for cell in CELLS
    }
    return {cell: place for cell, place in places.items() if place is not None}


def counts_in(
    layout: Layout, rows: pl.DataFrame, places: Mapping[str, int]
) -> dict[str, pl.Series]:
    counts = {cell: layout.counts(rows, place) for cell, place in places.items()}
    for cell, place in places.items():
        name = layout.names[place]
        if key(name) in _SIZES.get(cell, ()):
            counts[cell] -= counts["tp"]
            layout.remarks.append(say("{cell} is {names}, less TP.", cell=cell.upper(), names=name))
            cause = say("{names} is less than TP.", names=name)
            refuse_any(layout.source, rows, counts[cell] < 0, cause)
    return counts


def wrong_rates(
    layout: Layout, rows: pl.DataFrame, counts: Mapping[str, pl.Series]
) -> Iterator[str]:
    """Where the table's own rates are not those of its counts, to the digits that it gives."""
    for place in layout.free():
        name = key(layout.names[place])
        rate = find_measure(_RATES.get(name, name))
        if rate is None or rate.family.ranked or not holds_scores(layout, place):
            continue
        layout.roles.setdefault("rates", []).append(place)
        wrong = []
        cells = zip(rows["case"], as_words(rows[str(place)]), *counts.values(), strict=True)
        for case, cell, *numbers in cells:
            value = rate.of(Counts(**dict(zip(counts, map(int, numbers), strict=True))))
            if value is not None and not _agrees(cell, value):
                wrong.append(
                    say(
                        "{case} has {cell}, where its counts give {value:.4g}",
                        case=quoted(public_id(case)),
                        cell=cell,
                        value=value,
                    )
                )
        if wrong:
            yield say(
                "The table's {name} is wrong: {wrong}. The counts were used.",
                name=rate.name,
                wrong=listed(wrong, 3),
            )


def _agrees(cell: str, value: float) -> bool:
    """As a share or a percentage, rounded or cut short. What is no number says nothing."""
    found = _WRITTEN_RATE.fullmatch(cell)
    if found is None:
        return True
    whole, digits, sign = found.groups(default="")
    number, last_digit = float(f"0{whole}.{digits}"), 10.0 ** -len(digits)
    if sign or number > 1:
        return abs(number - 100 * value) < last_digit
    return abs(number - value) < min(last_digit, 0.1)
