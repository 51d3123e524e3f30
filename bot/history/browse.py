"""Looking at what is stored: one evaluation, its queries, a suite's history, and the suites."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bot.commands.requests import History, ListQueries, Show, Suites
from bot.errors import Refusal
from bot.history.access import described, find_evaluation, find_suite, visible
from bot.history.call import Call, answer
from bot.history.rescoring import sheet_under
from bot.history.rows import evaluation_of, evaluations_of, scores_of
from bot.history.series import LIVE, NEWEST_FIRST, largest_first, newest_first, tagged
from bot.history.versions import judgments_in
from bot.results.evaluations import (
    Evaluation,
    HistoryPage,
    Page,
    QueriesPage,
    QueryScores,
    SuitesPage,
    SuiteSummary,
)
from bot.results.suites import Author, Change
from models import ChangeRow, EvaluationRow, SuiteRow

_RECENT = 14
_CHANGES_SHOWN = 3


@answer.register
def show(request: Show, call: Call) -> Evaluation:
    with call.database.reading() as session:
        row, _ = find_evaluation(session, call.asker, request.id, deleted=True)
        return evaluation_of(session, call, row)


@answer.register
def history(request: History, call: Call) -> HistoryPage:
    with call.database.reading() as session:
        suite = find_suite(session, call.asker, request)
        series = largest_first(session, suite)
        wanted = EvaluationRow.suite_id == suite.id
        if request.tag:
            series = tagged(series, request.tag)
            wanted = EvaluationRow.series_id.in_([each.id for each in series])
        page = _page(request.page, call, sum(each.size for each in series))
        # Skipping to a late page reads only the index if the rows are fetched apart from that.
        ids = select(EvaluationRow.id).where(wanted, LIVE).order_by(*NEWEST_FIRST)
        on_page = EvaluationRow.id.in_(session.scalars(ids.offset(page.offset).limit(page.size)))
        rows = session.scalars(select(EvaluationRow).where(on_page).order_by(*NEWEST_FIRST)).all()
        latest = select(ChangeRow).filter_by(suite_id=suite.id).order_by(ChangeRow.id.desc())
        changes = tuple(
            Change(call.local(change.at), Author(change.author), change.what)
            for change in session.scalars(latest.limit(_CHANGES_SHOWN))
        )
        evaluations = evaluations_of(session, call, rows)
        return HistoryPage(request, described(suite, call.asker), page, evaluations, changes)


@answer.register
def suites(request: Suites, call: Call) -> SuitesPage:
    with call.database.reading() as session:
        reachable = select(SuiteRow).where(visible(call.asker))
        total = session.scalars(select(func.count()).select_from(reachable.subquery())).one()
        page = _page(request.page, call, total)
        ordered = reachable.order_by(SuiteRow.key, SuiteRow.scope)
        found = session.scalars(ordered.offset(page.offset).limit(page.size)).all()
        return SuitesPage(page, tuple(summarise(session, call, suite) for suite in found))


def summarise(session: Session, call: Call, suite: SuiteRow) -> SuiteSummary:
    series = largest_first(session, suite)
    rows = session.scalars(newest_first(series[0].id).limit(_RECENT)).all() if series else []
    return SuiteSummary(
        described(suite, call.asker),
        sum(each.size for each in series),
        evaluations_of(session, call, rows[::-1]),
    )


@answer.register
def queries(request: ListQueries, call: Call) -> QueriesPage:
    with call.database.reading() as session:
        row, suite = find_evaluation(session, call.asker, request.id)
        if row.sheet is None or row.judgments_id is None:
            raise Refusal(f"#{row.id} is not a run, so it has no queries.", f"show {row.id}")
        conventions = scores_of(session, row).conventions
        names = request.measures or conventions.measures or ("nDCG@10", "precision", "recall")
        sheet = sheet_under(session, row, row.judgments_id, names)
        judgments = judgments_in(session, row.judgments_id)
        page = _page(request.page, call, len(sheet.queries))
        worst_first = sorted(
            range(page.total), key=lambda i: ([sheet.values[n][i] for n in names], sheet.queries[i])
        )
        listed = []
        for i in worst_first[page.offset : page.offset + page.size]:
            query, depth = sheet.queries[i], conventions.k or float("inf")
            found = {name for name, rank in sheet.found[i].items() if rank <= depth}
            grades = judgments[query].items()
            missed = tuple(
                n for n, grade in grades if grade >= conventions.level and n not in found
            )
            values = {name: sheet.values[name][i] for name in names}
            listed.append(QueryScores(query, sheet.answered[i], values, missed))
        return QueriesPage(request, described(suite, call.asker), page, names[0], tuple(listed))


def _page(number: int, call: Call, total: int) -> Page:
    page = Page(number, call.asker.page_size, total)
    if number > page.last:
        raise Refusal(f"There is no page {number}. The last is page {page.last}.")
    return page
