"""Inputs in the shapes that people bring, each with the outcome that it should have."""

import json
from pathlib import Path

import pytest

CASES = Path(__file__).with_name("brought.jsonl")
LINES = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]


def outcomes(evalbot, words, depth=2):
    """The answer, and if it is a question, those that its choices lead to."""
    answer = json.loads(evalbot.run(["--json", *words]).splitlines()[-1])
    yield answer
    for choice in answer.get("choices", ()) if depth else ():
        yield from outcomes(evalbot, [choice["command"]], depth - 1)


@pytest.mark.parametrize("case", LINES, ids=[f"{n} {case['what']}" for n, case in enumerate(LINES)])
def test_each_gets_its_outcome(evalbot, case):
    for name, content in case.get("files", {}).items():
        Path(name).write_text(content)
    answers = list(outcomes(evalbot, case["words"]))
    said = " ".join([answers[0].get("message", ""), *answers[0].get("warnings", ())])
    wanted = case.get("measures")
    found = [
        {name: each["measures"].get(name) for name in wanted or ()}
        for each in answers
        if "measures" in each
    ]
    assert (wanted and pytest.approx(wanted, abs=0.0001) in found) or case.get(
        "says", "\0"
    ) in said, answers[0]


REPORTS = [json.loads(line) for line in CASES.with_name("reports.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["what"][:60])
def test_what_evaluation_tools_write_is_read_or_asked_about(evalbot, case):
    """Here a warning is not enough: `says` counts only in a question or a refusal."""
    for name, content in case["files"].items():
        Path(name).write_text(content)
    answers = list(outcomes(evalbot, case["words"]))
    wanted = case["measures"]
    found = [
        {name: each["measures"].get(name) for name in wanted}
        for each in answers
        if "measures" in each
    ]
    is_stopped = case.get("says", "\0") in answers[0].get("message", "")
    assert pytest.approx(wanted, abs=0.0001) in found or is_stopped, answers[0]
