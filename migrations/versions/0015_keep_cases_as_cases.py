"""Keep every table of cases as cases, where it posed as a run, and say what a suite holds.

Weighted or repeated predictions become the items that they were made from, and join the series of
plain predictions.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from math import sqrt
from typing import Any

import numpy as np
import sqlalchemy as sa
import zstandard
from alembic import op

revision = "0015"
down_revision = "0014"

Json = dict[str, Any]

_JSON = sa.JSON(none_as_null=True)
_EVALUATIONS = sa.table(
    "evaluations",
    *map(sa.column, ("id", "series_id", "at", "input", "sheet", "judgments_id", "tp", "fp", "fn")),
    *(sa.column(name, _JSON) for name in ("details", "measures", "worths")),
)
_SERIES = sa.table(
    "series", *map(sa.column, ("id", "suite_id", "kind", "k", "level", "query", "positive", "tag"))
)
_SUITES = sa.table("suites", sa.column("id"), sa.column("conventions", _JSON))
_AT_ONCE = 200


def upgrade() -> None:
    op.add_column("suites", sa.Column("traffic", sa.Boolean()))
    op.add_column("evaluations", sa.Column("worths", _JSON))
    op.add_column("evaluations", sa.Column("arrivals", _JSON))
    op.add_column("evaluations", sa.Column("replaces", sa.Integer()))
    connection, columns = op.get_bind(), _EVALUATIONS.c
    false_judgments, sheets = set(), set()
    for row in _rows(columns.input.is_not(None) | columns.sheet.is_not(None)):
        changes = {}
        if row.details.get("table"):
            changes = _of_a_table(row)
            false_judgments.add(row.judgments_id)
            sheets.add(row.sheet)
        elif row.details.get("classes"):
            changes = _of_items(row)
        elif row.sheet:
            changes = {"worths": {}}
        if changes:
            connection.execute(_EVALUATIONS.update().where(columns.id == row.id).values(changes))
    _remove(false_judgments, sheets)
    op.execute(  # A trend counts evaluations by this row, which tables of scores lacked.
        "INSERT INTO scores (series_id, measure, at, evaluation_id) "
        "SELECT series_id, 'precision', at, evaluations.id FROM evaluations "
        "JOIN series ON series.id = series_id WHERE kind = 'cases' AND deleted_at IS NULL "
        "ON CONFLICT DO NOTHING"
    )
    for series in connection.execute(sa.select(_SERIES).where(_SERIES.c.kind == "cases")).all():
        _move(series)


def _rows(wanted: sa.ColumnElement[bool]) -> Iterator[Any]:
    in_order = sa.select(_EVALUATIONS).where(wanted).order_by(_EVALUATIONS.c.id).limit(_AT_ONCE)
    last = 0
    while batch := op.get_bind().execute(in_order.where(_EVALUATIONS.c.id > last)).all():
        yield from batch
        last = batch[-1].id


def _of_items(row: Any) -> Json:
    """A plain classifier's items stay as they are. Its details get the shape of all cases'."""
    old, has_several = row.details["classes"], row.details["classes"]["positive"] is None
    usual = ["precision", "recall"]
    if has_several:
        usual.append("accuracy")
    elif row.measures.get("roc_auc") is not None:
        usual.append("roc_auc")
    slices = {
        name: _slice(counts["tp"] + counts["fn"], counts, [*old["macro"]], ["recall"])
        for name, counts in old.get("classes", {}).items()
    }
    for name, counts in old.get("segments", {}).items():
        if has_several:
            size = counts["tp"] + counts["fp"]
            accuracy = {"accuracy": counts["tp"] / size}
            slices[name] = {"size": size, "measures": accuracy, "worths": {"accuracy": size}}
        else:
            slices[name] = _slice(
                sum(counts.values()), counts, [*_shares(counts), "mcc"], usual[:2]
            )
    cases = {
        "unit": "item",
        "size": old["items"],
        "usual": usual,
        "pooling": "macro" if has_several else "micro",
        "trials": 1,
        "is_weighted": False,
        "blank": {},
        "micro": old.get("micro", {}),
        "macro": old.get("macro", {}),
        "labels": old.get("classes", {}),
        "slices": slices,
        "worths": {"accuracy": old["items"]} if has_several else {},
    }
    classes = {"positive": old["positive"], "curve": old.get("curve", []), "best": old.get("best")}
    classes["mistakes"] = old.get("mistakes", [])
    details = row.details | {"cases": cases, "classes": classes}
    return {"details": details, "worths": cases["worths"] if has_several else None}


def _shares(counts: Json) -> dict[str, tuple[float, float]]:
    tp, fp, fn, tn = (counts[cell] for cell in ("tp", "fp", "fn", "tn"))
    return {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "accuracy": (tp + tn, tp + fp + fn + tn),
        "specificity": (tn, tn + fp),
    }


def _slice(size: int, counts: Json, names: list[str], judged: list[str]) -> Json:
    tp, fp, fn, tn = (counts[cell] for cell in ("tp", "fp", "fn", "tn"))
    shares = _shares(counts)
    shares["mcc"] = tp * tn - fp * fn, sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    for name in names:
        if name.startswith("F"):
            weight = float(name[1:]) ** 2
            shares[name] = (1 + weight) * tp, (1 + weight) * tp + weight * fn + fp
    fractions = {name: shares.get(name, (0, 0)) for name in names}
    measures = {name: part / whole if whole else None for name, (part, whole) in fractions.items()}
    worths = {name: shares[name][1] for name in judged if shares[name][1]}
    return {"size": size, "measures": measures, "worths": worths}


def _of_a_table(row: Any) -> Json:
    old, run = row.details["table"], row.details["run"]
    table = _read(row.sheet)["table"]
    judgments = sa.text("SELECT blob FROM judgments WHERE id = :id")
    tested = _read(op.get_bind().scalar(judgments, {"id": row.judgments_id}))
    truths, trials = zip(*(next(iter(tested[case].items())) for case in table["ids"]), strict=True)
    is_of_items, positive = _classifier_in(old["meaning"])

    cases = {name: old[name] for name in ("unit", "usual", "pooling", "trials", "is_weighted")}
    cases |= {name: old[name] for name in ("micro", "macro", "labels")}
    cases |= {"size": run["queries"], "blank": run["blank"], "slices": {}, "worths": {}}
    classes: Json | None = None
    if is_of_items:
        positive = table["tallies"]["labels"][0] if positive else None
        content = _items(table, truths, trials, positive)
        classes = {"positive": positive, "curve": [], "best": None, "mistakes": []}
    else:
        content = _table(table, old["unit"], truths, trials)
    details = {name: each for name, each in row.details.items() if name != "table"}
    details |= {"run": None, "cases": cases, "classes": classes}
    changes = {"details": details, "input": _stored(content), "worths": {}}
    return changes | {"sheet": None, "judgments_id": None}


def _classifier_in(meaning: str | None) -> tuple[bool, str | None]:
    """Whether a table was made of items with one class each, and how its series names the class."""
    inside = (meaning or "")[1:-1].removesuffix(", weighted")
    if inside == "several classes":
        return True, None
    if inside == "two classes" or inside.startswith("class "):
        return True, inside
    return False, None


def _items(table: Json, truths: Any, trials: Any, positive: str | None) -> bytes:
    """Each trial's true and predicted class follow from its case's counts."""
    tallies, spelt = table["tallies"], _spellings(positive)
    counts: dict[int, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for cell, column in tallies["counts"].items():
        for case, label, mean in zip(tallies["cases"], tallies["labels"], column, strict=True):
            if mean:
                counts[case][cell][label] = round(mean * trials[case])
    columns = defaultdict(list)
    for case, cells in sorted(counts.items()):
        other = spelt.get(truths[case], spelt[""])
        actual = next(iter(cells["tp"] or cells["fn"]), other)
        called = {**cells["tp"], **cells["fp"]}
        if positive:
            called[other] = sum((*cells["fn"].values(), *cells["tn"].values()))
        for trial, predicted in enumerate(
            name for name, times in called.items() for _ in range(times)
        ):
            columns["ids"].append(table["ids"][case])
            columns["actual"].append(actual)
            columns["predicted"].append(predicted)
            columns["trials"].append(str(trial))
            columns["weights"].append(table["weights"][case] if table["weights"] else 1.0)
    return json.dumps(columns).encode() + b"\n"


def _spellings(positive: str | None) -> dict[str, str]:
    """Only a digest of a negative item's class was kept. The usual ones can be told from that."""
    usual = {
        hashlib.sha256(name.encode()).hexdigest()[:8]: name for name in ("0", "-1", "false", "no")
    }
    return usual | {
        "": {"1": "0", "true": "false", "yes": "no"}.get(positive or "", f"not {positive}")
    }


