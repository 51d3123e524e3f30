"""Where a measure usually stands, and how far an evaluation is from that, like for like."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from sqlalchemy.orm import Session

from bot.metrics.attribution import EVALUATIONS_BEFORE
from bot.metrics.departure import MOST_EARLIER
from bot.metrics.direction import unit_of
from bot.metrics.drift_status import Episode
from bot.metrics.intervals import deviation
from bot.metrics.significance import NEGLIGIBLE
from bot.store.context import Context
from bot.store.measuring import value_of
from bot.store.rows import drift_of, scores_of
from bot.store.series import PLACE, those_before, up_to
from bot.values.slices import Slice
from models import EvaluationRow

_POINTS_KEPT = 10
_FEWEST_FOR_NOISE = 3
_NOISES_OF_A_PLAIN_FALL = 2


@dataclass(frozen=True)
class AgainstUsual:
    measure: str
    usual: float | None = None
    change: float | None = None
    noise: float | None = None

    @classmethod
    def of(cls, episode: Episode) -> Self:
        return cls(
            episode.measure, episode.usual, episode.change, None if episode.slice else episode.noise
        )


@dataclass(frozen=True)
class UsualNights:
    """What an evaluation is set against."""

    session: Session
    row: EvaluationRow
    usual: Sequence[EvaluationRow]
    """Oldest first, as are the relabellings since the first of them."""
    relabellings: Sequence[EvaluationRow]

    @classmethod
    def before(cls, session: Session, start: EvaluationRow, row: EvaluationRow) -> Self:
        """The sound evaluations before `start`, back to the last drop that was accepted."""
        usual: list[EvaluationRow] = []
        for each in session.scalars(those_before(start).limit(MOST_EARLIER)).all():
            if not drift_of(each).alarming:
                usual.insert(0, each)
            if each.accepted:
                break
        return cls(session, row, usual, _relabellings(session, usual[0] if usual else start, row))

    def from_judgments(self, names: Sequence[str]) -> dict[str, float] | None:
        """None if it can't be known."""
        return _shifts(self.relabellings, names)

    def furthest_down(self, names: Sequence[str], within: Slice | None) -> AgainstUsual:
        levels = [self._level(name, within) for name in names]
        directions = scores_of(self.session, self.row).directions
        points_gained = {
            level: directions.gain(level.measure, level.change)
            / unit_of(level.measure, level.usual)
            for level in levels
            if level.change is not None and level.usual is not None
        }
        return min(points_gained, key=points_gained.__getitem__, default=levels[0])

    def fall_of_recall(self, within: Slice | None) -> tuple[float, float] | None:
        """From what to what, if a run's plainly fell."""
        if self.row.query_scores is None or self.row.measures.get("recall") is None:
            return None
        level = self._level("recall", within)
        plain = max(NEGLIGIBLE, _NOISES_OF_A_PLAIN_FALL * (level.noise or 0))
        if level.usual is None or level.change is None or -level.change < plain:
            return None
        return level.usual, level.usual + level.change

    def _level(self, name: str, within: Slice | None) -> AgainstUsual:
        rows = (
            self.usual[-EVALUATIONS_BEFORE:] if within else self.usual
        )  # A slice is slow to score.
        past = [*_values(self.session, rows, self.row, self.relabellings, name, within).values()]
        if not past:
            return AgainstUsual(name)
        usual, now = fmean(past), value_of(self.session, self.row, name, within=within)
        noise = deviation(past) if len(past) >= _FEWEST_FOR_NOISE else None
        return AgainstUsual(name, usual, None if now is None else now - usual, noise)


def recent_values(
    session: Session, context: Context, row: EvaluationRow, name: str, within: Slice | None
) -> tuple[tuple[int, dt.datetime, float], ...]:
    """Under the newest judgments, so that a change of labels does not look like the fall."""
    rows = session.scalars(up_to(row).limit(_POINTS_KEPT)).all()[::-1]
    relabellings = _relabellings(session, rows[0], row) if rows and not within else []
    values = _values(session, rows, row, relabellings, name, within)
    return tuple((each.id, context.local(each.at), value) for each, value in values.items())


def _values(
    session: Session,
    rows: Sequence[EvaluationRow],
    newest: EvaluationRow,
    relabellings: Sequence[EvaluationRow],
    name: str,
    within: Slice | None,
) -> dict[EvaluationRow, float]:
    """Under the judgments of `newest`, for those that have a value."""

    def value(row: EvaluationRow) -> float | None:
        if within:
            return value_of(session, row, name, newest.judgments_id, within)
        stored: float | None = row.measures.get(name)
        shifts = _shifts([each for each in relabellings if each.place > row.place], [name])
        return None if stored is None or shifts is None else stored + shifts[name]

    return {row: found for row in rows if (found := value(row)) is not None}


def _shifts(relabellings: Sequence[EvaluationRow], names: Sequence[str]) -> dict[str, float] | None:
    shifts = [row.shift for row in relabellings]
    if None in shifts:
        return None
    return {name: sum(shift.get(name, 0.0) for shift in shifts if shift) for name in names}


def _relabellings(
    session: Session, first: EvaluationRow, last: EvaluationRow
) -> Sequence[EvaluationRow]:
    between = up_to(last).where(first.place < PLACE, EvaluationRow.shift_from.is_not(None))
    return session.scalars(between).all()[::-1]
