"""Stored evaluations as the values that verbs give out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.scoring.by_case import with_its_cases
from bot.store.access import described
from bot.store.context import Context
from bot.store.rows import drift_of, onset_of, referred_to, scores_of
from bot.store.series import one_before, series_of
from bot.store.texts import slices_for
from bot.values.evaluation import Evaluation, GateOutcome, Previous, Saving
from bot.values.people import Author
from bot.values.scores import Scores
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


def evaluation_of(session: Session, context: Context, row: EvaluationRow) -> Evaluation:
    """With its predecessor and its slices."""
    evaluation = replace(_evaluation(session, context, row), previous=previous_of(session, row))
    if not evaluation.scores.has_cases:
        return evaluation
    load = partial(_cases, session, row)
    return with_its_cases(evaluation, load, slices_for(session, row), context.per_query)


def _cases(session: Session, row: EvaluationRow) -> "Cases | None":
    from bot.store.cases import load_cases

    return load_cases(session, row, [*row.measures])


def previous_of(session: Session, row: EvaluationRow) -> Previous | None:
    return as_previous(one_before(session, row), relabelled=bool(row.shift_from))


def as_previous(row: EvaluationRow | None, relabelled: bool = False) -> Previous | None:
    return Previous(row.id, row.at, row.measures, relabelled) if row else None


def _evaluation(session: Session, context: Context, row: EvaluationRow) -> Evaluation:
    judgments = referred_to(session, JudgmentsRow, row.judgments_id)
    return evaluation_with(session, context, row, scores_of(session, row), judgments)


def evaluation_with(
    session: Session,
    context: Context,
    row: EvaluationRow,
    scores: Scores,
    judgments: JudgmentsRow | None,
) -> Evaluation:
    """For a caller that has its scores and its judgments in hand."""
    onset = onset_of(session, row)
    return Evaluation(
        saving=Saving.DELETED if row.deleted_at else Saving.SAVED,
        id=row.id,
        suite=described(session.get_one(SuiteRow, row.suite_id), context.asker),
        series=series_of(session.get_one(SeriesRow, row.series_id)),
        scores=scores,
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
        since=context.local(onset.at) if onset else None,
        failed_its_gate=row.gate == GateOutcome.FAILED and not (row.baseline_at or row.accepted),
    )
