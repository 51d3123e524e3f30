"""The journal. Each transaction of an action leaves a step, which says what it changed.

No verb lists its changes: they are taken from the session as it is flushed. Only decisions are
kept. What follows from them, such as drift and alerts, is worked out again after an undo.
"""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import delete, event, insert, inspect, update
from sqlalchemy.orm import Session

from bot.store.database import Database
from bot.stored_phrases import stored
from bot.values.people import Asker
from models import (
    AlertRow,
    Base,
    EditRow,
    EvaluationRow,
    JournalRow,
    JudgmentsRow,
    LanguageRow,
    PatternRow,
    SuiteRow,
    TokenRow,
    WatchRow,
)
from models.types import Moment

KEPT_FOR = dt.timedelta(days=30)
"""How long an Undo button works."""

_ANY_COLUMN = (SuiteRow, JudgmentsRow, EditRow, WatchRow, PatternRow, LanguageRow)
STANDING = frozenset({"deleted_at", "baseline_at", "accepted"})
_SCORES = {
    "tp",
    "fp",
    "fn",
    "tn",
    "measures",
    "chosen",
    "unanswered",
    "coverage",
    "worths",
    "details",
}
_DECISIONS: dict[type[Base], set[str]] = {
    **{table: {*table.__table__.columns.keys()} for table in _ANY_COLUMN},
    EvaluationRow: {"note", "judgments_id", "query_scores", *STANDING, *_SCORES},
    TokenRow: {"revoked_at", "revoked_because"},
    AlertRow: {"muted", "taken_by"},
}
_TABLES = {mapper.class_.__tablename__: mapper.class_ for mapper in Base.registry.mappers}
_INSERT = insert(JournalRow)


class How(StrEnum):
    MADE = "made"
    SET = "set"
    REMOVED = "removed"


class Change(NamedTuple):
    """What a step did to one row. A column that was set to the value it had counts as set, since
    whoever set it wants it so."""

    table: type[Base]
    key: tuple[Any, ...]
    how: How
    was: Mapping[str, Any]


@dataclass
class _Step:
    action: str
    suite_id: int | None = None
    changes: list[Change] = field(default_factory=list)
    said: list[tuple[str, bool]] = field(default_factory=list)
    """What was done, and whether `history` lists that."""


@contextmanager
def keeping(session: Session, action: str, asker: Asker, now: dt.datetime) -> Iterator[None]:
    """Writes what the block does to the journal, in the same transaction."""
    step = session.info["step"] = _Step(action)
    yield
    session.flush()
    rows: list[dict[str, Any]] = [
        {
            "suite_id": step.suite_id,
            "action": step.action,
            "at": now,
            "author": asker.name,
            "place": asker.channel or "",
            "what": what,
            "template": stored(what) if what else None,
            "listed": listed,
            "changes": None,
        }
        for what, listed in step.said or [("", False)]
    ]
    rows[-1]["changes"] = [as_json(each) for each in step.changes]
    session.connection().execute(_INSERT, rows)


def begin_action(session: Session, action: str) -> None:
    """This step is the first of an action that a job will go on with."""
    session.info["step"].action = action


def note_change(session: Session, suite: SuiteRow, what: str, listed: bool = True) -> None:
    """Says what was done, to follow "you" or a name. `history` shows what is `listed`."""
    note_suite(session, suite.id)
    session.info["step"].said.append((what, listed))


def note_action(session: Session, what: str) -> None:
    """The same, for what only `undo` needs to name."""
    session.info["step"].said.append((what, False))


def note_suite(session: Session, suite_id: int) -> None:
    session.info["step"].suite_id = suite_id


def note_rows(session: Session, suite_id: int, changes: Sequence[Change]) -> None:
    """For rows that were written by a statement, which no flush sees."""
    note_suite(session, suite_id)
    session.info["step"].changes += changes


@event.listens_for(Session, "after_flush")
def _take_changes(session: Session, _: object) -> None:
    step: _Step | None = session.info.get("step")
    if step is None:
        return
    for how, rows in (
        (How.MADE, session.new),
        (How.SET, session.dirty),
        (How.REMOVED, session.deleted),
    ):
        for row in rows:
            change = _change_of(row, how) if type(row) in _DECISIONS else None
            if change:
                step.changes.append(change)
                step.suite_id = getattr(row, "suite_id", step.suite_id)


def _change_of(row: Base, how: How) -> Change | None:
    state = inspect(row)
    key = tuple(state.mapper.primary_key_from_instance(row))
    if how is How.MADE:
        is_a_decision = not isinstance(row, AlertRow)
        return Change(type(row), key, how, {}) if is_a_decision else None
    if how is How.REMOVED:
        names = state.mapper.column_attrs.keys()
        return Change(type(row), key, how, {name: getattr(row, name) for name in names})
    was = {
        name: next(iter(state.attrs[name].history.non_added()), None)
        for name in _DECISIONS[type(row)] - state.unmodified
    }
    return Change(type(row), key, how, was) if was else None


def as_json(change: Change) -> list[Any]:
    was = {
        name: value.isoformat() if isinstance(value, dt.datetime) else value
        for name, value in change.was.items()
    }
    return [change.table.__tablename__, change.key, change.how, was]


def changes_in(step: JournalRow) -> Iterator[Change]:
    for table_name, key, how, kept in step.changes or ():
        table = _TABLES[table_name]
        columns = inspect(table).columns
        was = {
            name: dt.datetime.fromisoformat(value)
            if value and isinstance(columns[name].type, Moment)
            else value
            for name, value in kept.items()
        }
        yield Change(table, tuple(key), How(how), was)


def forget_changes(session: Session, until: dt.datetime) -> None:
    """What was done by then can no longer be undone. `history` keeps its lines."""
    is_old = JournalRow.at <= until
    session.execute(delete(JournalRow).where(is_old, ~JournalRow.listed))
    still_kept = is_old & JournalRow.action.is_not(None)
    session.execute(update(JournalRow).where(still_kept).values(action=None, changes=None))


def forget_old_changes(database: Database) -> None:
    with database.writing() as session:
        forget_changes(session, dt.datetime.now(dt.UTC) - KEPT_FOR)
