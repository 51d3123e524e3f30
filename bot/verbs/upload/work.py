"""Files that were given to a form wait as a job, so that scoring them delays no one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.commands.inputs import File
from bot.commands.record_checks import checked_record
from bot.commands.requests import (
    Describe,
    ListJudgments,
    OpenForm,
    Record,
    Rerun,
    ScoreAttached,
    SubmitUpload,
    Upload,
)
from bot.commands.verbs import each_part, with_options
from bot.commands.write import option_values, write
from bot.errors import Conflict, NotFound, Refusal, Repeated
from bot.phrases import all_of
from bot.store.context import Context
from bot.store.journal import begin_action, note_action
from bot.store.queue import JobKind, enqueue
from bot.store.upload import UploadJob, action_of
from bot.translation import phrase, say
from bot.values.evaluation import Evaluation
from bot.verbs.base.actions import IN_SLACK, action
from bot.verbs.base.notice import Notice, NoticeJson
from bot.verbs.describe import DescribedJson, describe
from bot.verbs.judgments.result import Versions
from bot.verbs.judgments.work import save_judgments
from bot.verbs.upload.attached import record_each, sorted_by_kind
from bot.verbs.upload.result import UploadForm, Variants
from models import JobRow

_QUEUED = phrase("Scoring your files. The answer will come here, or else in a DM.")


@action(Upload, IN_SLACK)
def upload(request: Upload, context: Context) -> UploadForm:
    return UploadForm(request.suite)


@action(OpenForm, IN_SLACK)
def open_form(request: OpenForm, context: Context) -> OpenForm:
    return request


@action(SubmitUpload, IN_SLACK)
def submit(request: SubmitUpload, context: Context) -> Notice[NoticeJson]:
    job = UploadJob(request.request, context.asker, context.reply_to or {})
    with context.changing() as session:
        begin_action(session, action_of(enqueue(session, job.queued())))
        names = all_of(file.name for file in each_part(request.request, File))
        note_action(session, say("sent {names}", names=names))
    return Notice(NoticeJson(kind="queued", message=_QUEUED))


@action(Rerun, IN_SLACK)
def rerun(request: Rerun, context: Context) -> Notice[NoticeJson]:
    """Whatever the command does not answer stays as it was in the upload."""
    job = _own_upload(request.id, context)
    answered = option_values(request).keys() - {"id"}
    again = with_options(job.request, {name: getattr(request, name) for name in answered})
    if isinstance(again, Record):
        again = checked_record(again)
    reply_to = {**(context.reply_to or {}), **_conversation(job)}
    try:
        return submit(SubmitUpload(again), replace(context, reply_to=reply_to))
    except Repeated:
        raise Conflict(
            say(
                "That question has had its answer. If it was the wrong one, undo that, and score "
                "the files again."
            ),
            write(request),
        ) from None


def _own_upload(number: int, context: Context) -> UploadJob:
    with context.database.reading() as session:
        row = session.get(JobRow, number)
    if row and row.kind == JobKind.SCORE:
        job = UploadJob.of(row.payload)
        if job.asker.name == context.asker.name and job.asker.channel == context.asker.channel:
            return job
    raise NotFound(say("That upload has expired, or is someone else's."), "upload search")


@action(ScoreAttached, IN_SLACK)
def score_attached(
    request: ScoreAttached, context: Context
) -> Evaluation | Versions | Variants | Notice[DescribedJson]:
    """Files that came with a message, or from the form."""
    files = sorted_by_kind(request, context)
    if files.inputs:
        return record_each(request, files.inputs, context)
    template = request.record
    _check_options_need_no_run(template)
    if files.queries or files.documents:
        texts = Describe(
            template.suite, files.queries, files.documents, template.columns, template.new
        )
        notice = describe(texts, context)
        if files.judgments is None:
            return notice
    assert files.judgments is not None
    saving = ListJudgments(
        template.suite,
        files.judgments,
        new=template.new,
        columns=template.columns,
        grades=template.grades,
        merge=request.merge,
        replace=request.replace,
    )
    return save_judgments(saving, files.judgments, context)


def _check_options_need_no_run(template: Record) -> None:
    used = {"suite", "try_suite", "new", "columns", "grades", "note", "input"}
    unused = option_values(template).keys() - used
    if unused:
        raise Refusal(
            say(
                "{option}= goes with something to score, and these files have only "
                "judgments or text.",
                option=min(unused),
            )
        )


def _conversation(job: UploadJob) -> Mapping[str, Any]:
    """Files that came with a message are answered where that was, whatever button is pressed.

    A form's are answered at the button, since the form's own `response_url` soon expires.
    """
    place = {name: value for name, value in job.origin.items() if name != "receipt"}
    return {} if place.get("response_url") else place
