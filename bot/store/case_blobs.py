"""The stored form of cases that are no run's. Its column names are a format, and must stay.

A classifier's items are stored as they came, so that they can be scored under other true labels.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from bot.case_ids import handle_of
from bot.cases.cases import Cases, Roster
from bot.cases.from_items import Classified, from_items
from bot.cases.tallies import Tallies
from bot.metrics.class_column import ClassColumn
from bot.metrics.predictions import Predictions
from bot.metrics.units import Pooling, Unit
from bot.scoring.predictions import spelt_alike
from bot.store import blobs
from bot.store.case_columns import Column, ColumnRole, pack_fields, pack_texts, read_texts
from bot.store.columns import pack_columns, unpacked

_VALUE, _VARIANCE, _SLICE, _APART = "value:", "variance:", "slice:", "apart:"


def pack_cases(cases: Cases) -> tuple[blobs.Packed, list[Column]]:
    """The input, and the columns of text that are stored apart from it."""
    if isinstance(cases.source, Classified):
        columns = _columns_of_items(cases.source.given)
    else:
        columns = _columns_of_a_table(cases)
    packed, apart = _packed_apart(columns)
    return packed, apart + pack_fields(cases.roster.ids, cases.roster.fields)


def _packed_apart(columns: dict[str, Any]) -> tuple[blobs.Packed, list[Column]]:
    apart = [
        Column(role, pack_texts(cells))
        for role in (ColumnRole.IDS, ColumnRole.TEXTS)
        if (cells := columns.pop(role))
    ]
    digests = {_APART + each.role: each.packed.digest for each in apart}
    return pack_columns(columns | digests), apart


def read_columns(session: Session, digest: str) -> dict[str, Any]:
    """An input's, with its IDs and texts. An older one holds those itself."""
    columns = unpacked(blobs.read(session, digest))
    for role in (ColumnRole.IDS, ColumnRole.TEXTS):
        if apart := columns.pop(_APART + role, None):
            columns[role.value] = read_texts(session, apart)
    return columns


def without_texts(session: Session, digest: str) -> tuple[blobs.Packed, list[Column]] | None:
    """None if that input has none. An ID that is a text gives way to its handle."""
    columns = read_columns(session, digest)
    ids = [*columns.get(ColumnRole.IDS, ())]
    handles = [*map(handle_of, ids)]
    if handles == ids and not columns.get(ColumnRole.TEXTS):
        return None
    return _packed_apart(columns | {ColumnRole.IDS: handles, ColumnRole.TEXTS: None})


def cases_in(columns: Mapping[str, Any], positive: str | None) -> Cases:
    if "actual" in columns:
        return from_items(spelt_alike(_items_in(columns)), positive)
    return _table_in(columns)


def _columns_of_items(items: Predictions) -> dict[str, Any]:
    return {
        "ids_are_distinct": items.ids_are_distinct,
        "actual": items.actual,
        "ids": items.ids,
        "predicted": items.predicted,
        "scores": items.scores,
        "segments": items.segments,
        "texts": items.texts,
        "times": items.times,
        "trials": items.trials,
        "weights": items.weights,
    }


def _items_in(columns: Mapping[str, Any]) -> Predictions:
    return Predictions(
        actual=columns["actual"],
        predicted=columns["predicted"],
        scores=columns.get("scores"),
        ids=columns.get("ids"),
        texts=columns.get("texts"),
        times=columns.get("times"),
        ids_are_distinct=columns.get("ids_are_distinct", False),
        segments=columns.get("segments"),
        weights=columns.get("weights"),
        trials=columns.get("trials"),
    )


def _columns_of_a_table(cases: Cases) -> dict[str, Any]:
    columns = {
        "unit": cases.unit.value,
        "ids": cases.roster.ids,
        "texts": cases.roster.texts,
        "truth": cases.truth,
        "weights": cases.weights,
        "trials": cases.trials,
        **{_VALUE + name: each for name, each in cases.values.items()},
        **{_VARIANCE + name: each for name, each in cases.trial_variances.items()},
        **{_SLICE + name: rows for name, rows in cases.roster.slices.items()},
    }
    tallies = cases.tallies
    if tallies:
        columns |= {
            "pooling": tallies.pooling.value,
            "labels": list(tallies.labels),
            "cells": list(tallies.cells),
            "outcomes": tallies.outcomes,
            "starts": tallies.starts,
            "entry_labels": tallies.entry_labels,
            "entry_counts": tallies.entry_counts,
        }
    return columns


def _table_in(columns: Mapping[str, Any]) -> Cases:
    def numbers(name: str, kind: type) -> Any:
        return np.asarray(columns[name], kind) if name in columns else None

    def each(prefix: str, kind: type) -> dict[str, Any]:
        names = [name for name in columns if name.startswith(prefix)]
        return {name.removeprefix(prefix): numbers(name, kind) for name in names}

    tallies = None
    if "outcomes" in columns:
        tallies = Tallies(
            outcomes=numbers("outcomes", int),
            starts=numbers("starts", int),
            entry_labels=numbers("entry_labels", int),
            entry_counts=numbers("entry_counts", float),
            labels=columns["labels"],
            pooling=Pooling(columns["pooling"]),
            cells=columns["cells"],
        )
    size = len(columns["ids"])
    return Cases(
        unit=Unit(columns["unit"]),
        roster=Roster(size, columns["ids"], columns.get("texts"), each(_SLICE, int)),
        rows=np.arange(size),
        truth=ClassColumn.of(columns["truth"]) if "truth" in columns else None,
        tallies=tallies,
        values=each(_VALUE, float),
        weights=numbers("weights", float),
        trials=numbers("trials", int),
        trial_variances=each(_VARIANCE, float),
    )
