"""What happened to some series within a window: drops, gains and changes of the test.

It takes a few statements, however many series there are.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from bot.metrics.drift_status import State
from bot.store.context import Context
from bot.store.rows import drift_of
from bot.store.series import COUNTED, LIVE, NEWEST_FIRST, OLDEST_FIRST, measured_between
from bot.store.window import Window
from models import EvaluationRow, JudgmentsRow, SeriesRow

MOST_SEARCHED = 500
"""Of each series' newest evaluations in the window."""
_NOTES_JOINED = 3
_HAS_NEWS = (
    EvaluationRow.drift["state"].as_string().not_in([State.STEADY, State.LEARNING])
    | EvaluationRow.drift["recovered_from"].as_integer().is_not(None)
    | EvaluationRow.slice_drop.is_not(None)
    | EvaluationRow.shift_from.is_not(None)
    | EvaluationRow.accepted
)


@dataclass(frozen=True)
class Event:
    id: int
    at: dt.datetime
    what: Literal["dropped", "recovered", "improved", "judgments"]
    note: str | None
    measure: str | None = None
    ended_at: dt.datetime | None = None
    """Of a drop that is over."""
    was_accepted: bool = False
    is_open: bool = False
    """It is a drop that lasts to this day."""


def events_of(
    session: Session, context: Context, series: Sequence[int], window: Window
) -> dict[int, tuple[Event, ...]]:
    """Each series', oldest first. A drop that began before the window is told too."""
    with_news = select(EvaluationRow).where(_searched(session, series, window), _HAS_NEWS)
    rows = session.scalars(with_news.order_by(*OLDEST_FIRST)).all()
    named = {number for row in rows for number in (drift_of(row).onset, row.shift_from) if number}
    others = session.scalars(select(EvaluationRow).where(EvaluationRow.id.in_(named)))
    timeline = _Timeline(
        context, {row.id: row for row in others}, _notes_of_versions(session, rows)
    )
    by_series = defaultdict(list)
    for row in rows:
        by_series[row.series_id].append(row)
    return {number: timeline.events(by_series[number], window) for number in series}


def _searched(session: Session, series: Sequence[int], window: Window) -> ColumnElement[bool]:
    times = select(EvaluationRow.at).where(EvaluationRow.series_id == SeriesRow.id, LIVE)
    furthest = times.where(window.holds).order_by(*NEWEST_FIRST).offset(MOST_SEARCHED).limit(1)
    starts = select(SeriesRow.id, furthest.scalar_subquery()).where(SeriesRow.id.in_(series))
    busy = {number: start for number, start in session.execute(starts) if start}
    quiet = [number for number in series if number not in busy]
    return (
        or_(
            EvaluationRow.series_id.in_(quiet) & LIVE & window.holds,
            *(
                (EvaluationRow.series_id == number) & LIVE & measured_between(start, window.end)
                for number, start in busy.items()
            ),
        )
        & COUNTED
    )


def _notes_of_versions(session: Session, rows: Sequence[EvaluationRow]) -> Sequence[JudgmentsRow]:
    suites = {row.suite_id for row in rows if row.shift_from and row.judgments_id}
    noted = select(JudgmentsRow).where(JudgmentsRow.note.is_not(None)).order_by(JudgmentsRow.id)
    return session.scalars(noted.where(JudgmentsRow.suite_id.in_(suites))).all()


@dataclass(frozen=True)
class _Timeline:
    context: Context
    rows: Mapping[int, EvaluationRow]
    """Those at which a change began, and those before a change of the test."""
    versions: Sequence[JudgmentsRow]

    def events(self, rows: Sequence[EvaluationRow], window: Window) -> tuple[Event, ...]:
        events: dict[tuple[str, int], Event] = {}
        open_drop = None
        for place, row in enumerate(rows):
            for event in self._events_at(row, rows[max(0, place - _NOTES_JOINED) : place]):
                key = event.what, event.id
                events.setdefault(key, event)
                if event.what == "dropped":
                    open_drop = key
            if open_drop and not drift_of(row).alarming:
                ended_at = self.context.local(row.at)
                ended = replace(events[open_drop], ended_at=ended_at, was_accepted=row.accepted)
                events[open_drop], open_drop = ended, None
        if open_drop:
            events[open_drop] = replace(events[open_drop], is_open=window.reaches_today)
        return tuple(sorted(events.values(), key=lambda each: (each.at, each.id)))

    def _events_at(self, row: EvaluationRow, before: Sequence[EvaluationRow]) -> Iterator[Event]:
        drift, at = drift_of(row), self.context.local(row.at)
        if row.shift_from is not None:
            yield Event(row.id, at, "judgments", self._why_they_changed(row))
        if drift.recovered_from:
            yield Event(row.id, at, "recovered", _how_it_was_mended(row, before))
        # A rise that did not last was luck.
        has_risen = drift.state is State.IMPROVED and drift.new_level_from
        if drift.alarming or has_risen:
            onset = self.rows.get(drift.onset or row.id, row)
            name = drift.episode.measure if drift.episode else None
            what: Literal["dropped", "improved"] = "improved" if has_risen else "dropped"
            yield Event(onset.id, self.context.local(onset.at), what, onset.note, name)

    def _why_they_changed(self, row: EvaluationRow) -> str | None:
        last = self.rows.get(row.shift_from or 0)
        older, newer = (last.judgments_id or 0) if last else 0, row.judgments_id or 0
        notes = [
            each.note
            for each in self.versions
            if each.note and each.suite_id == row.suite_id and older < each.id <= newer
        ]
        if len(notes) > _NOTES_JOINED:
            notes[_NOTES_JOINED:] = ["…"]
        return "; ".join(notes) or row.note


def _how_it_was_mended(row: EvaluationRow, before: Sequence[EvaluationRow]) -> str | None:
    """A drop ends some evaluations after the one that mended it, which has the note."""
    note = row.note
    for each in reversed(before):
        episode = drift_of(each).episode
        if episode is None or not episode.nights_back:
            break
        note = each.note or note
    return note
