"""A suite's text and slices. They stand outside the versions of its judgments."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.errors import NotFound
from bot.metrics.text import DocumentText, QueryText, Texts, members_of
from bot.phrases import listed, quoted
from bot.store.context import Context
from bot.store.journal import Change, How, note_rows
from bot.store.memo import memo, once
from bot.translation import say
from bot.values.cases import CaseChange, QueryChange
from models import DocumentTextRow, EvaluationRow, QueryTextRow, SuiteRow
from models.engine import fill_in

Described = TypeVar("Described", QueryChange, CaseChange)
_AT_ONCE = 5_000
_LONGEST_KEY = 600
"""An index of Postgres's holds about 2,700 bytes."""


def save_queries(session: Session, suite_id: int, texts: Texts, overwrite: bool = True) -> None:
    rows = [
        {
            "suite_id": suite_id,
            "query": query,
            "text": each.text,
            "slices": None if each.slices is None else "\t".join(each.slices),
        }
        for query, each in sorted(texts.queries.items())
        if len(query) <= _LONGEST_KEY
    ]
    if rows:
        _fill_in(session, QueryTextRow, rows, overwrite)
        for decoded in ("query texts", "slices"):
            memo(session, decoded).pop(suite_id, None)


def save_only_words(session: Session, suite_id: int, texts: Texts) -> dict[str, list[str]]:
    """Adds queries' text, which decides nothing. Returns the slices that it would have added."""
    if not texts.queries:
        return {}
    known = query_texts(session, suite_id)
    unsliced = {
        query: each
        for query, each in texts.queries.items()
        if not known.get(query, QueryText()).slices
    }
    words = {query: QueryText(each.text) for query, each in texts.queries.items() if each.text}
    save_queries(session, suite_id, Texts(words), overwrite=False)
    return {name: sorted(queries) for name, queries in members_of(unsliced).items()}


def save_documents(context: Context, suite_id: int, texts: Texts, overwrite: bool = True) -> None:
    """In short transactions of its own, so that others can record meanwhile."""
    names = iter(sorted(name for name in texts.documents if len(name) <= _LONGEST_KEY))
    while part := list(islice(names, _AT_ONCE)):
        rows = [
            {"suite_id": suite_id, "document": name, **vars(texts.documents[name])} for name in part
        ]
        with context.writing() as session:
            _fill_in(session, DocumentTextRow, rows, overwrite)
        if len(part) == _AT_ONCE:
            context.database.let_others_write()


def _fill_in(
    session: Session,
    table: type[QueryTextRow | DocumentTextRow],
    rows: Sequence[dict[str, Any]],
    overwrite: bool,
) -> None:
    """Writes, and notes in the journal, only the rows that it changes. All are of one suite."""
    suite, name = table.__table__.primary_key
    of_the_suite = select(table.__table__).where(suite == rows[0]["suite_id"])
    stored: dict[str, Any] = {}
    for start in range(0, len(rows), _AT_ONCE):
        wanted = name.in_([row[name.name] for row in rows[start : start + _AT_ONCE]])
        found = session.execute(of_the_suite.where(wanted)).mappings()
        stored |= {each[name.name]: each for each in found}
    changes, changed = [], []
    for row in rows:
        key, old = (row["suite_id"], row[name.name]), stored.get(row[name.name])
        if old is None:
            changes.append(Change(table, key, How.MADE, {}))
            changed.append(row)
        elif was := _overwritten(old, row, overwrite):
            changes.append(Change(table, key, How.SET, was))
            changed.append(row)
    if changed:
        fill_in(session, table, changed, overwrite)
        note_rows(session, rows[0]["suite_id"], changes)


def _overwritten(old: Mapping[str, Any], new: Mapping[str, Any], overwrite: bool) -> dict[str, Any]:
    """The old value of each column that would change."""
    return {
        column: old[column]
        for column, value in new.items()
        if value not in (None, old[column]) and (overwrite or old[column] is None)
    }


def query_texts(session: Session, suite_id: int) -> dict[str, QueryText]:
    """Read once for each transaction."""

    def read() -> dict[str, QueryText]:
        columns = select(QueryTextRow.query, QueryTextRow.text, QueryTextRow.slices)
        return {
            query: QueryText(text, tuple(filter(None, (slices or "").split("\t"))))
            for query, text, slices in session.execute(columns.filter_by(suite_id=suite_id))
        }

    return once(session, "query texts", suite_id, read)


def text_of_query(session: Session, suite_id: int, query: str) -> str | None:
    return query_texts(session, suite_id).get(query, QueryText()).text


def slices_of(session: Session, suite_id: int) -> dict[str, set[str]]:
    return {**once(session, "slices", suite_id, lambda: members_of(query_texts(session, suite_id)))}


def slices_for(session: Session, row: EvaluationRow) -> dict[str, set[str]]:
    """The suite's, and any that came with a gate's evaluation and serve it alone."""
    slices = slices_of(session, row.suite_id)
    for name, queries in (row.slices or {}).items():
        slices[name] = slices.get(name, set()) | set(queries)
    return slices


def document_texts(
    session: Session, suite_id: int, documents: Iterable[str]
) -> dict[str, DocumentText]:
    found: dict[str, DocumentText] = {}
    names = iter({*documents})
    while part := list(islice(names, _AT_ONCE)):
        rows = (
            select(DocumentTextRow)
            .filter_by(suite_id=suite_id)
            .where(DocumentTextRow.document.in_(part))
        )
        found |= {
            row.document: DocumentText(row.title, row.snippet, row.link)
            for row in session.scalars(rows)
        }
    return found


def titles_of(session: Session, suite_id: int, documents: Iterable[str]) -> dict[str, str]:
    return {
        name: each.words
        for name, each in document_texts(session, suite_id, documents).items()
        if each.words
    }


def may_quote(session: Session, suite_id: int) -> bool:
    return session.get_one(SuiteRow, suite_id).quotes


def may_quote_cases(session: Session, row: EvaluationRow) -> bool:
    """A run's queries are the team's own. Any other case may be a customer's words."""
    return row.query_scores is not None or may_quote(session, row.suite_id)


def in_words(
    session: Session, suite_id: int, changes: Sequence[Described]
) -> tuple[Described, ...]:
    """With the text and titles that the suite has, and its word on quoting."""
    titles = titles_of(session, suite_id, (name for each in changes for name in each.documents))
    texts, quotes = query_texts(session, suite_id), may_quote(session, suite_id)
    return tuple(each.in_words(texts, titles, quotes) for each in changes)


def slice_named(name: str, among: Collection[str]) -> str:
    """Letter case counts only where it must."""
    if name in among:
        return name
    alike = [each for each in among if each.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    if not among:
        raise NotFound(
            say("There are no slices here. A category for each query makes them."),
            "describe search queries=queries.csv",
        )
    raise NotFound(
        say(
            "There is no slice {name}. There are {among}.",
            name=quoted(name),
            among=listed(sorted(among), 12),
        )
    )
