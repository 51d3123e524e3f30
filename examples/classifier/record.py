"""Records a spam filter's scores, and finds the threshold that gives 90% precision."""

import csv
from pathlib import Path

from evalbot_client import Client

with (Path(__file__).parent / "predictions.csv").open() as file:
    rows = list(csv.DictReader(file))

client = Client()
result = client.record(
    y_true=[row["label"] for row in rows],
    score=[float(row["score"]) for row in rows],
    positive="spam",
)
print(result.text)
print(client.command("curve", id=result["id"], min={"precision": 0.9}).text)
