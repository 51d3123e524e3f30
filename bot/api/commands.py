"""The route that takes a command's words, and the files that they name."""

import json
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.api.bodies import Body
from bot.api.calls import Asked, Call, Form, Reply
from bot.api.requests import check_own_suite
from bot.commands.arguments import command_text
from bot.commands.inputs import File
from bot.commands.parse import parse
from bot.commands.requests import DEFAULT_SUITE
from bot.commands.verbs import Request, each_part, with_each
from bot.commands.write import write
from bot.errors import Refusal
from bot.markdown import escaped
from bot.phrases import listed
from bot.results.asker import Asker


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


def command_call(
    body: Body, asker: Asker, suite: str, key: str | None, most_bytes: int
) -> Call | Reply:
    """A path in the words only ever names a part of the body. One that has none is asked for."""
    try:
        sent = CommandBody.model_validate_json(body.options.get("command", ""))
    except ValidationError:
        raise Refusal('Send a field named command, such as {"words": ["history"]}.') from None
    command = parse(command_text(sent.words) if sent.words else "", suite, files=True)
    _check_suite(command.request, suite)
    parts = {
        path: body.files[f"file{place}"]
        for place, path in enumerate(sent.files)
        if f"file{place}" in body.files
    }
    named = list(dict.fromkeys(file.path for file in each_part(command.request, File)))
    if not parts.keys() >= {*named}:
        words = f"Send the command again with {listed(named)}."
        needs = {"kind": "files", "files": named, "most_bytes": most_bytes}
        return Reply(
            200,
            json.dumps(
                {"result": needs, "text": words, "markdown": escaped(words), "status": 2}
            ).encode(),
            0,
        )
    request = with_each(
        command.request, File, lambda file: replace(file, path=parts[file.path].path)
    )
    form = Form(
        is_post=True,
        per_query=sent.per_query,
        details=sent.details or command.details,
        enveloped=True,
    )
    fingerprint = (
        f"{write(command.request)} "
        f"{[body.digests[f'file{sent.files.index(path)}'] for path in named]}"
    )
    return Call(Asked(request, fingerprint), asker, form, command.nonce or key)


def _check_suite(request: Request, suite: str) -> None:
    named = getattr(request.subject, "suite", None)
    if named and named != DEFAULT_SUITE:
        check_own_suite(named, suite)
