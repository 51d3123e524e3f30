"""Whole processes, side by side, scoring seeded synthetic runs and predictions."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks.report import Report
from tests.support.processes import EVALBOT, environment

ROUNDS = 5
SAVING, SAVING_AGAIN = "evalbot, saving", "evalbot, saving and pairing with the last"
MEASURES = "P@10,R@1000,AP,nDCG@10,RR"
PEERS = {
    "pytrec_eval": """
import sys, pytrec_eval as p
wanted = {"P.10", "recall.1000", "map", "ndcg_cut.10", "recip_rank"}
qrels, run = p.parse_qrel(open(sys.argv[2])), p.parse_run(open(sys.argv[1]))
found = p.RelevanceEvaluator(qrels, wanted).evaluate(run)
print(sum(each["map"] for each in found.values()) / len(found))
""",
    "ir_measures": f"""
import sys, ir_measures as m
wanted = [m.parse_measure(name) for name in "{MEASURES}".split(",")]
qrels, run = m.read_trec_qrels(sys.argv[2]), m.read_trec_run(sys.argv[1])
print(m.calc_aggregate(wanted, qrels, run)[m.AP])
""",
    "polars-ds": """
import sys, polars, polars_ds
table = polars.read_csv(sys.argv[1])
found = table.select(polars_ds.query_binary_metrics("y_true", "score", threshold=0.5))
print(found.item()["avg_precision"])
""",
    "pandas with scikit-learn": """
import sys, pandas
from sklearn import metrics
table = pandas.read_csv(sys.argv[1])
metrics.precision_recall_fscore_support(table.y_true, table.y_pred, average="binary")
metrics.roc_auc_score(table.y_true, table.score)
print(metrics.average_precision_score(table.y_true, table.score))
""",
}


def generate_predictions(stem, items):
    chance = random.Random(0)
    with Path(f"{stem}.csv").open("w") as file:
        file.write("id,y_true,y_pred,score\n")
        for item in range(items):
            truth = int(chance.random() < 0.1)
            score = round(chance.betavariate(2 + 3 * truth, 5 - 3 * truth), 6)
            file.write(f"{item},{truth},{int(score >= 0.5)},{score}\n")


def generate(stem, queries, judged, shuffled=False):
    """1,000 results for each query. Scores have four decimals, so some are tied."""
    chance, lines = random.Random(0), []
    with Path(f"{stem}.qrels").open("w") as qrels:
        for query in range(100_000, 100_000 + queries):
            pool = chance.sample(range(8_841_823), 1_000 + judged)
            scores = sorted((chance.uniform(5, 30) for _ in range(1_000)), reverse=True)
            ranked = enumerate(zip(pool, scores, strict=False), 1)
            lines += [
                f"{query} Q0 {name} {rank} {score:.4f} synthetic\n"
                for rank, (name, score) in ranked
            ]
            if judged == 1:
                qrels.write(f"{query} 0 {pool[min(1_000, int(chance.expovariate(0.01)))]} 1\n")
            else:
                grades = chance.choices([0, 1, 2], [94, 5, 1], k=judged)
                pairs = zip(chance.sample(pool, judged), grades, strict=True)
                qrels.writelines(f"{query} 0 {name} {grade}\n" for name, grade in pairs)
    if shuffled:
        chance.shuffle(lines)
    Path(f"{stem}.run").write_text("".join(lines))


def once(tool, stem):
    """Seconds, peak MiB and the mean AP."""
    run, qrels, folder = f"{stem}.run", f"{stem}.qrels", stem.parent
    ours = [*EVALBOT, "--json", f"run={run}", f"judgments={qrels}", f"measures={MEASURES}"]
    if Path(table := f"{stem}.csv").exists():
        ours, run = [*EVALBOT, "--json", f"predictions={table}"], table
    command = {"evalbot": [*ours, "save=no"], SAVING: ours, SAVING_AGAIN: ours}.get(tool)
    env = environment(EVALBOT_DATABASE_URL=f"sqlite:///{folder}/{time.time_ns()}.db")
    first = {SAVING: [*EVALBOT, "migrate"], SAVING_AGAIN: ours}.get(tool)
    if first:
        subprocess.run(first, env=env, check=True, capture_output=True)
    command = command or [sys.executable, "-c", PEERS[tool], run, qrels]
    started = time.perf_counter()
    with subprocess.Popen(
        command, env=env, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        answer = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - started
    return seconds, usage.ru_maxrss / 1024, answer if tool in PEERS else answer["measures"]["AP"]


def race(report, stem, title, tools, rounds, generate=generate, **shape):
    # In another process: a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(generate, stem, **shape).result()
    results = [[once(tool, stem) for tool in tools] for _ in range(rounds)]
    found = {
        tool: [median(each) for each in zip(*runs, strict=True)]
        for tool, *runs in zip(tools, *results, strict=True)
    }
    for tool, (seconds, memory, ap) in found.items():
        assert abs(ap - found["evalbot"][2]) < 1e-6, f"{tool} disagrees"
        report.figure(f"{title}: {tool} ({memory:,.0f} MiB)", seconds, "s")
    return [{tool: each[figure] for tool, each in found.items()} for figure in (0, 1)]


def runs(report, stem):
    tools = ["evalbot", SAVING, "pytrec_eval"]
    seconds, memory = race(report, stem, "6,980 × 1,000", tools, 3, queries=6_980, judged=1)
    peer = seconds["pytrec_eval"]
    report.figure("  times as fast as pytrec_eval", peer / seconds["evalbot"], "×", at_least=5)
    report.figure("  the same, saving", peer / seconds[SAVING], "×", at_least=3)
    report.figure("  peak memory", memory["evalbot"], "MiB", at_most=400)
    for title, rounds, target, shape in (
        ("shuffled", 1, 1, {"queries": 6_980, "judged": 1, "shuffled": True}),
        ("250 × 1,000, dense", ROUNDS, 1.3, {"queries": 250, "judged": 1_250}),
    ):
        seconds, _ = race(report, stem, title, ["evalbot", "ir_measures"], rounds, **shape)
        ratio = seconds["ir_measures"] / seconds["evalbot"]
        report.figure("  times as fast as ir_measures", ratio, "×", at_least=target)


def predictions(report, stem):
    peer = "pandas with scikit-learn"
    tools = ["evalbot", SAVING, SAVING_AGAIN, peer, "polars-ds"]
    seconds, memory = race(
        report, stem, "2M predictions", tools, ROUNDS, generate_predictions, items=2_000_000
    )
    report.figure(
        "  saving, times as fast as pandas", seconds[peer] / seconds[SAVING], "×", at_least=2
    )
    report.figure("  saving, times its memory", memory[SAVING] / memory[peer], "×", at_most=1)
    ratio = seconds["polars-ds"] / seconds["evalbot"]
    report.figure("  not saving, times as fast as polars-ds", ratio, "×")


def main():
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        runs(report, Path(folder) / "synthetic")
        predictions(report, Path(folder) / "predictions")
    report.exit()


if __name__ == "__main__":
    main()
