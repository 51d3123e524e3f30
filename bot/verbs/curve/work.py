"""Precision and recall at each rank of a list or a run, or at each threshold of a classifier."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy.orm import Session

from bot.cases.areas import sweep_of
from bot.commands.inputs import Lists
from bot.commands.requests import Curve
from bot.errors import Refusal
from bot.metrics import curves
from bot.metrics.classes import MOST_CURVE_POINTS
from bot.metrics.counts import Counts
from bot.metrics.ranking import Judgments, Ranking
from bot.metrics.run import Run, run_of
from bot.metrics.spacing import evenly_spaced
from bot.scoring.lists import with_unlisted
from bot.scoring.matching import PADDING, matched
from bot.scoring.runs import rankings_of
from bot.store import blobs
from bot.store.access import find_evaluation
from bot.store.cases import load_cases
from bot.store.context import Context
from bot.store.evaluations import evaluation_of
from bot.store.rescoring import run_with_its_scores
from bot.store.versions import judgments_in
from bot.translation import say
from bot.values.scores import Scores
from bot.verbs.base.actions import ANYONE, action
from bot.verbs.curve.result import CutOff, PrecisionRecall
from bot.verbs.record.work import record_evaluation
from models import EvaluationRow

_LISTS_EXAMPLE = "retrieved=d1,d2,d3 relevant=d1,d4"


@action(Curve, ANYONE, route="/evaluations/{id}/curve")
def curve(request: Curve, context: Context) -> PrecisionRecall:
    floors = _floors(request)
    number = _evaluation_meant(request, context)
    with context.database.reading() as session:
        row, _ = find_evaluation(session, context.asker, number)
        evaluation = evaluation_of(session, context, row)
        if evaluation.scores.run and evaluation.scores.run.is_unjudged:
            raise Refusal(
                say("Nobody has judged #{number} yet.", number=number),
                f"judge {evaluation.suite.address}",
            )
        cuts, precisions, recalls, eleven = _lines(session, row, evaluation.scores)
    has_recall = evaluation.scores.counts.fn is not None
    if floors and not has_recall:
        raise _needs_a_total()

    def point(place: int) -> CutOff:
        recall = float(recalls[place]) if has_recall else None
        return CutOff(float(cuts[place]), float(precisions[place]), recall)

    chosen = None
    if floors:
        least_precision, least_recall = floors.get("precision", 0), floors.get("recall", 0)
        chosen = curves.best_place(precisions, recalls, least_precision, least_recall)
    places = {*evenly_spaced(len(cuts), MOST_CURVE_POINTS), chosen or 0}
    return PrecisionRecall(
        request=replace(request, id=number, record=None),
        evaluation=evaluation,
        points=tuple(map(point, sorted(places))),
        interpolated=tuple(eleven.tolist()) if has_recall else (),
        chosen=None if chosen is None else point(chosen),
    )


def _floors(request: Curve) -> dict[str, float]:
    floors = dict(request.min)
    others = floors.keys() - {"precision", "recall"}
    if others:
        raise Refusal(
            say("A cut-off is chosen by precision or recall, not by {others}.", others=min(others)),
            "curve 57 min=recall:0.8",
        )
    return floors


def _evaluation_meant(request: Curve, context: Context) -> int:
    """An input is recorded first, unless it is plain that it has no curve."""
    number = request.id
    if request.record:
        given = request.record.input
        if isinstance(given, Counts):
            raise Refusal(say("Counts have no order, and so no curve."), _LISTS_EXAMPLE)
        if request.min and isinstance(given, Lists) and given.unlisted is None:
            raise _needs_a_total()
        number = record_evaluation(request.record, context).id
    if number is None:
        raise Refusal(
            say(
                "A curve is of a stored evaluation. Give its number, or a marked ranking to store."
            ),
            "curve R N R R N total relevant 4",
        )
    return number


def _lines(session: Session, row: EvaluationRow, scores: Scores) -> curves.Lines:
    if scores.cases:
        return _by_threshold(session, row)
    return curves.mean_curve(_rankings(session, row, scores))


def _by_threshold(session: Session, row: EvaluationRow) -> curves.Lines:
    cases = load_cases(session, row, [])
    sweep = sweep_of(cases) if cases else None
    if sweep is None:
        raise Refusal(
            say(
                "#{id} has no curve. That needs a score for each item, and some items of one "
                "positive class.",
                id=row.id,
            )
        )
    eleven = curves.interpolated(sweep.precisions, sweep.recalls)
    return sweep.scores, sweep.precisions, sweep.recalls, eleven


def _needs_a_total() -> Refusal:
    return Refusal(
        say("To choose a cut-off, say how many are relevant."), "R N R R N total relevant 4"
    )


def _rankings(session: Session, row: EvaluationRow, scores: Scores) -> list[Ranking]:
    judgments = judgments_in(session, row.judgments_id)
    if scores.run:
        run = run_with_its_scores(session, row)
    elif row.input:
        run, judgments = _as_a_run(blobs.read_json(session, row.input), judgments)
    else:
        raise Refusal(say("#{id} is only counts, which have no order.", id=row.id), _LISTS_EXAMPLE)
    rankings, _ = rankings_of(run, judgments, scores.conventions.level)
    return rankings


def _as_a_run(lists: Mapping[str, Any], of_the_suite: Judgments) -> tuple[Run, Judgments]:
    """Stored lists, as a run of one query."""
    if lists["relevant"] is None:
        grades = of_the_suite[lists["query"]]
    else:
        grades = dict(lists["relevant"])
    judgments = {"": with_unlisted(grades, lists.get("unlisted"))}
    run = run_of({"": lists["retrieved"]})
    if lists["retrieved"][-1:] == [PADDING]:
        run, _ = matched(run, judgments, loose=False)
    return run, judgments
