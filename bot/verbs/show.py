"""`show`: one stored evaluation. Its card and JSON are a recording's, in `record/`."""

from dataclasses import replace

from sqlalchemy.orm import Session

from bot.analysis.slices import narrowed
from bot.commands.requests import Record, Show, Why
from bot.errors import Refusal
from bot.store.access import find_evaluation, find_suite
from bot.store.context import Context
from bot.store.evaluations import evaluation_of
from bot.store.main_series import main_series
from bot.store.measuring import find_slice, value_of
from bot.store.references import newest_in, reference_of_variant
from bot.store.window import window_of
from bot.translation import say
from bot.values.evaluation import Evaluation
from bot.verbs.base import families
from bot.verbs.base.actions import ANYONE, action
from models import EvaluationRow, SuiteRow

families.load(Record.family, families.VIEWS)


@action(Show, ANYONE, route="/evaluations/{id}")
def show(request: Show, context: Context) -> Evaluation:
    with context.database.reading() as session:
        row, suite = _meant(session, request, context)
        reference = reference_of_variant(session, row, main_series(session, suite))
        evaluation = replace(evaluation_of(session, context, row), reference=reference)
        within = find_slice(session, row, request.slice)
        evaluation = narrowed(session, row, evaluation, within)
        if not request.measures:
            return evaluation
        asked = {name: value_of(session, row, name, within=within) for name in request.measures}
        measures = {**evaluation.scores.measures, **asked}
        scores = replace(evaluation.scores, measures=measures, lead=request.measures)
        return replace(evaluation, scores=scores)


def _meant(session: Session, request: Show, context: Context) -> tuple[EvaluationRow, SuiteRow]:
    window = window_of(request, context.now)
    if request.id is None:
        suite = find_suite(session, context.asker, Why(request.suite or ""))
        return newest_in(session, suite, request.tag, builds_too=False, window=window), suite
    if window.is_given or request.tag:
        raise Refusal(say("Give a number, or a suite and a period."), "show search yesterday")
    return find_evaluation(session, context.asker, request.id, deleted=True)
