"""What the bot says in a channel without being asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.results.evaluation import Evaluation
from bot.results.why import Explanation


class News(StrEnum):
    ALERT = "alert"
    STILL_BAD = "still_bad"
    UNCHECKED = "unchecked"
    RECOVERED = "recovered"
    ACCEPTED = "accepted"
    EVALUATION = "evaluation"
    LOST_QUERIES = "lost_queries"


@dataclass(frozen=True)
class LostQueries:
    number: int
    of: int
    since: int
    """The last evaluation that had them."""


@dataclass(frozen=True)
class Announcement:
    news: News
    evaluation: Evaluation
    alert: int | None
    below: Mapping[str, tuple[float, float]]
    """Each measure that is under its floor: its value, and that floor."""
    explanation: Explanation | None
    lost: LostQueries | None = None
