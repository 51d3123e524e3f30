"""Scoring an input and storing the evaluation."""

import datetime as dt
from dataclasses import dataclass, replace

from sqlalchemy import bindparam, update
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
from bot.scoring.loading import JudgedRun, Material, load, needs_judgments
from bot.store import blobs, versions
from bot.store.access import (
    check_new_suite,
    described,
    find_evaluation,
    hides_the_workspaces,
    look_up,
    open_suite,
)
from bot.store.context import Call, answer
from bot.store.drift import add_assessed
from bot.store.rescoring import Rescored, ahead_of_time, reuse
from bot.store.rows import evaluation_of, from_json, new_row, standing_of, to_json
from bot.store.series import (
    before,
    find_series,
    in_service,
    join,
    largest_first,
    open_series,
    series_of,
)
from models import EvaluationRow, JudgmentsRow, ReceiptRow, SuiteRow

_FILL_IN_RECEIPT = update(ReceiptRow).where(ReceiptRow.key == bindparam("receipt"))


@dataclass(frozen=True)
class _Context:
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
    context: _Context
    input: blobs.Packed | None
    sheet: blobs.Packed | None
    judgments: blobs.Packed | None
    rescored: Rescored


@answer.register
def record(request: Record, call: Call) -> Evaluation:
    """With the database down, the answer is still the numbers, marked as not saved."""
    material = load(request.input, call.reader)
    try:
        evaluation = (
            _save(request, call, material) if request.save else _preview(request, call, material)
        )
    except Unavailable as outage:
        if needs_judgments(material):
            raise
        saving = Saving.IN_DOUBT if isinstance(outage, InDoubt) else Saving.FAILED
        evaluation = unstored(request, material, call.asker, call.now)
        evaluation = replace(evaluation, saving=saving, trouble=str(outage))
    return evaluation if call.asker.per_query else replace(evaluation, sheet=None)


def _preview(request: Record, call: Call, material: Material) -> Evaluation:
    with call.database.reading() as session:
        suite = look_up(session, call.asker, request.suite)
        evaluation = _evaluate(
            request, call, material, _context(session, request, call, material, suite)
        )
        if suite and (last := _last_of(session, suite, evaluation)):
            return replace(evaluation, previous=Previous(last.id, last.measures, relabelled=False))
        return evaluation


def _last_of(session: Session, suite: SuiteRow, evaluation: Evaluation) -> EvaluationRow | None:
    """What would come before an evaluation that is not stored yet."""
    series = find_series(session, suite, evaluation.series)
    return session.scalar(before(series.id, evaluation.at, LARGEST_ID).limit(1)) if series else None


def _save(request: Record, call: Call, material: Material) -> Evaluation:
    def prepare(session: Session, suite: SuiteRow | None) -> _Prepared:
        context = _context(session, request, call, material, suite)
        evaluation = _evaluate(request, call, material, context)
        sheet = blobs.pack_json(vars(evaluation.sheet)) if evaluation.sheet else None
        judgments = blobs.pack_json(context.given.judgments) if context.given else None
        rescored: Rescored = {}
        if suite and context.judgments and (last := _last_of(session, suite, evaluation)):
            digest = (
                judgments.digest if judgments else context.version.blob if context.version else ""
            )
            rescored = ahead_of_time(
                session, last, context.judgments, digest, [*evaluation.scores.measures]
            )
        return _Prepared(
            evaluation, context, _packed_input(request, material), sheet, judgments, rescored
        )

    prepared = None
    if isinstance(material, JudgedRun | Predictions):  # too slow to score while others wait
        with call.database.reading() as session:
            prepared = prepare(session, look_up(session, call.asker, request.suite))
    with call.database.writing() as session:
        if not call.claim(session):
            return _first_time(session, call)
        suite = open_suite(session, call.asker, request)
        return _store(session, request, call, suite, prepared or prepare(session, suite))


