"""The upload form, and the job that scores what it was given."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bot.actions.service import Service
from bot.actions.upload import Submit
from bot.cards.card import Card
from bot.cards.every import card_for
from bot.cards.problems import problem_card
from bot.commands.inputs import File, PredictionsFile, RunFiles
from bot.commands.parse import parse
from bot.commands.requests import ListJudgments, Record, Rerun
from bot.commands.verbs import Request
from bot.commands.write import write
from bot.errors import Choice, EvalbotError, Question, Refusal, Unavailable
from bot.jobs.child import answer_in_child
from bot.jobs.worker import Handler
from bot.results.asker import Asker
from bot.results.evaluation import Evaluation
from bot.results.suites import Role
from bot.settings import Settings
from bot.slack import forms
from bot.slack.blocks import Block
from bot.slack.deliveries import reply_job
from bot.slack.downloads import check_size, download
from bot.slack.messages import compose
from bot.slack.origin import Origin
from bot.store.queue import Job, NewJob

UPLOAD_FORM = "upload"
_ATTEMPTS = 7
_FILES = {
    "run": "Ranked results: TREC, MS MARCO, CSV, JSON, Parquet or xlsx. It may be gzipped.",
    "judgments": "Needed once: the suite keeps them. They may be sent alone.",
    "predictions": "For a classifier, in place of a run: y_true, y_pred and maybe score.",
}


def upload_form(origin: Origin, suite: str) -> Block:
    files = [
        forms.field(name, name.capitalize(), hint, {"type": "file_input", "max_files": 1})
        for name, hint in _FILES.items()
    ]
    options = forms.text_field(
        "options", "Options", "Such as k=10 level=2 tag=bm25 measures=nDCG@10,AP"
    )
    named = forms.suite_field("" if suite == origin.channel else suite)
    return forms.form(
        UPLOAD_FORM, "Score files", origin, [named, *files, options, forms.note_field()]
    )


def submission(body: dict[str, Any], origin: Origin, settings: Settings) -> Submit:
    """Raises FieldError for what can be seen to be wrong without opening a file."""
    files = {}
    for role in _FILES:
        for file in forms.state_of(body, role).get("files") or ():
            files[role] = {"name": file["name"], "url": file.get("url_private_download", "")}
            with forms.blaming(role):
                check_size(file["name"], file.get("size", 0), settings)
    with forms.blaming("run"):
        if not files or ("predictions" in files and len(files) > 1):
            raise Refusal("Give a run, judgments or both; or else predictions alone.")
    words = (
        "judgments file=judgments"
        if list(files) == ["judgments"]
        else " ".join(f"{r}={r}" for r in files)
    )
    command = f"{words} {forms.text_of(body, 'options')}"
    command = forms.with_suite_and_note(body, command, note=list(files) != ["judgments"])
    with forms.blaming("options"):
        _request(command, origin.channel, {role: File(role, role) for role in files})
    return Submit({"command": command, "files": files, "origin": vars(origin)})


def _request(command: str, channel: str, files: Mapping[str, File]) -> Request:
    """The only paths that it can hold are those of `files`, whatever the options said."""
    request = parse(command, channel, files=True).request
    if isinstance(request, ListJudgments):
        return replace(request, file=files["judgments"])
    if not isinstance(request, Record):
        raise Refusal("Only options belong here.")
    if isinstance(request.input, PredictionsFile):
        return replace(request, input=PredictionsFile(files["predictions"]))
    if isinstance(request.input, RunFiles) and request.input.judgments and "judgments" not in files:
        raise Refusal("Judgments go in their own field, as a file.")
    return replace(request, input=RunFiles(files["run"], files.get("judgments")))


@dataclass(frozen=True)
class Scorer:
    service: Service

    @property
    def handler(self) -> Handler:
        return Handler(self._run, _ATTEMPTS, self._give_up)

    def _run(self, job: Job) -> list[NewJob]:
        try:
            result = self._score(job)
        except Question as question:
            return self._reply(job, problem_card(_with_rerun_choices(question, job.id)))
        except Refusal as refusal:
            return self._reply(job, problem_card(refusal))
        if isinstance(result, Evaluation) and result.lost:
            raise Unavailable(result.trouble)
        return self._reply(job, card_for(result))

    def _score(self, job: Job) -> object:
        payload, settings = job.payload, self.service.settings
        asker = Asker(**payload["asker"] | {"role": Role(payload["asker"]["role"])})
        with tempfile.TemporaryDirectory(prefix="evalbot-") as folder:
            files = {}
            for role, file in payload["files"].items():
                download(file["url"], file["name"], path := Path(folder) / role, settings)
                files[role] = File(str(path), file["name"])
            request = _request(payload["command"], asker.channel or "", files)
            answers = {key: value for key, value in payload.get("answers", {}).items() if value}
            return answer_in_child(settings, replace(request, **answers), asker, f"upload:{job.id}")

    def _give_up(self, job: Job, why: str) -> list[NewJob]:
        names = " and ".join(file["name"] for file in job.payload["files"].values())
        return self._reply(
            job, Card(f"I gave up on {names}. {why} Look in history, then upload again.")
        )

    def _reply(self, job: Job, card: Card) -> list[NewJob]:
        origin = Origin(**job.payload["origin"])
        return [reply_job(origin, compose(self.service, card, origin.user, f"upload{job.id}"))]


def _with_rerun_choices(question: Question, job: int) -> EvalbotError:
    """A choice can't name files in Slack, so it names the upload that had them."""
    choices = []
    for choice in question.choices:
        meant = parse(choice.command, files=True).request
        if isinstance(meant, Record | ListJudgments):
            again = Rerun(job, meant.suite, getattr(meant, "positive", None), meant.new)
            choices.append(Choice(choice.label, write(again)))
    return Question(str(question), choices)