def _table(table: Json, unit: str, truths: Any, trials: Any) -> bytes:
    header = {"unit": unit, "ids": table["ids"], "weights": table["weights"]}
    header |= {
        "truth": truths if any(truths) else None,
        "trials": trials if max(trials) > 1 else None,
    }
    if table["weights"] and len({*table["weights"]}) == 1:
        header["weights"] = None
    header |= {f"value:{name}": values for name, values in table["scores"].items()}
    tallies = table["tallies"]
    if tallies:
        labels = sorted({*tallies["labels"]})
        places = {label: place for place, label in enumerate(labels)}
        cells = [cell for cell in ("tp", "fp", "fn", "tn") if cell in tallies["counts"]]
        header |= {
            "pooling": table["pooling"],
            "labels": labels,
            "cells": cells,
            "outcomes": list(range(len(truths))),
            "starts": np.searchsorted(tallies["cases"], np.arange(len(truths) + 1)).tolist(),
            "entry_labels": [places[label] for label in tallies["labels"]],
            "entry_counts": list(zip(*(tallies["counts"][cell] for cell in cells), strict=True)),
        }
    kept = {name: column for name, column in header.items() if column is not None}
    return json.dumps(kept).encode() + b"\n"


def _move(series: Any) -> None:
    """Weights no longer set a series apart. Of two that would now be one, the newer goes on."""
    is_of_items, named = _classifier_in(series.positive)
    kind, positive = "cases", series.positive.replace(", weighted)", ")").replace("(weighted)", "")
    if is_of_items:
        kind = "predictions"
        positive = "(several)" if named is None else "" if named == "two classes" else named[6:]
        _hand_on_conventions(series.suite_id)
    if (kind, positive) == (series.kind, series.positive):
        return
    connection, columns = op.get_bind(), _SERIES.c
    same = {name: getattr(series, name) for name in ("suite_id", "k", "level", "query", "tag")}
    twin = connection.scalar(sa.select(columns.id).filter_by(**same, kind=kind, positive=positive))
    if twin:
        of_both = _EVALUATIONS.c.series_id.in_([twin, series.id])
        newest = (
            sa.select(_EVALUATIONS.c.series_id).where(of_both).order_by(_EVALUATIONS.c.at.desc())
        )
        if connection.scalar(newest.limit(1)) == twin:
            return
        aside = f"{positive} (before {series.positive[1:-1]})".strip()
        connection.execute(_SERIES.update().where(columns.id == twin).values(positive=aside))
    moving = _SERIES.update().where(columns.id == series.id)
    connection.execute(moving.values(kind=kind, positive=positive))


