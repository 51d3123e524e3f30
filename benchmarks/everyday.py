"""The files that teams send every day: whole processes, saving to SQLite, beside a peer."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import everyday_files as files
from benchmarks.report import Report
from tests.support.processes import EVALBOT, environment

ROUNDS = 5
PYTREC_EVAL = """
wanted = {"set_P", "set_recall", "set_F", "P.10", "ndcg_cut.10", "map", "recip_rank"}
found = pytrec_eval.RelevanceEvaluator(qrels, wanted).evaluate(run)
print(sum(each["map"] for each in found.values()) / len(found))
"""
JSON_LINES = """
import json, pytrec_eval
run, qrels = {}, {}
for row in map(json.loads, open("run.jsonl")):
    run[row["query_id"]] = {name: -float(rank) for rank, name in enumerate(row["retrieved"])}
    qrels[row["query_id"]] = dict.fromkeys(row["relevant"], 1)
"""
JSON_OBJECT = """
import json, pytrec_eval
run, qrels = json.load(open("run.json")), json.load(open("qrels.json"))
"""
GROUP_MEANS = """
import pandas
table = pandas.read_csv("cases.csv")
table.groupby("category")[["faithfulness", "latency_ms"]].mean()
print(table.faithfulness.mean())
"""
SEVERAL_LABELS = """
import pandas
from sklearn import metrics, preprocessing
table = pandas.read_csv("items.csv", keep_default_na=False)
truth, predicted = ([cell.split("|") if cell else [] for cell in table[name]]
                    for name in ("y_true", "y_pred"))
labels = preprocessing.MultiLabelBinarizer().fit(truth)
found = metrics.classification_report(
    labels.transform(truth), labels.transform(predicted), output_dict=True, zero_division=0)
print(found["micro avg"]["recall"])
"""
WEIGHTED = """
import pandas
from sklearn import metrics
table = pandas.read_csv("items.csv")
weights = {"sample_weight": table.sample_weight}
metrics.precision_recall_fscore_support(table.y_true, table.y_pred, average="binary", **weights)
metrics.roc_auc_score(table.y_true, table.score, **weights)
print(metrics.average_precision_score(table.y_true, table.score, **weights))
"""
SEQEVAL = """
import csv, itertools
from seqeval import metrics
rows = list(csv.reader(open("items.csv")))[1:]
sentences = [list(words) for _, words in itertools.groupby(rows, lambda row: row[0])]
truth, predicted = ([[word[at] for word in words] for words in sentences] for at in (1, 2))
print(metrics.classification_report(truth, predicted, output_dict=True)["micro avg"]["recall"])
"""


@dataclass(frozen=True)
class Job:
    title: str
    write: Callable[[Path], None]
    options: str
    peer: str
    measure: str
    """What the peer prints, and evalbot must agree on."""
    target: float


JOBS = [
    Job("JSON Lines", files.json_lines, "run=run.jsonl", JSON_LINES + PYTREC_EVAL, "AP", 1),
    Job(
        "A JSON object",
        files.json_object,
        "run=run.json judgments=qrels.json",
        JSON_OBJECT + PYTREC_EVAL,
        "AP",
        0.8,
    ),
    Job("Cases", files.cases, "cases=cases.csv", GROUP_MEANS, "faithfulness", 0.33),
    Job(
        "Several labels", files.several_labels, "predictions=items.csv", SEVERAL_LABELS, "recall", 2
    ),
    Job("Weighted items", files.weighted, "predictions=items.csv", WEIGHTED, "AP", 3),
    Job("Tagged sentences", files.sentences, "predictions=items.csv", SEQEVAL, "recall", 3),
]


def timed(command, folder, env=None):
    """Its seconds, and the JSON that it printed."""
    started = time.perf_counter()
    printed = subprocess.check_output(command, cwd=folder, env=env)
    return time.perf_counter() - started, json.loads(printed)


def record(options, folder):
    env = environment(EVALBOT_DATABASE_URL=f"sqlite:///{folder}/{time.time_ns()}.db")
    subprocess.run([*EVALBOT, "migrate"], env=env, check=True, capture_output=True)
    return timed([*EVALBOT, "--json", *options.split()], folder, env)


def race(report, job, folder):
    job.write(folder)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        seconds, answer = record(job.options, folder)
        peer_seconds, expected = timed([sys.executable, "-c", job.peer], folder)
        assert abs(answer["measures"][job.measure] - expected) < 1e-6, f"{job.title} disagrees"
        ours.append(seconds)
        theirs.append(peer_seconds)
    report.figure(f"{job.title}: evalbot", median(ours), "s")
    report.figure("  its peer", median(theirs), "s")
    report.figure("  times as fast", median(theirs) / median(ours), "×", at_least=job.target)


def quoted_cells(report, folder):
    files.weighted(folder)
    rounds = [
        [record(f"predictions={name}.csv", folder)[0] for name in ("quoted", "items")]
        for _ in range(ROUNDS)
    ]
    quoted, plain = map(median, zip(*rounds, strict=True))
    report.figure("A CSV with every cell quoted, against none", quoted / plain, "×", at_most=1.1)


def passages(report, folder):
    files.passages(folder)
    seconds = median(record("run=run.jsonl", folder)[0] for _ in range(ROUNDS))
    report.figure("Passages as IDs", seconds, "s")


def main():
    report = Report()
    with tempfile.TemporaryDirectory() as name:
        for job in JOBS:
            race(report, job, Path(name))
        quoted_cells(report, Path(name))
        passages(report, Path(name))
    report.exit()


if __name__ == "__main__":
    main()
