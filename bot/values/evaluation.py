"""An evaluation."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from bot.commands.requests import Record
from bot.metrics.drift_status import DriftStatus
from bot.values.params import Params
from bot.values.people import Author
from bot.values.scores import Scores
from bot.values.slices import SliceScores
from bot.values.suites import Series, Suite


class Saving(Enum):
    SAVED = auto()
    DELETED = auto()
    NOT_WANTED = auto()
    PENDING = auto()
    FAILED = auto()
    IN_DOUBT = auto()


class GateOutcome(StrEnum):
    """Of the gate that recorded an evaluation."""

    PENDING = "pending"
    PASSED = "passed"
    FAILED = "failed"


@dataclass(frozen=True)
class Previous:
    """The evaluation before another in its series."""

    id: int
    at: dt.datetime
    measures: Mapping[str, float | None]
    relabelled: bool


@dataclass(frozen=True)
class Evaluation:
    saving: Saving
    suite: Suite
    series: Series
    scores: Scores
    at: dt.datetime
    author: Author
    note: str | None = None
    commit: str | None = None
    link: str | None = None
    params: Params = field(default_factory=dict)
    id: int | None = None
    judgments: int | None = None
    """The version of the suite's judgments that it was scored with."""
    drift: DriftStatus | None = None
    previous: Previous | None = None
    by_case: Mapping[str, Mapping[str, float | None]] | None = None
    """Only when the asker wants each case's scores."""
    request: Record | None = None
    """Only while it is unsaved: what would ask for it again."""
    trouble: str | None = None
    """Why it could not be saved."""
    begins_suite: bool = False
    """Only as it is recorded, so that a name which was mistyped is seen to be new."""
    outside: Series | None = None
    """Only as it is recorded: the suite's main series, if that is not its own."""
    own_judgments: bool = False
    """Its judgments serve it alone, and are no version of the suite's."""
    replaces: int | None = None
    """The earlier copy of its day of traffic."""
    since: dt.datetime | None = None
    """When the drop, break or rise that it is part of began."""
    slices: Mapping[str, SliceScores] = field(default_factory=dict)
    within: str | None = None
    """The slice that its scores are of, if one was asked for."""
    reference: Previous | None = None
    """For a variant: the baseline, or else the main series' newest sound evaluation."""
    failed_its_gate: bool = False
    """And nobody has accepted it since."""

    @property
    def lost(self) -> bool:
        return self.saving in (Saving.FAILED, Saving.IN_DOUBT)

    @property
    def shown_drift(self) -> DriftStatus:
        """What is unsaved, or among unrelated sums, has one that says nothing."""
        return DriftStatus() if self.drift is None or self.suite.scratch else self.drift

    @property
    def stored_id(self) -> int:
        """For one that is known to have been read from the database."""
        assert self.id is not None
        return self.id
