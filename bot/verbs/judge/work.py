"""Grading the unjudged documents that matter most, and making a new version of the judgments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.cases.measuring import values_of
from bot.commands.requests import Grade, Judge, Relabel
from bot.commands.write import choice, write
from bot.errors import Choice, NotFound, Question, Refusal
from bot.metrics.measures import measure
from bot.metrics.ranking import Judgments
from bot.metrics.run import Run
from bot.metrics.text import DocumentText
from bot.phrases import quoted
from bot.scoring.runs import RUN_MEASURES
from bot.store import blobs
from bot.store.access import described, find_suite
from bot.store.answers import grade_scale
from bot.store.cases import load_asked
from bot.store.context import Context
from bot.store.edits import EditKind, Editor, Edits
from bot.store.evaluations import evaluations_of
from bot.store.journal import note_action, note_suite
from bot.store.measuring import find_slice
from bot.store.references import reference_for
from bot.store.rescoring import Purged
from bot.store.rows import scores_of
from bot.store.series import LIVE, NEWEST_FIRST
from bot.store.texts import document_texts, text_of_query
from bot.store.unjudged import score_the_unjudged
from bot.store.versions import (
    basis_of,
    current_judgments,
    filed_judgments,
    pending_grades,
    save_edits,
    version_number,
)
from bot.translation import say
from bot.values.people import Author
from bot.values.scores import RANKING_MEASURE
from bot.verbs.base.actions import PEOPLE, action
from bot.verbs.judge.offers import best_rank, of_one_query, offered, so_far, unjudged_ranks, weight
from bot.verbs.judge.result import Judging, Relabelled, Unjudged
from models import EditRow, EvaluationRow, SuiteRow

DEPTH = 10
_OF_THE_TOP = ("nDCG@10", "P@10")


@action(Judge, PEOPLE)
def judge(request: Judge, context: Context) -> Judging:
    with context.database.reading() as session:
        return _judging(session, context, request)


@action(Grade, PEOPLE)
def grade(request: Grade, context: Context) -> Judging | Relabelled:
    """A correction, or a grade taken back, makes a version at once. Others wait for Finish."""
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        rows = _runs(session, suite)
        edits, current = Edits.of(session, suite.id), current_judgments(session, suite)
        if request.query in edits.retired:
            raise Refusal(say("The query {query} is retired.", query=quoted(request.query)))
        _check_is_nobody_elses(request, edits, context)
        log = Editor(session, context, suite, filed_judgments(session, suite), request.note)
        done = _logged(log, request, edits)
        note_action(session, done)
        is_new = request.query not in log.filed and not request.undo
        if is_new and _is_finished(session, suite, rows, request.query):
            log.add_query(request.query)
        had = current.get(request.query, {}).get(request.document)
        if had is not None and (request.undo or request.grade not in (None, had)):
            version, has_changed = save_edits(session, context, suite)
            if has_changed:
                what = f"regraded {request.document} for {request.query}"
                version.note = f"{what}: {request.note}" if request.note else what
    query = request.query if request.same_query else None
    with context.database.reading() as session:
        asked = Judge(request.suite, request.slice, query, display=request.display)
        judging = _judging(session, context, asked, request.query)
    if judging.remaining or not judging.pending:
        return replace(judging, just_done=done)
    return relabel(Relabel(request.suite), context.without_receipt())


def _check_is_nobody_elses(request: Grade, edits: Edits, context: Context) -> None:
    pair = request.query, request.document
    of_it = [each for each in edits.of_kind(EditKind.GRADE) if (each.query, each.document) == pair]
    if request.confirm or not of_it or of_it[-1].author == context.asker.name:
        return
    theirs = of_it[-1].grade
    if request.undo or request.grade not in (None, theirs):
        onward = Judge(request.suite, request.slice, request.query if request.same_query else None)
        raise Question(
            say(
                "Someone else graded {document} {grade:g} for {query}. Replace that?",
                document=quoted(request.document),
                grade=theirs,
                query=quoted(request.query),
            ),
            [
                choice(say("Replace it"), request, confirm=True),
                Choice(say("Keep theirs"), write(onward)),
            ],
        )


def _is_finished(
    session: Session, suite: SuiteRow, rows: Sequence[EvaluationRow], query: str
) -> bool:
    """Whether the newest run's top results for it are all graded or skipped. Until then a new query
    is in no score, where its unjudged results would count as wrong."""
    edits = Edits.of(session, suite.id)
    grades = edits.over({query: {}}).judgments.get(query)
    if query in edits.added or not grades:
        return bool(grades)
    run = blobs.read_run(session, rows[-1].input or "")
    depth = scores_of(session, rows[-1]).conventions.k or DEPTH
    return not unjudged_ranks([run], {query: grades}, depth, _skipped_by(session, suite))


def _logged(log: Editor, request: Grade, edits: Edits) -> str:
    """Returns what it did."""
    query, document = request.query, request.document
    if request.undo:
        grades = edits.of_kind(EditKind.GRADE)
        of_it = [each for each in grades if (each.query, each.document) == (query, document)]
        if not of_it:
            raise NotFound(
                say("The team has given that document no grade, so there is none to take back.")
            )
        log.end(of_it[-1:])
        return say("took back a grade of {document} for {query}", document=document, query=query)
    if request.grade is None:
        log.skip(query, document)
        return say("skipped {document} for {query}", document=document, query=query)
    log.grade(query, document, request.grade)
    return say("graded {document} for {query}", document=document, query=query)


@action(Relabel, PEOPLE)
def relabel(request: Relabel, context: Context) -> Relabelled:
    with context.changing() as session:
        suite = find_suite(session, context.asker, request, lock=True)
        runs = _runs(session, suite)
        joining = pending_grades(session, suite)
        opinions = defaultdict(set)
        for row in joining:
            opinions[f"{row.query}/{row.document}"].add(row.grade)
        if not Edits.of(session, suite.id).over(filed_judgments(session, suite)).judgments:
            raise Refusal(
                say("No query is finished yet. Grade or skip all of one query's top results."),
                f"judge {suite.name}",
            )
        version, is_new = save_edits(session, context, suite)
        note_suite(session, suite.id)
        note_action(session, say("made a version of the grades so far"))
        evaluations = evaluations_of(session, context, runs)
        if is_new:
            score_the_unjudged(session, context, version)
    with context.database.reading() as session:
        scored, sizes = [], []
        for run, evaluation in zip(runs, evaluations, strict=True):
            names = list(dict.fromkeys((*evaluation.scores.deciding, *RUN_MEASURES)))
            cases = load_asked(session, run, names, basis_of(session, version.id))
            assert cases is not None
            scored.append((evaluation, values_of(cases, names)))
            sizes.append(cases.size)
        newest = blobs.read_run(session, runs[-1].input or "")
        is_deeper = max(map(newest.retrieved, newest.results), default=0) > DEPTH
        is_all_scored = not evaluations[-1].scores.conventions.k
        is_top_only = is_deeper and is_all_scored and not filed_judgments(session, suite)
    return Relabelled(
        scored[-1][0].suite,
        version_number(version),
        Counter(Author(row.author) for row in joining),
        tuple(pair for pair, grades in opinions.items() if len(grades) > 1),
        tuple(scored),
        queries=(sizes[-1], len(newest.results)),
        of_the_top=_OF_THE_TOP if is_top_only else (),
    )


def _runs(session: Session, suite: SuiteRow, of_main: bool = False) -> list[EvaluationRow]:
    """The newest run, after what `compare` would set it against."""
    runs = select(EvaluationRow).where(EvaluationRow.suite_id == suite.id, LIVE)
    runs = runs.where(EvaluationRow.query_scores.is_not(None)).order_by(*NEWEST_FIRST)
    mains = runs.where(EvaluationRow.series_id == suite.main_series_id).limit(1)
    newest = (session.scalar(mains) if of_main else None) or session.scalar(runs.limit(1))
    if newest is None:
        raise Refusal(
            say("{suite} has no run whose documents could be judged.", suite=suite.name),
            "help files",
        )
    if newest.input is None:
        raise Purged(newest.id)
    other = reference_for(session, newest)
    return [other, newest] if other and other.input else [newest]


def _judging(
    session: Session, context: Context, request: Judge, last_query: str | None = None
) -> Judging:
    suite = find_suite(session, context.asker, request)
    # A query or a slice is reached from an alert or from `inspect`, which are of the main series.
    rows = _runs(session, suite, of_main=bool(request.query or request.slice))
    runs = [blobs.read_run(session, row.input) for row in rows if row.input]
    judgments = _to_judge(session, suite, runs[-1])
    scores = scores_of(session, rows[-1])
    conventions = scores.conventions
    depth = conventions.k or DEPTH
    person = context.asker.name
    wanted = _wanted(session, request, suite, rows[-1], judgments)
    ranks = unjudged_ranks(runs, wanted, depth, _skipped_by(session, suite, person))
    scored = current_judgments(session, suite) if len(runs) > 1 else {}
    of_the_scored = {pair: each for pair, each in ranks.items() if pair[0] in scored}
    is_settling = any(map(weight, of_the_scored.values()))
    if is_settling:
        first = offered(of_the_scored, request.display.page_size, person, last_query)
    else:
        first = of_one_query(ranks, judgments, person, last_query)[: request.display.page_size]
    about = document_texts(session, suite.id, (document for _, document in first))
    documents = tuple(
        Unjudged(
            query=query,
            document=document,
            rank=best_rank(ranks[query, document]),
            text=text_of_query(session, suite.id, query),
            about=about.get(document, DocumentText()),
        )
        for query, document in first
    )
    by = next((name for name in scores.leading if not measure(name).is_own), RANKING_MEASURE)
    return Judging(
        suite=described(suite, context.asker),
        runs=tuple(row.id for row in rows),
        depth=depth,
        level=conventions.level,
        offered=documents,
        remaining=len(ranks),
        pending=len(pending_grades(session, suite)),
        request=request,
        scale=grade_scale(suite, judgments, conventions.level),
        is_settling=is_settling,
        so_far=so_far(runs, wanted, conventions, by),
    )


def _to_judge(session: Session, suite: SuiteRow, run: Run) -> Judgments:
    """With the grades so far. Until a file of judgments has come, every query of the run."""
    filed = filed_judgments(session, suite) or {query: {} for query in run.results}
    return Edits.of(session, suite.id).over(filed).judgments


def _wanted(
    session: Session, request: Judge, suite: SuiteRow, run: EvaluationRow, judgments: Judgments
) -> Judgments:
    """Those of the query or the slice that was asked for."""
    within = find_slice(session, run, request.slice)
    if request.query:
        if request.query not in judgments:
            raise NotFound(
                say(
                    "The judgments of {suite} have no query {query}.",
                    suite=suite.name,
                    query=quoted(request.query),
                )
            )
        judgments = {request.query: judgments[request.query]}
    if within is None:
        return judgments
    return {query: grades for query, grades in judgments.items() if query in within.ids}


def _skipped_by(
    session: Session, suite: SuiteRow, person: str | None = None
) -> set[tuple[str, str]]:
    """With no person, by anyone."""
    pairs = select(EditRow.query, EditRow.document).filter_by(suite_id=suite.id, kind=EditKind.SKIP)
    rows = session.execute(pairs.filter_by(author=person) if person else pairs)
    return {(query, str(document)) for query, document in rows}
