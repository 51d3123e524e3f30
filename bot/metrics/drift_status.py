"""Where an evaluation stands in its series, as `drift.py` works it out and each one keeps it."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum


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
    evidence: float = 0.0
    """That the level is back: a log-likelihood ratio, summed while it stays above 0."""

    def scaled(self, factor: float) -> "Episode":
        return replace(
            self,
            usual=self.usual * factor,
            change=self.change * factor,
            noise=self.noise * abs(factor),
        )


@dataclass(frozen=True)
class Level:
    usual: float
    noise: float

    def scaled(self, factor: float) -> "Level":
        return Level(self.usual * factor, self.noise * abs(factor))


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
    dips: tuple[tuple[dt.date, float], ...] = ()
    """The day and the size of the series' last few flukes."""
    unconfirmed: Episode | None = None
    """A fall that may be a fluke. The next evaluation will tell, and until then it is unknown."""
    slice: str | None = None
    """A slice that has dropped, whether or not the mean has."""
    anchors: Mapping[str, Level] | None = None
    """Where each deciding measure stood once its level was first known. A slide that is too slow
    to show within the window shows against these."""
    unchecked: tuple[str, ...] = ()
    """Deciding measures that have no direction, or are `lacking`."""
    lacking: tuple[str, ...] = ()
    """Those that have lost their value, or many of the cases that it used to rest on."""
    asks_traffic: bool = False
    """It has dropped if its cases are traffic, and not if they are a test set. Nobody has said."""

    @property
    def alarming(self) -> bool:
        return self.state in (State.DROPPED, State.BROKEN)

    @property
    def is_sound(self) -> bool:
        return not (self.alarming or self.unconfirmed or self.lacking)

    @property
    def onset(self) -> int | None:
        return self.broken_since or (self.episode.onset if self.episode else None)


def scaled_status(status: DriftStatus, factors: Mapping[str, float]) -> DriftStatus:
    """With each of these measures' figures multiplied."""

    def of_episode(episode: Episode | None) -> Episode | None:
        return episode.scaled(factors.get(episode.measure, 1)) if episode else None

    def of_levels(levels: Mapping[str, Level] | None) -> dict[str, Level] | None:
        if levels is None:
            return None
        return {name: level.scaled(factors.get(name, 1)) for name, level in levels.items()}

    return replace(
        status,
        episode=of_episode(status.episode),
        unconfirmed=of_episode(status.unconfirmed),
        levels=of_levels(status.levels),
        anchors=of_levels(status.anchors),
    )
