"""Keeping each evaluation's stored drift status true as its series changes around it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, literal_column, select
from sqlalchemy.orm import Session

from bot.metrics.counts import Counts
from bot.metrics.drift import UNANSWERED, WINDOW, DriftStatus, Observation, adds_nothing, assess
from bot.metrics.measures import measure
from bot.results.evaluation import Previous
from bot.results.scores import Scores
from bot.store.context import Context
from bot.store.rescoring import Rescored, judgments_part, same_judgments
from bot.store.rows import from_json, previous_of, scores_of, to_json
from bot.store.series import LIVE, NEWEST_FIRST, before, onward
from bot.store.slice_drift import assess_slices
from models import EvaluationRow

_BATCH = 200
_OBSERVED = (
    EvaluationRow.id,
    EvaluationRow.at,
    EvaluationRow.tp,
    EvaluationRow.fp,
    EvaluationRow.fn,
    EvaluationRow.tn,
    EvaluationRow.measures,
    EvaluationRow.unanswered,
    EvaluationRow.variances,
    EvaluationRow.judgments_id,
    EvaluationRow.shift_from,
    EvaluationRow.shift,
    EvaluationRow.accepted,
    EvaluationRow.drift.label("drift"),
)
_NEWEST = (
    select(*_OBSERVED)
    .where(EvaluationRow.series_id == bindparam("series"), LIVE)
    .order_by(*NEWEST_FIRST)
)
_LAST = _NEWEST.limit(literal_column("1"))
_WINDOW = _NEWEST.where(~EvaluationRow.repeated).limit(literal_column(str(WINDOW)))
_NOT_YET_KNOWN = -1


def add_assessed(
    session: Session,
    context: Context,
    row: EvaluationRow,
    scores: Scores,
    rescored: Rescored | None,
) -> Previous | None:
    """Inserts an evaluation with its status, and finds the one before it. Lock the suite first.

    Nearly always it is the newest and begins nothing, and then it is written once.
    """
    connection, series = session.connection(), {"series": row.series_id}
    last = connection.execute(_LAST, series).first()
    window = _observations(context, connection.execute(_WINDOW, series).all()[::-1], scores)
    new = replace(_observation(context, row, scores), id=_NOT_YET_KNOWN)
    status = _judge(window, new, row, scores)
    session.add(row)
    session.flush()
    if last is not None:
        assess_slices(session, row, scores)
    names_itself = status.onset == _NOT_YET_KNOWN or status.unconfirmed is not None
    if last is None and not names_itself:
        return None
    if last and last.at <= row.at and last.judgments_id == row.judgments_id and not names_itself:
        return Previous(last.id, last.at, last.measures, relabelled=False)
    reassess(session, context, row, rescored)
    return previous_of(session, row)


def reassess(
    session: Session, context: Context, start: EvaluationRow, rescored: Rescored | None = None
) -> set[int]:
    """Judges a series again from one place on, until a whole window has come out as it was.

    The suite must be locked. Returns the IDs of those that it judged.
    """
    judged = set()
    earlier = before(start.series_id, start.at, start.id).with_only_columns(*_OBSERVED)
    last: Any = session.execute(earlier.limit(1)).first()
    observed = session.execute(earlier.where(~EvaluationRow.repeated).limit(WINDOW)).all()[::-1]
    window, unchanged = _observations(context, observed, scores_of(session, start)), 0
    for row in _onward(session, start):
        judged.add(row.id)
        _link(session, last, row, rescored)
        scores, stored = scores_of(session, row), (row.drift, row.slice_drop)
        new = _observation(context, row, scores)
        status, last = _judge(window, new, row, scores), row
        assess_slices(session, row, scores)
        if (row.drift, row.slice_drop) != stored:
            unchanged = 0
        elif not row.repeated and (unchanged := unchanged + 1) > WINDOW:
            break
        if not row.repeated:
            window = [*window[-WINDOW:], replace(new, status=status)]
    return judged


def _judge(
    window: Sequence[Observation], new: Observation, row: EvaluationRow, scores: Scores
) -> DriftStatus:
    status = assess(window, new, scores.deciding)
    row.drift = to_json(status)
    row.repeated = bool(window) and adds_nothing(window[-1], replace(new, status=status))
    return status


def _onward(session: Session, start: EvaluationRow) -> Iterator[EvaluationRow]:
    at, number = start.at, start.id
    while batch := session.scalars(onward(start.series_id, at, number).limit(_BATCH)).all():
        yield from batch
        at, number = batch[-1].at, batch[-1].id + 1


def _observations(context: Context, rows: Sequence[Any], like: Scores) -> list[Observation]:
    return [_observation(context, row, like, from_json(DriftStatus, row.drift)) for row in rows]


def _observation(
    context: Context, row: Any, like: Scores, status: DriftStatus | None = None
) -> Observation:
    """`like` is the scores of any evaluation of the same series, which say what is a proportion."""
    counts = Counts(row.tp, row.fp, row.fn, row.tn)
    proportions = {name: like.proportion(name, counts) for name in like.deciding}
    return Observation(
        row.id,
        context.local(row.at).date(),
        {**_higher_is_better(row.measures), UNANSWERED: row.unanswered},
        {name: each.whole for name, each in proportions.items() if each},
        row.variances or {},
        row.shift and _higher_is_better(row.shift) if row.shift_from else {},
        row.accepted,
        status or DriftStatus(),
    )


def _higher_is_better(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value and value * measure(name).sign for name, value in values.items()}


def _link(session: Session, last: Any, row: EvaluationRow, rescored: Rescored | None) -> None:
    """Works out, once, what the change of judgments between two neighbours was worth."""
    if last is None or same_judgments(session, last.judgments_id, row.judgments_id):
        if row.shift_from is not None:
            row.shift_from = row.shift = None
    elif row.shift_from != last.id:
        shift = judgments_part(session, session.get_one(EvaluationRow, last.id), row, rescored)
        row.shift_from, row.shift = last.id, None if shift is None else dict(shift)
