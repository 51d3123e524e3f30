"""The slices that fail a gate."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from math import sqrt
from statistics import NormalDist

import numpy as np

from bot.cases.noise import Noise, both_ways, variance_of_samples
from bot.cases.pairing import Paired
from bot.cases.sides import Group, LikeForLike, Unpaired, groups_of, slice_measures
from bot.metrics.arrays import Floats
from bot.metrics.direction import Directions, unit_of
from bot.metrics.significance import ROUNDING
from bot.verbs.gate.limits import Limit

_FEWEST_WORSE = 3
_NOISES, _AMONG = 3.3, 6
"""A slice's fall must be this many times its noise if there are up to so many slices. With more,
each is held to as much more as keeps a false alarm in any of them as rare."""


@dataclass(frozen=True)
class FallenSlice:
    name: str
    measure: str
    size: int
    of: int
    before: float
    after: float
    limit: Limit


def fallen_slices(
    both: LikeForLike,
    limits: Mapping[str, Limit],
    noise: Mapping[str, Noise],
    directions: Directions,
) -> list[FallenSlice]:
    """Worst first, each by the first measure in which it fails."""
    fallen: dict[str, FallenSlice] = {}
    for name in slice_measures(both.after, tuple(limits)):
        for each in _fallen_in(both.having(name), name, limits, noise, directions):
            fallen.setdefault(each.name, each)
    return sorted(fallen.values(), key=lambda each: -abs(each.after - each.before))


def _fallen_in(
    both: LikeForLike,
    judged: str,
    limits: Mapping[str, Limit],
    noise: Mapping[str, Noise],
    directions: Directions,
) -> Iterator[FallenSlice]:
    groups = groups_of(both)
    tightest = min(limits.values(), key=lambda each: each.amount)

    @cache
    def gains(name: str) -> Floats:
        assert isinstance(both, Paired)
        return directions.gain(name, both.parts(name))

    for group in groups:
        inside = group.inside(both)
        name = _checked_by(inside, judged)
        limit, usual = limits.get(group.title_of(name), tightest), noise.get(name, Noise())
        before, after = inside.values(name)
        if before is None or after is None:
            continue
        fall = directions.gain(name, before - after)
        if fall <= limit.amount + ROUNDING:
            continue
        if isinstance(inside, Unpaired):
            variance = variance_of_samples(inside, name)
            are_enough_worse = fall / unit_of(name, before) * inside.after.how_many >= _FEWEST_WORSE
        else:
            own = directions.gain(name, inside.parts(name))
            variance = max(both_ways(own), _variance_by_the_rest(gains(name), group, usual))
            are_enough_worse = (own < 0).sum() >= min(_FEWEST_WORSE, _counted(own))
        if are_enough_worse and fall > _noises(len(groups)) * sqrt(variance):
            sizes = inside.after.how_many, both.after.how_many
            yield FallenSlice(group.name, group.title_of(name), *sizes, before, after, limit)


def _checked_by(inside: LikeForLike, judged: str) -> str:
    """A slice in which nothing is flagged any more has no precision. Recall says what it lost."""
    was_undefined, is_undefined = (value is None for value in inside.values(judged))
    return "recall" if is_undefined and not was_undefined else judged


def _variance_by_the_rest(gains: Floats, group: Group, usual: Noise) -> float:
    """Of a slice whose cases moved as the series' usually do, or as the build's others did."""
    everyone, inside = _counted(gains), _counted(gains[group.new])
    churn = both_ways(np.delete(gains, group.new)) * everyone / max(1, everyone - inside)
    shared_by_all = max(0.0, usual.of_nights - usual.of_cases)
    return max(usual.of_cases, churn) * everyone / max(1, inside) + shared_by_all


def _counted(parts: Floats) -> int:
    return int((~np.isnan(parts)).sum())


def _noises(slices: int) -> float:
    normal = NormalDist()
    return -normal.inv_cdf(normal.cdf(-_NOISES) * _AMONG / max(_AMONG, slices))