def _context(
    session: Session, request: Record, call: Call, material: Material, suite: SuiteRow | None
) -> _Context:
    own = material.judgments if isinstance(material, JudgedRun) else None
    if suite is None:
        check_new_suite(session, call.asker, request)
        new = Suite(request.suite, own=request.suite == call.asker.channel)
        return _Context(new, {}, given=versions.Amended(own) if own else None)
    remembered = {
        Kind(kind): from_json(Conventions, each) for kind, each in suite.conventions.items()
    }
    context = _Context(described(suite, call.asker), remembered)
    if own:
        given = versions.amended(session, suite, own)
        return replace(context, judgments=given.judgments, given=given)
    if needs_judgments(material) and (newest := versions.newest_version(session, suite)):
        judgments = versions.judgments_in(session, newest.id)
        return replace(context, judgments=judgments, version=newest)
    return context


def _evaluate(request: Record, call: Call, material: Material, context: _Context) -> Evaluation:
    author, remembered = call.asker.author, context.remembered
    evaluation = evaluate(
        request, material, context.suite, author, call.now, remembered, context.judgments
    )
    if context.given and (added := context.given.added):
        evaluation = _warned(
            evaluation, f"{counted(added, 'grade')} from judge joined the given judgments."
        )
    return replace(evaluation, judgments=context.version.version if context.version else None)


def _warned(evaluation: Evaluation, warning: str) -> Evaluation:
    scores = evaluation.scores
    return replace(evaluation, scores=replace(scores, warnings=(*scores.warnings, warning)))


def _store(
    session: Session, request: Record, call: Call, suite: SuiteRow, prepared: _Prepared
) -> Evaluation:
    evaluation, context = prepared.evaluation, prepared.context
    version = context.version
    if context.given and prepared.judgments:
        version, is_new = versions.save_version(
            session, call, suite, context.given, prepared.judgments
        )
        if is_new and version.version > 1 and (request.tag or request.date):
            evaluation = _warned(
                evaluation,
                f"These judgments are now version {version.version}, which later runs will use.",
            )
    if hides_the_workspaces(session, call.asker, suite):
        evaluation = _warned(
            evaluation, f"This channel's private {suite.name} hides the workspace's. Rename one."
        )
    if request.date is None:  # Stamped under the lock, so that the last to be stored is the newest.
        evaluation = replace(evaluation, at=dt.datetime.now(call.now.tzinfo))
    if in_service(session, suite, request.tag):
        _remember(suite, request, evaluation)
    reuse(session, prepared.rescored)
    series = open_series(session, suite, evaluation.series)
    row = new_row(call, series, evaluation)
    row.input = blobs.store(session, prepared.input) if prepared.input else None
    row.sheet = blobs.store(session, prepared.sheet) if prepared.sheet else None
    row.judgments_id = version.id if version else None
    previous = add_assessed(session, row, evaluation.scores)
    join(session, series, [row])
    announce(session, call, suite, series, row, dated=request.date is not None)
    if call.receipt:
        session.connection().execute(
            _FILL_IN_RECEIPT, {"receipt": call.receipt, "evaluation_id": row.id}
        )
    return replace(
        evaluation,
        saving=Saving.SAVED,
        id=row.id,
        suite=described(suite, call.asker),
        series=series_of(series),
        judgments=version.version if version else None,
        standing=standing_of(row),
        previous=previous,
        begins_suite=series.size == 1 and len(largest_first(session, suite)) == 1,
        request=None,
    )


def _packed_input(request: Record, material: Material) -> blobs.Packed | None:
    if isinstance(material, JudgedRun):
        return blobs.pack_run(material.run)
    if isinstance(material, Lists):
        return blobs.pack_json(vars(material) | {"query": request.query})
    return blobs.pack_json(vars(material)) if isinstance(material, Predictions) else None


def _first_time(session: Session, call: Call) -> Evaluation:
    """The evaluation that an earlier delivery of this command stored."""
    receipt = session.get_one(ReceiptRow, call.receipt)
    if receipt.evaluation_id is None:
        raise Repeated("That has already been done.")
    row, _ = find_evaluation(session, call.asker, receipt.evaluation_id, deleted=True)
    return evaluation_of(session, call, row)


def _remember(suite: SuiteRow, request: Record, evaluation: Evaluation) -> None:
    """A typed k belongs to its one list: kept, it would quietly cut the next."""
    kind, conventions = evaluation.scores.kind, evaluation.scores.conventions
    if kind is not Kind.RUN:
        if request.measures is None:
            return
        conventions = Conventions(measures=conventions.measures)
    if suite.conventions.get(kind) != (stored := to_json(conventions)):
        suite.conventions = suite.conventions | {kind.value: stored}
