"""A run's queries, worst first."""

from bot.actions.paging import page_of
from bot.commands.requests import ListQueries
from bot.errors import Refusal
from bot.results.queries import ListedQuery, QueriesPage
from bot.store.access import described, find_evaluation
from bot.store.context import Context
from bot.store.rescoring import query_scores_under
from bot.store.rows import scores_of
from bot.store.versions import judgments_in


def queries(request: ListQueries, context: Context) -> QueriesPage:
    with context.database.reading() as session:
        row, suite = find_evaluation(session, context.asker, request.id)
        if row.query_scores is None or row.judgments_id is None:
            raise Refusal(f"#{row.id} is not a run, so it has no queries.", f"show {row.id}")
        conventions = scores_of(session, row).conventions
        names = request.measures or conventions.measures or ("nDCG@10", "precision", "recall")
        query_scores = query_scores_under(session, row, row.judgments_id, names)
        judgments = judgments_in(session, row.judgments_id)
        page = page_of(request, len(query_scores.queries))
        worst_first = sorted(
            range(page.total),
            key=lambda i: ([query_scores.values[n][i] for n in names], query_scores.queries[i]),
        )
        listed = []
        for i in worst_first[page.offset : page.offset + page.size]:
            query, depth = query_scores.queries[i], conventions.k or float("inf")
            found = {name for name, rank in query_scores.found[i].items() if rank <= depth}
            grades = judgments[query].items()
            missed = tuple(
                n for n, grade in grades if grade >= conventions.level and n not in found
            )
            values = {name: query_scores.values[name][i] for name in names}
            listed.append(ListedQuery(query, query_scores.answered[i], values, missed))
        return QueriesPage(request, described(suite, context.asker), page, names[0], tuple(listed))
