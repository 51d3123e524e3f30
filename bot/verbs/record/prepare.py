"""Scoring an input by its suite's conventions and judgments: the slow half of recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy.orm import Session

from bot.commands.inputs import Lists, Queries
from bot.commands.limits import LARGEST_ID
from bot.commands.requests import Record
from bot.metrics.ranking import Judgments
from bot.phrases import counted
from bot.scoring.evaluate import Remembered, Scored, evaluate, unsaved
from bot.scoring.loaded import JudgedRun, Loaded, LoadedCases, LoadedInput
from bot.scoring.loading import needs_judgments
from bot.store import blobs, versions
from bot.store.access import check_new_suite, described, look_up
from bot.store.asked import asked_of
from bot.store.case_columns import Column, pack_fields_of_run, with_patches
from bot.store.context import Context
from bot.store.conventions import remembered
from bot.store.copies import earlier_copy
from bot.store.edits import Amended, Edits
from bot.store.evaluations import as_previous
from bot.store.links import Link, link_to
from bot.store.main_series import main_series
from bot.store.rows import directions_of
from bot.store.series import before, find_series
from bot.translation import say
from bot.values.evaluation import Evaluation
from bot.values.scores import Kind
from bot.values.suites import Suite
from models import EvaluationRow, JudgmentsRow, SuiteRow


@dataclass(frozen=True)
class FromSuite:
    """What the suite contributes to scoring."""

    remembered: Remembered
    judgments: Judgments | None = None
    version: JudgmentsRow | None = None
    """The saved judgments, when those are used."""
    given: Amended | None = None
    added: frozenset[str] = frozenset()
    """The queries that the team added."""


@dataclass(frozen=True)
class Prepared:
    """An evaluation with its large parts packed, which leaves only quick work for the lock."""

    scored: Scored
    from_suite: FromSuite
    input: blobs.Packed | None
    query_scores: blobs.Packed | None
    judgments: blobs.Packed | None
    columns: Sequence[Column]
    link: Link | None = None
    replaces: int | None = None
    """The earlier copy of a day of traffic."""


def preview(request: Record, context: Context, loaded: Loaded) -> Evaluation:
    """The evaluation that would be stored."""
    with context.database.reading() as session:
        row = look_up(session, context.asker, request.suite)
        from_suite = _from_suite(session, request, context, loaded.input, row)
        scored = _scored(session, request, context, loaded, row, from_suite)
        suite = Suite(request.suite, own=request.suite == context.asker.channel)
        previous = None
        if row:
            suite = described(row, context.asker)
            previous = as_previous(_last_of(session, row, scored))
        return unsaved(
            request,
            loaded,
            scored,
            suite,
            context.asker.author,
            judgments=from_suite.version.version if from_suite.version else None,
            previous=previous,
        )


def prepare(
    session: Session,
    request: Record,
    context: Context,
    loaded: Loaded,
    suite: SuiteRow | None,
    on_trial: bool,
) -> Prepared:
    given = loaded.input
    from_suite = _from_suite(session, request, context, given, suite)
    scored = _scored(session, request, context, loaded, suite, from_suite, on_trial)
    judgments = blobs.pack_json(from_suite.given.filed) if from_suite.given else None
    packed, columns = _packed_input(request, given)
    query_scores = blobs.pack_scores(scored.query_scores) if scored.query_scores else None
    prepared = Prepared(scored, from_suite, packed, query_scores, judgments, columns)
    if suite is None or not scored.scores.has_cases:
        return prepared

    copy = None if on_trial else earlier_copy(session, request, suite, scored)
    if copy:
        scored = replace(scored, at=context.local(copy.at))
        prepared = replace(prepared, replaces=copy.id)
    last = _last_of(session, suite, scored, prepared.replaces)
    if scored.query_scores:
        scored = _with_unasked(session, suite, last, scored)
    if last and (cases := scored.cases()):
        link = link_to(session, last, scored.scores, cases, _basis(from_suite, judgments))
        prepared = replace(prepared, link=link)
    if last and columns:
        prepared = replace(prepared, columns=with_patches(session, columns, last))
    return replace(prepared, scored=scored)


def _with_unasked(
    session: Session, suite: SuiteRow, last: EvaluationRow | None, scored: Scored
) -> Scored:
    """A query with no results was never asked if neither the series nor the main one had it."""
    run, query_scores = scored.scores.run, scored.query_scores
    assert run is not None
    assert query_scores is not None
    if not run.unanswered:
        return scored
    earlier = [row for row in (last, _last_of_the_main_series(session, suite, scored)) if row]
    if not earlier:
        return scored
    unasked = set(query_scores.queries) - query_scores.covered()
    for row in earlier:
        unasked -= asked_of(session, row)
        if unasked and row.input:
            unasked -= blobs.read_run(session, row.input).results.keys()
    run = replace(run, unasked=tuple(sorted(unasked.union(run.waiting))))
    return replace(scored, scores=replace(scored.scores, run=run))


def _basis(from_suite: FromSuite, packed: blobs.Packed | None) -> versions.Basis | None:
    """The judgments that a run was scored under."""
    if packed and from_suite.given:
        makeup = versions.Makeup(packed.digest, from_suite.given.last_edit)
    elif from_suite.version:
        makeup = versions.makeup_of(from_suite.version)
    else:
        return None
    return versions.Basis(makeup, lambda: from_suite.judgments or {})


def _last_of(
    session: Session, suite: SuiteRow, scored: Scored, but: int | None = None
) -> EvaluationRow | None:
    """What would come before an evaluation that is not stored yet."""
    series = find_series(session, suite, scored.series)
    if series is None:
        return None
    earlier = before(series.id, scored.at, LARGEST_ID)
    return session.scalar((earlier.where(EvaluationRow.id != but) if but else earlier).limit(1))


def serve_it_alone(request: Record) -> bool:
    """Whether its judgments are none of the suite's business."""
    is_typed = isinstance(request.input, Queries) and request.input.typed
    return request.unjudged or is_typed


