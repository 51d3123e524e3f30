"""Noticing that a suite is scored on far fewer queries, which no score would show."""

from sqlalchemy.orm import Session

from bot.alerts.news import LostQueries
from bot.store.versions import LARGE_PART, judgments_in, same_judgments
from models import EvaluationRow


def lost_queries(
    session: Session, last: EvaluationRow | None, version_id: int | None
) -> LostQueries | None:
    """How many queries of the main series' `last` run these judgments lack, if that is many."""
    if last is None or last.query_scores is None:
        return None
    if same_judgments(session, last.judgments_id, version_id):
        return None
    old, new = judgments_in(session, last.judgments_id), judgments_in(session, version_id)
    lost = len(old.keys() - new.keys())
    return LostQueries(lost, len(old), last.id) if lost >= LARGE_PART * len(old) else None
