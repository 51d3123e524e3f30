"""What was done since an action, and rests on it. Then the action can't be undone exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.store.edits import EditKind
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
    WatchRow,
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
            if (
                self._overwrites(other)
                or self._builds_on_its_file(other)
                or self._builds_on_its_edits(other)
                or self._needed_it(step)
                or self._would_be_exposed(other)
            ):
                what = other.what or say("changed that")
                if step.author == self.deed.steps[0].author:
                    yield say("Since then, you {what}.", what=what)
                else:
                    yield say("Since then, someone {what}.", what=what)

    @cached_property
    def edits(self) -> list[EditRow]:
        """Those that the action made."""
        return self._edits_of(self.deed)

    @property
    def made_it_private(self) -> bool:
        return any(change.was.get("scope") == WORKSPACE for change in self.deed.of(SuiteRow))

    @property
    def published_it(self) -> bool:
        return bool(self.deed.set(SuiteRow, ["scope"])) and not self.made_it_private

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

    def _edits_of(self, deed: Deed) -> list[EditRow]:
        numbers = deed.made(EditRow)
        if not numbers or self.suite is None:
            return []
        rows = select(EditRow).filter_by(suite_id=self.suite.id).order_by(EditRow.id)
        wanted = set(numbers)  # There may be too many to name in a statement.
        span = rows.where(EditRow.id.between(min(numbers), max(numbers)))
        return [row for row in self.session.scalars(span) if row.id in wanted]

    def _builds_on_its_edits(self, other: Deed) -> bool:
        """Without the action, a later edit would have been refused, or have ended another."""
        if not self.edits:
            return False
        ours = {each.id for each in self.edits}
        added = {each.query for each in self.edits if each.kind == EditKind.ADD}
        ended = (self.session.get(EditRow, each.ends) for each in self.edits if each.ends)
        brought_back = {each.query for each in ended if each and each.kind == EditKind.RETIRE}
        return any(
            theirs.ends in ours
            or theirs.query in brought_back
            or (theirs.kind == EditKind.RETIRE and theirs.query in added)
            for theirs in self._edits_of(other)
        )

    def _would_be_exposed(self, other: Deed) -> bool:
        """An undo never opens what was done in private, nor lets outsiders back in."""
        if self.made_it_private:
            return bool(other.changes)
        if self.suite is None or not other.set(SuiteRow, ["scope"]):
            return False
        revives_a_token = bool(self.deed.set(TokenRow, ["revoked_at"]))
        revives_a_watch_elsewhere = any(
            change.how is How.REMOVED and change.was["channel"] != self.suite.home
            for change in self.deed.of(WatchRow)
        )
        return self.suite.scope != WORKSPACE and (revives_a_token or revives_a_watch_elsewhere)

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
        return self.published_it and step.place not in ("", self.suite.home)
