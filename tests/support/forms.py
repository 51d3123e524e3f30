"""The same scored cases in each form of input. A night has each case's trials: 1 right, 0 wrong."""

import json
from pathlib import Path


def _write(name, header, rows):
    Path(name).write_text("\n".join(",".join(map(str, row)) for row in (header, *rows)))


def _trials(night):
    """A night is a list, or a mapping from its cases' numbers."""
    cases = night.items() if isinstance(night, dict) else enumerate(night)
    for case, scores in cases:
        for trial, score in enumerate(scores if isinstance(scores, list) else [scores]):
            yield case, trial, int(score)


def as_a_table(night, slice_of, weight_of=None):
    header = ["id", "category", "trial", "passed"]
    rows = [
        [f"c{case}", slice_of(case), trial, score, *([weight_of(case)] if weight_of else [])]
        for case, trial, score in _trials(night)
    ]
    _write("cases.csv", [*header, "sample_weight"] if weight_of else header, rows)
    return "cases=cases.csv scores=passed:higher"


def as_predictions(night, slice_of, weight_of=None, order=list, relabelled=()):
    """A case that is `relabelled` has the other true label, and the same prediction."""
    header = ["id", "segment", "trial", "y_true", "y_pred"]
    rows = []
    for case, trial, score in _trials(night):
        true, wrong = case % 2, 1 - case % 2
        row = [f"c{case}", slice_of(case), trial, wrong if case in relabelled else true]
        rows.append([*row, true if score else wrong, *([weight_of(case)] if weight_of else [])])
    _write("items.csv", [*header, "sample_weight"] if weight_of else header, order(rows))
    return "predictions=items.csv measures=accuracy"


def as_a_run(night, slice_of):
    """A query has one relevant document for each trial, so its recall is its case's mean."""
    rows = {}
    for case, trial, score in _trials(night):
        blank = {
            "query": f"c{case}",
            "category": slice_of(case),
            "retrieved": ["x"],
            "relevant": [],
        }
        row = rows.setdefault(case, blank)
        row["relevant"].append(f"d{trial}")
        row["retrieved"] += [f"d{trial}"] * score
    Path("run.json").write_text(json.dumps([*rows.values()]))
    return "run=run.json measures=recall"


FORMS = {"table": as_a_table, "predictions": as_predictions, "run": as_a_run}
