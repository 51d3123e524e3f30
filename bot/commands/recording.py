"""Which kind of input a recording command holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.commands import labels, language
from bot.commands.counts import read_counts
from bot.commands.fields import NAMES, Fields, split
from bot.commands.inputs import (
    CasesFile,
    Classes,
    File,
    FileInput,
    Input,
    Lists,
    PredictionsFile,
    RunFiles,
)
from bot.commands.lists import either_way, read_classes, read_lists
from bot.commands.literals import EXAMPLE
from bot.commands.marks import read_marks
from bot.commands.matrix import Matrix, find_matrix
from bot.commands.numbers import read_count
from bot.commands.readings import Readings
from bot.commands.spoken_lists import without_language
from bot.commands.text import Span, Text, quote, unquote
from bot.errors import Refusal
from bot.phrases import all_of, listed, quoted
from bot.translation import say

_NOISE = re.compile(r"(?:[\s{}(,;.•*-]|dict\()*+")
_COUNT_LABEL = re.compile(
    rf"(?<![a-z])(?:{labels.pattern(labels.COUNTS)})(?![a-z])|{labels.OUTCOME}"
)
_BETWEEN_LISTS = re.compile(r"(?<!\S)(?:vs\.?|versus)(?!\S)")
_HEADING = labels.pattern(labels.LISTS | labels.CLASSES)
_COLUMNS = re.compile(rf"\s*+({_HEADING})\t({_HEADING}) *\n")


def has_input(fields: Fields) -> bool:
    return bool(fields.data) or stray(fields) is not None


def stray(fields: Fields) -> str | None:
    """The first text that belongs to no label."""
    for span in fields.loose:
        noise = _NOISE.match(fields.text.folded, span.start, span.end)
        if noise and noise.end() < span.end:
            return fields.text[Span(noise.end(), span.end)].strip()
    return None


def read_input(fields: Fields) -> Input:
    """Counts, lists or classes, from everything in the command that is not an option."""
    if fields.data.keys() & labels.COUNTS.keys():
        return read_counts(data_text(fields))
    if fields.data.keys() - {"total"}:
        return _sequences(fields, _total(fields))

    loose = fields.text.only(fields.loose)
    if versus := _BETWEEN_LISTS.search(loose.folded):
        if loose.folded.rstrip().endswith("?"):
            raise Refusal(say("That is a question, and not two lists of IDs."), EXAMPLE)
        left = loose.trimmed(0, versus.start())
        right = loose.trimmed(versus.end(), len(loose.typed))
        raise either_way(loose[left], loose[right], _total(fields))
    if columns := _COLUMNS.match(loose.folded):
        return _two_columns(
            NAMES[labels.key(columns[1])],
            NAMES[labels.key(columns[2])],
            loose.typed[columns.end() :],
            _total(fields),
        )
    bare = Fields(loose) if _COUNT_LABEL.search(loose.folded[:400]) else split(loose, bare=True)
    if bare.data.keys() - {"total"}:
        return _sequences(bare, _total(bare) or _total(fields))
    return read_counts(data_text(fields))


def pasted_matrix(fields: Fields) -> Classes | None:
    """Four bare numbers are left to the grammar of counts, which knows more of their orders."""
    matrix = find_matrix(data_text(fields).typed)
    if matrix is None or (len(matrix.rows) == 2 and not matrix.is_labelled):
        return None
    if matrix.rows_are is None:
        raise Readings(
            Matrix.QUESTION,
            [(label, matrix.classes(rows)) for rows, label in Matrix.READINGS.items()],
        )
    return matrix.classes(matrix.rows_are)


def marked_ranking(fields: Fields) -> Lists | None:
    return read_marks(data_text(fields))


def with_times(given: Input, times: tuple[int, ...] | None) -> Input:
    if times is None:
        return given
    if not isinstance(given, Classes) or len(times) != len(given.actual) or not any(times):
        raise Refusal(
            say("times= has a count for each pair of y_true and y_pred."),
            "y_true=a,a,b y_pred=a,b,b times=8,2,5",
        )
    return replace(given, times=times)


def file_input(files: Mapping[str, File]) -> FileInput:
    if files.keys() == {"cases"}:
        return CasesFile(**files)
    if files.keys() == {"predictions"}:
        return PredictionsFile(**files)
    if "run" in files and files.keys().isdisjoint({"predictions", "cases"}):
        if files["run"].path == "-" and files["run"] == files.get("judgments"):
            raise Refusal(say("Only one of the files can be standard input."))
        return RunFiles(**files)
    raise Refusal(
        say(
            "Give a run, with or without judgments, or else predictions or cases alone. To save "
            "only judgments, use the judgments verb."
        ),
        "judgments search file=qrels.txt",
    )


def _two_columns(left: str, right: str, rows: str, total: int | None) -> Lists | Classes:
    """Two columns of a spreadsheet, under their headings. One may be the longer."""
    if any(row.count("\t") > 1 for row in rows.rstrip().splitlines()):
        raise Refusal(say("A row has more than the two columns that the headings name."), EXAMPLE)
    cells = [row.partition("\t")[::2] for row in rows.splitlines()]
    if {left, right} == labels.LISTS.keys() and _may_be_sizes(cells):
        raise _ids_or_sizes(left, cells, total)
    columns = (
        [quote(row[side].strip(), always=True) for row in cells if row[side].strip()]
        for side in (0, 1)
    )
    return _paired(
        {name: f"[{','.join(ids)}]" for name, ids in zip((left, right), columns, strict=True)},
        total,
    )


def _may_be_sizes(cells: Sequence[tuple[str, str]]) -> bool:
    """Small numbers on every row, of which one column is never the larger."""
    rows = [[cell.strip() for cell in row] for row in cells if any(row)]
    if len(rows) < 2 or not all(cell.isdecimal() and len(cell) < 4 for row in rows for cell in row):
        return False
    steps = [int(one) - int(other) for one, other in rows]
    return min(steps) >= 0 or max(steps) <= 0


def _ids_or_sizes(left: str, cells: Sequence[tuple[str, str]], total: int | None) -> Readings:
    rows = [row if left == "retrieved" else row[::-1] for row in cells if any(row)]
    shown, relevant = (tuple(row[side].strip() for row in rows) for side in (0, 1))
    return Readings(
        say(
            "Are these IDs, or a count for each query? For counts, paste a table with TP, FP and "
            "FN."
        ),
        [("IDs", Lists(shown, tuple((name, 1.0) for name in relevant), total))],
        otherwise=(say("Counts: show how to give them"), "counts"),
    )


def data_text(fields: Fields) -> Text:
    labelled = [Span(field.label.start, field.value.end) for field in fields.data.values()]
    return fields.text.only(fields.loose + labelled)


def _total(fields: Fields) -> int | None:
    total = fields.data.get("total")
    return read_count(unquote(fields.text[total.value])) if total else None


def _sequences(fields: Fields, total: int | None) -> Lists | Classes:
    if (extra := stray(fields)) is not None and not _is_an_opening(extra):
        raise Refusal(say("{extra} belongs to no label.", extra=quoted(extra)), EXAMPLE)
    typed = {name: fields.text[field.value] for name, field in fields.data.items()}
    sure, barest = dict(typed), dict(typed)
    for name, field in fields.data.items():
        if name in labels.LISTS and not fields.text.folded[: field.label.end].endswith("="):
            sure[name], barest[name] = without_language(
                typed[name], typed.get("relevant" if name == "retrieved" else "retrieved", "")
            )
    as_typed = _paired(sure, total)
    if (
        barest == sure
        or not isinstance(as_typed, Lists)
        or not isinstance(other := _paired(barest, total), Lists)
    ):
        return as_typed
    doubtful = (
        {*as_typed.retrieved} - {*other.retrieved},
        dict(as_typed.relevant or ()).keys() - dict(other.relevant or ()),
    )
    if doubtful[0] & doubtful[1]:  # It is on both sides, as an ID would be.
        return as_typed
    names = listed([*map(quoted, sorted(doubtful[0] | doubtful[1]))], 3)
    raise Readings(
        say("Is every word an ID? I read {names}.", names=names),
        [(say("Leave the words out"), other), (say("Keep them"), as_typed)],
    )


def _is_an_opening(words: str) -> bool:
    known = language.OPENING | language.FILLING
    return all(word in known for word in re.findall(r"[^\s,.:!?]+", words.lower()))


def _paired(given: Mapping[str, str], total: int | None) -> Lists | Classes:
    names = given.keys() - {"total"}
    if {"y_true"} < given.keys() <= labels.CLASSES.keys() and total is None:
        return read_classes(given)
    if "retrieved" in names and names <= labels.LISTS.keys():
        return read_lists(given["retrieved"], given.get("relevant"), total)
    raise Refusal(
        say(
            "I read {given}. Give retrieved with relevant, or y_true with y_pred.",
            given=all_of(given),
        ),
        EXAMPLE,
    )
