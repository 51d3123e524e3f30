"""The `evalbot-client` command."""

import io
import json
import sys

from ._answers import Error, Result
from ._client import Client
from ._wire import USER_AGENT

USAGE = """\
Usage: evalbot-client [--json | --markdown] [--details] [--per-query] WORDS

Sends a command to the server at EVALBOT_URL, with the token in EVALBOT_TOKEN.

  evalbot-client gate search run=new.run tag=pr-123 max_drop=0.02
  evalbot-client help

It exits with 0 when done, 1 if a gate failed, 2 if refused, and 3 if the server is out of reach."""
_FLAGS = ("--json", "--markdown", "--details", "--per-query")


def main() -> None:
    flags = {word for word in sys.argv[1:] if word in _FLAGS}
    words = [word for word in sys.argv[1:] if word not in _FLAGS]
    if not words or {"--help", "-h"} & {*words}:
        return print(USAGE)
    if words == ["--version"]:
        return print(USER_AGENT.replace("/", " "))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        result = Client()._send(
            words,
            {},
            "--json" not in flags,
            details="--details" in flags,
            per_query="--per-query" in flags,
        )
    except Error as error:
        result = error.result
    show(result, "--json" in flags, "--markdown" in flags)
    sys.exit(result.status)


def show(result: Result, as_json: bool, as_markdown: bool) -> None:
    """A report is on standard output whatever it says, so that a failure reaches the pull
    request."""
    if result.file:
        with result.file:
            sys.stdout.buffer.writelines(line.encode() for line in result.file)
    elif as_json:
        print(json.dumps(result))
    elif as_markdown:
        print(result.markdown)
    elif "content" in result:
        print(result["content"], end="")
    else:
        print(
            result.text, file=sys.stderr if result["kind"] in ("error", "question") else sys.stdout
        )
