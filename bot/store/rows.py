"""Between rows and results. No row leaves this package."""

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
from models import EvaluationRow, SeriesRow, SuiteRow

T = TypeVar("T")
BLANKS = "blank shares"
"""The key, in a stored coverage, of each measure's share of blanks. No measure has this name."""

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(value: object) -> dict[str, Any]:
    stored: dict[str, Any] = _adapter(type(value)).dump_python(value, mode="json")
    return stored


def from_json(kind: type[T], stored: object) -> T:
    value: T = _adapter(kind).validate_python(stored)
    return value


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
    drop = from_json(Episode, row.slice_drop) if row.slice_drop else None
    return with_slice_drop(from_json(DriftStatus, row.drift), drop)


def with_slice_drop(status: DriftStatus, drop: Episode | None) -> DriftStatus:
    if drop is None:
        return status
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
