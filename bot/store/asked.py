"""Which queries a run was put to. A query that it was never asked does not count against it."""

from sqlalchemy.orm import Session

from bot.store.details import unasked_in
from bot.store.rows import stored_query_scores
from bot.store.versions import judgments_in, same_judgments
from bot.values.scores import QueryScores
from models import EvaluationRow, JudgmentsRow


def asked_of(session: Session, row: EvaluationRow, scores: QueryScores | None = None) -> set[str]:
    """Whether or not it found anything for them.

    `scores` are its own under other judgments, which show what else it answered.
    """
    stored = stored_query_scores(session, row)
    asked = set(stored.queries) if stored else set()
    if row.bypassed_id and session.get_one(JudgmentsRow, row.judgments_id).version is None:
        asked |= judgments_in(session, row.bypassed_id).keys()  # Fewer judgments retire nothing.
    asked -= set(unasked_in(row.details))
    return asked | scores.covered() if scores else asked


def is_compared_on_its_own_queries(older: EvaluationRow, newer: EvaluationRow) -> bool:
    """A run answers for every query of an earlier one, but not for those of a later one."""
    return newer.query_scores is not None and newer.gate is None and newer.at < older.at


def same_queries(session: Session, one: EvaluationRow, other: EvaluationRow) -> bool:
    """Whether their stored scores can be set side by side as they are."""
    has_same_judgments = same_judgments(session, one.judgments_id, other.judgments_id)
    return has_same_judgments and unasked_in(one.details) == unasked_in(other.details)
