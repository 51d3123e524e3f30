"""Whether a series has changed: the states that it passes through. `departure.py` has the test.

Each evaluation's status follows from those before it and their statuses, so a drop is carried
forward for as long as it lasts, and judging one never needs more than a window of history.
"""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist

from bot.metrics import significance
from bot.metrics.completeness import is_broken, is_lacking
from bot.metrics.departure import (
    ALPHA,
    MOST_EARLIER,
    NOISE_FLOOR,
    OWN_HISTORY,
    SMALLEST_CHANGE,
    Departure,
    Trail,
)
from bot.metrics.direction import Directions
from bot.metrics.drift_status import DriftStatus, Episode, Level, State, scaled_status
from bot.metrics.measures import measure
from bot.metrics.observations import (
    WINDOW,
    Observation,
    factors_for,
    scaled,
    sound_among,
    trail_of,
    under_newest_judgments,
)
from bot.metrics.recovery import followed, is_over

TIMES_TO_SETTLE = 3
_FAR = NormalDist().inv_cdf(1 - ALPHA)
_BEYOND_DOUBT = 6
"""A drop of this many deviations was no part of the noise, even if it went away by itself."""
_CLEAR_RISE = 2.5
"""In deviations. A smaller rise may be luck, and as the usual level would make a lasting drop."""
_PLAIN_FIRST_FALL = 0.15
"""A second evaluation that lost less than this share waits for a third: the first may be luck."""
_A_HABIT = 2
"""After so many dips of one night, another like them waits for a second night."""
_HABITS_LAST = dt.timedelta(days=100)
_LATELY, _MODEST = 20, 15
"""One dip among so many evaluations is enough, for a fall of under so many deviations."""
_SLID = 2
"""A month's mean this many deviations from its anchor has moved, though the level wanders."""


def adds_nothing(last: Observation, new: Observation) -> bool:
    """Whether later evaluations can be judged without `new`, whose status is known."""
    settled = new.status.state is not State.LEARNING
    return settled and new.repeats(last) and new.status == last.status


def assess(
    earlier: Sequence[Observation],
    new: Observation,
    measures: Sequence[str],
    directions: Directions = Directions(),
    traffic: bool | None = False,
) -> DriftStatus:
    """How `new` stands after the `earlier` evaluations of its series, which come oldest first.

    If nobody has said whether its cases are `traffic`, it is not fine where that would be a drop.
    """
    history = [*earlier[-WINDOW:], new]
    if traffic:
        return _status([each.as_traffic() for each in history], measures, directions)
    status = _status(history, measures, directions)
    if traffic is None and not status.alarming and _may_be_a_drop(history, measures, directions):
        return replace(status, state=State.LEARNING, unchecked=tuple(measures), asks_traffic=True)
    return status


def _may_be_a_drop(
    history: list[Observation], measures: Sequence[str], directions: Directions
) -> bool:
    """Whether it would be one in traffic. Once that has been asked, it stays asked."""
    *earlier, new = history
    if new.accepted or not earlier:
        return False
    if earlier[-1].status.asks_traffic:
        return True
    if new.arrivals is None:
        return False
    return _status([each.as_traffic() for each in history], measures, directions).alarming


def _status(
    history: list[Observation], measures: Sequence[str], directions: Directions
) -> DriftStatus:
    undirected = directions.lacking(measures)
    judged = [name for name in measures if name not in undirected]
    factors = factors_for(history, judged, directions)
    if factors or undirected:
        history = [scaled(each, factors, undirected) for each in history]
    status = _with_its_dips(_assess(under_newest_judgments(history), judged), history)
    status = scaled_status(status, {name: 1 / factor for name, factor in factors.items()})
    if status.episode:
        status = replace(status, episode=_from_a_reachable_level(status.episode))
    lacking = tuple(name for name in judged if is_lacking(history, name))
    unchecked = (*undirected, *lacking)
    if unchecked and not status.alarming:
        status = replace(status, state=State.LEARNING)
    return replace(status, unchecked=unchecked, lacking=lacking)


