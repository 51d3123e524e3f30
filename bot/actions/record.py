"""Scoring an input and storing the evaluation."""

from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from bot.alerts.decide import announce
from bot.commands.inputs import Lists
from bot.commands.limits import LARGEST_ID
from bot.commands.requests import Record
from bot.errors import InDoubt, Repeated, Unavailable
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.phrases import counted
from bot.results.evaluation import Evaluation, Previous, Saving
from bot.results.scores import Conventions, Kind
from bot.results.suites import Suite
from bot.scoring.evaluate import evaluate, unstored
from bot.scoring.loading import JudgedRun, LoadedInput, load, needs_judgments
from bot.store import blobs, versions
from bot.store.access import (
    check_new_suite,
    described,
    find_evaluation,
    look_alike_warning,
    look_up,
    open_suite,
)
from bot.store.context import Context
from bot.store.conventions import remember, remembered
from bot.store.drift import add_assessed
from bot.store.main_series import is_experiment, main_series, settle_main
from bot.store.rescoring import Rescored, ahead_of_time
from bot.store.rows import drift_of, evaluation_of, new_row
from bot.store.series import (
    before,
    find_series,
    join,
    next_moment,
    open_series,
    series_of,
)
from models import EvaluationRow, JudgmentsRow, SuiteRow


@dataclass(frozen=True)
class _FromSuite:
    """What the suite contributes to scoring."""

    suite: Suite
    remembered: dict[Kind, Conventions]
    judgments: Judgments | None = None
    version: JudgmentsRow | None = None
    """The saved judgments, when those are used."""
    given: versions.Amended | None = None


@dataclass(frozen=True)
class _Prepared:
    """An evaluation with its large parts packed, which leaves only quick work for the lock."""

    evaluation: Evaluation
    from_suite: _FromSuite
    input: blobs.Packed | None
    query_scores: blobs.Packed | None
    judgments: blobs.Packed | None
    rescored: Rescored | None


def record(request: Record, context: Context, on_trial: bool = False) -> Evaluation:
    """With the database down, the answer is still the numbers, marked as not saved.

    A gate's evaluation is `on_trial`: if it has a tag, it never becomes the main series.
    """
    loaded = load(request.input, context.reader)
    try:
        evaluation = (
            _save(request, context, loaded, on_trial)
            if request.save
            else _preview(request, context, loaded)
        )
    except Unavailable as outage:
        if needs_judgments(loaded):
            raise
        saving = Saving.IN_DOUBT if isinstance(outage, InDoubt) else Saving.FAILED
        evaluation = unstored(request, loaded, context.asker, context.now)
        evaluation = replace(evaluation, saving=saving, trouble=str(outage))
    return evaluation if context.per_query else replace(evaluation, query_scores=None)


def _preview(request: Record, context: Context, loaded: LoadedInput) -> Evaluation:
    with context.database.reading() as session:
        suite = look_up(session, context.asker, request.suite)
        evaluation = _evaluate(
            request, context, loaded, _from_suite(session, request, context, loaded, suite)
        )
        if suite and (last := _last_of(session, suite, evaluation)):
            return replace(evaluation, previous=Previous(last.id, last.measures, relabelled=False))
        return evaluation


def _last_of(session: Session, suite: SuiteRow, evaluation: Evaluation) -> EvaluationRow | None:
    """What would come before an evaluation that is not stored yet."""
    series = find_series(session, suite, evaluation.series)
    return session.scalar(before(series.id, evaluation.at, LARGEST_ID).limit(1)) if series else None


def _save(request: Record, context: Context, loaded: LoadedInput, on_trial: bool) -> Evaluation:
    def prepare(session: Session, suite: SuiteRow | None) -> _Prepared:
        from_suite = _from_suite(session, request, context, loaded, suite)
        evaluation = _evaluate(request, context, loaded, from_suite)
        query_scores = (
            blobs.pack_json(vars(evaluation.query_scores)) if evaluation.query_scores else None
        )
        judgments = blobs.pack_json(from_suite.given.judgments) if from_suite.given else None
        rescored = None
        if suite and from_suite.judgments and (last := _last_of(session, suite, evaluation)):
            digest = (
                judgments.digest
                if judgments
                else from_suite.version.blob
                if from_suite.version
                else ""
            )
            rescored = ahead_of_time(
                session, last, from_suite.judgments, digest, [*evaluation.scores.measures]
            )
        return _Prepared(
            evaluation,
            from_suite,
            _packed_input(request, loaded),
            query_scores,
            judgments,
            rescored,
        )

    prepared = None
    if isinstance(loaded, JudgedRun | Predictions):  # too slow to score while others wait
        with context.database.reading() as session:
            prepared = prepare(session, look_up(session, context.asker, request.suite))
    with context.database.writing() as session:
        if not context.claim(session):
            return _first_time(session, context)
        suite = open_suite(session, context.asker, request)
        return _store(
            session, request, context, suite, prepared or prepare(session, suite), on_trial
        )


