"""Scoring an input and storing the evaluation."""

import datetime as dt
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bot.actions.describe import describe
from bot.actions.hints import hints_for, usual_for
from bot.actions.prepare import Prepared, prepare, preview
from bot.alerts.coverage import lost_queries
from bot.alerts.decide import NEWS_FOR, announce
from bot.commands.inputs import Queries, RunFiles
from bot.commands.requests import Describe, Record
from bot.errors import InDoubt, Repeated, Unavailable
from bot.metrics.predictions import Predictions
from bot.metrics.text import Texts
from bot.results.evaluation import Evaluation, Saving
from bot.results.scores import Kind
from bot.scoring.evaluate import unstored
from bot.scoring.loading import JudgedRun, Loaded, asking, load, needs_judgments
from bot.scoring.slices import slice_scores
from bot.store import blobs, versions
from bot.store.access import described, find_evaluation, look_up, open_with_warning
from bot.store.answers import remember_answers
from bot.store.context import Context
from bot.store.conventions import remember
from bot.store.drift import add_assessed
from bot.store.main_series import is_experiment, main_series, settle_main
from bot.store.recent import next_moment, recent_rows
from bot.store.references import reference_of_variant
from bot.store.rows import drift_of, evaluation_of, new_row, onset_time
from bot.store.series import LIVE, join, open_series, series_of
from bot.store.texts import save_documents, save_queries, slices_of
from models import EvaluationRow, JudgmentsRow, SuiteRow


def record(request: Record, context: Context, on_trial: bool = False) -> Evaluation:
    """With the database down, the answer is still the numbers, marked as not saved.

    A gate's evaluation is `on_trial`: if it has a tag, it never becomes the main series.
    """
    request = _in_its_suite(request, context)
    loaded = load(request, context.reader, hints_for(request, context), usual_for(request, context))
    given = request.input
    if isinstance(given, RunFiles) and (given.queries or given.documents) and request.save:
        with asking(request):
            describe(
                Describe(
                    request.suite, given.queries, given.documents, request.columns, request.new
                ),
                context,
                loaded.readings,
                request.tag,
            )
    try:
        evaluation = (
            _save(request, context, loaded, on_trial)
            if request.save
            else preview(request, context, loaded)
        )
    except Unavailable as outage:
        if needs_judgments(loaded.input):
            raise
        saving = Saving.IN_DOUBT if isinstance(outage, InDoubt) else Saving.FAILED
        evaluation = unstored(request, loaded, context.asker, context.now)
        evaluation = replace(evaluation, saving=saving, trouble=str(outage))
    return evaluation if context.per_query else replace(evaluation, query_scores=None)


def _in_its_suite(request: Record, context: Context) -> Record:
    if request.try_suite:
        with suppress(Unavailable), context.database.reading() as session:
            if look_up(session, context.asker, request.try_suite):
                return replace(request, suite=request.try_suite, try_suite=None)
            return replace(request, try_suite=None)
    return request


def _save(request: Record, context: Context, loaded: Loaded, on_trial: bool) -> Evaluation:
    prepared = None
    if isinstance(loaded.input, JudgedRun | Predictions):  # too slow to score while others wait
        with context.database.reading() as session:
            prepared = prepare(
                session, request, context, loaded, look_up(session, context.asker, request.suite)
            )
    with context.database.writing() as session:
        if not context.claim(session):
            return _first_time(session, context)
        suite, warning = open_with_warning(session, context.asker, request)
        prepared = prepared or prepare(session, request, context, loaded, suite)
        # An experiment adds text and slices, and changes none.
        overwrite = bool(loaded.texts != Texts() and not is_experiment(session, suite, request.tag))
        save_queries(session, suite.id, loaded.texts, overwrite)
        evaluation = _store(session, request, context, suite, prepared, on_trial)
    evaluation = evaluation.warned(warning) if warning else evaluation
    try:
        save_documents(context.database, suite.id, loaded.texts, overwrite)
    except Unavailable:
        return evaluation.warned(
            "Its documents' titles could not be kept. Send them with describe."
        )
    return evaluation


