"""Reading a request's body, within its limit, into an input and its options."""

import hashlib
import io
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from anyio import to_thread
from fastapi import Request
from pydantic import ValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.types import Message

from bot.api.schemas import EvaluationBody
from bot.commands.inputs import File, Input
from bot.commands.repeats import once_each
from bot.commands.requests import GATE_LIMITS
from bot.errors import Refusal, TooLarge
from bot.files.source import past_bom
from bot.phrases import clipped
from bot.scratch import when_full

MOST_JSON_BYTES = 16 * 2**20
_FORM_OVERHEAD = 2**20
LIGHT_BYTES = 2**16


@dataclass
class Body:
    options: dict[str, str] = field(default_factory=dict)
    files: dict[str, File] = field(default_factory=dict)
    input: Input | None = None
    fingerprint: str = ""
    digests: dict[str, str] = field(default_factory=dict)


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def read_json(request: Request, most_bytes: int) -> bytes:
    return await _capped(request, min(MOST_JSON_BYTES, most_bytes + _FORM_OVERHEAD)).body()


def from_json(content: bytes) -> Body:
    try:
        body = EvaluationBody.model_validate_json(past_bom(io.BytesIO(content)).read())
    except ValidationError as error:
        problems = (
            f"{_place(each['loc'])}: {each['msg']}."
            for each in error.errors(include_input=False)[:3]
        )
        raise Refusal(" ".join(problems)) from None
    given = json.dumps(body.model_dump(exclude_none=True), sort_keys=True)
    fingerprint = hashlib.sha256(given.encode()).hexdigest()
    return Body(body.options(), {}, body.input(), fingerprint)


def _place(location: tuple[int | str, ...]) -> str:
    """Without the names that pydantic gives to the branches of a union."""
    parts = (str(part) for part in location if part not in ("str", "int", "float", "bool"))
    return clipped(".".join(part for part in parts if "[" not in part)) or "body"


async def read_form(request: Request, most_bytes: int, folder: Callable[[], Path]) -> Body:
    body, digests = Body(), []
    try:
        with when_full():
            async with _capped(request, most_bytes + _FORM_OVERHEAD).form(
                max_files=4, max_fields=30
            ) as form:
                once_each((name, "") for name, _ in form.multi_items())
                for name, value in sorted(form.items()):
                    if isinstance(value, str):
                        body.options |= {name: value} if value or name in GATE_LIMITS else {}
                        digests.append((name, value))
                    else:
                        path = folder() / "sent"
                        body.files[name] = File(str(path), clipped(value.filename or name))
                        body.digests[name] = await to_thread.run_sync(_keep, value, path)
                        digests.append((name, body.digests[name]))
    except (HTTPException, ValueError):
        raise Refusal("The body is not valid multipart/form-data with at most 4 files.") from None
    body.fingerprint = hashlib.sha256(repr(digests).encode()).hexdigest()
    return body


async def read_file(request: Request, most_bytes: int, folder: Callable[[], Path]) -> Body:
    """A body that is itself the judgments, in any format."""
    digest, path = hashlib.sha256(), folder() / "judgments"
    with when_full(), path.open("wb") as file:
        async for chunk in _capped(request, most_bytes).stream():
            digest.update(chunk)
            file.write(chunk)
    return Body(files={"judgments": File(str(path), "the body")}, fingerprint=digest.hexdigest())


def _keep(upload: UploadFile, path: Path) -> str:
    with path.open("w+b") as file:
        shutil.copyfileobj(upload.file, file)
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()


def _capped(request: Request, most: int) -> Request:
    """The same request, which is refused as soon as it declares or sends too much."""
    too_large = TooLarge(f"The body is over the limit of {most:,} bytes. Files may be gzipped.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most:
            raise too_large
        return message

    return Request(request.scope, receive)
