"""Everything that a gate's checks look at, as values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from bot.cases.noise import Noise
from bot.cases.sides import LikeForLike
from bot.metrics.direction import Directions
from bot.metrics.drift_status import DriftStatus
from bot.metrics.units import Unit
from bot.values.scores import RunDetails

Measures: TypeAlias = Mapping[str, float | None]


@dataclass(frozen=True)
class Levels:
    """Two evaluations of which one at least has no cases, as counts have none."""

    before: Measures
    after: Measures

    def values(self, name: str) -> tuple[float | None, float | None]:
        return self.before.get(name), self.after.get(name)


@dataclass(frozen=True)
class Missing:
    """The reference's cases that the build left out, left blank or tried less often."""

    number: int
    of: int
    unit: Unit
    named: str = ""
    """Some of them, as a pull request may show them."""
    are_known: bool = True
    """False if the two can't be paired, so that none can take the worst score."""


@dataclass(frozen=True)
class Standard:
    """An evaluation that the build must be no worse than, beside the build."""

    id: int
    both: LikeForLike | Levels
    on: str = ""
    """Which cases and labels both were scored on, where those are not simply their own."""
    missing: Missing | None = None
    """None unless the build answers for every one of its cases."""
    role: str = ""
    """What it is, unless it is the reference."""


@dataclass(frozen=True)
class Evidence:
    id: int
    values: Measures
    """The build's own."""
    judged: tuple[str, ...]
    directions: Directions = Directions()
    standards: tuple[Standard, ...] = ()
    """The reference comes first."""
    obstacle: str | None = None
    """Why it can't be compared with its reference, or with its baseline."""
    has_a_reference: bool = True
    noise: Mapping[str, Noise] = field(default_factory=dict)
    drift: DriftStatus = DriftStatus()
    """Its own series judges only what was recorded without a gate."""
    run: RunDetails | None = None
    is_accepted: bool = False
    has_relevant: bool = True
    """Without a relevant document, every run scores 0."""
