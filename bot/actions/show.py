"""One stored evaluation."""

from dataclasses import replace

from bot.analysis.slices import narrowed
from bot.commands.requests import Show
from bot.results.evaluation import Evaluation
from bot.store.access import find_evaluation
from bot.store.context import Context
from bot.store.main_series import main_series
from bot.store.references import reference_of_variant
from bot.store.rescoring import find_slice
from bot.store.rows import evaluation_of


def show(request: Show, context: Context) -> Evaluation:
    with context.database.reading() as session:
        row, suite = find_evaluation(session, context.asker, request.id, deleted=True)
        reference = reference_of_variant(session, row, main_series(session, suite))
        evaluation = replace(evaluation_of(session, context, row), reference=reference)
        return narrowed(session, row, evaluation, find_slice(session, row, request.slice))