def _assess(history: list[Observation], measures: Sequence[str]) -> DriftStatus:
    new = history[-1]
    last = _last_status(history)
    shift = new.shift or {}
    episode = last.episode
    if episode:
        usual = _reachable(episode.measure, episode.usual + shift.get(episode.measure, 0))
        episode = replace(episode, usual=usual)
    levels = _moved(last.levels, shift)
    anchors = _moved(last.anchors, shift) if new.shift is not None else None

    if new.accepted:
        return DriftStatus(State.STEADY, new_level_from=episode.onset if episode else new.id)
    if len(history) > 1 and new.repeats(history[-2]) and not _awaits_another(last):
        return _repeated(last)
    if is_broken(history):
        since = last.broken_since or new.id
        return DriftStatus(State.BROKEN, episode, since, levels=levels, anchors=anchors)
    if episode and episode.change < 0:
        status = _follow_drop(_reshaped(episode, history), levels or {}, new)
        return replace(status, anchors=anchors)
    sound = sound_among(history)
    if levels and len(sound) <= OWN_HISTORY:
        fallen = _fallen(levels, new, onset=new.id)
        state = State.DROPPED if fallen else State.STEADY
        return DriftStatus(state, fallen, levels=levels, anchors=anchors)
    trails = {name: trail for name in measures if (trail := trail_of(sound, name))}
    status = _test(history, sound, trails, len(measures))
    return _against_anchors(status, trails, anchors or {})


def _last_status(history: list[Observation]) -> DriftStatus:
    """Of the one before the newest."""
    return history[-2].status if len(history) > 1 else DriftStatus()


def _moved(
    levels: Mapping[str, Level] | None, shift: Mapping[str, float]
) -> dict[str, Level] | None:
    if not levels:
        return None
    return {
        name: Level(_reachable(name, level.usual + shift.get(name, 0)), level.noise)
        for name, level in levels.items()
    }


def _reachable(name: str, level: float) -> float:
    """A change of judgments can add more to a dropped score than it would have to a sound one."""
    return level if measure(name).is_own else min(level, 1.0)


def _from_a_reachable_level(episode: Episode) -> Episode:
    usual = _reachable(episode.measure, episode.usual)
    return replace(episode, usual=usual, change=episode.change + (episode.usual - usual))


def _against_anchors(
    status: DriftStatus, trails: Mapping[str, Trail], anchors: Mapping[str, Level]
) -> DriftStatus:
    """A level that has crept down from its anchor is a drop, however slowly it went."""
    if status.new_level_from:
        return status
    if status.state is State.DROPPED and status.episode:
        return replace(status, episode=_from_its_anchor(status.episode, anchors), anchors=anchors)
    kept = dict(anchors)
    slides = []
    for name, trail in trails.items():
        month = trail.last_month() if status.episode is None else None
        if month is None:
            continue
        anchor = kept.setdefault(name, Level(month.mean, month.noise))
        change = month.mean - anchor.usual
        noise = max(anchor.noise, month.noise)
        if abs(change) < max(SMALLEST_CHANGE, _SLID * noise):
            continue
        if change > 0:
            kept[name] = Level(month.mean, month.noise)
        else:
            slides.append(
                Episode(name, month.first, anchor.usual, change, noise, MOST_EARLIER, gradual=True)
            )
    if slides:
        worst = min(slides, key=lambda each: each.change)
        return DriftStatus(State.DROPPED, worst, levels=kept, anchors=kept)
    return replace(status, anchors=kept) if kept else status


def _awaits_another(status: DriftStatus) -> bool:
    mending = status.episode is not None and status.episode.nights_back > 0
    return mending or status.unconfirmed is not None or status.state is State.LEARNING


def _from_its_anchor(drop: Episode, anchors: Mapping[str, Level]) -> Episode:
    """A small drop is noticed late, when its own first values have pulled the usual level down."""
    anchor = anchors.get(drop.measure)
    if anchor is None or anchor.usual <= drop.usual:
        return drop
    return replace(drop, usual=anchor.usual, change=drop.usual + drop.change - anchor.usual)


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
    history: list[Observation],
    sound: list[tuple[Observation, int]],
    trails: Mapping[str, Trail],
    measures: int,
) -> DriftStatus:
    alpha = ALPHA * 2 / max(2, measures)
    found = _episodes({name: trail.departure(alpha) for name, trail in trails.items()})
    if not found:
        as_compare_would = significance.ALPHA / 2 / max(1, measures)
        found = _episodes(
            {name: trail.first_change(as_compare_would) for name, trail in trails.items()}
        )
        falls = [each for each in found if each.change < 0]
        if falls and all(-each.change < _PLAIN_FIRST_FALL * abs(each.usual) for each in falls):
            return DriftStatus(unconfirmed=min(falls, key=lambda each: each.change))
    known = any(
        sum(each.values.get(name) is not None for each, _ in sound) > OWN_HISTORY for name in trails
    )
    calm = State.STEADY if known else State.LEARNING
    worst = min(found, key=lambda each: (each.change > 0, -abs(each.change)), default=None)
    if worst is None:
        return DriftStatus(calm)
    if worst.change > 0:
        new_level_from = worst.onset if _has_settled(worst, history[-1]) else None
        if known:
            return DriftStatus(State.IMPROVED, worst, new_level_from=new_level_from)
        return DriftStatus(calm, new_level_from=new_level_from)
    if _may_be_a_fluke(worst, history):
        return DriftStatus(calm, unconfirmed=worst, fluke=-worst.change)
    levels = {
        name: Level(*level)
        for name, trail in trails.items()
        if (level := trail.level(worst.nights))
    }
    return DriftStatus(State.DROPPED, worst, levels=levels)


