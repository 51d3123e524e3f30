"""Files that were given to a form wait as a job, so that scoring them delays no one."""

from dataclasses import dataclass
from typing import Any

from bot.actions.share import require_slack
from bot.commands.requests import Rerun, Upload
from bot.commands.verbs import Request, name_of
from bot.errors import NotFound
from bot.results.notice import Notice
from bot.store.context import Context, answer
from bot.store.queue import JobKind, NewJob, enqueue
from models import JobRow

_QUEUED = "Your files are waiting to be scored. The answer will come here, or else in a DM."


@dataclass(frozen=True)
class Submit(Request):
    """Not a verb: it comes only from the upload form."""

    payload: dict[str, Any]


@dataclass(frozen=True)
class Resubmit(Request):
    """`rerun`, with where its answer should go."""

    rerun: Rerun
    origin: dict[str, Any]


@answer.register
def outside_slack(request: Upload | Rerun, context: Context) -> None:
    """The Slack door turns these into a form and a Resubmit, so this is every other door."""
    require_slack(context, name_of(request))


@answer.register
def submit(request: Submit, context: Context) -> Notice:
    with context.changing() as session:
        number = enqueue(
            session, NewJob(JobKind.SCORE, request.payload | {"asker": vars(context.asker)})
        )
    return Notice("queued", _QUEUED, {"job": number})


@answer.register
def resubmit(request: Resubmit, context: Context) -> Notice:
    rerun, asker = request.rerun, context.asker
    with context.database.reading() as session:
        job = session.get(JobRow, rerun.id)
        was = job.payload["asker"] if job and job.kind == JobKind.SCORE else {}
        if job is None or (was.get("name"), was.get("channel")) != (asker.name, asker.channel):
            raise NotFound("That upload has expired, or is someone else's.", "upload search")
    answers = {"suite": rerun.suite, "positive": rerun.positive, "new": rerun.new}
    return submit(Submit(job.payload | {"answers": answers, "origin": request.origin}), context)