def _hand_on_conventions(suite: int) -> None:
    connection, is_it = op.get_bind(), _SUITES.c.id == suite
    conventions = connection.scalars(sa.select(_SUITES.c.conventions).where(is_it)).one()
    if "cases" in conventions:
        handed_on = {"predictions": conventions["cases"]} | conventions
        connection.execute(_SUITES.update().where(is_it).values(conventions=handed_on))


def _remove(false_judgments: set[int], blobs: set[str]) -> None:
    connection = op.get_bind()
    unused = "id = :id AND NOT EXISTS (SELECT 1 FROM evaluations WHERE judgments_id = :id)"
    for number in sorted(false_judgments):
        removing = sa.text(f"DELETE FROM judgments WHERE {unused} RETURNING blob")
        blobs |= {*connection.scalars(removing, {"id": number})}
    for digest in sorted(blobs):
        connection.execute(
            sa.text(
                "DELETE FROM blobs WHERE digest = :digest"
                " AND NOT EXISTS (SELECT 1 FROM judgments WHERE blob = :digest)"
                " AND NOT EXISTS (SELECT 1 FROM evaluations WHERE sheet = :digest)"
            ),
            {"digest": digest},
        )


def _read(digest: str) -> Any:
    packed = sa.text("SELECT data FROM blobs WHERE digest = :digest")
    data = op.get_bind().scalar(packed, {"digest": digest})
    return json.loads(zstandard.ZstdDecompressor().decompressobj().decompress(data))


def _stored(content: bytes) -> str:
    digest = hashlib.sha256(content).hexdigest()
    adding = sa.text("INSERT INTO blobs VALUES (:digest, :data) ON CONFLICT DO NOTHING")
    op.get_bind().execute(adding, {"digest": digest, "data": zstandard.compress(content)})
    return digest


def downgrade() -> None:
    """For an empty database, into which an older backup is then loaded."""
    for column in ("replaces", "arrivals", "worths"):
        op.drop_column("evaluations", column)
    op.drop_column("suites", "traffic")
