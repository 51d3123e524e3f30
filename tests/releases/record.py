"""Records what this checkout stores and answers: `python -m tests.releases.record 0002`.

The folder is named for the schema's revision. All of its data is synthetic.
"""

import gzip
import json
import os
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import httpx

from tests.support.fake_slack import FakeSlack
from tests.support.postgres import Postgres
from tests.support.processes import Server
from tests.support.runs import judgments, run
from tests.support.terminal import Terminal

FILES = {
    "good.json": json.dumps(run()),
    "bad.json": json.dumps(run(hurt=6)),
    "qrels.json": json.dumps(judgments()),
    "spam.csv": "y_true,y_pred,score\nspam,spam,.9\nham,spam,.6\nspam,ham,.4\nham,ham,.1\n",
    "old.csv": "date,tp,fp,fn\n2025-01-01,8,10,12\n",
}
COMMANDS = [
    *(
        f"s run=good.json judgments=qrels.json measures=recall date=2026-01-0{n}"
        for n in "12345678"
    ),
    "s run=bad.json date=2026-01-09 note=stemmer commit=abc link=https://ci.example/1 --per-query",
    "counts tp=48 fp=32 fn=10 tn=5 date=2026-01-01",
    "counts tp=56 fp=14 fn=10 tn=5 date=2026-01-02",
    "lists retrieved=a,b,c relevant=a,d k=2 total=10 query=q date=2026-01-01",
    "spam predictions=spam.csv positive=spam date=2026-01-01",
    "pets y_true=a,b,c,a y_pred=a,c,c,b date=2026-01-01",
    *("8 10 12 save=no", "70 10 12 8", "tp=x", "show 9", "queries 9", "history counts"),
    *("trend s", "trend s by=week", "compare s", "compare counts", "why s", "suites"),
    *("gate 8 min=recall:0.7", "gate 9 min=recall:0.7", "gate s max_drop=0.02", "export counts"),
    *("baseline 2", "delete 11", "restore 11", "rename pets animals", "publish s", "unpublish s"),
    *("judgments s", "judgments s export=1", "judge s", "grade s query=q0 document=x grade=1"),
    *("relabel s", "token s expires=90d", "tokens s", "revoke 1", "help precision", "manifest"),
    *("migrate", "load old.csv --suite old", "backup b.gz", "purge suite old --yes", "doctor"),
]
_COUNTS = {"counts": {"tp": 8, "fp": 10, "fn": 12}, "date": "2026-01-01"}
REQUESTS = [
    ("POST", "/api/v1/judgments", {"json": judgments()}),
    ("POST", "/api/v1/evaluations", {"files": {"run": FILES["good.json"]}}),
    ("POST", "/api/v1/gate", {"files": {"run": FILES["bad.json"]}, "data": {"min": "recall:0.7"}}),
    ("POST", "/api/v1/evaluations", {"json": _COUNTS, "headers": {"Idempotency-Key": "k"}}),
    ("POST", "/api/v1/evaluations", {"json": {"y_true": [1, 0], "y_pred": [1, 1], "save": False}}),
    ("POST", "/api/v1/evaluations", {"json": {}}),
    ("POST", "/api/v1/evaluations", {"json": _COUNTS | {"suite": "other"}}),
    *(
        ("GET", f"/api/v1/{path}", {})
        for path in (
            *("evaluations/1?per_query=yes&text=yes", "evaluations/2/queries", "evaluations/99"),
            *("history", "trend", "comparison?before=1&after=2&measures=recall", "explanation"),
            *("gate?id=1&min=recall:0.1", "judgments", "judgments?export=1"),
        )
    ),
    ("GET", "/healthz", {}),
]
CARDS = [
    *("share 1", "s 8 10 12 save=no", "s 70 10 12 8", "show 9", "trend s", "history s", "why s"),
    *("compare 8 9", "judge runs", "judgments runs", "tokens s", "rename other extra", "help"),
]

