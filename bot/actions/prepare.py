"""Scoring an input by its suite's conventions and judgments: the slow half of recording."""

from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from bot.commands.inputs import Lists
from bot.commands.limits import LARGEST_ID
from bot.commands.requests import Record
from bot.metrics.cases import sampling_variances
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.phrases import counted
from bot.results.evaluation import Evaluation, Previous
from bot.results.scores import Conventions, Kind
from bot.results.suites import Suite
from bot.scoring.evaluate import evaluate
from bot.scoring.items import classified, pair_items
from bot.scoring.loading import JudgedRun, Loaded, LoadedInput, needs_judgments
from bot.store import blobs, versions
from bot.store.access import check_new_suite, described, look_up
from bot.store.context import Context
from bot.store.conventions import remembered
from bot.store.rescoring import Pairing, Rescored, ahead_of_time, items_of
from bot.store.rows import stored_query_scores
from bot.store.series import before, find_series
from models import EvaluationRow, JudgmentsRow, SuiteRow


@dataclass(frozen=True)
class FromSuite:
    """What the suite contributes to scoring."""

    suite: Suite
    remembered: dict[Kind, Conventions]
    judgments: Judgments | None = None
    version: JudgmentsRow | None = None
    """The saved judgments, when those are used."""
    given: versions.Amended | None = None


@dataclass(frozen=True)
class Prepared:
    """An evaluation with its large parts packed, which leaves only quick work for the lock."""

    evaluation: Evaluation
    from_suite: FromSuite
    input: blobs.Packed | None
    query_scores: blobs.Packed | None
    judgments: blobs.Packed | None
    rescored: Rescored | None = None
    variances: dict[str, float] | None = None


def preview(request: Record, context: Context, loaded: Loaded) -> Evaluation:
    with context.database.reading() as session:
        suite = look_up(session, context.asker, request.suite)
        evaluation = _evaluate(
            request, context, loaded, _from_suite(session, request, context, loaded.input, suite)
        )
        if suite and (last := _last_of(session, suite, evaluation)):
            return replace(
                evaluation, previous=Previous(last.id, last.at, last.measures, relabelled=False)
            )
        return evaluation


def prepare(
    session: Session, request: Record, context: Context, whole: Loaded, suite: SuiteRow | None
) -> Prepared:
    loaded = whole.input
    from_suite = _from_suite(session, request, context, loaded, suite)
    evaluation = _evaluate(request, context, whole, from_suite)
    prepared = Prepared(
        evaluation,
        from_suite,
        _packed_input(request, loaded),
        blobs.pack_json(vars(evaluation.query_scores)) if evaluation.query_scores else None,
        blobs.pack_json(from_suite.given.judgments) if from_suite.given else None,
    )
    has_cases = isinstance(loaded, JudgedRun | Predictions)
    if not (has_cases and suite and (last := _last_of(session, suite, evaluation))):
        return prepared
    if isinstance(loaded, Predictions):
        older = items_of(session, last)
        pairs = pair_items(older, classified(loaded, evaluation.scores)) if older else None
        changes = (
            {name: pairs.changes(name) for name in evaluation.scores.measures} if pairs else {}
        )
        return replace(prepared, variances=sampling_variances(changes))
    return _after_a_run(session, prepared, last)


def _after_a_run(session: Session, prepared: Prepared, last: EvaluationRow) -> Prepared:
    from_suite, new = prepared.from_suite, prepared.evaluation.query_scores
    assert from_suite.judgments is not None
    assert new is not None
    saved = from_suite.version.blob if from_suite.version else ""
    digest = prepared.judgments.digest if prepared.judgments else saved
    rescored = ahead_of_time(session, last, from_suite.judgments, digest, list(new.values))
    if (old := rescored.query_scores if rescored else stored_query_scores(session, last)) is None:
        return prepared
    places = {query: place for place, query in enumerate(old.queries) if old.answered[place]}
    pairing = Pairing(old, new, [(places[q], j) for j, q in enumerate(new.queries) if q in places])
    changes = {name: pairing.changes(name) for name in new.values if name in old.values}
    return replace(prepared, rescored=rescored, variances=sampling_variances(changes))


def _last_of(session: Session, suite: SuiteRow, evaluation: Evaluation) -> EvaluationRow | None:
    """What would come before an evaluation that is not stored yet."""
    series = find_series(session, suite, evaluation.series)
    return session.scalar(before(series.id, evaluation.at, LARGEST_ID).limit(1)) if series else None


def _from_suite(
    session: Session, request: Record, context: Context, loaded: LoadedInput, suite: SuiteRow | None
) -> FromSuite:
    own = loaded.judgments if isinstance(loaded, JudgedRun) else None
    if suite is None:
        check_new_suite(session, context.asker, request)
        new = Suite(request.suite, own=request.suite == context.asker.channel)
        return FromSuite(new, {}, given=versions.Amended(own) if own else None)
    from_suite = FromSuite(described(suite, context.asker), remembered(suite))
    if own:
        given = versions.amended(session, suite, own)
        return replace(from_suite, judgments=given.judgments, given=given)
    if needs_judgments(loaded) and (newest := versions.newest_version(session, suite)):
        judgments = versions.judgments_in(session, newest.id)
        return replace(from_suite, judgments=judgments, version=newest)
    return from_suite


def _evaluate(
    request: Record, context: Context, loaded: Loaded, from_suite: FromSuite
) -> Evaluation:
    author, usual = context.asker.author, from_suite.remembered
    evaluation = evaluate(
        request, loaded, from_suite.suite, author, context.now, usual, from_suite.judgments
    )
    if from_suite.given and (added := from_suite.given.added):
        evaluation = evaluation.warned(
            f"{counted(added, 'grade')} from judge joined the given judgments."
        )
    return replace(evaluation, judgments=from_suite.version.version if from_suite.version else None)


def _packed_input(request: Record, loaded: LoadedInput) -> blobs.Packed | None:
    if isinstance(loaded, JudgedRun):
        return blobs.pack_run(loaded.run)
    if isinstance(loaded, Lists):
        return blobs.pack_json(vars(loaded) | {"query": request.query})
    return blobs.pack_json(loaded.as_json()) if isinstance(loaded, Predictions) else None
