"""An upload as it waits in the queue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from bot.commands.inputs import File
from bot.commands.parse import parse
from bot.commands.requests import Describe, ListJudgments, Record, ScoreAttached
from bot.commands.verbs import Request, with_each
from bot.results.asker import Asker
from bot.store.queue import JobKind, NewJob
from bot.store.rows import from_json, to_json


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
        if "request" not in payload:
            payload = payload | {"request": _from_the_first_release(payload)}
        return from_json(cls, payload)


def _from_the_first_release(payload: dict[str, Any]) -> Request:
    """It queued a command in which each file's path was its role, such as run=run."""
    files = {role: File(file["url"], file["name"]) for role, file in payload["files"].items()}
    request = parse(payload["command"], payload["asker"]["channel"], files=True).request
    known = request.option_names()
    answers = {n: value for n, value in payload.get("answers", {}).items() if value and n in known}
    return with_each(replace(request, **answers), File, lambda file: files[file.path])
