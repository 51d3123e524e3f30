"""Seeded synthetic files, in the shapes that teams send. Each function writes into a folder."""

import json
import random

import numpy as np
import polars as pl

LABELS = np.array(list("abcdefghijkl"))
TAGS = np.array(["O"] * 6 + ["B-PER", "I-PER", "B-LOC", "I-LOC"])


def json_lines(folder, queries=100_000):
    chance = random.Random(0)
    with (folder / "run.jsonl").open("w") as file:
        for query in range(queries):
            pool = [f"doc-{name}" for name in chance.sample(range(2_000_000), 25)]
            row = {
                "query_id": f"q{query}",
                "retrieved": pool[:20],
                "relevant": chance.sample(pool, 3),
            }
            file.write(json.dumps(row) + "\n")


def json_object(folder, queries=4_000):
    chance, run, judgments = random.Random(0), {}, {}
    for query in range(queries):
        pool = [f"doc-{name}" for name in chance.sample(range(2_000_000), 550)]
        scores = sorted((chance.uniform(5, 30) for _ in range(500)), reverse=True)
        run[f"q{query}"] = dict(zip(pool, scores, strict=False))
        judgments[f"q{query}"] = {name: chance.choice([1, 2]) for name in chance.sample(pool, 5)}
    (folder / "run.json").write_text(json.dumps(run))
    (folder / "qrels.json").write_text(json.dumps(judgments))


def cases(folder, count=400_000):
    chance = np.random.default_rng(0)
    table = {
        "id": [f"case-{row}" for row in range(count)],
        "category": [f"topic-{each}" for each in chance.integers(0, 20, count)],
        "faithfulness": chance.random(count).round(3),
        "latency_ms": chance.integers(100, 900, count),
    }
    pl.DataFrame(table).write_csv(folder / "cases.csv")


def several_labels(folder, count=200_000):
    chance = np.random.default_rng(0)
    truth = chance.random((count, len(LABELS))) < 0.2
    predicted = truth ^ (chance.random(truth.shape) < 0.05)
    table = {
        "id": np.arange(count),
        "y_true": ["|".join(LABELS[row]) for row in truth],
        "y_pred": ["|".join(LABELS[row]) for row in predicted],
    }
    pl.DataFrame(table).write_csv(folder / "items.csv")


def weighted(folder, count=400_000):
    chance = np.random.default_rng(0)
    truth = chance.random(count) < 0.3
    score = (1 / (1 + np.exp(1 - 2 * truth - chance.normal(size=count)))).round(6)
    table = pl.DataFrame(
        {
            "id": [f"item-{row}" for row in range(count)],
            "y_true": truth.astype(int),
            "y_pred": (score >= 0.5).astype(int),
            "score": score,
            "sample_weight": chance.integers(1, 6, count),
        }
    )
    table.write_csv(folder / "items.csv")
    table.write_csv(folder / "quoted.csv", quote_style="always")


def sentences(folder, count=50_000):
    chance, words = np.random.default_rng(0), 20 * count
    truth = chance.integers(0, len(TAGS), words)
    predicted = np.where(chance.random(words) < 0.95, truth, chance.integers(0, len(TAGS), words))
    table = {
        "sentence_id": np.arange(words) // 20,
        "y_true": TAGS[truth],
        "y_pred": TAGS[predicted],
    }
    pl.DataFrame(table).write_csv(folder / "items.csv")


def passages(folder, queries=5_000):
    """Ten passages of 80 words are retrieved. One of the two relevant ones was cut elsewhere."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(20_000)]
    with (folder / "run.jsonl").open("w") as file:
        for query in range(queries):
            pool = [chance.choices(vocabulary, k=100) for _ in range(12)]
            whole, recut = chance.sample(pool, 2)
            row = {
                "query_id": f"q{query}",
                "retrieved": [" ".join(words[:80]) + "." for words in pool[:10]],
                "relevant": [" ".join(whole[:80]) + ".", " ".join(recut[20:]) + "."],
            }
            file.write(json.dumps(row) + "\n")
