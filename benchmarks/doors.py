"""Each verb through each door, on a month of nights: at a usual size, and at ten times that."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl
from evalbot_client import Client

from benchmarks.report import Report, timings
from tests.support.fake_slack import FakeSlack
from tests.support.processes import EVALBOT, Server, environment

SIZES = (1_000, 10_000)
NIGHTS, VARIANTS, ROUNDS = 30, 5, 3
READINGS = (
    "history s 2026-01",
    "show last",
    "status 2026-01",
    "trend s 2026-01",
    "compare s 2026-01-01..2026-01-15 2026-01-16..2026-01-30",
    f"compare {NIGHTS - 1} {NIGHTS}",
    "why s",
    "inspect s query=q7",
    "leaderboard s",
    f"export {NIGHTS}",
    "export s per_query=yes",
)
CLIENT = "from evalbot_client._script import main; main()"
ON_COUNTS = ("show last", "suites", "compare counts", "why counts")


def questions(size):
    return {
        "query_id": [f"q{row}" for row in range(size)],
        "question": [f"What does rule {row} of the handbook say?" for row in range(size)],
        "category": [f"topic-{row % 20}" for row in range(size)],
    }


def night_of_answers(path, size, night):
    chance = np.random.default_rng(night)
    usual = np.random.default_rng(0).uniform(0.5, 0.9, size)
    loss = 0.2 if night == NIGHTS else 0
    table = questions(size) | {
        "answer": [f"Answer {each}. " * 20 for each in chance.integers(0, 10**9, size)],
        "faithfulness": (usual + chance.uniform(-0.1, 0.1, size) - loss).round(3),
    }
    pl.DataFrame(table).write_ndjson(path)


def night_of_results(path, size, night):
    chance = np.random.default_rng(night)
    pool = 60 if night == NIGHTS else 25
    table = questions(size) | {
        "retrieved": [
            [f"d{row}-{each}" for each in chance.permutation(pool)[:20]] for row in range(size)
        ],
        "relevant": [[f"d{row}-{each}" for each in range(3)] for row in range(size)],
    }
    pl.DataFrame(table).write_ndjson(path)


def in_a_terminal(env, words):
    done = subprocess.run([*EVALBOT, *words.split()], env=env, capture_output=True, check=False)
    assert done.returncode in (0, 1), done
    return done.stdout


def in_slack(slack, words):
    """Until its card, which may follow a word that it is taking long."""
    exchange = slack.command(words)
    slack.until(lambda: [each for each in exchange.messages if "longer than" not in each.text], 120)


def milliseconds(work):
    return median(timings(work, ROUNDS))


def month(report, kind, write, size, folder):
    settings = {"EVALBOT_DATABASE_URL": f"sqlite:///{folder}/{kind}-{size}.db"}
    terminal, path = partial(in_a_terminal, environment(**settings)), folder / "night.jsonl"
    token = json.loads(terminal("--json token s"))["token"]
    with (
        closing(FakeSlack(strict=False)) as slack,
        Server(folder, **settings, **slack.environment) as server,
    ):
        client = Client(f"http://127.0.0.1:{server.port}", token)
        recordings = []
        for night in range(1, NIGHTS + VARIANTS + 1):
            write(path, size, night)
            when = {"date": f"2026-01-{night:02}"} if night <= NIGHTS else {"tag": f"v{night}"}
            recordings += timings(partial(client.record, **{kind: path}, **when), 1)
        title = f"{kind} of {size:,}"
        report.figure(f"{title}: recording, by the API", median(recordings), "ms")
        gate = partial(client.gate, **{kind: path}, tag="pr-1")
        report.figure(f"{title}: gate, by the API", milliseconds(gate), "ms")
        in_slack(slack, "s tp=1 fp=1 fn=1 tag=mine")
        for words in READINGS:
            doors = {
                "terminal": partial(terminal, words),
                "Slack": partial(in_slack, slack, words),
                "API": partial(client.command, *words.split()),
            }
            if words.startswith("status"):  # It is of every suite, and a token has one.
                del doors["API"]
            for door, work in doors.items():
                report.figure(f"{title}: {words[:24]}, {door}", milliseconds(work), "ms")
        for words in (f"delete {NIGHTS // 2}", f"accept {NIGHTS}"):
            for step in (words, "undo"):
                [spent] = timings(partial(in_slack, slack, step), 1)
                report.figure(f"{title}: {step}, Slack", spent, "ms")


def counts(report, folder):
    settings = {"EVALBOT_DATABASE_URL": f"sqlite:///{folder}/counts.db"}
    with closing(FakeSlack(strict=False)) as slack, Server(folder, **settings, **slack.environment):
        for night in range(NIGHTS):
            slack.command(f"counts tp={160 + night % 7} fp=50 fn=40" + " new=yes" * (night == 0))
        seconds = {
            words: median(slack.command(words).seconds for _ in range(50))
            for words in ("history counts", *ON_COUNTS)
        }
    report.figure("history of counts, in Slack", 1000 * seconds["history counts"], "ms")
    for words in ON_COUNTS:
        report.figure(f"  {words}", seconds[words] / seconds["history counts"], "×", at_most=4)


def upload(report, folder):
    settings = {"EVALBOT_DATABASE_URL": f"sqlite:///{folder}/upload.db"}
    token = json.loads(in_a_terminal(environment(**settings), "--json token s"))["token"]
    night_of_results(folder / "run.jsonl", 500, 1)
    program = [sys.executable, "-c", CLIENT, "s", "run=run.jsonl"]
    with (
        closing(FakeSlack(strict=False)) as slack,
        Server(folder, **settings, **slack.environment) as server,
    ):
        env = environment(EVALBOT_URL=f"http://127.0.0.1:{server.port}", EVALBOT_TOKEN=token)
        spent = []
        for _ in range(9):
            before = sum(os.times()[2:4])
            subprocess.run(program, env=env, cwd=folder, check=True, capture_output=True)
            spent.append(1000 * (sum(os.times()[2:4]) - before))
    report.figure("The client's CPU to upload 500 queries", median(spent), "ms", at_most=145)


def main():
    report = Report()
    with tempfile.TemporaryDirectory() as name:
        counts(report, Path(name))
        upload(report, Path(name))
        for size in SIZES:
            month(report, "cases", night_of_answers, size, Path(name))
            month(report, "run", night_of_results, size, Path(name))
    report.exit()


if __name__ == "__main__":
    main()
