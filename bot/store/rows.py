"""Between an evaluation's columns and the values that they hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from bot.metrics.counts import Counts
from bot.metrics.direction import Direction, Directions
from bot.metrics.drift_status import DriftStatus, Episode, State
from bot.metrics.measures import measure
from bot.metrics.recovery import is_over
from bot.store import blobs
from bot.store.details import details_of, scores_with
from bot.values.scores import Conventions, Kind, QueryScores, Scores
from models import Base, EvaluationRow, SeriesRow, SuiteRow

T = TypeVar("T")
Row = TypeVar("Row", bound=Base)
BLANKS = "blank shares"
"""The key, in a stored coverage, of each measure's share of blanks. No measure has this name."""

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(value: object) -> dict[str, Any]:
    stored: dict[str, Any] = _adapter(type(value)).dump_python(value, mode="json")
    return stored


def from_json(kind: type[T], stored: object) -> T:
    value: T = _adapter(kind).validate_python(stored)
    return value


def referred_to(session: Session, table: type[Row], number: int | None) -> Row | None:
    """None if nothing is referred to, or if that has been erased."""
    return session.get(table, number) if number else None


def score_columns(scores: Scores, covered: float = 1.0) -> dict[str, Any]:
    return {
        **vars(scores.counts),
        "measures": dict(scores.measures),
        "chosen": list(scores.conventions.measures),
        "unanswered": scores.unanswered_share,
        "coverage": _coverage(scores, covered) or None,
        "worths": _worths(scores),
        "details": details_of(scores),
    }


def _coverage(scores: Scores, covered: float) -> dict[str, Any]:
    found: dict[str, Any] = {name: each * covered for name, each in scores.coverage.items()}
    return {**found, BLANKS: scores.blank_shares} if found else found


def _worths(scores: Scores) -> dict[str, float] | None:
    if scores.cases:
        return dict(scores.cases.worths)
    return {} if scores.run else None


def scores_of(session: Session, row: EvaluationRow) -> Scores:
    series = session.get_one(SeriesRow, row.series_id)
    conventions = Conventions(series.k or None, series.level, tuple(row.chosen))
    counts = Counts(row.tp, row.fp, row.fn, row.tn)
    scores = scores_with(row.details, Kind(series.kind), conventions, counts, row.measures)
    if not any(measure(name).is_own for name in row.measures):
        return scores
    declared = directions_of(session.get_one(SuiteRow, row.suite_id)).declared
    return replace(scores, directions=Directions({**scores.directions.declared, **declared}))


def directions_of(suite: SuiteRow) -> Directions:
    return Directions({name: Direction(way) for name, way in (suite.directions or {}).items()})


def drift_of(row: EvaluationRow) -> DriftStatus:
    """Of the mean, unless that holds while a slice has dropped."""
    status = from_json(DriftStatus, row.drift)
    return (
        _with_slice_drop(status, from_json(Episode, row.slice_drop)) if row.slice_drop else status
    )


def onset_of(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """Where the drop, break or rise that it is part of began."""
    return referred_to(session, EvaluationRow, drift_of(row).onset)


def onset_of_its_drop(session: Session, row: EvaluationRow) -> EvaluationRow | None:
    """The same, but None for a rise."""
    return onset_of(session, row) if drift_of(row).alarming else None


def _with_slice_drop(status: DriftStatus, drop: Episode) -> DriftStatus:
    if is_over(drop):
        is_calm = not (status.alarming or status.unconfirmed or status.unchecked)
        return DriftStatus(State.STEADY, recovered_from=drop.onset) if is_calm else status
    if status.alarming:
        return replace(status, slice=drop.slice)
    return DriftStatus(State.DROPPED, drop, slice=drop.slice)


def stored_query_scores(session: Session, row: EvaluationRow) -> QueryScores | None:
    """A run's."""
    return QueryScores(**blobs.read_json(session, row.query_scores)) if row.query_scores else None


def traffic_of(session: Session, row: EvaluationRow) -> bool | None:
    """Whether its cases are traffic. None if nobody has said, and its kind does not."""
    said = session.get_one(SuiteRow, row.suite_id).traffic
    return False if said is None and row.query_scores else said
