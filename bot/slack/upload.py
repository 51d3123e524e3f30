"""The upload form, and the job that scores what it was given."""

from dataclasses import dataclass, replace
from typing import Any

from bot.cards.card import Card
from bot.commands.inputs import Attached, File
from bot.commands.parse import parse_options
from bot.commands.requests import (
    DEFAULT_SUITE,
    Record,
    Rerun,
    ScoreAttached,
    SubmitUpload,
)
from bot.commands.verbs import each_part, with_each
from bot.commands.write import choice
from bot.errors import EvalbotError, Question, Refusal, Unavailable
from bot.jobs.child import Children
from bot.jobs.worker import Handler
from bot.phrases import all_of
from bot.scratch import scratch_folder
from bot.service import Service
from bot.settings import Settings
from bot.slack import forms
from bot.slack.blocks import Block
from bot.slack.deliveries import reply_job
from bot.slack.downloads import download, file_of
from bot.slack.messages import addressed, compose
from bot.slack.origin import Origin, short_key
from bot.store.queue import Job, NewJob
from bot.store.receipts import give_back
from bot.store.upload import UploadJob, receipt_of
from bot.translation import say, speaking
from bot.values.evaluation import Evaluation
from bot.verbs.base.problems import problem_card

UPLOAD_FORM = "upload"
_ATTEMPTS = 7
_MOST_FILES = 10
"""Slack's limit for one picker."""


def upload_form(origin: Origin, suite: str) -> Block:
    hint = say(
        "A run and its judgments, a classifier's predictions, or a table of cases. I work out "
        "which is which. TREC, CSV, JSON, Parquet or xlsx."
    )
    picker = {"type": "file_input", "max_files": _MOST_FILES}
    files = forms.field("files", say("Files"), hint, picker, optional=False)
    options = forms.text_field(
        "options", say("Options"), say("Such as k=10 level=2 tag=bm25 measures=nDCG@10,AP")
    )
    named = forms.suite_field("" if suite in (origin.channel, DEFAULT_SUITE) else suite)
    return forms.form(
        UPLOAD_FORM, say("Score files"), origin, [files, named, options, forms.note_field()]
    )


def submission(body: dict[str, Any], origin: Origin, settings: Settings) -> SubmitUpload:
    """Raises FieldError for what can be seen to be wrong without opening a file."""
    with forms.blaming("files"):
        picked = forms.state_of(body, "files").get("files") or ()
        files = tuple(file_of(each, settings) for each in picked)
        if not files:
            raise Refusal(say("Pick at least one file."))
    fields, typed = forms.suite_and_note(body), forms.text_of(body, "options")
    with forms.blaming("options"):
        options = parse_options(typed, Record.option_names(), say("an upload"))
        if twice := options.keys() & fields.keys():
            raise Refusal(
                say("{twice} is given here and in its own field. Keep one.", twice=min(twice))
            )
    given: dict[str, Any] = {"suite": origin.channel} | options | fields
    return SubmitUpload(ScoreAttached(Record(input=Attached(files), **given)))


@dataclass(frozen=True)
class Scorer:
    service: Service
    children: Children

    @property
    def handler(self) -> Handler:
        return Handler(self._run, _ATTEMPTS, self._give_up)

    def _run(self, job: Job) -> list[NewJob]:
        try:
            result = self._score(job)
        except Question as question:
            return self._refuse(job, _with_rerun_choices(question, job.id))
        except Refusal as refusal:
            return self._refuse(job, refusal)
        if isinstance(result, Evaluation) and result.lost:
            raise Unavailable(result.trouble)
        origin = replace(Origin(**job.payload["origin"]), receipt=f"upload{job.id}")
        with speaking(origin.language):
            return self._send(*addressed(origin, result))

    def _score(self, job: Job) -> object:
        upload, settings = UploadJob.of(job.payload), self.service.settings
        with scratch_folder() as folder:

            def fetched(file: File) -> File:
                path = folder / short_key(file.path)
                download(file.path, file.name, path, settings)
                return File(str(path), file.name)

            request = with_each(upload.request, File, fetched)
            return self.children.answer(request, upload.asker, receipt_of(job.id))

    def _give_up(self, job: Job, why: str) -> list[NewJob]:
        files = each_part(UploadJob.of(job.payload).request, File)
        names = all_of(file.name for file in files)
        said = say(
            "I gave up on {names}. {why} Look in history, then upload again.", names=names, why=why
        )
        return self._refuse(job, Unavailable(said))

    def _refuse(self, job: Job, error: EvalbotError) -> list[NewJob]:
        """A command and the answers to its questions share one receipt, so one of them is stored.

        This one was not, so the receipt goes back, and a question stays for another answer.
        """
        origin = Origin(**job.payload["origin"]).privately()
        give_back(self.service.database, origin.receipt_key)
        with speaking(origin.language):
            card = problem_card(error)
            staying = [replace(each, replaces=False) for each in card.buttons]
            return self._send(origin, replace(card, buttons=staying))

    def _send(self, origin: Origin, card: Card) -> list[NewJob]:
        # Home is drawn anew at each visit, so an answer that comes this late would be lost there.
        origin = replace(origin, on_home=False)
        return [reply_job(origin, compose(self.service, card, origin))]


def _with_rerun_choices(question: Question, job: int) -> Question:
    """A choice can't name files in Slack, so it names the upload that had them."""
    choices = [
        choice(each.label, Rerun(job), **each.answers) for each in question.choices if each.answers
    ]
    return question.with_choices(choices)
