"""What was done since an action, and rests on it. Then the action can't be undone exactly."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.store.journal import STANDING, How
from bot.store.series import LIVE
from bot.store.versions import version_number, versions_of
from bot.translation import say
from bot.verbs.undo.deed import Deed
from models import (
    WORKSPACE,
    EditRow,
    EvaluationRow,
    JournalRow,
    JudgmentsRow,
    QueryTextRow,
    SuiteRow,
    TokenRow,
)

_HOW_TO_SCORE = ("conventions", "answers", "directions")


@dataclass(frozen=True)
class Since:
    """An action, and the steps that its suite has seen since it began."""

    session: Session
    suite: SuiteRow | None
    deed: Deed
    later: Deed

    def obstacles(self) -> Iterator[str]:
        yield from self._evaluations_that_rest_on_it()
        for step in self.later.steps:
            other = Deed([step])
            if self._overwrites(other) or self._builds_on_its_file(other) or self._needed_it(step):
                yield say("Since then, someone {what}.", what=other.what or say("changed that"))

    def scored_since(self) -> list[EvaluationRow]:
        numbers = self.later.made(EvaluationRow) + self.later.set(EvaluationRow, ["measures"])
        rows = select(EvaluationRow).where(EvaluationRow.id.in_(numbers))
        return list(self.session.scalars(rows.where(LIVE).order_by(EvaluationRow.id)))

    def _evaluations_that_rest_on_it(self) -> Iterator[str]:
        deed = self.deed
        says_how_to_score = bool(deed.set(SuiteRow, _HOW_TO_SCORE))
        changes_the_test_set = any(deed.of(EditRow, QueryTextRow)) or bool(self._versions())
        may_move_a_reference = bool(
            deed.made(EvaluationRow)
            or deed.set(EvaluationRow, STANDING)
            or deed.set(SuiteRow, ["main_series_id"])
        )
        for row in self.scored_since():
            if says_how_to_score or (changes_the_test_set and row.judgments_id):
                yield say("#{id} has since been scored under it.", id=row.id)
            elif may_move_a_reference and row.gate:
                yield say("The gate of #{id} has since been judged by it.", id=row.id)

    def _versions(self) -> list[JudgmentsRow]:
        """Those that the action made or changed."""
        rows = (self.session.get(JudgmentsRow, each.key) for each in self.deed.of(JudgmentsRow))
        return [row for row in rows if row and row.version]

    def _overwrites(self, other: Deed) -> bool:
        ours = {
            (change.table, change.key): change
            for change in self.deed.changes
            if not (change.table is SuiteRow and change.how is How.MADE)
        }
        for theirs in other.changes:
            mine = ours.get((theirs.table, theirs.key))
            if mine is None:
                continue
            are_of_other_columns = (
                mine.how is theirs.how is How.SET and not mine.was.keys() & theirs.was.keys()
            )
            if not are_of_other_columns:
                return True
        return False

    def _builds_on_its_file(self, other: Deed) -> bool:
        """Edits may be taken back in any order, but each was made to one file."""
        return any(other.of(EditRow, JudgmentsRow)) and any(
            map(self._is_of_a_new_file, self._versions())
        )

    def _is_of_a_new_file(self, version: JudgmentsRow) -> bool:
        assert self.suite is not None
        earlier = versions_of(self.suite).filter_by(version=version_number(version) - 1)
        before = self.session.scalar(earlier)
        if before is None:
            return not any(self.deed.of(EditRow))
        return before.blob != version.blob

    def _needed_it(self, step: JournalRow) -> bool:
        """It came with a token that the action made, or from where the action opened the suite."""
        if step.author in [f"token {number}" for number in self.deed.made(TokenRow)]:
            return True
        if self.suite is None or self.suite.scope != WORKSPACE:
            return False
        return bool(self.deed.set(SuiteRow, ["scope"])) and step.place not in ("", self.suite.home)
