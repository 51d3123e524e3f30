"""Whether a delimited file's quotation marks enclose cells, or are only characters of its text."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from bot.files.source import Source
from bot.metrics.arrays import Rows

_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_QUOTE, _NEWLINE = b'"\n'
_LINES_CHECKED = 1_000
_MOSTLY = 0.75
"""Of the two lines that begin and end a cell with line breaks, seldom more than one is whole."""


def split(line: str, delimiter: str) -> list[str]:
    """With no regard to quotation marks."""
    cells = line.rstrip("\r\n").split(delimiter)
    return [cell for cell in cells if cell] if delimiter == " " else cells


@dataclass(frozen=True)
class Quoting:
    source: Source
    delimiter: str
    width: int
    skipped: int

    @cached_property
    def _row(self) -> re.Pattern[str]:
        between = " +" if self.delimiter == " " else re.escape(self.delimiter)
        bare = '[^" ]+' if self.delimiter == " " else f'[^"{between}]*'
        cell = f"(?: *{_QUOTED}|{bare})"
        return re.compile(rf"{cell}(?:{between}{cell}){{{self.width - 1}}}\s*")

    def _has_stray_marks(self, line: str) -> bool:
        return '"' in line and not self._row.fullmatch(line)

    def _is_a_row_as_it_stands(self, line: str) -> bool:
        has_prose = self.delimiter != "\t" and f"{self.delimiter} " in line
        return len(split(line, self.delimiter)) == self.width and not has_prose

    @cached_property
    def is_unquoted(self) -> bool:
        """The lines whose marks enclose no cells are rows all the same."""
        if self.delimiter == " ":
            return True
        with self.source.open_text() as file:
            stray = filter(self._has_stray_marks, islice(file, self.skipped, None))
            are_rows = [*map(self._is_a_row_as_it_stands, islice(stray, _LINES_CHECKED))]
        return sum(are_rows) > _MOSTLY * len(are_rows)

    def escaped(self, line: str) -> str:
        """The line as `csv` would have written it, so that a stray mark swallows nothing."""
        if not (self._has_stray_marks(line) and self.is_unquoted):
            return line
        cells = (
            cell if re.fullmatch(_QUOTED, cell) else '"{}"'.format(cell.replace('"', '""'))
            for cell in split(line, self.delimiter)
        )
        return self.delimiter.join(cells) + "\n"


def first_lines(text: bytes, delimiter: str) -> Rows | None:
    """The line, from 0, on which each row begins. None if some mark is not at a cell's edge."""
    data = np.frombuffer(text, np.uint8)
    marks = np.flatnonzero(data == _QUOTE)
    is_an_edge = np.zeros(256, bool)
    is_an_edge[[*f'{delimiter}"\r\n'.encode()]] = True
    outside = data.take(marks[::2] - 1, mode="clip"), data.take(marks[1::2] + 1, mode="clip")
    if len(marks) % 2 or not all(is_an_edge.take(each).all() for each in outside):
        return None
    ends_a_row = np.searchsorted(marks, np.flatnonzero(data[:-1] == _NEWLINE)) & 1 == 0
    return np.append(0, np.flatnonzero(ends_a_row) + 1)