def _from_suite(
    session: Session, request: Record, context: Context, loaded: LoadedInput, suite: SuiteRow | None
) -> FromSuite:
    own = loaded.judgments if isinstance(loaded, JudgedRun) else None
    if suite is None:
        check_new_suite(session, context.asker, request)
        return FromSuite(Remembered(), given=Amended(own, own) if own else None)
    has_begun = bool(request.measures) and main_series(session, suite) is not None
    usual = Remembered(remembered(suite), directions_of(suite), has_begun)
    if own and serve_it_alone(request):
        return FromSuite(usual, own, given=Amended(own, own))
    edits = Edits.of(session, suite.id) if isinstance(loaded, JudgedRun) else Edits()
    usual = replace(usual, retired=frozenset(edits.retired))
    if own:
        given = edits.over(own)
        return FromSuite(usual, given.judgments, given=given, added=frozenset(edits.added))
    newest = versions.newest_version(session, suite) if needs_judgments(loaded) else None
    if newest:
        judgments = versions.judgments_of(session, newest)
        return FromSuite(usual, judgments, newest, added=frozenset(edits.added))
    return FromSuite(usual)


def _scored(
    session: Session,
    request: Record,
    context: Context,
    loaded: Loaded,
    suite: SuiteRow | None,
    from_suite: FromSuite,
    on_trial: bool = False,
) -> Scored:
    score = partial(
        evaluate, request, loaded, context.now, from_suite.remembered, from_suite.judgments
    )
    scored = score()
    if suite and from_suite.added and scored.query_scores:
        waiting = _waiting(session, suite, from_suite, scored, on_trial)
        if waiting:
            scored = score(waiting)
    if from_suite.given is None or not from_suite.given.grades:
        return scored
    remark = say(
        "{grades} by the team joined the given judgments.",
        grades=counted(from_suite.given.grades, "grade", "grades"),
    )
    return replace(scored, scores=replace(scored.scores, remarks=(*scored.scores.remarks, remark)))


def _waiting(
    session: Session, suite: SuiteRow, from_suite: FromSuite, scored: Scored, on_trial: bool
) -> list[str]:
    """The added queries that have no grade yet, or that its series has never been asked. A gate's
    run also answers for those that the main series has been."""
    assert scored.query_scores is not None
    assert from_suite.judgments is not None
    added = from_suite.added & from_suite.judgments.keys()
    unasked = set(added - scored.query_scores.covered())
    earlier = [_last_of(session, suite, scored)]
    if on_trial:
        earlier.append(_last_of_the_main_series(session, suite, scored))
    for row in filter(None, earlier):
        unasked -= asked_of(session, row)
    ungraded = {query for query in added if not from_suite.judgments[query]}
    return sorted(unasked | ungraded)


def _last_of_the_main_series(
    session: Session, suite: SuiteRow, scored: Scored
) -> EvaluationRow | None:
    main = main_series(session, suite)
    if main is None or main.kind != Kind.RUN:
        return None
    return session.scalar(before(main.id, scored.at, LARGEST_ID).limit(1))


def _packed_input(request: Record, loaded: LoadedInput) -> tuple[blobs.Packed | None, list[Column]]:
    if isinstance(loaded, JudgedRun):
        return blobs.pack_run(loaded.run), pack_fields_of_run(loaded.run)
    if isinstance(loaded, Lists):
        return blobs.pack_json(vars(loaded) | {"query": request.query}), []
    if isinstance(loaded, LoadedCases):
        from bot.store.case_blobs import pack_cases

        return pack_cases(loaded.cases)
    return None, []
