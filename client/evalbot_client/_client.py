"""The client. It knows nothing of the words that it sends: the server reads them."""

import io
import os
import re
import shutil
import ssl
import sys
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from ._answers import Refusal, Result, checked, problem
from ._rows import rows_in
from ._values import words_and_files
from ._wire import default_tls, post


class Client:
    """With no arguments, it reads EVALBOT_URL and EVALBOT_TOKEN."""

    def __init__(
        self, url: str | None = None, token: str | None = None, tls: ssl.SSLContext | None = None
    ) -> None:
        url, token = url or os.environ.get("EVALBOT_URL"), token or os.environ.get("EVALBOT_TOKEN")
        if not (url and token):
            raise Refusal(
                problem("Set both EVALBOT_URL and EVALBOT_TOKEN. One is missing or empty.", 2)
            )
        if not re.match(r"https?://[^\s/]+\S*$", url.strip()) or not re.fullmatch(
            r"[!-~]+", token.strip()
        ):
            raise Refusal(
                problem("EVALBOT_URL starts with https://, and EVALBOT_TOKEN is one word.", 2)
            )
        self._url, self._token, self._tls = url.strip().rstrip("/"), token.strip(), tls

    def record(self, **options: Any) -> Result:
        """Scores counts, lists, a run or predictions, and stores the evaluation."""
        return self.command(**options)

    def gate(self, **options: Any) -> Result:
        """Records, and passes or fails that evaluation. A failed gate is a result."""
        return self.command("gate", **options)

    def queries(self) -> list[dict[str, Any]]:
        """The suite's queries, with those that the team added: each its query, text and slices."""
        return list(self.command("judgments", "test_set=yes")["queries"])

    def rows(self, **options: Any) -> list[dict[str, Any]]:
        """Each case's scores, as `export per_query=yes` gives them, ready for pandas or polars."""
        words, data = words_and_files({**options, "per_query": True})
        answer = checked(self._send([" ".join(["export", *words])], data, as_file=True))
        with answer.file or io.StringIO(answer["content"], newline="") as file:
            return rows_in(file)

    def command(self, *words: str, **options: Any) -> Result:
        """Any command that a token may use, such as `compare 56 57`."""
        more, data = words_and_files(options)
        return checked(self._send([" ".join([*words, *more])], data))

    def _send(
        self,
        arguments: Sequence[str],
        data: Mapping[str, bytes],
        as_file: bool = False,
        **switches: bool,
    ) -> Result:
        """Sends the words alone, and then again with the files that the server says they name."""
        url, command = f"{self._url}/api/v1/commands", {"words": list(arguments), **switches}
        headers = {"Authorization": f"Bearer {self._token}", "Idempotency-Key": uuid.uuid4().hex}
        headers["Accept"] = "application/json, text/csv" if as_file else "application/json"
        tls = self._tls or default_tls()
        answer = post(url, headers, command, {}, tls)
        if answer["kind"] != "files":
            return answer
        with ExitStack() as opened:
            try:
                files = {
                    name: io.BytesIO(data[name]) if name in data else _open(name, arguments, opened)
                    for name in answer["files"]
                }
            except OSError as error:
                return problem(f"{error.filename}: It can't be read: {error.strerror}.", 2)
            if sum(file.seek(0, io.SEEK_END) for file in files.values()) > answer["most_bytes"]:
                return problem(
                    f"The files are over the limit of {answer['most_bytes']:,} bytes. They may be "
                    "gzipped.",
                    2,
                )
            return post(url, headers, command, files, tls)


def _open(name: str, arguments: Sequence[str], opened: ExitStack) -> IO[bytes]:
    """A file that can be sent again: what comes through a pipe is kept first."""
    spellings = "|".join(
        re.escape(each) for each in (name, name.replace("\\", "\\\\").replace('"', '\\"'))
    )
    if not any(
        re.search(rf"(?:^|[=:\s\"'])(?:{spellings})(?:$|[\s\"',;])", word) for word in arguments
    ):
        raise PermissionError(0, "the server asked for it, and the command does not name it", name)
    stream = (
        sys.stdin.buffer
        if name == "-"
        else opened.enter_context(Path(name).expanduser().open("rb"))
    )
    if name != "-" and stream.seekable():
        return stream
    copy = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    return copy
