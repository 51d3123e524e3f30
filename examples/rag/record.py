"""Scores retrieved chunks against relevant documents, and holds latency to a ceiling."""

import json
from pathlib import Path

from evalbot_client import Client

lines = (Path(__file__).parent / "answers.jsonl").read_text().splitlines()
answers = [json.loads(line) for line in lines]

verdict = Client().gate(
    run=answers,
    chunks="#",
    scores=["faithfulness", "latency_ms"],
    min={"faithfulness": 0.7},
    max={"latency_ms": 800},
)
print(verdict.text)
