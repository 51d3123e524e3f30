"""Precision and recall at each rank of a list or a run, or at each threshold of a classifier."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from bot.actions.record import record
from bot.commands.inputs import Lists
from bot.commands.requests import Curve
from bot.errors import Refusal
from bot.metrics.ranking import Ranking
from bot.metrics.run import run_of
from bot.metrics.spacing import evenly_spaced
from bot.results.curve import CutOff, PrecisionRecall
from bot.results.scores import Scores
from bot.scoring.lists import with_unlisted
from bot.scoring.matching import PADDING, matched
from bot.scoring.predictions import MOST_CURVE_POINTS, swept
from bot.scoring.runs import rankings_of
from bot.store import blobs
from bot.store.access import find_evaluation
from bot.store.context import Context
from bot.store.rescoring import Purged, items_of
from bot.store.rows import evaluation_of
from bot.store.versions import judgments_in
from models import EvaluationRow

if TYPE_CHECKING:
    from bot.metrics.curves import Lines


def curve(request: Curve, context: Context) -> PrecisionRecall:
    from bot.metrics import curves

    floors = dict(request.min)
    if others := floors.keys() - {"precision", "recall"}:
        raise Refusal(
            f"A cut-off is chosen by precision or recall, not by {min(others)}.",
            "curve 57 min=recall:0.8",
        )
    given = request.record.input if request.record else None
    if floors and isinstance(given, Lists) and given.unlisted is None:
        raise _needs_a_total()
    number = record(request.record, context).id if request.record else request.id
    if number is None:
        raise Refusal(
            "A curve is of a stored evaluation. Give its number, or a marked ranking to store.",
            "curve R N R R N total relevant 4",
        )
    request = replace(request, id=number, record=None)
    with context.database.reading() as session:
        row, _ = find_evaluation(session, context.asker, number)
        evaluation = evaluation_of(session, context, row)
        if row.input is None and evaluation.scores.run:
            raise Purged(row.id)
        if evaluation.scores.classes:
            cuts, precisions, recalls, eleven = _by_threshold(session, row)
        else:
            cuts, precisions, recalls, eleven = curves.mean_curve(
                _rankings(session, row, evaluation.scores)
            )

    has_recall = evaluation.scores.counts.fn is not None
    if floors and not has_recall:
        raise _needs_a_total()

    def point(place: int) -> CutOff:
        return CutOff(
            float(cuts[place]),
            float(precisions[place]),
            float(recalls[place]) if has_recall else None,
        )

    chosen = (
        curves.best_place(precisions, recalls, floors.get("precision", 0), floors.get("recall", 0))
        if floors
        else None
    )
    places = {*evenly_spaced(len(cuts), MOST_CURVE_POINTS), chosen or 0}
    return PrecisionRecall(
        request,
        evaluation,
        tuple(map(point, sorted(places))),
        tuple(eleven.tolist()) if has_recall else (),
        None if chosen is None else point(chosen),
    )


def _by_threshold(session: Session, row: EvaluationRow) -> "Lines":
    from bot.metrics.curves import interpolated

    items, sweep = items_of(session, row), None
    if items and items.positive and items.predictions.scores and not items.predictions.times:
        sweep = swept(items.predictions, items.positive)
    if sweep is None:
        raise Refusal(
            f"#{row.id} has no curve. That needs a score for each item, and some items of "
            "one positive class."
        )
    return (
        sweep.scores,
        sweep.precisions,
        sweep.recalls,
        interpolated(sweep.precisions, sweep.recalls),
    )


def _needs_a_total() -> Refusal:
    return Refusal("To choose a cut-off, say how many are relevant.", "R N R R N total relevant 4")


def _rankings(session: Session, row: EvaluationRow, scores: Scores) -> list[Ranking]:
    if row.input is None:
        raise Refusal(
            f"#{row.id} is only counts, which have no order.", "retrieved=d1,d2,d3 relevant=d1,d4"
        )
    judgments = judgments_in(session, row.judgments_id) if row.judgments_id else {}
    if scores.run:
        run = blobs.read_run(session, row.input)
    else:
        given = blobs.read_json(session, row.input)
        grades = judgments[given["query"]] if given["relevant"] is None else dict(given["relevant"])
        grades = with_unlisted(grades, given.get("unlisted"))
        run, judgments = run_of({"": given["retrieved"]}), {"": grades}
        run = (
            matched(run, judgments, loose=False)[0] if given["retrieved"][-1:] == [PADDING] else run
        )
    return rankings_of(run, judgments, scores.conventions.level)[0]
