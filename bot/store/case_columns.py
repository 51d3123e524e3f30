"""The columns of text that an evaluation keeps beside its input.

Each is a blob of its own, so nothing that scores or gates reads a field. One that differs from
last night's is a patch on that, so a text that did not change is stored once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from bot.metrics.run import Run
from bot.metrics.text_column import END, TextColumn
from bot.store import blobs
from bot.store.patches import as_a_patch, read_column
from bot.store.rows import stored_query_scores
from models import CaseColumnRow, EvaluationRow


class ColumnRole(StrEnum):
    IDS = "ids"
    TEXTS = "texts"
    """The input's blob names these two by their digests."""
    KEYS = "keys"
    """The ID of each row of the fields. With none, a case is known by its row."""
    FIELD = "field"


@dataclass(frozen=True)
class Column:
    role: ColumnRole
    packed: blobs.Packed
    name: str = ""
    patch: blobs.Packed | None = None


def pack_texts(cells: Sequence[str]) -> blobs.Packed:
    if isinstance(cells, TextColumn):
        return blobs.pack([cells.packed])
    ended = "".join(cell.replace(END, " ") + END for cell in cells)
    return blobs.pack([ended.encode(errors="replace")], is_large=False)


def read_texts(session: Session, digest: str) -> TextColumn:
    packed = read_column(session, digest)
    return TextColumn(packed.count(END.encode()), lambda: packed)


def pack_fields(ids: Sequence[str] | None, fields: Mapping[str, Sequence[str]]) -> list[Column]:
    keys = [Column(ColumnRole.KEYS, pack_texts(ids))] if ids and fields else []
    return keys + [
        Column(ColumnRole.FIELD, pack_texts(cells), name) for name, cells in fields.items()
    ]


def pack_fields_of_run(run: Run) -> list[Column]:
    queries = sorted(run.results) if run.fields else []
    fields = {name: [each.get(query, "") for query in queries] for name, each in run.fields.items()}
    return pack_fields(queries, fields)


def with_patches(session: Session, columns: Sequence[Column], last: EvaluationRow) -> list[Column]:
    earlier = {(each.role, each.name): each.blob for each in _columns_of(session, last)}
    patched = []
    for column in columns:
        base = earlier.get((column.role, column.name), column.packed.digest)
        has_changed = base != column.packed.digest
        patch = as_a_patch(session, column.packed, base) if has_changed else None
        patched.append(replace(column, patch=patch))
    return patched


def store_columns(session: Session, columns: Sequence[Column]) -> None:
    """A patch's base may have been purged since it was made."""
    for each in columns:
        patch = each.patch
        blobs.store(session, patch if patch and blobs.hold(session, patch.base) else each.packed)


def attach_columns(session: Session, evaluation_id: int, columns: Sequence[Column]) -> None:
    """Their blobs are stored already."""
    rows: list[dict[str, Any]] = [
        {
            "evaluation_id": evaluation_id,
            "place": place,
            "role": each.role,
            "name": each.name.replace(END, " "),
            "blob": each.packed.digest,
        }
        for place, each in enumerate(columns)
    ]
    if rows:
        session.connection().execute(insert(CaseColumnRow), rows)


def fields_of(
    session: Session, row: EvaluationRow, cases: Sequence[str]
) -> dict[str, list[str | None]]:
    """For each field, those cases' cells. None where one is blank."""
    columns = _columns_of(session, row)
    fields = {
        each.name: read_texts(session, each.blob)
        for each in columns
        if each.role == ColumnRole.FIELD
    }
    if not fields:
        stored = stored_query_scores(session, row)
        return {"answer": [*map(stored.answers.get, cases)]} if stored and stored.answers else {}
    keys = [read_texts(session, each.blob) for each in columns if each.role == ColumnRole.KEYS]
    if keys:
        places = [*map({key: place for place, key in enumerate(keys[0])}.get, cases)]
    else:
        places = [int(case) - 1 for case in cases]
    return {
        name: [None if place is None else cells[place] or None for place in places]
        for name, cells in fields.items()
    }


def _columns_of(session: Session, row: EvaluationRow) -> Sequence[CaseColumnRow]:
    its_own = select(CaseColumnRow).filter_by(evaluation_id=row.id)
    return session.scalars(its_own.order_by(CaseColumnRow.place)).all()
