"""Adding old evaluations to one series, a batch at a time."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from bot.alerts.decide import reconsider
from bot.metrics.drift_status import DriftStatus
from bot.store.access import look_up, make_suite
from bot.store.context import Context
from bot.store.drift import reassess_a_stretch
from bot.store.journal import note_action, note_suite
from bot.store.main_series import settle_main_after_a_load
from bot.store.rows import to_json
from bot.store.series import add_scores, onward, open_series
from bot.translation import say
from bot.values.suites import Series
from models import EvaluationRow, SeriesRow, SuiteRow
from models.engine import insert_many

WRITTEN = "written"
"""The key, in an evaluation's details, of a date that came with no time zone. It is empty if the
date had one, and absent if the evaluation was not loaded by this module."""
_JUDGED_AT_ONCE = 1_000
_SAME = ("tp", "fp", "fn", "tn", "note")


@dataclass
class SeriesLoad:
    context: Context
    suite: str
    series: Series
    added: int = 0
    skipped: int = 0
    _there: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The IDs of the rows that were there, by the hash of each way to know them."""
    _matched: set[int] = field(default_factory=set)
    _seen_to: int = 0
    _oldest: tuple[dt.datetime, int] | None = None
    """The place of the file's first evaluation, from which the series is judged."""

    def add(self, rows: list[dict[str, Any]]) -> None:
        """Two equal rows in one file are two evaluations, so each that is there matches once."""
        with self.context.writing() as session:
            series = self._locked(session)
            note_suite(session, series.suite_id)
            note_action(session, say("loaded a file"))
            self._catch_up(session, series)
            new = []
            for row in sorted(rows, key=lambda row: row["at"].timestamp()):
                if number := self._match(row):  # A load that was cut short has not judged it.
                    self._note(row["at"], number)
                else:
                    new.append(row)
            if new:
                self._insert(session, series, new)
        self.added += len(new)
        self.skipped += len(rows) - len(new)

    def _insert(self, session: Session, series: SeriesRow, rows: list[dict[str, Any]]) -> None:
        shared = {
            "suite_id": series.suite_id,
            "series_id": series.id,
            "recorded_at": self.context.now,
            "standing": to_json(DriftStatus()),
            "accepted": False,
        }
        insert_many(session, EvaluationRow, [row | shared for row in rows])
        added = self._unseen(series, EvaluationRow.id).order_by(EvaluationRow.id)
        numbered = list(zip(session.connection().scalars(added), rows, strict=True))
        add_scores(
            session, series, [(number, row["at"], row["measures"]) for number, row in numbered]
        )
        self._seen_to = numbered[-1][0]
        number, first = numbered[0]
        self._note(first["at"], number)

    def _note(self, at: dt.datetime, number: int) -> None:
        if self._oldest is None or (at, number) < self._oldest:
            self._oldest = at, number

    def _unseen(self, series: SeriesRow, *columns: Any) -> Select[*tuple[Any, ...]]:
        is_unseen = EvaluationRow.id > self._seen_to
        return select(*columns).where(EvaluationRow.series_id == series.id, is_unseen)

    def judge(self) -> None:
        """Every evaluation in turn, as if each had been recorded on its day."""
        number = self._oldest[1] if self._oldest else None
        while number is not None:
            with self.context.database.writing() as session:
                series = self._locked(session)
                start = session.get_one(EvaluationRow, number)
                last = reassess_a_stretch(session, self.context, start, _JUDGED_AT_ONCE)
                following = session.scalar(onward(series.id, last.at, last.id + 1).limit(1))
                number = following.id if following else None
                if following is None:
                    settle_main_after_a_load(session, session.get_one(SuiteRow, series.suite_id))
                    reconsider(session, self.context, last)
            if number is not None:
                self.context.database.let_others_write()

    def _locked(self, session: Session) -> SeriesRow:
        asker = self.context.asker
        suite = look_up(session, asker, self.suite, lock=True) or make_suite(
            session, asker, self.suite
        )
        return open_series(session, suite, self.series)

    def _catch_up(self, session: Session, series: SeriesRow) -> None:
        """With what was there at first, and with what others have added since the last batch."""
        columns = (
            EvaluationRow.id,
            EvaluationRow.at,
            EvaluationRow.details[WRITTEN].as_string(),
            *(getattr(EvaluationRow, name) for name in _SAME),
        )
        rows = self._unseen(series, *columns)
        for number, at, written, *same in session.execute(rows.execution_options(yield_per=5_000)):
            if written is None and at.timestamp() % 900 == 0:  # perhaps some zone's midnight
                written = (at + dt.timedelta(hours=13)).date().isoformat()
            for key in _keys(at, written, same):
                self._there[key].append(number)
            self._seen_to = max(self._seen_to, number)

    def _match(self, row: dict[str, Any]) -> int | None:
        for key in _keys(row["at"], row["details"].get(WRITTEN), [row[name] for name in _SAME]):
            numbers = self._there.get(key, [])
            while numbers:
                if (number := numbers.pop()) not in self._matched:
                    self._matched.add(number)
                    return number
        return None


def _keys(at: dt.datetime, written: str | None, same: list[Any]) -> Iterator[int]:
    """A date with no zone is known as it was written too, or another zone would double it."""
    yield from (hash(repr((when, *same))) for when in (written, at.timestamp()) if when)
