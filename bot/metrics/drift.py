"""Whether a series has changed, judged against its own recent noise.

Each night's status follows from the nights before it and their statuses, so a drop is carried
forward for as long as it lasts, and judging a night never needs more than a window of history.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import fsum, sqrt
from statistics import NormalDist, fmean, median

FEWEST_EARLIER, MOST_EARLIER, LONGEST_TESTED = 7, 30, 3
WINDOW = MOST_EARLIER + LONGEST_TESTED
ALPHA = 0.001
SMALLEST_CHANGE = 0.01
NOISE_FLOOR = 0.001
BINOMIAL_WEIGHT = 10
NIGHTS_TO_RECOVER = 2
NIGHTS_TO_SETTLE = 3
UNANSWERED = "unanswered"
"""The key, among a night's values, of the share of queries with no results."""

_Z_ALPHA = NormalDist().inv_cdf(1 - ALPHA)


class State(StrEnum):
    LEARNING = "learning"
    STEADY = "steady"
    DROPPED = "dropped"
    IMPROVED = "improved"
    BROKEN = "broken"


@dataclass(frozen=True)
class Episode:
    """A departure from the usual level, from the night that it began."""

    measure: str
    onset: int
    usual: float
    change: float
    noise: float
    nights: int
    nights_back: int = 0


@dataclass(frozen=True)
class Level:
    usual: float
    noise: float

    def is_far_above(self, value: float) -> bool:
        return self.usual - value >= max(SMALLEST_CHANGE, _Z_ALPHA * self.noise)


@dataclass(frozen=True)
class DriftStatus:
    state: State = State.LEARNING
    episode: Episode | None = None
    """It outlasts a broken night, which says nothing of quality."""
    broken_since: int | None = None
    new_level_from: int | None = None
    """Set on the night when a change became the usual level: where that level began."""
    recovered_from: int | None = None
    levels: Mapping[str, Level] | None = None
    """Where each judged measure stood before a drop. A long drop fills the whole window, so these
    are kept until there are enough sound nights again."""

    @property
    def alarming(self) -> bool:
        return self.state in (State.DROPPED, State.BROKEN)

    @property
    def onset(self) -> int | None:
        return self.broken_since or (self.episode.onset if self.episode else None)


@dataclass(frozen=True)
class Observation:
    """One evaluation of a series, as the detector sees it."""

    id: int
    values: Mapping[str, float | None]
    sizes: Mapping[str, int] = field(default_factory=dict)
    """The sample size behind each value that is a proportion."""
    shift: Mapping[str, float] | None = field(default_factory=dict)
    """How much a change of judgments since the night before moved each value. None: unknown."""
    accepted: bool = False
    status: DriftStatus = DriftStatus()


def assess(
    earlier: Sequence[Observation], night: Observation, measures: Sequence[str]
) -> DriftStatus:
    """How `night` stands after the `earlier` nights of its series, which come oldest first."""
    nights = _under_newest_judgments([*earlier[-WINDOW:], night])
    last = nights[-2].status if len(nights) > 1 else DriftStatus()
    shift = night.shift or {}
    episode = last.episode
    if episode:
        episode = replace(episode, usual=episode.usual + shift.get(episode.measure, 0))
    levels = {
        n: Level(at.usual + shift.get(n, 0), at.noise) for n, at in (last.levels or {}).items()
    }

    if night.accepted:
        return DriftStatus(State.STEADY, new_level_from=episode.onset if episode else night.id)
    if _is_broken(nights):
        return DriftStatus(
            State.BROKEN, episode, last.broken_since or night.id, levels=levels or None
        )
    if episode and episode.change < 0:
        return _follow_drop(episode, levels, night)
    trails = [trail for name in measures if (trail := _Trail.of(nights, name))]
    if trails or not levels:
        return _test(trails)
    fallen = _fallen(levels, night, onset=night.id)
    return DriftStatus(State.DROPPED if fallen else State.STEADY, fallen, levels=levels)


def _test(trails: Sequence["_Trail"]) -> DriftStatus:
    found = [episode for trail in trails if (episode := trail.departure())]
    if not found:
        return DriftStatus(State.STEADY if trails else State.LEARNING)
    worst = min(found, key=lambda episode: (episode.change > 0, -abs(episode.change)))
    if worst.change < 0:
        levels = {each.measure: level for each in trails if (level := each.level(worst.nights))}
        return DriftStatus(State.DROPPED, worst, levels=levels)
    # One lucky night must not become the level that later nights are held to.
    settled = worst.nights >= NIGHTS_TO_SETTLE
    return DriftStatus(State.IMPROVED, worst, new_level_from=worst.onset if settled else None)


def far_more_unanswered(now: float, usual: float) -> bool:
    return now - usual > 0.0999 and now >= 2 * usual


def _under_newest_judgments(nights: list[Observation]) -> list[Observation]:
    """Moves earlier values by what each later change of judgments was worth."""
    moved: list[Observation] = []
    offsets: dict[str, float] = {}
    for night in reversed(nights):
        values = night.values
        if offsets:
            values = {
                name: None if value is None else value + offsets.get(name, 0)
                for name, value in values.items()
            }
        moved.append(replace(night, values=values) if offsets else night)
        if night.shift is None:
            break
        for name, shift in night.shift.items():
            offsets[name] = offsets.get(name, 0) + shift
    return moved[::-1]


