"""A column of sampling weights."""

import polars as pl

from bot.commands.inputs import FileKind
from bot.commands.limits import LARGEST_COUNT
from bot.files.cells import refuse_any
from bot.files.columns import words
from bot.files.content import SAMPLE_ROWS
from bot.files.layout import Layout
from bot.translation import say

_WEIGHTS = {"weight", "weights", "wt", "w", "ipw", "bobot"}
_MOST_STRATA = 12
_FEW_COLUMNS = 3
"""A table with no more columns left over has no features."""


def weight_place(layout: Layout) -> int | None:
    if layout.is_stated("weight") or layout.named("weight"):
        return layout.pick("weight", layout.named("weight")[:1])
    doubtful = [place for place in layout.free() if _may_be_weights(layout, place)]
    if not doubtful:
        return None
    place, name = doubtful[0], layout.names[doubtful[0]]
    readings = [(say("Each row counts by its {name}", name=name), layout.pairs("weight", place))]
    if layout.wanted is FileKind.PREDICTIONS and all(map(str.isdecimal, layout.distinct(place))):
        as_counts = layout.pairs("count", place) + layout.pairs("weight")
        readings.append((say("Each row is {name} items, all checked", name=name), as_counts))
    readings.append((say("Each row counts the same"), layout.pairs("weight")))
    raise layout.ask(say("Does {name} hold sampling weights?", name=name), readings)


def _may_be_weights(layout: Layout, place: int) -> bool:
    """A column called weight may be a feature. Weights take few values, one for each stratum."""
    if _WEIGHTS.isdisjoint(words(layout.names[place])) or not layout.is_numeric(place):
        return False
    values = len(layout.distinct(place))
    is_one_value = values == 1 and layout.sample.height < SAMPLE_ROWS
    return not is_one_value and (len(layout.free()) <= _FEW_COLUMNS or values <= _MOST_STRATA)


def weights_in(layout: Layout, rows: pl.DataFrame, place: int) -> pl.Series:
    weights = layout.numbers(rows, place, "weight")
    is_no_weight = (weights < 0) | (weights > LARGEST_COUNT)
    refuse_any(layout.source, rows, is_no_weight, say("A weight is a number from 0 to 10^15."))
    if not (weights > 0).any():
        raise layout.source.refusal(say("Every weight is 0."))
    return weights
