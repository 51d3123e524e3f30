"""What the bot says in a channel without being asked."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from bot.values.evaluation import Evaluation
from bot.values.limits import Below

if TYPE_CHECKING:  # Every recording may tell news, and few need to explain any.
    from bot.analysis.why import Explanation


class News(StrEnum):
    ALERT = "alert"
    STILL_BAD = "still_bad"
    UNCHECKED = "unchecked"
    RECOVERED = "recovered"
    ACCEPTED = "accepted"
    EVALUATION = "evaluation"
    LOST_QUERIES = "lost_queries"
    TAKEN = "taken"
    IS_IT_TRAFFIC = "is_it_traffic"


class Ending(StrEnum):
    """How an alert ended."""

    RECOVERED = "recovered"
    ACCEPTED = "accepted"
    WITHDRAWN = "withdrawn"
    """What it rested on was deleted or changed."""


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
    below: Below = field(default_factory=dict)
    explanation: "Explanation | None" = None
    lost: LostQueries | None = None
    mentions: tuple[str, ...] = ()
    """Whom a new alert is for, or who took one."""
    taken_by: str | None = None
    ending: Ending | None = None
    first_said: str | None = None
    """The headline of an alert that has ended."""


@dataclass(frozen=True)
class PausedWatch:
    id: int
    author: str
    channel: str
    suite: str
