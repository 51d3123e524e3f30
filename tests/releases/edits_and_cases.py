"""Records what 0.3 added: `python -m tests.releases.edits_and_cases 0013`.

Run it with that release's `bot` first on the path. All of its data is synthetic.
"""

import csv
import os
import random
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from tests.releases.history import evalbot, keep
from tests.support.runs import files, judgments, run

NIGHTS = 10
EDITS = [
    'judgments edited query=q77 text="red shoes" relevant=d1,d2 slice=shoes note=ticket',
    "grade edited query=q0 document=r0 grade=0 note=discontinued",
    "grade edited query=q0 document=r0 grade=2",
    "grade edited query=q1 document=r0 grade=0",
    "grade edited query=q1 document=r0 undo=yes",
    "judgments edited retire=q7",
    "judgments edited retire=q8",
    "judgments edited retire=q8 undo=yes",
    "grade edited query=q2 document=x grade=1",
    "grade edited query=q3 document=x",
]


def _outcomes(hurt):
    """For each of 120 cases: its number, its slice, and whether the system gets it right."""
    chance = random.Random(1)
    for number in range(120):
        is_right = chance.random() < 0.9 and not (hurt and number < 25)
        yield number, "billing" if number < 40 else "other", is_right


def _scores(hurt):
    yield "question", "category", "passed", "latency_ms"
    for number, category, is_right in _outcomes(hurt):
        yield f"q{number}", category, int(is_right), 200 + number


def _trials(hurt):
    yield "question", "category", "trial", "passed"
    for number, category, is_right in _outcomes(hurt):
        for trial in range(3):
            yield f"q{number}", category, trial, int(is_right and (number + trial) % 7 > 0)


def _counts(hurt):
    yield "query", "category", "tp", "fp", "fn"
    for number, category, is_right in _outcomes(hurt):
        yield f"q{number}", category, 3 if is_right else 1, number % 3, 1 if is_right else 3


def _entities(hurt):
    yield "sentence_id", "segment", "y_true", "y_pred"
    for number, category, is_right in _outcomes(hurt):
        for true in ("B-PER", "I-PER", "O", "B-LOC"):
            yield number, category, true, true if is_right or true != "I-PER" else "O"


def _labels(hurt):
    yield "id", "segment", "y_true", "y_pred"
    for number, category, is_right in _outcomes(hurt):
        true = ("bug|ui", "bug", "docs|ui")[number % 3]
        yield number, category, true, true if is_right else "docs"


def _weights(hurt):
    yield "id", "segment", "y_true", "y_pred", "sample_weight"
    for number, category, is_right in _outcomes(hurt):
        true = number % 2
        yield number, category, true, true if is_right else 1 - true, 1 + number % 4


def _flagged(hurt):
    yield "id", "segment", "text", "y_true", "y_pred", "score"
    for number, category, is_right in _outcomes(hurt):
        true = number % 2
        predicted = true if is_right else 1 - true
        yield number, category, f"message {number}", true, predicted, predicted / 2 + number / 300


def _classes(hurt):
    yield "id", "y_true", "y_pred"
    for number, _, is_right in _outcomes(hurt):
        yield number, "abc"[number % 3], "abc"[number % 3] if is_right else "a"


TABLES = {
    "answers": (_scores, "cases={} scores=passed:higher,latency_ms:lower"),
    "tried": (_trials, "cases={} scores=passed:higher"),
    "counted": (_counts, "cases={}"),
    "tagger": (_entities, "predictions={}"),
    "labeller": (_labels, "predictions={}"),
    "weighted": (_weights, "predictions={}"),
    "spam": (_flagged, "predictions={}"),
    "sorter": (_classes, "predictions={}"),
}


def table(suite, hurt=False):
    """The words that record one night of a suite."""
    rows, words = TABLES[suite]
    with Path("table.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows(hurt))
    return f"{suite} {words.format('table.csv')}"


def nightly_run():
    return f"edited {files(run=run(), judgments=judgments())}"


def record(folder):
    os.environ["EVALBOT_DATABASE_URL"] = "sqlite:///history.db"
    evalbot(nightly_run())
    for words in EDITS:
        evalbot(words)
    versions = range(1, evalbot("judgments edited")["versions"][0]["version"] + 1)
    asked = ["judgments edited", "judgments edited test_set=yes", "judge edited"]
    asked += [f"judgments edited {how}={n}" for how in ("export", "diff") for n in versions]
    for suite in TABLES:
        for night in range(1, NIGHTS + 1):
            last = evalbot(f"{table(suite, hurt=night == NIGHTS)} date=2026-01-{night:02}")["id"]
        evalbot(f"baseline {last - 5}")
        evalbot(f"gate {table(suite, hurt=True)} tag=pr-1", status=1)
        asked += [f"show {last} --per-query", f"show {last + 1}", f"compare {last - 1} {last}"]
        asked += [f"{verb} {suite}" for verb in ("why", "trend", "leaderboard", "configure")]
    keep(folder, {words: evalbot(words) for words in asked})


if __name__ == "__main__":
    target = Path(__file__).parent.resolve() / sys.argv[1]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        record(target)
