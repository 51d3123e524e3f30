"""Whether one slice has fallen over the last few evaluations, though the mean may hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from bot.cases.cases import Cases
from bot.cases.measuring import own_values, value_of
from bot.cases.pairing import Paired
from bot.cases.sides import slice_measures
from bot.metrics.arrays import Floats, Rows
from bot.metrics.counts import Proportion
from bot.metrics.departure import SMALLEST_CHANGE
from bot.metrics.direction import Directions, unit_of
from bot.metrics.slice_drift import EARLIER, Fall, falls_in_fixed_cases, falls_in_samples
from bot.values.slices import SliceScores


@dataclass(frozen=True)
class SliceFall:
    measure: str
    fall: Fall
    factor: float = 1.0
    """What the measure was multiplied by, so that more is better and 0.01 is a point."""


def in_a_test_set(
    newest: Cases, earlier: Sequence[Paired], names: tuple[str, ...], directions: Directions
) -> Iterator[SliceFall]:
    """`earlier` has each evaluation before the newest, oldest first, paired with it."""
    slices = {**newest.classes, **newest.slices}
    for paired in reversed(earlier):  # A night that lacks the column that names them hides none.
        if paired.before.slices.keys() - slices.keys():
            rows = {name: paired.after.rows[at] for name, at in paired.before.slices.items()}
            slices = {name: newest.places_of(each) for name, each in rows.items()} | slices
    names = slice_measures(newest, names)
    for name in names:
        now = value_of(newest, name)
        if now is None:
            continue
        factor = directions.gain(name, 1 / unit_of(name, now))
        history = _history(newest, earlier, name, now) * factor
        for fall in falls_in_fixed_cases(history, slices, len(names)):
            measured = _as_measured(fall, newest, slices[fall.slice], earlier, name, factor)
            if measured:
                is_class = fall.slice in newest.classes
                yield SliceFall("recall" if is_class else name, measured, factor)


def _history(newest: Cases, earlier: Sequence[Paired], name: str, now: float) -> Floats:
    """A row for each evaluation and a column for each case. A case's value on an earlier night is
    its value now, less its part in the change since, as one case of a plain mean would have it."""
    history = np.full((len(earlier) + 1, newest.size), np.nan)
    history[-1] = own_values(newest, name)
    if np.isnan(history[-1]).all():
        history[-1] = now
    for night, paired in enumerate(earlier):
        parts, places = paired.parts(name), newest.places_of(paired.after.rows)
        history[night, places] = history[-1, places] - parts * (~np.isnan(parts)).sum()
    return history


def _as_measured(
    fall: Fall, newest: Cases, places: Rows, earlier: Sequence[Paired], name: str, factor: float
) -> Fall | None:
    """With the slice's own levels, of which its cases' values were a guide. None if it is small."""
    rows, changes = newest.rows[places], []
    for paired in earlier[: len(earlier) + 1 - fall.length][-EARLIER:]:
        change = paired.only(paired.after.places_of(rows)).change(name)
        if change is not None:
            changes.append(change * factor)
    now = value_of(newest.only(places), name)
    if now is None or not changes or fmean(changes) > -SMALLEST_CHANGE / 2:
        return None
    return replace(fall, usual=now * factor - fmean(changes), now=now * factor)


def in_samples(
    history: Sequence[Mapping[str, SliceScores]], directions: Directions
) -> Iterator[SliceFall]:
    """From each evaluation's slices, oldest first. Only a measure that runs from 0 to 1, and is
    better higher, has the worth that this needs."""
    names = dict.fromkeys(name for each in history[-1].values() for name in each.worths)
    for name in names:
        if directions.of(name) and directions.gain(name, 1.0) > 0:
            for fall in falls_in_samples([_proportions(each, name) for each in history]):
                yield SliceFall(name, fall)


def _proportions(slices: Mapping[str, SliceScores], name: str) -> dict[str, Proportion]:
    found = {}
    for label, scores in slices.items():
        value, whole = scores.measures.get(name), round(scores.worths.get(name, 0))
        if value is not None and whole:
            found[label] = Proportion(round(value * whole), whole)
    return found
