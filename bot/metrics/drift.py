"""Whether a series has changed: the states that it passes through. `departure.py` has the test.

Each evaluation's status follows from those before it and their statuses, so a drop is carried
forward for as long as it lasts, and judging one never needs more than a window of history.
"""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import NormalDist, median

from bot.metrics.departure import (
    ALPHA,
    MOST_EARLIER,
    NOISE_FLOOR,
    OWN_HISTORY,
    SMALLEST_CHANGE,
    SPLITS,
    Trail,
    Value,
)

WINDOW = MOST_EARLIER + max(SPLITS)
TIMES_TO_RECOVER = 2
TIMES_TO_SETTLE = 3
UNANSWERED = "unanswered"
"""The key, among an observation's values, of the share of queries with no results."""
_FAR = NormalDist().inv_cdf(1 - ALPHA)
_BEYOND_DOUBT = 6
"""A drop of this many deviations was no part of the noise, even if it went away by itself."""


class State(StrEnum):
    LEARNING = "learning"
    STEADY = "steady"
    DROPPED = "dropped"
    IMPROVED = "improved"
    BROKEN = "broken"


@dataclass(frozen=True)
class Episode:
    """A departure from the usual level, from the evaluation where it began."""

    measure: str
    onset: int
    usual: float
    change: float
    noise: float
    nights: int
    """How many evaluations it has lasted. This and the next are stored under these names."""
    nights_back: int = 0
    gradual: bool = False
    slice: str | None = None
    """Set if its figures are those of one slice."""


@dataclass(frozen=True)
class Level:
    usual: float
    noise: float

    def is_far_above(self, value: float) -> bool:
        return self.usual - value >= max(SMALLEST_CHANGE, _FAR * self.noise)


@dataclass(frozen=True)
class DriftStatus:
    state: State = State.LEARNING
    episode: Episode | None = None
    """It outlasts a broken run, which says nothing of quality."""
    broken_since: int | None = None
    new_level_from: int | None = None
    """Set when a change became the usual level: where that level began."""
    recovered_from: int | None = None
    levels: Mapping[str, Level] | None = None
    """Where each deciding measure stood before a drop. A long drop fills the whole window, so these
    are kept until there are enough sound evaluations again."""
    was_noise: bool = False
    """The drop that has just ended was small enough to be part of the series' usual variation."""
    fluke: float | None = None
    """The size of a drop that has just ended after one evaluation."""
    unconfirmed: Episode | None = None
    """A fall like an earlier fluke. The next evaluation will tell, and until then it is unknown."""
    slice: str | None = None
    """A slice that has dropped, whether or not the mean has."""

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
    day: dt.date
    values: Mapping[str, float | None]
    sizes: Mapping[str, int] = field(default_factory=dict)
    """The sample size behind each value that is a proportion."""
    variances: Mapping[str, float] = field(default_factory=dict)
    """Each value's sampling variance, going by how its cases changed since the last one."""
    shift: Mapping[str, float] | None = field(default_factory=dict)
    """How much a change of judgments since the one before moved each value. None: unknown."""
    accepted: bool = False
    status: DriftStatus = DriftStatus()

    def repeats(self, last: "Observation") -> bool:
        """The same result on the same day is the same evidence."""
        return (
            self.day == last.day
            and self.values == last.values
            and self.shift == {}
            and not self.accepted
        )


def adds_nothing(last: Observation, new: Observation) -> bool:
    """Whether later evaluations can be judged without `new`, whose status is known."""
    settled = new.status.state is not State.LEARNING
    return settled and new.repeats(last) and new.status == last.status


def assess(
    earlier: Sequence[Observation], new: Observation, measures: Sequence[str]
) -> DriftStatus:
    """How `new` stands after the `earlier` evaluations of its series, which come oldest first."""
    history = _under_newest_judgments([*earlier[-WINDOW:], new])
    last = history[-2].status if len(history) > 1 else DriftStatus()
    shift, episode = new.shift or {}, last.episode
    if episode:
        episode = replace(episode, usual=episode.usual + shift.get(episode.measure, 0))
    levels = {
        n: Level(at.usual + shift.get(n, 0), at.noise) for n, at in (last.levels or {}).items()
    }
    if new.accepted:
        return DriftStatus(State.STEADY, new_level_from=episode.onset if episode else new.id)
    if len(history) > 1 and new.repeats(history[-2]) and not _awaits_another(last):
        return _repeated(last)
    if _is_broken(history):
        return DriftStatus(
            State.BROKEN, episode, last.broken_since or new.id, levels=levels or None
        )
    if episode and episode.change < 0:
        return _follow_drop(_reshaped(episode, history), levels, new)
    sound = _sound(history)
    if len(sound) > OWN_HISTORY or not levels:
        return _test(history, sound, measures)
    fallen = _fallen(levels, new, onset=new.id)
    return DriftStatus(State.DROPPED if fallen else State.STEADY, fallen, levels=levels)


def far_more_unanswered(now: float, usual: float) -> bool:
    return now == 1 or (now - usual > 0.0999 and now >= 2 * usual)


def _awaits_another(status: DriftStatus) -> bool:
    mending = status.episode is not None and status.episode.nights_back > 0
    return mending or status.unconfirmed is not None or status.state is State.LEARNING


def _repeated(last: DriftStatus) -> DriftStatus:
    """A repeat is no evidence. But where nothing ever varies a rise was no luck, so it settles."""
    rise = last.episode
    if last.state is not State.IMPROVED or rise is None or rise.noise > NOISE_FLOOR:
        return last
    if last.new_level_from:
        return DriftStatus(State.STEADY)
    rise = replace(rise, nights=rise.nights + 1)
    settled = rise.nights >= TIMES_TO_SETTLE
    return replace(last, episode=rise, new_level_from=rise.onset if settled else None)