evalbot = Terminal()


def write_files():
    for name, content in FILES.items():
        Path(name).write_text(content)


def send(port, token, method, path, options):
    options = options | {
        "headers": {"Authorization": f"Bearer {token}"} | options.get("headers", {})
    }
    return httpx.request(method, f"http://127.0.0.1:{port}{path}", timeout=60, **options)


def _answer(words):
    answer = json.loads(evalbot.run(f"--json {words}").splitlines()[-1])
    return {"words": words, "status": evalbot.status, "answer": answer}


def _serving(fake, url):
    os.environ["EVALBOT_DATABASE_URL"] = url
    return Server(Path.cwd(), EVALBOT_ACK_SECONDS=15, EVALBOT_DATABASE_URL=url, **fake.environment)


def _routes(fake):
    with _serving(fake, "sqlite:///routes.db") as server:
        token = evalbot("token s")["token"]
        responses = [(request, send(server.port, token, *request)) for request in REQUESTS]
    return [
        {"request": request, "status": response.status_code, "answer": response.json()}
        for request, response in responses
    ]


def _workspace(fake, url):
    """Leaves an open alert, a queued follow-up, a queued upload, and an upload with a question."""
    with _serving(fake, url):
        for _ in range(8):
            evalbot("s 80 20 20")
        fake.command("watch s min=recall:0.7").message()
        evalbot("s 60 20 40")
        [_, alert] = fake.until(lambda: len(seen := fake.seen_in("CMAIN")[-2:]) == 2 and seen)
        for words in ("runs run=good.json judgments=qrels.json", "other 1 1 1"):
            evalbot(words)
        token = evalbot("token s")["token"]
        spam = ("spam.csv", FILES["spam.csv"].encode())
        cards = [fake.submit(fake.command("upload spam"), files=[spam]).message(2)]
        cards += [fake.command(words).message() for words in CARDS]
        cards += fake.seen_in("CMAIN")[:2]
        for method in ("files", "chat.postMessage"):
            fake.faults[method].extend([500] * 9)
        evalbot("s 61 20 39")
        good = ("good.json", FILES["good.json"].encode())
        fake.submit(
            fake.command("upload runs"), files=[good], options="k=2", note="queued"
        ).message()
    buttons = [
        each | {"value": each.get("selected_option", each)["value"].removeprefix("! ")}
        for card in cards
        for each in card.buttons.values()
    ]
    return {
        "slack": fake.url,
        "files": {number: content.decode() for number, content in fake.files.items()},
        "token": token,
        "thread": alert.post.ts,
        "buttons": list({button["value"]: button for button in buttons}.values()),
    }


def record(folder):
    def keep(name, content):
        (folder / name).write_bytes(gzip.compress(content, mtime=0))

    write_files()
    os.environ["EVALBOT_DATABASE_URL"] = "sqlite:///terminal.db"
    recorded = {"commands": [_answer(words) for words in COMMANDS]}
    with closing(FakeSlack()) as fake:
        recorded["routes"] = _routes(fake)
    with closing(FakeSlack()) as fake:
        recorded["sqlite"] = _workspace(fake, "sqlite:///workspace.db")
        evalbot("backup workspace.gz")
        keep("workspace.backup.gz", gzip.decompress(Path("workspace.gz").read_bytes()))
        with closing(sqlite3.connect("workspace.db")) as connection:
            connection.execute("VACUUM INTO 'whole.db'")
        keep("workspace.db.gz", Path("whole.db").read_bytes())
    with closing(FakeSlack()) as fake, Postgres() as postgres:
        recorded["postgres"] = _workspace(fake, url := postgres.new_database())
        keep("workspace.sql.gz", postgres.dump(url).encode())
    keep("recorded.json.gz", json.dumps(recorded, indent=1).encode())


if __name__ == "__main__":
    (target := Path(__file__).parent.resolve() / sys.argv[1]).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        record(target)
