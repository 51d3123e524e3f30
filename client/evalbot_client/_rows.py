"""The CSV of `export per_query=yes` as Python's values."""

import csv
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

_GUARDS = re.compile(r"\A'(?='*\s*[=+\-@＝＋－＠]|'*[\t\r])|(?<=[\r\n])\\(?=\\*[^\S\r\n]*::)")
"""What the server adds to text, so that no spreadsheet or CI log obeys it."""


def rows_in(lines: Iterable[str]) -> list[dict[str, Any]]:
    @cache  # The rows then share each text, too.
    def text(cell: str) -> str:
        return _GUARDS.sub("", cell)

    return [
        {name: text(cell) for name, cell in row.items() if name != "value"}
        | {"id": int(row["id"]), "value": float(row["value"]) if row["value"] else None}
        for row in csv.DictReader(lines)
    ]
