"""The route that takes a command's words, and the files that they name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.api.bodies import Body
from bot.api.calls import Asked, Envelope, Form, Reply, encoded
from bot.api.requests import check_own_suite
from bot.commands.arguments import command_text
from bot.commands.inputs import File
from bot.commands.parse import parse
from bot.commands.requests import DEFAULT_SUITE
from bot.commands.verbs import Request, each_part, with_each
from bot.commands.write import write
from bot.errors import Question, Refusal
from bot.markdown import escaped
from bot.phrases import listed
from bot.verbs.base.json import Answer


class CommandBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    words: list[str] = Field(
        description="As a shell would pass them. A lone one is a whole command.",
        examples=[["history"]],
    )
    files: list[str] = Field(
        [], description="The paths, as the words name them, of the parts file0, file1 and so on."
    )
    details: bool = False
    per_query: bool = False


@dataclass(frozen=True)
class SentCommand:
    asked: Asked
    form: Form
    nonce: str | None


@dataclass(frozen=True)
class MissingFiles:
    paths: list[str]


def read_command(body: Body, suite: str) -> SentCommand | MissingFiles:
    """A path in the words only ever names a part of the body. One that has none is asked for."""
    try:
        sent = CommandBody.model_validate_json(body.options.get("command", ""))
    except ValidationError:
        raise Refusal('Send a field named command, such as {"words": ["history"]}.') from None
    command = parse(command_text(sent.words), suite, files=True)
    _check_suite(command.request, suite)
    parts = {path: f"file{place}" for place, path in enumerate(sent.files)}
    paths = list(dict.fromkeys(file.path for file in each_part(command.request, File)))
    if any(parts.get(path) not in body.files for path in paths):
        return MissingFiles(paths)

    def as_received(file: File) -> File:
        return replace(file, path=body.files[parts[file.path]].path)

    fingerprint = f"{write(command.request)} {[body.digests[parts[path]] for path in paths]}"
    asked = Asked(with_each(command.request, File, as_received), fingerprint)
    details = sent.details or command.details
    form = Form(is_post=True, per_query=sent.per_query, details=details, enveloped=True)
    return SentCommand(asked, form, command.nonce)


class FilesJson(Answer):
    kind: Literal["files"]
    files: Sequence[str]
    most_bytes: int


def asking_for(missing: MissingFiles, most_bytes: int) -> Reply:
    words = f"Send the command again with {listed(missing.paths)}."
    envelope = Envelope(
        result=FilesJson(kind="files", files=missing.paths, most_bytes=most_bytes),
        text=words,
        markdown=escaped(words),
        status=Question.exit_status,
    )
    return Reply(200, encoded(envelope), exit_status=0)


def _check_suite(request: Request, suite: str) -> None:
    named = getattr(request.subject, "suite", None)
    if named and named != DEFAULT_SUITE:
        check_own_suite(named, suite)
