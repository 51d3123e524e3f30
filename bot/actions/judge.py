"""Grading the unjudged documents that matter most, and making a new version of the judgments."""

import zlib
from collections import Counter, defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.commands.requests import Grade, Judge, Relabel
from bot.errors import NotFound, Refusal
from bot.metrics.ranking import Judgments
from bot.metrics.text import DocumentText
from bot.phrases import quoted
from bot.results.judge import Judging, Relabelled, Unjudged
from bot.results.suites import Author
from bot.scoring.runs import RUN_MEASURES
from bot.store import blobs
from bot.store.access import described, find_suite
from bot.store.answers import grade_scale
from bot.store.context import Context
from bot.store.references import baseline_for, one_before
from bot.store.rescoring import Purged, find_slice, scores_under
from bot.store.rows import evaluations_of, scores_of
from bot.store.series import LIVE, NEWEST_FIRST
from bot.store.texts import document_texts, text_of_query
from bot.store.versions import amended, judgments_in, newest_version, pending_grades, save_version
from models import EvaluationRow, GradeRow, SuiteRow

DEPTH = 10


def judge(request: Judge, context: Context) -> Judging:
    with context.database.reading() as session:
        return _judging(session, context, request)


def grade(request: Grade, context: Context) -> Judging | Relabelled:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        _runs(session, suite)
        if request.query not in _current(session, suite):
            raise Refusal(f"The judgments of {suite.name} have no query {quoted(request.query)}.")
        graded = {"query": request.query, "document": request.document, "grade": request.grade}
        session.add(
            GradeRow(suite_id=suite.id, at=context.now, author=context.asker.name, **graded)
        )
    query = request.query if request.same_query else None
    judging = judge(Judge(request.suite, request.slice, query, display=request.display), context)
    if judging.remaining or not judging.pending:
        return judging
    return relabel(Relabel(request.suite), context.without_receipt())


def relabel(request: Relabel, context: Context) -> Relabelled:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        runs = _runs(session, suite)
        waiting = select(GradeRow).filter_by(suite_id=suite.id, version=None)
        joining = session.scalars(waiting.where(GradeRow.grade.is_not(None))).all()
        opinions = defaultdict(set)
        for row in joining:
            opinions[f"{row.query}/{row.document}"].add(row.grade)
        content = amended(session, suite, _current(session, suite), override=True)
        version, _ = save_version(
            session, context, suite, content, blobs.pack_json(content.judgments)
        )
    with context.database.reading() as session:
        scored = []
        for run, evaluation in zip(runs, evaluations_of(session, context, runs), strict=True):
            names = list(dict.fromkeys((*evaluation.scores.deciding, *RUN_MEASURES)))
            scored.append((evaluation, scores_under(session, run, version.id, names).measures))
    return Relabelled(
        scored[-1][0].suite,
        version.version,
        Counter(Author(row.author) for row in joining),
        tuple(pair for pair, grades in opinions.items() if len(grades) > 1),
        tuple(scored),
    )


def _current(session: Session, suite: SuiteRow) -> Judgments:
    version = newest_version(session, suite)
    return judgments_in(session, version.id) if version else {}


def _runs(session: Session, suite: SuiteRow, of_main: bool = False) -> list[EvaluationRow]:
    """The newest run, after what `compare` would set it against."""
    runs = select(EvaluationRow).where(EvaluationRow.suite_id == suite.id, LIVE)
    runs = runs.where(EvaluationRow.query_scores.is_not(None)).order_by(*NEWEST_FIRST)
    mains = runs.where(EvaluationRow.series_id == suite.main_series_id).limit(1)
    newest = (session.scalar(mains) if of_main else None) or session.scalar(runs.limit(1))
    if newest is None:
        raise Refusal(f"{suite.name} has no run whose documents could be judged.", "help files")
    if newest.input is None:
        raise Purged(newest.id)
    other = baseline_for(session, newest) or one_before(session, newest)
    return [other, newest] if other and other.input else [newest]


def _judging(session: Session, context: Context, request: Judge) -> Judging:
    suite = find_suite(session, context.asker, request)
    # A query or a slice is reached from an alert or from `inspect`, which are of the main series.
    runs = _runs(session, suite, of_main=bool(request.query or request.slice))
    judgments = _current(session, suite)
    conventions = scores_of(session, runs[-1]).conventions
    depth, judge = conventions.k or DEPTH, context.asker.name
    answered = select(GradeRow.query, GradeRow.document).filter_by(suite_id=suite.id)
    done = set(
        session.execute(answered.where(GradeRow.grade.is_not(None) | (GradeRow.author == judge)))
    )
    within = find_slice(session, runs[-1], request.slice)
    if request.query and request.query not in judgments:
        raise NotFound(f"The judgments of {suite.name} have no query {quoted(request.query)}.")
    asked = {
        q: grades
        for q, grades in judgments.items()
        if request.query in (None, q) and (within is None or q in within.queries)
    }
    best: dict[tuple[str, str], int] = {}
    for run in (blobs.read_run(session, row.input) for row in runs if row.input):
        for query, grades in asked.items():
            for rank, name in enumerate(run.documents(query, depth), 1):
                if name not in grades and (query, name) not in done:
                    best[query, name] = min(rank, best.get((query, name), rank))
    # Within a rank, each judge gets the queries in an order of their own, so two seldom collide.
    turn = {query: zlib.crc32(f"{query}{judge}".encode()) for query in judgments}
    first = sorted(best, key=lambda pair: (best[pair], turn[pair[0]], pair))[
        : request.display.page_size
    ]
    about = document_texts(session, suite.id, (name for _, name in first))
    return Judging(
        described(suite, context.asker),
        tuple(row.id for row in runs),
        depth,
        conventions.level,
        tuple(
            Unjudged(
                query,
                name,
                best[query, name],
                text_of_query(session, suite.id, query),
                about.get(name, DocumentText()),
            )
            for query, name in first
        ),
        len(best),
        pending_grades(session, suite),
        request,
        grade_scale(suite, judgments, conventions.level),
    )
