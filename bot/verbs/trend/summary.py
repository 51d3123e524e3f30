"""How one line of a trend moved, in a few words."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median

from bot.cards import numbers
from bot.cards.card import Mark
from bot.cards.drift import mark_of
from bot.metrics.drift_status import DriftStatus
from bot.metrics.significance import NEGLIGIBLE
from bot.translation import say
from bot.verbs.trend.labels import hidden_newest
from bot.verbs.trend.result import TrendLine, TrendLines

_MEASURES_TOLD = 3
_PLAINLY_MOVED = 0.05
"""A line that has moved this far is not called steady, though its newest points may be."""
_MOST_OF_IT = 0.5


def summary(trend: TrendLines, line: TrendLine) -> tuple[Mark | None, str]:
    """Of the window, in the measures that are drawn."""
    values = {name: _known_values(trend, line, name) for name in trend.measures[:_MEASURES_TOLD]}
    if line.suite.scratch:
        return None, ", ".join(_extent(name, each) for name, each in values.items())
    said = ", ".join(_movement(name, each) for name, each in values.items())
    if line.newest is None or trend.request.rescore:
        return None, said
    mark = mark_of(line.newest)
    if mark is Mark.GOOD and all(map(_has_held, values.values())):
        last = {name: each[-1] for name, each in values.items()}
        return mark, say("steady, at {named}", named=numbers.named(last, [*values]))
    return mark if _shows_its_news(line.newest.shown_drift, values) else None, said


def _shows_its_news(drift: DriftStatus, told: Mapping[str, Sequence[float]]) -> bool:
    """Whether a drop or a rise that is open began in the window, in a measure that is told."""
    episode = drift.episode
    if episode is None or episode.slice or not told.get(episode.measure):
        return False
    values = told[episode.measure]
    return (values[-1] - values[0]) / (episode.change or 1) > _MOST_OF_IT


def _known_values(trend: TrendLines, line: TrendLine, name: str) -> list[float]:
    points = [*line.points, *filter(None, [hidden_newest(trend, line)])]
    return [point.like_for_like(name) for point in points if name in point.measures]


def _extent(name: str, values: Sequence[float]) -> str:
    """A channel's own suite may hold unrelated sums, which neither rise nor fall."""
    if len({*values}) < 2:
        return _movement(name, values[:1])
    low, high = numbers.shown(name, min(values)), numbers.shown(name, max(values))
    return say("{name} was between {low} and {high}", name=name, low=low, high=high)


def _has_held(values: Sequence[float]) -> bool:
    """Whether it ends no further from its start than it moves from one point to the next."""
    if not values:
        return False
    steps = [abs(after - before) for before, after in pairwise(values)]
    wobble = min(_PLAINLY_MOVED, 3 * median(steps or [0]))
    return abs(values[-1] - values[0]) < max(NEGLIGIBLE, wobble)


def _movement(name: str, values: Sequence[float]) -> str:
    if not values:
        return say("{name} has no values", name=name)
    last = numbers.shown(name, values[-1])
    if len(values) == 1:
        return say("{name} is {last}", name=name, last=last)
    ends_as_it_began = numbers.shown(name, values[0]) == last
    has_varied = numbers.is_visible(name, max(values) - min(values))
    if ends_as_it_began and has_varied:
        return say("{name} is back at {last}", name=name, last=last)
    return numbers.movement(name, values[0], values[-1])
