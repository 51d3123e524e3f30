"""What a run retrieved for one query, before and after."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from sqlalchemy.orm import Session

from bot.cases.documents import query_change
from bot.metrics.intervals import mean_of
from bot.metrics.ranking import Grades
from bot.metrics.text import DocumentText
from bot.store import blobs
from bot.store.answers import grade_scale
from bot.store.asked import asked_of
from bot.store.context import Context
from bot.store.rescoring import Purged, query_scores_under
from bot.store.rows import scores_of
from bot.store.series import up_to
from bot.store.texts import document_texts, in_words
from bot.store.versions import basis_of, current_judgments, judgments_in
from bot.values.cases import QueryChange
from bot.values.scores import Conventions
from bot.verbs.inspect.result import Hit, QueryPoint, Ranking
from models import EvaluationRow, SuiteRow

_MOST_RESULTS = 100
_MOST_POINTS = 30


def ranking_of(
    session: Session,
    context: Context,
    suite: SuiteRow,
    older: EvaluationRow | None,
    newer: EvaluationRow,
    under: int | None,
    query: str,
    names: Sequence[str],
) -> Ranking | None:
    """None unless `newer` is a run."""
    if newer.query_scores is None:
        return None
    stored = query_scores_under(session, newer, basis_of(session, under), [])
    is_scored = query in stored.queries
    judgments = judgments_in(session, under) if is_scored else current_judgments(session, suite)
    grades, conventions = judgments.get(query, {}), scores_of(session, newer).conventions
    depth = conventions.k or _MOST_RESULTS
    after = _hits(session, newer, query, grades, depth)
    ranks = {hit.document: rank for rank, hit in enumerate(after, 1)}
    if is_scored:
        ranks = dict(stored.found[stored.queries.index(query)])
    return Ranking(
        level=conventions.level,
        scale=grade_scale(suite, judgments, conventions.level),
        change=_change(session, older or newer, newer, under, query, grades, names[0]),
        before=_hits(session, older, query, grades, depth) if older else (),
        after=after,
        missing=_missing(session, newer, grades, ranks, conventions),
        points=_points(session, context, newer, names, query),
    )


def _change(
    session: Session,
    older: EvaluationRow,
    newer: EvaluationRow,
    under: int | None,
    query: str,
    grades: Grades,
    name: str,
) -> QueryChange:
    old_value, old_ranks = _scored(session, older, under, query, name)
    new_value, new_ranks = _scored(session, newer, under, query, name)
    conventions = scores_of(session, newer).conventions
    levels = query, old_value, new_value
    change = query_change(levels, old_ranks, new_ranks, grades, name, conventions)
    [titled] = in_words(session, newer.suite_id, [change])
    return titled


def _scored(
    session: Session, row: EvaluationRow, under: int | None, query: str, name: str
) -> tuple[float, Mapping[str, int]]:
    """One query's value and the ranks of what it found, under those judgments."""
    scores = query_scores_under(session, row, basis_of(session, under), [name])
    if query not in scores.queries:
        return 0.0, {}
    place = scores.queries.index(query)
    return mean_of([scores.values[name][place]]) or 0.0, scores.found[place]


def _hits(
    session: Session, row: EvaluationRow, query: str, grades: Grades, depth: int
) -> tuple[Hit, ...]:
    if row.input is None:
        raise Purged(row.id)
    documents = blobs.read_run(session, row.input).documents(query, depth)
    about = document_texts(session, row.suite_id, documents)
    return tuple(Hit(name, about.get(name, DocumentText()), grades.get(name)) for name in documents)


def _missing(
    session: Session,
    row: EvaluationRow,
    grades: Grades,
    ranks: Mapping[str, int],
    conventions: Conventions,
) -> tuple[Hit, ...]:
    found = {name for name, rank in ranks.items() if rank <= (conventions.k or rank)}
    relevant = [name for name, grade in grades.items() if grade >= conventions.level]
    documents = sorted(set(relevant) - found, key=lambda name: (-grades[name], name))
    about = document_texts(session, row.suite_id, documents)
    return tuple(Hit(name, about.get(name, DocumentText()), grades[name]) for name in documents)


def _points(
    session: Session, context: Context, newest: EvaluationRow, names: Sequence[str], query: str
) -> tuple[QueryPoint, ...]:
    """Each under its own judgments, which needs no run to be scored again."""
    up_to_it = up_to(newest).limit(_MOST_POINTS)
    points = []
    for row in session.scalars(up_to_it).all():
        with suppress(Purged):
            scores = query_scores_under(session, row, None, names)
            if query in scores.queries and query in asked_of(session, row, scores):
                place = scores.queries.index(query)
                measures = {name: mean_of([scores.values[name][place]]) for name in names}
                points.append(QueryPoint(row.id, context.local(row.at), measures))
    return tuple(reversed(points))
