"""The weekly digest."""

from dataclasses import dataclass

from bot.results.evaluation import Evaluation
from bot.results.suites import Suite


@dataclass(frozen=True)
class Week:
    suite: Suite
    newest: Evaluation | None
    week_ago: Evaluation | None
    days_quiet: int | None
    """None unless it has gone a week without an evaluation."""


@dataclass(frozen=True)
class Digest:
    suites: tuple[Week, ...]
