"""Files that were given to a form wait as a job, so that scoring them delays no one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.commands.recording import checked_record
from bot.commands.requests import OpenForm, Record, Rerun, ScoreAttached, SubmitUpload, Upload
from bot.commands.verbs import with_options
from bot.errors import NotFound
from bot.results.notice import Notice
from bot.results.upload import UploadForm
from bot.store.context import Context
from bot.store.queue import JobKind, enqueue
from bot.store.upload import UploadJob
from models import JobRow

_QUEUED = "Scoring your files. The answer will come here, or else in a DM."


def upload(request: Upload, context: Context) -> UploadForm:
    return UploadForm(request.suite)


def open_form(request: OpenForm, context: Context) -> OpenForm:
    return request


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
    again = with_options(job.request, answers)
    context = replace(context, reply_to={**(context.reply_to or {}), **_conversation(job)})
    return submit(
        SubmitUpload(checked_record(again) if isinstance(again, Record) else again), context
    )


def _conversation(job: UploadJob) -> Mapping[str, Any]:
    """Files that came with a message are answered where that was, whatever button is pressed."""
    return job.origin if isinstance(job.request, ScoreAttached) else {}
