"""A series' evaluations scored again, like for like: under one version of the judgments, and on
the queries that all of them were asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Select
from sqlalchemy.orm import Session

from bot.store.asked import asked_of
from bot.store.measuring import scores_under
from bot.store.rescoring import query_scores_under
from bot.store.versions import basis_of, judgments_in
from bot.values.scores import Scores
from bot.values.slices import Slice
from models import EvaluationRow

MOST_RESCORED = 400


@dataclass(frozen=True)
class RescoredLine:
    rows: Sequence[EvaluationRow]
    """Oldest first: the newest of those in the window."""
    scores: Sequence[Scores]
    queries: int | None


def rescored_line(
    session: Session,
    newest_first: Select[EvaluationRow],
    version_id: int | None,
    names: Sequence[str],
    within: Slice | None,
) -> RescoredLine:
    """With no `version_id`, each keeps its own judgments."""
    rows = list(session.scalars(newest_first.limit(MOST_RESCORED)))
    queries = None
    if version_id and rows and rows[0].query_scores:
        rows, shared = _with_shared_queries(session, rows, version_id, names, within)
        queries = len(shared)
        if within or queries < len(judgments_in(session, version_id)):
            within = Slice(within.name if within else "", shared)
    rows.reverse()
    scores = [
        scores_under(session, row, version_id or row.judgments_id, names, within) for row in rows
    ]
    return RescoredLine(rows, scores, queries)


def _with_shared_queries(
    session: Session,
    rows: Sequence[EvaluationRow],
    version_id: int,
    names: Sequence[str],
    within: Slice | None,
) -> tuple[list[EvaluationRow], frozenset[str]]:
    """As far back as the runs have any query in common."""
    shared = frozenset(judgments_in(session, version_id))
    if within:
        shared &= within.ids
    kept: list[EvaluationRow] = []
    for row in rows:
        asked = asked_of(session, row)
        if not shared <= asked:
            asked = asked_of(
                session, row, query_scores_under(session, row, basis_of(session, version_id), names)
            )
        if shared.isdisjoint(asked):
            break
        shared &= asked
        kept.append(row)
    return kept, shared
