"""GitHub on loopback: its comments, and a runner that runs `action.yml` as GitHub would."""

import itertools
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import yaml

from tests.support.processes import ROOT

REPOSITORY, TOKEN = "team/search", "ghs_synthetic"
MERGE, HEAD = "1" * 40, "2" * 40
BOT = {"login": "github-actions[bot]", "type": "Bot"}


@dataclass
class Step:
    status: int
    log: str
    summary: str
    outputs: dict


class FakeGitHub:
    def __init__(self):
        self.comments = []
        self.may_write = True
        self.run_id = 99
        self.attempt = 1
        self._numbers = itertools.count(1)
        self.agents = set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def add_comment(self, body, user=BOT):
        self.comments.append({"id": next(self._numbers), "body": body, "user": user})

    def run(
        self, event, inputs, payload=None, ref="refs/heads/main", actor="someone", job=0, sha=MERGE
    ):
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        assert inputs.keys() <= action["inputs"].keys()
        given = {name: each.get("default", "") for name, each in action["inputs"].items()}
        given |= {"github-token": TOKEN} | inputs
        [step] = action["runs"]["steps"]
        files = {name: Path(name).resolve() for name in ("EVENT_PATH", "STEP_SUMMARY", "OUTPUT")}
        for path in files.values():
            path.write_text("")
        repository = {} if event == "schedule" else {"repository": {"default_branch": "main"}}
        files["EVENT_PATH"].write_text(json.dumps(repository | (payload or {})))
        github = files | {
            "ACTION_PATH": ROOT,
            "ACTOR": actor,
            "API_URL": f"http://127.0.0.1:{self.port}",
            "EVENT_NAME": event,
            "JOB": "evaluate",
            "REF": ref,
            "REPOSITORY": REPOSITORY,
            "RUN_ATTEMPT": self.attempt,
            "RUN_ID": self.run_id,
            "SERVER_URL": "https://github.example",
            "SHA": sha,
        }
        environment = {f"GITHUB_{name}": str(value) for name, value in github.items()}
        contexts = {f"inputs.{name}": value for name, value in given.items()}
        contexts["strategy.job-index"] = str(job)
        for name, expression in step["env"].items():
            environment[name] = contexts[re.fullmatch(r"\$\{\{ (\S+) }}", expression)[1]]
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.stderr == ""
        outputs = dict(line.split("=") for line in files["OUTPUT"].read_text().splitlines())
        assert outputs.keys() == action["outputs"].keys()
        return Step(done.returncode, done.stdout, files["STEP_SUMMARY"].read_text(), outputs)

    def _answer(self, method, target, body):
        url = urlsplit(target)
        path = url.path.removeprefix(f"/repos/{REPOSITORY}/issues/")
        if path == "/user" or (method != "GET" and not self.may_write):
            return 403, {"message": "Resource not accessible by integration"}
        if body and len(body["body"]) > 65_536:
            return 422, {"message": "Body is too long"}
        if (method, path) == ("GET", "7/comments"):
            query = {name: int(value) for name, [value] in parse_qs(url.query).items()}
            size = min(query.get("per_page", 30), 100)
            return 200, self.comments[size * (query.get("page", 1) - 1) :][:size]
        if (method, path) == ("POST", "7/comments"):
            self.add_comment(body["body"])
            return 201, self.comments[-1]
        comment = {f"comments/{each['id']}": each for each in self.comments}.get(path)
        if comment and method == "PATCH":
            comment.update(body)
            return 200, comment
        if comment and method == "DELETE":
            self.comments.remove(comment)
            return 204, None
        return 404, {"message": "Not Found"}

    def _handler(self):
        github = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                github.agents.add(self.headers["User-Agent"])
                status, body = 401, {"message": "Bad credentials"}
                if self.headers["Authorization"] == f"Bearer {TOKEN}":
                    status, body = github._answer(
                        self.command, self.path, sent and json.loads(sent)
                    )
                self.send_response(status)
                self.end_headers()
                self.wfile.write(b"" if status == 204 else json.dumps(body).encode())

            do_GET = do_POST = do_PATCH = do_DELETE = answer

            def log_message(self, *_):
                pass

        return Handler
