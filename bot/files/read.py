"""Reading a run, judgments or predictions from a file of any format, known by its content."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial

from bot.commands.inputs import FileKind
from bot.commands.matrix import check_is_no_report
from bot.errors import Question, Refusal, TooLarge
from bot.files import delimited, json_text, junit, parquet, trec, xlsx
from bot.files.case_counts import holds_counts
from bot.files.cases import cases_in
from bot.files.columns import is_field, is_header
from bot.files.content import Table
from bot.files.exported import as_it_was
from bot.files.hints import Hints, Reading
from bot.files.judgments import judgments_in_table
from bot.files.kinds import by_content, holds_known_scores, kinds_of
from bot.files.layout import Layout
from bot.files.matrices import from_matrix, matrix_in, matrix_of_its_cells
from bot.files.merged import filled_down
from bot.files.predictions import predictions_in
from bot.files.runs import run_in
from bot.files.source import Source, unpacked
from bot.files.texts import described_documents, described_queries
from bot.files.wide import gathered
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.metrics.score_table import ScoreTable
from bot.metrics.text import Texts
from bot.translation import say

_DESCRIBERS = {FileKind.QUERIES: described_queries, FileKind.DOCUMENTS: described_documents}


def _names_an_id(cells: Sequence[str]) -> bool:
    return sum(map(is_field, cells)) > max(1, len(cells) / 4)


def _check_has_lines(source: Source, head: bytes) -> None:
    if len(head) < source.size - len(codecs.BOM_UTF8) and not re.search(rb"[\r\n]", head):
        raise TooLarge(
            source.about(
                say(
                    "Its first line is over the limit of {head:,} bytes. Did it lose its line "
                    "breaks?",
                    head=len(head),
                )
            )
        )


def table_in(source: Source, wanted: FileKind, hints: Hints) -> Table:
    """Each format is shown the start of the file, and reads it if it is theirs."""
    formats: tuple[Callable[[Source, bytes], Table | None], ...] = (
        parquet.read,
        partial(json_text.read_zip, wanted=wanted, hints=hints),
        xlsx.read,
        Source.check_is_text,
        partial(json_text.read, wanted=wanted, hints=hints),
        junit.read,
        _check_has_lines,
        partial(delimited.read, known=_names_an_id if wanted in _DESCRIBERS else is_header),
        *((trec.read,) if wanted in (FileKind.RUN, FileKind.JUDGMENTS) else ()),
    )
    head = source.head()
    found = next(filter(None, (read(source, head) for read in formats)), None)
    return as_it_was(found or delimited.read_unknown(source, head))


def _listing_in(source: Source, wanted: FileKind, hints: Hints) -> Table:
    """A spreadsheet of results or grades may have numbered columns, or merged cells."""
    return filled_down(gathered(table_in(source, wanted, hints)))


def read_run(source: Source, hints: Hints) -> tuple[Run | ScoreTable, Judgments | None, Reading]:
    """The run, and its judgments if the same file holds them. Cases are read as what they are."""
    with unpacked(source) as source:
        table = _listing_in(source, FileKind.RUN, hints)
        layout = Layout(source, table, FileKind.RUN, hints)
        kinds = [FileKind.RUN] if table.format else by_content(layout)
        if kinds[0] is FileKind.CASES and FileKind.RUN not in kinds:
            cases, reading = read_cases(source, hints)
            return cases, None, reading
        return *run_in(layout), layout.reading()


def read_cases(source: Source, hints: Hints) -> tuple[ScoreTable, Reading]:
    with unpacked(source) as source:
        layout = Layout(source, table_in(source, FileKind.CASES, hints), FileKind.CASES, hints)
        return cases_in(layout), layout.reading()


def read_kinds(source: Source, hints: Hints) -> list[FileKind]:
    with unpacked(source) as source:
        if (matrix := matrix_in(source)) and matrix.is_labelled:
            return [FileKind.PREDICTIONS]
        try:
            table = _listing_in(source, FileKind.RUN, hints)
        except Question:  # It holds several tables. Which one is meant follows from its kind.
            return [FileKind.CASES, FileKind.RUN, FileKind.JUDGMENTS, FileKind.PREDICTIONS]
        except Refusal:
            if source.head().lstrip()[:1] not in b"[{":
                raise
            return [FileKind.CASES, FileKind.PREDICTIONS, FileKind.JUDGMENTS]
        kinds = kinds_of(Layout(source, table, FileKind.RUN, hints))
        if FileKind.CASES in kinds or not _has_another_table_of_cases(source, table, hints):
            return kinds
        return [FileKind.CASES, *kinds]


def _has_another_table_of_cases(source: Source, found: Table, hints: Hints) -> bool:
    """Nested JSON may hold its cases apart from what looks like a run or judgments."""
    try:
        table = table_in(source, FileKind.CASES, hints)
        is_another = table.header != found.header and not found.format
        return is_another and holds_known_scores(Layout(source, table, FileKind.CASES, hints))
    except (Refusal, Question):
        return False


def read_judgments(source: Source, hints: Hints) -> tuple[Judgments, Reading]:
    with unpacked(source) as source:
        table = _listing_in(source, FileKind.JUDGMENTS, hints)
        layout = Layout(source, table, FileKind.JUDGMENTS, hints)
        return judgments_in_table(layout), layout.reading()


def read_predictions(source: Source, hints: Hints) -> tuple[Predictions | ScoreTable, Reading]:
    with unpacked(source) as source:
        check_is_no_report(source.head().decode(errors="replace"))
        if matrix := matrix_in(source):
            return from_matrix(source, matrix, hints)
        table = table_in(source, FileKind.PREDICTIONS, hints)
        layout = Layout(source, table, FileKind.PREDICTIONS, hints)
        if holds_counts(layout):
            return read_cases(source, hints)
        if matrix := matrix_of_its_cells(layout):
            return from_matrix(source, matrix, hints)
        return predictions_in(layout), layout.reading()


def read_texts(
    sources: Mapping[FileKind, Source],
    hints: Hints,
    keep: Callable[[Texts], None],
    check: Callable[[list[Reading]], None],
) -> list[Reading]:
    """The files are read through and checked before any part is kept, so a bad one keeps none."""
    with ExitStack() as files:
        plain = {kind: files.enter_context(unpacked(source)) for kind, source in sources.items()}
        tables = {kind: table_in(source, kind, hints) for kind, source in plain.items()}

        def read(then: Callable[[Texts], object]) -> list[Reading]:
            layouts = [Layout(plain[kind], table, kind, hints) for kind, table in tables.items()]
            for layout in layouts:
                for part in _DESCRIBERS[layout.wanted](layout):
                    then(part)
            return [layout.reading() for layout in layouts]

        check(read(lambda _: None))
        return read(keep)
