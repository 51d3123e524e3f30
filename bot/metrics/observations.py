"""A series' history as drift sees it: on one scale, under one version of the judgments, and
without what says nothing of the usual level."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bot.metrics.departure import (
    MOST_EARLIER,
    OWN_HISTORY,
    SPLITS,
    Trail,
    Value,
    without_strays,
)
from bot.metrics.direction import Directions, unit_of
from bot.metrics.drift_status import DriftStatus, State, scaled_status
from bot.metrics.measures import measure

WINDOW = MOST_EARLIER + max(SPLITS)
UNANSWERED = "unanswered"
"""The key, among an observation's values, of the share of queries with no results."""
_COMPARABLE_SIZE = 0.25
"""A far smaller sample than the newest says little of the newest's noise."""


@dataclass(frozen=True)
class Arrivals:
    """The scores of those of an evaluation's cases that the one before did not have."""

    values: Mapping[str, float | None]
    sizes: Mapping[str, float]


@dataclass(frozen=True)
class Observation:
    """One evaluation of a series, as the detector sees it."""

    id: int
    day: dt.date
    values: Mapping[str, float | None]
    sizes: Mapping[str, float] = field(default_factory=dict)
    """The sample size behind each value that is a proportion."""
    variances: Mapping[str, float] = field(default_factory=dict)
    """Each value's sampling variance, going by how its cases changed since the last one."""
    shift: Mapping[str, float] | None = field(default_factory=dict)
    """How much a change of judgments since the one before moved each value. None: unknown."""
    accepted: bool = False
    status: DriftStatus = DriftStatus()
    coverage: Mapping[str, float] = field(default_factory=dict)
    """How much a value rests on: a classifier's items, or the share of queries with a score."""
    blanks: Mapping[str, float] = field(default_factory=dict)
    """The share of its cases that have no score."""
    arrivals: Arrivals | None = None
    """None unless it has both old cases and new ones."""

    def as_traffic(self) -> "Observation":
        """Each case counts once, on the day that it first came."""
        sample = self.arrivals or Arrivals(self.values, self.sizes)
        values = {**self.values, **sample.values}
        return replace(self, values=values, sizes=sample.sizes, variances={}, shift={}, coverage={})

    def repeats(self, last: "Observation") -> bool:
        """The same result on the same day is the same evidence."""
        return (
            self.day == last.day
            and self.values == last.values
            and self.shift == {}
            and not self.accepted
        )


def factors_for(
    history: Sequence[Observation], measures: Sequence[str], directions: Directions
) -> dict[str, float]:
    """What turns each of a team's own scores so that more is better, and 0.01 is a point."""
    factors = {}
    for name in history[-1].values.keys() | measures:
        if name != UNANSWERED and measure(name).is_own:
            values = [each.values.get(name) for each in history]
            level = next((value for value in values if value), 0.0)
            factors[name] = directions.gain(name, 1 / unit_of(name, level))
    return factors


def scaled(
    observation: Observation, factors: Mapping[str, float], left_out: Sequence[str]
) -> Observation:
    values = {
        name: None if value is None else value * factors.get(name, 1)
        for name, value in observation.values.items()
        if name not in left_out
    }
    variances = {
        name: variance * factors.get(name, 1) ** 2
        for name, variance in observation.variances.items()
    }
    shift = observation.shift
    if shift:
        shift = {name: amount * factors.get(name, 1) for name, amount in shift.items()}
    sizes = {name: size for name, size in observation.sizes.items() if factors.get(name, 1) == 1}
    status = scaled_status(observation.status, factors)
    return replace(
        observation, values=values, sizes=sizes, variances=variances, shift=shift, status=status
    )


def sound_among(history: list[Observation]) -> list[tuple[Observation, int]]:
    """Those that say what is usual, each with its era, which ends where the level is reset."""
    resets = {each.status.new_level_from for each in history}
    # A drop that was accepted is the new level. One that recovered is no guide to the usual.
    recovered = {each.status.recovered_from for each in history if not each.status.was_noise} - {
        None
    }
    sound, era, in_past_drop = [], 0, False
    for place, each in enumerate(history, 1):
        status = each.status
        era += each.id in resets
        begins_drop = each.id in recovered or status.onset in recovered
        in_past_drop = not status.recovered_from and (in_past_drop or begins_drop)
        was_fluke = status.unconfirmed is not None and place < len(history) - 1
        if status.state is not State.BROKEN and not in_past_drop and not was_fluke:
            sound.append((each, era))
    return sound


def trail_of(sound: list[tuple[Observation, int]], name: str) -> Trail | None:
    if sound[-1][0].values.get(name) is None:
        return None
    values = _values(sound, name)
    earlier = {(each.value, each.era) for each in values[:-1]}
    never_varied = len(earlier) == len({era for _, era in earlier})
    repeats = {each.id for (last, _), (each, _) in pairwise(sound) if each.repeats(last)}
    distinct = [each for each in values if each.id not in repeats] or values[-1:]
    return Trail(distinct, fixed=never_varied and len(values) > OWN_HISTORY)


def _values(sound: Sequence[tuple[Observation, int]], name: str) -> list[Value]:
    values = []
    for each, era in sound:
        value = each.values.get(name)
        if value is not None:
            size, variance = each.sizes.get(name), each.variances.get(name)
            values.append(Value(each.id, value, era, size, variance, each.day.weekday() >= 5))
    return without_strays(values)


def under_newest_judgments(history: list[Observation]) -> list[Observation]:
    """Moves earlier values by what each later change of judgments was worth."""
    moved: list[Observation] = []
    offsets: dict[str, float] = {}
    for each in reversed(history):
        if offsets:
            values = {
                n: None if v is None else v + offsets.get(n, 0) for n, v in each.values.items()
            }
            moved.append(replace(each, values=values, sizes={}))
        else:
            moved.append(each)
        if each.shift is None:
            break
        for name, shift in each.shift.items():
            offsets[name] = offsets.get(name, 0) + shift
    return moved[::-1]


def eras_of(history: list[Observation], name: str) -> list[list[float]]:
    """A measure's sound values, oldest first, apart wherever the usual level was reset."""
    whole = [(each, era) for each, era in sound_among(history) if not each.status.lacking]
    values = _values(whole, name)
    eras: dict[int, list[float]] = defaultdict(list)
    for each in values:
        if (each.size or 0) >= _COMPARABLE_SIZE * (values[-1].size or 0) or each.size is None:
            eras[each.era].append(each.value)
    return [*eras.values()]
