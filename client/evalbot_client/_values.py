"""Python's values as a command's words and files, without importing the libraries they are of."""

import json
import math
import os
from collections.abc import Mapping
from typing import Any

FILES = ("run", "judgments", "predictions", "cases", "queries", "documents", "file")
_ITEM_COLUMNS = {
    "y_true": "y_true",
    "y_pred": "y_pred",
    "score": "score",
    "ids": "id",
    "texts": "text",
}
_LISTS = ("retrieved", "relevant")


def words_and_files(options: Mapping[str, Any]) -> tuple[list[str], dict[str, bytes]]:
    """Data becomes a JSON file, which is named in the words as any file would be."""
    given = {name: value for name, value in options.items() if value is not None}
    items = {
        column: plain(given.pop(name)) for name, column in _ITEM_COLUMNS.items() if name in given
    }
    if items:
        _check_items(items, given)
        given["predictions"] = items
    words, files = [], {}
    for name, value in given.items():
        if name in FILES and not isinstance(value, (str, os.PathLike)):
            files[f"<{name}>"] = json.dumps(plain(value), default=str).encode()
            value = f"<{name}>"
        words.append(f"{name}={_written(name, plain(value))}")
    return words, files


def _check_items(items: Mapping[str, Any], others: Mapping[str, Any]) -> None:
    if "predictions" in others:
        raise ValueError("Give predictions, or y_true with y_pred, and not both.")
    sizes = {name: len(cells) if isinstance(cells, list) else None for name, cells in items.items()}
    if len({*sizes.values()}) > 1 or None in sizes.values():
        raise ValueError(f"Each needs one value for each item. Their lengths are {sizes}.")
    if any(isinstance(cell, list) for cell in items.get("score", ())):
        raise ValueError("score is the positive class's alone, as in predict_proba(X)[:, 1].")


def plain(value: Any) -> Any:
    """Lists, dicts, text and numbers. What is missing becomes None."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple, set, frozenset, range)):
        return [plain(each) for each in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "to_dicts"):  # a polars frame
        return plain(value.to_dicts())
    if hasattr(value, "columns") and hasattr(value, "to_dict"):  # a pandas frame
        return plain((value.reset_index() if any(value.index.names) else value).to_dict("records"))
    for method in ("tolist", "to_list"):
        if hasattr(value, method):
            return plain(getattr(value, method)())
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def _written(name: str, value: Any) -> str:
    if name in _LISTS and not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, bool):
        text = str(value) if name == "positive" else "yes" if value else "no"
    elif isinstance(value, dict) and name == "params":
        text = json.dumps(value, ensure_ascii=False)
    elif isinstance(value, dict):
        text = ",".join(f"{key}:{each}" for key, each in value.items())
    elif isinstance(value, list):
        text = ",".join(map(str, value))
    else:
        text = str(value)
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
