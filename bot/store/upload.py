"""An upload as it waits in the queue."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.requests import Describe, ListJudgments, Record, ScoreAttached
from bot.store.queue import JobKind, NewJob
from bot.store.receipts import Receipt
from bot.store.rows import from_json, to_json
from bot.values.people import Asker
from models import JobRow


@dataclass(frozen=True)
class UploadJob:
    request: Record | ListJudgments | ScoreAttached | Describe
    """Each file's path is the address from which Slack gives it."""
    asker: Asker
    origin: Mapping[str, Any]
    """Where the answer goes."""

    def queued(self) -> NewJob:
        """One suite's uploads go in order, and so take one worker between them."""
        request = self.request
        suite = request.record.suite if isinstance(request, ScoreAttached) else request.suite
        return NewJob(JobKind.SCORE, to_json(self), queue=f"uploads to {suite.casefold()}")

    @classmethod
    def of(cls, payload: dict[str, Any]) -> Self:
        return from_json(cls, payload)


def action_of(job: int) -> str:
    """The journal's name for an upload, from its form to its answer."""
    return f"upload{job}"


def receipt_of(job: int) -> Receipt:
    return Receipt(f"upload:{job}", action=action_of(job))


def is_being_scored(session: Session, action: str) -> bool:
    waiting = select(JobRow.id).filter_by(kind=JobKind.SCORE, finished_at=None)
    return action in map(action_of, session.scalars(waiting))
