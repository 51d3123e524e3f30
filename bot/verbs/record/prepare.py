"""Scoring an input by its suite's conventions and judgments: the slow half of recording."""

from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy.orm import Session

from bot.commands.inputs import Lists, Queries
from bot.commands.limits import LARGEST_ID
from bot.commands.requests import Record
from bot.metrics.case_table import Tabulated
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.phrases import counted
from bot.scoring.evaluate import Remembered, Scored, evaluate, unsaved
from bot.scoring.loading import JudgedRun, Loaded, LoadedInput, needs_judgments
from bot.store import blobs, versions
from bot.store.access import check_new_suite, described, look_up
from bot.store.context import Context
from bot.store.conventions import remembered
from bot.store.edits import Amended, Edits
from bot.store.links import Link, link_of_items, query_variances
from bot.store.main_series import main_series
from bot.store.pairing import asked_of, unasked_in
from bot.store.rescoring import Rescored, ahead_of_time, items_of
from bot.store.rows import directions_of, stored_query_scores
from bot.store.series import before, find_series
from bot.translation import say
from bot.values.evaluation import Evaluation, Previous
from bot.values.scores import Kind, QueryScores, Scores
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
    link: Link | None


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
            last = _last_of(session, row, scored)
            if last:
                previous = Previous(last.id, last.at, last.measures, relabelled=False)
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
    link = None
    if suite and isinstance(given, Predictions):
        last = _last_of(session, suite, scored)
        link = _link_of_items(session, last, given, scored.scores) if last else None
    elif suite and scored.query_scores:
        last = _last_of(session, suite, scored)
        scored = _with_unasked(session, suite, last, scored)
        link = _link_of_runs(session, last, from_suite, judgments, scored) if last else None
    return Prepared(
        scored=scored,
        from_suite=from_suite,
        input=_packed_input(request, given),
        query_scores=blobs.pack_json(scored.query_scores.as_json())
        if scored.query_scores
        else None,
        judgments=judgments,
        link=link,
    )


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


def _link_of_items(
    session: Session, last: EvaluationRow, predictions: Predictions, scores: Scores
) -> Link:
    from bot.scoring.items import classified, pair_items

    older = items_of(session, last)
    pairs = pair_items(older, classified(predictions, scores)) if older else None
    return link_of_items(last, pairs, scores)


def _link_of_runs(
    session: Session,
    last: EvaluationRow,
    from_suite: FromSuite,
    judgments: blobs.Packed | None,
    scored: Scored,
) -> Link:
    new, run = scored.query_scores, scored.scores.run
    assert new is not None
    assert run is not None
    rescored = _last_run_rescored(session, last, from_suite, judgments, new)
    old = rescored.query_scores if rescored else stored_query_scores(session, last)
    return Link(
        previous=last.id,
        variances=query_variances(old, new) if old else None,
        rescored=rescored,
        has_other_queries=set(run.unasked) != set(unasked_in(last)),
    )


def _last_run_rescored(
    session: Session,
    last: EvaluationRow,
    from_suite: FromSuite,
    packed: blobs.Packed | None,
    new: QueryScores,
) -> Rescored | None:
    """Under the new run's judgments, if those are not its own."""
    assert from_suite.judgments is not None
    if packed and from_suite.given:
        source = versions.Source(packed.digest, from_suite.given.last_edit)
    else:
        assert from_suite.version is not None
        source = versions.source_of(from_suite.version)
    return ahead_of_time(session, last, from_suite.judgments, source, list(new.values))


def _last_of(session: Session, suite: SuiteRow, scored: Scored) -> EvaluationRow | None:
    """What would come before an evaluation that is not stored yet."""
    series = find_series(session, suite, scored.series)
    if series is None:
        return None
    return session.scalar(before(series.id, scored.at, LARGEST_ID).limit(1))


def serve_it_alone(request: Record, is_a_table: bool) -> bool:
    """Whether its judgments are none of the suite's business."""
    is_typed = isinstance(request.input, Queries) and request.input.typed
    return request.unjudged or is_typed or is_a_table


def _from_suite(
    session: Session, request: Record, context: Context, loaded: LoadedInput, suite: SuiteRow | None
) -> FromSuite:
    own = loaded.judgments if isinstance(loaded, JudgedRun) else None
    if isinstance(loaded, Tabulated):
        own = loaded.judgments()
    if suite is None:
        check_new_suite(session, context.asker, request)
        return FromSuite(Remembered(), given=Amended(own, own) if own else None)
    has_begun = bool(request.measures) and main_series(session, suite) is not None
    usual = Remembered(remembered(suite), directions_of(suite), has_begun)
    if own and serve_it_alone(request, isinstance(loaded, Tabulated)):
        return FromSuite(usual, own, given=Amended(own, own))
    edits = Edits.of(session, suite.id) if isinstance(loaded, JudgedRun) else Edits()
    if own:
        given = edits.over(own)
        return FromSuite(usual, given.judgments, given=given, added=frozenset(edits.added))
    newest = versions.newest_version(session, suite) if needs_judgments(loaded) else None
    if newest:
        return FromSuite(
            usual, versions.judgments_in(session, newest.id), newest, added=frozenset(edits.added)
        )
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
    warning = say(
        "{grades} from judge joined the given judgments.",
        grades=counted(from_suite.given.grades, "grade", "grades"),
    )
    return replace(scored, scores=scored.scores.warned([warning]))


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


def _packed_input(request: Record, loaded: LoadedInput) -> blobs.Packed | None:
    if isinstance(loaded, JudgedRun):
        return blobs.pack_run(loaded.run)
    if isinstance(loaded, Lists):
        return blobs.pack_json(vars(loaded) | {"query": request.query})
    if isinstance(loaded, Predictions):
        from bot.store.items import pack_items

        return pack_items(loaded)
    return None