def _test(
    history: list[Observation], sound: list[tuple[Observation, int]], measures: Sequence[str]
) -> DriftStatus:
    trails = {name: trail for name in measures if (trail := _trail(sound, name))}
    alpha = ALPHA * min(1, 2 / len(measures))
    found = [
        Episode(name, each.onset, each.usual, each.change, each.noise, each.length, 0, each.gradual)
        for name, trail in trails.items()
        if (each := trail.departure(alpha))
    ]
    known = any(
        sum(each.values.get(name) is not None for each, _ in sound) > OWN_HISTORY for name in trails
    )
    calm = State.STEADY if known else State.LEARNING
    worst = min(found, key=lambda each: (each.change > 0, -abs(each.change)), default=None)
    if worst is None or (worst.change > 0 and not known):
        return DriftStatus(calm)
    if worst.change > 0:
        # One lucky evaluation must not become the level that later ones are held to.
        settled = worst.nights >= TIMES_TO_SETTLE
        return DriftStatus(State.IMPROVED, worst, new_level_from=worst.onset if settled else None)
    if _may_be_a_fluke(worst, history):
        return DriftStatus(calm, unconfirmed=worst, fluke=-worst.change)
    levels = {
        name: Level(*level)
        for name, trail in trails.items()
        if (level := trail.level(worst.nights))
    }
    return DriftStatus(State.DROPPED, worst, levels=levels)


def _may_be_a_fluke(fall: Episode, history: list[Observation]) -> bool:
    *earlier, _ = history
    if fall.nights > 1 or earlier[-1].status.unconfirmed:
        return False
    return any(-fall.change < 2 * each.status.fluke for each in earlier if each.status.fluke)


def _sound(history: list[Observation]) -> list[tuple[Observation, int]]:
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


def _trail(sound: list[tuple[Observation, int]], name: str) -> Trail | None:
    if sound[-1][0].values.get(name) is None:
        return None
    values, levels, last = [], [], None
    for each, era in sound:
        if (value := each.values.get(name)) is not None:
            levels.append((value, era))
            if last is None or not each.repeats(last):
                size, variance = each.sizes.get(name), each.variances.get(name)
                values.append(Value(each.id, value, era, size, variance, each.day.weekday() >= 5))
        last = each
    earlier = levels[:-1]
    never_varied = len(set(earlier)) == len({era for _, era in earlier})
    return Trail(values, fixed=never_varied and len(earlier) >= OWN_HISTORY)


def _under_newest_judgments(history: list[Observation]) -> list[Observation]:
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


def _matches_nothing(run: Observation) -> bool:
    return run.values.get("AP") == 0 and run.values.get("Judged@10") == 0


def _is_broken(history: list[Observation]) -> bool:
    *earlier, new = history
    if (now := new.values.get(UNANSWERED)) is None:
        return False
    if _matches_nothing(new) and not all(map(_matches_nothing, earlier)):
        last = earlier[-1]
        is_usual_now = _matches_nothing(last) and last.status.state is not State.BROKEN
        return not (last.accepted or is_usual_now)
    shares: list[float] = []
    for other in earlier:
        if other.accepted:
            shares.clear()
        if other.status.state is not State.BROKEN:
            shares.append(other.values.get(UNANSWERED) or 0.0)
    usual = median(shares) if shares else 0.0
    return far_more_unanswered(now, usual if earlier else now)


def _reshaped(episode: Episode, history: list[Observation]) -> Episode:
    """Whether a drop is a step or a slide grows clearer while its beginning is still in view."""
    if episode.nights > MOST_EARLIER - OWN_HISTORY:
        return episode
    trail = _trail(_sound(history), episode.measure)
    return replace(episode, gradual=trail.slide_length() is not None) if trail else episode


def _follow_drop(episode: Episode, levels: Mapping[str, Level], new: Observation) -> DriftStatus:
    def dropped(now: Episode) -> DriftStatus:
        return DriftStatus(State.DROPPED, now, levels=levels)

    if (value := new.values.get(episode.measure)) is None:
        return dropped(episode)
    change = value - episode.usual
    if change <= min(episode.change / 2, -SMALLEST_CHANGE / 2):
        length = episode.nights + 1
        mean = episode.change + (change - episode.change) / length
        return dropped(replace(episode, change=mean, nights=length, nights_back=0))
    # Back above halfway may still be far below usual, or have been bought with another measure.
    if fallen := _fallen(levels, new, episode.onset):
        return dropped(replace(fallen, nights=episode.nights + 1))
    if episode.nights_back + 1 < TIMES_TO_RECOVER:
        return dropped(replace(episode, nights_back=episode.nights_back + 1))
    return DriftStatus(
        State.STEADY,
        recovered_from=episode.onset,
        levels=levels,
        was_noise=episode.nights > 1 and -episode.change < _BEYOND_DOUBT * episode.noise,
        fluke=-episode.change if episode.nights == 1 and episode.noise > NOISE_FLOOR else None,
    )


def _fallen(levels: Mapping[str, Level], new: Observation, onset: int) -> Episode | None:
    """The measure that is furthest below its level, if any is far below."""
    episodes = [
        Episode(name, onset, level.usual, value - level.usual, level.noise, nights=1)
        for name, level in levels.items()
        if (value := new.values.get(name)) is not None and level.is_far_above(value)
    ]
    return min(episodes, key=lambda episode: episode.change, default=None)
