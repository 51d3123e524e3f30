"""A team's edits to its judgments, which lie over the file that CI sends every night.

They are a log that only grows: an edit is ended by a later row. So the judgments at any time are a
file and the number of the last edit, and an edit costs only its own row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.metrics.ranking import Judgments
from bot.store.context import Context
from models import EditRow, SuiteRow


class EditKind(StrEnum):
    GRADE = "grade"
    SKIP = "skip"
    ADD = "add"
    RETIRE = "retire"
    END = "end"


@dataclass(frozen=True)
class Amended:
    """A file of judgments with the team's edits laid over it."""

    judgments: Judgments
    filed: Judgments
    last_edit: int = 0
    grades: int = 0
    """How many of the team's grades it has."""


@dataclass(frozen=True)
class Edits:
    in_force: Sequence[EditRow] = ()
    """Oldest first."""
    last: int = 0

    @classmethod
    def of(cls, session: Session, suite_id: int, up_to: int | None = None) -> "Edits":
        log = select(EditRow).filter_by(suite_id=suite_id).where(EditRow.kind != EditKind.SKIP)
        if up_to is not None:
            log = log.where(EditRow.id <= up_to)
        rows = session.scalars(log.order_by(EditRow.id)).all()
        ended = {row.ends for row in rows}
        in_force = [row for row in rows if row.id not in ended and row.kind != EditKind.END]
        return cls(in_force, rows[-1].id if rows else 0)

    def of_kind(self, kind: EditKind) -> list[EditRow]:
        return [each for each in self.in_force if each.kind == kind]

    @property
    def added(self) -> set[str]:
        return {each.query for each in self.of_kind(EditKind.ADD)}

    @property
    def retired(self) -> set[str]:
        return {each.query for each in self.of_kind(EditKind.RETIRE)}

    def over(self, filed: Judgments) -> Amended:
        judgments = {**filed}
        if self.added:  # In the order that a stored file has.
            judgments = {query: filed.get(query, {}) for query in sorted(self.added | filed.keys())}
        for query in self.retired:
            judgments.pop(query, None)
        graded: dict[str, dict[str, float]] = {}
        for each in self.of_kind(EditKind.GRADE):
            if each.query in judgments and not _is_overruled(each, filed):
                assert each.document is not None
                assert each.grade is not None
                graded.setdefault(each.query, {})[each.document] = each.grade
        for query, grades in graded.items():
            judgments[query] = dict(sorted({**judgments[query], **grades}.items()))
        return Amended(judgments, filed, self.last, sum(map(len, graded.values())))

    def overruled_by(self, filed: Judgments) -> list[EditRow]:
        return [each for each in self.in_force if _is_overruled(each, filed)]


def _is_overruled(edit: EditRow, filed: Judgments) -> bool:
    """Whether a file says something new of what was edited. To leave it out says nothing."""
    if edit.kind == EditKind.ADD:
        return edit.query in filed
    return filed.get(edit.query, {}).get(edit.document or "") not in (None, edit.filed)


@dataclass(frozen=True)
class Editor:
    """Adds to the log. The suite must be locked."""

    session: Session
    context: Context
    suite: SuiteRow
    filed: Judgments
    note: str | None = None

    def add_query(self, query: str) -> None:
        """Whoever adds to a query adds the query too, so that it outlasts another's undo."""
        if query not in self.filed:
            self._log(EditKind.ADD, query)

    def retire(self, query: str) -> None:
        self._log(EditKind.RETIRE, query)

    def grade(self, query: str, document: str, grade: float) -> None:
        filed = self.filed.get(query, {}).get(document)
        self._log(EditKind.GRADE, query, document=document, grade=grade, filed=filed)

    def skip(self, query: str, document: str) -> None:
        self._log(EditKind.SKIP, query, document=document)

    def end(self, edits: Sequence[EditRow]) -> None:
        for each in edits:
            self._log(EditKind.END, each.query, ends=each.id)

    def _log(self, kind: EditKind, query: str, **more: Any) -> None:
        who = {"at": self.context.now, "author": self.context.asker.name, "note": self.note}
        self.session.add(EditRow(suite_id=self.suite.id, kind=kind, query=query, **who, **more))
