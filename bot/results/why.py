"""The answer to "why?"."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

from bot.commands.requests import Why
from bot.metrics.drift import DriftStatus
from bot.results.cases import Cases, QueryChange
from bot.results.evaluation import Evaluation
from bot.results.overview import Below
from bot.results.slices import Causes
from bot.results.suites import Series


@dataclass(frozen=True)
class MistakeChange:
    """False positives or misses, as a mean for each evaluation."""

    before: float
    since: float
    grew: bool


@dataclass(frozen=True)
class Explanation:
    request: Why
    newest: Evaluation
    drift: DriftStatus
    onset: Evaluation | None
    measure: str
    usual: float | None
    """Under the newest evaluation's judgments."""
    system: float | None
    noise: float | None
    from_judgments: Mapping[str, float] | None
    """The judgments' part of each deciding measure. None if rankings were purged."""
    relabelled_at: tuple[int, ...]
    queries: tuple[QueryChange, ...]
    total_loss: float
    """The sum of the losses of all the queries that lost."""
    mistakes: Mapping[str, MistakeChange]
    items: Cases | None
    """A classifier's, against the last sound evaluation."""
    recent: tuple[tuple[int, dt.datetime, float], ...]
    """The ID, time and value of the last few evaluations, oldest first."""
    below: Below
    causes: Causes = Causes()
    sound: int | None = None
    """The last sound evaluation before the change."""
    examined: int | None = None
    """The evaluation that its queries and items are of: the newest, unless that is back up."""
    also_alarming: tuple[Series, ...] = ()
