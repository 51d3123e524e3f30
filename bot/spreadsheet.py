"""Cells in which people's text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable

READ_WITH = "read_with"
"""The last column of an evaluation's exported rows. Its first cell says how to score them."""

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_STARTS_A_CI_COMMAND = re.compile(r"(?<=[\r\n])(?=\\*[^\S\r\n]*::)")
"""An export may be printed in a CI log, which obeys a line that starts with two colons."""


def to_cell(cell: object) -> object:
    """A spreadsheet runs a cell that starts with =, +, - or @, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return None if isinstance(cell, float) and math.isnan(cell) else cell
    cell = _STARTS_A_CI_COMMAND.sub(r"\\", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_cell(cell: str) -> str:
    cell = re.sub(r"(?<=[\r\n])\\(?=\\*[^\S\r\n]*::)", "", cell)
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_cell(text: str) -> str:
    """One cell, for a line that is put together from parts."""
    return csv_text([[to_cell(text)]]).removesuffix("\r\n") if text else ""


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """People's text must have been through `to_cell`."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