def _has_settled(rise: Episode, new: Observation) -> bool:
    """One lucky evaluation must not become the level that later ones are held to. But on the same
    cases a rise beyond doubt was no luck, and to lose it again is a drop."""
    if rise.measure in new.variances and rise.change >= _BEYOND_DOUBT * rise.noise:
        return True
    return rise.nights >= TIMES_TO_SETTLE and rise.change >= _CLEAR_RISE * rise.noise


def _episodes(departures: Mapping[str, Departure | None]) -> list[Episode]:
    return [
        Episode(name, each.onset, each.usual, each.change, each.noise, each.length, 0, each.gradual)
        for name, each in departures.items()
        if each
    ]


def _may_be_a_fluke(fall: Episode, history: list[Observation]) -> bool:
    *earlier, _ = history
    if fall.nights > 1 or earlier[-1].status.unconfirmed:
        return False
    dips = _recent_dips(history)
    has_just_dipped = any(each.status.fluke for each in earlier[-_LATELY:])
    is_modest = -fall.change < _MODEST * fall.noise
    is_a_habit = len(dips) >= _A_HABIT or (has_just_dipped and is_modest)
    return is_a_habit and any(-fall.change < 2 * size for _, size in dips)


def _recent_dips(history: list[Observation]) -> tuple[tuple[dt.date, float], ...]:
    """Of those before the newest."""
    dips = _last_status(history).dips
    return tuple((day, size) for day, size in dips if history[-1].day - day <= _HABITS_LAST)


def _with_its_dips(status: DriftStatus, history: list[Observation]) -> DriftStatus:
    dips, new = _recent_dips(history), history[-1]
    if status.fluke and not new.repeats(history[-2]):
        dips = (*dips, (new.day, status.fluke))[-_A_HABIT:]
    return replace(status, dips=dips)


def _reshaped(episode: Episode, history: list[Observation]) -> Episode:
    """Whether a drop is a step or a slide grows clearer while its beginning is still in view."""
    if episode.nights > MOST_EARLIER - OWN_HISTORY:
        return episode
    trail = trail_of(sound_among(history), episode.measure)
    return replace(episode, gradual=trail.slide_length() is not None) if trail else episode


def _follow_drop(episode: Episode, levels: Mapping[str, Level], new: Observation) -> DriftStatus:
    value = new.values.get(episode.measure)
    if value is None:
        return DriftStatus(State.DROPPED, episode, levels=levels)
    now = followed(episode, value)
    if now.nights_back:
        # Being back may have been bought with another measure.
        fallen = _fallen(levels, new, episode.onset)
        if fallen:
            now = replace(fallen, nights=episode.nights + 1)
    if not is_over(now):
        return DriftStatus(State.DROPPED, now, levels=levels)
    return DriftStatus(
        State.STEADY,
        recovered_from=now.onset,
        levels=levels,
        was_noise=now.nights > 1 and -now.change < _BEYOND_DOUBT * now.noise,
        fluke=-now.change if now.nights == 1 and now.noise > NOISE_FLOOR else None,
    )


def _fallen(levels: Mapping[str, Level], new: Observation, onset: int) -> Episode | None:
    """The measure that is furthest below its level, if any is far below."""
    episodes = []
    for name, level in levels.items():
        value = new.values.get(name)
        if value is not None and level.usual - value >= max(SMALLEST_CHANGE, _FAR * level.noise):
            episodes.append(Episode(name, onset, level.usual, value - level.usual, level.noise, 1))
    return min(episodes, key=lambda episode: episode.change, default=None)
