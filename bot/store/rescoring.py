"""Scoring a stored run again, under other judgments or by other measures."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from bot.errors import Refusal
from bot.metrics.measures import measure
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.scoring.runs import score_queries
from bot.store import blobs
from bot.store.details import waiting_in
from bot.store.memo import memo
from bot.store.rows import scores_of, stored_query_scores
from bot.store.versions import Basis, basis_of
from bot.translation import say
from bot.values.scores import Conventions, QueryScores
from models import EvaluationRow
from models.engine import allow_slow_work


class Purged(Refusal):
    def __init__(self, number: int) -> None:
        super().__init__(
            say(
                "The rankings of #{number} were purged, so it can't be scored again.", number=number
            )
        )


def query_scores_under(
    session: Session, row: EvaluationRow, basis: Basis | None, names: Sequence[str]
) -> QueryScores:
    """Under some judgments, or with None, its own."""
    basis = basis or basis_of(session, row.judgments_id)
    stored = stored_query_scores(session, row)
    assert basis is not None
    assert stored is not None
    lacking = {*names} - stored.values.keys()
    blanks = {name: [math.nan] * len(stored.queries) for name in lacking}
    as_stored = replace(stored, values={**stored.values, **blanks})
    needs_no_rankings = all(measure(name).is_own for name in lacking)
    own = scores_of(session, row).conventions
    wanted = basis.conventions or own
    is_as_deep = (wanted.k, wanted.level) == (own.k, own.level)
    if needs_no_rankings and is_as_deep and basis.is_that_of(session, row.judgments_id):
        return as_stored
    kept: dict[object, QueryScores] = memo(session, "rescored")
    key = row.id, basis.makeup, wanted.k, wanted.level
    if key not in kept or not kept[key].values.keys() >= {*names}:
        kept[key] = _scored_again(session, row, basis.judgments(), wanted, names)
    if any(stored.found) and not any(kept[key].found):
        # The documents were renamed. As a score of 0, it would excuse any drop after it.
        return replace(as_stored, found=[{}] * len(stored.queries))
    return kept[key]


def run_with_its_scores(session: Session, row: EvaluationRow) -> Run:
    """The run as it came, with the team's own scores."""
    if row.input is None:
        raise Purged(row.id)
    run = blobs.read_run(session, row.input)
    stored = stored_query_scores(session, row)
    assert stored is not None
    own = {
        name: dict(zip(stored.queries, values, strict=True))
        for name, values in stored.values.items()
        if measure(name).is_own
    }
    return replace(run, own=own)


def _scored_again(
    session: Session,
    row: EvaluationRow,
    judgments: Judgments,
    conventions: Conventions,
    names: Sequence[str],
) -> QueryScores:
    allow_slow_work(session)
    waiting = set(waiting_in(row.details))
    asked = {query: grades for query, grades in judgments.items() if query not in waiting}
    return score_queries(run_with_its_scores(session, row), asked, conventions, names)
