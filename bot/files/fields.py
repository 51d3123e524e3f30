"""A case's fields: its other texts and links, such as an answer. No score depends on them."""

from collections.abc import Mapping, Sequence

import polars as pl

from bot.files.cells import as_words
from bot.files.columns import leaf, words
from bot.files.layout import Layout
from bot.metrics.text import LONGEST_PASSAGE, MOST_FIELD_BYTES, MOST_FIELDS
from bot.metrics.text_column import END
from bot.phrases import listed
from bot.translation import say

_ANSWER = {"answer", "response", "output", "completion", "jawaban"}
_REASON = {"reason", "reasoning", "explanation", "rationale", "feedback", "alasan"}
_TELLING = (_ANSWER, _REASON, {"trace"})
"""Words in the names of the columns that are kept first, in this order."""


def field_places(layout: Layout) -> list[int]:
    """The columns of text that have no role, the most telling first. An answer may be a number."""
    chosen_by = dict(layout.answers.only)
    places = [
        place
        for place in layout.free()
        if layout.values(place)
        and layout.names.count(layout.names[place]) == 1
        and layout.names[place] not in chosen_by
        and (not layout.is_numeric(place) or _last_word(layout.names[place]) in _ANSWER)
    ]
    places.sort(key=lambda place: _precedence(layout.names[place]))
    return list(dict.fromkeys([*layout.stated("answer"), *places, *layout.stated("link")]))


def is_telling(name: str) -> bool:
    return _precedence(name) < len(_TELLING)


def _precedence(name: str) -> int:
    found = (rank for rank, each in enumerate(_TELLING) if not each.isdisjoint(words(name)))
    return next(found, len(_TELLING))


def _last_word(name: str) -> str:
    return "".join(words(leaf(name))[-1:])


def as_field(cells: pl.Series) -> pl.Series:
    """A list has a line for each of its entries."""
    if cells.dtype == pl.List(pl.String):
        cells = cells.list.join("\n")
    return as_words(cells)


def by_case(cells: pl.Series, cases: pl.Series, labels: pl.Series) -> pl.Series:
    """A cell for each case, as they first come. Where its rows differ, each has a labelled line."""
    is_filled = pl.col("cell") != ""
    filled = pl.col("cell").filter(is_filled)
    lines = pl.concat_str("label", "cell", separator=": ").filter(is_filled).str.join("\n")
    merged = (
        pl.DataFrame({"case": cases, "label": labels, "cell": cells})
        .group_by("case", maintain_order=True)
        .agg(first=filled.first(), lines=lines, differ=filled.n_unique() > 1)
    )
    return merged["lines"].zip_with(merged["differ"], merged["first"]).fill_null("")


def within_limits(layout: Layout, columns: Mapping[int, pl.Series]) -> dict[int, pl.Series]:
    """Those that are kept, from `columns` in order of precedence. The reading says what was cut."""
    kept: dict[int, pl.Series] = {}
    cut: list[int] = []
    room = MOST_FIELD_BYTES
    for place, cells in columns.items():
        is_long = cells.str.len_chars() > LONGEST_PASSAGE
        if is_long.any():
            cells = (cells.str.slice(0, LONGEST_PASSAGE - 1) + "…").zip_with(is_long, cells)
        size = int(cells.str.len_bytes().cast(pl.Int64).sum())
        if len(kept) < MOST_FIELDS and size <= room:
            kept[place], room = cells.str.replace_all(END, " ", literal=True), room - size
            cut += [place] if is_long.any() else []
    layout.take("kept", *(place for place in kept if place not in layout.roles.get("answer", ())))
    if names := [layout.names[place] for place in layout.roles["kept"]]:
        layout.remarks.append(say("Kept for inspect: {names}.", names=listed(names, 6)))
    if cut:
        layout.remarks.append(
            say(
                "Texts over {most:,} characters were cut, in {names}.",
                most=LONGEST_PASSAGE,
                names=_named(layout, cut),
            )
        )
    if left_out := [place for place in columns if place not in kept]:
        layout.remarks.append(
            say(
                "Not kept, over the limit of {most} columns or {megabytes} MB of text: {names}.",
                most=MOST_FIELDS,
                megabytes=MOST_FIELD_BYTES // 10**6,
                names=_named(layout, left_out),
            )
        )
    return kept


def _named(layout: Layout, places: Sequence[int]) -> str:
    return listed([layout.names[place] for place in places], 6)
