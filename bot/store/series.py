"""Series, and the order of evaluations: by when they were measured, then by ID."""

import datetime as dt
from collections.abc import Mapping, Sequence

from sqlalchemy import (
    ColumnElement,
    Select,
    bindparam,
    delete,
    literal_column,
    select,
    tuple_,
    update,
)
from sqlalchemy.orm import Mapped, Session
from sqlalchemy.orm.attributes import set_committed_value

from bot.commands.requests import UNTAGGED
from bot.errors import NotFound
from bot.phrases import listed, quoted
from bot.translation import say
from bot.values.evaluation import GateOutcome
from bot.values.scores import Kind
from bot.values.suites import Series
from models import EvaluationRow, ScoreRow, SeriesRow, SuiteRow
from models.engine import insert_many

ALWAYS_SCORED = "precision"
"""Every evaluation has a score row for this, even if undefined, so that they can be counted."""

LIVE = EvaluationRow.deleted_at.is_(None)
_HAS_PASSED = EvaluationRow.gate.is_(None) | (EvaluationRow.gate == literal_column("'passed'"))
COUNTED = EvaluationRow.baseline_at.is_not(None) | (
    ~EvaluationRow.build & (_HAS_PASSED | EvaluationRow.accepted)
)
"""A build counts for no other evaluation unless it is the baseline. Nor does what failed its gate,
unless it is accepted."""
PLACE = tuple_(EvaluationRow.at, EvaluationRow.id)
OLDEST_FIRST = (EvaluationRow.at, EvaluationRow.id)
NEWEST_FIRST = (EvaluationRow.at.desc(), EvaluationRow.id.desc())

_IDENTITY = ("suite_id", "kind", "k", "level", "query", "positive", "tag")
_BY_IDENTITY = select(SeriesRow).filter_by(**{name: bindparam(name) for name in _IDENTITY})
_RESIZE = update(SeriesRow).where(SeriesRow.id == bindparam("series"))


def is_counted(row: EvaluationRow) -> bool:
    """`COUNTED`, of a row in hand."""
    may_count = row.gate in (None, GateOutcome.PASSED) or row.accepted
    return row.baseline_at is not None or (may_count and not row.build)


def series_of(row: SeriesRow) -> Series:
    return Series(
        Kind(row.kind),
        row.k or None,
        row.level,
        row.query or None,
        row.tag or None,
        row.positive or None,
        row.id,
        row.size,
    )


def _identity(suite: SuiteRow, series: Series) -> dict[str, object]:
    values = (
        suite.id,
        series.kind.value,
        series.k or 0,
        series.level,
        series.query or "",
        series.positive or "",
        series.tag or "",
    )
    return dict(zip(_IDENTITY, values, strict=True))


def find_series(session: Session, suite: SuiteRow, series: Series) -> SeriesRow | None:
    return session.scalar(_BY_IDENTITY, _identity(suite, series))


def open_series(
    session: Session, suite: SuiteRow, series: Series, likely: SeriesRow | None = None
) -> SeriesRow:
    """The suite must be locked. If it is the `likely` one, that saves a statement."""
    if likely and _identity(suite, series) == _identity(suite, series_of(likely)):
        return likely
    if (row := find_series(session, suite, series)) is None:
        session.add(row := SeriesRow(**_identity(suite, series), size=0))
        session.flush()
    return row


def largest_first(session: Session, suite: SuiteRow) -> Sequence[SeriesRow]:
    """Those that have evaluations."""
    query = select(SeriesRow).where(SeriesRow.suite_id == suite.id, SeriesRow.size > 0)
    return session.scalars(query.order_by(SeriesRow.size.desc(), SeriesRow.id)).all()


def tagged(every: Sequence[SeriesRow], tag: str) -> list[SeriesRow]:
    found = [series for series in every if (series.tag or UNTAGGED) == tag]
    if not found:
        tags = list(
            dict.fromkeys(
                series.tag or say("{untagged} (untagged)", untagged=UNTAGGED) for series in every
            )
        )
        raise NotFound(
            say(
                "No evaluation has the tag {tag}. It has: {tags}.",
                tag=quoted(tag),
                tags=listed(tags),
            )
        )
    return found


def members(series_id: int | Mapped[int]) -> Select[EvaluationRow]:
    return select(EvaluationRow).where(EvaluationRow.series_id == series_id, LIVE)


def newest_first(series_id: int | Mapped[int]) -> Select[EvaluationRow]:
    return members(series_id).order_by(*NEWEST_FIRST)


def newest_of(session: Session, series_id: int) -> EvaluationRow:
    """The series must have one."""
    return session.scalars(newest_first(series_id).limit(1)).one()


def newest_counted(session: Session, series_id: int) -> EvaluationRow | None:
    return session.scalar(newest_first(series_id).where(COUNTED).limit(1))


def before(series_id: int | Mapped[int], at: dt.datetime, number: int) -> Select[EvaluationRow]:
    """The evaluations that count before a place in a series, nearest first."""
    return newest_first(series_id).where(COUNTED, (at, number) > PLACE)


def those_before(row: EvaluationRow) -> Select[EvaluationRow]:
    return before(row.series_id, *row.place)


def one_before(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    return session.scalar(those_before(row).limit(1))


def measured_between(start: dt.datetime, end: dt.datetime) -> ColumnElement[bool]:
    """`end` is left out."""
    return (EvaluationRow.at >= start) & (EvaluationRow.at < end)


def up_to(row: EvaluationRow) -> Select[EvaluationRow]:
    """An evaluation, and then those that count before it."""
    is_in_view = COUNTED | (EvaluationRow.id == row.id)
    return newest_first(row.series_id).where(is_in_view, row.place >= PLACE)


def onward(series_id: int, at: dt.datetime, number: int) -> Select[EvaluationRow]:
    """The evaluations from a place in a series on, that one included."""
    return members(series_id).where((at, number) <= PLACE).order_by(*OLDEST_FIRST)


def join(session: Session, series: SeriesRow, rows: Sequence[EvaluationRow]) -> None:
    """Makes evaluations count in their series' size and trends."""
    add_scores(session, series, [(row.id, row.at, row.measures) for row in rows])


def add_scores(
    session: Session,
    series: SeriesRow,
    evaluations: Sequence[tuple[int, dt.datetime, Mapping[str, float | None]]],
) -> None:
    """`join`, for evaluations that are only an ID, a time and measures."""
    _resize(session, series, len(evaluations))
    of = series.id
    scores = [
        {"series_id": of, "measure": name, "at": at, "evaluation_id": number, "value": value}
        for number, at, measures in evaluations
        for name, value in {ALWAYS_SCORED: None, **measures}.items()
        if value is not None or name == ALWAYS_SCORED
    ]
    insert_many(session, ScoreRow, scores)


def leave(session: Session, series: SeriesRow, row: EvaluationRow) -> None:
    _resize(session, series, -1)
    scores = delete(ScoreRow).filter_by(series_id=series.id, at=row.at, evaluation_id=row.id)
    session.execute(scores.where(ScoreRow.measure.in_([ALWAYS_SCORED, *row.measures])))


def _resize(session: Session, series: SeriesRow, by: int) -> None:
    """A flush would do the same at three times the cost, on the path of every recording."""
    session.connection().execute(_RESIZE, {"series": series.id, "size": series.size + by})
    set_committed_value(series, "size", series.size + by)
