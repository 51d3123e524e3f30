"""JSON, JSON Lines and zips of JSON, as the table within them that is wanted."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from bot.commands.inputs import FileKind
from bot.errors import Refusal
from bot.files import regular_json
from bot.files.branches import (
    branches_in,
    given_names,
    is_numbers_by_query,
    remembered_names,
    stated,
    the_one,
    told,
    without,
)
from bot.files.columns import fit, is_header
from bot.files.content import KEY, SAMPLE_ROWS, Table, one_block
from bot.files.hints import Hints
from bot.files.nesting import DEEPEST, Columns, Object, fields, is_list
from bot.files.report import Found, cases_within, rows_of, through_lists_of_one
from bot.files.shapes import LINE, as_records, best_tables, of_one_object
from bot.files.source import Source
from bot.files.zipped import json_members
from bot.phrases import listed
from bot.translation import say

_SPACE = re.compile(r"\s*")
_NUMBERS_BY_QUERY = re.compile(rb'\s*\{\s*"[^"]*"\s*:\s*\{\s*"[^"]*"\s*:\s*[-\d]')
_Values = list[tuple[int, Any]]
"""Each top-level value, with the line where it starts."""


def read(source: Source, head: bytes, wanted: FileKind, hints: Hints) -> Table | None:
    if re.match(rb'\s*(?:```|//|#)[^\n]*\n\s*(?:\[\s*)?\{\s*"', head):
        raise source.refusal(say("JSON has no comments or code fences. Take them out."), 1)
    if not re.match(rb'\s*(?:\{\s*["\'}]|\[\s*(?:[{\]]|\[\s*"))', head):
        return None
    has_lines = re.match(rb"\s*\{[^\n]*\}\s*\n\s*\{", head)
    if has_lines and wanted in (FileKind.QUERIES, FileKind.DOCUMENTS):
        return _streamed(source)
    with source.open() as file:
        text = file.read()
    quickly = _regular_lines if has_lines else _regular_object
    if len(text) > len(head) and (table := quickly(source, head, text, wanted, hints)):
        return table
    return _table(source, _found(source, list(_values(source, text.decode())), wanted, hints))


def read_zip(source: Source, head: bytes, wanted: FileKind, hints: Hints) -> Table | None:
    """One object, with a list of records for each folder, and for each member outside them."""
    members = {
        name: list(_values(replace(source, name=f"{source.name}/{name}"), text.decode("utf-8-sig")))
        for name, text in json_members(source, head).items()
    }
    if len(members) <= 1:
        found = (_found(source, each, wanted, hints) for each in members.values())
        return next((_table(source, each) for each in found), None)
    whole: dict[str, Any] = {}
    for name, values in members.items():
        folder, _, file = name.rpartition("/")
        value = values[0][1] if len(values) == 1 else [each for _, each in values]
        records = whole.setdefault(folder.replace("/", ".") or file.rpartition(".")[0], [])
        records += value if is_list(value) else [value]
    return _table(source, _found(source, [(0, Object(whole.items()))], wanted, hints))


def _regular_lines(
    source: Source, head: bytes, text: bytes, wanted: FileKind, hints: Hints
) -> Table | None:
    """If the first lines give a column for each field and no other, so would the rest."""
    lines = head.split(b"\n")[:-1]
    try:
        first = _found(source, list(_values(source, b"\n".join(lines).decode())), wanted, hints)
        sample = list(map(json.loads, lines))
    except (Refusal, ValueError):
        return None
    if first.lines != list(range(1, len(lines) + 1)) or first.remarks:
        return None
    columns = regular_json.lines_like(sample, text)
    if columns is None or list(columns) != list(first.columns):
        return None
    if any((columns[name].dtype == pl.List) != is_list(first.columns[name][0]) for name in columns):
        return None
    return replace(_table(source, first), blocks=one_block(columns.values()))


def _regular_object(
    source: Source, head: bytes, text: bytes, wanted: FileKind, hints: Hints
) -> Table | None:
    if wanted not in (FileKind.RUN, FileKind.JUDGMENTS) or not _NUMBERS_BY_QUERY.match(head):
        return None
    columns = regular_json.numbers_by_query(text)
    if columns is None or is_header(columns[KEY].to_list()):
        return None
    rows = pl.DataFrame({str(place): cells for place, cells in enumerate(columns.values())})
    return Table(list(columns), lambda _: iter([rows.with_columns(line=0)]))


def _found(source: Source, values: _Values, wanted: FileKind, hints: Hints) -> Found:
    if len(values) == 1 and is_list(whole := values[0][1]):
        values = list(enumerate(as_records(whole), 1))
    lines, records = [line for line, _ in values], [record for _, record in values]
    with source.named_in_refusals():
        _check_are_records(records)
        if len(records) == 1:
            return _within_an_object(source, records[0], wanted, hints)
        if records and wanted is FileKind.CASES:
            return rows_of(records, lines, hints)
        if wanted is FileKind.PREDICTIONS and (
            found := through_lists_of_one(records, lines, hints)
        ):
            return found
        return _only(*best_tables(fields(records, "", 0) | {LINE: lines}, wanted))


def _within_an_object(source: Source, whole: Object, wanted: FileKind, hints: Hints) -> Found:
    if wanted is FileKind.CASES and (found := cases_within(source, whole, hints)):
        return found
    branches = [each for each in branches_in(whole, of_cases=False) if each.path]
    qrels = [each for each in branches if fit("relevant", each.name)]
    # Where one file holds a run and its judgments, the run's rows are not the judgments' too.
    chosen = stated(qrels if qrels and wanted is FileKind.JUDGMENTS else branches, hints)
    if not chosen:
        names = {*given_names(hints), *remembered_names(hints)}
        holders = {
            branch: held
            for branch in branches
            if is_list(branch.value) and names and (held := names & {*branch.names})
        }
        try:
            strength, tables = best_tables(of_one_object(whole, wanted) | {LINE: [0]}, wanted)
        except Refusal:
            if not holders:
                raise
            strength, tables = 0, {}
        if holders:
            columns = next(iter(tables.values())) if len(tables) == 1 else {}
            is_found = any(held <= columns.keys() for held in holders.values())
            chosen = [] if is_found else told([*holders], hints, ())
        elif strength:
            chosen = [each for each in branches if len(tables) > 1 and each.path[0] in tables]
        elif wanted in (FileKind.RUN, FileKind.JUDGMENTS):
            chosen = [each for each in branches if is_numbers_by_query(each.value)]
        if not chosen:
            return _only(strength, tables)
    branch = the_one(source, chosen, hints)
    if is_numbers_by_query(branch.value):
        part = Object(branch.value)
    else:
        part = without(whole, [each for each in branches if each is not branch])
    found = _only(*best_tables(of_one_object(part, wanted) | {LINE: [0]}, wanted))
    return replace(found, path=branch.name)


def _only(strength: int, tables: Mapping[str, Columns]) -> Found:
    if strength and len(tables) > 1:
        raise Refusal(
            say("It holds several tables: {paths}. Send one by itself.", paths=listed([*tables]))
        )
    columns = next(iter(tables.values()))
    return Found(columns, columns.pop(LINE))


def _check_are_records(values: list[Any]) -> None:
    if not all(isinstance(value, Object) for value in values):
        raise Refusal(say("Each record should be an object."))


def _table(source: Source, found: Found) -> Table:
    columns = list(found.columns.values())

    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        rows = slice(None if places else SAMPLE_ROWS)
        cells = {place: columns[place][rows] for place in places or range(len(columns))}
        yield _frame(source, found.lines[rows], cells)

    return Table(
        list(found.columns), blocks, remarks=found.remarks, path=found.path, aliases=found.aliases
    )


def _streamed(source: Source) -> Table:
    """JSON Lines that may be too large to hold. Its first records say which columns it has."""

    def parts() -> Iterator[tuple[list[int], Columns]]:
        with source.open_text() as file:
            first = 1
            while lines := list(islice(file, SAMPLE_ROWS)):
                values = list(_values(source, "".join(lines), first))
                first += len(lines)
                with source.named_in_refusals():
                    _check_are_records(records := [value for _, value in values])
                    columns = fields(records, "", 0)
                if values:
                    yield [line for line, _ in values], columns

    header = list(next(parts())[1])

    def blocks(places: Collection[int] | None) -> Iterator[pl.DataFrame]:
        for lines, columns in parts():
            yield _frame(
                source,
                lines,
                {
                    place: columns.get(header[place], [None] * len(lines))
                    for place in places or range(len(header))
                },
            )

    return Table(header, blocks)


def _frame(source: Source, lines: list[int], columns: Mapping[int, list[Any]]) -> pl.DataFrame:
    try:
        return pl.DataFrame(
            {"line": lines} | {str(n): _series(cells) for n, cells in columns.items()}
        )
    except (UnicodeEncodeError, TypeError):
        raise source.refusal(say("It has a \\u escape that is half of a character.")) from None


def _values(source: Source, text: str, first_line: int = 1) -> Iterator[tuple[int, Any]]:
    decoder, place, line, counted_to = json.JSONDecoder(object_pairs_hook=Object), 0, first_line, 0
    while (space := _SPACE.match(text, place)) and (place := space.end()) < len(text):
        line, counted_to = line + text.count("\n", counted_to, place), place
        try:
            value, place = decoder.raw_decode(text, place)
        except json.JSONDecodeError as error:
            raise source.refusal(
                say("This is not valid JSON: {cause}.", cause=error.msg),
                error.lineno + first_line - 1,
            ) from None
        except (RecursionError, ValueError):
            raise source.refusal(
                say(
                    "The JSON is nested more than {deepest} deep, or has a huge number.",
                    deepest=DEEPEST,
                ),
                line,
            ) from None
        yield line, value


def _series(cells: list[Any]) -> pl.Series:
    kinds = set(map(type, cells))
    if list not in kinds:
        return pl.Series(cells if kinds == {str} else list(map(_text, cells)), dtype=pl.String)
    is_blank = [cell is None or cell == "" for cell in cells]
    lists = [cell if is_list(cell) else [cell] for cell in cells]
    entries = pl.Series([_text(each) for cell in lists for each in cell], dtype=pl.String)
    whole = regular_json.as_lists(entries, list(map(len, lists)))
    return pl.select(pl.when(~pl.Series(is_blank)).then(whole)).to_series()


def _text(value: Any) -> str | None:
    """A value as a table would hold it, so that one reader of cells serves both."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < 10**15:
        return str(int(value))
    return repr(value) if type(value) in (int, float) else json.dumps(value)
