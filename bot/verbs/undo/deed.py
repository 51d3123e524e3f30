"""What some steps of the journal changed, taken together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bot.phrases import all_of
from bot.store.journal import Change, How, changes_in
from bot.stored_phrases import restored
from models import Base, JournalRow, SuiteRow


@dataclass(frozen=True)
class Deed:
    steps: Sequence[JournalRow]
    """Oldest first."""

    @property
    def what(self) -> str:
        said = {step.what: restored(step.template or step.what) for step in self.steps if step.what}
        return all_of(said.values())

    @cached_property
    def changes(self) -> list[Change]:
        """One for each row, with the values that it had before the first step. A suite that was
        made has a second, since it may outlast the undoing."""
        merged: dict[tuple[Any, ...], Change] = {}
        for change in (change for step in self.steps for change in changes_in(step)):
            makes_a_suite = change.table is SuiteRow and change.how is How.MADE
            row = change.table, change.key, makes_a_suite
            first = merged.setdefault(row, change)
            if first.how is How.SET:
                merged[row] = change._replace(was={**change.was, **first.was})
        return list(merged.values())

    def of(self, *tables: type[Base]) -> Iterator[Change]:
        return (change for change in self.changes if change.table in tables)

    def made(self, table: type[Base]) -> list[Any]:
        """Their IDs."""
        return [change.key[0] for change in self.of(table) if change.how is How.MADE]

    def set(self, table: type[Base], columns: Iterable[str]) -> list[Any]:
        """The IDs of the rows in which it set any of these columns."""
        wanted = {*columns}
        return [change.key[0] for change in self.of(table) if wanted & change.was.keys()]
