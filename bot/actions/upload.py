"""Files that were given to a form wait as a job, so that scoring them delays no one."""

from dataclasses import replace
from typing import Any

from bot.commands.recording import checked_record
from bot.commands.requests import Record, Rerun, SubmitUpload, Upload
from bot.errors import NotFound, Refusal
from bot.results.notice import Notice
from bot.results.upload import UploadForm
from bot.store.context import Context
from bot.store.queue import JobKind, enqueue
from bot.store.upload import UploadJob
from models import JobRow

_QUEUED = "Your files are waiting to be scored. The answer will come here, or else in a DM."


def upload(request: Upload, context: Context) -> UploadForm:
    return UploadForm(request.suite)


def submit(request: SubmitUpload, context: Context) -> Notice:
    job = UploadJob(request.request, context.asker, context.reply_to or {})
    with context.changing() as session:
        number = enqueue(session, job.queued())
    return Notice("queued", _QUEUED, {"job": number})


def rerun(request: Rerun, context: Context) -> Notice:
    """Whatever the command does not answer stays as it was in the upload."""
    asker = context.asker
    with context.database.reading() as session:
        row = session.get(JobRow, request.id)
        job = UploadJob.of(row.payload) if row and row.kind == JobKind.SCORE else None
    if job is None or (job.asker.name, job.asker.channel) != (asker.name, asker.channel):
        raise NotFound("That upload has expired, or is someone else's.", "upload search")
    answers: dict[str, Any] = {
        name: value
        for name in request.option_names()
        if name != "id" and (value := getattr(request, name))
    }
    if misplaced := answers.keys() - job.request.option_names():
        raise Refusal(f"That upload holds only judgments, so {min(misplaced)}= has no place in it.")
    again = replace(job.request, **answers)
    return submit(
        SubmitUpload(checked_record(again) if isinstance(again, Record) else again), context
    )
