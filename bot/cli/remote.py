"""With EVALBOT_URL and EVALBOT_TOKEN, the terminal asks a server and needs no database."""

import json
import shutil
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import click
import httpx

from bot.api import paths
from bot.cards.text import printable
from bot.cli.output import show, show_text
from bot.commands.inputs import Classes, File, Input, Lists, grades_of
from bot.commands.requests import DEFAULT_SUITE, Command, Gate, ListJudgments, Record
from bot.commands.verbs import Request
from bot.commands.write import option_values
from bot.errors import Refusal, Unavailable
from bot.files.reader import Reader
from bot.metrics.counts import Counts
from bot.network import ignore_socks_proxies, tls
from bot.results.asker import Asker
from bot.results.evaluation import Saving
from bot.scoring.evaluate import without_database
from bot.settings import Settings

_PAUSES = (0.5, 1, 2)
_TIMEOUT = httpx.Timeout(600, connect=10)


def serves(request: Request) -> bool:
    return isinstance(request, Record) or type(request) in paths.READS


def ask(command: Command, asker: Asker, settings: Settings, as_json: bool) -> int:
    """Prints the server's answer, and returns the exit status."""
    if not (settings.url and settings.token):
        raise Refusal(
            "Set both EVALBOT_URL and EVALBOT_TOKEN, or neither. One is missing or empty."
        )
    ignore_socks_proxies()
    headers = {
        "Authorization": f"Bearer {settings.token.get_secret_value().strip()}",
        "Idempotency-Key": command.nonce or str(uuid.uuid4()),
    }
    switches = {"text": not as_json, "per_query": command.request.display.per_query}
    base = settings.url.rstrip("/") + paths.PREFIX
    with (
        ExitStack() as files,
        httpx.Client(
            base_url=base, headers=headers, params=switches, timeout=_TIMEOUT, verify=tls()
        ) as client,
    ):
        try:
            status, answer = _send(client, _call(command.request, files))
        except Unavailable as outage:
            _show_numbers(command.request, asker, settings, outage, as_json)
            return outage.exit_status
    if as_json:
        click.echo(json.dumps(answer))
    elif answer["kind"] == "qrels":
        click.echo(answer["content"], nl=False)
    elif status < 400:
        show_text(printable(answer["text"]))
    else:
        click.echo(printable(answer.get("text") or answer["message"]), err=True)
    if status >= 400:
        return Unavailable.exit_status if status >= 500 or status == 429 else Refusal.exit_status
    return 1 if answer["kind"] == "gate" and not answer["passed"] else 0


def _call(request: Request, files: ExitStack) -> dict[str, Any]:
    record = request.record if isinstance(request, Gate) else request
    options = option_values(request) | (option_values(record) if record else {})
    for local in ("new", "file", *(["suite"] if options.get("suite") == DEFAULT_SUITE else [])):
        options.pop(local, None)
    if isinstance(request, ListJudgments) and request.file:
        parts = {"judgments": _part(request.file, files)}
        return {"method": "POST", "url": paths.JUDGMENTS, "data": options, "files": parts}
    if not isinstance(record, Record):
        path = paths.READS[type(request)]
        number = options.pop("id") if "{id}" in path else None
        return {"method": "GET", "url": path.format(id=number), "params": options}
    call = {"method": "POST", "url": paths.GATE if isinstance(request, Gate) else paths.EVALUATIONS}
    if content := _as_json(record.input):
        return call | {
            "json": content | options | ({"level": record.level} if record.level else {})
        }
    parts = {name: _part(file, files) for name, file in vars(record.input).items() if file}
    return call | {"data": options, "files": parts}


def _as_json(given: Input) -> dict[str, Any] | None:
    match given:
        case Counts():
            return {"counts": vars(given)}
        case Lists():
            return vars(given) | {
                "relevant": None if given.relevant is None else grades_of(given.relevant)
            }
        case Classes():
            return {"y_true": given.actual, "y_pred": given.predicted}
    return None


def _part(file: File, files: ExitStack) -> tuple[str, IO[bytes]]:
    """A file that can be sent again: what comes through a pipe is kept first."""
    try:
        stream = (
            sys.stdin.buffer
            if file.path == "-"
            else files.enter_context(Path(file.path).expanduser().open("rb"))
        )
    except OSError as error:
        raise Refusal(f"{file.name}: It can't be read: {error.strerror}.") from None
    if file.path != "-" and stream.seekable():
        return Path(file.name).name, stream
    folder = Path(files.enter_context(tempfile.TemporaryDirectory(prefix="evalbot-")))
    shutil.copyfileobj(stream, copy := files.enter_context((folder / "input").open("w+b")))
    copy.flush()
    return "standard input", copy


def _send(client: httpx.Client, call: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    """Tries a few times, which the Idempotency-Key makes safe."""
    call["params"] = client.params.merge(call.get("params"))
    for pause in (*_PAUSES, None):
        try:
            response = client.request(**call)
            if pause is None or (response.status_code < 500 and response.status_code != 429):
                if isinstance(answer := response.json(), dict) and "kind" in answer:
                    return response.status_code, answer
                break
            pause = max(pause, min(float(response.headers.get("Retry-After", 0)), 60))
        except httpx.HTTPError:
            pass
        except ValueError:
            break
        time.sleep(pause or 0)
    raise Unavailable("No evalbot answered at EVALBOT_URL.")


def _show_numbers(
    request: Request, asker: Asker, settings: Settings, outage: Unavailable, as_json: bool
) -> None:
    """An evaluation that needs nothing from the server has its numbers. Anything else raises."""
    evaluation = without_database(request, Reader(settings.max_file_bytes), asker, settings.now())
    if evaluation is None:
        raise outage
    show(replace(evaluation, saving=Saving.IN_DOUBT, trouble=str(outage)), as_json)
