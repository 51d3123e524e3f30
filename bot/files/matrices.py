"""A file that holds a confusion matrix."""

import re

from bot.commands.matrix import Matrix, find_matrix
from bot.files.cells import as_words
from bot.files.columns import is_field, is_header
from bot.files.hints import Answers, Hints, Reading, doubt
from bot.files.layout import Layout
from bot.files.source import Source
from bot.metrics.predictions import Predictions
from bot.translation import say

_MATRIX = "matrix"
"""Stands for the key of a header, since a suite's classes may change."""


def matrix_in(source: Source) -> Matrix | None:
    if len(head := source.head()) < source.size:
        return None
    return find_matrix(_with_names_for_its_rows(head.decode(errors="replace")), lenient=True)


def matrix_of_its_cells(layout: Layout) -> Matrix | None:
    """For a format that is no text, such as a workbook."""
    if layout.sample.height > len(layout.names) + 1 or is_header(layout.names):
        return None
    rows = zip(*(as_words(layout.column(p)) for p in range(len(layout.names))), strict=True)
    grid = "\n".join("\t".join(row) for row in (layout.table.header, *rows))
    return find_matrix(grid, lenient=True)


def _with_names_for_its_rows(text: str) -> str:
    """pandas can save a matrix with its classes only above it."""
    lines = text.lstrip("\ufeff").split()
    classes = lines[0].split(",") if lines else []
    is_square = len(lines) == len(classes) + 1 == len({*classes}) + 1 > 2
    are_counts = all(re.fullmatch(r"\d+(?:,\d+)+", line) for line in lines[1:])
    if not (is_square and are_counts) or any(map(is_field, classes)):
        return text
    return "\n".join(f"{name},{line}" for name, line in zip(("", *classes), lines, strict=True))


def from_matrix(source: Source, matrix: Matrix, hints: Hints) -> tuple[Predictions, Reading]:
    answers = hints.given.columns or hints.remembered.get(_MATRIX, Answers()).columns
    stated = [role for role, name in answers if name == "rows"]
    if stated and hints.given.columns:
        rows: str | None = stated[-1]
    else:
        rows = matrix.rows_are or next(iter(stated), None)
    if rows is None:
        readings = [
            (label, {"columns": ((role, "rows"),)}) for role, label in Matrix.READINGS.items()
        ]
        raise doubt(source.about(Matrix.QUESTION), readings)
    classes, pairs = matrix.classes(rows), ((rows, "rows"),)
    which = say("actual") if rows == "actual" else say("predicted")
    text = say("Read as a confusion matrix whose rows are the {rows} classes.", rows=which)
    reading = Reading(
        source.name, text, pairs, header_key=_MATRIX, answers=Answers(pairs if stated else ())
    )
    return Predictions(classes.actual, classes.predicted, times=classes.times), reading
