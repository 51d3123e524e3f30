"""Records a history with what a migration could lose: `python -m tests.releases.history 0007`.

Run it with that release's `bot` first on the path. All of its data is synthetic.
"""

import datetime as dt
import gzip
import json
import os
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from tests.support.fake_slack import FakeSlack
from tests.support.processes import Server
from tests.support.runs import QUERIES, files, judgments, run
from tests.support.terminal import Terminal

evalbot = Terminal()

IN_SLACK = [
    *("mine 1 1 1", "token mine", "publish mine", "token mine", "unpublish mine"),
    *("publish mine", "token mine", "token mine", "revoke 4"),
]


def scored(**scores):
    """A run in which every query has these scores of a team's own."""
    lines = [",".join(["query_id", "doc_id", "rank", *scores])]
    lines += [",".join([query, "r0", "1", *map(str, scores.values())]) for query in QUERIES]
    Path("scored.csv").write_text("\n".join(lines))
    return f"run=scored.csv {files(judgments=judgments())} scores={','.join(scores)}"


def commands():
    def night(number):
        return f"date={dt.date(2026, 1, 1) + dt.timedelta(days=number)}"

    yield f"runs {files(run=run(), judgments=judgments())} {night(0)}"
    for size in (8, 9):
        yield f"runs {files(run=run(), judgments=judgments(queries=QUERIES[:size]))} tag=fewer"
    yield "curve tp=8 fp=10 fn=12"
    for number in range(10):
        latency = 400 if number > 7 else 200
        yield f"slow {scored(latency_ms=latency)} measures=latency_ms {night(number)}"
        savings = 10 if number > 7 else 20
        yield f"thrift {scored(cost_savings=savings)} measures=cost_savings {night(number)}"
        found = 600 if number > 7 else 800
        yield f"down tp={found} fp=100 fn={1000 - found} {night(number)}"
    yield f"fraud tp=800 fp=100 fn=200 {night(0)}"
    for _ in range(3):
        yield "gate fraud tp=400 fp=100 fn=600 tag=pr-7"
    yield "pets y_true=a,a,a,a,b,c y_pred=a,a,a,a,b,a measures=mcc,precision"
    yield f"moved 80 20 20 {night(0)}"
    for number in range(1, 6):
        yield f"moved 70 20 30 tag=nightly {night(number)}"


def record(folder):
    os.environ["EVALBOT_DATABASE_URL"] = url = "sqlite:///history.db"
    for words in commands():
        evalbot.run(words)
        assert evalbot.status in (0, 1), words
    with closing(FakeSlack()) as fake:
        settings = {"EVALBOT_ACK_SECONDS": 15, "EVALBOT_DATABASE_URL": url, **fake.environment}
        with Server(Path.cwd(), **settings):
            for words in IN_SLACK:
                fake.command(words, channel="CSECRET").message()
    suites = [each["name"] for each in evalbot("suites")["suites"]]
    asked = ["tokens mine", "judgments runs", *(f"history suite={name}" for name in suites)]
    keep(folder, {words: evalbot(words) for words in asked})


def keep(folder, answers):
    evalbot(["backup", str(folder / "history.backup.gz")])
    with closing(sqlite3.connect("history.db")) as connection:
        connection.execute("VACUUM INTO 'whole.db'")
    for name, content in {
        "history.db.gz": Path("whole.db").read_bytes(),
        "history.json.gz": json.dumps(answers, indent=1).encode(),
    }.items():
        (folder / name).write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    target = Path(__file__).parent.resolve() / sys.argv[1]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        record(target)
