"""Columns as a blob: a line of JSON, and then the bytes of those that are long.

In the JSON, a column is either its value, or says how to read its part of the bytes.
"""

import json
from array import array
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np

from bot.metrics.class_column import ClassColumn
from bot.metrics.text_column import TextColumn
from bot.store import blobs

_NUMBER = "<f8"


def pack_columns(columns: Mapping[str, Any]) -> blobs.Packed:
    """Those that are None are left out."""
    header: dict[str, Any] = {}
    contents = []
    for name, cells in columns.items():
        if cells is not None:
            header[name], content = _packed(cells)
            contents.append(content)
    return blobs.pack(chain([json.dumps(header).encode(), b"\n"], *contents))


def _packed(cells: Any) -> tuple[object, Iterable[bytes | memoryview]]:
    match cells:
        case ClassColumn(names, codes):
            shape = {"rows": len(codes), "type": codes.dtype.str, "names": list(names)}
            return shape, [np.ascontiguousarray(codes).data]
        case array():
            return {"rows": len(cells), "type": _NUMBER}, [np.asarray(cells, _NUMBER).data]
        case np.ndarray():
            flat = np.ascontiguousarray(cells).ravel()
            return {"shape": cells.shape, "type": cells.dtype.str}, [flat.data]
        case TextColumn():
            return {"rows": len(cells), "type": "text", "bytes": len(cells.packed)}, [cells.packed]
    return cells, []


def unpacked(content: bytes) -> dict[str, Any]:
    end = content.find(b"\n")
    end = len(content) if end < 0 else end
    columns: dict[str, Any] = json.loads(content[:end])
    left = memoryview(content)[end + 1 :]
    for name, shape in columns.items():
        if isinstance(shape, dict):
            columns[name], size = _column(shape, left)
            left = left[size:]
    return columns


def _column(shape: dict[str, Any], content: memoryview) -> tuple[Any, int]:
    """The one at the start of `content`, and how many bytes it takes."""
    if shape["type"] == "text":
        packed = bytes(content[: shape["bytes"]])
        return TextColumn(shape["rows"], lambda: packed), len(packed)
    if "shape" in shape:
        numbers = np.frombuffer(content, shape["type"], int(np.prod(shape["shape"])))
        return numbers.reshape(shape["shape"]).copy(), numbers.nbytes
    numbers = np.frombuffer(content, shape["type"], shape["rows"])
    if "names" in shape:
        return ClassColumn(shape["names"], numbers.copy()), numbers.nbytes
    return array("d", numbers.astype(float).tobytes()), numbers.nbytes
