"""Scoring an input and storing the evaluation."""

import datetime as dt
from dataclasses import dataclass, replace

from sqlalchemy import update
from sqlalchemy.orm import Session

from bot.commands.inputs import Lists
from bot.commands.limits import LARGEST_ID
from bot.commands.requests import Record
from bot.errors import InDoubt, Repeated, Unavailable
from bot.history import blobs, versions
from bot.history.access import check_new_suite, described, find_evaluation, look_up, open_suite
from bot.history.call import Call, answer
from bot.history.outbox import announce
from bot.history.rows import evaluation_of, from_json, score_columns, to_json
from bot.history.series import before, find_series, join, open_series
from bot.history.standings import reassess
from bot.metrics.predictions import Predictions
from bot.metrics.ranking import Judgments
from bot.phrases import counted
from bot.results.evaluations import Evaluation, Previous, Saving
from bot.results.scores import Conventions, Kind
from bot.results.suites import Suite
from bot.scoring.evaluate import evaluate, unstored
from bot.scoring.material import JudgedRun, Material, load, needs_judgments
from models import EvaluationRow, ReceiptRow, SeriesRow, SuiteRow

_NEWS_FOR = dt.timedelta(days=1)
"""An evaluation dated further back is history being filled in, and alerts no one."""


@dataclass(frozen=True)
class _Context:
    """What the suite contributes to scoring."""

    suite: Suite
    remembered: dict[Kind, Conventions]
    judgments: Judgments | None = None
    version: tuple[int, int] | None = None
    """The ID and number of the saved judgments, when those are used."""
    given: versions.Amended | None = None


@answer.register
def record(request: Record, call: Call) -> Evaluation:
    """With the database down, the answer is still the numbers, marked as not saved."""
    evaluation = _record(request, call, load(request.input, call.reader))
    return evaluation if call.asker.per_query else replace(evaluation, sheet=None)


def _record(request: Record, call: Call, material: Material) -> Evaluation:
    evaluation = None
    try:
        context = _context(request, call, material)
        evaluation = _evaluate(request, call, material, context)
        if not request.save:
            return _with_previous(call, evaluation)
        return _save(request, call, material, context, evaluation)
    except Unavailable as outage:
        if evaluation is None and needs_judgments(material):
            raise
        evaluation = evaluation or unstored(request, material, call.asker, call.now)
        saving = Saving.IN_DOUBT if isinstance(outage, InDoubt) else Saving.FAILED
        return replace(evaluation, saving=saving, trouble=str(outage))


def _context(request: Record, call: Call, material: Material) -> _Context:
    own = material.judgments if isinstance(material, JudgedRun) else None
    with call.database.reading() as session:
        if (suite := look_up(session, call.asker, request.suite)) is None:
            check_new_suite(session, call.asker, request)
            new = Suite(request.suite, own=request.suite == call.asker.channel)
            return _Context(new, {}, given=versions.Amended(own) if own else None)
        context = _Context(described(suite, call.asker), remembered_by(suite))
        if own:
            given = versions.amended(session, suite, own)
            return replace(context, judgments=given.judgments, given=given)
        if needs_judgments(material) and (newest := versions.newest_version(session, suite)):
            judgments = versions.judgments_in(session, newest.id)
            return replace(context, judgments=judgments, version=(newest.id, newest.version))
        return context


def remembered_by(suite: SuiteRow) -> dict[Kind, Conventions]:
    return {Kind(kind): from_json(Conventions, each) for kind, each in suite.conventions.items()}


def _evaluate(request: Record, call: Call, material: Material, context: _Context) -> Evaluation:
    author, remembered = call.asker.author, context.remembered
    evaluation = evaluate(
        request, material, context.suite, author, call.now, remembered, context.judgments
    )
    scores = evaluation.scores
    if context.given and context.given.added:
        added = f"{counted(context.given.added, 'grade')} from judge joined the given judgments."
        scores = replace(scores, warnings=(*scores.warnings, added))
    return replace(evaluation, scores=scores, judgments=context.version and context.version[1])


def _with_previous(call: Call, evaluation: Evaluation) -> Evaluation:
    with call.database.reading() as session:
        suite = look_up(session, call.asker, evaluation.suite.address)
        series = find_series(session, suite, evaluation.series) if suite else None
        if series and (
            last := session.scalar(before(series.id, evaluation.at, LARGEST_ID).limit(1))
        ):
            return replace(evaluation, previous=Previous(last.id, last.measures, relabelled=False))
        return evaluation


def _save(
    request: Record, call: Call, material: Material, context: _Context, evaluation: Evaluation
) -> Evaluation:
    packed = _packed_input(request, material)
    sheet = blobs.pack_json(vars(evaluation.sheet)) if evaluation.sheet else None
    judgments = context.given and blobs.pack_json(context.given.judgments)
    with call.database.writing() as session:
        if not call.claim(session):
            return _first_time(session, call)
        suite = open_suite(session, call.asker, request)
        version_id = context.version and context.version[0]
        if context.given and judgments:
            version_id = versions.save_version(session, call, suite, context.given, judgments)[0].id
        _remember(suite, request, evaluation)
        series = open_series(session, suite, evaluation.series)
        row = new_row(call, series, evaluation)
        row.input = blobs.store(session, packed) if packed else None
        row.sheet = blobs.store(session, sheet) if sheet else None
        row.judgments_id = version_id
        session.add(row)
        session.flush()
        join(session, series, [row])
        reassess(session, series.id, row.at, row.id)
        if request.date is None or call.now - row.at < _NEWS_FOR:
            announce(session, call, suite, series, row)
        if call.receipt:
            receipt = update(ReceiptRow).filter_by(key=call.receipt)
            session.connection().execute(receipt.values(evaluation_id=row.id))
        return evaluation_of(session, call, row)


def new_row(call: Call, series: SeriesRow, evaluation: Evaluation) -> EvaluationRow:
    return EvaluationRow(
        suite_id=series.suite_id,
        series_id=series.id,
        at=evaluation.at,
        recorded_at=call.now,
        author=evaluation.author.name,
        note=evaluation.note,
        commit=evaluation.commit,
        link=evaluation.link,
        standing={},
        accepted=False,
        **score_columns(evaluation.scores),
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
