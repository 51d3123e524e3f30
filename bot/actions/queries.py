"""A run's queries, worst first."""

import math

from sqlalchemy.orm import Session

from bot.actions.paging import page_of
from bot.analysis.cases import QueryPairs, pair_cases
from bot.commands.requests import ListQueries
from bot.errors import Refusal
from bot.metrics.intervals import mean_of
from bot.metrics.measures import measure
from bot.results.queries import ListedQuery, QueriesPage
from bot.store.access import described, find_evaluation
from bot.store.context import Context
from bot.store.references import held_against
from bot.store.rescoring import find_slice, query_scores_under
from bot.store.rows import scores_of
from bot.store.texts import text_of_query, titles_of
from bot.store.versions import judgments_in
from models import EvaluationRow


def queries(request: ListQueries, context: Context) -> QueriesPage:
    with context.database.reading() as session:
        row, suite = find_evaluation(session, context.asker, request.id)
        if row.query_scores is None or row.judgments_id is None:
            raise Refusal(f"#{row.id} is not a run, so it has no queries.", f"show {row.id}")
        conventions = scores_of(session, row).conventions
        names = request.measures or conventions.measures or ("nDCG@10", "precision", "recall")
        within = find_slice(session, row, request.slice)
        scores = query_scores_under(session, row, row.judgments_id, names, within)
        judgments, sign = judgments_in(session, row.judgments_id), measure(names[0]).sign
        against, changes = (
            _changes(session, row, names[0]) if request.sort == "change" else (None, {})
        )
        page = page_of(request, len(scores.queries))

        def worst_first(i: int) -> tuple[object, ...]:
            values = [
                math.inf if math.isnan(v := scores.values[n][i]) else v * measure(n).sign
                for n in names
            ]
            return sign * changes.get(scores.queries[i], 0), values, scores.queries[i]

        listed = []
        for i in sorted(range(page.total), key=worst_first)[page.offset : page.offset + page.size]:
            query, depth = scores.queries[i], conventions.k or math.inf
            found = {name for name, rank in scores.found[i].items() if rank <= depth}
            missed = tuple(
                n
                for n, grade in judgments[query].items()
                if grade >= conventions.level and n not in found
            )
            values = {name: mean_of([scores.values[name][i]]) for name in names}
            listed.append(
                ListedQuery(
                    query,
                    scores.answered[i],
                    values,
                    missed,
                    text_of_query(session, suite.id, query),
                    changes.get(query),
                )
            )
        titles = titles_of(session, suite.id, (name for each in listed for name in each.missed[:3]))
        return QueriesPage(
            request, described(suite, context.asker), page, names[0], tuple(listed), titles, against
        )


def _changes(session: Session, row: EvaluationRow, name: str) -> tuple[int, dict[str, float]]:
    if (older := held_against(session, row)) is None:
        raise Refusal(f"Nothing comes before #{row.id} for its queries to have changed from.")
    pairs = pair_cases(session, older, row, [name])
    assert isinstance(pairs, QueryPairs)
    return older.id, {
        query: after - before for query, (before, after) in pairs.levels(name).items()
    }
