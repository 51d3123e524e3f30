"""Finding a table with a header in a command, which is then read as a file is."""

import re

from bot.commands import labels
from bot.commands.inputs import FileKind, PastedTable
from bot.files.columns import BY_NAME, fit, key
from bot.files.score_names import MEASURE_NAMES, VALUE_NAMES, Meaning, count_named, meaning_of

_CLASSES = labels.index(labels.CLASSES)
_LAST_OF_TWO_WORDS = ("id", "name", "text", "kunci", "positive", "positives", "positif")
_OPTIONS_AT_THE_END = re.compile(r"""(?: +(?:--)?[a-z_]+=(?:"[^"]*"|\S+))+ *$""")
_RULE = re.compile(r"[-|:+ ]+|```\w*")
_FEWEST_LINES, _MOST_ABOVE = 3, 5


def without_its_table(typed: str) -> tuple[str, PastedTable | None]:
    """The rest of the command, and the table. A header over one row is left to the grammar."""
    lines = [line for line in typed.splitlines() if line.strip() and not _RULE.fullmatch(line)]
    for start, line in enumerate(lines[: min(_MOST_ABOVE, len(lines) - _FEWEST_LINES + 1)]):
        delimiter = max("\t|;,", key=line.count)
        before, header = _cut_at_the_header(line, delimiter) if start == 0 else ("", line)
        kind = _kind_of(header.strip(" |").split(delimiter), delimiter)
        if kind is None:
            continue
        rows, after = _rows(lines[start + 1 :], delimiter)
        if len(rows) >= _FEWEST_LINES - 1:
            table = [row.strip(" |") if delimiter == "|" else row for row in (header, *rows)]
            return " ".join([*lines[:start], before, *after]), PastedTable("\n".join(table), kind)
    return typed, None


def _cut_at_the_header(line: str, delimiter: str) -> tuple[str, str]:
    """On a command's first line, its own words may come before the first column's name."""
    first, mark, rest = line.partition(delimiter)
    words = first.split()
    kept = 2 if words and words[-1].lower() in _LAST_OF_TWO_WORDS else 1
    if delimiter == "|" and line.rstrip().endswith("|"):
        return first, mark + rest
    return " ".join(words[:-kept]), " ".join(words[-kept:]) + mark + rest


def _kind_of(cells: list[str], delimiter: str) -> FileKind | None:
    """A header has only names, and they are those that a file's columns are known by."""
    names = [cell.strip() for cell in cells]
    if len(names) < 2 or any("=" in name for name in names):
        return None

    def has(*roles: str) -> bool:
        return any(fit(role, name) >= BY_NAME for role in roles for name in names)

    counts, keys = {*map(count_named, names)}, {*map(key, names)}
    if "tp" in counts and counts & {"fp", "fn"}:
        return FileKind.CASES
    classes = {_CLASSES.get(labels.key(name)) for name in names}
    has_classes = classes >= {"y_true", "y_pred"} or (has("actual") and has("predicted"))
    if has_classes and (len(names) > 2 or delimiter != "\t"):
        return FileKind.PREDICTIONS
    has_queries = has("query") or not keys.isdisjoint(("kueri", "pertanyaan"))
    has_scores = any(meaning_of(name) is Meaning.QUALITY for name in names)
    is_by_measure = len(names) > 2 and keys & {*MEASURE_NAMES} and keys & {*VALUE_NAMES}
    if has_queries and len(names) > 2 and not is_by_measure:
        return FileKind.RUN  # If it has no documents, it is read as cases.
    return (
        FileKind.CASES if is_by_measure or (has_scores and (has_queries or has("item"))) else None
    )


def _rows(lines: list[str], delimiter: str) -> tuple[list[str], list[str]]:
    """The table's, and what follows it."""
    rows: list[str] = []
    for place, line in enumerate(lines):
        options = _OPTIONS_AT_THE_END.search(f" {line}")
        row = f" {line}"[: options.start()][1:] if options else line
        if delimiter not in row:
            return rows, lines[place:]
        rows.append(row)
        if options:
            return rows, [options[0], *lines[place + 1 :]]
    return rows, []
