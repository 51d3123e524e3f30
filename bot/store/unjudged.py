"""Runs that were kept before anyone had judged them, and get their scores once someone has."""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.scoring.runs import score_run
from bot.store import blobs
from bot.store.context import Context
from bot.store.drift import judged_again_after
from bot.store.rescoring import run_with_its_scores
from bot.store.rows import score_columns, scores_of
from bot.store.series import LIVE, OLDEST_FIRST
from bot.store.versions import judgments_in
from models import EvaluationRow, JudgmentsRow
from models.engine import allow_slow_work

_UNJUDGED = (
    select(EvaluationRow)
    .join(JudgmentsRow)
    .where(
        JudgmentsRow.version.is_(None),
        JudgmentsRow.grades == 0,
        EvaluationRow.input.is_not(None),
        LIVE,
    )
)


def score_the_unjudged(session: Session, context: Context, version: JudgmentsRow) -> None:
    """Under a new version of the suite's judgments. The suite must be locked."""
    of_the_suite = _UNJUDGED.where(JudgmentsRow.suite_id == version.suite_id)
    for row in session.scalars(of_the_suite.order_by(*OLDEST_FIRST)).all():
        _score(session, context, row, version)


def _score(session: Session, context: Context, row: EvaluationRow, version: JudgmentsRow) -> None:
    allow_slow_work(session)
    run = run_with_its_scores(session, row)
    judgments = judgments_in(session, version.id)
    if not any(judgments.get(query) for query in run.results):
        return
    waiting = tuple(sorted(judgments.keys() - run.results.keys()))
    old = scores_of(session, row)
    scores, query_scores = score_run(run, judgments, old.conventions, waiting)
    scores = replace(scores, readings=old.readings, directions=old.directions)
    with judged_again_after(session, context, row):
        for name, value in score_columns(scores).items():
            setattr(row, name, value)
        row.judgments_id = version.id
        row.query_scores = blobs.store(session, blobs.pack_scores(query_scores))
