"""Noticing that a column splits a table into parts that must not be scored as one: training and
test rows, copies of the same cases, or the output of several systems."""

from collections.abc import Sequence

import polars as pl

from bot.commands.inputs import FileKind, Pairs
from bot.errors import Question
from bot.files.cells import as_words
from bot.files.columns import key, words
from bot.files.content import SAMPLE_ROWS
from bot.files.layout import MOST_CHOICES, Layout
from bot.phrases import listed
from bot.translation import say

_TRAINING = {"train", "training", "latih", "datalatih"}
_HELD_OUT = {
    "test",
    "testing",
    "holdout",
    "eval",
    "val",
    "valid",
    "validation",
    "dev",
    "uji",
    "datauji",
}
_MARKS_OF_A_SPLIT = ("istrain", "istest", "istraining", "intrain", "intest")
_SETTINGS = {
    *("model", "classifier", "retriever", "reranker", "embedding", "method", "variant", "config"),
    *("experiment", "setting", "chunk", "k", "algorithm", "strategy", "pipeline", "version"),
}
_MOST_PARTS = 24
_FEWEST_IN_A_COPY = 4


def check_is_one_set(layout: Layout, cases: int, are_ids: bool) -> None:
    """Asks about a column that splits the rows into training and test, or into copies of the same
    cases. Those are known by the column at `cases`: their IDs, or else their true labels."""
    if layout.table.format or not layout.values(cases):
        return
    free = [p for p in layout.free() if not layout.column(p).dtype.is_nested()]
    suspects = [p for p in free if _may_be_a_split(layout, p) or _may_hold_copies(layout, p)]
    as_one = ("ignore", say("All rows together"))
    for place in suspects:
        rows = pl.concat(
            pl.DataFrame(
                {"part": as_words(block[str(place)]), "case": as_words(block[str(cases)]).hash()}
            ).with_columns(pl.col("part").cast(pl.Categorical))
            for block in layout.rows(cases, also=[place])
        )
        parts = _parts_in(rows["part"])
        if not 1 < len(parts) <= _MOST_PARTS:
            continue
        name = layout.names[place]
        if _is_a_split(name, parts):
            test_first = sorted(parts, key=lambda part: key(part) in _TRAINING)
            said = say(
                "Its column {name} splits it into {parts}. Which rows are to be scored?",
                name=name,
                parts=listed(parts),
            )
            raise which_part(layout, place, said, test_first, as_one)
        if _are_copies(rows, are_ids):
            said = say(
                "Its column {name} holds the same cases several times: {parts}. Score one at "
                "a time, each with a tag.",
                name=name,
                parts=listed(parts),
            )
            raise which_part(layout, place, said, parts, *_as_trials(layout), as_one)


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
        systems = _parts_in(rows[str(place)])
        if len(systems) > 1 and (
            place in named or (len(systems) <= _MOST_PARTS and _splits(rows, keys, place))
        ):
            name = layout.names[place]
            said = say(
                "Its column {name} names several systems: {systems}. Score one at a time, "
                "each with a tag.",
                name=name,
                systems=listed(systems),
            )
            raise which_part(layout, place, said, systems, *_as_trials(layout))


def _splits(rows: pl.DataFrame, keys: Sequence[int], place: int) -> bool:
    """It explains the repeats, and each of its values covers much of what the first key does."""
    columns, first = [str(key) for key in keys], str(keys[0])
    repeats = rows.height - rows.select(columns).n_unique()
    unexplained = rows.height - rows.select(*columns, str(place)).n_unique()
    covered = rows.group_by(str(place)).agg(pl.col(first).n_unique())[first].to_list()
    explains_nearly_all = 10 * unexplained < repeats
    each_covers_half = 2 * min(covered) >= rows[first].n_unique()
    is_no_row_id = 1.5 * len(covered) <= rows.height
    return explains_nearly_all and each_covers_half and is_no_row_id


def _parts_in(cells: pl.Series) -> list[str]:
    """The first few, which are enough to show whether there are too many."""
    return [name for name in cells.unique(maintain_order=True).head(_MOST_PARTS + 2) if name]


def _as_trials(layout: Layout) -> list[tuple[str, str]]:
    """Another reading of a column that tells copies apart: its role, and what that means."""
    return (
        [] if layout.wanted is FileKind.RUN else [("trial", say("They are trials of one system"))]
    )


def which_part(
    layout: Layout, place: int, question: str, parts: Sequence[str], *others: tuple[str, str]
) -> Question:
    name, given = layout.names[place], layout.hints.given.columns
    readings: list[tuple[str, dict[str, Pairs]]] = [
        (say("Only {part}", part=part), {"only": (*layout.hints.only, (name, part))})
        for part in parts
    ]
    del readings[MOST_CHOICES - len(others) :]
    readings += [(label, {"columns": (*given, (role, name))}) for role, label in others]
    return layout.ask_for(question, readings)


def _may_be_a_split(layout: Layout, place: int) -> bool:
    """The first rows may all be of one part."""
    parts = {key(value) for value in {*layout.values(place)[:200]}}
    return bool(parts & (_TRAINING | _HELD_OUT)) or key(layout.names[place]) in _MARKS_OF_A_SPLIT


def _is_a_split(name: str, parts: Sequence[str]) -> bool:
    keys = {*map(key, parts)}
    return key(name) in _MARKS_OF_A_SPLIT or bool(keys & _TRAINING and keys & _HELD_OUT)


def _may_hold_copies(layout: Layout, place: int) -> bool:
    """Its values come in blocks or take turns, as a feature's do not. Or it names a setting."""
    cells = as_words(layout.column(place))
    parts = cells.n_unique()
    if parts > _MOST_PARTS or (parts == 1 and len(cells) < SAMPLE_ROWS):
        return False
    if names_a_setting(layout.names[place]):
        return True
    in_blocks = len(cells.rle()) == parts
    in_turns = 2 * parts <= len(cells) and cells[parts:].equals(cells[:-parts])
    return in_blocks or (in_turns and layout.wanted is not FileKind.RUN)


def names_a_setting(name: str) -> bool:
    return not _SETTINGS.isdisjoint(words(name))


def _are_copies(rows: pl.DataFrame, are_ids: bool) -> bool:
    parts = [part["case"] for part in rows.partition_by("part")]
    if are_ids:
        every = rows["case"].n_unique()
        return every > 1 and all(part.n_unique() >= 0.9 * every for part in parts)
    is_telling = len(parts[0]) >= _FEWEST_IN_A_COPY and parts[0].n_unique() > 1
    return is_telling and all(part.equals(parts[0]) for part in parts)
