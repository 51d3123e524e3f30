"""Keeping each evaluation's stored drift status true as its series changes around it."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from sqlalchemy.orm import Session

from bot.metrics.drift import adds_nothing, assess
from bot.metrics.drift_status import DriftStatus
from bot.metrics.observations import WINDOW, Observation
from bot.store.context import Context
from bot.store.evaluations import previous_of
from bot.store.links import Link, relink
from bot.store.recent import observation, observations, observations_of
from bot.store.rows import scores_of, to_json, traffic_of
from bot.store.series import (
    COUNTED,
    OLDEST_FIRST,
    is_counted,
    join,
    largest_first,
    leave,
    members,
    newest_first,
    newest_of,
    onward,
    those_before,
)
from bot.store.slice_drift import assess_slices
from bot.values.evaluation import Previous
from bot.values.scores import Scores
from models import EvaluationRow, SeriesRow, SuiteRow
from models.engine import allow_slow_work

_BATCH = 200
_JUDGED_AGAIN = 2 * WINDOW
_NOT_YET_KNOWN = -1


def add_assessed(
    session: Session,
    context: Context,
    row: EvaluationRow,
    scores: Scores,
    recent: Sequence[Any],
    link: Link | None,
) -> Previous | None:
    """Inserts an evaluation with its status, and finds the one before it. Lock the suite first.

    Nearly always it is the newest and begins nothing, and then it is written once.
    """
    new = replace(observation(context, row), id=_NOT_YET_KNOWN)
    status = _judge(session, observations(context, recent), new, row, scores)
    session.add(row)
    session.flush()
    begins_something = _NOT_YET_KNOWN in (status.onset, status.new_level_from)
    names_itself = begins_something or status.unconfirmed is not None
    if not names_itself:
        if not recent:
            return None
        last = recent[0]
        if _simply_follows(last, row, link):
            assess_slices(session, row, scores)
            return Previous(last.id, last.at, json.loads(last.measures), relabelled=False)
    reassess(session, context, row, link)
    return previous_of(session, row)


def _simply_follows(last: Any, row: EvaluationRow, link: Link | None) -> bool:
    if last.at > row.at or last.judgments_id != row.judgments_id:
        return False
    if link is None:
        return True
    return link.previous == last.id and not link.has_another_test


def reassess(
    session: Session, context: Context, start: EvaluationRow, link: Link | None = None
) -> None:
    """Judges a series again from one place on, until a whole window has come out as it was.

    The suite must be locked.
    """
    unchanged = 0
    for row, has_changed in _judged_again(session, context, start, link):
        if has_changed:
            unchanged = 0
        elif is_counted(row) and not row.repeated:
            unchanged += 1
        if unchanged > WINDOW:
            return


@contextmanager
def judged_again_after(session: Session, context: Context, row: EvaluationRow) -> Iterator[None]:
    """For a block that may hide an evaluation, bring it back or score it anew. Lock the suite."""
    series, judgments = session.get_one(SeriesRow, row.series_id), row.judgments_id
    if row.deleted_at is None:
        leave(session, series, row)
    yield
    if row.judgments_id != judgments:
        row.shift_from = row.shift = None
    if row.deleted_at is None:
        join(session, series, [row])
    reassess(session, context, row)


def reassess_a_stretch(
    session: Session, context: Context, start: EvaluationRow, most: int | None = None
) -> EvaluationRow:
    """Judges every evaluation from one place on, or so many. Returns the last that it judged."""
    last = start
    for row, _ in islice(_judged_again(session, context, start, None), most):
        last = row
    return last


def reassess_those_judged_on(
    session: Session, context: Context, suite: SuiteRow, names: Collection[str]
) -> None:
    """After these scores' directions changed."""
    if not names:
        return
    allow_slow_work(session)
    for series in largest_first(session, suite):
        if not set(names).isdisjoint(newest_of(session, series.id).chosen):
            oldest = session.scalars(members(series.id).order_by(*OLDEST_FIRST).limit(1)).one()
            reassess_a_stretch(session, context, oldest)


def say_if_traffic(
    session: Session, context: Context, suite: SuiteRow, traffic: bool
) -> list[EvaluationRow]:
    """Judges the end of each series again by that, and returns the newest of each that changed."""
    if suite.traffic == traffic:
        return []
    suite.traffic = traffic
    return reassess_the_newest(session, context, suite)


def reassess_the_newest(session: Session, context: Context, suite: SuiteRow) -> list[EvaluationRow]:
    """Of each series that has cases."""
    allow_slow_work(session)
    newest = []
    for series in largest_first(session, suite):
        latest = newest_first(series.id).where(COUNTED).limit(_JUDGED_AGAIN)
        rows = session.scalars(latest).all()[::-1]
        if not rows or not scores_of(session, rows[-1]).has_cases:
            continue
        for last, row in pairwise(rows):
            relink(session, last, row, scores_of(session, row), None)
        reassess_a_stretch(session, context, rows[0])
        newest.append(rows[-1])
    return newest


def _judged_again(
    session: Session, context: Context, start: EvaluationRow, link: Link | None
) -> Iterator[tuple[EvaluationRow, bool]]:
    """Each evaluation from one place on, and whether its status came out otherwise."""
    earlier = those_before(start)
    last = session.scalar(earlier.limit(1))
    window = observations_of(session, context, earlier)
    is_linked = False
    for row in _onward(session, start):
        stored = row.drift, row.slice_drop
        scores = scores_of(session, row)
        if not is_linked or _has_a_stale_shift(last, row):
            relink(session, last, row, scores, link if row is start else None)
            # Only up to the next that counts can an evaluation have another before it now.
            is_linked = row is not start and is_counted(row)
        new = observation(context, row)
        status = _judge(session, window, new, row, scores)
        assess_slices(session, row, scores)
        if is_counted(row):
            last = row
            if not row.repeated:
                window = [*window[-WINDOW:], replace(new, status=status)]
        yield row, (row.drift, row.slice_drop) != stored


def _has_a_stale_shift(last: EvaluationRow | None, row: EvaluationRow) -> bool:
    """Loading a file puts evaluations between many others at once."""
    if last is None or row.shift_from == last.id:
        return False
    return row.shift_from is not None or last.judgments_id != row.judgments_id


def _judge(
    session: Session,
    window: Sequence[Observation],
    new: Observation,
    row: EvaluationRow,
    scores: Scores,
) -> DriftStatus:
    traffic = traffic_of(session, row) if scores.has_cases else False
    status = assess(window, new, judged_on(window, scores), scores.directions, traffic)
    row.drift = to_json(status)
    row.repeated = bool(window) and adds_nothing(window[-1], replace(new, status=status))
    return status


def judged_on(window: Sequence[Observation], scores: Scores) -> tuple[str, ...]:
    """A classifier that has been sending scores is still judged on them when it stops."""
    if scores.conventions.measures or not window or "roc_auc" in scores.deciding:
        return scores.deciding
    last = window[-1]
    had_scores = last.values.get("roc_auc") is not None or "roc_auc" in last.status.unchecked
    return (*scores.deciding, "roc_auc") if had_scores else scores.deciding


def _onward(session: Session, start: EvaluationRow) -> Iterator[EvaluationRow]:
    at, number = start.place
    while batch := session.scalars(onward(start.series_id, at, number).limit(_BATCH)).all():
        yield from batch
        at, number = batch[-1].at, batch[-1].id + 1
