"""The GitHub Action: record on the default branch, gate elsewhere, and report either."""

import hashlib
import io
import os
import re
import sys
from http.client import HTTPException
from pathlib import Path

from ._answers import Error, Result, problem
from ._client import Client
from ._github import Comment, Event, has_checked_out_the_base, read_event

_LONGEST_TAG = 64
_REFUSED = 2


def main() -> int:
    """Returns the exit status, which is 0 only for what was recorded or has passed."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    event = read_event()
    result = _evaluate(event)
    outcome = _outcome(result, event)
    report = result.markdown
    print(result.text)
    if outcome == "not-run":
        what = "The gate could not run" if event.build else "Nothing was recorded"
        report = f"### 🟠 {what}\n\n{report}"
        print(f"::error::{what}. The job's summary says why.")
    elif outcome == "failed":
        print("::error::The gate failed. The job's summary says why.")

    _append("GITHUB_STEP_SUMMARY", report)
    evaluation = result.get("evaluation", result)
    _append("GITHUB_OUTPUT", f"outcome={outcome}\nid={evaluation.get('id') or ''}")
    if event.pull_request:
        footer = f"For commit {event.commit[:7]}, by [this run]({_link()})."
        # One suite may be gated once for each of its tagged series.
        suite = None if outcome == "not-run" else _key(evaluation["suite"], evaluation["tag"])
        _comment(event.pull_request, suite, f"{report}\n\n{footer}", has_passed=outcome == "passed")
    if outcome in ("recorded", "passed"):
        return 0
    return result.status or _REFUSED


def _evaluate(event: Event) -> Result:
    if not os.environ.get("EVALBOT_TOKEN"):
        return problem(_why_there_is_no_token(event), _REFUSED)
    recording = os.environ.get("EVALBOT_RECORD", "").strip()
    if not recording:
        return problem("Say what to score under record, such as run=new.run.", _REFUSED)
    if has_checked_out_the_base():
        return problem("The job checked out the base branch. Use the event pull_request.", _REFUSED)
    try:
        return Client()._send([_command(event, recording)], {})
    except Error as error:
        return error.result


def _why_there_is_no_token(event: Event) -> str:
    if event.is_from_a_fork:
        return (
            "GitHub gives no secrets to a pull request from a fork, so there is no token. Once a "
            "maintainer has read the change, they can push it to a branch of this repository."
        )
    if os.environ.get("GITHUB_ACTOR") == "dependabot[bot]":
        return (
            "Dependabot has secrets of its own, and the token is not among them. Add it under "
            "Settings, Secrets and variables, Dependabot."
        )
    return "The token is empty. Make one with /eval token SUITE, and keep it as a secret."


def _command(event: Event, recording: str) -> str:
    options = {"commit": event.commit, "link": _link()}
    if event.build is None:
        return _with_options(recording, options)
    build = event.build
    # Where the default branch is recorded under a tag, a build is held to that series.
    series = _option("tag", recording)
    if series:
        recording = recording[: series.start()] + recording[series.end() :]
        options["against"] = series[1].strip("\"'")
        build = f"{build}-{options['against']}"
    options["tag"] = build[:_LONGEST_TAG]
    return "gate " + _with_options(f"{recording} {os.environ.get('EVALBOT_LIMITS', '')}", options)


def _with_options(words: str, options: dict[str, str]) -> str:
    """Those that the workflow has not set itself."""
    added = [f"{name}={value}" for name, value in options.items() if not _option(name, words)]
    return " ".join([words, *added])


def _option(name: str, words: str) -> re.Match[str] | None:
    """Where it is given, outside any quotes."""
    found = re.finditer(rf'"[^"]*"|(?<!\S){name}=(\S+)', words)
    return next((each for each in found if each[1]), None)


def _link() -> str:
    server, repository = os.environ["GITHUB_SERVER_URL"], os.environ["GITHUB_REPOSITORY"]
    return f"{server}/{repository}/actions/runs/{os.environ['GITHUB_RUN_ID']}"


def _outcome(result: Result, event: Event) -> str:
    if event.build is None:
        return "recorded" if result["kind"] == "evaluation" and result["saved"] else "not-run"
    if result["kind"] != "gate" or not result["evaluation"]["saved"]:
        return "not-run"
    return "passed" if result["passed"] else "failed"


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        print(text, file=file)


def _key(*parts: str | None) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _comment(pull_request: int, suite: str | None, text: str, has_passed: bool) -> None:
    """A comment that can't be made changes no verdict."""
    names = ("GITHUB_WORKFLOW", "GITHUB_JOB", "GITHUB_ACTION", "EVALBOT_MATRIX_JOB")
    step = _key(*(os.environ.get(name) for name in names))
    token = os.environ.get("EVALBOT_GITHUB_TOKEN", "")
    try:
        Comment(pull_request, step, suite, token).write(text, has_passed)
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "code", type(error).__name__)
        print(
            f"::warning::GitHub did not take the comment ({cause}). That needs the permission "
            "pull-requests: write, which a fork's pull request never has."
        )
