"""GitHub, as a job sees it: what started the job, and the comment on its pull request."""

import json
import os
import re
import subprocess
import urllib.error
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ._wire import USER_AGENT, opener

_COMMENTS_ON_A_PAGE = 100
_LONGEST_COMMENT = 60_000
"""GitHub takes 65,536 characters."""
_SECONDS = 30
_OF_THEIR_OWN_REF = ("push", "schedule", "workflow_dispatch")
"""Other events have the default branch as their ref, whatever code their job checks out."""


@dataclass(frozen=True)
class Event:
    commit: str
    build: str | None
    """What the gate tags it. None for the default branch, which is recorded."""
    pull_request: int | None = None
    is_from_a_fork: bool = False


def read_event() -> Event:
    name, ref, commit = (os.environ[f"GITHUB_{each}"] for each in ("EVENT_NAME", "REF", "SHA"))
    payload = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if name == "schedule":
        return Event(commit, build=None)

    # Some of a pull request's events have the default branch as their ref, so these come first.
    if "pull_request" in payload:
        number, head = payload["pull_request"]["number"], payload["pull_request"]["head"]
        source = (head.get("repo") or {}).get("full_name")
        is_from_a_fork = source != os.environ["GITHUB_REPOSITORY"]
        return Event(head["sha"], f"pr-{number}", number, is_from_a_fork)
    if "pull_request" in payload.get("issue", {}):
        number = payload["issue"]["number"]
        return Event(commit, f"pr-{number}", number)
    if "workflow_run" in payload:
        run = payload["workflow_run"]
        name, ref, commit = run["event"], f"refs/heads/{run['head_branch']}", run["head_sha"]
        if name.startswith("pull_request"):
            return Event(commit, f"pr-{commit[:7]}")

    if name == "merge_group":
        return Event(commit, f"queue-{commit[:7]}")
    default = f"refs/heads/{payload.get('repository', {}).get('default_branch')}"
    if ref == default and name in _OF_THEIR_OWN_REF:
        return Event(commit, build=None)
    # The prefix keeps a branch from having the tag of one of the suite's own series.
    return Event(commit, "ref-" + re.sub(r"[^A-Za-z0-9._-]+", "-", ref.split("/", 2)[-1]))


def has_checked_out_the_base() -> bool:
    """For these events, that is what a checkout gives unless it names the pull request's head."""
    if os.environ["GITHUB_EVENT_NAME"] not in ("pull_request_target", "issue_comment"):
        return False
    head = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True, check=False)
    return head.stdout.strip() == os.environ["GITHUB_SHA"]


@dataclass(frozen=True)
class Comment:
    """The one comment that a step keeps on a pull request for each suite that it gates.

    Its first line is a marker, by which it is found again. Every call of a reusable workflow has
    the same `step`, so the marker names the suite too. A gate that could not run has no suite to
    name. It names the run, so that only a later run replaces its comment.
    """

    pull_request: int
    step: str
    suite: str | None
    token: str

    def write(self, text: str, only_if_there: bool) -> None:
        body = {"body": f"{self._marker}\n{text[:_LONGEST_COMMENT]}"}
        outdated = [
            f"{self._issues}/comments/{each['id']}"
            for each in self._comments()
            if self._replaces(each["body"] or "") and self._is_ours(each["user"])
        ]
        if outdated:
            self._call("PATCH", outdated[0], body)
        elif not only_if_there:
            self._call("POST", f"{self._issues}/{self.pull_request}/comments", body)
        for path in outdated[1:]:
            self._call("DELETE", path)

    @property
    def _marker(self) -> str:
        if self.suite is None:
            return self._not_run_now
        return f"<!-- evalbot {self.step} suite {self.suite} -->"

    @property
    def _not_run(self) -> str:
        return f"<!-- evalbot {self.step} not-run "

    @property
    def _not_run_now(self) -> str:
        run, attempt = os.environ["GITHUB_RUN_ID"], os.environ["GITHUB_RUN_ATTEMPT"]
        return f"{self._not_run}{run}.{attempt} -->"

    def _replaces(self, body: str) -> bool:
        did_not_run_before = body.startswith(self._not_run) and not body.startswith(
            self._not_run_now
        )
        return body.startswith(self._marker) or did_not_run_before

    @property
    def _issues(self) -> str:
        return f"repos/{os.environ['GITHUB_REPOSITORY']}/issues"

    def _comments(self) -> Iterator[dict[str, Any]]:
        path = f"{self._issues}/{self.pull_request}/comments?per_page={_COMMENTS_ON_A_PAGE}"
        for page in count(1):
            comments = self._call("GET", f"{path}&page={page}")
            yield from comments
            if len(comments) < _COMMENTS_ON_A_PAGE:
                break

    def _is_ours(self, author: dict[str, Any] | None) -> bool:
        """Anyone can paste the marker. A job's own token is a bot's, and may not ask who it is."""
        if author is None:
            return False
        if author["type"] == "Bot":
            return True
        try:
            return bool(author["login"] == self._call("GET", "user")["login"])
        except urllib.error.HTTPError as refusal:
            refusal.close()
            return False

    def _call(self, method: str, path: str, body: dict[str, str] | None = None) -> Any:
        request = urllib.request.Request(
            f"{os.environ['GITHUB_API_URL']}/{path}",
            json.dumps(body).encode() if body else None,
            {
                "Accept": "application/vnd.github+json",
                "Authorization": f"Bearer {self.token}",
                "Content-Type": "application/json",
                "User-Agent": USER_AGENT,
            },
            method=method,
        )
        with opener().open(request, timeout=_SECONDS) as response:
            return json.loads(response.read() or "null")  # A deletion is answered with nothing.
