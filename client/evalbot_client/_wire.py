"""One POST of words and files, tried again while that is worth it."""

import io
import json
import shutil
import ssl
import tempfile
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from http.client import HTTPException
from typing import IO, Any

from ._answers import Result, problem

USER_AGENT = "evalbot-client/0.4.0"
"""Cloudflare refuses Python's own."""
PAUSES: tuple[float, ...] = (0.5, 1, 2)
_SECONDS, _LONGEST_PAUSE = 900, 60


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """The token goes to the address that was given, and nowhere else."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def default_tls() -> ssl.SSLContext:
    """Loading the system's certificates is slow, so the requests of one command share this."""
    tls = ssl.create_default_context()
    # Python 3.13 sets this flag, which refuses the many company authorities that lack keyUsage.
    tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return tls


def opener(tls: ssl.SSLContext | None = None) -> urllib.request.OpenerDirector:
    https = urllib.request.HTTPSHandler(context=tls or default_tls())
    return urllib.request.build_opener(NoRedirects, https)


def post(
    url: str,
    headers: Mapping[str, str],
    fields: Mapping[str, Any],
    files: Mapping[str, IO[bytes]],
    tls: ssl.SSLContext | None,
) -> Result:
    boundary = uuid.uuid4().hex
    parts = _parts(boundary, {**fields, "files": list(files)}, files)
    length = sum(part.seek(0, io.SEEK_END) for part in parts)
    headers = {
        **headers,
        "User-Agent": USER_AGENT,
        "Content-Type": f"multipart/form-data; boundary={boundary}",
        "Content-Length": str(length),
    }
    for pause in (*PAUSES, None):
        result, wait = _once(urllib.request.Request(url, _chunks(parts), headers), tls)
        if result.status != 3 or pause is None:
            break
        time.sleep(max(pause, min(wait, _LONGEST_PAUSE)))
    return result


def _parts(
    boundary: str, command: Mapping[str, Any], files: Mapping[str, IO[bytes]]
) -> list[IO[bytes]]:
    def opening(name: str, more: str = "") -> str:
        return f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"{more}\r\n\r\n'

    parts: list[IO[bytes]] = [io.BytesIO(f"{opening('command')}{json.dumps(command)}\r\n".encode())]
    for place, file in enumerate(files.values()):
        parts += [
            io.BytesIO(opening(f"file{place}", '; filename="file"').encode()),
            file,
            io.BytesIO(b"\r\n"),
        ]
    return [*parts, io.BytesIO(f"--{boundary}--\r\n".encode())]


def _chunks(parts: list[IO[bytes]]) -> Iterator[bytes]:
    for part in parts:
        part.seek(0)
        while chunk := part.read(2**20):
            yield chunk


def _once(request: urllib.request.Request, tls: ssl.SSLContext | None) -> tuple[Result, float]:
    """The answer, and how many seconds the server asked us to wait."""
    try:
        try:
            response = opener(tls).open(request, timeout=_SECONDS)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            code = response.status
            if code == 200 and "Content-Disposition" in response.headers:
                return _downloaded(response), 0
            content = response.read()
            wait = response.headers.get("Retry-After", "")
    except (OSError, HTTPException) as error:
        return problem(
            f"No evalbot answered at EVALBOT_URL ({getattr(error, 'reason', error)}).", 3
        ), 0
    return _read(code, content), float(wait) if wait.isdecimal() else 0


def _downloaded(response: Any) -> Result:
    """It waits on disk until it is whole, so that a second try prints nothing twice."""
    with ExitStack() as unless_whole:
        file = unless_whole.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(response, file)
        if response.length:
            raise HTTPException("the file was cut short")
        unless_whole.pop_all()
    file.seek(0)
    result = Result({"kind": "export"}, "", "", 0)
    result.file = io.TextIOWrapper(file, "utf-8", newline="")
    return result


def _read(code: int, content: bytes) -> Result:
    try:
        answer = json.loads(content)
        if "result" in answer:
            return Result(answer["result"], answer["text"], answer["markdown"], answer["status"])
        if code == 404:
            return problem(
                "That server has no route for commands. Check EVALBOT_URL, or upgrade it.", 2
            )
        return problem(answer["message"], 3 if code == 429 or code >= 500 else 2)
    except (ValueError, KeyError, TypeError):
        return problem(
            f"What answered at EVALBOT_URL is no evalbot (HTTP {code}).", 2 if code == 413 else 3
        )
