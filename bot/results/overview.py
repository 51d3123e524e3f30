"""Every suite, with where it stands."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from bot.results.evaluation import Evaluation
from bot.results.paging import Page
from bot.results.suites import Suite

Below: TypeAlias = Mapping[str, tuple[float, float]]
"""Each measure that is past a watch's floor or ceiling: its value, and that limit. For a slice, the
key is such as "recall in heat"."""


@dataclass(frozen=True)
class SuiteSummary:
    suite: Suite
    evaluations: int
    newest: Evaluation | None
    """Of its main series."""
    below: Below
    days_quiet: int | None
    """None unless it has gone a week without an evaluation."""
    week_ago: Evaluation | None = None

    @property
    def needs_attention(self) -> bool:
        drift = self.newest.shown_drift if self.newest else None
        return bool(self.below) or (drift is not None and drift.alarming)

    @property
    def urgency(self) -> tuple[bool, bool, float]:
        """The worst sorts first: what is down, by how far, and then what has gone quiet."""
        drift = self.newest.shown_drift if self.newest else None
        gaps = [-abs(value - floor) for value, floor in self.below.values()]
        if drift and drift.alarming:
            episode = None if drift.broken_since else drift.episode
            gaps.append(-abs(episode.change) if episode else -1)
        return not self.needs_attention, self.days_quiet is None, min(gaps, default=0)


@dataclass(frozen=True)
class SuitesPage:
    page: Page
    suites: tuple[SuiteSummary, ...]
    needing_attention: int
    """On all the pages."""