def _is_broken(nights: list[Observation]) -> bool:
    *earlier, night = nights
    if (now := night.values.get(UNANSWERED)) is None or not earlier:
        return False
    shares: list[float] = []
    for other in earlier:
        if other.accepted:
            shares.clear()
        if other.status.state is not State.BROKEN:
            shares.append(other.values.get(UNANSWERED) or 0.0)
    return far_more_unanswered(now, median(shares) if shares else 0.0)


def _follow_drop(episode: Episode, levels: Mapping[str, Level], night: Observation) -> DriftStatus:
    def dropped(now: Episode) -> DriftStatus:
        return DriftStatus(State.DROPPED, now, levels=levels)

    if (value := night.values.get(episode.measure)) is None:
        return dropped(episode)
    change = value - episode.usual
    if change <= min(episode.change / 2, -SMALLEST_CHANGE / 2):
        nights = episode.nights + 1
        mean = episode.change + (change - episode.change) / nights
        return dropped(replace(episode, change=mean, nights=nights, nights_back=0))
    # Back above halfway may still be far below usual, or have been bought with another measure.
    if fallen := _fallen(levels, night, episode.onset):
        return dropped(fallen)
    if episode.nights_back + 1 < NIGHTS_TO_RECOVER:
        return dropped(replace(episode, nights_back=episode.nights_back + 1))
    return DriftStatus(State.STEADY, recovered_from=episode.onset, levels=levels)


def _fallen(levels: Mapping[str, Level], night: Observation, onset: int) -> Episode | None:
    """The measure that is furthest below its level, if any is far below."""
    episodes = [
        Episode(name, onset, level.usual, value - level.usual, level.noise, nights=1)
        for name, level in levels.items()
        if (value := night.values.get(name)) is not None and level.is_far_above(value)
    ]
    return min(episodes, key=lambda episode: episode.change, default=None)


@dataclass(frozen=True)
class _Trail:
    """One measure's sound values, oldest first. A new era starts wherever the level was reset."""

    measure: str
    ids: list[int]
    values: list[float]
    eras: list[int]
    size: int | None

    @classmethod
    def of(cls, nights: list[Observation], name: str) -> "_Trail | None":
        resets = {night.status.new_level_from for night in nights}
        # A drop that was accepted is the new level. One that recovered is no guide to the usual.
        recovered = {night.status.recovered_from for night in nights} - {None}
        ids, values, eras, era, in_past_drop = [], [], [], 0, False
        for night in nights:
            status = night.status
            era += night.id in resets
            in_past_drop = not status.recovered_from and (
                in_past_drop or night.id in recovered or status.onset in recovered
            )
            value = night.values.get(name)
            if value is not None and status.state is not State.BROKEN and not in_past_drop:
                ids.append(night.id)
                values.append(value)
                eras.append(era)
        if len(values) <= FEWEST_EARLIER or ids[-1] != nights[-1].id:
            return None
        return cls(name, ids, values, eras, nights[-1].sizes.get(name))

    def departure(self) -> Episode | None:
        """Tests the last one, two and three nights against those before. The best split wins."""
        longest = min(LONGEST_TESTED, len(self.values) - FEWEST_EARLIER)
        splits = [split for n in range(1, longest + 1) if (split := self._split(n))]
        return max(splits, key=lambda split: split[0])[1] if splits else None

    def level(self, nights: int) -> Level | None:
        """As it was before the last so many nights."""
        groups = self._eras_before(nights)
        if not (before := groups.get(self.eras[-1])):
            return None
        return Level(fmean(before), self._noise([*groups.values()], fmean(before))[0])

    def _eras_before(self, nights: int) -> dict[int, list[float]]:
        span = slice(max(0, len(self.values) - nights - MOST_EARLIER), -nights)
        groups: dict[int, list[float]] = defaultdict(list)
        for era, value in zip(self.eras[span], self.values[span], strict=True):
            groups[era].append(value)
        return groups

    def _split(self, nights: int) -> tuple[float, Episode] | None:
        groups = self._eras_before(nights)
        if not (before := groups.get(self.eras[-1])):
            return None
        recent, usual = self.values[-nights:], fmean(before)
        change = fmean(recent) - usual
        newest = (recent[-1] - usual) * (1 if change > 0 else -1)
        if abs(change) < SMALLEST_CHANGE or newest < abs(change) / 2:
            return None
        noise, freedom = self._noise([*groups.values(), recent], usual)
        t = abs(change) / (noise * sqrt(1 / len(before) + 1 / nights))
        if not _significant(t, freedom):
            return None
        return t, Episode(self.measure, self.ids[-nights], usual, change, noise, nights)

    def _noise(self, groups: list[list[float]], usual: float) -> tuple[float, int]:
        """The pooled deviation, and its degrees of freedom."""
        means = [fmean(group) for group in groups]
        squares = fsum((v - m) ** 2 for g, m in zip(groups, means, strict=True) for v in g)
        freedom = max(1, sum(len(group) - 1 for group in groups))
        binomial = usual * (1 - usual) / self.size if self.size else 0.0
        # Counts that vary like fresh samples tell us their noise; a fixed test set varies far less.
        if 0 < binomial / 4 < squares / freedom:
            squares += BINOMIAL_WEIGHT * binomial
            freedom += BINOMIAL_WEIGHT
        return max(NOISE_FLOOR, sqrt(squares / freedom)), freedom


def _significant(t: float, freedom: int) -> bool:
    if t < _Z_ALPHA:  # true of most nights, which then never wait for SciPy to load
        return False
    from scipy.special import stdtr

    return bool(stdtr(freedom, -t) < ALPHA)
