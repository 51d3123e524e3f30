"""What the bot says in a channel without being asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.commands.requests import Watch
from bot.results.analyses import Explanation
from bot.results.evaluations import Evaluation
from bot.results.suites import Author, Suite


class News(StrEnum):
    ALERT = "alert"
    STILL_BAD = "still_bad"
    RECOVERED = "recovered"
    ACCEPTED = "accepted"
    EVALUATION = "evaluation"


@dataclass(frozen=True)
class Watching:
    request: Watch
    suite: Suite
    author: Author
    has_evaluations: bool


@dataclass(frozen=True)
class Announcement:
    news: News
    evaluation: Evaluation
    alert: int | None
    below: Mapping[str, tuple[float, float]]
    """Each measure that is under its floor: its value, and that floor."""
    explanation: Explanation | None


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
