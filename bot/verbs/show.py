"""`show`: one stored evaluation. Its card and JSON are a recording's, in `record/`."""

from bot.analysis.slices import narrowed
from bot.commands.requests import Record, Show
from bot.store.access import find_evaluation
from bot.store.context import Context
from bot.store.evaluations import evaluation_of
from bot.store.main_series import main_series
from bot.store.measuring import find_slice
from bot.store.references import reference_of_variant
from bot.values.evaluation import Evaluation
from bot.verbs.base import families
from bot.verbs.base.actions import ANYONE, action

families.load(Record.family, families.VIEWS)


@action(Show, ANYONE, route="/evaluations/{id}")
def show(request: Show, context: Context) -> Evaluation:
    with context.database.reading() as session:
        row, suite = find_evaluation(session, context.asker, request.id, deleted=True)
        reference = reference_of_variant(session, row, main_series(session, suite))
        evaluation = evaluation_of(session, context, row, reference)
        return narrowed(session, row, evaluation, find_slice(session, row, request.slice))