def _store(
    session: Session,
    request: Record,
    context: Context,
    suite: SuiteRow,
    prepared: Prepared,
    on_trial: bool,
) -> Evaluation:
    evaluation, main = prepared.evaluation, main_series(session, suite)
    series = open_series(session, suite, evaluation.series, likely=main)
    recent = recent_rows(session, series.id)
    if request.date is None:
        evaluation = replace(evaluation, at=context.local(next_moment(recent)))
    is_aside = is_experiment(session, suite, request.tag) or request.query is not None
    used = _judgments(session, request, context, suite, prepared, is_aside)
    lost = (
        lost_queries(session, main, used.version)
        if main and not is_aside and not used.is_unversioned
        else None
    )
    if used.warning:
        evaluation = evaluation.warned(used.warning)
    if lost:
        evaluation = evaluation.warned(
            f"Its judgments lack {lost.number:,} of the {lost.of:,} queries of #{lost.since}."
        )
    if not is_aside and (request.measures is not None or evaluation.scores.kind is Kind.RUN):
        remember(suite, evaluation.scores.kind, evaluation.scores.conventions)

    remember_answers(suite, evaluation.scores.readings, request.tag if is_aside else None)
    row = new_row(context, series, evaluation)
    row.input = blobs.store(session, prepared.input) if prepared.input else None
    row.query_scores = (
        blobs.store(session, prepared.query_scores) if prepared.query_scores else None
    )
    row.judgments_id = used.version.id if used.version else None
    row.bypassed_id, row.variances = used.bypassed, prepared.variances
    previous = add_assessed(session, context, row, evaluation.scores, recent, prepared.rescored)
    join(session, series, [row])
    is_first = main is None
    if main is None or not (on_trial and request.tag):
        main = settle_main(session, suite, main, series)
    announce(session, context, row, dated=request.date is not None, lost=lost)
    if context.receipt:
        context.receipt.note_evaluation(session, row.id)
    return replace(
        evaluation,
        saving=Saving.SAVED,
        id=row.id,
        suite=described(suite, context.asker),
        series=series_of(series),
        judgments=used.version.version if used.version and not used.is_unversioned else None,
        own_judgments=used.is_unversioned,
        drift=drift_of(row),
        since=onset_time(session, context, row),
        previous=previous,
        begins_suite=is_first,
        outside=None if main is series else series_of(main),
        request=None,
        reference=reference_of_variant(session, row, main),
        slices=slice_scores(
            evaluation.scores,
            evaluation.query_scores,
            slices_of(session, suite.id) if row.query_scores else {},
        ),
    )


@dataclass(frozen=True)
class _Used:
    """The judgments that an evaluation was scored with."""

    version: JudgmentsRow | None
    bypassed: int | None = None
    warning: str | None = None

    @property
    def is_unversioned(self) -> bool:
        return self.version is not None and self.version.version < 0


def _judgments(
    session: Session,
    request: Record,
    context: Context,
    suite: SuiteRow,
    prepared: Prepared,
    is_aside: bool,
) -> _Used:
    """An experiment or a back-dated run may add to the suite's judgments, and never takes away."""
    given, packed = prepared.from_suite.given, prepared.judgments
    if given is None or packed is None:
        return _Used(prepared.from_suite.version)
    if isinstance(request.input, Queries) and request.input.typed:
        return _Used(versions.save_unversioned(session, context, suite, given, packed))
    current, bypassed = versions.newest_version(session, suite), None
    if current and current.blob != packed.digest:
        if not versions.only_adds(given.judgments, versions.judgments_in(session, current.id)):
            bypassed = current.id
        if bypassed and (
            is_aside or (request.date and _is_back_dated(session, current, prepared.evaluation.at))
        ):
            warning = (
                f"These judgments remove or change grades of {suite.name}'s, so they serve this "
                f"evaluation alone."
            )
            return _Used(
                versions.save_unversioned(session, context, suite, given, packed), bypassed, warning
            )
    version, is_new = versions.save_version(session, context, suite, given, packed)
    if is_new and current and (bypassed or request.tag or request.date):
        return _Used(
            version,
            bypassed,
            f"These judgments are now version {version.version}, which later runs will use.",
        )
    return _Used(version)


def _is_back_dated(session: Session, current: JudgmentsRow, at: dt.datetime) -> bool:
    """Whether the suite's judgments were in use after this. History sent in order is not."""
    users = select(func.max(EvaluationRow.at)).filter_by(
        suite_id=current.suite_id, judgments_id=current.id
    )
    came_with_a_run = session.scalar(users.filter_by(recorded_at=current.at)) is not None
    last_used = session.scalar(users.where(LIVE))
    return (last_used is not None and at < last_used) or (
        not came_with_a_run and at < current.at - NEWS_FOR
    )


def _first_time(session: Session, context: Context) -> Evaluation:
    """The evaluation that an earlier delivery of this command stored."""
    number = context.receipt.evaluation(session) if context.receipt else None
    if number is None:
        raise Repeated("That has already been done.")
    row, _ = find_evaluation(session, context.asker, number, deleted=True)
    return evaluation_of(session, context, row)
