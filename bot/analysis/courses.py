"""Where each of many suites began a period, and where it ended, in a few statements."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import hypot

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from bot.analysis.events import Event, events_of
from bot.metrics.direction import unit_of
from bot.metrics.significance import NEGLIGIBLE
from bot.store.context import Context
from bot.store.evaluations import evaluations_of
from bot.store.series import COUNTED, LIVE, NEWEST_FIRST, OLDEST_FIRST
from bot.store.window import Window
from bot.values.evaluation import Evaluation
from models import EvaluationRow, SeriesRow


@dataclass(frozen=True)
class Course:
    first: Evaluation
    """The period's first. If that is its only one, the one before it."""
    last: Evaluation
    shifts: Mapping[str, float]
    """What the changes of the test between them did to each measure."""
    events: tuple[Event, ...]

    @property
    def before(self) -> dict[str, float | None]:
        """Like for like: as the test stood at the end."""
        return {
            name: None if value is None else value + self.shifts.get(name, 0)
            for name, value in self.first.scores.measures.items()
        }

    def gain(self, names: Sequence[str]) -> float:
        """Of the measure that fell most, or if none did, of that which rose most. It is a share of
        the measure's scale, and 0 unless it stands out from chance."""
        gains = [self._gain(name) for name in names]
        return min(gains) if min(gains) < 0 else max(gains)

    def _gain(self, name: str) -> float:
        scores, before = self.last.scores, self.before.get(name)
        after = scores.measures.get(name)
        if before is None or after is None or self.last.suite.scratch:
            return 0
        if scores.directions.of(name) is None:
            return 0
        gain = scores.directions.gain(name, after - before) / unit_of(name, before)
        intervals = (each.scores.intervals.get(name, (0, 0)) for each in (self.first, self.last))
        is_past_chance = abs(after - before) > hypot(*((high - low) / 2 for low, high in intervals))
        if abs(gain) >= NEGLIGIBLE and (is_past_chance or self._drift_says(has_risen=gain > 0)):
            return gain
        return 0

    def _drift_says(self, has_risen: bool) -> bool:
        if has_risen:
            return any(each.what in ("improved", "recovered") for each in self.events)
        drops = [each for each in self.events if each.what == "dropped"]
        return any(each.was_accepted or not each.ended_at for each in drops)


def courses_of(
    session: Session, context: Context, series: Sequence[int], window: Window
) -> dict[int, Course]:
    """Of those series that have an evaluation in the window."""
    of_one = select(EvaluationRow.id).where(EvaluationRow.series_id == SeriesRow.id, LIVE, COUNTED)
    firsts, lasts, earlier = (
        _one_of_each(session, context, series, query)
        for query in (
            of_one.where(window.holds).order_by(*OLDEST_FIRST),
            of_one.where(window.holds).order_by(*NEWEST_FIRST),
            of_one.where(EvaluationRow.at < window.start).order_by(*NEWEST_FIRST),
        )
    )
    events, marks = events_of(session, context, series, window), _marks(session, series, window)
    courses = {}
    for number, last in lasts.items():
        first = firsts.get(number, last)
        if first.id == last.id:
            first = earlier.get(number, first)
        shifts: dict[str, float] = defaultdict(float)
        marks[number].pop(first.id or 0, None)  # That change came before it.
        for shift in marks[number].values():
            for name, amount in shift.items():
                shifts[name] += amount
        happened = () if last.suite.scratch else events[number]
        courses[number] = Course(first, last, dict(shifts), happened)
    return courses


def _one_of_each(
    session: Session, context: Context, series: Sequence[int], query: Select[int]
) -> dict[int, Evaluation]:
    ids = select(query.limit(1).scalar_subquery()).select_from(SeriesRow)
    numbers = session.scalars(ids.where(SeriesRow.id.in_(series))).all()
    rows = session.scalars(select(EvaluationRow).where(EvaluationRow.id.in_(numbers))).all()
    found = zip(rows, evaluations_of(session, context, rows), strict=True)
    return {row.series_id: evaluation for row, evaluation in found}


def _marks(
    session: Session, series: Sequence[int], window: Window
) -> dict[int, dict[int, Mapping[str, float]]]:
    """Each series' changes of the test, by their evaluations."""
    columns = EvaluationRow.series_id, EvaluationRow.id, EvaluationRow.shift, LIVE & COUNTED
    changed = select(*columns).where(EvaluationRow.shift_from.is_not(None), window.holds)
    marks: dict[int, dict[int, Mapping[str, float]]] = defaultdict(dict)
    for number, evaluation, shift, counts in session.execute(
        changed.where(EvaluationRow.series_id.in_(series))
    ):
        if counts and shift:
            marks[number][evaluation] = shift
    return marks
