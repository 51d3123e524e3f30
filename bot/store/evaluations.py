"""Stored evaluations as the values that verbs give out."""

import datetime as dt
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.scoring.by_case import with_its_cases
from bot.store.access import described
from bot.store.context import Context
from bot.store.rows import drift_of, scores_of
from bot.store.series import before, series_of
from bot.store.texts import slices_for
from bot.values.evaluation import Evaluation, GateOutcome, Previous, Saving
from bot.values.people import Author
from models import EvaluationRow, JudgmentsRow, SeriesRow, SuiteRow

if TYPE_CHECKING:
    from bot.cases.cases import Cases


def evaluations_of(
    session: Session, context: Context, rows: Sequence[EvaluationRow]
) -> tuple[Evaluation, ...]:
    """For lists, which have no use for each evaluation's predecessor."""
    # A session forgets a row that nothing refers to, and would fetch these again for each one.
    _held = [
        *_with_ids(session, SeriesRow, {row.series_id for row in rows}),
        *_with_ids(session, JudgmentsRow, {row.judgments_id for row in rows}),
        *_with_ids(session, EvaluationRow, {drift_of(row).onset for row in rows}),
    ]
    return tuple(_evaluation(session, context, row) for row in rows)


def _with_ids(
    session: Session, table: type[SeriesRow | JudgmentsRow | EvaluationRow], ids: set[int | None]
) -> Sequence[object]:
    wanted = ids - {None}
    return session.scalars(select(table).where(table.id.in_(wanted))).all() if wanted else ()


def evaluation_of(
    session: Session, context: Context, row: EvaluationRow, reference: Previous | None = None
) -> Evaluation:
    """With its predecessor and its slices."""
    evaluation = _evaluation(session, context, row, previous_of(session, row), reference)
    if not evaluation.scores.has_cases:
        return evaluation
    load = partial(_cases, session, row)
    return with_its_cases(evaluation, load, slices_for(session, row), context.per_query)


def _cases(session: Session, row: EvaluationRow) -> "Cases | None":
    from bot.store.cases import load_cases

    return load_cases(session, row, [*row.measures])


def previous_of(session: Session, row: EvaluationRow) -> Previous | None:
    earlier = session.scalar(before(row.series_id, row.at, row.id).limit(1))
    if earlier is None:
        return None
    return Previous(earlier.id, earlier.at, earlier.measures, bool(row.shift_from))


def onset_time(session: Session, context: Context, row: EvaluationRow) -> dt.datetime | None:
    onset = drift_of(row).onset
    began = session.get(EvaluationRow, onset) if onset else None
    return context.local(began.at) if began else None


def _evaluation(
    session: Session,
    context: Context,
    row: EvaluationRow,
    previous: Previous | None = None,
    reference: Previous | None = None,
) -> Evaluation:
    judgments = session.get(JudgmentsRow, row.judgments_id) if row.judgments_id else None
    return Evaluation(
        saving=Saving.DELETED if row.deleted_at else Saving.SAVED,
        id=row.id,
        suite=described(session.get_one(SuiteRow, row.suite_id), context.asker),
        series=series_of(session.get_one(SeriesRow, row.series_id)),
        scores=scores_of(session, row),
        at=context.local(row.at),
        author=Author(row.author),
        note=row.note,
        commit=row.commit,
        link=row.link,
        params=row.params or {},
        judgments=judgments.version if judgments else None,
        own_judgments=bool(judgments and judgments.version is None and judgments.grades),
        replaces=row.replaces,
        drift=drift_of(row),
        since=onset_time(session, context, row),
        previous=previous,
        reference=reference,
        failed_its_gate=row.gate == GateOutcome.FAILED and not (row.baseline_at or row.accepted),
    )
