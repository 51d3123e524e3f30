"""Before a column is ignored: whether its contents show that it would change the result."""

from collections.abc import Sequence

import polars as pl

from bot.commands.inputs import FileKind, Pairs
from bot.commands.limits import LARGEST_COUNT
from bot.errors import Question
from bot.files.cells import as_words, refuse_any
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
_WEIGHTS = {"weight", "weights", "wt", "w", "ipw", "bobot"}
_MOST_PARTS = 24
_FEWEST_IN_A_COPY = 4
_FEW_COLUMNS = 3


def check_is_one_set(layout: Layout, cases: int, are_ids: bool) -> None:
    """Asks about a column that splits the rows into training and test, or into copies of the same
    cases. Those are known by the column at `cases`: their IDs, or else their true labels."""
    if layout.table.format or not layout.values(cases):
        return
    free = [p for p in layout.free() if not layout.column(p).dtype.is_nested()]
    suspects = [p for p in free if _may_be_a_split(layout, p) or _may_hold_copies(layout, p)]
    for place in suspects:
        rows = pl.concat(
            pl.DataFrame(
                {"part": as_words(block[str(place)]), "case": as_words(block[str(cases)]).hash()}
            ).with_columns(pl.col("part").cast(pl.Categorical))
            for block in layout.rows(cases, also=[place])
        )
        parts = [
            name for name in rows["part"].unique(maintain_order=True).head(_MOST_PARTS + 2) if name
        ]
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
            raise which_part(layout, place, said, test_first, ("ignore", say("All rows together")))
        if _are_copies(rows, are_ids):
            said = say(
                "Its column {name} holds the same cases several times: {parts}. Score one at "
                "a time, each with a tag.",
                name=name,
                parts=listed(parts),
            )
            raise which_part(layout, place, said, parts, *other_readings(layout))


def other_readings(layout: Layout) -> list[tuple[str, str]]:
    """Of a column that tells copies apart: a role, and what that means."""
    readings = [("ignore", say("All rows together"))]
    if layout.wanted is not FileKind.RUN:
        readings.insert(0, ("trial", say("They are trials of one system")))
    return readings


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


def weight_place(layout: Layout) -> int | None:
    """A column called weight may be a feature. Weights take few values, one for each stratum."""
    if layout.is_stated("weight") or layout.named("weight"):
        return layout.pick("weight", layout.named("weight")[:1])
    free = layout.free()
    for place in free:
        values = layout.distinct(place)
        if _WEIGHTS.isdisjoint(words(layout.names[place])) or not layout.is_numeric(place):
            continue
        is_one_value = len(values) == 1 and layout.sample.height < SAMPLE_ROWS
        if not is_one_value and (len(free) <= _FEW_COLUMNS or len(values) <= _MOST_PARTS // 2):
            name = layout.names[place]
            readings = [
                (say("Each row counts by its {name}", name=name), layout.pairs("weight", place))
            ]
            if layout.wanted is FileKind.PREDICTIONS and all(map(str.isdecimal, values)):
                readings.append(
                    (
                        say("Each row is {name} items, all checked", name=name),
                        layout.pairs("count", place) + layout.pairs("weight"),
                    )
                )
            readings.append((say("Each row counts the same"), layout.pairs("weight")))
            raise layout.ask(say("Does {name} hold sampling weights?", name=name), readings)
    return None


def weights_in(layout: Layout, rows: pl.DataFrame, place: int) -> pl.Series:
    weights = layout.numbers(rows, place, "weight")
    is_no_weight = (weights < 0) | (weights > LARGEST_COUNT)
    refuse_any(layout.source, rows, is_no_weight, say("A weight is a number from 0 to 10^15."))
    if not (weights > 0).any():
        raise layout.source.refusal(say("Every weight is 0."))
    return weights