def _from_suite(
    session: Session, request: Record, context: Context, loaded: LoadedInput, suite: SuiteRow | None
) -> _FromSuite:
    own = loaded.judgments if isinstance(loaded, JudgedRun) else None
    if suite is None:
        check_new_suite(session, context.asker, request)
        new = Suite(request.suite, own=request.suite == context.asker.channel)
        return _FromSuite(new, {}, given=versions.Amended(own) if own else None)
    from_suite = _FromSuite(described(suite, context.asker), remembered(suite))
    if own:
        given = versions.amended(session, suite, own)
        return replace(from_suite, judgments=given.judgments, given=given)
    if needs_judgments(loaded) and (newest := versions.newest_version(session, suite)):
        judgments = versions.judgments_in(session, newest.id)
        return replace(from_suite, judgments=judgments, version=newest)
    return from_suite


def _evaluate(
    request: Record, context: Context, loaded: LoadedInput, from_suite: _FromSuite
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


def _store(
    session: Session,
    request: Record,
    context: Context,
    suite: SuiteRow,
    prepared: _Prepared,
    on_trial: bool,
) -> Evaluation:
    evaluation, from_suite = prepared.evaluation, prepared.from_suite
    version = from_suite.version
    if from_suite.given and prepared.judgments:
        version, is_new = versions.save_version(
            session, context, suite, from_suite.given, prepared.judgments
        )
        if is_new and version.version > 1 and (request.tag or request.date):
            evaluation = evaluation.warned(
                f"These judgments are now version {version.version}, which later runs will use.",
            )
    if warning := look_alike_warning(session, context.asker, suite):
        evaluation = evaluation.warned(warning)
    chooses = request.measures is not None or evaluation.scores.kind is Kind.RUN
    if chooses and not request.query and not is_experiment(session, suite, request.tag):
        remember(suite, evaluation.scores.kind, evaluation.scores.conventions)
    main = main_series(session, suite)
    is_first = main is None
    series = open_series(session, suite, evaluation.series)
    if request.date is None:
        evaluation = replace(evaluation, at=context.local(next_moment(session, series)))

    row = new_row(context, series, evaluation)
    row.input = blobs.store(session, prepared.input) if prepared.input else None
    row.query_scores = (
        blobs.store(session, prepared.query_scores) if prepared.query_scores else None
    )
    row.judgments_id = version.id if version else None
    previous = add_assessed(session, row, evaluation.scores, prepared.rescored)
    join(session, series, [row])
    if main is None or not (on_trial and request.tag):
        main = settle_main(session, suite, main, series)
    announce(session, context, suite, series, row, dated=request.date is not None)
    if context.receipt:
        context.receipt.note_evaluation(session, row.id)
    return replace(
        evaluation,
        saving=Saving.SAVED,
        id=row.id,
        suite=described(suite, context.asker),
        series=series_of(series),
        judgments=version.version if version else None,
        drift=drift_of(row),
        previous=previous,
        begins_suite=is_first,
        outside=None if main is series else series_of(main),
        request=None,
    )


def _packed_input(request: Record, loaded: LoadedInput) -> blobs.Packed | None:
    if isinstance(loaded, JudgedRun):
        return blobs.pack_run(loaded.run)
    if isinstance(loaded, Lists):
        return blobs.pack_json(vars(loaded) | {"query": request.query})
    return blobs.pack_json(vars(loaded)) if isinstance(loaded, Predictions) else None


def _first_time(session: Session, context: Context) -> Evaluation:
    """The evaluation that an earlier delivery of this command stored."""
    number = context.receipt.evaluation(session) if context.receipt else None
    if number is None:
        raise Repeated("That has already been done.")
    row, _ = find_evaluation(session, context.asker, number, deleted=True)
    return evaluation_of(session, context, row)
