"""The upload form, and the job that scores what it was given."""

from dataclasses import dataclass, replace
from typing import Any

from bot.cards.card import Card
from bot.commands.inputs import Attached, File
from bot.commands.parse import parse_options
from bot.commands.recording import checked_record, file_input
from bot.commands.requests import (
    DEFAULT_SUITE,
    Describe,
    ListJudgments,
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
from bot.scoring.evaluate import NoJudgments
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
from bot.translation import phrase, retold, say, speaking
from bot.values.evaluation import Evaluation
from bot.verbs.base.problems import problem_card

UPLOAD_FORM = "upload"
_ATTEMPTS = 7
_FILES = {
    "run": (
        phrase("Run"),
        phrase("Ranked results: TREC, MS MARCO, CSV, JSON, Parquet or xlsx. It may be gzipped."),
    ),
    "judgments": (
        phrase("Judgments"),
        phrase("Needed once: the suite keeps them. They may be sent alone."),
    ),
    "predictions": (
        phrase("Predictions"),
        phrase("For a classifier, in place of a run: y_true, y_pred and maybe score."),
    ),
    "cases": (
        phrase("Cases"),
        phrase(
            "In place of a run: a row for each case, with its TP, FP and FN or your own scores."
        ),
    ),
    "queries": (
        phrase("Queries"),
        phrase("Each query's ID and text, and perhaps a category. Cards then show words."),
    ),
    "documents": (
        phrase("Documents"),
        phrase("Each document's ID and title, and perhaps its text and link."),
    ),
}


def upload_form(origin: Origin, suite: str) -> Block:
    files = [
        forms.field(name, retold(label), retold(hint), {"type": "file_input", "max_files": 1})
        for name, (label, hint) in _FILES.items()
    ]
    options = forms.text_field(
        "options", say("Options"), say("Such as k=10 level=2 tag=bm25 measures=nDCG@10,AP")
    )
    named = forms.suite_field("" if suite in (origin.channel, DEFAULT_SUITE) else suite)
    return forms.form(
        UPLOAD_FORM, say("Score files"), origin, [named, *files, options, forms.note_field()]
    )


def submission(body: dict[str, Any], origin: Origin, settings: Settings) -> SubmitUpload:
    """Raises FieldError for what can be seen to be wrong without opening a file."""
    files = {}
    for role in _FILES:
        for file in forms.state_of(body, role).get("files") or ():
            with forms.blaming(role):
                files[role] = file_of(file, settings)
    with forms.blaming("run"):
        if not files or (files.keys() & {"predictions", "cases"} and len(files) > 1):
            raise Refusal(say("Give a run, judgments or both; or else predictions or cases alone."))
    fields, typed = forms.suite_and_note(body), forms.text_of(body, "options")
    with forms.blaming("options"):
        return SubmitUpload(_request(files, fields, typed, origin.channel))


def _request(
    files: dict[str, File], fields: dict[str, Any], typed: str, channel: str
) -> Record | ListJudgments | ScoreAttached | Describe:
    """`fields` are the suite and the note, and `typed` the other options."""
    suite = fields.get("suite", channel)
    if files.keys() <= {"queries", "documents"}:
        options = parse_options(typed, ["new", "columns"], say("text alone"))
        return Describe(suite, files.get("queries"), files.get("documents"), **options)
    if "judgments" in files and "run" not in files:
        options = parse_options(typed, ["new", "columns", "grades"], say("judgments alone"))
        if len(files) == 1:
            return ListJudgments(suite, files["judgments"], **options)
        return ScoreAttached(
            Record(suite, Attached(tuple(files.values())), **options), tuple(files)
        )
    options = parse_options(typed, Record.option_names(), say("an upload"))
    if twice := options.keys() & fields.keys():
        raise Refusal(
            say("{twice} is given here and in its own field. Keep one.", twice=min(twice))
        )
    return checked_record(Record(input=file_input(files), **{"suite": suite} | options | fields))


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
        except NoJudgments as lack:
            keep = choice(say("Keep it, and judge it here"), Rerun(job.id), unjudged=True)
            return self._refuse(job, Question(str(lack), [keep]))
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
